//! Makes the checks of a recorded call.
//!
//! The recorded result is walked. Each field that has a getter, and each of the first elements of a
//! collection, becomes a statement that observes, and the value that it has to give. The parts
//! share a budget of checks.

use java::api::{Member, MemberKind, Name, OBJECT, Primitive, Type};
use model::sequence::{Arg, Expected, Literal, MOST_STATEMENTS};

use super::Checked;
use crate::trace::beans::is_named_after;
use crate::trace::{Call, Object, Operations, Rebuilt, State, Value};

const MOST_CHECKS: usize = 14;
const MOST_WALKED_ELEMENTS: usize = 3;
const MOST_WALKED_ENTRIES: usize = 6;
/// The harness reports no longer lists.
const MOST_SPELLED_ELEMENTS: usize = 32;
/// The result of an earlier call is worth asserting only if it is short.
const LONGEST_EARLIER_TEXT: usize = 80;

const SINKS: &[&str] = &[
    "java.io.StringWriter",
    "java.lang.StringBuilder",
    "java.lang.StringBuffer",
    "java.io.ByteArrayOutputStream",
];

struct Walker<'w> {
    operations: &'w Operations<'w>,
    checked: Checked,
}

/// A value that an object gives for a call, or for the read of a field.
struct Part<'w> {
    member: &'static Member,
    key: Option<Literal>,
    value: &'w Value,
    /// What it was when the call under test began.
    before: Option<&'w Value>,
}

impl Checked {
    pub fn new(rebuilt: &Rebuilt, calls: &[Call], operations: &Operations) -> Self {
        let (&(target, act), earlier) = rebuilt
            .calls
            .split_last()
            .expect("the call itself is always there");
        let call = &calls[target];
        let is_short = |literal: &Literal| {
            literal
                .as_text()
                .is_none_or(|text| text.len() <= LONGEST_EARLIER_TEXT)
        };
        let earlier = earlier.iter().filter_map(|(call, statement)| {
            Some((
                *statement,
                Expected::Literal(calls[*call].result.as_ref()?.literal().filter(is_short)?),
            ))
        });
        let checked = Self {
            sequence: rebuilt.sequence.clone(),
            act,
            checks: earlier.collect(),
            summaries: Vec::new(),
            throws: call
                .threw
                .map(|class| operations.catalog.declarable(Type::named(&class))),
        };
        let mut walker = Walker {
            operations,
            checked,
        };
        if call.threw.is_none() {
            walker.observe(call);
        }
        walker.checked
    }
}

fn is_sink(ty: Type) -> bool {
    SINKS.iter().any(|sink| ty.is(sink))
}

impl<'w> Walker<'w> {
    fn observe(&mut self, call: &'w Call) {
        let act = self.checked.act;
        let inputs = self.checked.sequence[act].args.clone();
        let var_at = |position: usize| inputs.get(position)?.var();
        let same_input = call.result.as_ref().and_then(Value::id).and_then(|id| {
            call.inputs()
                .enumerate()
                .find(|(_, input)| input.id() == Some(id))
                .and_then(|(at, _)| var_at(at))
        });
        match (same_input, &call.result) {
            (Some(var), _) => self.checked.checks.push((act, Expected::SameAs(var))),
            (None, Some(result)) => {
                self.walk(act, result, None, MOST_CHECKS);
                if let Some(object) = result.object() {
                    self.summarise(act, object.ty);
                }
            }
            (None, None) => {}
        }
        if !self.checked.sequence[act].op.only_reads() {
            for (position, after) in &call.changed {
                if let Some(var) = var_at(*position) {
                    self.walk(var, after, call.inputs().nth(*position), MOST_CHECKS / 2);
                }
            }
            let receiver = var_at(0).zip(call.receiver.as_ref().and_then(Value::ty));
            if let Some((var, class)) = receiver
                && (call.result.is_none() || same_input.is_some())
            {
                self.summarise(var, class);
            }
        }
        for var in 0..act {
            let op = self.checked.sequence[var].op.clone();
            if op.is_constructor() && is_sink(op.output) {
                self.summarise(var, op.output);
            }
        }
    }

