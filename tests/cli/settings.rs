//! The settings in `callmemaybe.toml`.

use std::fs;

use crate::support::{Json, Project, assert_has, succeed};

const SAFE: &str = "public class Safe {
    public boolean opens(String code) { return code.hashCode() == 1516298; }
    public int weigh(Key key) { return key.teeth > 0 ? key.teeth : -1; }
    public int wipe() { return 0; }
    public String mode() { return Mode.NAME; }
    static class Mode { static final String NAME = System.getProperty(\"safe.mode\").trim(); int size() { return 2; } }
}";

#[test]
fn the_file_holds_the_settings_and_a_flag_wins() {
    let project = Project::new();
    project.class("Safe", SAFE).class(
        "Left",
        "public class Left { public int one() { return 1; } }",
    );
    project.class(
        "Key",
        "public final class Key { int teeth; private Key() {} static Object cut() { return new Key(); } }",
    );
    project.class("Keys", "public class Keys { @SuppressWarnings(\"unchecked\") public static <K extends Key> K good() { Key key = (Key) Key.cut(); key.teeth = 7; return (K) key; } }");
    project.write(
        "src/callmemaybe.toml",
        include_str!("../samples/settings-1.toml"),
    );
    let run = project.run(
        project.command(["gen", "src", "--junit", "5"]),
        "src/results",
    );
    let tests = run.tests_of("Safe");
    assert_has(
        &tests,
        &[
            "assertTrue(safe.opens(\"1979\"))",
            "Keys.",
            "Safe.Mode()",
            "org.junit.jupiter",
        ],
    );
    assert!(
        !tests.contains("wipe")
            && run.notes("untested", "Safe#wipe", "reason") == ["the settings omit it"]
    );
    assert_eq!(run.class_names(), ["p.Safe"]);
}

#[test]
fn the_files_above_a_folder_give_it_their_settings_rules_and_decisions() {
    let project = Project::new();
    let members = "public int wipe() { return 0; } public int reset() { return 1; } public int share(int n) { return 12 / n; }";
    project.class("Store", &format!("public class Store {{ {members} }}"));
    project.write(
        "callmemaybe.toml",
        "omit-method = ['p.Store#wipe']\nsequences = 200\njunit = 5\nout = 'out'\n",
    );
    project.write(
        "src/callmemaybe.toml",
        "omit-method = ['p.Store#reset']\njunit = 4\n",
    );
    let in_package = |args: &[&str]| {
        let mut command = project.command(args);
        command.current_dir(project.root.join("src/p"));
        command
    };
    let run = project.run(in_package(&["gen"]), "out");
    let tests = run.tests_of("Store");
    assert!(
        !tests.contains("wipe") && !tests.contains("reset") && tests.contains("org.junit.Test"),
        "{tests}"
    );

    let id = run.finding("bug", "Store#share")["id"].text();
    succeed(&mut in_package(&[
        "audit",
        "--not-a-bug",
        id,
        "--reason",
        "never zero",
    ]));
    assert!(project.read("src/callmemaybe.toml").contains("never zero"));
    project.javac("src/p", "classes", &[]);
    let run = project.generate(&[
        "--classpath",
        "classes",
        "--source",
        "src/p",
        "--sequences",
        "200",
    ]);
    assert!(
        !run.has_bug && !run.tests_of("Store").contains("reset"),
        "{}",
        run.messages
    );
}

#[test]
fn without_a_build_no_setting_starts_a_program_or_writes_elsewhere() {
    let project = Project::new();
    project.write(
        "src/main/java/p/Left.java",
        "package p; public class Left { public int one() { return 1; } }",
    );
    let settings = format!(
        "install = true\nsequences = 50\nformatter = 'touch {}'\njava-home = 'tools'\nout = '../out'\n\
         jvm-option = ['-javaagent:agent.jar']\n",
        project.root.with_file_name("ran").display()
    );
    project.write("callmemaybe.toml", settings);
    let run = project.run(project.command(["gen"]), "callmemaybe-out");
    assert_has(
        &run.messages,
        &[
            "--formatter",
            "--java-home",
            "--out",
            "--jvm-option",
            "Installed 1 test",
        ],
    );
    assert_eq!(
        fs::read_dir(project.root.parent().unwrap())
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    let project = Project::new();
    project.class(
        "Left",
        "public class Left { public int one() { return 1; } }",
    );
    let cases = [
        (
            "seed = 1\ntime_limt = 3",
            "line 2: unknown key `time_limt`; did you mean `time-limit`?",
        ),
        ("omit-methods = ['a.B#c']", "did you mean `omit-method`?"),
        (
            "\ntime-limit = 'soon'",
            "line 2: invalid value 'soon' for `time-limit`: expected a number",
        ),
        ("jobs = [1, 2]", "`jobs` takes one value"),
        ("install = 'yes'", "`install` is true or false"),
        (
            "[[ignore]]\nmember = 'p.Left#one'\nseed = 1",
            "`seed` has to stand above",
        ),
        ("factory = 'p.Left#one'", "has to be a static method"),
    ];
    for (text, expected) in cases {
        let message = project
            .write("callmemaybe.toml", text)
            .refusal(&mut project.command(["gen"]));
        assert!(message.contains(expected), "{message}");
    }
}
