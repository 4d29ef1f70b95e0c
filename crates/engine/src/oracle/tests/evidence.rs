//! The rows of the table that take more runs than one: repairs that no known rule has asked for, and
//! experiments. Fields and the call graph need real classes, and are in `tests/cli/evidence`.

use model::verdict::Verdict::{Bug, FalseAlarm, Unclear};
use rules::spec::{Claim, Condition, Relation};

use super::{finding, findings, standing};
use crate::oracle::Judge;
use crate::search::Strategy;
use crate::testing::{Call, Parts, Script, Subject, condition, int, nothing, sequence, truth};

const PUMP: &str =
    "class Pump { Pump(); void prime(); void fuel(); void drain(); int pour(); int at(int);
    int head(byte[]); int wait(int, String); void feed(Pump); @Internal int flush(); }";
const OUT_OF_BOUNDS: &str = "ArrayIndexOutOfBoundsException";

fn pump(script: Script) -> Subject {
    Subject::new(&[PUMP], script)
}

fn needs_priming(call: &mut Call) -> model::exec::Ending {
    match call.name() {
        "prime" => call.set("primed", 1),
        "pour" if call.get("primed") == 0 => call.fails("NullPointerException"),
        "feed" if call.field_of(1, "primed") == Some(0) => call.fails("NullPointerException"),
        _ => int(1),
    }
}

#[test]
fn a_cure_that_a_sentence_demands_makes_a_false_alarm() {
    let subject = pump(needs_priming)
        .with_order("pour", Relation::After, "prime")
        .worded("?Relies on it.");
    let found = finding(&subject, "new Pump().pour();");
    assert_eq!(
        (found.verdict, found.sentence.as_deref()),
        (FalseAlarm, Some("?Relies on it."))
    );
    assert_eq!(
        found.repaired.unwrap(),
        "Pump pump = new Pump(); pump.prime(); pump.pour();"
    );
}

#[test]
fn the_cure_may_be_a_call_on_an_argument() {
    let subject = pump(needs_priming)
        .with_order("feed", Relation::After, "prime")
        .worded("?");
    let found = finding(&subject, "new Pump().feed(new Pump());");
    assert_eq!(found.verdict, FalseAlarm);
    assert_eq!(
        found.repaired.unwrap(),
        "Pump pump = new Pump(); Pump other = new Pump(); other.prime(); pump.feed(other);"
    );
}

#[test]
fn the_cure_may_be_to_leave_a_call_out() {
    let subject = pump(|call| match call.name() {
        "drain" => call.set("dry", 1),
        "pour" if call.get("dry") == 1 => call.fails("NullPointerException"),
        _ => int(1),
    });
    let statements = "Pump p = new Pump(); p.drain(); p.pour();";
    assert_eq!(finding(&subject, statements).verdict, Bug);
    let subject = subject
        .with_order("pour", Relation::Before, "drain")
        .worded("?");
    assert_eq!(
        finding(&subject, statements).repaired.unwrap(),
        "Pump pump = new Pump(); pump.pour();"
    );
}

#[test]
fn a_failure_that_takes_two_calls_is_not_about_their_order() {
    let subject = pump(|call| match call.name() {
        "drain" => call.add("dry", 1),
        "pour" if call.get("dry") == 2 => call.fails("ArithmeticException"),
        _ => int(1),
    });
    let subject = subject
        .with_order("pour", Relation::Before, "drain")
        .worded("?");
    assert_eq!(
        finding(
            &subject,
            "Pump p = new Pump(); p.drain(); p.drain(); p.pour();"
        )
        .verdict,
        Bug
    );
}

#[test]
fn the_missing_call_may_need_another_before_it() {
    let subject = pump(|call| match call.name() {
        "fuel" => call.set("fuelled", 1),
        "prime" => call.set("primed", call.get("fuelled")),
        "pour" if call.get("primed") == 0 => call.fails("ArithmeticException"),
        _ => int(1),
    });
    let subject = subject
        .with_order("pour", Relation::After, "prime")
        .worded("?");
    let repaired = finding(&subject, "new Pump().pour();").repaired.unwrap();
    assert_eq!(
        repaired,
        "Pump pump = new Pump(); pump.fuel(); pump.prime(); pump.pour();"
    );
}

