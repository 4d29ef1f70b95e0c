//! Compares a repeated call with the recorded one, deeply and through the public API.
//!
//! The recorded result is walked breadth first. Each field that has a getter, and each of the first elements
//! of a collection, becomes a statement that observes and the value that it has to give.

use std::collections::VecDeque;

use super::beans::is_named_after;
use super::{Call, Object, Operations, Rebuilt, State, Value};
use crate::api::{Member, MemberKind, OBJECT, Primitive, STRING, Type};
use crate::exec::{self, Content, Outcome};
use crate::sequence::{Arg, Assertion, Expected, Literal, MOST_STATEMENTS, Sequence, TestCase};

const MOST_CHECKS: usize = 16;
const MOST_WALKED_ELEMENTS: usize = 3;
const MOST_WALKED_ENTRIES: usize = 6;
/// The harness reports no longer lists.
const MOST_SPELLED_ELEMENTS: usize = 32;
/// The result of an earlier call is worth asserting only if it is short.
const LONGEST_EARLIER_TEXT: usize = 80;

const SINKS: &[&str] =
    &["java.io.StringWriter", "java.lang.StringBuilder", "java.lang.StringBuffer", "java.io.ByteArrayOutputStream"];

/// A rebuilt call, followed by the statements that observe it.
pub struct Checked {
    pub sequence: Sequence,
    pub act: usize,
    checks: Vec<(usize, Expected)>,
    /// Observers whose values the trace does not have, such as `toString`.
    summaries: Vec<usize>,
    throws: Option<Type>,
}

/// What a replay has shown.
pub struct Agreement {
    /// Asserts what has held, and still has all observers.
    pub test: TestCase,
    /// How many of the recorded values held, and how many did not.
    pub matches: usize,
    pub differences: usize,
}

struct Walker<'w> {
    operations: &'w Operations<'w>,
    checked: Checked,
    pending: VecDeque<(usize, &'w Value, Option<&'w Value>)>,
}

impl Checked {
    pub fn new(rebuilt: &Rebuilt, calls: &[Call], operations: &Operations) -> Self {
        let (&(target, act), earlier) = rebuilt.calls.split_last().expect("the call itself is always there");
        let call = &calls[target];
        let is_short = |literal: &Literal| literal.as_text().is_none_or(|text| text.len() <= LONGEST_EARLIER_TEXT);
        let earlier = earlier.iter().filter_map(|(call, statement)| {
            Some((*statement, Expected::Literal(calls[*call].result.as_ref()?.literal().filter(is_short)?)))
        });
        let checked = Self {
            sequence: rebuilt.sequence.clone(),
            act,
            checks: earlier.collect(),
            summaries: Vec::new(),
            throws: call.threw.map(|class| operations.catalog.declarable(Type::named(&class))),
        };
        let mut walker = Walker { operations, checked, pending: VecDeque::new() };
        if call.threw.is_none() {
            walker.observe(call);
        }
        walker.checked
    }

    /// Takes a run in which the call ended as recorded. `None` if its plain result is another.
    pub fn compare(self, outcome: &Outcome) -> Option<Agreement> {
        let Self { sequence, act, checks, summaries, throws } = self;
        let (held, failed): (Vec<_>, Vec<_>) = checks
            .into_iter()
            .partition(|(var, expected)| outcome.value(*var).is_some_and(|seen| agrees(expected, seen)));
        if failed.iter().any(|(var, _)| *var == act) {
            return None;
        }
        let (matches, differences) = (held.len(), failed.len());
        let mut expectations = held;
        for var in summaries {
            let expected = match outcome.value(var) {
                Some(exec::Value::Literal(literal)) => Some(Expected::Literal(literal.clone())),
                Some(exec::Value::Object(text)) => text.length.map(Expected::Length),
                None => None,
            };
            let is_news = |expected: &Expected| expectations.iter().all(|(_, known)| known != expected);
            expectations.extend(expected.filter(is_news).map(|expected| (var, expected)));
        }
        expectations.sort_by_key(|(var, _)| *var);
        let assertions = expectations.into_iter().map(|(var, expected)| Assertion::Is(var, expected));
        let assertions = assertions.chain(throws.map(|ty| Assertion::Throws(act, ty))).collect();
        let has_effect = !sequence[act].op.only_reads();
        Some(Agreement {
            test: TestCase { sequence, act, assertions, has_effect, has_timeout: false },
            matches,
            differences,
        })
    }
}

