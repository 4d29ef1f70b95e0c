//! Sequences that are known to give a legal object, by the object's type.

use std::rc::Rc;

use fastrand::Rng;
use java::api::Type;
use model::sequence::{Catalog, Sequence};
use rustc_hash::FxHashMap;

const MOST_PER_TYPE: usize = 96;
const LONGEST: usize = 24;

pub struct Entry {
    pub sequence: Sequence,
    pub var: usize,
}

#[derive(Default)]
pub struct Pool {
    shelves: Vec<(Type, Vec<Rc<Entry>>)>,
    shelf_of: FxHashMap<Type, usize>,
    /// For a wanted type: how many shelves have been looked at, and those that fit.
    fitting: FxHashMap<Type, (usize, Vec<usize>)>,
}

impl Pool {
    /// Whether values of this type are still few.
    pub fn lacks(&self, ty: Type) -> bool {
        self.shelf_of
            .get(&ty)
            .is_none_or(|shelf| self.shelves[*shelf].1.len() < MOST_PER_TYPE / 12)
    }

    pub fn add(&mut self, sequence: &Sequence, var: usize, rng: &mut Rng) {
        let (sequence, var) = sequence.slice(var);
        if sequence.len() > LONGEST {
            return;
        }
        let ty = sequence[var].op.output;
        let shelf = *self.shelf_of.entry(ty).or_insert_with(|| {
            self.shelves.push((ty, Vec::new()));
            self.shelves.len() - 1
        });
        let entries = &mut self.shelves[shelf].1;
        let entry = Rc::new(Entry { sequence, var });
        if entries.len() < MOST_PER_TYPE {
            entries.push(entry);
        } else {
            // The longer of two makes way, or the pool would fill with ever longer sequences.
            let two = [rng.usize(..entries.len()), rng.usize(..entries.len())];
            let longer = two
                .into_iter()
                .max_by_key(|index| entries[*index].sequence.len())
                .unwrap_or(0);
            entries[longer] = entry;
        }
    }

    /// An entry whose object can be passed for `wanted`, the shorter of two.
    pub fn pick(&mut self, wanted: Type, catalog: &Catalog, rng: &mut Rng) -> Option<Rc<Entry>> {
        let (seen, fitting) = self.fitting.entry(wanted).or_default();
        fitting.extend(
            (*seen..self.shelves.len())
                .filter(|shelf| catalog.is_assignable(self.shelves[*shelf].0, wanted)),
        );
        *seen = self.shelves.len();
        let entries = &self.shelves[*rng.choice(fitting.iter())?].1;
        [rng.choice(entries)?, rng.choice(entries)?]
            .into_iter()
            .min_by_key(|entry| entry.sequence.len())
            .cloned()
    }
}
