//! Gives a shrunk test the values that a person would choose: words that fit their parameter, dates
//! that can be placed, objects that are not blank, and numbers that differ from each other.

mod beans;
mod contents;
mod moments;
mod numbers;
mod words;

use model::sequence::{Arg, Catalog, Fixture, Sequence};

const CHARSETS: &str = "java.nio.charset.StandardCharsets";

/// A sequence, and what tells whether another still does what its test is for.
struct Editor<'e> {
    sequence: Sequence,
    holds: &'e mut dyn FnMut(&Sequence) -> bool,
}

impl Editor<'_> {
    fn adopt(&mut self, other: Option<Sequence>) -> bool {
        let Some(other) = other.filter(|other| (self.holds)(other)) else {
            return false;
        };
        self.sequence = other;
        true
    }
}

/// The last call stays the last.
pub fn chosen(
    catalog: &Catalog,
    sequence: Sequence,
    holds: &mut dyn FnMut(&Sequence) -> bool,
) -> Sequence {
    let mut editor = Editor { sequence, holds };
    beans::choose(catalog, &mut editor);
    contents::choose(catalog, &mut editor);
    moments::choose(catalog, &mut editor);
    words::choose(catalog, &mut editor);
    numbers::choose(&mut editor);
    editor.adopt(in_utf_8(catalog, &editor.sequence));
    editor.adopt(with_properties_unset(catalog, &editor.sequence));
    editor.adopt(chained(&editor.sequence));
    editor.sequence
}

/// `builder.a(); builder.b();` becomes `builder.a().b()`, which also shows that `a` returns it.
fn chained(sequence: &Sequence) -> Option<Sequence> {
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for next in 1..sequence.last_index() {
        let (link, object) = (&sequence[next - 1], sequence[next].receiver());
        let is_fluent = link.op.receiver_type() == Some(link.op.output);
        let is_used = sequence
            .iter()
            .any(|other| other.vars().any(|var| var == next - 1));
        if is_fluent && !is_used && object.is_some() && object == link.receiver() {
            (edited[next].args[0], has_changed) = (Arg::Var(next - 1), true);
        }
    }
    has_changed.then_some(edited)
}

/// A test has to settle each property that its code reads. Any value would look as if it mattered.
fn with_properties_unset(catalog: &Catalog, sequence: &Sequence) -> Option<Sequence> {
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for statement in edited.iter_mut() {
        if statement.op.fixture() == Some(Fixture::SetProperty) {
            statement.args.truncate(1);
            (statement.op, has_changed) = (catalog.fixture(Fixture::ClearProperty), true);
        }
    }
    has_changed.then_some(edited)
}

/// A reader would look for the reason for any other charset.
fn in_utf_8(catalog: &Catalog, sequence: &Sequence) -> Option<Sequence> {
    let (mut edited, mut has_changed) = (sequence.clone(), false);
    for statement in edited.iter_mut() {
        let constant = statement
            .op
            .member()
            .filter(|member| member.owner == CHARSETS);
        if constant.is_some_and(|constant| constant.name != "UTF_8") {
            (statement.op, has_changed) = (catalog.member_of(CHARSETS, "UTF_8", "")?, true);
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
        let card = "class Card { Card(); void setEmail(String); void setTitle(String); void move(int, int, int); void setDue(java.time.LocalDate); void link(String, String); void setLimit(int); void setFee(int); Card pin(); void setNext(Card); void setLast(Card); void merge(String[], int[]); static Card of(long); void add(Card[]); }";
        Subject::new(&[card], |_| nothing()).with_parts(|parts| {
            let catalog = parts.rules.catalog;
            let show = |one: &Sequence| code(catalog, &TestCase::of(one.clone()));
            let start = sequence(catalog, &format!("Card c = new Card(); {statements}"));
            show(&chosen(catalog, start, &mut |one| holds(&show(one))))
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
    fn an_address_that_only_looks_like_one_gives_way_to_the_example() {
        assert_eq!(
            chosen_for(r#"c.setEmail("g@hpv"); c.setEmail("q@x");"#, |_| true),
            r#"card.setEmail("ada@example.com"); card.setEmail("ada2@example.com");"#
        );
    }

    #[test]
    fn letters_without_a_role_keep_their_order() {
        assert_eq!(
            chosen_for(r#"c.link("x", "k"); c.link("k", "o");"#, |_| true),
            r#"card.link("c", "a"); card.link("a", "b");"#
        );
    }

    #[test]
    fn a_date_is_spelled_out_on_the_first_day_that_will_do() {
        assert_eq!(
            chosen_for("c.setDue(java.time.LocalDate.ofEpochDay(-6L));", |code| {
                !code.contains("-11")
            }),
            r#"card.setDue(LocalDate.parse("2024-03-12"));"#
        );
    }

    #[test]
    fn an_object_is_compared_with_its_like_if_that_will_do() {
        let statements = "c.move(1, 2, 3); Card d = new Card(); d.move(4, 5, 6); c.equals(d);";
        assert!(
            chosen_for(statements, |_| true).ends_with("other.move(1, 2, 3); card.equals(other);")
        );
    }

    #[test]
    fn an_empty_input_gets_elements_unless_the_test_needs_it_empty() {
        let merge = "c.merge(new String[] {}, new int[] {});";
        assert_eq!(
            chosen_for(merge, |_| true),
            r#"card.merge(new String[] {"a", "b"}, new int[] {1, 4});"#
        );
        assert!(
            chosen_for(merge, |code| code.contains("{}"))
                .ends_with(r#"card.merge(new String[] {"a", "b"}, new int[] {});"#)
        );
    }

    #[test]
    fn a_lone_amount_gets_a_second_that_differs() {
        let code = chosen_for("c.add(new Card[] {Card.of(2L)});", |_| true);
        assert!(code.contains("{Card.of(2L), Card.of(3L)}"), "{code}");
    }

    #[test]
    fn two_roles_get_two_objects() {
        let code = chosen_for(
            r#"Card d = new Card(); d.setTitle("a"); c.setNext(d); c.setLast(d); c.move(1, 2, 3);"#,
            |_| true,
        );
        assert!(
            code.contains(r#"setTitle("title2"); card.setLast("#),
            "{code}"
        );
    }

    #[test]
    fn equal_numbers_in_two_roles_come_to_differ_and_keep_their_order() {
        assert_eq!(
            chosen_for(
                "c.setLimit(2); c.setFee(2); c.setFee(1); c.setLimit(2);",
                |_| true
            ),
            "card.setLimit(5); card.setFee(7); card.setFee(3); card.setLimit(5);"
        );
    }

    #[test]
    fn fluent_calls_of_the_set_up_become_a_chain() {
        assert_eq!(
            chosen_for("c.pin(); c.pin(); c.setFee(1); c.setLimit(2);", |_| true),
            "card.pin().pin().setFee(1); card.setLimit(2);"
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
