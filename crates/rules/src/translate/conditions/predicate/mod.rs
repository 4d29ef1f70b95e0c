//! Turns the tree of a clause into a condition.
//!
//! A wrong condition becomes a false bug report, so every word of a clause has to be accounted for.
//! A clause with a word left over is `Unknown`.

mod agreement;
mod coordination;
mod phrases;
mod possession;
mod properties;
mod subjects;

use coordination::{Joint, Part};
pub use properties::adjective;
use subjects::{Item, Subject};

use super::{mentions, wording};
use crate::lexicon::{Vocabulary, boundaries, grammar, modality, time, values};
use crate::spec::{Condition, Term};
use crate::translate::english::stems_of_name;
use crate::translate::parsed::Parsed;
use crate::translate::scope::{Scope, Sort};
use crate::translate::words::{Meaning, Word, WordSlice};

/// What a clause is there for, which settles what a bare plural means.
#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    /// A reason to throw: "if the arrays are empty" holds for any of them.
    Fault,
    /// What is so before the call.
    Fact,
    /// What is or "will be" so after it.
    Outcome,
    /// "Must be positive".
    Demand,
}

struct Translator<'a> {
    scope: &'a Scope<'a>,
    parsed: &'a Parsed,
    /// What "it" means, and a clause without a subject.
    topic: Option<Term>,
    mood: Mood,
    /// Whether the subject at hand is tested for null, and so cannot be the receiver.
    is_null_test: bool,
    used: Vec<bool>,
}

