//! Looks into the parts of an object whose own getters tell nothing: its children, the first
//! elements of its lists, or what it builds.

use java::api::{OBJECT, Type, Visibility};
use model::exec::{Content, Executor, Mode, Outcome};
use model::sequence::{Arg, Literal, Op, Sequence, parser_of};
use rustc_hash::FxHashSet;

use super::deepen::LONGEST;
use super::expectation::{expectation, is_telling};
use super::observe::{Observed, objects_of_interest, observe_object};
use super::observers::{is_offered, is_reportable};
use crate::oracle::Rulebook;

const DEEPEST: usize = 2;
const MOST_PARTS: usize = 5;
const MOST_ELEMENTS: usize = 3;
/// These tell that there are parts, and not which.
const SHALLOW: &[&str] = &["toString", "size", "isEmpty"];

pub struct Parts {
    act: usize,
    depth: usize,
    /// The parts that were got last.
    latest: Vec<usize>,
    are_observed: bool,
}

impl Parts {
    pub fn of(act: usize) -> Self {
        Self {
            act,
            depth: 0,
            latest: Vec::new(),
            are_observed: true,
        }
    }

    pub fn renumber(&mut self, places: &[Option<usize>]) {
        self.latest = self.latest.iter().filter_map(|var| places[*var]).collect();
    }

    /// Appends getters of parts, and the next time their observers. `run` is that of `after`.
    pub fn look_further(
        &mut self,
        rules: &Rulebook,
        executor: &mut dyn Executor,
        after: &mut Sequence,
        run: &Outcome,
        banned: &FxHashSet<usize>,
    ) {
        let length = after.len();
        if !std::mem::replace(&mut self.are_observed, true) {
            self.latest
                .retain(|var| run.object(*var).is_some_and(|part| part.twin.is_none()));
            for var in &self.latest {
                if after.len() <= LONGEST {
                    observe_object(rules, after, self.act, *var, run, banned);
                    observe_as_made(rules, after, self.act, *var, run);
                }
            }
        }
        if after.len() > length
            || length > LONGEST
            || self.depth == DEEPEST
            || self.has_told(rules, executor, after, run)
        {
            return;
        }
        if self.depth == 0 && run.value(self.act).is_some() {
            self.latest = objects_of_interest(&after.through(self.act), run);
            self.latest.truncate(1);
            if self.latest == [self.act] {
                observe_as_made(rules, after, self.act, self.act, run);
            }
        }
        let mut getters: Vec<_> = self
            .latest
            .iter()
            .flat_map(|var| getters(rules, after, *var, run))
            .collect();
        getters.retain(|(op, _)| !banned.contains(&op.id));
        getters.truncate(MOST_PARTS);
        self.latest = getters
            .into_iter()
            .map(|(op, args)| after.attempt(&op, args))
            .collect();
        (self.depth, self.are_observed) = (self.depth + 1, false);
    }

    /// Whether the result, or an observer of it, is worth asserting. A call that gives nothing new
    /// has to have changed what some observer sees.
    fn has_told(
        &self,
        rules: &Rulebook,
        executor: &mut dyn Executor,
        after: &Sequence,
        run: &Outcome,
    ) -> bool {
        let (catalog, act) = (rules.catalog, self.act);
        let expected = |index: usize| {
            let op = &after[index].op;
            if op.output.is_void() {
                return None;
            }
            expectation(catalog, run.value(index)?, op.output)
        };
        let is_deep = |index: &usize| {
            let op = &after[*index].op;
            !SHALLOW.contains(&op.name()) || op.receiver_type().and_then(parser_of).is_some()
        };
        if run.value(act).is_none() || expected(act).is_some() {
            return true;
        }
        let mut observers = act + 1..after.len();
        if run.object(act).is_some_and(|result| result.twin.is_none()) {
            return observers.filter(is_deep).any(|index| {
                after.observed_object(act, index) == Some(act)
                    && after[index].op.name() != "getClass"
                    && expected(index).is_some_and(|seen| is_telling(&after[index].op, &seen))
            });
        }
        let observed = Observed::of(after.clone(), act);
        let without = executor.run_one(&observed.before, Mode::DETAILED);
        observers.any(|index| observed.has_changed(catalog, act, index, (run, &without)))
    }
}

/// An object that is declared as an interface or a base class has a class of its own, and the
/// getters of that.
fn observe_as_made(rules: &Rulebook, after: &mut Sequence, act: usize, var: usize, run: &Outcome) {
    let (catalog, declared) = (rules.catalog, after[var].op.output);
    let Some(class) = run
        .object(var)
        .and_then(|made| catalog.api.class(made.class))
    else {
        return;
    };
    let made = Type::named(&class.name);
    if declared.is(&class.name) || !rules.is_examined(class.name) || !catalog.can_name(made) {
        return;
    }
    if var >= act
        && run.identity(var) == var
        && let Some(get_class) = catalog.member_of(OBJECT, "getClass", "")
    {
        after.attempt(&get_class, [Arg::Var(var)]);
    }
    let is_new_getter = |op: &&Op| {
        let is_getter = op
            .member()
            .is_some_and(|member| member.is_accessor && is_offered(member));
        is_getter
            && op.inputs.len() == 1
            && is_reportable(catalog, op.output)
            && catalog.method(declared, op.name(), &[], after).is_none()
    };
    if !class.type_parameters.is_empty() || class.visibility < Visibility::Public {
        return;
    }
    let methods = catalog.methods(made);
    let getters: Vec<&Op> = methods.iter().filter(is_new_getter).collect();
    if !getters.is_empty() {
        let cast = after.attempt(&catalog.cast(declared, made), [Arg::Var(var)]);
        for getter in getters.into_iter().take(MOST_PARTS) {
            after.attempt(getter, [Arg::Var(cast)]);
        }
    }
}

fn getters(rules: &Rulebook, after: &Sequence, var: usize, run: &Outcome) -> Vec<(Op, Vec<Arg>)> {
    let (catalog, ty) = (rules.catalog, after[var].op.output);
    let is_own = |ty: Type| {
        ty.class_name()
            .is_some_and(|class| rules.is_examined(class))
    };
    if catalog.is_any(ty, &["java.util.List"]) {
        let count = (var..after.len()).find_map(|look| match &run.object(look)?.content {
            Content::Elements(all) if after[look].vars().next() == Some(var) => Some(all.len()),
            _ => None,
        });
        let element = |place: usize| {
            let place = Arg::Literal(Literal::Int(place as i32));
            let get = catalog.method(ty, "get", std::slice::from_ref(&place), after)?;
            is_own(get.output).then(|| (get, vec![Arg::Var(var), place]))
        };
        return (0..count.unwrap_or(0).min(MOST_ELEMENTS))
            .filter_map(element)
            .collect();
    }
    let gives_part = |op: &&Op| {
        let is_getter = op.member().is_some_and(|member| {
            is_offered(member)
                && rules.is_examined(member.owner)
                && (member.name == "build"
                    || member.is_accessor
                    || (member.only_reads && member.name.starts_with("get")))
        });
        let is_container = parser_of(op.output).is_some()
            || catalog.is_any(op.output, &["java.util.Collection", "java.util.Map"]);
        is_getter
            && op.inputs.len() == 1
            && !is_reportable(catalog, op.output)
            && (is_container || is_own(op.output))
    };
    let methods = catalog.methods(ty);
    let parts = methods.iter().filter(gives_part);
    parts.map(|op| (op.clone(), vec![Arg::Var(var)])).collect()
}
