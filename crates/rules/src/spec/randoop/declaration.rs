//! Writes conditions as the Java text that Randoop compiles.

use java::javadoc::is_primitive;

use crate::spec::{Comparison, Condition, Term};

/// What Java text needs to know about a member. Types are erased, as in `java.util.Map$Entry[]`.
pub struct Declaration {
    /// The name and type of each parameter.
    pub params: Vec<(String, String)>,
    pub result: String,
}

impl Declaration {
    pub(super) fn name(&self, index: usize) -> String {
        let name = &self.params[index].0;
        if name == "receiver" || name == "result" {
            format!("{name}Argument")
        } else {
            name.clone()
        }
    }

    fn type_of(&self, term: &Term) -> Option<&str> {
        match term {
            Term::Argument(index) => Some(&self.params.get(*index)?.1),
            Term::Result => Some(&self.result),
            _ => None,
        }
    }

    /// The alternatives of a guard that can be written. Each is enough by itself.
    pub(super) fn guard(&self, condition: &Condition) -> Option<String> {
        let Condition::Or(parts) = condition else {
            return self.java(condition);
        };
        let parts: Vec<_> = parts
            .iter()
            .filter(|part| self.java(part).is_some())
            .cloned()
            .collect();
        if parts.is_empty() {
            None
        } else {
            self.java(&Condition::any(parts))
        }
    }

    pub(super) fn java(&self, condition: &Condition) -> Option<String> {
        condition.render(&|term| self.term(term), &|atom| self.safe_atom(atom))
    }

    /// A condition that throws ends Randoop's run, so each reference is tested before it is
    /// followed.
    fn safe_atom(&self, atom: &Condition) -> Option<String> {
        let text = self.atom(atom)?;
        let mut tests = String::new();
        for reference in self.followed(atom) {
            tests += &format!("{} != null && ", self.term(reference)?);
        }
        if tests.is_empty() {
            Some(text)
        } else {
            Some(format!("({tests}{text})"))
        }
    }

    fn atom(&self, atom: &Condition) -> Option<String> {
        match atom {
            Condition::ContainsNull(of) => {
                let of_type = self.type_of(of)?;
                let list = if of_type.ends_with("[]") {
                    "java.util.Arrays.asList"
                } else if of_type.starts_with("java.util.") && !of_type.ends_with("Map") {
                    "new java.util.ArrayList<Object>"
                } else {
                    return None;
                };
                Some(format!("{list}({}).contains(null)", self.term(of)?))
            }
            Condition::Compare(left, Comparison::Equal, text @ Term::Text(_)) => {
                Some(format!("{}.equals({})", self.term(text)?, self.term(left)?))
            }
            Condition::Compare(left, Comparison::NotEqual, text @ Term::Text(_)) => Some(format!(
                "!{}.equals({})",
                self.term(text)?,
                self.term(left)?
            )),
            Condition::InstanceOf(of, class) => Some(format!(
                "{} instanceof {}",
                self.term(of)?,
                class.replace('$', ".")
            )),
            Condition::Compare(..)
            | Condition::Holds(_)
            | Condition::IsNaN(_)
            | Condition::IsInfinite(_) => atom.render(&|term| self.term(term), &|_| None),
            _ => None,
        }
    }

    /// The references that make the atom throw if they are null.
    fn followed<'a>(&self, atom: &'a Condition) -> Vec<&'a Term> {
        let is_of_elements = matches!(atom, Condition::ContainsNull(_));
        let mut followed: Vec<&Term> = Vec::new();
        for term in atom.terms() {
            match term {
                Term::Length(of) | Term::Observer { target: of, .. } => followed.push(of),
                _ if is_of_elements || self.type_of(term).is_some_and(is_boxed) => {
                    followed.push(term)
                }
                _ => {}
            }
        }
        followed.retain(|term| **term != Term::Receiver);
        followed.dedup();
        followed
    }

    fn term(&self, term: &Term) -> Option<String> {
        term.render(&|special| match special {
            Term::Argument(index) => self.params.get(*index).map(|_| self.name(*index)),
            Term::Length(of) => {
                let measure = match self.type_of(of)? {
                    array if array.ends_with("[]") => "length",
                    text if text.starts_with("java.lang.") => "length()",
                    _ => "size()",
                };
                Some(format!("{}.{measure}", self.term(of)?))
            }
            _ => None,
        })
    }
}

fn is_boxed(name: &str) -> bool {
    name.strip_prefix("java.lang.").is_some_and(|name| {
        matches!(name, "Integer" | "Character") || is_primitive(&name.to_lowercase())
    })
}
