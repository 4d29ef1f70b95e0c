//! Takes the subjects of a project through the engine and the workers, within the time and the jobs
//! that it has.
//!
//! The work of each command has a module here. Those that write tests differ in where their
//! sequences come from, and share `runner`, `verification` and `destination`.

pub mod amplify;
pub mod audit;
pub mod destination;
pub mod generate;
mod library;
pub mod llm;
pub mod progress;
pub mod record;
mod runner;
mod schedule;
pub mod score;
mod seeds;
pub mod settings;
pub mod shards;
pub mod update;
mod verification;
