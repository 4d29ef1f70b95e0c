//! The run itself: signals, repeatability, odd paths, and the output folder.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use support::{Project, corpus, files_under};

fn compiled_demo() -> Project {
    let project = Project::new();
    project.javac(corpus("demo"), "classes", &[]);
    project
}

fn java_files(out: &Path) -> BTreeMap<PathBuf, String> {
    let sources = files_under(out).into_iter().filter(|file| file.extension().is_some_and(|end| end == "java"));
    sources.map(|file| (file.strip_prefix(out).unwrap().to_owned(), fs::read_to_string(&file).unwrap())).collect()
}

#[test]
fn the_same_seed_gives_the_same_bytes_with_any_number_of_jobs() {
    let project = Project::new();
    project.javac(corpus("alarms/src"), "classes", &[]);
    let run = |seed, jobs, out| {
        project.generate(&[
            "--classpath",
            "classes",
            "--source",
            &corpus("alarms/src"),
            "--class",
            "press.*",
            "audio.*",
            "--seed",
            seed,
            "--jobs",
            jobs,
            "--out",
            out,
        ])
    };
    let (alone, together, other_seed) = (run("7", "1", "a"), run("7", "3", "b"), run("8", "2", "c"));
    assert_eq!(java_files(&alone.out), java_files(&together.out));
    assert_eq!(alone.report["findings"], together.report["findings"]);
    assert_ne!(java_files(&alone.out), java_files(&other_seed.out));
    assert_eq!(alone.finding("bug", "EchoEffect#tail")["id"], other_seed.finding("bug", "EchoEffect#tail")["id"]);
}

#[test]
fn two_runs_on_one_folder_keep_each_others_classes_and_a_rerun_replaces_only_its_own() {
    let project = compiled_demo();
    let start = |class| {
        project.gen_command(&["--classpath", "classes", "--class", class]).stderr(Stdio::piped()).spawn().unwrap()
    };
    let both = [start("cafe.Tab"), start("cafe.Kettle")].map(|child| child.wait_with_output().unwrap());
    let run = both.map(|done| project.finished(done, "out")).into_iter().next().unwrap();
    assert_eq!(run.members("bug"), ["Kettle#boil", "Tab#averagePrice"]);
    let tab_tests = run.tests_of("Tab");

    let rerun = project.generate(&["--classpath", "classes", "--source", &corpus("demo"), "--class", "cafe.Kettle"]);
    assert_eq!(rerun.members("bug"), ["Tab#averagePrice"]);
    assert!(!rerun.has_bug, "the bug that is left is not in this run's classes");
    assert_eq!(rerun.tests_of("Tab"), tab_tests);
    assert_eq!(files_under(&rerun.out.join("errors")), [rerun.out.join("errors/cafe/TabErrorTest.java")]);
}

#[test]
fn a_file_that_a_person_wrote_or_edited_is_never_replaced() {
    let project = compiled_demo();
    let arguments = ["--classpath", "classes", "--out", "."];
    project.write("report.json", "mine");
    assert!(
        project.refusal(&mut project.gen_command(&arguments)).contains("report.json was not written by callmemaybe")
    );
    assert_eq!(project.read("report.json"), "mine");
    fs::remove_file(project.root.join("report.json")).unwrap();

    project.write("regression/cafe/TabRegressionTest.java", "mine").write("errors/notes.txt", "mine");
    let run = project.generate(&arguments);
    assert!(run.tests_of("Tab").contains("class TabRegression2Test"));
    let edited = project.read("errors/cafe/KettleErrorTest.java") + "// mine";
    project
        .write("errors/cafe/KettleErrorTest.java", &edited)
        .generate(&[&arguments[..], &["--source", &corpus("demo")]].concat());
    assert_eq!(project.read("errors/cafe/KettleErrorTest.java"), edited);
    assert_eq!(project.read("regression/cafe/TabRegressionTest.java"), "mine");
    assert_eq!(project.read("errors/notes.txt"), "mine");
}

#[test]
fn an_output_folder_of_format_1_is_kept_whole() {
    let project = Project::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/output-1");
    for file in files_under(&sample) {
        project.write(&format!("out/{}", file.strip_prefix(&sample).unwrap().display()), fs::read(&file).unwrap());
    }
    let run = project.class("Other", "public class Other { public int one() { return 1; } }").generate(&["src"]);
    let stored: serde_json::Value = serde_json::from_slice(&fs::read(sample.join("report.json")).unwrap()).unwrap();
    for finding in stored["findings"].as_array().unwrap() {
        let kept = run.report["findings"].as_array().unwrap().iter().find(|kept| kept["id"] == finding["id"]).unwrap();
        finding.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&kept[key], value, "{key}"));
    }
    let now = java_files(&run.out);
    java_files(&sample).iter().for_each(|(path, text)| assert_eq!(&now[path], text));
}

