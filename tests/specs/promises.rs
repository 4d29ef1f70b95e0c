//! Promises whose breach throws nothing.

use super::{briefs, check, folder, refusal};

#[track_caller]
fn on(class: &str, table: &str) {
    check(class, &["--all"], table);
}

#[test]
fn purity_and_aliasing() {
    on(
        "class Shelf { DOC List<String> pick(int[] wanted, List<String> seen) {} }",
        "
        This shelf is not modified. => pick unchanged
        The `wanted` array is not modified. => pick unchanged args[0]
        @param seen the titles so far; not modified => pick unchanged args[1]
        @return a snapshot of the titles => pick copy
        @return an unmodifiable, live view of the titles => pick view; pick unmodifiable
        @return a copy of the titles. The internal list may be returned instead of a copy. =>
        Returns a live view of the titles. It is really a snapshot. =>
        Do not modify the result. =>",
    );
}

#[test]
fn the_shape_of_a_result() {
    on(
        "class Days { DOC int[] busy(int[] all, int limit) {} }",
        "
        @return the days in ascending order, without duplicates => busy ascending; busy distinct
        @return an array of the same length as `all` => busy promises length(result) == length(args[0])
        @param limit the maximum length of the result => busy promises length(result) <= args[1] || args[1] <= 0
        @return the days, sorted by their load =>",
    );
}

#[test]
fn equivalences() {
    on(
        "class Pen { DOC void draw(String text) {} void draw(String text, boolean bold) {}
            void write(String line) {} void mark(char sign) {} boolean isDry() {} }",
        "
        Equivalent to `draw(text, false)`. => draw equivalent receiver.draw(args[0], false)
        An alias of #write(String). => draw equivalent receiver.write(args[0])
        Same as #draw(String,boolean) with `bold` set to true. => draw equivalent receiver.draw(args[0], true)
        @deprecated use #write instead => draw equivalent receiver.write(args[0])
        If the pen is dry, this is the same as `write(text)`. => draw equivalent receiver.write(args[0]) if receiver.isDry()
        Same as `write(text)`, except that blanks are dropped. =>
        Like #draw(String,boolean), but not bold. => draw equivalent receiver.draw(args[0], false)
        Equivalent to `write(\"x\")`. =>",
    );
    on(
        "class Bag { DOC void addAll(List<String> all) {} void add(String one) {} }",
        "Has the same effect as calling #add(String) for each element. => addAll equivalent for (var element : args[0]) receiver.add(element);",
    );
}

#[test]
fn a_number_in_a_sentence_may_have_a_sign_or_quotes() {
    on(
        "class Tape { DOC void mark() {} void mark(int limit) {} }",
        "
        Same as calling #mark(int) with -1. => mark equivalent receiver.mark(-1)
        Same as calling #mark(int) with the limit '0'. => mark equivalent receiver.mark(0)",
    );
}

#[test]
fn a_round_trip_stands_on_the_member_that_writes() {
    let found = |source: &str| briefs(folder(&[("Id.java", source)]).path(), &[".", "--all"]);
    let trip = ["format round-trip Id.parse(result)"];
    let class = |format: &str, parse: &str| {
        format!(
            "class Id {{ /** {format} */ String format() {{}} /** {parse} */ static Id parse(String text) {{}} }}"
        )
    };
    assert_eq!(found(&class("", "The inverse of {@link #format()}.")), trip);
    assert_eq!(found(&class("The inverse of {@link #parse}.", "")), trip);
    assert_eq!(
        found(&class("The text can be read back by {@link #parse}.", "")),
        trip
    );
}

#[test]
fn a_round_trip_stands_on_the_one_constructor_that_is_named() {
    on(
        "class Box { Box(int n) {} Box() {} DOC int unwrap() {} }",
        "The inverse of #Box(int). => <init> round-trip args[0] result.unwrap()",
    );
}

#[test]
fn algebra() {
    on(
        "class Tags { DOC void drop(String tag) {} boolean contains(String tag) {} }",
        "
        This method is idempotent. => drop idempotent
        Removes all elements with the given tag from this set. =>
        Has no effect if the tag is not in this set. => drop unchanged if !receiver.contains(args[0])
        Does nothing if the moon is full. =>",
    );
}

#[test]
fn worked_examples() {
    let source = r#"class Roman {
        /**
         * Spells a number. For example, {@code Roman.of(4)} gives {@code "IV"}.
         * <pre>
         * of(9)       = "IX"
         * Roman.of(*) = ""
         * int ten = 10;
         * of(ten);  // returns "X"
         * </pre>
         */
        static String of(int number) {}
        /** <pre>digits([1, 2]) -&gt; [2, 1]</pre> */
        static int[] digits(int[] all) {}
    }"#;
    assert_eq!(
        briefs(folder(&[("Roman.java", source)]).path(), &[".", "--all"]),
        [
            r#"of example Roman.of(4) "IV""#,
            r#"of example Roman.of(9) "IX""#,
            r#"of example int ten = 10; return Roman.of(ten); "X""#,
            "digits example Roman.digits(new int[] {1, 2}) new java.lang.Object[] {2, 1}",
        ]
    );
}

#[test]
fn users_write_promises_and_switch_them_off() {
    let source =
        "class Bag { /** Returns a copy of the items. */ List<String> items() {} int size() {} }";
    let with = |config: &str| folder(&[("Bag.java", source), ("callmemaybe.toml", config)]);
    let size = "[[rule]]\nmember = 'Bag#size()'\nrelation = 'equivalent'\n";
    let own = with(&format!(
        "[[ignore]]\nmember = 'Bag#*'\nrelation = 'copy'\n{size}code = 'receiver.items().size()'"
    ));
    assert_eq!(
        briefs(own.path(), &[".", "--all"]),
        ["size equivalent receiver.items().size()"]
    );
    for (rest, complaint) in [
        ("", "needs the key `code`"),
        ("code = 'f('", "neither an expression nor statements"),
        ("code = 'args[0]'", "there is no `args[0]`"),
    ] {
        let message = refusal(with(&format!("{size}{rest}")).path(), &[".", "--all"]);
        assert!(message.contains(complaint), "{message}");
    }
}
