//! `record` and `gen --trace`: real runs of small programs, with plain JUnit as the judge of the
//! tests.

mod secrets;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use crate::support::{
    Project, Ran, Run, assert_has, corpus, jdk_tool, maven_jar, output_for, succeed,
};

const TRACE: &str = "out/trace.jsonl";
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/trace-1.jsonl");

fn compiled(folder: &str) -> Project {
    let project = Project::named("my app");
    project.javac(corpus(&format!("recorded/{folder}")), "classes", &[]);
    project
}

/// A project whose class `p.Main` has this body in its `main`, and calls `p.Subject`.
fn program(subject: &str, main: &str) -> Project {
    let project = Project::new();
    project.class("Subject", &format!("public class Subject {{ {subject} }}"));
    project.class(
        "Main",
        &format!(
            "class Main {{ public static void main(String[] a) throws Exception {{ {main} }} }}"
        ),
    );
    project.javac("src", "classes", &[]);
    project
}

fn record(project: &Project, flags: &[&str], java: &[&str]) -> Command {
    let mut command = project.command(
        ["record", "--out", "out", "--junit", "4"]
            .iter()
            .chain(flags),
    );
    command
        .arg("--")
        .arg(jdk_tool("java").get_program())
        .args(java);
    command
}

fn record_main(project: &Project, flags: &[&str]) -> Command {
    record(
        project,
        &[&["--class", "p.Subject"], flags].concat(),
        &["-cp", "classes", "p.Main"],
    )
}

fn from_trace(project: &Project, trace: &str, flags: &[&str]) -> Command {
    project.command(
        ["record", "--out", "out", "--junit", "4", "--trace", trace]
            .iter()
            .chain(flags),
    )
}

fn results(project: &Project, done: &Output) -> Run {
    let messages = String::from_utf8_lossy(&done.stderr).into_owned();
    let report = fs::read_to_string(project.root.join("out/report.json")).expect(&messages);
    Run {
        has_bug: false,
        messages,
        report: serde_json::from_str(&report).unwrap(),
        out: project.root.join("out"),
    }
}

fn calls(project: &Project, member: &str) -> Vec<Value> {
    let lines = project.read(TRACE);
    let lines = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).expect(line));
    lines
        .filter(|line| {
            line["call"]
                .as_str()
                .is_some_and(|call| call.contains(member))
        })
        .collect()
}

