//! Turns the tree of a clause into a condition.
//!
//! A wrong condition becomes a false bug report, so every word of a clause has to be accounted for.
//! A clause with a word left over is `Unknown`.

mod coordination;
mod phrases;
mod properties;

use coordination::{Joint, Part};
pub use properties::adjective;

use crate::lexicon::{Vocabulary, boundaries, grammar, modality};
use crate::spec::{Condition, Term};
use crate::translate::parsed::Parsed;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice};

struct Translator<'a> {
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

pub fn condition(
    scope: &Scope,
    words: Vec<Word>,
    topic: Option<Term>,
    is_demand: bool,
) -> Condition {
    // A bare comparison needs no tree.
    if let Some((start, rest)) = words.split_at_checked(3)
        && let Some(test) = start.as_test()
        && rest.skip(boundaries::STOP_OR_COMMA).is_empty()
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
            for part in &mut parts[owner..=owner + sharing] {
                part.condition = Condition::Unknown;
            }
        }
        coordination::combine(parts)
    }

    fn parts(&mut self, heads: &[usize]) -> Vec<Part> {
        let parsed = self.parsed;
        let mut subject = self.topic.clone().map(Subject::one);
        let mut is_negated = false;
        let mut parts = Vec::new();
        for &head in heads {
            let is_first = head == heads[0];
            let mut has_subject = false;
            if let Some(noun) = parsed.child(head, "nsubj") {
                if !is_first && parsed.is_at(noun, "it") {
                    self.take(noun);
                } else {
                    subject = self.subject(noun);
                    has_subject = true;
                }
            }
            let mut joint = match parsed.child(head, "cc") {
                Some(at) if !is_first && parsed.is_at(at, grammar::ADDING_CONJUNCTIONS) => {
                    Some(Joint::And)
                }
                Some(_) if !is_first => Some(Joint::Or),
                _ => None,
            };
            let negations = self.take_negations(head);
            // "Is not null or empty" denies both.
            let is_bare =
                parsed.child(head, "nsubj cop aux").is_none() && parsed.tree.tag(head) != "VBZ";
            let shares_negation = !is_first
                && negations == 0
                && (is_negated && is_bare && joint != Some(Joint::And)
                    || parsed.has_child_word(head, "nor"));
            is_negated = negations == 1 || shares_negation;
            if shares_negation {
                joint = Some(Joint::And);
            }
            let condition = self.clause(head, subject.as_ref(), is_negated);
            let follows_comma = parsed
                .tree
                .children(head)
                .any(|child| child < head && parsed.is_at(child, boundaries::PAUSES));
            parts.push(Part {
                condition: condition.unwrap_or(Condition::Unknown),
                joint,
                has_subject,
                follows_comma,
            });
        }
        parts
    }

    fn take_negations(&mut self, head: usize) -> usize {
        let negations = match self.parsed.words[head].meaning {
            Meaning::Bound(_) | Meaning::Range(_) => grammar::NEGATIONS_WITH_NO,
            _ => grammar::NEGATIONS,
        };
        self.take_children(head, negations)
    }

    fn is_function_word(&self, at: usize) -> bool {
        let word = &self.parsed.words[at];
        word.is(grammar::FUNCTION_WORDS)
            && (!word.is(grammar::AUXILIARIES_OR_VERBS) || self.parsed.has_relation(at, "aux"))
            || self.is_demand && word.is(modality::DEMAND_WORDS)
    }

    /// Marks a word as accounted for.
    fn take(&mut self, at: usize) {
        self.used[at] = true;
    }

    /// Takes the children that are in `list`, and returns their number.
    fn take_children(&mut self, head: usize, list: impl Vocabulary) -> usize {
        let parsed = self.parsed;
        let mut taken = 0;
        for child in parsed.tree.children(head) {
            if parsed.is_at(child, list) {
                self.take(child);
                taken += 1;
            }
        }
        taken
    }

    fn clause(
        &mut self,
        mut head: usize,
        subject: Option<&Subject>,
        is_negated: bool,
    ) -> Option<Condition> {
        let parsed = self.parsed;
        self.take(head);
        if let Meaning::Test(test) = &parsed.words[head].meaning {
            if let Some(noun) = parsed.child(head, "nsubj") {
                self.take(noun);
            }
            return (!is_negated).then(|| test.clone());
        }
        // "Has to be positive".
        if self.is_demand
            && !is_negated
            && parsed.words[head].inflects(modality::HAVING_TO)
            && let Some(inner) = parsed.child(head, "xcomp")
        {
            self.take(inner);
            self.take_children(inner, "to");
            head = inner;
        }
        let subject = subject?;
        let is_negated = is_negated != subject.is_denied;
        let mut tests = Vec::new();
        for term in &subject.terms {
            let test = if subject.is_elements {
                self.of_elements(head, term, subject, is_negated)
            } else {
                self.test(head, term)
            };
            // "Any argument is null" passes over those that cannot be.
            let may_apply = subject.terms.len() > 1 && !parsed.is_at(head, "null");
            if let Some(test) = test {
                tests.push(test.negated_if(is_negated));
            } else if may_apply && self.scope.sort(term) == Sort::Other {
                tests.push(Condition::Unknown);
            }
        }
        match tests.len() {
            0 => None,
            _ if subject.is_each => Some(Condition::all(tests)),
            _ => Some(Condition::any(tests)),
        }
    }

    /// Of elements, only "some are null" can be said, and the demand that none is.
    fn of_elements(
        &self,
        head: usize,
        of: &Term,
        subject: &Subject,
        is_negated: bool,
    ) -> Option<Condition> {
        let is_expressible = if self.is_demand {
            is_negated
        } else {
            !is_negated && !subject.is_each
        };
        if !is_expressible || !self.parsed.is_at(head, "null") {
            return None;
        }
        self.contains_null(of)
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
