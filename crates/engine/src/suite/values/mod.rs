//! Gives a shrunk test the values that a person would choose: words that fit their parameter, and
//! numbers that differ from each other.

use java::api::Primitive;
use model::sequence::{Action, Arg, Literal, Sequence, Statement};

/// By the last word of a parameter's name. Any other name stands for itself.
const EXAMPLES: &[(&str, &str)] = &[
    ("address", "1 Main Street"),
    ("city", "Paris"),
    ("country", "France"),
    ("email", "ada@example.com"),
    ("firstname", "Ada"),
    ("host", "example.com"),
    ("lastname", "Lovelace"),
    ("mail", "ada@example.com"),
    ("phone", "5550100"),
    ("street", "Main Street"),
    ("telephone", "5550100"),
    ("url", "https://example.com"),
    ("username", "ada"),
];
/// These say no more than the type does.
const VAGUE: &[&str] = &[
    "arg", "input", "obj", "object", "other", "src", "str", "string", "val", "var",
];
const LONGEST_WORD: usize = 16;

/// `holds` tells whether a sequence still does what its test is for.
pub fn chosen(mut sequence: Sequence, holds: &mut dyn FnMut(&Sequence) -> bool) -> Sequence {
    let mut adopt = |sequence: &mut Sequence, other: Option<Sequence>| {
        other
            .filter(|other| holds(other))
            .map(|other| *sequence = other)
            .is_some()
    };
    let all = worded(&sequence, |_| true);
    if !adopt(&mut sequence, all) {
        let mut fillers: Vec<Literal> = Vec::new();
        for (.., literal) in sequence.literals().filter(|(.., one)| is_filler(one)) {
            fillers.extend((!fillers.contains(literal)).then(|| literal.clone()));
        }
        for filler in fillers.iter().filter(|_| fillers.len() > 1) {
            let one = worded(&sequence, |literal| literal == filler);
            adopt(&mut sequence, one);
        }
    }
    let distinct = with_distinct_numbers(&sequence);
    adopt(&mut sequence, distinct);
    sequence
}

/// What the shrinker leaves of a text that does not matter.
fn is_filler(literal: &Literal) -> bool {
    literal.as_text().is_some_and(|units| {
        let is_letters = units.iter().all(|unit| (97..=122).contains(unit));
        !units.is_empty()
            && is_letters
            && (units.len() <= 2 || units.iter().all(|unit| *unit == units[0]))
    })
}

/// Equal texts for one role stay equal, and different ones stay different. `None` if nothing changes.
fn worded(sequence: &Sequence, is_due: impl Fn(&Literal) -> bool) -> Option<Sequence> {
    let mut edited = sequence.clone();
    let mut known: Vec<(String, &Literal)> = Vec::new();
    for (index, position, old) in sequence
        .literals()
        .filter(|(.., one)| is_filler(one) && is_due(one))
    {
        let Some(word) = role(&sequence[index], position).map(|role| example(&role)) else {
            continue;
        };
        if !known.contains(&(word.clone(), old)) {
            known.push((word.clone(), old));
        }
        let mut of_role = known.iter().filter(|(other, _)| *other == word);
        let text = match of_role.position(|(_, other)| *other == old)? {
            0 => word,
            earlier => format!("{word}{}", earlier + 1),
        };
        edited[index].args[position] = Arg::Literal(Literal::text(&text));
    }
    (!known.is_empty()).then_some(edited)
}

/// The name of the property that is set, or else of the parameter.
fn role(statement: &Statement, position: usize) -> Option<String> {
    let name = match &statement.op.action {
        Action::WriteField(field) => field.name.to_string(),
        Action::Call { member, .. } => match member.name.strip_prefix("set") {
            Some(property)
                if member.parameters.len() == 1 && property.starts_with(char::is_uppercase) =>
            {
                property[..1].to_lowercase() + property.get(1..)?
            }
            _ => {
                let parameter = position.checked_sub(usize::from(statement.op.has_receiver()))?;
                member.parameter_names.get(parameter)?.to_string()
            }
        },
        _ => return None,
    };
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = (3..=LONGEST_WORD).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_word && !VAGUE.contains(&name)).then(|| name.to_owned())
}

fn example(role: &str) -> String {
    let (whole, last) = (
        role.to_lowercase(),
        role.rfind(char::is_uppercase).unwrap_or(0),
    );
    let known = EXAMPLES
        .iter()
        .find(|(name, _)| *name == whole || *name == &whole[last..]);
    known.map_or(role, |(_, example)| example).to_owned()
}

/// A swap of two equal arguments would go unseen. `None` if no call has such a pair.
fn with_distinct_numbers(sequence: &Sequence) -> Option<Sequence> {
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for statement in edited.iter_mut() {
        let mut taken: Vec<f64> = Vec::new();
        for arg in &mut statement.args {
            let literal = arg
                .literal()
                .and_then(|one| one.primitive().zip(one.as_number()));
            let Some((kind, old)) =
                literal.filter(|(kind, old)| *kind != Primitive::Char && (1.0..10.0).contains(old))
            else {
                continue;
            };
            let mut new = old;
            while taken.contains(&new) {
                new += 1.0;
            }
            taken.push(new);
            has_changed |= new != old;
            *arg = Arg::Literal(Literal::decimal(kind, new));
        }
    }
    has_changed.then_some(edited)
}

#[cfg(test)]
mod tests {
    use model::sequence::TestCase;

    use super::*;
    use crate::testing::{Subject, code, nothing, sequence};

    fn chosen_for(statements: &str, holds: fn(&str) -> bool) -> String {
        let card = "class Card { Card(); void setEmail(String); void setTitle(String); void move(int, int, int); }";
        Subject::new(&[card], |_| nothing()).with_parts(|parts| {
            let catalog = parts.rules.catalog;
            let show = |one: &Sequence| code(catalog, &TestCase::of(one.clone()));
            let start = sequence(catalog, &format!("Card c = new Card(); {statements}"));
            show(&chosen(start, &mut |one| holds(&show(one))))
                .replace("Card card = new Card(); ", "")
        })
    }

    #[test]
    fn a_text_fits_its_role_and_differs_where_it_did() {
        assert_eq!(
            chosen_for(
                r#"c.setEmail("a"); c.setTitle("a"); c.setTitle("b"); c.setTitle("a");"#,
                |_| true
            ),
            r#"card.setEmail("ada@example.com"); card.setTitle("title"); card.setTitle("title2"); card.setTitle("title");"#
        );
    }

    #[test]
    fn a_value_that_the_test_needs_stays() {
        assert_eq!(
            chosen_for(
                r#"c.setEmail("a"); c.setTitle("b"); c.setTitle("x=1");"#,
                |code| code.contains("\"a\"")
            ),
            r#"card.setEmail("a"); card.setTitle("title"); card.setTitle("x=1");"#
        );
    }

    #[test]
    fn equal_numbers_of_one_call_come_to_differ() {
        assert_eq!(
            chosen_for("c.move(2, 2, 0);", |_| true),
            "card.move(2, 3, 0);"
        );
        assert_eq!(
            chosen_for("c.move(2, 2, 0);", |_| false),
            "card.move(2, 2, 0);"
        );
    }
}
