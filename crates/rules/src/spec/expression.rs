//! Java boolean expressions to conditions: those in comments, in Randoop's files, and in ours.

use java::javadoc::parse_java;
use tree_sitter::Node;

use super::{Comparison, Condition, Term};

/// Longer or deeper text is not read, which bounds the recursion.
pub(super) const MAX_LENGTH: usize = 2000;
pub(super) const MAX_DEPTH: usize = 100;
/// A choice repeats its test, so choices within tests double in size at each level.
const MAX_ATOMS_IN_CHOICE: usize = 100;

/// What the names in an expression stand for.
pub trait Names {
    fn variable(&self, name: &str) -> Option<Term>;

    /// The value of a named number: `LIMIT`, `Page.LIMIT`.
    fn constant(&self, _name: &str) -> Option<Term> {
        None
    }

    /// The binary name of the class after `instanceof`.
    fn class(&self, _written: &str) -> Option<String> {
        None
    }

    /// Whether a condition may call this method.
    fn allows_call(&self, _target: &Term, _name: &str, _arguments: usize) -> bool {
        true
    }
}

/// The names of our own files: `receiver`, `result` and `args[0]`.
struct Standard;

impl Names for Standard {
    fn variable(&self, name: &str) -> Option<Term> {
        [Term::Receiver, Term::Result]
            .into_iter()
            .find(|term| term.to_string() == name)
    }

    fn class(&self, written: &str) -> Option<String> {
        Some(written.to_owned())
    }
}

/// Reads a condition in our own syntax. The error names the first part that does not fit.
pub fn parse(text: &str) -> Result<Condition, String> {
    if text.len() > MAX_LENGTH {
        return Err(format!(
            "the condition `{text:.40}...` is longer than the limit of {MAX_LENGTH} bytes"
        ));
    }
    let misfit = match read(text, |reader, node| reader.condition(node), &Standard) {
        Some((condition, misfits)) if misfits.is_empty() => return Ok(condition),
        Some((_, mut misfits)) => misfits.remove(0),
        None => text.to_owned(),
    };
    Err(format!(
        "cannot read the condition `{misfit}`; write Java tests on `args[0]`, `receiver` and \
         `result`"
    ))
}

/// Reads any Java condition. What does not fit is `Unknown`.
pub(crate) fn parse_leniently(text: &str, names: &dyn Names) -> Condition {
    read(text, |reader, node| reader.condition(node), names)
        .map_or(Condition::Unknown, |(condition, _)| condition)
}

pub(crate) fn parse_term(text: &str, names: &dyn Names) -> Option<Term> {
    let (term, _) = read(text, |reader, node| reader.term(node), names)?;
    term
}

/// What `visit` makes of the expression, and the parts that did not fit.
fn read<T>(
    text: &str,
    visit: impl Fn(&mut Reader, Node) -> T,
    names: &dyn Names,
) -> Option<(T, Vec<String>)> {
    if text.len() > MAX_LENGTH {
        return None;
    }
    let source = format!("return ({text}\n);");
    let tree = parse_java(&source).ok()?;
    let root = tree.root_node();
    if root.has_error() || root.child_count() != 1 || !is_within_depth(root, MAX_DEPTH) {
        return None;
    }
    let mut reader = Reader {
        source: &source,
        names,
        misfits: Vec::new(),
    };
    let value = visit(&mut reader, root.child(0)?.named_child(0)?);
    Some((value, reader.misfits))
}

pub(super) fn is_within_depth(node: Node, most: usize) -> bool {
    most > 0
        && node
            .named_children(&mut node.walk())
            .all(|child| is_within_depth(child, most - 1))
}

