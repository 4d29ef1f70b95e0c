//! Nullness annotations, with the defaults that a method, a class, a package or a module sets.

use java::javadoc::{Class, Member, Sources, Type, is_primitive};

use crate::lexicon::{Words, code};
use crate::spec::{Claim, Condition, Term};

/// The claims that annotations make about a member, each with the words that a report can quote.
pub fn annotated(sources: &Sources, class: &Class, member: &Member) -> Vec<(Claim, String)> {
    let context = Context::of(sources, class, member);
    let mut claims = Vec::new();
    for (index, param) in member.params.iter().enumerate() {
        let Some(name) = context.annotation(&param.of_type, code::NON_NULL_PARAMETER_DEFAULTS)
        else {
            continue;
        };
        let claim = if code::NULLABLE.has(name) {
            Claim::AllowsNull(index)
        } else {
            Claim::Requires(Condition::not_null(Term::Argument(index)))
        };
        claims.push((claim, format!("@{name} applies to {}", param.name)));
    }
    if let Some(name) = context.annotation(&member.result, code::NON_NULL_RESULT_DEFAULTS)
        && !code::NULLABLE.has(name)
    {
        let claim = Claim::always(Condition::not_null(Term::Result));
        claims.push((claim, format!("@{name} applies to the result")));
    }
    claims
}

/// What the declarations around a member say.
struct Context<'a> {
    member: &'a Member,
    /// From the innermost scope outwards.
    annotations: Vec<String>,
    type_variables: Vec<String>,
}

impl<'a> Context<'a> {
    fn of(sources: &Sources, class: &Class, member: &'a Member) -> Self {
        let mut annotations = [&member.annotations[..], &class.annotations].concat();
        let own = member.type_variables.iter().chain(&class.type_variables);
        let mut type_variables: Vec<String> = own.map(|variable| variable.name.clone()).collect();
        for (at, _) in class.name.rmatch_indices('$') {
            if let Some(outer) = sources.class(&class.name[..at]) {
                annotations.extend_from_slice(&outer.annotations);
                type_variables.extend(
                    outer
                        .type_variables
                        .iter()
                        .map(|variable| variable.name.clone()),
                );
            }
        }
        for of_unit in sources.surrounding_annotations(class) {
            annotations.extend_from_slice(of_unit);
        }
        Context {
            member,
            annotations,
            type_variables,
        }
    }

    /// The annotation that tells whether a value of this type may be null. `own_defaults` are
    /// those that apply to its position alone.
    fn annotation<'b>(&'b self, of_type: &'b Type, own_defaults: Words) -> Option<&'b str> {
        if is_primitive(&of_type.name) {
            return None;
        }
        for name in &of_type.annotations {
            if code::UNSPECIFIED_NULLNESS.has(name) {
                return None;
            }
            if code::NULLABLE.has(name) || code::NON_NULL.has(name) {
                return Some(name);
            }
        }
        // A type variable may stand for a nullable type, and `equals` takes null whatever the
        // default.
        if self.type_variables.contains(&of_type.name)
            || self.member.name == "equals"
            || of_type.name == "Void"
        {
            return None;
        }
        for name in &self.annotations {
            if code::LIFTED_DEFAULTS.has(name) {
                return None;
            }
            if code::NON_NULL_DEFAULTS.has(name) || own_defaults.has(name) {
                return Some(name);
            }
        }
        None
    }
}
