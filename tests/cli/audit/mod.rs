//! `audit`, the decisions in `callmemaybe.toml`, and the reports that show them.

mod browser;
mod page;
mod sarif;
mod served;
mod several;
mod shop;

use std::fs;

use serde_json::{Value, json};
use shop::{Shop, TOML};

use crate::support::{Json, assert_has, succeed};

/// Files like this one are in users' repositories, so every later version has to read it.
const STORED: &str = include_str!("decisions.toml");

fn stored_for(project: &Shop) -> String {
    let mut text = STORED.to_owned();
    for (id, member) in [
        ("aaaaaaaaaa", "mean"),
        ("bbbbbbbbbb", "cashier"),
        ("cccccccccc", "trays"),
    ] {
        let finding = project.finding(member);
        text = text.replace(id, finding["id"].text());
        text = text.replacen("TITLE", finding["reason"].text(), 1);
    }
    text
}

#[test]
fn the_list_has_bugs_first_and_a_finding_shows_its_evidence() {
    let project = Shop::new();
    let list = project.audit(&[]);
    let verdicts: Vec<&str> = list
        .lines()
        .map(|line| line.split_whitespace().nth(1).unwrap())
        .collect();
    assert_eq!(verdicts, ["bug", "bug", "false-alarm"]);

    let shown = project.audit(&["--show", &project.id("trays")[..5]]);
    assert_has(
        &shown,
        &[
            "Repaired",
            ".open();",
            "NullPointerException",
            "shop/Till.java:15",
            "You must call",
            "shop/Till.java:13",
        ],
    );
    assert!(!project.root.join(TOML).exists());
}

#[test]
fn decisions_are_written_in_the_stored_format() {
    let project = Shop::new();
    project.audit(&[
        "--known",
        &project.id("mean"),
        "--ticket=SHOP-112",
        "--reason=waits for the new tax rules",
    ]);
    project.audit(&[
        "--wrong-rule",
        &project.id("cashier"),
        "--reason",
        "an idle till has no cashier",
    ]);
    project.audit(&[
        "--not-a-bug",
        &project.id("trays"),
        "--reason",
        "the comment is clear",
    ]);
    assert_eq!(project.read(TOML), stored_for(&project));
    assert_eq!(
        project.finding("mean")["decision"],
        json!({ "status": "known", "reason": "waits for the new tax rules", "ticket": "SHOP-112" })
    );
}

#[test]
fn stored_decisions_let_a_rerun_pass_and_a_known_bug_stays_in_view() {
    let project = Shop::new();
    let cashier = project.id("cashier");
    project.write(TOML, stored_for(&project));
    let ran = project.search();
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert!(
        ran.stderr.contains("1 known bug") && ran.stderr.contains("(SHOP-112)"),
        "{}",
        ran.stderr
    );
    assert_eq!(project.finding("mean")["verdict"], "bug");
    assert_eq!(project.finding("cashier"), Value::Null, "its rule is off");
    assert!(
        project
            .audit(&["--list"])
            .contains(&format!("{cashier}  not-found    wrong-rule"))
    );

    project.audit(&["--undo", &cashier]);
    assert_eq!(project.search().status, 1);
    assert_eq!(project.id("cashier"), cashier);
}

#[test]
fn a_wrong_rule_does_not_hide_the_bug_that_it_excused() {
    let project = Shop::new();
    project.audit(&[
        "--not-a-bug",
        &project.id("mean"),
        &project.id("cashier"),
        "--reason",
        "unused",
    ]);
    project.audit(&[
        "--wrong-rule",
        &project.id("trays"),
        "--reason",
        "a closed till has no trays",
    ]);
    let ran = project.search();
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    assert!(ran.stderr.contains("2 bugs dismissed"), "{}", ran.stderr);
    let trays = project.finding("trays");
    assert_eq!(
        (&trays["verdict"], &trays["decision"]),
        (&json!("bug"), &Value::Null)
    );
}

#[test]
fn a_confirmed_bug_still_counts() {
    let project = Shop::new();
    let ran = project.try_audit(&["--interactive"], "b\nreal\nb\nreal too\nq\n");
    assert!(
        ran.stderr
            .ends_with("1 undecided, 0 known, 0 dismissed. 2 bugs would fail the run.\n"),
        "{}",
        ran.stderr
    );
}

#[test]
fn an_interactive_audit_saves_each_decision_and_can_take_one_back() {
    let project = Shop::new();

    // A slip, a choice withdrawn, a decision and its undoing, the real one, a skip, and input that
    // ends half-way.
    let ran = project.try_audit(
        &["-i"],
        "x\nn\n\nn\noops\nu\nK\r\nSHOP-7\r\nlater\r\ns\nn\n",
    );
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert_eq!(
        project.findings()[0]["decision"],
        json!({ "status": "known", "reason": "later", "ticket": "SHOP-7" })
    );
    assert_eq!(project.read(TOML).matches("[[decision]]").count(), 1);

    let next = project.try_audit(&["-i"], "q\n").stdout;
    assert!(
        next.contains(&format!("[1/2] {}", project.findings()[1]["id"].text())),
        "{next}"
    );
}

