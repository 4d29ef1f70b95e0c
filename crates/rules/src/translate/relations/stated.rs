//! The rules that a passage states, where no run has said which pair to ask about. A wrong rule
//! misleads the search, so the thresholds put precision first.

use std::fmt;

use super::{Label, Party, Passage, Relations, Scores, Text};
use crate::lexicon::{grammar, modality};
use crate::nlp::classifier;
use crate::spec::{Claim, Order, Origin, Other, Relation};
use crate::translate::scope::Scope;
use crate::translate::{Finding, english, order};

/// What the filter has to give a passage for the encoder to read it.
const FILTER: f32 = 0.5;
/// How likely a passage has to state some order for its pairs to be tried.
const SCREEN: f32 = 0.5;
/// The score for a rule on methods that the passage names, and on one that it only describes. The
/// model is surer of names, also where it is wrong.
const NAMED: f32 = 0.97;
const DESCRIBED: f32 = 0.95;
/// Methods whose scores differ by less fit a description equally well.
const MARGIN: f32 = 0.005;
/// Below this, the model overrules the tree.
const VETO: f32 = 0.05;

/// That `subject` stands in `relation` to `other`.
struct Edge {
    subject: Party,
    relation: Relation,
    other: Party,
    score: f32,
}

impl Relations<'_> {
    /// Drops those of the tree's `findings` that the model rejects, and adds what they lack.
    pub fn complete(&self, scope: &Scope, passage: &Passage, findings: &mut Vec<Finding>) {
        if findings.is_empty() && classifier::ORDER.worth(&passage.features()) < FILTER {
            return;
        }
        let text = self.text(passage);
        let [owner, any] = self.first_pair(&text);
        let alone = self.scores(&text, &owner, &any);
        scope.note(|| format!("model: some order {:.2}", alone.any_order()));
        if alone.any_order() < VETO {
            findings.retain(|it| !is_doubtful(passage, it) || self.support(&text, it) >= VETO);
        }
        if alone.any_order() < SCREEN {
            return;
        }
        let mut edges = edges_of(&owner, &any, alone);
        edges.extend(self.edges(&text, findings.is_empty()));
        for edge in edges.iter().filter(|edge| edge.score > 0.2) {
            scope.note(|| format!("model: {edge}"));
        }
        let kept: Vec<&Edge> = edges
            .iter()
            .filter(|edge| edge.stands(&text, &edges))
            .collect();
        let is_advice = passage
            .parts
            .iter()
            .any(|part| english::mentions(&part.text, modality::USUALLY));
        for group in alternatives(&text, kept) {
            let (subject, order) = self.order(&group);
            if !findings
                .iter()
                .any(|known| covers(scope, known, subject, &order))
            {
                findings.extend(order::checked(scope, subject, order, is_advice));
            }
        }
    }

    /// What the model makes of each pair that is worth a run. Where the tree has matched a
    /// description to a method, no other is tried for it.
    fn edges(&self, text: &Text, tries_described: bool) -> Vec<Edge> {
        let mut edges = Vec::new();
        for [first, second] in self.pairs(text) {
            // What a member's comment says of two others is mostly said in passing.
            let is_aside = text.passage.owner().is_some()
                && !text.is_owned_by(&first)
                && !text.is_owned_by(&second);
            let is_described = !is_told(text, &first) || !is_told(text, &second);
            let is_guess = !is_told(text, &first) && !is_told(text, &second);
            if is_aside
                || is_guess
                || is_described && !tries_described
                || text.coordinates(&first, &second)
            {
                continue;
            }
            edges.extend(edges_of(
                &first,
                &second,
                self.scores(text, &first, &second),
            ));
        }
        edges
    }

    /// The model's best score for one of the pairs that a finding orders. It has no view on others.
    fn support(&self, text: &Text, finding: &Finding) -> f32 {
        let Claim::Order(order @ Order { argument: None, .. }) = &finding.claim else {
            return 1.0;
        };
        let members: Vec<&str> = match &finding.members {
            Some(members) => members.iter().map(|member| &*member.name).collect(),
            None => text.passage.owner().into_iter().collect(),
        };
        let mut best = 0.0_f32;
        for member in members.into_iter().map(|name| self.party(name)) {
            let precedes = |first, second| self.scores(text, first, second).of(Label::Precedes);
            let others: Vec<Party> = order.other.iter().map(|it| self.party(&it.name)).collect();
            let scores = match order.relation {
                Relation::Ensures => vec![1.0],
                Relation::Once => vec![self.scores(text, &member, &Party::Any).once()],
                Relation::Last => vec![precedes(&Party::Any, &member)],
                Relation::After => others
                    .iter()
                    .map(|other| precedes(other, &member))
                    .collect(),
                Relation::Before | Relation::Then => others
                    .iter()
                    .map(|other| precedes(&member, other))
                    .collect(),
            };
            best = scores.into_iter().fold(best, f32::max);
        }
        best
    }

    /// The member and the claim for edges that differ only in their other party.
    fn order<'b>(&self, group: &[&'b Edge]) -> (&'b str, Order) {
        let (subject, other) = (group[0].subject.name(), group[0].other.name());
        match (subject, group[0].relation) {
            (_, Relation::Once) => (subject, Order::new(Relation::Once, Vec::new())),
            ("*", Relation::Before) => (other, Order::new(Relation::Last, Vec::new())),
            ("*", _) => (other, Order::new(Relation::Before, vec![Other::named("*")])),
            (_, relation) => {
                let others = group
                    .iter()
                    .map(|edge| self.profiles.family.other(edge.other.name()));
                (subject, Order::new(relation, others.collect()))
            }
        }
    }
}

