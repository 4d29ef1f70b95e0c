//! What a language model was asked about one class, and what came of it.

use base::text::count;
use serde::{Deserialize, Serialize};

use super::ClassReport;

/// `docs/reference/formats.md` describes each key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hints {
    pub asked: usize,
    pub usable: usize,
    pub cached: usize,
    pub requests: u64,
    pub tokens: u64,
    pub log: Vec<HintNote>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HintNote {
    pub member: String,
    pub follow_up: bool,
    pub usable: bool,
    pub problem: Option<String>,
    pub opened: Vec<OpenedBranch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenedBranch {
    pub member: String,
    pub line: Option<u32>,
    /// Not the hint itself has reached it, but a sequence that the search has made from the hint.
    pub by_mutation: bool,
}

/// One line, if hints were switched on.
pub(super) fn summary(classes: &[&ClassReport]) -> Option<String> {
    let all: Vec<&Hints> = classes
        .iter()
        .filter_map(|class| class.hints.as_ref())
        .collect();
    if all.is_empty() {
        return None;
    }
    let sum = |of: fn(&Hints) -> usize| {
        all.iter()
            .fold(0, |sum: usize, hints| sum.saturating_add(of(hints)))
    };
    Some(format!(
        "{} asked for, {} usable, opening {} ({} from the cache, {}, {})",
        count(sum(|hints| hints.asked), "hint"),
        sum(|hints| hints.usable),
        count(
            sum(|hints| hints.log.iter().map(|note| note.opened.len()).sum()),
            "branch"
        ),
        sum(|hints| hints.cached),
        count(sum(|hints| hints.requests as usize), "request"),
        count(sum(|hints| hints.tokens as usize), "token"),
    ))
}
