//! Reads what the JVM says was null: `because "this.text" is null`.

use model::exec::Thrown;

#[derive(Debug, PartialEq)]
pub enum NullSource<'t> {
    /// `holder` is `this`, the class of a static field, or the way to another object.
    Field { holder: &'t str, name: &'t str },
    /// What the method of this name has returned.
    Result(&'t str),
}

impl<'t> NullSource<'t> {
    /// `None` for a variable or an element, and for any other exception.
    pub fn of(thrown: &'t Thrown) -> Option<Self> {
        Self::in_message(thrown.message.as_deref()?)
    }

    fn in_message(message: &'t str) -> Option<Self> {
        let (_, path) = message.strip_suffix("\" is null")?.rsplit_once('"')?;
        if let Some(call) = path.strip_suffix(')') {
            let (method, _) = call.rsplit_once('(')?;
            return Some(Self::Result(method.rsplit('.').next()?));
        }
        let (holder, name) = path.rsplit_once('.')?;
        (!name.ends_with(']')).then_some(Self::Field { holder, name })
    }
}

/// Whether the null, or any other value in the message, was reached through a field of `this`.
pub fn is_own_state(thrown: &Thrown) -> bool {
    thrown.text().contains("\"this.")
}

#[cfg(test)]
mod tests {
    use super::NullSource::{self, Field, Result};

    #[test]
    fn a_message_names_a_field_or_a_method() {
        let message = |culprit| format!("Cannot invoke \"A.f()\" because {culprit} is null");
        let field = |holder, name| Some(Field { holder, name });
        for (culprit, source) in [
            ("\"this.text\"", field("this", "text")),
            ("\"p.Tally.names\"", field("p.Tally", "names")),
            ("\"this.rows[0]\"", None),
            ("\"<local1>\"", None),
            (
                "the return value of \"p.Map.get(java.lang.Object)\"",
                Some(Result("get")),
            ),
        ] {
            assert_eq!(NullSource::in_message(&message(culprit)), source);
        }
    }
}
