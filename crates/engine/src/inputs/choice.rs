//! Chooses the value of one input: a null, a literal, an object that is at hand, or a new one.

use std::rc::Rc;

use fastrand::Rng;
use java::api::{OBJECT, Primitive, Type};
use model::sequence::{Action, Arg, Literal, Sequence};

use super::literals::{self, Kind};
use super::producers::Producer;
use super::{Builder, DEEPEST_FREE_CHOICE, LONGEST_SEQUENCE, Record, Use, is_file_name, text};

const DEEPEST: usize = 7;

impl Builder<'_> {
    pub(super) fn value(&mut self, sequence: &mut Sequence, wanted: Type, at: Use) -> Option<Arg> {
        if is_file_name(at.op, at.position) {
            return Some(text(&self.file_name()));
        }
        if let Some(learnt) = self.learnt_value(sequence, at) {
            return Some(learnt);
        }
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
        let may_be_null = constrained.is_none() && self.may_be_null(wanted, at);
        let usual = self.catalog.policy.null_percent;
        if may_be_null && self.percent(if at.depth == 0 { usual } else { usual / 2 }) {
            return Some(Arg::NULL);
        }
        if wanted.is(OBJECT)
            && !at.is_receiver()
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
        if let Some(var) = self.object_at_hand(sequence, wanted, at) {
            return Some(Arg::Var(var));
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

    fn may_be_null(&self, wanted: Type, at: Use) -> bool {
        // A stub that returns null, or a null that only the JDK sees, tells nothing about the
        // subject.
        let is_for_helper = matches!(
            at.op.action,
            Action::Stub(_) | Action::Answer(..) | Action::Fixture(_)
        );
        let is_for_jdk = at.depth > 0
            && at.op.member().is_some_and(|member| {
                member.owner != self.subject.name && member.owner.starts_with("java.")
            });
        let is_outer_instance = at.position == 0 && self.catalog.constructs_inner(at.op);
        !self.is_plain
            && wanted.is_reference()
            && !(at.is_receiver() || is_outer_instance || is_for_helper || is_for_jdk)
    }

    /// Now and then, an object that the sequence has already.
    fn object_at_hand(&mut self, sequence: &Sequence, wanted: Type, at: Use) -> Option<usize> {
        let chance = match at.depth {
            0 if at.is_receiver() => 80,
            0 => 20,
            _ => 8,
        };
        if !self.percent(chance) {
            return None;
        }
        // An object inside itself gives endless loops that no user would meet.
        let is_wrapping = !at.is_receiver() && !at.op.only_reads() && !self.percent(3);
        let is_subjects = |ty: Type| {
            ty.class_name() == Some(self.subject.name) && wanted.class_name() != ty.class_name()
        };
        let fitting = sequence.objects().filter(|(_, ty)| {
            self.catalog.is_assignable(*ty, wanted) && !(is_wrapping && is_subjects(*ty))
        });
        let vars: Vec<usize> = fitting.map(|(var, _)| var).collect();
        self.rng.choice(vars)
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

    pub(super) fn literal(&mut self, sequence: &Sequence, kind: Kind, at: Use) -> Literal {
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

    pub(super) fn object(
        &mut self,
        sequence: &mut Sequence,
        wanted: Type,
        at: Use,
    ) -> Option<usize> {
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
        let chance_of_reuse = if self.fills_beans || (is_jdk && self.is_plain) {
            0
        } else if is_jdk {
            8
        } else {
            55
        };
        if self.percent(chance_of_reuse) {
            self.pooled(sequence, wanted)
                .or_else(|| self.produce(sequence, wanted, at.depth))
        } else {
            self.produce(sequence, wanted, at.depth)
                .or_else(|| self.pooled(sequence, wanted))
        }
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
        let weight_of = |producer: &Producer| {
            let Record { returned, failed } = self.record_of(&producer.op);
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
        let Producer { op, steps, .. } = &producers[pick_weighted(&weights, &mut self.rng)?];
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
