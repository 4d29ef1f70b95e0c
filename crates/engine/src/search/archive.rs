//! For each goal, the simplest sequence that reaches it, or else the one that comes closest.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;
use java::api::{Member, Name, Visibility, is_within};
use model::exec::{Ending, Goal, GoalKind, NearMiss, Outcome, Reached, Taint, Value};
use model::sequence::{Literal, Op, Sequence};
use rustc_hash::{FxHashMap, FxHashSet};

use super::targets::{Provenance, Targets};

// Added to a sequence's complexity, so that a goal's test is a normal call where there is one.
const COST_OF_TAINT: u32 = 2_000;
const COST_OF_REFUSAL: u32 = 10_000;
const COST_OF_ACCIDENT: u32 = 20_000;

/// About the least that a call adds to the complexity.
const COST_OF_CALL: u32 = 12;

/// A near miss that is no closer may still replace one, for variety, if it is not longer than this.
const LONGEST_DRIFT: usize = 30;

/// How a call ended, in the few ways that deserve a test each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CallEnding {
    Returns,
    /// Something other than the false, zero, null or empty that a careless method would.
    ReturnsMuch,
    ReturnsFalse,
    Throws(Name),
}

#[derive(Default)]
struct Slot {
    reaching: Option<(Rc<Sequence>, u32)>,
    closest: Option<(Rc<Sequence>, NearMiss)>,
    /// Mutations since the last progress.
    tries: u32,
    deserves_test: bool,
    /// It counts towards the subject's own coverage.
    is_own: bool,
}

/// Where a mutation starts.
pub struct Lead {
    pub sequence: Rc<Sequence>,
    pub operands: Option<(Literal, Literal)>,
}

impl Lead {
    pub fn of(sequence: &Rc<Sequence>) -> Self {
        Self {
            sequence: sequence.clone(),
            operands: None,
        }
    }
}

/// The slices of one run's sequence, each made only once, with their complexity.
struct Slices<'s> {
    sequence: &'s Sequence,
    by_last: Vec<Option<(Rc<Sequence>, u32)>>,
}

impl Slices<'_> {
    fn leading_to(&mut self, last: usize) -> (Rc<Sequence>, u32) {
        let known = self.by_last[last].get_or_insert_with(|| {
            let slice = self.sequence.leading_to(last);
            let complexity = slice.complexity();
            (Rc::new(slice), complexity)
        });
        known.clone()
    }
}

pub struct Archive {
    goals: Vec<Goal>,
    /// The code's goals first, and then one for each way in which a target has ended.
    slots: Vec<Slot>,
    endings: FxHashMap<(usize, CallEnding), usize>,
    open: Vec<usize>,
    reached: Vec<usize>,
    subject: Name,
    /// Other classes than the subject are what the tests are for.
    pub is_aimed: bool,
    /// The methods that the tests of other classes run.
    ceded: FxHashSet<(Name, Name)>,
}

impl Archive {
    pub fn new(goals: &[Goal], subject: Name) -> Self {
        let slots = goals
            .iter()
            .map(|goal| Slot {
                deserves_test: is_within(&goal.class, &subject),
                is_own: is_within(&goal.class, &subject),
                ..Slot::default()
            })
            .collect();
        Self {
            goals: goals.to_vec(),
            slots,
            endings: FxHashMap::default(),
            open: Vec::new(),
            reached: Vec::new(),
            subject,
            is_aimed: false,
            ceded: FxHashSet::default(),
        }
    }

    /// Makes the code of these classes all that deserves a test, if there are any.
    pub fn aim_at(&mut self, classes: &[Name]) {
        self.is_aimed = !classes.is_empty();
        if !self.is_aimed {
            return;
        }
        for (slot, goal) in self.slots.iter_mut().zip(&self.goals) {
            slot.is_own = classes.iter().any(|class| is_within(&goal.class, class));
            slot.deserves_test = slot.is_own;
        }
    }

    /// No test is to be kept for the code of these members.
    pub fn pass_over(&mut self, members: &[&Member]) {
        let methods: Vec<_> = members.iter().map(|member| method_of(member)).collect();
        for (slot, goal) in self.slots.iter_mut().zip(&self.goals) {
            slot.is_own &= !methods.contains(&(goal.class, goal.method));
            slot.deserves_test &= slot.is_own;
        }
    }

    /// Makes a goal of another class one that the subject's tests are to reach.
    pub fn adopt(&mut self, goal: usize) {
        self.slots[goal].deserves_test = true;
    }

    /// Leaves one of the subject's own goals to the tests of another class, which reach it.
    pub fn cede(&mut self, goal: usize) {
        self.slots[goal].deserves_test = false;
        let Goal {
            kind,
            class,
            method,
            ..
        } = self.goals[goal];
        if kind == GoalKind::Method {
            self.ceded.insert((class, method));
        }
    }