/// For each of the two orders, the relation that the model finds likeliest.
fn edges_of(first: &Party, second: &Party, scores: Scores) -> Vec<Edge> {
    let edge = |subject: &Party, relation, other: &Party, score| Edge {
        subject: subject.clone(),
        relation,
        other: other.clone(),
        score,
    };
    let mut edges = Vec::new();
    if matches!(first, Party::Any) {
        return edges;
    }
    if matches!(second, Party::Any) {
        edges.push(edge(first, Relation::Once, second, scores.once()));
    }
    for (earlier, later, scores) in [(first, second, scores), (second, first, scores.reversed())] {
        let [after, before, then] = [
            scores.reversed().of(Label::After),
            scores.of(Label::Before),
            scores.of(Label::Then),
        ];
        let score = scores.of(Label::Precedes);
        edges.push(if after > before.max(then) {
            edge(later, Relation::After, earlier, score)
        } else if before > then {
            edge(earlier, Relation::Before, later, score)
        } else {
            edge(earlier, Relation::Then, later, score)
        });
    }
    edges
}

/// The tree takes any state in a `@throws` tag for a refusal, and any "first" for a rule on all
/// use.
fn is_doubtful(passage: &Passage, finding: &Finding) -> bool {
    let Claim::Order(order) = &finding.claim else {
        return false;
    };
    passage.place.origin == Origin::Throws || order.other.iter().any(|other| other.name == "*")
}

/// Whether there is no doubt which method is meant.
fn is_told(text: &Text, party: &Party) -> bool {
    matches!(party.name(), "*" | "<init>") || text.is_owned_by(party) || text.names(party)
}

impl fmt::Display for Edge {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (subject, other) = (self.subject.name(), self.other.name());
        write!(
            out,
            "{subject} {:?} {other} {:.2}",
            self.relation, self.score
        )
    }
}

impl Edge {
    fn later(&self) -> &Party {
        match self.relation {
            Relation::After => &self.subject,
            _ => &self.other,
        }
    }

    /// Everything comes after a constructor, and nothing can wait for just any call.
    fn makes_sense(&self) -> bool {
        match (self.subject.name(), self.relation, self.other.name()) {
            (_, _, "<init>") | ("*", Relation::Then, _) => false,
            ("<init>", relation, other) => relation == Relation::Then && other != "*",
            (_, relation, "*") => matches!(relation, Relation::Before | Relation::Once),
            _ => true,
        }
    }

    /// Whether the edge is sure enough, beside `all` that its passage has.
    fn stands(&self, text: &Text, all: &[Edge]) -> bool {
        let is_told = |party| is_told(text, party);
        if !self.makes_sense() {
            return false;
        }
        // "Call this after reading" may be due after the constructor or after some other call.
        // Where the model finds both, it cannot tell.
        let is_due = |edge: &Edge| edge.subject.name() == "<init>";
        let is_at_odds = |edge: &Edge| {
            edge.score >= 0.5
                && edge.makes_sense()
                && !matches!(edge.subject, Party::Any)
                && edge.later().name() == self.later().name()
                && is_due(edge) != is_due(self)
        };
        let is_vague = is_due(self) || !is_told(&self.subject) || !is_told(&self.other);
        if is_vague && text.is_owned_by(self.later()) && all.iter().any(is_at_odds) {
            return false;
        }
        if is_told(&self.subject) && is_told(&self.other) {
            return self.score >= NAMED;
        }
        // Several methods may fit a description. It means the one that fits best.
        let is_rival = |rival: &&Edge| {
            let shares_subject =
                rival.subject.name() == self.subject.name() && is_told(&self.subject);
            let shares_other = rival.other.name() == self.other.name() && is_told(&self.other);
            rival.relation == self.relation && (shares_subject || shares_other)
        };
        let best = all
            .iter()
            .filter(is_rival)
            .map(|rival| rival.score)
            .fold(0.0, f32::max);
        self.score >= DESCRIBED.max(best - MARGIN)
    }
}

/// Groups the edges of which any one will do: those that the passage joins with "or", or that fit
/// one description.
fn alternatives<'a>(text: &Text, edges: Vec<&'a Edge>) -> Vec<Vec<&'a Edge>> {
    let has_choice = text
        .terms
        .iter()
        .any(|term| term.word == "or" || grammar::ONE_OF.has(&term.word));
    let mut groups: Vec<Vec<&Edge>> = Vec::new();
    for edge in edges {
        let is_like = |group: &&mut Vec<&Edge>| {
            (group[0].subject.name(), group[0].relation) == (edge.subject.name(), edge.relation)
                && edge.subject.name() != "*"
                && matches!(edge.relation, Relation::After | Relation::Then)
                && (has_choice || !text.names(&edge.other) && !text.names(&group[0].other))
        };
        match groups.iter_mut().find(is_like) {
            Some(group) => group.push(edge),
            None => groups.push(vec![edge]),
        }
    }
    groups
}

/// Whether `known` already puts the same calls in order.
fn covers(scope: &Scope, known: &Finding, subject: &str, order: &Order) -> bool {
    let Claim::Order(stated) = &known.claim else {
        return false;
    };
    let is_member = |name: &str| match &known.members {
        Some(members) => members.iter().any(|member| member.name == name),
        None => scope.member.is_some_and(|member| member.name == name),
    };
    let is_other = |name: &str| stated.other.iter().any(|other| other.name == name);
    if order.other.is_empty() {
        return is_member(subject) && stated.relation == order.relation;
    }
    let mut others = order.other.iter().map(|other| &*other.name);
    others
        .any(|other| is_member(subject) && is_other(other) || is_member(other) && is_other(subject))
}
