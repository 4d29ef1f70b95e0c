//! Puts dates that a reader can place in the place of those that the search has put together.

use model::sequence::{Arg, Catalog, Literal, Sequence, Statement};

use super::Editor;
use crate::edit::needed_for;

/// What each class parses. `{}` is the day of the month.
const FORMS: &[(&str, &str)] = &[
    ("java.time.Instant", "2024-03-{}T10:30:00Z"),
    ("java.time.LocalDate", "2024-03-{}"),
    ("java.time.LocalDateTime", "2024-03-{}T10:30"),
    ("java.time.OffsetDateTime", "2024-03-{}T10:30Z"),
    ("java.time.ZonedDateTime", "2024-03-{}T10:30Z"),
];
/// It is a Monday.
const FIRST_DAY: usize = 11;
const DAYS_OF_WEEK: usize = 7;

/// The code may care for the day of the week, and for which of two dates is earlier.
pub fn choose(catalog: &Catalog, editor: &mut Editor) {
    let count = moments(&editor.sequence).len();
    if !(1..=DAYS_OF_WEEK).contains(&count) {
        return;
    }
    let rising = |first: usize| Vec::from_iter(first..first + count);
    let mut plans: Vec<Vec<usize>> = (FIRST_DAY..FIRST_DAY + DAYS_OF_WEEK).map(rising).collect();
    if count > 1 {
        plans.insert(1, rising(FIRST_DAY).into_iter().rev().collect());
        plans.insert(2, vec![FIRST_DAY; count]);
    }
    for days in plans {
        if editor.adopt(dated(catalog, &editor.sequence, &days)) {
            return;
        }
    }
}

fn is_of_time(statement: &Statement) -> bool {
    let member = statement.op.member();
    member.is_some_and(|member| member.owner.starts_with("java.time."))
}

/// The statements that make a moment for other code than `java.time`, with its form.
fn moments(sequence: &Sequence) -> Vec<(usize, &'static str)> {
    let moment = |index: usize| {
        let op = &sequence[index].op;
        let (_, form) = FORMS.iter().find(|(class, _)| op.output.is(class))?;
        let mut users = sequence
            .iter()
            .filter(|user| user.vars().any(|var| var == index));
        let is_built = is_of_time(&sequence[index]) && !matches!(op.name(), "parse" | "now");
        (is_built && users.any(|user| !is_of_time(user))).then_some((index, *form))
    };
    (0..sequence.last_index()).filter_map(moment).collect()
}

fn dated(catalog: &Catalog, sequence: &Sequence, days: &[usize]) -> Option<Sequence> {
    let mut edited = sequence.clone();
    for ((index, form), day) in moments(sequence).into_iter().zip(days) {
        let class = sequence[index].op.output.class_name()?;
        edited[index].op = catalog.member_of(&class, "parse", "(Ljava/lang/CharSequence;)")?;
        let text = Literal::text(&form.replace("{}", &day.to_string()));
        edited[index].args = [Arg::Literal(text)].into_iter().collect();
    }
    let last = edited.last_index();
    Some(needed_for(&edited, |index| {
        index == last || !is_of_time(&edited[index])
    }))
}
