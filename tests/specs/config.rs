//! Rules that a user adds, corrects or switches off in `callmemaybe.toml`.

use tempfile::TempDir;

use super::{briefs, folder, refusal, run};

fn with(config: &str) -> TempDir {
    folder(&[
        ("Kettle.java", include_str!("../fixtures/specs/Kettle.java")),
        ("callmemaybe.toml", config),
    ])
}

#[test]
fn adds_corrects_and_switches_off_rules_in_format_1() {
    let rules = briefs(
        with(include_str!("../fixtures/specs/config.toml")).path(),
        &[".", "--all"],
    );
    let expected = [
        "<init> then plugIn",
        "fill before boil",
        "fill allows-null args[1]",
        "fill throws args[0] < 0 || unknown",
        "boil ensures isEmpty",
        "boil promises result != null",
        "boil after fill !receiver.isEmpty()",
        "fill requires args[0] >= 1 && args[0] <= 6",
    ];
    assert_eq!(rules, expected);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let rule = "[[rule]]\nmember = 'home.Kettle#fill(int, String)'\n";
    for (config, complaint) in [
        (
            format!("{rule}relatoin = 'once'"),
            "line 3: unknown field `relatoin`",
        ),
        (
            format!("{rule}relatoin = 'once'"),
            "did you mean `relation`?",
        ),
        (format!("{rule}relation = 'afer'"), "did you mean `after`?"),
        (
            format!("{rule}relation = 'after'"),
            "line 1: this rule needs the key `other`",
        ),
        (
            format!("{rule}relation = 'requires'\ncondition = 'cups > 0'"),
            "cannot read the condition `cups > 0`",
        ),
        (
            format!("{rule}relation = 'requires'\ncondition = 'args[2] > 0'"),
            "there is no `args[2]`",
        ),
        ("format = 2".to_owned(), "reads format 1, not 2"),
        ("[[rule]\n".to_owned(), "callmemaybe.toml: line 1"),
    ] {
        let message = refusal(with(&config).path(), &["."]);
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn a_member_that_does_not_exist_gets_a_warning() {
    let output = run(
        with("[[ignore]]\nmember = 'home.Kettle#boyl'").path(),
        &["."],
    );
    assert!(String::from_utf8_lossy(&output.stderr).contains("did you mean `boil(int[])`?"));
}
