//! What running a sequence gives, and the trait behind which the JVM hides.

mod assertions;
mod evaluate;
mod privacy;
mod wish;

use java::api::Name;
use serde::{Deserialize, Serialize};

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
        let is_null = |arg: &&mut Arg| {
            arg.var()
                .is_some_and(|var| outcome.value(var) == Some(&Value::Literal(Literal::Null)))
        };
        let inputs = sequence.iter_mut().flat_map(|statement| {
            statement
                .args
                .iter_mut()
                .skip(usize::from(statement.op.has_receiver()))
        });
        let nulls = inputs.filter(is_null).map(|arg| *arg = Arg::NULL).count();
        if nulls > 0 {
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

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A void method returns null.
    Literal(Literal),
    Object(Object),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub class: Name,
    /// The first earlier variable that holds this very object.
    pub twin: Option<usize>,
    /// Of an array or a string.
    pub length: Option<usize>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Opaque,
    /// The value has come from this machine. A number or a string is then an object too.
    Withheld,
    EnumConstant(Name),
    Elements(Vec<Value>),
    /// The object is the `Class` of this name.
    Class(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thrown {
    pub class: Name,
    /// A `throw` statement on the class path made it.
    pub deliberate: bool,
    pub message: Option<String>,
    /// Innermost first, down to the statement's own call.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub class: Name,
    pub method: Name,
    pub line: i32,
    pub is_jdk: bool,
}

impl Frame {
    /// Reads the detail of a call that has run out of fuel: its frames, from the loop outwards.
    pub fn of_loop(detail: &str) -> Vec<Self> {
        let frame = |text: &str| {
            let (method, line) = text.rsplit_once(':')?;
            let (class, method) = method.rsplit_once('.')?;
            Some(Self {
                class: class.into(),
                method: method.into(),
                line: line.parse().ok()?,
                is_jdk: false,
            })
        };
        detail.lines().filter_map(frame).collect()
    }
}

/// Why a call was stopped. The order is that of the harness's `Hazard`, which lacks the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hazard {
    Write,
    Connect,
    Spawn,
    Exit,
    Thread,
    Wait,
    Stdin,
    Flood,
    GlobalState,
    StaticState,
    ListFolder,
    Fuel,
    Memory,
    Linkage,
    /// A path that the test spells out. The search tries a temporary one, so no report lists it.
    GivenPath,
    Timeout,
    Crash,
}

/// The details of a stop that has cost real time, as the harness words them.
pub const OUT_OF_MEMORY: &str = "OutOfMemoryError";
pub const BLOCKED: &str = "a blocking call";

impl Hazard {
    pub fn is_exhaustion(self) -> bool {
        matches!(self, Self::Fuel | Self::Memory | Self::Timeout)
    }

    pub fn is_costly(self, detail: &str) -> bool {
        matches!(self, Self::Timeout | Self::Crash) || [OUT_OF_MEMORY, BLOCKED].contains(&detail)
    }

    /// Completes "The call ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::Write => "changes files",
            Self::Connect => "uses the network",
            Self::Spawn => "starts or ends a process",
            Self::Exit => "ends the JVM",
            Self::Thread => "starts a thread",
            Self::Wait => "waits",
            Self::Stdin => "reads standard input",
            Self::Flood => "floods standard output",
            Self::GlobalState => "changes global state",
            Self::StaticState => "changes a static field",
            Self::ListFolder => "lists a folder",
            Self::Fuel | Self::Timeout => "runs too long",
            Self::Memory => "needs too much memory",
            Self::Linkage => "needs a class that cannot be loaded",
            Self::GivenPath => "uses a path outside the test's own folder",
            Self::Crash => "crashes the JVM",
        }
    }
}

/// What a call read that differs between runs. The bits are those of the harness's `Sources`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Taint(pub u16);

