//! What a signal leaves of a run: no process, no temporary file, and the earlier output whole.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Project, java_files, succeed};

fn wait_until(mut is_so: impl FnMut() -> bool) {
    // The limit only keeps a failure from hanging the test run.
    for _ in 0..2400 {
        if is_so() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("it has not come true in two minutes");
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

fn in_own_temporary_folder(project: &Project, command: &mut Command) -> Child {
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
        let mut pids = fs::read_dir("/proc")
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let is_busy_worker = |fields: Vec<String>| {
            fields.get(1) == Some(&child.id().to_string())
                && fields[11].parse::<u32>().unwrap() > 50
        };
        worker = pids.find(|pid| is_busy_worker(status(pid)));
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
    let project = Project::compiled_demo();
    let (child, worker) = searching(&project, &["--shard", "1/1"]);
    interrupt(&project, child, libc::SIGINT);
    assert!(status(&worker).is_empty());
    let report = project.json("out/report.json");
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
    let project = Project::compiled_demo();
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
    succeed(Command::new("mkfifo").arg(project.root.join("rules.json")));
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
    let project = Project::compiled_demo();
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
