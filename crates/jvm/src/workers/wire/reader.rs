//! Reads replies.

use java::api::{Name, Primitive};
use model::exec::{
    Content, Ending, Frame, Goal, GoalKind, Hazard, NearMiss, Object, Outcome, Reached, Step,
    Taint, Thrown, Value, Wish, WishKind,
};
use model::sequence::Literal;

use super::{END, NONE, NULL, OBJECT, SKIPPED, STOPPED, TEXT, THREW};

/// The harness describes arrays of arrays, and no more.
const DEEPEST_VALUE: usize = 4;

const HAZARDS: [Hazard; 15] = {
    use Hazard::*;
    [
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
        GivenPath,
    ]
};

/// Every method gives `None` for a reply that is cut short or garbled.
pub struct Reader<'a> {
    bytes: &'a [u8],
    /// The names that this worker has sent for this subject, by number.
    names: &'a mut Vec<Name>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], names: &'a mut Vec<Name>) -> Self {
        Self { bytes, names }
    }

    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (taken, rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(*taken)
    }

    fn u8(&mut self) -> Option<u8> {
        self.take().map(u8::from_be_bytes)
    }

    pub fn flag(&mut self) -> Option<bool> {
        Some(self.u8()? != 0)
    }

    pub fn i32(&mut self) -> Option<i32> {
        self.take().map(i32::from_be_bytes)
    }

    pub fn i64(&mut self) -> Option<i64> {
        self.take().map(i64::from_be_bytes)
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = usize::try_from(self.i32()?)
            .ok()
            .filter(|count| *count <= self.bytes.len())?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn units(&mut self) -> Option<Vec<u16>> {
        self.list(|reader| reader.take().map(u16::from_be_bytes))
    }

    pub fn text(&mut self) -> Option<String> {
        Some(String::from_utf16_lossy(&self.units()?))
    }

    fn name(&mut self) -> Option<Name> {
        let number = self.i32()? as usize;
        if number == self.names.len() {
            let name = self.text()?;
            self.names.push(name.as_str().into());
        }
        self.names.get(number).copied()
    }

    pub fn goal(&mut self) -> Option<Goal> {
        let kind = *[
            GoalKind::Method,
            GoalKind::Branch,
            GoalKind::Boundary,
            GoalKind::Mutant,
        ]
        .get(usize::from(self.u8()?))?;
        Some(Goal {
            kind,
            class: self.name()?,
            method: self.name()?,
            line: self.i32()? as u32,
            words: self.name()?,
            lines: self.list(|reader| Some(reader.i32()? as u32))?,
        })
    }

    pub fn outcome(&mut self) -> Option<Outcome> {
        let mut steps = Vec::with_capacity(8);
        loop {
            steps.push(match self.u8()? {
                END => break,
                SKIPPED => Ending::Skipped.into(),
                STOPPED => self.stop()?,
                tag => Step {
                    ending: match tag {
                        THREW => Ending::Threw(Box::new(self.thrown()?)),
                        _ => Ending::Returned(self.value(tag, 0)?),
                    },
                    taint: self.taint()?,
                    trace: self.i32()? as u32,
                    fuel: self.i32()? as u32,
                },
            });
        }
        // That a statement leaves something behind shows only after the last.
        let culprit = self.u8()?;
        if culprit != NONE {
            steps.truncate(culprit.into());
            steps.push(self.stop()?);
        }
        Some(Outcome {
            steps,
            reached: self.list(Self::reached)?,
            near_misses: self.list(Self::near_miss)?,
            wishes: self.list(Self::wish)?,
            remembered: self.taint()?,
        })
    }

    fn stop(&mut self) -> Option<Step> {
        Some(Ending::Stopped(*HAZARDS.get(usize::from(self.u8()?))?, self.text()?).into())
    }

    fn taint(&mut self) -> Option<Taint> {
        self.take().map(u16::from_be_bytes).map(Taint)
    }

    fn wish(&mut self) -> Option<Wish> {
        Some(Wish {
            statement: self.u8()?.into(),
            kind: *WishKind::ALL.get(usize::from(self.u8()?))?,
            seen: self.text()?,
            wanted: self.text()?,
        })
    }

    fn value(&mut self, tag: u8, depth: usize) -> Option<Value> {
        Some(Value::Literal(match tag {
            NULL => Literal::Null,
            TEXT => Literal::Text(self.units()?.into()),
            OBJECT => return self.object(depth).map(Value::Object),
            _ => match *Primitive::ALL.get(usize::from(tag) - 1)? {
                Primitive::Boolean => Literal::Boolean(self.flag()?),
                Primitive::Long => Literal::Long(self.i64()?),
                Primitive::Float => Literal::Float(self.i32()? as u32),
                Primitive::Double => Literal::Double(self.i64()? as u64),
                small => Literal::integer(small, self.i32()?.into()),
            },
        }))
    }

    fn object(&mut self, depth: usize) -> Option<Object> {
        let class = self.name()?;
        let twin = match self.u8()? {
            NONE => None,
            variable => Some(usize::from(variable)),
        };
        let length = usize::try_from(self.i32()?).ok();
        let content = match self.u8()? {
            0 => Content::Opaque,
            1 => Content::EnumConstant(self.name()?),
            2 if depth >= DEEPEST_VALUE => return None,
            2 => Content::Elements(
                (0..length?)
                    .map(|_| self.u8().and_then(|tag| self.value(tag, depth + 1)))
                    .collect::<Option<_>>()?,
            ),
            _ => Content::Class(self.name()?),
        };
        Some(Object {
            class,
            twin,
            length,
            content,
        })
    }

    fn thrown(&mut self) -> Option<Thrown> {
        let class = self.name()?;
        let deliberate = self.flag()?;
        let message = if self.flag()? {
            Some(self.text()?)
        } else {
            None
        };
        let frames = (0..self.u8()?).map(|_| {
            Some(Frame {
                class: self.name()?,
                method: self.name()?,
                line: self.i32()?,
                is_jdk: self.flag()?,
            })
        });
        Some(Thrown {
            class,
            deliberate,
            message,
            frames: frames.collect::<Option<_>>()?,
        })
    }

    pub fn reached(&mut self) -> Option<Reached> {
        let packed = self.i32()? as u32 as usize;
        Some(Reached {
            goal: packed >> 8,
            statement: packed & 0xFF,
        })
    }

    fn near_miss(&mut self) -> Option<NearMiss> {
        let at = self.reached()?;
        let distance = f64::from_bits(self.i64()? as u64);
        let operands = match self.u8()? {
            0 => None,
            1 => Some((Literal::Long(self.i64()?), Literal::Long(self.i64()?))),
            2 => Some((
                Literal::Double(self.i64()? as u64),
                Literal::Double(self.i64()? as u64),
            )),
            _ => Some((
                Literal::Text(self.units()?.into()),
                Literal::Text(self.units()?.into()),
            )),
        };
        Some(NearMiss {
            at,
            distance,
            operands,
        })
    }
}

