//! The contracts of `equals`, `hashCode` and `clone`.

use model::sequence::{Arg, Expr, Literal};

use super::inspection::{Check, Inspection, observe};
use super::{CUSTOMARY, Call, Contract, Law, SURE};

/// Serialisation is slow, so only what a constructor has just made, or a setter changed, is tried.
const LONGEST_SERIALISED: usize = 3;

/// Equal objects have one hash code, and `equals` is symmetric and transitive.
#[derive(Default)]
pub struct Equality;

impl Contract for Equality {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let (first, second) = call.pair("equals")?;
        let class = call.examined_class(first)?;
        if !call.defines_equality(first) {
            return None;
        }
        let equal = Expr::var(inspection.call());
        let first_hash = call.ask(inspection, first, "hashCode", &[]);
        let second_hash = call.ask(inspection, second, "hashCode", &[]);
        let converse = call.compare(inspection, second, "equals", first)?;

        let same_hash = Expr::var(first_hash?).equals(Expr::var(second_hash?));
        let both = Expr::And(vec![equal.clone(), converse.clone()]);
        inspection.checks.push(
            Check::holds(Law::EqualHashes, same_hash)
                .given(both)
                .blaming(class, "hashCode"),
        );

        let confidence = if call.outcome.object(second)?.class == class {
            SURE
        } else {
            CUSTOMARY
        };
        inspection.checks.push(
            Check::holds(Law::SymmetricEquals, converse)
                .given(equal.clone())
                .confidence(confidence),
        );

        let third = call.third(first, second)?;
        let chain = Expr::And(vec![
            equal,
            call.compare(inspection, second, "equals", third)?,
        ]);
        let closes = call.compare(inspection, first, "equals", third)?;
        inspection
            .checks
            .push(Check::holds(Law::TransitiveEquals, closes).given(chain));
        Some(())
    }
}

/// A clone is equal to its original.
#[derive(Default)]
pub struct Cloning;

impl Contract for Cloning {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let original = call.receiver()?;
        let has_cloned = call.name() == "clone"
            && call.statement().arguments().is_empty()
            && call.has_returned();
        if !has_cloned || !call.defines_equality(original) {
            return None;
        }
        let is_null = Expr::var(inspection.call()).equals(Literal::Null.into());
        let equal = call.compare(inspection, original, "equals", call.plain.last_index())?;
        let premise = equals_its_like(call, inspection, original)?;
        let check = Check::holds(Law::EqualClone, equal).given(is_null.negated());
        inspection.checks.push(Check {
            premise,
            ..check.confidence(60)
        });
        Some(())
    }
}

/// An object equals itself and a copy made by serialisation, and never null.
#[derive(Default)]
pub struct Identity;

impl Contract for Identity {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        for var in call.touched() {
            if call.defines_equality(var) {
                check_identity(call, inspection, var);
            }
        }
        Some(())
    }
}

fn check_identity(call: &Call, inspection: &mut Inspection, var: usize) -> Option<()> {
    let (catalog, class) = (call.rules.catalog, call.examined_class(var)?);
    let equals_itself = call.compare(inspection, var, "equals", var)?;
    inspection
        .checks
        .push(Check::holds(Law::EqualsItself, equals_itself).blaming(class, "equals"));
    let equals_null = Expr::var(call.ask(inspection, var, "equals", &[Arg::NULL])?);
    inspection
        .checks
        .push(Check::holds(Law::NeverEqualsNull, equals_null.negated()).blaming(class, "equals"));

    let is_alone = call
        .plain
        .objects()
        .all(|(other, _)| call.outcome.identity(other) == call.outcome.identity(var));
    if !catalog.is_subclass(class, "java.io.Serializable")
        || call.plain.len() > LONGEST_SERIALISED
        || !is_alone
    {
        return None;
    }
    let original = Arg::Var(inspection.places[var]);
    let copy = inspection.sequence.attempt(
        &catalog.serial_copy(call.plain[var].op.output),
        [original.clone()],
    );
    let same = observe(
        catalog,
        &mut inspection.sequence,
        &original,
        "equals",
        &[Arg::Var(copy)],
    )?;
    let premise = equals_its_like(call, inspection, var)?;
    let check = Check::holds(Law::EqualsSerialCopy, Expr::var(same)).blaming(class, "equals");
    inspection.checks.push(Check {
        premise,
        ..check.confidence(CUSTOMARY)
    });
    Some(())
}

/// Whether an object made by the same calls is equal. If not, `equals` means identity, and no copy
/// can be equal.
fn equals_its_like(call: &Call, inspection: &mut Inspection, var: usize) -> Option<Expr> {
    let (mut recipe, made) = call.plain.slice(var);
    for statement in recipe.iter_mut() {
        statement.may_throw = true;
    }
    let like = Arg::Var(inspection.sequence.concatenate(&recipe) + made);
    let original = Arg::Var(inspection.places[var]);
    observe(
        call.rules.catalog,
        &mut inspection.sequence,
        &original,
        "equals",
        &[like],
    )
    .map(Expr::var)
}
