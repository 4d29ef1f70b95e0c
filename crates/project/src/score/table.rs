//! The score as text: the table for standard output, and the notes on tests for standard error.

use std::collections::BTreeMap;

use base::text::{count, printable};

use super::results::SilentTest;
use super::{Figures, Kind, Score};

const MOST_NAMED: usize = 20;

/// The rows of one class or of the total: one, or else one for each suite and one for both.
pub fn rows(all: Figures, suites: &BTreeMap<Kind, Figures>) -> Vec<(&'static str, Figures)> {
    let both = (if suites.is_empty() { "" } else { "both" }, all);
    suites
        .iter()
        .map(|(kind, figures)| (kind.name(), *figures))
        .chain([both])
        .collect()
}

pub fn table(score: &Score) -> String {
    let mut heading = vec![
        "class".to_owned(),
        if score.suites.is_empty() { "" } else { "tests" }.to_owned(),
    ];
    heading.extend(
        score
            .figures
            .named()
            .flat_map(|(name, _)| [name.to_owned(), String::new()]),
    );
    let mut cells = vec![heading];
    let classes = score
        .classes
        .iter()
        .map(|class| (class.class.as_str(), class.figures, &class.suites));
    for (name, all, suites) in classes.chain([("total", score.figures, &score.suites)]) {
        for (position, (suite, figures)) in rows(all, suites).into_iter().enumerate() {
            let mut row = vec![
                if position == 0 {
                    printable(name)
                } else {
                    String::new()
                },
                suite.to_owned(),
            ];
            row.extend(figures.named().flat_map(|(_, ratio)| {
                [
                    format!("{}/{}", ratio.covered, ratio.total),
                    ratio.percent(),
                ]
            }));
            cells.push(row);
        }
    }
    aligned(&cells)
}

/// The first two columns are text. The others come in pairs, of a ratio and its percentage.
fn aligned(cells: &[Vec<String>]) -> String {
    let width = |column: usize| {
        cells
            .iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..cells[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded =
            row.iter()
                .zip(&widths)
                .enumerate()
                .map(|(column, (cell, &width))| match column {
                    0 => format!("{cell:width$}"),
                    1 if width == 0 => String::new(),
                    1 => format!("  {cell:width$}"),
                    _ if column % 2 == 0 => format!("   {cell:>width$}"),
                    _ => format!(" {cell:>width$}"),
                });
        format!("{}\n", padded.collect::<String>().trim_end())
    };
    cells.iter().map(line).collect()
}

pub fn notes(score: &Score) -> String {
    let tests = &score.tests;
    let failing = tests
        .failing
        .iter()
        .map(|test| format!("{}: {}", test.test, test.message));
    let silent = tests
        .without_assertions
        .iter()
        .map(|test| format!("{} {}", test.test, place(test)));
    [
        format!("{}\n", totals(score)),
        list("Failing, and left out of the figures:", failing.collect()),
        list("Passing, but asserting nothing:", silent.collect()),
    ]
    .concat()
}

pub fn totals(score: &Score) -> String {
    let tests = &score.tests;
    let mut text = format!("{} passed", count(tests.passed, "test"));
    for (number, word) in [(tests.failing.len(), "failed"), (tests.skipped, "skipped")] {
        if number > 0 {
            text += &format!(", {number} {word}");
        }
    }
    text
}

pub fn place(test: &SilentTest) -> String {
    match (&test.file, test.line) {
        (Some(file), Some(line)) => format!("({file}:{line})"),
        _ => String::new(),
    }
}

fn list(heading: &str, entries: Vec<String>) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let mut text = format!("{heading}\n");
    for entry in entries.iter().take(MOST_NAMED) {
        text += &format!("  {}\n", printable(entry.trim_end()));
    }
    if entries.len() > MOST_NAMED {
        let more = entries.len() - MOST_NAMED;
        text += &format!("  and {more} more, which the report names\n");
    }
    text
}
