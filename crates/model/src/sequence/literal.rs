//! The values that a test spells out in its source.

use std::sync::Arc;

use java::api::{Primitive, STRING, Type};

/// Floats are kept as bits, so that NaN equals itself and zero differs from minus zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Null,
    Boolean(bool),
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    /// UTF-16, because a Java string may hold a lone surrogate.
    Text(Arc<[u16]>),
}

/// Numbers beyond this are "huge": running out of time or memory for them is no bug.
const LARGEST_SMALL: f64 = 10_000.0;

impl Literal {
    pub fn text(text: &str) -> Self {
        Self::Text(text.encode_utf16().collect())
    }

    /// The nearest value of the type.
    pub fn integer(primitive: Primitive, value: i64) -> Self {
        match primitive {
            Primitive::Boolean => Self::Boolean(value != 0),
            Primitive::Byte => Self::Byte(value.clamp(i8::MIN.into(), u8::MAX.into()) as i8),
            Primitive::Short => Self::Short(value.clamp(i16::MIN.into(), i16::MAX.into()) as i16),
            Primitive::Char => Self::Char(value.clamp(0, u16::MAX.into()) as u16),
            Primitive::Int => Self::Int(value.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
            Primitive::Long => Self::Long(value),
            Primitive::Float | Primitive::Double => Self::decimal(primitive, value as f64),
        }
    }

    /// The nearest value of the type. Source code can spell only one NaN.
    pub fn decimal(primitive: Primitive, value: f64) -> Self {
        let value = if value.is_nan() { f64::NAN } else { value };
        match primitive {
            Primitive::Float if value.is_nan() => Self::Float(f32::NAN.to_bits()),
            Primitive::Float => Self::Float((value as f32).to_bits()),
            Primitive::Double => Self::Double(value.to_bits()),
            _ => Self::integer(primitive, value as i64),
        }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        Some(match self {
            Self::Boolean(_) => Primitive::Boolean,
            Self::Byte(_) => Primitive::Byte,
            Self::Short(_) => Primitive::Short,
            Self::Char(_) => Primitive::Char,
            Self::Int(_) => Primitive::Int,
            Self::Long(_) => Primitive::Long,
            Self::Float(_) => Primitive::Float,
            Self::Double(_) => Primitive::Double,
            Self::Null | Self::Text(_) => return None,
        })
    }

    /// The literal's type in Java source; `null` has none.
    pub fn static_type(&self) -> Option<Type> {
        self.primitive()
            .map(Type::from)
            .or_else(|| matches!(self, Self::Text(_)).then(|| Type::named(STRING)))
    }

    pub fn as_integer(&self) -> Option<i64> {
        Some(match *self {
            Self::Byte(value) => value.into(),
            Self::Short(value) => value.into(),
            Self::Char(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Long(value) => value,
            _ => return None,
        })
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Float(bits) => Some(f32::from_bits(bits).into()),
            Self::Double(bits) => Some(f64::from_bits(bits)),
            _ => self.as_integer().map(|value| value as f64),
        }
    }

    pub fn as_text(&self) -> Option<&[u16]> {
        match self {
            Self::Text(units) => Some(units),
            _ => None,
        }
    }

    pub fn is_negative(&self) -> bool {
        self.as_number().is_some_and(|value| value < 0.0)
    }

    pub fn is_huge(&self) -> bool {
        !matches!(self, Self::Char(_))
            && self
                .as_number()
                .is_some_and(|value| value.is_nan() || value.abs() > LARGEST_SMALL)
    }

    /// How much the literal burdens a reader. One is plainer than zero, which hides faults in
    /// arithmetic.
    pub fn complexity(&self) -> u32 {
        let of_unit = |unit: u16| match u8::try_from(unit).unwrap_or(0) {
            b'a'..=b'z' => 1,
            b' '..=b'~' => 2,
            _ => 5,
        };
        match self {
            Self::Null => 8,
            Self::Boolean(_) => 0,
            Self::Char(unit) => of_unit(*unit),
            Self::Text(units) if units.is_empty() => 2,
            Self::Text(units) => units.iter().map(|unit| of_unit(*unit)).sum(),
            _ => match self.as_number().unwrap_or(0.0) {
                0.0 => 2,
                value if !value.is_finite() => 12,
                value => {
                    let fraction = [1.0, 2.0, 100.0]
                        .iter()
                        .take_while(|scale| (value * *scale).fract() != 0.0)
                        .count();
                    let digits = value.abs().log10().abs().min(10.0) as u32;
                    1 + digits + 2 * u32::from(value < 0.0) + (fraction * fraction) as u32
                }
            },
        }
    }
}
