//! What a sentence can speak of: the class with its inherited methods, and the member that it
//! documents.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use java::javadoc::{Class, Comment, Member, Sources, is_primitive, simple_name};

use super::english::{self, RECEIVER_NOUNS, is_in, split_name, stems_of_name};
use super::order::Matches;
use super::parsed::Parsed;
use super::words::Word;
use crate::nlp::{MAX_WORDS, Parser};
use crate::spec::{Other, Term};

/// A class and those of its supertypes whose source is at hand.
pub struct Family {
    pub classes: Vec<Arc<Class>>,
    /// Whether a supertype's source is missing, so that there are methods which cannot be seen.
    pub is_partial: bool,
    pub matches: Matches,
    methods: OnceCell<BTreeMap<String, Method>>,
    verbs: OnceCell<BTreeSet<String>>,
    /// By the state that each tells, in lower case.
    observers: OnceCell<BTreeMap<String, String>>,
    nouns: OnceCell<Vec<String>>,
}

/// All overloads of one name.
pub struct Method {
    pub name: String,
    /// The stems of the name's words.
    pub stems: Vec<String>,
    /// Positions in `Family::classes` and in that class's members.
    overloads: Vec<(usize, usize)>,
}

pub struct Scope<'a> {
    pub sources: &'a Sources,
    pub parser: &'a Parser,
    pub family: &'a Family,
    /// `None` for the class's own comment.
    pub member: Option<&'a Member>,
    pub comment: &'a Comment,
    /// Collects the text of `--explain`, if that is wanted.
    pub trace: Option<&'a RefCell<String>>,
}

/// What can be asked about a value, going by its declared type.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    Boolean,
    Text,
    /// An array, a collection or a map.
    Container,
    Other,
}

impl Family {
    pub fn of(class: Arc<Class>, sources: &Sources) -> Family {
        let mut classes = sources.supertypes(&class);
        classes.insert(0, class);
        let is_missing = |class: &Arc<Class>| {
            class
                .supertypes
                .iter()
                .any(|name| sources.resolve(class, name).is_none())
        };
        Family {
            is_partial: classes.iter().any(is_missing),
            classes,
            matches: Matches::default(),
            methods: OnceCell::new(),
            verbs: OnceCell::new(),
            observers: OnceCell::new(),
            nouns: OnceCell::new(),
        }
    }

    pub fn class(&self) -> &Class {
        &self.classes[0]
    }

