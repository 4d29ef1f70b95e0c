//! Makes the next sequence to try: a new one, or a longer one.

use java::api::{Primitive, Type, Visibility};
use model::sequence::{Arg, Literal, Op, Sequence};

use super::targets::Targets;
use super::values;
use super::views::{VIEWS, Views};
use crate::inputs::{Builder, LONGEST_SEQUENCE, consume, is_lazy};

pub struct Proposer<'p, 'a> {
    pub builder: &'p mut Builder<'a>,
    pub targets: &'p Targets,
    pub views: &'p mut Views,
}

impl Proposer<'_, '_> {
    /// A call of a target, with inputs from the pool or built for it.
    pub fn fresh(&mut self) -> Option<Sequence> {
        let op = self.targets.pick(&mut self.builder.rng)?;
        let mut sequence = Sequence::default();
        self.builder.maybe_set_globals(&mut sequence);
        let result = self.builder.call(&mut sequence, op, None)?;
        self.maybe_consume(&mut sequence, result);
        Some(sequence)
    }

    fn maybe_consume(&mut self, sequence: &mut Sequence, result: usize) {
        if is_lazy(self.builder.catalog, sequence[result].op.output) && self.builder.percent(60) {
            consume(self.builder.catalog, sequence, result);
        }
    }

    /// A few more calls on the objects of the sequence.
    pub fn extended(&mut self, mut sequence: Sequence) -> Option<Sequence> {
        let before = sequence.len();
        for _ in 0..1 + self.builder.rng.u8(..8) / 3 {
            self.call_on_subject(&mut sequence);
        }
        if sequence.len() == before {
            return None;
        }
        let last = sequence.last_index();
        self.maybe_consume(&mut sequence, last);
        Some(sequence)
    }

    /// Many calls of a few methods. Leaving most methods out gets deeper than a mix of all, which
    /// undo each other.
    pub fn swarm(&mut self, mut sequence: Sequence) -> Option<Sequence> {
        let var = self.subject_var(&sequence)?;
        let setters = self.builder.setters(sequence[var].op.output);
        for _ in 0..self.builder.rng.usize(1..4) {
            let few: Vec<&Op> = (0..self.builder.rng.usize(1..3))
                .filter_map(|_| self.reliable(&setters))
                .collect();
            for _ in 0..self.builder.rng.usize(1..14) {
                let op = *self.builder.rng.choice(&few)?;
                self.builder.call(&mut sequence, op, Some(var));
            }
        }
        self.call_on_subject(&mut sequence);
        Some(sequence)
    }

    /// Takes a view of the subject, steps into it, and calls something there. Chance seldom strings
    /// all that together.
    pub fn walked(&mut self, mut sequence: Sequence) -> Option<Sequence> {
        let catalog = self.builder.catalog;
        let mut var = self.subject_var(&sequence)?;
        let is_cursor = |ty: Type| catalog.is_any(ty, &["java.util.Iterator"]);
        for _ in 0..3 {
            if is_cursor(sequence[var].op.output) {
                break;
            }
            let methods = catalog.methods(sequence[var].op.output);
            let gives_view = |op: &&Op| {
                catalog.is_any(op.output, VIEWS)
                    && op
                        .member()
                        .is_some_and(|member| member.visibility == Visibility::Public)
            };
            let views: Vec<&Op> = methods.iter().filter(gives_view).collect();
            let Some(op) = self.builder.rng.choice(views) else {
                break;
            };
            var = self.builder.call(&mut sequence, op, Some(var))?;
        }
        let next = catalog.method(sequence[var].op.output, "next", &[], &sequence)?;
        if !is_cursor(sequence[var].op.output) {
            return None;
        }
        for _ in 0..1 + self.builder.rng.u8(..6) / 2 {
            sequence.add(&next, [Arg::Var(var)]);
        }
        let changes = self.builder.setters(sequence[var].op.output);
        let remove = catalog.method(sequence[var].op.output, "remove", &[], &sequence);
        let op = self
            .builder
            .rng
            .choice(changes.iter().chain(&remove).collect::<Vec<_>>())?;
        self.builder.call(&mut sequence, op, Some(var))?;
        Some(sequence)
    }

