//! `update`, and earlier findings: installed tests follow the code, and nothing is pinned in
//! silence.

use std::path::PathBuf;

use crate::support::{Json, Project, Ran, Run, assert_has, files_under, succeed};

const DIAL: &str = "src/main/java/p/Dial.java";
const TESTS: &str = "src/test/java/p/DialRegressionTest.java";
const LOCK: &str = "src/test/java/callmemaybe.lock";

fn install(project: &Project) -> Run {
    project.run(project.command(["gen", "--install"]), "callmemaybe-out")
}

fn installed(members: &str) -> Project {
    let project = Project::new();
    project.write(
        DIAL,
        format!("package p;\npublic class Dial {{\n{members}\n}}\n"),
    );
    project.write("callmemaybe.toml", "sequences = 1500\njunit = 4\n");
    install(&project);
    project
}

fn dial() -> Project {
    installed(
        r#"public String label(boolean on) { return on ? "on" : "off"; }
        public int twice(int n) { return 2 * n; }
        public char initial() { return 'd'; }"#,
    )
}

/// The exit status, and all that was printed.
fn update(project: &Project, flags: &[&str]) -> (i32, String) {
    let ran = Ran::of(project.command(["update"]).args(flags));
    (ran.status, ran.printed())
}

fn test_folder(project: &Project) -> Vec<(PathBuf, String)> {
    let files = files_under(&project.root.join("src/test")).into_iter();
    files
        .map(|file| (file.clone(), std::fs::read_to_string(file).unwrap()))
        .collect()
}

/// The text of the one test that has this piece.
fn test_with(project: &Project, piece: &str) -> String {
    let text = project.read(TESTS).replace('\r', "");
    text.split("\n\n    @Test")
        .find(|test| test.contains(piece))
        .unwrap_or_else(|| panic!("no {piece} in {text}"))
        .to_owned()
}

fn assert_settled(project: &Project) {
    let before = test_folder(project);
    let (status, said) = update(project, &[]);
    assert_eq!((status, test_folder(project)), (0, before), "{said}");
}

#[test]
fn a_changed_result_is_listed_and_is_pinned_only_when_it_is_accepted() {
    let project = dial();
    assert_settled(&project);
    project.write(TESTS, project.read(TESTS).replace('\n', "\r\n"));
    let (before, twice) = (test_folder(&project), test_with(&project, ".twice("));
    project.edit(DIAL, "\"off\"", "\"idle\"").edit(
        DIAL,
        "public char initial() { return 'd'; }",
        "",
    );

    let (status, said) = update(&project, &[]);
    assert_eq!(status, 1, "{said}");
    assert_has(
        &said,
        &[
            "dial.label(false)\n      was: \"off\"\n      now: \"idle\"",
            "no longer compiles",
            "initial",
        ],
    );
    let again = install(&project);
    assert_has(&again.messages, &["callmemaybe update"]);
    assert_eq!(test_folder(&project), before);

    let (status, said) = update(&project, &["--accept"]);
    assert_eq!(status, 0, "{said}");
    let after = project.read(TESTS);
    assert_has(&after, &["assertEquals(\"idle\", dial.label(false));\r\n"]);
    assert!(
        !after.contains("\"off\"")
            && !after.contains("initial")
            && !after.replace("\r\n", "").contains('\n'),
        "{after}"
    );
    assert_eq!(
        test_with(&project, ".twice(")
            .lines()
            .take(4)
            .collect::<Vec<_>>(),
        twice.lines().take(4).collect::<Vec<_>>()
    );
    assert_settled(&project);
}

#[test]
fn a_test_keeps_its_name_and_its_place_when_only_a_message_has_changed() {
    let project = installed(
        r#"public int turn(int steps) {
            if (steps == 3) throw new IllegalArgumentException("the dial is stuck");
            if (steps == 7) throw new IllegalArgumentException("the spring is broken");
            return steps;
        }"#,
    );
    let tests = || {
        let text = project.read(TESTS);
        text[..text.find("// Sums").unwrap()].trim_end().to_owned()
    };
    let before = tests();
    assert_has(&before, &["\"the dial is stuck\""]);
    project.edit(DIAL, "the dial is stuck", "the knob is jammed");
    let (status, said) = update(&project, &["--accept"]);
    assert_eq!(status, 0, "{said}");
    let expected = before.replace("the dial is stuck", "the knob is jammed");
    let after = tests();
    assert!(after.starts_with(&expected), "{before}\n{after}");
}

