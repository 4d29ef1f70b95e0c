//! The checks that a class brings along, marked `@CheckRep`.

use model::sequence::{Arg, Expr};

use super::Demand;
use super::inspection::{Check, Inspection};
use super::{Call, Contract, Law};

/// Each neither throws nor returns false.
#[derive(Default)]
pub struct Invariants;

impl Contract for Invariants {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        for var in call.touched() {
            let class = call.examined_class(var)?;
            for op in call
                .rules
                .catalog
                .invariants(call.plain[var].op.output)
                .iter()
            {
                let result = inspection
                    .sequence
                    .attempt(op, [Arg::Var(inspection.places[var])]);
                for demand in [Demand::Returns(result), Demand::Holds(Expr::var(result))] {
                    inspection
                        .checks
                        .push(Check::new(Law::Invariant(op.name()), demand).about_state_of(class));
                }
            }
        }
        Some(())
    }
}
