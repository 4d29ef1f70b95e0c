//! What the code's wishes have taught about the inputs and the set-up that each call needs.

use model::sequence::Op;
use rustc_hash::FxHashMap;

use super::{Form, Setting};

const MOST_FORMS: usize = 16;
const MOST_SETTINGS: usize = 6;
const MOST_FILE_NAMES: usize = 32;

#[derive(Default)]
pub struct Lessons {
    /// By operation and position.
    forms: FxHashMap<(usize, usize), Vec<Form>>,
    /// By operation, each with whether the call is refused without it.
    pub(super) settings: FxHashMap<usize, Vec<(Setting, bool)>>,
    /// The calls that change global state, on which other calls may depend.
    pub(super) setters: Vec<Op>,
    pub file_names: Vec<String>,
    pub reads_archives: bool,
}

/// Keeps the first, which are the commonest.
fn note<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) {
    if list.len() < most && !list.contains(&item) {
        list.push(item);
    }
}

fn place(op: &Op, position: usize) -> (usize, usize) {
    (op.id, if op.is_array() { 0 } else { position })
}

impl Lessons {
    pub fn learn_form(&mut self, op: &Op, position: usize, form: Form) {
        note(
            self.forms.entry(place(op, position)).or_default(),
            form,
            MOST_FORMS,
        );
    }

    pub fn learn_setting(&mut self, op: &Op, setting: Setting, is_changed: bool) {
        note(
            self.settings.entry(op.id).or_default(),
            (setting, is_changed),
            MOST_SETTINGS,
        );
        if is_changed && !self.changes_globals(op) {
            self.setters.push(op.clone());
        }
    }

    /// The forms that this input has been seen to need.
    pub(super) fn forms_of(&self, op: &Op, position: usize) -> Option<&[Form]> {
        self.forms.get(&place(op, position)).map(Vec::as_slice)
    }

    pub fn changes_globals(&self, op: &Op) -> bool {
        self.setters.iter().any(|known| known.id == op.id)
    }

    pub fn learn_file_name(&mut self, name: &str) {
        note(&mut self.file_names, name.to_owned(), MOST_FILE_NAMES);
    }
}
