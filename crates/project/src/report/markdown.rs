//! `summary.md`: what a change has broken, mended and altered, fit for a review comment.
//!
//! All that comes from the subject stands in code spans or fences, where no link, tag or mention
//! works.

use base::text::{count, printable, shortened};
use java::api::local_name;
use model::verdict::Verdict;

use super::class::newly_fixed;
use super::{ClassReport, Finding, Place, Report};

/// GitHub takes no comment beyond 65,536 characters.
const MOST_LISTED: usize = 12;
const MOST_FOR_A_MEMBER: usize = 2;
const LONGEST_SPAN: usize = 200;
const LONGEST_BLOCK: usize = 1500;

/// More backticks than any run of them in the text.
fn fence(text: &str, least: usize) -> String {
    let longest = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub(crate) fn span(text: &str) -> String {
    let text = shortened(&printable(text), LONGEST_SPAN);
    let fence = fence(&text, 1);
    let pad = if text.contains('`') || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Indented, as a part of a list item.
fn block(code: &str) -> String {
    let fence = fence(code, 3);
    let code = shortened(code, LONGEST_BLOCK);
    let lines: String = code
        .lines()
        .map(|line| format!("  {}\n", printable(line)))
        .collect();
    format!("\n\n  {fence}java\n{lines}  {fence}")
}

fn section(heading: &str, items: Vec<String>) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut text = format!("\n### {heading}\n\n");
    for item in items.iter().take(MOST_LISTED) {
        text += &format!("- {item}\n");
    }
    if items.len() > MOST_LISTED {
        text += &format!(
            "- and {} more, in `report.json`\n",
            items.len() - MOST_LISTED
        );
    }
    text
}

fn new_bug(bug: &Finding) -> String {
    let mut text = span(&bug.title());
    if let Some(Place {
        file: Some(file),
        line: Some(line),
        ..
    }) = &bug.place
    {
        text += &format!(" at {}", span(&format!("{file}:{line}")));
    }
    text += &format!(" ({})", span(&bug.id));
    if let Some(sentence) = &bug.sentence {
        text += &format!("\n  The documentation says: {}", span(sentence));
    }
    text + &block(&bug.code)
}

/// The first few of each member.
fn differences(class: &ClassReport) -> Vec<String> {
    let name = span(local_name(&class.class));
    let mut items = Vec::new();
    for of_member in class
        .differences
        .chunk_by(|left, right| left.member == right.member)
    {
        for found in of_member.iter().take(MOST_FOR_A_MEMBER) {
            items.push(format!(
                "{name}: {} was {}, and is now {}{}",
                span(&found.call),
                span(&found.old),
                span(&found.new),
                block(&found.code)
            ));
        }
    }
    items
}

fn unfinished(class: &ClassReport) -> Option<String> {
    let reason = span(&class.unfinished.as_ref()?.reason);
    Some(format!("{}: {reason}", span(local_name(&class.class))))
}

/// Takes the findings and the classes of this run.
pub fn render(
    report: &Report,
    findings: &[&Finding],
    classes: &[&ClassReport],
    base: &str,
) -> String {
    let bugs = findings
        .iter()
        .filter(|finding| finding.verdict == Verdict::Bug);
    let (new, old): (Vec<&Finding>, Vec<&Finding>) = bugs.partition(|bug| report.fails_on(bug));

    let fixed: Vec<String> = newly_fixed(classes)
        .map(|fixed| span(&fixed.title))
        .collect();
    let altered: Vec<String> = classes
        .iter()
        .flat_map(|class| differences(class))
        .collect();
    let counts = [
        (new.len(), "new bug"),
        (fixed.len(), "fixed bug"),
        (altered.len(), "changed behaviour"),
    ];
    let caveat = if report.stats.interrupted {
        "\n**The run was interrupted, so this is only a part.**\n"
    } else {
        ""
    };
    [
        format!(
            "## callmemaybe: {}\n\n",
            counts.map(|(number, noun)| count(number, noun)).join(", ")
        ),
        format!(
            "Since {}, {} changed.\n",
            span(base),
            count(classes.len(), "class")
        ),
        caveat.to_owned(),
        section(
            "Classes that were not finished",
            classes.iter().copied().filter_map(unfinished).collect(),
        ),
        section("New bugs", new.into_iter().map(new_bug).collect()),
        section("Fixed bugs", fixed),
        section("Calls that now behave differently", altered),
        section(
            "Bugs that were there before, or are known",
            old.iter().map(|bug| span(&bug.title())).collect(),
        ),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;

    #[test]
    fn text_from_the_subject_stays_text() {
        let texts = [
            "<img src=x>",
            "` [a](http://b) `",
            "``\n\n# @team",
            "```\n</pre><b>\n````",
            "a\r<i>",
            "",
        ];
        for text in texts {
            let page = section("S", vec![format!("{}{}", span(text), block(text))]);
            let is_markup = |event: &Event| {
                matches!(
                    event,
                    Event::Html(_)
                        | Event::InlineHtml(_)
                        | Event::Start(Tag::Link { .. } | Tag::Image { .. })
                )
            };
            assert_eq!(Parser::new(&page).filter(is_markup).count(), 0, "{page}");
            assert_eq!(
                Parser::new(&page)
                    .filter(|event| matches!(event, Event::Code(_)))
                    .count(),
                1,
                "{page}"
            );
            assert_eq!(
                Parser::new(&page)
                    .filter(|event| matches!(event, Event::Start(Tag::Heading { .. })))
                    .count(),
                1
            );
        }
    }
}
