//! Talks to a language model: what is sent, how it travels, and the Java in what comes back.
//!
//! Nothing here knows the search. `generate::hints` decides when to ask, and what to do
//! with an answer.

mod answer;
mod budget;
mod cache;
mod client;
mod endpoint;
mod excerpt;
mod key;
mod prompt;
mod server;
mod values;

pub use answer::Answer;
pub use client::{Client, Options, Pending, Reply};
pub use endpoint::Endpoint;
pub use excerpt::{Excerpt, Outline};
pub use key::Key;
pub use prompt::{Message, OpenLine, Question, follow_up};
pub use values::quoted_in;
