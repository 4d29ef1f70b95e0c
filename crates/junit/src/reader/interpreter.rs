//! The state of the reading of one test, and the values that expressions have in it.

use std::rc::Rc;

use java::api::{LARGEST_TYPE, Name, Type};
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
    /// Each with its declared type, where that is known.
    pub locals: Vec<(&'s str, Value<'s>, Option<Type>)>,
    pub result: Value<'s>,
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
pub struct Mark<'s>(
    usize,
    usize,
    Frame<'s>,
    FxHashMap<(Name, &'s str), Value<'s>>,
    bool,
);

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

    pub fn test(&mut self, method: TestMethod<'s>) -> Read<()> {
        let classes: Vec<TestClass> = self.scopes(self.this).into_iter().rev().collect();
        for class in &classes {
            for block in class.initializers() {
                self.inside(*class, Vec::new(), |reader| reader.block(parts(block)))?;
            }
        }
        let set_ups = (0..2).flat_map(|phase| {
            classes
                .iter()
                .flat_map(|class| class.set_ups())
                .filter(move |method| method.set_up_phase() == Some(phase))
        });
        for set_up in set_ups.collect::<Vec<_>>() {
            let overriding = self
                .scopes(self.this)
                .into_iter()
                .find_map(|class| class.methods_named(set_up.name()).next());
            // An override runs once, in the place of what it overrides.
            if overriding
                .is_none_or(|other| other.node == set_up.node || other.set_up_phase().is_none())
            {
                self.helper(overriding.unwrap_or(set_up), Vec::new())?;
            }
        }
        let start = self.reading.sequence.len();
        for arguments in self.argument_rows(method)? {
            self.helper(method, arguments)?;
        }
        let marker = method.class.unit.annotation(method.node, &["Test"]);
        for pair in marker
            .and_then(|marker| marker.child_by_field_name("arguments"))
            .map(parts)
            .unwrap_or_default()
        {
            self.reading.has_timeout |= self.field_text(pair, "key") == "timeout";
            if self.field_text(pair, "key") == "expected"
                && !self.text(pair).ends_with("None.class")
            {
                let exception = self.class_literal_type(self.child(pair, "value")?)?;
                self.expect_throw(start, exception);
            }
        }
        self.usage.exceeded.clone().map_or(Ok(()), Err)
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
                    .locals
                    .push((reader.field_text(named, "name"), value, ty));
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
        locals: Vec<(&'s str, Value<'s>, Option<Type>)>,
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

    /// The test's own field of this name, as these classes see it: its class, its declarator and
    /// its type's node.
    pub fn own_field(
        &self,
        classes: &[TestClass<'s>],
        name: &str,
    ) -> Option<(TestClass<'s>, Node<'s>, Node<'s>)> {
        classes.iter().find_map(|class| {
            let (declarator, declaration) = class.field(name)?;
            Some((*class, declarator, declaration))
        })
    }

    /// A field gets its first value when it is first used, which leaves out those that a test does
    /// not need.
    pub fn field_value(
        &mut self,
        (class, declarator, declaration): (TestClass<'s>, Node<'s>, Node<'s>),
    ) -> Read<Value<'s>> {
        let name = class.unit.field_text(declarator, "name");
        if let Some(known) = self.fields.get(&(class.name, name)) {
            return Ok(known.clone());
        }
        let was_guarded = std::mem::replace(&mut self.is_guarded, false);
        let start = self.reading.sequence.len();
        let value = self.inside(class, Vec::new(), |reader| {
            let ty = reader.declared_type(declaration, declarator);
            let is_injected = declaration.named_child(0).is_some_and(|modifiers| {
                parts(modifiers).iter().any(|part| {
                    part.kind().ends_with("annotation") && !reader.text(*part).contains("Suppress")
                })
            });
            match declarator.child_by_field_name("value") {
                Some(value) => reader.initial_value(value, ty, name),
                None if is_injected => {
                    Err(reader.skip(declarator, format!("a framework sets the field {name}")))
                }
                None => Ok(reader.as_declared(Value::of(super::constants::default_of(ty)), ty)),
            }
        });
        self.is_guarded = was_guarded;
        // What a method has made for a field goes by the field's name, and not by the method's own.
        if let Ok(Value::Var(var, _)) = value
            && var >= start
        {
            self.reading.sequence[var].author = Some(self.author.clone());
            self.name(&Value::Var(var, Type::object()), name);
        }
        self.fields.insert((class.name, name), value.clone()?);
        value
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
            self.reading.sequence[*var].author = Some(Rc::new(Author {
                variable: Some(name.into()),
                ..*self.author
            }));
        }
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
        Mark(
            self.reading.sequence.len(),
            self.reading.checks.len(),
            self.frame.clone(),
            self.fields.clone(),
            self.is_guarded,
        )
    }

    pub fn rewind(&mut self, Mark(statements, checks, frame, fields, is_guarded): Mark<'s>) {
        self.reading.sequence.truncate(statements);
        self.reading.checks.truncate(checks);
        self.captured
            .retain(|_, value| matches!(value, Value::Var(var, _) if *var < statements));
        self.frame = frame;
        self.fields = fields;
        self.is_guarded = is_guarded;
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
                && op.member().is_none_or(|member| {
                    op.inputs.is_empty() && member.kind == java::api::MemberKind::Field
                })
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

    pub fn skip(&self, at: Node, reason: String) -> Skip {
        Skip {
            file: self.frame.class.unit.file.clone(),
            line: at.start_position().row + 1,
            reason,
        }
    }

    /// The start of a node's text, for a message.
    pub fn quote(&self, node: Node) -> String {
        let words = self.text(node).split_whitespace();
        let mut letters = words
            .flat_map(|word| std::iter::once(' ').chain(word.chars()))
            .skip(1);
        let start: String = letters.by_ref().take(60).collect();
        format!(
            "`{start}{}`",
            if letters.next().is_some() { "..." } else { "" }
        )
    }

    pub fn oversized_type(&self, at: Node) -> Skip {
        self.skip(
            at,
            format!(
                "the type of {} has more than {LARGEST_TYPE} parts",
                self.quote(at)
            ),
        )
    }

    pub fn unsupported(&self, node: Node) -> Skip {
        self.skip(node, format!("a sequence cannot hold {}", self.quote(node)))
    }

    pub fn unknown(&self, node: Node) -> Skip {
        self.skip(
            node,
            format!("{} depends on a value at run time", self.quote(node)),
        )
    }
}
