//! Checks around a sequence's last call: what its comments promise, and Java's own contracts.
//!
//! A contract is a small type in [`CONTRACTS`], and each thing that it demands is a [`Law`].

mod call;
mod containers;
mod demand;
mod equality;
mod inspection;
mod invariants;
mod iteration;
mod law;
mod ordering;
mod promises;
mod terms;

use model::exec::Outcome;
use model::sequence::{Arg, Sequence};
use rules::spec::Kind;

pub use self::call::Call;
pub use self::demand::Demand;
pub use self::inspection::{Check, Documented, Inspection};
pub use self::law::Law;
pub use self::ordering::OrderLaw;
pub use self::terms::CallTerms;
use super::rulebook::Rulebook;

const SURE: u8 = 85;
/// For what the JDK only recommends, or what classes knowingly depart from.
const CUSTOMARY: u8 = 40;

trait Contract {
    /// Adds the observers that have to come before the call.
    fn before(&mut self, _call: &Call, _inspection: &mut Inspection) {}

    /// Adds the observers that follow the call, and the checks on them. It gives up with `None`
    /// where the contract does not apply, or the type lacks an observer.
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()>;
}

fn new<C: Contract + Default + 'static>() -> Box<dyn Contract> {
    Box::new(C::default())
}

/// In the order in which their observers run.
const CONTRACTS: &[fn() -> Box<dyn Contract>] = &[
    new::<iteration::Stepping>,
    new::<iteration::RemovalAfterNext>,
    new::<containers::Change>,
    new::<equality::Equality>,
    new::<ordering::Ordering>,
    new::<equality::Cloning>,
    new::<invariants::Invariants>,
    new::<equality::Identity>,
    new::<containers::Size>,
    new::<containers::Membership>,
    new::<containers::Count>,
];

/// Surrounds the last call of a sequence that has had this outcome.
pub fn inspect(rules: &Rulebook, plain: &Sequence, outcome: &Outcome) -> Inspection {
    let mut inspection = Inspection::default();
    for index in 0..plain.len() {
        let statement = plain[index].renumbered(|var| inspection.places[var]);
        let bound = rules.of_statement(plain, outcome, index);
        let mut terms = CallTerms::of(rules.catalog, &statement);
        promises::preconditions(&mut inspection, &terms, &bound, index);
        if index < plain.last_index() {
            inspection.places.push(inspection.sequence.len());
            inspection.sequence.push(statement);
            continue;
        }

        let call = Call {
            rules,
            plain,
            outcome,
        };
        let mut bound = bound.to_vec();
        // What the JDK says of the elements after a call is not for a container that transforms them.
        bound.retain(|it| {
            it.rule.claim.kind() != Kind::Ensures
                || rules.is_examined(it.rule.class.as_str().into())
                || containers::stores_as_given(&call)
        });
        let guards = promises::before(&mut inspection, &terms, &bound);
        let mut contracts: Vec<_> = CONTRACTS.iter().map(|new| new()).collect();
        for contract in &mut contracts {
            contract.before(&call, &mut inspection);
        }
        let place = inspection.sequence.attempt(&statement.op, statement.args);
        inspection.places.push(place);
        if call.has_returned() {
            if !statement.op.output.is_void() {
                terms.result = Some(Arg::Var(place));
            }
            if statement.op.is_constructor() {
                terms.receiver = terms.result.clone();
            }
            promises::after(&mut inspection, &terms, &bound, guards);
        }
        for contract in &contracts {
            contract.after(&call, &mut inspection);
        }
    }
    inspection
}
