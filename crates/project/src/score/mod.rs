//! Measures a JUnit suite with JaCoCo and PIT, each in JVMs of its own.

mod assertions;
mod coverage;
mod html;
mod java;
mod journal;
mod junit;
mod mutation;
mod repository;
mod results;
mod selection;
mod suite;
mod suite_sources;
mod table;
mod tally;
mod targets;
mod test_run;
mod test_sources;
mod tools;

pub use assertions::without_assertions;
pub use coverage::Coverage;
pub use html::render as page;
pub use java::Java;
pub use mutation::mutate;
pub use repository::Repository;
use results::{Figures, Ratio};
pub use results::{Kind, Mutation, Score};
pub use suite::Suite;
pub use suite_sources::SuiteSources;
pub use table::{notes, table};
pub use tally::{Measured, Tally};
pub use targets::{Choice, Targets};
pub use test_run::TestRun;
pub use tools::Tools;
