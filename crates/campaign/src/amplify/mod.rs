//! Grows new tests from hand-written ones.

pub mod originals;
pub mod subject;
