//! Runs one sequence, and goes down the table of verdicts in `docs/verdicts.md` as far as one run
//! can tell.

use std::rc::Rc;

use model::exec::{Ending, Executor, Hazard, Mode, Outcome, Taint, Thrown};
use model::sequence::{MOST_STATEMENTS, Sequence, TestCase, Treatment};
use rules::spec::Rule;

use super::case::Case;
use super::cause::Method;
use super::checks::inspect;
use super::exceptions::{NULL_POINTER, cause_of};
use super::fault::{Fault, Symptom};
use super::promises::scenarios;
use super::protocol::{self, Broken};
use super::rulebook::Rulebook;
use super::violations::violations;
use super::{constraints, excuses, rank};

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

impl Assessment {
    pub fn faults(&self) -> &[Fault] {
        match &self.standing {
            Standing::Faulty(faults) => faults,
            _ => &[],
        }
    }
}

pub fn assess(rules: &Rulebook, executor: &mut dyn Executor, sequence: &Sequence) -> Assessment {
    let outcome = executor.run_one(sequence, Mode::DETAILED);
    let last = sequence.last_index();
    let member = match sequence[last].op.member() {
        Some(member) if outcome.returned() >= last => member,
        _ => {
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
        }
    };
    let inspection = inspect(rules, sequence, &outcome);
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
    let standing_with = |broken: &[Broken], executor: &mut dyn Executor| {
        let (outcome, inspection, inspected) = (&outcome, &inspection, &inspected);
        let case = Case {
            rules,
            sequence,
            outcome,
            inspection,
            inspected,
            broken,
            class,
            member,
        };
        with_promises(standing(&case), &case, executor)
    };
    let mut standing = standing_with(&broken, executor);
    // An invalid object is a fair input as long as nothing goes wrong, since some code is there to
    // check it.
    if matches!(standing, Standing::Faulty(_)) {
        let unmet = constraints::unmet(rules, executor, sequence, &outcome);
        if !unmet.is_empty() {
            broken.extend(unmet);
            standing = standing_with(&broken, executor);
        }
    }
    Assessment {
        standing,
        broken,
        outcome,
    }
}

/// Adds the faults that show only in a scenario of their own.
fn with_promises(standing: Standing, case: &Case, executor: &mut dyn Executor) -> Standing {
    let mut faults = match &standing {
        Standing::Faulty(faults) if case.outcome.returned() == case.sequence.len() => {
            faults.clone()
        }
        Standing::Returned
        | Standing::Expected {
            is_intended: true, ..
        } => Vec::new(),
        _ => return standing,
    };
    for inspection in &scenarios(case.rules, case.sequence, case.outcome, true) {
        let mut run = || {
            let inspected = &executor.run_one(&inspection.sequence, Mode::DETAILED);
            violations(&Case {
                inspection,
                inspected,
                ..*case
            })
            .pop()
        };
        let is_excused =
            || !inspection.checks[0].law.is_about_change() && excuses::is_own_fault(case, None);
        // A number that each new object gets is no difference between two.
        if let Some(fault) = run()
            && !is_excused()
            && run().is_some_and(|again| again.sides == fault.sides)
        {
            faults.push(fault);
        }
    }
    if faults.is_empty() {
        standing
    } else {
        Standing::Faulty(faults)
    }
}

fn standing(case: &Case) -> Standing {
    let is_examined =
        case.rules.is_examined(case.class) || case.rules.is_examined(case.member.owner);
    match case.outcome.ending(case.sequence.last_index()) {
        Ending::Skipped => Standing::Unusable,
        Ending::Returned(_) => after_return(case),
        _ if !is_examined => Standing::Blameless,
        Ending::Threw(thrown) => after_exception(case, thrown),
        Ending::Stopped(hazard, _) => after_stop(case, *hazard),
    }
}

fn after_return(case: &Case) -> Standing {
    let faults = violations(case);
    if faults.is_empty() || excuses::is_own_fault(case, None) {
        return Standing::Returned;
    }
    Standing::Faulty(faults)
}

