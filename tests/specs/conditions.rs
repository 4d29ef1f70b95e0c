//! Conditions on arguments, results and exceptions.

use super::{briefs, check, folder, rules};

#[track_caller]
fn on_method(table: &str) {
    let class = "class Box { DOC String f(int n, int max, String name, Object[] items) {}
        int size() {} boolean isEmpty() {} boolean isSealed() {} }";
    check(class, &["--all"], table);
}

#[test]
fn demands_on_arguments() {
    on_method(
        "
        @param n must be positive => f requires args[0] > 0
        @param n the month, from 1 to 12 => f requires args[0] >= 1 && args[0] <= 12
        @param n the slot, which has to lie in [0, 10) => f requires args[0] >= 0 && args[0] < 10
        @param n the start; must be non-negative and less than `max` => f requires args[0] >= 0 && args[0] < args[1]
        @param n the index; must be smaller than #size() => f requires args[0] < receiver.size()
        @param name the name, not null => f requires args[2] != null
        @param name the name (`null` not permitted) => f requires args[2] != null
        @param n must be strictly between 0 and 9 => f requires args[0] > 0 && args[0] < 9
        @param name the name (must not be null or empty) => f requires args[2] != null && length(args[2]) != 0
        @param items the items; must contain at least one element => f requires length(args[3]) >= 1
        Fills it. The box must not be sealed. => f requires !receiver.isSealed()",
    );
}

#[test]
fn a_demand_with_an_exception_is_left_alone() {
    on_method(
        "
        @param n must be positive, or -1 for no limit =>
        @param n the level, from 0 to 9; other values are clamped =>
        @param n the offset, may be negative =>
        @param name must not be null, unless the box is empty =>
        @param items the items, which may contain null =>",
    );
}

#[test]
fn nulls_that_are_allowed() {
    on_method(
        "
        @param name the name, may be null => f allows-null args[2]
        @param name the name, or `null` for none => f allows-null args[2]
        @param name the name; null means the default => f allows-null args[2]
        @param name the name; null causes an exception =>",
    );
}

#[test]
fn exceptions_and_their_conditions() {
    on_method("
        @throws E if `name` or `items` is null => f throws args[2] == null || args[3] == null
        @throws E if the specified name is null or empty => f throws args[2] == null || length(args[2]) == 0
        @throws E if `n` is not between 0 and 1,000 => f throws !(args[0] >= 0 && args[0] <= 1000)
        @throws E if n &lt; 0, or if `n` is greater than the length of `items` => f throws args[0] < 0 || args[0] > length(args[3])
        @throws E if the index is out of range (`n < 0 || n >= size()`) => f throws args[0] < 0 || args[0] >= receiver.size()
        @throws E unless `n` is positive => f throws !(args[0] > 0)
        @throws E if `items` contains a null element => f throws containsNull(args[3])
        @throws E if this box is empty => f throws receiver.isEmpty()
        @throws E always => f throws true");
}

#[test]
fn what_is_hedged_or_not_understood_is_unknown() {
    on_method(
        "
        @throws E if the disk is full => f throws unknown
        @throws E => f throws unknown
        @throws E if `name` is null or malformed => f throws args[2] == null || unknown
        @throws E if `name` is null and this box does not permit nulls => f throws args[2] == null && unknown
        @throws E if `name` is null (optional) => f throws args[2] == null && unknown
        @throws E may be thrown if `n` is negative => f throws args[0] < 0 && unknown
        @throws E if the first letter of `name` is null => f throws unknown
        @throws E if `name == 0` => f throws unknown",
    );
}

#[test]
fn promises_about_results() {
    on_method("
        @return the label, never `null` => f promises result != null
        Finds it. Never returns null. => f promises result != null
        @return the label, or null if `name` is null => f promises result == null if args[2] == null
        Returns the label, or the empty string if this box is empty. => f promises length(result) == 0 if receiver.isEmpty()
        @return the label, or null if there is none =>
        Drains it. #size() is then 0. => f promises receiver.size() == 0");
    check(
        "class Dice { DOC int roll() {} }",
        &["--all"],
        "@return the face, from 1 to 6 => roll promises result >= 1 && result <= 6",
    );
}

/// <https://github.com/albertogoffi/toradocu/issues/83>
#[test]
fn otherwise_gives_both_branches_or_neither() {
    check("class Sign { DOC boolean f(int n) {} }", &["--all"], "
        @return true if n is positive, false otherwise => f promises result if args[0] > 0; f promises !result if !(args[0] > 0)
        @return true if n is prime, false otherwise =>");
}

/// <https://github.com/albertogoffi/toradocu/issues/201>
#[test]
fn exceptions_are_qualified_and_a_type_variable_stands_for_its_bound() {
    let source = "import java.io.IOException; class Maybe { /**\n@throws X if empty\n@throws IOException on failure\n*/
        <X extends Throwable> Object get(java.util.function.Supplier<X> s) throws X {} }";
    let sources = folder(&[("Maybe.java", source)]);
    let exceptions: Vec<_> = rules(sources.path(), &[".", "--all"])
        .iter()
        .map(|rule| rule["exception"].clone())
        .collect();
    assert_eq!(exceptions, ["java.lang.Throwable", "java.io.IOException"]);
    assert!(
        super::run(sources.path(), &[".", "--all"])
            .stderr
            .is_empty()
    );
}

#[test]
fn nullness_annotations_and_their_defaults() {
    let sources = folder(&[
        ("m/module-info.java", "@NullMarked module m {}"),
        (
            "m/a/A.java",
            "package a; import org.jspecify.annotations.*; class A<T> { String f(@Nullable String s, T t, int n) {}
            void g(@Nullable String[] elements, String @Nullable [] array) {} @NullUnmarked void h(String s) {} }",
        ),
        ("b/package-info.java", "@ParametersAreNonnullByDefault package b;"),
        ("b/B.java", "package b; class B { String p(String s) {} public boolean equals(Object other) {} }"),
        (
            "c/C.java",
            "package c; class C { @Nonnull String q(String s) {} @NullMarked class D { void r(String s) {} } }",
        ),
    ]);
    let expected = [
        "f allows-null args[0]",
        "f promises result != null",
        "g requires args[0] != null",
        "g allows-null args[1]",
        "p requires args[0] != null",
        "q promises result != null",
        "r requires args[0] != null",
    ];
    assert_eq!(briefs(sources.path(), &[".", "--all"]), expected);
    assert_eq!(briefs(sources.path(), &["."]), [""; 0]);
}

#[test]
fn a_container_that_refuses_changes() {
    check(
        "DOC public class Frozen { public boolean isEmpty() {} public void clear() {} public int size() {} }",
        &["--all"],
        "
        Attempts to modify it will result in an UnsupportedOperationException. => clear throws !receiver.isEmpty() || unknown
        Attempts to modify it while it is read will result in an IllegalStateException. =>",
    );
}

#[test]
fn only_a_final_state_tells_that_something_has_never_happened() {
    check(
        "public class Run { DOC public int time() {} public boolean isStarted() {} public boolean isClosed() {} }",
        &["--all"],
        "
        @throws IllegalStateException if this run has been closed => time throws receiver.isClosed()
        @throws IllegalStateException if this run has not been started => time throws !(receiver.isStarted() || unknown)",
    );
}
