//! `gen --changed` in a git repository: a pull request fails only for the bugs that it brings in.

use crate::support::{Project, Run, assert_has};

const TAB: &str = "src/main/java/p/Tab.java";

/// `average` has an old bug. The checkout is on a branch that has left `main`.
fn repository() -> Project {
    let project = Project::new();
    let tab = r#"package p;
        public class Tab {
            public int average(int sum, int count) { return sum / count; }
            public char initial(String name) { return name.isEmpty() ? '?' : name.charAt(0); }
            public String greeting() { return "hello"; }
        }"#;
    project.write(TAB, tab).write(".gitignore", "out\n");
    project.write(
        "src/main/java/p/Other.java",
        "package p; public class Other { public int of(int n) { return 1 / n; } }",
    );
    project.commit();
    project.git(&["checkout", "--quiet", "-b", "work"]);
    project
}

fn changed(project: &Project) -> (Run, String) {
    let state = || {
        ["status", "branch", "reflog"]
            .map(|command| project.git(&[command]))
            .concat()
            + &project.git(&["worktree", "list"])
    };
    let before = state();
    let run = project.generate(&["--changed", "main"]);
    assert_eq!(state(), before);
    (run, project.read("out/summary.md"))
}

#[test]
fn a_planted_bug_fails_the_run_and_is_named() {
    let project = repository();
    project.edit(TAB, "name.isEmpty() ? '?' : ", "").commit();
    let (run, summary) = changed(&project);
    assert!(run.has_bug, "{}", run.messages);
    let (new, old) = summary
        .split_once("### Bugs that were there before")
        .expect(&summary);
    assert_has(
        new,
        &[
            "1 new bug",
            "initial() throws StringIndexOutOfBoundsException",
            "tab.initial(\"\")",
        ],
    );
    assert!(
        old.contains("average") && !new.contains("average") && !summary.contains("Other"),
        "{summary}"
    );
}

#[test]
fn a_harmless_commit_beside_an_old_bug_passes_and_its_effect_is_shown_as_text() {
    let project = repository();
    project.edit(TAB, "\"hello\"", "\"<b>@team</b>\"").commit();
    let (run, summary) = changed(&project);
    assert!(!run.has_bug, "{}", run.messages);
    assert_eq!(run.finding("bug", "Tab#average")["old"], true);
    assert_has(
        &summary,
        &[
            "0 new bugs",
            "`tab.greeting()` was `\"hello\"`, and is now `\"<b>@team</b>\"`",
        ],
    );
}

#[test]
fn a_fix_that_is_not_yet_committed_is_reported_and_a_new_classs_bug_is_new() {
    let project = repository();
    project.edit(TAB, "sum / count", "count == 0 ? 0 : sum / count");
    project.write(
        "src/main/java/p/Fresh.java",
        "package p; public class Fresh { public int of(int n) { return 2 % n; } }",
    );
    let (run, summary) = changed(&project);
    assert!(run.has_bug, "{}", run.messages);
    assert_has(
        &summary,
        &[
            "1 new bug, 1 fixed bug",
            "Fresh",
            "### Fixed bugs\n\n- `Tab: average()",
        ],
    );
}

#[test]
fn no_change_is_no_work_and_an_unknown_reference_is_named() {
    let project = repository();
    assert_has(
        &changed(&project).0.messages,
        &["No class has changed since main"],
    );
    assert_has(
        &project.refusal(&mut project.gen_command(&["--changed", "mian"])),
        &["mian"],
    );
}

#[test]
fn a_class_that_has_moved_keeps_its_old_bug_and_shows_a_new_one() {
    let project = repository();
    let moved = "src/main/java/q/Tab.java";
    project.write(moved, project.read(TAB).replace("package p", "package q"));
    project.git(&["rm", "--quiet", TAB]);
    project.commit();
    assert!(!changed(&project).0.has_bug);

    project.edit(moved, "name.isEmpty() ? '?' : ", "").commit();
    assert_has(&changed(&project).1, &["1 new bug", "initial() throws"]);
}

#[test]
fn the_merge_base_is_built_in_a_shallow_clone_without_its_files() {
    let origin = repository();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.edit(TAB, "hello", "hi").commit();
    let (project, url) = (Project::new(), format!("file://{}", origin.root.display()));
    let partly = ["--filter=blob:none", "--depth=2", "--no-single-branch"];
    project.git(&[&["clone", "--quiet"], &partly[..], &[&url, "."]].concat());
    let run = project.generate(&["--changed", "origin/main"]);
    assert!(!run.has_bug, "{}", run.messages);
    assert_eq!(run.finding("bug", "Tab#average")["old"], true);
}

#[test]
fn changed_takes_the_classes_of_committed_edited_and_new_files() {
    let project = Project::new();
    let class = |name: &str, value: u8| {
        project.class(
            name,
            &format!("public class {name} {{ public int get() {{ return {value}; }} }}"),
        )
    };
    for name in ["Same", "Committed", "Edited"] {
        class(name, 1);
    }
    project.write(".gitignore", "out\n").commit();
    project.git(&["switch", "--quiet", "--create", "work"]);
    let unchanged = project.generate(&["src", "--changed", "main"]);
    assert!(
        unchanged
            .messages
            .contains("No class has changed since main")
            && !unchanged.has_bug
    );
    class("Committed", 2).commit();
    class("Edited", 2);
    class("New", 2);
    let run = project.generate(&["src", "--changed", "main"]);
    assert_eq!(run.class_names(), ["p.Committed", "p.Edited", "p.New"]);
    assert!(
        project
            .refusal(&mut project.gen_command(&["src", "--changed", "mian"]))
            .contains("no such branch")
    );
}
