//! What the predicate of a clause says about one value: a bound, an adjective, a state.

use java::javadoc::is_primitive;

use super::Translator;
use crate::lexicon::{nulls, ranges, time, values};
use crate::spec::expression::Names;
use crate::spec::{Comparison, Condition, Term};
use crate::translate::english;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::Meaning;

impl Translator<'_> {
    /// What the predicate at `head` says about `term`.
    pub(super) fn test(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let parsed = self.parsed;
        match &parsed.words[head].meaning {
            Meaning::Bound(comparison) => self.bound(head, term, *comparison),
            Meaning::Range(bounds) => self.range(head, term, bounds),
            Meaning::Value(value) => self.compare(term, Comparison::Equal, value),
            Meaning::Plain => self.in_words(head, term),
            _ => None,
        }
    }

    fn bound(&mut self, head: usize, term: &Term, comparison: Comparison) -> Option<Condition> {
        self.take_children(head, "strictly");
        // The parser may hang the limit on an earlier conjunct, so it is found through its "than".
        let than = head + 1;
        let noun = self.parsed.tree.head(than).filter(|&noun| noun > than)?;
        let limit = self.value(noun)?;
        self.compare(&self.measured(head, term)?, comparison, &limit)
    }

    fn range(
        &mut self,
        head: usize,
        term: &Term,
        bounds: &[(Comparison, Term)],
    ) -> Option<Condition> {
        self.take_children(head, "strictly");
        let measured = self.measured(head, term)?;
        let mut tests = Vec::new();
        for (comparison, limit) in bounds {
            tests.push(self.compare(&measured, *comparison, limit)?);
        }
        let is_outside = self.take_children(head, ranges::OUTSIDE) > 0;
        self.take_children(head, "of");
        Some(Condition::all(tests).negated_if(is_outside))
    }

    /// What the bound at `head` limits: the term, or with "longer" its length.
    fn measured(&self, head: usize, term: &Term) -> Option<Term> {
        let is_of_length = ranges::OF_LENGTH.has(&self.parsed.words[head].text);
        if is_of_length && self.scope.sort(term) != Sort::Number {
            self.length(term)
        } else {
            Some(term.clone())
        }
    }

    fn in_words(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[head];
        if let Some(test) = adjective(scope, &word.text, term) {
            self.take_children(head, "strictly");
            return Some(test);
        }
        if word.inflects(ranges::COMPARING_VERBS)
            && let Some(object) = parsed.child(head, "obj")
        {
            let limit = self.value(object)?;
            let comparison = if word.inflects("exceed") {
                Comparison::Greater
            } else {
                Comparison::Equal
            };
            return self.compare(term, comparison, &limit);
        }
        if word.is("outside") {
            let is_range =
                |&child: &usize| matches!(parsed.words[child].meaning, Meaning::Range(_));
            let range = parsed.tree.children(head).find(is_range)?;
            self.take(range);
            return self.test(range, term).map(Condition::negated);
        }
        if word.is("returns")
            && let Some(value) = parsed.child(head, "obj xcomp")
        {
            self.take(value);
            let test = self.test(value, term)?;
            return matches!(term, Term::Observer { .. }).then_some(test);
        }
        if word.inflects(values::CONTAINING)
            && let Some(object) = parsed.child(head, "obj")
        {
            return self.possession(object, term);
        }
        // "Is a negative number", "is the empty string".
        if word.inflects(values::KINDS_AFTER_QUALITY)
            && let Some(quality) = parsed.child(head, "amod compound")
        {
            self.take(quality);
            return adjective(scope, &parsed.words[quality].text, term);
        }
        self.state(head, term)
    }

    /// "Is closed", "has been shut down": a state that an observer tells.
    fn state(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[head];
        self.take_children(head, time::AT_PRESENT);
        let mut state = word.text.clone();
        let particle = head + 1;
        if parsed.child(head, "compound") == Some(particle) {
            self.take(particle);
            state += &parsed.words[particle].text;
        }
        let observer = match term {
            Term::Receiver => scope.family.observer_of(&state)?.to_owned(),
            _ => scope.family_of(term)?.observer_of(&state)?.to_owned(),
        };
        if parsed.child(head, "cop aux").is_none() && !parsed.has_relation(head, "conj") {
            return None;
        }
        let holds = Condition::observed(term.clone(), &observer);
        // What "has been started" may have been stopped since. What has been closed stays closed.
        if parsed.has_child_word(head, "been") && !english::is_finisher_stem(&word.stem) {
            return Some(Condition::any([holds, Condition::Unknown]));
        }
        Some(holds)
    }

    /// "Contains a null element", "has no elements".
    fn possession(&mut self, object: usize, term: &Term) -> Option<Condition> {
        let word = &self.parsed.words[object];
        self.take(object);
        let is_elements = word.inflects(values::ELEMENTS_OR_VALUES);
        let is_denied = self.take_children(object, "no") > 0;
        self.take_children(object, "any");
        if word.is(nulls::NOUNS) || is_elements && self.take_children(object, "null") > 0 {
            Some(self.contains_null(term)?.negated_if(is_denied))
        } else if is_denied && word.is(values::CONTENTS) {
            adjective(self.scope, "empty", term)
        } else {
            None
        }
    }

    pub(super) fn contains_null(&self, of: &Term) -> Option<Condition> {
        let name = self.scope.type_of(of)?;
        let element = name.strip_suffix("[]").or(name.strip_suffix("..."));
        let has_references = !name.ends_with("Map") && !element.is_some_and(is_primitive);
        (self.scope.sort(of) == Sort::Container && has_references)
            .then(|| Condition::ContainsNull(of.clone()))
    }

    fn compare(&self, left: &Term, comparison: Comparison, right: &Term) -> Option<Condition> {
        let fits = match (self.scope.sort(left), self.scope.sort(right)) {
            (Sort::Number, Sort::Number) => true,
            (Sort::Text, Sort::Text) => {
                comparison == Comparison::Equal && matches!(right, Term::Text(_))
            }
            _ => false,
        };
        (fits && left != right).then(|| Condition::Compare(left.clone(), comparison, right.clone()))
    }

    pub(super) fn length(&self, of: &Term) -> Option<Term> {
        if *of == Term::Receiver {
            let name = values::LENGTHS
                .iter()
                .find(|name| self.scope.allows_call(of, name, 0))?;
            return Some(Term::observer(Term::Receiver, name, Vec::new()));
        }
        matches!(self.scope.sort(of), Sort::Text | Sort::Container)
            .then(|| Term::Length(Box::new(of.clone())))
    }
}

