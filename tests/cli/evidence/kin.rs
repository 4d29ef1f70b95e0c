//! Failures that one change would mend are listed once.

use super::judge;
use crate::support::{Json, Project};

#[test]
fn the_same_failure_behind_one_interface_is_listed_once() {
    let project = Project::new();
    let unit = "public interface Unit { int per(int parts);
      class Foot implements Unit { public int per(int parts) { return 12 / parts; } }
      class Yard implements Unit { public int per(int parts) { return 36 / parts; } } }";
    let calls = ["new p.Unit.Foot().per(0)", "new p.Unit.Yard().per(0)"];
    let run = judge(project.class("Unit", unit), &["src"], &calls);
    let bugs = run.findings("bug");
    assert_eq!((bugs.len(), bugs[0]["also"].items().len()), (1, 1));
}

#[test]
fn failures_on_the_state_that_one_bare_call_leaves_are_one_bug() {
    let project = Project::new();
    project.class(
        "Scale",
        "public class Scale {
          private int step = 4;
          public void reset() { step = 0; }
          public int steps() { return 100 / step; }
          public int rest() { return 100 % step; }
        }",
    );
    let run = project.generate(&["src"]);
    let bugs = run.findings("bug");
    assert_eq!(bugs.len(), 1, "{bugs:#?}");
    assert_eq!(bugs[0]["also"].items().len(), 1);
}

#[test]
fn failures_after_one_accepted_zero_or_on_one_null_field_are_one_bug_each() {
    let project = Project::new();
    let grid = r#"public class Grid {
      private final int step;
      private Grid parent;
      public Grid(int step) { this.step = step; }
      public int cells() { return 60 / step; }
      public int rest() { return 60 % step; }
      public int up() { return parent.step; }
      public int top() { return parent.step + 1; } }"#;
    let calls = ["(0).cells()", "(0).rest()", "(1).up()", "(1).top()"]
        .map(|call| format!("new p.Grid{call}"));
    let run = judge(project.class("Grid", grid), &["src"], &calls);

    let siblings: Vec<_> = run
        .findings("bug")
        .iter()
        .map(|bug| bug["also"].as_array().map(Vec::len))
        .collect();
    assert_eq!(siblings, [Some(1), Some(1)]);
}
