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
        @param items a table that takes the names, or null => f allows-null args[3]
        @param name the name; null causes an exception =>",
    );
}

#[test]
fn a_null_that_a_function_takes_or_gives_is_not_the_function() {
    let table = "
        @param step a function which takes the old value, or null if none exists, and changes it =>
        @param step a function that yields the new value or null =>
        @param step a function that takes the old value; may be null => f allows-null args[0]
        @param step the function that is applied, or null => f allows-null args[0]";
    for class in [
        "import java.util.function.UnaryOperator; class Cell { DOC void f(UnaryOperator<String> step) {} }",
        "@FunctionalInterface interface Step {} class Cell { DOC void f(Step step) {} }",
    ] {
        check(class, &["--all"], table);
    }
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
        "
        @return the face, from 1 to 6 => roll promises result >= 1 && result <= 6
        @return the face, between 1 and 6 inclusive (this can go out of range) =>
        @return the same angle, but in [0,2*PI] =>
        @return the angle from the positive side of the x axis =>",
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

#[test]
fn parameters_that_are_named_in_english() {
    let class =
        "class Oven { DOC void f(int maxTemp, int numTrays, double p, char first, char last) {} }";
    check(class, &["--all"], "
        @throws E if the maximum temperature is negative => f throws args[0] < 0
        @throws E if the number of trays exceeds the maximum temperature => f throws args[1] > args[0]
        @param p the share of steam in the air \\n@throws E if the share of steam is not in (0, 1] => f throws !(args[2] > 0 && args[2] <= 1)
        @param p the `double` to scale by \\n@throws E if the factor to scale by is zero => f throws args[2] == 0
        @throws E if `first` is greater than `last` => f throws args[3] > args[4]
        @throws E if `first` is not between 0 and 9 => f throws unknown
        @throws E if the number of doors is negative => f throws unknown");
}

#[test]
fn subjects_that_agree_or_differ() {
    let class = "class Plot { DOC void f(double[] x, double[] y, int n, int m) {} }";
    check(class, &["--all"], "
        @throws E if `x` and `y` have different sizes => f throws length(args[0]) != length(args[1])
        @throws E if x and y do not have the same length => f throws length(args[0]) != length(args[1])
        @throws E if the two arrays differ in length => f throws length(args[0]) != length(args[1])
        @throws E if the arrays are not of equal length => f throws length(args[0]) != length(args[1])
        @throws E if the lengths of `x` and `y` do not match => f throws length(args[0]) != length(args[1])
        @throws E if the array lengths are not equal => f throws length(args[0]) != length(args[1])
        @throws E if the length of `x` is different from the length of `y` => f throws length(args[0]) != length(args[1])
        @throws E if `x` does not have the same number of elements as `y` => f throws length(args[0]) != length(args[1])
        @throws E if `n` and `m` are equal => f throws args[2] == args[3]
        @throws E if `n` is not the same as `m` => f throws args[2] != args[3]
        @param y the heights; must have the same length as `x` => f requires length(args[1]) == length(args[0])
        @throws E if `x` and `y` have different signs => f throws unknown
        @throws E if `x` and `y` are different => f throws unknown");
}

#[test]
fn quantifiers_and_counts() {
    let class = "class Plot { DOC void f(Object[] x, Object[] y, int n) {} }";
    check(class, &["--all"], "
        @throws E if either array has zero length => f throws length(args[0]) == 0 || length(args[1]) == 0
        @throws E if any one of the arguments is null => f throws args[0] == null || args[1] == null
        @throws E if both arrays are empty => f throws length(args[0]) == 0 && length(args[1]) == 0
        @throws E if the arrays are null => f throws args[0] == null || args[1] == null
        @throws E if the length of `x` or `y` is less than 2 => f throws length(args[0]) < 2 || length(args[1]) < 2
        @throws E if `x` does not have exactly 4 elements => f throws length(args[0]) != 4
        @throws E if `x` has a length of 1 => f throws length(args[0]) == 1
        @throws E if `x` is not of length `n` => f throws length(args[0]) != args[2]
        @throws E if `x` or one of its elements is null => f throws args[0] == null || containsNull(args[0])
        @throws E if neither array is null or empty => f throws args[0] != null && args[1] != null && length(args[0]) != 0 && length(args[1]) != 0
        @throws E if the `x` array is null => f throws args[0] == null
        @throws E if `y` does not contain any elements => f throws length(args[1]) == 0
        @throws E if all elements of `x` are null => f throws unknown
        @throws E if a negative `n` is given => f throws args[2] < 0");
}

#[test]
fn words_are_matched_to_the_members_that_the_types_have() {
    let class = "class Net { static final int MOST = 64;
        DOC void f(Net other, Knot knot, double slack, Object tag) {}
        double getWeight() {} int getKnotCount() {} boolean containsKnot(Knot knot) {}
        boolean overlaps(Net net) {} boolean isTiedTo(Net net) {} int getAndAddMesh() {} }
        class Knot { boolean isLoose() {} }";
    check(class, &["--all"], "
        @throws E if the weight of `other` is zero => f throws args[0].getWeight() == 0
        @throws E if `other` has a negative weight => f throws args[0].getWeight() < 0
        @throws E if the number of knots in this net is greater than #MOST => f throws receiver.getKnotCount() > 64
        @throws E if `other.getWeight() > getWeight()` => f throws args[0].getWeight() > receiver.getWeight()
        @throws E if this net does not contain the knot => f throws !receiver.containsKnot(args[1])
        @throws E if `knot` is not found in `other` => f throws !args[0].containsKnot(args[1])
        @throws E if the knot is not in this net => f throws !receiver.containsKnot(args[1])
        @throws E if `other` overlaps this net => f throws args[0].overlaps(receiver)
        @throws E if this net is not tied to `other` => f throws !receiver.isTiedTo(args[0])
        @throws E if `knot` is loose => f throws args[1].isLoose()
        @throws E if `slack` is infinite or NaN => f throws Double.isInfinite(args[2]) || Double.isNaN(args[2])
        @throws E if `tag` is not an instance of `String` => f throws !(args[3] instanceof java.lang.String)
        @throws E if `getAndAddMesh() > 0` => f throws unknown
        @throws E if the colour of `other` is null => f throws unknown
        @throws E if the weight is negative => f throws unknown");
}

#[test]
fn qualities_in_the_noun_phrase_of_a_tag() {
    on_method(
        "
        @param n a nonnegative integer => f requires args[0] >= 0
        @param n a strictly positive count of slots => f requires args[0] > 0
        @param name a non-null, non-empty name => f requires args[2] != null && length(args[2]) != 0
        @param n the step (must be positive even when counting down) => f requires args[0] > 0
        @param n the positive end of the scale =>
        @param n positive moves it left =>
        @return the label, guaranteed not to be null => f promises result != null",
    );
}

#[test]
fn results_by_cases() {
    check("class Pick { DOC int f(int a, int b) {} }", &["--all"], "
        @return a if a is greater than b, b otherwise => f promises result == args[0] if args[0] > args[1]; f promises result == args[1] if !(args[0] > args[1])
        @return 1 if `a` is positive; otherwise 0 => f promises result == 1 if args[0] > 0; f promises result == 0 if !(args[0] > 0)
        @return a negative number if `a < b` => f promises result < 0 if args[0] < args[1]
        @return 1 if `a` is prime, 0 otherwise =>
        @return the greater of `a` and `b` if `a` is positive =>
        @return the product `a * b` => f promises result == args[0] * args[1]
        @return a value less than 0 if `a < b` => f promises result < 0 if args[0] < args[1]
        @return the value `0-15` =>
        @return b =>");
    check("class Heap { DOC boolean empty() {} /** The number of items. */ int size() {} }", &["--all"], "
        @return true if the heap is currently empty => empty promises result if receiver.size() == 0
        Tells it. \\n@return whether or not this heap is empty => empty promises result if receiver.size() == 0; empty promises !result if receiver.size() != 0
        Tells it. \\n@return true if this heap is empty => empty promises result if receiver.size() == 0; empty promises !result if receiver.size() != 0
        Drains it. \\n@return true if this heap is empty =>
        @return always false => empty promises !result
        @return true on success =>");
    check(
        "class Pile { DOC static Pile of(Object top) {} boolean isEmpty() {} boolean contains(Object o) {} }",
        &["--all"],
        "
        @return a new, empty pile => of promises result.isEmpty()
        @return a pile containing `top` => of promises result.contains(args[0])
        @return an empty pile or the shared one =>",
    );
}

#[test]
fn what_holds_on_return() {
    on_method("
        Drains it. On return, #size() is 0. => f promises receiver.size() == 0
        Trims it. After this method returns, the size of this box will be at most `max`. => f promises receiver.size() <= args[1]
        Drains it. On return, #size() is 0 unless it is sealed. =>");
}

#[test]
fn a_fixed_result_is_not_inherited() {
    let sources = folder(&[(
        "Base.java",
        "class Base { /** @return false */ boolean isLazy() {} }
        class Lazy extends Base { boolean isLazy() {} }",
    )]);
    let rules = rules(sources.path(), &[".", "--all"]);
    let classes: Vec<_> = rules.iter().map(|rule| &rule["class"]).collect();
    assert_eq!(classes, ["Base"]);
}

#[test]
fn a_claim_in_both_the_description_and_a_tag_is_the_tags() {
    let sources = folder(&[(
        "Bin.java",
        "class Bin { /** {@return the count, at least 1} It is cached. */ int count() {}
        /** Returns the name, never null.\n@return the name, never null */ String name() {} }",
    )]);
    let args = [".", "--all"];
    assert_eq!(
        briefs(sources.path(), &args),
        ["count promises result >= 1", "name promises result != null"]
    );
    assert!(
        rules(sources.path(), &args)
            .iter()
            .all(|rule| rule["origin"] == "return")
    );
}

#[test]
fn the_comment_of_a_record_documents_its_canonical_constructor() {
    let table = "@param low the start, must not be negative => <init> requires !(args[0] < 0)";
    check("DOC record Span(int low, int high) {}", &["--all"], table);
    check(
        "DOC record Span(int low, int high) { Span(int low) {} /** Checks it. */ Span {} }",
        &["--all"],
        table,
    );
}

#[test]
fn an_observer_that_may_mean_something_else_is_not_used() {
    let class =
        "class Gate { DOC boolean admits(Pass pass) {} /** The number of bits of room for values. */ int size() {} }
        class Pass { boolean isValid() {} boolean isComplete() {} }";
    check(
        class,
        &["--all"],
        "
        @return true if `pass` is complete =>
        @throws E if `pass` is not valid => admits throws unknown
        @throws E if this gate is empty => admits throws unknown
        @throws E if this pass is longer than 3 => admits throws unknown",
    );
    check(
        "class Near { DOC boolean f(double a, double b, double slack) {} }",
        &["--all"],
        "@return true if `a` and `b` are equal, false otherwise => f promises result if args[0] == args[1]",
    );
}

#[test]
fn terse_and_roundabout_wordings() {
    on_method("
        @throws E if the item array is empty => f throws length(args[3]) == 0
        @throws E if `name` or `n` is null => f throws args[2] == null
        @throws E if `name` null => f throws args[2] == null
        @throws E if `items` holds one or more null things => f throws unknown
        @throws E if `items` contains one or more null things => f throws containsNull(args[3])
        @throws E if the sum of `n` and `max` exceeds the length of `items` => f throws args[0] + args[1] > length(args[3])
        @throws E if the slot is out of range: `n < 0` => f throws args[0] < 0
        @param n how often; a positive integer => f requires args[0] > 0
        @param n a number greater than 2 => f requires args[0] > 2
        @param n the count of values greater than 2 =>");
    let class = "class Row { DOC int f(Row other, int leastStepCount, int rowNumber) {}
        /** Returns the size of this row. */ int getWidth() {} }";
    check(class, &["--all"], "
        @throws E if `other` is not the same size as `this` row => f throws args[0].getWidth() != receiver.getWidth()
        @throws E if the widths do not match => f throws args[0].getWidth() != receiver.getWidth()
        @throws E if the least number of steps is negative => f throws args[1] < 0
        @throws E if the number of rows is negative => f throws unknown
        @return the largest square less than `rowNumber` => f promises result < args[2]");
    check(
        "class Tray { DOC Object top() {} boolean isEmpty() {} }",
        &["--all"],
        "@return the top, or null if there are no elements => top promises result == null if receiver.isEmpty()",
    );
}

#[test]
fn an_argument_as_the_result() {
    check("class Or { DOC static String f(String text, String spare, int n) {} }", &["--all"], "
        @return `text` itself if it is non-null; otherwise `spare` => f promises result == args[0] if args[0] != null; f promises result == args[1] if args[0] == null
        @return the padding (the empty string if `n` is 0) => f promises length(result) == 0 if args[2] == 0
        @return `text` if it is nonempty; null if it is null or empty => f promises result == args[0] if length(args[0]) != 0; f promises result == null if args[0] == null || length(args[0]) == 0
        @return null if `text` is null, or `spare` if `n` is 0 => f promises result == null if args[0] == null && args[2] != 0; f promises result == args[1] if args[2] == 0 && args[0] != null
        @return text =>");
    check(
        "class Tap { DOC static <S> S f(S sink) {} }",
        &["--all"],
        "
        @return sink => f promises result == args[0]
        @return the sink that was there before =>",
    );
}

#[test]
fn a_template_and_an_item_under_a_case_promise_nothing() {
    on_method(
        r#"
        @return "box" => f promises result == "box"
        @return "name(n)" =>
        Fills it. These rules apply: <ul><li>`n` must be positive.</li></ul> => f requires args[0] > 0
        If it is sealed, these rules apply: <ul><li>`n` must be positive.</li></ul> =>"#,
    );
}

#[test]
fn unsigned_numbers_are_not_in_javas_order() {
    check(
        "class Bits { DOC boolean f(int a, int b) {} }",
        &["--all"],
        r"
        Compares numbers.\n@return true if `a < b` => f promises result if args[0] < args[1]
        Compares unsigned numbers.\n@return true if `a < b` =>
        Compares unsigned numbers. Returns true if `a < b`. =>
        Compares unsigned numbers.\n@throws E if `a` is greater than `b` => f throws unknown
        @param a unsigned\n@param b unsigned\n@return true if `a < b` =>
        Compares unsigned numbers.\n@return true if `a == b` => f promises result if args[0] == args[1]",
    );
    check(
        "class Bits { DOC void f(int[] all, int from, int to) {} }",
        &["--all"],
        r"Sorts unsigned numbers.\n@throws E if `from > to` => f throws args[1] > args[2]",
    );
}
