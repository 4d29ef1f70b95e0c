//! One short function a command.

pub mod amplify;
pub mod audit;
pub mod generate;
pub mod gentests;
pub mod launcher;
pub mod merge;
pub mod record;
mod rule_views;
pub mod score;
pub mod specs;
pub mod update;

pub use crate::console::print;
