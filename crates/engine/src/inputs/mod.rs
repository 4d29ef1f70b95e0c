//! Builds any argument on demand: from literals, from the pool, or through producers.

mod literals;
mod mocks;
mod pool;
mod producers;
mod stubs;
mod valid;

use std::rc::Rc;

use fastrand::Rng;
use java::api::{Class, Constant, Member, MemberKind, OBJECT, Primitive, STRING, Type, Visibility};
pub use literals::{Dictionary, LONGEST_TEXT, Literals};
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

const USUAL_CLASSES: &[&str] = &[
    STRING,
    "java.lang.Integer",
    OBJECT,
    "java.util.ArrayList",
    "java.util.List",
];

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
    /// On while a sequence is shrunk or repaired: no nulls, and the most natural producers.
    pub is_plain: bool,
    pub subject: &'static Class,
    producers: Producers<'a>,
    /// `None` ignores the code's constants altogether.
    constants: Option<Dictionary>,
    no_constants: Dictionary,
    given: GivenLiterals,
    local_constants: FxHashMap<usize, Dictionary>,
    kinds: FxHashMap<Type, Rc<[Kind]>>,
    setters: FxHashMap<Type, Rc<[Op]>>,
    answers: FxHashMap<Type, Rc<[Op]>>,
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
            is_plain: false,
            subject,
            producers: Producers::new(catalog, subject),
            constants,
            no_constants: Dictionary::default(),
            given: GivenLiterals::default(),
            local_constants: FxHashMap::default(),
            kinds: FxHashMap::default(),
            setters: FxHashMap::default(),
            answers: FxHashMap::default(),
            records: Vec::new(),
        }
    }

    /// Adds the user's own inputs. Call it before anything is built.
    pub fn take_inputs(&mut self, factories: &[&'static Member], literals: Vec<Constant>) {
        self.producers.factories = factories.to_vec();
        self.given = GivenLiterals(literals);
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
        if op.has_receiver() && args[0].var().is_some_and(|var| sequence[var].op.is_mock()) {
            sequence.truncate(start);
            return None;
        }
        (sequence.len() < LONGEST_SEQUENCE).then(|| sequence.add(op, args))
    }

    fn value(&mut self, sequence: &mut Sequence, wanted: Type, at: Use) -> Option<Arg> {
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
        let is_ours = matches!(at.op.action, Action::Stub(_) | Action::Answer(_))
            || constrained.is_some()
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
        if let Some(component) = wanted.component() {
            let length = self.array_length(sequence, component);
            return self.array(sequence, component, length, at);
        }
        if wanted.is("java.lang.Class") {
            return self.class_literal(sequence, wanted, at);
        }
        let is_jdk = wanted
            .class_name()
            .is_some_and(|name| name.starts_with("java.") && name != self.subject.name);
        let reuses = self.percent(if !is_jdk {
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
        let op = &producers[pick_weighted(&weights, &mut self.rng)?].op;
        let Some(var) = self.call_at(sequence, op, None, depth + 1) else {
            self.record(op).failed += 1;
            return None;
        };
        self.set_up(sequence, var, depth);
        Some(var)
    }

    /// Fills or configures a new object, some of the time.
    fn set_up(&mut self, sequence: &mut Sequence, var: usize, depth: usize) {
        let made_by = sequence[var].op.clone();
        if made_by.is_mock() {
            return self.give_answers(sequence, var);
        }
        self.meet_constraints(sequence, var, depth);
        let is_constant = made_by
            .member()
            .is_some_and(|member| member.kind == MemberKind::Field);
        let setters = self.setters(made_by.output);
        if setters.is_empty() || is_constant || depth > DEEPEST_FREE_CHOICE || self.percent(45) {
            return;
        }
        for _ in 0..self.rng.usize(1..4) {
            // The better of two, so that a setter that always fails is seldom tried.
            let two = [(); 2].map(|()| &setters[self.rng.usize(..setters.len())]);
            let failures = |op: &&Op| {
                self.records
                    .get(op.id)
                    .map_or(0, |record| record.failed / (record.returned + 1))
            };
            if let Some(op) = two.into_iter().min_by_key(failures) {
                self.call_at(sequence, op, Some(var), depth + 1);
            }
        }
    }

    /// The public calls that may change an object of this type. Of the JDK's, only those that fill
    /// a container.
    pub fn setters(&mut self, ty: Type) -> Rc<[Op]> {
        let catalog = self.catalog;
        let is_jdk = ty
            .class_name()
            .is_none_or(|name| catalog.api.is_jdk(name) && name != self.subject.name);
        let changes = |op: &&Op| {
            let is_public = op.member().is_some_and(|member| {
                member.visibility == Visibility::Public
                    && !member.is_deprecated
                    && !member.checks_invariant()
            });
            let fills = match (op.name(), op.inputs.len()) {
                ("put", 3) => catalog.is_any(ty, &["java.util.Map"]),
                // The JDK's own collections are filled from an array, which reads better.
                ("add", 2) => !is_jdk && catalog.is_any(ty, &["java.util.Collection"]),
                _ => false,
            };
            let is_jdk_member = op
                .member()
                .is_some_and(|member| member.owner.starts_with("java.") && !member.is_abstract);
            is_public && !op.only_reads() && (fills || !(is_jdk || is_jdk_member))
        };
        self.setters
            .entry(ty)
            .or_insert_with(|| {
                catalog
                    .methods(ty)
                    .iter()
                    .filter(changes)
                    .cloned()
                    .collect()
            })
            .clone()
    }

    fn array_length(&mut self, sequence: &Sequence, component: Type) -> usize {
        // Arrays that are passed together often have to be equally long.
        let earlier = sequence
            .iter()
            .rfind(|statement| statement.op.is_array())
            .map(|statement| statement.args.len());
        match (earlier, self.rng.u8(..100)) {
            (Some(length), 0..35) => length,
            (_, 0..85) => self.rng.usize(1..4),
            (_, 85..92) => 0,
            _ if component.is_plain() => self.rng.choice([4, 4, 5, 6, 8, 16]).unwrap_or(4),
            _ => 4,
        }
    }

    fn array(
        &mut self,
        sequence: &mut Sequence,
        component: Type,
        length: usize,
        at: Use,
    ) -> Option<usize> {
        let op = self.catalog.array(component);
        let row_length = if self.percent(60) {
            length
        } else {
            self.rng.usize(1..4)
        };
        let mut elements = Args::new();
        for _ in 0..length {
            let element = match component.component() {
                Some(inner) if self.percent(95) => {
                    self.array(sequence, inner, row_length, at).map(Arg::Var)
                }
                // The call that takes the array knows best which constants matter.
                _ if component.is_plain()
                    && (component.primitive().is_some() || self.percent(97)) =>
                {
                    Some(Arg::Literal(self.literal(
                        sequence,
                        component.unboxed(),
                        at,
                    )))
                }
                _ => self.value(
                    sequence,
                    component,
                    Use {
                        op: &op,
                        position: 0,
                        depth: at.depth + 1,
                    },
                ),
            };
            elements.extend(element);
        }
        (sequence.len() < LONGEST_SEQUENCE).then(|| sequence.add(&op, elements))
    }

    fn class_literal(&mut self, sequence: &mut Sequence, wanted: Type, at: Use) -> Option<usize> {
        let literals = self.literals(at.op);
        let mut candidates: Vec<Type> =
            [&literals.local.types[..], &literals.subject.types[..]].concat();
        candidates.extend(USUAL_CLASSES.iter().map(|name| Type::named(name)));
        candidates.extend([
            Type::named(&self.subject.name),
            Type::named(STRING).array(),
            Primitive::Int.into(),
        ]);
        if let Some(bound) = wanted
            .arguments()
            .first()
            .and_then(|argument| argument.upper_bound().class_name())
        {
            let subtypes = self
                .catalog
                .api
                .index
                .subtypes(bound, if bound == OBJECT { 1 } else { 6 });
            candidates.extend(subtypes.iter().map(|name| Type::named(name)));
        }
        self.rng.shuffle(&mut candidates);
        let nameable = candidates
            .into_iter()
            .filter(|ty| self.catalog.can_name(ty.erased()));
        let op = nameable
            .map(|ty| self.catalog.class_literal(ty))
            .find(|op| self.catalog.is_assignable(op.output, wanted))?;
        Some(sequence.add(&op, []))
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
