//! One run of a sequence, with all that is known about it.

use std::rc::Rc;

use java::api::{Member, Name, simple_name};
use model::exec::{Outcome, Thrown};
use model::sequence::{Literal, Sequence};
use rules::spec::Rule;

use super::cause::Method;
use super::checks::{Documented, Inspection};
use super::exceptions::{NULL_POINTER, is_named, is_on_purpose};
use super::protocol::{self, Broken};
use super::rulebook::{Rulebook, allowing_null};

/// A comment that lists one of these with no condition that we can evaluate explains nothing.
const CATCH_ALLS: &[&str] = &["Throwable", "Exception", "RuntimeException", "Error"];

pub struct Case<'c> {
    pub rules: &'c Rulebook<'c>,
    pub sequence: &'c Sequence,
    pub outcome: &'c Outcome,
    pub inspection: &'c Inspection,
    pub inspected: &'c Outcome,
    pub broken: &'c [Broken],
    /// Of the last call.
    pub class: Name,
    pub member: &'static Member,
}

impl Case<'_> {
    /// The method of the last call, in the class of its receiver.
    pub fn called(&self) -> Method {
        Method {
            class: self.class,
            name: self.member.name,
        }
    }

    /// The class whose code runs for the last call.
    pub fn implementer(&self) -> Name {
        self.rules.declarations(self.class, self.member)[0].owner
    }

    /// If the last call failed inside an object that the test passed in: its class, and the method
    /// entered.
    pub fn failing_argument(&self) -> Option<(Name, Option<&'static Member>)> {
        let (object, member) = protocol::passed_in_call(self.rules, self.sequence, self.outcome)?;
        Some((self.outcome.object(object)?.class, member))
    }

    /// The statement and the position of each null.
    pub fn nulls(&self) -> impl Iterator<Item = (usize, usize)> {
        let nulls = self
            .sequence
            .literals()
            .filter(|(.., literal)| **literal == Literal::Null);
        nulls.map(|(index, position, _)| (index, position))
    }

    /// The rule that allows the null in this place.
    pub fn allowance(&self, (index, position): (usize, usize)) -> Option<Rc<Rule>> {
        let argument = position.checked_sub(usize::from(self.sequence[index].op.has_receiver()))?;
        let rules = self.rules.of_statement(self.sequence, self.outcome, index);
        allowing_null(&rules, argument)
    }

    /// Whether there is a null that no comment allows. `equals` has to take one.
    pub fn has_doubtful_null(&self) -> bool {
        let is_equals = self.member.name == "equals" && self.member.parameters.len() == 1;
        let is_for_equals =
            |(index, _): (usize, usize)| is_equals && index == self.sequence.last_index();
        self.nulls()
            .any(|place| !is_for_equals(place) && self.allowance(place).is_none())
    }

    /// The `@throws` tag that explains the exception: one whose condition holds, or else one whose
    /// condition may.
    pub fn tag_for(&self, thrown: &Thrown) -> Option<Rc<Rule>> {
        let mut tags = self
            .inspection
            .documented
            .iter()
            .filter(|tag| is_named(self.rules, thrown.class, &tag.exception));
        let truth = |tag: &Documented| self.inspected.holds(&tag.condition);
        let may_apply = |tag: &&Documented| {
            let lacks_its_null = thrown.class == NULL_POINTER && !self.has_doubtful_null();
            let is_vague = CATCH_ALLS.contains(&simple_name(&tag.exception)) || lacks_its_null;
            truth(tag).is_none() && (!is_vague || is_on_purpose(self.rules, thrown))
        };
        let tag = tags
            .clone()
            .find(|tag| truth(tag) == Some(true))
            .or_else(|| tags.find(may_apply))?;
        Some(tag.bound.rule.clone())
    }
}
