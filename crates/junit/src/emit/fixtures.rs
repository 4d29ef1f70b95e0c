//! Spells fixtures, and gives the test class the helpers that they call.

use java::api::local_name;
use model::sequence::{AFTER_TEST, AWAIT_EQUALS, Fixture, Statement};

use super::Junit;
use super::calls::{Context, Speller};
use super::imports::Imports;
use super::lines::{INDENT, identifiers, with_names};
use super::parse::{member_name, members};

/// The worker runs the same source.
const SOURCE: &str =
    include_str!("../../../../jvm-harness/worker/src/main/java/callmemaybe/fixtures/Fixtures.java");

/// The helper that JUnit calls after each test.
const TEAR_DOWN: &str = "runTearDowns";

const FOLDER_FIELD: &str = "temporaryFolder";

/// The worker has folders and waits of its own.
const OF_JUNIT_4: &str = "@{org.junit.Rule}
public final {org.junit.rules.TemporaryFolder} temporaryFolder = new {org.junit.rules.TemporaryFolder}();

private {java.nio.file.Path} newFolder() throws {java.io.IOException} {
    return temporaryFolder.newFolder().toPath();
}";

const OF_JUPITER: &str = "@{org.junit.jupiter.api.io.TempDir}
{java.nio.file.Path} temporaryFolder;

private {java.nio.file.Path} newFolder() throws {java.io.IOException} {
    return {java.nio.file.Files}.createTempDirectory(temporaryFolder, \"folder\");
}";

const AWAIT: &str = "// Gives other threads time to get there.
private static void awaitEquals({java.lang.Object} expected, {java.util.concurrent.Callable}<?> actual) throws {java.lang.Exception} {
    long start = {java.lang.System}.nanoTime();
    {java.lang.Object} latest = actual.call();
    while (!{java.util.Objects}.equals(expected, latest) && {java.lang.System}.nanoTime() - start < 10_000_000_000L) {
        {java.lang.Thread}.yield();
        latest = actual.call();
    }
    assertEquals(expected, latest);
}";

/// The members of [`SOURCE`] by name, laid out as those of a test class.
fn shared_helpers() -> Vec<(String, String)> {
    let body = SOURCE
        .lines()
        .skip_while(|line| !line.starts_with("public "));
    let reindented = |line: &str| {
        let code = line.trim_start();
        let steps = (line.len() - code.len()) / 2;
        INDENT.repeat(steps.saturating_sub(1)) + code
    };
    let lines: Vec<String> = body
        .skip(1)
        .take_while(|line| *line != "}")
        .map(reindented)
        .collect();
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    let named = |member: &[&str]| Some((member_name(member)?.to_owned(), member.join("\n")));
    members(&lines).into_iter().filter_map(named).collect()
}

impl Imports<'_> {
    /// Offers this helper, and those that it mentions.
    fn fixture_helper(&mut self, name: &str) {
        if self.helpers.contains_key(name) {
            return;
        }
        if name == Fixture::NewFolder.name() {
            let both = if self.junit == Junit::Four {
                OF_JUNIT_4
            } else {
                OF_JUPITER
            };
            let (field, method) = both.split_once("\n\n").expect("they are two");
            self.helper(FOLDER_FIELD, field);
            return self.helper(name, method);
        }
        let Some((_, source)) = shared_helpers().into_iter().find(|(own, _)| own == name) else {
            return;
        };
        let mut text = with_names(&source, |word| self.class_in_source(word));
        if name == TEAR_DOWN {
            text = match self.junit {
                Junit::Four => format!("@{}\n{text}", self.class("org.junit.After")),
                Junit::Five => {
                    let marker = self.class("org.junit.jupiter.api.AfterEach");
                    format!("@{marker}\n{}", text.trim_start_matches("public "))
                }
            };
        }
        self.helpers.insert(name.to_owned(), text);
        for word in identifiers(&source) {
            self.fixture_helper(&word);
        }
    }

    /// How this file spells the class that has this simple name in [`SOURCE`].
    fn class_in_source(&mut self, word: &str) -> Option<String> {
        let mut imports = SOURCE
            .lines()
            .filter_map(|line| line.strip_prefix("import ")?.strip_suffix(';'));
        let imported = imports
            .find(|class| local_name(class) == word)
            .map(str::to_owned);
        let class = imported.or_else(|| {
            let class = format!("java.lang.{word}");
            (word.starts_with(char::is_uppercase) && self.exists(&class)).then_some(class)
        })?;
        Some(self.class(&class))
    }
}

impl Speller<'_, '_> {
    pub fn fixture(&mut self, statement: &Statement, fixture: Fixture) -> String {
        self.imports.fixture_helper(fixture.name());
        let args: Vec<String> = statement
            .args
            .iter()
            .map(|arg| self.arg(arg, Context::Typed))
            .collect();
        format!("{}({})", fixture.name(), args.join(", "))
    }

    /// The statement that leaves a call's undoing for after the test.
    pub fn tear_down(&mut self, index: usize) -> Option<String> {
        let step = self.sequence[index].op.tear_down?;
        let owner = if step.is_static {
            self.imports.class(&step.owner)
        } else {
            self.variables[index].clone()?
        };
        self.imports.fixture_helper(AFTER_TEST);
        Some(format!("{AFTER_TEST}({owner}::{});", step.name))
    }

    pub fn awaited(&mut self, expected: &str, actual: &str) -> String {
        self.imports.helper(AWAIT_EQUALS, AWAIT);
        format!("{AWAIT_EQUALS}({expected}, () -> {actual});")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fixture_that_the_worker_runs_from_the_source_has_its_text() {
        let names: Vec<String> = shared_helpers().into_iter().map(|(name, _)| name).collect();
        let lacking: Vec<Fixture> = Fixture::ALL
            .into_iter()
            .filter(|fixture| !names.iter().any(|name| name == fixture.name()))
            .collect();
        assert_eq!(lacking, [Fixture::NewFolder, Fixture::AwaitThreads]);
        assert_eq!(names[..3], ["tearDowns", AFTER_TEST, TEAR_DOWN]);
    }
}
