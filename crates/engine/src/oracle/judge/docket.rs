//! The failing sequences that wait for a verdict. A verdict takes hundreds of runs, so where time is
//! short, those go first that are likeliest to be bugs.

use model::sequence::Sequence;

use crate::oracle::rank::{needs_text, penalty};
use crate::oracle::rulebook::Rulebook;

const MOST_WAITING: usize = 200;
// They add to a sequence's complexity.
const FOR_INTERNALS: u32 = 400;
const FOR_NULL: u32 = 300;
const FOR_NO_TEXT: u32 = 100;
const FOR_REPEAT: u32 = 250;
const PER_PENALTY: u32 = 10;

#[derive(Default)]
pub struct Docket {
    /// Each with its rank. The next is last.
    waiting: Vec<(u32, Sequence)>,
}

impl Docket {
    /// `repeats` is how often a failure in the same place has been filed before.
    pub fn file(&mut self, rules: &Rulebook, sequence: Sequence, is_inside: bool, repeats: u32) {
        let rank = sequence.complexity()
            + FOR_INTERNALS * u32::from(is_inside)
            + FOR_NULL * u32::from(sequence.has_null())
            + FOR_NO_TEXT * u32::from(!needs_text(&sequence))
            + FOR_REPEAT * repeats
            + PER_PENALTY * u32::from(penalty(rules, &sequence));
        let place = self.waiting.partition_point(|(other, _)| *other > rank);
        self.waiting.insert(place, (rank, sequence));
        if self.waiting.len() > MOST_WAITING {
            self.waiting.remove(0);
        }
    }

    pub fn take(&mut self) -> Option<Sequence> {
        self.waiting.pop().map(|(_, sequence)| sequence)
    }
}