#[test]
fn a_file_from_windows_keeps_its_mark_its_line_ends_and_its_comments() {
    let project = Shop::new();
    let before = "\u{feff}# Café rules.\r\nformat = 1 # stays\r\n";
    project.write(TOML, before);
    project.audit(&[
        "--wrong-rule",
        &project.id("cashier"),
        "--reason",
        "says \"never\",\nmeans C:\\seldom",
    ]);
    let after = project.read(TOML);
    assert!(
        after.starts_with(before) && !after.replace("\r\n", "").contains('\n'),
        "{after:?}"
    );
    assert_eq!(
        project.finding("cashier")["decision"]["reason"],
        "says \"never\",\nmeans C:\\seldom"
    );
    project.audit(&["--undo", &project.id("cashier")]);
    assert_eq!(project.read(TOML), before);
    assert_eq!(project.finding("cashier")["decision"], Value::Null);
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_a_link_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Shop::new();
    let shared = project.root.join("shared.toml");
    project.write("shared.toml", "");
    fs::set_permissions(&shared, fs::Permissions::from_mode(0o660)).unwrap();
    symlink(&shared, project.root.join(TOML)).unwrap();
    project.audit(&["--bug", &project.id("mean"), "--reason", "real"]);
    assert!(project.read("shared.toml").contains("real") && project.root.join(TOML).is_symlink());
    assert_eq!(
        fs::metadata(shared).unwrap().permissions().mode() & 0o777,
        0o660
    );
}

#[test]
fn reviewers_at_the_same_time_lose_nothing() {
    let project = Shop::new();
    let members = ["mean", "cashier", "trays"];
    std::thread::scope(|scope| {
        for id in members.map(|member| project.id(member)) {
            let project = &project;
            scope.spawn(move || project.audit(&["--bug", &id, "--reason", "real"]));
        }
    });
    assert_eq!(
        members.map(|member| project.finding(member)["decision"]["status"].clone()),
        ["bug"; 3]
    );
}

#[test]
fn from_another_folder_the_decision_goes_to_the_project_that_was_tested() {
    let project = Shop::new();
    project.audit(&["--bug", &project.id("mean"), "--reason", "real"]);
    let elsewhere = tempfile::tempdir().unwrap();
    let out = project.root.join("callmemaybe-out");
    let args = [
        "audit",
        "--out",
        out.to_str().unwrap(),
        "--bug",
        &project.id("cashier"),
        "--reason",
        "from afar",
    ];
    succeed(project.command(args).current_dir(elsewhere.path()));
    assert!(project.read(TOML).contains("from afar"));
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 0);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let project = Shop::new();
    let (mean, report) = (
        project.id("mean"),
        project.read("callmemaybe-out/report.json"),
    );
    let decide = ["--bug", &mean, "--reason", "real"];
    let cases: [(&[u8], &[&str], &str); 12] = [
        (b"", &["--bug", &mean], "--reason"),
        (b"", &["--bug", &mean, "--reason", " "], "needs a reason"),
        (b"", &["--known", &mean, "--reason", "later"], "--ticket"),
        (
            b"",
            &["--bug", &mean, "nonesuch", "--reason", "real"],
            "has the id \"nonesuch\"",
        ),
        (
            b"",
            &["--wrong-rule", &mean, "--reason", "no"],
            "rests on no rule",
        ),
        (b"", &["--undo", &mean], "no decision in"),
        (b"", &["--out", "nowhere"], "nowhere holds no results"),
        (b"", &["--project", "nowhere"], "nowhere is not a folder"),
        (b"\n<<<<<<< HEAD\n", &decide, "callmemaybe.toml: line 2"),
        (b"[[decisions]]\n", &decide, "did you mean `decision`?"),
        (b"decision = []\n", &decide, "[[decision]]"),
        (b"# Caf\xe9\n", &decide, "save it as UTF-8"),
    ];
    for (toml, args, message) in cases {
        project.write(TOML, toml);
        let ran = project.try_audit(args, "");
        assert!(
            ran.status == 2 && ran.stderr.contains(message),
            "{args:?}: {} {}",
            ran.status,
            ran.stderr
        );
        assert_eq!(fs::read(project.root.join(TOML)).unwrap(), toml);
    }
    assert_eq!(project.read("callmemaybe-out/report.json"), report);
    assert!(!project.root.join("nowhere").exists());
}

#[test]
fn a_report_that_someone_else_wrote_is_left_alone() {
    let project = Shop::new();
    fs::remove_dir_all(project.root.join("callmemaybe-out")).unwrap();
    project.write("callmemaybe-out/report.html", "mine");
    let ran = project.search();
    assert!(
        ran.status == 2
            && ran
                .stderr
                .contains("report.html was not written by callmemaybe"),
        "{}",
        ran.stderr
    );
    assert_eq!(project.read("callmemaybe-out/report.html"), "mine");
}

#[test]
fn the_subjects_text_does_not_drive_the_terminal() {
    let project = Shop::new();
    project.edit_results(|subjects| {
        for finding in subjects["shop.Till"]["findings"].as_array_mut().unwrap() {
            finding["reason"] = "clears\u{1b}[2J".into();
        }
    });
    for shown in [
        project.audit(&["--list"]),
        project.audit(&["--show", &project.id("mean")]),
    ] {
        assert!(shown.contains("clears [2J"), "{shown}");
    }
}
