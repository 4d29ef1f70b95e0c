//! Spells one statement of a sequence as a Java expression, with just the casts that overloads
//! need.

use java::api::{Member, MemberKind, Shape, Type, simple_name};
use model::sequence::{Action, Arg, Catalog, Literal, SERIAL_COPY, Sequence, Statement};
use rules::spec::Snippet;

use super::imports::Imports;
use super::overloads::Overloads;
use super::{helpers, literal};

pub struct Speller<'s, 'a> {
    pub catalog: &'a Catalog<'a>,
    pub imports: &'s mut Imports<'a>,
    pub sequence: &'s Sequence,
    /// Each variable's name, or `None` where its expression is written in place.
    pub variables: Vec<Option<String>>,
}

/// Whether the compiler can infer a generic expression's type from where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Typed,
    Free,
}

impl<'s, 'a> Speller<'s, 'a> {
    /// No variable has a name yet.
    pub fn new(
        catalog: &'a Catalog<'a>,
        imports: &'s mut Imports<'a>,
        sequence: &'s Sequence,
    ) -> Self {
        Self {
            catalog,
            imports,
            sequence,
            variables: vec![None; sequence.len()],
        }
    }

    pub fn literal(&mut self, value: &Literal) -> String {
        match value
            .as_text()
            .filter(|text| text.len() > self.imports.longest_inline_text)
        {
            Some(text) => helpers::constant(self.imports, text),
            None => literal::literal(value, &mut |class| self.imports.class(class)),
        }
    }

    pub fn arg(&mut self, arg: &Arg, context: Context) -> String {
        match arg {
            Arg::Literal(value) => self.literal(value),
            Arg::Var(var) => self.variables[*var]
                .clone()
                .unwrap_or_else(|| self.expression(*var, context)),
        }
    }

    pub fn type_of(&self, arg: &Arg) -> Option<Type> {
        match arg {
            Arg::Literal(value) => value.static_type(),
            Arg::Var(var) => Some(self.sequence[*var].op.output),
        }
    }

    /// An expression that a dot can follow.
    pub fn target(&mut self, arg: &Arg) -> String {
        let text = self.arg(arg, Context::Free);
        match self.type_of(arg).and_then(Type::primitive) {
            Some(primitive) => format!("{}.valueOf({text})", self.imports.ty(primitive.boxed())),
            None if text.starts_with('(') => format!("({text})"),
            None => text,
        }
    }

    pub fn expression(&mut self, index: usize, context: Context) -> String {
        let statement = &self.sequence[index];
        let op = &statement.op;
        match &op.action {
            Action::Call {
                member,
                type_arguments,
            } => self.call(statement, member, type_arguments, context),
            Action::WriteField(field) if field.is_final || !self.catalog.scope.can_call(field) => {
                self.injection(statement, field)
            }
            Action::WriteField(field) => {
                format!(
                    "{}.{} = {}",
                    self.target(&statement.args[0]),
                    field.name,
                    self.arg(&statement.args[1], Context::Typed)
                )
            }
            Action::Array => format!(
                "new {} {}",
                self.imports.ty(op.output.erased()),
                self.initialiser(index)
            ),
            Action::ClassLiteral(of) => format!("{}.class", self.imports.ty(*of)),
            Action::Stub(stub) => self.stub(statement, stub),
            Action::Look => self.arg(&statement.args[0], Context::Free),
            Action::Cast => format!(
                "({}) {}",
                self.imports.ty(op.output),
                self.arg(&statement.args[0], Context::Free)
            ),
            Action::Element => {
                let element = format!(
                    "{}[{}]",
                    self.target(&statement.args[0]),
                    self.arg(&statement.args[1], Context::Free)
                );
                match statement.args.get(2) {
                    Some(value) => format!("{element} = {}", self.arg(value, Context::Typed)),
                    None => element,
                }
            }
            Action::Mock | Action::Answer(..) | Action::Calls(_) | Action::Argument(..) => {
                self.mocking(statement)
            }
            Action::Fixture(fixture) => self.fixture(statement, *fixture),
            Action::Sample(sample) => self.sample(sample, op.output == Type::object()),
            Action::SerialCopy => format!(
                "{SERIAL_COPY}({})",
                self.arg(&statement.args[0], Context::Free)
            ),
        }
    }

