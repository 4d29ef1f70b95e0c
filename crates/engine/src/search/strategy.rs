//! What the search uses beyond Randoop's loop. Each technique can be left out, to measure what it
//! adds.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Strategy {
    /// Mutate the sequences that come closest to open branches, with inputs from the code and its
    /// comments
    Guided,
    /// Only extend sequences at random, as Randoop does
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Technique {
    /// Mutate and extend the simplest sequence that reaches each goal.
    Archive,
    /// Start from the sequence closest to an open goal. Needs the archive.
    Distances,
    /// Move a literal to the other side of a comparison. Needs distances.
    Operands,
    /// Draw literals from the subject's code and comments.
    Constants,
    /// Call a few methods many times.
    Swarms,
    /// Mend new sequences until they obey the rules on order.
    Rules,
    /// Add the assertions that catch more mutants.
    Mutants,
}

impl Strategy {
    pub fn techniques(self, without: &[Technique]) -> Vec<Technique> {
        let is_used = |technique: &Technique| self == Self::Guided && !without.contains(technique);
        Technique::value_variants()
            .iter()
            .copied()
            .filter(is_used)
            .collect()
    }
}
