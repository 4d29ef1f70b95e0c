//! Reads a test in the order in which JUnit runs it: initialisers, set-up methods, and its body.

use java::api::local_name;

use super::interpreter::{Interpreter, Read};
use super::source::{TestClass, TestMethod};
use super::syntax::{parts, parts_of};

impl<'s> Interpreter<'_, 's> {
    pub fn test(&mut self, method: TestMethod<'s>) -> Read<()> {
        self.set_up()?;
        let start = self.reading.sequence.len();
        for arguments in self.argument_rows(method)? {
            self.helper(method, arguments)?;
        }
        self.read_settings(method, start)?;
        self.usage.exceeded.clone().map_or(Ok(()), Err)
    }

    /// That of the outermost superclass comes first.
    fn set_up(&mut self) -> Read<()> {
        let scopes = self.scopes(self.this);
        let classes: Vec<TestClass> = scopes.iter().rev().copied().collect();
        for class in &classes {
            for block in class.initializers() {
                self.inside(*class, Vec::new(), |reader| reader.block(parts(block)))?;
            }
        }
        let mut set_ups: Vec<TestMethod> =
            classes.iter().flat_map(|class| class.set_ups()).collect();
        set_ups.sort_by_key(TestMethod::set_up_phase);
        for set_up in set_ups {
            let overriding = scopes
                .iter()
                .find_map(|class| class.methods_named(set_up.name()).next());
            // An override runs once, in the place of what it overrides.
            if overriding
                .is_none_or(|other| other.node == set_up.node || other.set_up_phase().is_none())
            {
                self.helper(overriding.unwrap_or(set_up), Vec::new())?;
            }
        }
        Ok(())
    }

    /// Those of JUnit 4's `@Test`. The test's own statements begin at `start`.
    fn read_settings(&mut self, method: TestMethod<'s>, start: usize) -> Read<()> {
        let Some(marker) = method.class.unit.annotation(method.node, &["Test"]) else {
            return Ok(());
        };
        for pair in parts_of(marker, "arguments") {
            match self.field_text(pair, "key") {
                "timeout" => self.reading.has_timeout = true,
                "expected" if !is_none(self.field_text(pair, "value")) => {
                    let exception = self.class_literal_type(self.child(pair, "value")?)?;
                    self.expect_throw(start, exception);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `Test.None.class` is JUnit's way to expect no exception.
fn is_none(class_literal: &str) -> bool {
    local_name(class_literal.trim_end_matches(".class")) == "None"
}
