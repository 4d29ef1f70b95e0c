//! Turns the tree of a clause into a condition.
//!
//! A wrong condition becomes a false bug report, so every word of a clause has to be accounted for.
//! A clause with a word left over is `Unknown`.

mod phrases;

use crate::spec::expression::Names;
use crate::spec::{Comparison, Condition, Term};
use crate::translate::english;
use crate::translate::parsed::Parsed;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word};

pub struct Translator<'a> {
    scope: &'a Scope<'a>,
    parsed: &'a Parsed,
    /// What "it" means, and a clause without a subject.
    topic: Option<Term>,
    /// Whether the clause makes a demand ("must be positive"), and does not state a case.
    is_demand: bool,
    used: Vec<bool>,
}

/// The values that a clause is about.
#[derive(Clone)]
struct Subject {
    terms: Vec<Term>,
    /// The clause holds for all of them, and not just for one.
    is_each: bool,
    is_denied: bool,
    /// The clause is about the elements of the terms.
    is_elements: bool,
}

/// One of several coordinated clauses.
struct Part {
    condition: Condition,
    /// "and", "or", or nothing after a comma.
    joint: Option<bool>,
    has_subject: bool,
    follows_comma: bool,
}

pub fn condition(
    scope: &Scope,
    words: Vec<Word>,
    topic: Option<Term>,
    is_demand: bool,
) -> Condition {
    // A bare comparison needs no tree.
    if let [
        _,
        _,
        Word {
            meaning: Meaning::Test(test),
            ..
        },
        rest @ ..,
    ] = &words[..]
        && rest.iter().all(|word| word.is(". ,"))
        && words[0].form == "Mary"
    {
        return test.clone();
    }
    let Some(parsed) = scope.parse(words) else {
        return Condition::Unknown;
    };
    Translator {
        scope,
        parsed: &parsed,
        topic,
        is_demand,
        used: vec![false; parsed.words.len()],
    }
    .sentence()
}

