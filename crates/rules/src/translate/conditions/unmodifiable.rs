//! A class comment's promise that a container cannot be changed: "attempts to modify it throw ...".

use java::javadoc::Sentence;

use crate::spec::{Claim, Condition, Other, Term};
use crate::translate::Finding;
use crate::translate::english::mentions;
use crate::translate::referent::{self, Referent};
use crate::translate::scope::Scope;
use crate::translate::words::{self, Meaning};

/// The methods of Java's containers that are sure to change one which is not empty. Others need not
/// throw.
const CHANGES: &str = "clear poll pollFirst pollLast pollFirstEntry pollLastEntry pop push removeFirst removeLast \
    addFirst addLast offer";

pub fn in_class_comment(scope: &Scope, sentence: &Sentence) -> Option<Finding> {
    let is_cued = mentions(&sentence.text, "attempt attempts attempting")
        && mentions(&sentence.text, "modify change");
    let is_empty = scope
        .family
        .observer_of("empty")
        .filter(|_| is_cued && scope.member.is_none())?;
    let parsed = scope.parse(words::read(scope, sentence))?;
    let root = parsed.tree.root();
    let change = (0..root).find(|&at| parsed.is_at(at, "modify change"))?;
    let exception = parsed.words[change..]
        .iter()
        .find_map(|word| match &word.meaning {
            Meaning::Type(name) if word.form == "exception" => Some(name),
            _ => None,
        })?;
    let changed = parsed.child(change, "obj")?;
    let is_of_receiver =
        parsed.is_at(changed, "it") || referent::of(scope, &parsed, changed) == Referent::Receiver;
    let is_plain = !parsed
        .words
        .iter()
        .any(|word| word.is("if unless while when after once not may by through via"));
    if !(is_of_receiver && is_plain && parsed.words[root].inflects("throw result cause raise")) {
        return None;
    }
    let condition =
        Condition::Holds(Term::observer(Term::Receiver, is_empty, Vec::new())).negated();
    // It may throw in other cases too.
    let condition = Condition::any([condition, Condition::Unknown]);
    Some(Finding {
        members: Some(CHANGES.split(' ').map(Other::named).collect()),
        claim: Claim::Throws {
            exception: exception.clone(),
            condition,
        },
        is_advice: false,
    })
}
