//! What users have stored with version 0.1.0 opens whole. That version wrote all that is in
//! `samples/0.1.0`, but for the Java subjects, the settings and the `[[rule]]` tables. Never write
//! those files anew.
//!
//! `record` opens its trace, and `score.rs` holds `score.json` to its keys.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Json, Project, assert_has, java_files, sample, succeed};

fn stored(path: &str) -> PathBuf {
    sample("0.1.0").join(path)
}

fn copy_of(name: &str) -> Project {
    let project = Project::new();
    project.copy(stored(name), "");
    project
}

fn assert_unchanged(project: &Project, name: &str, path: &str) {
    assert_eq!(
        project.read(path),
        fs::read_to_string(stored(name).join(path)).unwrap(),
        "{path}"
    );
}

/// Each old entry has to be among the new ones, by its `name`, with all that it had.
fn assert_kept(old: &Value, new: &Value, name: &str) {
    for old in old.items() {
        let kept = new.items().iter().find(|new| new[name] == old[name]);
        let kept = kept.unwrap_or_else(|| panic!("{} is lost", old[name]));
        for (key, value) in old.as_object().unwrap() {
            assert_eq!(&kept[key], value, "{key}");
        }
    }
}

#[test]
fn each_decision_finds_its_finding_and_the_settings_and_rules_hold() {
    let project = copy_of("decided");
    let run = project.run(project.command(["gen", "."]), "results");
    let findings = run.report["findings"].items();
    let file: toml::Table = project.read("callmemaybe.toml").parse().unwrap();
    let decisions = file["decision"]
        .as_array()
        .expect("the sample has decisions");
    assert_eq!(decisions.len(), 39);
    let mut judged_otherwise = Vec::new();
    for decision in decisions {
        let text = |key: &str| decision.get(key).and_then(toml::Value::as_str);
        let finding = findings
            .iter()
            .find(|finding| finding["id"].as_str() == text("id"));
        if text("status") == Some("wrong-rule") {
            assert_eq!(finding, None, "its rule is switched off");
            continue;
        }
        let verdict = finding.map(|finding| finding["verdict"].text());
        if verdict != text("verdict") {
            let member = text("finding").unwrap().split("()").next().unwrap();
            judged_otherwise.push(format!("{member} {}", verdict.unwrap_or("no finding")));
        }
        let Some(finding) = finding else { continue };
        let expected =
            json!({"status": text("status"), "reason": text("reason"), "ticket": text("ticket")});
        assert_eq!(finding["decision"], expected);
    }
    // The table of verdicts has changed for these.
    assert_eq!(
        judged_otherwise,
        [
            "Accidents: asserts no finding",
            "NoOrder: compareTo unclear"
        ]
    );
    // The rule that excused it is ignored.
    assert_eq!(run.finding("bug", "Kettle#weigh")["id"], "15e76309e0");
    assert_eq!(
        run.finding("false-alarm", "Kettle#pour")["sentence"],
        "An empty kettle pours nothing."
    );
    assert!(
        findings
            .iter()
            .all(|finding| finding["class"] != "zoo.Omitted" && finding["member"] != "isOmitted")
    );
    assert_has(&run.tests_of("Kettle"), &["import org.junit.Test;"]);
    assert_unchanged(&project, "decided", "callmemaybe.toml");
}

#[test]
fn installed_tests_and_their_lock_are_known_as_the_tools_own() {
    let project = copy_of("installed");
    let (kettle, tab) = (
        "src/test/java/cafe/KettleRegressionTest.java",
        "src/test/java/cafe/TabRegressionTest.java",
    );
    succeed(&mut project.command(["update", "."]));
    for path in [kettle, tab, "src/test/java/callmemaybe.lock"] {
        assert_unchanged(&project, "installed", path);
    }

    // Only a test that its sum shows to be unedited is given a new value.
    assert_has(&project.read(kettle), &["assertEquals(50, kettle.boil());"]);
    project.edit(
        "src/main/java/cafe/Kettle.java",
        "return seconds;",
        "return seconds + 1;",
    );
    project.run(project.command(["update", ".", "--accept"]), "results");
    assert_has(&project.read(kettle), &["assertEquals(51, kettle.boil());"]);
    assert_unchanged(&project, "installed", tab);
    let lock = project.read("src/test/java/callmemaybe.lock");
    assert!(
        lock.contains("cafe.Tab 9eb2c8") && !lock.contains("cafe.Kettle 941979"),
        "{lock}"
    );
}

#[test]
fn the_output_folder_keeps_all_that_it_holds_through_a_run_on_another_class() {
    let project = copy_of("installed");
    let earlier = project.json("results/report.json");
    let listed = succeed(&mut project.command(["audit", "--list", "--all"]));
    assert_eq!(listed.lines().count(), 3, "{listed}");

    project.write(
        "src/main/java/cafe/Cup.java",
        "package cafe; public class Cup { public int size() { return 1; } }",
    );
    let run = project.run(
        project.command(["gen", ".", "--class", "cafe.Cup"]),
        "results",
    );
    assert_kept(&earlier["findings"], &run.report["findings"], "id");
    assert_kept(&earlier["classes"], &run.report["classes"], "class");
    for test in [
        "errors/cafe/TabError",
        "false-alarms/cafe/KettleFalseAlarm",
        "regression/cafe/TabRegression",
    ] {
        assert_unchanged(&project, "installed", &format!("results/{test}Test.java"));
    }
}

#[test]
fn an_output_folder_of_format_1_is_kept_whole() {
    let (project, folder) = (Project::new(), sample("output-1"));
    project.copy(&folder, "out");
    let earlier = project.json("out/report.json");
    let other = "public class Other { public int one() { return 1; } }";
    let run = project.class("Other", other).generate(&["src"]);
    assert_kept(&earlier["findings"], &run.report["findings"], "id");
    let now = java_files(&run.out);
    for (path, text) in java_files(&folder) {
        assert_eq!(now[&path], text);
    }
}

#[test]
fn rules_in_json_stand_in_for_the_comments() {
    let project = copy_of("installed");
    let rules = stored("rules.json");
    let run = project.generate(&[
        "src/main/java",
        "--no-javadoc",
        "--specs",
        rules.to_str().unwrap(),
    ]);
    assert_eq!(
        run.finding("false-alarm", "Kettle#boil")["sentence"],
        "You must call fill before calling this method."
    );
    assert_has(
        run.finding("expected", "Kettle#fill")["sentence"].text(),
        &["greater than 8"],
    );
}

#[test]
fn a_cached_hint_is_used_without_a_request() {
    let project = copy_of("hinted");
    // The address is a part of the cache's key. Nothing is sent there.
    let server = [
        "--llm-url",
        "http://127.0.0.1:48613",
        "--llm-model",
        "small",
        "--llm-requests",
        "0",
    ];
    // The guided search would find the label by itself.
    let own = ["src", "--llm-cache", "cache", "--strategy", "random"];
    let run = project.generate(&[&own[..], &server[..]].concat());
    let hints = &run.class("Label")["hints"];
    assert_eq!(
        [&hints["cached"], &hints["usable"], &hints["requests"]],
        [1, 1, 0]
    );
    assert_has(&run.tests_of("Label"), &["\"PKG-1234-DE\"", "\"parcel\""]);
}
