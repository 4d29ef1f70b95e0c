//! Looks into the parts of an object whose own getters tell nothing: its children, the first element
//! of its lists, or what it builds.

use java::api::Visibility;
use model::exec::{Content, Outcome};
use model::sequence::{Arg, Literal, Op, Sequence};
use rustc_hash::FxHashSet;

use super::choose::{expectation, is_telling};
use super::deepen::LONGEST;
use super::observe::{is_reportable, objects_of_interest, observe_object};
use crate::oracle::Rulebook;

const DEEPEST: usize = 2;
const MOST_PARTS: usize = 5;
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
                }
            }
        }
        if after.len() > length
            || length > LONGEST
            || self.depth == DEEPEST
            || self.has_told(rules, after, run)
        {
            return;
        }
        if self.depth == 0 && run.value(self.act).is_some() {
            self.latest = objects_of_interest(&after.through(self.act), run);
            self.latest.truncate(1);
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

    /// Whether the result, or an observer of the first object of interest, is worth asserting.
    fn has_told(&self, rules: &Rulebook, after: &Sequence, run: &Outcome) -> bool {
        let has_result = run
            .object(self.act)
            .is_some_and(|result| result.twin.is_none());
        let tells = |index: usize| {
            let op = &after[index].op;
            let source = &after[super::observe::source_of(after, self.act, index)];
            let expected = run
                .value(index)
                .and_then(|value| expectation(rules.catalog, value, op.output));
            (index == self.act || !has_result || source.vars().next() == Some(self.act))
                && !op.output.is_void()
                && (index == self.act || !SHALLOW.contains(&op.name()))
                && expected.is_some_and(|expected| index == self.act || is_telling(op, &expected))
        };
        (self.act..after.len()).any(tells)
    }
}

fn getters(rules: &Rulebook, after: &Sequence, var: usize, run: &Outcome) -> Vec<(Op, Vec<Arg>)> {
    let (catalog, ty) = (rules.catalog, after[var].op.output);
    let is_own = |ty: java::api::Type| {
        ty.class_name()
            .is_some_and(|class| rules.is_examined(class))
    };
    if catalog.is_any(ty, &["java.util.List"]) {
        let first = Arg::Literal(Literal::Int(0));
        let is_looked_at = (var..after.len()).any(|look| {
            after[look].vars().next() == Some(var)
                && run.object(look).is_some_and(
                    |seen| matches!(&seen.content, Content::Elements(all) if !all.is_empty()),
                )
        });
        let get = catalog.method(ty, "get", std::slice::from_ref(&first), after);
        let get = get.filter(|get| is_looked_at && is_own(get.output));
        return Vec::from_iter(get.map(|get| (get, vec![Arg::Var(var), first])));
    }
    let gives_part = |op: &&Op| {
        let is_getter = op.member().is_some_and(|member| {
            member.visibility == Visibility::Public
                && !member.is_deprecated
                && rules.is_examined(member.owner)
                && (member.name == "build"
                    || member.is_accessor
                    || (member.only_reads && member.name.starts_with("get")))
        });
        let is_container = catalog.is_any(op.output, &["java.util.Collection", "java.util.Map"]);
        is_getter
            && op.inputs.len() == 1
            && !is_reportable(catalog, op.output)
            && (is_container || is_own(op.output))
    };
    let methods = catalog.methods(ty);
    let parts = methods.iter().filter(gives_part);
    parts.map(|op| (op.clone(), vec![Arg::Var(var)])).collect()
}
