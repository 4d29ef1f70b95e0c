//! Puts a passage and two methods into the form that the relation model reads.
//!
//! The input is `[CLS] place, first name [SEP] second name [SEP] context [SEP] passage`. In the
//! passage a method's name becomes one word, and marks tie the words to the two methods.

use std::rc::Rc;

use java::javadoc::simple_name;

use super::passage::{Form, Passage};
use super::profiles::Profile;
use super::terms::{self, Term};
use crate::lexicon::grammar;
use crate::nlp::classifier::Input;
use crate::spec::Origin;
use crate::translate::family::Family;

const MAX_CONTEXT_WORDS: usize = 18;
/// For each part of a list or a sample.
const MAX_STEP_WORDS: usize = 22;

/// The marks on a word. Those in pairs are for the first party and the second.
const NAMES: [u16; 2] = [1, 1 << 1];
const IS_IN_NAME: [u16; 2] = [1 << 2, 1 << 3];
const DESCRIBES: [u16; 2] = [1 << 4, 1 << 5];
const NAMES_ANOTHER: u16 = 1 << 6;
const MEANS_OBJECT: u16 = 1 << 7;
const MEANS_PARAMETER: u16 = 1 << 8;
/// The word stands both in the passage and in a name or a context.
const IS_SHARED: u16 = 1 << 9;
const IS_IN_PASSAGE: u16 = 1 << 10;

/// One side of a relation.
#[derive(Clone)]
pub enum Party {
    Method(Rc<Profile>),
    /// A method of an argument, with the words of the parameter's name.
    OfArgument(Rc<Profile>, Vec<Term>),
    /// Any use of the object.
    Any,
}

/// A passage, cut into terms.
pub struct Text<'a> {
    pub passage: &'a Passage<'a>,
    family: &'a Family,
    parts: Vec<Vec<Term>>,
    lead: Vec<Term>,
    /// The terms of all parts.
    pub terms: Vec<Term>,
}

impl Party {
    fn profile(&self) -> Option<&Profile> {
        match self {
            Party::Method(profile) | Party::OfArgument(profile, _) => Some(profile),
            Party::Any => None,
        }
    }

    /// `*` for any use.
    pub fn name(&self) -> &str {
        self.profile().map_or("*", |profile| &profile.name)
    }

    fn is_named_by(&self, term: &Term) -> bool {
        match self {
            Party::OfArgument(..) => term
                .mention
                .as_ref()
                .is_some_and(|it| it.name == self.name()),
            _ => term.own_method() == Some(self.name()),
        }
    }

    fn has_in_name(&self, term: &Term) -> bool {
        self.profile()
            .is_some_and(|profile| term.is_among(&profile.words))
    }

    fn is_hinted_at_by(&self, term: &Term) -> bool {
        self.is_named_by(term) || self.has_in_name(term)
    }
}

impl<'a> Text<'a> {
    pub fn new(family: &'a Family, passage: &'a Passage<'a>) -> Text<'a> {
        let terms_of = |sentence| terms::of_sentence(family, passage.place.owner, sentence);
        let parts: Vec<_> = passage.parts.iter().map(terms_of).collect();
        let lead = passage.lead.map(terms_of).unwrap_or_default();
        let mut terms = parts.concat();
        // An answer makes no sense without its question.
        if passage.form == Form::Sentence && passage.introduction().is_some() {
            terms.splice(..0, lead.iter().cloned());
        }
        Text {
            passage,
            family,
            terms,
            parts,
            lead,
        }
    }

    pub fn is_owned_by(&self, party: &Party) -> bool {
        matches!(party, Party::Method(_)) && self.passage.owner() == Some(party.name())
    }

    pub fn names(&self, party: &Party) -> bool {
        self.terms.iter().any(|term| party.is_named_by(term))
    }

    /// Whether the passage names the party, or has a word of its name.
    pub fn hints_at(&self, party: &Party) -> bool {
        self.terms.iter().any(|term| party.is_hinted_at_by(term))
    }

    /// Whether the two are named side by side, as in "`open`, `lock` or `close`".
    pub fn coordinates(&self, first: &Party, second: &Party) -> bool {
        let is_in_series = |term: &Term| {
            term.mention.is_some() || term.word == "," || grammar::COORDINATORS.has(&term.word)
        };
        let mut series = self.terms.split(|term| !is_in_series(term));
        let has = |terms: &[Term], party: &Party| terms.iter().any(|term| party.is_named_by(term));
        self.passage.form == Form::Sentence
            && series.any(|terms| has(terms, first) && has(terms, second))
    }

    /// The class's methods that the sentence before names.
    pub fn named_in_lead(&self) -> impl Iterator<Item = &str> {
        self.lead.iter().filter_map(Term::own_method)
    }

    /// The model is trained on pairs in the order of this key: the documented member first, and
    /// the others as the passage brings them up.
    pub fn rank(&self, party: &Party) -> usize {
        match party {
            _ if self.is_owned_by(party) => 0,
            Party::Any => usize::MAX,
            Party::OfArgument(..) => usize::MAX - 1,
            _ if party.name() == "<init>" => 1,
            _ => {
                let named = self.terms.iter().position(|term| party.is_named_by(term));
                let hinted = || self.terms.iter().position(|term| party.has_in_name(term));
                2 + named.or_else(hinted).unwrap_or(self.terms.len())
            }
        }
    }

    pub fn input(&self, pair: [&Party; 2]) -> Input {
        let mut input = Input::default();
        input.begin_part();
        for word in self.heading(pair[0]) {
            input.push(&word.word, 0);
        }
        for (side, party) in pair.into_iter().enumerate() {
            self.push_name(&mut input, party, NAMES[side]);
            input.begin_part();
        }
        let contexts = pair.map(|party| self.context(party));
        for (side, context) in contexts.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            for term in *context {
                let shared = mark_if(term.is_among(&self.terms), IS_SHARED);
                push_term(&mut input, term, pair, DESCRIBES[side] | shared);
            }
            input.begin_part();
        }
        let params = self
            .passage
            .place
            .owner
            .iter()
            .flat_map(|owner| &owner.params);
        let params: Vec<Term> = params
            .flat_map(|param| terms::of_name(&param.name))
            .collect();
        for term in self.shown(pair) {
            let marks = IS_IN_PASSAGE
                | mark_if(contexts.iter().any(|it| term.is_among(it)), IS_SHARED)
                | mark_if(self.family.nouns().contains(&term.stem), MEANS_OBJECT)
                | mark_if(term.is_among(&params), MEANS_PARAMETER);
            push_term(&mut input, &term, pair, marks);
        }
        input
    }

