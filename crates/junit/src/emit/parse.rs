//! Reads back a file that [`TestFile::render`] has written, and that nobody has changed since.

use model::sequence::SERIAL_COPY;

use super::file::Line;
use super::lines::INDENT;
use super::{Junit, TestFile, TestMethod};

impl TestFile {
    /// `None` if the text has no class.
    pub fn parse(text: &str) -> Option<Self> {
        let mut file = Self::new(String::new(), String::new(), Junit::Five, String::new());
        let mut lines = text.lines();
        while file.name.is_empty() {
            file.read_header_line(lines.next()?);
        }
        let body: Vec<&str> = lines
            .take_while(|line| *line != "}")
            .map(unindented)
            .collect();
        for member in members(&body) {
            file.read_member(member)?;
        }
        Some(file)
    }

    fn read_header_line(&mut self, line: &str) {
        if let Some(package) = between(line, "package ", ";") {
            self.package = package.into();
        } else if let Some(import) = between(line, "import ", ";") {
            // Rendering adds the assertions by itself.
            if !import.starts_with("static org.junit.") {
                self.imports.push(import.into());
            }
        } else if let Some(purpose) = comment_of(line) {
            self.purpose = purpose;
        } else if let Some(lints) = between(line, "@SuppressWarnings(", ")") {
            self.suppressed = lints
                .split('"')
                .skip(1)
                .step_by(2)
                .map(str::to_owned)
                .collect();
        } else if let Some(name) = between(line, "public class ", " {") {
            self.name = name.into();
            self.junit = Junit::Four;
        } else if let Some(name) = between(line, "class ", " {") {
            self.name = name.into();
        } else if !line.is_empty() {
            self.annotations.push(line.into());
        }
    }

    fn read_member(&mut self, lines: &[&str]) -> Option<()> {
        let head = lines.iter().position(|line| is_head(line))?;
        let name = member_name(lines)?.to_owned();
        let is_tear_down = lines[..head]
            .iter()
            .any(|line| line.ends_with("After") || line.ends_with("AfterEach"));
        if is_tear_down
            || !lines[head]
                .trim_start_matches("public ")
                .starts_with("void ")
        {
            if name != SERIAL_COPY {
                self.helpers.insert(name, lines.join("\n"));
            }
            return Some(());
        }
        let statements = lines.get(head + 1..lines.len() - 1)?;
        self.tests.push(TestMethod {
            name,
            comments: lines[..head]
                .iter()
                .filter_map(|line| comment_of(line))
                .collect(),
            annotations: lines[..head]
                .iter()
                .filter(|line| !line.starts_with('/'))
                .map(|&line| line.into())
                .collect(),
            parameters: lines[head].split(['(', ')']).nth(1)?.into(),
            throws: lines[head]
                .split_once(") throws ")
                .and_then(|(_, rest)| rest.strip_suffix(" {"))
                .map(str::to_owned),
            lines: statements
                .iter()
                .map(|line| Line::code(unindented(line).into()))
                .collect(),
            ..TestMethod::default()
        });
        Some(())
    }
}

/// Splits the lines of a class's body, from which one step of indentation has been taken.
pub fn members<'l, 't>(lines: &'l [&'t str]) -> Vec<&'l [&'t str]> {
    let mut members = Vec::new();
    let (mut start, mut has_body) = (0, false);
    for (index, line) in lines.iter().enumerate() {
        has_body |= line.ends_with('{') && !line.starts_with('/');
        let ends_field = !has_body && line.ends_with(';') && !line.starts_with('/');
        if line.is_empty() && index == start {
            start += 1;
        } else if *line == "}" || ends_field {
            members.push(&lines[start..=index]);
            (start, has_body) = (index + 1, false);
        }
    }
    members
}

pub fn member_name<'t>(lines: &[&'t str]) -> Option<&'t str> {
    let head = lines.iter().find(|line| is_head(line))?;
    if let Some((_, rest)) = head.split_once(" class ") {
        return rest.split(' ').next();
    }
    head.split(['(', '=', ';'])
        .next()?
        .split_whitespace()
        .last()
}

/// Whether a member's line is no part of a comment or an annotation above it.
fn is_head(line: &str) -> bool {
    !line.starts_with(['/', '@', ' ', '}'])
}

fn unindented(line: &str) -> &str {
    line.strip_prefix(INDENT).unwrap_or(line)
}

fn between<'t>(line: &'t str, start: &str, end: &str) -> Option<&'t str> {
    line.strip_prefix(start)?.strip_suffix(end)
}

fn comment_of(line: &str) -> Option<String> {
    Some(line.strip_prefix("// ")?.replace("\\\\", "\\"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_rendered_is_read_back_and_renders_the_same() {
        for junit in [Junit::Four, Junit::Five] {
            let mut file = TestFile::new("a.b".into(), "CartTest".into(), junit, "Pins it.".into());
            file.imports = vec![
                "java.util.List".into(),
                "static org.mockito.Mockito.mock".into(),
            ];
            file.suppressed = ["rawtypes".into(), "unchecked".into()].into();
            file.helpers.insert(
                "cart".into(),
                "private static List cart() {\n    return mock(List.class);\n}".into(),
            );
            file.helpers
                .insert("folder".into(), "@TempDir\nPath folder;".into());
            file.helpers.insert(
                "Fake".into(),
                "private static final class Fake {\n    int calls;\n\n    void call() {\n    }\n}"
                    .into(),
            );
            let long = format!(
                "assertEquals(\"{0}\", List.of(\"{0}\", \"}}\"));",
                "x".repeat(70)
            );
            let statements = [
                "try {\n    cart();\n} finally {\n}".into(),
                String::new(),
                long,
                format!("{SERIAL_COPY}(folder, new Fake());"),
            ];
            let test = TestMethod {
                comments: vec![format!("C:\\users {}", "and so on ".repeat(20))],
                annotations: vec!["@Test".into(), "@Rows({\n    \"a, 1\"\n})".into()],
                parameters: "String text, int count".into(),
                suppressed: ["removal".into()].into(),
                throws: Some("Exception".into()),
                lines: statements.map(Line::code).into(),
                ..TestMethod::default()
            };
            file.add(test.clone(), &["add".into()]);
            file.add(test, &["add".into()]);
            let text = file.render().text;
            let read = TestFile::parse(&text.replace('\n', "\r\n")).unwrap();
            assert_eq!(
                read.tests
                    .iter()
                    .map(|test| &test.name[..])
                    .collect::<Vec<_>>(),
                ["add", "add2"]
            );
            assert_eq!(read.render().text, text);
        }
    }
}