struct Reader<'a> {
    source: &'a str,
    names: &'a dyn Names,
    misfits: Vec<String>,
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name)
            .map_or("", |child| self.text(child))
    }

    fn condition(&mut self, node: Node) -> Condition {
        self.test(node).unwrap_or_else(|| {
            self.misfits.push(self.text(node).to_owned());
            Condition::Unknown
        })
    }

    fn test(&mut self, node: Node) -> Option<Condition> {
        let child = |name| node.child_by_field_name(name);
        Some(match (node.kind(), self.field(node, "operator")) {
            ("parenthesized_expression", _) => self.condition(node.named_child(0)?),
            ("true", _) => Condition::Always,
            ("false", _) => Condition::Always.negated(),
            ("identifier", _) if self.text(node) == "unknown" => Condition::Unknown,
            ("unary_expression", "!") => self.condition(child("operand")?).negated(),
            ("binary_expression", "&&") => {
                Condition::all([child("left")?, child("right")?].map(|n| self.condition(n)))
            }
            ("binary_expression", "||") => {
                Condition::any([child("left")?, child("right")?].map(|n| self.condition(n)))
            }
            ("binary_expression", symbol) => self.comparison(
                child("left")?,
                Comparison::from_symbol(symbol)?,
                child("right")?,
            )?,
            ("ternary_expression", _) => {
                let parts = [
                    child("condition")?,
                    child("consequence")?,
                    child("alternative")?,
                ];
                let [test, yes, no] = parts.map(|part| self.condition(part));
                choice(test, yes, no)?
            }
            ("method_invocation", _)
                if child("object").is_none() && self.field(node, "name") == "containsNull" =>
            {
                Condition::ContainsNull(self.term(child("arguments")?.named_child(0)?)?)
            }
            ("method_invocation", _)
                if matches!(self.field(node, "object"), "Double" | "Float") =>
            {
                let tested = self.term(child("arguments")?.named_child(0)?)?;
                match self.field(node, "name") {
                    "isNaN" => Condition::IsNaN(tested),
                    "isInfinite" => Condition::IsInfinite(tested),
                    _ => return None,
                }
            }
            ("instanceof_expression", _) => Condition::InstanceOf(
                self.term(child("left")?)?,
                self.names.class(self.field(node, "right"))?,
            ),
            ("identifier" | "array_access" | "method_invocation", _) => {
                Condition::Holds(self.term(node)?)
            }
            _ => return None,
        })
    }

    fn comparison(&mut self, left: Node, comparison: Comparison, right: Node) -> Option<Condition> {
        if comparison.is_equality() {
            let equal = self.equality(left, right)?;
            return Some(equal.negated_if(comparison == Comparison::NotEqual));
        }
        // Comments write `0 <= i < n`.
        if Comparison::from_symbol(self.field(left, "operator")).is_some() {
            let middle = left.child_by_field_name("right")?;
            let first = self.test(left)?;
            let second = self.comparison(middle, comparison, right)?;
            return Some(Condition::all([first, second]));
        }
        Some(Condition::Compare(
            self.term(left)?,
            comparison,
            self.term(right)?,
        ))
    }

    fn equality(&mut self, left: Node, right: Node) -> Option<Condition> {
        if left.kind() == "null_literal" {
            return self.term(right).map(Condition::IsNull);
        }
        if right.kind() == "null_literal" {
            return self.term(left).map(Condition::IsNull);
        }
        if let Some(left) = self.term(left)
            && let Some(right) = self.term(right)
        {
            return Some(Condition::Compare(left, Comparison::Equal, right));
        }
        // `result == (n > 0)` compares two conditions.
        if ![left.kind(), right.kind()].contains(&"parenthesized_expression") {
            return None;
        }
        let left = self.test(left)?;
        let right = self.test(right)?;
        if !left.is_fully_known() || !right.is_fully_known() {
            return None;
        }
        choice(left, right.clone(), right.negated())
    }

    fn term(&self, node: Node) -> Option<Term> {
        let term = |name| self.term(node.child_by_field_name(name)?).map(Box::new);
        let text = self.text(node);
        match (node.kind(), self.field(node, "operator")) {
            ("parenthesized_expression", _) => self.term(node.named_child(0)?),
            ("identifier", _) => self
                .names
                .variable(text)
                .or_else(|| self.names.constant(text)),
            ("this", _) => Some(Term::Receiver),
            ("true" | "false", _) => Some(Term::Boolean(text == "true")),
            // A letter that could not be decoded would make the condition false for the very text
            // that it names.
            ("string_literal", _) if text.contains(char::REPLACEMENT_CHARACTER) => None,
            ("string_literal", _) => serde_json::from_str(text).ok().map(Term::Text),
            ("binary_expression", "+") => Some(Term::Sum(term("left")?, term("right")?)),
            ("binary_expression", "-") => Some(Term::Difference(term("left")?, term("right")?)),
            ("binary_expression", "*") => Some(Term::Product(term("left")?, term("right")?)),
            ("array_access", _) if self.field(node, "array") == "args" => {
                self.field(node, "index").parse().ok().map(Term::Argument)
            }
            ("field_access", _) if self.field(node, "field") == "length" => {
                Some(Term::Length(term("object")?))
            }
            ("method_invocation", _) => self.call(node),
            _ => literal(text).or_else(|| self.names.constant(text)),
        }
    }

    fn call(&self, node: Node) -> Option<Term> {
        let list = node.child_by_field_name("arguments")?;
        let args = list
            .named_children(&mut list.walk())
            .map(|arg| self.term(arg))
            .collect::<Option<Vec<_>>>()?;
        let name = self.field(node, "name");
        let target = match (node.child_by_field_name("object"), &args[..]) {
            (Some(object), _) => self.term(object)?,
            (None, [of]) if name == "length" => return Some(Term::Length(Box::new(of.clone()))),
            (None, _) => Term::Receiver,
        };
        self.names
            .allows_call(&target, name, args.len())
            .then(|| Term::observer(target, name, args))
    }
}

