//! Sequences to JUnit tests, and back.

pub mod emit;
pub mod reader;
