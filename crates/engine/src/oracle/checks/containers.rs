//! The contracts of `Collection` and `Map`.

use java::api::Primitive;
use model::sequence::{Arg, Expr};
use rules::lexicon::names::counts;
use rules::spec::Comparison;

use super::inspection::{Check, Inspection, observe};
use super::{Call, Contract, Law};
use crate::oracle::rank::UNSPOKEN_PROMISE;

const COLLECTION: &str = "java.util.Collection";
const MAP: &str = "java.util.Map";
const MOST_CONTAINERS: usize = 3;

/// `add`, `put`, `remove` and `clear` take effect, and the result says whether anything has
/// changed.
#[derive(Default)]
pub struct Change {
    size_before: Option<usize>,
    argument_was_empty: Option<usize>,
}

impl Contract for Change {
    fn before(&mut self, call: &Call, inspection: &mut Inspection) {
        let Some(receiver) = call.receiver() else {
            return;
        };
        if !call.is(receiver, COLLECTION)
            || !matches!(call.name(), "remove" | "addAll" | "removeAll" | "retainAll")
        {
            return;
        }
        self.size_before = call.ask(inspection, receiver, "size", &[]);
        if let Some(argument) = call.statement().arguments().last().and_then(Arg::var)
            && call.is(argument, COLLECTION)
        {
            self.argument_was_empty = call.ask(inspection, argument, "isEmpty", &[]);
        }
    }

    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let receiver = call.receiver()?;
        if !call.has_returned() {
            return None;
        }
        let result = Expr::var(inspection.call());
        let (is_collection, is_map) = (call.is(receiver, COLLECTION), call.is(receiver, MAP));
        let mut ask =
            |name: &str, args: &[Arg]| call.ask(inspection, receiver, name, args).map(Expr::var);
        let check = match (call.name(), call.statement().arguments()) {
            ("clear", []) if is_collection || is_map => {
                Check::holds(Law::ClearEmpties, ask("isEmpty", &[])?)
            }
            ("add", element @ [Arg::Literal(_)]) if is_collection && stores_as_given(call) => {
                Check::holds(Law::AddKeeps, ask("contains", element)?).given(result)
            }
            ("put", [key @ Arg::Literal(_), _]) if is_map && stores_as_given(call) => Check::holds(
                Law::PutKeeps,
                ask("containsKey", std::slice::from_ref(key))?,
            ),
            ("remove", key @ [Arg::Literal(_)]) if is_map && stores_as_given(call) => {
                Check::holds(Law::RemoveDrops, ask("containsKey", key)?.negated())
            }
            ("addAll", _) => Check::holds(Law::AddingNothingIsNoChange, result.negated())
                .given(Expr::var(self.argument_was_empty?)),
            (_, [_]) if call.statement().op.output.primitive().is_some() => {
                let before = Expr::var(self.size_before?);
                let has_shrunk = ask("size", &[])?.compare(Comparison::Less, before);
                Check::holds(Law::ReportsChange, result.equals(has_shrunk))
            }
            _ => return None,
        };
        inspection.checks.push(check.confidence(70));
        Some(())
    }
}

/// A container that was given a function may store something else than it is handed.
pub fn stores_as_given(call: &Call) -> bool {
    call.plain.passed_vars().all(|var| {
        let class = call.outcome.object(var).map(|object| object.class);
        class.is_some_and(|class| class.starts_with("java.") || class.starts_with('['))
    })
}

/// `size`, `isEmpty` and the elements agree. A change through a view has to show in what it is a
/// view of.
#[derive(Default)]
pub struct Size;

impl Contract for Size {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        if !call.has_returned() {
            return None;
        }
        let objects = (0..call.plain.len())
            .rev()
            .filter(|var| call.outcome.identity(*var) == *var);
        let containers = objects.filter(|var| call.is(*var, COLLECTION) || call.is(*var, MAP));
        for var in containers
            .filter(|var| call.examined_class(*var).is_some())
            .take(MOST_CONTAINERS)
        {
            check_size(call, inspection, var);
        }
        Some(())
    }
}

/// A collection that a call has made contains its first element.
#[derive(Default)]
pub struct Membership;

impl Contract for Membership {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let (made, catalog) = (call.plain.last_index(), call.rules.catalog);
        // Other elements may be made anew each time, and have no `equals`.
        let is_plain = call.plain[made].op.output.arguments().first()?.is_plain();
        if !is_plain || !call.is(made, COLLECTION) || !stores_as_given(call) {
            return None;
        }
        call.examined_class(made)?;
        let owner = call.declarer(made, "contains", 1)?;
        let collection = Arg::Var(inspection.call());
        let mut ask = |target: &Arg, name, args: &[Arg]| {
            observe(catalog, &mut inspection.sequence, target, name, args).map(Arg::Var)
        };
        let iterator = ask(&collection, "iterator", &[])?;
        let first = ask(&iterator, "next", &[])?;
        let is_there = Expr::Value(ask(&collection, "contains", &[first])?);
        inspection
            .checks
            .push(Check::holds(Law::HoldsItsElements, is_there).about_state_of(owner));
        Some(())
    }
}

/// A size or a count does not overflow. Many methods give -1 for "unknown".
#[derive(Default)]
pub struct Count;

impl Contract for Count {
    fn after(&self, call: &Call, inspection: &mut Inspection) -> Option<()> {
        let (receiver, op) = (call.receiver()?, &call.statement().op);
        let numbers = || call.plain.literals().filter_map(|(.., it)| it.as_integer());
        let is_whole = matches!(
            op.output.primitive(),
            Some(Primitive::Int | Primitive::Long)
        );
        let can_overflow =
            numbers().any(|it| it > i64::from(i16::MAX)) && numbers().all(|it| it >= 0);
        if is_whole && op.parameters().is_empty() && counts(op.name()) && can_overflow {
            let least = if call.is(receiver, COLLECTION) { 0 } else { -1 };
            let count = Expr::var(inspection.call());
            let is_sane = count.compare(Comparison::GreaterOrEqual, Expr::int(least));
            inspection
                .checks
                .push(Check::holds(Law::CountsFromZero, is_sane).confidence(UNSPOKEN_PROMISE));
        }
        Some(())
    }
}

fn check_size(call: &Call, inspection: &mut Inspection, var: usize) -> Option<()> {
    let size = Expr::var(call.ask(inspection, var, "size", &[])?);
    let is_empty = Expr::var(call.ask(inspection, var, "isEmpty", &[])?);
    let owner = call.declarer(var, "size", 0)?;
    let agree = is_empty.equals(size.clone().equals(Expr::int(0)));
    inspection
        .checks
        .push(Check::holds(Law::SizeMatchesEmptiness, agree).about_state_of(owner));
    let is_sane = size
        .clone()
        .compare(Comparison::GreaterOrEqual, Expr::int(0));
    inspection
        .checks
        .push(Check::holds(Law::CountsFromZero, is_sane).about_state_of(owner));
    let (law, array) = if call.is(var, MAP) {
        let entries = Arg::Var(call.ask(inspection, var, "entrySet", &[])?);
        (
            Law::SizeMatchesEntries,
            observe(
                call.rules.catalog,
                &mut inspection.sequence,
                &entries,
                "toArray",
                &[],
            )?,
        )
    } else {
        (
            Law::SizeMatchesArray,
            call.ask(inspection, var, "toArray", &[])?,
        )
    };
    let agree = size.equals(Expr::Length(Expr::var(array).into()));
    inspection
        .checks
        .push(Check::holds(law, agree).about_state_of(owner));
    Some(())
}
