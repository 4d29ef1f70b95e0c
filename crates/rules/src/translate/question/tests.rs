//! A comment and an edit in, an answer out.

use std::fs;

use super::Edit::{CallFirst, LeaveOut, Prepare};
use super::*;

const MILL: &str = "package farm; <class> public class Mill extends Plant { <init> public Mill() {}
    <engage> public void engage() {} /** Oils the gears. */ public void oil() {}
    <grind> public int grind(Sack sack) {} <retire> public void retire() {} }
    <super> class Plant {}
    class Sack { /** Dries the grain. */ void dry() {} }";

/// Asks why `grind` fails on a mill that has these comments, each at the place that it names.
fn ask(comments: &[(&str, &str)], edit: Edit) -> Answer {
    let mut sources = [MILL.to_owned(), "<package> package farm;".to_owned()];
    for place in "class init engage grind retire super package".split(' ') {
        let comment = comments.iter().find(|(at, _)| *at == place);
        let doc = comment.map_or(String::new(), |(_, text)| format!("/** {text} */"));
        sources = sources.map(|source| source.replace(&format!("<{place}>"), &doc));
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in ["Mill.java", "package-info.java"].iter().zip(sources) {
        fs::write(folder.path().join(name), source).unwrap();
    }
    let reader = Reader::open(&[folder.path().to_owned()], &[]).unwrap();
    reader.ask(Question {
        class: "farm.Mill",
        call: "grind",
        edit,
        is_about_field: false,
        called: &[],
    })
}

/// Each line of `table` is `place: comment => answer`.
#[track_caller]
fn check(edit: Edit, table: &str) {
    let mut faults = Vec::new();
    for line in table.trim().lines().map(str::trim) {
        let (comment, expected) = line.split_once(" => ").unwrap();
        let comment = comment.replace("\\n", "\n");
        let actual = match ask(&[comment.split_once(": ").unwrap()], edit) {
            Answer::Demanded(_) => "demanded",
            Answer::Waived(_) => "waived",
            Answer::Unsure(_) => "unsure",
            Answer::Silent => "silent",
        };
        if actual != expected {
            faults.push(format!("{line}, but is {actual}"));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_demand_counts_wherever_it_stands() {
    check(
        CallFirst("engage"),
        r"
        grind: Makes flour. Needs an earlier {@link #engage}. => demanded
        grind: Makes flour.\n@return the weight, only meaningful after {@link #engage} => demanded
        grind: Makes flour.\n@throws NullPointerException if the mill is not engaged => demanded
        engage: Lets the stones turn. {@link #grind} fails without this. => demanded
        engage: Lets the stones turn. Call it before any other method. => demanded
        init: Builds a mill. You must call {@link #engage} before you use it. => demanded
        class: A mill. {@link #grind} presupposes {@link #engage}. => demanded
        super: A plant. engage() has to precede grind(). => demanded
        package: With a {@link Mill}, call {@code engage} before {@code grind}. => demanded",
    );
}

#[test]
fn lists_chains_and_samples_give_an_order() {
    check(
        CallFirst("engage"),
        r"
        class: Order of calls: engage() -> oil() -> grind() => demanded
        class: Steps: <ol><li>{@link #engage}<li>{@link #oil}<li>{@link #grind}</ol> => demanded
        class: Usage: <pre>\nmill.engage(); // must come first\nmill.grind(sack);</pre> => demanded
        class: Usage: <pre>\nmill.engage(); // optional\nmill.grind(sack);</pre> => waived
        class: {@link #oil} requires {@link #engage}. {@link #grind} requires {@link #oil}. => demanded",
    );
}

#[test]
fn a_row_of_a_table_is_read_with_its_headings_and_an_answer_with_its_question() {
    check(
        CallFirst("engage"),
        "
        class: <table><tr><th>Call<th>Needs<tr><td>grind()<td>engage()</table> => demanded
        class: <table><tr><th>Call<th>Needs<tr><td>grind()<td>oil()</table> => silent
        class: Why does {@link #grind} fail? You have to {@link #engage} first. => demanded",
    );
}

#[test]
fn a_need_that_is_only_described_is_put_down_to_the_call_that_the_run_has_found() {
    check(
        CallFirst("engage"),
        "
        grind: Makes flour. The sails must have been turned into the wind. => demanded
        engage: Lets the stones turn. Required. => demanded
        grind: Makes flour. The sack must not be torn. => silent",
    );
    let closed = r"grind: Makes flour.\n@throws IOException if the mill is closed => silent";
    check(CallFirst("close"), closed);
}

#[test]
fn a_sentence_may_count_the_calls_that_it_asks_for() {
    assert!(asks_for_more_than("Two readings are needed.", 1));
    assert!(asks_for_more_than("Take a couple first.", 1));
    assert!(!asks_for_more_than("Two readings are needed.", 2));
    assert!(!asks_for_more_than("At least one reading, up to 40.", 1));
}

#[test]
fn a_promise_waives_the_edit_and_other_sentences_say_nothing() {
    check(
        CallFirst("engage"),
        "
        grind: Makes flour. Can be called before {@link #engage}. => waived
        grind: Makes flour. Returns 0 if {@link #engage} has not been called. => waived
        engage: Lets the stones turn. This step is optional. => waived
        grind: Makes flour. See also {@link #engage}. => silent
        grind: Makes flour. Call {@link #oil} first. => silent
        engage: Lets the stones turn. Must be called after {@link #grind}. => silent
        init: Builds a mill. Call {@link #engage} before {@link #oil}. => silent",
    );
}

#[test]
fn an_earlier_call_may_be_forbidden() {
    check(
        LeaveOut("retire"),
        "
        grind: Makes flour. No longer possible after {@link #retire}. => demanded
        retire: Ends the season. No other method may be called afterwards. => demanded
        grind: Makes flour. Still works after {@link #retire}. => waived
        retire: Lifts the stones and sweeps the floor. => silent",
    );
    check(
        LeaveOut("grind"),
        "
        grind: Makes flour. A second call is an error. => demanded
        grind: Makes flour. May be called any number of times. => waived",
    );
}

#[test]
fn an_argument_may_have_to_be_prepared() {
    let edit = Prepare {
        argument: 0,
        class: "farm.Sack",
        method: "dry",
    };
    check(
        edit,
        r"
        grind: Makes flour.\n@param sack grain that has been through {@link Sack#dry} => demanded
        grind: Makes flour.\n@param sack the grain, which must have been dried => demanded
        grind: Makes flour.\n@param sack the grain => silent",
    );
}

#[test]
fn a_state_is_joined_to_the_method_that_brings_it_about() {
    let comments = [
        ("engage", "Opens the sluice. The mill is then live."),
        (
            "grind",
            "Makes flour.\nOnly allowed while the mill is live.",
        ),
    ];
    let Answer::Demanded(rule) = ask(&comments, CallFirst("engage")) else {
        panic!("the two sentences demand it");
    };
    let order = Order::new(Relation::After, vec![Other::named("engage")]);
    assert_eq!(rule.claim, Claim::Order(order));
    assert_eq!(rule.sentence, "Only allowed while the mill is live.");
    assert_eq!(
        (&*rule.member, &*rule.file, rule.line),
        ("grind", "Mill.java", 4)
    );
    assert_eq!(ask(&comments, CallFirst("oil")), Answer::Silent);
}
