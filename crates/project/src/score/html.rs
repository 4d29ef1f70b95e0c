//! `score.html`: one file with no script and no network. All text goes through [`text`], so none
//! becomes markup.

use std::collections::BTreeMap;

use html_escape::encode_text as text;
use java::api::{local_name, package_of};

use super::results::{ClassScore, FileScore, Line, Mutation};
use super::{Figures, Kind, Ratio, Score, table};
use crate::report::PALETTE;

const STYLE: &str = include_str!("page.css");
/// How many lines around a gap stay in view when the rest is hidden.
const CONTEXT: u32 = 2;

/// `source_of` gives the text of the file that declares a class.
pub fn render(score: &Score, source_of: impl Fn(&ClassScore) -> Option<String>) -> String {
    let mut by_file: BTreeMap<usize, Vec<&ClassScore>> = BTreeMap::new();
    let mut rows = String::new();
    let positions: BTreeMap<_, _> = score
        .files
        .iter()
        .zip(0..)
        .map(|(file, at)| ((&file.module, &file.file), at))
        .collect();
    for class in &score.classes {
        let position = class
            .file
            .as_ref()
            .and_then(|file| positions.get(&(&class.module, file)));
        let (package, name) = (
            text(package_of(&class.class)),
            text(local_name(&class.class)),
        );
        let name = position.map_or(name.to_string(), |position| {
            format!("<a href=\"#file-{position}\">{name}</a>")
        });
        rows += &figure_rows(
            &format!("{name} <span class=\"quiet\">{package}</span>"),
            class.figures,
            &class.suites,
        );
        position
            .into_iter()
            .for_each(|position| by_file.entry(*position).or_default().push(class));
    }
    rows += &figure_rows("Total", score.figures, &score.suites);
    let files = by_file.iter().map(|(at, classes)| {
        file_view(
            *at,
            &score.files[*at],
            classes,
            source_of(classes[0]),
            score,
        )
    });
    let versions: Vec<String> = [("jacoco", "JaCoCo"), ("pit", "PIT")]
        .iter()
        .filter_map(|(key, name)| Some(format!("{name} {}", score.tools.get(*key)?)))
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>callmemaybe score</title>\n<style>\n{PALETTE}{STYLE}</style>\n\
         <header><p class=\"brand\">callmemaybe</p><h1>{}</h1><p class=\"quiet\">{}. Measured with {}.</p></header>\n\
         <main>\n{}<section id=\"classes\">{}{}</section>\n</main>\n</html>\n",
        headline(score.figures),
        table::totals(score),
        versions.join(" and "),
        files.collect::<String>(),
        figure_table(score, &rows),
        test_lists(score),
    )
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

fn figure_table(score: &Score, rows: &str) -> String {
    let suites = if score.suites.is_empty() {
        ""
    } else {
        "<th>Tests</th>"
    };
    let headings: String = score
        .figures
        .named()
        .map(|(name, _)| format!("<th>{name}</th>"))
        .collect();
    format!(
        "<table class=\"figures\"><thead><tr><th>Class</th>{suites}{headings}</tr></thead>\n{rows}</table>\n"
    )
}

/// `label` is markup.
fn figure_rows(label: &str, all: Figures, suites: &BTreeMap<Kind, Figures>) -> String {
    let rows = table::rows(all, suites);
    let mut heading = Some(format!(
        "<th scope=\"rowgroup\" rowspan=\"{}\">{label}</th>",
        rows.len()
    ));
    let rows = rows.into_iter().map(|(suite, figures)| {
        let suite = if suite.is_empty() {
            String::new()
        } else {
            format!("<td>{suite}</td>")
        };
        let cells: String = figures.named().map(|(_, ratio)| cell(ratio)).collect();
        format!(
            "<tr>{}{suite}{cells}</tr>",
            heading.take().unwrap_or_default()
        )
    });
    format!("<tbody>{}</tbody>\n", rows.collect::<String>())
}

fn cell(ratio: Ratio) -> String {
    if ratio.is_empty() {
        return "<td class=\"quiet\">none</td>".into();
    }
    let (percent, Ratio { covered, total }) = (ratio.percent(), ratio);
    format!(
        "<td><span class=\"bar\"><span style=\"width:{percent}\"></span></span><b>{percent}</b> \
         <span class=\"quiet\">{covered}/{total}</span></td>"
    )
}

