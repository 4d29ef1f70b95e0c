//! The two calls that a question is about, and what rules and passages say of them.

use java::javadoc::{Comment, Member};

use super::DEMANDED;
use crate::nlp::classifier;
use crate::spec::{Claim, Origin, Other, Relation, Rule};
use crate::translate::english;
use crate::translate::family::Family;
use crate::translate::relations::{Form, Label, Party, Passage, Relations, Scores, Text};

/// Bounds the time of a question. The filter chooses which passages these are.
const MAX_PASSAGES: usize = 24;
/// Below this, the filter sees no sign of a rule.
const PROMISING: f32 = 0.5;
/// The score that a summary needs without such a sign.
const PLAIN: f32 = 0.95;
/// The score for "it needs some call" from which that call is looked for.
const SOME_CALL: f32 = 0.5;
/// What a demand counts for that is inferred with the run's help, so that a plain waiver outweighs
/// it.
const INFERRED: f32 = 0.6;

/// A comment that may speak of the class.
pub struct Source<'a> {
    /// The class or the package whose comment it is.
    pub holder: &'a str,
    pub file: &'a str,
    pub owner: Option<&'a Member>,
    pub comment: Comment,
}

/// How surely a passage demands the edit, and how surely it waives it.
pub struct Reading {
    pub demand: f32,
    pub waiver: f32,
}

/// The two calls that a question is about.
pub struct Pair<'a> {
    pub relations: Relations<'a>,
    pub call: Party,
    pub other: Party,
    /// `After`, `Before` or `Once`.
    pub relation: Relation,
    pub argument: Option<usize>,
    pub called: Vec<String>,
}