    /// Whose comment the passage stands in.
    fn heading(&self, first: &Party) -> Vec<Term> {
        terms::of_name(match self.passage.owner() {
            None => "class",
            Some(_) if self.is_owned_by(first) => "this",
            Some("<init>") => "new",
            Some(_) => "elsewhere",
        })
    }

    fn push_name(&self, input: &mut Input, party: &Party, mark: u16) {
        let Some(profile) = party.profile() else {
            return input.push("anything", mark);
        };
        if let Party::OfArgument(_, parameter) = party {
            input.push("argument", MEANS_PARAMETER);
            for term in parameter {
                input.push(&term.word, MEANS_PARAMETER);
            }
        }
        if profile.is_static {
            input.push("static", 0);
        }
        for term in &profile.words {
            let shared = mark_if(term.is_among(&self.terms), IS_SHARED);
            input.push(&term.word, mark | shared);
        }
    }

    /// For a method that the passage does not name, the sentence that best ties it to the passage.
    /// This is how a state that one member needs meets the member that brings it about.
    fn context<'b>(&'b self, party: &'b Party) -> &'b [Term] {
        let Some(profile) = party.profile() else {
            return &[];
        };
        if self.is_owned_by(party) || self.names(party) || self.passage.form != Form::Sentence {
            return &[];
        }
        if let Some(at) = self.lead.iter().position(|term| party.is_named_by(term)) {
            return around(&self.lead, at);
        }
        let is_shared =
            |term: &Term| term.is_among(&self.terms) && !self.family.nouns().contains(&term.stem);
        let overlap =
            |sentence: &&Vec<Term>| sentence.iter().filter(|term| is_shared(term)).count();
        let is_other = |sentence: &&Vec<Term>| {
            !sentence
                .iter()
                .map(|term| &term.word)
                .eq(self.terms.iter().map(|term| &term.word))
        };
        // Of several that are equally good, the last is taken.
        let best = profile
            .sentences
            .iter()
            .rev()
            .filter(is_other)
            .max_by_key(overlap);
        best.map_or(&[], |best| {
            around(best, best.iter().position(is_shared).unwrap_or(0))
        })
    }

    /// The tag and the sentence, or the introduction and those steps that concern the pair.
    fn shown(&self, pair: [&Party; 2]) -> Vec<Term> {
        let place = self.passage.place;
        let mut shown = terms::of_name(&match place.origin {
            Origin::Throws => format!(
                "throws {}",
                simple_name(place.tag).trim_end_matches("Exception")
            ),
            Origin::Param => format!("parameter {}", place.tag),
            Origin::Return => "returns".to_owned(),
            _ => String::new(),
        });
        if !shown.is_empty() {
            shown.push(Term::word(":"));
        }
        let bullet = match self.passage.form {
            Form::Sentence => return [&shown[..], &self.terms].concat(),
            Form::Steps => "step",
            Form::Bullets => "item",
            Form::Sample => "code",
        };
        shown.extend_from_slice(&self.lead[self.lead.len().saturating_sub(MAX_STEP_WORDS)..]);
        let concerns = |term: &Term| {
            pair.iter().any(|party| match party {
                Party::Any if matches!(pair[0], Party::Any) => term.own_method().is_some(),
                _ if self.names(party) => party.is_named_by(term),
                _ => party.has_in_name(term),
            })
        };
        for (position, part) in self.parts.iter().enumerate() {
            // In a sample, a line with only a remark speaks of the next.
            let is_remark = self.passage.form == Form::Sample
                && part.first().is_some_and(|first| first.word == "(");
            let subject = self
                .parts
                .get(position + usize::from(is_remark))
                .unwrap_or(part);
            if subject.iter().any(concerns) {
                shown.push(Term::word(bullet));
                shown.extend(part.iter().take(MAX_STEP_WORDS).cloned());
            }
        }
        shown
    }
}

fn push_term(input: &mut Input, term: &Term, pair: [&Party; 2], mut marks: u16) {
    let named = pair.iter().position(|party| party.is_named_by(term));
    marks |= named.map_or(mark_if(term.mention.is_some(), NAMES_ANOTHER), |side| {
        NAMES[side]
    });
    for (party, mark) in pair.iter().zip(IS_IN_NAME) {
        marks |= mark_if(party.has_in_name(term), mark);
    }
    let word = match named {
        _ if !term.word.is_empty() => &term.word,
        Some(side) => ["alpha", "beta"][side],
        None => "gamma",
    };
    input.push(word, marks);
}

fn mark_if(holds: bool, mark: u16) -> u16 {
    if holds { mark } else { 0 }
}

/// The start of a sentence, or a later piece of it if that is where the word `at` is.
fn around(sentence: &[Term], at: usize) -> &[Term] {
    let start = (at + 4).saturating_sub(MAX_CONTEXT_WORDS);
    &sentence[start..sentence.len().min(start + MAX_CONTEXT_WORDS)]
}
