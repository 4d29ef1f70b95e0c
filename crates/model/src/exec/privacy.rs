//! Keeps this machine's variables, properties, files, paths and versions out of every outcome.
//!
//! A value can be stored, cut up, encoded or hashed before it comes out, so it cannot be
//! recognised. Instead, a subject that has read the machine is run on a stranger's too. What comes
//! out otherwise there has come from the machine.

use rustc_hash::FxHashMap;

use super::{
    Content, Ending, Hazard, Mode, NearMiss, Object, Outcome, Step, Taint, Trial, Value, Variation,
};
use crate::sequence::Literal;

const MOST_REMEMBERED: usize = 100_000;

/// A goal, and the two sides of the comparison that has missed it.
type Comparison = (usize, (Literal, Literal));

/// It serves one subject.
#[derive(Default)]
pub struct Privacy {
    /// Whether a stranger's run makes the same comparison. Most near misses are old ones again.
    is_public: FxHashMap<Comparison, bool>,
    /// The subject cannot start with a stranger's settings, but may with none.
    needs_bare_machine: bool,
}

impl Privacy {
    /// Runs the trials through `run`, and withholds from their outcomes what has come from the
    /// machine.
    pub fn run(
        &mut self,
        trials: &[Trial],
        mode: Mode,
        mut run: impl FnMut(&[Trial], Mode) -> Vec<Outcome>,
    ) -> Vec<Outcome> {
        let mut outcomes = run(trials, mode);
        // The values of other runs are only ever compared.
        let is_shown =
            |index: &usize| trials[*index].variation == Variation::PLAIN && mode.mutant.is_none();
        let due: Vec<usize> = (0..trials.len())
            .filter(is_shown)
            .filter(|index| self.needs_stranger(&outcomes[*index], mode))
            .collect();
        if !due.is_empty() {
            let others = self.on_other_machine(trials, &due, &outcomes, |trials| run(trials, mode));
            for (index, other) in due.iter().zip(&others) {
                self.compare(&mut outcomes[*index], other, mode);
            }
        }
        for outcome in outcomes
            .iter_mut()
            .filter(|outcome| outcome.remembered.has(Taint::ENVIRONMENT))
        {
            outcome.near_misses.retain(|miss| {
                comparison(miss).is_none_or(|made| self.is_public.get(&made) == Some(&true))
            });
        }
        if self.is_public.len() > MOST_REMEMBERED {
            self.is_public.clear();
        }
        outcomes
    }

    /// Runs the trials that are `due` on a stranger's machine, or on a bare one if the subject cannot
    /// start there.
    fn on_other_machine(
        &mut self,
        trials: &[Trial],
        due: &[usize],
        ours: &[Outcome],
        mut run: impl FnMut(&[Trial]) -> Vec<Outcome>,
    ) -> Vec<Outcome> {
        let mut run_on = |variation| {
            let varied = |index: &usize| Trial {
                variation,
                ..trials[*index]
            };
            run(&due.iter().map(varied).collect::<Vec<_>>())
        };
        if !self.needs_bare_machine {
            let theirs = run_on(Variation::STRANGER);
            let fails_to_start = |(index, other): (&usize, &Outcome)| {
                cannot_load(other) && !cannot_load(&ours[*index])
            };
            if !due.iter().zip(&theirs).any(fails_to_start) {
                return theirs;
            }
            self.needs_bare_machine = true;
        }
        run_on(Variation::BARE)
    }

    /// Of a brief run, only the operands and the wishes go on into tests: the search takes them for inputs.
    fn needs_stranger(&self, outcome: &Outcome, mode: Mode) -> bool {
        let is_new = |made: Comparison| !self.is_public.contains_key(&made);
        outcome.remembered.has(Taint::ENVIRONMENT)
            && (mode.detailed
                || !outcome.wishes.is_empty()
                || outcome
                    .near_misses
                    .iter()
                    .filter_map(comparison)
                    .any(is_new))
    }

