//! Whose failure it is: that of published code, of internals, or of a dependency.

use super::judge;
use crate::support::{Json, Project, assert_has};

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
        run.finding("bug", "Schedule#read")["code"].text(),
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
      public int last(String text) { return 1 / (text.length() - 1); }
      private static int lines(int width) { return 80 / width; } }"#;
    project
        .write("dep/dep/Text.java", text)
        .javac("dep", "dep-classes", &[]);
    project.jar(&["cf", "dep.jar", "-C", "dep-classes", "."]);
    let label = r#"public class Label {
      public static int width() { return dep.Text.width(null); }
      public static dep.Text text() { return new dep.Text(); }
      public static int lines() { return dep.Text.wrap(3); } }"#;
    project
        .class("Label", label)
        .javac("src", "classes", &["-cp", "dep.jar"]);
    let class_path = std::env::join_paths(["classes", "dep.jar"]).unwrap();
    let flags = ["--classpath", class_path.to_str().unwrap()];
    let run = judge(
        &project,
        &flags,
        &[
            "p.Label.width()",
            "p.Label.lines()",
            "p.Label.text().last(\"a\")",
        ],
    );

    assert_eq!(run.members("bug"), ["Label#width"]);
    assert_eq!(
        run.finding("unclear", "Label#lines")["cause"],
        "in-dependency"
    );
}

#[test]
fn an_easy_way_through_a_protected_member_does_not_hide_the_published_one() {
    let gauge = r#"public class Gauge {
      private int steps, scale = 1;
      protected void reset() { scale = 0; }
      public void step() { if (++steps == 4) scale = 0; }
      public int read() { return 10 / scale; } }"#;
    let project = Project::new();
    let run = project
        .class("Gauge", gauge)
        .generate(&["src", "--sequences", "4000"]);

    let code = run.finding("bug", "Gauge#read")["code"].to_string();
    assert!(code.contains("step()") && !code.contains("reset"), "{code}");
}
