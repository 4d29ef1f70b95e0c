//! Takes the subjects of a project through the engine and the workers, within the time and the jobs
//! that it has.

pub mod amplify;
pub mod generate;
pub mod jobs;
pub mod llm;
pub mod record;
pub mod schedule;
pub mod seeds;
pub mod settings;
pub mod verification;
