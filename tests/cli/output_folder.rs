//! What a run keeps of the output folder: other classes, other members, and a person's files.

use std::fs;
use std::process::Stdio;

use crate::support::{Project, assert_has, corpus, files_under};

#[test]
fn two_runs_on_one_folder_keep_each_others_classes_and_a_rerun_replaces_only_its_own() {
    let project = Project::compiled_demo();
    let start = |class| {
        project
            .gen_command(&["--classpath", "classes", "--class", class])
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let both =
        [start("cafe.Tab"), start("cafe.Kettle")].map(|child| child.wait_with_output().unwrap());
    let run = both
        .map(|done| project.finished(done, "out"))
        .into_iter()
        .next()
        .unwrap();
    assert_eq!(run.members("bug"), ["Tab#averagePrice"]);
    assert_eq!(run.members("unclear"), ["Kettle#boil"]);
    let tab_tests = run.tests_of("Tab");

    let rerun = project.generate(&[
        "--classpath",
        "classes",
        "--source",
        &corpus("demo"),
        "--class",
        "cafe.Kettle",
    ]);
    assert_eq!(rerun.members("bug"), ["Tab#averagePrice"]);
    assert!(
        !rerun.has_bug,
        "the bug that is left is not in this run's classes"
    );
    assert_eq!(rerun.tests_of("Tab"), tab_tests);
    assert_eq!(
        files_under(&rerun.out.join("errors")),
        [rerun.out.join("errors/cafe/TabErrorTest.java")]
    );
}

#[test]
fn a_run_on_part_of_a_class_keeps_the_rest_and_a_deleted_class_leaves() {
    let project = Project::new();
    let source = "public class Till { int count;
        public int mean() { return 10 / count; }
        public int fee() { return 5; }
        public int feeFor(int n) { return 7; }
        public int spare() { return 9; }
    }";
    project.class("Till", source).class(
        "Old",
        "public class Old { int n; public int share() { return 1 / n; } }",
    );
    let generate =
        |flags: &[&str]| project.generate(&[&["src", "--sequences", "200"], flags].concat());
    generate(&[]);
    project.class(
        "Till",
        &source
            .replace("return 5", "return 6")
            .replace("public int spare() { return 9; }", ""),
    );
    fs::remove_file(project.root.join("src/p/Old.java")).unwrap();

    let narrowed = generate(&["--method", "p.Till#fee"]);
    let tests = narrowed.tests_of("Till");
    assert_has(
        &tests,
        &[
            "assertEquals(6, till.fee())",
            "assertEquals(7, till.feeFor(",
        ],
    );
    assert!(
        !tests.contains("assertEquals(5,") && !tests.contains("spare"),
        "{tests}"
    );
    assert_eq!(narrowed.members("bug"), ["Old#share", "Till#mean"]);

    let whole = generate(&["--omit-method", "p.Till#mean"]);
    assert_eq!(whole.members("bug"), ["Till#mean"]);
    assert!(
        !whole.has_bug,
        "the bug that is left is in an omitted method"
    );
    assert_eq!(
        files_under(&whole.out.join("errors")),
        [whole.out.join("errors/p/TillErrorTest.java")]
    );
    project.javac("src", "classes", &[]);
    project.assert_suite_passes("classes", &[]);
}

#[test]
fn a_file_that_a_person_wrote_or_edited_is_never_replaced() {
    let project = Project::compiled_demo();
    let arguments = ["--classpath", "classes", "--out", "."];
    project.write("report.json", "mine");
    assert!(
        project
            .refusal(&mut project.gen_command(&arguments))
            .contains("report.json was not written by callmemaybe")
    );
    assert_eq!(project.read("report.json"), "mine");
    fs::remove_file(project.root.join("report.json")).unwrap();

    project
        .write("regression/cafe/TabRegressionTest.java", "mine")
        .write("errors/notes.txt", "mine");
    let run = project.generate(&arguments);
    assert!(run.tests_of("Tab").contains("class TabRegression2Test"));
    let edited = project.read("errors/cafe/TabErrorTest.java") + "// mine";
    project
        .write("errors/cafe/TabErrorTest.java", &edited)
        .generate(&[&arguments[..], &["--source", &corpus("demo")]].concat());
    assert_eq!(project.read("errors/cafe/TabErrorTest.java"), edited);
    assert_eq!(
        project.read("regression/cafe/TabRegressionTest.java"),
        "mine"
    );
    assert_eq!(project.read("errors/notes.txt"), "mine");
}