impl Taint {
    pub const CLOCK: u16 = 1;
    pub const RANDOM: u16 = 2;
    pub const IDENTITY: u16 = 4;
    pub const ENVIRONMENT: u16 = 8;
    pub const CHANGED_STATIC_STATE: u16 = 16;
    /// A mock has returned null for want of an answer. That is the same in every run.
    pub const UNANSWERED: u16 = 32;
    /// The order of `Set.of` and its kin, which each JVM draws anew.
    pub const ORDER: u16 = 64;
    /// Threads that the sequence has started are there.
    pub const THREADS: u16 = 128;
    /// The default time zone.
    pub const ZONE: u16 = 256;
    pub const ANY: u16 = u16::MAX;

    pub fn has(self, sources: u16) -> bool {
        self.0 & sources != 0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Returned(Value),
    Threw(Box<Thrown>),
    /// With what the harness knows of the cause.
    Stopped(Hazard, String),
    /// An input was null or did not fit, or the worker died before it could tell.
    Skipped,
}

impl Ending {
    /// Whether it has taken a new JVM, a full heap or a wait.
    pub fn is_costly(&self) -> bool {
        matches!(self, Self::Stopped(hazard, detail) if hazard.is_costly(detail))
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub ending: Ending,
    pub taint: Taint,
    /// A hash of all that the call compared.
    pub trace: u32,
    /// The method calls and loop rounds that it took.
    pub fuel: u32,
}

impl From<Ending> for Step {
    fn from(ending: Ending) -> Self {
        Self {
            ending,
            taint: Taint::default(),
            trace: 0,
            fuel: 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Reached {
    pub goal: usize,
    /// The first statement that reached it.
    pub statement: usize,
}

#[derive(Clone, Debug)]
pub struct NearMiss {
    pub at: Reached,
    pub distance: f64,
    /// The two sides of the comparison that went the other way.
    pub operands: Option<(Literal, Literal)>,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// One for each statement, as far as the sequence got.
    pub steps: Vec<Step>,
    pub reached: Vec<Reached>,
    pub near_misses: Vec<NearMiss>,
    pub wishes: Vec<Wish>,
    /// What the subject may have kept so far: the machine if any call has read it, and what static
    /// initialisers have read.
    pub remembered: Taint,
}

impl Outcome {
    pub fn ending(&self, statement: usize) -> &Ending {
        self.steps
            .get(statement)
            .map_or(&Ending::Skipped, |step| &step.ending)
    }

    pub fn value(&self, statement: usize) -> Option<&Value> {
        match self.ending(statement) {
            Ending::Returned(value) => Some(value),
            _ => None,
        }
    }

    pub fn object(&self, statement: usize) -> Option<&Object> {
        match self.value(statement)? {
            Value::Object(object) => Some(object),
            Value::Literal(_) => None,
        }
    }

    pub fn thrown(&self, statement: usize) -> Option<&Thrown> {
        match self.ending(statement) {
            Ending::Threw(thrown) => Some(thrown),
            _ => None,
        }
    }

    /// The first variable that holds the same object as this one.
    pub fn identity(&self, var: usize) -> usize {
        self.object(var)
            .and_then(|object| object.twin)
            .unwrap_or(var)
    }

    /// How many statements returned before the first that did not.
    pub fn returned(&self) -> usize {
        self.steps
            .iter()
            .take_while(|step| matches!(step.ending, Ending::Returned(_)))
            .count()
    }

    /// Whether any statement read one of these sources. The JDK reads the order of sets for its own
    /// ends too, in whichever call comes first, so that must not steer the search.
    pub fn is_tainted(&self, sources: u16) -> bool {
        self.steps
            .iter()
            .any(|step| step.taint.has(sources & !Taint::UNANSWERED & !Taint::ORDER))
    }

    /// Whether a value may be the same in most runs, and yet not in all.
    pub fn depends_on_chance(&self) -> bool {
        self.steps.iter().any(|step| {
            step.taint
                .has(Taint::CLOCK | Taint::RANDOM | Taint::ORDER | Taint::THREADS)
        })
    }

    /// Whether a mock has returned a null that the real thing might never give.
    pub fn has_unanswered_mock(&self) -> bool {
        self.steps
            .iter()
            .any(|step| step.taint.has(Taint::UNANSWERED))
    }
}
