//! Searches for the edits to the order of calls that make an accident vanish, whether or not a rule
//! is known. What such a cure means is for [`super::explain`] to say.

use java::api::{MemberKind, Type, Visibility};
use model::exec::{Executor, Frame, Mode, Outcome, Thrown, Trial};
use model::sequence::{Op, Sequence, Statement};

use super::exceptions::{is_on_purpose, site_of};
use super::repair::{with_call, without};
use super::rulebook::Rulebook;
use crate::cost::affordable;
use crate::inputs::Builder;

/// How often the arguments of an added call are drawn.
const DRAWS: usize = 3;
/// For a call that has been refused each time: one that sets an object up often wants arguments that are hard to get.
const PATIENT_DRAWS: usize = 14;
const MOST_CANDIDATES: usize = 400;
/// An object may need so many more calls before it works.
const MOST_FURTHER_CALLS: usize = 6;

#[derive(Clone)]
pub enum Change {
    /// A call on the variable `object` is added before the statement `before`, perhaps with
    /// another that it needs.
    Added {
        object: usize,
        before: usize,
        op: Op,
    },
    /// This statement is left out.
    Dropped(usize),
}

/// One change after which the last call no longer fails in the same way.
pub struct Cure {
    pub change: Change,
    pub edited: Sequence,
    /// What the last call throws now, if it does not return.
    pub next_failure: Option<Thrown>,
}

type Candidate = (Change, Sequence);

/// A call that may be added: the object, the statement before which it goes, and the method.
type Addition = (usize, usize, Op);

/// What has come of a batch of candidates.
#[derive(Default)]
struct Tried {
    cures: Vec<Cure>,
    /// They get to the last call, which fails as before.
    harmless: Vec<Candidate>,
}

/// At most one for each change. Those after which the call returns come first.
pub fn cures(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    failing: &Sequence,
    thrown: &Thrown,
    cost: u32,
) -> Vec<Cure> {
    let mut tried = |mut candidates: Vec<Candidate>| {
        candidates.truncate(affordable(candidates.len().max(MOST_CANDIDATES), cost));
        tried(executor, candidates, thrown)
    };
    let additions = additions(rules, failing);
    let mut candidates = omissions(failing);
    candidates.extend(singles(builder, failing, &additions, DRAWS));
    let Tried {
        mut cures,
        mut harmless,
    } = tried(candidates);
    if cures.iter().all(|cure| cure.next_failure.is_some()) {
        let has_run = |(object, before, op): &Addition| {
            harmless.iter().any(|(change, _)| match change {
                Change::Added {
                    object: on,
                    before: at,
                    op: call,
                } => (on, at, call.id) == (object, before, op.id),
                Change::Dropped(_) => false,
            })
        };
        let refused: Vec<Addition> = additions
            .iter()
            .filter(|one| !has_run(one))
            .cloned()
            .collect();
        let patient = tried(singles(builder, failing, &refused, PATIENT_DRAWS));
        cures.extend(patient.cures);
        harmless.extend(patient.harmless);
        cures.extend(tried(pairs(builder, failing, &additions, harmless)).cures);
    }
    cures.sort_by_key(|cure| (cure.next_failure.is_some(), cure.edited.complexity()));
    keep_first_of_each(&mut cures, |cure| &cure.change);
    cures
}

/// Keeps the first item for each change.
fn keep_first_of_each<T>(items: &mut Vec<T>, change_of: impl Fn(&T) -> &Change) {
    let mut seen: Vec<Change> = Vec::new();
    items.retain(|item| {
        let change = change_of(item);
        if seen.iter().any(|known| known.is(change)) {
            return false;
        }
        seen.push(change.clone());
        true
    });
}

/// The edited sequence, with whatever other calls it takes for the last one to return.
pub fn completed(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    builder: &mut Builder,
    cure: &Cure,
) -> Option<Sequence> {
    let mut sequence = cure.edited.clone();
    let mut failures: Vec<Thrown> = cure.next_failure.iter().cloned().collect();
    if failures.is_empty() {
        return Some(sequence);
    }
    while failures.len() <= MOST_FURTHER_CALLS {
        let candidates = singles(builder, &sequence, &additions(rules, &sequence), DRAWS);
        let is_new = |next: &Thrown| failures.iter().all(|old| !is_same_failure(old, next));
        let rank = |cure: &Cure| {
            let is_refused = |next| is_on_purpose(rules, next);
            let failure = cure.next_failure.as_ref();
            (failure.map(is_refused), cure.edited.complexity())
        };
        let best = tried(executor, candidates, failures.last()?)
            .cures
            .into_iter()
            .filter(|cure| cure.next_failure.as_ref().is_none_or(is_new))
            .min_by_key(rank)?;
        sequence = best.edited;
        match best.next_failure {
            Some(next) => failures.push(next),
            None => return Some(sequence),
        }
    }
    None
}

impl Change {
    fn is(&self, other: &Change) -> bool {
        match (self, other) {
            (Change::Dropped(left), Change::Dropped(right)) => left == right,
            (
                Change::Added { object, op, .. },
                Change::Added {
                    object: other_object,
                    op: other_op,
                    ..
                },
            ) => object == other_object && op.name() == other_op.name(),
            _ => false,
        }
    }
}

