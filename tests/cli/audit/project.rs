//! A copy of a small project, with the output of a real run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub const TOML: &str = "src/callmemaybe.toml";

pub struct Project(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// One run serves all tests.
static GENERATED: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let project = Project(tempfile::tempdir().unwrap());
    project.write("src/shop/Till.java", include_str!("shop/Till.java"));
    let ran = project.generate();
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    let files = walkdir::WalkDir::new(project.root())
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file());
    files
        .map(|file| {
            (
                file.path().strip_prefix(project.root()).unwrap().into(),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
});

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        GENERATED
            .iter()
            .for_each(|(path, content)| project.write(path, content));
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn json(&self, output_file: &str) -> Value {
        serde_json::from_str(&self.read(&format!("callmemaybe-out/{output_file}"))).unwrap()
    }

    /// The finding about this member, or null.
    pub fn finding(&self, member: &str) -> Value {
        let report = self.json("report.json");
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|found| found["member"] == member)
            .cloned()
            .unwrap_or_default()
    }

    pub fn id(&self, member: &str) -> String {
        self.finding(member)["id"].as_str().unwrap().to_owned()
    }

    pub fn run_in(&self, folder: &Path, args: &[&str], input: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_callmemaybe"));
        command
            .args(args)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    pub fn generate(&self) -> Ran {
        self.run_in(
            self.root(),
            &["gen", "src", "--sequences", "300", "--jobs", "1"],
            "",
        )
    }

    pub fn try_audit(&self, args: &[&str], input: &str) -> Ran {
        self.run_in(self.root(), &[&["audit"], args].concat(), input)
    }

    pub fn audit(&self, args: &[&str]) -> String {
        let ran = self.try_audit(args, "");
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout
    }

    /// Changes the stored results, which the next decision turns into reports.
    pub fn edit_results(&self, edit: impl FnOnce(&mut Value)) {
        let mut state = self.json(".callmemaybe/state.json");
        edit(&mut state["subjects"]);
        self.write("callmemaybe-out/.callmemaybe/state.json", state.to_string());
    }
}
