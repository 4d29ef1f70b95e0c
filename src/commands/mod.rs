//! One module for each command: its flags, and one short function.

pub mod amplify;
pub mod audit;
pub mod generate;
pub mod gentests;
pub mod launcher;
pub mod merge;
pub mod record;
pub mod score;
pub mod specs;
pub mod update;
