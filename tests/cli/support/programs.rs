//! Other programs: the JDK's tools, Maven and Gradle.

use std::borrow::BorrowMut;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;

/// Builds that last seconds gain nothing from the optimising compiler, and must leave no daemon
/// behind.
pub const QUICK_BUILDS: [(&str, &str); 2] = [
    ("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
    ("GRADLE_OPTS", "-Dorg.gradle.daemon=false"),
];

/// How a command has ended, and what it has printed.
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(mut command: impl BorrowMut<Command>) -> Self {
        command.borrow_mut().output().unwrap().into()
    }

    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

impl From<Output> for Ran {
    fn from(done: Output) -> Self {
        let [stdout, stderr] =
            [done.stdout, done.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let Some(status) = done.status.code() else {
            panic!("{}: {stderr}", done.status)
        };
        Self {
            status,
            stdout,
            stderr,
        }
    }
}

/// A test that needs Gradle is skipped without it, but not in CI.
pub fn has_gradle() -> bool {
    let is_there = Command::new("gradle").arg("--version").output().is_ok();
    if !is_there {
        assert!(std::env::var_os("CI").is_none(), "CI has to install Gradle");
        eprintln!("skipped: there is no gradle on the PATH");
    }
    is_there
}

/// A tool of the JDK that the binary will find too.
pub fn jdk_tool(name: &str) -> Command {
    Command::new(
        std::env::var_os("JAVA_HOME")
            .map_or(name.into(), |home| Path::new(&home).join("bin").join(name)),
    )
}

pub fn jdk_release() -> u32 {
    let version = succeed(jdk_tool("javac").arg("-version"));
    version
        .trim()
        .trim_start_matches("javac ")
        .split('.')
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

/// Runs it with this on its standard input.
pub fn output_for(command: &mut Command, input: &str) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    drop(stdin);
    child.wait_with_output().unwrap()
}

/// Returns the standard output.
pub fn succeed(command: &mut Command) -> String {
    let ran = Ran::of(command.stdin(Stdio::null()));
    assert_eq!(ran.status, 0, "{command:?}\n{}", ran.printed());
    ran.stdout
}

/// Takes `group:artifact:version` or `group:artifact:version:jar:classifier`.
pub fn maven_jar(coordinate: &str) -> String {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let parts: Vec<&str> = coordinate.split(':').collect();
    let classifier = parts
        .get(4)
        .map_or(String::new(), |classifier| format!("-{classifier}"));
    let folder = format!("{}/jars", env!("CARGO_TARGET_TMPDIR"));
    let jar = format!("{folder}/{}-{}{classifier}.jar", parts[1], parts[2]);
    if !Path::new(&jar).exists() {
        let copy = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy";
        let flags = [
            format!("-Dartifact={coordinate}"),
            format!("-DoutputDirectory={folder}"),
        ];
        succeed(
            Command::new("mvn")
                .args(["-q", "-B", copy])
                .args(flags)
                .current_dir(std::env::temp_dir()),
        );
    }
    jar
}

/// As a class path.
pub fn maven_jars(coordinates: &[&str]) -> String {
    let jars: Vec<String> = coordinates.iter().copied().map(maven_jar).collect();
    jars.join(":")
}
