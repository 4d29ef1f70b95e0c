//! Runs the commands that the README and the walk show, and looks for the output that they quote.

use std::process::Command;

use crate::support::{Project, QUICK_BUILDS};

const README: &str = include_str!("../../README.md");
const WALK: &str = include_str!("../../docs/walkthrough.md");

/// `cargo` has built the tool and runs this test already. A review in the browser lasts until its
/// address is printed.
const PRELUDE: &str = r#"
exec 2>&1
cargo() {
  case $1 in
    run) shift 3; "$0" "$@" ;;
    install | test) ;;
    *) return 2 ;;
  esac
}
callmemaybe() {
  [ "$*" = "audit --open" ] || { "$0" "$@"; return; }
  mkfifo "$PIPE"
  "$0" "$@" > "$PIPE" &
  read -r address < "$PIPE"
  kill $!
  rm "$PIPE"
  [ -n "$address" ]
}
"#;

fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    let fenced = page.split("```").skip(1).step_by(2);
    let opening = format!("{language}\n");
    fenced
        .filter_map(|block| block.strip_prefix(&opening))
        .collect()
}

/// Each command has to exit with 0, or with 1 where its comment says so. Returns all output.
fn follow(commands: &[&str], project: &Project) -> String {
    let checked = |line: &str| match line.split_once('#') {
        Some((command, remark)) if remark.contains("exits with 1") => {
            format!("status=0; {command} || status=$?; [ $status = 1 ]\n")
        }
        _ => format!("{line}\n"),
    };
    let script: String = commands.concat().lines().map(checked).collect();
    let pipes = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell.args([
        "-ec",
        &format!("{PRELUDE}{script}"),
        env!("CARGO_BIN_EXE_callmemaybe"),
    ]);
    shell.current_dir(&project.root).envs(QUICK_BUILDS);
    shell.env("PIPE", pipes.path().join("address"));
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "test");
        shell.env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    let done = shell.output().unwrap();
    let output = String::from_utf8(done.stdout).unwrap();
    assert!(done.status.success(), "{output}");
    output
}

#[track_caller]
fn assert_quoted(page: &str, language: &str, actual: &str) {
    let quoted = blocks(page, language).concat();
    assert!(!quoted.is_empty());
    for line in quoted.lines().map(str::trim) {
        assert!(actual.contains(line), "{line:?} is not in:\n{actual}");
    }
}

#[test]
fn the_readme_shows_what_its_commands_do() {
    let [in_clone, in_project] = blocks(README, "sh")[..] else {
        panic!("the README has other blocks of commands than this test runs");
    };
    let clone = Project::new();
    let mut java = String::new();
    for class in ["Kettle", "Tab"] {
        let path = format!("demo/cafe/{class}.java");
        let source = std::fs::read_to_string(crate::support::corpus(&path)).unwrap();
        clone.write(&format!("corpus/{path}"), &source);
        java += &source;
    }
    assert_quoted(README, "text", &follow(&[in_clone], &clone));
    java += &clone.read("callmemaybe-out/errors/cafe/TabErrorTest.java");
    assert_quoted(README, "java", &java);

    let project = Project::from_corpus("projects/maven");
    project.write(".gitignore", "target\n").commit();
    project.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    assert!(follow(&[in_project], &project).contains("Installed"));
}

#[test]
fn the_walk_leads_from_no_tests_to_a_failed_gate() {
    assert_quoted(WALK, "text", &follow(&blocks(WALK, "sh"), &Project::new()));
}
