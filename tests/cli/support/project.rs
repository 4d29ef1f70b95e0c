//! A scratch project to run the binary in, with plain JUnit as the independent judge.

use std::borrow::BorrowMut;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{QUICK_BUILDS, Ran, Run, corpus, files_under, jdk_tool, maven_jar, succeed};

/// Where [`Project::gen_command`] with these arguments writes.
pub fn out_folder<'a>(args: &[&'a str]) -> &'a str {
    match args.iter().position(|arg| *arg == "--out") {
        Some(flag) => args[flag + 1],
        None => "out",
    }
}

/// A folder to run the tool in. Sources go to `src`, classes to `classes`, and the output to `out`.
pub struct Project {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Project {
    pub fn new() -> Self {
        Self::named("project")
    }

    pub fn named(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join(name);
        fs::create_dir(&root).unwrap();
        Self {
            root,
            _folder: folder,
        }
    }

    /// A copy of a folder of the corpus.
    pub fn from_corpus(path: &str) -> Self {
        let project = Self::named("my app (copy)");
        project.copy(corpus(path), "");
        project
    }

    /// With the demo of the corpus in `classes`.
    pub fn compiled_demo() -> Self {
        let project = Self::new();
        project.javac(corpus("demo"), "classes", &[]);
        project
    }

    /// Copies all files of a folder to one of the project's.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        for file in files_under(from.as_ref()) {
            let path = Path::new(to).join(file.strip_prefix(&from).unwrap());
            self.write(path.to_str().unwrap(), fs::read(&file).unwrap());
        }
    }

    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}:\n{text}");
        self.write(path, text.replacen(old, new, 1))
    }

    pub fn git(&self, args: &[&str]) -> String {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        succeed(
            Command::new("git")
                .args(identity)
                .args(args)
                .current_dir(&self.root),
        )
    }

    /// Returns what a build that has passed has printed.
    pub fn maven(&self, args: &[&str]) -> String {
        succeed(
            Command::new("mvn")
                .arg("-B")
                .args(args)
                .envs(QUICK_BUILDS)
                .current_dir(&self.root),
        )
    }

    /// Makes it a repository, if it is none, and commits all that is there.
    pub fn commit(&self) {
        self.git(&["init", "--quiet", "--initial-branch=main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--message=change"]);
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Adds a class of the package `p`.
    pub fn class(&self, name: &str, source: &str) -> &Self {
        self.write(
            &format!("src/p/{name}.java"),
            format!("package p;\n{source}"),
        )
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Fails if a file in `out` has one of the pieces.
    pub fn assert_nowhere(&self, pieces: &[&str]) {
        let files = files_under(&self.root.join("out"));
        assert!(!files.is_empty(), "nothing was written");
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            for piece in pieces {
                let line = text.lines().find(|line| line.contains(piece));
                assert_eq!(line, None, "{piece} is in {}", file.display());
            }
        }
    }

    pub fn jar(&self, args: &[&str]) {
        succeed(jdk_tool("jar").args(args).current_dir(&self.root));
    }

    pub fn javac(&self, sources: impl AsRef<Path>, out: &str, flags: &[&str]) {
        let sources = files_under(&self.root.join(sources));
        succeed(
            jdk_tool("javac")
                .args(["-J-XX:TieredStopAtLevel=1", "-g", "-nowarn", "-d", out])
                .args(flags)
                .args(sources)
                .current_dir(&self.root),
        );
    }

    pub fn command<S: AsRef<OsStr>>(&self, args: impl IntoIterator<Item = S>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_callmemaybe"));
        command
            .args(args)
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .envs(QUICK_BUILDS);
        command
    }

    /// `gen` into `out`, for JUnit 4 and a fixed number of sequences, unless the arguments say
    /// otherwise.
    pub fn gen_command(&self, args: &[&str]) -> Command {
        let mut command = self.command(["gen"].iter().chain(args));
        for [flag, value] in [["--out", "out"], ["--junit", "4"], ["--sequences", "1500"]] {
            let is_overridden =
                args.contains(&flag) || (flag == "--sequences" && args.contains(&"--time-limit"));
            if !is_overridden {
                command.args([flag, value]);
            }
        }
        command
    }

    pub fn generate(&self, args: &[&str]) -> Run {
        self.run(self.gen_command(args), out_folder(args))
    }

    /// `gen` on these calls, with next to no search of its own.
    pub fn judge(&self, args: &[&str], sequences: &[impl AsRef<str>]) -> Run {
        let mut command = self.gen_command(&[&["--sequences", "1"], args].concat());
        for calls in sequences {
            command.arg(format!("--judge={};", calls.as_ref()));
        }
        self.run(command, out_folder(args))
    }

    /// For a command that has to end with status 0 or 1, and with a report in `out`.
    pub fn run(&self, mut command: impl BorrowMut<Command>, out: &str) -> Run {
        self.finished(command.borrow_mut().output().unwrap(), out)
    }

    pub fn finished(&self, done: Output, out: &str) -> Run {
        let Ran { status, stderr, .. } = done.into();
        assert!(matches!(status, 0 | 1), "status {status}: {stderr}");
        Run {
            has_bug: status == 1,
            messages: stderr,
            report: self.json(&format!("{out}/report.json")),
            out: self.root.join(out),
        }
    }

    /// The message of a run that has to end with status 2.
    pub fn refusal(&self, command: &mut Command) -> String {
        let ran = Ran::of(command);
        assert_eq!(ran.status, 2, "{}", ran.stderr);
        ran.stderr
    }

    /// Compiles the JUnit 4 tests of `out/<kind>` with javac, runs them with JUnit's own runner,
    /// and returns how many ran and how many failed.
    pub fn run_tests(&self, kind: &str, class_path: &str, jvm_flags: &[&str]) -> (usize, usize) {
        let has_junit = class_path.contains("/junit-");
        let junit = if has_junit {
            String::new()
        } else {
            maven_jar("junit:junit:4.13.2")
        };
        let class_path = format!(
            "{class_path}:{junit}:{}:tests",
            maven_jar("org.hamcrest:hamcrest-core:1.3")
        );
        let folder = self.root.join("out").join(kind);
        self.javac(
            &folder,
            "tests",
            &["-encoding", "ascii", "-cp", &class_path],
        );
        let class_of = |file: &PathBuf| {
            file.strip_prefix(&folder)
                .unwrap()
                .with_extension("")
                .to_str()
                .unwrap()
                .replace('/', ".")
        };
        let mut java = jdk_tool("java");
        java.arg("-ea")
            .args(jvm_flags)
            .args(["-cp", &class_path, "org.junit.runner.JUnitCore"]);
        java.args(files_under(&folder).iter().map(class_of));
        let text = Ran::of(java.current_dir(&self.root)).stdout;
        let last = text
            .lines()
            .rfind(|line| line.starts_with("OK (") || line.starts_with("Tests run:"))
            .expect(&text);
        let mut numbers = last
            .split(|letter: char| !letter.is_ascii_digit())
            .filter_map(|word| word.parse().ok());
        (numbers.next().unwrap(), numbers.next().unwrap_or(0))
    }

    pub fn assert_suite_passes(&self, class_path: &str, jvm_flags: &[&str]) {
        let (ran, failed) = self.run_tests("regression", class_path, jvm_flags);
        assert!(ran > 0 && failed == 0, "{failed} of {ran} tests failed");
    }
}
