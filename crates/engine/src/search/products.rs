//! Collects the texts and bytes that the subject writes, since its readers take what chance would
//! never make.

use java::api::{Primitive, STRING, Type};
use model::exec::{Executor, Mode, Outcome, Taint, Value};
use model::sequence::{Arg, Catalog, Fixture, Literal, Sequence};

use crate::batch::run_all;
use crate::inputs::Builder;
use crate::suite::shows_identity_hash;

/// The JDK's classes that collect output, each with the method that gives it.
const SINKS: [(&str, &str); 3] = [
    ("java.io.ByteArrayOutputStream", "toByteArray"),
    ("java.io.StringWriter", "toString"),
    ("java.lang.StringBuilder", "toString"),
];
/// What makes a writer hand over all that it has.
const FINISHERS: [&str; 2] = ["close", "flush"];

#[derive(Default)]
pub struct Products {
    /// Each ends in the call that gives a text or bytes.
    waiting: Vec<Sequence>,
    /// Those that have given bytes.
    pub writers: Vec<Sequence>,
}

impl Products {
    /// Takes a sequence whose last call has returned, and has got somewhere new.
    pub fn notice(&mut self, catalog: &Catalog, sequence: Sequence) {
        let last = &sequence[sequence.last_index()];
        for (var, ty) in sequence.objects() {
            let Some((_, getter)) = SINKS.iter().find(|(class, _)| ty.is(class)) else {
                continue;
            };
            let mut longer = sequence.clone();
            let writer = last.receiver().unwrap_or(sequence.last_index());
            let finisher = |name| catalog.method(sequence[writer].op.output, name, &[], &sequence);
            if let Some(op) = FINISHERS.into_iter().find_map(finisher) {
                longer.add(&op, [Arg::Var(writer)]);
            }
            if let Some(op) = catalog.method(ty, getter, &[], &sequence) {
                longer.add(&op, [Arg::Var(var)]);
                self.waiting.push(longer);
            }
        }
        if last.op.output.is(STRING) || last.op.output == Type::from(Primitive::Byte).array() {
            self.waiting.push(sequence);
        }
    }

    pub fn collect(&mut self, executor: &mut dyn Executor, builder: &mut Builder) {
        let mut waiting = std::mem::take(&mut self.waiting);
        // The name of a temporary folder or of an annotated class is the worker's own.
        waiting.retain(|sequence| {
            let mut ops = sequence.iter().map(|statement| &statement.op);
            ops.all(|op| op.fixture() != Some(Fixture::NewFolder) && op.sample().is_none())
        });
        if waiting.is_empty() {
            return;
        }
        let twice = waiting.iter().flat_map(|one| [one; 2]);
        let outcomes = run_all(executor, twice, Mode::DETAILED);
        for (sequence, runs) in waiting.into_iter().zip(outcomes.chunks(2)) {
            let last = sequence.last_index();
            match steady_value(runs, last) {
                Some(Value::Literal(Literal::Text(text))) => {
                    builder.corpus.add(text, &mut builder.rng)
                }
                Some(Value::Object(bytes))
                    if bytes.length > Some(1) && !sequence[last].op.output.is(STRING) =>
                {
                    builder.written.add(&sequence, last, &mut builder.rng);
                    self.writers.push(sequence);
                }
                _ => {}
            }
        }
    }
}

/// A value that differs between runs, as one with an identity hash does, would make the search
/// differ too.
fn steady_value(runs: &[Outcome], statement: usize) -> Option<&Value> {
    let value = runs[0].value(statement)?;
    let has_hash =
        matches!(value, Value::Literal(Literal::Text(text)) if shows_identity_hash(text));
    let is_steady = runs[1].value(statement) == Some(value) && !has_hash;
    (is_steady && !runs[0].is_tainted(Taint::ENVIRONMENT | Taint::IDENTITY)).then_some(value)
}
