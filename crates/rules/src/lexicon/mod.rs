//! Every list of words that the tool knows. Other modules hold none of their own.

pub mod names;
