//! Decides where the next sequence starts, and in which way it is made from there.

use std::rc::Rc;

use model::exec::Outcome;
use model::sequence::{Author, Sequence};

use super::archive::{Archive, Lead};
use super::propose::Proposer;
use crate::oracle::{Rulebook, broken_order, mend};

/// The numbers here are percentages of all proposals.
pub struct Planner<'p, 'a> {
    pub proposer: Proposer<'p, 'a>,
    pub archive: &'p mut Archive,
    pub rules: &'p Rulebook<'p>,
    pub is_guided: bool,
    /// Sequences that deserve more mutations than their goals would get them.
    pub focus: &'p [Rc<Sequence>],
}

impl Planner<'_, '_> {
    fn rng(&mut self) -> &mut fastrand::Rng {
        &mut self.proposer.builder.rng
    }

    pub fn next(&mut self) -> Option<Sequence> {
        let choices = if self.is_guided { 100 } else { 34 };
        let choice = self.rng().u8(0..choices);
        let lead = match choice {
            0..34 => None,
            72..78 if !self.focus.is_empty() => self.one_of(self.focus),
            34..72 => self
                .closest_to_open_goal()
                .or_else(|| self.reaching_some_goal()),
            _ => self.reaching_some_goal(),
        };
        let proposer = &mut self.proposer;
        if let Some(lead) = lead {
            return match choice {
                83..86 => proposer.walked(Sequence::clone(&lead.sequence)),
                86..96 => proposer.extended(Sequence::clone(&lead.sequence)),
                96.. => proposer.swarm(Sequence::clone(&lead.sequence)),
                _ => proposer.mutated(&lead),
            };
        }
        let fresh = proposer.fresh()?;
        match choice {
            0..18 => Some(fresh),
            18..28 => proposer.extended(fresh),
            28..31 if self.is_guided => proposer.swarm(fresh),
            _ => proposer.siblings(&fresh),
        }
    }

    /// A sequence from the archive with one string changed, as a fuzzer would.
    pub fn retyped(&mut self) -> Option<Sequence> {
        let open = self.rng().bool().then(|| self.closest_to_open_goal());
        let lead = open.flatten().or_else(|| self.reaching_some_goal())?;
        self.proposer.retyped(&lead)
    }

    pub fn variation(
        &mut self,
        leads: &[Rc<Sequence>],
        others: &[Rc<Sequence>],
    ) -> Option<Sequence> {
        let lead = (self.rng().u8(..100) < 75).then(|| self.one_of(leads));
        let lead = lead.flatten().or_else(|| self.one_of(others))?;
        let start = || Sequence::clone(&lead.sequence);
        match self.rng().u8(..100) {
            0..50 => self.proposer.mutated(&lead),
            50..58 => self.proposer.retyped(&lead),
            58..85 => self.proposer.extended(start()),
            85..92 => self.proposer.swarm(start()),
            92..96 => self.proposer.walked(start()),
            _ => self.proposer.fresh(),
        }
    }

    /// A variation of an ancestor, or of one of its descendants. It keeps the name of the test that
    /// it comes from.
    pub fn next_from(&mut self, ancestors: &[Rc<Sequence>]) -> Option<Sequence> {
        let lead = match self.rng().u8(..100) {
            0..30 => self.closest_to_open_goal(),
            30..65 => self.one_of(self.focus),
            65..75 => self.reaching_some_goal(),
            _ => None,
        };
        let lead = lead.or_else(|| self.one_of(ancestors))?;
        let sequence = match self.rng().u8(..100) {
            0..65 => self.proposer.mutated(&lead),
            65..92 => self.proposer.extended(Sequence::clone(&lead.sequence)),
            92..96 => self.proposer.swarm(Sequence::clone(&lead.sequence)),
            _ => self.proposer.siblings(&lead.sequence),
        }?;
        let mut sequence = self.steered_by_rules(sequence);
        let test = lead
            .sequence
            .iter()
            .rev()
            .find_map(|statement| statement.author.as_ref())?
            .test;
        let author = Rc::new(Author {
            test,
            variable: None,
        });
        for statement in sequence.iter_mut() {
            statement.author.get_or_insert_with(|| author.clone());
        }
        Some(sequence)
    }

    fn one_of(&mut self, sequences: &[Rc<Sequence>]) -> Option<Lead> {
        self.rng().choice(sequences).map(Lead::of)
    }

    fn reaching_some_goal(&mut self) -> Option<Lead> {
        self.archive
            .reaching_some_goal(&mut self.proposer.builder.rng)
    }

    fn closest_to_open_goal(&mut self) -> Option<Lead> {
        if !self.is_guided {
            return None;
        }
        self.archive
            .closest_to_open_goal(&mut self.proposer.builder.rng)
    }

    /// A variation that breaks a rule on order could not become a test, so most are mended.
    fn steered_by_rules(&mut self, mut sequence: Sequence) -> Sequence {
        let builder = &mut *self.proposer.builder;
        while builder.percent(75) {
            let broken = broken_order(self.rules, &sequence, &Outcome::default());
            let Some(mended) = broken
                .first()
                .and_then(|broken| mend(builder, &sequence, broken))
            else {
                break;
            };
            sequence = mended;
        }
        sequence
    }
}
