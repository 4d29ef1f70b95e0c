//! The names and the shape of printed tests.

use model::sequence::{Assertion, Branch, Catalog, Policy, Scope, TestCase};

use super::{Junit, Library, Printer, Style, TestFile, TestMethod, named};
use crate::reader::read_loosely;

const STYLE: Style = Style {
    junit: Junit::Four,
    library: Library::Junit,
    has_assert_throws: true,
    release: 17,
};
const TILL: &str = "class Till { Till(); static int count(String); int take(int); void open(); void lock(); boolean isOpen(); void watch(Bell); java.math.BigDecimal round(java.math.BigDecimal); static String tail(String); String pay(Card); String pay(Cash); }";

const BELL: &str = "interface Bell { void ring(); void stop(); }";

fn with_tests<T>(bodies: &[&str], work: impl FnOnce(&Catalog, Vec<TestCase>) -> T) -> T {
    let (api, policy) = (
        java::testing::api(&[
            TILL,
            "class Card { Card(); }",
            "class Cash { Cash(); }",
            BELL,
        ]),
        Policy::default(),
    );
    let scope = Scope {
        package: "p".into(),
    };
    let catalog = Catalog::new(&api, scope, &policy);
    let read = |body: &&str| {
        let (readings, skips) = read_loosely(&catalog, &format!("void test() {{ {body} }}"));
        assert!(skips.is_empty(), "{skips:?}");
        let mut test = readings[0].test_case();
        if let Some(Assertion::Says(_, message)) = test.assertions.last() {
            test.message = Some(message.clone());
        }
        test
    };
    work(&catalog, bodies.iter().map(read).collect())
}

/// Each method's best name, and the number of its assertions.
fn methods(bodies: &[&str]) -> Vec<(String, usize)> {
    with_tests(bodies, |catalog, tests| {
        let mut printer = Printer::new(catalog, STYLE);
        let printed = tests.iter().map(|test| (test, printer.test(test)));
        let checks =
            |method: &TestMethod| method.lines.iter().filter(|line| line.is_assertion).count();
        let all = named(printed, "p.Till").into_iter();
        all.map(|one| (one.names[0].clone(), checks(&one.method)))
            .collect()
    })
}

#[test]
fn tests_that_differ_only_in_values_become_one() {
    let bodies = [
        r#"assertEquals(5, Till.count("ab"));"#,
        r#"assertEquals(7, Till.count("a,b"));"#,
        r#"assertEquals(9, Till.count("a;b"));"#,
    ];
    assert_eq!(methods(&bodies), [("countReturnsExpectedValue".into(), 3)]);
    assert_eq!(
        methods(&bodies[..2]),
        [
            ("countReturnsFive".into(), 1),
            ("countReturnsSeven".into(), 1)
        ]
    );
}

#[test]
fn calls_that_change_their_object_stay_apart_and_say_how_they_differ() {
    let bodies = [
        "Till t = new Till(); t.open(); assertEquals(5, t.take(5));",
        "Till t = new Till(); t.lock(); t.open(); assertEquals(5, t.take(5));",
    ];
    assert_eq!(
        methods(&bodies),
        [
            ("takeReturnsFiveAfterOpen".into(), 1),
            ("takeReturnsFiveAfterOpenAndLock".into(), 1)
        ]
    );
}

#[test]
fn a_call_that_is_repeated_is_named_once() {
    let bodies = [
        "Till t = new Till(); t.open(); assertEquals(5, t.take(5));",
        "Till t = new Till(); t.open(); t.open(); assertEquals(5, t.take(5));",
    ];
    assert_eq!(methods(&bodies)[1].0, "takeReturnsFiveAfterOpenTwoTimes");
}

#[test]
fn a_state_that_stays_false_is_not_said_to_be_kept() {
    let body = "Till t = new Till(); t.lock(); assertFalse(t.isOpen());";
    let name = with_tests(&[body], |_, tests| {
        super::effect(&TestCase {
            act: 1,
            ..tests[0].clone()
        })
    });
    assert_eq!(name, "LeavesItNotOpen");
}

