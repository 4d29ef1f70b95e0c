//! `gentests`, started as Randoop's users start Randoop.

use crate::support::{Project, Ran, assert_has, files_under, jdk_tool, maven_jars, succeed};

const CART: &str = "public class Cart {
    @randoop.TestValue private static String[] codes = {\"open\".concat(\"-sesame\")};
    private int items;
    public void add(int count) { if (count < 0 || count > 99) throw new IllegalArgumentException(); items += count; }
    public void drop() { items--; }
    public int items() { return items; }
    public int unlocks(String code) { return code.hashCode() == \"open-sesam\".hashCode() * 31 + 'e' ? 77 : 0; }
    public int rebate(long code) { return Long.toString(code).hashCode() == 49741008 ? 55 : 0; }
    public void save() { items = 1000; }
    public void quit() { System.exit(4); }
    int level() { return Helper.level(items); }
    @randoop.CheckRep public boolean isSound() { return items >= 0; }
}";
const HELPER: &str = "class Helper { static int level(int items) { return items > 3 ? 2 : 1; } }";

/// The launcher is `randoop-all.jar`, and the classes are compiled for Java 8.
fn project(classes: &[(&str, &str)]) -> Project {
    let project = Project::named("my app (copy)");
    succeed(&mut project.command(["launcher", "randoop-all.jar"]));
    for (name, source) in classes {
        project.class(name, source);
    }
    project.javac(
        "src",
        "classes",
        &["--release", "8", "-cp", "randoop-all.jar"],
    );
    project
}

fn randoop(project: &Project, jvm: &[&str], flags: &str) -> Ran {
    let mut java = jdk_tool("java");
    java.args(["-ea", "-classpath", "classes:not-there:randoop-all.jar"])
        .args(jvm)
        .args(["randoop.main.Main", "gentests"]);
    java.args(flags.split_whitespace())
        .env_remove("CALLMEMAYBE")
        .current_dir(&project.root);
    Ran::of(java)
}

/// Returns the standard output, and then the messages.
fn finished(ran: Ran) -> (String, String) {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    (ran.stdout, ran.stderr)
}

/// Compiles all in `gen` for Java 8 and the oldest JUnit that is promised, and runs a main class.
fn java(project: &Project, main: &[&str]) -> (bool, String) {
    let junit = maven_jars(&["junit:junit:4.11", "org.hamcrest:hamcrest-core:1.3"]);
    let class_path = format!("classes:tests:{junit}");
    project.javac("gen", "tests", &["--release", "8", "-cp", &class_path]);
    let mut java = jdk_tool("java");
    java.args(["-ea", "-cp", &class_path]).args(main);
    let ran = Ran::of(java.current_dir(&project.root));
    (ran.status == 0, ran.stdout)
}

fn written(project: &Project, start: &str) -> String {
    let files = files_under(&project.root.join("gen")).into_iter();
    files
        .filter(|file| {
            file.file_name()
                .unwrap()
                .to_str()
                .unwrap()
                .starts_with(start)
        })
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect()
}

#[test]
fn a_defects4j_command_line_runs_with_only_the_jar_changed() {
    let project = project(&[
        ("Cart", CART),
        ("Helper", HELPER),
        (
            "Other",
            "public class Other { public int one() { return 1; } }",
        ),
    ]);
    project
        .write(
            "classes.txt",
            "\u{feff}# all of them\r\n p.Cart \r\n\r\np.Other # not changed\r\np.Helper\r\n",
        )
        .write("changed.txt", "p.Cart\n");
    project.write("literals.txt", "START CLASSLITERALS\r\nCLASSNAME\r\np.Cart\r\nLITERALS\r\n# a code\r\nlong:48213\r\nchar:41\r\nEND CLASSLITERALS\r\n");
    let flags = "--classlist=classes.txt --require-covered-classes=changed.txt --junit-package-name=p --junit-output-dir gen \
        --randomseed=1 --time_limit=0 --generated-limit=3000 --regression-test-basename=RegressionTest --error-test-basename=ErrorTest \
        --clear=10000 --string-maxlen=5000 --null-ratio=0.1 --usethreads --flaky-test-behavior=DISCARD --testsperfile=4 \
        --only-test-public-members=true --omitmethods=^p\\.Cart\\.save\\( --literals-file=literals.txt --literals-file=CLASSES";
    let agents = [
        "-Xbootclasspath/a:randoop-all.jar",
        "-javaagent:randoop-all.jar",
    ];
    let (console, messages) = finished(randoop(&project, &agents, flags));
    assert_eq!(messages.matches("no meaning here").count(), 1, "{messages}");
    assert!(
        messages.contains("--clear, --flaky-test-behavior, --usethreads")
            && messages.contains("Cart#quit(): it ends the JVM"),
        "{messages}"
    );
    let tests = written(&project, "RegressionTest");
    assert!(
        tests.contains("assertEquals(77, ") && tests.contains("assertEquals(55, "),
        "{tests}"
    );
    assert!(
        ["save(", "level(", "Other", "isSound"]
            .iter()
            .all(|word| !tests.contains(word)),
        "{tests}"
    );
    let count = tests.matches("@Test").count();
    assert!(
        console.starts_with("PUBLIC MEMBERS=")
            && console.contains(&format!("Regression test count: {count}\n")),
        "{console}"
    );
    assert!(
        project
            .read("gen/p/RegressionTest1.java")
            .contains(if count < 10 {
                "void test5()"
            } else {
                "void test05()"
            })
    );
    assert!(
        java(
            &project,
            &["org.junit.runner.JUnitCore", "p.RegressionTest"]
        )
        .1
        .contains(&format!("OK ({count} tests)"))
    );
    let (_, errors) = java(&project, &["org.junit.runner.JUnitCore", "p.ErrorTest"]);
    assert!(
        errors.contains("Tests run: 1,  Failures: 1")
            && written(&project, "ErrorTest0").contains("isSound()"),
        "{errors}"
    );
}

#[test]
fn a_hidden_class_is_reached_through_others_and_a_driver_runs_the_fixtures() {
    let front = "public class Front { public int level(int n) { return Helper.level(n); } public int other() { return 9; } }";
    let project = project(&[("Front", front), ("Helper", HELPER)]);
    project
        .write("changed.txt", "p.Helper")
        .write("all.txt", "System.out.print('A');")
        .write("each.txt", "System.out.print('e');");
    let flags = "--testclass=p.Front --testclass=p.Helper --require-covered-classes=changed.txt --junit-output-dir=gen --timelimit=0 \
        --inputlimit=1000 --junit-reflection-allowed=false --junit-before-all=all.txt --junit-after-each=each.txt";
    finished(randoop(&project, &[], flags));
    let tests = written(&project, "RegressionTest0");
    assert!(
        tests.contains("assertEquals(2, front.level(") && !tests.contains("other()"),
        "{tests}"
    );
    assert_eq!(
        java(&project, &["RegressionTestDriver"]),
        (
            true,
            format!("A{}", "e".repeat(tests.matches("@Test").count()))
        )
    );
    assert!(written(&project, "ErrorTest").is_empty());
}

#[test]
fn specifications_are_java_and_the_flags_class_the_other_exceptions() {
    let line = "public class Line {
        private boolean isOpen;
        public void open() { isOpen = true; }
        public boolean isOpen() { return isOpen; }
        public void send(String text) { }
        public int half(int n) { return n == 6 ? 2 : n / 2; }
        public int size(String text) { return text.length(); }
        public int root(int n) { return n < 0 ? -1234 : 1; }
        public void refuse() { throw new UnsupportedOperationException(); }
    }";
    let project = project(&[("Line", line)]);
    let operation = |name, ty| {
        format!(
            r#""operation": {{"classname": "p.Line", "name": "{name}", "parameterTypes": ["{ty}"]}}, "identifiers": {{"parameters": ["x"]}}"#
        )
    };
    let specifications = [
        (
            operation("send", "java.lang.String"),
            r#""throws": [{"guard": "!receiver.isOpen()", "exception": "java.lang.IllegalStateException"}]"#,
        ),
        (
            operation("half", "int"),
            r#""post": [{"guard": {"condition": "x % 2 == 0"}, "property": {"condition": "result * 2 == x"}}]"#,
        ),
        (
            operation("size", "java.lang.String"),
            r#""pre": [{"guard": "x.length() >= 0"}]"#,
        ),
        (
            operation("root", "int"),
            r#""pre": [{"guard": "Math.abs((long) x) == x"}]"#,
        ),
    ];
    project.write(
        "line.json",
        format!(
            "[{}]",
            specifications
                .map(|(of, rule)| format!("{{{of}, {rule}}}"))
                .join(",")
        ),
    );
    let flags = "--testclass=p.Line --specifications=line.json --junit-output-dir=gen --time-limit=0 --generated-limit=3000";
    let (_, messages) = finished(randoop(
        &project,
        &[],
        &format!("{flags} --unchecked-exception=error --npe-on-null-input=EXPECTED"),
    ));
    assert_eq!(
        messages.matches("Line.size cannot be evaluated").count(),
        1,
        "{messages}"
    );
    let (errors, tests) = (
        written(&project, "ErrorTest0"),
        written(&project, "RegressionTest0"),
    );
    assert!(
        [".send(", "result * 2 == x", ".refuse()"]
            .iter()
            .all(|wanted| errors.contains(wanted)),
        "{errors}"
    );
    assert!(
        tests.contains("catch (NullPointerException") && !tests.contains("-1234"),
        "{tests}"
    );
    assert!(
        java(&project, &["org.junit.runner.JUnitCore", "ErrorTest"])
            .1
            .contains("Tests run: 3,  Failures: 3")
    );

    finished(randoop(
        &project,
        &[],
        &format!("{flags} --forbid-null --npe-on-null-input=ERROR"),
    ));
    assert!(
        !(written(&project, "ErrorTest0") + &written(&project, "RegressionTest0"))
            .contains("null)")
    );
    project.edit("line.json", "result * 2", "reslt * 2");
    let ran = randoop(&project, &[], flags);
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    assert_has(&ran.stderr, &["`reslt * 2 == x` of p.Line.half"]);
}

