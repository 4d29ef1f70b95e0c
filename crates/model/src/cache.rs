//! Answers that are worked out once, behind a shared reference.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub type Cache<K, V> = RefCell<FxHashMap<K, V>>;

/// `compute` may use the same cache.
pub fn cached<K: Hash + Eq, V: Clone>(
    cache: &Cache<K, V>,
    key: K,
    compute: impl FnOnce() -> V,
) -> V {
    if let Some(known) = cache.borrow().get(&key) {
        return known.clone();
    }
    let value = compute();
    cache.borrow_mut().insert(key, value.clone());
    value
}