#[test]
fn a_call_that_has_returned_false_is_not_the_one_that_a_sentence_asks_for() {
    let declared = "class Tap { Tap(); void fuel(); boolean prime(); int pour(); }";
    let subject = Subject::new(&[declared], |call| match call.name() {
        "fuel" => call.set("fuelled", 1),
        "prime" => {
            call.set("primed", call.get("fuelled"));
            truth(call.get("primed") == 1)
        }
        "pour" if call.get("primed") == 0 => call.fails("ArithmeticException"),
        _ => int(1),
    });
    // The known rule keeps `prime` in the shrunk sequence, and the question finds the other.
    let subject = subject
        .with_order("pour", Relation::After, "prime")
        .worded("?")
        .with_order("pour", Relation::After, "prime");
    let found = finding(&subject, "Tap t = new Tap(); t.prime(); t.pour();");
    assert_eq!(
        (found.verdict, found.repaired.unwrap().as_str()),
        (
            FalseAlarm,
            "Tap tap = new Tap(); tap.fuel(); tap.prime(); tap.pour();"
        )
    );
}

#[test]
fn a_call_that_was_made_is_missing_if_the_sentence_counts_more() {
    let verdict = |sentence| {
        let subject = pump(|call| match call.name() {
            "fuel" => call.add("cans", 1),
            "pour" if call.get("cans") == 1 => call.fails("ArithmeticException"),
            _ => int(1),
        });
        let subject = subject.with_order("pour", Relation::After, "fuel");
        let statements = "Pump p = new Pump(); p.fuel(); p.pour();";
        finding(&subject.worded(sentence), statements).verdict
    };
    assert_eq!(verdict("?Takes two cans."), FalseAlarm);
    assert_eq!(verdict("?Takes one can."), Bug);
}

#[test]
fn a_cure_that_a_sentence_may_demand_is_unclear() {
    let subject = pump(needs_priming)
        .with_order("pour", Relation::After, "prime")
        .worded("??Best when wet.");
    let found = finding(&subject, "new Pump().pour();");
    assert_eq!(
        (found.verdict, found.sentence.as_deref()),
        (Unclear, Some("??Best when wet."))
    );
}

#[test]
fn a_repair_goes_on_until_the_call_returns() {
    let subject = pump(|call| match call.name() {
        "prime" => call.set("primed", 1),
        "fuel" => call.set("fuelled", 1),
        "pour" if call.get("primed") == 0 => call.fails("NullPointerException"),
        "pour" if call.get("fuelled") == 0 => call.fails("ArithmeticException"),
        _ => int(1),
    });
    let subject = subject
        .with_order("pour", Relation::After, "prime")
        .worded("?");
    let repaired = finding(&subject, "new Pump().pour();").repaired.unwrap();
    assert_eq!(
        repaired,
        "Pump pump = new Pump(); pump.fuel(); pump.prime(); pump.pour();"
    );
}

#[test]
fn a_repair_that_ends_in_a_refusal_is_not_shown() {
    let subject = pump(|call| match call.name() {
        "prime" => call.set("primed", 1),
        "pour" if call.get("primed") == 0 => call.fails("NullPointerException"),
        "pour" => call.refuses("IllegalStateException"),
        _ => int(1),
    });
    let found = finding(
        &subject.with_order("pour", Relation::After, "prime"),
        "new Pump().pour();",
    );
    assert_eq!((found.verdict, found.repaired), (FalseAlarm, None));
}

