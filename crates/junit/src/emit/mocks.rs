//! Spells mocks and injections: in the words of Mockito and Spring where the project has them, and
//! else through helpers.

use java::api::{Member, Type};
use model::sequence::{
    Action, Arg, DefaultAnswer, FIELD_SETTER, STUB_CALLS, STUB_MAKER, STUB_RETURNS, Statement,
    default_answers,
};

use super::calls::{Context, Speller};
use super::literal::literal;

const STUB_CLASS: &str = "StubHandler";
const STUB_DEFAULT: &str = "stubDefault";

/// `{a.B}` stands for a class's name as the file spells it.
const STUB: [(&str, &str); 4] = [
    (
        STUB_MAKER,
        "private static <T> T stub({java.lang.Class}<T> type) {
    return type.cast({java.lang.reflect.Proxy}.newProxyInstance(
            type.getClassLoader(), new {java.lang.Class}<?>[] {type}, new StubHandler()));
}",
    ),
    (
        STUB_RETURNS,
        "private static void stubReturns({java.lang.Object} stub, {java.lang.String} method, {java.lang.Object} answer) {
    ((StubHandler) {java.lang.reflect.Proxy}.getInvocationHandler(stub)).answers.put(method, answer);
}",
    ),
    (
        STUB_CALLS,
        "private static int stubCalls({java.lang.Object} stub, {java.lang.String} method) {
    StubHandler handler = (StubHandler) {java.lang.reflect.Proxy}.getInvocationHandler(stub);
    return {java.util.Collections}.frequency(handler.calls, method);
}",
    ),
    (
        STUB_CLASS,
        "// Notes each call, and returns what the test has said, or else something empty.
private static final class StubHandler implements {java.lang.reflect.InvocationHandler} {
    private final {java.util.Map}<{java.lang.String}, {java.lang.Object}> answers = new {java.util.HashMap}<>();
    private final {java.util.List}<{java.lang.String}> calls = new {java.util.ArrayList}<>();

    @{java.lang.Override}
    public {java.lang.Object} invoke({java.lang.Object} stub, {java.lang.reflect.Method} method, {java.lang.Object}[] args) {
        if (method.getDeclaringClass() == {java.lang.Object}.class) {
            switch (method.getName()) {
                case \"equals\": return stub == args[0];
                case \"hashCode\": return {java.lang.System}.identityHashCode(stub);
                default: return \"mock\";
            }
        }
        calls.add(method.getName());
        {java.lang.Class}<?> type = method.getReturnType();
        if (answers.containsKey(method.getName()) || type == void.class) {
            return answers.get(method.getName());
        }
        if (type.isPrimitive()) {
            return {java.lang.reflect.Array}.get({java.lang.reflect.Array}.newInstance(type, 1), 0);
        }
        return stubDefault(type);
    }
}",
    ),
];

/// A helper that gives the [`default_answers`]. Its classes have their full names, so that they
/// take no simple name from the tests.
fn stub_default() -> String {
    let mut cases = String::new();
    for (ty, answer) in default_answers() {
        let value = match answer {
            DefaultAnswer::Literal(zero) => literal(&zero, &mut str::to_owned),
            DefaultAnswer::New(class) => format!("new {class}<>()"),
            DefaultAnswer::Factory(method) => format!("{ty}.{method}()"),
            DefaultAnswer::Constant(field) => format!("{ty}.{field}"),
        };
        cases += &format!("        case \"{ty}\": return {value};\n");
    }
    format!(
        "private static {{java.lang.Object}} {STUB_DEFAULT}({{java.lang.Class}}<?> type) {{
    switch (type.getName()) {{
{cases}        default: return null;
    }}
}}"
    )
}

const SPRING_FIELDS: &str = "org.springframework.test.util.ReflectionTestUtils";

const SET_FIELD: &str = "// Sets a field as the framework would.
private static void setField({java.lang.Object} target, {java.lang.String} name, {java.lang.Object} value) {
    for ({java.lang.Class}<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
        try {
            {java.lang.reflect.Field} field = type.getDeclaredField(name);
            field.setAccessible(true);
            field.set(target, value);
            return;
        } catch ({java.lang.ReflectiveOperationException} inherited) {
            // It may be a superclass's.
        }
    }
    throw new {java.lang.IllegalArgumentException}(name);
}";

