//! From the findings of all subjects to one for each cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use model::verdict::Verdict;

use super::{Finding, Sibling};
use crate::decisions::Decisions;

/// Bugs come first, and within a verdict the surest.
pub fn one_for_each_cause<'f>(
    findings: impl Iterator<Item = &'f Finding>,
    decisions: &Decisions,
) -> Vec<Finding> {
    let rank = |finding: &Finding| {
        (
            finding.verdict,
            finding.is_old,
            Reverse(finding.confidence),
            finding.code.len(),
            finding.subject.clone(),
        )
    };
    let mut by_id = BTreeMap::<&str, &Finding>::new();
    for finding in findings {
        let known = by_id.entry(&finding.id).or_insert(finding);
        *known = std::cmp::min_by_key(*known, finding, |finding| rank(finding));
    }
    let mut distinct: Vec<&Finding> = by_id.into_values().collect();
    distinct.sort_by_cached_key(|finding| rank(finding));

    let mut folded: Vec<Finding> = Vec::new();
    let mut by_root = BTreeMap::<(bool, String), usize>::new();
    for finding in distinct {
        // What a person has decided on, or has asked about, keeps its id, and settles no other bug.
        if decisions.get(&finding.id).is_some() || !finding.judged.is_empty() {
            folded.push(finding.clone());
            continue;
        }
        let roots: Vec<_> = roots_of(finding)
            .into_iter()
            .map(|root| (finding.is_old, root))
            .collect();
        let first = roots.iter().find_map(|root| by_root.get(root).copied());
        match first {
            Some(index) => folded[index].also.push(Sibling::of(finding)),
            None => folded.push(finding.clone()),
        }
        for root in roots {
            by_root
                .entry(root)
                .or_insert(first.unwrap_or(folded.len() - 1));
        }
    }
    folded.sort_by_cached_key(|finding| {
        (
            finding.verdict,
            Reverse(finding.confidence),
            finding.class.clone(),
            finding.member.clone(),
        )
    });
    folded
}

/// Bugs that share any of these are mended together.
fn roots_of(finding: &Finding) -> Vec<String> {
    let mut roots = Vec::new();
    if finding.verdict != Verdict::Bug {
        return roots;
    }
    if let Some(exception) = &finding.exception
        && let Some(place) = &finding.place
        && let Some(line) = place.line
    {
        roots.push(format!("{exception} {} {line}", place.class));
    }
    roots.extend_from_slice(&finding.kin);
    roots
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Place;

    fn bug(id: &str, class: &str, line: u32, kin: Option<&str>, confidence: u8) -> Finding {
        Finding {
            exception: Some("E".into()),
            place: Some(Place::sample(class, "m", line)),
            kin: kin.into_iter().map(String::from).collect(),
            confidence,
            ..Finding::sample(id, class)
        }
    }

    fn folded(findings: &[Finding]) -> Vec<String> {
        let ids = |finding: Finding| {
            let also = finding.also.iter().map(|sibling| sibling.id.as_str());
            finding.id.clone() + &also.collect::<String>()
        };
        let folded = one_for_each_cause(findings.iter(), &Decisions::default());
        folded.into_iter().map(ids).collect()
    }

    #[test]
    fn bugs_on_one_line_are_one_under_the_surest() {
        let bugs = [
            bug("a", "A", 7, None, 40),
            bug("b", "A", 7, None, 60),
            bug("c", "A", 8, None, 50),
        ];
        assert_eq!(folded(&bugs), ["ba", "c"]);
    }

    #[test]
    fn so_are_those_in_the_overrides_of_one_method() {
        let bugs = [
            bug("a", "A", 1, Some("k"), 60),
            bug("b", "B", 2, Some("k"), 50),
        ];
        assert_eq!(folded(&bugs), ["ab"]);
    }

    #[test]
    fn a_finding_that_a_user_has_asked_about_takes_in_no_other() {
        let asked = |finding| Finding {
            judged: vec!["T#t".into()],
            ..finding
        };
        let bugs = [
            asked(bug("a", "A", 7, None, 60)),
            bug("b", "A", 7, None, 50),
        ];
        assert_eq!(folded(&bugs), ["a", "b"]);
    }
}
