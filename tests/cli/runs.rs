//! The run itself: signals, repeatability, odd paths, and the output folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::{Project, assert_has, corpus, files_under, java_files, succeed};

fn compiled_demo() -> Project {
    let project = Project::new();
    project.javac(corpus("demo"), "classes", &[]);
    project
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
    let (alone, together, other_seed) =
        (run("7", "1", "a"), run("7", "3", "b"), run("8", "2", "c"));
    assert_eq!(java_files(&alone.out), java_files(&together.out));
    assert_eq!(alone.report["findings"], together.report["findings"]);
    assert_ne!(java_files(&alone.out), java_files(&other_seed.out));
    assert_eq!(
        alone.finding("bug", "EchoEffect#tail")["id"],
        other_seed.finding("bug", "EchoEffect#tail")["id"]
    );
}

#[test]
fn two_runs_on_one_folder_keep_each_others_classes_and_a_rerun_replaces_only_its_own() {
    let project = compiled_demo();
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
fn a_class_whose_thread_fills_the_heap_is_reported_and_the_rest_is_kept() {
    let project = Project::new();
    let source = "public class Pool {
        static final java.util.List<byte[]> ALL = new java.util.ArrayList<>();
        static { new Thread(() -> { while (true) try { ALL.add(new byte[1 << 16]); } catch (Error full) {} }).start(); }
        public static String label(String name, long n) { return name + n; }
    }";
    project.class("Pool", source).class(
        "Dial",
        "public class Dial { public int one() { return 1; } }",
    );
    let run = project.generate(&["src", "--jobs", "1", "--sequences", "100000000"]);
    assert_eq!(run.class("Pool")["unfinished"]["cause"], "subject");
    assert!(
        run.messages
            .contains("p.Pool: it starts threads, and fills the heap"),
        "{}",
        run.messages
    );
    assert!(run.tests_of("Dial").contains("assertEquals(1, dial.one())"));
}

#[test]
fn objects_that_register_with_jmx_do_not_pile_up() {
    let project = Project::new();
    let source = r#"public class Pool implements PoolMBean {
        public Pool() throws Exception {
            var server = java.lang.management.ManagementFactory.getPlatformMBeanServer();
            int others = server.getMBeanCount();
            if (others > 1500) Runtime.getRuntime().halt(1);
            server.registerMBean(this, new javax.management.ObjectName("p:number=" + others));
        }
        public long add(long a, long b) { return a + b; }
    }"#;
    project
        .class("Pool", source)
        .class("PoolMBean", "public interface PoolMBean {}");
    let run = project.generate(&["src", "--sequences", "2000"]);
    assert_eq!(run.class("Pool")["hazards"], serde_json::json!([]));
    assert!(run.tests_of("Pool").contains("pool.add("));
}

