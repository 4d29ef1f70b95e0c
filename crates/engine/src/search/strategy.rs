//! Whether the search uses anything beyond Randoop's loop.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Strategy {
    /// Mutate the sequences that come closest to open branches, with inputs from the code and its
    /// comments
    #[default]
    Guided,
    /// Only extend sequences at random, as Randoop does
    Random,
}