    fn compare(&mut self, outcome: &mut Outcome, other: &Outcome, mode: Mode) {
        let theirs: FxHashMap<usize, &NearMiss> = other
            .near_misses
            .iter()
            .map(|miss| (miss.at.goal, miss))
            .collect();
        for (goal, operands) in outcome.near_misses.iter().filter_map(comparison) {
            let is_shared = theirs
                .get(&goal)
                .is_some_and(|miss| miss.operands.as_ref() == Some(&operands));
            self.is_public.insert((goal, operands), is_shared);
        }
        // Only what is wanted goes on into tests.
        outcome.wishes.retain(|wish| {
            other
                .wishes
                .iter()
                .any(|theirs| theirs.wanted == wish.wanted)
        });
        if mode.detailed {
            for (index, step) in outcome.steps.iter_mut().enumerate() {
                if !ends_alike(&step.ending, other.ending(index)) {
                    withhold(step);
                }
            }
        }
    }
}

fn comparison(miss: &NearMiss) -> Option<Comparison> {
    Some((miss.at.goal, miss.operands.clone()?))
}

fn cannot_load(outcome: &Outcome) -> bool {
    outcome
        .steps
        .iter()
        .any(|step| matches!(step.ending, Ending::Stopped(Hazard::Linkage, _)))
}

fn ends_alike(ours: &Ending, theirs: &Ending) -> bool {
    match (ours, theirs) {
        (Ending::Threw(ours), Ending::Threw(theirs)) => {
            ours.class == theirs.class
                && ours.message.as_deref().map(without_addresses)
                    == theirs.message.as_deref().map(without_addresses)
        }
        (
            Ending::Returned(Value::Literal(Literal::Text(ours))),
            Ending::Returned(Value::Literal(Literal::Text(theirs))),
        ) => {
            let plain = |text| without_addresses(&String::from_utf16_lossy(text));
            ours == theirs || plain(ours) == plain(theirs)
        }
        (Ending::Stopped(ours, _), Ending::Stopped(theirs, _)) => ours == theirs,
        _ => ours == theirs,
    }
}

/// `Cart@1b6d3586` and `Shop$$Lambda$4/0x0008` differ between any two class loaders, and tell
/// nothing of the machine.
fn without_addresses(text: &str) -> String {
    static ADDRESS: std::sync::LazyLock<fancy_regex::Regex> = std::sync::LazyLock::new(|| {
        fancy_regex::Regex::new(r"@[0-9a-f]{5,8}\b|\$\$Lambda[$/0-9a-fx]*")
            .expect("the pattern is valid")
    });
    ADDRESS.replace_all(text, "").into_owned()
}

