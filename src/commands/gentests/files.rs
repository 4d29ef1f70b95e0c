//! Writes the tests under Randoop's names: numbered classes, and a suite or a driver that runs
//! them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use base::error::{Context, Error, Result};
use java::api::local_name;
use junit::emit::{Junit, TestFile, TestMethod};
use jvm::process;
use project::report::{Report, SubjectResult};

/// Whatever the user allows, a class has to stay within the JVM's limits.
const MOST_TESTS_IN_A_CLASS: usize = 1500;

/// The annotation and the declaration of each fixture, in the order of `Files::fixtures`.
const FIXTURES: [(&str, &str, &str); 4] = [
    ("BeforeClass", "static void", "setupAll"),
    ("AfterClass", "static void", "teardownAll"),
    ("Before", "void", "setup"),
    ("After", "void", "teardown"),
];

pub struct Files {
    pub folder: PathBuf,
    pub package: String,
    /// `None` writes no tests of that kind.
    pub regression_name: Option<String>,
    pub error_name: Option<String>,
    pub tests_per_file: usize,
    pub most_tests: usize,
    pub most_statements: usize,
    pub has_driver: bool,
    pub fixtures: Vec<Option<String>>,
}

/// A test, with its subject and the file that has its imports.
type Chosen<'r> = (&'r str, &'r TestFile, &'r TestMethod);

impl Files {
    /// Fails now if writing would, before the search has cost any time.
    pub fn check(&self) -> Result<()> {
        let is_identifier = |name: &&str| {
            name.starts_with(|first: char| !first.is_numeric())
                && name
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
        };
        let mut names: Vec<&str> = Vec::new();
        names.extend(self.regression_name.as_deref());
        names.extend(self.error_name.as_deref());
        if !self.package.is_empty() {
            names.extend(self.package.split('.'));
        }
        if let Some(bad) = names.into_iter().find(|name| !is_identifier(name)) {
            return Err(Error::Input(format!(
                "`{bad}` cannot be the name of a Java class or package"
            )));
        }
        let folder = self.package_folder();
        process::make_writable_folder(&folder)
            .or_input(|| format!("cannot write to {}", folder.display()))
    }

    fn package_folder(&self) -> PathBuf {
        self.package
            .split('.')
            .fold(self.folder.clone(), |folder, part| folder.join(part))
    }

    fn has_earlier_tests(&self) -> bool {
        let exists = |name: &String| self.package_folder().join(format!("{name}0.java")).exists();
        self.regression_name
            .iter()
            .chain(&self.error_name)
            .any(exists)
    }

    /// Returns the lines that Randoop prints about them.
    pub fn write(&self, results: &[SubjectResult], report: &Report) -> Result<String> {
        let has_failed = report.classes.iter().any(|class| class.failure().is_some());
        // The files mix all classes, so they cannot be replaced in part.
        if (report.stats.interrupted || has_failed) && self.has_earlier_tests() {
            return Ok(
                "The earlier tests are kept, since this run has not finished all classes\n".into(),
            );
        }
        let bugs = report
            .findings
            .iter()
            .filter(|finding| report.fails_on(finding));
        let bugs: BTreeSet<&String> = bugs.filter_map(|finding| finding.test.as_ref()).collect();
        let mut errors = self.chosen(results, |result| Some(&result.errors));
        // A driver has nothing that could end a call that hangs.
        errors.retain(|(_, file, test)| {
            bugs.contains(&format!("{}#{}", file.class(), test.name))
                && !(self.has_driver && test.has_timeout)
        });
        let regression = self.chosen(results, |result| result.regression.as_ref());
        let mut lines = String::new();
        let mut room = self.most_tests;
        for (kind, name, tests) in [
            ("Error-revealing", &self.error_name, errors),
            ("Regression", &self.regression_name, regression),
        ] {
            let Some(name) = name else { continue };
            let tests = spread(tests, room);
            room -= tests.len();
            lines += &format!("{kind} test count: {}\n", tests.len());
            for (class, text) in self.sources(name, &tests) {
                let path = self.package_folder().join(format!("{class}.java"));
                fs::write(&path, text).or_input(|| format!("cannot write {}", path.display()))?;
                lines += &format!("Created file {}\n", path.display());
            }
        }
        Ok(lines)
    }

