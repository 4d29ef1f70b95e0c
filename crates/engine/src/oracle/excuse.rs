//! Finds what makes an exception no bug: a comment, a refusal, a null, or an object of the test's
//! own.

use std::rc::Rc;

use java::api::{Member, simple_name};
use model::exec::{Taint, Thrown};
use model::sequence::{Arg, Literal};
use rules::spec::{Claim, Rule};

use super::assess::{Case, Standing, is_named};
use super::blame::{self, NULL_POINTER, OUT_OF_BOUNDS};
use super::inspection::Documented;
use super::protocol;

/// A comment that lists one of these with no condition that we can evaluate explains nothing.
const CATCH_ALLS: &[&str] = &["Throwable", "Exception", "RuntimeException", "Error"];

impl Case<'_> {
    /// For each null in the sequence, the rule that allows it.
    pub(super) fn null_allowances(&self) -> Vec<Option<Rc<Rule>>> {
        self.nulls().map(|place| self.allowance(place)).collect()
    }

    pub(super) fn nulls(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sequence
            .literals()
            .filter(|(.., literal)| **literal == Literal::Null)
            .map(|(index, position, _)| (index, position))
    }

    pub(super) fn allowance(&self, (index, position): (usize, usize)) -> Option<Rc<Rule>> {
        let argument = position.checked_sub(usize::from(self.sequence[index].op.has_receiver()))?;
        let rules = self.rules.of_statement(self.sequence, self.outcome, index);
        let allows = rules
            .iter()
            .find(|bound| bound.is_promise && bound.rule.claim == Claim::AllowsNull(argument));
        allows.map(|bound| bound.rule.clone())
    }

    pub(super) fn excuse(&self, thrown: &Thrown) -> Option<Standing> {
        let catalog = self.rules.catalog;
        let allowances = self.null_allowances();
        let is_null_pointer = thrown.class == NULL_POINTER;
        let has_doubtful_null = allowances.iter().any(Option::is_none)
            && (self.member.name.as_str(), self.member.parameters.len()) != ("equals", 1)
            || self.nulls().any(|place| {
                place.0 < self.sequence.last_index() && self.allowance(place).is_none()
            });
        let tags = self
            .inspection
            .documented
            .iter()
            .filter(|tag| is_named(self.rules, thrown.class, &tag.exception));
        let truth = |tag: &Documented| self.inspected.holds(&tag.condition);
        let may_apply = |tag: &&Documented| {
            let is_vague = CATCH_ALLS.contains(&simple_name(&tag.exception))
                || (is_null_pointer && !has_doubtful_null);
            truth(tag).is_none() && (!is_vague || blame::is_on_purpose(self.rules, thrown))
        };
        let documented = tags
            .clone()
            .find(|tag| truth(tag) == Some(true))
            .or_else(|| tags.clone().find(may_apply));
        let explained_by = documented.map(|tag| tag.bound.rule.clone());
        let is_checked = catalog.is_subclass(thrown.class, "java.lang.Exception")
            && !catalog.is_subclass(thrown.class, "java.lang.RuntimeException");
        let refuses_allowed_null = is_null_pointer && !allowances.is_empty() && !has_doubtful_null;
        // The subject hands the call on to one of the JDK's objects, whose refusal is the
        // interface's own.
        let entered = thrown.frames.iter().take_while(|frame| frame.is_jdk).last();
        let is_handed_on = entered.is_some_and(|frame| frame.method == self.member.name)
            && self.is_refusal_of_state(thrown);
        let is_refusal =
            (blame::is_on_purpose(self.rules, thrown) || is_handed_on) && !refuses_allowed_null;
        let passed_in = protocol::passed_in_call(self.rules, self.sequence, self.outcome);
        if explained_by.is_some()
            || is_checked
            || is_refusal
            || passed_in.is_some_and(|call| self.is_documented_inside(call, thrown))
        {
            let explained_by =
                explained_by.or_else(|| self.broken.last().map(|broken| broken.rule.clone()));
            // What the file system or the machine refuses here, it may allow elsewhere.
            let is_intended = !self.outcome.is_tainted(Taint::ENVIRONMENT);
            return Some(Standing::Expected {
                explained_by,
                is_intended,
            });
        }
        if has_doubtful_null {
            return Some(if is_null_pointer {
                Standing::Expected {
                    explained_by: None,
                    is_intended: false,
                }
            } else {
                Standing::Blameless
            });
        }
        let is_deeper = thrown.frames.first().is_some_and(|frame| frame.is_jdk)
            || thrown.class == "java.lang.NegativeArraySizeException";
        let is_refused_deeper = is_deeper
            && self.broken.is_empty()
            && blame::names_passed_value(catalog, self.sequence, thrown);
        let is_jdk_objects_own = passed_in.is_some_and(|(object, _)| {
            let class = self.outcome.object(object).map(|object| object.class);
            class.is_some_and(|class| !self.rules.is_examined(class))
                && (self.is_refusal_of_state(thrown) || self.is_refusal_of_argument(thrown))
        });
        (is_refused_deeper || is_jdk_objects_own || self.outcome.is_tainted(Taint::ENVIRONMENT))
            .then_some(Standing::Blameless)
    }

    /// An immutable list, a spent iterator or a full buffer of the test's own says no.
    fn is_refusal_of_state(&self, thrown: &Thrown) -> bool {
        let refusals = [
            "java.lang.UnsupportedOperationException",
            "java.lang.IllegalStateException",
            "java.lang.IllegalArgumentException",
            "java.util.NoSuchElementException",
            "java.nio.BufferOverflowException",
            "java.nio.BufferUnderflowException",
        ];
        refusals
            .iter()
            .any(|class| self.rules.catalog.is_subclass(thrown.class, class))
    }

    /// A map of the test's own takes no null, or its buffer does not have the index that it passed.
    fn is_refusal_of_argument(&self, thrown: &Thrown) -> bool {
        let arguments = self.sequence[self.sequence.last_index()].arguments();
        let has_index = arguments
            .iter()
            .any(|arg| matches!(arg, Arg::Literal(Literal::Int(_))));
        (thrown.class == NULL_POINTER && self.sequence.has_null())
            || (thrown.class == OUT_OF_BOUNDS && thrown.message.is_none() && has_index)
    }

    fn is_documented_inside(
        &self,
        (object, member): (usize, Option<&'static Member>),
        thrown: &Thrown,
    ) -> bool {
        let rules = self
            .outcome
            .object(object)
            .zip(member)
            .map(|(object, member)| self.rules.of_call(object.class, member));
        let lists = |claim: &Claim| matches!(claim, Claim::Throws { exception, .. } if is_named(self.rules, thrown.class, exception));
        thrown.class != NULL_POINTER
            && rules.is_some_and(|rules| rules.iter().any(|bound| lists(&bound.rule.claim)))
    }
}
