//! The arguments that JUnit hands to a parameterised test.

use java::api::{Primitive, STRING, Type};
use model::sequence::Literal;
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read, Value};
use super::source::TestMethod;
use super::syntax::{element_values, parts};

impl<'s> Interpreter<'_, 's> {
    /// One row for a plain test, and one for each of a `@ValueSource` or a plain `@CsvSource`.
    pub fn argument_rows(&mut self, method: TestMethod<'s>) -> Read<Vec<Vec<Value<'s>>>> {
        let parameters = method.parameters();
        if parameters.is_empty() || self.passed_over.is_some() {
            return Ok(vec![vec![Value::Opaque; parameters.len()]]);
        }
        let unknown = self.skip(parameters[0], "JUnit supplies its parameters".into());
        let entries =
            |source: &str| entries_of(method.class.unit.annotation(method.node, &[source])?);
        if let (Some(values), 1) = (entries("ValueSource"), parameters.len()) {
            let row = |value| Ok(vec![self.expression(value)?]);
            return values.into_iter().map(row).collect();
        }
        let types: Vec<Option<Type>> = parameters
            .iter()
            .map(|it| self.parameter_type(*it))
            .collect();
        let mut rows = Vec::new();
        for entry in entries("CsvSource").ok_or(unknown.clone())? {
            let line = match self.expression(entry)? {
                Value::Literal(Literal::Text(units), _) => String::from_utf16_lossy(&units),
                _ => return Err(unknown),
            };
            let cells = cells(&line).filter(|cells| cells.len() == types.len());
            let row = (cells.ok_or(unknown.clone())?.into_iter().zip(&types))
                .map(|(cell, ty)| converted(cell, (*ty)?).map(Value::of));
            rows.push(row.collect::<Option<_>>().ok_or(unknown.clone())?);
        }
        Ok(rows)
    }
}

/// `None` if the annotation has any setting beside its values.
fn entries_of(annotation: Node<'_>) -> Option<Vec<Node<'_>>> {
    let [only] = parts(annotation.child_by_field_name("arguments")?)[..] else {
        return None;
    };
    let list = only.child_by_field_name("value").unwrap_or(only);
    Some(element_values(list))
}

/// An empty cell without quotes stands for null. `None` for a line that has more than that and
/// simple quotes.
fn cells(line: &str) -> Option<Vec<Option<&str>>> {
    let mut is_quoted = false;
    let cells = line.split(|letter| {
        is_quoted ^= letter == '\'';
        letter == ',' && !is_quoted
    });
    let cell = |cell| {
        let cell = str::trim(cell);
        let quoted = cell
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''));
        let text = quoted.unwrap_or(cell);
        (!text.contains(['\'', '\n'])).then(|| (!cell.is_empty()).then_some(text))
    };
    cells.map(cell).collect()
}

fn converted(cell: Option<&str>, ty: Type) -> Option<Literal> {
    let Some(text) = cell else {
        return ty.is_reference().then_some(Literal::Null);
    };
    match ty.unboxed() {
        None => ty.is(STRING).then(|| Literal::text(text)),
        Some(Primitive::Boolean) => text.parse().ok().map(Literal::Boolean),
        Some(kind @ (Primitive::Int | Primitive::Long)) => {
            Some(Literal::integer(kind, text.parse().ok()?))
        }
        Some(kind @ Primitive::Double) => Some(Literal::decimal(kind, text.parse().ok()?)),
        Some(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_cell_keeps_its_commas_and_an_empty_one_is_null() {
        assert_eq!(
            cells("a, 'b, c', '', , 2"),
            Some(vec![Some("a"), Some("b, c"), Some(""), None, Some("2")])
        );
        assert_eq!(cells("'it''s'"), None);
    }
}
