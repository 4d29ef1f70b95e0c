//! The verdicts that look at real classes: their fields, their callers, and what they publish.

use crate::support::{Project, Run, assert_has};

fn judge(project: &Project, flags: &[&str], sequences: &[&str]) -> Run {
    let given: Vec<String> = sequences
        .iter()
        .map(|calls| format!("--judge={calls};"))
        .collect();
    let given = given.iter().map(String::as_str);
    let arguments: Vec<&str> = ["--sequences", "1"]
        .iter()
        .chain(flags)
        .copied()
        .chain(given)
        .collect();
    project.generate(&arguments)
}

const KILN: &str = r#"public class Kiln {
  private int[] shelves;
  private int degrees, fired;
  public void load() { shelves = new int[2]; }
  public void heat() { degrees = 900; }
  private String owner;
  /** @param name the owner, or null if the kiln has none */
  public void assign(String name) { owner = name; }
  public String sign() { return owner.trim(); }
  @Override public int hashCode() { return shelves.length; }
  public void fire() { fired++; }
  /** Counts the shelves. */
  public int shelves() { return shelves.length; }
  public int hours() { return 9000 / degrees; }
  public int mean() { return 100 / fired; }
  public int glaze(int coats) { assert coats > 0; int wet = coats - 2; assert wet != 0; return wet; }
}"#;

#[test]
fn a_field_that_was_never_set_is_a_gap_in_the_docs_which_the_offered_sentence_closes() {
    let project = Project::new();
    let calls =
        ["shelves()", "hours()", "mean()", "hashCode()"].map(|call| format!("new p.Kiln().{call}"));
    let calls = calls.each_ref().map(String::as_str);
    let run = judge(project.class("Kiln", KILN), &["src"], &calls);

    assert_eq!(run.members("unclear"), ["Kiln#hours", "Kiln#shelves"]);
    assert_eq!(
        run.members("bug"),
        ["Kiln#hashCode", "Kiln#mean"],
        "a count of zero is a state like any other"
    );
    let found = run.finding("unclear", "Kiln#shelves");
    assert_eq!(found["cause"], "undocumented-order");
    assert_eq!(
        [&found["gap"]["member"], &found["gap"]["field"]],
        ["load", "shelves"]
    );
    assert_has(found["repaired"].as_str().unwrap(), &["kiln.load();\n"]);

    let sentence = found["gap"]["sentence"].as_str().unwrap();
    project.edit(
        "src/p/Kiln.java",
        "Counts the shelves.",
        &format!("Counts the shelves. {sentence}"),
    );
    assert_eq!(
        judge(&project, &["src"], &calls).members("false-alarm"),
        ["Kiln#shelves"]
    );
}

#[test]
fn a_field_whose_setter_may_be_given_null_need_not_be_set() {
    let project = Project::new();
    let run = judge(
        project.class("Kiln", KILN),
        &["src"],
        &["new p.Kiln().sign()"],
    );
    assert_has(
        run.finding("bug", "Kiln#sign")["sentence"]
            .as_str()
            .unwrap(),
        &["or null if"],
    );
}

#[test]
fn an_assert_on_arguments_at_the_start_is_a_precondition_and_a_later_one_is_not() {
    let project = Project::new();
    project.class("Kiln", &KILN.replace("; int wet", ";\n int wet"));
    assert!(
        judge(&project, &["src"], &["new p.Kiln().glaze(0)"])
            .members("bug")
            .is_empty()
    );
    assert_eq!(
        judge(&project, &["src"], &["new p.Kiln().glaze(2)"]).members("bug"),
        ["Kiln#glaze"]
    );
}

const RANGE: &str = r#"package p.impl;
public class Range {
  public static int end(String field) { return field.contains("-") ? field.split("-")[1].length() : 0; }
  public static int share(int parts) { return 6 / parts; }
}"#;

const SCHEDULE: &str = r#"public class Schedule {
  public static int read(String line) {
    String[] fields = line.split(" ");
    if (fields.length != 3) throw new IllegalArgumentException("three fields");
    return p.impl.Range.end(fields[1]) + p.impl.Range.share(fields.length);
  }
}"#;

#[test]
fn a_failure_in_the_internals_is_shown_from_a_published_entry_point_or_else_is_unclear() {
    let project = Project::new();
    project
        .class("Schedule", SCHEDULE)
        .write("src/p/impl/Range.java", RANGE);
    let calls = [r#"p.impl.Range.end("-")"#, "p.impl.Range.share(0)"];
    let run = judge(&project, &["src", "--class", "p.impl.*"], &calls);

    assert_eq!(run.members("bug"), ["Schedule#read"]);
    assert_has(
        run.finding("bug", "Schedule#read")["code"]
            .as_str()
            .unwrap(),
        &["Schedule.read(\"", " - "],
    );
    assert_eq!(
        run.finding("unclear", "Range#share")["cause"],
        "not-published"
    );

    let named = judge(&project, &["src", "--class", "p.impl.Range"], &calls);
    assert!(named.members("bug").contains(&"Range#share".into()));
}

#[test]
fn a_module_decides_what_is_published_and_an_application_publishes_all() {
    let cause = |project: &Project| {
        project.javac("src", "classes", &[]);
        let flags = ["--classpath", "classes", "--class", "p.impl.*"];
        let run = judge(project, &flags, &["p.impl.Range.share(0)"]);
        [run.findings("bug"), run.findings("unclear")].concat()[0]["cause"].clone()
    };
    let library = || {
        let project = Project::new();
        project
            .class("Schedule", SCHEDULE)
            .write("src/p/impl/Range.java", RANGE);
        project
    };
    assert_eq!(
        cause(library().write("src/module-info.java", "module m { exports p; }")),
        "not-published"
    );
    assert_eq!(
        cause(library().write("src/module-info.java", "module m { exports p.impl; }")),
        "accident"
    );
    let main = "public class Main { public static void main(String[] words) {} }";
    assert_eq!(cause(library().class("Main", main)), "accident");
}

#[test]
fn a_failure_deep_in_a_dependency_is_not_the_projects_but_a_null_that_it_passes_is() {
    let project = Project::new();
    let text = r#"package dep; public class Text {
      public static int width(String text) { return text.length(); }
      public static int wrap(int width) { return lines(width - width); }
      private static int lines(int width) { return 80 / width; } }"#;
    project
        .write("dep/dep/Text.java", text)
        .javac("dep", "dep-classes", &[]);
    let mut jar = crate::support::jdk_tool("jar");
    crate::support::succeed(
        jar.args(["cf", "dep.jar", "-C", "dep-classes", "."])
            .current_dir(&project.root),
    );
    let label = r#"public class Label {
      public static int width() { return dep.Text.width(null); }
      public static int lines() { return dep.Text.wrap(3); } }"#;
    project
        .class("Label", label)
        .javac("src", "classes", &["-cp", "dep.jar"]);
    let class_path = std::env::join_paths(["classes", "dep.jar"]).unwrap();
    let flags = ["--classpath", class_path.to_str().unwrap()];
    let run = judge(&project, &flags, &["p.Label.width()", "p.Label.lines()"]);

    assert_eq!(run.members("bug"), ["Label#width"]);
    assert_eq!(
        run.finding("unclear", "Label#lines")["cause"],
        "in-dependency"
    );
}