    fn by_name(&self) -> &BTreeMap<String, Method> {
        self.methods.get_or_init(|| {
            let mut methods = BTreeMap::new();
            for (owner, class) in self.classes.iter().enumerate() {
                for (index, member) in class
                    .members
                    .iter()
                    .enumerate()
                    .filter(|(_, member)| !member.is_constructor())
                {
                    let new = || Method {
                        name: member.name.clone(),
                        stems: stems_of_name(&member.name),
                        overloads: Vec::new(),
                    };
                    methods
                        .entry(member.name.clone())
                        .or_insert_with(new)
                        .overloads
                        .push((owner, index));
                }
            }
            methods
        })
    }

    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.by_name().values()
    }

    /// The stems of the words that the methods' names start with.
    pub fn verbs(&self) -> &BTreeSet<String> {
        self.verbs.get_or_init(|| {
            self.methods()
                .filter_map(|method| method.stems.first().cloned())
                .collect()
        })
    }

    /// The method that `member` overrides in the class at this position.
    pub fn overridden_in(&self, position: usize, member: &Member) -> Option<&Member> {
        let class = &self.classes[position];
        let declared = self
            .method(&member.name)?
            .overloads
            .iter()
            .filter(|(owner, _)| *owner == position);
        declared
            .map(|(_, index)| &class.members[*index])
            .find(|other| overrides(member, other, class))
    }

    pub fn method(&self, name: &str) -> Option<&Method> {
        self.by_name().get(name)
    }

    /// The declarations of a method, the class's own first. An override hides what it overrides.
    pub fn overloads(&self, name: &str) -> Vec<&Member> {
        let mut found: Vec<&Member> = Vec::new();
        for &(owner, index) in self
            .method(name)
            .map_or(&[][..], |method| &method.overloads)
        {
            let member = &self.classes[owner].members[index];
            if owner == 0
                || !found
                    .iter()
                    .any(|seen| overrides(seen, member, &self.classes[owner]))
            {
                found.push(member);
            }
        }
        found
    }

    /// The method as a rule names it: with its parameters, unless it is overloaded.
    pub fn other(&self, name: &str) -> Other {
        let params = if let [only] = self.overloads(name)[..] {
            Some(only.param_types())
        } else {
            None
        };
        Other {
            params,
            ..Other::named(name)
        }
    }

    /// The method with this name and this many parameters, if it returns a boolean.
    pub fn predicate(&self, name: &str, arity: usize) -> Option<&Member> {
        let fits = |member: &&Member| {
            member.params.len() == arity && member.result.name == "boolean" && !member.is_static
        };
        self.overloads(name).into_iter().find(fits)
    }

    /// The observer that tells whether the object is in a state: `isOpen` for "open", `hasStarted`
    /// for "started".
    pub fn observer_of(&self, state: &str) -> Option<&str> {
        let observers = self.observers.get_or_init(|| {
            let mut observers = BTreeMap::new();
            for Method { name, .. } in self
                .methods()
                .filter(|method| self.predicate(&method.name, 0).is_some())
            {
                if let Some(rest) = ["is", "has", "was"]
                    .iter()
                    .find_map(|prefix| name.strip_prefix(prefix))
                {
                    observers
                        .entry(rest.to_ascii_lowercase())
                        .or_insert_with(|| name.clone());
                }
            }
            observers
        });
        observers
            .get(&state.replace(|letter: char| !letter.is_ascii_alphanumeric(), ""))
            .map(String::as_str)
    }

    pub fn is_named(&self, type_name: &str) -> bool {
        let type_name = simple_name(type_name);
        let mut names = self
            .classes
            .iter()
            .flat_map(|class| class.supertypes.iter().chain([&class.name]));
        names.any(|name| simple_name(name) == type_name)
    }

    /// The stems of the nouns by which comments call an instance: the words in the names of its
    /// types, and those that its comments put after "this".
    pub fn nouns(&self) -> &[String] {
        self.nouns.get_or_init(|| {
            let names = self
                .classes
                .iter()
                .flat_map(|class| class.supertypes.iter().chain([&class.name]));
            let mut nouns: Vec<String> = names
                .flat_map(|name| split_name(simple_name(name)))
                .collect();
            let docs = self
                .class()
                .members
                .iter()
                .filter_map(|member| member.doc.as_ref())
                .chain(&self.class().doc);
            for doc in docs {
                let words: Vec<&str> = doc
                    .text()
                    .split(|c: char| !c.is_alphabetic())
                    .filter(|w| !w.is_empty())
                    .collect();
                let pointed_at = words
                    .windows(2)
                    .filter(|pair| pair[0] == "this")
                    .map(|pair| pair[1].to_lowercase());
                nouns.extend(pointed_at.filter(|noun| {
                    !is_in(
                        noun,
                        "value case field point time property option parameter",
                    )
                }));
            }
            nouns.extend(RECEIVER_NOUNS.split(' ').map(str::to_owned));
            nouns.sort();
            nouns.dedup();
            nouns.iter().map(|noun| english::stem(noun)).collect()
        })
    }
}

/// Whether `member` overrides `inherited`, which `owner` declares. A type variable matches any
/// class.
pub fn overrides(member: &Member, inherited: &Member, owner: &Class) -> bool {
    let same_type = |own: &str, theirs: &str| {
        let (own, theirs) = (
            simple_name(own).replace("...", "[]"),
            simple_name(theirs).replace("...", "[]"),
        );
        let mut variables = owner.type_variables.iter().chain(&inherited.type_variables);
        own == theirs
            || variables.any(|variable| {
                theirs.strip_prefix(&variable.name).is_some_and(|brackets| {
                    brackets.chars().all(|c| c == '[' || c == ']')
                        && own.ends_with(brackets)
                        && !is_primitive(&own)
                })
            })
    };
    member.name == inherited.name
        && !(member.is_constructor() || member.is_static || inherited.is_static)
        && member.params.len() == inherited.params.len()
        && member
            .params
            .iter()
            .zip(&inherited.params)
            .all(|(a, b)| same_type(&a.of_type.name, &b.of_type.name))
}

