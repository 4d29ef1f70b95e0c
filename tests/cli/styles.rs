//! New tests assert with the project's own library, and `update` reads them back.

use crate::support::{Project, Ran, assert_has, maven_jars, succeed};

const GAUGE: &str = "src/main/java/p/Gauge.java";
const TESTS: &str = "src/test/java/p/GaugeRegressionTest.java";
const SOURCE: &str = r#"package p;
public class Gauge {
    public String label() { return "low"; }
    public byte level() { return 3; }
    public long total() { return 4; }
    public double ratio() { return 0.5; }
    public boolean isOn() { return true; }
    public Object spare() { return null; }
    public int[] steps() { return new int[] {1, 2}; }
    public java.util.List<String> units() { return java.util.List.of("bar", "psi"); }
    public Gauge self() { return this; }
    public void set(int n) {
        if (n < 0) throw new IllegalArgumentException("too low");
        if (n > 9) throw new IllegalArgumentException("too high");
    }
}"#;

/// Installs tests beside one that has this assertion, and then accepts a change of each result.
fn follows(jars: &[&str], imports: &[&str], assertion: &str, before: &[&str], after: &[&str]) {
    let project = Project::new();
    let imports: String = imports
        .iter()
        .map(|name| format!("import static {name};\n"))
        .collect();
    let own = format!(
        "package p;\n{imports}public class OwnTest {{ @org.junit.Test public void adds() {{ {assertion} }} }}"
    );
    let junit = ["junit:junit:4.13.2", "org.hamcrest:hamcrest-core:1.3"];
    let classpath = maven_jars(&[jars, &junit].concat());
    project
        .write(GAUGE, SOURCE)
        .write("src/test/java/p/OwnTest.java", own);
    let command = |words: &[&str]| {
        let flags = [".", "--sequences=1000", "--classpath", &classpath];
        project.command(words.iter().chain(&flags))
    };
    project.run(
        command(&["gen", "--install", "--keep-all"]),
        "callmemaybe-out",
    );
    assert_has(&project.read(TESTS), before);

    let changed = SOURCE
        .replace("low", "flat")
        .replace("0.5", "0.25")
        .replace("psi", "atm");
    project.write(GAUGE, changed.replace("{1, 2}", "{1, 3}"));
    let said = Ran::of(command(&["update", "--accept"])).stderr;
    let tests = project.read(TESTS);
    assert!(
        after.iter().all(|piece| tests.contains(piece)),
        "{said}{tests}"
    );
    succeed(&mut command(&["update"]));
}

#[test]
fn tests_follow_a_project_that_uses_assertj() {
    follows(
        &["org.assertj:assertj-core:3.27.3"],
        &["org.assertj.core.api.Assertions.assertThat"],
        "assertThat(1 + 1).isEqualTo(2);",
        &[
            ".isEqualTo((byte) 3)",
            ".isEqualTo(4L)",
            ".isTrue()",
            ".isNull()",
            ".isSameAs(gauge)",
            r#".hasMessage("too low")"#,
        ],
        &[
            r#".containsExactly("bar", "atm")"#,
            ".isCloseTo(0.25, within(",
            r#".hasMessage("too flat")"#,
            ".isEqualTo(new int[] {1, 3})",
        ],
    );
}

#[test]
fn tests_follow_a_project_that_uses_truth() {
    follows(
        &[
            "com.google.truth:truth:1.4.4",
            "com.google.guava:guava:31.1-jre",
        ],
        &["com.google.common.truth.Truth.assertThat"],
        "assertThat(1 + 1).isEqualTo(2);",
        &[
            ".isEqualTo((byte) 3)",
            ".isSameInstanceAs(gauge)",
            "assertThrows(",
        ],
        &[
            r#".isEqualTo("flat")"#,
            ").of(0.25)",
            r#".isEqualTo(Arrays.asList("bar", "atm"))"#,
        ],
    );
}

#[test]
fn tests_follow_a_project_that_uses_hamcrest() {
    follows(
        &[],
        &[
            "org.hamcrest.MatcherAssert.assertThat",
            "org.hamcrest.CoreMatchers.is",
        ],
        "assertThat(1 + 1, is(2));",
        &[", is(4L))", ", nullValue())", ", sameInstance(gauge))"],
        &[
            r#", is("flat"))"#,
            ", is(new int[] {1, 3}))",
            "assertEquals(0.25, ",
        ],
    );
}
