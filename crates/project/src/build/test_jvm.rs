//! The JVM in which Gradle's `test` task, or one execution of Surefire, runs its tests.

use std::path::PathBuf;

#[derive(Clone, Default, PartialEq)]
pub struct TestJvm {
    /// As the build gives them, with some that only its own JVM understands.
    options: Vec<String>,
    /// Those that are for the build's tests alone, such as the locale.
    suite_options: Vec<String>,
    /// The variables that the build sets for its tests.
    pub environment: Vec<(String, String)>,
    /// The variables that it keeps from them.
    pub hidden_variables: Vec<String>,
    /// Where they run, if that is not the module's folder.
    pub folder: Option<PathBuf>,
}

impl TestJvm {
    /// Takes a line of the build's description. It passes over those that are about something else.
    pub(super) fn note(&mut self, key: &str, value: &str) {
        match key {
            "jvm-line" => self.options.extend(words(value)),
            "jvm-option" => self.options.push(value.into()),
            "suite-option" => self.suite_options.push(value.into()),
            "variable" => {
                if let Some((name, value)) = value.split_once('=') {
                    self.environment.push((name.into(), value.into()));
                }
            }
            "hidden-variable" => self.hidden_variables.push(value.into()),
            "test-folder" => self.folder = Some(value.into()),
            _ => {}
        }
    }

    pub(super) fn worker_options(&self) -> Vec<String> {
        for_workers(self.options.clone())
    }

    /// The options for running the build's tests: those of workers, and the heap, the agents and
    /// the locale.
    pub(crate) fn suite_options(&self) -> Vec<String> {
        let mut options = self.suite_options.clone();
        let further = self.options.iter().filter(|option| is_for_suites(option));
        options.extend(further.cloned());
        options.extend(self.worker_options());
        options
    }
}

/// Splits a command line as Surefire does, for which a backslash is a part of a path.
fn words(line: &str) -> Vec<String> {
    shell_words::split(&line.replace('\\', "\\\\")).unwrap_or_default()
}

/// A second JaCoCo agent would clash with that of `score`.
fn is_for_suites(option: &str) -> bool {
    let starts = [
        "-X",
        "-javaagent:",
        "-ea",
        "-da",
        "-enable",
        "-disable",
        "-Djava.security.manager",
    ];
    starts.iter().any(|start| option.starts_with(start))
        && !option.contains("${")
        && !option.contains("jacoco")
}

/// Keeps the options that change how code behaves. Agents, heaps and collectors are the workers'
/// own business.
fn for_workers(options: Vec<String>) -> Vec<String> {
    let mut kept = Vec::new();
    let mut options = options.into_iter();
    while let Some(option) = options.next() {
        let (name, value) = match option.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (option.as_str(), None),
        };
        let mut value = || {
            value
                .map(str::to_owned)
                .or_else(|| options.next())
                .unwrap_or_default()
        };
        match name {
            // Workers have the subject on the class path, and only the JDK's modules.
            "--add-opens" | "--add-exports" => {
                let value = value();
                let package = value.split('=').next().unwrap_or_default();
                let is_jdk = package.starts_with("java.") || package.starts_with("jdk.");
                if is_jdk {
                    kept.push(format!("{name}={package}=ALL-UNNAMED"));
                }
            }
            "--add-modules" => kept.extend(
                value()
                    .split(',')
                    .filter(|name| name.starts_with("jdk."))
                    .map(|name| format!("--add-modules={name}")),
            ),
            "--enable-preview" => kept.push(option),
            "-Djava.io.tmpdir" | "-Duser.dir" | "-Djava.security.manager" => {}
            _ if name.starts_with("-D") && !option.contains("${") => kept.push(option),
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use crate::build::Layout;

    #[test]
    fn workers_get_the_options_that_change_behaviour() {
        let line = "jvm-line=${argLine} -javaagent:j.jar=a=b -Xmx4g \
            --add-opens java.base/java.lang=shop --add-opens=shop/shop.cart=ALL-UNNAMED \
            \"-Dshop.name=a b\" -Dhome=C:\\shop\njvm-option=-Dunit=cent";
        assert_eq!(
            Layout::parse(line).worker_options(),
            [
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dshop.name=a b",
                "-Dhome=C:\\shop",
                "-Dunit=cent"
            ]
        );
    }

    #[test]
    fn each_execution_has_a_jvm_of_its_own() {
        let layout =
            Layout::parse("jvm-option=-Dunit=cent\nnext-task=\njvm-line=-Xss2m -Dunit=yen");
        assert_eq!(layout.tasks[0].jvm.suite_options(), ["-Dunit=cent"]);
        assert_eq!(
            layout.tasks[1].jvm.suite_options(),
            ["-Xss2m", "-Dunit=yen"]
        );
        assert_eq!(layout.worker_options(), ["-Dunit=cent"]);
    }
}
