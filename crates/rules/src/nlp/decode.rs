//! Eisner's algorithm: the best projective tree with one root, given a score for every arc.

/// A span whose head is at one end. It is open while the word at its other end can still take
/// dependents.
#[derive(Clone, Copy)]
struct Span {
    head: usize,
    end: usize,
    open: bool,
}

impl Span {
    fn open(head: usize, end: usize) -> Span {
        Span {
            head,
            end,
            open: true,
        }
    }

    fn closed(head: usize, end: usize) -> Span {
        Span {
            head,
            end,
            open: false,
        }
    }
}

/// The best score of each span, and the word at which it splits.
struct Chart {
    size: usize,
    cells: Vec<(f32, usize)>,
}

impl Chart {
    fn cell(&mut self, span: Span) -> &mut (f32, usize) {
        &mut self.cells[(span.head * self.size + span.end) * 2 + usize::from(span.open)]
    }

    fn score(&mut self, span: Span) -> f32 {
        self.cell(span).0
    }
}

/// The head of each of `words` words. `score(dependent, head)` counts words from 1, and 0 is the
/// root.
pub fn best_tree(words: usize, score: impl Fn(usize, usize) -> f32) -> Vec<usize> {
    let size = words + 1;
    let mut chart = Chart {
        size,
        cells: vec![(0.0, 0); size * size * 2],
    };
    for width in 1..words {
        for left in 1..=words - width {
            let right = left + width;
            let (halves, split) = best(left..right, |at| {
                chart.score(Span::closed(left, at)) + chart.score(Span::closed(right, at + 1))
            });
            for (head, end) in [(left, right), (right, left)] {
                *chart.cell(Span::open(head, end)) = (halves + score(end, head), split);
            }
            for (head, end, splits) in [
                (left, right, left + 1..right + 1),
                (right, left, left..right),
            ] {
                let closed = best(splits, |at| {
                    chart.score(Span::open(head, at)) + chart.score(Span::closed(at, end))
                });
                *chart.cell(Span::closed(head, end)) = closed;
            }
        }
    }
    let (_, root) = best(1..size, |at| {
        score(at, 0) + chart.score(Span::closed(at, 1)) + chart.score(Span::closed(at, words))
    });
    let mut heads = vec![0; words];
    let mut pending = vec![Span::closed(root, 1), Span::closed(root, words)];
    while let Some(span @ Span { head, end, open }) = pending.pop() {
        let split = chart.cell(span).1;
        if open {
            heads[end - 1] = head;
            pending.extend([
                Span::closed(head.min(end), split),
                Span::closed(head.max(end), split + 1),
            ]);
        } else if head != end {
            pending.extend([Span::open(head, split), Span::closed(split, end)]);
        }
    }
    heads
}

/// The highest score in a range that is not empty, and where it is.
pub fn best(range: std::ops::Range<usize>, mut score: impl FnMut(usize) -> f32) -> (f32, usize) {
    range
        .map(|at| (score(at), at))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .expect("the range is not empty")
}

#[cfg(test)]
mod tests {
    use super::best_tree;

    #[test]
    fn finds_the_tree_whose_arcs_score_best() {
        let heads = [2, 0, 5, 5, 2];
        assert_eq!(
            best_tree(5, |dependent, head| f32::from(heads[dependent - 1] == head)),
            heads
        );
    }

    #[test]
    fn any_scores_give_one_root_and_no_cycle() {
        let mut random = fastrand::Rng::with_seed(1);
        for words in 1..30 {
            let scores: Vec<f32> = (0..900).map(|_| random.f32()).collect();
            let heads = best_tree(words, |dependent, head| scores[dependent * 30 + head]);
            assert_eq!(heads.iter().filter(|&&head| head == 0).count(), 1);
            for word in 1..=words {
                assert_eq!(
                    (0..words).fold(word, |at, _| if at == 0 { 0 } else { heads[at - 1] }),
                    0
                );
            }
        }
    }
}