    /// Whether the tests of another class run this member.
    fn has_ceded(&self, member: &Member) -> bool {
        !self.ceded.is_empty() && self.ceded.contains(&method_of(member))
    }

    pub fn has_ceded_method_of(&self, goal: &Goal) -> bool {
        self.ceded.contains(&(goal.class, goal.method))
    }

    /// How many methods and branches that deserve a test no sequence has reached.
    pub fn open_count(&self) -> usize {
        let is_open = |(slot, goal): &(&Slot, &Goal)| {
            slot.deserves_test && slot.reaching.is_none() && goal.kind != GoalKind::Boundary
        };
        self.slots.iter().zip(&self.goals).filter(is_open).count()
    }

    /// The goals that a run has reached: branches of the code, and endings of calls.
    fn achievements(
        &mut self,
        targets: &Targets,
        sequence: &Sequence,
        outcome: &Outcome,
    ) -> Vec<Reached> {
        let mut achieved = outcome.reached.clone();
        achieved.retain(|reached| !targets.only_sets_up(&sequence[reached.statement].op));
        for (statement, step) in outcome.steps.iter().enumerate() {
            let op = &sequence[statement].op;
            let (Some(member), Some(provenance)) = (op.member(), targets.provenance(op)) else {
                continue;
            };
            let endings = match &step.ending {
                Ending::Returned(value) => [Some(CallEnding::Returns), quality_of(value)],
                Ending::Threw(thrown) => [Some(CallEnding::Throws(thrown.class)), None],
                _ => continue,
            };
            for ending in endings.into_iter().flatten() {
                let goal = match self.endings.get(&(member.key(), ending)) {
                    Some(known) => *known,
                    None if targets.is_internal(member) => continue,
                    None => self.add_ending(op, member, provenance, ending),
                };
                achieved.push(Reached { goal, statement });
            }
        }
        achieved
    }

    fn add_ending(
        &mut self,
        op: &Op,
        member: &'static Member,
        provenance: Provenance,
        ending: CallEnding,
    ) -> usize {
        let is_public = member.visibility == Visibility::Public;
        let deserves_test = member.name != "hashCode"
            && !self.is_aimed
            && !self.has_ceded(member)
            && match provenance {
                Provenance::Own => is_public || !matches!(ending, CallEnding::Throws(_)),
                Provenance::Inherited => {
                    ending == CallEnding::Returns
                        && is_public
                        && op.inputs[0].class_name() == Some(self.subject)
                }
                Provenance::InheritedFromJdk => false,
            };
        self.endings
            .insert((member.key(), ending), self.slots.len());
        self.slots.push(Slot {
            deserves_test,
            ..Slot::default()
        });
        self.slots.len() - 1
    }

    /// Takes in a run, and returns the statements that reached a goal for the first time.
    pub fn learn(
        &mut self,
        targets: &Targets,
        sequence: &Sequence,
        outcome: &Outcome,
        rng: &mut Rng,
    ) -> Vec<usize> {
        let mut pioneers = Vec::new();
        let mut slices = Slices {
            sequence,
            by_last: vec![None; sequence.len()],
        };
        let taint = if outcome.is_tainted(!Taint::IDENTITY) {
            COST_OF_TAINT
        } else {
            0
        };
        for Reached { goal, statement } in self.achievements(targets, sequence, outcome) {
            let penalty = taint
                + match outcome.ending(statement) {
                    Ending::Returned(_) => 0,
                    Ending::Threw(thrown) if thrown.deliberate => COST_OF_REFUSAL,
                    Ending::Threw(_) => COST_OF_ACCIDENT,
                    _ => continue,
                };
            let Some(slot) = self.slots.get_mut(goal) else {
                continue;
            };
            // A longer run is seldom simpler, which spares most runs the slicing.
            if slot
                .reaching
                .as_ref()
                .is_some_and(|(_, cost)| *cost <= penalty + COST_OF_CALL * (statement as u32 + 1))
            {
                continue;
            }
            let (slice, complexity) = slices.leading_to(statement);
            if slot.reaching.is_none() {
                pioneers.push(statement);
                self.reached.push(goal);
                self.open.retain(|open| *open != goal);
                (slot.closest, slot.tries) = (None, 0);
            }
            if slot
                .reaching
                .as_ref()
                .is_none_or(|(_, cost)| penalty + complexity < *cost)
            {
                slot.reaching = Some((slice, penalty + complexity));
            }
        }
        for miss in &outcome.near_misses {
            if has_ended(outcome, miss.at.statement) {
                self.learn_near_miss(miss, &mut slices, rng);
            }
        }
        pioneers.dedup();
        pioneers
    }

