//! What `specs` prints. The samples in `tests/fixtures/specs` pin each format.

use std::path::Path;

use super::{folder, refusal, rules, stdout};

fn printed(args: &[&str]) -> String {
    stdout(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/specs"),
        &[&["Kettle.java"], args].concat(),
    )
}

#[test]
fn json_of_format_1() {
    assert_eq!(
        printed(&["--all"]),
        include_str!("../fixtures/specs/kettle.json")
    );
}

#[test]
fn a_table_with_file_and_line() {
    assert_eq!(
        printed(&["--all", "--format", "text"]),
        include_str!("../fixtures/specs/kettle.txt")
    );
}

#[test]
fn a_graph_of_the_protocol() {
    assert_eq!(
        printed(&["--format=dot"]),
        include_str!("../fixtures/specs/kettle.dot")
    );
}

#[test]
fn randoops_specifications() {
    assert_eq!(
        printed(&["--format=randoop"]),
        include_str!("../fixtures/specs/kettle.randoop.json")
    );
}

/// <https://github.com/albertogoffi/toradocu/issues/246>
#[test]
fn explains_each_sentence_and_what_was_not_understood() {
    let source = "class Counter { /** Adds. Only valid once the counter is started.\n@param n must be positive\n\
        @throws E if {@code n} is negative at night */ void add(int n) {} void start() {} }";
    let explanation = stdout(
        folder(&[("Counter.java", source)]).path(),
        &[".", "--all", "--explain"],
    );
    for part in [
        "Counter.java:1: add(int): Adds.\n    no cue for call order\n    => no rule\n",
        "      advcl started (VBN)\n",
        "candidates for \"started\": start 0.00",
        "=> add after start()\n",
        "=> add requires args[0] > 0\n",
        "not understood: at night\n",
    ] {
        assert!(explanation.contains(part), "no {part:?} in\n{explanation}");
    }
}

#[test]
fn selects_classes_by_name_or_package_and_names_the_nearest() {
    let class = |head: &str| {
        format!(
            "{head} {{ /** Can be called only once. */ void go() {{}} class In {{ /** Can be called only once. */ void go() {{}} }} }}"
        )
    };
    let sources = folder(&[
        ("A.java", &class("package a; class Alpha")),
        ("B.java", &class("package a.b; class Beta")),
    ]);
    let classes = |name| {
        rules(sources.path(), &[".", "--class", name])
            .iter()
            .map(|rule| rule["class"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(classes("a.Alpha.In"), ["a.Alpha$In"]);
    assert_eq!(classes("a.*"), ["a.Alpha", "a.Alpha$In"]);
    assert_eq!(classes("a.**").len(), 4);
    assert!(
        refusal(sources.path(), &[".", "--class", "a.b.Betta"])
            .contains("did you mean `a.b.Beta`?")
    );
}
