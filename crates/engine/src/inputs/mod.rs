//! Builds any argument on demand: from literals, from the pool, or through producers.

mod arrays;
mod bytes;
mod choice;
mod classes;
mod corpus;
mod dictionary;
mod documents;
mod elements;
mod files;
mod forms;
mod lazy;
mod lessons;
mod literals;
mod mocks;
mod patterns;
mod pool;
mod producers;
mod samples;
mod set_up;
mod settings;
mod stubs;
mod valid;

use std::rc::Rc;

pub use corpus::{Corpus, boundary, token_in};
pub use dictionary::Dictionary;
use fastrand::Rng;
pub use files::is_file_name;
pub use forms::Form;
use java::api::{Class, Constant, Member, Type};
pub use lazy::{consume, is_lazy, is_wait};
pub use lessons::Lessons;
pub use literals::{LONGEST_TEXT, Literals, Text};
use model::sequence::{Arg, Args, Catalog, Literal, Op, Sequence};
pub use pool::Pool;
use rustc_hash::FxHashMap;
pub use settings::{Setting, has_setting};

use self::literals::{GivenLiterals, Kind};
use self::producers::Producers;

/// Below this depth, only producers that are sure to end are chosen.
const DEEPEST_FREE_CHOICE: usize = 2;

/// Building stops here, well below what the wire format can carry.
pub const LONGEST_SEQUENCE: usize = 60;

/// How an operation has fared.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub returned: u32,
    pub failed: u32,
}

/// Which input of which operation an argument is for.
#[derive(Clone, Copy)]
struct Use<'o> {
    op: &'o Op,
    position: usize,
    depth: usize,
}

impl Use<'_> {
    fn is_receiver(self) -> bool {
        self.position == 0 && self.op.has_receiver()
    }
}

pub struct Builder<'a> {
    pub catalog: &'a Catalog<'a>,
    pub rng: Rng,
    pub pool: Pool,
    /// Arrays of bytes that the library has written.
    pub written: Pool,
    pub corpus: Corpus,
    /// On inside [`Self::plainly`].
    is_plain: bool,
    pub subject: &'static Class,
    pub lessons: Lessons,
    /// The names of the files among the project's test resources.
    pub resources: Vec<String>,
    /// On while a mock's answer is built whose beans have all their properties, as stored ones do.
    fills_beans: bool,
    producers: Producers<'a>,
    /// `None` ignores the code's constants altogether.
    constants: Option<Dictionary>,
    no_constants: Dictionary,
    given: GivenLiterals,
    local_constants: FxHashMap<usize, Dictionary>,
    kinds: FxHashMap<Type, Rc<[Kind]>>,
    setters: FxHashMap<Type, Rc<[Op]>>,
    answers: FxHashMap<Type, Rc<[Op]>>,
    /// By regular expression, the constants that it matches.
    matches: FxHashMap<String, Vec<String>>,
    /// The annotations that the subject reads, and the classes that have one.
    annotations: Option<Vec<&'static Class>>,
    annotated: Option<Vec<Type>>,
    /// The annotated classes that have been made up so far.
    samples: Vec<Op>,
    records: Vec<Record>,
}

impl<'a> Builder<'a> {
    pub fn new(
        catalog: &'a Catalog<'a>,
        subject: &'static Class,
        constants: Option<Dictionary>,
        seed: u64,
    ) -> Self {
        Self {
            catalog,
            rng: Rng::with_seed(seed),
            pool: Pool::default(),
            written: Pool::default(),
            corpus: Corpus::default(),
            samples: Vec::new(),
            is_plain: false,
            fills_beans: false,
            subject,
            producers: Producers::new(catalog, subject),
            constants,
            no_constants: Dictionary::default(),
            given: GivenLiterals::default(),
            local_constants: FxHashMap::default(),
            kinds: FxHashMap::default(),
            setters: FxHashMap::default(),
            answers: FxHashMap::default(),
            lessons: Lessons::default(),
            resources: Vec::new(),
            matches: FxHashMap::default(),
            annotations: None,
            annotated: None,
            records: Vec::new(),
        }
    }

