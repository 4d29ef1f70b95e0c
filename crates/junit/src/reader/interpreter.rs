//! The state of the reading of one test, and the values that expressions have in it.

use std::rc::Rc;

use java::api::{MemberKind, Name, Type};
use model::sequence::{Arg, Assertion, Author, Catalog, Expr, Literal, Op, Sequence};
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::limits::{Limit, Usage};
use super::source::{TestClass, TestMethod, TestSources};
use super::syntax::parts;
use super::{Check, Reading, Skip};

const DEEPEST_HELPER: usize = 12;

pub type Read<T> = Result<T, Skip>;

#[derive(Clone)]
pub enum Value<'s> {
    /// With its static type, which a bare null lacks.
    Literal(Literal, Option<Type>),
    /// A statement's result, with the type that the test sees it as.
    Var(usize, Type),
    /// A lambda or a method reference. What it is depends on where it goes.
    Function(Node<'s>, Rc<Frame<'s>>),
    /// Worked out from values at run time.
    Computed(Expr),
    /// The exception of this statement, and its message.
    Thrown(usize),
    Message(usize),
    /// Only an assertion can do without knowing it.
    Opaque,
}

/// A method that is being read.
#[derive(Clone)]
pub struct Frame<'s> {
    pub class: TestClass<'s>,

    pub locals: Vec<Local<'s>>,
    pub result: Value<'s>,
}

#[derive(Clone)]
pub struct Local<'s> {
    pub name: &'s str,
    pub value: Value<'s>,
    /// As declared, where that is known.
    pub ty: Option<Type>,
}

impl<'s> Frame<'s> {
    pub fn declare(&mut self, name: &'s str, value: Value<'s>, ty: Option<Type>) {
        self.locals.push(Local { name, value, ty });
    }

    /// The position of the innermost variable of this name.
    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.locals.iter().rposition(|local| local.name == name)
    }

    pub fn value_of(&self, name: &str) -> Option<Value<'s>> {
        Some(self.locals[self.position_of(name)?].value.clone())
    }
}

pub struct Interpreter<'c, 's> {
    pub catalog: &'c Catalog<'c>,
    pub sources: &'s TestSources,
    /// The class whose test this is, which may override a helper.
    pub this: TestClass<'s>,
    pub frame: Frame<'s>,
    pub reading: Reading,
    /// The test's fields that have been used so far, by class and name.
    pub fields: FxHashMap<(Name, &'s str), Value<'s>>,
    /// Whether the calls that are read now may throw without ending the test.
    pub is_guarded: bool,
    /// With `Some`, a statement that cannot be read is noted here and passed over.
    pub passed_over: Option<Vec<Skip>>,
    /// Whether a long loop ends after its first rounds.
    pub cuts_loops: bool,
    /// Whether a constructor may have gained parameters.
    pub mends: bool,
    /// What Mockito's captors have taken, by their names.
    pub captured: FxHashMap<&'s str, Value<'s>>,
    pub usage: Usage,
    author: Rc<Author>,
    depth: usize,
}

/// What has to be put back to forget an attempt.
pub struct Mark<'s> {
    statements: usize,
    checks: usize,
    frame: Frame<'s>,
    fields: FxHashMap<(Name, &'s str), Value<'s>>,
}

impl<'s> Value<'s> {
    pub fn of(literal: Literal) -> Self {
        let ty = literal.static_type();
        Self::Literal(literal, ty)
    }

    pub fn ty(&self) -> Option<Type> {
        match self {
            Self::Literal(_, ty) => *ty,
            Self::Var(_, ty) => Some(*ty),
            _ => None,
        }
    }

    pub fn literal(&self) -> Option<&Literal> {
        match self {
            Self::Literal(literal, _) => Some(literal),
            _ => None,
        }
    }

    pub fn expr(&self) -> Expr {
        match self {
            Self::Literal(literal, _) => literal.clone().into(),
            Self::Var(var, _) => Expr::var(*var),
            Self::Computed(expr) => expr.clone(),
            Self::Function(..) | Self::Thrown(_) | Self::Message(_) | Self::Opaque => Expr::Unknown,
        }
    }
}

impl<'c, 's> Interpreter<'c, 's> {
    pub fn new(
        catalog: &'c Catalog<'c>,
        sources: &'s TestSources,
        method: TestMethod<'s>,
        is_lenient: bool,
    ) -> Self {
        Self {
            catalog,
            sources,
            this: method.class,
            frame: Frame {
                class: method.class,
                locals: Vec::new(),
                result: Value::Opaque,
            },
            reading: Reading::default(),
            fields: FxHashMap::default(),
            is_guarded: false,
            passed_over: is_lenient.then(Vec::new),
            author: Rc::new(Author {
                test: format!("{}#{}", method.class.name, method.name())
                    .as_str()
                    .into(),
                variable: None,
            }),
            cuts_loops: true,
            mends: false,
            captured: FxHashMap::default(),
            usage: Usage::default(),
            depth: 0,
        }
    }