/// Null and truth stay, since callers act on them. The taint keeps them out of assertions and
/// findings.
fn withhold(step: &mut Step) {
    step.taint.0 |= Taint::ENVIRONMENT;
    match &mut step.ending {
        Ending::Returned(Value::Literal(Literal::Null | Literal::Boolean(_))) => {}
        Ending::Returned(Value::Literal(_)) => {
            let class = java::api::OBJECT.into();
            step.ending = Ending::Returned(Value::Object(Object {
                class,
                twin: None,
                length: None,
                content: Content::Withheld,
            }));
        }
        Ending::Returned(Value::Object(object)) => {
            (object.length, object.content) = (None, Content::Withheld)
        }
        Ending::Threw(thrown) => thrown.message = None,
        Ending::Stopped(..) | Ending::Skipped => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::{Reached, Thrown};
    use crate::sequence::Sequence;

    fn returning(texts: &[&str]) -> Outcome {
        let steps = texts
            .iter()
            .map(|text| Ending::Returned(Value::Literal(Literal::text(text))).into())
            .collect();
        Outcome {
            steps,
            remembered: Taint(Taint::ENVIRONMENT),
            ..Outcome::default()
        }
    }

    fn ending(ending: Ending) -> Outcome {
        Outcome {
            steps: vec![ending.into()],
            ..returning(&[])
        }
    }

    fn throwing(message: &str) -> Outcome {
        let thrown = Thrown {
            class: "E".into(),
            deliberate: true,
            message: Some(message.into()),
            frames: Vec::new(),
        };
        ending(Ending::Threw(Box::new(thrown)))
    }

    fn missing(comparisons: &[(usize, &str)]) -> Outcome {
        let miss = |(goal, text): &(usize, &str)| NearMiss {
            at: Reached {
                goal: *goal,
                statement: 0,
            },
            distance: 1.0,
            operands: Some((Literal::text("input"), Literal::text(text))),
        };
        Outcome {
            near_misses: comparisons.iter().map(miss).collect(),
            ..returning(&[])
        }
    }

    /// Returns the outcome, and the variations that were run for it.
    fn run(
        privacy: &mut Privacy,
        mode: Mode,
        answer: impl Fn(Variation) -> Outcome,
    ) -> (Outcome, Vec<Variation>) {
        let sequence = Sequence::default();
        let mut asked = Vec::new();
        let mut outcomes = privacy.run(
            &[Trial {
                sequence: &sequence,
                variation: Variation::PLAIN,
            }],
            mode,
            |trials, _| {
                asked.push(trials[0].variation);
                vec![answer(trials[0].variation)]
            },
        );
        (outcomes.remove(0), asked)
    }

    fn beside(ours: Outcome, theirs: Outcome) -> impl Fn(Variation) -> Outcome {
        move |variation| {
            if variation == Variation::PLAIN {
                ours.clone()
            } else {
                theirs.clone()
            }
        }
    }

    #[test]
    fn a_value_that_differs_for_a_stranger_is_withheld_and_the_others_stay() {
        let answer = beside(
            returning(&["same", "c2VjcmV0", "A@1b6d3586"]),
            returning(&["same", "dGZk", "A@77afea7d"]),
        );
        let (outcome, _) = run(&mut Privacy::default(), Mode::DETAILED, answer);
        assert_eq!(
            outcome.value(0),
            Some(&Value::Literal(Literal::text("same")))
        );
        assert_eq!(outcome.object(1).unwrap().content, Content::Withheld);
        let tainted: Vec<bool> = outcome
            .steps
            .iter()
            .map(|step| step.taint.has(Taint::ENVIRONMENT))
            .collect();
        assert_eq!(tainted, [false, true, false]);
    }

    #[test]
    fn a_message_is_withheld_if_it_quotes_the_machine() {
        let message = |ours, theirs| {
            let (outcome, _) = run(
                &mut Privacy::default(),
                Mode::DETAILED,
                beside(throwing(ours), throwing(theirs)),
            );
            outcome.thrown(0).unwrap().message.clone()
        };
        assert_eq!(message("bad: secret", "bad: utfdsfu"), None);
        assert_eq!(
            message("no A$$Lambda$1/0x08@1b6d35", "no A$$Lambda$2/0x09@77afea").unwrap(),
            "no A$$Lambda$1/0x08@1b6d35"
        );
    }

    #[test]
    fn the_search_never_sees_an_operand_from_the_machine_and_asks_about_each_once() {
        let answer = beside(
            missing(&[(1, "secret"), (2, "constant")]),
            missing(&[(1, "utfdsfu"), (2, "constant")]),
        );
        let mut privacy = Privacy::default();
        for runs in [2, 1] {
            let (outcome, asked) = run(
                &mut privacy,
                Mode {
                    steers: true,
                    ..Mode::BRIEF
                },
                &answer,
            );
            assert_eq!(
                outcome
                    .near_misses
                    .iter()
                    .map(|miss| miss.at.goal)
                    .collect::<Vec<_>>(),
                [2]
            );
            assert_eq!(asked.len(), runs);
        }
    }

    #[test]
    fn a_subject_that_has_not_read_the_machine_runs_once() {
        let answer = |_| Outcome {
            remembered: Taint::default(),
            ..returning(&["a"])
        };
        assert_eq!(
            run(&mut Privacy::default(), Mode::DETAILED, answer).1,
            [Variation::PLAIN]
        );
    }

    #[test]
    fn a_class_that_refuses_a_strangers_settings_is_tried_with_none() {
        let answer = |variation| match variation {
            Variation::STRANGER => ending(Ending::Stopped(Hazard::Linkage, String::new())),
            Variation::BARE => returning(&["same", "default"]),
            _ => returning(&["same", "ours"]),
        };
        let (outcome, _) = run(&mut Privacy::default(), Mode::DETAILED, answer);
        assert_eq!(
            outcome.value(0),
            Some(&Value::Literal(Literal::text("same")))
        );
        assert_eq!(outcome.object(1).unwrap().content, Content::Withheld);
    }
}
