//! `gen` from end to end: on the demo, on a real library, on the JDK, and on bad input.

use crate::support::{Json, Project, corpus, maven_jar, succeed};

const ITERATORS: &str = "org.apache.commons.collections4.iterators";

#[test]
fn the_demo_shows_a_bug_a_false_alarm_and_an_explained_exception() {
    let project = Project::new();
    let run = project.generate(&[&corpus("demo")]);

    assert!(run.has_bug);
    assert_eq!(run.members("bug"), ["Tab#averagePrice"]);
    assert_eq!(run.members("false-alarm"), ["Kettle#boil"]);
    let false_alarm = run.finding("false-alarm", "Kettle#boil");
    assert_eq!(
        false_alarm["sentence"],
        "You must call fill before calling this method."
    );
    assert!(false_alarm["repaired"].text().contains("kettle.fill("));
    assert!(
        project
            .read("out/false-alarms/cafe/KettleFalseAlarmTest.java")
            .contains("You must call fill before")
    );
    assert!(
        run.finding("expected", "Kettle#fill")["sentence"]
            .text()
            .contains("less than 1")
    );
    assert!(run.tests_of("Kettle").contains("if cups is less than 1"));
    assert!(run.messages.find("1 bug").unwrap() < run.messages.find("1 false alarm").unwrap());

    project.javac(corpus("demo"), "classes", &[]);
    project.assert_suite_passes("classes", &[]);
    assert_eq!(project.run_tests("errors", "classes", &[]), (1, 1));
    assert_eq!(project.run_tests("false-alarms", "classes", &[]), (0, 0));
}

#[test]
fn rules_from_a_file_give_the_same_verdicts_as_the_javadoc() {
    let project = Project::new();
    let sources = corpus("alarms/src/garden");
    project.write(
        "rules.json",
        succeed(&mut project.command(["specs", "--all", &sources])),
    );
    let from_comments = project.generate(&[&sources, "--junit", "5"]);
    let from_file = project.generate(&[
        &sources,
        "--junit",
        "5",
        "--no-javadoc",
        "--specs",
        "rules.json",
        "--out",
        "other",
    ]);

    assert!(from_comments.members("false-alarm").len() >= 4);
    for verdict in ["bug", "false-alarm"] {
        assert_eq!(from_comments.members(verdict), from_file.members(verdict));
    }
    assert!(
        from_file
            .tests_of("SeedVault")
            .contains("import org.junit.jupiter.api.Test;")
    );
}

#[test]
fn without_rules_misuse_is_unclear_and_callmemaybes_own_form_explains_it() {
    let project = Project::new();
    let arguments = [&corpus("demo"), "--no-javadoc", "--class", "cafe.Kettle"];
    assert_eq!(
        project.generate(&arguments).members("unclear"),
        ["Kettle#boil"]
    );

    let rule = r#"[{"operationSignature": "cafe.Kettle", "isConstructor": true, "mustPrecede": "fill(int)",
                    "mustFollow": "", "comment": "Fill it first."}]"#;
    let run = project
        .write("rules.json", rule)
        .generate(&[&arguments[..], &["--specs", "rules.json"]].concat());
    assert_eq!(
        run.finding("false-alarm", "Kettle#boil")["sentence"],
        "Fill it first."
    );
    assert!(!run.has_bug && !project.root.join("out/errors").exists());
}

