//! Checks around a sequence's last call: what its comments promise, and Java's own contracts.
//!
//! A contract is a small type in [`CONTRACTS`], and each thing that it demands is a [`Law`].

mod call;
mod containers;
mod equality;
mod inspection;
mod invariants;
mod iteration;
mod ordering;
mod promises;
mod terms;

use java::api::Name;
use model::exec::Outcome;
use model::sequence::{Arg, Sequence};

use self::call::Call;
pub use self::inspection::{Check, Demand, Documented, Inspection};
use self::iteration::Direction;
pub use self::ordering::OrderLaw;
use self::terms::CallTerms;
use super::rulebook::Rulebook;

const SURE: u8 = 85;
/// For what the JDK only recommends, or what classes knowingly depart from.
const CUSTOMARY: u8 = 40;

/// What a check demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Law {
    /// A `@throws` tag, with the simple name of its exception.
    Throws(Name),
    /// Anything else that a comment promises.
    Promise,
    StepsWhileItCan(Direction),
    StopsAtTheEnd(Direction),
    RemovesAfterNext,
    ClearEmpties,
    AddKeeps,
    PutKeeps,
    RemoveDrops,
    AddingNothingIsNoChange,
    ReportsChange,
    SizeMatchesEmptiness,
    SizeMatchesEntries,
    SizeMatchesArray,
    /// A `@CheckRep` method of this name.
    Invariant(&'static str),
    EqualsItself,
    NeverEqualsNull,
    EqualsSerialCopy,
    EqualHashes,
    SymmetricEquals,
    TransitiveEquals,
    EqualClone,
    Order(OrderLaw),
}

impl Law {
    /// Part of a finding's id, and so a stored format: a key stays as it is, though it reads like a
    /// sentence.
    pub fn key(self) -> String {
        let fixed = match self {
            Law::Throws(exception) => return format!("does not throw the documented {exception}"),
            Law::StepsWhileItCan(Direction { test, .. }) => {
                return format!("fails though {test}() was true");
            }
            Law::StopsAtTheEnd(Direction { test, .. }) => {
                return format!("does not throw NoSuchElementException though {test}() was false");
            }
            Law::Invariant(method) => method,
            Law::Promise => "promise",
            Law::RemovesAfterNext => "finds no element to remove right after next()",
            Law::ClearEmpties => "leaves elements behind",
            Law::AddKeeps => "returns true, but the element is not there",
            Law::PutKeeps => "returns, but the key is not there",
            Law::RemoveDrops => "returns, but the key is still there",
            Law::AddingNothingIsNoChange => "reports a change though it was given no element",
            Law::ReportsChange => "does not return whether the collection has changed",
            Law::SizeMatchesEmptiness | Law::SizeMatchesEntries | Law::SizeMatchesArray => "size",
            Law::EqualsItself => "is false for the object itself",
            Law::NeverEqualsNull => "is true for null",
            Law::EqualsSerialCopy => "is false for a copy made by serialisation",
            Law::EqualHashes => "differs for equal objects",
            Law::SymmetricEquals => "is not symmetric",
            Law::TransitiveEquals => "is not transitive",
            Law::EqualClone => "gives a copy that is not equal to the original",
            Law::Order(_) => "ordering",
        };
        fixed.to_owned()
    }

    /// Completes "The method ...".
    pub fn breach(self) -> String {
        let fixed = match self {
            Law::Throws(exception) => return format!("does not throw the documented {exception}"),
            Law::StepsWhileItCan(Direction { test, .. }) => {
                return format!("fails though {test}() was true");
            }
            Law::StopsAtTheEnd(Direction { test, .. }) => {
                return format!("does not throw NoSuchElementException though {test}() was false");
            }
            Law::Invariant(method) => return format!("breaks the invariant {method}()"),
            Law::Promise => "does not do what its comment promises",
            Law::RemovesAfterNext => "finds no element to remove right after next()",
            Law::ClearEmpties => "leaves elements behind",
            Law::AddKeeps => "returns true, but the element is not there",
            Law::PutKeeps => "returns, but the key is not there",
            Law::RemoveDrops => "returns, but the key is still there",
            Law::AddingNothingIsNoChange => "reports a change though it was given no element",
            Law::ReportsChange => "does not return whether the collection has changed",
            Law::SizeMatchesEmptiness => "leaves isEmpty() and size() at odds",
            Law::SizeMatchesEntries => "leaves size() and the entries at odds",
            Law::SizeMatchesArray => "leaves size() and toArray() at odds",
            Law::EqualsItself => "is false for the object itself",
            Law::NeverEqualsNull => "is true for null",
            Law::EqualsSerialCopy => "is false for a copy made by serialisation",
            Law::EqualHashes => "differs for equal objects",
            Law::SymmetricEquals => "is not symmetric",
            Law::TransitiveEquals | Law::Order(OrderLaw::Transitive) => "is not transitive",
            Law::EqualClone => "gives a copy that is not equal to the original",
            Law::Order(OrderLaw::ZeroForItself) => "is not zero for the object itself",
            Law::Order(OrderLaw::ChangesSign) => "does not change sign when the two objects swap",
            Law::Order(OrderLaw::Substitutable) => {
                "orders two objects differently that it holds equal"
            }
            Law::Order(OrderLaw::ZeroIfEqual) => "is not zero for equal objects",
            Law::Order(OrderLaw::EqualIfZero) => "is zero for objects that are not equal",
        };
        fixed.to_owned()
    }
}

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
];

/// Surrounds the last call of a sequence that has had this outcome.
pub fn inspect(rules: &Rulebook, plain: &Sequence, outcome: &Outcome) -> Inspection {
    let mut inspection = Inspection::default();
    for index in 0..plain.len() {
        let statement = plain[index].renumbered(|var| inspection.places[var]);
        let bound = rules.of_statement(plain, outcome, index);
        let mut terms = CallTerms {
            catalog: rules.catalog,
            receiver: statement
                .op
                .has_receiver()
                .then(|| statement.args[0].clone()),
            arguments: statement.arguments().to_vec(),
            result: None,
        };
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
