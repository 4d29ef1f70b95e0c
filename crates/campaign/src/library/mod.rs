//! Searches the classes of a run as one library: a branch counts wherever it is reached, published
//! classes go first, and each search hands its inputs on.

mod ledger;
mod map;

use std::sync::Arc;

use engine::search::{Archive, Search, method_of};
use engine::suite::Suite;
use java::api::{Name, is_within};
use model::exec::{Goal, GoalId, GoalKind, goal_ids};
use project::build::{Module, Subject};
use project::report::SubjectResult;
use project::rule_sources::Rules;
use rustc_hash::FxHashSet;

use self::ledger::{Entry, Ledger, View};
use self::map::Map;
use crate::generate::lines::{lines, own_goals};
use crate::generate::untested::label;
use crate::schedule::Claim;
use crate::settings::Settings;

pub struct Library<'a> {
    module: &'a Module,
    map: Map,
    ledger: Ledger,
    /// No clock steers the run, so what a search sees must not depend on the other jobs' speed.
    is_repeatable: bool,
}

/// One subject's place in the library. Others may wait until it is dropped.
pub struct Part<'l> {
    library: &'l Library<'l>,
    place: usize,
    view: View,
    /// The classes, each with those nested in it, whose open branches the subject takes on.
    adopted: Vec<Name>,
}

impl<'a> Library<'a> {
    /// `None` where each class has to stand alone: its result is to depend on no other, or the user
    /// has narrowed the run to some members.
    pub fn of(
        module: &'a Module,
        subjects: &[Subject],
        rules: &Rules,
        settings: &Settings,
    ) -> Option<Self> {
        let is_whole = |subject: &Subject| subject.members.is_empty() && subject.aims.is_empty();
        let is_joint = subjects.len() > 1
            && subjects.iter().all(is_whole)
            && settings.sequences.is_none()
            && settings.strategy == engine::search::Strategy::Guided;
        is_joint.then(|| Self {
            module,
            map: Map::of(&module.api, subjects, rules),
            ledger: Ledger::new(subjects.len()),
            is_repeatable: settings.time_limit.is_none(),
        })
    }

    pub fn queue(&self) -> Vec<Claim> {
        self.map.queue()
    }

    /// Waits for the searches whose results this one builds on.
    pub fn enter(&self, subject: &Subject) -> Part<'_> {
        let place = self.map.place_of(subject.class.name);
        let view = if self.is_repeatable {
            self.ledger.view_of_first(self.map.predecessors(place))
        } else {
            self.ledger.view_of_finished()
        };
        let is_open = |other: usize| match view.entry(other) {
            Some(entry) => entry.own_branches.iter().any(|goal| !view.covers(goal)),
            None => other > place && self.map.is_internal(other),
        };
        Part {
            adopted: self.map.within_budget(place, is_open),
            library: self,
            place,
            view,
        }
    }

    /// Gives each class the credit for what the tests of the others reach.
    pub fn credit(&self, results: &mut [SubjectResult]) {
        let view = self.ledger.view_of_finished();
        for SubjectResult { class, source, .. } in results {
            let place = self.map.place_of(class.class.as_str().into());
            if let Some(entry) = view.entry(place)
                && class.unfinished.is_none()
            {
                let covered = entry.own_branches.iter().filter(|goal| view.covers(goal));
                class.branches.covered = covered.count();
                let is_run = |label: &str| {
                    let mut methods = entry.methods.iter();
                    methods.any(|(own, goal)| own == label && view.covers(goal))
                };
                class.untested.retain(|note| !is_run(&note.member));
                if let Some(source) = source {
                    let goals = entry.own_goals.iter();
                    source.lines = lines(goals.map(|(id, own)| (own, view.covers(id))));
                }
            }
        }
    }
}

impl Part<'_> {
    /// The classes to probe beside these.
    pub fn beyond(&self, probed: &[Name]) -> Vec<Name> {
        let index = &self.library.module.api.index;
        let all = self.adopted.iter().flat_map(|class| index.family(*class));
        all.filter(|class| !probed.contains(class)).collect()
    }

    /// Settles which goals deserve a test, and hands the search the others' inputs.
    pub fn equip(&self, search: &mut Search) {
        self.share_goals(&mut search.archive);
        let map = &self.library.map;
        let entries = self.view.entries();
        search.take_shared(
            entries.map(|(other, entry)| (&entry.inputs, map.reaches(self.place, other))),
        );
    }

    fn share_goals(&self, archive: &mut Archive) {
        let map = &self.library.map;
        let ids = goal_ids(archive.goals());
        let own: FxHashSet<usize> = archive.own_goals().collect();
        let mut is_run = false;
        for (number, id) in ids.iter().enumerate() {
            let Goal { kind, class, .. } = archive.goals()[number];
            let is_covered = self.view.covers(id);
            if own.contains(&number) {
                // The two sides of a comparison are not worth a test of the internals.
                let is_ceded = is_covered || (kind == GoalKind::Boundary && is_run);
                if is_ceded && map.is_internal(self.place) {
                    archive.cede(number);
                }
                is_run = is_ceded;
            } else if !is_covered
                && let Some(top) = self.adopted.iter().find(|top| is_within(&class, top))
            {
                let is_wanted = match self.view.entry(map.place_of(*top)) {
                    Some(entry) => entry.own_branches.binary_search(id).is_ok(),
                    None => kind == GoalKind::Branch,
                };
                if is_wanted {
                    archive.adopt(number);
                }
            }
        }
    }

    /// Records what the search has covered and won, for those after it.
    pub fn finish(self, search: &Search, suite: &Suite) {
        let (archive, ids) = (&search.archive, goal_ids(search.archive.goals()));
        let drafts = || suite.tests.iter().map(|(draft, _)| draft);
        let covered = drafts().flat_map(|draft| &draft.reached);
        let mut own_branches: Vec<GoalId> = archive.own_branches().map(|goal| ids[goal]).collect();
        own_branches.sort_unstable();
        let entrances = archive
            .own_goals()
            .filter(|goal| archive.goals()[*goal].kind == GoalKind::Method);
        let entrances: rustc_hash::FxHashMap<_, _> = entrances
            .map(|goal| {
                (
                    (archive.goals()[goal].class, archive.goals()[goal].method),
                    ids[goal],
                )
            })
            .collect();
        let members = search.targets.all.iter().map(|target| target.member);
        let members = members.chain(search.targets.unreachable.iter().map(|(member, _)| *member));
        let methods =
            members.filter_map(|member| Some((label(member), *entrances.get(&method_of(member))?)));
        let returning = drafts().filter(|draft| draft.throws.is_none());
        let entry = Entry {
            covered: covered.filter_map(|goal| ids.get(*goal).copied()).collect(),
            own_branches,
            own_goals: own_goals(archive)
                .map(|(number, own)| (ids[number], own))
                .collect(),
            methods: methods.collect(),
            inputs: search.inputs_to_share(returning.map(|draft| &draft.sequence)),
        };
        self.library.ledger.record(self.place, Arc::new(entry));
    }
}

impl Drop for Part<'_> {
    fn drop(&mut self) {
        self.library.ledger.close(self.place);
    }
}
