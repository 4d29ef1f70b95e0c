//! Titles that tell the findings of one report apart.

use std::collections::{BTreeSet, HashMap};

use java::api::{local_name, package_of};

use super::Finding;

const WORDS_QUOTED: usize = 8;

type Detail = fn(&Finding) -> Option<String>;

/// The most telling first.
const DETAILS: [Detail; 6] = [
    |it| Some(format!("in {}", package_of(&it.class))),
    |it| {
        let place = it.place.as_ref()?;
        Some(format!("at {}.{}", local_name(&place.class), place.method))
    },
    |it| Some(format!("line {}", it.place.as_ref()?.line?)),
    |it| it.sentence.as_deref().map(quoted_start),
    |it| it.message.as_deref().map(quoted_start),
    |it| Some(it.id.clone()),
];

/// One for each finding. Where several would be the same, each gets what sets it apart.
pub fn distinct(findings: &[Finding]) -> Vec<String> {
    let mut parts: Vec<Vec<String>> = findings.iter().map(|it| vec![it.short_title()]).collect();
    for detail in DETAILS {
        let mut twins = HashMap::<Vec<String>, Vec<usize>>::new();
        for (index, title) in parts.iter().enumerate() {
            twins.entry(title.clone()).or_default().push(index);
        }
        for group in twins.into_values() {
            let details: Vec<_> = group.iter().map(|it| detail(&findings[*it])).collect();
            if BTreeSet::from_iter(&details).len() > 1 {
                for (index, detail) in group.into_iter().zip(details) {
                    parts[index].extend(detail);
                }
            }
        }
    }
    let joined = |parts: Vec<String>| match &parts[..] {
        [plain, details @ ..] if !details.is_empty() => format!("{plain} ({})", details.join(", ")),
        _ => parts.concat(),
    };
    parts.into_iter().map(joined).collect()
}

fn quoted_start(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    match words.split_at_checked(WORDS_QUOTED) {
        Some((start, [_, ..])) => format!("\"{} ...\"", start.join(" ")),
        _ => format!("\"{}\"", words.join(" ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Place;

    fn finding(id: &str, class: &str, site: &str) -> Finding {
        Finding {
            place: Some(Place::sample(class, site, 7)),
            ..Finding::sample(id, class)
        }
    }

    #[test]
    fn twins_get_only_the_details_that_differ() {
        let findings = [
            finding("1", "a.A", "x"),
            finding("2", "a.B", "x"),
            finding("3", "b.B", "x"),
            finding("4", "a.C", "x"),
            finding("5", "a.C", "y"),
            finding("6", "a.C", "y"),
        ];
        let expected = [
            "A: m() fails",
            "B: m() fails (in a)",
            "B: m() fails (in b)",
            "C: m() fails (at C.x)",
            "C: m() fails (at C.y, 5)",
            "C: m() fails (at C.y, 6)",
        ];
        assert_eq!(distinct(&findings), expected);
    }
}
