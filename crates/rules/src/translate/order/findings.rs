//! Puts a relation between two events in the terms of the six relations, and refuses those that
//! make no sense.

use super::event::{Calls, Event};
use crate::spec::{Claim, Condition, Order, Other, Relation};
use crate::translate::scope::Scope;
use crate::translate::{Finding, english};

pub struct Findings<'a> {
    scope: &'a Scope<'a>,
    pub found: Vec<Finding>,
    /// Whether the clause being read only recommends.
    pub is_advice: bool,
}

impl<'a> Findings<'a> {
    pub fn new(scope: &'a Scope) -> Self {
        Findings {
            scope,
            found: Vec::new(),
            is_advice: false,
        }
    }

    /// Records that `first` stands in `relation` to `second`.
    pub fn relate(&mut self, first: &Event, relation: Relation, second: &Event) {
        use Event::*;
        use Relation::*;
        let scope = self.scope;
        match (first, relation, second) {
            // "If it is unconnected" is refused until `connect`.
            (_, Before | After, Calls(calls)) if calls.is_inverted => {
                let opposite = if relation == Before { After } else { Before };
                let mut calls = calls.clone();
                calls.is_inverted = false;
                self.relate(first, opposite, &Calls(calls));
            }
            (This, Before, This) => self.once(first, None),
            (AnyUse(argument), Before, This) => self.add(
                second,
                Order {
                    argument: *argument,
                    ..Order::new(Last, Vec::new())
                },
            ),
            (AnyUse(None), Before, Calls(_)) if !scope.has_receiver() => {
                self.add(second, Order::new(Last, Vec::new()))
            }
            (AnyUse(None), After, Calls(_)) if scope.member.is_none() => {
                self.relate(&Event::named("<init>"), Then, second)
            }
            (AnyUse(None), Before | After, Calls(_)) => self.relate(&This, relation, second),
            (AnyUse(None), After, This) => self.relate(second, Before, first),
            (This, After, Calls(calls)) if scope.is_constructor() && calls.argument.is_none() => {
                self.relate(first, Then, second)
            }
            (This | Calls(_), Before, AnyUse(None)) if !first.finishes() => {
                self.add(first, Order::new(Before, vec![Other::named("*")]))
            }
            (Calls(_), _, This) => {
                let own = scope
                    .member
                    .map(|member| self.scope.family.other(&member.name));
                self.add(first, Order::new(relation, own.into_iter().collect()));
            }
            (This | Calls(_), _, Calls(calls)) if !calls.is_inverted => {
                for order in orders(relation, calls) {
                    self.add(first, order);
                }
            }
            _ => {}
        }
    }

    /// `state` is true while the call is allowed.
    pub fn once(&mut self, subject: &Event, state: Option<Condition>) {
        self.add(
            subject,
            Order {
                state,
                ..Order::new(Relation::Once, Vec::new())
            },
        );
    }

    pub fn add(&mut self, subject: &Event, mut order: Order) {
        let members = match subject {
            Event::This if self.scope.member.is_some() => None,
            Event::Calls(calls)
                if calls.argument.is_none() && !calls.is_inverted && order.argument.is_none() =>
            {
                Some(calls.methods.clone())
            }
            _ => return,
        };
        if order.argument.is_none() {
            let names: Vec<&String> = match &members {
                Some(members) if is_reopening(members, &order) => return,
                Some(members) => members.iter().map(|member| &member.name).collect(),
                None => {
                    if !self.fit_to_member(&mut order) {
                        return;
                    }
                    self.scope
                        .member
                        .iter()
                        .map(|member| &member.name)
                        .collect()
                }
            };
            let is_own = |other: &Other| names.contains(&&other.name);
            // "Not after `remove` or `add`", said of `remove`, is two rules.
            if members.is_none()
                && order.relation == Relation::Before
                && order.other.iter().any(is_own)
            {
                self.once(subject, None);
            }
            let may_name_constructor = order.relation == Relation::After;
            order
                .other
                .retain(|other| !is_own(other) && (other.name != "<init>" || may_name_constructor));
        }
        if !order.other.is_empty() || matches!(order.relation, Relation::Once | Relation::Last) {
            self.found.push(Finding {
                members,
                claim: Claim::Order(order),
                is_advice: self.is_advice,
            });
        }
    }

    /// Nothing comes before a constructor or a static method on its own object. What a factory's
    /// object needs is due after it. Returns whether the order can stand.
    fn fit_to_member(&self, order: &mut Order) -> bool {
        let family = self.scope.family;
        let is_on_instance = |other: &Other| {
            family
                .overloads(&other.name)
                .iter()
                .all(|other| !other.is_static)
        };
        match self.scope.member {
            Some(member) if member.is_constructor() => order.relation == Relation::Then,
            Some(member) if member.is_static && order.relation == Relation::Last => false,
            Some(member) if member.is_static && order.other.iter().any(is_on_instance) => {
                let is_due =
                    order.relation != Relation::Before && family.is_named(&member.result.name);
                order.relation = Relation::Then;
                order.state = None;
                is_due
            }
            _ => true,
        }
    }

    /// Joins the findings from `first` on that differ only in the other method: "after A is called
    /// or B is".
    pub fn merge_alternatives(&mut self, first: usize) {
        for next in self.found.split_off(first) {
            let is_like = |earlier: &&mut Finding| {
                earlier.members == next.members && earlier.claim.kind() == next.claim.kind()
            };
            if let Some(earlier) = self.found[first..].iter_mut().find(is_like)
                && let Claim::Order(order) = &mut earlier.claim
                && let Claim::Order(more) = &next.claim
                && order.relation != Relation::Before
                && order.argument == more.argument
            {
                order.other.extend(more.other.iter().cloned());
                order.state = None;
            } else {
                self.found.push(next);
            }
        }
    }
}

/// Whether the order would make `open` due after `close`.
fn is_reopening(members: &[Other], order: &Order) -> bool {
    let mut openers = members
        .iter()
        .filter_map(|member| english::opener(&member.name));
    order.relation == Relation::Then
        && openers.any(|opener| order.other.iter().any(|other| other.name == opener))
}

/// One rule for alternatives, and one each for calls that are all meant.
fn orders(relation: Relation, calls: &Calls) -> impl Iterator<Item = Order> {
    let state = match relation {
        Relation::After => calls.state.clone(),
        Relation::Before => calls.state.clone().map(Condition::negated),
        _ => None,
    };
    let groups = calls.methods.chunks(if calls.are_all_meant {
        1
    } else {
        calls.methods.len().max(1)
    });
    groups.map(move |methods| Order {
        relation,
        other: methods.to_vec(),
        argument: calls.argument,
        state: state.clone(),
    })
}
