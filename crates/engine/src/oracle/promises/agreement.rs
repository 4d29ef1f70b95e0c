//! Whether two values are the same to a caller, and how a test says so.

use model::exec::{Content, Outcome, Taint, Value};
use model::sequence::{Arg, Assertion, Catalog, Expr, Literal, Sequence};

use crate::suite::shows_identity_hash;

/// Two ways to work out a decimal may differ by this much, absolutely or relatively.
const DOUBLE_TOLERANCE: f64 = 1e-9;
const FLOAT_TOLERANCE: f64 = 1e-4;
/// A test that passes asserts no more pairs than this.
const MOST_ASSERTED: usize = 2;

/// One aspect of two values.
pub struct Pair {
    pub promised: Expr,
    pub actual: usize,
    /// An earlier reading, which has to equal the promised one.
    pub control: Option<usize>,
    pub is_ordered: bool,
    pub getter: Option<&'static str>,
}

pub struct Agreement {
    pub pairs: Vec<Pair>,
    /// The answer of `equals`. It can show that two values agree, but alone not that they differ:
    /// their parts may lack an `equals`.
    pub equality: Option<usize>,
}

/// What was promised, and what came instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Sides {
    pub getter: Option<&'static str>,
    pub promised: Value,
    pub actual: Value,
}

impl Agreement {
    pub fn of(pairs: Vec<Pair>) -> Self {
        Self {
            pairs,
            equality: None,
        }
    }

    fn is_equal(&self, run: &Outcome) -> Option<bool> {
        run.holds(&Expr::var(self.equality?))
    }

    pub fn holds(&self, run: &Outcome) -> Option<bool> {
        if self.difference(run).is_some() {
            return Some(false);
        }
        let any_agrees = || self.pairs.iter().any(|pair| pair.agrees(run) == Some(true));
        self.is_equal(run)
            .unwrap_or_else(any_agrees)
            .then_some(true)
    }

    fn difference(&self, run: &Outcome) -> Option<&Pair> {
        if self.is_equal(run) == Some(true) {
            return None;
        }
        self.pairs
            .iter()
            .find(|pair| pair.agrees(run) == Some(false))
    }

    pub fn sides(&self, run: &Outcome) -> Option<Sides> {
        let pair = self.difference(run)?;
        Some(Sides {
            getter: pair.getter,
            promised: pair.promised_value(run)?,
            actual: run.value(pair.actual)?.clone(),
        })
    }

    /// Without the last of several pairs side by side, which is the two values themselves.
    fn parts(&self) -> &[Pair] {
        match self.pairs.split_last() {
            Some((whole, parts)) if !parts.is_empty() && whole.control.is_none() => parts,
            _ => &self.pairs,
        }
    }

    /// The assertions that end as the run has, and the statements that they need.
    pub fn assertions(
        &self,
        catalog: &Catalog,
        sequence: &mut Sequence,
        run: &Outcome,
    ) -> Vec<Assertion> {
        if let Some(equality) = self.equality
            && self.is_equal(run).is_some()
        {
            return vec![Assertion::Holds(Expr::var(equality))];
        }
        let is_exact = |pair: &&Pair| {
            let is_same = pair
                .promised_value(run)
                .is_some_and(|it| Some(content_of(&it)) == run.value(pair.actual).map(content_of));
            pair.agrees(run) == Some(true) && is_same && (pair.is_ordered || pair.control.is_some())
        };
        let shown: Vec<&Pair> = match self.difference(run) {
            Some(pair) => vec![pair],
            None => self
                .parts()
                .iter()
                .filter(is_exact)
                .take(MOST_ASSERTED)
                .collect(),
        };
        shown
            .into_iter()
            .filter_map(|pair| pair.assertion(catalog, sequence))
            .collect()
    }
}

/// Without the variable that an object is also held by.
fn content_of(value: &Value) -> Result<&Literal, &Content> {
    match value {
        Value::Literal(literal) => Ok(literal),
        Value::Object(object) => Err(&object.content),
    }
}

impl Pair {
    fn promised_value(&self, run: &Outcome) -> Option<Value> {
        match &self.promised {
            Expr::Value(Arg::Var(var)) => run.value(*var).cloned(),
            Expr::Value(Arg::Literal(literal)) => Some(Value::Literal(literal.clone())),
            computed => run
                .holds(computed)
                .map(|truth| Value::Literal(Literal::Boolean(truth))),
        }
    }

    fn agrees(&self, run: &Outcome) -> Option<bool> {
        let varies = |var: usize| {
            run.steps
                .get(var)
                .is_some_and(|step| step.taint.has(Taint::IDENTITY))
        };
        if varies(self.actual) || self.promised.vars().into_iter().any(varies) {
            return None;
        }
        let promised = self.promised_value(run)?;
        if let Some(control) = self.control
            && !are_same(run.value(control)?, &promised, self.is_ordered)?
        {
            return None;
        }
        are_same(&promised, run.value(self.actual)?, self.is_ordered)
    }

