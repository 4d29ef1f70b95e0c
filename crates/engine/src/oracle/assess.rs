//! Runs one sequence, and goes down the table of verdicts in `docs/verdicts.md` as far as one run
//! can tell.

use std::rc::Rc;

use java::api::{Member, Name, Type, simple_name};
use model::exec::{Ending, Executor, Frame, Hazard, Mode, Outcome, Taint, Thrown};
use model::sequence::{
    Action, Arg, Assertion, Expr, MOST_STATEMENTS, Sequence, TestCase, Treatment,
};
use rules::spec::Rule;

use super::blame::{self, BAD_FORMAT, NULL_POINTER, OUT_OF_BOUNDS, STACK_OVERFLOW};
use super::constraints;
use super::inspection::{Check, Demand, Documented, Inspection};
use super::protocol::{self, Broken};
use super::rulebook::Rulebook;

/// Which subclass of these is thrown depends on the input, and not on the cause.
const FAMILIES: &[&str] = &[OUT_OF_BOUNDS, BAD_FORMAT];

pub struct Assessment {
    pub standing: Standing,
    pub broken: Vec<Broken>,
    /// Of the plain sequence, in detail.
    pub outcome: Outcome,
}

pub enum Standing {
    /// The sequence does not get to its last call, or that call does something that no test may.
    Unusable,
    Returned,
    Expected {
        explained_by: Option<Rc<Rule>>,
        /// False for an accident, such as a null that nothing checks: mending it must not fail a
        /// test.
        is_intended: bool,
    },
    /// It fails, but no maintainer would mend that.
    Blameless,
    Faulty(Vec<Fault>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Exception,
    /// Fuel, time or memory ran out.
    Exhaustion(Hazard),
    /// A contract or a promise. No broken rule excuses it.
    Violation,
}

#[derive(Clone)]
pub struct Fault {
    pub kind: FaultKind,
    /// The same for all failures of one cause, whatever leads to them and on whichever line they
    /// are.
    pub cause: String,
    pub class: Name,
    pub member: Name,
    pub thrown: Option<Thrown>,
    pub reason: String,
    pub rule: Option<Rc<Rule>>,
    /// From 0 to 100.
    pub confidence: u8,
    /// Fails as long as the fault is there.
    pub test: TestCase,
}

impl Assessment {
    pub fn faults(&self) -> &[Fault] {
        match &self.standing {
            Standing::Faulty(faults) => faults,
            _ => &[],
        }
    }
}

/// How a sentence names a member.
pub fn label(member: &str) -> String {
    if member == "<init>" {
        "the constructor".into()
    } else {
        format!("{member}()")
    }
}

/// The innermost frame outside the JDK.
pub fn site_of(thrown: &Thrown) -> Option<&Frame> {
    let mut own = thrown.frames.iter().filter(|frame| !frame.is_jdk);
    if thrown.class == STACK_OVERFLOW {
        // Where the stack runs out is chance. The methods that recur are not.
        let repeats =
            |frame: &&Frame| thrown.frames.iter().filter(|other| other == frame).count() > 2;
        return thrown
            .frames
            .iter()
            .filter(repeats)
            .min_by_key(|frame| (frame.is_jdk, frame.class, frame.method, frame.line));
    }
    own.next().or(thrown.frames.first())
}

pub fn assess(rules: &Rulebook, executor: &mut dyn Executor, sequence: &Sequence) -> Assessment {
    let outcome = executor.run_one(sequence, Mode::DETAILED);
    let last = sequence.last_index();
    let Some(member) = sequence[last]
        .op
        .member()
        .filter(|_| outcome.returned() >= last)
    else {
        let standing = if outcome.returned() > last {
            Standing::Returned
        } else {
            Standing::Unusable
        };
        return Assessment {
            standing,
            broken: Vec::new(),
            outcome,
        };
    };
    let inspection = Inspection::new(rules, sequence, &outcome);
    let has_observers = (sequence.len() + 1..=MOST_STATEMENTS).contains(&inspection.sequence.len());
    let inspected = if has_observers {
        executor.run_one(&inspection.sequence, Mode::DETAILED)
    } else {
        outcome.clone()
    };
    inspection.note_undecided(rules, &inspected);
    let mut broken = protocol::broken_order(rules, sequence, &outcome);
    broken.extend(inspection.broken_conditions(&inspected));
    let class = rules
        .class_at(sequence, &outcome, last)
        .unwrap_or(member.owner);
    let standing_with = |broken: &[Broken]| {
        let (outcome, inspection, inspected) = (&outcome, &inspection, &inspected);
        Case {
            rules,
            sequence,
            outcome,
            inspection,
            inspected,
            broken,
            class,
            member,
        }
        .standing()
    };
    let mut standing = standing_with(&broken);
    // An invalid object is a fair input as long as nothing goes wrong, since some code is there to
    // check it.
    if matches!(standing, Standing::Faulty(_)) {
        let unmet = constraints::unmet(rules, executor, sequence, &outcome);
        if !unmet.is_empty() {
            broken.extend(unmet);
            standing = standing_with(&broken);
        }
    }
    Assessment {
        standing,
        broken,
        outcome,
    }
}

/// Whether the check failed in this run of the inspection.
pub fn is_violated(
    rules: &Rulebook,
    inspection: &Inspection,
    check: &Check,
    run: &Outcome,
) -> bool {
    let ending = run.ending(inspection.call());
    let may_apply = |tag: &Documented, thrown: &Thrown| {
        run.holds(&tag.condition) != Some(false) && is_named(rules, thrown.class, &tag.exception)
    };
    run.holds(&check.given) == Some(true)
        && run.holds(&check.premise) == Some(true)
        && match (&check.demand, ending) {
            (Demand::Holds(property), Ending::Returned(_)) => run.holds(property) == Some(false),
            (Demand::Returns(observer), Ending::Returned(_)) => run.thrown(*observer).is_some(),
            (Demand::Throws(_), Ending::Returned(_)) => true,
            (Demand::Throws(wanted), Ending::Threw(thrown)) => {
                // Where several conditions hold, or cannot be evaluated, any of their types is
                // right.
                !is_named(rules, thrown.class, wanted)
                    && (check.rule.is_none()
                        || !inspection
                            .documented
                            .iter()
                            .any(|tag| may_apply(tag, thrown)))
            }
            (Demand::NeverThrows(class), Ending::Threw(thrown)) => {
                // An iterator that parses may say that its input can be malformed.
                let is_announced = |tag: &Documented| {
                    tag.bound.rule.inherited_from.is_none()
                        && rules.is_examined(tag.bound.rule.class.as_str().into())
                        && !["NoSuchElementException", "IllegalStateException"]
                            .contains(&simple_name(&tag.exception))
                        && may_apply(tag, thrown)
                };
                rules.catalog.is_subclass(thrown.class, class)
                    && !inspection.documented.iter().any(is_announced)
            }
            _ => false,
        }
}

/// Whether the class is, or extends, the one that a comment names, perhaps without its package.
pub(super) fn is_named(rules: &Rulebook, class: Name, written: &str) -> bool {
    supertype_named(rules, class, written).is_some()
}

fn supertype_named(rules: &Rulebook, class: Name, written: &str) -> Option<Type> {
    let supertypes = rules.catalog.api.supertypes(Type::named(&class));
    supertypes
        .into_iter()
        .find(|ty| ty.simple_name() == simple_name(written))
}

/// One run of a sequence, with all that is known about it.
pub(super) struct Case<'c> {
    pub rules: &'c Rulebook<'c>,
    pub sequence: &'c Sequence,
    pub outcome: &'c Outcome,
    pub inspection: &'c Inspection,
    pub inspected: &'c Outcome,
    pub broken: &'c [Broken],
    pub class: Name,
    pub member: &'static Member,
}