#[test]
fn new_code_gets_new_tests_and_the_old_ones_keep_their_bytes() {
    let project = dial();
    let before = project.read(TESTS);
    project.edit(
        DIAL,
        "public int twice",
        "public int sign(int n) { return n < 0 ? -1 : 1; } public int twice",
    );
    project.write(
        "src/main/java/p/Bell.java",
        "package p; public class Bell { public static String ring(int n) { return \"ding\" + n; } }",
    );
    let (status, said) = update(&project, &[]);
    assert_eq!(status, 0, "{said}");
    let after = project.read(TESTS);
    assert_has(
        &after,
        &[
            before[before.find("public class").unwrap()..before.find("// Sums").unwrap()]
                .trim_end(),
            "dial.sign(",
        ],
    );
    assert_eq!(
        after.matches(".twice(").count(),
        before.matches(".twice(").count(),
        "{after}"
    );
    assert_has(
        &project.read("src/test/java/p/BellRegressionTest.java"),
        &["Bell.ring("],
    );
    assert_settled(&project);

    std::fs::remove_file(project.root.join("src/main/java/p/Bell.java")).unwrap();
    assert_eq!(update(&project, &[]).0, 1);
    assert_eq!(update(&project, &["--accept"]).0, 0);
    assert!(
        test_folder(&project)
            .iter()
            .all(|(_, text)| !text.contains("Bell"))
    );
}

#[test]
fn a_test_that_a_person_has_edited_is_never_touched() {
    let project = dial();
    project.edit(
        TESTS,
        "dial.label(false));",
        "dial.label(false)); // agreed with support",
    );
    let mine = test_with(&project, "support");
    project.edit(DIAL, "\"on\" : \"off\"", "\"lit\" : \"idle\"");
    let (status, said) = update(&project, &["--accept"]);
    assert_eq!(status, 1, "{said}");
    assert_has(&said, &["a person has written or edited this test"]);
    assert_eq!(test_with(&project, "support"), mine);
    assert_has(&project.read(TESTS), &["\"lit\""]);
}

#[test]
fn a_call_that_now_fails_by_accident_is_reported_and_not_pinned() {
    let project = dial();
    project.edit(DIAL, "return 'd';", "return \"\".charAt(0);");
    let (_, said) = update(&project, &["--accept"]);
    assert_has(
        &said,
        &[
            "now: throws StringIndexOutOfBoundsException",
            "looks like a bug",
        ],
    );
    assert!(!project.read(TESTS).contains("initial"));
    assert_has(
        &project.read("callmemaybe-out/errors/p/DialErrorTest.java"),
        &["initial()"],
    );
}

#[test]
fn a_mended_bug_is_reported_as_fixed_and_guarded_and_its_decision_is_listed() {
    let project = installed("public int share(int n) { return 12 / n; }");
    let id = install(&project).finding("bug", "Dial#share")["id"]
        .text()
        .to_owned();
    succeed(&mut project.command([
        "audit", "--known", &id, "--ticket", "D-1", "--reason", "later",
    ]));
    project.edit(DIAL, "12 / n", "n == 0 ? 0 : 12 / n");
    let mended = install(&project);
    assert_eq!(mended.class("Dial")["fixed"][0]["id"], id.as_str());
    assert_has(&mended.messages, &["1 fixed bug", "1 decision", &id]);
    assert_has(
        &project.read(TESTS),
        &[&format!("Guards the fix of {id}"), "dial.share(0)"],
    );
    let later = install(&project);
    assert!(
        !later.messages.contains("fixed bug") && later.tests_of("Dial").contains(&id),
        "{}",
        later.messages
    );
}

#[test]
fn a_project_without_installed_tests_is_told_what_to_do() {
    let project = Project::new();
    project.write(DIAL, "package p; public class Dial {}");
    assert_has(
        &project.refusal(&mut project.command(["update"])),
        &["gen --install"],
    );
}