#[test]
fn a_test_is_named_after_the_condition_that_its_siblings_do_not_meet() {
    let bodies = [
        "assertEquals(5, new Till().take(5));",
        "assertEquals(0, new Till().take(9));",
    ];
    let names = with_tests(&bodies, |catalog, mut tests| {
        for (test, last) in tests
            .iter_mut()
            .zip(["amount <= this.cash", "amount > this.cash"])
        {
            let branch = |condition: &str| Branch {
                condition: condition.into(),
                is_near: true,
            };
            test.branches = vec![branch("!this.closed"), branch(last)];
        }
        let mut printer = Printer::new(catalog, STYLE);
        let printed = tests.iter().map(|test| (test, printer.test(test)));
        Vec::from_iter(
            named(printed, "p.Till")
                .into_iter()
                .map(|one| one.names[0].clone()),
        )
    });
    assert_eq!(
        names,
        [
            "takeReturnsFiveWhenAmountIsAtMostCash",
            "takeReturnsZeroWhenAmountExceedsCash"
        ]
    );
}

/// The class, on one line.
fn class_of(bodies: &[&str]) -> String {
    with_tests(bodies, |catalog, tests| {
        let mut printer = Printer::new(catalog, STYLE);
        let fields = printer.fields_for(&Vec::from_iter(&tests));
        let mut file = printer.file("TillTest".into(), String::new());
        let printed: Vec<_> = tests
            .iter()
            .map(|test| (test, printer.test_with(test, &fields)))
            .collect();
        for one in named(printed, "p.Till") {
            file.add(one.method, &one.names);
        }
        printer.finish([&mut file]);
        fields.declare_in(&mut file);
        Vec::from_iter(file.render().text.split_whitespace()).join(" ")
    })
}

#[test]
fn an_object_that_three_tests_make_becomes_a_field_and_calls_that_change_it_stay_apart() {
    let take =
        |amount: i32| format!("Till till = new Till(); assertEquals(7, till.take({amount}));");
    let bodies = [take(4), take(5), take(6)];
    let class = class_of(&Vec::from_iter(bodies.iter().map(String::as_str)));
    assert_eq!(class.matches("new Till()").count(), 1, "{class}");
    assert!(
        class.contains("private final Till till = new Till();"),
        "{class}"
    );
    assert_eq!(class.matches("@Test").count(), 3, "{class}");
    assert!(!class_of(&[&bodies[0], &bodies[1]]).contains("private"));
}

#[test]
fn an_anonymous_class_that_three_tests_need_is_written_once() {
    let watch = |call: &str| {
        let bell = "new Bell() { public void ring() {} public void stop() {} }";
        format!("Till till = new Till(); till.{call}; Bell bell = {bell}; till.watch(bell);")
    };
    let bodies = [watch("open()"), watch("lock()"), watch("take(1)")];
    let class = class_of(&Vec::from_iter(bodies.iter().map(String::as_str)));
    assert_eq!(class.matches("new Bell()").count(), 1, "{class}");
    assert_eq!(class.matches("till.watch(bell);").count(), 3, "{class}");
}

#[test]
fn a_value_that_comes_back_has_to_be_equal_and_not_the_same() {
    let class = class_of(&[
        r#"java.math.BigDecimal sum = new java.math.BigDecimal("2"); assertSame(sum, new Till().round(sum));"#,
    ]);
    assert!(class.contains("assertEquals(sum, "), "{class}");
}

