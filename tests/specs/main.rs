//! Runs `callmemaybe specs`. Most tests give it a comment and expect rules.

mod call_order;
mod conditions;
mod config;
mod formats;
mod inheritance;
mod input;
mod promises;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A folder with these files in it.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Runs `specs` in `folder`, with no JDK in sight.
fn run(folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_callmemaybe"));
    command
        .env("CALLMEMAYBE_CACHE", env!("CARGO_TARGET_TMPDIR"))
        .env("JAVA_HOME", folder.join("no-jdk"));
    command
        .current_dir(folder)
        .arg("specs")
        .args(args)
        .output()
        .unwrap()
}

fn stdout(folder: &Path, args: &[&str]) -> String {
    let output = run(folder, args);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// The message with which `specs` refuses its input.
fn refusal(folder: &Path, args: &[&str]) -> String {
    let output = run(folder, args);
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

fn rules(folder: &Path, args: &[&str]) -> Vec<Value> {
    serde_json::from_str(&stdout(folder, args)).unwrap()
}

/// A rule in a few words: `pour after open|lock`, `f throws args[0] < 0`.
fn brief(rule: &Value) -> String {
    let text = |key: &str| rule[key].as_str().unwrap_or_default().to_owned();
    let other: Vec<&str> = rule["other"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(Value::as_str)
        .collect();
    let argument = rule["argument"]
        .as_u64()
        .map(|index| format!("args[{index}]"))
        .unwrap_or_default();
    let guard = Some(text("guard"))
        .filter(|guard| !guard.is_empty() && guard != "true")
        .map(|guard| format!("if {guard}"));
    let parts = [
        text("member"),
        text("relation"),
        other.join("|"),
        argument,
        text("condition"),
        text("code"),
        text("value"),
        guard.unwrap_or_default(),
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn briefs(folder: &Path, args: &[&str]) -> Vec<String> {
    rules(folder, args).iter().map(brief).collect()
}

/// Each line of `table` is `comment => rules`, with `; ` between rules. The comment takes the place
/// of `DOC` in `class`. In a comment, `#name` stands for `{@link #name}`, and backticks for
/// `{@code}`.
#[track_caller]
fn check(class: &str, flags: &[&str], table: &str) {
    let cases: Vec<(&str, &str)> = table
        .trim()
        .lines()
        .map(|line| line.trim().split_once(" =>").unwrap())
        .collect();
    let sources = folder(&[]);
    for (index, (comment, _)) in cases.iter().enumerate() {
        let source = format!(
            "package p{index}; {}",
            class.replace("DOC", &format!("/** {} */", javadoc(comment)))
        );
        fs::write(sources.path().join(format!("Case{index}.java")), source).unwrap();
    }
    let found = rules(sources.path(), &[&["."], flags].concat());
    let mut faults = Vec::new();
    for (index, (comment, expected)) in cases.iter().enumerate() {
        let own = found.iter().filter(|rule| {
            rule["class"]
                .as_str()
                .unwrap()
                .starts_with(&format!("p{index}."))
        });
        let actual = own.map(brief).collect::<Vec<_>>().join("; ");
        if actual != expected.trim() {
            faults.push(format!(
                "{comment}\n  expected: {}\n  actual:   {actual}",
                expected.trim()
            ));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn javadoc(shorthand: &str) -> String {
    let link = |word: &str| match word.strip_prefix('#') {
        Some(rest) => {
            let name = rest.trim_end_matches(['.', ',', ';']);
            format!("{{@link #{name}}}{}", &rest[name.len()..])
        }
        None => word.to_owned(),
    };
    let linked = shorthand
        .split(' ')
        .map(link)
        .collect::<Vec<_>>()
        .join(" ")
        .replace("\\n", "\n");
    let parts = linked.split('`').enumerate();
    parts
        .map(|(index, part)| {
            if index % 2 == 1 {
                format!("{{@code {part}}}")
            } else {
                part.to_owned()
            }
        })
        .collect()
}
