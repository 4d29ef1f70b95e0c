//! What a sentence says happens to an object, and the methods that were found to do that.

use std::cell::RefCell;
use std::collections::HashMap;

/// Something that happens to an object: "the entry is closed", "writing any data".
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Action {
    /// With its particle: "shut down".
    pub verb: String,
    /// The stems of the nouns and modifiers around the verb.
    pub nouns: Vec<String>,
    /// The stem of the noun that undergoes the action, unless that is the object itself.
    pub patient: Option<String>,
    /// Whether the patient may be what the method takes: "no objects can be tracked".
    pub patient_may_be_argument: bool,
    /// Whether the patient is written as the name of a class.
    pub patient_is_type: bool,
}

impl Action {
    /// What happens to the object itself, with no noun around.
    pub fn bare(verb: &str) -> Action {
        Action {
            verb: verb.to_owned(),
            nouns: Vec::new(),
            patient: None,
            patient_may_be_argument: false,
            patient_is_type: false,
        }
    }
}

/// The candidates for each action, among the public methods or among all. A large class says the
/// same over and over, and each search goes through all of its methods.
#[derive(Default)]
pub struct Matches(pub RefCell<HashMap<(Action, bool), Candidates>>);

/// Names of methods, each with its distance.
pub type Candidates = Vec<(f32, String)>;
