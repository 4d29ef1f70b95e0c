//! One test for each row of the table in `docs/verdicts.md`, and for each way in which the test is
//! at fault.

use model::exec::{Ending, Hazard, Taint};
use model::verdict::Verdict::{Bug, FalseAlarm, Unclear};
use rules::spec::{Claim, Relation};

use super::{finding, findings, standing};
use crate::testing::{Call, Script, Subject, condition, int, nothing, text};

const DESK: &str = "class Desk { Desk(); void light(); void close(); int dim(); int share(int); int measure(String);
    void keep(Object); void link(Desk); void each(Runnable); void sort(java.util.Comparator); void raise(Error);
    package int peek(); }";

fn desk(script: Script) -> Subject {
    Subject::new(&[DESK], script)
}

/// All but the constructor and `light` end in this way.
fn unless_set_up(call: &mut Call, ending: Ending) -> Ending {
    match call.name() {
        "<init>" => nothing(),
        "light" => call.set("lit", 1),
        _ => ending,
    }
}

fn divides(call: &mut Call) -> Ending {
    match call.name() {
        "share" if call.int(1) == 0 => call.fails("ArithmeticException"),
        "share" => int(12 / call.int(1)),
        _ => nothing(),
    }
}

fn needs_light(call: &mut Call) -> Ending {
    unless_set_up(
        call,
        if call.get("lit") == 1 {
            int(1)
        } else {
            call.fails("NullPointerException")
        },
    )
}

#[test]
fn an_accident_is_a_bug_and_is_shown_with_no_needless_call() {
    let found = finding(
        &desk(divides),
        "Desk d = new Desk(); d.light(); d.share(3); d.share(0);",
    );
    assert_eq!(
        (found.verdict, &*found.code),
        (Bug, "Desk desk = new Desk(); desk.share(0);")
    );
    assert_eq!(
        found.reason,
        "share() throws ArithmeticException, which nothing documents"
    );
    assert_eq!(found.key, "java.lang.ArithmeticException p.Desk.share");
}

#[test]
fn one_cause_is_one_finding() {
    let sequences = [
        "new Desk().share(0);",
        "Desk d = new Desk(); d.light(); d.share(0);",
    ];
    assert_eq!(findings(&desk(divides), &sequences).len(), 1);
}

#[test]
fn a_failed_assert_is_a_bug_though_it_is_thrown_on_purpose() {
    let subject = desk(|call| unless_set_up(call, call.refuses("AssertionError")));
    assert_eq!(finding(&subject, "new Desk().dim();").verdict, Bug);
}

#[test]
fn a_throw_a_guard_and_a_checked_exception_are_expected() {
    let scripts: [Script; 3] = [
        |call| unless_set_up(call, call.refuses("IllegalStateException")),
        |call| {
            unless_set_up(
                call,
                call.fails_in("java.lang.Math.addExact", "ArithmeticException", "overflow"),
            )
        },
        |call| {
            unless_set_up(
                call,
                call.fails_in("java.io.Reader.read", "java.io.IOException", "closed"),
            )
        },
    ];
    for script in scripts {
        assert_eq!(standing(&desk(script), "new Desk().dim();"), "intended");
    }
}

fn throws(exception: &str, when: &str) -> Claim {
    Claim::Throws {
        exception: exception.into(),
        condition: condition(when),
    }
}

#[test]
fn an_exception_is_documented_only_for_the_case_that_its_tag_names() {
    let tagged = |when| desk(divides).with_rule("share", throws("ArithmeticException", when));
    assert_eq!(
        standing(&tagged("args[0] == 0"), "new Desk().share(0);"),
        "documented"
    );
    assert_eq!(
        finding(&tagged("args[0] > 1000"), "new Desk().share(0);").verdict,
        Bug
    );
}

#[test]
fn a_documented_exception_that_does_not_come_is_a_bug() {
    let subject =
        desk(divides).with_rule("share", throws("IllegalArgumentException", "args[0] <= 0"));
    let silent = finding(&subject, "new Desk().share(-1);");
    assert_eq!(
        silent.reason,
        "share() does not throw the documented IllegalArgumentException"
    );
    assert!(
        silent
            .code
            .ends_with("assertThrows(IllegalArgumentException.class, () -> desk.share(-1));"),
        "{silent:?}"
    );
    let other = finding(&subject, "new Desk().share(0);");
    assert!(
        other.verdict == Bug && other.reason.ends_with(": it throws ArithmeticException"),
        "{other:?}"
    );
}

#[test]
fn of_the_exceptions_that_do_not_come_only_that_for_a_null_weighs_less() {
    let confidence = |exception| {
        let subject = desk(divides).with_rule("share", throws(exception, "args[0] < 0"));
        finding(&subject, "new Desk().share(-1);").confidence
    };
    let usual = confidence("IllegalArgumentException");
    assert_eq!(confidence("Exception"), usual);
    assert!(confidence("NullPointerException") < usual);
}

