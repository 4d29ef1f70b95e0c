//! A sentence as the relation model's words, with the methods that it names picked out.

use java::javadoc::{Member, Sentence, simple_name};

use crate::lexicon::states;
use crate::translate::english::{self, split_name};
use crate::translate::family::Family;
use crate::translate::lexer::{self, Token};

/// Of a long name or a piece of code, the last words say most.
const MAX_WORDS_OF_CODE: usize = 3;

#[derive(Clone, Debug)]
pub struct Term {
    /// In lower case. Empty where the term is a method's name.
    pub word: String,
    /// Empty for a word that tells no method from another.
    pub stem: String,
    /// The method that the term names, or that it links to.
    pub mention: Option<Mention>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub name: String,
    /// Whether it is said to be a method of some other class.
    pub is_foreign: bool,
}

impl Term {
    pub fn word(word: &str) -> Term {
        let word = word.to_lowercase();
        let is_specific = word.starts_with(char::is_alphabetic) && !states::UNSPECIFIC.has(&word);
        Term {
            stem: if is_specific {
                english::stem(&word)
            } else {
                String::new()
            },
            word,
            mention: None,
        }
    }

    /// The method of the class itself that the term names.
    pub fn own_method(&self) -> Option<&str> {
        let mention = self.mention.as_ref()?;
        (!mention.is_foreign).then_some(&mention.name)
    }

    /// Whether two words are forms of one: "init", "initialized" and "uninitialized".
    pub fn is_akin(&self, other: &Term) -> bool {
        let [first, second] = [self, other].map(|term| {
            let positive = term.stem.strip_prefix("un");
            positive.filter(|rest| rest.len() > 2).unwrap_or(&term.stem)
        });
        !first.is_empty() && first == second || english::start_alike(first, second)
    }

    pub fn is_among(&self, others: &[Term]) -> bool {
        !self.stem.is_empty() && others.iter().any(|other| self.is_akin(other))
    }
}

pub fn of_name(name: &str) -> Vec<Term> {
    let words = split_name(name);
    words.iter().map(|word| Term::word(word)).collect()
}

pub fn of_sentence(family: &Family, owner: Option<&Member>, sentence: &Sentence) -> Vec<Term> {
    let mut terms = Vec::new();
    for token in lexer::tokens(sentence) {
        let mut params = owner.iter().flat_map(|owner| &owner.params);
        let is_param = params.any(|param| param.name == token.text);
        if !is_param && let Some(mention) = mention(family, &token) {
            terms.push(Term {
                mention: Some(mention),
                ..Term::word("")
            });
            continue;
        }
        let mut words = of_name(&token.text);
        if words.is_empty() || token.text == "'s" {
            words = vec![Term::word(&token.text)];
        }
        let link = token.link.as_deref().map(Token::code);
        let mention = link.and_then(|link| mention(family, &link));
        let surplus = words.len().saturating_sub(MAX_WORDS_OF_CODE);
        terms.extend(words.into_iter().skip(surplus).map(|word| Term {
            mention: mention.clone(),
            ..word
        }));
    }
    terms
}

/// The method that a token names by its form: `#close`, `close()`, `in.close()`, `setName`.
fn mention(family: &Family, token: &Token) -> Option<Mention> {
    let (path, has_brackets) = match token.text.split_once('(') {
        // A comparison is about values, and not about calls.
        Some((_, rest)) if rest.contains(") ") => return None,
        Some((path, rest)) => (path.trim_end(), rest != "s)"),
        None => (&*token.text, false),
    };
    let path = path.strip_prefix("new ").unwrap_or(path);
    if path.contains(|c: char| !c.is_alphanumeric() && !"_$.#".contains(c)) {
        return None;
    }
    let (owner, name) = path.rsplit_once(['#', '.']).unwrap_or(("", path));
    if has_brackets && name == family.class().simple_name() {
        return Some(Mention {
            name: "<init>".to_owned(),
            is_foreign: false,
        });
    }
    let is_code = token.is_code || path.contains('#') || name.contains(char::is_uppercase);
    if !name.starts_with(char::is_lowercase) || !is_code && !has_brackets {
        return None;
    }
    let is_of_other_class =
        simple_name(owner).starts_with(char::is_uppercase) && !family.is_named(owner);
    let declared = family.method(name).or_else(|| {
        let mut methods = family.methods();
        methods.find(|method| has_brackets && method.name.eq_ignore_ascii_case(name))
    });
    if !is_of_other_class && let Some(method) = declared {
        return Some(Mention {
            name: method.name.clone(),
            is_foreign: false,
        });
    }
    // `#flush` may be inherited from a class whose source is not at hand.
    let is_inherited = family.is_partial && has_brackets && path.starts_with('#');
    (has_brackets || path.contains('#')).then(|| Mention {
        name: name.to_owned(),
        is_foreign: !is_inherited,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_are_akin_and_function_words_are_not() {
        let akin = |first, second| Term::word(first).is_akin(&Term::word(second));
        assert!(akin("uninitialized", "init") && akin("written", "write"));
        assert!(!akin("settle", "set") && !akin("the", "the") && !akin("unit", "it"));
    }
}