    fn assertion(&self, catalog: &Catalog, sequence: &mut Sequence) -> Option<Assertion> {
        let is_plain = |var: usize| sequence[var].op.output.is_plain();
        let promised = match &self.promised {
            Expr::Value(Arg::Var(var)) if !is_plain(*var) || !is_plain(self.actual) => *var,
            promised => {
                return Some(Assertion::Holds(
                    Expr::var(self.actual).equals(promised.clone()),
                ));
            }
        };
        let are_arrays = [promised, self.actual]
            .iter()
            .all(|var| sequence[*var].op.output.component().is_some());
        let name = if are_arrays { "deepEquals" } else { "equals" };
        let equals = catalog.member_of("java.util.Objects", name, "")?;
        let answer = sequence.attempt(&equals, [promised, self.actual].map(Arg::Var));
        Some(Assertion::Holds(Expr::var(answer)))
    }
}

/// `None` where the harness has not seen enough of them.
pub fn are_same(first: &Value, second: &Value, is_ordered: bool) -> Option<bool> {
    let (first, second) = match (first, second) {
        (Value::Literal(first), Value::Literal(second)) => return are_same_literals(first, second),
        (Value::Object(first), Value::Object(second)) => (first, second),
        (Value::Literal(Literal::Null), _) | (_, Value::Literal(Literal::Null)) => {
            return Some(false);
        }
        _ => return None,
    };
    match (&first.content, &second.content) {
        (Content::Withheld, _) | (_, Content::Withheld) => None,
        _ if first.length.zip(second.length).is_some_and(|(a, b)| a != b) => Some(false),
        (Content::Elements(first), Content::Elements(second)) if is_ordered => {
            all(first.iter().zip(second).map(|(a, b)| are_same(a, b, true)))
        }
        (Content::Elements(first), Content::Elements(second)) => {
            let count = |element: &Value, among: &[Value]| {
                let answers: Option<Vec<bool>> = among
                    .iter()
                    .map(|it| are_same(element, it, true).or_else(|| differ_in_kind(element, it)))
                    .collect();
                Some(answers?.into_iter().filter(|is_same| *is_same).count())
            };
            all(first
                .iter()
                .map(|it| Some(count(it, first)? == count(it, second)?)))
        }
        (Content::Opaque, _) | (_, Content::Opaque) => {
            (first.twin.is_some() && first.twin == second.twin && first.length.is_none())
                .then_some(true)
        }
        (first, second) => Some(first == second),
    }
}

/// A text is no number, whatever else cannot be told.
fn differ_in_kind(first: &Value, second: &Value) -> Option<bool> {
    let kind = |value: &Value| content_of(value).ok().map(std::mem::discriminant);
    (kind(first) != kind(second)).then_some(false)
}

fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers: Vec<Option<bool>> = answers.collect();
    if answers.contains(&Some(false)) {
        return Some(false);
    }
    answers.iter().all(Option::is_some).then_some(true)
}

fn are_same_literals(first: &Literal, second: &Literal) -> Option<bool> {
    let both = [first, second];
    if both
        .iter()
        .filter_map(|it| it.as_text())
        .any(shows_identity_hash)
    {
        return None;
    }
    if let Some((first, second)) = first.as_integer().zip(second.as_integer()) {
        return Some(first == second);
    }
    if let Some((a, b)) = first.as_number().zip(second.as_number()) {
        let has_float = both.iter().any(|it| matches!(it, Literal::Float(_)));
        let tolerance = if has_float {
            FLOAT_TOLERANCE
        } else {
            DOUBLE_TOLERANCE
        };
        // A formula in a comment says nothing of what its parts do at infinity.
        if !a.is_finite() || !b.is_finite() {
            return (first == second).then_some(true);
        }
        return Some((a - b).abs() <= tolerance * a.abs().max(b.abs()).max(1.0));
    }
    let is_one_kind = std::mem::discriminant(first) == std::mem::discriminant(second);
    (is_one_kind || both.contains(&&Literal::Null)).then(|| first == second)
}

#[cfg(test)]
mod tests {
    use model::exec::Object;

    use super::*;

    fn array(elements: &[Value]) -> Value {
        Value::Object(Object {
            class: "[Ljava.lang.Object;".into(),
            twin: None,
            length: Some(elements.len()),
            content: Content::Elements(elements.to_vec()),
        })
    }

    fn text(text: &str) -> Value {
        Value::Literal(Literal::text(text))
    }

    #[test]
    fn the_order_of_a_set_is_no_difference_but_a_repeat_is() {
        let (ab, ba, aa) = [["a", "b"], ["b", "a"], ["a", "a"]]
            .map(|it| array(&it.map(text)))
            .into();
        assert_eq!(are_same(&ab, &ba, true), Some(false));
        assert_eq!(are_same(&ab, &ba, false), Some(true));
        assert_eq!(are_same(&ab, &aa, false), Some(false));
    }

    #[test]
    fn rounding_and_identity_hashes_are_no_difference() {
        let decimal = |value: f64| Value::Literal(Literal::Double(value.to_bits()));
        assert_eq!(
            are_same(&decimal(0.1 + 0.2), &decimal(0.3), true),
            Some(true)
        );
        assert_eq!(are_same(&decimal(0.31), &decimal(0.3), true), Some(false));
        assert_eq!(
            are_same(&text("A@1b6d3586"), &text("A@4554617c"), true),
            None
        );
    }
}
