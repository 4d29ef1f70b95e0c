//! What a class says about each of its methods, and which of them a sentence may describe without
//! naming it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use java::javadoc::{Comment, Member, Visibility};

use super::terms::{self, Term};
use crate::lexicon::states;
use crate::nlp::Embedding;
use crate::translate::english;
use crate::translate::family::Family;

/// A method's effect is told early in its comment.
const MAX_SENTENCES: usize = 4;
/// Below this cosine, two words have nothing to do with each other.
const RELATED: f32 = 0.35;

/// All overloads of one name, or the constructors.
pub struct Profile {
    pub name: String,
    pub words: Vec<Term>,
    pub is_static: bool,
    /// Whether it acts, and needs no argument to do so: `run`, `compile`.
    is_command: bool,
    /// Its summary, the sentences after that, and those of the class comment that name it.
    pub sentences: Vec<Vec<Term>>,
}

pub struct Profiles<'a> {
    pub family: &'a Family,
    known: RefCell<HashMap<String, Rc<Profile>>>,
    class_comment: OnceCell<Vec<Vec<Term>>>,
    embeddings: RefCell<HashMap<String, Rc<Embedding>>>,
}

impl<'a> Profiles<'a> {
    pub fn new(family: &'a Family) -> Self {
        Profiles {
            family,
            known: RefCell::default(),
            class_comment: OnceCell::new(),
            embeddings: RefCell::default(),
        }
    }

    /// A method that is not declared has only its name.
    pub fn of(&self, name: &str) -> Rc<Profile> {
        let mut known = self.known.borrow_mut();
        let entry = known.entry(name.to_owned());
        entry.or_insert_with(|| Rc::new(self.read(name))).clone()
    }

    fn read(&self, name: &str) -> Profile {
        let family = self.family;
        let overloads = family.overloads(name);
        let mut descriptions = family
            .declarations(name)
            .map(|member| self.description(member));
        let own = descriptions.find(|sentences| !sentences.is_empty());
        let mut sentences = own.unwrap_or_default();
        let names_it =
            |terms: &&Vec<Term>| terms.iter().any(|term| term.own_method() == Some(name));
        sentences.extend(
            self.class_comment()
                .iter()
                .filter(names_it)
                .take(MAX_SENTENCES)
                .cloned(),
        );
        Profile {
            is_static: !overloads.is_empty() && overloads.iter().all(|member| member.is_static),
            is_command: english::acts(name) && overloads.iter().any(|it| it.params.is_empty()),
            sentences,
            ..Profile::bare(name)
        }
    }

    fn description(&self, member: &Member) -> Vec<Vec<Term>> {
        let comment = member.doc.as_ref().map(Comment::read).unwrap_or_default();
        let sentences = comment.description.sentences.iter().take(MAX_SENTENCES);
        sentences
            .map(|sentence| terms::of_sentence(self.family, Some(member), sentence))
            .collect()
    }

    fn class_comment(&self) -> &[Vec<Term>] {
        self.class_comment.get_or_init(|| {
            let doc = self.family.class().doc.as_ref();
            let comment = doc.map(Comment::read).unwrap_or_default();
            let sentences = comment.description.sentences.iter();
            sentences
                .map(|sentence| terms::of_sentence(self.family, None, sentence))
                .collect()
        })
    }

    /// The methods that callers can reach, those that `terms` most likely describe first.
    pub fn described_by(&self, terms: &[Term]) -> Vec<Rc<Profile>> {
        let is_callable =
            |member: &Member| !member.is_static && member.visibility != Visibility::Package;
        let methods = self.family.methods();
        let callable =
            methods.filter(|method| self.family.declarations(&method.name).any(is_callable));
        let profiles: Vec<_> = callable.map(|method| self.of(&method.name)).collect();
        let words: Vec<&Term> = terms.iter().filter(|term| !term.stem.is_empty()).collect();
        let mut nearness = HashMap::new();
        // A word that many summaries have points to none of them.
        let rarity = |word: &&Term| {
            let sharing = profiles
                .iter()
                .filter(|profile| profile.is_summed_up_with(word));
            (sharing.count().max(1) as f32).recip()
        };
        let rarities: Vec<f32> = words.iter().map(rarity).collect();
        let mut ranked = Vec::new();
        for profile in &profiles {
            let by_name = profile.share_of_name(|word| {
                let known = nearness.entry(word.word.clone());
                *known.or_insert_with(|| self.nearness(word, &words))
            });
            let shared = words.iter().zip(&rarities);
            let shared = shared.filter(|(word, _)| profile.is_summed_up_with(word));
            let by_summary = shared.map(|(_, rarity)| rarity).sum::<f32>().min(1.5) / 3.0;
            ranked.push((profile.weighted(by_name + by_summary), profile.clone()));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let plausible = ranked.into_iter().take_while(|(score, _)| *score > 0.0);
        plausible.map(|(_, profile)| profile).collect()
    }

    /// 1 if one of `words` is a form of `word`, and less for one of like meaning.
    fn nearness(&self, word: &Term, words: &[&Term]) -> f32 {
        if words.iter().any(|other| other.is_akin(word)) {
            return 1.0;
        }
        let own = self.embedding(word);
        let cosines = words
            .iter()
            .map(|other| own.similarity(&self.embedding(other)));
        cosines
            .filter(|&cosine| cosine > RELATED)
            .fold(0.0, f32::max)
    }

    fn embedding(&self, term: &Term) -> Rc<Embedding> {
        let mut known = self.embeddings.borrow_mut();
        let entry = known.entry(term.word.clone());
        entry
            .or_insert_with(|| Rc::new(Embedding::of(&term.word)))
            .clone()
    }
}

impl Profile {
    /// For a method of which only the name is known.
    pub fn bare(name: &str) -> Profile {
        Profile {
            name: name.to_owned(),
            words: terms::of_name(if name == "<init>" {
                "constructor"
            } else {
                name
            }),
            is_static: false,
            is_command: false,
            sentences: Vec::new(),
        }
    }

    fn is_summed_up_with(&self, word: &Term) -> bool {
        self.sentences
            .first()
            .is_some_and(|summary| word.is_among(summary))
    }

    /// How much of the name a sentence has, given how near it comes to each word.
    fn share_of_name(&self, mut nearness: impl FnMut(&Term) -> f32) -> f32 {
        let (mut found, mut whole) = (0.0, 0.0);
        for word in self.words.iter().filter(|word| !word.stem.is_empty()) {
            let weight = if states::ACCESSOR_VERBS.has(&word.word) {
                0.3
            } else {
                1.0
            };
            found += weight * nearness(word);
            whole += weight;
        }
        found / f32::max(whole, 0.3) + found / 8.0
    }

    /// States are brought about by methods that act, and most often by those that begin or end
    /// something.
    fn weighted(&self, score: f32) -> f32 {
        let name = &self.name;
        if english::finishes(name) || english::sets_up(name) {
            score + 0.3 / self.words.len() as f32
        } else if self.is_command {
            score + 0.15 / self.words.len() as f32
        } else if english::acts(name) {
            score
        } else {
            score / 2.0
        }
    }
}