fn test_lists(score: &Score) -> String {
    let item = |name: &str, note: &str| {
        format!(
            "<li><code>{}</code> <span class=\"quiet\">{}</span></li>\n",
            text(name),
            text(note)
        )
    };
    let list = |heading: &str, items: String| {
        if items.is_empty() {
            items
        } else {
            format!("<h2>{heading}</h2><ul>\n{items}</ul>")
        }
    };
    let failing = score
        .tests
        .failing
        .iter()
        .map(|test| item(&test.test, &test.message));
    let silent = score
        .tests
        .without_assertions
        .iter()
        .map(|test| item(&test.test, &table::place(test)));
    list("Failing, and left out of the figures", failing.collect())
        + &list("Passing, but asserting nothing", silent.collect())
}

fn file_view(
    position: usize,
    file: &FileScore,
    classes: &[&ClassScore],
    source: Option<String>,
    score: &Score,
) -> String {
    let lines: BTreeMap<u32, &Line> = file.lines.iter().map(|line| (line.line, line)).collect();
    let mut notes: BTreeMap<u32, String> = file
        .lines
        .iter()
        .filter_map(|line| Some((line.line, line_note(line)?)))
        .collect();
    for mutation in classes.iter().flat_map(|class| &class.mutations) {
        mutant_note(mutation)
            .into_iter()
            .for_each(|note| *notes.entry(mutation.line).or_default() += &note);
    }
    let is_gap = |number: u32| {
        notes.contains_key(&number) || lines.get(&number).is_some_and(|line| !line.covered)
    };
    let mut code: BTreeMap<u32, &str> = (1..)
        .zip(source.iter().flat_map(|source| source.lines()))
        .collect();
    for number in lines
        .keys()
        .chain(notes.keys())
        .filter(|number| is_gap(**number))
    {
        code.entry(*number).or_default();
    }
    let listing = code.iter().map(|(&number, code)| {
        let state = match lines.get(&number) {
            None => "",
            Some(line) if !line.covered => "missed",
            Some(line) if line.branches.covered < line.branches.total => "partly",
            Some(_) => "covered",
        };
        let far = if (number.saturating_sub(CONTEXT)..=number + CONTEXT).any(is_gap) {
            ""
        } else {
            " far"
        };
        let note = notes.get(&number).map_or("", String::as_str);
        format!(
            "<div class=\"{state}{far}\"><i>{number}</i><code>{}</code>{note}</div>\n",
            text(code)
        )
    });
    let rows: String = classes
        .iter()
        .map(|class| {
            figure_rows(
                &text(local_name(&class.class)),
                class.figures,
                &class.suites,
            )
        })
        .collect();
    let missing = if source.is_some() {
        ""
    } else {
        "<p>The source was not found. Name it with <code>--source</code>.</p>"
    };
    format!(
        "<section class=\"file\" id=\"file-{position}\"><a href=\"#classes\">All classes</a>\
         <h2>{} <span class=\"quiet\">{}</span></h2>{}{missing}<p class=\"legend\">\
         <label><input type=\"checkbox\"> Only the gaps</label><span class=\"covered\">covered</span>\
         <span class=\"partly\">open branches</span><span class=\"missed\">never run</span></p>\
         <div class=\"source\">\n{}</div></section>\n",
        text(&file.file),
        text(&file.module),
        figure_table(score, &rows),
        listing.collect::<String>(),
    )
}

fn note(tone: &str, label: &str, words: &str) -> String {
    format!("<p class=\"{tone}\"><b>{label}</b> {}</p>", text(words))
}

fn line_note(line: &Line) -> Option<String> {
    let Ratio { covered, total } = line.branches;
    let open = (covered < total).then(|| {
        note(
            "open",
            "Open",
            &format!("{} of {total} branches", total - covered),
        )
    });
    let gained = (line.covered_by == [Kind::Generated])
        .then(|| note("gained", "Run", "by generated tests only"));
    [open, gained]
        .into_iter()
        .flatten()
        .reduce(|first, second| first + &second)
}

fn mutant_note(mutation: &Mutation) -> Option<String> {
    let (tone, label) = match mutation.killed {
        true if mutation.killed_by == [Kind::Generated] => {
            ("gained", "Killed by generated tests only")
        }
        true => return None,
        false if mutation.is_reached() => ("survived", "Survived"),
        false => ("unreached", "Mutant not reached"),
    };
    Some(note(tone, label, &mutation.description))
}
