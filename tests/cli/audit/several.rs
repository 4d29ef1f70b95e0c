//! Decisions on several findings: by `--where`, and from the file that the page exports.

use super::shop::{Shop, TOML};
use crate::support::assert_has;

#[test]
fn a_filter_decides_on_its_undecided_findings_and_overrules_none() {
    let project = Shop::new();
    let listed = project.audit(&["--list", "--where", "exception=ArithmeticException"]);
    assert_eq!(listed.lines().count(), 1, "{listed}");
    project.audit(&["--bug", &project.id("mean"), "--reason", "real"]);
    let bugs = ["--where", "verdict=bug", "--where", "class=shop.*"];
    project.audit(&[&["--not-a-bug", "--reason", "unused"], &bugs[..]].concat());
    let statuses = || {
        ["mean", "cashier", "trays"].map(|it| project.finding(it)["decision"]["status"].to_string())
    };
    assert_eq!(statuses(), ["\"bug\"", "\"not-a-bug\"", "null"]);
    project.audit(&[&["--undo"], &bugs[..]].concat());
    assert_eq!(statuses(), ["null"; 3]);
}

#[test]
fn a_choice_of_nothing_is_an_error() {
    let project = Shop::new();
    for (choice, complaint) in [
        (&[][..], "either by their IDs, or with --where"),
        (
            &["--where", "member=absent"],
            "no undecided finding matches",
        ),
        (&["--where", "colour=red"], "there is no key `colour`"),
    ] {
        let ran = project.try_audit(&[&["--reason", "why", "--not-a-bug"], choice].concat(), "");
        assert_eq!(ran.status, 2);
        assert_has(&ran.stderr, &[complaint]);
    }
    assert!(!project.root.join(TOML).exists());
}

#[test]
fn an_exported_file_of_format_1_is_recorded_whole_or_not_at_all() {
    let project = Shop::new();
    project.audit(&["--bug", &project.id("trays"), "--reason", "real"]);
    let before = project.read(TOML);
    let sample = include_str!("../../samples/decisions-1.json");
    for (text, complaint) in [
        (sample.replace("SHOP-7", " "), "needs a ticket"),
        (
            sample.replace(&project.id("cashier"), "0000000000"),
            "has the id \"0000000000\"",
        ),
        (
            sample.replace("\"format\": 1", "\"format\": 2"),
            "needs a newer callmemaybe",
        ),
        (
            sample[..40].to_owned(),
            "cannot read the decisions in drafts.json",
        ),
    ] {
        project.write("drafts.json", text);
        let ran = project.try_audit(&["--import", "drafts.json"], "");
        assert_eq!((ran.status, project.read(TOML)), (2, before.clone()));
        assert_has(&ran.stderr, &[complaint]);
    }
    project.write(
        "drafts.json",
        format!("\u{feff}{}", sample.replace('\n', "\r\n")),
    );
    project.audit(&["--import", "drafts.json"]);
    assert_eq!(project.finding("mean")["decision"]["ticket"], "SHOP-7");
    assert_eq!(
        project.finding("cashier")["decision"]["status"],
        "wrong-rule"
    );
    assert!(project.finding("trays")["decision"].is_null());
}
