//! Works out which lines of a subject its tests run, and why each open branch is open.

use std::collections::BTreeSet;

use engine::search::Archive;
use model::exec::{Goal, GoalKind};
use project::report::{Lines, Obstacle, OpenGoal};

/// A method or a branch of the subject's own.
pub struct OwnGoal {
    pub goal: Goal,
    /// By any sequence, which need not have become a test.
    pub was_reached: bool,
}

/// Each with its number in the archive.
pub fn own_goals(archive: &Archive) -> impl Iterator<Item = (usize, OwnGoal)> {
    archive.own_goals().filter_map(|number| {
        let goal = archive.goal(number)?.clone();
        let was_reached = archive.reaching(number).is_some();
        matches!(goal.kind, GoalKind::Method | GoalKind::Branch)
            .then_some((number, OwnGoal { goal, was_reached }))
    })
}

/// Takes each goal with whether a test covers it.
pub fn lines<'g>(goals: impl Iterator<Item = (&'g OwnGoal, bool)>) -> Lines {
    let (covered, open): (Vec<_>, Vec<_>) = goals.partition(|(_, is_covered)| *is_covered);
    let lines_of = |goals: &[(&OwnGoal, bool)]| -> BTreeSet<u32> {
        let all = goals.iter().flat_map(|(own, _)| own.goal.lines.iter());
        all.copied().collect()
    };
    let run = lines_of(&covered);
    let missed = &lines_of(&open) - &run;
    // A branch behind another open one would only repeat that one's reason.
    let mut open: Vec<OpenGoal> = open
        .iter()
        .filter(|(own, _)| own.goal.kind == GoalKind::Method || run.contains(&own.goal.line))
        .filter_map(|(own, _)| open_goal(own))
        .collect();
    open.sort();
    open.dedup();
    Lines { run, missed, open }
}

fn open_goal(OwnGoal { goal, was_reached }: &OwnGoal) -> Option<OpenGoal> {
    let is_method = goal.kind == GoalKind::Method;
    let line = if is_method {
        *goal.lines.first()?
    } else {
        goal.line
    };
    Some(OpenGoal {
        line,
        member: goal.method.split('(').next()?.to_owned(),
        condition: Some(goal.words.to_string())
            .filter(|words| !words.is_empty() && !words.contains('?')),
        obstacle: match (was_reached, is_method) {
            (true, _) => Obstacle::NoTestKept,
            (false, true) => Obstacle::NeverCalled,
            (false, false) => Obstacle::NoInput,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goal(kind: GoalKind, line: u32, lines: &[u32], was_reached: bool) -> OwnGoal {
        let goal = Goal {
            kind,
            class: "a.B".into(),
            method: "m()V".into(),
            line,
            words: "".into(),
            lines: lines.into(),
        };
        OwnGoal { goal, was_reached }
    }

    #[test]
    fn only_the_first_open_branch_on_a_way_gets_a_reason() {
        let goals = [
            (goal(GoalKind::Method, 9, &[1], true), true),
            (goal(GoalKind::Branch, 1, &[9], true), true),
            (goal(GoalKind::Branch, 1, &[2], false), false),
            (goal(GoalKind::Branch, 2, &[3, 9], false), false),
            (goal(GoalKind::Method, 12, &[11, 12], true), false),
        ];
        let found = lines(goals.iter().map(|(goal, is_covered)| (goal, *is_covered)));
        assert_eq!(found.run, [1, 9].into());
        assert_eq!(found.missed, [2, 3, 11, 12].into());
        let open: Vec<_> = found.open.iter().map(|it| (it.line, it.obstacle)).collect();
        assert_eq!(open, [(1, Obstacle::NoInput), (11, Obstacle::NoTestKept)]);
    }
}
