//! Gives each token its meaning in the code, and a plain word for the parser to read in its place.
//!
//! The parser has seen web text and no Java. A method becomes "John" and a value "Mary", which it
//! never takes for verbs, and which lets sentences that differ only in their names share one parse.

use java::javadoc::Sentence;

use super::english::{self, CALL_NOUNS, GIVEN, is_in};
use super::idioms;
use super::lexer::{self, Token};
use super::scope::{Family, Scope, Sort};
use crate::spec::expression::{self, Names};
use crate::spec::signature::param_types;
use crate::spec::{Comparison, Condition, Term};

const COMPARISONS: &str = "< <= > >= == != =";
const OPERATORS: &str = "< <= > >= == != = + - * / % ^ && ||";

#[derive(Clone, Debug)]
pub struct Word {
    /// What the parser reads.
    pub form: String,
    /// What the comment says, in lower case.
    pub text: String,
    pub stem: String,
    pub meaning: Meaning,
    /// The method that this word links to: `{@link #connect connected}`.
    pub link: Option<Reference>,
    /// What stood in parentheses after this word.
    pub aside: Vec<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Plain,
    Method(Reference),
    /// A class, by the name that was written.
    Type(String),
    /// A parameter in code font, a literal, or arithmetic on those.
    Value(Term),
    /// A comparison in symbols, read as "Mary is valid".
    Test(Condition),
    /// "greater than or equal to" and its kin, read as "greater than".
    Bound(Comparison),
    /// "between 1 and 12" and its kin, read as "valid": the value's bounds.
    Range(Vec<(Comparison, Term)>),
    /// Any other code.
    Code,
}

/// A method as a comment names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub owner: Option<String>,
    pub name: String,
    pub params: Option<Vec<String>>,
}

impl Word {
    pub fn plain(text: &str) -> Word {
        Word::standing_for(text, text, Meaning::Plain)
    }

    pub fn standing_for(text: &str, form: &str, meaning: Meaning) -> Word {
        let text = text.to_lowercase();
        Word {
            form: form.to_owned(),
            stem: english::stem(&text),
            text,
            meaning,
            link: None,
            aside: Vec::new(),
        }
    }

    pub fn value(term: Term) -> Word {
        Word::standing_for(&term.to_string(), "Mary", Meaning::Value(term))
    }

    /// Whether this is one of the words of `list`, and no name from the code.
    pub fn is(&self, list: &str) -> bool {
        self.meaning == Meaning::Plain && is_in(&self.text, list)
    }

    /// Like [`Word::is`], for any inflected form.
    pub fn inflects(&self, list: &str) -> bool {
        let (text, stem) = (self.text.as_bytes(), self.stem.as_bytes());
        let is_form = |entry: &[u8]| match entry {
            _ if entry == text || entry == stem || text.strip_suffix(b"s") == Some(entry) => true,
            [start @ .., b'e'] => start == stem,
            [start @ .., b'y'] => stem.strip_suffix(b"i") == Some(start),
            _ => false,
        };
        self.meaning == Meaning::Plain && english::entries(list).any(is_form)
    }
}

pub fn phrase(text: &str) -> Vec<Word> {
    text.split(' ').map(Word::plain).collect()
}

/// The words of a sentence. What stands in parentheses is set aside, since it leads the parser
/// astray.
pub fn read(scope: &Scope, sentence: &Sentence) -> Vec<Word> {
    let mut tokens = lexer::tokens(sentence);
    if tokens.first().is_some_and(|first| first.text == "(")
        && closing(&tokens).is_some_and(|end| end + 2 >= tokens.len())
    {
        tokens.remove(closing(&tokens).unwrap_or_default());
        tokens.remove(0);
    }
    let mut words = words_of(scope, &tokens, 0);
    let opening = words.iter().take_while(|word| word.is("- -- : ,")).count();
    words.drain(..opening);
    words
}

