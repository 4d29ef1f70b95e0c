//! How sequences are run: the trait behind which the JVM hides, and what it can be asked for.

mod assertions;
mod evaluate;
mod hazard;
mod outcome;
mod privacy;
mod wish;

use java::api::Name;

pub use self::hazard::{Hazard, OUT_OF_MEMORY};
pub use self::outcome::{
    Content, Ending, Frame, NearMiss, Object, Outcome, Reached, Step, Taint, Thrown, Value,
};
pub use self::privacy::Privacy;
pub use self::wish::{Wish, WishKind};
use crate::sequence::{Arg, Literal, Sequence};

/// Runs sequences for one subject. It survives whatever they do: a dead worker is an outcome too.
pub trait Executor {
    fn goals(&self) -> &[Goal];

    /// One outcome for each trial, in order.
    fn run(&mut self, trials: &[Trial], mode: Mode) -> Vec<Outcome>;

    /// Loads the subject afresh, which resets its static state. With `watch`, a call that changes
    /// an object in a static field is tainted.
    fn renew(&mut self, watch: bool);

    /// Builds mutants into the subject. They are goals too, so all goals get new numbers.
    fn add_mutants(&mut self);

    fn run_one(&mut self, sequence: &Sequence, mode: Mode) -> Outcome {
        self.run(&[Trial::plain(sequence)], mode).remove(0)
    }

    /// A worker passes no null that came from a call. A written test may, so such a null is spelled
    /// out.
    fn run_with_nulls(&mut self, sequence: &mut Sequence, mode: Mode) -> Outcome {
        let outcome = self.run_one(sequence, mode);
        let null = Value::Literal(Literal::Null);
        let mut has_changed = false;
        for statement in sequence.iter_mut() {
            let first = usize::from(statement.op.has_receiver());
            for arg in statement.args.iter_mut().skip(first) {
                if arg.var().and_then(|var| outcome.value(var)) == Some(&null) {
                    *arg = Arg::NULL;
                    has_changed = true;
                }
            }
        }
        if has_changed {
            self.run_with_nulls(sequence, mode)
        } else {
            outcome
        }
    }
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub sequence: &'a Sequence,
    pub variation: Variation,
}

impl<'a> Trial<'a> {
    pub fn plain(sequence: &'a Sequence) -> Self {
        Self {
            sequence,
            variation: Variation::PLAIN,
        }
    }
}

/// An imagined machine and moment: clock, random numbers, hashes, zone, locale and environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variation(pub u32);

impl Variation {
    pub const PLAIN: Self = Self(0);
    /// Differs from the plain one only in the machine's variables, properties, files, paths and
    /// versions.
    const STRANGER: Self = Self(97);
    /// A stranger's machine on which no variable and no property of the user's is set.
    const BARE: Self = Self(98);
    /// Differs from the plain one only in its line separator.
    pub const WINDOWS_LINES: Self = Self(99);

    /// The first two draw the least and the greatest random numbers. There are up to 96.
    pub fn other_machines(count: u32) -> impl Iterator<Item = Self> {
        (1..=count).map(Self)
    }

    /// Each day of a leap year, at changing hours and with other random numbers.
    pub fn days() -> impl Iterator<Item = Self> {
        (100..466).map(Self)
    }
}

#[derive(Clone, Copy)]
pub struct Mode {
    /// Report near misses, and remember them as the distances to beat.
    pub steers: bool,
    /// Report wishes.
    pub listens: bool,
    /// Report strings, elements, messages and whole stack traces.
    pub detailed: bool,
    /// How many method calls and loop rounds a statement may take.
    pub fuel: u64,
    /// The goal whose mutant is switched on.
    pub mutant: Option<usize>,
}

impl Mode {
    pub const BRIEF: Self = Self {
        steers: false,
        listens: false,
        detailed: false,
        fuel: 200_000,
        mutant: None,
    };
    /// Enough for nearly every call, and cheap for one that never ends.
    pub const HASTY: Self = Self {
        fuel: 2_500,
        ..Self::BRIEF
    };
    pub const DETAILED: Self = Self {
        detailed: true,
        ..Self::BRIEF
    };
    pub const LISTENING: Self = Self {
        listens: true,
        ..Self::BRIEF
    };
    /// Tells a hang from a slow call.
    pub const PATIENT: Self = Self {
        fuel: 5_000_000,
        ..Self::DETAILED
    };

    pub fn under(mutant: usize) -> Self {
        Self {
            mutant: Some(mutant),
            ..Self::DETAILED
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoalKind {
    Method,
    Branch,
    /// The two sides of `<`, `<=`, `>` or `>=` are equal.
    Boundary,
    /// It is reached when the mutant would have computed something else.
    Mutant,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub kind: GoalKind,
    pub class: Name,
    /// The name and the descriptor.
    pub method: Name,
    /// Where it is, or 0 in a class without line numbers.
    pub line: u32,
    /// What a mutant changes, or what holds on a branch. It may be empty.
    pub words: Name,
    /// Those that run from here to the next decision. Only a method and a branch have any.
    pub lines: Vec<u32>,
}

/// A goal's class, and its position among that class's goals, which is the same in every worker.
pub type GoalId = (Name, u32);

pub fn goal_ids(goals: &[Goal]) -> Vec<GoalId> {
    let classes = goals.chunk_by(|left, right| left.class == right.class);
    classes
        .flat_map(|goals| goals.iter().map(|goal| goal.class).zip(0..))
        .collect()
}