#[cfg(test)]
mod tests {
    use model::sequence::Arg;

    use super::super::Writer;
    use super::*;

    fn any_literal(rng: &mut fastrand::Rng) -> Literal {
        match rng.usize(..10) {
            8 => Literal::Null,
            9 => Literal::Text((0..rng.usize(..6)).map(|_| rng.u16(..)).collect()),
            7 => Literal::Double(rng.u64(..)),
            6 => Literal::Float(rng.u32(..)),
            kind => Literal::integer(Primitive::ALL[kind], rng.i64(..) >> rng.u32(..64)),
        }
    }

    #[test]
    fn every_literal_reads_back_as_it_was_written() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let literal = any_literal(&mut rng);
            let mut writer = Writer(Vec::new());
            writer.arg(&Arg::Literal(literal.clone()));
            let mut names = Vec::new();
            let mut reader = Reader::new(&writer.0[1..], &mut names);
            assert_eq!(reader.value(writer.0[0], 0), Some(Value::Literal(literal)));
            assert!(reader.bytes.is_empty());
        }
    }

    #[test]
    fn a_reply_that_is_cut_short_is_refused_and_a_garbled_one_does_not_panic() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let mut writer = Writer(Vec::new());
            for _ in 0..rng.usize(..5) {
                writer.arg(&Arg::Literal(any_literal(&mut rng)));
                writer.0.extend([0; 10]);
            }
            writer.0.extend([END, NONE]);
            writer.0.extend([0; 14]);
            let read = |bytes: &[u8]| Reader::new(bytes, &mut Vec::new()).outcome();
            assert!(read(&writer.0).is_some());
            assert!(read(&writer.0[..rng.usize(..writer.0.len())]).is_none());
            let at = rng.usize(..writer.0.len());
            writer.0[at] = rng.u8(..);
            read(&writer.0);
        }
    }

    /// A reply with a step of each kind, a goal and a near miss.
    fn full_reply() -> Vec<u8> {
        let mut reply = Writer(vec![OBJECT]);
        reply.u32(0);
        reply.text("[I");
        reply.0.extend([NONE, 0, 0, 0, 1, 2]);
        reply.arg(&Arg::Literal(Literal::Int(7)));
        reply
            .0
            .extend([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, THREW, 0, 0, 0, 0, 1, 1]);
        reply.text("message");
        reply.0.extend([
            1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, STOPPED, 3,
        ]);
        reply.text("detail");
        reply.0.extend([
            SKIPPED, END, NONE, 0, 0, 0, 1, 0, 0, 2, 1, 0, 0, 0, 1, 0, 0, 3, 0,
        ]);
        reply.u64(1f64.to_bits());
        reply.u8(3);
        reply.text("left");
        reply.text("right");
        reply.0.extend([0, 0, 0, 1, 0, 1]);
        reply.text("seen");
        reply.text("wanted");
        reply.0.extend([0, 0]);
        reply.0
    }

    #[test]
    fn mutated_replies_are_read_or_refused() {
        let whole = full_reply();
        let outcome = Reader::new(&whole, &mut Vec::new()).outcome().unwrap();
        assert_eq!(
            (
                outcome.steps.len(),
                outcome.reached[0].goal,
                outcome.near_misses[0].at.goal
            ),
            (4, 2, 3)
        );
        let words = [
            "\0",
            "\u{2}",
            "\u{9}",
            "\u{b}",
            "\u{c}",
            "\u{f}",
            "\0\0\0\u{1}",
            "\u{7f}\u{7f}\u{7f}\u{7f}",
        ];
        base::fuzz::mutate(&[&whole], &words, 5000, |reply| {
            Reader::new(reply, &mut Vec::new()).list(Reader::goal);
            Reader::new(reply, &mut Vec::new()).outcome().is_some()
        });
    }

    #[test]
    fn a_statement_that_leaves_a_thread_behind_ends_the_sequence() {
        let mut reply = Writer([NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0].repeat(3));
        reply.0.extend([END, 1, 4]);
        reply.text("Thread.start");
        reply.0.extend([0; 14]);
        let outcome = Reader::new(&reply.0, &mut Vec::new()).outcome().unwrap();
        assert_eq!(outcome.steps.len(), 2);
        assert_eq!(
            *outcome.ending(1),
            Ending::Stopped(Hazard::Thread, "Thread.start".into())
        );
    }

    #[test]
    fn arrays_nested_without_end_are_refused() {
        let level = [OBJECT, 0, 0, 0, 0, NONE, 0, 0, 0, 1, 2];
        assert!(
            Reader::new(&level.repeat(100_000), &mut vec!["[I".into()])
                .outcome()
                .is_none()
        );
    }
}