fn words_of(scope: &Scope, tokens: &[Token], depth: usize) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let rest = &tokens[at..];
        let formula = formula_length(scope, rest);
        let aside = closing(rest).filter(|_| rest[0].text == "(" && depth < 3);
        if formula > 1
            || rest[0].is_code
                && rest[0].text.contains([' ', '<', '>', '=', '+', '-'])
                && reference(scope, &rest[0]).is_none()
                && !is_in(&rest[0].text, OPERATORS)
        {
            let parts = rest[..formula.max(1)]
                .iter()
                .map(|token| if token.text == "=" { "==" } else { &token.text });
            words.extend(formula_words(scope, &parts.collect::<Vec<_>>().join(" ")));
            at += formula.max(1);
        } else if let (Some(end), Some(last)) = (aside, words.last_mut()) {
            last.aside.extend(words_of(scope, &rest[1..end], depth + 1));
            at += end + 1;
        } else {
            words.push(word(scope, tokens, at));
            at += 1;
        }
    }
    idioms::fold(scope, without_apposition(words))
}

/// Where the parenthesis that opens `tokens` closes.
fn closing(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().take(200).position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth <= 0
    })
}

/// How many tokens at the start are operands joined by operators.
fn formula_length(scope: &Scope, tokens: &[Token]) -> usize {
    let operand = |at: usize| match tokens.get(at)? {
        token if token.text == "(" => closing(&tokens[at..])
            .filter(|&end| {
                tokens[at..at + end]
                    .iter()
                    .any(|inner| is_in(&inner.text, OPERATORS) || inner.is_code && end == 2)
            })
            .map(|end| at + end + 1),
        token if is_in(&token.text, OPERATORS) => None,
        token => {
            let is_name = token.text.contains(['.', '(']) && token.text.len() > 3
                || token.text == "null"
                || scope.variable(&token.text).is_some();
            (token.is_code || is_name || expression::number(&token.text).is_some())
                .then_some(at + 1)
        }
    };
    let Some(first) = operand(0) else { return 0 };
    let mut end = first;
    while let Some(next) = tokens
        .get(end)
        .filter(|token| is_in(&token.text, OPERATORS))
        .and_then(|_| operand(end + 1))
    {
        end = next;
    }
    // `1-12` is a range.
    let is_range =
        end == 3 && tokens[1].text == "-" && expression::number(&tokens[0].text).is_some();
    if end == first || is_range { 0 } else { end }
}

fn formula_words(scope: &Scope, text: &str) -> Vec<Word> {
    let is_generic_type = text.starts_with(char::is_uppercase) && text.ends_with('>');
    if is_generic_type
        || text.starts_with('"')
        || !COMPARISONS.split(' ').any(|symbol| text.contains(symbol))
    {
        return vec![term_word(scope, text)];
    }
    let condition = well_typed(
        scope,
        expression::parse_leniently(
            &text.replace(" or ", " || ").replace(" and ", " && "),
            scope,
        ),
    );
    // The left side is the subject of what may follow: "n < 0 or > 9".
    let subject = match &condition {
        Condition::Compare(left, ..) | Condition::IsNull(left) => Word::value(left.clone()),
        _ => Word::standing_for(text, "Mary", Meaning::Code),
    };
    vec![
        subject,
        Word::plain("is"),
        Word::standing_for(text, "valid", Meaning::Test(condition)),
    ]
}

/// Comments write `divisor == 0` of a `BigDecimal` too, which is no test that Java can make.
fn well_typed(scope: &Scope, condition: Condition) -> Condition {
    let each = |parts: Vec<Condition>| parts.into_iter().map(|part| well_typed(scope, part));
    let is_typed = match &condition {
        Condition::Compare(left, comparison, right) => {
            match (scope.sort(left), scope.sort(right)) {
                (Sort::Number, Sort::Number) => true,
                (Sort::Boolean, Sort::Boolean) => {
                    matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                }
                _ => false,
            }
        }
        Condition::IsNull(term) => scope.can_be_null(term),
        _ => true,
    };
    match condition {
        Condition::And(parts) => Condition::all(each(parts)),
        Condition::Or(parts) => Condition::any(each(parts)),
        Condition::Not(inner) => well_typed(scope, *inner).negated(),
        atom => {
            if is_typed {
                atom
            } else {
                Condition::Unknown
            }
        }
    }
}