#[cfg(unix)]
#[test]
fn spaces_accents_and_a_looping_link_do_no_harm_even_in_the_c_locale() {
    let project = Project::named("my app (copy) \u{e9}");
    project.class("A", "public class A { public A(B b) { b.size(); } public int one() { return 1; } }");
    project.class("B", "public class B { public int size() { return 2; } }").write("t\u{e9} mp/keep", "");
    std::os::unix::fs::symlink("..", project.root.join("src/p/loop")).unwrap();
    let mut command = project.gen_command(&["src", "--class", "p.A"]);
    let run = project
        .finished(command.env("LC_ALL", "C").env("TMPDIR", project.root.join("t\u{e9} mp")).output().unwrap(), "out");
    assert!(run.tests_of("A").contains("new A(new B())"));
    assert_eq!(files_under(&project.root.join("t\u{e9} mp")).len(), 1, "the scratch folder is left behind");
}

#[cfg(target_os = "linux")]
mod signals {
    use super::*;

    fn wait_until(mut is_so: impl FnMut() -> bool) {
        // The limit only keeps a failure from hanging the test run.
        assert!((0..2400).any(|_| is_so() || {
            std::thread::sleep(Duration::from_millis(50));
            false
        }));
    }

    /// The fields of `/proc/<pid>/stat` after the name, or none for a process that has ended.
    fn status(pid: &str) -> Vec<String> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        let fields: Vec<String> = stat.rsplit(')').next().unwrap().split_whitespace().map(str::to_owned).collect();
        if fields.first().is_some_and(|state| state == "Z") { Vec::new() } else { fields }
    }

    /// Starts a long search, and returns once its worker has computed for two seconds.
    fn searching(project: &Project) -> (Child, String) {
        let mut command =
            project.gen_command(&["--classpath", "classes", "--class", "cafe.Tab", "--sequences", "1000000000"]);
        let child = command.env("TMPDIR", &project.root).stderr(Stdio::piped()).spawn().unwrap();
        let mut worker = None;
        wait_until(|| {
            let pids = fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
            let is_busy_worker = |fields: Vec<String>| {
                fields.get(1) == Some(&child.id().to_string()) && fields[11].parse::<u32>().unwrap() > 200
            };
            worker = pids.into_iter().find(|pid| is_busy_worker(status(pid)));
            worker.is_some()
        });
        (child, worker.unwrap())
    }

    #[test]
    fn ctrl_c_and_sigterm_write_what_has_been_found() {
        for signal in [libc::SIGINT, libc::SIGTERM] {
            let project = compiled_demo();
            let (child, _) = searching(&project);
            // SAFETY: the call takes no memory, and the process is this test's own child.
            assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
            let run = project.finished(child.wait_with_output().unwrap(), "out");
            assert_eq!(run.report["stats"]["interrupted"], true);
            assert_eq!(run.members("bug"), ["Tab#averagePrice"]);
            assert!(run.tests_of("Tab").contains("getTotal"));
        }
    }

    #[test]
    fn after_sigkill_no_worker_lives_on_and_the_earlier_output_is_whole() {
        let project = compiled_demo();
        let earlier = project.generate(&["--classpath", "classes", "--class", "cafe.Tab"]);
        let before = (java_files(&earlier.out), project.read("out/report.json"));
        let (mut child, worker) = searching(&project);
        child.kill().unwrap();
        child.wait().unwrap();
        wait_until(|| status(&worker).is_empty());
        assert_eq!((java_files(&earlier.out), project.read("out/report.json")), before);
    }
}

#[test]
fn a_search_that_meets_random_numbers_repeats_and_asserts_none() {
    let project = Project::new();
    let source = "public class Dice {
        public static int roll(int faces) { return new java.security.SecureRandom().nextInt(Math.max(faces, 1000)); }
        public static int pay(int stake) { int sum = 0; for (int n = roll(0) % 20 + java.util.concurrent.ThreadLocalRandom.current().nextInt(20); n > 0; n--) sum += n > stake ? 1 : 2; return sum; }
        public static int twice(int n) { return 2 * n; }
    }";
    project.class("Dice", source);
    let [first, second] = ["a", "b"].map(|out| project.generate(&["src", "--out", out]));
    assert_eq!(first.report["stats"]["calls"], second.report["stats"]["calls"]);
    let tests = first.tests_of("Dice");
    assert_eq!(tests, second.tests_of("Dice"));
    assert!(tests.contains("Dice.twice(") && !tests.contains(", Dice.roll("), "{tests}");
}
