//! Matches a predicate and its nouns to a method's name, by stems, edit distance and word
//! embeddings.

use java::javadoc::{Comment, Member, Visibility, simple_name};

use crate::lexicon::states;
use crate::nlp;
use crate::translate::action::{Action, Candidates};
use crate::translate::english::{self, split_name, stems_of_name};
use crate::translate::family::{Family, Method};
use crate::translate::scope::Scope;

/// A candidate further away than this is no match.
const MAX_DISTANCE: f32 = 0.5;
/// The cosine from which two verbs are taken to mean the same, if they work in the same direction.
const SYNONYM: f32 = 0.6;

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
        let shown = if shown.is_empty() {
            "none".to_owned()
        } else {
            shown.join(", ")
        };
        format!("candidates for \"{}\": {shown}", action.verb)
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
    let overloads = family.overloads(&method.name);
    let pair = Pair {
        family,
        method,
        overloads,
        head,
        rest,
        action,
        verb,
        particle,
        stem: english::stem(verb),
    };
    pair.by_convention().or_else(|| pair.by_words())
}

/// A method, and an action that it may bring about.
struct Pair<'a> {
    family: &'a Family,
    method: &'a Method,
    overloads: Vec<&'a Member>,
    /// The stem of the first word of the method's name.
    head: &'a String,
    /// The stems of its other words.
    rest: &'a [String],
    action: &'a Action,
    /// The action's verb without its particle.
    verb: &'a str,
    particle: &'a str,
    /// The stem of `verb`.
    stem: String,
}

impl Pair<'_> {
    /// The distance of a method whose name does not start with the action's verb, as is usual.
    fn by_convention(&self) -> Option<f32> {
        let Pair {
            head,
            rest,
            ref stem,
            ..
        } = *self;
        let patient = self.action.patient.as_ref();
        // "No mark has been set" names `mark`.
        if rest.is_empty() && patient == Some(head) && states::LIGHT_VERB_STEMS.has(stem) {
            return Some(0.2);
        }
        // "The maximum size was set" names a builder's `maximumSize`.
        if stem == "set"
            && !rest.is_empty()
            && rest.last() == patient
            && self.method.stems.iter().all(|word| self.is_mentioned(word))
            && self.takes_arguments()
        {
            return Some(0.2);
        }
        // An object that is "initialized" has had one of its `init...` methods called.
        if head == "init" && stem == "initi" && patient.is_none() && !rest.is_empty() {
            return Some(0.25);
        }
        None
    }

    fn by_words(&self) -> Option<f32> {
        let is_of_object = self.action.patient.is_none();
        let unmentioned = || self.rest.iter().filter(|word| !self.is_mentioned(word));
        let is_the_object = |word: &String| is_of_object && self.family.nouns().contains(word);
        let missing = unmentioned().filter(|word| !is_the_object(word)).count();
        let patient_cost = self.patient_cost();
        let verb_cost = if let Some(cost) = self.spelling_cost() {
            cost
        } else if self.is_in_summary() {
            return Some(0.3);
        } else if missing > 0 || patient_cost > 0.0 {
            return None;
        } else {
            self.synonym_cost()?
        };
        let missing_cost = missing as f32 * if self.names_patient() { 0.4 } else { 0.6 };
        // Of `close` and `closeEntry`, the first is what "the stream is closed" means.
        let unsaid = if is_of_object {
            unmentioned().count()
        } else {
            0
        };
        Some(verb_cost + patient_cost + missing_cost + unsaid as f32 / 100.0)
    }

    fn patient_cost(&self) -> f32 {
        let is_set = self.stem == "set";
        if self.action.patient.is_none() {
            return if is_set && self.rest.is_empty() {
                1.0
            } else {
                0.0
            };
        }
        let may_be_argument = self.action.patient_may_be_argument
            && self.rest.is_empty()
            && !english::finishes(&self.method.name)
            && self.takes_arguments();
        if self.names_patient() || may_be_argument && self.takes_patient() {
            0.0
        } else if may_be_argument && !is_set {
            0.2
        } else {
            1.0
        }
    }

    /// The cost of the verb, if the method's name starts with it or nearly so.
    fn spelling_cost(&self) -> Option<f32> {
        let Pair {
            head,
            rest,
            verb,
            particle,
            ref stem,
            ..
        } = *self;
        let has_particle = particle.is_empty() || rest.iter().any(|word| word == particle);
        if head == stem && has_particle || *head == english::stem(&format!("{verb}{particle}")) {
            return Some(0.0);
        }
        let is_near = head == stem
            || states::CLIPPED_STEMS.has(head) && stem.starts_with(head)
            || stem.len() >= 6 && strsim::normalized_damerau_levenshtein(head, stem) > 0.87;
        is_near.then_some(0.1)
    }

    /// The cost of the verb, if the method's name starts with one that means the same.
    fn synonym_cost(&self) -> Option<f32> {
        if self.names_patient()
            && states::SETTER_STEMS.has(self.head)
            && states::SUPPLYING_STEMS.has(&self.stem)
        {
            return Some(0.2);
        }
        // Opposites lie as near as synonyms, so a verb that ends something matches only another
        // such.
        if english::is_finisher_stem(self.head) != english::is_finisher_stem(&self.stem) {
            return None;
        }
        // The more the nouns fit, the less has to rest on the verb.
        let takes_patient = self.takes_patient();
        let needed = if takes_patient && self.action.patient_is_type {
            0.1
        } else if takes_patient || self.names_patient() {
            SYNONYM - 0.15
        } else {
            SYNONYM
        };
        let own = &split_name(&self.method.name)[0];
        let similarity = nlp::similarity(own, self.verb).max(nlp::similarity(own, &self.stem));
        if similarity < needed / 2.0 {
            return None;
        }
        Some(MAX_DISTANCE + (needed - similarity) / 4.0)
    }

    /// Whether the method's own comment says that it does this to the object: "Lights the lamp".
    fn is_in_summary(&self) -> bool {
        let Some(doc) = self
            .overloads
            .first()
            .and_then(|member| member.doc.as_ref())
        else {
            return false;
        };
        let opening = doc.text().split_whitespace().next();
        let is_the_verb = |word: &str| english::stem(&word.to_lowercase()) == self.stem;
        if self.action.patient.is_some() || !opening.is_some_and(is_the_verb) {
            return false;
        }
        let comment = Comment::read(doc);
        let Some(summary) = comment.description.sentences.first() else {
            return false;
        };
        let [_verb, article, noun, ..] = &stems_of_name(&summary.text)[..] else {
            return false;
        };
        let is_the_object = self.family.nouns().contains(noun) || self.action.nouns.contains(noun);
        article == "this" || article == "the" && is_the_object
    }

    fn is_mentioned(&self, stem: &String) -> bool {
        self.action.nouns.contains(stem) || stem == self.particle
    }

    fn names_patient(&self) -> bool {
        self.action
            .patient
            .as_ref()
            .is_some_and(|patient| self.rest.contains(patient))
    }

    /// Whether the name of a parameter's type ends in the patient.
    fn takes_patient(&self) -> bool {
        let Some(patient) = &self.action.patient else {
            return false;
        };
        let mut params = self.overloads.iter().flat_map(|member| &member.params);
        params.any(|param| stems_of_name(simple_name(&param.of_type.name)).last() == Some(patient))
    }

    fn takes_arguments(&self) -> bool {
        self.overloads
            .iter()
            .any(|member| !member.params.is_empty())
    }
}
