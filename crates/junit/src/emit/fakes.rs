//! The helpers that stand in for Mockito in a project without it. Installed tests have copies, so
//! one that has to change gets a new name.

use model::sequence::{
    DefaultAnswer, FAKE_ARGUMENT, FAKE_CALLS, FAKE_ECHOES, FAKE_MAKER, FAKE_RETURNS, FAKE_THROWS,
    default_answers,
};

use super::imports::Imports;
use super::literal::literal;

const STUB_DEFAULT: &str = "stubDefault";

/// `{a.B}` stands for a class's name as the file spells it.
const HELPERS: [(&str, &str); 7] = [
    (FAKE_MAKER, "private static <T> T fake({java.lang.Class}<T> type) {
    return type.cast({java.lang.reflect.Proxy}.newProxyInstance(
            type.getClassLoader(), new {java.lang.Class}<?>[] {type}, new FakeHandler()));
}"),
    (FAKE_RETURNS, "private static void fakeReturns({java.lang.Object} target, {java.lang.String} method, {java.lang.Object} first, {java.lang.Object}... later) {
    {java.util.List}<{java.lang.Object}> turns = new {java.util.ArrayList}<>({java.util.Arrays}.asList(later));
    turns.add(0, first);
    FakeHandler.of(target).replies.put(method, (x, y, args) -> turns.size() > 1 ? turns.remove(0) : turns.get(0));
}"),
    (FAKE_THROWS, "private static void fakeThrows({java.lang.Object} target, {java.lang.String} method, {java.lang.Throwable} failure) {
    FakeHandler.of(target).replies.put(method, (x, y, args) -> {
        throw failure;
    });
}"),
    (FAKE_ECHOES, "private static void fakeEchoes({java.lang.Object} target, {java.lang.String} method, int position) {
    FakeHandler.of(target).replies.put(method, (x, y, args) -> args[position]);
}"),
    (FAKE_CALLS, "private static int fakeCalls({java.lang.Object} target, {java.lang.String} method) {
    return FakeHandler.of(target).callsOf(method).size();
}"),
    (FAKE_ARGUMENT, "@{java.lang.SuppressWarnings}(\"unchecked\")
private static <T> T fakeArgument({java.lang.Object} target, {java.lang.String} method, int position) {
    {java.util.List}<{java.lang.Object}[]> calls = FakeHandler.of(target).callsOf(method);
    assertFalse(calls.isEmpty());
    return (T) calls.get(calls.size() - 1)[position];
}"),
    ("FakeHandler", "// Notes each call, and does what the test has said, or else returns something empty.
private static final class FakeHandler implements {java.lang.reflect.InvocationHandler} {
    private final {java.util.Map}<{java.lang.String}, {java.lang.reflect.InvocationHandler}> replies = new {java.util.HashMap}<>();
    private final {java.util.Map}<{java.lang.String}, {java.util.List}<{java.lang.Object}[]>> calls = new {java.util.HashMap}<>();

    static FakeHandler of({java.lang.Object} target) {
        return (FakeHandler) {java.lang.reflect.Proxy}.getInvocationHandler(target);
    }

    synchronized {java.util.List}<{java.lang.Object}[]> callsOf({java.lang.String} method) {
        return calls.computeIfAbsent(method, name -> new {java.util.Vector}<>());
    }

    @{java.lang.Override}
    public {java.lang.Object} invoke({java.lang.Object} target, {java.lang.reflect.Method} method, {java.lang.Object}[] args) throws {java.lang.Throwable} {
        if (method.getDeclaringClass() == {java.lang.Object}.class) {
            switch (method.getName()) {
                case \"equals\": return target == args[0];
                case \"hashCode\": return {java.lang.System}.identityHashCode(target);
                default: return \"mock\";
            }
        }
        callsOf(method.getName()).add(args);
        if (replies.containsKey(method.getName())) {
            return replies.get(method.getName()).invoke(target, method, args);
        }
        {java.lang.Class}<?> type = method.getReturnType();
        if (type.isPrimitive() && type != void.class) {
            return {java.lang.reflect.Array}.get({java.lang.reflect.Array}.newInstance(type, 1), 0);
        }
        return stubDefault(type);
    }
}"),
];

pub fn offer(imports: &mut Imports) {
    for (name, source) in HELPERS {
        imports.helper(name, source);
    }
    imports.helper(STUB_DEFAULT, &stub_default());
}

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
