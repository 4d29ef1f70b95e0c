//! What an injection annotation or a Bean Validation constraint demands of a value.

use std::rc::Rc;

use java::api::{Annotation, Constant, Member, Name, Type, package_of, simple_name};

use super::Literal;

const INJECTING: &[&str] = &[
    "org.springframework.beans.factory.annotation.Autowired",
    "com.google.inject.Inject",
    "inject.Inject",
    "annotation.Resource",
    "ejb.EJB",
    "persistence.PersistenceContext",
];
const CONFIGURING: &[&str] = &[
    "org.springframework.beans.factory.annotation.Value",
    "org.eclipse.microprofile.config.inject.ConfigProperty",
];

/// The packages of the constraints.
const VALIDATING: &[&str] = &[
    "validation.constraints",
    "org.hibernate.validator.constraints",
];

#[derive(Clone, Debug)]
pub struct Constraint {
    /// As the source would have it: `@Size(min = 2)`.
    pub written: String,
    /// A framework supplies the value.
    pub is_injected: bool,
    allows_null: bool,
    pub limit: Limit,
}

#[derive(Clone, Debug)]
pub enum Limit {
    None,
    NotBlank,
    /// A setting, with its default. Zero and the blank string count as not set.
    Setting(Option<String>),
    Within(f64, f64),
    Size(f64, f64),
    Matches(String),
    Is(bool),
    /// An object whose own fields are validated.
    Valid,
}

impl Constraint {
    pub fn of(annotation: &Annotation) -> Option<Self> {
        let value = |key: &str| {
            annotation
                .values
                .iter()
                .find(|(name, _)| name == key)
                .map(|(_, value)| value)
        };
        let text = |key| match value(key) {
            Some(Constant::Text(text)) => Some(text.clone()),
            _ => None,
        };
        let number = |key, default: f64| match value(key) {
            Some(Constant::Integer(number)) => *number as f64,
            _ => text(key)
                .and_then(|text| text.parse().ok())
                .unwrap_or(default),
        };
        let least = f64::NEG_INFINITY;
        let most = f64::INFINITY;
        let is_exclusive = number("inclusive", 1.0) == 0.0;
        let class = annotation
            .class
            .trim_start_matches("javax.")
            .trim_start_matches("jakarta.");
        let is_injected = INJECTING.contains(&class) || CONFIGURING.contains(&class);
        if number("required", 1.0) == 0.0 || number("optional", 0.0) == 1.0 {
            return None;
        }
        let (allows_null, limit) = match simple_name(class) {
            _ if CONFIGURING.contains(&class) => {
                let inline = text("value")
                    .and_then(|text| Some(text.strip_suffix('}')?.split_once(':')?.1.to_owned()));
                (false, Limit::Setting(inline.or(text("defaultValue"))))
            }
            _ if is_injected => (false, Limit::None),
            "Valid" if class == "validation.Valid" => (true, Limit::Valid),
            _ if !VALIDATING.contains(&package_of(class)) => return None,
            "NotNull" => (false, Limit::None),
            "NotBlank" => (false, Limit::NotBlank),
            "NotEmpty" => (false, Limit::Size(1.0, most)),
            "Size" | "Length" => (true, Limit::Size(number("min", 0.0), number("max", most))),
            "Range" => (true, Limit::Within(number("min", 0.0), number("max", most))),
            "DecimalMin" if is_exclusive => {
                (true, Limit::Within(number("value", least).next_up(), most))
            }
            "DecimalMax" if is_exclusive => (
                true,
                Limit::Within(least, number("value", most).next_down()),
            ),
            "Min" | "DecimalMin" => (true, Limit::Within(number("value", least), most)),
            "Max" | "DecimalMax" => (true, Limit::Within(least, number("value", most))),
            "Positive" => (true, Limit::Within(f64::MIN_POSITIVE, most)),
            "PositiveOrZero" => (true, Limit::Within(0.0, most)),
            "Negative" => (true, Limit::Within(least, -f64::MIN_POSITIVE)),
            "NegativeOrZero" => (true, Limit::Within(least, 0.0)),
            "Pattern" => (true, Limit::Matches(text("regexp")?)),
            "Email" => (true, Limit::Matches(r"[a-z][^@\s]*@[a-z]{3}[^@\s]*".into())),
            name @ ("AssertTrue" | "AssertFalse") => (true, Limit::Is(name == "AssertTrue")),
            _ => return None,
        };
        Some(Self {
            written: written(annotation),
            is_injected,
            allows_null,
            limit,
        })
    }

