//! From a sentence of Javadoc to a typed rule.

pub mod backing;
pub mod lexicon;
pub mod nlp;
pub mod publication;
pub mod spec;
pub mod translate;
