//! The strings in an answer. A model that cannot write a test may still know a value.

use model::sequence::Literal;
use serde_json::{Value, json};

const MOST_VALUES: usize = 12;

/// The form of an answer to a question for values, for a server that can hold the model to it.
pub fn response_format() -> Value {
    let values = json!({ "type": "array", "items": { "type": "string" }, "maxItems": MOST_VALUES });
    let schema = json!({
        "type": "object",
        "properties": { "values": values },
        "required": ["values"],
        "additionalProperties": false,
    });
    json!({ "type": "json_schema", "json_schema": { "name": "values", "strict": true, "schema": schema } })
}

/// Each string in double quotes that is no key, once, in order.
pub fn quoted_in(said: &str) -> Vec<Literal> {
    let mut found = Vec::new();
    let mut rest = said;
    while found.len() < MOST_VALUES
        && let Some(start) = rest.find('"')
    {
        let mut stream = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
        let text = stream.next();
        rest = &rest[start + stream.byte_offset().max(1)..];
        if let Some(Ok(text)) = text
            && !rest.starts_with(':')
        {
            let literal = Literal::text(&text);
            if !found.contains(&literal) {
                found.push(literal);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_from_json_from_broken_code_and_from_a_cut_off_answer() {
        let expected = ["a\n\"b\"", "12"].map(Literal::text);
        assert_eq!(
            quoted_in(r#"{"values": ["a\n\"b\"", "12", "12", "cut"#),
            expected
        );
        assert_eq!(quoted_in(r#"parse("a\n\"b\"") + frob "12" )"#), expected);
    }
}