fn agrees(expected: &Expected, seen: &exec::Value) -> bool {
    let object = match seen {
        exec::Value::Literal(literal) => return matches!(expected, Expected::Literal(own) if own == literal),
        exec::Value::Object(object) => object,
    };
    match (expected, &object.content) {
        // The harness tells a long text by its length. JUnit compares the rest before the test is kept.
        (Expected::Literal(Literal::Text(text)), _) => object.class == STRING && object.length == Some(text.len()),
        (Expected::EnumConstant(_, name), Content::EnumConstant(seen)) => name == seen,
        (Expected::Class(ty), Content::Class(seen)) => ty.is(seen),
        (Expected::Elements(elements), Content::Elements(seen)) => {
            elements.len() == seen.len() && elements.iter().zip(seen).all(|(element, seen)| agrees(element, seen))
        }
        (Expected::Length(length), _) => object.length == Some(*length),
        (Expected::SameAs(_), _) => object.twin.is_some(),
        _ => false,
    }
}

impl<'w> Walker<'w> {
    fn observe(&mut self, call: &'w Call) {
        let act = self.checked.act;
        let inputs = self.checked.sequence[act].args.clone();
        let var_at = |position: usize| inputs.get(position)?.var();
        let same_input = call.result.as_ref().and_then(Value::id).and_then(|id| {
            call.inputs().enumerate().find(|(_, input)| input.id() == Some(id)).and_then(|(at, _)| var_at(at))
        });
        let mut touched = Vec::new();
        match (same_input, &call.result) {
            (Some(var), _) => self.checked.checks.push((act, Expected::SameAs(var))),
            (None, Some(result)) => {
                self.pending.push_back((act, result, None));
                touched.extend(result.object().map(|object| (act, object.ty)));
            }
            (None, None) => {}
        }
        let only_reads = self.checked.sequence[act].op.only_reads();
        for (position, after) in call.changed.iter().filter(|_| !only_reads) {
            if let Some(var) = var_at(*position) {
                self.pending.push_back((var, after, call.inputs().nth(*position)));
            }
        }
        let most = self.checked.checks.len() + MOST_CHECKS;
        while let Some((var, value, before)) = self.pending.pop_front().filter(|_| self.checked.checks.len() < most) {
            self.walk(var, value, before);
        }
        if !only_reads && (call.result.is_none() || same_input.is_some()) {
            touched.extend(var_at(0).zip(call.receiver.as_ref().and_then(Value::ty)));
        }
        let sinks = self.checked.sequence[..act].iter().enumerate().map(|(var, statement)| (var, &statement.op));
        let sinks = sinks.filter(|(_, op)| op.is_constructor() && SINKS.iter().any(|sink| op.output.is(sink)));
        touched.extend(sinks.map(|(var, op)| (var, op.output)));
        touched.into_iter().for_each(|(var, ty)| self.summarise(var, ty));
    }

    /// Fields without getters show in `toString`, and what was written shows in its sink.
    fn summarise(&mut self, var: usize, class: Type) {
        let to_string = self.method(class, "toString", &[]);
        let is_telling = to_string.is_some_and(|method| {
            !self.operations.api().is_jdk(method.owner) || SINKS.iter().any(|sink| class.is(sink))
        });
        let seen = self.operations.find(OBJECT, "toString", "()").filter(|_| is_telling);
        let summary = seen.and_then(|method| self.ask(method, var, None));
        self.checked.summaries.extend(summary);
    }

