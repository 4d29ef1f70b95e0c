//! What the predicate of a clause says about one value: a bound, an adjective, a state.

use java::javadoc::is_primitive;

use super::Translator;
use crate::lexicon::{code, ranges, values};
use crate::spec::{Comparison, Condition, Term};
use crate::translate::conditions::members;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::Meaning;
use crate::translate::{english, formula};

impl Translator<'_> {
    /// What the predicate at `head` says about `term`.
    pub(super) fn test(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let parsed = self.parsed;
        let is_placed =
            parsed.has_child_word(head, "in") || parsed.words[head].inflects(values::MEMBERSHIP);
        if is_placed && let Some(test) = self.attempt(|this| this.membership(head, term)) {
            return Some(test);
        }
        match &parsed.words[head].meaning {
            Meaning::Bound(comparison) => self.bound(head, term, *comparison),
            Meaning::Range(bounds) => self.range(head, term, bounds),
            Meaning::Value(value) => self
                .compare(term, Comparison::Equal, value)
                .or_else(|| self.is_of_measure(head, term)),
            Meaning::Type(class) if !parsed.has_child_word(head, "the") => {
                members::instance_of(self.scope, term, class)
            }
            Meaning::Plain => self.in_words(head, term),
            _ => None,
        }
    }

    fn bound(&mut self, head: usize, term: &Term, comparison: Comparison) -> Option<Condition> {
        self.take_children(head, "strictly");
        let limit = self.value(self.limit_of(head)?)?;
        self.compare(&self.measured(head, term)?, comparison, &limit)
    }

    /// The noun after "greater than", if that is what stands at `head`.
    pub(super) fn limit_of(&self, head: usize) -> Option<usize> {
        match self.parsed.words[head].meaning {
            Meaning::Bound(_) => self.noun_after(head + 1),
            _ => None,
        }
    }

    /// "Is of length 3", "is of zero size".
    fn is_of_measure(&mut self, head: usize, term: &Term) -> Option<Condition> {
        if self.take_children(head, "of") == 0 {
            return None;
        }
        self.measure(head, term)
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
            members::size(self.scope, term)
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
        if word.inflects("exceed") {
            let limit = self.value(parsed.child(head, "obj")?)?;
            return self.compare(term, Comparison::Greater, &limit);
        }
        if word.inflects(values::INSTANCES) && parsed.is_at(head + 1, "of") {
            let class = self.noun_after(head + 1)?;
            let Meaning::Type(name) = &parsed.words[class].meaning else {
                return None;
            };
            self.take(head + 1);
            self.take(class);
            return members::instance_of(scope, term, name);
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
        self.attempt(|this| this.is_of_measure(head, term))
            .or_else(|| self.attempt(|this| this.relation(head, term)))
            .or_else(|| self.state(head, term))
    }

    /// "Overlaps `other`", "is compatible with `other`": a relation that a method tells.
    fn relation(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let parsed = self.parsed;
        let stem = &parsed.words[head].stem;
        let (object, names) = if let Some(object) = parsed.child(head, "obj") {
            (object, vec![vec![stem.clone()]])
        } else {
            let preposition = head + 1;
            if preposition == parsed.words.len() || !parsed.has_relation(preposition, "case") {
                return None;
            }
            self.take(preposition);
            let short = vec![english::stem("is"), stem.clone()];
            let long = [&short[..], &[parsed.words[preposition].stem.clone()]].concat();
            (self.noun_after(preposition)?, vec![long, short])
        };
        let object = self.value(object)?;
        members::relation(self.scope, term, &names, &object)
    }

    /// "Is closed", "has been shut down": a state that an observer tells.
    fn state(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        let word = &parsed.words[head];
        let mut state = word.text.clone();
        let particle = head + 1;
        if parsed.child(head, "compound") == Some(particle) {
            self.take(particle);
            state += &parsed.words[particle].text;
        }
        if parsed.child(head, "cop aux").is_none() && !parsed.has_relation(head, "conj") {
            return None;
        }
        let holds = members::state(scope, term, &state).or_else(|| {
            let opposite = members::state(scope, term, state.strip_prefix("non-")?)?;
            Some(opposite.negated())
        })?;
        // What "has been started" may have been stopped since. What has been closed stays closed.
        if parsed.has_child_word(head, "been") && !english::is_finisher_stem(&word.stem) {
            return Some(Condition::any([holds, Condition::Unknown]));
        }
        Some(holds)
    }

    pub(super) fn contains_null(&self, of: &Term) -> Option<Condition> {
        let name = self.scope.type_of(of)?;
        let element = name.strip_suffix("[]").or(name.strip_suffix("..."));
        let has_references = !name.ends_with("Map") && !element.is_some_and(is_primitive);
        (self.scope.sort(of) == Sort::Container && has_references)
            .then(|| Condition::ContainsNull(of.clone()))
    }

    pub(super) fn compare(
        &self,
        left: &Term,
        comparison: Comparison,
        right: &Term,
    ) -> Option<Condition> {
        let scope = self.scope;
        if left == right {
            return None;
        }
        let is_text = |term| scope.sort(term) == Sort::Text;
        let is_same_text =
            comparison == Comparison::Equal && is_text(left) && matches!(right, Term::Text(_));
        if is_same_text || formula::can_compare(scope, left, comparison, right) {
            return Some(Condition::Compare(left.clone(), comparison, right.clone()));
        }
        // Objects that `equals` tells apart may still be equal in the comment's sense.
        let is_object = |term| {
            matches!(term, &Term::Argument(_))
                && matches!(scope.sort(term), Sort::Other | Sort::Text)
                && scope.can_be_null(term)
        };
        if comparison != Comparison::Equal
            || !is_object(left)
            || !is_object(right)
            || scope.type_of(left) != scope.type_of(right)
        {
            return None;
        }
        let equals = Term::observer(left.clone(), "equals", vec![right.clone()]);
        let is_present = Condition::not_null(left.clone());
        let are_equal = Condition::all([is_present, Condition::Holds(equals)]);
        Some(Condition::any([are_equal, Condition::Unknown]))
    }
}

