//! `score.html`: one file with no script and no network. The templates escape all text.

use std::collections::BTreeMap;

use java::api::{local_name, package_of};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::results::{ClassScore, FileScore, Line, Mutation};
use super::{Figures, Kind, Ratio, Score, table};
use crate::report::PALETTE;

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// How many lines around a gap stay in view when the rest is hidden.
const CONTEXT: u32 = 2;

/// A remark under a line of the source.
struct Note {
    /// Its class in the style sheet.
    tone: &'static str,
    label: &'static str,
    text: String,
}

/// `source_of` gives the text of the file that declares a class.
pub fn render(score: &Score, source_of: impl Fn(&ClassScore) -> Option<String>) -> String {
    let positions: BTreeMap<_, usize> = score
        .files
        .iter()
        .enumerate()
        .map(|(position, file)| ((&file.module, &file.file), position))
        .collect();
    let mut by_file: BTreeMap<usize, Vec<&ClassScore>> = BTreeMap::new();
    let mut rows = Vec::new();
    for class in &score.classes {
        let position = class
            .file
            .as_ref()
            .and_then(|file| positions.get(&(&class.module, file)).copied());
        rows.push(figure_rows(
            class_label(class, position),
            class.figures,
            &class.suites,
        ));
        if let Some(position) = position {
            by_file.entry(position).or_default().push(class);
        }
    }
    rows.push(figure_rows(html! { "Total" }, score.figures, &score.suites));
    let page = html! {
        (DOCTYPE) "\n"
        html lang="en" {
            (head())
            (header(score))
            main {
                "\n"
                @for (&position, classes) in &by_file {
                    (file_view(score, position, classes, source_of(classes[0]).as_deref()))
                }
                section #classes { (figure_table(score, &rows)) (test_lists(score)) } "\n"
            }
            "\n"
        }
        "\n"
    };
    page.into_string()
}

fn head() -> Markup {
    html! {
        "\n"
        meta charset="utf-8"; "\n"
        meta name="viewport" content="width=device-width, initial-scale=1"; "\n"
        meta http-equiv="Content-Security-Policy" content=(POLICY); "\n"
        title { "callmemaybe score" } "\n"
        style { "\n" (PreEscaped(PALETTE)) (PreEscaped(STYLE)) } "\n"
    }
}

fn header(score: &Score) -> Markup {
    let versions: Vec<String> = [("jacoco", "JaCoCo"), ("pit", "PIT")]
        .iter()
        .filter_map(|(key, name)| Some(format!("{name} {}", score.tools.get(*key)?)))
        .collect();
    html! {
        header {
            p.brand { "callmemaybe" }
            h1 { (headline(score.figures)) }
            p.quiet { (table::totals(score)) ". Measured with " (versions.join(" and ")) "." }
        }
        "\n"
    }
}

fn headline(figures: Figures) -> String {
    let measured = figures.named().filter(|(_, ratio)| !ratio.is_empty());
    let parts: Vec<String> = measured
        .map(|(name, ratio)| format!("{} of {name}", ratio.percent()))
        .collect();
    if parts.is_empty() {
        "Nothing to measure".into()
    } else {
        parts.join(", ")
    }
}

/// `position` is that of its file, if the page shows one.
fn class_label(class: &ClassScore, position: Option<usize>) -> Markup {
    let name = local_name(&class.class);
    html! {
        @match position {
            Some(position) => a href={ "#file-" (position) } { (name) },
            None => (name),
        }
        " " span.quiet { (package_of(&class.class)) }
    }
}

fn figure_table(score: &Score, rows: &[Markup]) -> Markup {
    html! {
        table.figures {
            thead { tr {
                th { "Class" }
                @if !score.suites.is_empty() { th { "Tests" } }
                @for (name, _) in score.figures.named() { th { (name) } }
            } }
            "\n"
            @for row in rows { (row) }
        }
        "\n"
    }
}

fn figure_rows(label: Markup, all: Figures, suites: &BTreeMap<Kind, Figures>) -> Markup {
    let rows = table::rows(all, suites);
    html! {
        tbody {
            @for (position, (suite, figures)) in rows.iter().enumerate() {
                tr {
                    @if position == 0 { th scope="rowgroup" rowspan=(rows.len()) { (label) } }
                    @if !suite.is_empty() { td { (suite) } }
                    @for (_, ratio) in figures.named() { (cell(ratio)) }
                }
            }
        }
        "\n"
    }
}

fn cell(ratio: Ratio) -> Markup {
    if ratio.is_empty() {
        return html! { td.quiet { "none" } };
    }
    let percent = ratio.percent();
    html! {
        td {
            span.bar { span style={ "width:" (percent) } {} }
            b { (percent) } " "
            span.quiet { (ratio.covered) "/" (ratio.total) }
        }
    }
}

fn test_lists(score: &Score) -> Markup {
    let failing = score.tests.failing.iter();
    let failing = failing.map(|test| (test.test.as_str(), test.message.clone()));
    let silent = score.tests.without_assertions.iter();
    let silent = silent.map(|test| (test.test.as_str(), table::place(test)));
    html! {
        (test_list("Failing, and left out of the figures", failing.collect()))
        (test_list("Passing, but asserting nothing", silent.collect()))
    }
}