    fn chosen<'r>(
        &self,
        results: &'r [SubjectResult],
        file_of: fn(&SubjectResult) -> Option<&TestFile>,
    ) -> Vec<Chosen<'r>> {
        let files = results
            .iter()
            .filter_map(|result| Some((result.class.class.as_str(), file_of(result)?)));
        let tests = files
            .flat_map(|(subject, file)| file.tests.iter().map(move |test| (subject, file, test)));
        let statements = |test: &TestMethod| {
            test.lines
                .iter()
                .filter(|line| !line.text.is_empty())
                .count()
        };
        tests
            .filter(|(.., test)| statements(test) <= self.most_statements)
            .collect()
    }

    /// Each class's name and text.
    fn sources(&self, name: &str, tests: &[Chosen]) -> Vec<(String, String)> {
        let mut files: Vec<TestFile> = Vec::new();
        let most_tests = self.tests_per_file.min(MOST_TESTS_IN_A_CLASS);
        let width = tests.len().to_string().len();
        for (index, (subject, origin, test)) in tests.iter().enumerate() {
            let mut numbered = TestMethod {
                name: format!("test{:0width$}", index + 1),
                ..(*test).clone()
            };
            numbered
                .comments
                .insert(0, format!("{}: {}", local_name(subject), test.name));
            let is_added = match files.last_mut() {
                Some(file) if file.tests.len() < most_tests => file.absorb(origin, &numbered),
                _ => false,
            };
            if !is_added {
                let mut file = self.empty_class(format!("{name}{}", files.len()));
                file.absorb(origin, &numbered);
                files.push(file);
            }
        }
        if files.is_empty() {
            return Vec::new();
        }
        let runner = if self.has_driver {
            self.driver(name, &files)
        } else {
            self.suite(name, &files)
        };
        files
            .into_iter()
            .map(|file| (file.name.clone(), file.render().text))
            .chain([runner])
            .collect()
    }

    fn empty_class(&self, name: String) -> TestFile {
        let mut file = TestFile::new(
            self.package.clone(),
            name,
            Junit::Four,
            "Generated by callmemaybe.".into(),
        );
        file.annotations.push(
            "@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)".into(),
        );
        let mut methods = Vec::new();
        for ((annotation, declaration, name), code) in FIXTURES.iter().zip(&self.fixtures) {
            let Some(code) = code else { continue };
            let body: String = code.lines().map(|line| format!("    {line}\n")).collect();
            methods.push(format!(
                "@org.junit.{annotation}\npublic {declaration} {name}() throws Exception {{\n{body}}}"
            ));
        }
        if !methods.is_empty() {
            file.helpers.insert(String::new(), methods.join("\n\n"));
        }
        file
    }

    fn package_line(&self) -> String {
        if self.package.is_empty() {
            String::new()
        } else {
            format!("package {};\n\n", self.package)
        }
    }

    fn suite(&self, name: &str, files: &[TestFile]) -> (String, String) {
        let classes: String = files
            .iter()
            .map(|file| format!("    {}.class,\n", file.name))
            .collect();
        let imports = "import org.junit.runner.RunWith;\nimport org.junit.runners.Suite;\n";
        let class = format!(
            "@RunWith(Suite.class)\n@Suite.SuiteClasses({{\n{classes}}})\npublic class {name} {{}}\n"
        );
        (
            name.to_owned(),
            format!("{}{imports}\n{class}", self.package_line()),
        )
    }

    /// Each class's calls stand in a nested class of their own, so that any number of tests
    /// compiles.
    fn driver(&self, name: &str, files: &[TestFile]) -> (String, String) {
        let fixture = |index: usize, target: &str| match self.fixtures[index] {
            Some(_) => format!("{target}.{}(); ", FIXTURES[index].2),
            None => String::new(),
        };
        let (mut calls, mut parts) = (String::new(), String::new());
        for TestFile {
            name: class, tests, ..
        } in files
        {
            calls += &format!(
                "        {}Run{class}.run(new {class}()); {}\n",
                fixture(0, class),
                fixture(1, class)
            );
            let run = |test: &TestMethod| {
                let (before, after) = (fixture(2, "tests"), fixture(3, "tests"));
                format!(
                    "            try {{ {before}tests.{}(); }} catch (Throwable e) {{ fail(e); }} {after}\n",
                    test.name
                )
            };
            let body: String = tests.iter().map(run).collect();
            parts += &format!(
                "\n    private static class Run{class} {{\n        static void run({class} tests) throws Exception {{\n{body}        }}\n    }}\n"
            );
        }
        let text = format!(
            "{}public class {name}Driver {{\n    private static boolean hasFailed;\n\n    \
             public static void main(String... args) throws Exception {{\n{calls}        System.exit(hasFailed ? 1 : 0);\n    }}\n\n    \
             static void fail(Throwable failure) {{\n        hasFailed = true;\n        failure.printStackTrace();\n    }}\n{parts}}}\n",
            self.package_line()
        );
        (format!("{name}Driver"), text.replace(" \n", "\n"))
    }
}

/// At most `room` of the tests, evenly from all over the list.
fn spread(tests: Vec<Chosen>, room: usize) -> Vec<Chosen> {
    let (total, kept) = (tests.len(), room.min(tests.len()));
    (0..kept).map(|index| tests[index * total / kept]).collect()
}