    /// Reads a method of the test's own in the place of its call.
    pub fn helper(&mut self, method: TestMethod<'s>, arguments: Vec<Value<'s>>) -> Read<Value<'s>> {
        let body = method.node.child_by_field_name("body");
        self.inside(method.class, Vec::new(), |reader| {
            let body = body.ok_or_else(|| {
                reader.skip(method.node, format!("{} is abstract", method.name()))
            })?;
            for (parameter, value) in method.parameters().into_iter().zip(arguments) {
                let named = parts(parameter)
                    .into_iter()
                    .find(|part| part.kind() == "variable_declarator")
                    .unwrap_or(parameter);
                let ty = reader.parameter_type(parameter);
                let value = reader.as_declared(value, ty);
                reader
                    .frame
                    .declare(reader.field_text(named, "name"), value, ty);
            }
            reader.block(parts(body))?;
            let declared = method
                .node
                .child_by_field_name("type")
                .and_then(|ty| reader.ty(ty).ok());
            Ok(reader.as_declared(reader.frame.result.clone(), declared))
        })
    }

    /// Reads in another class, with other local variables.
    pub fn inside<T>(
        &mut self,
        class: TestClass<'s>,
        locals: Vec<Local<'s>>,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        if self.depth == DEEPEST_HELPER {
            return Err(self.skip(
                self.frame.class.node,
                "its helper methods call each other too deeply".into(),
            ));
        }
        let outer = std::mem::replace(
            &mut self.frame,
            Frame {
                class,
                locals,
                result: Value::Opaque,
            },
        );
        self.depth += 1;
        let result = read(self);
        self.frame = outer;
        self.depth -= 1;
        result
    }

    pub fn add(
        &mut self,
        at: Node,
        op: &Op,
        args: impl IntoIterator<Item = Arg>,
    ) -> Read<Value<'s>> {
        self.keep_within(at, Limit::Calls, self.reading.sequence.len() + 1)?;
        if op.output.is_oversized() {
            return Err(self.oversized_type(at));
        }
        let var = self.reading.sequence.add(op, args);
        let statement = &mut self.reading.sequence[var];
        statement.may_throw = self.is_guarded && !op.is_array();
        statement.author = Some(self.author.clone());
        Ok(Value::Var(var, op.output))
    }

    /// Gives a statement the name of the first variable that holds its result.
    pub fn name(&mut self, value: &Value, name: &str) {
        if let Value::Var(var, _) = value
            && self.reading.sequence[*var]
                .author
                .as_ref()
                .is_none_or(|author| author.variable.is_none())
        {
            self.rename(*var, name);
        }
    }

    pub fn rename(&mut self, var: usize, name: &str) {
        self.reading.sequence[var].author = Some(Rc::new(Author {
            variable: Some(name.into()),
            ..*self.author
        }));
    }

    pub fn check(&mut self, assertion: Assertion, tolerance: f64) {
        self.reading.checks.push(Check {
            assertion,
            tolerance,
        });
    }

    /// The last call since `start` is the one that is to throw.
    pub fn expect_throw(&mut self, start: usize, exception: Type) {
        if let Some(last) = (start..self.reading.sequence.len()).next_back() {
            for statement in &mut self.reading.sequence[start..] {
                statement.may_throw = false;
            }
            self.reading.sequence[last].may_throw = true;
            self.check(Assertion::Throws(last, exception), 0.0);
        }
    }

    pub fn mark(&self) -> Mark<'s> {
        Mark {
            statements: self.reading.sequence.len(),
            checks: self.reading.checks.len(),
            frame: self.frame.clone(),
            fields: self.fields.clone(),
        }
    }

    pub fn rewind(&mut self, mark: Mark<'s>) {
        self.reading.sequence.truncate(mark.statements);
        self.reading.checks.truncate(mark.checks);
        self.captured
            .retain(|_, value| matches!(value, Value::Var(var, _) if *var < mark.statements));
        self.frame = mark.frame;
        self.fields = mark.fields;
    }

    /// Says for the calls of one part of the test whether they may throw without ending it.
    pub fn guarding<T>(&mut self, is_guarded: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_guarded, is_guarded);
        let result = read(self);
        self.is_guarded = outer;
        result
    }

    /// Leaves no trace if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let mark = self.mark();
        read(self).inspect_err(|_| self.rewind(mark))
    }

    /// Without the arrays and constants that were only taken apart, or only compared with.
    pub fn finish(self) -> (Reading, Vec<Skip>) {
        let Reading {
            sequence,
            mut checks,
            has_timeout,
        } = self.reading;
        let is_inert = |op: &Op| {
            op.only_reads()
                && !op.has_receiver()
                && op
                    .member()
                    .is_none_or(|member| op.inputs.is_empty() && member.kind == MemberKind::Field)
        };
        let mut needed: Vec<bool> = sequence
            .iter()
            .map(|statement| !is_inert(&statement.op))
            .collect();
        for var in checks.iter().flat_map(|check| check.assertion.vars()) {
            needed[var] = true;
        }
        for (index, statement) in sequence.iter().enumerate().rev() {
            for var in statement.vars() {
                needed[var] |= needed[index];
            }
        }
        let (sequence, places): (Sequence, _) = sequence.filtered(|index| needed[index]);
        for check in &mut checks {
            check
                .assertion
                .visit_vars(&mut |var| *var = places[*var].unwrap_or(*var));
        }
        (
            Reading {
                sequence,
                checks,
                has_timeout,
            },
            self.passed_over.unwrap_or_default(),
        )
    }

    pub fn text(&self, node: Node) -> &'s str {
        self.frame.class.unit.text_of(node)
    }

    pub fn field_text(&self, node: Node, name: &str) -> &'s str {
        self.frame.class.unit.field_text(node, name)
    }

    pub fn child(&self, node: Node<'s>, name: &str) -> Read<Node<'s>> {
        node.child_by_field_name(name)
            .ok_or_else(|| self.unsupported(node))
    }
}
