//! Round trips through serialisation, for a class that has code of its own for that. No call of a
//! member gets there.

use model::sequence::{Arg, Sequence};

use crate::search::Search;

const HOOKS: &[&str] = &[
    "readObject(",
    "readResolve(",
    "writeObject(",
    "writeReplace(",
];
const MOST_TRIPS: usize = 24;

/// Each compares an object that the search has made with its copy.
pub fn round_trips(search: &Search) -> Vec<Sequence> {
    let (catalog, subject) = (search.builder.catalog, search.builder.subject.name);
    let archive = &search.archive;
    let has_hook = archive.own_goals().any(|goal| {
        let method = archive.goals()[goal].method;
        HOOKS.iter().any(|hook| method.starts_with(hook))
    });
    if !has_hook {
        return Vec::new();
    }
    let trip = |known: &Sequence| {
        let (original, _) = known.objects().find(|(_, ty)| ty.is(&subject))?;
        let (mut trip, original) = known.slice(original);
        let ty = trip[original].op.output;
        let copy = Arg::Var(trip.add(&catalog.serial_copy(ty), [Arg::Var(original)]));
        let equals = catalog.method(ty, "equals", std::slice::from_ref(&copy), &trip)?;
        if equals.member()?.owner == java::api::OBJECT {
            return None;
        }
        trip.add(&equals, [Arg::Var(original), copy]);
        Some(trip)
    };
    let known = archive.candidates();
    let trips = known.iter().filter_map(|known| trip(known));
    trips.take(MOST_TRIPS).collect()
}
