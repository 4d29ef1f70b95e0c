//! Finds what a test can be named after: the branches that its last call takes, and its comment.

use model::exec::{Goal, GoalKind, Outcome};
use model::sequence::{Branch, Sequence};

use crate::oracle::site_of;
use crate::search::method_of;

/// Of a call that throws, only those that lead to the `throw` in its method.
pub fn branches(goals: &[Goal], sequence: &Sequence, run: &Outcome) -> Vec<Branch> {
    let act = sequence.last_index();
    let called = sequence[act].op.member().map(|member| method_of(member).1);
    let site = run.thrown(act).map(site_of);
    let mut taken: Vec<usize> = (run.reached.iter())
        .filter(|reached| reached.statement == act)
        .map(|reached| reached.goal)
        .collect();
    taken.sort_unstable();
    let branch = |goal: &Goal| {
        let is_near = match site {
            None => Some(goal.method) == called,
            Some(site) => {
                let frame = site?;
                let is_there = goal.class == frame.class
                    && goal.method.split('(').next() == Some(frame.method.as_str());
                // The guard stands right above its `throw`.
                let lines_above = i64::from(frame.line) - i64::from(goal.line);
                if !is_there || !(0..=3).contains(&lines_above) {
                    return None;
                }
                true
            }
        };
        Some(Branch {
            condition: goal.words,
            is_near,
        })
    };
    taken
        .into_iter()
        .filter_map(|goal| goals.get(goal))
        .filter(|goal| goal.kind == GoalKind::Branch && !goal.words.is_empty())
        .filter_map(branch)
        .collect()
}