    /// `{1, 2}`, for an array statement.
    pub fn initialiser(&mut self, index: usize) -> String {
        let statement = &self.sequence[index];
        let element = |arg: &Arg| match arg {
            Arg::Var(var)
                if self.is_inline_array(arg)
                    && self.sequence[*var].op.output == statement.op.inputs[0] =>
            {
                self.initialiser(*var)
            }
            // An initialiser narrows constants by itself.
            Arg::Literal(small @ (Literal::Byte(_) | Literal::Short(_)))
                if statement.op.inputs[0].primitive().is_some() =>
            {
                small.as_integer().unwrap_or(0).to_string()
            }
            _ => self.arg(arg, Context::Free),
        };
        format!(
            "{{{}}}",
            statement
                .args
                .iter()
                .map(element)
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    fn is_inline_array(&self, arg: &Arg) -> bool {
        arg.var()
            .is_some_and(|var| self.variables[var].is_none() && self.sequence[var].op.is_array())
    }

    fn call(
        &mut self,
        statement: &Statement,
        member: &'static Member,
        type_arguments: &[Type],
        context: Context,
    ) -> String {
        let op = &statement.op;
        let class = self.catalog.api.class(member.owner);
        let is_inner = self.catalog.constructs_inner(op);
        let arguments = self.arguments(statement, member, usize::from(is_inner));
        let is_before_java_8 = self.imports.release < 8;
        let needs_types = |variables: &[java::api::TypeParameter]| {
            let is_told = |variable: &java::api::TypeParameter| {
                self.determines(statement, member, Shape::Variable(variable.name).into())
            };
            is_before_java_8 || (context == Context::Free && !variables.iter().all(is_told))
        };
        if member.kind == MemberKind::Constructor {
            let own_parameters = class.map_or(&[][..], |class| &class.type_parameters);
            let outer_count = match op.inputs.first() {
                Some(outer) if is_inner => outer.arguments().len(),
                _ => 0,
            };
            let types = match &op.output.arguments()[outer_count..] {
                [] => String::new(),
                own if needs_types(&own_parameters[outer_count..]) => self.imports.arguments(own),
                _ => "<>".into(),
            };
            if is_inner {
                let outer = self.target(&statement.args[0]);
                return format!(
                    "{outer}.new {}{types}({arguments})",
                    simple_name(&member.owner)
                );
            }
            let class = self.imports.class(&member.owner);
            return format!("new {class}{types}({arguments})");
        }
        if Snippet::is_holder(&member.owner) {
            return format!("{}({arguments})", member.name);
        }
        let is_explicit = needs_types(&member.type_parameters)
            && op.output.is_reference()
            && member.result.has_variables();
        let types = if is_explicit {
            self.imports.arguments(type_arguments)
        } else {
            String::new()
        };
        let target = if member.is_static {
            self.imports.class(&member.owner)
        } else {
            self.target(&statement.args[0])
        };
        match member.kind {
            MemberKind::Field => format!("{target}.{}", member.name),
            _ => format!("{target}.{types}{}({arguments})", member.name),
        }
    }

    /// Whether the arguments alone make the compiler infer for a variable what the search has
    /// chosen.
    fn determines(&self, statement: &Statement, member: &Member, variable: Type) -> bool {
        let given = member
            .parameters
            .iter()
            .zip(statement.op.parameters())
            .zip(statement.arguments());
        given
            .filter(|((declared, _), _)| declared.any(&|part| part == variable))
            .any(|((declared, wanted), arg)| {
                let is_exact =
                    |arg: &Arg, wanted: Type| self.type_of(arg).map(Type::boxed) == Some(wanted);
                match arg.var().map(|var| &self.sequence[var]) {
                    Some(array) if self.is_inline_array(arg) => array
                        .args
                        .iter()
                        .any(|element| is_exact(element, array.op.inputs[0])),
                    Some(made) if *declared != variable => {
                        !made.op.output.any(&Type::is_wildcard)
                            && made
                                .op
                                .output
                                .arguments()
                                .iter()
                                .zip(wanted.arguments())
                                .all(|(given, wanted)| *given == wanted.upper_bound())
                            && !made.op.output.arguments().is_empty()
                    }
                    _ => is_exact(arg, *wanted),
                }
            })
    }

    fn arguments(
        &mut self,
        statement: &Statement,
        member: &'static Member,
        skipped: usize,
    ) -> String {
        let args = &statement.arguments()[skipped..];
        let wanted = &statement.op.parameters()[skipped..];
        let overloads = Overloads::of(self.catalog, &statement.op, member);
        let given: Vec<Option<Type>> = statement
            .arguments()
            .iter()
            .map(|arg| self.type_of(arg))
            .collect();
        let casts = overloads.casts(&given, statement.op.parameters());
        let mut spelled = Vec::new();
        for (position, (arg, wanted)) in args.iter().zip(wanted).enumerate() {
            let is_varargs = member.is_varargs && position == args.len() - 1;
            let is_clear = |elements: &Vec<Arg>| {
                let spread = elements.iter().map(|element| self.type_of(element));
                overloads.allow_spreading(
                    &given[..given.len() - 1]
                        .iter()
                        .copied()
                        .chain(spread)
                        .collect::<Vec<_>>(),
                )
            };
            if let Some(elements) = self
                .spread(arg, *wanted)
                .filter(|elements| is_varargs && is_clear(elements))
            {
                spelled.extend(
                    elements
                        .iter()
                        .map(|element| self.arg(element, Context::Free)),
                );
                continue;
            }
            let needs_cast = casts[skipped + position] || (is_varargs && *arg == Arg::NULL);
            let is_open = overloads.has_rival()
                || member.parameters[skipped + position].has_variables()
                    && (member.is_static || statement.op.is_constructor());
            let text = self.arg(
                arg,
                if is_open || needs_cast || wanted.is(java::api::OBJECT) {
                    Context::Free
                } else {
                    Context::Typed
                },
            );
            spelled.push(match self.type_of(arg).and_then(Type::primitive) {
                _ if !needs_cast => text,
                Some(primitive) if *wanted == primitive.boxed() => {
                    format!("{}.valueOf({text})", self.imports.ty(*wanted))
                }
                _ if text.starts_with('-') => format!("({}) ({text})", self.imports.ty(*wanted)),
                _ => format!("({}) {text}", self.imports.ty(*wanted)),
            });
        }
        spelled.join(", ")
    }

    /// The elements of an array that can be written as separate arguments.
    fn spread(&self, arg: &Arg, wanted: Type) -> Option<Vec<Arg>> {
        if !self.is_inline_array(arg) {
            return None;
        }
        let array = &self.sequence[arg.var()?];
        let is_taken_for_array = match &array.args[..] {
            [only] => self.type_of(only).is_none_or(|ty| ty.component().is_some()),
            _ => false,
        };
        (array.op.output == wanted && !is_taken_for_array).then(|| array.args.to_vec())
    }
}
