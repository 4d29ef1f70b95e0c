//! A class with its supertypes: the methods, observers and nouns that its comments can speak of.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use java::javadoc::{Class, Member, Sources, is_primitive, simple_name};

use super::action::Matches;
use super::english::{self, split_name, stems_of_name};
use crate::lexicon::{code, values};
use crate::spec::Other;
use crate::spec::signature::plain_type;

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
                for (index, member) in class.members.iter().enumerate() {
                    if member.is_constructor() {
                        continue;
                    }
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

    /// Like [`Family::overloads`], with those that are overridden.
    pub fn declarations(&self, name: &str) -> impl Iterator<Item = &Member> {
        let places = self
            .method(name)
            .into_iter()
            .flat_map(|method| &method.overloads);
        places.map(|&(owner, index)| &self.classes[owner].members[index])
    }

    /// The declarations of a method, the class's own first. An override hides what it overrides.
    pub fn overloads(&self, name: &str) -> Vec<&Member> {
        let Some(method) = self.method(name) else {
            return Vec::new();
        };
        let mut found: Vec<&Member> = Vec::new();
        for &(owner, index) in &method.overloads {
            let class = &self.classes[owner];
            let member = &class.members[index];
            let is_hidden = owner != 0 && found.iter().any(|seen| overrides(seen, member, class));
            if !is_hidden {
                found.push(member);
            }
        }
        found
    }

    /// The first overload that takes this many arguments.
    pub fn taking(&self, name: &str, count: usize) -> Option<&Member> {
        let mut overloads = self.overloads(name).into_iter();
        overloads.find(|member| member.params.len() == count)
    }

    /// Like [`Family::declarations`], but also for `<init>`.
    pub fn members_named(&self, name: &str) -> impl Iterator<Item = &Member> {
        let members = self.classes.iter().flat_map(|class| &class.members);
        members.filter(move |member| member.name == name)
    }

    /// The overloads that a call by this name can reach. For `<init>`, those are the class's own
    /// constructors.
    pub fn callable(&self, name: &str) -> Vec<&Member> {
        if name != "<init>" {
            return self.overloads(name);
        }
        let members = self.class().members.iter();
        members.filter(|member| member.is_constructor()).collect()
    }

    /// The method as a rule names it: with its parameters, unless it is overloaded.
    pub fn other(&self, name: &str) -> Other {
        match self.overloads(name)[..] {
            [only] => naming(only),
            _ => Other::named(name),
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
            for Method { name, .. } in self.methods() {
                let mut prefixes = code::OBSERVER_PREFIXES.iter();
                if let Some(rest) = prefixes.find_map(|prefix| name.strip_prefix(prefix))
                    && self.predicate(name, 0).is_some()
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
        self.type_names().any(|name| name == type_name)
    }

    /// The simple names of the class and of all its supertypes, with or without a source.
    fn type_names(&self) -> impl Iterator<Item = &str> {
        self.classes
            .iter()
            .flat_map(|class| class.supertypes.iter().chain([&class.name]))
            .map(|name| simple_name(name))
    }

    /// The stems of the nouns by which comments call an instance: the words in the names of its
    /// types, and those that its comments put after "this".
    pub fn nouns(&self) -> &[String] {
        self.nouns.get_or_init(|| {
            let mut nouns: Vec<String> = self.type_names().flat_map(split_name).collect();
            for doc in self.class().docs() {
                nouns.extend(nouns_after_this(doc.text()));
            }
            nouns.extend(values::RECEIVER_NOUNS.iter().map(str::to_owned));
            nouns.sort();
            nouns.dedup();
            nouns.iter().map(|noun| english::stem(noun)).collect()
        })
    }
}

/// This one overload, as a rule names it.
pub fn naming(member: &Member) -> Other {
    Other {
        params: Some(member.param_types()),
        ..Other::named(&member.name)
    }
}

/// Whether there is an object before a call of the member.
pub fn has_receiver(member: &Member) -> bool {
    !member.is_constructor() && !member.is_static
}

fn nouns_after_this(text: &str) -> Vec<String> {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    words
        .windows(2)
        .filter(|pair| pair[0] == "this")
        .map(|pair| pair[1].to_lowercase())
        .filter(|noun| !values::NOT_RECEIVER_NOUNS.has(noun))
        .collect()
}

/// Whether `member` overrides `inherited`, which `owner` declares. A type variable matches any
/// class.
fn overrides(member: &Member, inherited: &Member, owner: &Class) -> bool {
    let same_type = |own: &str, theirs: &str| {
        let (own, theirs) = (plain_type(own), plain_type(theirs));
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