fn term_word(scope: &Scope, text: &str) -> Word {
    let term = expression::number(&text.replace(',', ""))
        .or_else(|| expression::parse_term(&text.replace('#', "."), scope));
    Word::standing_for(text, "Mary", term.map_or(Meaning::Code, Meaning::Value))
}

fn word(scope: &Scope, tokens: &[Token], at: usize) -> Word {
    let token = &tokens[at];
    let text = token.text.trim_end_matches("(s)");
    let is_english = text
        .chars()
        .skip(1)
        .all(|c| c.is_lowercase() || "-'".contains(c))
        || text.chars().all(char::is_uppercase) && !token.is_code;
    let is_symbol = !text.contains(char::is_alphanumeric) && !text.starts_with('"');
    let is_article = text == "a"
        && !token.is_code
        && tokens
            .get(at + 1)
            .is_none_or(|next| !is_in(&next.text, "is or and ,"));
    if is_symbol || is_article || is_in(&text.to_lowercase(), "null true false e.g i.e 's") {
        return Word::plain(text);
    }
    if let Some(term) = scope
        .variable(text)
        .filter(|_| token.is_code || !is_english || text.len() == 1)
    {
        return Word::standing_for(text, "Mary", Meaning::Value(term));
    }
    if let Some(method) = reference(scope, token)
        .or_else(|| called_by_plain_name(scope, tokens, at))
        .filter(|_| text == token.text)
    {
        return Word::standing_for(text, "John", Meaning::Method(method));
    }
    let simple = text.rsplit('.').next().unwrap_or_default();
    let is_class = simple.starts_with(char::is_uppercase)
        && simple.contains(char::is_lowercase)
        && !text.contains(['#', '(']);
    if is_class && (token.is_code || !is_english) {
        let is_exception = simple.ends_with("Exception") || simple.ends_with("Error");
        return Word::standing_for(
            simple,
            if is_exception { "exception" } else { "object" },
            Meaning::Type(simple.to_owned()),
        );
    }
    if text.starts_with(|c: char| c.is_ascii_digit() || c == '"' || c == '-')
        || text.contains(['.', '#', '(', '_'])
        || !is_english
    {
        return term_word(scope, text);
    }
    if text == "this" && token.is_code {
        return Word::value(Term::Receiver);
    }
    let link = token.link.as_ref().and_then(|target| {
        reference(
            scope,
            &Token {
                text: target.clone(),
                is_code: true,
                link: None,
            },
        )
    });
    // In "after this call returns", the parser is apt to see two nouns.
    let is_intransitive = text == "returns"
        && at > 0
        && is_in(&tokens[at - 1].text, "call method this")
        && tokens
            .get(at + 1)
            .is_none_or(|next| is_in(&next.text, ". , ( )"));
    Word {
        link,
        ..Word::standing_for(
            text,
            if is_intransitive { "succeeds" } else { text },
            Meaning::Plain,
        )
    }
}

/// The method that a token names by its form: `#close`, `close()`, `Reader.close`, `setName`.
fn reference(scope: &Scope, token: &Token) -> Option<Reference> {
    let (path, arguments) = token
        .text
        .split_once('(')
        .map_or((&*token.text, None), |(path, rest)| {
            (path.trim(), Some(rest))
        });
    let (owner, name) = path.rsplit_once(['#', '.']).unwrap_or(("", path));
    let params = match arguments {
        Some(list) => Some(param_types(
            list.strip_suffix(')').filter(|list| !list.contains(')'))?,
        )),
        None => None,
    };
    let is_name = |text: &str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "_$.#".contains(c))
    };
    let is_known = || scope.family.method(name).is_some();
    let is_constructor = name == scope.family.class().simple_name() && params.is_some();
    let is_method = name.starts_with(char::is_lowercase)
        && (params.is_some()
            || path.contains('#') && (is_known() || !owner.is_empty() || scope.family.is_partial)
            || (token.is_code || name.contains(char::is_uppercase))
                && (owner.is_empty() || scope.family.is_named(owner))
                && is_known());
    let owner =
        (!owner.is_empty() && owner != "this" && owner != "super").then(|| owner.to_owned());
    let name = if is_constructor { "<init>" } else { name }.to_owned();
    (is_name(path) && (is_method || is_constructor)).then_some(Reference {
        owner,
        name,
        params,
    })
}

