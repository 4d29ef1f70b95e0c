//! What every part needs: errors, text, and the folder of the cache.

pub mod cache;
pub mod error;
pub mod fuzz;
pub mod text;