/// What "null", "empty", "non-negative" and their kin say about a term, if they fit its type.
pub fn adjective(scope: &Scope, word: &str, term: &Term) -> Option<Condition> {
    let zero =
        |term: &Term, comparison| Condition::Compare(term.clone(), comparison, Term::Integer(0));
    let is_decimal = || {
        scope
            .type_name(term)
            .is_some_and(|name| code::DECIMAL_TYPES.has(&name))
    };
    Some(match (word.replace('-', "").as_str(), scope.sort(term)) {
        ("null", _) if scope.can_be_null(term) => Condition::IsNull(term.clone()),
        ("negative", Sort::Number) => zero(term, Comparison::Less),
        ("positive", Sort::Number) => zero(term, Comparison::Greater),
        ("nonnegative", Sort::Number) => zero(term, Comparison::GreaterOrEqual),
        ("nonpositive", Sort::Number) => zero(term, Comparison::LessOrEqual),
        ("nonzero", Sort::Number) => zero(term, Comparison::NotEqual),
        ("nan", _) if is_decimal() => Condition::IsNaN(term.clone()),
        ("infinite", _) if is_decimal() => Condition::IsInfinite(term.clone()),
        ("finite", _) if is_decimal() => Condition::all([
            Condition::IsNaN(term.clone()).negated(),
            Condition::IsInfinite(term.clone()).negated(),
        ]),
        ("nonnull" | "nonempty" | "nonfinite", _) => {
            adjective(scope, word[3..].trim_start_matches('-'), term)?.negated()
        }
        ("true", Sort::Boolean) => Condition::Holds(term.clone()),
        ("false", Sort::Boolean) => Condition::Holds(term.clone()).negated(),
        ("empty", _) | ("zerolength", Sort::Text | Sort::Container) => {
            members::emptiness(scope, term)?
        }
        // An empty string is blank, and so are others that cannot be told here.
        ("blank", Sort::Text) => {
            Condition::any([members::emptiness(scope, term)?, Condition::Unknown])
        }
        _ => return None,
    })
}
