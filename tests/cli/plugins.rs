//! The Maven and Gradle plugins, for a user who has only their repository.

use std::process::Command;

use tempfile::TempDir;

use crate::support::{Project, QUICK_BUILDS, Ran, assert_has, has_gradle, succeed};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SHELF: &str = "stock/src/main/java/shop/stock/Shelf.java";
const SEARCH: &str = "--sequences 800 --jobs 1";

struct Build<'a> {
    project: Project,
    tool: &'a str,
    always: Vec<String>,
}

impl Build<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.tool);
        command.args(&self.always).args(arguments);
        command.envs(QUICK_BUILDS).current_dir(&self.project.root);
        command.env("PATH", path_without_rust());
        command
    }

    fn passes(&self, arguments: &[&str]) -> String {
        succeed(&mut self.command(arguments))
    }

    fn fails(&self, arguments: &[&str]) -> String {
        let ran = Ran::of(self.command(arguments));
        let log = ran.printed();
        assert_ne!(ran.status, 0, "{log}");
        log
    }

    fn goes_from_tests_to_a_failed_check(&self, install: &[&str], check: &[&str]) {
        let log = self.passes(install);
        assert!(!log.contains("to compile the project"), "{log}");
        let tests = self
            .project
            .read("stock/src/test/java/shop/stock/ShelfRegressionTest.java");
        assert_has(&tests, &["new Shelf()"]);
        assert_has(&log, &["of 2 classes", "Installed"]);
        self.passes(&["test"]);

        self.project
            .write(".gitignore", "target\nbuild\n.gradle\n")
            .commit();
        self.passes(check);
        self.project
            .edit(SHELF, "getOrDefault(kind, 0)", "get(kind)");
        let log = self.fails(check);
        assert_has(
            &log,
            &["throws NullPointerException", "the change has a new bug"],
        );
    }
}

/// A folder of the system's own has to stay, for the shell.
fn path_without_rust() -> std::ffi::OsString {
    let has = |folder: &std::path::Path, program: &str| folder.join(program).exists();
    let path = std::env::var_os("PATH").unwrap();
    let folders = std::env::split_paths(&path)
        .filter(|it| has(it, "sh") || !(has(it, "cargo") || has(it, "callmemaybe")));
    std::env::join_paths(folders).unwrap()
}

/// Holds both plugins and the binary. Without Gradle, they cannot be built.
fn published() -> Option<(TempDir, String)> {
    if !has_gradle() {
        return None;
    }
    let folder = tempfile::tempdir().unwrap();
    let repository = folder.path().join("repository").display().to_string();
    let mut publish = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/plugins/publish"));
    publish.args([env!("CARGO_BIN_EXE_callmemaybe"), &repository]);
    succeed(publish.envs(QUICK_BUILDS));
    Some((folder, repository))
}

#[test]
fn the_maven_plugin_installs_tests_and_fails_a_check_for_a_new_bug() {
    let Some((folder, repository)) = published() else {
        return;
    };
    // The user's own local repository would keep the binary of an earlier run.
    let local = format!(
        "-Dmaven.repo.local={}",
        folder.path().join("local").display()
    );
    let maven = Build {
        project: Project::from_corpus("projects/maven"),
        tool: "mvn",
        always: vec!["--batch-mode".into(), local],
    };
    let declared = format!(
        "<pluginRepositories><pluginRepository>
          <id>callmemaybe</id><url>file://{repository}</url>
        </pluginRepository></pluginRepositories>
        <build><plugins><plugin>
          <groupId>callmemaybe</groupId><artifactId>callmemaybe-maven-plugin</artifactId>
          <version>{VERSION}</version>
        </plugin>"
    );
    maven
        .project
        .edit("pom.xml", "<build>\n    <plugins>", &declared);
    maven.goes_from_tests_to_a_failed_check(
        &[
            "callmemaybe:gen",
            &format!("-Dcallmemaybe.args=--install {SEARCH}"),
        ],
        &[
            "callmemaybe:check",
            "-Dcallmemaybe.base=main",
            &format!("-Dcallmemaybe.args={SEARCH}"),
        ],
    );
    let listed = maven.passes(&["callmemaybe:audit", "-Dcallmemaybe.args=--list"]);
    assert_has(&listed, &["undecided", "throws NullPointerException"]);
    assert_has(
        &maven.fails(&["callmemaybe:update"]),
        &["installed tests fail"],
    );
    assert_has(
        &maven.fails(&[
            "--quiet",
            "callmemaybe:audit",
            "-Dcallmemaybe.args=--no-such-flag",
        ]),
        &["[ERROR] error: ", "[ERROR] Usage: "],
    );
}

#[test]
fn the_gradle_plugin_installs_tests_and_fails_a_check_for_a_new_bug() {
    let Some((_folder, repository)) = published() else {
        return;
    };
    let gradle = Build {
        project: Project::from_corpus("projects/maven"),
        tool: "gradle",
        always: vec!["--configuration-cache".into()],
    };
    std::fs::remove_file(gradle.project.root.join("pom.xml")).unwrap();
    let source = format!("maven {{ url = uri('{repository}') }}");
    let settings = format!("pluginManagement.repositories {{ {source} }}\ninclude 'stock', 'till'");
    let script = format!(
        "plugins {{ id 'callmemaybe' version '{VERSION}' }}
        repositories {{ {source} }}
        subprojects {{
          apply plugin: 'java'
          repositories.mavenCentral()
          dependencies.testImplementation 'junit:junit:4.13.2'
          test.systemProperty 'shop.currency', 'EUR'
        }}
        project(':till').dependencies.implementation project(':stock')"
    );
    gradle
        .project
        .write("settings.gradle", settings)
        .write("build.gradle", script);
    gradle.goes_from_tests_to_a_failed_check(
        &["callmemaybeGen", &format!("--args=--install {SEARCH}")],
        &[
            "callmemaybeCheck",
            "--base=main",
            &format!("--args={SEARCH}"),
        ],
    );
}
