//! Which tests a scripted subject gets, and what they assert.

use model::exec::{Taint, Variation};

use super::{Budget, Rejection, assemble};
use crate::search::Strategy;
use crate::testing::{Script, Subject, code, int, nothing, text, truth};

struct Ample;

impl Budget for Ample {
    fn has_time(&self) -> bool {
        true
    }

    fn may_hunt(&self, rounds: u32, _: u32) -> bool {
        rounds < 20
    }
}

/// The code of each test without its first statement, and why each other method got none.
fn suite(
    declaration: &str,
    branches: usize,
    script: Script,
) -> (Vec<String>, Vec<(&'static str, Rejection)>) {
    suite_of(&Subject::new(&[declaration], script).with_branches(branches))
}

fn suite_of(subject: &Subject) -> (Vec<String>, Vec<(&'static str, Rejection)>) {
    subject.searched(Strategy::Guided, 4, |search| {
        let rules = search.rules;
        let suite = assemble(search, rules, &Ample);
        let without_first = |code: String| {
            code.split_once("; ")
                .map_or(code.clone(), |(_, rest)| rest.to_owned())
        };
        let mut tests: Vec<_> = suite
            .tests
            .iter()
            .map(|(_, test)| without_first(code(rules.catalog, test)))
            .collect();
        tests.sort();
        let rejected = suite
            .rejected
            .iter()
            .map(|(sequence, why)| (sequence[sequence.last_index()].op.name(), *why));
        (tests, rejected.collect())
    })
}

const IDLE_CONSTRUCTOR: (&str, Rejection) = ("<init>", Rejection::NothingToCheck);

#[test]
fn each_branch_gets_one_short_test_which_asserts_the_result() {
    let (tests, _) = suite(
        "class Dial { Dial(); String label(int); }",
        2,
        |call| match call.name() {
            "label" if call.compares(0, call.int(1), 0) => text("off"),
            _ => text("on"),
        },
    );
    assert_eq!(
        tests,
        [
            r#"assertEquals("off", dial.label(0));"#,
            r#"assertEquals("on", dial.label(7));"#
        ]
    );
}

#[test]
fn a_command_is_checked_by_the_observer_that_it_changes() {
    let declaration = "class Dial { Dial(); void turn(); int getTurns(); int getSerial(); }";
    let (tests, _) = suite(declaration, 0, |call| match call.name() {
        "turn" => call.add("turns", 1),
        "getTurns" => int(call.get("turns")),
        _ => int(7),
    });
    assert!(
        tests.contains(&"dial.turn(); assertEquals(1, dial.getTurns());".into()),
        "{tests:?}"
    );
}

#[test]
fn a_refusal_is_pinned_and_a_bug_is_not() {
    let (tests, _) = suite(
        "class Dial { Dial(); void refuse(); void crash(); }",
        0,
        |call| match call.name() {
            "refuse" => call.refuses("IllegalStateException"),
            "crash" => call.fails("ArithmeticException"),
            _ => nothing(),
        },
    );
    assert!(
        tests.contains(&"assertThrows(IllegalStateException.class, () -> dial.refuse());".into()),
        "{tests:?}"
    );
    assert!(
        tests.iter().all(|test| !test.contains("crash")),
        "{tests:?}"
    );
}

#[test]
fn a_value_that_differs_on_another_machine_is_not_asserted() {
    let (tests, rejected) = suite("class Dial { Dial(); int zone(); }", 0, |call| {
        int(call.variation.0.into())
    });
    assert!(
        tests.iter().all(|test| !test.contains("assertEquals")),
        "{tests:?}"
    );
    assert_eq!(
        rejected,
        [("zone", Rejection::NothingSteady), IDLE_CONSTRUCTOR]
    );
}

#[test]
fn a_branch_of_a_rejected_test_is_reached_by_another() {
    let dial = "class Dial { Dial(); int zone(int, int, int); String label(int); }";
    let (tests, _) = suite(dial, 4, |call| match call.name() {
        "zone" => {
            call.compares(0, 3, 3);
            call.compares(1, 3, 3);
            int(call.variation.0.into())
        }
        "label" if call.compares(0, call.int(1), 3) => text("off"),
        _ => text("on"),
    });
    assert!(
        tests.iter().any(|test| test.contains("\"off\"")),
        "{tests:?}"
    );
}

#[test]
fn a_value_that_differs_on_a_single_day_of_the_year_is_not_asserted() {
    let (_, rejected) = suite("class Dial { Dial(); String greet(); }", 0, |call| {
        call.taint = Taint(if call.name() == "greet" {
            Taint::CLOCK
        } else {
            0
        });
        text(if Variation::days().nth(200) == Some(call.variation) {
            "fete"
        } else {
            "hello"
        })
    });
    assert_eq!(
        rejected,
        [("greet", Rejection::NothingSteady), IDLE_CONSTRUCTOR]
    );
}

#[test]
fn a_call_that_throws_only_elsewhere_gets_no_test() {
    let (_, rejected) = suite(
        "class Dial { Dial(); boolean parse(); }",
        0,
        |call| match call.name() {
            "parse" if call.variation == Variation(2) => call.refuses("IllegalStateException"),
            _ => truth(true),
        },
    );
    assert_eq!(rejected, [("parse", Rejection::Erratic), IDLE_CONSTRUCTOR]);
}

#[test]
fn a_text_that_differs_only_in_its_line_ends_is_asserted_with_a_format() {
    let (tests, _) = suite("class Dial { Dial(); String show(); }", 0, |call| {
        text(if call.variation == Variation::WINDOWS_LINES {
            "a\r\n"
        } else {
            "a\n"
        })
    });
    assert_eq!(
        tests,
        [r#"assertEquals(String.format("a%n"), dial.show());"#]
    );
}

#[test]
fn a_call_that_leaves_static_state_changed_gets_no_test() {
    let (_, rejected) = suite("class Dial { Dial(); void register(); }", 0, |call| {
        if call.name() == "register" {
            *call.statics.entry("plugins").or_default() += 1;
        }
        nothing()
    });
    assert_eq!(
        rejected,
        [("register", Rejection::Pollutes), IDLE_CONSTRUCTOR]
    );
}

#[test]
fn a_mutant_that_the_shortest_test_cannot_tell_gets_a_test() {
    let subject = Subject::new(&["class Dial { Dial(); int half(int); }"], |call| {
        let value = call.int(1);
        int(call.mutable(0, value / 2, value.max(0) / 2))
    });
    let halves_negative =
        |(tests, _): (Vec<String>, _)| tests.iter().any(|test| test.starts_with("assertEquals(-"));
    assert!(!halves_negative(suite_of(&subject)));
    assert!(halves_negative(suite_of(&subject.with_mutants(1))));
}

#[test]
fn a_message_is_asserted_only_where_it_tells_two_causes_apart() {
    let dial = "class Dial { Dial(); void set(int); void stop(); }";
    let (tests, _) = suite(dial, 2, |call| match call.name() {
        "set" if call.compares(0, call.int(1), 0) => {
            call.refuses_with("IllegalStateException", "off")
        }
        "set" => call.refuses_with("IllegalStateException", "stuck"),
        "stop" => call.refuses_with("UnsupportedOperationException", "stopped"),
        _ => nothing(),
    });
    let says = |message: &str| {
        tests
            .iter()
            .any(|test| test.contains(&format!("assertEquals(\"{message}\"")))
    };
    assert_eq!(
        ["off", "stuck", "stopped"].map(says),
        [true, true, false],
        "{tests:?}"
    );
}
