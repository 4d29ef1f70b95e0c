//! Closed questions to a class's comments. A run has found an edit that makes a failure vanish, so
//! all that is left to read is whether some sentence asks for that edit.

mod pair;
#[cfg(test)]
mod tests;

use java::javadoc::{Comment, Doc, Member, Sentence};
use pair::{Pair, Reading, Source};

use super::Reader;
use super::class::access;
use super::english;
use super::family::Family;
use super::relations::{Party, Relations};
use crate::lexicon::time;
use crate::spec::{Access, Claim, Order, Other, Relation, Rule};

/// A run has shown that the edit matters, so less is asked of a sentence here than in `specs`.
const DEMANDED: f32 = 0.3;
/// Below this, a sentence does not even cast doubt on a bug.
const UNSURE: f32 = 0.1;
/// A waiver makes a bug report.
const WAIVED: f32 = 0.5;
/// What a rule counts for that `specs` has found. Only a plain waiver outweighs it.
const STATED: f32 = 0.8;

/// Members go by their simple names, or `<init>`.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// The binary name of the class of the object on which the call fails.
    pub class: &'a str,
    pub call: &'a str,
    pub edit: Edit<'a>,
    /// The run has shown that the call fails on a field which only the edit gives a value.
    pub is_about_field: bool,
    /// The methods that have been called already, and have not returned false.
    pub called: &'a [&'a str],
}