#[test]
fn a_piece_of_the_input_is_no_word_for_a_name() {
    let name = |result: &str| {
        let body = format!(r#"assertEquals("{result}", Till.tail("hello"));"#);
        methods(&[&body]).remove(0).0
    };
    assert_eq!(name("llo"), "tailReturnsEndOfInput");
    assert_eq!(name("hel"), "tailReturnsStartOfInput");
    assert_eq!(name("none"), "tailReturnsNone");
}

#[test]
fn a_noun_keeps_its_initial() {
    let noun = |class| super::results::noun(java::api::Type::named(class));
    assert_eq!(noun("p.IPv6Address"), "IPv6Address");
    assert_eq!(noun("p.MutableLinkedList"), "LinkedList");
}

#[test]
fn each_of_two_overloads_is_named() {
    let pay = |with: &str| format!(r#"assertEquals("paid", new Till().pay(new {with}()));"#);
    let names = methods(&[&pay("Card"), &pay("Cash")]);
    assert_eq!(
        [&names[0].0, &names[1].0],
        ["payReturnsPaidUsingCard", "payReturnsPaidUsingCash"]
    );
}

fn refusal(message: &str) -> String {
    format!(
        "Till t = new Till(); Exception e = assertThrows(IllegalStateException.class, () -> t.take(9)); \
         assertEquals(\"{message}\", e.getMessage());"
    )
}

#[test]
fn a_refusal_is_named_after_its_message() {
    assert_eq!(
        methods(&[
            &refusal("The amount must be <= 0: 9"),
            &refusal("Closed till")
        ]),
        [
            ("takeThrowsBecauseAmountMustBeAtMostZero".into(), 2),
            ("takeThrowsForClosedTill".into(), 2)
        ]
    );
}

#[test]
fn a_message_is_asserted_on_the_exception_that_was_caught() {
    let body = with_tests(&[&refusal("closed")], |catalog, tests| {
        Printer::new(catalog, STYLE).test(&tests[0]).body()
    });
    assert!(
        body.contains("IllegalStateException thrown = assertThrows("),
        "{body}"
    );
    assert!(
        body.ends_with(r#"assertEquals("closed", thrown.getMessage());"#),
        "{body}"
    );
}

#[test]
fn assertions_are_spelled_with_the_library_of_the_project() {
    let last_line = |body: &str, library| {
        let printed = with_tests(&[body], |catalog, tests| {
            Printer::new(catalog, Style { library, ..STYLE }).test(&tests[0])
        });
        printed.lines.last().unwrap().text.clone()
    };
    let count = r#"assertEquals(5, Till.count("a"));"#;
    assert_eq!(
        [Library::Truth, Library::Hamcrest].map(|library| last_line(count, library)),
        [
            r#"assertThat(Till.count("a")).isEqualTo(5);"#,
            r#"assertThat(Till.count("a"), is(5));"#
        ]
    );
    assert_eq!(
        last_line(&refusal("closed"), Library::AssertJ),
        r#"assertThatThrownBy(() -> t.take(9)).isInstanceOf(IllegalStateException.class).hasMessage("closed");"#
    );
}

#[test]
fn a_catch_leaves_the_other_checked_exceptions_to_be_declared() {
    let declared = |exception: &str, has_assert_throws| {
        let body = format!("assertThrows({exception}.class, () -> new java.io.FileReader(\"a\"));");
        with_tests(&[&body], |catalog, tests| {
            let style = Style {
                has_assert_throws,
                ..STYLE
            };
            Printer::new(catalog, style).test(&tests[0]).throws
        })
    };
    assert_eq!(
        declared("IllegalStateException", false).as_deref(),
        Some("Exception")
    );
    assert_eq!(declared("java.io.FileNotFoundException", false), None);
    assert_eq!(declared("IllegalStateException", true), None);
}

#[test]
fn a_junit_4_test_without_assertions_says_when_it_passes() {
    let text = with_tests(&["new Till().open();"], |catalog, tests| {
        let mut printer = Printer::new(catalog, STYLE);
        let mut file = printer.file("TillTest".into(), "Pins it.".into());
        file.add(printer.test(&tests[0]), &["opens".into()]);
        printer.finish([&mut file]);
        file.imports
            .push("static org.hamcrest.CoreMatchers.is".into());
        file.render().text
    });
    let annotation = "    @Test(expected = Test.None.class) // Passes if nothing is thrown.\n";
    assert!(text.contains(annotation), "{text}");
    // A word of the comment needs no import.
    assert!(!text.contains("hamcrest"), "{text}");
    assert_eq!(TestFile::parse(&text).unwrap().render().text, text);
}