#[test]
fn a_cure_that_a_sentence_waives_is_a_broken_promise() {
    let subject = pump(needs_priming)
        .with_order("pour", Relation::After, "prime")
        .worded("?!Optional.");
    let found = finding(&subject, "new Pump().pour();");
    assert_eq!(
        (found.verdict, found.sentence.as_deref()),
        (Bug, Some("?!Optional."))
    );
    assert_eq!(
        found.reason,
        "pour() throws NullPointerException, though a comment says that the call should work"
    );
}

fn indexes(call: &Call, index: i64, length: usize) -> model::exec::Ending {
    if (0..length as i64).contains(&index) {
        return int(1);
    }
    call.fails_with(
        OUT_OF_BOUNDS,
        &format!("Index {index} out of bounds for length {length}"),
    )
}

#[test]
fn the_callers_own_index_is_no_finding_unless_it_is_in_range_or_the_method_checks_others() {
    let unchecked = pump(|call| match call.name() {
        "at" => indexes(call, call.int(1), 3),
        _ => nothing(),
    });
    assert!(findings(&unchecked, &["new Pump().at(3);", "new Pump().at(-1);"]).is_empty());
    let clamps_too_little = pump(|call| match call.name() {
        "at" => indexes(call, call.int(1).min(3), 3),
        _ => nothing(),
    });
    assert_eq!(
        finding(&clamps_too_little, "new Pump().at(3);").verdict,
        Bug
    );
}

#[test]
fn an_index_that_is_scaled_is_still_the_callers_but_a_remainder_is_not() {
    let bits = pump(|call| match call.name() {
        "at" => indexes(call, call.int(1) / 64, 1),
        _ => nothing(),
    });
    assert!(findings(&bits, &["new Pump().at(64);", "new Pump().at(-215);"]).is_empty());
    let buckets = pump(|call| match call.name() {
        "at" if call.int(1) < -7 => indexes(call, call.int(1) % 7, 7),
        _ => int(1),
    });
    assert_eq!(finding(&buckets, "new Pump().at(-9);").verdict, Bug);
}

#[test]
fn an_array_that_is_too_short_is_no_finding_but_one_that_is_always_overrun_is() {
    let needs_four = pump(|call| match call.name() {
        "head" => indexes(call, 3, call.length(1)),
        _ => nothing(),
    });
    let statements = "new Pump().head(new byte[] {1});";
    assert!(findings(&needs_four, &[statements]).is_empty());
    let off_by_one = pump(|call| match call.name() {
        "head" => indexes(call, call.length(1) as i64, call.length(1)),
        _ => nothing(),
    });
    assert_eq!(finding(&off_by_one, statements).verdict, Bug);
    let checks_the_length = pump(|call| match call.name() {
        "head" if call.length(1) > 4 => call.refuses("IllegalArgumentException"),
        "head" => indexes(call, 3, call.length(1)),
        _ => nothing(),
    });
    assert_eq!(finding(&checks_the_length, statements).verdict, Bug);
}

#[test]
fn an_empty_array_is_not_too_short_where_the_comment_has_a_result_for_it() {
    let found = |sentence, statements| {
        let subject = pump(|call| match call.name() {
            "head" => indexes(call, 1, call.length(1)),
            _ => nothing(),
        });
        let promise = Claim::Promises {
            guard: Condition::Unknown,
            property: Condition::Unknown,
        };
        let subject = subject.with_rule("head", promise).worded(sentence);
        subject.with_parts(|parts| {
            let mut judge = Judge::new(parts.rules, None);
            let sequence = sequence(parts.rules.catalog, statements);
            judge.judge(parts.executor, parts.builder, sequence);
            judge.has_bug()
        })
    };
    let empty = "new Pump().head(new byte[] {});";
    assert!(found("the head, or -1 if none", empty));
    assert!(!found("the head, or -1 if it is odd", empty));
}

