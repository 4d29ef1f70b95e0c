//! Matches a predicate and its nouns to a method's name, by stems, edit distance and word
//! embeddings.

use std::cell::RefCell;
use std::collections::HashMap;

use java::javadoc::{Comment, Member, Visibility, simple_name};

use crate::nlp;
use crate::translate::english::{self, FINISHERS, is_in, split_name, stems_of_name};
use crate::translate::scope::{Family, Method, Scope};

/// A candidate further away than this is no match.
const MAX_DISTANCE: f32 = 0.5;
/// The cosine from which two verbs are taken to mean the same, if they work in the same direction.
const SYNONYM: f32 = 0.6;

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

/// The candidates for each action, among the public methods or among all. A large class says the
/// same over and over, and each search goes through all of its methods.
#[derive(Default)]
pub struct Matches(RefCell<HashMap<(Action, bool), Candidates>>);

/// Names of methods, each with its distance.
type Candidates = Vec<(f32, String)>;

/// The methods that bring the action about. Several are returned only where they are equally near.
pub fn methods<'a>(scope: &Scope, family: &'a Family, action: &Action) -> Vec<&'a str> {
    let is_public = scope
        .member
        .is_none_or(|member| member.visibility != Visibility::Package);
    let mut known = family.matches.0.borrow_mut();
    let candidates = known
        .entry((action.clone(), is_public))
        .or_insert_with(|| candidates(family, action, is_public));
    scope.note(|| {
        let shown: Vec<_> = candidates
            .iter()
            .take(4)
            .map(|(distance, name)| format!("{name} {distance:.2}"))
            .collect();
        format!(
            "candidates for \"{}\": {}",
            action.verb,
            if shown.is_empty() {
                "none".to_owned()
            } else {
                shown.join(", ")
            }
        )
    });
    let best = candidates
        .first()
        .map_or(0.0, |best| best.0.min(MAX_DISTANCE));
    let nearest = candidates
        .iter()
        .take_while(|(distance, _)| *distance <= best);
    nearest
        .filter_map(|(_, name)| Some(family.method(name)?.name.as_str()))
        .collect()
}

/// The nearest first.
fn candidates(family: &Family, action: &Action, is_public: bool) -> Candidates {
    let is_callable = |member: &&Member| {
        !member.is_static && (member.visibility != Visibility::Package || !is_public)
    };
    let acts = |method: &&Method| {
        english::acts(&method.name) && family.overloads(&method.name).iter().any(is_callable)
    };
    let acting = family.methods().filter(acts);
    let mut candidates: Candidates = acting
        .filter_map(|method| Some((distance(family, method, action)?, method.name.clone())))
        .collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    candidates
}

/// The declared method that a comment means by `written`, which may be mistyped or out of date.
pub fn by_name<'a>(scope: &Scope, family: &'a Family, written: &str) -> Option<&'a str> {
    let distance = |method: &Method| {
        strsim::damerau_levenshtein(&method.name.to_lowercase(), &written.to_lowercase())
    };
    let nearest = family
        .method(written)
        .or_else(|| family.methods().min_by_key(|method| distance(method)))?;
    scope.note(|| {
        format!(
            "candidates for `{written}`: {} at edit distance {}",
            nearest.name,
            distance(nearest)
        )
    });
    // The first letter tells `setX` from `getX`.
    (distance(nearest) <= written.len() / 9 && nearest.name.get(..1) == written.get(..1))
        .then_some(&nearest.name)
}

