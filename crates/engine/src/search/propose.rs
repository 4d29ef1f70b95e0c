//! Makes the next sequence to try: a new one, a longer one, or a mutation of one from the archive.

use java::api::{Primitive, Type, Visibility};
use model::sequence::{Arg, Fixture, Literal, Op, Sequence};

use super::archive::Lead;
use super::targets::Targets;
use super::views::{VIEWS, Views};
use super::{echo, packed, values};
use crate::edit::{with_input, with_literal};
use crate::inputs::{Builder, LONGEST_SEQUENCE, consume, is_lazy};

const MOST_ELEMENTS: usize = 24;
const MOST_BYTES: usize = 96;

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

    fn reliable<'o>(&mut self, among: &'o [Op]) -> Option<&'o Op> {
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

    pub fn mutated(&mut self, lead: &Lead) -> Option<Sequence> {
        let mut sequence = Sequence::clone(&lead.sequence);
        if let Some(operands) = &lead.operands
            && self.builder.percent(30)
        {
            if let Some(changed) = packed::steered(&sequence, operands, &mut self.builder.rng)
                && self.builder.percent(70)
            {
                return Some(changed);
            }
            let fed = self.literal_place(&sequence, |literal| values::feeds(literal, operands));
            let (index, position) = match fed {
                Some(place) if self.builder.percent(80) => place,
                _ => self.literal_place(&sequence, |_| true)?,
            };
            let op = sequence[index].op.clone();
            let steered = values::steered(
                sequence[index].args[position].literal()?,
                operands,
                &mut self.builder.literals(&op),
            )?;
            sequence[index].args[position] = Arg::Literal(steered);
            return Some(sequence);
        }
        for _ in 0..1 + self.builder.rng.u8(..8) / 3 {
            let changed = match self.builder.rng.u8(..100) {
                _ if sequence.iter().any(|one| one.op.sample().is_some())
                    && self.builder.percent(12) =>
                {
                    self.change_sample(&sequence)
                }
                0..34 => self.change_literal(&sequence),
                34..38 => echo::echoed(&sequence, &mut self.builder.rng),
                38..54 => self.change_input(&sequence),
                54..70 => self.insert_call(&sequence),
                70..76 => self.drop_statement(&sequence),
                76..84 => self.repeat_statement(&sequence),
                84..90 => self.resize_array(&sequence),
                _ => self.change_call(&sequence),
            };
            sequence = changed
                .filter(|changed| changed.len() <= LONGEST_SEQUENCE)
                .unwrap_or(sequence);
        }
        Some(sequence)
    }

    pub fn retyped(&mut self, lead: &Lead) -> Option<Sequence> {
        let sequence = &*lead.sequence;
        let mut place = || self.literal_place(sequence, |literal| literal.as_text().is_some());
        // The later of two, since what is parsed comes after the set-up.
        let (index, position) = place()?.max(place()?);
        let old = sequence[index].args[position].literal()?;
        let mut draw = self.builder.literals(&sequence[sequence.last_index()].op);
        let operands = lead.operands.as_ref().filter(|_| draw.rng.bool());
        let steered = operands.and_then(|operands| values::steered(old, operands, &mut draw));
        let new = steered.unwrap_or_else(|| values::nudged(old, &mut draw));
        Some(with_literal(sequence, (index, position), new))
    }

    fn literal_place(
        &mut self,
        sequence: &Sequence,
        test: impl Fn(&Literal) -> bool,
    ) -> Option<(usize, usize)> {
        let places = || {
            sequence
                .literals()
                .filter(|(.., literal)| **literal != Literal::Null && test(literal))
        };
        places()
            .nth(self.builder.rng.usize(..places().count().max(1)))
            .map(|(index, position, _)| (index, position))
    }

    fn change_literal(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let (index, position) = self.literal_place(sequence, |_| true)?;
        // The last call's constants matter more than those of the reader or array that the literal
        // goes into.
        let op = &sequence[if self.builder.rng.bool() {
            index
        } else {
            sequence.last_index()
        }]
        .op;
        let new = values::nudged(
            sequence[index].args[position].literal()?,
            &mut self.builder.literals(op),
        );
        Some(with_literal(sequence, (index, position), new))
    }

    fn change_sample(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let samples = (0..sequence.len()).filter(|index| sequence[*index].op.sample().is_some());
        let index = self.builder.rng.choice(samples.collect::<Vec<_>>())?;
        let mut changed = sequence.clone();
        changed[index].op = self.builder.varied_sample(&sequence[index].op)?;
        Some(changed)
    }

    fn change_input(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let index = if self.builder.rng.bool() {
            sequence.last_index()
        } else {
            self.builder.rng.usize(..sequence.len())
        };
        let first = usize::from(sequence[index].op.mocked_member().is_some());
        let position = self.builder.rng.choice(first..sequence[index].args.len())?;
        with_input(sequence, (index, position), |head| {
            self.builder.argument(head, &sequence[index].op, position)
        })
    }

    fn insert_call(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let at = if self.builder.rng.bool() {
            sequence.last_index()
        } else {
            self.builder.rng.usize(..sequence.len())
        };
        let mut changed = sequence.clone();
        changed.insert_at(at, |head| {
            let (var, _) = self
                .builder
                .rng
                .choice(head.objects().collect::<Vec<_>>())?;
            if head[var].op.fixture() == Some(Fixture::NewFolder) {
                let name = self.builder.file_name();
                return self.builder.write_file(head, var, &name);
            }
            let setters = self.builder.changers(&head[var].op);
            match self.reliable(&setters) {
                Some(op) if self.builder.percent(75) => self.builder.call(head, op, Some(var)),
                _ => self.call_on_subject(head),
            }
        })?;
        Some(changed)
    }

    fn drop_statement(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let dropped = self.builder.rng.choice(0..sequence.last_index())?;
        let (changed, places) = sequence.filtered(|index| index != dropped);
        places[sequence.last_index()].map(|_| changed)
    }

    /// The same call again, with the same arguments or with new ones.
    fn repeat_statement(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let calls: Vec<usize> = (0..sequence.len())
            .filter(|index| sequence[*index].receiver().is_some())
            .collect();
        let index = self.builder.rng.choice(calls)?;
        let statement = &sequence[index];
        let is_verbatim = self.builder.percent(25);
        let mut changed = sequence.clone();
        changed.insert_at(index, |head| {
            for _ in 0..1 + self.builder.rng.usize(..4) * self.builder.rng.usize(..5) {
                if is_verbatim {
                    head.push(statement.clone());
                } else {
                    self.builder.call(head, &statement.op, statement.receiver());
                }
            }
        });
        Some(changed)
    }

    fn resize_array(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let arrays: Vec<usize> = (0..sequence.len())
            .filter(|index| sequence[*index].op.is_array())
            .collect();
        let index = self.builder.rng.choice(arrays)?;
        let length = sequence[index].args.len();
        let mut changed = sequence.clone();
        let has_bytes = sequence[index].op.inputs[0].primitive() == Some(Primitive::Byte);
        // A reader of bytes wants a whole field or record more.
        if has_bytes && length < MOST_BYTES && self.builder.percent(50) {
            let rng = &mut self.builder.rng;
            let more = (0..rng.usize(1..=16)).map(|_| Literal::Byte(rng.i8(..) >> rng.u8(..8)));
            changed[index].args.extend(more.map(Arg::Literal));
            return Some(changed);
        }
        if length > 0 && (length >= MOST_ELEMENTS || self.builder.percent(35)) {
            changed[index].args.remove(self.builder.rng.usize(..length));
            return Some(changed);
        }
        let position = self.builder.rng.usize(..=length);
        changed[index].args.insert(position, Arg::NULL);
        with_input(&changed, (index, position), |head| {
            self.builder.argument(head, &sequence[index].op, position)
        })
    }

    /// Another target in place of the last call, on the same receiver or with the same arguments
    /// where they fit.
    fn change_call(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let mut changed = sequence.clone();
        let old = changed.pop()?;
        if old.receiver().is_some() && self.builder.rng.bool() {
            self.call_on_subject(&mut changed)?;
            return Some(changed);
        }
        let op = self.targets.pick(&mut self.builder.rng)?;
        let index = self.builder.call(&mut changed, op, None)?;
        let mut unused = old.args.to_vec();
        for (position, wanted) in op.inputs.iter().enumerate() {
            let fits = |arg: &Arg| {
                *arg != Arg::NULL && self.builder.catalog.accepts(*wanted, arg, &changed)
            };
            if let Some(found) = unused.iter().position(fits) {
                changed[index].args[position] = unused.remove(found);
            }
        }
        Some(changed.leading_to(index))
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

    fn call_on_subject(&mut self, sequence: &mut Sequence) -> Option<usize> {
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
