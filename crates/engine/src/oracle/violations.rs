//! Turns the checks that have failed in an inspection into faults.

use std::collections::BTreeSet;

use java::api::{Name, Type, package_of, qualified_name, simple_name};
use model::exec::{Ending, Outcome, Taint, Thrown};
use model::sequence::{Action, Arg, Assertion, Expr, TestCase};
use rules::spec::Kind;

use super::case::Case;
use super::cause::{Cause, Method};
use super::checks::{Check, Demand, Documented, Inspection, Law};
use super::exceptions::{UNSUPPORTED, cause_of, is_named, is_on_purpose};
use super::excuses::is_bad_template;
use super::fault::{Fault, Reading, Symptom};
use super::rulebook::Rulebook;

pub fn violations(case: &Case) -> Vec<Fault> {
    let failed = |check: &&Check| is_violated(case.rules, case.inspection, check, case.inspected);
    let binding = case
        .inspection
        .checks
        .iter()
        .filter(failed)
        .filter(|check| binds(case, check));
    binding.filter_map(|check| violation(case, check)).collect()
}

fn applies(check: &Check, run: &Outcome) -> bool {
    run.holds(&check.given) == Some(true) && run.holds(&check.premise) == Some(true)
}

/// Whether the values in this run of the inspection meet the check. `None` if it cannot tell.
pub fn is_kept(inspection: &Inspection, check: &Check, run: &Outcome) -> Option<bool> {
    // Two objects that are built alike have other identities.
    let mut calls = inspection.sequence.iter().zip(&run.steps).enumerate();
    let varies = calls.any(|(index, (statement, step))| {
        (!statement.may_throw || index == inspection.call()) && step.taint.has(Taint::IDENTITY)
    });
    let is_comparison = !matches!(check.demand, Demand::Holds(_) | Demand::Returns(_));
    if !applies(check, run) || (varies && is_comparison) {
        return None;
    }
    let is_met = check.demand.is_met(run, inspection.call())?;
    let is_idle = check
        .change
        .as_ref()
        .is_some_and(|it| it.holds(run) != Some(false));
    if is_met && is_idle {
        return None;
    }
    Some(is_met)
}

/// Whether the check failed in this run of the inspection.
pub fn is_violated(
    rules: &Rulebook,
    inspection: &Inspection,
    check: &Check,
    run: &Outcome,
) -> bool {
    if !applies(check, run) {
        return false;
    }
    let may_apply = |tag: &Documented, thrown: &Thrown| {
        run.holds(&tag.condition) != Some(false) && is_named(rules, thrown.class, &tag.exception)
    };
    match (&check.demand, run.ending(inspection.call())) {
        (Demand::Throws(_), Ending::Returned(_)) => true,
        (Demand::Throws(wanted), Ending::Threw(thrown)) => {
            // Where several conditions hold, or cannot be evaluated, any of their types is right.
            let is_other_tag = check.rule.is_some()
                && inspection
                    .documented
                    .iter()
                    .any(|tag| may_apply(tag, thrown));
            !is_named(rules, thrown.class, wanted) && !is_other_tag
        }
        (Demand::NeverThrows(class), Ending::Threw(thrown)) => {
            // An iterator that parses may say that its input can be malformed.
            let is_announced = |tag: &Documented| {
                let rule = &tag.bound.rule;
                let is_own =
                    rule.inherited_from.is_none() && rules.is_examined(rule.class.as_str().into());
                let is_usual = matches!(
                    simple_name(&tag.exception),
                    "NoSuchElementException" | "IllegalStateException"
                );
                is_own && !is_usual && may_apply(tag, thrown)
            };
            rules.catalog.is_subclass(thrown.class, class)
                && !inspection.documented.iter().any(is_announced)
        }
        _ => is_kept(inspection, check, run) == Some(false),
    }
}

/// Whether the sequence has given the subject a fair chance to meet the check.
fn binds(case: &Case, check: &Check) -> bool {
    // The comment itself has chosen these values.
    if check.law == Law::Keeps(Kind::Example) {
        return !case.inspected.is_tainted(Taint::ANY);
    }
    // A `@throws` whose condition holds is a promise even where the call breaks a rule.
    if !check.is_documented_throw() && !case.broken.is_empty() {
        return false;
    }
    let chance = if check.is_documented_throw() {
        0
    } else {
        Taint::CLOCK | Taint::RANDOM
    };
    if case.inspected.is_tainted(Taint::ENVIRONMENT | chance) || has_other_null(case, check) {
        return false;
    }
    let Some(thrown) = thrown_against(case, check) else {
        return true;
    };
    let has_stub = case
        .sequence
        .iter()
        .any(|statement| matches!(statement.op.action, Action::Stub(_)));
    !has_stub && !is_other_refusal(case, check, thrown)
}

/// The exception of the call, unless that is right and something else is wrong.
fn thrown_against<'c>(case: &Case<'c>, check: &Check) -> Option<&'c Thrown> {
    match check.demand {
        Demand::Despite(..) => None,
        _ => case.inspected.thrown(case.inspection.call()),
    }
}

fn has_other_null(case: &Case, check: &Check) -> bool {
    // Even a null that is allowed may end the call before it looks at its other arguments.
    let doubtful = case
        .nulls()
        .filter(|place| check.is_documented_throw() || case.allowance(*place).is_none());
    // A promise about a null needs that null, but no other.
    doubtful.count() > usize::from(check.given.is_about_null())
}

