//! Streams and futures do their work only when somebody asks for the result.

use java::api::Type;
use model::sequence::{Arg, Catalog, Literal, Op, Sequence};

use crate::edit::append_call;

const STREAM: &str = "java.util.stream.BaseStream";
const FUTURE: &str = "java.util.concurrent.Future";
const STAGE: &str = "java.util.concurrent.CompletionStage";

/// Far more than it takes, since a busy machine must not fail the test.
const PATIENCE_SECONDS: i64 = 10;

pub fn is_lazy(catalog: &Catalog, ty: Type) -> bool {
    catalog.is_any(ty, &[STREAM, FUTURE, STAGE])
}

/// Appends the calls that get the contents of a stream or the value of a future, and returns the
/// last. It appends nothing for any other variable.
pub fn consume(catalog: &Catalog, sequence: &mut Sequence, var: usize) -> Option<usize> {
    let ty = sequence[var].op.output;
    if catalog.is_any(ty, &[STREAM]) {
        return append_call(catalog, sequence, var, "toArray", &[]);
    }
    let future = if catalog.is_any(ty, &[FUTURE]) {
        var
    } else if catalog.is_any(ty, &[STAGE]) {
        append_call(catalog, sequence, var, "toCompletableFuture", &[])?
    } else {
        return None;
    };
    let seconds = catalog.member_of("java.util.concurrent.TimeUnit", "SECONDS", "")?;
    let patience = [
        Arg::Literal(Literal::Long(PATIENCE_SECONDS)),
        Arg::Var(sequence.add(&seconds, [])),
    ];
    append_call(catalog, sequence, future, "get", &patience)
}

/// Whether it is the test's own wait for a future.
pub fn is_wait(op: &Op) -> bool {
    op.name() == "get" && op.inputs.len() == 3 && op.inputs[2].is("java.util.concurrent.TimeUnit")
}