impl Pair<'_> {
    pub fn member<'a>(&self, family: &'a Family) -> Option<&'a Member> {
        let has_argument =
            |member: &&Member| self.argument.is_none_or(|at| at < member.params.len());
        family.members_named(self.call.name()).find(has_argument)
    }

    /// The rule of the class that asks for the edit, by itself or as the start of a chain.
    pub fn stated_in<'a>(&self, rules: &'a [Rule]) -> Option<&'a Rule> {
        let find = |member: &str, relation, argument, other: Option<&str>| {
            rules.iter().find(|rule| {
                orders(rule, member, relation, argument).is_some_and(|others| {
                    other.is_none_or(|name| others.iter().any(|it| it.name == name))
                })
            })
        };
        let (call, other) = (self.call.name(), self.other.name());
        match (self.relation, self.argument) {
            (Relation::Once, _) => find(call, Relation::Once, None, None),
            (Relation::Before, _) => find(call, Relation::Before, None, Some(other))
                .or_else(|| find(other, Relation::Last, None, None)),
            (_, Some(_)) => find(call, Relation::After, self.argument, Some(other)),
            (_, None) => needed_by(rules, call)
                .into_iter()
                .find_map(|member| find(member, Relation::After, None, Some(other))),
        }
    }

    /// The passages that have to do with the pair, in the order of `sources`.
    pub fn passages<'a>(&self, sources: &'a [Source]) -> Vec<(&'a Source<'a>, Passage<'a>)> {
        let mut found = Vec::new();
        for source in sources {
            let passages = Passage::all(source.owner, &source.comment).into_iter();
            let relevant =
                passages.filter(|passage| self.is_concerned_by(&self.relations.text(passage)));
            found.extend(relevant.map(|passage| (source, passage)));
        }
        if found.len() > MAX_PASSAGES {
            let promise = |passage: &Passage| {
                let text = self.relations.text(passage);
                let named = [&self.call, &self.other]
                    .into_iter()
                    .filter(|party| text.names(party));
                named.count() as f32 / 2.0 + classifier::ORDER.worth(&passage.features())
            };
            let mut ranked: Vec<_> = found.into_iter().map(|it| (promise(&it.1), it)).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            found = ranked
                .into_iter()
                .take(MAX_PASSAGES)
                .map(|(_, it)| it)
                .collect();
        }
        found
    }

    fn is_concerned_by(&self, text: &Text) -> bool {
        let (call, other) = (&self.call, &self.other);
        let is_named = |party| matches!(party, &Party::Any) || text.names(party);
        if self.argument.is_some() {
            return text.is_owned_by(call);
        }
        if text.is_owned_by(call) || text.is_owned_by(other) {
            return true;
        }
        match text.passage.owner() {
            _ if text.passage.form == Form::Sample => is_named(call) && is_named(other),
            None | Some("<init>") => text.hints_at(call) || text.hints_at(other),
            Some(_) => text.names(call) && is_named(other),
        }
    }

    /// Whether the passage names one method in the comment of the other, or both in the class's.
    pub fn is_linked_by(&self, passage: &Passage) -> bool {
        let text = self.relations.text(passage);
        let (call, other) = (&self.call, &self.other);
        match passage.owner() {
            None | Some("<init>") => text.names(call) && text.names(other),
            Some(_) => {
                (text.is_owned_by(call) && text.names(other))
                    || (text.is_owned_by(other) && text.names(call))
            }
        }
    }

    pub fn read(&self, passage: &Passage) -> Reading {
        let text = self.relations.text(passage);
        let scores = self.scores(&text);
        // A summary tells what its method does. The model may read an order into its verb alone.
        let is_summary = passage.place.origin == Origin::Description
            && passage.lead.is_none()
            && text.terms.iter().all(|term| term.mention.is_none());
        if !is_summary {
            return scores;
        }
        let is_plain = classifier::ORDER.worth(&passage.features()) < PROMISING;
        let least = if is_plain { PLAIN } else { DEMANDED };
        let if_sure = |score| if score < least { 0.0 } else { score };
        Reading {
            demand: if_sure(scores.demand),
            waiver: if_sure(scores.waiver),
        }
    }

    fn scores(&self, text: &Text) -> Reading {
        let passage = text.passage;
        let scores = |subject, other| self.relations.scores(text, subject, other);
        let (call, other, any) = (&self.call, &self.other, &Party::Any);
        let (demand, waiver) = match self.relation {
            Relation::Once => {
                let alone = scores(call, any);
                return Reading {
                    demand: alone.once(),
                    waiver: alone.repeatable(),
                };
            }
            Relation::Before => (Label::Before, Label::Despite),
            _ => (Label::After, Label::Without),
        };
        let both = scores(call, other);
        let mut found = Reading {
            demand: both
                .of(demand)
                .max(INFERRED * self.inferred(text, both, demand)),
            waiver: both.of(waiver),
        };
        if self.argument.is_some() || passage.form == Form::Sample {
            return found;
        }
        let is_general = passage.owner().is_none();
        // "Before any other method", "nothing may be used afterwards", "optional".
        if text.is_owned_by(other) || is_general && text.hints_at(other) {
            let of_any = scores(any, other);
            found.demand = found.demand.max(of_any.of(demand));
            found.waiver = found.waiver.max(of_any.of(waiver));
        }
        // "May be called at any time".
        if text.is_owned_by(call) || is_general && text.names(call) {
            found.waiver = found.waiver.max(scores(call, any).of(waiver));
        }
        let constructor = self.relations.party("<init>");
        // What ends an object is due too, but no call waits for it.
        let may_be_due = demand == Label::After && !english::finishes(other.name());
        if may_be_due && (text.is_owned_by(&constructor) || is_general) && text.hints_at(other) {
            let due = scores(&constructor, other).of(Label::Then);
            if due >= DEMANDED && !self.is_for_another_call(text) {
                found.demand = found.demand.max(due);
            }
        }
        found
    }

    /// What the model's other scores say for the demand, given what the run has shown.
    fn inferred(&self, text: &Text, both: Scores, label: Label) -> f32 {
        let mut best = 0.0_f32;
        // An added `close` or a dropped `open` gets past a failure by leaving the call nothing to
        // do.
        let idles = match label {
            Label::After => english::finishes(self.other.name()),
            _ => english::sets_up(self.other.name()),
        };
        if idles {
            return best;
        }
        // "Has to come before" may be read as a ban on the other order.
        if label == Label::After {
            best = both.reversed().of(Label::Precedes);
        }
        if text.passage.form != Form::Sentence {
            return best;
        }
        // The model may tie a state to the right method, and mistake whether that begins or ends
        // it.
        if text.is_owned_by(&self.call) && !text.names(&self.other) {
            best = best.max(both.of(Label::After)).max(both.of(Label::Before));
        }
        best.max(self.by_elimination(text, label, both.of(label)))
    }

    /// How surely the passage demands an order with some method, where none but the one that the
    /// run has found is left to be meant. `fit` is the score for the pair.
    fn by_elimination(&self, text: &Text, label: Label, fit: f32) -> f32 {
        let (call, other) = (&self.call, &self.other);
        if (text.passage.place.origin == Origin::Param) != self.argument.is_some() {
            return 0.0;
        }
        let is_general = matches!(text.passage.owner(), None | Some("<init>"));
        let is_of_other = text.is_owned_by(other);
        let alone = |party| self.relations.scores(text, party, &Party::Any);
        let demand = if is_of_other {
            alone(other).reversed().of_some_call(label)
        } else if text.is_owned_by(call) || is_general && text.hints_at(call) {
            alone(call).of_some_call(label)
        } else {
            0.0
        };
        let fits_better = |rival: &Party| {
            let [subject, other] = if is_of_other {
                [rival, other]
            } else {
                [call, rival]
            };
            self.relations.scores(text, subject, other).of(label) > fit.max(DEMANDED)
        };
        if demand < SOME_CALL || self.rivals(text, label).iter().any(fits_better) {
            return 0.0;
        }
        demand
    }

    /// The other methods that the passage may mean.
    fn rivals(&self, text: &Text, label: Label) -> Vec<Party> {
        let named = text.terms.iter().filter_map(|term| term.own_method());
        let party = |name| self.relations.party(name);
        let mut rivals: Vec<Party> = if label == Label::After && !text.is_owned_by(&self.other) {
            // If it describes another call that is missing too, the sequence is misuse anyway. An
            // observer that it names only tells whether the state is there.
            let called = self.called.iter().map(String::as_str);
            named
                .filter(|name| english::acts(name))
                .chain(called)
                .map(party)
                .collect()
        } else {
            named
                .map(party)
                .chain(self.relations.described_by(text))
                .collect()
        };
        rivals.retain(|rival| ![self.call.name(), self.other.name()].contains(&rival.name()));
        rivals
    }

    /// Whether the passage names some other method as the one that needs the edit.
    fn is_for_another_call(&self, text: &Text) -> bool {
        let named = text.terms.iter().filter_map(|term| term.own_method());
        let mut others =
            named.filter(|&name| name != self.call.name() && name != self.other.name());
        others.any(|name| {
            let user = self.relations.party(name);
            self.relations
                .scores(text, &user, &self.other)
                .of(Label::After)
                >= DEMANDED
        })
    }
}

/// The call and all that has to come before it by a chain of rules, the nearest first.
fn needed_by<'a>(rules: &'a [Rule], call: &'a str) -> Vec<&'a str> {
    let mut needed = vec![call];
    let mut next = 0;
    while let Some(&member) = needed.get(next) {
        let earlier = rules
            .iter()
            .filter_map(|rule| orders(rule, member, Relation::After, None));
        for step in earlier.flatten() {
            if !needed.contains(&&*step.name) {
                needed.push(&step.name);
            }
        }
        next += 1;
    }
    needed
}

/// The other methods of a rule, if it is one of this kind.
fn orders<'a>(
    rule: &'a Rule,
    member: &str,
    relation: Relation,
    argument: Option<usize>,
) -> Option<&'a [Other]> {
    let Claim::Order(order) = &rule.claim else {
        return None;
    };
    let fits = rule.member == member && (order.relation, order.argument) == (relation, argument);
    fits.then_some(&order.other)
}
