//! Scores `specs` on the labelled classes in `corpus/javadoc`.
//!
//! `cargo bench --bench rules -- JDK25_SRC_ZIP FOLDER_OF_SOURCES_JARS`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde_json::Value;

/// `order` with the earlier and the later call, or another relation with its member and observer.
type Constraint = [String; 3];

#[derive(Default)]
struct Score {
    found: usize,
    missed: usize,
    wrong: usize,
}

fn main() -> ExitCode {
    let args: Vec<PathBuf> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).map(PathBuf::from).collect();
    let [jdk, jars] = &args[..] else {
        eprintln!("skipped: give JDK 25's src.zip and a folder with the sources jars of corpus/javadoc/classes.tsv");
        return ExitCode::SUCCESS;
    };
    let lines = include_str!("../corpus/javadoc/labels.jsonl").lines();
    let labels: Vec<Value> = lines.map(|line| serde_json::from_str(line).expect("a label is JSON")).collect();
    let mut scores: BTreeMap<&str, Score> = BTreeMap::new();
    for row in include_str!("../corpus/javadoc/classes.tsv").lines().skip(1) {
        let [source, class, part] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row: {row}") };
        let jar = source.split_once(':').map(|(_, name)| jars.join(name.replace(':', "-") + "-sources.jar"));
        let Some(rules) = rules_of(jar.as_ref().unwrap_or(jdk), class) else { return ExitCode::from(2) };
        let labels: Vec<&Value> = labels.iter().filter(|label| label["class"] == class).collect();
        for part in [part, "all"] {
            scores.entry(part).or_default().add(&labels, &rules);
        }
    }
    for (part, Score { found, missed, wrong }) in scores {
        let share = |others: usize| 100.0 * found as f64 / (found + others) as f64;
        let (precision, recall) = (share(wrong), share(missed));
        println!(
            "{part}: precision {precision:.1}, recall {recall:.1} ({found} found, {missed} missed, {wrong} wrong)"
        );
    }
    ExitCode::SUCCESS
}

/// The constraints that a class's own comments put on its public and protected members.
fn rules_of(source: &Path, class: &str) -> Option<BTreeSet<Constraint>> {
    let mut specs = Command::new(env!("CARGO_BIN_EXE_callmemaybe"));
    let output = specs.arg("specs").arg(source).args(["--class", class]).output().expect("the binary starts");
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    let rules: Vec<Value> = serde_json::from_slice(&output.stdout).ok()?;
    let own = rules.iter().filter(|rule| rule["inheritedFrom"].is_null() && rule["access"] != "package");
    Some(own.flat_map(constraints).collect())
}

/// "A before B", "A then B" and "B after A" are one constraint. Each alternative is a constraint of its own.
fn constraints(rule: &Value) -> BTreeSet<Constraint> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let mut others: Vec<String> = rule["other"].as_array().into_iter().flatten().map(text).collect();
    others.resize(others.len().max(1), String::new());
    let constraint = |other| match text(&rule["relation"]).as_str() {
        "before" | "then" => ["order".to_owned(), text(&rule["member"]), other],
        "after" => ["order".to_owned(), other, text(&rule["member"])],
        relation => [relation.to_owned(), text(&rule["member"]), other],
    };
    others.into_iter().map(constraint).collect()
}

fn fits(label: &Constraint, rule: &Constraint) -> bool {
    label.iter().zip(rule).all(|(wanted, given)| wanted == "*" || wanted == given)
}

/// "`close` is last" and "`write` before `close`" say nearly the same, so neither counts against the other.
fn restates(label: &Constraint, rule: &Constraint) -> bool {
    let pairs = |last: &Constraint, order: &Constraint| last[0] == "last" && order[0] == "order" && last[1] == order[2];
    pairs(label, rule) || pairs(rule, label)
}

impl Score {
    fn add(&mut self, labels: &[&Value], rules: &BTreeSet<Constraint>) {
        let sure: BTreeSet<_> =
            labels.iter().filter(|label| label["sure"] == true).map(|label| constraints(label)).collect();
        let is_found = |label: &&BTreeSet<Constraint>| label.iter().any(|any| rules.iter().any(|rule| fits(any, rule)));
        let found = sure.iter().filter(is_found).count();
        self.found += found;
        self.missed += sure.len() - found;
        let allowed: Vec<Constraint> = labels.iter().flat_map(|label| constraints(label)).collect();
        self.wrong +=
            rules.iter().filter(|rule| !allowed.iter().any(|label| fits(label, rule) || restates(label, rule))).count();
    }
}