fn choice(test: Condition, yes: Condition, no: Condition) -> Option<Condition> {
    let whole = Condition::any([
        Condition::all([test.clone(), yes]),
        Condition::all([test.negated(), no]),
    ]);
    (whole.atoms().len() <= MAX_ATOMS_IN_CHOICE).then_some(whole)
}

/// Like [`number`], for Java code, where a leading zero makes an integer octal.
pub(crate) fn literal(text: &str) -> Option<Term> {
    let digits = text.replace('_', "");
    let integer = digits.trim_end_matches(['l', 'L']);
    let unsigned = integer.trim_start_matches(['-', '+']);
    if !unsigned.starts_with('0') || !unsigned.chars().all(|digit| digit.is_digit(8)) {
        return number(text);
    }
    in_radix(integer, 8, integer != digits)
}

/// An `int` literal with its top bit set is negative, and is not read.
fn in_radix(digits: &str, radix: u32, is_long: bool) -> Option<Term> {
    let value = i64::from_str_radix(digits, radix).ok()?;
    (is_long || value >> 31 != 1).then_some(Term::Integer(value))
}

/// A number with its sign, or a limit of one of Java's integer types.
pub fn number(text: &str) -> Option<Term> {
    if let Some((class, field)) = text.trim_start_matches("java.lang.").split_once('.')
        && field.starts_with('M')
    {
        return limit(class, field).map(Term::Integer);
    }
    let digits = text.replace('_', "");
    let unsigned = digits.trim_start_matches(['-', '+']);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let integer = digits.trim_end_matches(['l', 'L']);
    if let Some(hex) = integer.strip_prefix("0x").or(integer.strip_prefix("0X")) {
        return in_radix(hex, 16, integer != digits);
    }
    if let Ok(value) = integer.parse() {
        return Some(Term::Integer(value));
    }
    let value: f64 = digits.trim_end_matches(['f', 'F', 'd', 'D']).parse().ok()?;
    value.is_finite().then_some(Term::Decimal(value))
}

