//! The flags that several commands share.

pub mod code;
pub mod hints;
pub mod search;
