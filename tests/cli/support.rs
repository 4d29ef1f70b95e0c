//! What the tests share: a scratch project, the binary, and plain JUnit as the independent judge.

use std::borrow::BorrowMut;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;

use serde_json::Value;
use tempfile::TempDir;

/// Builds that last seconds gain nothing from the optimising compiler, and must leave no daemon
/// behind.
pub const QUICK_BUILDS: [(&str, &str); 2] = [
    ("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
    ("GRADLE_OPTS", "-Dorg.gradle.daemon=false"),
];

/// A method to put beside awkward ones, which has to get tests whatever they do.
pub const PLAIN: &str = "public int plain(int n) { return n > 3 ? 3 : n; }";

/// For values whose type a format promises.
pub trait Json {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
}

impl Json for Value {
    #[track_caller]
    fn text(&self) -> &str {
        let Some(text) = self.as_str() else {
            panic!("{self} is no string")
        };
        text
    }

    #[track_caller]
    fn items(&self) -> &[Value] {
        let Some(items) = self.as_array() else {
            panic!("{self} is no array")
        };
        items
    }
}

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

pub fn corpus(path: &str) -> String {
    format!("{}/corpus/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The cells of each row of a `.tsv` file in the corpus, without its heading.
pub fn corpus_table(path: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus(path)).unwrap();
    let cells = |row: &str| row.split('\t').map(str::to_owned).collect();
    text.lines().skip(1).map(cells).collect()
}

/// A file or folder in a stored format.
pub fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/samples")
        .join(path)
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

/// Returns the standard output.
pub fn succeed(command: &mut Command) -> String {
    let ran = Ran::of(command.stdin(Stdio::null()));
    assert_eq!(ran.status, 0, "{command:?}\n{}", ran.printed());
    ran.stdout
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece} in\n{text}");
    }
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

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect()
}

/// By their paths below the folder. There has to be one, or any two folders would be alike.
pub fn java_files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut sources = BTreeMap::new();
    for file in files_under(folder) {
        if file.extension().is_some_and(|end| end == "java") {
            let path = file.strip_prefix(folder).unwrap().to_owned();
            sources.insert(path, fs::read_to_string(&file).unwrap());
        }
    }
    assert!(!sources.is_empty(), "{} has no sources", folder.display());
    sources
}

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

pub struct Run {
    pub has_bug: bool,
    pub messages: String,
    pub report: Value,
    pub out: PathBuf,
}

impl Run {
    pub fn findings(&self, verdict: &str) -> Vec<&Value> {
        self.report["findings"]
            .items()
            .iter()
            .filter(|finding| finding["verdict"] == verdict)
            .collect()
    }

    /// `Class#member` for each finding with that verdict, without packages, sorted and without
    /// repeats.
    pub fn members(&self, verdict: &str) -> Vec<String> {
        let mut members: Vec<String> = self.findings(verdict).into_iter().map(member_of).collect();
        members.sort();
        members.dedup();
        members
    }

    pub fn finding(&self, verdict: &str, member: &str) -> &Value {
        let found = self
            .findings(verdict)
            .into_iter()
            .find(|finding| member_of(finding) == member);
        found
            .unwrap_or_else(|| panic!("no {verdict} for {member} in {:#}", self.report["findings"]))
    }

    pub fn class_names(&self) -> Vec<&str> {
        let classes = self.report["classes"].items().iter();
        classes.map(|class| class["class"].text()).collect()
    }

    pub fn class(&self, simple_name: &str) -> &Value {
        let classes = self.report["classes"].items();
        let found = classes
            .iter()
            .find(|class| without_package(class["class"].text()) == simple_name);
        found.unwrap_or_else(|| panic!("no class {simple_name} in the report"))
    }

    /// A key of the entries in one of a class's lists that are about a member, such as `Cart#add`.
    pub fn notes(&self, list: &str, member: &str, key: &str) -> Vec<&str> {
        let entries = self.class(member.split('#').next().unwrap())[list]
            .items()
            .iter();
        let about =
            entries.filter(|entry| entry["member"].text().starts_with(&format!("{member}(")));
        about.map(|entry| entry[key].text()).collect()
    }

    /// The source of a class's regression tests.
    pub fn tests_of(&self, simple_name: &str) -> String {
        let file = self.class(simple_name)["file"]
            .as_str()
            .unwrap_or_else(|| panic!("{simple_name} has no tests"));
        fs::read_to_string(self.out.join(file)).unwrap()
    }
}

fn member_of(finding: &Value) -> String {
    let class = without_package(finding["class"].text());
    format!("{class}#{}", finding["member"].text())
}

fn without_package(class: &str) -> &str {
    class.rsplit('.').next().unwrap()
}