    /// Adds the user's own inputs. Call it before anything is built.
    pub fn take_inputs(&mut self, factories: &[&'static Member], literals: Vec<Constant>) {
        self.producers.factories = factories.to_vec();
        self.given = GivenLiterals(literals);
    }

    /// Adds strings that the project's own tests use to the subject's constants.
    pub fn take_examples(&mut self, texts: impl IntoIterator<Item = String>) {
        if let Some(constants) = &mut self.constants {
            let examples: Vec<Constant> = texts.into_iter().map(Constant::Text).collect();
            constants.extend(&examples);
        }
    }

    /// Does the work with no nulls and the most natural producers, as shrinking and repairs want.
    pub fn plainly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_plain = std::mem::replace(&mut self.is_plain, true);
        let result = work(self);
        self.is_plain = was_plain;
        result
    }

    pub fn record(&mut self, op: &Op) -> &mut Record {
        if self.records.len() <= op.id {
            self.records.resize(op.id + 1, Record::default());
        }
        &mut self.records[op.id]
    }

    fn record_of(&self, op: &Op) -> Record {
        self.records.get(op.id).copied().unwrap_or_default()
    }

    pub fn can_build(&mut self, ty: Type) -> bool {
        self.producers.can_build(ty)
    }

    pub fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    /// Draws literals as for an argument of `op`.
    pub fn literals(&mut self, op: &Op) -> Literals<'_> {
        let Some(subject) = &self.constants else {
            return Literals {
                local: &self.no_constants,
                subject: &self.no_constants,
                corpus: &self.corpus,
                rng: &mut self.rng,
            };
        };
        let own_code = op.member().filter(|member| {
            member.owner == self.subject.name || !self.catalog.api.is_jdk(member.owner)
        });
        let local = own_code.map_or(&self.no_constants, |member| {
            self.local_constants
                .entry(member.key())
                .or_insert_with(|| Dictionary::new(&member.constants))
        });
        Literals {
            local,
            subject,
            corpus: &self.corpus,
            rng: &mut self.rng,
        }
    }

    /// Appends a call of `op`, after whatever its inputs need. On `None`, the sequence is left as
    /// it was.
    pub fn call(
        &mut self,
        sequence: &mut Sequence,
        op: &Op,
        receiver: Option<usize>,
    ) -> Option<usize> {
        self.call_at(sequence, op, receiver, 0)
    }

    /// A new value for one input of `op`.
    pub fn argument(&mut self, sequence: &mut Sequence, op: &Op, position: usize) -> Option<Arg> {
        self.value(
            sequence,
            op.input(position),
            Use {
                op,
                position,
                depth: 0,
            },
        )
    }

    fn call_at(
        &mut self,
        sequence: &mut Sequence,
        op: &Op,
        receiver: Option<usize>,
        depth: usize,
    ) -> Option<usize> {
        let start = sequence.len();
        let Some(args) = self.prepared_inputs(sequence, op, receiver, depth) else {
            sequence.truncate(start);
            return None;
        };
        Some(sequence.add(op, args))
    }

    /// Appends all that a call of `op` needs, and returns its inputs.
    fn prepared_inputs(
        &mut self,
        sequence: &mut Sequence,
        op: &Op,
        receiver: Option<usize>,
        depth: usize,
    ) -> Option<Args> {
        let mut args: Args = receiver.map(Arg::Var).into_iter().collect();
        for position in args.len()..op.inputs.len() {
            let wanted = op.inputs[position];
            let twin =
                (0..position).rfind(|earlier| op.inputs[*earlier] == wanted && wanted.is_plain());
            let arg = match twin {
                Some(twin) if self.percent(6) => Some(args[twin].clone()),
                _ => self.value(
                    sequence,
                    wanted,
                    Use {
                        op,
                        position,
                        depth,
                    },
                ),
            };
            args.push(arg?);
            if sequence.len() >= LONGEST_SEQUENCE {
                return None;
            }
        }
        // Only the subject is to call a mock.
        let calls_mock =
            op.has_receiver() && args[0].var().is_some_and(|var| sequence[var].op.is_mock());
        if calls_mock
            || args
                .first()
                .is_some_and(|mock| mocks::is_answered_twice(sequence, op, mock))
        {
            return None;
        }
        self.prepare_for(sequence, op);
        (sequence.len() < LONGEST_SEQUENCE).then_some(args)
    }
}

fn text(text: &str) -> Arg {
    Arg::Literal(Literal::text(text))
}