#[test]
fn a_file_that_a_person_wrote_or_edited_is_never_replaced() {
    let project = compiled_demo();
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

#[cfg(unix)]
#[test]
fn spaces_accents_and_a_looping_link_do_no_harm_even_in_the_c_locale() {
    let project = Project::named("my app (copy) \u{e9}");
    project.class(
        "A",
        "public class A { public A(B b) { b.size(); } public int one() { return 1; } }",
    );
    project
        .class("B", "public class B { public int size() { return 2; } }")
        .write("t\u{e9} mp/keep", "");
    std::os::unix::fs::symlink("..", project.root.join("src/p/loop")).unwrap();
    let mut command = project.gen_command(&["src", "--class", "p.A"]);
    let run = project.run(
        command
            .env("LC_ALL", "C")
            .env("TMPDIR", project.root.join("t\u{e9} mp")),
        "out",
    );
    assert!(run.tests_of("A").contains("new A(new B())"));
    assert_eq!(
        files_under(&project.root.join("t\u{e9} mp")).len(),
        1,
        "the scratch folder is left behind"
    );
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
        let fields: Vec<String> = stat
            .rsplit(')')
            .next()
            .unwrap()
            .split_whitespace()
            .map(str::to_owned)
            .collect();
        if fields.first().is_some_and(|state| state == "Z") {
            Vec::new()
        } else {
            fields
        }
    }

    fn in_own_temporary_folder(project: &Project, command: &mut std::process::Command) -> Child {
        fs::create_dir(project.root.join("tmp")).unwrap();
        command
            .env("TMPDIR", project.root.join("tmp"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Starts a long search, and returns once its worker has computed for half a second.
    fn searching(project: &Project, flags: &[&str]) -> (Child, String) {
        let mut command = project.gen_command(&[
            "--classpath",
            "classes",
            "--class",
            "cafe.Tab",
            "--sequences",
            "10000000",
        ]);
        let child = in_own_temporary_folder(project, command.args(flags));
        let mut worker = None;
        wait_until(|| {
            let pids = fs::read_dir("/proc")
                .unwrap()
                .map(|entry| entry.unwrap().file_name().into_string().unwrap());
            let is_busy_worker = |fields: Vec<String>| {
                fields.get(1) == Some(&child.id().to_string())
                    && fields[11].parse::<u32>().unwrap() > 50
            };
            worker = pids.into_iter().find(|pid| is_busy_worker(status(pid)));
            worker.is_some()
        });
        (child, worker.unwrap())
    }

    fn send(signal: i32, pid: &str) {
        // SAFETY: the call takes no memory, and the process is this test's own child or grandchild.
        assert_eq!(unsafe { libc::kill(pid.parse().unwrap(), signal) }, 0);
    }

    fn interrupt(project: &Project, child: Child, signal: i32) {
        send(signal, &child.id().to_string());
        let done = child.wait_with_output().unwrap();
        assert_eq!(
            done.status.code(),
            Some(128 + signal),
            "{}",
            String::from_utf8_lossy(&done.stderr)
        );
        assert_eq!(
            fs::read_dir(project.root.join("tmp")).unwrap().count(),
            0,
            "temporary files are left"
        );
    }

    #[test]
    fn an_interrupted_shard_reports_what_it_has_found_and_is_no_pass_when_merged() {
        let project = compiled_demo();
        let (child, worker) = searching(&project, &["--shard", "1/1"]);
        interrupt(&project, child, libc::SIGINT);
        assert!(status(&worker).is_empty());
        let report: serde_json::Value =
            serde_json::from_str(&project.read("out/report.json")).unwrap();
        assert_eq!(report["stats"]["interrupted"], true);
        assert_eq!(report["classes"][0]["unfinished"]["cause"], "interrupted");
        let message = project.refusal(&mut project.command(["merge", "out", "--out", "merged"]));
        assert!(
            message.contains("the run in out was interrupted"),
            "{message}"
        );
    }

    #[test]
    fn a_stopped_worker_goes_on_and_an_interrupted_rerun_keeps_the_earlier_tests() {
        let project = compiled_demo();
        let earlier = project.generate(&["--classpath", "classes", "--class", "cafe.Tab"]);
        let before = java_files(&earlier.out);
        let (child, worker) = searching(&project, &["--seed", "5"]);
        send(libc::SIGSTOP, &worker);
        let cpu = || status(&worker)[11].parse::<u32>().unwrap();
        let when_stopped = cpu();
        wait_until(|| cpu() > when_stopped + 10);
        interrupt(&project, child, libc::SIGTERM);
        assert_eq!(java_files(&earlier.out), before);
    }

    #[test]
    fn a_signal_ends_a_build_with_all_that_it_has_started() {
        let project = Project::new();
        project
            .write("pom.xml", "<project/>")
            .write("mvnw", "trap '' TERM; sleep 100000 & echo $! > pid; wait\n");
        let child = in_own_temporary_folder(&project, &mut project.gen_command(&[]));
        wait_until(|| {
            fs::read_to_string(project.root.join("pid")).is_ok_and(|pid| pid.ends_with('\n'))
        });
        interrupt(&project, child, libc::SIGTERM);
        wait_until(|| status(project.read("pid").trim()).is_empty());
    }

    #[test]
    fn a_signal_ends_a_command_that_waits_for_no_child() {
        let project = Project::new();
        succeed(std::process::Command::new("mkfifo").arg(project.root.join("rules.json")));
        project.class("A", "public class A { public int one() { return 1; } }");
        let child = in_own_temporary_folder(
            &project,
            &mut project.gen_command(&["src", "--specs", "rules.json"]),
        );
        // This returns once the tool has opened the other end, where it then waits for bytes.
        let _writer = fs::File::options()
            .write(true)
            .open(project.root.join("rules.json"))
            .unwrap();
        interrupt(&project, child, libc::SIGINT);
    }

    #[test]
    fn after_sigkill_no_worker_lives_on_and_the_earlier_output_is_whole() {
        let project = compiled_demo();
        let earlier = project.generate(&["--classpath", "classes", "--class", "cafe.Tab"]);
        let before = (java_files(&earlier.out), project.read("out/report.json"));
        let (mut child, worker) = searching(&project, &[]);
        child.kill().unwrap();
        child.wait().unwrap();
        wait_until(|| status(&worker).is_empty());
        assert_eq!(
            (java_files(&earlier.out), project.read("out/report.json")),
            before
        );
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
    assert_eq!(
        first.report["stats"]["calls"],
        second.report["stats"]["calls"]
    );
    let tests = first.tests_of("Dice");
    assert_eq!(tests, second.tests_of("Dice"));
    assert!(
        tests.contains("Dice.twice(") && !tests.contains(", Dice.roll("),
        "{tests}"
    );
}
