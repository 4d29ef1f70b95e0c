//! Java's literals, and its operators on them.

use java::api::{Constant, Member, Primitive, STRING, Type};
use java::javadoc::unquote;
use model::sequence::Literal;

/// Takes the kind of a syntax node, and its text.
pub fn literal(kind: &str, text: &str) -> Option<Literal> {
    let digits = text.replace('_', "").to_lowercase();
    let radix = |radix, prefix: usize| {
        let value = u64::from_str_radix(digits[prefix..].trim_end_matches('l'), radix).ok()? as i64;
        Some(if digits.ends_with('l') {
            Literal::Long(value)
        } else {
            Literal::Int(value as i32)
        })
    };
    match kind {
        "null_literal" => Some(Literal::Null),
        "true" | "false" => Some(Literal::Boolean(kind == "true")),
        "decimal_integer_literal" => radix(10, 0),
        "hex_integer_literal" => radix(16, 2),
        "octal_integer_literal" => radix(8, 0),
        "binary_integer_literal" => radix(2, 2),
        "decimal_floating_point_literal" => match digits.strip_suffix('f') {
            Some(float) => Some(Literal::Float(float.parse::<f32>().ok()?.to_bits())),
            None => Some(Literal::Double(
                digits.trim_end_matches('d').parse::<f64>().ok()?.to_bits(),
            )),
        },
        "character_literal" => match unquote(text.get(1..text.len() - 1)?)?[..] {
            [unit] => Some(Literal::Char(unit)),
            _ => None,
        },
        "string_literal" => match text
            .strip_prefix("\"\"\"")
            .and_then(|rest| rest.strip_suffix("\"\"\""))
        {
            Some(block) => Some(Literal::Text(
                unquote(&unindented(block.split_once('\n')?.1))?.into(),
            )),
            None => Some(Literal::Text(unquote(text.get(1..text.len() - 1)?)?.into())),
        },
        _ => None,
    }
}

/// The last line counts for the margin even if it is blank.
fn unindented(block: &str) -> String {
    let lines: Vec<&str> = block.split('\n').collect();
    let telling = lines
        .iter()
        .enumerate()
        .filter(|(index, line)| !line.trim().is_empty() || index + 1 == lines.len());
    let margin = telling
        .map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    lines
        .iter()
        .map(|line| line.get(margin..).unwrap_or_default().trim_end())
        .collect::<Vec<_>>()
        .join("\n")
}

/// The value of a field that the compiler knows.
pub fn of_field(field: &Member) -> Option<Literal> {
    if !field.is_static || !field.is_final {
        return None;
    }
    match (field.constants.first()?, field.result.primitive()) {
        (Constant::Integer(value), Some(primitive)) => Some(Literal::integer(primitive, *value)),
        (Constant::Decimal(value), Some(primitive)) => Some(Literal::decimal(primitive, *value)),
        (Constant::Text(text), None) => Some(Literal::text(text)),
        _ => None,
    }
}

pub fn default_of(ty: Option<Type>) -> Literal {
    ty.and_then(Type::primitive)
        .map_or(Literal::Null, |primitive| Literal::integer(primitive, 0))
}

/// As a cast does it.
pub fn converted(literal: &Literal, to: Primitive) -> Option<Literal> {
    if to == Primitive::Boolean {
        return matches!(literal, Literal::Boolean(_)).then(|| literal.clone());
    }
    let number = literal.as_number()?;
    let whole = literal.as_integer().unwrap_or(if to == Primitive::Long {
        number as i64
    } else {
        (number as i32).into()
    });
    Some(match to {
        Primitive::Byte => Literal::Byte(whole as i8),
        Primitive::Short => Literal::Short(whole as i16),
        Primitive::Char => Literal::Char(whole as u16),
        Primitive::Int => Literal::Int(whole as i32),
        Primitive::Long => Literal::Long(whole),
        _ => Literal::decimal(to, number),
    })
}

fn promoted(left: &Literal, right: &Literal) -> Option<Primitive> {
    left.as_number().and(right.as_number())?;
    Some(
        left.primitive()?
            .max(right.primitive()?)
            .max(Primitive::Int),
    )
}

pub fn unary(operator: &str, operand: &Literal) -> Option<Literal> {
    match (operator, operand) {
        ("!", Literal::Boolean(truth)) => Some(Literal::Boolean(!truth)),
        ("+", _) => converted(operand, promoted(operand, operand)?),
        ("-", _) => binary(operand, "*", &Literal::Int(-1)),
        ("~", _) => binary(operand, "^", &Literal::Int(-1)),
        _ => None,
    }
}