impl Case<'_> {
    fn standing(&self) -> Standing {
        let is_own_fault =
            |thrown| blame::is_own_fault(self.rules.catalog, self.sequence, self.outcome, thrown);
        match self.outcome.ending(self.sequence.last_index()) {
            Ending::Threw(_) | Ending::Stopped(..)
                if !self.rules.is_examined(self.class)
                    && !self.rules.is_examined(self.member.owner) =>
            {
                Standing::Blameless
            }
            Ending::Threw(thrown)
                if self
                    .rules
                    .catalog
                    .treatment(thrown.class, self.sequence)
                    .is_some() =>
            {
                match (
                    self.excuse(thrown),
                    self.rules.catalog.treatment(thrown.class, self.sequence),
                ) {
                    (
                        Some(
                            documented @ Standing::Expected {
                                explained_by: Some(_),
                                ..
                            },
                        ),
                        _,
                    ) => documented,
                    (_, Some(Treatment::Error)) => Standing::Faulty(vec![self.exception(thrown)]),
                    (_, Some(Treatment::Expected)) => Standing::Expected {
                        explained_by: None,
                        is_intended: true,
                    },
                    _ => Standing::Blameless,
                }
            }
            Ending::Returned(_) => match self.violations() {
                faults if faults.is_empty() || is_own_fault(None) => Standing::Returned,
                faults => Standing::Faulty(faults),
            },
            Ending::Threw(thrown) if is_own_fault(Some(thrown)) => match self.excuse(thrown) {
                Some(
                    refusal @ Standing::Expected {
                        is_intended: true, ..
                    },
                ) => refusal,
                _ => Standing::Blameless,
            },
            Ending::Threw(thrown) => match self.violations() {
                faults if faults.is_empty() => self
                    .excuse(thrown)
                    .unwrap_or_else(|| Standing::Faulty(vec![self.exception(thrown)])),
                faults => Standing::Faulty(faults.into_iter().take(1).collect()),
            },
            // A method of the JDK's that drains an endless stream or iterator does as it is told.
            Ending::Stopped(hazard, _)
                if hazard.is_exhaustion()
                    && (is_own_fault(None) || !self.rules.is_examined(self.implementer())) =>
            {
                Standing::Blameless
            }
            Ending::Stopped(..) if self.outcome.is_tainted(Taint::ENVIRONMENT) => {
                Standing::Unusable
            }
            Ending::Stopped(hazard, _) if hazard.is_exhaustion() => {
                Standing::Faulty(vec![self.exhaustion(*hazard)])
            }
            Ending::Stopped(..) | Ending::Skipped => Standing::Unusable,
        }
    }

    /// The class whose code runs for the last call.
    fn implementer(&self) -> Name {
        self.rules.declarations(self.class, self.member)[0].owner
    }

    fn fault(&self, kind: FaultKind, cause: String, reason: String, confidence: u8) -> Fault {
        let (class, member, test) = (
            self.class,
            self.member.name,
            TestCase::of(self.sequence.clone()),
        );
        Fault {
            kind,
            cause,
            class,
            member,
            thrown: None,
            reason,
            rule: None,
            confidence,
            test,
        }
    }

    fn exhaustion(&self, hazard: Hazard) -> Fault {
        let cause = format!("hang {}.{}", self.implementer(), self.member.name);
        let what = if hazard == Hazard::Memory {
            "runs out of memory"
        } else {
            "does not return"
        };
        let mut fault = self.fault(
            FaultKind::Exhaustion(hazard),
            cause,
            format!("{} {what}", label(&self.member.name)),
            70,
        );
        fault.test.has_timeout = true;
        fault
    }

    fn exception(&self, thrown: &Thrown) -> Fault {
        let catalog = self.rules.catalog;
        let site = site_of(thrown).map_or(format!("{}.{}", self.class, self.member.name), |site| {
            // A lambda's number changes whenever another is added before it.
            format!(
                "{}.{}",
                site.class,
                site.method
                    .trim_end_matches(|letter: char| letter.is_ascii_digit())
            )
        });
        let is_in_jdk = thrown.frames.first().is_some_and(|frame| frame.is_jdk);
        let confidence = match () {
            _ if catalog.is_subclass(thrown.class, "java.lang.AssertionError") => 80,
            _ if blame::names_passed_value(catalog, self.sequence, thrown) => 20,
            _ if is_in_jdk && !catalog.is_subclass(thrown.class, OUT_OF_BOUNDS) => 40,
            _ => 65,
        };
        let allowing = self
            .null_allowances()
            .into_iter()
            .flatten()
            .next()
            .filter(|_| thrown.class == NULL_POINTER);
        let passed_in = protocol::passed_in_call(self.rules, self.sequence, self.outcome)
            .and_then(|(object, member)| Some((self.outcome.object(object)?.class, member?.name)))
            .filter(|(class, _)| self.rules.is_examined(*class));
        let (class, member) = passed_in.unwrap_or((self.class, self.member.name));
        let mut reason = format!("{} throws {}", label(&member), simple_name(&thrown.class));
        reason += if allowing.is_some() {
            " for a null that its comment allows"
        } else {
            ", which nothing documents"
        };
        // A null that an earlier call allowed may only mean "not yet".
        let is_given_null = self
            .nulls()
            .any(|(index, _)| index == self.sequence.last_index());
        let confidence = match allowing {
            Some(_) if is_given_null => 80,
            Some(_) => 50,
            None => confidence,
        };
        let family = FAMILIES
            .iter()
            .copied()
            .find(|family| catalog.is_subclass(thrown.class, family));
        let cause = format!("{} {site}", family.unwrap_or(&thrown.class));
        let fault = self.fault(FaultKind::Exception, cause, reason, confidence);
        Fault {
            class,
            member,
            thrown: Some(thrown.clone()),
            rule: allowing,
            ..fault
        }
    }

    fn violations(&self) -> Vec<Fault> {
        let checks = self.inspection.checks.iter();
        let violated = checks.filter(|check| {
            is_violated(self.rules, self.inspection, check, self.inspected) && self.binds(check)
        });
        violated.filter_map(|check| self.violation(check)).collect()
    }

    /// Whether the sequence has given the subject a fair chance to meet the check.
    fn binds(&self, check: &Check) -> bool {
        let thrown = self.inspected.thrown(self.inspection.call());
        let is_documented_throw = check.rule.is_some() && matches!(check.demand, Demand::Throws(_));
        // Even a null that is allowed may end the call before it looks at its other arguments.
        let mut doubtful = self
            .nulls()
            .filter(|place| is_documented_throw || self.allowance(*place).is_none());
        // A promise about a null needs that null, but no other.
        let has_other_null = match check.given.is_about_null() {
            true => doubtful.nth(1).is_some(),
            false => doubtful.next().is_some(),
        };
        let is_inherited = check
            .rule
            .as_ref()
            .is_none_or(|rule| rule.inherited_from.is_some() || rule.class != *self.implementer());
        let is_other_refusal = thrown.is_some_and(|thrown| {
            let is_unsupported = self
                .rules
                .catalog
                .is_subclass(thrown.class, "java.lang.UnsupportedOperationException");
            let is_inside_argument =
                protocol::passed_in_call(self.rules, self.sequence, self.outcome).is_some_and(
                    |(object, _)| {
                        self.outcome
                            .object(object)
                            .is_some_and(|object| self.rules.is_examined(object.class))
                    },
                );
            let is_refusal = blame::is_on_purpose(self.rules, thrown);
            is_unsupported
                || blame::is_bad_template(self.rules.catalog, self.sequence, thrown)
                || (is_inside_argument && is_refusal)
                || (is_documented_throw && is_inherited && is_refusal)
        });
        let has_stub = self
            .sequence
            .iter()
            .any(|statement| matches!(statement.op.action, Action::Stub(_)));
        let is_luck = self.inspected.is_tainted(
            Taint::ENVIRONMENT
                | if is_documented_throw {
                    0
                } else {
                    Taint::CLOCK | Taint::RANDOM
                },
        );
        let is_misuse = !is_documented_throw && !self.broken.is_empty();
        !(is_misuse
            || has_other_null
            || is_other_refusal
            || is_luck
            || (has_stub && thrown.is_some()))
    }

    fn violation(&self, check: &Check) -> Option<Fault> {
        let call = self.inspection.call();
        let thrown = self.inspected.thrown(call);
        let mut assertions: Vec<Assertion> = match &check.given {
            Expr::And(parts) if check.rule.is_none() => parts.clone(),
            given @ (Expr::Value(Arg::Var(_)) | Expr::Not(_)) if check.rule.is_none() => {
                vec![given.clone()]
            }
            _ => Vec::new(),
        }
        .into_iter()
        .map(Assertion::Holds)
        .collect();
        let mut sequence = self.inspection.sequence.clone();
        match &check.demand {
            Demand::Holds(property) => {
                assertions.push(Assertion::Holds(self.false_part(property)?))
            }
            Demand::Throws(wanted) => {
                assertions.push(Assertion::Throws(call, self.exception_type(wanted)?))
            }
            Demand::Returns(observer) => sequence[*observer].may_throw = false,
            Demand::NeverThrows(_) => {}
        }
        let (class, member) = check
            .blames
            .map_or((self.class, self.member.name), |(class, name)| {
                (class, name.into())
            });
        let declarer = match check.blames {
            Some(_) => {
                self.rules
                    .catalog
                    .members(Type::named(&class))
                    .iter()
                    .find(|found| found.member.name == member)?
                    .member
                    .owner
            }
            None => self.implementer(),
        };
        let mut reason = format!("{} {}", label(&member), check.complaint);
        let cause = match thrown {
            Some(thrown) => {
                reason += &format!(": it throws {}", simple_name(&thrown.class));
                // One guard that throws the wrong type is one cause, however many comments describe
                // it.
                let cause = self.exception(thrown).cause;
                match (&check.rule, &check.demand) {
                    (Some(_), _) => format!("{} {declarer} {cause}", check.kind),
                    (None, Demand::Throws(_)) => format!("{} {declarer}.{member}", check.kind),
                    (None, _) => cause,
                }
            }
            None if check.kind.starts_with("state ") => check.kind.clone(),
            None => format!("{} {declarer}.{member}", check.kind),
        };
        Some(Fault {
            class,
            member,
            thrown: thrown.cloned(),
            rule: check.rule.clone(),
            test: TestCase {
                sequence,
                act: call,
                assertions,
                ..TestCase::default()
            }
            .without_unused_observers(),
            ..self.fault(FaultKind::Violation, cause, reason, check.confidence)
        })
    }

    /// The part of a false property that a test can assert: one with no unknown in it.
    fn false_part(&self, property: &Expr) -> Option<Expr> {
        let is_false = |part: &&Expr| self.inspected.holds(part) == Some(false);
        match property {
            Expr::And(parts) => self.false_part(parts.iter().find(is_false)?),
            _ => property.is_known().then(|| property.clone()),
        }
    }

    /// Resolves a name from a comment as the compiler would have, as far as the class file tells.
    fn exception_type(&self, written: &str) -> Option<Type> {
        let declared = self
            .member
            .throws
            .iter()
            .copied()
            .find(|ty| ty.simple_name() == simple_name(written));
        let packages = [
            "",
            java::api::package_of(&self.member.owner),
            "java.lang",
            "java.util",
            "java.io",
        ];
        let guessed = packages
            .iter()
            .map(|package| Type::named(format!("{package}.{written}").trim_start_matches('.')));
        declared
            .into_iter()
            .chain(guessed)
            .find(|ty| self.rules.catalog.can_name(*ty))
    }
}
