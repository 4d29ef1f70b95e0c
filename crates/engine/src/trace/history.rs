//! Finds the earlier calls that made a call's objects and brought them into their state.

use std::collections::BTreeSet;

use java::api::Api;
use rustc_hash::FxHashMap;

use super::{Call, Id, Moment, State, Trace, Value};

/// No test that is worth reading repeats more calls than this.
const MOST_CALLS: usize = 48;
/// Of a longer run of commands, such as rows that are printed, the last few stand for all.
const MOST_COMMANDS: usize = 24;
const LAST_COMMANDS: usize = 2;

/// How much of an object's past is repeated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The call that made it, and the calls on it that return nothing else than itself.
    Commands,
    /// Also all other calls on it that may change it.
    Own,
    /// Also the calls that it was passed to, and those on the objects that it gave out.
    Family,
    /// None: it is built from its fields.
    Fields,
}

impl Reach {
    /// The plainest first.
    pub const ALL: [Self; 4] = [Self::Commands, Self::Own, Self::Family, Self::Fields];
}

/// Calls are named by their positions in the trace.
#[derive(Default)]
pub struct History<'t> {
    pub calls: &'t [Call],
    /// The nearest recorded call that each is inside of.
    pub callers: Vec<Option<usize>>,
    /// The calls that returned an object, or a collection with it. The outermost come first.
    origins: FxHashMap<Id, Vec<usize>>,
    /// The calls on an object that may change it.
    changes: FxHashMap<Id, Vec<usize>>,
    /// The object that another was first had from, directly or not.
    roots: FxHashMap<Id, Id>,
    /// By root: the calls that may change an object of its family.
    family_changes: FxHashMap<Id, Vec<usize>>,
}

/// The earlier calls that one needs.
#[derive(Default)]
pub struct Plan {
    pub calls: BTreeSet<usize>,
    /// Those that give an object. The others only change one.
    pub origins: BTreeSet<usize>,
    /// An origin that had to be passed over.
    pub lost: Option<usize>,
    /// For each object: the call that gives it, and the moment up to which its changes are
    /// planned.
    planned: FxHashMap<Id, (Option<usize>, Moment)>,
}

/// The objects that a test can take out of a result: itself and its elements.
fn offered(result: &Value) -> Vec<Id> {
    let is_container = result
        .object()
        .is_some_and(|object| matches!(object.state, State::Elements(..) | State::Entries(..)));
    let elements = if is_container {
        result.parts()
    } else {
        Vec::new()
    };
    [result]
        .into_iter()
        .chain(elements)
        .filter_map(Value::id)
        .collect()
}

impl<'t> History<'t> {
    pub fn new(trace: &'t Trace, api: &Api) -> Self {
        let mut history = Self {
            calls: &trace.calls,
            ..Self::default()
        };
        let mut stacks = FxHashMap::<Id, Vec<usize>>::default();
        for (index, call) in trace.calls.iter().enumerate() {
            let stack = stacks.entry(call.thread).or_default();
            while stack
                .pop_if(|caller| !trace.calls[*caller].contains(call))
                .is_some()
            {}
            history.callers.push(stack.last().copied());
            stack.push(index);
            history.note(
                index,
                call.member(api).is_some_and(|member| member.only_reads),
            );
        }
        for calls in history.origins.values_mut() {
            calls.sort_by_key(|call| trace.calls[*call].depth);
        }
        history
    }

    fn note(&mut self, index: usize, only_reads: bool) {
        let call = &self.calls[index];
        let inputs: Vec<Id> = call.inputs().filter_map(Value::id).collect();
        let receiver = call.receiver.as_ref().and_then(Value::id);
        for id in call
            .result
            .iter()
            .flat_map(offered)
            .filter(|id| !inputs.contains(id))
        {
            self.origins.entry(id).or_default().push(index);
            let root = self.root(receiver.unwrap_or(id));
            self.roots.entry(id).or_insert(root);
        }
        if !only_reads {
            if let Some(id) = receiver {
                self.changes.entry(id).or_default().push(index);
            }
            let roots: BTreeSet<Id> = inputs.iter().map(|id| self.root(*id)).collect();
            for root in roots {
                self.family_changes.entry(root).or_default().push(index);
            }
        }
    }

    fn root(&self, id: Id) -> Id {
        self.roots.get(&id).copied().unwrap_or(id)
    }

