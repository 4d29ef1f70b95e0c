//! The mutations of a sequence from the archive.

use java::api::Primitive;
use model::sequence::{Arg, Fixture, Literal, Sequence};

use super::archive::Lead;
use super::propose::Proposer;
use super::{echo, packed, values};
use crate::edit::{with_input, with_literal};
use crate::inputs::LONGEST_SEQUENCE;

const MOST_ELEMENTS: usize = 24;
const MOST_BYTES: usize = 96;

impl Proposer<'_, '_> {
    pub fn mutated(&mut self, lead: &Lead) -> Option<Sequence> {
        if let Some(operands) = &lead.operands
            && self.builder.percent(30)
        {
            return self.steered(&lead.sequence, operands);
        }
        let mut sequence = Sequence::clone(&lead.sequence);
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

    /// With a value changed so that the comparison of these operands may go the other way.
    fn steered(&mut self, sequence: &Sequence, operands: &(Literal, Literal)) -> Option<Sequence> {
        if let Some(changed) = packed::steered(sequence, operands, &mut self.builder.rng)
            && self.builder.percent(70)
        {
            return Some(changed);
        }
        let fed = self.literal_place(sequence, |literal| values::feeds(literal, operands));
        let (index, position) = match fed {
            Some(place) if self.builder.percent(80) => place,
            _ => self.literal_place(sequence, |_| true)?,
        };
        let old = sequence[index].args[position].literal()?;
        let mut draw = self.builder.literals(&sequence[index].op);
        let new = values::steered(old, operands, &mut draw)?;
        Some(with_literal(sequence, (index, position), new))
    }

    /// With one string changed.
    pub fn retyped(&mut self, lead: &Lead) -> Option<Sequence> {
        let sequence = &*lead.sequence;
        let mut place = || self.literal_place(sequence, |literal| literal.as_text().is_some());
        // The later of two, since what is parsed comes after the set-up.
        let (index, position) = place()?.max(place()?);
        let old = sequence[index].args[position].literal()?;
        let mut draw = self.builder.literals(&sequence[sequence.last_index()].op);
        let steered = match &lead.operands {
            Some(operands) if draw.rng.bool() => values::steered(old, operands, &mut draw),
            _ => None,
        };
        let new = steered.unwrap_or_else(|| values::nudged(old, &mut draw));
        Some(with_literal(sequence, (index, position), new))
    }

    pub(super) fn literal_place(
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
        let user = if self.builder.rng.bool() {
            index
        } else {
            sequence.last_index()
        };
        let op = &sequence[user].op;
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

    fn last_or_any(&mut self, sequence: &Sequence) -> usize {
        if self.builder.rng.bool() {
            sequence.last_index()
        } else {
            self.builder.rng.usize(..sequence.len())
        }
    }

    fn change_input(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let index = self.last_or_any(sequence);
        let first = usize::from(sequence[index].op.mocked_member().is_some());
        let position = self.builder.rng.choice(first..sequence[index].args.len())?;
        with_input(sequence, (index, position), |head| {
            self.builder.argument(head, &sequence[index].op, position)
        })
    }

    fn insert_call(&mut self, sequence: &Sequence) -> Option<Sequence> {
        let at = self.last_or_any(sequence);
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
}