    fn method(&self, ty: Type, name: &str, parameters: &[Type]) -> Option<&'static Member> {
        let members = self.operations.catalog.members(ty);
        let is_it = |member: &&Member| {
            member.kind == MemberKind::Method && member.name == name && member.erased_parameters == parameters
        };
        members.iter().map(|found| found.member).find(is_it)
    }

    fn has_room(&self) -> bool {
        self.checked.sequence.len() + 2 < MOST_STATEMENTS
    }

    fn ask(&mut self, member: &'static Member, var: usize, key: Option<Literal>) -> Option<usize> {
        self.has_room().then_some(())?;
        let inputs = [Arg::Var(var)].into_iter().chain(key.map(Arg::Literal)).collect();
        let statement = self.operations.add(member, inputs, None, &mut self.checked.sequence);
        self.checked.sequence[statement].may_throw = true;
        Some(statement)
    }

    fn ask_by_name(&mut self, var: usize, name: &str, key: Option<(Type, Literal)>) -> Option<usize> {
        let (parameter, key) = key.unzip();
        let method = self.method(self.checked.sequence[var].op.output, name, parameter.as_slice())?;
        self.ask(method, var, key)
    }

    /// The variable, with a cast unless its type is enough.
    fn as_type(&mut self, var: usize, ty: Type, is_enough: bool) -> Option<usize> {
        if is_enough {
            return Some(var);
        }
        let (start, sequence) = (self.has_room().then_some(self.checked.sequence.len())?, &mut self.checked.sequence);
        let cast = self.operations.cast(var, ty, sequence)?;
        sequence[start..].iter_mut().for_each(|statement| statement.may_throw = true);
        Some(cast)
    }

    fn as_class(&mut self, var: usize, class: &'static str) -> Option<usize> {
        let is_one = self.operations.catalog.is_any(self.checked.sequence[var].op.output, &[class]);
        self.as_type(var, Type::named(class), is_one)
    }

    fn spelled(&self, value: &Value) -> Option<Expected> {
        let nameable = |ty: Type| Some(ty).filter(|ty| self.operations.catalog.can_name(*ty));
        match value {
            Value::Enum(class, name) => Some(Expected::EnumConstant(nameable(Type::named(class))?, *name)),
            Value::Class(ty) => nameable(*ty).filter(|ty| ty.class_name().is_some()).map(Expected::Class),
            _ => value.literal().map(Expected::Literal),
        }
    }

    fn expect(&mut self, var: Option<usize>, literal: Literal) {
        self.checked.checks.extend(var.map(|var| (var, Expected::Literal(literal))));
    }

    /// `before` is what the value was when the call began. What has not changed is not checked.
    fn walk(&mut self, var: usize, value: &'w Value, before: Option<&'w Value>) -> Option<()> {
        if let Some(expected) = self.spelled(value) {
            self.checked.checks.push((var, expected));
            return Some(());
        }
        let object = value.object()?;
        let is = |class| self.operations.catalog.is_any(object.ty, &[class]);
        match &object.state {
            State::Fields(fields) => self.fields(var, object, fields, before),
            State::Text(Value::Text(units)) | State::Bytes(Value::Text(units)) if object.ty.component().is_some() => {
                let primitive = object.ty.component()?.primitive()?;
                let elements = units.iter().map(|unit| Value::Integer(primitive, (*unit).into())).collect::<Vec<_>>();
                self.spell_out(var, object.ty, units.len(), &elements).map(drop)
            }
            State::Text(text) if !(is("java.io.Reader") || is("java.util.Date") || is("java.util.Locale")) => {
                let (literal, printed) =
                    (text.literal()?, self.ask(self.operations.find(OBJECT, "toString", "()")?, var, None));
                self.expect(printed, literal);
                Some(())
            }
            State::Elements(size, elements) => self.elements(var, object.ty, *size, elements),
            State::Entries(size, entries) => {
                let map = self.as_class(var, "java.util.Map")?;
                let count = self.ask_by_name(map, "size", None);
                self.expect(count, Literal::Int(*size as i32));
                for (key, value) in entries.iter().take(MOST_WALKED_ENTRIES) {
                    let found = self.ask_by_name(map, "get", Some((Type::object(), key.literal()?)))?;
                    self.pending.push_back((found, value, None));
                }
                Some(())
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
        let all = elements.iter().map(|element| self.spelled(element)).collect::<Option<Vec<_>>>();
        let all = all.filter(|all| all.len() == size && size <= MOST_SPELLED_ELEMENTS);
        let tells_all = all.is_some();
        if let Some(expected) = all.map(Expected::Elements).or(ty.component().map(|_| Expected::Length(size))) {
            let look = self.operations.registry.look(self.checked.sequence[var].op.output);
            self.has_room().then_some(())?;
            self.checked.checks.push((self.checked.sequence.attempt(&look, [Arg::Var(var)]), expected));
        }
        Some(tells_all)
    }

    fn elements(&mut self, var: usize, ty: Type, size: usize, elements: &'w [Value]) -> Option<()> {
        let is_list = self.operations.catalog.is_any(ty, &["java.util.List"]);
        if ty.is("java.util.Optional") {
            let optional = self.as_class(var, "java.util.Optional")?;
            let is_present = self.ask_by_name(optional, "isPresent", None);
            self.expect(is_present, Literal::Boolean(size > 0));
            let (content, found) = (elements.first()?, self.ask_by_name(optional, "get", None)?);
            self.pending.push_back((found, content, None));
            return Some(());
        }
        let var = match ty.component() {
            Some(_) => return self.spell_out(var, ty, size, elements).map(drop),
            None => self.as_class(var, if is_list { "java.util.List" } else { "java.util.Collection" })?,
        };
        if is_list && self.spell_out(var, ty, size, elements)? {
            return Some(());
        }
        let count = self.ask_by_name(var, "size", None);
        self.expect(count, Literal::Int(size as i32));
        for (position, element) in (0..).zip(elements.iter().take(MOST_WALKED_ELEMENTS)) {
            if is_list {
                let found = self.ask_by_name(var, "get", Some((Primitive::Int.into(), Literal::Int(position))))?;
                self.pending.push_back((found, element, None));
            } else {
                let contains = self.ask_by_name(var, "contains", Some((Type::object(), element.literal()?)));
                self.expect(contains, Literal::Boolean(true));
            }
        }
        Some(())
    }

    fn fields(
        &mut self,
        var: usize,
        object: &Object,
        fields: &'w [(crate::api::Name, Value)],
        before: Option<&'w Value>,
    ) -> Option<()> {
        let earlier = |position: usize| before?.parts().get(position).copied();
        let class = self.operations.catalog.declarable(object.ty);
        let changed = fields.iter().enumerate().filter(|(position, (_, value))| earlier(*position) != Some(value));
        let readable: Vec<_> =
            changed.filter_map(|(at, (name, value))| Some((self.getter(class, object.ty, name)?, at, value))).collect();
        let declared = self.checked.sequence[var].op.output;
        let is_enough = readable.iter().all(|(getter, ..)| self.operations.seen_on(declared, getter).is_some());
        let var = self.as_type(var, class, is_enough)?;
        for (getter, position, value) in readable {
            let getter = self.operations.seen_on(self.checked.sequence[var].op.output, getter)?;
            let read = self.ask(getter, var, None)?;
            self.pending.push_back((read, value, earlier(position)));
        }
        Some(())
    }

    /// The public field, or the method that its name and its type show to return the field.
    fn getter(&self, nameable: Type, class: Type, field: &str) -> Option<&'static Member> {
        let api = self.operations.api();
        let mut declared =
            api.supertypes(class).into_iter().filter_map(|ty| api.class_of(ty)).flat_map(|class| &class.members);
        let declared = declared.find(|member| member.kind == MemberKind::Field && member.name == field)?;
        self.operations.public_members(nameable).into_iter().find(|member| {
            member.parameters.is_empty()
                && !member.is_deprecated
                && is_named_after(&member.name, &["get", "is", ""], field)
                && self.operations.catalog.is_assignable(declared.erased_result, member.erased_result)
        })
    }
}