#[test]
fn tells_misuse_from_bugs_in_commons_collections() {
    let jar = maven_jar("org.apache.commons:commons-collections4:4.1");
    // It lands beside the jar, where `gen` looks by itself.
    maven_jar("org.apache.commons:commons-collections4:4.1:jar:sources");
    let project = Project::new();
    let classes = ["IteratorEnumeration", "IteratorChain", "TransformIterator"]
        .map(|name| format!("--class={ITERATORS}.{name}"));
    let run = project.generate(&[
        "--classpath",
        &jar,
        "--sequences",
        "4000",
        &classes[0],
        &classes[1],
        &classes[2],
    ]);

    let misuse = run.finding("false-alarm", "IteratorEnumeration#nextElement");
    assert!(
        misuse["sentence"]
            .text()
            .contains("will not function until")
    );
    assert!(
        run.members("bug")
            .iter()
            .all(|member| !member.starts_with("IteratorEnumeration"))
    );
    let mut refusals = run
        .findings("expected")
        .into_iter()
        .filter(|finding| finding["class"] == format!("{ITERATORS}.IteratorChain"));
    let refusal = refusals.find(|finding| {
        finding["member"] == "remove" && finding["exception"] == "java.lang.IllegalStateException"
    });
    assert!(
        refusal.unwrap()["sentence"]
            .text()
            .contains("has not yet been called")
    );
    run.finding("false-alarm", "TransformIterator#next");
    assert_eq!(
        run.finding("bug", "TransformIterator#next")["place"]["method"],
        "transform"
    );
    project.assert_suite_passes(&jar, &[]);
}

#[test]
fn a_jdk_class_is_tested_from_another_package() {
    let project = Project::new();
    let run = project.generate(&["--class", "java.util.StringJoiner", "--no-javadoc"]);
    let tests = run.tests_of("StringJoiner");
    assert!(tests.starts_with("package generated.java.util;") && tests.contains(".merge("));
    project.assert_suite_passes(".", &[]);
}

#[test]
fn method_narrows_the_tests_and_the_rest_serves_for_set_up() {
    let project = Project::new();
    let run = project.generate(&[&corpus("demo"), "--method", "cafe.Tab#getTotal"]);
    let tests = run.tests_of("Tab");
    assert!(tests.contains("tab.order(") && tests.contains("void getTotal"));
    assert!(!tests.contains("void averagePrice") && !tests.contains("void order") && !run.has_bug);
}

#[test]
fn bad_input_gets_one_clear_message() {
    let project = Project::compiled_demo();
    project
        .write("broken.jar", "this is no zip")
        .write("bad/A.java", "class A { int x = ; }")
        .write("empty/notes.txt", "");
    let cases: &[(&[&str], &str)] = &[
        (&["--classpath", "nowhere.jar"], "nowhere.jar: No such file"),
        (&["--classpath", "broken.jar"], "cannot read the jar"),
        (
            &["--classpath", "classes", "--class", "cafe.Ketle"],
            "the nearest is cafe.Kettle",
        ),
        (
            &["--classpath", "classes", "--class", "Kettle"],
            "the nearest is cafe.Kettle",
        ),
        (
            &["--classpath", "classes", "--class", "caffe.*"],
            "the nearest package is cafe",
        ),
        (
            &["--classpath", "classes", "--method", "cafe.Tab#ordr"],
            "the nearest is order",
        ),
        (
            &["--classpath", "classes/cafe"],
            "the class path names a wrong folder",
        ),
        (
            &["--classpath", "classes", "--source", "nowhere"],
            "nowhere",
        ),
        (
            &["--classpath", "classes", "--java-home", "empty"],
            "is not a JDK",
        ),
        (
            &["--classpath", "classes", "--time-limit", "0"],
            "seconds above zero",
        ),
        (&["bad"], "A.java:1: error"),
        (&["empty"], "holds no .java file"),
    ];
    for (arguments, expected) in cases {
        let message = project.refusal(&mut project.gen_command(arguments));
        assert!(
            message.contains(expected) && message.lines().any(|line| line.starts_with("error: ")),
            "{arguments:?}: {message}"
        );
    }
    let message = project.refusal(
        project
            .gen_command(&["--classpath", "classes"])
            .env_remove("JAVA_HOME")
            .env("PATH", "/nowhere"),
    );
    assert!(message.contains("no JDK found"), "{message}");
    assert!(!project.root.join("out").exists());
}