fn limit(class: &str, field: &str) -> Option<i64> {
    let greatest = match class {
        "Byte" => i8::MAX.into(),
        "Short" => i16::MAX.into(),
        "Integer" => i32::MAX.into(),
        "Long" => i64::MAX,
        _ => return None,
    };
    match field {
        "MAX_VALUE" => Some(greatest),
        "MIN_VALUE" => Some(-greatest - 1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn term(random: &mut Rng, depth: u32) -> Term {
        let inner = |random: &mut Rng| Box::new(term(random, depth - 1));
        match random.u32(..if depth == 0 { 6 } else { 11 }) {
            0 => Term::Receiver,
            1 => Term::Result,
            2 => Term::Argument(random.usize(..3)),
            3 => Term::Integer(random.i64(..) >> random.u32(..64)),
            4 => Term::Decimal(f64::from(random.i32(..)) / 1e12),
            5 => Term::Text(
                (0..3)
                    .map(|_| random.choice(['"', '\\', '\n', 'é', ')', '\0']).unwrap())
                    .collect(),
            ),
            6 => Term::Length(inner(random)),
            7 => Term::Sum(inner(random), inner(random)),
            8 => Term::Difference(inner(random), inner(random)),
            9 => Term::Product(inner(random), inner(random)),
            _ => Term::observer(
                Term::Argument(0),
                "has",
                vec![*inner(random), Term::Boolean(true)],
            ),
        }
    }

    fn condition(random: &mut Rng, depth: u32) -> Condition {
        let comparison =
            Comparison::from_symbol(["<", "<=", "==", "!=", ">=", ">"][random.usize(..6)]).unwrap();
        match random.u32(..if depth == 0 { 8 } else { 11 }) {
            0 => Condition::Unknown,
            1 => Condition::IsNull(term(random, 1)),
            2 => Condition::ContainsNull(term(random, 0)),
            3 => Condition::Holds(Term::observer(Term::Receiver, "isOpen", Vec::new())),
            4 => Condition::Compare(term(random, 2), comparison, term(random, 2)),
            5 => Condition::IsNaN(term(random, 1)),
            6 => Condition::IsInfinite(term(random, 1)),
            7 => Condition::InstanceOf(Term::Argument(0), "a.Map$Entry".to_owned()),
            8 => condition(random, depth - 1).negated(),
            9 => Condition::all([condition(random, depth - 1), condition(random, depth - 1)]),
            _ => Condition::any([condition(random, depth - 1), condition(random, depth - 1)]),
        }
    }

    #[test]
    fn reads_back_every_condition_that_it_prints() {
        let mut random = Rng::with_seed(3);
        for _ in 0..2000 {
            let condition = condition(&mut random, 3);
            assert_eq!(
                parse(&condition.to_string()),
                Ok(condition.clone()),
                "{condition}"
            );
        }
    }

    #[test]
    fn refuses_what_is_too_deep_or_would_grow_without_bound() {
        let nested = |before: &str, after: &str, times| {
            format!("{}result{}", before.repeat(times), after.repeat(times))
        };
        assert_eq!(
            parse(&nested("(", ")", 90)),
            Ok(Condition::Holds(Term::Result))
        );
        assert!(parse(&nested("(", ")", 990)).is_err());
        assert!(parse(&nested("!", "", 1990)).is_err());
        assert!(parse(&nested("(", "?args[0]:args[1])", 45)).is_err());
        assert!(parse(&nested("args[0]==(", ")", 45)).is_err());
        assert!(
            parse(&nested("!", "", 3000))
                .unwrap_err()
                .contains("limit of 2000 bytes")
        );
    }

    #[test]
    fn reads_the_forms_that_people_write() {
        let read = |text| parse_leniently(text, &Standard).to_string();
        assert_eq!(
            read("0 <= args[0] < args[1].length"),
            "0 <= args[0] && args[0] < length(args[1])"
        );
        assert_eq!(
            read("null != result || x instanceof Y"),
            "result != null || unknown"
        );
        assert_eq!(
            read("result == (args[0] > 0x10)"),
            "(result && args[0] > 16) || (!result && !(args[0] > 16))"
        );
        assert_eq!(read("args[0] < Short.MAX_VALUE"), "args[0] < 32767");
        assert_eq!(read("args[0] == 0644"), "args[0] == 420");
        assert_eq!(read("args[0] > -010L"), "args[0] > -8");
        assert_eq!(read("args[0] < 00.5"), "args[0] < 0.5");
        assert_eq!(read("args[0] <"), "unknown");
    }
}