    /// Of two calls, the one that has failed less often.
    pub(super) fn reliable<'o>(&mut self, among: &'o [Op]) -> Option<&'o Op> {
        let two = [
            self.builder.rng.choice(among)?,
            self.builder.rng.choice(among)?,
        ];
        two.into_iter().min_by_key(|op| {
            let record = self.builder.record(op);
            4 * record.failed / (record.returned + 1)
        })
    }

    /// Compares an object with one or two that were made almost alike, since unrelated ones are
    /// never equal.
    pub fn siblings(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let (slice, first) = sequence.slice(self.subject_var(sequence)?);
        let mut family = slice.clone();
        let mut members = vec![first];
        for _ in 0..1 + self.builder.rng.u8(..4) / 3 {
            let mut sibling = slice.clone();
            for _ in 0..self.builder.rng.u8(..3) {
                self.vary(&mut sibling);
            }
            let other = self
                .builder
                .percent(25)
                .then(|| self.builder.pooled(&mut family, slice[first].op.output))
                .flatten();
            members.push(other.unwrap_or_else(|| family.concatenate(&sibling) + first));
        }
        let other = [Arg::Var(members[1])];
        let method = |name| {
            self.builder
                .catalog
                .method(slice[first].op.output, name, &other, &family)
        };
        let comparisons: Vec<Op> = ["equals", "compareTo"]
            .into_iter()
            .filter_map(method)
            .collect();
        let op = self.builder.rng.choice(&comparisons)?;
        if family.len() >= LONGEST_SEQUENCE {
            return None;
        }
        family.add(op, [Arg::Var(first), other[0].clone()]);
        Some(family)
    }

    /// Changes a literal into one that an `equals` or a `compareTo` might confuse with it.
    fn vary(&mut self, sequence: &mut Sequence) -> Option<()> {
        let (index, position) = self.literal_place(sequence, |_| true)?;
        let statement = &sequence[index];
        let old = statement.args[position].literal()?;
        let other = self.builder.rng.usize(..statement.args.len());
        let alike = match (old.as_number(), old.as_text()) {
            (Some(0.0), _) if self.builder.rng.bool() => old
                .primitive()
                .map(|primitive| Literal::decimal(primitive, -0.0)),
            (Some(number), _) => self
                .builder
                .rng
                .choice(Primitive::ALL)
                .map(|kind| Literal::decimal(kind, number)),
            (_, Some(text)) => Some(Literal::text(
                &String::from_utf16_lossy(text).to_uppercase(),
            )),
            _ => None,
        };
        let fits = |arg: &Arg| {
            self.builder
                .catalog
                .accepts(statement.op.input(position), arg, sequence)
        };
        match (
            alike.map(Arg::Literal).filter(fits),
            self.builder.rng.u8(..4),
        ) {
            (Some(alike), 0) => sequence[index].args[position] = alike,
            (_, 1) if statement.op.input(other) == statement.op.input(position) => {
                sequence[index].args.swap(position, other)
            }
            _ => {
                sequence[index].args[position] = Arg::Literal(values::nudged(
                    old,
                    &mut self.builder.literals(&statement.op),
                ))
            }
        }
        Some(())
    }

    /// A variable whose object runs the subject's code, the later ones more often.
    fn subject_var(&mut self, sequence: &Sequence) -> Option<usize> {
        let vars = || {
            sequence
                .objects()
                .map(|(var, _)| var)
                .filter(|var| self.views.come_from(&sequence[*var].op))
        };
        let count = vars().count();
        vars().nth(if self.builder.rng.bool() {
            count.checked_sub(1)?
        } else {
            self.builder.rng.choice(0..count)?
        })
    }

    pub(super) fn call_on_subject(&mut self, sequence: &mut Sequence) -> Option<usize> {
        let var = self.subject_var(sequence)?;
        let ty = sequence[var].op.output;
        let catalog = self.builder.catalog;
        let fits = |op: &&Op| op.has_receiver() && catalog.is_assignable(ty, op.inputs[0]);
        let target = (0..3)
            .filter_map(|_| self.targets.pick(&mut self.builder.rng))
            .find(fits);
        if let Some(op) = target
            && self.builder.percent(85)
        {
            return self.builder.call(sequence, op, Some(var));
        }
        let calls = self.views.calls_on(catalog, ty);
        let two = [
            self.builder.rng.choice(calls)?,
            self.builder.rng.choice(calls)?,
        ];
        // The JDK's default methods, such as `spliterator`, only lead to more of the JDK.
        let is_default = |op: &&Op| {
            op.member().is_some_and(|member| {
                !member.is_abstract && member.owner.starts_with("java.") && member.name != "remove"
            })
        };
        self.builder
            .call(sequence, two.into_iter().min_by_key(is_default)?, Some(var))
    }
}
