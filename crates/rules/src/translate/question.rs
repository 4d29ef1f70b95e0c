//! Closed questions to a class's comments. A run has found an edit that makes a failure vanish, so
//! all that is left to read is whether some sentence asks for that edit.

use super::Reader;
use crate::spec::{Claim, Relation, Rule};

/// Members go by their simple names, or `<init>`.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// The binary name of the class of the object on which the call fails.
    pub class: &'a str,
    pub call: &'a str,
    pub edit: Edit<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    /// This method is called on the same object first.
    CallFirst(&'a str),
    /// A method is first called on the argument at this index, which is an object of `class`.
    Prepare {
        argument: usize,
        class: &'a str,
        method: &'a str,
    },
    /// An earlier call of this method on the same object is left out. It may be the failing method.
    LeaveOut(&'a str),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The rule that asks for the edit.
    Demanded(Rule),
    /// The sentence says that the caller need not: "optional", "defaults to", "may be called at any
    /// time". The rule's claim is the order that it waives.
    Waived(Rule),
    Silent,
}

impl Reader {
    pub fn ask(&self, question: Question) -> Answer {
        let demands = |rule: &Rule| {
            let Claim::Order(order) = &rule.claim else {
                return false;
            };
            let (relation, argument, method) = match question.edit {
                Edit::CallFirst(method) => (Relation::After, None, method),
                Edit::Prepare {
                    argument, method, ..
                } => (Relation::After, Some(argument), method),
                Edit::LeaveOut(method) => (Relation::Before, None, method),
            };
            rule.member == question.call
                && (order.relation, order.argument) == (relation, argument)
                && order.other.iter().any(|other| other.name == method)
        };
        let rules = self.rules_of(question.class);
        rules
            .into_iter()
            .find(demands)
            .map_or(Answer::Silent, Answer::Demanded)
    }
}
