//! A project on disk: its build, settings, installed tests, stored results and reports.

pub mod baseline;
pub mod build;
pub mod config;
pub mod decisions;
mod git;
pub mod install;
mod jar;
mod junit_release;
mod out_folder;
pub mod own_tests;
pub mod recording;
pub mod report;
pub mod rule_sources;
pub mod score;
pub mod user_file;
mod xml;
