//! Regular expressions from the subject's code, compiled once.

use std::cell::RefCell;
use std::rc::Rc;

use fancy_regex::Regex;
use rustc_hash::FxHashMap;

/// The code may build its patterns from the test's own strings, and so have no end of them.
const MOST_KEPT: usize = 256;

thread_local! {
    static COMPILED: RefCell<FxHashMap<String, Option<Rc<Regex>>>> = RefCell::default();
}

/// It matches whole texts. `None` for a pattern that only Java understands.
pub fn whole(pattern: &str) -> Option<Rc<Regex>> {
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MOST_KEPT {
            compiled.clear();
        }
        let compile = || Regex::new(&format!("^(?:{pattern})$")).ok().map(Rc::new);
        compiled
            .entry(pattern.to_owned())
            .or_insert_with(compile)
            .clone()
    })
}
