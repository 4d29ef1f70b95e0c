//! Class files, sources and comments as plain data.

pub mod api;
pub mod image;
pub mod javadoc;
pub mod testing;