#[test]
fn a_broken_promise_is_a_bug() {
    let promise = Claim::Promises {
        guard: condition("true"),
        property: condition("result > 0"),
    };
    let mut subject = desk(divides).with_rule("share", promise);
    subject.rules[0].sentence = "never zero or less".into();
    assert_eq!(standing(&subject, "new Desk().share(2);"), "returned");
    assert_eq!(
        finding(&subject, "new Desk().share(-1);").reason,
        "share() does not do what its comment promises: share(-1) is -12"
    );
}

fn trims(call: &mut Call) -> Ending {
    if call.is_null(1) {
        call.fails("NullPointerException")
    } else {
        int(1)
    }
}

#[test]
fn a_null_excuses_its_exception_unless_the_comment_allows_it() {
    assert_eq!(
        standing(&desk(trims), "new Desk().measure(null);"),
        "accidental"
    );
    let allowed = finding(
        &desk(trims).with_rule("measure", Claim::AllowsNull(0)),
        "new Desk().measure(null);",
    );
    assert_eq!(
        allowed.reason,
        "measure() throws NullPointerException for a null that its comment allows"
    );
}

#[test]
fn a_failure_that_stays_without_its_null_is_judged_without_it() {
    let found = finding(&desk(needs_light), "new Desk().measure(null);");
    assert!(
        found.verdict == Bug && !found.code.contains("null"),
        "{found:?}"
    );
}

#[test]
fn misuse_is_a_false_alarm_if_obeying_the_rule_cures_it() {
    let subject = desk(needs_light).with_order("dim", Relation::After, "light");
    let found = finding(&subject, "new Desk().dim();");
    assert_eq!(
        (found.verdict, found.sentence.as_deref()),
        (FalseAlarm, Some("dim"))
    );
    assert_eq!(
        found.repaired.unwrap(),
        "Desk desk = new Desk(); desk.light(); desk.dim();"
    );
    assert_eq!(
        found.key,
        "misuse of p.Desk.dim: java.lang.NullPointerException p.Desk.dim"
    );
}

#[test]
fn a_bad_argument_is_a_false_alarm_too() {
    let subject = desk(divides).with_rule("share", Claim::Requires(condition("args[0] > 0")));
    assert_eq!(
        finding(&subject, "new Desk().share(0);").verdict,
        FalseAlarm
    );
}

#[test]
fn what_fails_after_the_repair_too_is_a_bug_and_is_shown_without_the_misuse() {
    let subject = desk(|call| unless_set_up(call, call.fails("NullPointerException")));
    let found = finding(
        &subject.with_order("dim", Relation::After, "light"),
        "new Desk().dim();",
    );
    assert_eq!(
        (found.verdict, &*found.code),
        (Bug, "Desk desk = new Desk(); desk.light(); desk.dim();")
    );
}

#[test]
fn misuse_that_cannot_be_repaired_is_unclear() {
    let found = finding(
        &desk(needs_light).with_order("dim", Relation::After, "plugIn"),
        "new Desk().dim();",
    );
    assert!(
        found.verdict == Unclear && found.reason.ends_with("obeys the rule could be built"),
        "{found:?}"
    );
}

#[test]
fn of_two_broken_rules_the_missing_set_up_is_quoted() {
    let subject = desk(needs_light).with_order("<init>", Relation::Then, "light");
    let found = finding(
        &subject.with_order("dim", Relation::After, "light"),
        "new Desk().dim();",
    );
    assert_eq!(found.sentence.unwrap(), "<init>");
}

#[test]
fn a_rule_that_only_forbids_a_late_call_does_not_demand_an_early_one() {
    let verdict = |sentence| {
        let subject = desk(needs_light).with_order("light", Relation::Before, "dim");
        finding(&subject.worded(sentence), "new Desk().dim();").verdict
    };
    assert_eq!(verdict("This must be called before dim."), FalseAlarm);
    assert_eq!(verdict("This must not be called after dim."), Bug);
}

#[test]
fn a_failure_of_a_member_that_is_not_public_is_unclear() {
    let found = finding(&desk(needs_light), "new Desk().peek();");
    assert!(
        found.verdict == Unclear && found.reason.ends_with("members that are not published"),
        "{found:?}"
    );
}

#[test]
fn all_failures_after_a_close_have_that_as_their_cause() {
    let subject = desk(|call| match call.name() {
        "close" => call.set("closed", 1),
        _ if call.get("closed") == 1 => call.fails("NullPointerException"),
        _ => int(0),
    });
    let sequences = [
        "Desk d = new Desk(); d.close(); d.dim();",
        "Desk d = new Desk(); d.close(); d.share(1);",
    ];
    let keys: Vec<String> = findings(&subject, &sequences)
        .into_iter()
        .map(|found| found.key)
        .collect();
    assert_eq!(keys, ["use after p.Desk.close"]);
}

