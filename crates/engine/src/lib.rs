//! The search, the oracles, shrinking, and the choice of tests. Nothing here does I/O.

pub mod amplify;
mod batch;
mod cost;
mod edit;
pub mod inputs;
pub mod oracle;
pub mod search;
pub mod shrink;
pub mod suite;
#[cfg(test)]
mod testing;
pub mod trace;