/// A method that only its neighbours tell from an English word: "after close has been called".
fn called_by_plain_name(scope: &Scope, tokens: &[Token], at: usize) -> Option<Reference> {
    let name = &scope.family.method(&tokens[at].text.to_lowercase())?.name;
    let near = |offset: isize, list| {
        at.checked_add_signed(offset)
            .and_then(|at| tokens.get(at))
            .is_some_and(|t| is_in(&t.text.to_lowercase(), list))
    };
    let auxiliaries = tokens[at + 1..]
        .iter()
        .take_while(|token| {
            is_in(
                &token.text,
                "is was has have had been be must should can may not already never",
            )
        })
        .count();
    let is_named = near(1, "method methods") && near(-1, "the its or and")
        || near(-1, "calling invoking call invoke calls invokes") && !near(1, "method methods")
        || near(-1, "to") && near(-2, "call calls")
        || auxiliaries > 0
            && near(auxiliaries as isize + 1, "called invoked")
            && !near(-1, "the this a");
    is_named.then(|| Reference {
        owner: None,
        name: name.clone(),
        params: None,
    })
}

/// Drops the words that only say what a name is: "the `close` method", "the specified `size`
/// argument".
fn without_apposition(words: Vec<Word>) -> Vec<Word> {
    let mut kept: Vec<Word> = Vec::new();
    for word in words {
        let last = kept.last().map(|last| &last.meaning);
        let is_method_noun = matches!(last, Some(Meaning::Method(_)))
            && word.inflects(CALL_NOUNS)
            && !word.is("calls attempts queries functions");
        let is_param_noun = matches!(last, Some(Meaning::Value(Term::Argument(_))))
            && word.inflects("argument parameter");
        if is_method_noun || is_param_noun {
            kept.last_mut()
                .expect("a name came before")
                .aside
                .extend(word.aside);
            continue;
        }
        if matches!(
            word.meaning,
            Meaning::Method(_) | Meaning::Value(Term::Argument(_))
        ) {
            let is_method = matches!(word.meaning, Meaning::Method(_));
            let introduces = |last: &mut Word| {
                last.is("the")
                    || if is_method {
                        last.is("its method methods queries operations functions accessors getters setters")
                    } else {
                        last.is(GIVEN) || last.is("argument parameter")
                    }
            };
            while kept.pop_if(introduces).is_some() {}
        }
        kept.push(word);
    }
    kept
}

impl Names for Scope<'_> {
    fn variable(&self, name: &str) -> Option<Term> {
        self.params()
            .iter()
            .position(|param| param.name == name)
            .map(Term::Argument)
    }

    fn allows_call(&self, target: &Term, name: &str, arguments: usize) -> bool {
        let verb = english::split_name(name)
            .into_iter()
            .next()
            .unwrap_or_default();
        let observes = is_in(
            &verb,
            "is has can get size length count capacity remaining limit position contains equals",
        );
        let declares = |family: &Family| {
            family
                .overloads(name)
                .iter()
                .any(|member| member.params.len() == arguments && !member.is_static)
        };
        let is_array = self
            .type_of(target)
            .is_some_and(|of_type| of_type.ends_with([']', '.']));
        observes
            && match (target, self.sort(target)) {
                (Term::Receiver, _) => self.has_receiver() && declares(self.family),
                (_, Sort::Text) => is_in(name, "length isEmpty equals"),
                (_, Sort::Container) => !is_array && is_in(name, "size isEmpty contains"),
                _ => self
                    .family_of(target)
                    .is_some_and(|family| declares(&family)),
            }
    }
}
