//! What the finished searches of a library have covered and won, by their places in its order.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use engine::search::SharedInputs;
use model::exec::GoalId;
use rustc_hash::FxHashSet;

use crate::generate::lines::OwnGoal;

#[derive(Default)]
pub struct Entry {
    /// By its tests, in any class.
    pub covered: FxHashSet<GoalId>,
    /// Sorted.
    pub own_branches: Vec<GoalId>,
    pub own_goals: Vec<(GoalId, OwnGoal)>,
    /// Its members as the report names them, each with the goal of entering it.
    pub methods: Vec<(String, GoalId)>,
    pub inputs: SharedInputs,
}

#[derive(Clone, Default)]
struct Slot {
    /// A search that has failed has none.
    entry: Option<Arc<Entry>>,
    is_closed: bool,
}

pub struct Ledger {
    slots: Mutex<Vec<Slot>>,
    closed: Condvar,
}

/// The ledger as one search sees it.
pub struct View {
    entries: Vec<Option<Arc<Entry>>>,
    covered: FxHashSet<GoalId>,
}

impl Ledger {
    pub fn new(places: usize) -> Self {
        Self {
            slots: Mutex::new(vec![Slot::default(); places]),
            closed: Condvar::new(),
        }
    }

    fn slots(&self) -> MutexGuard<'_, Vec<Slot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, place: usize, entry: Arc<Entry>) {
        self.slots()[place].entry = Some(entry);
    }

    pub fn close(&self, place: usize) {
        self.slots()[place].is_closed = true;
        self.closed.notify_all();
    }

    pub fn view_of_finished(&self) -> View {
        let slots = self.slots().clone();
        View::of(slots)
    }

    /// Waits for so many, and shows no other.
    pub fn view_of_first(&self, count: usize) -> View {
        let is_pending = |slots: &mut Vec<Slot>| slots[..count].iter().any(|slot| !slot.is_closed);
        let waited = self.closed.wait_while(self.slots(), is_pending);
        let slots = waited.unwrap_or_else(PoisonError::into_inner)[..count].to_vec();
        View::of(slots)
    }
}

impl View {
    fn of(slots: Vec<Slot>) -> Self {
        let entries: Vec<_> = slots.into_iter().map(|slot| slot.entry).collect();
        let covered = entries.iter().flatten().flat_map(|entry| &entry.covered);
        Self {
            covered: covered.copied().collect(),
            entries,
        }
    }

    pub fn entry(&self, place: usize) -> Option<&Entry> {
        self.entries.get(place)?.as_deref()
    }

    pub fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        (0..self.entries.len()).filter_map(|place| Some((place, self.entry(place)?)))
    }

    pub fn covers(&self, goal: &GoalId) -> bool {
        self.covered.contains(goal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covering(number: u32) -> Arc<Entry> {
        Arc::new(Entry {
            covered: [("p.A".into(), number)].into_iter().collect(),
            ..Entry::default()
        })
    }

    #[test]
    fn a_repeatable_view_waits_for_its_searches_and_hides_later_ones_that_are_done() {
        let ledger = Ledger::new(3);
        ledger.record(2, covering(2));
        ledger.close(2);
        let view = std::thread::scope(|scope| {
            let waiting = scope.spawn(|| ledger.view_of_first(2));
            ledger.record(0, covering(0));
            ledger.close(0);
            // This one has failed.
            ledger.close(1);
            waiting.join().unwrap()
        });
        let covers = |view: &View| [0, 2].map(|number| view.covers(&("p.A".into(), number)));
        assert_eq!(covers(&view), [true, false]);
        assert_eq!(covers(&ledger.view_of_finished()), [true, true]);
    }
}