fn distance(family: &Family, method: &Method, action: &Action) -> Option<f32> {
    let (verb, particle) = action.verb.split_once(' ').unwrap_or((&action.verb, ""));
    let (head, rest) = method.stems.split_first()?;
    let stem = english::stem(verb);
    let is_mentioned = |word: &String| action.nouns.contains(word) || word == particle;
    let has_patient = action
        .patient
        .as_ref()
        .is_some_and(|patient| rest.contains(patient));
    let missing = rest
        .iter()
        .filter(|word| {
            !is_mentioned(word) && (action.patient.is_some() || !family.nouns().contains(word))
        })
        .count();
    let overloads = family.overloads(&method.name);
    let takes_patient = action.patient.as_ref().is_some_and(|patient| {
        let mut params = overloads.iter().flat_map(|member| &member.params);
        params.any(|param| stems_of_name(simple_name(&param.of_type.name)).last() == Some(patient))
    });
    // "No mark has been set" names `mark`.
    if rest.is_empty()
        && action.patient.as_ref() == Some(head)
        && is_in(&stem, "set make perform attempt do establish")
    {
        return Some(0.2);
    }
    // "The maximum size was set" names a builder's `maximumSize`.
    if stem == "set"
        && !rest.is_empty()
        && rest.last() == action.patient.as_ref()
        && method.stems.iter().all(is_mentioned)
        && overloads.iter().any(|member| !member.params.is_empty())
    {
        return Some(0.2);
    }
    // An object that is "initialized" has had one of its `init...` methods called.
    if head == "init" && stem == "initi" && action.patient.is_none() && !rest.is_empty() {
        return Some(0.25);
    }
    let is_argument = rest.is_empty()
        && !is_in(&split_name(&method.name)[0], FINISHERS)
        && overloads.iter().any(|member| !member.params.is_empty());
    let patient_cost = match action.patient {
        None if stem == "set" && rest.is_empty() => 1.0,
        None => 0.0,
        Some(_) if has_patient => 0.0,
        Some(_) if is_argument && (takes_patient && action.patient_may_be_argument) => 0.0,
        Some(_) if is_argument && action.patient_may_be_argument && stem != "set" => 0.2,
        Some(_) => 1.0,
    };
    let verb_cost = if *head == stem
        && (particle.is_empty() || rest.iter().any(|word| word == particle))
        || *head == english::stem(&format!("{verb}{particle}"))
    {
        0.0
    } else if *head == stem
        || is_in(head, "init config auth alloc exec") && stem.starts_with(head)
        || stem.len() >= 6 && strsim::normalized_damerau_levenshtein(head, &stem) > 0.87
    {
        0.1
    } else if opens_with(&overloads.first()?.doc, &stem, action, family) {
        return Some(0.3);
    } else if missing > 0 || patient_cost > 0.0 {
        return None;
    } else if has_patient
        && is_in(head, "set configur")
        && is_in(
            &stem,
            "specifi provid suppli configur assign defin give chang",
        )
    {
        0.2
    } else {
        let own = &split_name(&method.name)[0];
        // Opposites lie as near as synonyms, so a verb that ends something matches only another
        // such.
        let is_finisher = |word: &str| {
            FINISHERS
                .split(' ')
                .any(|finisher| english::stem(finisher) == english::stem(word))
        };
        // The more the nouns fit, the less has to rest on the verb.
        let needed = match (
            takes_patient && action.patient_is_type,
            takes_patient || has_patient,
        ) {
            (true, _) => 0.1,
            (_, true) => SYNONYM - 0.15,
            _ => SYNONYM,
        };
        let similarity = nlp::similarity(own, verb).max(nlp::similarity(own, &stem));
        if is_finisher(own) != is_finisher(verb) || similarity < needed / 2.0 {
            return None;
        }
        MAX_DISTANCE + (needed - similarity) / 4.0
    };
    // Of `close` and `closeEntry`, the first is what "the stream is closed" means.
    let unsaid = rest
        .iter()
        .filter(|word| action.patient.is_none() && !is_mentioned(word))
        .count();
    Some(
        verb_cost
            + patient_cost
            + missing as f32 * if has_patient { 0.4 } else { 0.6 }
            + unsaid as f32 / 100.0,
    )
}

/// Whether a method's own comment says that it does this to the object: "Lights the lamp".
fn opens_with(
    doc: &Option<java::javadoc::Doc>,
    verb: &str,
    action: &Action,
    family: &Family,
) -> bool {
    let Some(doc) = doc.as_ref().filter(|_| action.patient.is_none()) else {
        return false;
    };
    if doc
        .text()
        .split_whitespace()
        .next()
        .is_none_or(|first| english::stem(&first.to_lowercase()) != verb)
    {
        return false;
    }
    let summary = Comment::read(doc)
        .description
        .sentences
        .first()
        .map(|summary| stems_of_name(&summary.text));
    matches!(summary.as_deref(), Some([_, article, noun, ..]) if article == "this" || article == "the" && (family.nouns().contains(noun) || action.nouns.contains(noun)))
}
