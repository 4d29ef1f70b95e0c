//! Which rules of an overridden method hold for the override, by Javadoc's own rules of
//! inheritance.

use std::collections::HashMap;
use std::sync::Arc;

use java::javadoc::{Comment, Member, simple_name};

use super::class::{self, access};
use super::family::Family;
use crate::spec::{Claim, Kind, Origin, Rule, Term};

/// The rules that the members of `family`'s class take over. `stated_by` gives a supertype's own
/// rules.
pub fn inherited(family: &Family, stated_by: impl Fn(usize) -> Arc<Vec<Rule>>) -> Vec<Rule> {
    let class = family.class();
    let mut rules = Vec::new();
    let mut stated = HashMap::new();
    for member in &class.members {
        // The comments from the member's own upwards. A rule passes if each of those below it
        // leaves its part open.
        let mut below = vec![(member, comment_of(member))];
        for (position, supertype) in family.classes.iter().enumerate().skip(1) {
            let Some(overridden) = family.overridden_in(position, member) else {
                continue;
            };
            let own = stated
                .entry(position)
                .or_insert_with(|| by_member(stated_by(position).iter().cloned()));
            for rule in own.get(&overridden.name).into_iter().flatten() {
                let passes = |(member, comment): &(&Member, _)| is_left_open(rule, member, comment);
                if rule.params != overridden.param_types() || !below.iter().all(passes) {
                    continue;
                }
                let inherited_from = Some(supertype.name.clone());
                rules.push(Rule {
                    class: class.name.clone(),
                    params: member.param_types(),
                    access: access(member),
                    inherited_from,
                    ..rule.clone()
                });
            }
            below.push((overridden, comment_of(overridden)));
        }
    }
    rules
}

pub fn by_member(rules: impl Iterator<Item = Rule>) -> HashMap<String, Vec<Rule>> {
    let mut groups = HashMap::<String, Vec<Rule>>::new();
    for rule in rules {
        groups.entry(rule.member.clone()).or_default().push(rule);
    }
    groups
}

fn comment_of(member: &Member) -> Option<Comment> {
    member.doc.as_ref().map(Comment::read)
}

fn is_left_open(rule: &Rule, member: &Member, comment: &Option<Comment>) -> bool {
    // "Always false" tells what this implementation does, which is why it is overridden.
    if rule.claim.fixes_result() {
        return false;
    }
    // An example runs the code that it names, and no override.
    if rule.claim.kind() == Kind::Example {
        return false;
    }
    // Annotations are not inherited.
    let Some(comment) = comment else {
        return rule.origin != Origin::Annotation;
    };
    match rule.origin {
        Origin::Class => true,
        Origin::Description => comment.description.is_open(),
        Origin::Return => {
            comment.result.is_open() && comment.description.is_open() || comment.result.inherits
        }
        Origin::Param => {
            let name = argument_of(&rule.claim)
                .and_then(|index| member.params.get(index))
                .map(|param| &param.name);
            comment
                .params
                .iter()
                .all(|(tagged, tag)| Some(tagged) != name || tag.is_open())
        }
        Origin::Throws => {
            let exception = simple_name(class::exception_in(&rule.sentence));
            let mut tags = comment
                .throws
                .iter()
                .filter(|(name, _)| simple_name(name) == exception)
                .peekable();
            let is_declared = member
                .exceptions
                .iter()
                .any(|name| simple_name(name) == exception);
            if tags.peek().is_some() {
                tags.any(|(_, tag)| tag.inherits)
            } else {
                is_declared || comment.description.is_open()
            }
        }
        Origin::Annotation | Origin::User => false,
    }
}

/// The argument that the claim of a `@param` tag is about.
fn argument_of(claim: &Claim) -> Option<usize> {
    match claim {
        Claim::AllowsNull(index) => Some(*index),
        Claim::Order(order) => order.argument,
        Claim::Keeps { promise, .. } => promise.argument(),
        Claim::Requires(condition) => condition.terms().into_iter().find_map(|term| match term {
            Term::Argument(index) => Some(*index),
            _ => None,
        }),
        _ => None,
    }
}