impl Translator<'_> {
    fn sentence(&mut self) -> Condition {
        let parsed = self.parsed;
        let heads = parsed.conjuncts(parsed.tree.root());
        let mut parts = self.parts(&heads);
        let left_over: Vec<usize> = (0..parsed.words.len())
            .filter(|&at| !self.used[at] && !self.is_function_word(at))
            .collect();
        if !left_over.is_empty() {
            let words: Vec<&str> = left_over
                .iter()
                .map(|&at| &*parsed.words[at].text)
                .collect();
            self.scope
                .note(|| format!("not understood: {}", words.join(" ")));
        }
        for at in left_over {
            let owner = parsed
                .tree
                .ancestors(at)
                .find_map(|above| heads.iter().position(|&head| head == above))
                .unwrap_or(0);
            // What trails the last clause but hangs on an earlier one may restrict them all.
            if heads
                .last()
                .is_some_and(|&last| at > last && heads[owner] != last)
            {
                return Condition::Unknown;
            }
            // A subject that was not understood in full spoils the clauses that share it.
            let is_in_subject = parsed
                .child(heads[owner], "nsubj")
                .is_some_and(|noun| parsed.tree.ancestors(at).any(|above| above == noun));
            let sharing = parts[owner + 1..]
                .iter()
                .take_while(|part| is_in_subject && !part.has_subject)
                .count();
            parts[owner..=owner + sharing]
                .iter_mut()
                .for_each(|part| part.condition = Condition::Unknown);
        }
        combine(parts)
    }

    fn parts(&mut self, heads: &[usize]) -> Vec<Part> {
        let parsed = self.parsed;
        let (mut subject, mut was_negated) = (self.topic.clone().map(Subject::one), false);
        let mut parts = Vec::new();
        for &head in heads {
            let is_first = head == heads[0];
            let own_subject = parsed
                .child(head, "nsubj")
                .filter(|&noun| is_first || !(parsed.is_at(noun, "it") && self.take(noun)));
            if let Some(noun) = own_subject {
                subject = self.subject(noun);
            }
            let joint = parsed
                .child(head, "cc")
                .filter(|_| !is_first)
                .map(|at| parsed.is_at(at, "and but"));
            let is_bound = matches!(
                parsed.words[head].meaning,
                Meaning::Bound(_) | Meaning::Range(_)
            );
            let negations = self.take_children(
                head,
                if is_bound {
                    "not never neither no"
                } else {
                    "not never neither"
                },
            );
            // "Is not null or empty" denies both.
            let is_bare =
                parsed.child(head, "nsubj cop aux").is_none() && parsed.tree.tag(head) != "VBZ";
            let shares_negation = !is_first
                && negations == 0
                && (was_negated && is_bare && joint != Some(true)
                    || parsed.has_child_word(head, "nor"));
            was_negated = negations == 1 || shares_negation;
            parts.push(Part {
                condition: self
                    .clause(head, subject.as_ref(), was_negated)
                    .unwrap_or(Condition::Unknown),
                joint: if shares_negation { Some(true) } else { joint },
                has_subject: own_subject.is_some(),
                follows_comma: parsed
                    .tree
                    .children(head)
                    .any(|child| child < head && parsed.is_at(child, ", ;")),
            });
        }
        parts
    }

    fn is_function_word(&self, at: usize) -> bool {
        let word = &self.parsed.words[at];
        word.is(
            "the a an is are be was were been has have does do , . ; or and but nor either than 's",
        ) && (!word.is("has have does do") || self.parsed.has_relation(at, "aux"))
            || self.is_demand && word.is("must should shall can may will always")
    }

    fn take(&mut self, at: usize) -> bool {
        self.used[at] = true;
        true
    }

    fn take_children(&mut self, head: usize, list: &str) -> usize {
        let parsed = self.parsed;
        parsed
            .tree
            .children(head)
            .filter(|&child| parsed.is_at(child, list) && self.take(child))
            .count()
    }

    fn clause(
        &mut self,
        head: usize,
        subject: Option<&Subject>,
        is_negated: bool,
    ) -> Option<Condition> {
        let parsed = self.parsed;
        self.take(head);
        if let Meaning::Test(test) = &parsed.words[head].meaning {
            parsed.child(head, "nsubj").map(|noun| self.take(noun));
            return Some(test.clone()).filter(|_| !is_negated);
        }
        // "Has to be positive".
        let inner = parsed.child(head, "xcomp").filter(|_| {
            self.is_demand && parsed.words[head].inflects("have need require") && !is_negated
        });
        let head = inner.map_or(head, |inner| {
            self.take_children(inner, "to");
            inner
        });
        self.take(head);
        let subject = subject?;
        let is_negated = is_negated != subject.is_denied;
        let mut tests = Vec::new();
        for term in &subject.terms {
            let test = if subject.is_elements {
                self.of_elements(head, term, subject, is_negated)
            } else {
                self.test(head, term)
                    .map(|test| if is_negated { test.negated() } else { test })
            };
            // "Any argument is null" passes over those that cannot be.
            tests.extend(test.or_else(|| {
                (subject.terms.len() > 1
                    && !parsed.is_at(head, "null")
                    && self.scope.sort(term) == Sort::Other)
                    .then_some(Condition::Unknown)
            }));
        }
        match tests.len() {
            0 => None,
            _ if subject.is_each => Some(Condition::all(tests)),
            _ => Some(Condition::any(tests)),
        }
    }

    fn of_elements(
        &self,
        head: usize,
        of: &Term,
        subject: &Subject,
        is_negated: bool,
    ) -> Option<Condition> {
        let contains = self.contains_null(of).filter(|_| {
            self.parsed.is_at(head, "null")
                && is_negated == self.is_demand
                && (self.is_demand || !subject.is_each)
        })?;
        Some(if is_negated {
            contains.negated()
        } else {
            contains
        })
    }

    fn contains_null(&self, of: &Term) -> Option<Condition> {
        let name = self.scope.type_of(of)?;
        let has_references = !name.ends_with("Map")
            && !name
                .strip_suffix("[]")
                .or(name.strip_suffix("..."))
                .is_some_and(java::javadoc::is_primitive);
        (self.scope.sort(of) == Sort::Container && has_references)
            .then(|| Condition::ContainsNull(of.clone()))
    }

    /// What the predicate at `head` says about `term`.
    fn test(&mut self, head: usize, term: &Term) -> Option<Condition> {
        let (parsed, scope) = (self.parsed, self.scope);
        let word = &parsed.words[head];
        let measured = match english::is_in(&word.text, "longer shorter")
            && scope.sort(term) != Sort::Number
        {
            true => self.length(term),
            false => Some(term.clone()),
        };
        match &word.meaning {
            Meaning::Bound(comparison) => {
                self.take_children(head, "strictly");
                // The parser may hang the limit on an earlier conjunct, so it is found through its
                // "than".
                let limit =
                    self.value(parsed.tree.head(head + 1).filter(|&noun| noun > head + 1)?)?;
                return self.compare(&measured?, *comparison, &limit);
            }
            Meaning::Range(bounds) => {
                self.take_children(head, "strictly");
                let measured = measured?;
                let within = Condition::all(
                    bounds
                        .iter()
                        .map(|(comparison, limit)| self.compare(&measured, *comparison, limit))
                        .collect::<Option<Vec<_>>>()?,
                );
                let is_outside = self.take_children(head, "outside out") > 0;
                self.take_children(head, "of");
                return Some(if is_outside { within.negated() } else { within });
            }
            Meaning::Value(value) => return self.compare(term, Comparison::Equal, value),
            Meaning::Plain => {}
            _ => return None,
        }
        if let Some(test) = adjective(scope, &word.text, term) {
            self.take_children(head, "strictly");
            return Some(test);
        }
        if word.inflects("exceed equal")
            && let Some(object) = parsed.child(head, "obj")
        {
            let limit = self.value(object)?;
            return self.compare(
                term,
                if word.inflects("exceed") {
                    Comparison::Greater
                } else {
                    Comparison::Equal
                },
                &limit,
            );
        }
        if word.is("outside") {
            let range = parsed
                .tree
                .children(head)
                .find(|&child| matches!(parsed.words[child].meaning, Meaning::Range(_)))?;
            self.take(range);
            return self.test(range, term).map(Condition::negated);
        }
        if word.is("returns")
            && let Some(value) = parsed
                .child(head, "obj xcomp")
                .filter(|&value| self.take(value))
        {
            return self
                .test(value, term)
                .filter(|_| matches!(term, Term::Observer { .. }));
        }
        if word.inflects("contain have include")
            && let Some(object) = parsed.child(head, "obj")
        {
            return self.possession(object, term);
        }
        // "Is a negative number", "is the empty string".
        if word.inflects("number value integer string array reference")
            && let Some(quality) = parsed.child(head, "amod compound")
        {
            self.take(quality);
            return adjective(scope, &parsed.words[quality].text, term);
        }
        self.take_children(head, "already currently yet");
        let state = parsed
            .child(head, "compound")
            .filter(|&particle| particle == head + 1 && self.take(particle))
            .map_or(word.text.clone(), |particle| {
                word.text.clone() + &parsed.words[particle].text
            });
        let name = match term {
            Term::Receiver => scope.family.observer_of(&state).map(str::to_owned),
            _ => scope
                .family_of(term)?
                .observer_of(&state)
                .map(str::to_owned),
        };
        let is_state = parsed.child(head, "cop aux").is_some() || parsed.has_relation(head, "conj");
        let holds = Condition::Holds(Term::observer(
            term.clone(),
            &name.filter(|_| is_state)?,
            Vec::new(),
        ));
        // What "has been started" may have been stopped since. What has been closed stays closed.
        let is_final = english::FINISHERS
            .split(' ')
            .any(|verb| english::stem(verb) == word.stem);
        Some(if parsed.has_child_word(head, "been") && !is_final {
            Condition::any([holds, Condition::Unknown])
        } else {
            holds
        })
    }

    /// "contains a null element", "has no elements", "has length zero".
    fn possession(&mut self, object: usize, term: &Term) -> Option<Condition> {
        let word = &self.parsed.words[object];
        self.take(object);
        let is_elements = word.inflects("element value entry item");
        let is_denied = self.take_children(object, "no") > 0;
        self.take_children(object, "any");
        if word.is("null nulls") || is_elements && self.take_children(object, "null") > 0 {
            return self.contains_null(term).map(|contains| {
                if is_denied {
                    contains.negated()
                } else {
                    contains
                }
            });
        }
        adjective(self.scope, "empty", term)
            .filter(|_| is_denied && word.is("elements entries characters"))
    }

    fn compare(&self, left: &Term, comparison: Comparison, right: &Term) -> Option<Condition> {
        let sort = self.scope.sort(left);
        let fits = sort == self.scope.sort(right)
            && (sort == Sort::Number
                || sort == Sort::Text
                    && comparison == Comparison::Equal
                    && matches!(right, Term::Text(_)));
        (fits && left != right).then(|| Condition::Compare(left.clone(), comparison, right.clone()))
    }

    fn length(&self, of: &Term) -> Option<Term> {
        if *of == Term::Receiver {
            let name = ["size", "length"]
                .into_iter()
                .find(|name| self.scope.allows_call(of, name, 0))?;
            return Some(Term::observer(Term::Receiver, name, Vec::new()));
        }
        matches!(self.scope.sort(of), Sort::Text | Sort::Container)
            .then(|| Term::Length(Box::new(of.clone())))
    }
}

