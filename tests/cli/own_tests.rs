//! The commands that read tests which others have written: `amplify`, `audit FILE`, and `gen` in a
//! project with tests.

use crate::support::{Json, Project, assert_has, maven_jar};

const FARE: &str = r#"package p;
public class Fare {
    private int rides;
    public Fare(String pass) { if (!pass.matches("[A-Z]{3}-\\d{4}-zone(1|2)")) throw new IllegalArgumentException(); }
    public int ride(int km) { rides++; return km > 10 ? 2 * km + 5 : 2 * km; }
    public int rides() { return rides; }
    public boolean isFree(int age) { return age < 6; }
}"#;
const FARE_TEST: &str = r#"package p;
import static org.junit.Assert.*;
import org.junit.*;
public class FareTest {
    private Fare commuter;
    @Before public void setUp() { commuter = new Fare("ABC-1234-zone1"); }
    @Test public void shortRide() { assertEquals(6, commuter.ride(3)); }
    @Test public void children() { assertTrue(commuter.isFree(5)); assertFalse(commuter.isFree(6)); }
    @Test public void many() { while (commuter.rides() < 0) commuter.ride(1); }
}"#;

fn fares() -> Project {
    let project = Project::new();
    project
        .write("src/main/java/p/Fare.java", FARE)
        .write("src/test/java/p/FareTest.java", FARE_TEST);
    project
}

#[test]
fn amplify_kills_what_the_author_has_missed_in_a_class_of_its_own() {
    let project = fares();
    let run = project.run(
        project.command(["amplify", "--sequences=3000", "--out=out"]),
        "out",
    );
    assert_has(
        &run.messages,
        &[
            "Read 2 of 3 test methods",
            "skipped FareTest#many: src/test/java/p/FareTest.java:9:",
        ],
    );
    let tests = project.read("out/regression/p/FareAmplifiedTest.java");
    assert_has(
        &tests,
        &[
            "import org.junit.Test;",
            "Fare commuter = new Fare(",
            "// Catches ",
            "in Fare.ride, line 5.",
            "Amplified()",
        ],
    );
    assert!(
        !tests.contains("Fare.isFree"),
        "the author's tests kill all of its mutants:\n{tests}"
    );
    assert_eq!(project.read("src/test/java/p/FareTest.java"), FARE_TEST);

    project.javac("src/main/java", "classes", &[]);
    project.assert_suite_passes("classes", &[]);
    for (right, wrong) in [
        ("km > 10", "km >= 10"),
        ("+ 5", "- 5"),
        ("rides++", "rides--"),
    ] {
        project
            .write("faulty/Fare.java", FARE.replace(right, wrong))
            .javac("faulty", "classes", &[]);
        assert!(
            project.run_tests("regression", "classes", &[]).1 > 0,
            "{wrong} survives\n{tests}"
        );
    }
}

#[test]
fn gen_starts_from_the_projects_tests_and_installs_only_what_they_lack() {
    let project = fares();
    let run = project.generate(&["--install"]);
    assert_has(&run.messages, &["to the project's own", "that add nothing"]);
    let installed = project.read("src/test/java/p/FareRegressionTest.java");
    assert_has(&installed, &["-zone1\")", ".ride("]);
    assert!(
        !installed.contains("isFree") && run.tests_of("Fare").contains("isFree"),
        "{installed}"
    );
}

#[test]
fn tests_whose_class_cannot_start_count_for_nothing_and_a_note_says_so() {
    let project = Project::new();
    let tests = "package p; import org.junit.jupiter.api.*; class FareTest {
        @BeforeAll static void start() { Math.floorDiv(1, 0); }
        @Test void all() { new Fare(\"ABC-1234-zone1\").isFree(5); } }";
    project
        .write("src/main/java/p/Fare.java", FARE)
        .write("src/test/java/p/FareTest.java", tests);
    assert_has(
        &project.generate(&["--install", "--junit", "5"]).messages,
        &["1 of the existing tests do not pass"],
    );
    assert_has(
        &project.read("src/test/java/p/FareRegressionTest.java"),
        &["isFree"],
    );
}

/// Iterators that are used before they are set up, each by a way of its own, as a random generator
/// writes them.
fn error_tests() -> String {
    let package = "org.apache.commons.collections4.iterators";
    let uses = [
        (
            "IteratorEnumeration<java.lang.String>",
            "x0.getIterator();",
            "x0.nextElement();",
        ),
        (
            "IteratorEnumeration<java.lang.Object>",
            "x0.toString();",
            "x0.hasMoreElements();",
        ),
        (
            "EnumerationIterator<java.lang.String>",
            "x0.getEnumeration();",
            "x0.hasNext();",
        ),
        (
            "TransformIterator<java.lang.Object, java.lang.String>",
            "x0.getTransformer();",
            "x0.next();",
        ),
    ];
    let test = |number: usize| {
        let (class, idle, failing) = uses[number % uses.len()];
        format!(
            "@Test public void test{number:03}() throws Throwable {{
                if (debug) System.out.format(\"%n%s%n\", \"ErrorTest0.test{number:03}\");
                {package}.{class} x0 = new {package}.{class}();
                {}
                // during test generation this statement threw an exception of type java.lang.NullPointerException in error
                {failing}
            }}\n",
            idle.repeat(number / uses.len() % 5)
        )
    };
    let bug = format!(
        "@Test public void untransformed() {{ new {package}.TransformIterator<String, String>(java.util.Arrays.asList(\"a\").iterator()).next(); }}
         @Test public void passing() {{ org.junit.Assert.assertFalse({package}.EmptyIterator.emptyIterator().hasNext()); }}"
    );
    format!(
        "import org.junit.Test;\npublic class ErrorTest0 {{\npublic static boolean debug = false;\n{}{bug}}}",
        (0..100).map(test).collect::<String>()
    )
}

#[test]
fn audit_reduces_a_hundred_failing_tests_to_their_causes() {
    let (project, library) = (
        Project::new(),
        "org.apache.commons:commons-collections4:4.2",
    );
    let (jar, sources) = (
        maven_jar(library),
        maven_jar(&format!("{library}:jar:sources")),
    );
    project.write("ErrorTest0.java", error_tests());
    let done = project
        .command([
            "audit",
            "ErrorTest0.java",
            "--classpath",
            &jar,
            "--source",
            &sources,
            "--out",
            "out",
        ])
        .output()
        .unwrap();
    let listing = String::from_utf8_lossy(&done.stdout).into_owned();
    let run = project.finished(done, "out");
    let alarms = run.findings("false-alarm");
    assert!(
        alarms.len() <= 4
            && alarms
                .iter()
                .all(|alarm| alarm["sentence"].text().contains("will not function until")),
        "{listing}"
    );
    assert_eq!(
        alarms
            .iter()
            .map(|alarm| alarm["judged"].items().len())
            .sum::<usize>(),
        100,
        "{listing}"
    );
    assert!(
        run.has_bug
            && run.finding("bug", "TransformIterator#next")["judged"][0]
                == "ErrorTest0#untransformed",
        "{listing}"
    );
    assert_has(
        &listing,
        &["the test does not fail\n    1 test: ErrorTest0#passing"],
    );

    let message =
        project.refusal(&mut project.command(["audit", "ErrorTest0.java", "--classpath", "."]));
    assert_has(&message, &["--classpath", "ErrorTest0.java:6"]);
}
