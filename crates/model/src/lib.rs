//! Operations, sequences, outcomes and verdicts, and the trait behind which the JVM hides.

pub mod cache;
pub mod exec;
pub mod sequence;
pub mod verdict;