#[test]
fn a_hang_is_a_bug_on_small_input_and_a_slow_call_is_none() {
    let subject = desk(|call| match call.name() {
        "dim" => call.burns(u64::MAX),
        "light" => call.burns(100_000),
        "share" => call.burns(if call.int(1) > 50_000 { u64::MAX } else { 1 }),
        _ => nothing(),
    });
    let hang = finding(&subject, "new Desk().dim();");
    assert_eq!(
        (hang.verdict, &*hang.reason),
        (Bug, "dim() does not return")
    );
    assert!(findings(&subject, &["new Desk().light();"]).is_empty());
    let huge = finding(&subject, "new Desk().share(1000000);");
    assert_eq!(
        (huge.verdict, &*huge.reason),
        (Unclear, "share() does not return; it needs a huge argument")
    );
}

#[test]
fn a_call_that_waits_or_exits_is_no_finding() {
    let subject = desk(|call| unless_set_up(call, Ending::Stopped(Hazard::Exit, String::new())));
    assert_eq!(standing(&subject, "new Desk().dim();"), "unusable");
}

#[test]
fn the_jdk_may_refuse_the_callers_own_index_but_not_the_subjects() {
    let subject = desk(|call| {
        let refusal = call.fails_in(
            "java.util.ArrayList.get",
            "IndexOutOfBoundsException",
            "Index 7 of length 2",
        );
        unless_set_up(call, refusal)
    });
    assert_eq!(standing(&subject, "new Desk().share(7);"), "blameless");
    assert_eq!(finding(&subject, "new Desk().dim();").verdict, Bug);
}

#[test]
fn the_jdk_may_refuse_the_callers_own_format_string_but_not_the_subjects() {
    let subject = desk(|call| {
        let exception = "java.util.UnknownFormatConversionException";
        unless_set_up(
            call,
            call.fails_in("java.lang.String.format", exception, "Conversion = 'q'"),
        )
    });
    assert_eq!(
        standing(&subject, r#"new Desk().measure("%q");"#),
        "blameless"
    );
    assert_eq!(
        finding(&subject, r#"new Desk().measure("a");"#).verdict,
        Bug
    );
}

#[test]
fn a_failure_that_depends_on_the_machine_is_no_finding() {
    let subject = desk(|call| {
        call.taint = Taint(Taint::ENVIRONMENT);
        unless_set_up(call, call.fails("ArithmeticException"))
    });
    assert_eq!(standing(&subject, "new Desk().dim();"), "blameless");
}

#[test]
fn a_cast_may_fail_only_for_an_argument_that_went_unchecked() {
    let subject = desk(|call| unless_set_up(call, call.fails("ClassCastException")));
    assert_eq!(standing(&subject, "new Desk().keep(1);"), "blameless");
    assert_eq!(finding(&subject, "new Desk().share(1);").verdict, Bug);
}

#[test]
fn a_stack_may_overflow_only_for_an_object_inside_itself() {
    let subject = desk(|call| unless_set_up(call, call.fails("StackOverflowError")));
    assert_eq!(
        standing(&subject, "Desk d = new Desk(); d.link(d);"),
        "blameless"
    );
    assert_eq!(
        finding(&subject, "new Desk().link(new Desk());").verdict,
        Bug
    );
}

#[test]
fn a_made_up_comparator_keeps_no_contract_but_a_plain_lambda_does() {
    let subject = desk(|call| unless_set_up(call, call.fails("ArithmeticException")));
    assert_eq!(
        standing(&subject, "new Desk().sort((a, b) -> 1);"),
        "blameless"
    );
    assert_eq!(finding(&subject, "new Desk().each(() -> {});").verdict, Bug);
}

#[test]
fn an_exception_that_the_test_has_passed_in_is_its_own() {
    let subject = desk(|call| unless_set_up(call, call.fails("AssertionError")));
    assert_eq!(
        standing(&subject, "new Desk().raise(new AssertionError());"),
        "blameless"
    );
}

#[test]
fn a_container_that_is_changed_behind_its_view_is_the_tests_fault() {
    let declaration =
        "class Shelf implements Iterable<String> { Shelf(); void put(); Cursor cursor(); }";
    let subject = Subject::new(
        &[declaration, "class Cursor { String step(); }"],
        |call| match call.name() {
            "cursor" => call.makes("p.Cursor"),
            "step" => call.fails("ArrayIndexOutOfBoundsException"),
            _ => text(""),
        },
    );
    assert_eq!(
        standing(
            &subject,
            "Shelf s = new Shelf(); Cursor c = s.cursor(); s.put(); c.step();"
        ),
        "blameless"
    );
    assert_eq!(
        finding(
            &subject,
            "Shelf s = new Shelf(); s.put(); s.cursor().step();"
        )
        .verdict,
        Bug
    );
}
