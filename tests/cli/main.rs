//! Runs the real binary on small Java projects. One program, so that it is linked once and keeps
//! all cores busy.

mod application;
mod audit;
mod changed;
mod collaborators;
mod effects;
mod evidence;
mod formats;
mod generate;
mod hazards;
mod hints;
mod language;
mod library;
mod manual;
mod output_folder;
mod own_tests;
mod plugins;
mod privacy;
mod projects;
mod promises;
mod randoop;
mod record;
mod runs;
mod score;
mod settings;
mod shape;
mod shards;
#[cfg(target_os = "linux")]
mod signals;
mod structures;
mod styles;
mod support;
mod update;
mod verdicts;