    /// Fields without getters show in `toString`, and what was written shows in its sink.
    fn summarise(&mut self, var: usize, class: Type) {
        let sequence = &self.checked.sequence;
        if self
            .checked
            .summaries
            .iter()
            .any(|summary| sequence[*summary].receiver() == Some(var))
        {
            return;
        }
        let to_string = self.method(class, "toString", &[]);
        let is_telling = to_string
            .is_some_and(|method| !self.operations.api().is_jdk(method.owner) || is_sink(class));
        if let Some(method) = self.operations.find(OBJECT, "toString", "()")
            && is_telling
        {
            let summary = self.ask(method, var, None);
            self.checked.summaries.extend(summary);
        }
    }

    fn method(&self, ty: Type, name: &str, parameters: &[Type]) -> Option<&'static Member> {
        let members = self.operations.catalog.members(ty);
        let is_it = |member: &&Member| {
            member.kind == MemberKind::Method
                && member.name == name
                && member.erased_parameters == parameters
        };
        members.iter().map(|found| found.member).find(is_it)
    }

    fn has_room(&self) -> bool {
        self.checked.sequence.len() + 2 < MOST_STATEMENTS
    }

    fn ask(&mut self, member: &'static Member, var: usize, key: Option<Literal>) -> Option<usize> {
        if !self.has_room() {
            return None;
        }
        let inputs = [Arg::Var(var)]
            .into_iter()
            .chain(key.map(Arg::Literal))
            .collect();
        let statement = self
            .operations
            .add(member, inputs, None, &mut self.checked.sequence);
        self.checked.sequence[statement].may_throw = true;
        Some(statement)
    }

    /// For a method of the variable's type.
    fn part(
        &self,
        var: usize,
        name: &str,
        key: Option<(Type, Literal)>,
        value: &'w Value,
    ) -> Option<Part<'w>> {
        let (parameter, key) = key.unzip();
        let member = self.method(
            self.checked.sequence[var].op.output,
            name,
            parameter.as_slice(),
        )?;
        Some(Part {
            member,
            key,
            value,
            before: None,
        })
    }

    fn expect(
        &mut self,
        var: usize,
        name: &str,
        key: Option<Literal>,
        literal: Literal,
    ) -> Option<()> {
        let parameter = key.as_ref().map(|_| Type::object());
        let method = self.method(
            self.checked.sequence[var].op.output,
            name,
            parameter.as_slice(),
        )?;
        let answer = self.ask(method, var, key)?;
        self.checked
            .checks
            .push((answer, Expected::Literal(literal)));
        Some(())
    }

    /// Checks the plain parts, and shares what is left of the budget among the others.
    fn descend(&mut self, var: usize, parts: Vec<Part<'w>>, budget: usize) -> Option<()> {
        let (mut plain, mut nested): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .partition(|part| part.value.id().is_none());
        nested.retain(|part| {
            part.value
                .object()
                .is_some_and(|object| object.state.is_described())
        });
        plain.sort_by_key(|part| part.value.is_default());
        plain.truncate(if nested.is_empty() {
            budget
        } else {
            budget.div_ceil(2)
        });
        let most = self.checked.checks.len() + budget;
        let count = plain.len() + nested.len();
        for (position, part) in plain.into_iter().chain(nested).enumerate() {
            let left = most.saturating_sub(self.checked.checks.len());
            if left > 0 {
                let read = self.ask(part.member, var, part.key)?;
                self.walk(
                    read,
                    part.value,
                    part.before,
                    left.div_ceil(count - position),
                );
            }
        }
        Some(())
    }

    /// The variable, with a cast unless its type is enough.
    fn as_type(&mut self, var: usize, ty: Type, is_enough: bool) -> Option<usize> {
        if is_enough {
            return Some(var);
        }
        if !self.has_room() {
            return None;
        }
        let cast = self.operations.cast(var, ty, &mut self.checked.sequence);
        self.checked.sequence[cast].may_throw = true;
        Some(cast)
    }

    fn as_class(&mut self, var: usize, class: &'static str) -> Option<usize> {
        let is_one = self
            .operations
            .catalog
            .is_any(self.checked.sequence[var].op.output, &[class]);
        self.as_type(var, Type::named(class), is_one)
    }

    fn spelled(&self, value: &Value) -> Option<Expected> {
        let nameable = |ty: Type| Some(ty).filter(|ty| self.operations.catalog.can_name(*ty));
        match value {
            Value::Enum(class, name) => {
                Some(Expected::EnumConstant(nameable(Type::named(class))?, *name))
            }
            Value::Class(ty) => nameable(*ty)
                .filter(|ty| ty.class_name().is_some())
                .map(Expected::Class),
            _ => value.literal().map(Expected::Literal),
        }
    }

    /// `before` is what the value was when the call began. What has not changed is not checked.
    fn walk(
        &mut self,
        var: usize,
        value: &'w Value,
        before: Option<&'w Value>,
        budget: usize,
    ) -> Option<()> {
        if let Some(expected) = self.spelled(value) {
            self.checked.checks.push((var, expected));
            return Some(());
        }
        let object = value.object()?;
        let is = |class| self.operations.catalog.is_any(object.ty, &[class]);
        match &object.state {
            State::Fields(fields) => self.fields(var, object, fields, before, budget),
            State::Text(Value::Text(units)) | State::Bytes(Value::Text(units))
                if object.ty.component().is_some() =>
            {
                let primitive = object.ty.component()?.primitive()?;
                let elements = units
                    .iter()
                    .map(|unit| Value::Integer(primitive, (*unit).into()))
                    .collect::<Vec<_>>();
                self.spell_out(var, object.ty, units.len(), &elements)
                    .map(drop)
            }
            // The test's own sink lacks what the program had written before.
            State::Text(_) if is_sink(object.ty) && before.is_some() => None,
            State::Text(text)
                if !(is("java.io.Reader") || is("java.util.Date") || is("java.util.Locale")) =>
            {
                self.expect(var, "toString", None, text.literal()?)
            }
            State::Elements(size, elements) => {
                self.elements(var, object.ty, *size, elements, budget)
            }
            State::Entries(size, entries) => {
                let map = self.as_class(var, "java.util.Map")?;
                self.expect(map, "size", None, Literal::Int(*size as i32));
                let entry = |(key, value): &'w (Value, Value)| {
                    self.part(map, "get", Some((Type::object(), key.literal()?)), value)
                };
                let parts = entries
                    .iter()
                    .take(MOST_WALKED_ENTRIES)
                    .filter_map(entry)
                    .collect();
                self.descend(map, parts, budget - 1)
            }
            _ => None,
        }
    }

    /// Checks an array or a list in one assertion. Returns whether that tells all.
    fn spell_out(&mut self, var: usize, ty: Type, size: usize, elements: &[Value]) -> Option<bool> {
        let declared = self.checked.sequence[var].op.output;
        let var = match ty.component() {
            Some(_) => self.as_type(var, ty, declared.component().is_some())?,
            None => self.as_class(var, "java.util.List")?,
        };
        let all = elements
            .iter()
            .map(|element| self.spelled(element))
            .collect::<Option<Vec<_>>>();
        let all = all.filter(|all| all.len() == size && size <= MOST_SPELLED_ELEMENTS);
        let tells_all = all.is_some();
        if let Some(expected) = all
            .map(Expected::Elements)
            .or(ty.component().map(|_| Expected::Length(size)))
        {
            let look = self
                .operations
                .registry
                .look(self.checked.sequence[var].op.output);
            if !self.has_room() {
                return None;
            }
            self.checked.checks.push((
                self.checked.sequence.attempt(&look, [Arg::Var(var)]),
                expected,
            ));
        }
        Some(tells_all)
    }

    fn elements(
        &mut self,
        var: usize,
        ty: Type,
        size: usize,
        elements: &'w [Value],
        budget: usize,
    ) -> Option<()> {
        if ty.is("java.util.Optional") {
            let optional = self.as_class(var, "java.util.Optional")?;
            self.expect(optional, "isPresent", None, Literal::Boolean(size > 0));
            return self.descend(
                optional,
                vec![self.part(optional, "get", None, elements.first()?)?],
                budget,
            );
        }
        if ty.component().is_some() {
            return self.array(var, ty, size, elements, budget);
        }
        let is_list = self.operations.catalog.is_any(ty, &["java.util.List"]);
        let var = self.as_class(
            var,
            if is_list {
                "java.util.List"
            } else {
                "java.util.Collection"
            },
        )?;
        if is_list && self.spell_out(var, ty, size, elements)? {
            return Some(());
        }
        self.expect(var, "size", None, Literal::Int(size as i32));
        let first = elements.iter().take(MOST_WALKED_ELEMENTS.min(budget - 1));
        if !is_list {
            let mut keys = first.filter_map(Value::literal);
            return keys.try_for_each(|key| {
                self.expect(var, "contains", Some(key), Literal::Boolean(true))
            });
        }
        let part = |(at, element)| {
            self.part(
                var,
                "get",
                Some((Primitive::Int.into(), Literal::Int(at))),
                element,
            )
        };
        self.descend(var, (0..).zip(first).filter_map(part).collect(), budget - 1)
    }

    fn array(
        &mut self,
        var: usize,
        ty: Type,
        size: usize,
        elements: &'w [Value],
        budget: usize,
    ) -> Option<()> {
        let var = self.as_type(
            var,
            ty,
            self.checked.sequence[var].op.output.component().is_some(),
        )?;
        if self.spell_out(var, ty, size, elements)? {
            return Some(());
        }
        let count = elements.len().min(MOST_WALKED_ELEMENTS).min(budget - 1);
        for (position, element) in (0..).zip(&elements[..count]) {
            if !self.has_room() {
                return None;
            }
            let read =
                self.operations
                    .element(var, Literal::Int(position), &mut self.checked.sequence);
            self.checked.sequence[read].may_throw = true;
            self.walk(read, element, None, (budget - 1) / count);
        }
        Some(())
    }

    fn fields(
        &mut self,
        var: usize,
        object: &Object,
        fields: &'w [(Name, Value)],
        before: Option<&'w Value>,
        budget: usize,
    ) -> Option<()> {
        let earlier = before.map(Value::parts).unwrap_or_default();
        let class = self.operations.catalog.declarable(object.ty);
        let is_result = var == self.checked.act;
        let mut parts = Vec::new();
        let mut hides_content = false;
        for (position, (name, value)) in fields.iter().enumerate() {
            let before = earlier.get(position).copied();
            // That a field of a field is zero, false or null says little.
            if before != Some(value) && (is_result || before.is_some() || !value.is_default()) {
                let getter = self.getter(class, object.ty, name);
                hides_content |= getter.is_none() && !value.parts().is_empty();
                parts.extend(getter.map(|member| Part {
                    member,
                    key: None,
                    value,
                    before,
                }));
            }
        }
        let declared = self.checked.sequence[var].op.output;
        let is_enough = parts
            .iter()
            .all(|part| self.operations.seen_on(declared, part.member).is_some());
        let var = self.as_type(var, class, is_enough)?;
        for part in &mut parts {
            part.member = self
                .operations
                .seen_on(self.checked.sequence[var].op.output, part.member)?;
        }
        self.descend(var, parts, budget);
        if hides_content && before.is_none() && !is_result && budget > 2 {
            self.summarise(var, object.ty);
        }
        Some(())
    }

    /// The public field, or the method that its name and its type show to return the field.
    fn getter(&self, nameable: Type, class: Type, field: &str) -> Option<&'static Member> {
        let declared = self.operations.field(class, field)?;
        self.operations
            .public_members(nameable)
            .into_iter()
            .find(|member| {
                member.parameters.is_empty()
                    && !member.is_deprecated
                    && is_named_after(&member.name, &["get", "is", ""], field)
                    && self
                        .operations
                        .catalog
                        .is_assignable(declared.erased_result, member.erased_result)
            })
    }
}