/// `None` also for what Java would throw at.
pub fn binary(left: &Literal, operator: &str, right: &Literal) -> Option<Literal> {
    if operator == "+" && (left.as_text().is_some() || right.as_text().is_some()) {
        return Some(Literal::Text(
            [as_text(left)?, as_text(right)?].concat().into(),
        ));
    }
    let Some(kind) = promoted(left, right) else {
        return Some(Literal::Boolean(match (left, operator, right) {
            (Literal::Boolean(left), "&" | "&&", Literal::Boolean(right)) => left & right,
            (Literal::Boolean(left), "|" | "||", Literal::Boolean(right)) => left | right,
            (_, "==", _) => left == right,
            (_, "!=" | "^", _) => left != right,
            _ => return None,
        }));
    };
    let integers = left.as_integer().zip(right.as_integer());
    // An integer is rounded to a float before it meets one.
    let x = converted(left, kind)?.as_number()?;
    let y = converted(right, kind)?.as_number()?;
    if let Some(comparison) = rules::spec::Comparison::from_symbol(operator) {
        return Some(Literal::Boolean(comparison.holds(
            integers.map_or(x.partial_cmp(&y), |(x, y)| Some(x.cmp(&y))),
        )));
    }
    let Some((x, y)) = integers else {
        let position = ["+", "-", "*", "/", "%"]
            .iter()
            .position(|known| *known == operator)?;
        return Some(Literal::decimal(
            kind,
            [x + y, x - y, x * y, x / y, x % y][position],
        ));
    };
    let kind = if operator.starts_with(['<', '>']) {
        promoted(left, left)?
    } else {
        kind
    };
    let distance = y as u32 & if kind == Primitive::Long { 63 } else { 31 };
    let value = match operator {
        "+" => x.wrapping_add(y),
        "-" => x.wrapping_sub(y),
        "*" => x.wrapping_mul(y),
        "/" => x.checked_div(y)?,
        "%" => x.checked_rem(y)?,
        "&" => x & y,
        "|" => x | y,
        "^" => x ^ y,
        "<<" => x << distance,
        ">>" => x >> distance,
        ">>>" if kind == Primitive::Long => (x as u64 >> distance) as i64,
        ">>>" => (x as u32 >> distance).into(),
        _ => return None,
    };
    converted(&Literal::Long(value), kind)
}

/// `None` for a decimal that Java would write with an exponent.
fn as_text(literal: &Literal) -> Option<Vec<u16>> {
    let text = match literal {
        Literal::Text(units) => return Some(units.to_vec()),
        Literal::Char(unit) => return Some(vec![*unit]),
        Literal::Null => "null".into(),
        Literal::Boolean(truth) => truth.to_string(),
        Literal::Float(_) | Literal::Double(_)
            if literal
                .as_number()
                .is_some_and(|x| x != 0.0 && !(1e-3..1e7).contains(&x.abs())) =>
        {
            return None;
        }
        Literal::Float(bits) => format!("{:?}", f32::from_bits(*bits)),
        Literal::Double(bits) => format!("{:?}", f64::from_bits(*bits)),
        _ => literal.as_integer()?.to_string(),
    };
    Some(text.encode_utf16().collect())
}

/// The JDK's calls that only spell a literal in another way. Returns the literal, with its static
/// type.
pub fn folded_call(member: &Member, inputs: &[&Literal]) -> Option<(Literal, Type)> {
    let owner = Type::named(&member.owner);
    match (member.name.as_str(), inputs) {
        ("valueOf" | "<init>", [value])
            if owner.unboxed().is_some() && value.primitive() == owner.unboxed() =>
        {
            Some(((*value).clone(), owner))
        }
        ("concat", [first @ Literal::Text(_), second @ Literal::Text(_)]) if owner.is(STRING) => {
            Some((binary(first, "+", second)?, owner))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_is_rounded_before_it_meets_a_float() {
        let float = |value: f32| Literal::Float(value.to_bits());
        let (odd, even) = (Literal::Int(16_777_217), float(16_777_216.0));
        assert_eq!(binary(&odd, "-", &even), Some(float(0.0)));
        assert_eq!(binary(&odd, "==", &even), Some(Literal::Boolean(true)));
    }
}
