//! A copy of a small project, with the output of a real run in it.

use std::fs;
use std::ops::Deref;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{Json, Project, Ran, files_under, output_for, succeed};

pub const TOML: &str = "src/callmemaybe.toml";
const STATE: &str = "callmemaybe-out/.callmemaybe/state.json";

pub struct Shop(Project);

/// One run serves all tests.
static GENERATED: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let shop = Shop(Project::new());
    shop.write("src/shop/Till.java", include_str!("shop/Till.java"));
    let ran = shop.search();
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    let mut files = Vec::new();
    for file in files_under(&shop.root) {
        let path = file.strip_prefix(&shop.root).unwrap();
        files.push((path.to_str().unwrap().to_owned(), fs::read(&file).unwrap()));
    }
    files
});

impl Deref for Shop {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl Shop {
    pub fn new() -> Self {
        let project = Project::new();
        for (path, content) in GENERATED.iter() {
            project.write(path, content);
        }
        Self(project)
    }

    pub fn findings(&self) -> Value {
        self.json("callmemaybe-out/report.json")["findings"].take()
    }

    /// The finding about this member, or null.
    pub fn finding(&self, member: &str) -> Value {
        let findings = self.findings();
        let found = findings.items().iter().find(|it| it["member"] == member);
        found.cloned().unwrap_or_default()
    }

    pub fn id(&self, member: &str) -> String {
        self.finding(member)["id"].text().to_owned()
    }

    /// Runs `gen` as it was run for the output that is there.
    pub fn search(&self) -> Ran {
        Ran::of(self.command(["gen", "src", "--sequences", "300", "--jobs", "1"]))
    }

    pub fn try_audit(&self, args: &[&str], input: &str) -> Ran {
        output_for(self.command(["audit"]).args(args), input).into()
    }

    pub fn audit(&self, args: &[&str]) -> String {
        succeed(self.command(["audit"]).args(args))
    }

    /// Changes the stored results, which the next decision turns into reports.
    pub fn edit_results(&self, edit: impl FnOnce(&mut Value)) {
        let mut state = self.json(STATE);
        edit(&mut state["subjects"]);
        self.write(STATE, state.to_string());
    }
}