fn test_list(heading: &str, tests: Vec<(&str, String)>) -> Markup {
    html! {
        @if !tests.is_empty() {
            h2 { (heading) }
            ul {
                "\n"
                @for (name, remark) in tests {
                    li { code { (name) } " " span.quiet { (remark) } } "\n"
                }
            }
        }
    }
}

fn file_view(
    score: &Score,
    position: usize,
    classes: &[&ClassScore],
    source: Option<&str>,
) -> Markup {
    let file = &score.files[position];
    let mut rows = Vec::new();
    for class in classes {
        let label = html! { (local_name(&class.class)) };
        rows.push(figure_rows(label, class.figures, &class.suites));
    }
    html! {
        section.file id={ "file-" (position) } {
            a href="#classes" { "All classes" }
            h2 { (file.file) " " span.quiet { (file.module) } }
            (figure_table(score, &rows))
            @if source.is_none() {
                p { "The source was not found. Name it with " code { "--source" } "." }
            }
            p.legend {
                label { input type="checkbox"; " Only the gaps" }
                span.covered { "covered" }
                span.partly { "open branches" }
                span.missed { "never run" }
            }
            div.source { "\n" (listing(file, classes, source.unwrap_or_default())) }
        }
        "\n"
    }
}

/// The lines of the source. A gap is shown even where the source lacks its line.
fn listing(file: &FileScore, classes: &[&ClassScore], source: &str) -> Markup {
    let lines: BTreeMap<u32, &Line> = file.lines.iter().map(|line| (line.line, line)).collect();
    let notes = notes_by_line(file, classes);
    let is_gap = |number: u32| {
        notes.contains_key(&number) || lines.get(&number).is_some_and(|line| !line.covered)
    };
    let mut texts: BTreeMap<u32, &str> = (1..).zip(source.lines()).collect();
    for &number in lines.keys().chain(notes.keys()) {
        if is_gap(number) {
            texts.entry(number).or_default();
        }
    }
    let is_far = |number: u32| !(number.saturating_sub(CONTEXT)..=number + CONTEXT).any(is_gap);
    html! {
        @for (number, text) in texts {
            @let state = lines.get(&number).map_or("", |line| state_of(line));
            div class={ (state) @if is_far(number) { " far" } } {
                i { (number) }
                code { (text) }
                @for note in notes.get(&number).into_iter().flatten() {
                    p class=(note.tone) { b { (note.label) } " " (note.text) }
                }
            }
            "\n"
        }
    }
}

fn state_of(line: &Line) -> &'static str {
    if !line.covered {
        "missed"
    } else if line.branches.covered < line.branches.total {
        "partly"
    } else {
        "covered"
    }
}

fn notes_by_line(file: &FileScore, classes: &[&ClassScore]) -> BTreeMap<u32, Vec<Note>> {
    let mut notes: BTreeMap<u32, Vec<Note>> = BTreeMap::new();
    let mut add = |line, tone, label, text| {
        notes
            .entry(line)
            .or_default()
            .push(Note { tone, label, text });
    };
    for line in &file.lines {
        let Ratio { covered, total } = line.branches;
        if covered < total {
            let text = format!("{} of {total} branches", total - covered);
            add(line.line, "open", "Open", text);
        }
        if line.covered_by == [Kind::Generated] {
            add(line.line, "gained", "Run", "by generated tests only".into());
        }
    }
    for mutation in classes.iter().flat_map(|class| &class.mutations) {
        if let Some((tone, label)) = tone_and_label(mutation) {
            add(mutation.line, tone, label, mutation.description.clone());
        }
    }
    notes
}

/// `None` for a mutant that is not worth a note.
fn tone_and_label(mutation: &Mutation) -> Option<(&'static str, &'static str)> {
    if !mutation.killed && mutation.is_reached() {
        Some(("survived", "Survived"))
    } else if !mutation.killed {
        Some(("unreached", "Mutant not reached"))
    } else if mutation.killed_by == [Kind::Generated] {
        Some(("gained", "Killed by generated tests only"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_source_stays_text_and_only_lines_near_a_gap_stay_in_view() {
        let gap = Line {
            line: 1,
            covered: true,
            branches: Ratio {
                covered: 1,
                total: 2,
            },
            covered_by: Vec::new(),
        };
        let file = FileScore {
            file: "Cart.java".into(),
            module: String::new(),
            lines: vec![gap],
        };
        let page = listing(&file, &[], "a < b && \"<i>\"\n\n\nend").into_string();
        let expected = [
            "<div class=\"partly\"><i>1</i><code>a &lt; b &amp;&amp; &quot;&lt;i&gt;&quot;</code>\
             <p class=\"open\"><b>Open</b> 1 of 2 branches</p></div>",
            "<div class=\"\"><i>2</i><code></code></div>",
            "<div class=\"\"><i>3</i><code></code></div>",
            "<div class=\" far\"><i>4</i><code>end</code></div>",
        ];
        assert_eq!(page.lines().collect::<Vec<_>>(), expected);
    }
}