impl Subject {
    fn one(term: Term) -> Subject {
        Subject {
            terms: vec![term],
            is_each: false,
            is_denied: false,
            is_elements: false,
        }
    }
}

/// What "null", "empty", "non-negative" and their kin say about a term, if they fit its type.
pub fn adjective(scope: &Scope, word: &str, term: &Term) -> Option<Condition> {
    let sort = scope.sort(term);
    let sign = |comparison| {
        (sort == Sort::Number)
            .then(|| Condition::Compare(term.clone(), comparison, Term::Integer(0)))
    };
    match word.replace('-', "").as_str() {
        "null" => scope
            .can_be_null(term)
            .then(|| Condition::IsNull(term.clone())),
        "negative" => sign(Comparison::Less),
        "positive" => sign(Comparison::Greater),
        "nonnegative" => sign(Comparison::GreaterOrEqual),
        "nonpositive" => sign(Comparison::LessOrEqual),
        "nonzero" => sign(Comparison::NotEqual),
        "nonnull" | "nonempty" => {
            adjective(scope, word[3..].trim_start_matches('-'), term).map(Condition::negated)
        }
        "true" => (sort == Sort::Boolean).then(|| Condition::Holds(term.clone())),
        "false" => adjective(scope, "true", term).map(Condition::negated),
        "empty" if matches!(sort, Sort::Text | Sort::Container) => Some(Condition::Compare(
            Term::Length(Box::new(term.clone())),
            Comparison::Equal,
            Term::Integer(0),
        )),
        "empty" if *term == Term::Receiver => scope
            .family
            .observer_of("empty")
            .map(|name| Condition::Holds(Term::observer(Term::Receiver, name, Vec::new()))),
        // An empty string is blank, and so are others that cannot be told here.
        "blank" if sort == Sort::Text => Some(Condition::any([
            adjective(scope, "empty", term)?,
            Condition::Unknown,
        ])),
        _ => None,
    }
}

/// Joins coordinated clauses. Those that share a subject bind first. A mix of "and" and "or" is
/// read only where a comma shows its grouping.
fn combine(mut parts: Vec<Part>) -> Condition {
    for index in (1..parts.len().saturating_sub(1)).rev() {
        parts[index].joint = parts[index].joint.or(parts[index + 1].joint);
    }
    let join = |parts: &[Part]| {
        let conditions = parts.iter().map(|part| part.condition.clone());
        let are_all = |joint| parts[1..].iter().all(|part| part.joint == Some(joint));
        if are_all(true) {
            Condition::all(conditions)
        } else if are_all(false) {
            Condition::any(conditions)
        } else {
            Condition::Unknown
        }
    };
    let merge = |group: &[Part]| Part {
        condition: join(group),
        ..group[0]
    };
    let clauses: Vec<Part> = parts
        .chunk_by(|_, next| !next.has_subject)
        .map(merge)
        .collect();
    let cases: Vec<Part> = clauses
        .chunk_by(|_, next| !(next.follows_comma && next.joint == Some(false)))
        .map(merge)
        .collect();
    join(&cases)
}
