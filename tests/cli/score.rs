//! `score`, on subjects so small that each figure can be counted by eye.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, assert_has};

/// 6 lines with the constructor's, 4 branches and 7 of PIT's mutants.
const GATE: &str = "public class Gate {
    public static boolean admits(int age) {
        return age >= 18;
    }
    public static int fee(int age) {
        if (age < 6) {
            return 0;
        }
        return 10;
    }
    public static String sign() { return \"<b>open</b>\"; }
}";

const JUNIT_4: &str = "package p; import org.junit.*; import static org.junit.Assert.*;";
const JUNIT_5: &str =
    "package p; import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;";

struct Scored {
    status: i32,
    table: String,
    messages: String,
    data: Value,
}

impl Scored {
    fn tests(&self, list: &str) -> Vec<&str> {
        self.data["tests"][list]
            .as_array()
            .unwrap()
            .iter()
            .map(|test| test["test"].as_str().unwrap())
            .collect()
    }

    fn classes(&self) -> Vec<&str> {
        self.data["classes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|class| class["class"].as_str().unwrap())
            .collect()
    }
}

fn score(project: &Project, args: &[&str], out: &str) -> Scored {
    let done = project
        .command(["score"].iter().chain(args))
        .output()
        .unwrap();
    let [table, messages] =
        [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let status = done
        .status
        .code()
        .filter(|status| *status < 2)
        .expect(&messages);
    Scored {
        status,
        table,
        messages,
        data: serde_json::from_str(&project.read(&format!("{out}/score.json"))).unwrap(),
    }
}

fn gate() -> Project {
    let project = Project::named("a gate, or two");
    project.class("Gate", GATE).javac("src", "classes", &[]);
    project
}

fn score_gate(project: &Project, args: &[&str]) -> Scored {
    score(
        project,
        &[
            &["--classpath=classes", "--source=src", "--tests=test"],
            args,
        ]
        .concat(),
        "callmemaybe-out",
    )
}

/// Whether `new` has all that `old` has. A format may gain keys.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => {
            old.iter().all(|(key, old)| keeps(&new[key], old))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn tests_that_fail_exit_or_hang_add_nothing_to_a_figure() {
    let project = gate();
    let tests = "public class GateTest {
        @Test public void adult() { assertTrue(Gate.admits(30)); }
        @Test public void silent() { Gate.fee(30); }
        @Test public void helped() { isAdmitted(40); }
        @Ignore @Test public void ignored() { assertFalse(Gate.admits(1)); }
        @Test public void fails() { assertEquals(1, Gate.fee(3)); }
        @Test public void exits() { assertFalse(Gate.admits(17)); System.exit(0); }
        @Test public void hangs() throws Exception { Gate.sign(); Thread.sleep(Long.MAX_VALUE); }
        private void isAdmitted(int age) { assertTrue(Gate.admits(age)); }
    }";
    project.write("test/p/GateTest.java", format!("{JUNIT_4}\n{tests}"));
    let scored = score_gate(&project, &["--test-timeout=8"]);
    assert_eq!(scored.status, 0);
    assert_eq!(
        scored.tests("failing"),
        ["p.GateTest#exits", "p.GateTest#fails", "p.GateTest#hangs"]
    );
    assert!(
        scored
            .messages
            .contains("p.GateTest#silent (GateTest.java:4)"),
        "{}",
        scored.messages
    );
    let row: Vec<&str> = scored
        .table
        .lines()
        .nth(1)
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!(
        row,
        ["p.Gate", "3/6", "50.0%", "2/4", "50.0%", "1/7", "14.2%"]
    );

    let mut sample: Value = serde_json::from_str(include_str!("../samples/score-1.json")).unwrap();
    sample["tools"] = json!({});
    assert!(keeps(&scored.data, &sample), "{:#}", scored.data);

    let page = project.read("callmemaybe-out/score.html");
    let line = |code: &str| page.lines().find(|line| line.contains(code)).expect(code);
    assert!(line("age &gt;= 18").contains("1 of 2 branches"));
    assert!(line("age &gt;= 18").contains("<b>Survived</b> changed conditional boundary"));
    assert!(line("&lt;b&gt;open").contains("class=\"missed\""));
}

#[test]
fn two_suites_stand_side_by_side_and_a_threshold_holds_for_both_together() {
    let project = gate();
    let written = "class GateTest {
        @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {18, 17})
        void adult(int age) { assertTrue(Gate.admits(age)); }
        @Nested class Fees { @Test void full() { assertEquals(10, Gate.fee(30)); } }
    }";
    let generated = "// Generated by callmemaybe.
    class GateRegressionTest { @Test void free() { assertEquals(0, Gate.fee(5)); } }";
    project.write("test/p/GateTest.java", format!("{JUNIT_5}\n{written}"));
    project.write(
        "callmemaybe-out/regression/p/GateRegressionTest.java",
        format!("{JUNIT_5}\n{generated}"),
    );
    project.write("callmemaybe.toml", "min-branches = 75\n");
    let scored = score_gate(&project, &["--compare", "--min-mutants=60"]);
    let figures = |of: &Value| json!([of["branches"]["covered"], of["mutants"]["killed"]]);
    assert_eq!(
        figures(&scored.data["suites"]["hand-written"]),
        json!([2, 4])
    );
    assert_eq!(figures(&scored.data["suites"]["generated"]), json!([1, 1]));
    assert_eq!(figures(&scored.data), json!([3, 4]));
    assert_eq!(scored.tests("failing"), ["p.GateTest#adult [2] age=17"]);
    assert_eq!(scored.status, 1);
    let below: Vec<&str> = scored
        .messages
        .lines()
        .filter(|line| line.starts_with("Below"))
        .collect();
    assert_eq!(below, ["Below --min-mutants 60: 57.1% (4 of 7)"]);
}

