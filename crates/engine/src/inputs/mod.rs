//! Builds any argument on demand: from literals, from the pool, or through producers.

mod arrays;
mod bytes;
mod classes;
mod corpus;
mod documents;
mod elements;
mod files;
mod lazy;
mod lessons;
mod literals;
mod mocks;
mod patterns;
mod pool;
mod producers;
mod samples;
mod set_up;
mod stubs;
mod valid;

use std::rc::Rc;

pub use corpus::{Corpus, boundary, token_in};
use fastrand::Rng;
pub use files::is_file_name;
use java::api::{Class, Constant, Member, OBJECT, Primitive, Type};
pub use lazy::{consume, is_lazy, is_wait};
pub use lessons::{Form, Lessons, Setting, has_setting};
pub use literals::{Dictionary, LONGEST_TEXT, Literals, Text};
use model::sequence::{Action, Arg, Args, Catalog, Literal, Op, Sequence};
pub use pool::Pool;
use rustc_hash::FxHashMap;

use self::literals::{GivenLiterals, Kind};
use self::producers::Producers;

/// Below this depth, only producers that are sure to end are chosen.
const DEEPEST_FREE_CHOICE: usize = 2;
const DEEPEST: usize = 7;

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

pub struct Builder<'a> {
    pub catalog: &'a Catalog<'a>,
    pub rng: Rng,
    pub pool: Pool,
    /// Arrays of bytes that the library has written.
    pub written: Pool,
    pub corpus: Corpus,
    /// On while a sequence is shrunk or repaired: no nulls, and the most natural producers.
    pub is_plain: bool,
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
            constants.extend(
                texts
                    .into_iter()
                    .map(Constant::Text)
                    .collect::<Vec<_>>()
                    .iter(),
            );
        }
    }

    pub fn record(&mut self, op: &Op) -> &mut Record {
        if self.records.len() <= op.id {
            self.records.resize(op.id + 1, Record::default());
        }
        &mut self.records[op.id]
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
            if arg.is_none() || sequence.len() >= LONGEST_SEQUENCE {
                sequence.truncate(start);
                return None;
            }
            args.extend(arg);
        }
        // Only the subject is to call a mock.
        let calls_mock =
            op.has_receiver() && args[0].var().is_some_and(|var| sequence[var].op.is_mock());
        if calls_mock
            || args
                .first()
                .is_some_and(|mock| mocks::is_answered_twice(sequence, op, mock))
        {
            sequence.truncate(start);
            return None;
        }
        self.prepare_for(sequence, op);
        if sequence.len() >= LONGEST_SEQUENCE {
            sequence.truncate(start);
            return None;
        }
        Some(sequence.add(op, args))
    }

    fn value(&mut self, sequence: &mut Sequence, wanted: Type, at: Use) -> Option<Arg> {
        if is_file_name(at.op, at.position) {
            return Some(Arg::Literal(Literal::text(&self.file_name())));
        }
        if let Some(learnt) = self.learnt_value(sequence, at) {
            return Some(learnt);
        }
        let is_receiver = at.position == 0 && at.op.has_receiver();
        let constrained = self
            .catalog
            .constrained_input(at.op, at.position)
            .filter(|constrained| constrained.is_injected() || self.keeps_constraints());
        if let Some(constrained) = &constrained
            && wanted.is_plain()
            && let Some(literal) = self.valid_literal(sequence, wanted, constrained, at)
        {
            return Some(Arg::Literal(literal));
        }
        // A stub that returns null, or a null that only the JDK sees, tells nothing about the
        // subject.
        let is_ours = matches!(
            at.op.action,
            Action::Stub(_) | Action::Answer(..) | Action::Fixture(_)
        ) || constrained.is_some()
            || at.op.member().is_some_and(|member| {
                member.owner != self.subject.name
                    && member.owner.starts_with("java.")
                    && at.depth > 0
            });
        let is_outer_instance = at.position == 0 && self.catalog.constructs_inner(at.op);
        let may_be_null = !self.is_plain
            && wanted.is_reference()
            && !is_receiver
            && !is_outer_instance
            && !is_ours;
        let null_percent = self.catalog.policy.null_percent;
        if may_be_null
            && self.percent(if at.depth == 0 {
                null_percent
            } else {
                null_percent / 2
            })
        {
            return Some(Arg::NULL);
        }
        if wanted.is(OBJECT)
            && !is_receiver
            && let Some(sample) = self.sample(sequence, wanted, at)
        {
            return Some(Arg::Var(sample));
        }
        let kinds = self.kinds_for(wanted);
        if let Some(var) = self.made_by_factory(sequence, wanted, at.depth) {
            return Some(Arg::Var(var));
        }
        if !kinds.is_empty()
            && (wanted.is_plain()
                || at.depth > DEEPEST_FREE_CHOICE
                || self.percent(if at.op.name() == "equals" { 10 } else { 72 }))
        {
            let kind = kinds[self.rng.usize(..kinds.len())];
            return Some(Arg::Literal(self.literal(sequence, kind, at)));
        }
        if self.percent(if is_receiver && at.depth == 0 {
            80
        } else if at.depth == 0 {
            20
        } else {
            8
        }) {
            // An object inside itself gives endless loops that no user would meet.
            let is_wrapping = !is_receiver && !at.op.only_reads() && !self.percent(3);
            let is_subjects = |ty: Type| {
                ty.class_name() == Some(self.subject.name) && wanted.class_name() != ty.class_name()
            };
            let fitting = sequence.objects().filter(|(_, ty)| {
                self.catalog.is_assignable(*ty, wanted) && !(is_wrapping && is_subjects(*ty))
            });
            if let Some(var) = self
                .rng
                .choice(fitting.map(|(var, _)| var).collect::<Vec<_>>())
            {
                return Some(Arg::Var(var));
            }
        }
        if let Some(mock) = self.optional_mock(sequence, wanted, at) {
            return Some(Arg::Var(mock));
        }
        let narrowed = self.narrowed(wanted, at);
        match self.object(sequence, narrowed, at) {
            Some(var) => Some(Arg::Var(var)),
            None if !kinds.is_empty() => Some(Arg::Literal(self.literal(sequence, kinds[0], at))),
            None => (may_be_null && !self.can_build(wanted)).then_some(Arg::NULL),
        }
    }

    /// The user's factories are the likeliest way to an object, and one more way to a plain value.
    fn made_by_factory(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        depth: usize,
    ) -> Option<usize> {
        let factories = self.producers.factories_of(wanted)?;
        if depth > DEEPEST_FREE_CHOICE {
            return None;
        }
        let is_open = wanted.is_plain() || wanted.is(OBJECT);
        if !self.percent(if is_open { 10 } else { 40 }) {
            return None;
        }
        let op = self.rng.choice(factories.iter())?;
        self.call_at(sequence, op, None, depth + 1)
    }

    fn kinds_for(&mut self, wanted: Type) -> Rc<[Kind]> {
        self.kinds
            .entry(wanted)
            .or_insert_with(|| literals::kinds_for(self.catalog, wanted).into())
            .clone()
    }

    fn literal(&mut self, sequence: &Sequence, kind: Kind, at: Use) -> Literal {
        if let Some(given) = self.given.draw(kind, &mut self.rng) {
            return given;
        }
        if kind.is_none()
            && let Some(name) = self.name_in_sample(sequence)
        {
            return name;
        }
        // A key is of use only if it comes up again.
        if self.percent(if kind.is_none() { 30 } else { 12 }) {
            let same_kind =
                |literal: &&Literal| literal.primitive() == kind && **literal != Literal::Null;
            let earlier = || {
                sequence
                    .literals()
                    .map(|(.., literal)| literal)
                    .filter(same_kind)
            };
            if let Some(earlier) = earlier().nth(self.rng.usize(..earlier().count().max(1))) {
                return earlier.clone();
            }
        }
        let member = match at.op.member() {
            Some(member) if kind.is_none() && self.constants.is_some() && self.percent(30) => {
                Some(member)
            }
            _ => None,
        };
        let position = at.position.wrapping_sub(usize::from(at.op.has_receiver()));
        let mut literals = self.literals(at.op);
        member
            .and_then(|member| literals.for_parameter(member, position))
            .unwrap_or_else(|| literals.of_kind(kind))
    }

    /// Now and then a subtype that the code tests for, or the subject itself.
    fn narrowed(&mut self, wanted: Type, at: Use) -> Type {
        let is_open = wanted.is(OBJECT);
        if !self.percent(if is_open { 85 } else { 12 }) {
            return wanted;
        }
        let literals = self.literals(at.op);
        let tested = literals
            .rng
            .choice(if literals.local.types.is_empty() {
                &literals.subject.types
            } else {
                &literals.local.types
            })
            .copied();
        let candidate = match tested {
            Some(tested) if self.percent(65) => tested,
            _ if at.op.has_receiver() && self.percent(60) => at.op.inputs[0],
            _ if self.percent(50) => Type::named(&self.subject.name),
            _ => Type::from(Primitive::ALL[self.rng.usize(..8)]).array(),
        };
        let fits = |ty: &Type| {
            !ty.is_plain() && self.catalog.can_name(*ty) && self.catalog.is_assignable(*ty, wanted)
        };
        if fits(&candidate) { candidate } else { wanted }
    }

    fn object(&mut self, sequence: &mut Sequence, wanted: Type, at: Use) -> Option<usize> {
        if at.depth > DEEPEST {
            return None;
        }
        if let Some(path) = self.temporary(sequence, wanted, at) {
            return Some(path);
        }
        if let Some(component) = wanted.component() {
            if component.primitive() == Some(Primitive::Byte)
                && let Some(bytes) = self.whole_bytes(sequence, at)
            {
                return Some(bytes);
            }
            let length = self.array_length(sequence, component);
            return self.array(sequence, component, length, at);
        }
        if wanted.is("java.lang.Class") {
            return self.class_literal(sequence, wanted, at);
        }
        let is_jdk = wanted
            .class_name()
            .is_some_and(|name| name.starts_with("java.") && name != self.subject.name);
        let reuses = self.percent(if self.fills_beans {
            0
        } else if !is_jdk {
            55
        } else if self.is_plain {
            0
        } else {
            8
        });
        let fresh = if reuses {
            None
        } else {
            self.produce(sequence, wanted, at.depth)
        };
        let var = fresh.or_else(|| self.pooled(sequence, wanted));
        var.or_else(|| reuses.then(|| self.produce(sequence, wanted, at.depth))?)
    }

    /// Appends a sequence from the pool that gives a `wanted`.
    pub fn pooled(&mut self, sequence: &mut Sequence, wanted: Type) -> Option<usize> {
        let entry = self.pool.pick(wanted, self.catalog, &mut self.rng)?;
        (sequence.len() + entry.sequence.len() < LONGEST_SEQUENCE)
            .then(|| sequence.concatenate(&entry.sequence) + entry.var)
    }

    fn produce(&mut self, sequence: &mut Sequence, wanted: Type, depth: usize) -> Option<usize> {
        if !self.can_build(wanted) {
            return None;
        }
        let producers = self.producers.of(wanted);
        let weight_of = |producer: &producers::Producer| {
            let Record { returned, failed } = self
                .records
                .get(producer.op.id)
                .copied()
                .unwrap_or_default();
            let is_safe =
                depth < DEEPEST_FREE_CHOICE || self.producers.leads_down(&producer.op, wanted);
            let success = (returned as f32 + 1.0) / ((returned + failed) as f32 + 2.0);
            let appeal = if self.is_plain {
                producer.appeal.powi(3)
            } else {
                producer.appeal
            };
            if is_safe {
                appeal * (success + 0.02)
            } else {
                0.0
            }
        };
        let weights: Vec<f32> = producers.iter().map(weight_of).collect();
        let producers::Producer { op, steps, .. } =
            &producers[pick_weighted(&weights, &mut self.rng)?];
        let Some(var) = self.call_at(sequence, op, None, depth + 1) else {
            self.record(op).failed += 1;
            return None;
        };
        let var = steps
            .iter()
            .fold(var, |var, step| sequence.add(step, [Arg::Var(var)]));
        self.set_up(sequence, var, depth);
        Some(var)
    }
}

/// An index, with a chance in proportion to its weight. `None` if all weights are zero.
fn pick_weighted(weights: &[f32], rng: &mut Rng) -> Option<usize> {
    let mut left = rng.f32() * weights.iter().sum::<f32>();
    let chosen = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    chosen.or_else(|| weights.iter().rposition(|weight| *weight > 0.0))
}