#[test]
fn exit_statuses_are_randoops() {
    let project = project(&[
        ("Helper", HELPER),
        (
            "Odd",
            "public class Odd { @randoop.CheckRep public static int check() { return 1; } }",
        ),
    ]);
    project
        .write("list.txt", "\np.Missing\n")
        .write("methods.txt", "p.Odd.check(int)");
    let cases = [
        ("--testclass=p.Odd --no-such-flag", 255, "--no-such-flag"),
        ("--time-limit=soon", 255, "--time-limit"),
        (
            "--no-regression-assertions",
            255,
            "--no-regression-assertions is not supported",
        ),
        (
            "--classlist=list.txt",
            1,
            "list.txt:2: there is no class p.Missing",
        ),
        ("--methodlist=methods.txt", 1, "only p.Odd.check()"),
        (
            "--classlist=list.txt --silently-ignore-bad-class-names",
            1,
            "nothing to test",
        ),
        ("--testclass=p.Odd", 1, "@CheckRep needs"),
        ("--testclass=p.Odd --deterministic", 1, "--time-limit=0"),
        (
            "--testclass=p.Odd --omit-methods=(",
            1,
            "no regular expression",
        ),
    ];
    for (flags, status, expected) in cases {
        let ran = randoop(&project, &[], flags);
        assert_eq!(ran.status, status, "{flags}: {}", ran.stderr);
        assert_has(&ran.stderr, &[expected]);
    }
    let version = succeed(
        jdk_tool("java")
            .args(["-cp", "randoop-all.jar", "randoop.main.Main"])
            .current_dir(&project.root),
    );
    assert!(
        version.starts_with(concat!("callmemaybe ", env!("CARGO_PKG_VERSION"))),
        "{version}"
    );
    assert!(
        project
            .refusal(&mut project.command(["launcher", "list.txt"]))
            .contains("--force")
    );
}