#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    /// This method is called on the same object first.
    CallFirst(&'a str),
    /// A method is first called on the argument at this index, which is an object of `class`.
    Prepare {
        argument: usize,
        class: &'a str,
        method: &'a str,
    },
    /// An earlier call of this method on the same object is left out. It may be the failing method.
    LeaveOut(&'a str),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// The rule that asks for the edit.
    Demanded(Rule),
    /// The sentence says that the caller need not: "optional", "defaults to", "may be called at any
    /// time". The rule's claim is the order that it waives.
    Waived(Rule),
    /// The sentence may ask for the edit. That is too little for a false alarm, and too much for a
    /// bug.
    Unsure(Rule),
    Silent,
}

/// Whether a sentence that demands a call counts more of them than were `made`: "two readings".
pub fn asks_for_more_than(sentence: &str, made: usize) -> bool {
    let words = sentence.split(|letter: char| !letter.is_alphanumeric());
    words
        .map(str::to_lowercase)
        .any(|word| match english::number(&word) {
            Some(number) => number > made,
            None => time::TWO.has(&word) && made < 2,
        })
}

/// Evidence from outside the model lowers what is asked of it: that the sentence names the one
/// method in the other's comment, or that the run has found the field between them.
fn least_demand(is_linked: bool, is_about_field: bool) -> f32 {
    match (is_linked, is_about_field) {
        (true, true) => 0.02,
        (true, false) | (false, true) => 0.1,
        (false, false) => DEMANDED,
    }
}

/// The sentences that bear on a question, with their scores.
#[derive(Default)]
struct Evidence {
    demands: Vec<(f32, Rule)>,
    /// Those in the failing member's comment, which are the ones to quote.
    own_demands: Vec<(f32, Rule)>,
    waivers: Vec<(f32, Rule)>,
    hints: Vec<(f32, Rule)>,
}

impl Evidence {
    fn answer(self) -> Answer {
        // Of equal ones, the first is taken.
        let best = |all: Vec<(f32, Rule)>| all.into_iter().min_by(|a, b| b.0.total_cmp(&a.0));
        let waiver = best(self.waivers);
        let outweighs =
            |(demand, _): &(f32, Rule)| waiver.as_ref().is_none_or(|it| *demand >= it.0);
        if let Some(demand) = best(self.demands).filter(outweighs) {
            return Answer::Demanded(best(self.own_demands).unwrap_or(demand).1);
        }
        match (waiver, best(self.hints)) {
            (Some((_, rule)), _) => Answer::Waived(rule),
            (None, Some((_, rule))) => Answer::Unsure(rule),
            (None, None) => Answer::Silent,
        }
    }
}

impl Reader {
    /// Whether a comment of the class, of its supertypes or of its package asks for the edit, or
    /// says that it is not needed.
    pub fn ask(&self, question: Question) -> Answer {
        let Some(class) = self.sources.class(question.class) else {
            return Answer::Silent;
        };
        let family = Family::of(class, &self.sources);
        let pair = self.pair(&family, question);
        let rule = |sentence: Sentence, origin, file: &str, holder: &str| {
            let member = pair.member(&family);
            let mut order = Order::new(pair.relation, Vec::new());
            order.argument = pair.argument;
            if pair.relation != Relation::Once {
                order.other.push(Other::named(pair.other.name()));
            }
            Rule {
                class: question.class.to_owned(),
                member: question.call.to_owned(),
                params: member.map(Member::param_types).unwrap_or_default(),
                access: member.map_or(Access::Public, access),
                claim: Claim::Order(order),
                sentence: sentence.text,
                origin,
                file: file.to_owned(),
                line: sentence.line,
                inherited_from: (holder != question.class).then(|| holder.to_owned()),
                advice: false,
            }
        };

        let mut evidence = Evidence::default();
        if let Some(stated) = pair.stated_in(&self.rules_of(question.class)) {
            let sentence = Sentence {
                text: stated.sentence.clone(),
                line: stated.line,
                spans: Vec::new(),
            };
            let holder = stated.inherited_from.as_deref().unwrap_or(question.class);
            let rule = rule(sentence, stated.origin, &stated.file, holder);
            evidence.demands.push((STATED, rule));
        }
        let sources = self.sources_of(&family);
        for (source, passage) in pair.passages(&sources) {
            let Reading { demand, waiver } = pair.read(&passage);
            let origin = passage.place.origin;
            let quoted = || rule(passage.quote(), origin, source.file, source.holder);
            let least = least_demand(pair.is_linked_by(&passage), question.is_about_field);
            // A sentence that leans both ways demands nothing.
            if demand >= least && demand > 2.0 * waiver {
                evidence.demands.push((demand, quoted()));
                if demand >= DEMANDED && passage.owner() == Some(question.call) {
                    evidence.own_demands.push((demand, quoted()));
                }
            } else if waiver >= WAIVED {
                evidence.waivers.push((waiver, quoted()));
            } else if demand >= UNSURE {
                evidence.hints.push((demand, quoted()));
            }
        }
        evidence.answer()
    }

    fn pair<'a>(&'a self, family: &'a Family, question: Question) -> Pair<'a> {
        let relations = Relations::new(&self.classifier, family);
        let call = relations.party(question.call);
        let (other, relation, argument) = match question.edit {
            Edit::CallFirst(method) => (relations.party(method), Relation::After, None),
            Edit::LeaveOut(method) if method == question.call => (Party::Any, Relation::Once, None),
            Edit::LeaveOut(method) => (relations.party(method), Relation::Before, None),
            Edit::Prepare {
                argument,
                class,
                method,
            } => {
                let mut members = family.members_named(question.call);
                let param = members.find_map(|member| member.params.get(argument));
                let class = self.sources.class(class);
                let of = class.map(|class| Family::of(class, &self.sources));
                let other = Party::of_argument(param, of.as_ref(), method);
                (other, Relation::After, Some(argument))
            }
        };
        Pair {
            relations,
            call,
            other,
            relation,
            argument,
            called: question
                .called
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
        }
    }

    /// The class's own comments come first. What `Object` says is about no class in particular.
    fn sources_of<'a>(&'a self, family: &'a Family) -> Vec<Source<'a>> {
        let source = |holder, file, owner, doc: &Doc| Source {
            holder,
            file,
            owner,
            comment: Comment::read(doc),
        };
        let mut sources = Vec::new();
        for class in family
            .classes
            .iter()
            .filter(|it| it.name != "java.lang.Object")
        {
            let comments = class.comments();
            sources.extend(
                comments.map(|(owner, doc)| source(&class.name, &class.unit.file, owner, doc)),
            );
        }
        // A package's comment may speak of any of its classes.
        if let Some(unit) = self.sources.package_of(family.class())
            && let Some(doc) = &unit.doc
            && doc.text().contains(family.class().simple_name())
        {
            sources.push(source(&unit.package, &unit.file, None, doc));
        }
        sources
    }
}
