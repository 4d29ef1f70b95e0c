//! Reads the calls of the helpers for fixtures, whatever their copies in the test class say.

use model::sequence::{AFTER_TEST, AWAIT_EQUALS, Fixture};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::syntax::parts_of;

impl<'s> Interpreter<'_, 's> {
    /// `None` if the call is none of those. A person's own helper may have the same name.
    pub fn fixture(&mut self, call: Node<'s>, is_declared: bool) -> Read<Option<Value<'s>>> {
        let name = self.field_text(call, "name");
        let fixture = Fixture::ALL
            .into_iter()
            .find(|fixture| fixture.name() == name);
        let is_helper = fixture.is_some() || [AFTER_TEST, AWAIT_EQUALS].contains(&name);
        let is_foreign = || {
            if is_declared {
                !self.frame.class.unit.is_generated()
            } else {
                !self.imported_from(name).is_empty()
            }
        };
        if !is_helper || call.child_by_field_name("object").is_some() || is_foreign() {
            return Ok(None);
        }
        if let Some(fixture) = fixture {
            let op = self.catalog.fixture(fixture);
            let inputs = self.arguments(call)?;
            if inputs.len() != op.inputs.len() {
                return Err(self.unsupported(call));
            }
            return self.add_with(call, &op, inputs).map(Some);
        }
        // An operation knows its own tear-down.
        if let (AWAIT_EQUALS, [expected, actual]) = (name, &parts_of(call, "arguments")[..]) {
            let is_wait = |statement: &model::sequence::Statement| {
                statement.op.fixture() == Some(Fixture::AwaitThreads)
            };
            if !self.reading.sequence.iter().any(is_wait) {
                self.add(call, &self.catalog.fixture(Fixture::AwaitThreads), [])?;
            }
            self.eventually(call, *expected, *actual)?;
        }
        Ok(Some(Value::Opaque))
    }
}
