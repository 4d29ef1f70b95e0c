//! Counts how each promise fares. Code that broke one on most inputs would not have been
//! released, so such a promise has been misread, or its comment is wrong.

use std::rc::Rc;

use java::api::Member;
use model::sequence::Sequence;
use rules::backing::{Backing, backing};
use rules::spec::{Claim, Condition, Kind, Origin, Rule};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_testable;

const FEWEST_CHECKS: u32 = 20;
/// For a promise such as "never null", which is seldom misread.
const FEWEST_CHECKS_OF_PLAIN: u32 = 50;
const FEWEST_KEPT: u32 = 5;
/// A wrong reading is often right by chance: for zero, or for what is empty.
const MOST_PERCENT_KEPT: u32 = 12;
/// Two wrongly paired methods agree on many a plain input, and a short result is often in order.
const MOST_PERCENT_KEPT_BY_CHANCE: u32 = 45;

#[derive(Default)]
pub struct Ledger {
    /// In the order of their first checks.
    records: Vec<Record>,
    /// By the rule's address.
    places: FxHashMap<*const Rule, usize>,
    surveyed: FxHashSet<*const Rule>,
    /// The search is over, so a misread promise has been reported, and keeps no call from its test.
    is_closed: bool,
}

#[derive(Clone)]
pub struct Record {
    pub rule: Rc<Rule>,
    pub kept: u32,
    pub broken: u32,
    /// The methods that have changed an object which is said to be immutable.
    mutators: Vec<&'static Member>,
    /// The sequence that shows best that the promise holds, with its merit.
    pub witness: Option<(i64, Sequence)>,
}

/// Whether the code has to bear the reading out.
fn is_tentative(rule: &Rule) -> bool {
    backing(rule) != Backing::Outright
}

fn can_be_misread(rule: &Rule) -> bool {
    let is_general = match &rule.claim {
        // One for a single case, or a `@throws`, is broken whenever that case has been forgotten.
        Claim::Promises { guard, .. } => *guard == Condition::Always,
        // What is shared is shared every time, and an example is one input.
        Claim::Keeps { promise, .. } => !matches!(
            promise.kind(),
            Kind::Copy | Kind::Immutable | Kind::Unmodifiable | Kind::Example
        ),
        _ => false,
    };
    is_tentative(rule) || is_general && rule.origin != Origin::User
}

impl Record {
    pub fn note_mutator(&mut self, member: &'static Member) {
        if self.mutators.iter().all(|known| known.name != member.name) {
            self.mutators.push(member);
        }
    }

    /// One method may change its object by mistake. Several, or one without a result, are meant to.
    fn is_mutable_by_design(&self) -> bool {
        self.mutators.len() > 1 || self.mutators.iter().any(|it| it.result.is_void())
    }

    /// Whether the code goes against the reading more than the sentence's words back it.
    pub fn is_refuted(&self) -> bool {
        let is_overruled = || match backing(&self.rule) {
            Backing::Outright => self.rule.origin != Origin::User && self.is_mutable_by_design(),
            Backing::Hinted => self.kept < FEWEST_KEPT.max(2 * self.broken),
            Backing::None => true,
        };
        self.broken > 0 && is_overruled()
    }

    pub fn is_misread(&self) -> bool {
        let checks = self.kept + self.broken;
        let fewest = if is_testable(&self.rule) {
            FEWEST_CHECKS
        } else {
            FEWEST_CHECKS_OF_PLAIN
        };
        let most = match self.rule.claim.kind() {
            Kind::Equivalent | Kind::Ascending | Kind::Descending => MOST_PERCENT_KEPT_BY_CHANCE,
            _ => MOST_PERCENT_KEPT,
        };
        let is_hardly_kept = checks >= fewest && 100 * self.kept <= most * checks;
        self.is_refuted() || can_be_misread(&self.rule) && is_hardly_kept
    }
}

impl Ledger {
    pub fn count(&mut self, rule: &Rc<Rule>, is_kept: bool) -> &mut Record {
        let place = *self
            .places
            .entry(Rc::as_ptr(rule))
            .or_insert(self.records.len());
        if place == self.records.len() {
            self.records.push(Record {
                rule: rule.clone(),
                kept: 0,
                broken: 0,
                mutators: Vec::new(),
                witness: None,
            });
        }
        let record = &mut self.records[place];
        record.kept += u32::from(is_kept);
        record.broken += u32::from(!is_kept);
        record
    }

    pub fn record(&self, rule: &Rc<Rule>) -> Option<&Record> {
        Some(&self.records[*self.places.get(&Rc::as_ptr(rule))?])
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// One that has not been borne out by any check counts too.
    pub fn is_refuted(&self, rule: &Rc<Rule>) -> bool {
        let record = self.record(rule);
        record.map_or(is_tentative(rule), |it| {
            it.is_refuted() || it.kept == 0 && is_tentative(rule)
        })
    }

    pub fn is_misread(&self, rule: &Rc<Rule>) -> bool {
        self.record(rule).is_some_and(Record::is_misread)
    }

    /// Whether it has had too few checks to tell. That is so only once.
    pub fn wants_checks(&mut self, rule: &Rc<Rule>) -> bool {
        let checks = self.record(rule).map_or(0, |it| it.kept + it.broken);
        is_testable(rule)
            && can_be_misread(rule)
            && checks < 2 * FEWEST_CHECKS
            && self.surveyed.insert(Rc::as_ptr(rule))
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn has_set_aside(&self, rule: &Rc<Rule>) -> bool {
        self.is_closed && self.is_misread(rule)
    }
}
