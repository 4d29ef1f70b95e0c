//! Lets a test check what its last call prints, if that is all that can be seen of it.

use model::exec::{Executor, Mode, Value};
use model::sequence::{Catalog, Fixture, Sequence};

use crate::edit::append_call;

/// The calls with standard output captured for the last, if that prints something.
pub fn captured(
    catalog: &Catalog,
    executor: &mut dyn Executor,
    calls: &Sequence,
) -> Option<Sequence> {
    let act = calls.last_index();
    if !calls[act].op.output.is_void() || !catalog.has_fixtures() {
        return None;
    }
    let mut calls = calls.clone();
    let capture = catalog.fixture(Fixture::CaptureOutput);
    let output = calls.insert_at(act, |set_up| set_up.add(&capture, []));
    let mut probe = calls.clone();
    let size = append_call(catalog, &mut probe, output, "size", &[])?;
    let run = executor.run_one(&probe, Mode::BRIEF);
    match run.value(size)? {
        Value::Literal(bytes) if bytes.as_integer() > Some(0) => Some(calls),
        _ => None,
    }
}
