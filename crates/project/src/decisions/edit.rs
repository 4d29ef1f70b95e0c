//! Adds and removes tables in the text of `callmemaybe.toml`, and leaves every other byte as it is.
//!
//! `toml_edit` finds the tables and prints new ones. The text is spliced here, because printing a
//! whole document would change its line ends, and drop the comments of a table that is removed.

use std::collections::BTreeMap;
use std::ops::Range;

use rules::spec::Kind;
use serde::Serialize;
use toml_edit::{Document, Item, Table};

use super::{Decision, Status, plain_id};

/// Tells an `[[ignore]]` table that goes with its decision from one that a person wrote.
const MARK: &str = "# switched off by a decision";

/// By id.
pub type Changes<'d> = BTreeMap<&'d str, Option<&'d Decision>>;

type Edited = Result<String, String>;

/// What becomes of one table.
enum Edit {
    Keep,
    Remove,
    Replace(String),
}

#[derive(PartialEq, Serialize)]
struct Ignore<'d> {
    member: &'d str,
    relation: Kind,
    sentence: &'d str,
}

impl<'d> Ignore<'d> {
    fn of(decision: &'d Decision) -> Option<Self> {
        if decision.status != Status::WrongRule {
            return None;
        }
        Some(Self {
            member: decision.member.as_deref()?,
            relation: decision.relation?,
            sentence: decision.sentence.as_deref()?,
        })
    }

    fn is_in(&self, table: &Table) -> bool {
        let keys = toml::Table::try_from(self).expect("all values are strings");
        keys.iter()
            .all(|(key, value)| table.get(key).and_then(Item::as_str) == value.as_str())
    }
}

/// Puts each decision in the place of the one with its id. With `None`, that one is taken back.
pub fn decide(text: &str, changes: &Changes) -> Edited {
    let before = super::parse(text)?;
    let text = place_decisions(text, changes)?;
    let replaced = changes.keys().filter_map(|id| before.get(*id));
    let text = switch_rules_on(text, replaced)?;
    switch_rules_off(text, changes.values().flatten().copied())
}

fn place_decisions(text: &str, changes: &Changes) -> Edited {
    let mut unplaced = changes.clone();
    let mut text = edit_tables(text, "decision", |table| {
        let id = plain_id(table.get("id").and_then(Item::as_str).unwrap_or_default());
        if !changes.contains_key(id.as_str()) {
            return Edit::Keep;
        }
        // Of several tables with this id, only one is left.
        match unplaced.remove(id.as_str()).flatten() {
            Some(new) => Edit::Replace(print("[[decision]]", new)),
            None => Edit::Remove,
        }
    })?;
    for new in unplaced.into_values().flatten() {
        append(&mut text, &print("[[decision]]", new));
    }
    Ok(text)
}

/// Removes the `[[ignore]]` tables of the `replaced` decisions, unless another needs them too.
fn switch_rules_on<'d>(text: String, replaced: impl Iterator<Item = &'d Decision>) -> Edited {
    let remaining = super::parse(&text)?;
    let needed: Vec<Ignore> = remaining.values().filter_map(Ignore::of).collect();
    let mut stale: Vec<Ignore> = replaced.filter_map(Ignore::of).collect();
    stale.retain(|ignore| !needed.contains(ignore));
    if stale.is_empty() {
        return Ok(text);
    }
    edit_tables(&text, "ignore", |table| {
        if is_marked(table, &text) && stale.iter().any(|ignore| ignore.is_in(table)) {
            Edit::Remove
        } else {
            Edit::Keep
        }
    })
}

/// Adds the `[[ignore]]` tables that the `new` decisions need, and that the text lacks.
fn switch_rules_off<'d>(mut text: String, new: impl Iterator<Item = &'d Decision>) -> Edited {
    let mut needed: Vec<Ignore> = Vec::new();
    for ignore in new.filter_map(Ignore::of) {
        if !needed.contains(&ignore) {
            needed.push(ignore);
        }
    }
    if needed.is_empty() {
        return Ok(text);
    }
    let present = tables(&text, "ignore")?;
    for ignore in needed {
        if !present.iter().any(|table| ignore.is_in(table)) {
            append(&mut text, &print(&format!("[[ignore]] {MARK}"), &ignore));
        }
    }
    Ok(text)
}

fn is_marked(table: &Table, text: &str) -> bool {
    let after_header = table
        .decor()
        .suffix()
        .and_then(|after| text.get(after.span()?));
    after_header.map(str::trim) == Some(MARK)
}

fn print(header: &str, table: &impl Serialize) -> String {
    format!(
        "{header}\n{}",
        toml::to_string(table).expect("all values are strings")
    )
}

fn tables(text: &str, name: &str) -> Result<Vec<Table>, String> {
    match Document::parse(text)
        .map_err(|error| error.to_string())?
        .get(name)
    {
        None => Ok(Vec::new()),
        Some(Item::ArrayOfTables(tables)) => Ok(tables.iter().cloned().collect()),
        Some(_) => Err(format!(
            "`{name} = [...]` cannot be edited; write each entry as a [[{name}]] table"
        )),
    }
}

fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((line, _)) if line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Goes through the tables from the last, so that an edit moves none that is still to come.
fn edit_tables(text: &str, name: &str, mut edit: impl FnMut(&Table) -> Edit) -> Edited {
    let line_end = line_end(text);
    let blank_line = line_end.repeat(2);
    let mut edited = text.to_owned();
    for table in tables(text, name)?.iter().rev() {
        let new = match edit(table) {
            Edit::Keep => continue,
            Edit::Remove => String::new(),
            Edit::Replace(new) => new.replace('\n', line_end),
        };
        let (mut lines, comments) =
            extent(text, table).ok_or_else(|| format!("a [[{name}]] table has subtables"))?;
        let kept = comments
            .iter()
            .filter(|comment| **comment != MARK)
            .map(|comment| format!("{comment}{line_end}"));
        let kept: String = kept.chain([new]).collect();
        if kept.is_empty() && text[..lines.start].ends_with(&blank_line) {
            lines.start -= line_end.len();
        } else if kept.is_empty() && lines.start == 0 && edited[lines.end..].starts_with(line_end) {
            lines.end += line_end.len();
        }
        edited.replace_range(lines, &kept);
    }
    Ok(edited)
}