    fn learn_near_miss(&mut self, miss: &NearMiss, slices: &mut Slices, rng: &mut Rng) {
        let Reached { goal, statement } = miss.at;
        let Some(slot) = self
            .slots
            .get_mut(goal)
            .filter(|slot| slot.reaching.is_none())
        else {
            return;
        };
        match &slot.closest {
            None => self.open.push(goal),
            Some((_, best)) if miss.distance < best.distance => slot.tries /= 2,
            Some((_, best))
                if miss.distance == best.distance
                    && statement < LONGEST_DRIFT
                    && rng.u8(..16) == 0 => {}
            Some(_) => return,
        }
        slot.closest = Some((slices.leading_to(statement).0, miss.clone()));
    }

    /// The least tried of a few, with the subject's own branches ahead of the rest.
    fn least_tried(&mut self, is_open: bool, rng: &mut Rng) -> Option<&Slot> {
        let among = if is_open { &self.open } else { &self.reached };
        let effort = |goal: &usize| {
            let is_branch = self
                .goals
                .get(*goal)
                .is_some_and(|goal| goal.kind == GoalKind::Branch);
            let slot = &self.slots[*goal];
            let weight = if slot.deserves_test && is_branch {
                1
            } else {
                6
            };
            (slot.tries + 1) * weight
        };
        let goal = (0..4)
            .filter_map(|_| rng.choice(among).copied())
            .min_by_key(effort)?;
        self.slots[goal].tries += 1;
        Some(&self.slots[goal])
    }

    pub fn closest_to_open_goal(&mut self, rng: &mut Rng) -> Option<Lead> {
        let (sequence, miss) = self.least_tried(true, rng)?.closest.as_ref()?;
        Some(Lead {
            sequence: sequence.clone(),
            operands: miss.operands.clone(),
        })
    }

    pub fn reaching_some_goal(&mut self, rng: &mut Rng) -> Option<Lead> {
        let (sequence, _) = self.least_tried(false, rng)?.reaching.as_ref()?;
        Some(Lead::of(sequence))
    }

    /// The goals that deserve a test, of those that a run has reached.
    pub fn worthy_goals(
        &mut self,
        targets: &Targets,
        sequence: &Sequence,
        outcome: &Outcome,
    ) -> BTreeSet<usize> {
        self.worthy_goals_from(0, targets, sequence, outcome)
    }

    /// Those of them that no statement before the `first` has reached.
    pub fn worthy_goals_from(
        &mut self,
        first: usize,
        targets: &Targets,
        sequence: &Sequence,
        outcome: &Outcome,
    ) -> BTreeSet<usize> {
        let goals = self
            .achievements(targets, sequence, outcome)
            .into_iter()
            .filter(|reached| reached.statement >= first)
            .map(|reached| reached.goal);
        goals
            .filter(|goal| self.slots.get(*goal).is_some_and(|slot| slot.deserves_test))
            .collect()
    }

    /// The simplest sequence for each goal that deserves a test, each sequence once.
    pub fn candidates(&self) -> Vec<Rc<Sequence>> {
        let mut seen = FxHashSet::default();
        let reaching = self
            .slots
            .iter()
            .filter(|slot| slot.deserves_test)
            .filter_map(|slot| slot.reaching.as_ref());
        reaching
            .map(|(sequence, _)| sequence.clone())
            .filter(|sequence| seen.insert(Rc::as_ptr(sequence)))
            .collect()
    }

    /// The goals in the subject's own code, by number.
    pub fn own_goals(&self) -> impl Iterator<Item = usize> {
        (0..self.goals.len()).filter(|goal| self.slots[*goal].is_own)
    }

    pub fn own_branches(&self) -> impl Iterator<Item = usize> {
        self.own_goals()
            .filter(|goal| self.goals[*goal].kind == GoalKind::Branch)
    }

    /// The simplest sequence that reaches a goal.
    pub fn reaching(&self, goal: usize) -> Option<&Rc<Sequence>> {
        Some(&self.slots.get(goal)?.reaching.as_ref()?.0)
    }

    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    pub fn goal(&self, number: usize) -> Option<&Goal> {
        self.goals.get(number)
    }
}

/// Whether the statement has returned or thrown.
pub fn has_ended(outcome: &Outcome, index: usize) -> bool {
    matches!(
        outcome.ending(index),
        Ending::Returned(_) | Ending::Threw(_)
    )
}

/// As a goal names it.
pub fn method_of(member: &Member) -> (Name, Name) {
    let method = format!("{}{}", member.name, member.descriptor);
    (member.owner, method.as_str().into())
}

fn quality_of(value: &Value) -> Option<CallEnding> {
    match value {
        Value::Literal(Literal::Boolean(false)) => Some(CallEnding::ReturnsFalse),
        Value::Literal(Literal::Null) => None,
        Value::Literal(literal) => (literal.as_number() != Some(0.0)
            && literal.as_text() != Some(&[]))
        .then_some(CallEnding::ReturnsMuch),
        Value::Object(object) => (object.length != Some(0)).then_some(CallEnding::ReturnsMuch),
    }
}