fn after_exception(case: &Case, thrown: &Thrown) -> Standing {
    if let Some(treatment) = case.rules.catalog.treatment(thrown.class, case.sequence) {
        return as_treated(case, thrown, treatment);
    }
    if excuses::is_own_fault(case, Some(thrown)) {
        return match excused(case, thrown) {
            Some(
                refusal @ Standing::Expected {
                    is_intended: true, ..
                },
            ) => refusal,
            _ => Standing::Blameless,
        };
    }
    if let Some(violation) = violations(case).into_iter().next() {
        return Standing::Faulty(vec![violation]);
    }
    excused(case, thrown).unwrap_or_else(|| Standing::Faulty(vec![exception(case, thrown)]))
}

/// The user has said what such an exception counts as, unless a rule explains it.
fn as_treated(case: &Case, thrown: &Thrown, treatment: Treatment) -> Standing {
    if let Some(
        documented @ Standing::Expected {
            explained_by: Some(_),
            ..
        },
    ) = excused(case, thrown)
    {
        return documented;
    }
    match treatment {
        Treatment::Error => Standing::Faulty(vec![exception(case, thrown)]),
        Treatment::Expected => Standing::Expected {
            explained_by: None,
            is_intended: true,
        },
        Treatment::Invalid => Standing::Blameless,
    }
}

fn excused(case: &Case, thrown: &Thrown) -> Option<Standing> {
    if excuses::is_right_answer(case, thrown) {
        let explained_by = case
            .tag_for(thrown)
            .or_else(|| Some(case.broken.last()?.rule.clone()));
        // What the file system or the machine refuses here, it may allow elsewhere.
        let is_intended = !case.outcome.is_tainted(Taint::ENVIRONMENT);
        return Some(Standing::Expected {
            explained_by,
            is_intended,
        });
    }
    let has_doubtful_null = case.has_doubtful_null();
    if has_doubtful_null && thrown.class == NULL_POINTER {
        return Some(Standing::Expected {
            explained_by: None,
            is_intended: false,
        });
    }
    if has_doubtful_null || excuses::is_blameless(case, thrown) {
        return Some(Standing::Blameless);
    }
    None
}

fn after_stop(case: &Case, hazard: Hazard) -> Standing {
    if !hazard.is_exhaustion() {
        return Standing::Unusable;
    }
    // A method of the JDK's that drains an endless stream or iterator does as it is told.
    if excuses::is_own_fault(case, None) || !case.rules.is_examined(case.implementer()) {
        return Standing::Blameless;
    }
    if case.outcome.is_tainted(Taint::ENVIRONMENT) {
        return Standing::Unusable;
    }
    let method = Method {
        class: case.implementer(),
        name: case.member.name,
    };
    let hang = Fault::hang(hazard, method, rank::HANG, case.sequence.clone());
    Standing::Faulty(vec![Fault {
        class: case.class,
        ..hang
    }])
}

fn exception(case: &Case, thrown: &Thrown) -> Fault {
    let allowing = if thrown.class == NULL_POINTER {
        case.nulls().find_map(|place| case.allowance(place))
    } else {
        None
    };
    let takes_null = case
        .nulls()
        .any(|(index, _)| index == case.sequence.last_index());
    let (symptom, confidence) = match allowing {
        None => (
            Symptom::Throws(thrown.class),
            rank::of_accident(case.rules, case.sequence, thrown),
        ),
        Some(_) if takes_null => (Symptom::RefusesAllowedNull, rank::OWN_COMMENT),
        // A null that an earlier call allowed may only mean "not yet".
        Some(_) => (Symptom::RefusesAllowedNull, rank::DISTANT_COMMENT),
    };
    let cause = cause_of(case.rules, thrown, case.called());
    let test = TestCase::of(case.sequence.clone());
    Fault {
        thrown: Some(thrown.clone()),
        rule: allowing,
        ..Fault::new(symptom, cause, culprit(case), confidence, test)
    }
}

/// A failure inside an object that the test passed in belongs to that object's class.
fn culprit(case: &Case) -> Method {
    match case.failing_argument() {
        Some((class, Some(member))) if case.rules.is_examined(class) => Method {
            class,
            name: member.name,
        },
        _ => case.called(),
    }
}