fn append(text: &mut String, table: &str) {
    let line_end = line_end(text);
    while !text.is_empty() && !text.ends_with(&line_end.repeat(2)) {
        *text += line_end;
    }
    *text += &table.replace('\n', line_end);
}

/// The whole lines from a table's header to its last value, and the comments among them.
fn extent<'t>(text: &'t str, table: &Table) -> Option<(Range<usize>, Vec<&'t str>)> {
    let start = table.span()?.start;
    let mut end = start + text[start..].find("]]")? + 2;
    let mut gaps = Vec::new();
    for (key, item) in table {
        gaps.push(text.get(end..table.key(key)?.span()?.start)?);
        end = item.as_value()?.span()?.end;
    }
    let rest_of_line = text[end..].split_inclusive('\n').next().unwrap_or_default();
    gaps.push(rest_of_line);
    let comments = gaps
        .into_iter()
        .flat_map(str::lines)
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    Some((
        text[..start].trim_end_matches([' ', '\t']).len()..end + rest_of_line.len(),
        comments,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BY_HAND: &str =
        "# Ours.\nformat = 1\n\n[[ignore]]\nmember   =  'a.B#*'  # noisy\n\n# The end.\n";

    fn decision(id: &str, status: &str) -> Decision {
        let rule = "member = 'a.B#use()'\nrelation = 'after'\nsentence = 'Open it first.'";
        let rule = if status == "wrong-rule" { rule } else { "" };
        toml::from_str(&format!(
            "id = '{id}'\nstatus = '{status}'\nreason = 'why'\n{rule}"
        ))
        .unwrap()
    }

    fn decide(text: &str, id: &str, new: Option<&Decision>) -> Edited {
        super::decide(text, &[(id, new)].into())
    }

    #[test]
    fn many_changes_at_once_give_what_one_after_another_would() {
        let [a, b, c] = ["a", "b", "c"].map(|digit| decision(&digit.repeat(10), "bug"));
        let before = with(&with(BY_HAND, &a), &b);
        let changed = decision(&b.id, "not-a-bug");
        let changes = [(&*a.id, None), (&*b.id, Some(&changed)), (&*c.id, Some(&c))];
        let in_turn = changes.iter().fold(before.clone(), |text, (id, new)| {
            decide(&text, id, *new).unwrap()
        });
        assert_eq!(super::decide(&before, &changes.into()).unwrap(), in_turn);
    }

    fn with(text: &str, decision: &Decision) -> String {
        decide(text, &decision.id, Some(decision)).unwrap()
    }

    #[test]
    fn undoing_gives_back_the_same_bytes() {
        for before in [
            BY_HAND.to_owned(),
            BY_HAND.replace('\n', "\r\n"),
            "# Only this.\n".into(),
            String::new(),
        ] {
            let after = with(&before, &decision("aaaaaaaaaa", "wrong-rule"));
            assert!(
                after.starts_with(&before) && after.contains(MARK),
                "{after}"
            );
            assert!(
                !before.contains('\r') || !after.replace("\r\n", "").contains('\n'),
                "{after:?}"
            );
            assert_eq!(decide(&after, "aaaaaaaaaa", None).unwrap(), before);
        }
    }

    #[test]
    fn a_changed_decision_keeps_its_place_and_its_comments() {
        let before = "# Above.\n[[decision]] # Beside.\nid = 'AAAAAAAAAA'\n# Inside.\n\
                      status = 'bug'\n\
                      reason = '''two\n# lines''' # Last.\n\n[[ignore]]\nmember = 'a.B#*'";
        let after = "# Above.\n# Beside.\n# Inside.\n# Last.\n[[decision]]\nid = \"aaaaaaaaaa\"\n\
                     status = \"not-a-bug\"\nreason = \"why\"\n\n[[ignore]]\nmember = 'a.B#*'";
        assert_eq!(with(before, &decision("aaaaaaaaaa", "not-a-bug")), after);
    }

    #[test]
    fn a_rule_stays_off_until_its_last_decision_goes() {
        let both = with(
            &with("", &decision("aaaaaaaaaa", "wrong-rule")),
            &decision("bbbbbbbbbb", "wrong-rule"),
        );
        assert_eq!(both.matches("[[ignore]]").count(), 1);
        let one = decide(&both, "aaaaaaaaaa", None).unwrap();
        assert!(one.contains("[[ignore]]"));
        assert!(!with(&one, &decision("bbbbbbbbbb", "bug")).contains("[[ignore]]"));
    }

    #[test]
    fn a_rule_that_a_person_switched_off_stays_off() {
        let before =
            "[[ignore]]\nmember = 'a.B#use()'\nrelation = 'after'\nsentence = 'Open it first.'\n";
        let after = with(before, &decision("aaaaaaaaaa", "wrong-rule"));
        assert_eq!(decide(&after, "aaaaaaaaaa", None).unwrap(), before);
    }

    #[test]
    fn an_inline_array_is_refused() {
        let problem = decide(
            "decision = []\n",
            "aaaaaaaaaa",
            Some(&decision("aaaaaaaaaa", "bug")),
        )
        .unwrap_err();
        assert!(problem.contains("[[decision]]"), "{problem}");
    }
}