#[test]
fn whatever_fails_in_an_edited_file_is_listed_and_nothing_else_is() {
    let project = dial();
    let mine = r#"@Test public void throwsNow() { throw new IllegalStateException(); }
    @Test public void endsTheJvm() { System.exit(0); }
    @Test public void größe() { new Dial().gone(); }
    @org.junit.After public void tidy() { gone(); }
    @org.junit.Ignore @Test public void ignored() { throw new Error(); }
    @Test public void assumes() { org.junit.Assume.assumeTrue(false); }
    @Test"#;
    project.edit(TESTS, "@Test", mine);
    project.write(
        "src/test/java/p/Broken.java",
        project.read(TESTS).replacen(");", "", 1),
    );
    let before = test_folder(&project);
    let (status, said) = update(&project, &["--accept"]);
    assert_eq!((status, test_folder(&project)), (1, before), "{said}");
    assert_has(
        &said,
        &[
            "#throwsNow",
            "#endsTheJvm",
            "#größe",
            "#tidy",
            "Broken.java",
            "4 failed, and 1 test file",
        ],
    );
}

#[test]
fn a_set_up_that_fails_costs_the_tool_none_of_its_tests() {
    let project = dial();
    project.edit(
        TESTS,
        "@Test",
        "@org.junit.Before public void setUp() { throw new Error(); }\n    @Test",
    );
    let before = test_folder(&project);
    let (status, said) = update(&project, &["--accept"]);
    assert_eq!((status, test_folder(&project)), (1, before), "{said}");
    assert_has(
        &said,
        &["fails with java.lang.Error", "may lie outside the test"],
    );
}

#[test]
fn what_is_saved_while_the_tool_runs_survives() {
    let project = dial();
    // The formatter stands in for an editor, and then tries to spoil all sources.
    let save = |remark: &str| {
        let files = [TESTS, DIAL, LOCK]
            .map(|file| format!("'{}'", project.root.join(file).display()))
            .join(" ");
        let script = format!(
            "for file in {files}; do grep -q '{remark}' \"$file\" || echo '// {remark}' >> \"$file\"; done
            echo '// formatted' >> {DIAL}"
        );
        project.write("save.sh", script);
    };
    let assert_saved =
        |remark| [TESTS, DIAL, LOCK].map(|file| assert_has(&project.read(file), &[remark]));

    save("first thought");
    project.edit(
        DIAL,
        "public int twice",
        "public int sign(int n) { return n < 0 ? -1 : 1; } public int twice",
    );
    let (status, said) = update(&project, &["--formatter=sh save.sh"]);
    assert_eq!(status, 0, "{said}");
    assert_saved("first thought");
    assert_has(
        &project.read("src/test/java/p/DialRegression2Test.java"),
        &["dial.sign("],
    );

    save("second thought");
    project.edit(DIAL, "\"off\"", "\"idle\"");
    let (status, said) = update(&project, &["--accept", "--formatter=sh save.sh"]);
    assert_eq!(status, 1, "{said}");
    assert_has(&said, &["DialRegressionTest.java was changed meanwhile"]);
    assert_saved("second thought");
    assert!(!project.read(DIAL).contains("formatted"));
}

#[test]
fn a_narrowed_run_leaves_all_else_due() {
    let project = Project::new();
    for name in ["Bell", "Dial", "Knob"] {
        let members =
            "public int up(int n) { return n + 1; } public int down(int n) { return n - 1; }";
        project.write(
            &format!("src/main/java/p/{name}.java"),
            format!("package p; public class {name} {{ {members} }}"),
        );
    }
    project.write("callmemaybe.toml", "sequences = 200\njunit = 4\n");
    for narrowed in ["--class=p.Bell", "--method=p.Dial#up"] {
        succeed(&mut project.command(["gen", "--install", narrowed]));
    }
    let lock = project.read(LOCK);
    assert!(
        lock.contains("p.Bell ") && !lock.contains("p.Dial") && !lock.contains("p.Knob"),
        "{lock}"
    );
    assert_has(
        &update(&project, &[]).1,
        &["Making tests for 2 new or changed classes"],
    );
    assert_has(&project.read(TESTS), &[".up(", ".down("]);
}