/// What "null", "empty", "non-negative" and their kin say about a term, if they fit its type.
pub fn adjective(scope: &Scope, word: &str, term: &Term) -> Option<Condition> {
    let zero =
        |term: &Term, comparison| Condition::Compare(term.clone(), comparison, Term::Integer(0));
    let is_empty = || zero(&Term::Length(Box::new(term.clone())), Comparison::Equal);
    Some(match (word.replace('-', "").as_str(), scope.sort(term)) {
        ("null", _) if scope.can_be_null(term) => Condition::IsNull(term.clone()),
        ("negative", Sort::Number) => zero(term, Comparison::Less),
        ("positive", Sort::Number) => zero(term, Comparison::Greater),
        ("nonnegative", Sort::Number) => zero(term, Comparison::GreaterOrEqual),
        ("nonpositive", Sort::Number) => zero(term, Comparison::LessOrEqual),
        ("nonzero", Sort::Number) => zero(term, Comparison::NotEqual),
        ("nonnull" | "nonempty", _) => {
            adjective(scope, word[3..].trim_start_matches('-'), term)?.negated()
        }
        ("true", Sort::Boolean) => Condition::Holds(term.clone()),
        ("false", Sort::Boolean) => Condition::Holds(term.clone()).negated(),
        ("empty", Sort::Text | Sort::Container) => is_empty(),
        ("empty", _) if *term == Term::Receiver => {
            Condition::observed(Term::Receiver, scope.family.observer_of("empty")?)
        }
        // An empty string is blank, and so are others that cannot be told here.
        ("blank", Sort::Text) => Condition::any([is_empty(), Condition::Unknown]),
        _ => return None,
    })
}
