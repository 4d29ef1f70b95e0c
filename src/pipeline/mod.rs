//! One short function a command.

mod rule_views;
pub mod specs;
