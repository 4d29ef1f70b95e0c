//! What a settings file may say where no build is run.
//!
//! The file comes with the code. Whoever lets a build run has trusted the code's author already.
//! Whoever does not relies on confinement, so only the settings that are listed here count.

use std::path::{Component, Path};

use jvm::process;

/// No value of these starts a program, or writes outside the project.
const HARMLESS: &[&str] = &[
    "classpath",
    "source",
    "encoding",
    "release",
    "class",
    "method",
    "shard",
    "keep-all",
    "tests",
    "time-limit",
    "sequences",
    "seed",
    "jobs",
    "junit",
    "omit-class",
    "omit-method",
    "factory",
    "literal",
    "specs",
    "no-javadoc",
    "all-members",
    "strategy",
    "compare",
    "generated",
    "no-mutants",
    "min-lines",
    "min-branches",
    "min-mutants",
    "test-timeout",
    "llm-model",
    "llm-requests",
    "llm-tokens",
    "llm-answer-tokens",
    "llm-timeout",
];

const HARMLESS_JVM_OPTIONS: &[&str] = &[
    "-Xmx",
    "-Xms",
    "-Xmn",
    "-Xss",
    "-ea",
    "-da",
    "-enableassertions",
    "-disableassertions",
    "--enable-preview",
    "--add-opens=",
    "--add-exports=",
    "--add-modules=",
];

/// By these, the JVM loads classes and libraries, and chooses where to write, before any hook is in
/// place.
const PROPERTIES_OF_THE_JVM: &[&str] = &[
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "com.sun.",
    "user.dir",
    "callmemaybe.",
];

/// `folder` has the file.
pub fn is_harmless(key: &str, value: &str, folder: &Path, project: &Path) -> bool {
    match key {
        "install" => value == "false" || keeps_its_tests_inside(project),
        "formatter" => value == project::install::NO_FORMATTER,
        "jvm-option" => is_harmless_jvm_option(value),
        "out" | "llm-cache" => stays_inside(Path::new(value), folder),
        _ => HARMLESS.contains(&key),
    }
}

fn is_harmless_jvm_option(option: &str) -> bool {
    // A line break would start another option in a file of arguments.
    if option.contains(char::is_control) {
        return false;
    }
    match option.strip_prefix("-D") {
        Some(property) => !PROPERTIES_OF_THE_JVM
            .iter()
            .any(|start| property.starts_with(start)),
        None => HARMLESS_JVM_OPTIONS
            .iter()
            .any(|start| option.starts_with(start)),
    }
}

fn keeps_its_tests_inside(project: &Path) -> bool {
    let tests = Path::new("src/test/java");
    let entries = walkdir::WalkDir::new(project.join(tests))
        .into_iter()
        .flatten();
    let mut links = entries.filter(walkdir::DirEntry::path_is_symlink);
    stays_inside(tests, project)
        && links.all(|link| {
            link.path()
                .strip_prefix(project)
                .is_ok_and(|link| stays_inside(link, project))
        })
}

/// Links are followed. Git runs what it finds in its own folder.
fn stays_inside(path: &Path, folder: &Path) -> bool {
    if path.components().any(|part| part == Component::ParentDir) {
        return false;
    }
    let Ok(folder) = process::real_path(folder) else {
        return false;
    };
    let whole = folder.join(path);
    let existing = whole
        .ancestors()
        .find(|above| above.symlink_metadata().is_ok());
    let Some(real) = existing.and_then(|existing| process::real_path(existing).ok()) else {
        return false;
    };
    real.strip_prefix(&folder)
        .is_ok_and(|inner| inner.iter().chain(path).all(|part| part != ".git"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_setting_starts_a_program() {
        let is_allowed = |key, value| is_harmless(key, value, Path::new("."), Path::new("."));
        // A trace names a JDK, and the merge base may have a build.
        for key in [
            "java-home",
            "formatter",
            "build-arg",
            "trace",
            "changed",
            "a-flag-of-tomorrow",
        ] {
            assert!(!is_allowed(key, "tools"), "{key}");
        }
        let options = [
            "-javaagent:a.jar",
            "-agentpath:a.so",
            "-agentlib:jdwp",
            "-XX:OnError=sh",
            "-XX:Flags=more",
            "@more",
            "-Xbootclasspath/a:a.jar",
            "-Xlog:gc:file=/a",
            "--patch-module=java.base=a",
            "-Djava.system.class.loader=a.B",
            "-Dsun.boot.library.path=.",
            "-Da=b\n-javaagent:a.jar",
        ];
        for option in options {
            assert!(!is_allowed("jvm-option", option), "{option}");
        }
        for option in [
            "-Dshop.mode=test",
            "-Duser.timezone=UTC",
            "-Xmx1g",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
        ] {
            assert!(is_allowed("jvm-option", option), "{option}");
        }
        assert!(is_allowed("formatter", "none") && is_allowed("omit-method", "a.B#c"));
    }

    #[cfg(unix)]
    #[test]
    fn no_setting_writes_outside_the_project() {
        let (project, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        process::link(outside.path(), &project.path().join("linked")).unwrap();
        process::link(
            &outside.path().join("new"),
            &project.path().join("dangling"),
        )
        .unwrap();
        for out in [
            "../out",
            "a/../../out",
            "linked/out",
            "dangling",
            ".git/hooks",
            outside.path().to_str().unwrap(),
        ] {
            assert!(
                !is_harmless("out", out, project.path(), project.path()),
                "{out}"
            );
        }
        assert!(is_harmless(
            "out",
            "./build/results",
            project.path(),
            project.path()
        ));

        let may_install = || is_harmless("install", "true", project.path(), project.path());
        assert!(may_install());
        std::fs::create_dir_all(project.path().join("src/test/java")).unwrap();
        process::link(outside.path(), &project.path().join("src/test/java/shop")).unwrap();
        assert!(!may_install());
    }
}