    /// Whether the trace has any call that changed the object.
    pub fn follows(&self, id: Id) -> bool {
        self.changes.contains_key(&id)
    }

    /// The calls that this one is inside of, innermost first.
    pub fn around(&self, call: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.callers[call], |caller| self.callers[*caller])
    }

    /// `None` if it would take too many calls. Only those that are `usable` are taken.
    pub fn plan(
        &self,
        target: usize,
        reach: Reach,
        usable: &dyn Fn(usize) -> bool,
    ) -> Option<Plan> {
        let mut planner = Planner {
            history: self,
            reach,
            usable,
            plan: Plan::default(),
        };
        planner.take(target)?;
        let mut plan = planner.plan;
        let all = plan.calls.clone();
        // A call repeats those inside it by itself.
        plan.calls.retain(|call| {
            *call != target
                && (plan.origins.contains(call)
                    || !self
                        .around(*call)
                        .any(|outer| outer != target && all.contains(&outer)))
        });
        Some(plan)
    }
}

struct Planner<'p> {
    history: &'p History<'p>,
    reach: Reach,
    usable: &'p dyn Fn(usize) -> bool,
    plan: Plan,
}

impl Planner<'_> {
    fn take(&mut self, index: usize) -> Option<()> {
        if self.plan.calls.insert(index) && self.reach != Reach::Fields {
            if self.plan.calls.len() > MOST_CALLS {
                return None;
            }
            let call = &self.history.calls[index];
            call.inputs()
                .try_for_each(|input| self.provide(input, call))?;
        }
        Some(())
    }

    /// Plans the calls that make the value what it was when `user` began.
    fn provide(&mut self, value: &Value, user: &Call) -> Option<()> {
        let Some(id) = value.id() else {
            return Some(());
        };
        let state = value.object().map(|object| &object.state);
        let known = self.plan.planned.get(&id).copied();
        if matches!(
            state,
            Some(State::Constant(..) | State::Text(_) | State::Bytes(_))
        ) || known.is_some_and(|(_, until)| user.start <= until)
        {
            return Some(());
        }
        let origin = known.map_or_else(|| self.origin(id, user), |(origin, _)| origin);
        self.plan.planned.insert(id, (origin, user.start));
        let Some(origin) = origin else {
            return value
                .parts()
                .into_iter()
                .try_for_each(|part| self.provide(part, user));
        };
        self.plan.origins.insert(origin);
        self.take(origin)?;
        self.changes(id, &self.history.calls[origin], user)
            .into_iter()
            .try_for_each(|change| self.take(change))
    }

    fn origin(&mut self, id: Id, user: &Call) -> Option<usize> {
        let earlier = self
            .history
            .origins
            .get(&id)?
            .iter()
            .filter(|call| self.history.calls[**call].end < user.start);
        let (usable, lost): (Vec<usize>, Vec<usize>) =
            earlier.partition(|call| (self.usable)(**call));
        self.plan.lost = self.plan.lost.or(lost.first().copied());
        usable.first().copied()
    }

    fn changes(&self, id: Id, origin: &Call, user: &Call) -> Vec<usize> {
        let History {
            calls,
            changes,
            family_changes,
            ..
        } = self.history;
        let all = if self.reach == Reach::Family {
            family_changes.get(&self.history.root(id))
        } else {
            changes.get(&id)
        };
        let is_wanted = |call: &Call| {
            let is_outer = call.depth <= origin.depth.max(user.depth);
            match self.reach {
                Reach::Commands => {
                    is_outer
                        && call
                            .result
                            .as_ref()
                            .is_none_or(|result| result.id() == Some(id))
                }
                Reach::Family => is_outer,
                _ => true,
            }
        };
        let mut found: Vec<usize> = Vec::new();
        for index in all.into_iter().flatten().copied() {
            let call = &calls[index];
            let is_between = origin.end < call.start && call.end < user.start;
            let is_repeated = found.last().is_some_and(|last| calls[*last].contains(call));
            if is_between
                && !is_repeated
                && call.threw.is_none()
                && is_wanted(call)
                && (self.usable)(index)
            {
                found.push(index);
            }
        }
        if self.reach == Reach::Commands && found.len() > MOST_COMMANDS {
            found.drain(..found.len() - LAST_COMMANDS);
        }
        found
    }
}
