//! What makes two failures one finding.
//!
//! A finding's id is a hash of its cause's key, and users store decisions under that id. So the
//! keys are a stored format: they stay as they are spelled here, however a finding comes to be
//! worded.

use std::cmp::Ordering;
use std::fmt;

use java::api::{Member, Name};

use super::checks::Law;

/// A method, with all its overloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Method {
    pub class: Name,
    pub name: Name,
}

impl Method {
    pub fn of(member: &Member) -> Self {
        Self {
            class: member.owner,
            name: member.name,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.class, self.name)
    }
}

/// The same for all failures of one cause, whatever leads to them and on whichever line they are.
#[derive(Clone, Debug)]
pub enum Cause {
    /// An exception of this class or family, from the innermost method outside the JDK.
    Exception { class: Name, site: Method },
    /// The method that holds the loop.
    Hang(Method),
    /// Whatever fails after this call has finished with its object.
    UseAfter(Method),
    /// The method that declares the law returns, or throws, against it.
    Broken { law: Law, by: Method },
    /// One guard that throws the wrong type is one cause, however many comments describe it.
    WrongException {
        law: Law,
        declarer: Name,
        instead: Box<Cause>,
    },
    /// The state of this class's objects is broken, whichever call has broken it.
    State { law: Law, class: Name },
    /// It has its own id, since the same place can fail for a bug as well.
    Misuse {
        rule_of: Method,
        failure: Box<Cause>,
    },
    /// A test's own assertion about this call.
    Assertion(Method),
    /// An exception that is the right answer.
    Expected { class: Name, by: Method },
}

impl Cause {
    pub fn key(&self) -> String {
        match self {
            Self::Exception { class, site } => format!("{class} {site}"),
            Self::Hang(method) => format!("hang {method}"),
            Self::UseAfter(method) => format!("use after {method}"),
            Self::Broken { law, by } => format!("{} {by}", law.key()),
            Self::WrongException {
                law,
                declarer,
                instead,
            } => format!("{} {declarer} {}", law.key(), instead.key()),
            Self::State { law, class } => format!("state {class} {}", law.key()),
            Self::Misuse { rule_of, failure } => format!("misuse of {rule_of}: {}", failure.key()),
            Self::Assertion(method) => format!("assertion {method}"),
            Self::Expected { class, by } => format!("expected {class} {by}"),
        }
    }

    pub fn id(&self) -> String {
        format!(
            "{:010x}",
            xxhash_rust::xxh3::xxh3_64(self.key().as_bytes()) >> 24
        )
    }
}

/// Causes with one key are one: a broken ordering is one bug, whichever of its laws shows it.
impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Cause {}

impl PartialOrd for Cause {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Cause {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oracle::checks::OrderLaw;

    fn method(class: &str, name: &str) -> Method {
        Method {
            class: class.into(),
            name: name.into(),
        }
    }

    #[test]
    fn the_keys_are_those_of_format_1() {
        let thrown = Cause::Exception {
            class: "java.lang.ArithmeticException".into(),
            site: method("p.Tab", "mean"),
        };
        let throws = Law::Throws("IllegalStateException".into());
        let causes = [
            thrown.clone(),
            Cause::Misuse {
                rule_of: method("p.Tab", "open"),
                failure: Box::new(thrown.clone()),
            },
            Cause::WrongException {
                law: throws,
                declarer: "p.Base".into(),
                instead: Box::new(thrown),
            },
            Cause::Broken {
                law: Law::Order(OrderLaw::Transitive),
                by: method("p.Tab", "compareTo"),
            },
            Cause::State {
                law: Law::SizeMatchesArray,
                class: "p.Bag".into(),
            },
            Cause::State {
                law: Law::Invariant("isSound"),
                class: "p.Bag".into(),
            },
        ];
        let keys = [
            "java.lang.ArithmeticException p.Tab.mean",
            "misuse of p.Tab.open: java.lang.ArithmeticException p.Tab.mean",
            "does not throw the documented IllegalStateException p.Base java.lang.ArithmeticException p.Tab.mean",
            "ordering p.Tab.compareTo",
            "state p.Bag size",
            "state p.Bag isSound",
        ];
        assert_eq!(causes.map(|cause| cause.key()), keys);
    }

    #[test]
    fn the_laws_of_one_ordering_share_a_cause() {
        let broken = |law| Cause::Broken {
            law: Law::Order(law),
            by: method("p.Tab", "compareTo"),
        };
        assert_eq!(broken(OrderLaw::Transitive), broken(OrderLaw::ChangesSign));
    }
}
