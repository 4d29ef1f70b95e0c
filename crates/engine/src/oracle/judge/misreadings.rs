//! Counts how each promise fares. Code that broke one on nearly every input would not have been
//! released, so such a promise has been misread.

use std::rc::Rc;

use rules::spec::{Claim, Condition, Origin, Rule};
use rustc_hash::FxHashMap;

const FEWEST_CHECKS: u32 = 50;
const MOST_PERCENT_KEPT: u32 = 2;

#[derive(Default)]
pub struct Misreadings {
    /// By the rule's address: how often it was checked, and how often kept.
    counts: FxHashMap<*const Rule, (u32, u32)>,
}

impl Misreadings {
    pub fn count(&mut self, rule: &Rc<Rule>, is_kept: bool) {
        let (checks, kept) = self.counts.entry(Rc::as_ptr(rule)).or_default();
        *checks += 1;
        *kept += u32::from(is_kept);
    }

    /// A promise for one case, or a `@throws`, is broken whenever that case has been forgotten.
    pub fn includes(&self, rule: &Rc<Rule>) -> bool {
        let is_general = matches!(
            rule.claim,
            Claim::Promises {
                guard: Condition::Always,
                ..
            }
        );
        let (checks, kept) = self
            .counts
            .get(&Rc::as_ptr(rule))
            .copied()
            .unwrap_or_default();
        is_general
            && rule.origin != Origin::User
            && checks >= FEWEST_CHECKS
            && 100 * kept <= MOST_PERCENT_KEPT * checks
    }
}