#[test]
fn a_run_of_a_jar_becomes_passing_tests_and_keeps_its_streams_and_status() {
    let project = compiled("shop");
    project.write("items.txt", "tea;FOOD;2.50\nAtlas;BOOK;30\n");
    let pack = [
        "--create",
        "--file",
        "app.jar",
        "--main-class",
        "shop.App",
        "-C",
        "classes",
        ".",
    ];
    project.jar(&pack);
    let mut command = record(
        &project,
        &["--class", "shop.**", "--redact", "iban"],
        &["-jar", "app.jar", "items.txt"],
    );
    let done = output_for(&mut command, "jam;FOOD;4\n");
    let run = results(&project, &done);

    assert_eq!(done.status.code(), Some(7));
    assert_eq!(
        String::from_utf8_lossy(&done.stdout),
        "Ada of Leeds owes 37.150\n2 cheap\nHello, Bob.\n"
    );
    assert!(
        run.messages
            .starts_with("not an item: nonsense\nThe trace is"),
        "{}",
        run.messages
    );
    assert_has(&run.messages, &["real data"]);
    project.assert_nowhere(&["hunter2", "GB33"]);

    let receipt = &calls(&project, "Cart#receipt")[0]["arguments"][0];
    assert_eq!(
        receipt["fields"]["address"]["fields"]["resident"]["@ref"],
        receipt["@id"]
    );
    assert_has(
        &run.tests_of("Cart"),
        &[
            r#"new StringReader("tea;FOOD;2.50\nAtlas;BOOK;30\n")"#,
            "List<Item> items = cart.getItems();",
            r#"assertEquals("Atlas", other.getName());"#,
            "private static Customer newCustomer()",
            r#"builder.city("Leeds");"#,
            r#"assertEquals("Ada of Leeds owes 37.150", cart.receipt("#,
        ],
    );
    assert_has(
        &run.tests_of("Item"),
        &[r#"assertThrows(IllegalArgumentException.class, () -> Item.parse("nonsense"));"#],
    );
    assert_eq!(
        run.notes("untested", "Cart#count", "reason"),
        ["it takes a lambda of the program's"]
    );
    assert_has(
        run.notes("untested", "Cart#stamp", "reason")[0],
        &["the time"],
    );
    fs::remove_file(project.root.join("items.txt")).unwrap();
    project.assert_suite_passes("app.jar", &[]);
}

#[test]
fn the_sample_trace_gives_tests_even_when_it_is_cut_short() {
    let project = compiled("shop");
    let sample = fs::read_to_string(SAMPLE).unwrap();
    project.write("cut.jsonl", &sample[..sample.len() - 20]);
    let flags = ["--classpath", "classes", "--class", "shop.Item"];
    let run = project.run(from_trace(&project, "cut.jsonl", &flags), "out");
    assert_has(&run.messages, &["1 line cut short"]);
    assert_has(&run.tests_of("Item"), &[r#"Item.parse("jam;FOOD;4")"#]);
    assert_eq!(run.class_names(), ["shop.Item"]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let project = Project::new();
    let sample = fs::read_to_string(SAMPLE).unwrap();
    project
        .write(
            "newer.jsonl",
            sample.replace("\"format\":1", "\"format\":2"),
        )
        .write("notes.txt", "my notes\n");
    project.write("header.jsonl", sample.lines().next().unwrap());
    for (trace, cause) in [
        ("newer.jsonl", "upgrade"),
        ("notes.txt", "not a trace"),
        ("header.jsonl", "no finished call"),
        ("absent.jsonl", "cannot read the trace absent.jsonl"),
        (SAMPLE, "--classpath"),
    ] {
        assert_has(
            &project.refusal(&mut from_trace(&project, trace, &[])),
            &[cause],
        );
    }
    assert_has(
        &project.refusal(&mut record_main(&project, &["--trace", "notes.txt"])),
        &["left as it is"],
    );
    assert_eq!(project.read("notes.txt"), "my notes\n");
    let mut absent = project.command(["record", "--class", "p.*", "--", "no-such-program"]);
    assert_has(
        &project.refusal(&mut absent),
        &["cannot run no-such-program"],
    );
}

#[test]
fn a_run_that_records_nothing_says_so_and_keeps_the_earlier_trace() {
    let project = program("", "System.exit(5);");
    project.write(TRACE, fs::read(SAMPLE).unwrap());
    let ran = Ran::of(record_main(&project, &[]));
    assert_eq!(ran.status, 5);
    assert_has(&ran.stderr, &["nothing was recorded", "p.Subject"]);
    assert_eq!(project.read(TRACE), fs::read_to_string(SAMPLE).unwrap());
}

#[test]
fn many_threads_give_whole_lines_within_the_bounds() {
    let project = program(
        "public static int twice(int n) { return n == 7777 ? -1 : 2 * n; }
         public static int measure(String text, int[] numbers) { return text.length() + numbers.length; }",
        r#"Thread[] threads = new Thread[16];
         for (int t = 0; t < 16; t++) {
           int first = 1000 * t;
           threads[t] = new Thread(() -> { for (int n = first; n < first + 1000; n++) Subject.twice(n); });
           threads[t].start();
         }
         for (Thread thread : threads) thread.join();
         Subject.measure("x".repeat(5000), new int[5000]);"#,
    );
    succeed(&mut record_main(
        &project,
        &["--no-tests", "--max-calls", "300", "--max-text", "100"],
    ));
    let twice = calls(&project, "#twice");
    assert!((300..=320).contains(&twice.len()), "{}", twice.len());
    assert!(
        twice.iter().any(|call| call["result"] == -1),
        "the call that ran new code is kept"
    );
    let is_right = |call: &Value| {
        call["result"] == -1 || call["result"] == 2 * call["arguments"][0].as_i64().unwrap()
    };
    assert!(twice.iter().all(is_right));
    let measure = &calls(&project, "#measure")[0];
    assert_eq!(
        (
            &measure["arguments"][0]["@cut"],
            &measure["arguments"][1]["size"]
        ),
        (&true.into(), &5000.into())
    );
    assert!(measure.to_string().len() < 1000, "{measure}");
}

#[cfg(unix)]
#[test]
fn a_killed_program_still_gets_tests() {
    let project = program(
        "public static String shout(String text) { return text + '!'; }",
        r#"Subject.shout("hey"); System.out.println(ProcessHandle.current().pid()); Thread.sleep(600_000);"#,
    );
    let mut child = record_main(&project, &[])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let pid = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    succeed(Command::new("sh").args(["-c", &format!("kill -9 {pid}")]));
    let done = child.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(137));
    assert_has(
        &results(&project, &done).tests_of("Subject"),
        &[r#"assertEquals("hey!", Subject.shout("hey"));"#],
    );
}

#[test]
fn the_classes_inside_a_jar_of_jars_are_found() {
    let project = compiled("shop");
    fs::create_dir_all(project.root.join("packed/BOOT-INF/lib")).unwrap();
    project.jar(&[
        "cf",
        "packed/BOOT-INF/lib/people.jar",
        "-C",
        "classes",
        "people",
    ]);
    fs::remove_dir_all(project.root.join("classes/people")).unwrap();
    fs::rename(
        project.root.join("classes"),
        project.root.join("packed/BOOT-INF/classes"),
    )
    .unwrap();
    project.jar(&["cf", "app.jar", "-C", "packed", "."]);
    project.write(
        "trace.jsonl",
        fs::read_to_string(SAMPLE)
            .unwrap()
            .replace("/srv/shop/app.jar", "app.jar"),
    );
    let run = project.run(
        from_trace(&project, "trace.jsonl", &["--class", "shop.Cart"]),
        "out",
    );
    assert_has(&run.tests_of("Cart"), &["new Customer()"]);
}

#[test]
fn the_jvms_that_maven_starts_are_recorded() {
    let project = Project::from_corpus("projects/maven");
    let flags = [
        "record", "--class", "shop.**", "--", "mvn", "-q", "-B", "clean", "test",
    ];
    let run = project.run(project.command(flags), "target/callmemaybe");
    let classes = run.class_names();
    assert!(
        !classes.iter().any(|class| class.ends_with("Test")),
        "{classes:?}"
    );
    assert_has(&run.tests_of("Shelf"), &["new Shelf()", "assertEquals("]);
}

#[test]
fn a_real_library_gets_passing_tests_with_its_documents_as_constants() {
    let (project, library) = (
        Project::new(),
        maven_jar("org.apache.commons:commons-csv:1.9.0"),
    );
    let source = fs::read(corpus("recorded/runs/CsvRun.java")).unwrap();
    project
        .write("src/CsvRun.java", source)
        .javac("src", "classes", &["-cp", &library]);
    let rows: String = (1..9)
        .map(|row| format!("{row},\"Item {row}, \"\"large\"\"\",caf\u{e9}\r\n"))
        .collect();
    project.write("items.csv", format!("id,name,place\r\n{rows}"));
    let java = [
        "-cp",
        &format!("classes:{library}"),
        "runs.CsvRun",
        "items.csv",
    ];
    let command = record(&project, &["--class", "org.apache.commons.csv.*"], &java);
    let run = project.run(command, "out");
    assert_has(
        &run.tests_of("CSVParser"),
        &["private static final String TEXT =", r#"Item 1, \"large\""#],
    );
    project.assert_suite_passes(&library, &[]);
}

#[test]
fn a_parser_gets_a_test_with_the_arguments_that_it_was_given() {
    let (project, library) = (Project::new(), maven_jar("commons-cli:commons-cli:1.9.0"));
    let source = r#"import org.apache.commons.cli.*;
        class Main { public static void main(String[] args) throws Exception {
            Options options = new Options().addOption("n", true, "how many")
                .addOption(Option.builder("o").longOpt("output").hasArg().build());
            new DefaultParser().parse(options, args).getOptionValue("output");
        } }"#;
    project
        .write("src/Main.java", source)
        .javac("src", "classes", &["-cp", &library]);
    let classpath = format!("classes:{library}");
    let java = ["-cp", &classpath, "Main", "--output", "out.txt", "in.txt"];
    let command = record(&project, &["--class", "org.apache.commons.cli.*"], &java);
    assert_has(
        &project.run(command, "out").tests_of("DefaultParser"),
        &[
            r#"{"--output", "out.txt", "in.txt"}"#,
            r#".longOpt("output")"#,
            ".parse(",
        ],
    );
    project.assert_suite_passes(&library, &[]);
}

#[test]
fn a_search_from_a_trace_covers_more_than_either_alone() {
    let project = compiled("licence");
    let branches = |run: &Run| {
        run.class("Licence")["branches"]["covered"]
            .as_u64()
            .unwrap()
    };
    let java = ["-cp", "classes", "licence.Licence", "ACME/5/31156976"];
    let recorded = project.run(record(&project, &["--class", "licence.*"], &java), "out");
    let alone = project.generate(&["--classpath", "classes", "--no-javadoc", "--out", "alone"]);
    let both = project.generate(&["--trace", TRACE, "--no-javadoc", "--out", "both"]);
    let (recorded, alone, together) = (branches(&recorded), branches(&alone), branches(&both));
    assert!(
        together > recorded + alone,
        "{recorded} and {alone} alone, {together} together"
    );
    assert_has(&both.tests_of("Licence"), &["\"full\""]);
}
