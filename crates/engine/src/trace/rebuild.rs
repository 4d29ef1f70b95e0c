//! Turns a recorded call, with the earlier calls that it needs, into a sequence.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use model::sequence::Sequence;
use rustc_hash::FxHashMap;

use super::draft::{Built, Draft};
use super::{History, Operations, Reach};

/// How many of the earlier calls may turn out to be unusable before the attempt is given up.
const MOST_REPLANS: usize = 8;
pub struct Rebuilt {
    /// Ends with the call itself.
    pub sequence: Sequence,
    /// Each recorded call with its statement, the call itself last.
    pub calls: Vec<(usize, usize)>,
    /// The earlier calls that give no object, and so might be left out.
    pub optional: Vec<usize>,
}

/// Rebuilds calls for the tests of one package, and remembers which cannot be repeated there.
pub struct Restorer<'a> {
    pub operations: Operations<'a>,
    pub history: &'a History<'a>,
    unusable: RefCell<FxHashMap<usize, String>>,
}

impl<'a> Restorer<'a> {
    pub fn new(operations: Operations<'a>, history: &'a History<'a>) -> Self {
        Self {
            operations,
            history,
            unusable: RefCell::default(),
        }
    }

    /// Keeps a call out of later sequences. Returns whether that is news.
    pub fn rule_out(&self, call: usize, why: String) -> bool {
        self.unusable.borrow_mut().insert(call, why).is_none()
    }

    pub fn rebuild(
        &self,
        target: usize,
        reach: Reach,
        without: &BTreeSet<usize>,
    ) -> Built<Rebuilt> {
        let calls = self.history.calls;
        'planning: for _ in 0..MOST_REPLANS {
            let usable =
                |call| !without.contains(&call) && !self.unusable.borrow().contains_key(&call);
            let plan = self
                .history
                .plan(target, reach, &usable)
                .ok_or("it depends on too many earlier calls")?;
            let tried = Cell::new(0);
            let mut draft = Draft::new(&self.operations, self.history, &calls[target], &tried);
            let mut placed = Vec::new();
            for index in plan.calls.iter().copied() {
                match draft.repeat(&calls[index]) {
                    Ok(statement) => placed.push((index, statement)),
                    Err(why) if draft.is_full() => return Err(why),
                    Err(why) => {
                        self.rule_out(index, why);
                        continue 'planning;
                    }
                }
            }
            let act = draft
                .repeat(&calls[target])
                .map_err(|why| self.explained(why, plan.lost))?;
            placed.push((target, act));
            let optional = plan.calls.difference(&plan.origins).copied().collect();
            return Ok(Rebuilt {
                sequence: draft.sequence,
                calls: placed,
                optional,
            });
        }
        Err("too many of the calls before it cannot be repeated".into())
    }

    /// The loss of the call that made an object says more than the failure to build it from its
    /// fields.
    fn explained(&self, why: String, lost: Option<usize>) -> String {
        let cause = lost.and_then(|call| Some((call, self.unusable.borrow().get(&call)?.clone())));
        cause.map_or(why, |(call, cause)| {
            format!(
                "it needs the result of {}, but {cause}",
                self.history.calls[call].label(self.operations.api())
            )
        })
    }
}
