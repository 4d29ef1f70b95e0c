//! `summary.md`: what a change has broken, mended and altered, fit for a review comment.
//!
//! All that comes from the subject stands in code spans or fences, where no link, tag or mention
//! works.

use base::text::{count, printable};
use java::api::local_name;
use model::verdict::Verdict;

use super::{ClassReport, Finding, Report};

/// GitHub takes no comment beyond 65,536 characters.
const MOST_LISTED: usize = 12;
const MOST_FOR_A_MEMBER: usize = 2;
const LONGEST_SPAN: usize = 200;
const LONGEST_BLOCK: usize = 1500;

fn shortened(text: &str, most: usize) -> String {
    let end = if text.chars().count() > most {
        "..."
    } else {
        ""
    };
    text.chars().take(most).collect::<String>() + end
}

/// More backticks than any run of them in the text.
fn fence(text: &str, least: usize) -> String {
    let longest = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn span(text: &str) -> String {
    let text = shortened(&printable(text), LONGEST_SPAN);
    let (fence, pad) = (
        fence(&text, 1),
        if text.contains('`') || text.is_empty() {
            " "
        } else {
            ""
        },
    );
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Indented, as a part of a list item.
fn block(code: &str) -> String {
    let (code, fence) = (shortened(code, LONGEST_BLOCK), fence(code, 3));
    let lines: String = code
        .lines()
        .map(|line| format!("  {}\n", printable(line)))
        .collect();
    format!("\n\n  {fence}java\n{lines}  {fence}")
}

fn section(heading: &str, items: Vec<String>) -> String {
    let more = items
        .len()
        .checked_sub(MOST_LISTED + 1)
        .map(|more| format!("and {} more, in `report.json`", more + 1));
    let list: String = items
        .iter()
        .take(MOST_LISTED)
        .chain(&more)
        .map(|item| format!("- {item}\n"))
        .collect();
    if items.is_empty() {
        String::new()
    } else {
        format!("\n### {heading}\n\n{list}")
    }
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
    let bug = |bug: &&Finding| {
        let place = bug
            .place
            .iter()
            .filter_map(|place| Some(format!("{}:{}", place.file.as_ref()?, place.line?)));
        let at: String = place.map(|place| format!(" at {}", span(&place))).collect();
        let quote: String = bug
            .sentence
            .iter()
            .map(|sentence| format!("\n  The documentation says: {}", span(sentence)))
            .collect();
        format!(
            "{}{at} ({}){quote}{}",
            span(&bug.title()),
            span(&bug.id),
            block(&bug.code)
        )
    };
    let fixed: Vec<String> = super::newly_fixed(classes)
        .map(|fixed| span(&fixed.title))
        .collect();
    let mut altered = Vec::new();
    for class in classes {
        let of_member = class
            .differences
            .chunk_by(|left, right| left.member == right.member);
        altered.extend(
            of_member
                .flat_map(|all| all.iter().take(MOST_FOR_A_MEMBER))
                .map(|found| {
                    let [class, call, old, new] = [
                        local_name(&class.class),
                        &found.call,
                        &found.old,
                        &found.new,
                    ]
                    .map(span);
                    format!(
                        "{class}: {call} was {old}, and is now {new}{}",
                        block(&found.code)
                    )
                }),
        );
    }
    let counts = [
        (new.len(), "new bug"),
        (fixed.len(), "fixed bug"),
        (altered.len(), "changed behaviour"),
    ];
    let unfinished = |class: &&ClassReport| {
        Some(format!(
            "{}: {}",
            span(local_name(&class.class)),
            span(&class.unfinished.as_ref()?.reason)
        ))
    };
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
            classes.iter().filter_map(unfinished).collect(),
        ),
        section("New bugs", new.iter().map(bug).collect()),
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