impl Speller<'_, '_> {
    /// The write of a field that the test cannot assign to.
    pub fn injection(&mut self, statement: &Statement, field: &Member) -> String {
        if self.catalog.api.class(SPRING_FIELDS.into()).is_some() {
            self.imports.member(SPRING_FIELDS, FIELD_SETTER);
        } else {
            self.imports.helper(FIELD_SETTER, SET_FIELD);
        }
        let [target, value] =
            [0, 1].map(|position| self.arg(&statement.args[position], Context::Free));
        format!("{FIELD_SETTER}({target}, \"{}\", {value})", field.name)
    }

    /// Takes a statement that makes a mock, gives it an answer, or counts its calls.
    pub fn mocking(&mut self, statement: &Statement) -> String {
        let uses_mockito = self.catalog.has_mockito();
        if !uses_mockito {
            for (name, source) in STUB {
                self.imports.helper(name, source);
            }
            self.imports.helper(STUB_DEFAULT, &stub_default());
        }
        let mock = statement
            .args
            .first()
            .map(|mock| self.arg(mock, Context::Free))
            .unwrap_or_default();
        match &statement.op.action {
            Action::Answer(member) if uses_mockito => {
                let when = self.imports.member("org.mockito.Mockito", "when");
                let call = self.any_call(statement, member);
                format!(
                    "{when}({mock}.{call}).thenReturn({})",
                    self.arg(&statement.args[1], Context::Typed)
                )
            }
            Action::Answer(member) => {
                format!(
                    "{STUB_RETURNS}({mock}, \"{}\", {})",
                    member.name,
                    self.arg(&statement.args[1], Context::Free)
                )
            }
            Action::Calls(member) => format!("{STUB_CALLS}({mock}, \"{}\")", member.name),
            _ => {
                let maker = if uses_mockito {
                    self.imports.member("org.mockito.Mockito", "mock")
                } else {
                    STUB_MAKER
                };
                format!(
                    "{maker}({}.class)",
                    self.imports.ty(statement.op.output.erased())
                )
            }
        }
    }

    /// Mockito's `verify`, if the argument counts the calls of one of its mocks.
    pub fn verification(&mut self, count: &Arg, expected: i64) -> Option<String> {
        let statement = &self.sequence[count.var()?];
        let Action::Calls(member) = statement.op.action else {
            return None;
        };
        if !self.catalog.has_mockito() {
            return None;
        }
        let mode = match expected {
            1 => String::new(),
            0 => format!(
                ", {}()",
                self.imports.member("org.mockito.Mockito", "never")
            ),
            _ => format!(
                ", {}({expected})",
                self.imports.member("org.mockito.Mockito", "times")
            ),
        };
        let verify = self.imports.member("org.mockito.Mockito", "verify");
        let mock = self.arg(&statement.args[0], Context::Free);
        Some(format!(
            "{verify}({mock}{mode}).{};",
            self.any_call(statement, member)
        ))
    }

    /// The call with a matcher for each argument. Only an overload needs them to name their types.
    fn any_call(&mut self, statement: &Statement, member: &'static Member) -> String {
        let members = self.catalog.members(statement.op.inputs[0]);
        let namesakes = members.iter().filter(|found| {
            (found.member.name, found.member.parameters.len())
                == (member.name, member.parameters.len())
        });
        let is_overloaded = namesakes.count() > 1;
        let seen = self
            .catalog
            .methods(statement.op.inputs[0])
            .iter()
            .find(|op| op.member().is_some_and(|own| own.key() == member.key()))
            .cloned();
        let matcher = |ty: &Type| {
            let name = match ty.primitive().map(|primitive| primitive.keyword()) {
                Some(keyword) => format!("any{}{}", keyword[..1].to_uppercase(), &keyword[1..]),
                None => if is_overloaded { "nullable" } else { "any" }.into(),
            };
            let class = if name == "nullable" {
                format!("{}.class", self.imports.ty(ty.erased()))
            } else {
                String::new()
            };
            format!(
                "{}({class})",
                self.imports.member("org.mockito.ArgumentMatchers", &name)
            )
        };
        let parameters = seen
            .as_ref()
            .map_or(&member.erased_parameters[..], |op| op.parameters());
        format!(
            "{}({})",
            member.name,
            parameters
                .iter()
                .map(matcher)
                .collect::<Vec<_>>()
                .join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stub_has_a_case_for_each_default_answer() {
        let source = stub_default();
        assert_eq!(source.matches("case ").count(), default_answers().len());
        for case in [
            r#""java.lang.Long": return 0L;"#,
            r#""java.util.SortedSet": return new java.util.TreeSet<>();"#,
            r#""java.util.Optional": return java.util.Optional.empty();"#,
            r#""java.time.Duration": return java.time.Duration.ZERO;"#,
        ] {
            assert!(source.contains(case), "{source}");
        }
    }
}