pub fn condition(scope: &Scope, words: &[Word], topic: Option<Term>, mood: Mood) -> Condition {
    // A bare comparison needs no tree.
    if let Some((start, rest)) = words.split_at_checked(3)
        && let Some(test) = start.as_test()
        && rest.skip(boundaries::STOP_OR_COMMA).is_empty()
        && words[0].form == "Mary"
    {
        return test.clone();
    }
    let Some(parsed) = scope.parse(wording::with_arithmetic(
        scope,
        mentions::resolve(scope, words),
    )) else {
        return Condition::Unknown;
    };
    Translator {
        scope,
        parsed: &parsed,
        topic,
        mood,
        is_null_test: false,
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
            let owner = self.clause_of(at, &heads);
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

    /// Which of the clauses with these heads a word belongs to.
    fn clause_of(&self, word: usize, heads: &[usize]) -> usize {
        let heads_clause = |above: usize| {
            let governs = |&head: &usize| head == above || self.limit_of(head) == Some(above);
            heads.iter().position(governs)
        };
        let mut ancestors = self.parsed.tree.ancestors(word);
        ancestors.find_map(heads_clause).unwrap_or(0)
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
                    subject = self.subject_of(head, noun);
                    has_subject = true;
                }
            }
            let mut joint = if is_first {
                None
            } else {
                self.joint_before(head)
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
            let mut condition = self.clause(head, subject.as_ref(), is_negated);
            if !has_subject
                && let Some(subject) = &subject
                && subject.is_several()
            {
                (joint, condition) = subject.shared_by(joint, condition);
            }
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

    /// What `noun` means as the subject of the predicate at `head`.
    fn subject_of(&mut self, head: usize, noun: usize) -> Option<Subject> {
        self.is_null_test = self.parsed.is_at(head, "null");
        let subject = self.subject(noun);
        self.is_null_test = false;
        subject
    }

    /// The conjunction that opens the clause at `head`.
    fn joint_before(&self, head: usize) -> Option<Joint> {
        let word = self.parsed.child(head, "cc")?;
        if self.parsed.is_at(word, grammar::ADDING_CONJUNCTIONS) {
            Some(Joint::And)
        } else {
            Some(Joint::Or)
        }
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
            || self.mood == Mood::Demand && word.is(modality::DEMAND_WORDS)
            || self.mood == Mood::Outcome && word.is("will")
    }

    /// Marks a word as accounted for.
    fn take(&mut self, at: usize) {
        self.used[at] = true;
    }

    /// Tries one reading. If it fails, the words that it took are free again.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.used.clone();
        let found = read(self);
        if found.is_none() {
            self.used = before;
        }
        found
    }

    /// The noun that the preposition at `at` leads to. The parser may hang that noun on the wrong
    /// word, but seldom the preposition.
    fn noun_after(&self, at: usize) -> Option<usize> {
        self.parsed.tree.head(at).filter(|&noun| noun > at)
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
        if self.mood == Mood::Demand
            && !is_negated
            && parsed.words[head].inflects(modality::HAVING_TO)
            && let Some(inner) = parsed.child(head, "xcomp")
        {
            self.take(inner);
            self.take_children(inner, "to");
            head = inner;
        }
        self.take_children(head, time::AT_PRESENT);
        if !is_negated && let Some(test) = self.attempt(|this| this.faulty_argument(head)) {
            return Some(test);
        }
        let subject = subject?;
        if let Some(test) = self.attempt(|this| this.agreement(head, subject)) {
            return Some(test.negated_if(is_negated));
        }
        self.for_each(head, subject, is_negated != subject.is_denied)
    }

    /// Applies the predicate at `head` to each of the subject's values.
    fn for_each(&mut self, head: usize, subject: &Subject, is_negated: bool) -> Option<Condition> {
        let mut tests = Vec::new();
        for item in &subject.items {
            let (test, term) = match item {
                Item::Value(term) => (self.test(head, term), term),
                Item::Elements(of) => (self.of_elements(head, of, subject, is_negated), of),
            };
            // "Any argument is null" passes over those that cannot be.
            let is_other_sort = subject.is_open && self.scope.sort(term) != Sort::Other;
            let is_primitive =
                self.parsed.is_at(head, "null") && self.scope.type_of(term).is_some();
            let cannot_apply = matches!(item, Item::Value(_)) && (is_other_sort || is_primitive);
            match test {
                Some(test) => tests.push(test.negated_if(is_negated)),
                None if cannot_apply => {}
                None => tests.push(Condition::Unknown),
            }
        }
        match tests.len() {
            0 => None,
            _ if subject.is_each => Some(Condition::all(tests)),
            _ => Some(Condition::any(tests)),
        }
    }

    /// Of elements, only "some are null" can be said, and that none is.
    fn of_elements(
        &self,
        head: usize,
        of: &Term,
        subject: &Subject,
        is_negated: bool,
    ) -> Option<Condition> {
        let is_expressible = if self.mood == Mood::Demand {
            is_negated
        } else {
            is_negated == subject.is_each
        };
        if !is_expressible || !self.parsed.is_at(head, "null") {
            return None;
        }
        self.contains_null(of)
    }

    /// "A negative size is given", "null is passed", and for `add`, "a null value is added".
    fn faulty_argument(&mut self, verb: usize) -> Option<Condition> {
        let Translator { parsed, scope, .. } = *self;
        let own_verbs = [scope.summary_stems(), stems_of_name(&scope.member?.name)];
        let is_own_verb = own_verbs
            .iter()
            .any(|stems| stems.first() == Some(&parsed.words[verb].stem));
        let is_passing =
            parsed.is_at(verb, values::GIVEN) || parsed.is_at(verb, values::STORED) || is_own_verb;
        if !is_passing || parsed.child(verb, "aux cop").is_none() || self.mood != Mood::Fault {
            return None;
        }
        let noun = parsed.child(verb, "nsubj")?;
        let quality = if parsed.is_at(noun, "null") {
            noun
        } else {
            noun.checked_sub(1)?
        };
        if !parsed.is_at(quality, values::FAULTS) || parsed.conjuncts(noun).len() > 1 {
            return None;
        }
        let word = &parsed.words[noun];
        let is_any = noun == quality
            || word.is(values::KINDS_AFTER_QUALITY)
            || word.is(values::ARGUMENT_NOUNS);
        let mut params = scope.params().iter();
        let argument = match (
            &word.meaning,
            params.position(|param| word.is(param.name.as_str())),
        ) {
            (Meaning::Value(argument @ Term::Argument(_)), _) => argument.clone(),
            (_, Some(index)) => Term::Argument(index),
            _ if is_any && scope.params().len() == 1 => Term::Argument(0),
            _ => return None,
        };
        // "A null value is added" may mean one of several.
        if word.is("value") && scope.sort(&argument) == Sort::Container {
            return None;
        }
        self.take(noun);
        self.take(quality);
        if parsed.is_at(verb + 1, "in") && parsed.is_at(verb + 2, ".") {
            self.take(verb + 1);
        }
        adjective(scope, &parsed.words[quality].text, &argument)
    }
}