/// Whether the call was refused for a reason that the check is not about.
fn is_other_refusal(case: &Case, check: &Check, thrown: &Thrown) -> bool {
    let catalog = case.rules.catalog;
    if catalog.is_subclass(thrown.class, UNSUPPORTED)
        || is_bad_template(catalog, case.sequence, thrown)
    {
        return true;
    }
    let is_inside_argument = case
        .failing_argument()
        .is_some_and(|(class, _)| case.rules.is_examined(class));
    let is_inherited = check
        .rule
        .as_ref()
        .is_none_or(|rule| rule.inherited_from.is_some() || rule.class != *case.implementer());
    is_on_purpose(case.rules, thrown)
        && (is_inside_argument || (check.is_documented_throw() && is_inherited))
}

fn violation(case: &Case, check: &Check) -> Option<Fault> {
    let whole = error_test(case, check)?;
    let test = whole.clone().without_unused_observers();
    let readings = match check.demand {
        Demand::Holds(_) => readings(check, &whole, &test, case.inspected),
        _ => Vec::new(),
    };
    let (law, thrown) = (check.law, thrown_against(case, check));
    let (blamed, declarer) = blamed(case, check);
    let by = Method {
        class: declarer,
        ..blamed
    };
    let cause = match (thrown, check.state_of) {
        (Some(thrown), _) if check.rule.is_some() => Cause::WrongException {
            law,
            declarer,
            instead: Box::new(cause_of(case.rules, thrown, case.called())),
        },
        (Some(_), _) if matches!(check.demand, Demand::Throws(_)) => Cause::Broken { law, by },
        (Some(thrown), _) => cause_of(case.rules, thrown, case.called()),
        (None, Some(class)) => Cause::State { law, class },
        (None, None) => Cause::Broken { law, by },
    };
    let symptom = Symptom::Breaks(law, thrown.map(|thrown| thrown.class));
    Some(Fault {
        thrown: thrown.cloned(),
        sides: check.demand.sides(case.inspected),
        readings,
        rule: check.rule.clone(),
        ..Fault::new(symptom, cause, blamed, check.confidence, test)
    })
}

/// The method at fault, and the class that declares it.
fn blamed(case: &Case, check: &Check) -> (Method, Name) {
    let Some((class, name)) = check.blames else {
        return (case.called(), case.implementer());
    };
    let members = case.rules.catalog.members(Type::named(&class));
    let declared = members.iter().find(|found| found.member.name == name);
    let declarer = declared.map_or(class, |found| found.member.owner);
    let name = name.into();
    (Method { class, name }, declarer)
}

/// The results that the assertions are about. `whole` has had this run, and `test` is what is left
/// of it. A value that differs from run to run is left out.
fn readings(check: &Check, whole: &TestCase, test: &TestCase, run: &Outcome) -> Vec<Reading> {
    // A law may hold only for some result of the call, which the test does not assert.
    let depends_on_result = check.given.vars().contains(&whole.act);
    let asserted = |test: &TestCase| {
        let mut vars: BTreeSet<usize> = test.assertions.iter().flat_map(Assertion::vars).collect();
        if depends_on_result {
            vars.insert(test.act);
        }
        vars
    };
    let mut readings = Vec::new();
    for (var, statement) in asserted(whole).into_iter().zip(asserted(test)) {
        let call = &whole.sequence[var];
        let is_observer = call.may_throw && call.op.has_receiver();
        if (var == whole.act || is_observer)
            && let Some(value) = run.value(var)
            && !run.steps[var].taint.has(Taint::ANY)
        {
            let value = value.clone();
            readings.push(Reading { statement, value });
        }
    }
    readings
}

/// With all observers of the inspection.
fn error_test(case: &Case, check: &Check) -> Option<TestCase> {
    let act = case.inspection.call();
    let shown = match &check.given {
        _ if check.rule.is_some() => Vec::new(),
        Expr::And(parts) => parts.clone(),
        given @ (Expr::Value(Arg::Var(_)) | Expr::Not(_)) => vec![given.clone()],
        _ => Vec::new(),
    };
    let mut assertions: Vec<Assertion> = shown.into_iter().map(Assertion::Holds).collect();
    let mut sequence = case.inspection.sequence.clone();
    match &check.demand {
        Demand::Holds(property) => assertions.push(Assertion::Holds(false_part(case, property)?)),
        Demand::Throws(wanted) => {
            assertions.push(Assertion::Throws(act, exception_type(case, wanted)?))
        }
        Demand::Returns(observer) => sequence[*observer].may_throw = false,
        Demand::NeverThrows(_) => {}
        demand => assertions.extend(demand.assertions(
            case.rules.catalog,
            &mut sequence,
            case.inspected,
            act,
        )),
    }
    Some(TestCase {
        sequence,
        act,
        assertions,
        ..TestCase::default()
    })
}

/// The part of a false property that a test can assert: one with no unknown in it.
fn false_part(case: &Case, property: &Expr) -> Option<Expr> {
    match property {
        Expr::And(parts) => false_part(
            case,
            parts
                .iter()
                .find(|part| case.inspected.holds(part) == Some(false))?,
        ),
        _ if property.is_known() => Some(property.clone()),
        _ => None,
    }
}

/// Resolves a name from a comment as the compiler would have, as far as the class file tells.
fn exception_type(case: &Case, written: &str) -> Option<Type> {
    let declared = case
        .member
        .throws
        .iter()
        .copied()
        .find(|ty| ty.simple_name() == simple_name(written));
    let packages = [
        "",
        package_of(&case.member.owner),
        "java.lang",
        "java.util",
        "java.io",
    ];
    let guessed = packages
        .iter()
        .map(|package| Type::named(&qualified_name(package, written)));
    declared
        .into_iter()
        .chain(guessed)
        .find(|ty| case.rules.catalog.can_name(*ty))
}