#[test]
fn a_call_with_two_faults_may_be_refused_for_either() {
    let subject = pump(|call| match call.name() {
        "wait" if call.text(2) == "weeks" => call.refuses("UnsupportedOperationException"),
        "wait" if call.text(2) == "ages" => call.refuses("IllegalStateException"),
        "wait" if call.int(1) <= 0 => call.refuses("IllegalArgumentException"),
        _ => int(1),
    });
    let tag = Claim::Throws {
        exception: "IllegalArgumentException".into(),
        condition: condition("args[0] <= 0"),
    };
    let subject = subject.with_rule("wait", tag);
    assert!(findings(&subject, &[r#"new Pump().wait(0, "ages");"#]).is_empty());
}

#[test]
fn the_usual_answer_to_taking_from_nothing_is_expected() {
    let subject = pump(|call| match call.name() {
        "<init>" => nothing(),
        _ => call.fails_in(
            "java.util.LinkedList.removeLast",
            "java.util.NoSuchElementException",
            "",
        ),
    });
    assert_eq!(standing(&subject, "new Pump().pour();"), "intended");
    assert_eq!(finding(&subject, "new Pump().at(1);").verdict, Bug);
}

#[test]
fn a_refusal_by_the_jdk_is_unclear_where_it_is_the_custom_of_the_class() {
    let verdict = |documenting: &[&str]| {
        let mut subject = pump(|call| match call.name() {
            "at" => call.fails_in("java.math.BigDecimal.divide", "ArithmeticException", "No"),
            _ => nothing(),
        });
        for member in documenting {
            let tag = Claim::Throws {
                exception: "ArithmeticException".into(),
                condition: condition("args[0] == null"),
            };
            subject = subject.with_rule(member, tag);
        }
        finding(&subject, "new Pump().at(1);").verdict
    };
    assert_eq!(verdict(&["head", "feed"]), Bug);
    assert_eq!(verdict(&["head", "feed", "wait"]), Unclear);
}

#[test]
fn a_failure_of_a_member_that_is_not_published_is_unclear() {
    let subject = pump(|call| match call.name() {
        "flush" => call.fails("ArithmeticException"),
        _ => nothing(),
    });
    assert_eq!(finding(&subject, "new Pump().flush();").verdict, Unclear);
}

#[test]
fn a_bug_that_needs_the_static_state_of_another_sequence_is_dropped() {
    let subject = pump(|call| match call.name() {
        "drain" => {
            call.statics.insert("dry", 1);
            nothing()
        }
        "pour" if call.statics.contains_key("dry") => call.fails("ArithmeticException"),
        "at" => call.fails("ArithmeticException"),
        _ => int(1),
    });
    subject.with_parts(
        |Parts {
             rules,
             builder,
             executor,
         }| {
            let mut judge = Judge::new(rules, None);
            for statements in [
                "new Pump().drain();",
                "new Pump().pour();",
                "new Pump().at(1);",
            ] {
                judge.judge(executor, builder, sequence(rules.catalog, statements));
            }
            assert_eq!(judge.count(), 2);
            judge.drop_unrepeatable(executor);
            let members: Vec<_> = judge
                .take_findings()
                .iter()
                .map(|found| found.fault.member)
                .collect();
            assert_eq!(members, ["at"]);
        },
    );
}

#[test]
fn a_promise_that_is_broken_on_every_input_has_been_misread() {
    let verdict = |sentence: &str, property| {
        let promise = Claim::Promises {
            guard: Condition::Always,
            property: condition(property),
        };
        let script: Script = |call| int(call.int(1) % 2);
        let subject = Subject::new(&["class Pump { Pump(); int at(int); }"], script);
        let mut subject = subject.with_rule("at", promise);
        subject.rules[0].sentence = sentence.into();
        subject.searched(Strategy::Guided, 20, |search| {
            search.judge.take_findings().first().map(|it| it.verdict())
        })
    };
    assert_eq!(verdict("never 0 or less", "result > 0"), Some(Bug));
    assert_eq!(verdict("never 5 or less", "result > 5"), Some(Unclear));
    // Only the model says that this sentence gives a bound.
    assert_eq!(verdict("the level", "result > 0"), None);
}
