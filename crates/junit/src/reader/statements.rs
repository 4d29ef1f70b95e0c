//! Reads statements: declarations, loops and branches over constants, and `try`.

use java::api::Type;
use model::sequence::{Assertion, Literal};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::limits::Limit;
use super::syntax::{fields, parts, parts_of};

/// As a seed, a long loop over constants adds little after its first rounds.
const MOST_ROUNDS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

impl<'s> Interpreter<'_, 's> {
    pub fn block(&mut self, statements: Vec<Node<'s>>) -> Read<Flow> {
        let locals = self.frame.locals.len();
        let mut flow = Flow::Next;
        for statement in statements {
            flow = match self.passed_over {
                None => self.statement(statement)?,
                Some(_) => match self.attempt(|reader| reader.statement(statement)) {
                    Ok(flow) => flow,
                    Err(skip) if self.usage.exceeded.is_some() => return Err(skip),
                    Err(skip) => {
                        self.passed_over.get_or_insert_default().push(skip);
                        Flow::Next
                    }
                },
            };
            if flow != Flow::Next {
                break;
            }
        }
        self.frame.locals.truncate(locals);
        Ok(flow)
    }

    fn statement(&mut self, node: Node<'s>) -> Read<Flow> {
        self.descend(node, |reader| reader.execute(node))
    }

    fn execute(&mut self, node: Node<'s>) -> Read<Flow> {
        match node.kind() {
            _ if node.is_error() => {
                return Err(self.skip(node, format!("{} is not Java", self.quote(node))));
            }
            ";" => {}
            "block" | "constructor_body" => return self.block(parts(node)),
            "synchronized_statement" => return self.statement(self.child(node, "body")?),
            "expression_statement" => {
                for part in parts(node) {
                    self.expression(part)?;
                }
            }
            "local_variable_declaration" => {
                for declarator in fields(node, "declarator") {
                    self.declare(node, declarator)?;
                }
            }
            "assert_statement" => {
                let condition = self.expression(parts(node)[0])?;
                self.check(Assertion::Holds(condition.expr()), 0.0);
            }
            "if_statement" => return self.branch(node),
            "for_statement" | "while_statement" | "do_statement" => return self.counted_loop(node),
            "enhanced_for_statement" => return self.loop_over(node),
            "try_statement" | "try_with_resources_statement" => return self.guarded(node),
            "break_statement" if parts(node).is_empty() => return Ok(Flow::Break),
            "continue_statement" if parts(node).is_empty() => return Ok(Flow::Continue),
            "return_statement" => {
                self.frame.result = parts(node)
                    .first()
                    .map_or(Ok(Value::Opaque), |value| self.expression(*value))?;
                return Ok(Flow::Return);
            }
            _ => return Err(self.unsupported(node)),
        }
        Ok(Flow::Next)
    }

    fn declare(&mut self, declaration: Node<'s>, declarator: Node<'s>) -> Read<()> {
        let name = self.field_text(declarator, "name");
        let ty = self.declared_type(declaration, declarator);
        let value = match declarator.child_by_field_name("value") {
            Some(value) => self.initial_value(value, ty, name)?,
            None => Value::Opaque,
        };
        self.frame.declare(name, value, ty);
        self.keep_within(declarator, Limit::Variables, self.frame.locals.len())
    }

    /// What a variable of this name and type gets from the expression.
    pub fn initial_value(
        &mut self,
        node: Node<'s>,
        ty: Option<Type>,
        name: &str,
    ) -> Read<Value<'s>> {
        let mut value = match ty {
            Some(ty) if node.kind() == "array_initializer" => self.array(node, ty)?,
            _ => self.expression(node)?,
        };
        // One that no stub can stand for may still be called by an assertion.
        if let (Value::Function(..), Some(ty)) = (&value, ty) {
            value = self
                .attempt(|reader| reader.stub_of_function(&value, ty))
                .unwrap_or(value);
        }
        self.name(&value, name);
        Ok(self.as_declared(value, ty))
    }

    /// A condition that only guards a `fail` is an assertion.
    fn branch(&mut self, mut node: Node<'s>) -> Read<Flow> {
        while node.kind() == "if_statement" {
            let test = self.child(node, "condition")?;
            let yes = self.child(node, "consequence")?;
            match self.expression(test)? {
                Value::Literal(Literal::Boolean(true), _) => return self.statement(yes),
                Value::Literal(..) => {}
                value if self.only_fails(yes) => {
                    self.check(Assertion::Holds(value.expr().negated()), 0.0)
                }
                _ => return Err(self.unknown(test)),
            }
            let Some(alternative) = node.child_by_field_name("alternative") else {
                return Ok(Flow::Next);
            };
            node = alternative;
        }
        self.statement(node)
    }

    fn only_fails(&self, mut node: Node) -> bool {
        while let ("block" | "expression_statement", [only]) = (node.kind(), &parts(node)[..]) {
            node = *only;
        }
        match node.kind() {
            "method_invocation" => ["fail", "failBecauseExceptionWasNotThrown"]
                .contains(&self.field_text(node, "name")),
            kind => kind == "throw_statement" && self.text(node).contains("Assertion"),
        }
    }

    fn most_rounds(&self) -> usize {
        if self.cuts_loops {
            MOST_ROUNDS
        } else {
            usize::MAX
        }
    }

    fn counted_loop(&mut self, node: Node<'s>) -> Read<Flow> {
        let locals = self.frame.locals.len();
        for start in fields(node, "init") {
            if start.kind() == "local_variable_declaration" {
                self.statement(start)?;
            } else {
                self.expression(start)?;
            }
        }
        for round in 0..self.most_rounds() {
            let is_tested = round > 0 || node.kind() != "do_statement";
            if is_tested && let Some(test) = node.child_by_field_name("condition") {
                match self.expression(test)? {
                    Value::Literal(Literal::Boolean(true), _) => {}
                    Value::Literal(..) => break,
                    _ => return Err(self.unknown(test)),
                }
            }
            match self.statement(self.child(node, "body")?)? {
                Flow::Return => return Ok(Flow::Return),
                Flow::Break => break,
                _ => {
                    for update in fields(node, "update") {
                        self.expression(update)?;
                    }
                }
            }
        }
        self.frame.locals.truncate(locals);
        Ok(Flow::Next)
    }

    fn loop_over(&mut self, node: Node<'s>) -> Read<Flow> {
        let source = self.child(node, "value")?;
        let whole = self.expression(source)?;
        let elements = self
            .elements(source, &whole)
            .ok_or_else(|| self.unknown(source))?;
        for element in elements.into_iter().take(self.most_rounds()) {
            let ty = self.declared_type(node, node);
            let element = self.as_declared(element, ty);
            self.frame
                .declare(self.field_text(node, "name"), element, ty);
            let flow = self.statement(self.child(node, "body")?);
            self.frame.locals.pop();
            match flow? {
                Flow::Return => return Ok(Flow::Return),
                Flow::Break => break,
                _ => {}
            }
        }
        Ok(Flow::Next)
    }

    /// A body that ends in `fail` is to throw. One whose `catch` fails is not to. Any other may.
    fn guarded(&mut self, node: Node<'s>) -> Read<Flow> {
        let catches: Vec<Node> = parts(node)
            .into_iter()
            .filter(|part| part.kind() == "catch_clause")
            .collect();
        let is_failing = |clause: &&Node| {
            let last = clause
                .child_by_field_name("body")
                .and_then(|body| parts(body).pop());
            last.is_some_and(|last| self.only_fails(last) || last.kind() == "throw_statement")
        };
        let forgiving = catches.iter().find(|clause| !is_failing(clause)).copied();
        let is_guarded = self.is_guarded || forgiving.is_some();
        let flow = self.guarding(is_guarded, |reader| reader.try_body(node, forgiving))?;
        if let Some(clause) = parts(node)
            .into_iter()
            .find(|part| part.kind() == "finally_clause")
        {
            self.block(parts(clause))?;
        }
        Ok(flow)
    }

    /// With its resources. `forgiving` is the first `catch` that lets the test go on.
    fn try_body(&mut self, node: Node<'s>, forgiving: Option<Node<'s>>) -> Read<Flow> {
        let locals = self.frame.locals.len();
        let start = self.reading.sequence.len();
        for resource in parts_of(node, "resources") {
            if resource.child_by_field_name("value").is_some() {
                self.declare(resource, resource)?;
            }
        }
        let mut body = parts(self.child(node, "body")?);
        let failure = body
            .iter()
            .position(|statement| self.only_fails(*statement));
        // A `fail` in the body says that the catch clause is to be reached.
        let mut expecting = None;
        if let (Some(clause), Some(failure)) = (forgiving, failure) {
            body.truncate(failure);
            expecting = Some(clause);
        }
        let flow = self.block(body)?;
        let resources = self.frame.locals.split_off(locals);
        if let Some(clause) = expecting {
            let types = parts(clause)
                .into_iter()
                .flat_map(parts)
                .find(|part| part.kind() == "catch_type")
                .map(parts);
            let exception = match types.as_deref() {
                Some([only]) => self.ty(*only)?,
                _ => Type::named("java.lang.Throwable"),
            };
            self.expect_throw(start, exception);
            self.read_message_check(clause, start);
        } else {
            for resource in resources.into_iter().rev() {
                self.call_on(node, resource.value, "close", Vec::new())?;
            }
        }
        Ok(flow)
    }

    /// Of a `catch` that is to be reached, only a lone check of the message is read.
    fn read_message_check(&mut self, clause: Node<'s>, start: usize) {
        let body = parts_of(clause, "body");
        let name = parts(clause)
            .first()
            .map_or("", |it| self.field_text(*it, "name"));
        let (checks, statements) = (self.reading.checks.len(), self.reading.sequence.len());
        if body.len() != 1 || statements == start {
            return;
        }
        let mark = self.mark();
        self.frame
            .declare(name, Value::Thrown(statements - 1), None);
        let is_read = self.block(body).is_ok() && self.reading.sequence.len() == statements;
        self.frame.locals.pop();
        let added = &self.reading.checks[checks..];
        if !is_read || !matches!(added, [only] if matches!(only.assertion, Assertion::Says(..))) {
            self.rewind(mark);
        }
    }
}