fn omissions(failing: &Sequence) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for (index, statement) in failing[..failing.last_index()].iter().enumerate() {
        if statement.receiver().is_some()
            && let Some(edited) = without(failing, index)
        {
            candidates.push((Change::Dropped(index), edited));
        }
    }
    candidates
}

/// The last statement that takes the object.
pub fn last_use(sequence: &Sequence, object: usize) -> Option<usize> {
    sequence.iter().rposition(|call| uses(call, object))
}

fn uses(statement: &Statement, object: usize) -> bool {
    statement.vars().any(|var| var == object)
}

/// Each call that may change an object, before the last use of that object. Then the same before its
/// first use, since an earlier call may have needed it to succeed. Later objects come first.
fn additions(rules: &Rulebook, failing: &Sequence) -> Vec<Addition> {
    let (mut late, mut early) = (Vec::new(), Vec::new());
    for (object, ty) in failing.objects() {
        let first_use = failing.iter().position(|call| uses(call, object));
        let Some((first, last)) = first_use.zip(last_use(failing, object)) else {
            continue;
        };
        for op in preparations(rules, ty) {
            if first < last {
                early.push((object, first, op.clone()));
            }
            late.push((object, last, op));
        }
    }
    early.into_iter().chain(late).rev().collect()
}

/// Each addition with plain arguments, which are drawn so often.
fn singles(
    builder: &mut Builder,
    failing: &Sequence,
    additions: &[Addition],
    draws: usize,
) -> Vec<Candidate> {
    let drawn = (0..draws).flat_map(|draw| {
        let varies = move |(.., op): &&Addition| draw == 0 || !op.parameters().is_empty();
        additions.iter().filter(varies)
    });
    let candidates = drawn.filter_map(|addition| added(builder, failing, 0, addition));
    candidates.take(MOST_CANDIDATES).collect()
}

/// The missing call may itself need one before it, which is among those that have done no harm.
fn pairs(
    builder: &mut Builder,
    failing: &Sequence,
    additions: &[Addition],
    mut harmless: Vec<Candidate>,
) -> Vec<Candidate> {
    keep_first_of_each(&mut harmless, |(change, _)| change);
    let mut candidates = Vec::new();
    for (first, prepared) in harmless.iter().cycle().take(DRAWS * harmless.len()) {
        let Change::Added { object, before, .. } = *first else {
            continue;
        };
        let shift = prepared.len() - failing.len();
        let seconds = additions
            .iter()
            .filter(|it| (it.0, it.1) == (object, before));
        let room = MOST_CANDIDATES - candidates.len();
        let drawn = seconds.filter_map(|second| added(builder, prepared, shift, second));
        candidates.extend(drawn.take(room));
    }
    candidates
}

/// `shift` is how many statements `sequence` has had added at that place already.
fn added(
    builder: &mut Builder,
    sequence: &Sequence,
    shift: usize,
    addition: &Addition,
) -> Option<Candidate> {
    let (object, before, op) = addition.clone();
    let edited =
        builder.plainly(|builder| with_call(builder, sequence, before + shift, object, &op));
    Some((Change::Added { object, before, op }, edited?))
}

/// The public methods that may get an object of the library ready.
fn preparations(rules: &Rulebook, ty: Type) -> Vec<Op> {
    let may_prepare = |op: &&Op| {
        op.member().is_some_and(|member| {
            member.kind == MemberKind::Method
                && member.visibility == Visibility::Public
                && rules.is_examined(member.owner)
                && !member.only_reads
        })
    };
    if !rules.is_examined_type(ty) {
        return Vec::new();
    }
    let methods = rules.catalog.methods(ty);
    methods.iter().filter(may_prepare).cloned().collect()
}

/// Runs the candidates in one batch. A cure gets to the last call and past the failure.
fn tried(executor: &mut dyn Executor, candidates: Vec<Candidate>, failure: &Thrown) -> Tried {
    let trials: Vec<Trial> = candidates
        .iter()
        .map(|(_, sequence)| Trial::plain(sequence))
        .collect();
    let mut tried = Tried::default();
    if trials.is_empty() {
        return tried;
    }
    let outcomes: Vec<Outcome> = executor.run(&trials, Mode::DETAILED);
    for ((change, edited), outcome) in candidates.into_iter().zip(outcomes) {
        let last = edited.last_index();
        let next_failure = match outcome.thrown(last) {
            Some(next) if is_same_failure(next, failure) => {
                tried.harmless.push((change, edited));
                continue;
            }
            Some(next) => Some(next.clone()),
            None if outcome.value(last).is_some() => None,
            None => continue,
        };
        tried.cures.push(Cure {
            change,
            edited,
            next_failure,
        });
    }
    tried
}

/// One line can fail on two nulls, which only the message tells apart. Its numbers are the input's.
fn is_same_failure(left: &Thrown, right: &Thrown) -> bool {
    fn key(thrown: &Thrown) -> (&str, Option<&Frame>, String) {
        let words = thrown
            .text()
            .replace(|letter: char| !letter.is_alphabetic(), "");
        (&thrown.class, site_of(thrown), words)
    }
    key(left) == key(right)
}
