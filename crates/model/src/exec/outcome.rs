//! What running a sequence gives: how each call has ended, and what it has reached and read.

use java::api::Name;

use super::{Hazard, Wish};
use crate::sequence::Literal;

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

impl Thrown {
    /// The message, or an empty string.
    pub fn text(&self) -> &str {
        self.message.as_deref().unwrap_or_default()
    }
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
