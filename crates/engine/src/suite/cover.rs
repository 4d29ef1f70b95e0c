//! The greedy choice of few tests that together reach all that many do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Hands out candidates, each time the one that is worth most now.
pub struct Cover<T> {
    candidates: Vec<Option<T>>,
    /// What each was worth when it was last asked.
    queue: BinaryHeap<(usize, Reverse<usize>)>,
}

impl<T> Cover<T> {
    pub fn new(candidates: impl IntoIterator<Item = T>) -> Self {
        let candidates: Vec<Option<T>> = candidates.into_iter().map(Some).collect();
        let queue = (0..candidates.len())
            .map(|index| (usize::MAX, Reverse(index)))
            .collect();
        Self { candidates, queue }
    }

    /// The first of the best, unless all are worth nothing. A worth may only fall from call to
    /// call, so that it need be counted again only when it comes to the top.
    pub fn take_best(&mut self, worth: impl Fn(&T) -> usize) -> Option<T> {
        while let Some((known, Reverse(index))) = self.queue.pop() {
            let now = self.candidates[index].as_ref().map_or(0, &worth);
            if now == known {
                return self.candidates[index].take();
            }
            if now > 0 {
                self.queue.push((now, Reverse(index)));
            }
        }
        None
    }

    /// The candidates that were not taken.
    pub fn into_rest(self) -> impl Iterator<Item = T> {
        self.candidates.into_iter().flatten()
    }
}

/// An early choice can turn out to add nothing to the later ones and to what was `covered` before.
/// The first of such go first.
pub fn drop_redundant<T, G: Eq + Hash>(
    chosen: &mut Vec<T>,
    covered: impl IntoIterator<Item = G>,
    goals_of: impl Fn(&T) -> Vec<G>,
) {
    let mut reaching = FxHashMap::<G, usize>::default();
    for goal in chosen.iter().flat_map(&goals_of).chain(covered) {
        *reaching.entry(goal).or_default() += 1;
    }
    chosen.retain(|candidate| {
        let goals = goals_of(candidate);
        if goals.iter().any(|goal| reaching[goal] == 1) {
            return true;
        }
        for goal in goals {
            *reaching.entry(goal).or_default() -= 1;
        }
        false
    });
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn takes_what_adds_most_and_of_equals_the_first() {
        let mut cover = Cover::new(["ab", "abcd", "de", "ef", "xy", "c"]);
        let (mut covered, mut chosen) = (BTreeSet::new(), Vec::new());
        while let Some(best) =
            cover.take_best(|goals| goals.chars().filter(|goal| !covered.contains(goal)).count())
        {
            covered.extend(best.chars());
            chosen.push(best);
        }
        assert_eq!(chosen, ["abcd", "ef", "xy"]);
        assert_eq!(cover.into_rest().collect::<Vec<_>>(), ["ab", "de", "c"]);
    }

    #[test]
    fn drops_what_the_others_reach_too_but_not_both_of_two_alike() {
        let mut chosen = vec!["bc", "ab", "cd", "e", "e", "f"];
        drop_redundant(&mut chosen, ['f'], |goals| goals.chars().collect());
        assert_eq!(chosen, ["ab", "cd", "e"]);
    }
}
