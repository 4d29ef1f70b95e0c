//! What a check is about: its key in a finding's id, and its wording.

use java::api::Name;
use rules::spec::Kind;

use super::iteration::Direction;
use super::ordering::OrderLaw;

/// What a check demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Law {
    /// A `@throws` tag, with the simple name of its exception.
    Throws(Name),
    /// A condition on the result, or on the state after the call.
    Promise,
    /// Anything else that a comment promises.
    Keeps(Kind),
    RefusalChangesNothing,
    ObserverChangesNothing,
    Decodes,
    NamedUnmodifiable,
    CountsFromZero,
    HoldsItsElements,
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
    /// Whether it is about what changes, for which no callback of the test's can be to blame.
    pub fn is_about_change(self) -> bool {
        use Kind::{Copy, Immutable, Unchanged, Unmodifiable};
        matches!(
            self,
            Law::RefusalChangesNothing
                | Law::NamedUnmodifiable
                | Law::Keeps(Unchanged | Immutable | Copy | Unmodifiable)
        )
    }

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
            Law::Keeps(kind) => return format!("promise {}", kind.name()),
            Law::Promise => "promise",
            Law::RefusalChangesNothing => "refusal",
            Law::ObserverChangesNothing => "observer",
            Law::Decodes => "decoding",
            Law::NamedUnmodifiable => "unmodifiable",
            Law::CountsFromZero => "count",
            Law::HoldsItsElements => "membership",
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
            Law::Keeps(Kind::Unchanged) => "changes what its comment says it leaves alone",
            Law::Keeps(Kind::Immutable) => "lets an object change that is said to be immutable",
            Law::Keeps(Kind::Copy) => "makes a copy that is not independent",
            Law::Keeps(Kind::View) => "gives a view that misses a later change",
            Law::Keeps(Kind::Unmodifiable) => "gives a result that can be modified",
            Law::Keeps(Kind::Ascending | Kind::Descending) => "gives a result that is out of order",
            Law::Keeps(Kind::Distinct) => "gives an element twice",
            Law::Keeps(Kind::Equivalent) => "differs from what its comment calls equivalent",
            Law::Keeps(Kind::RoundTrip) | Law::Decodes => {
                "gives a result from which the original does not come back"
            }
            Law::Keeps(Kind::Idempotent) => "has a further effect when it is repeated",
            Law::Keeps(Kind::Symmetric) => "gives another result when its operands swap",
            Law::Keeps(Kind::Example) => "contradicts an example in its comment",
            Law::Promise | Law::Keeps(_) => "does not do what its comment promises",
            Law::RefusalChangesNothing => "changes its object though it refuses the call",
            Law::NamedUnmodifiable => "changes a container whose type calls it unmodifiable",
            Law::ObserverChangesNothing => "changes what a later call returns",
            Law::HoldsItsElements => "gives a collection that does not contain its own element",
            Law::CountsFromZero => "overflows into a negative count",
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