    pub fn allows(&self, value: &Literal) -> bool {
        let text = value.as_text().map(String::from_utf16_lossy);
        match (&self.limit, text) {
            _ if *value == Literal::Null => self.allows_null,
            (Limit::Setting(Some(_)), Some(_)) => true,
            (Limit::NotBlank | Limit::Setting(_), Some(text)) => !text.trim().is_empty(),
            (Limit::Setting(default), _) => {
                let default = default.as_ref().and_then(|text| text.parse().ok());
                value
                    .as_number()
                    .is_none_or(|number| number > 0.0 || Some(number) == default)
            }
            (Limit::Size(..), _) => value
                .as_text()
                .is_none_or(|units| self.allows_measure(units.len() as f64)),
            (Limit::Within(..), None) => value
                .as_number()
                .is_none_or(|number| self.allows_measure(number)),
            // A pattern that only Java understands forbids nothing.
            (Limit::Matches(pattern), Some(text)) => {
                super::whole(pattern).is_none_or(|whole| whole.is_match(&text).unwrap_or(true))
            }
            (Limit::Is(truth), _) => *value == Literal::Boolean(*truth),
            _ => true,
        }
    }

    /// Takes the size of a container, or the value of a number.
    pub fn allows_measure(&self, measure: f64) -> bool {
        match self.limit {
            Limit::Size(least, most) | Limit::Within(least, most) => {
                (least..=most).contains(&measure)
            }
            _ => true,
        }
    }
}

fn written(annotation: &Annotation) -> String {
    let values = annotation
        .values
        .iter()
        .filter(|(key, _)| key != "message")
        .filter_map(|(key, value)| {
            let value = match value {
                Constant::Integer(truth) if key == "inclusive" || key == "required" => {
                    (*truth != 0).to_string()
                }
                Constant::Integer(number) => number.to_string(),
                Constant::Text(text) => format!("{text:?}"),
                _ => return None,
            };
            Some(if key == "value" {
                value
            } else {
                format!("{key} = {value}")
            })
        });
    match values.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => format!("@{}", simple_name(&annotation.class)),
        values => format!("@{}({values})", simple_name(&annotation.class)),
    }
}

/// All that is demanded of one field or parameter.
#[derive(Debug)]
pub struct Constrained {
    /// The field, or the method that has the parameter.
    pub member: &'static Member,
    pub name: Name,
    pub ty: Type,
    pub constraints: Vec<Constraint>,
}

/// For each input of an operation.
pub(super) type ConstrainedInputs = Rc<[Option<Rc<Constrained>>]>;

impl Constrained {
    pub fn is_injected(&self) -> bool {
        self.constraints
            .iter()
            .any(|constraint| constraint.is_injected)
    }

    /// Whether a new object that leaves the field alone is likely to be invalid.
    pub fn needs_value(&self) -> bool {
        self.ty.primitive().is_some()
            || self.constraints.iter().any(|constraint| {
                !constraint.allows_null || matches!(constraint.limit, Limit::Valid)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn constraint(class: &str, values: &[(&str, Constant)]) -> Option<Constraint> {
        let values = values
            .iter()
            .map(|(key, value)| ((*key).into(), value.clone()))
            .collect();
        Constraint::of(&Annotation {
            class: class.into(),
            values,
        })
    }

    #[test]
    fn knows_both_namespaces_and_no_look_alikes() {
        let size = constraint(
            "javax.validation.constraints.Size",
            &[("min", Constant::Integer(2))],
        )
        .unwrap();
        assert_eq!(size.written, "@Size(min = 2)");
        assert_eq!(
            [Literal::Null, Literal::text("a"), Literal::text("ab")].map(|v| size.allows(&v)),
            [true, false, true]
        );
        assert!(
            constraint("jakarta.inject.Inject", &[])
                .unwrap()
                .is_injected
        );
        assert!(constraint("org.jetbrains.annotations.NotNull", &[]).is_none());
        assert!(constraint(INJECTING[0], &[("required", Constant::Integer(0))]).is_none());
    }

    #[test]
    fn a_setting_of_zero_is_not_set_unless_that_is_its_default() {
        let setting = |text: &str| {
            constraint(CONFIGURING[0], &[("value", Constant::Text(text.into()))]).unwrap()
        };
        assert!(!setting("${page.size}").allows(&Literal::Int(0)));
        assert!(setting("${page.size:0}").allows(&Literal::Int(0)));
    }
}
