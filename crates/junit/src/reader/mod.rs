//! Reads Java tests as sequences. `gen`, `amplify`, `audit`, `update` and hints all use this one
//! reader.
//!
//! It is an interpreter that knows no run-time value. Constants are folded, loops over them are
//! unrolled, and the test's own fields and methods are put in place. Each call that is left becomes
//! a statement.

mod arrays;
mod assertions;
mod calls;
mod constants;
mod expected;
mod expressions;
mod fields;
mod fixtures;
mod fluent;
mod fragment;
mod generics;
mod interpreter;
mod lifecycle;
mod limits;
mod members;
mod mending;
mod metering;
mod mocks;
mod names;
mod operators;
mod outline;
mod overloads;
mod reading;
mod rows;
mod samples;
mod skips;
mod source;
mod statements;
mod stubs;
mod syntax;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_limits;

use model::sequence::Catalog;

pub use self::fragment::{Binding, Fragment};
use self::interpreter::Interpreter;
pub use self::reading::{Check, Reading};
pub use self::skips::Skip;
pub use self::source::{TestClass, TestMethod, TestSources, Unit};

/// The method with the set-up that goes before it. The helpers that it calls may stand in any of
/// the `sources`. Long loops end after their first rounds.
pub fn read_test<'s>(
    catalog: &Catalog,
    sources: &'s TestSources,
    method: TestMethod<'s>,
) -> Result<Reading, Skip> {
    let mut interpreter = Interpreter::new(catalog, sources, method, false);
    interpreter.test(method)?;
    Ok(interpreter.finish().0)
}

/// Like [`read_test`], for a test that no longer compiles: a constructor gets the arguments that it
/// has gained.
pub fn read_mended_test<'s>(
    catalog: &Catalog,
    sources: &'s TestSources,
    method: TestMethod<'s>,
) -> Result<Reading, Skip> {
    let mut interpreter = Interpreter::new(catalog, sources, method, false);
    interpreter.mends = true;
    interpreter.test(method)?;
    Ok(interpreter.finish().0)
}

/// Like [`read_test`], but with every round of every loop, as it takes to tell whether the test
/// fails.
pub fn read_whole_test<'s>(
    catalog: &Catalog,
    sources: &'s TestSources,
    method: TestMethod<'s>,
) -> Result<Reading, Skip> {
    let mut interpreter = Interpreter::new(catalog, sources, method, false);
    interpreter.cuts_loops = false;
    interpreter.test(method)?;
    Ok(interpreter.finish().0)
}

/// Reads code that need not compile: a class, a method or bare statements, with or without imports.
/// Returns what makes sense of each method, and what does not.
pub fn read_loosely(catalog: &Catalog, code: &str) -> (Vec<Reading>, Vec<Skip>) {
    let sources = TestSources::of_snippet(code, &catalog.scope.package);
    let mut readings = Vec::new();
    let mut skips = Vec::new();
    let methods = sources
        .units()
        .iter()
        .flat_map(Unit::classes)
        .flat_map(TestClass::methods_without_parameters);
    for method in methods {
        let mut interpreter = Interpreter::new(catalog, &sources, method, true);
        skips.extend(interpreter.test(method).err());
        let (reading, passed_over) = interpreter.finish();
        if !reading.sequence.is_empty() {
            readings.push(reading);
        }
        skips.extend(passed_over);
    }
    (readings, skips)
}