impl Scope<'_> {
    pub fn note(&self, text: impl FnOnce() -> String) {
        if let Some(trace) = self.trace {
            text().lines().for_each(|line| {
                writeln!(trace.borrow_mut(), "    {line}").expect("a string takes any text")
            });
        }
    }

    /// The dependency tree over `words`, unless there are none or too many.
    pub fn parse(&self, mut words: Vec<Word>) -> Option<Parsed> {
        while words.last().is_some_and(|word| word.is(". , ; : or and")) {
            words.pop();
        }
        if words.is_empty() || words.len() >= MAX_WORDS {
            self.note(|| format!("not parsed: {} words", words.len()));
            return None;
        }
        words.push(Word::plain("."));
        let tree = self
            .parser
            .parse(&words.iter().map(|word| &word.form).collect::<Vec<_>>());
        let parsed = Parsed { words, tree };
        self.note(|| parsed.to_string());
        Some(parsed)
    }

    pub fn params(&self) -> &[java::javadoc::Param] {
        self.member.map_or(&[], |member| &member.params)
    }

    pub fn is_constructor(&self) -> bool {
        self.member.is_some_and(Member::is_constructor)
    }

    /// Whether the member is one like `close`.
    pub fn finishes(&self) -> bool {
        self.member
            .is_some_and(|member| english::finishes(&member.name))
    }

    /// Whether there is an object before the call.
    pub fn has_receiver(&self) -> bool {
        self.member
            .is_some_and(|member| !member.is_constructor() && !member.is_static)
    }

    /// The declared type of an argument or of the result.
    pub fn type_of(&self, term: &Term) -> Option<&str> {
        match term {
            Term::Argument(index) => Some(&self.params().get(*index)?.of_type.name),
            Term::Result => Some(&self.member?.result.name),
            Term::Observer { target, name, args } if **target == Term::Receiver => {
                let overloads = self.family.overloads(name);
                overloads
                    .into_iter()
                    .find(|member| member.params.len() == args.len())
                    .map(|member| &*member.result.name)
            }
            _ => None,
        }
    }

    /// The family of an argument's class, if its source is at hand.
    pub fn family_of(&self, term: &Term) -> Option<Family> {
        Some(Family::of(
            self.sources
                .resolve(self.family.class(), self.type_of(term)?)?,
            self.sources,
        ))
    }

    pub fn can_be_null(&self, term: &Term) -> bool {
        self.type_of(term).is_some_and(|name| !is_primitive(name))
    }

    pub fn sort(&self, term: &Term) -> Sort {
        match term {
            Term::Integer(_) | Term::Decimal(_) | Term::Length(_) => return Sort::Number,
            Term::Sum(left, right) | Term::Difference(left, right) => {
                let is_numeric =
                    self.sort(left) == Sort::Number && self.sort(right) == Sort::Number;
                return if is_numeric {
                    Sort::Number
                } else {
                    Sort::Other
                };
            }
            Term::Observer { target, name, .. }
                if is_in(name, "size length") && self.type_of(target).is_some() =>
            {
                return Sort::Number;
            }
            Term::Boolean(_) => return Sort::Boolean,
            Term::Text(_) => return Sort::Text,
            _ => {}
        }
        match self.type_of(term).map_or("", simple_name) {
            name if is_in(
                name,
                "byte short int long float double Byte Short Integer Long Float Double",
            ) =>
            {
                Sort::Number
            }
            "boolean" | "Boolean" => Sort::Boolean,
            name if is_in(name, "String CharSequence StringBuilder StringBuffer") => Sort::Text,
            name if name.ends_with([']', '.']) => Sort::Container,
            name if is_in(
                name,
                "Collection List Set SortedSet Map SortedMap Queue Deque ArrayList",
            ) =>
            {
                Sort::Container
            }
            _ => Sort::Other,
        }
    }

    /// The stems of the words that open the member's comment.
    pub fn summary_stems(&self) -> Vec<String> {
        self.comment
            .description
            .sentences
            .first()
            .map(|summary| stems_of_name(&summary.text))
            .unwrap_or_default()
    }
}
