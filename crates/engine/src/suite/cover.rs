//! The greedy choice of few tests that together reach all that many do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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
    }
}
