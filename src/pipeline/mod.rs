//! One short function a command.

pub mod audit;
pub mod generate;
mod rule_views;
pub mod specs;