#[test]
fn a_maven_build_chooses_the_tests_and_git_the_classes() {
    let project = Project::from_corpus("projects/maven");
    let settings = "<excludedGroups>slow</excludedGroups><excludesFile>excluded.txt</excludesFile>\
        <environmentVariables><SHOP_PRICE>250</SHOP_PRICE></environmentVariables><includes>";
    project.edit("till/pom.xml", "<includes>", settings);
    project.write("till/excluded.txt", "# Too slow.\nTillTests#gra*\n");
    let tests = "class TillTests {
        @Test void gratis() { assertNotNull(new Till(null).label(0)); }
        @Test void label() { assertEquals(\"2 EUR\", new Till(null).label(Integer.parseInt(System.getenv(\"SHOP_PRICE\")))); }
        @Test @Tag(\"slow\") void free() { assertEquals(\"free\", new Till(null).label(0)); }
    }
    class UnlistedTest { @Test void sales() { assertEquals(0, new Till(null).sales()); } }";
    project.write(
        "till/src/test/java/shop/till/TillTests.java",
        JUNIT_5.replace(" p;", " shop.till;") + tests,
    );
    project.write(".gitignore", "target\n").commit();

    let all = score(&project, &["--no-mutants"], "target/callmemaybe");
    assert_eq!(all.classes(), ["shop.stock.Shelf", "shop.till.Till"]);
    assert_eq!(
        all.data["tests"],
        json!({"passed": 2, "skipped": 0, "failing": [], "withoutAssertions": []})
    );
    assert_eq!(all.data["mutants"], Value::Null);

    project.edit(
        "till/src/main/java/shop/till/Till.java",
        "\"free\"",
        "\"gratis\"",
    );
    let changed = score(&project, &["--changed=main"], "target/callmemaybe");
    assert_eq!(changed.classes(), ["shop.till.Till"]);
    assert_eq!(changed.data["branches"], json!({"covered": 1, "total": 4}));
    assert_eq!(changed.data["mutants"]["killed"], 3);
}

#[test]
fn each_execution_of_surefire_runs_with_its_own_settings() {
    let project = Project::from_corpus("projects/maven");
    let execution = |id: &str, class: &str, cents: u32| {
        format!(
            "<execution><id>{id}</id><goals><goal>test</goal></goals><configuration>\
             <test>{class}</test><argLine>-Dshop.currency=EUR -Dcents={cents}</argLine></configuration></execution>"
        )
    };
    let executions =
        execution("default-test", "DearTests", 250) + &execution("free", "FreeTests", 0);
    project.edit(
        "till/pom.xml",
        "<artifactId>maven-surefire-plugin</artifactId>",
        &format!(
            "<artifactId>maven-surefire-plugin</artifactId><executions>{executions}</executions>"
        ),
    );
    let label = "new Till(null).label(Integer.getInteger(\"cents\"))";
    let tests = format!(
        "class DearTests {{ @Test void label() {{ assertEquals(\"2 EUR\", {label}); }} }}
        class FreeTests {{ @Test void label() {{ assertEquals(\"free\", {label}); }} }}"
    );
    project.write(
        "till/src/test/java/shop/till/DearTests.java",
        JUNIT_5.replace(" p;", " shop.till;") + &tests,
    );
    let scored = score(&project, &["--class=shop.till.Till"], "target/callmemaybe");
    assert_eq!(scored.data["tests"]["failing"], json!([]));
    assert_eq!(scored.data["tests"]["passed"], 2);
    assert_eq!(scored.data["branches"], json!({"covered": 2, "total": 4}));
    assert_eq!(scored.data["mutants"]["killed"], 3);
}

#[test]
fn a_gradle_build_with_test_fixtures_chooses_the_tests() {
    if Command::new("gradle").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI has to install Gradle");
        return eprintln!("skipped: there is no gradle on the PATH");
    }
    let project = Project::from_corpus("projects/gradle");
    let settings = r#"useJUnitPlatform { excludeTags("slow") }
        environment("PLANT", "fern")
        filter { excludeTestsMatching("*IntegrationTest"); excludeTestsMatching("PlantTest.hu*") }
        exclude { it.name.startsWith("Manual") }"#;
    project.edit("build.gradle.kts", "useJUnitPlatform()", settings);
    project.edit(
        "build.gradle.kts",
        "`java-library`",
        "java\n`java-test-fixtures`",
    );
    let tall = "{ assertEquals(800, new Plant(\"oak\", 101).thirst()); }";
    let tests = format!(
        "class PlantTest {{
            @Test void small() {{ assertEquals(200, new Plant(System.getenv(\"PLANT\").strip(), 100).thirst()); }}
            @Test @Tag(\"slow\") void tall() {tall}
            @Test void huge() {tall}
        }}
        class PlantIntegrationTest {{ @Test void tall() {tall} }}
        class ManualTest {{ @Test void tall() {tall} }}"
    );
    project.write(
        "src/test/java/garden/PlantTest.java",
        JUNIT_5.replace(" p;", " garden;") + &tests,
    );
    let scored = score(&project, &["--class=garden.Plant"], "build/callmemaybe");
    assert_eq!(scored.data["branches"], json!({"covered": 1, "total": 2}));
    assert_eq!(scored.data["mutants"], json!({"killed": 3, "total": 3}));
}

#[test]
fn a_gate_over_nothing_does_not_pass_and_tests_keep_the_users_locale() {
    let project = Project::new();
    project.class(
        "Gate",
        "public class Gate { public static int fee() { return 10; } }",
    );
    project.javac("src", "classes", &[]);
    let tests = "public class GateTest { @Test public void fee() {
        assertEquals(10, Gate.fee());
        assertNull(System.getenv(\"LC_ALL\"));
    } }";
    project.write("test/p/GateTest.java", format!("{JUNIT_4}\n{tests}"));
    let flags = [
        "--classpath=classes",
        "--tests=test",
        "--no-mutants",
        "--min-lines=50",
        "--min-branches=50",
    ];
    let done = project
        .command(["score"])
        .args(flags)
        .env_remove("LC_ALL")
        .env("LANG", "de_DE.UTF-8")
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&done.stderr);
    assert_has(
        &messages,
        &[
            "1 test passed\n",
            "--min-branches 50 is not met: no branches were measured",
        ],
    );
    assert!(
        done.status.code() == Some(1) && !messages.contains("--min-lines"),
        "{messages}"
    );
}

#[test]
fn bad_input_is_named_and_leaves_the_last_score() {
    let project = gate();
    project.write("callmemaybe-out/score.json", "the last");
    project.write(
        "broken/p/GateTest.java",
        format!("{JUNIT_4} class GateTest {{ int n = Gate.fea(1); }}"),
    );
    project.write("helpers/p/Helper.java", "package p; class Helper {}");
    project.write(
        "testng/org/testng/annotations/Test.java",
        "package org.testng.annotations; public @interface Test {}",
    );
    project.write(
        "testng/p/OldTest.java",
        "package p; class OldTest { @org.testng.annotations.Test void runs() {} }",
    );
    project.write(
        "testng/p/NewTest.java",
        format!("{JUNIT_4} public class NewTest {{ @Test public void runs() {{}} }}"),
    );
    let cases: [(&[&str], &str); 8] = [
        (&["--tests=testng"], "p.OldTest has TestNG tests"),
        (&[], "name their sources with --tests"),
        (&["--tests=nowhere"], "--tests nowhere"),
        (&["--tests=classes"], "holds no .java file"),
        (&["--tests=broken"], "fea"),
        (&["--tests=helpers"], "JUnit finds no test"),
        (&["--tests=helpers", "--class=p.Gates"], "p.Gates"),
        (&["--min-lines=101"], "a percentage from 0 to 100"),
    ];
    for (args, cause) in cases {
        let message = project.refusal(
            project
                .command(["score", "--classpath=classes", "--no-mutants"])
                .args(args),
        );
        assert!(message.contains(cause), "{args:?}: {message}");
    }
    assert_eq!(project.read("callmemaybe-out/score.json"), "the last");
}
