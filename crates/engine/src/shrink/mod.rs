//! Makes a sequence as simple as it can be while a property still holds.
//!
//! "Simpler" is a lower [`Sequence::complexity`]. Each pass proposes edits, and the passes are
//! repeated until none helps. The last statement stays the last: it is the call that the property
//! is about.

mod literals;

use model::sequence::{Action, Arg, Literal, Reply, Sequence, Statement};

use self::literals::simpler_literals;
use crate::edit::{with_input, without_orphan};
use crate::inputs::Builder;

/// Whether a candidate is still of interest. It may build on the builder that it is handed.
pub type Property<'p, 'a> = &'p mut dyn FnMut(&Sequence, &mut Builder<'a>) -> bool;

const REBUILDS: usize = 3;

struct Shrinker<'s, 'a> {
    best: Sequence,
    builder: &'s mut Builder<'a>,
    holds: Property<'s, 'a>,
    /// How many more candidates may be tried.
    effort: usize,
}

pub fn shrink<'a>(
    sequence: Sequence,
    builder: &mut Builder<'a>,
    effort: usize,
    holds: Property<'_, 'a>,
) -> Sequence {
    builder.plainly(|builder| {
        let mut shrinker = Shrinker {
            best: sequence,
            builder,
            holds,
            effort,
        };
        shrinker.run_passes();
        shrinker.best
    })
}

impl Shrinker<'_, '_> {
    fn run_passes(&mut self) {
        self.try_simpler(self.best.bearing_on(self.best.last_index()));
        self.drop_statements();
        self.replace_nulls();
        for round in 0.. {
            let before = self.best.complexity();
            self.bypass_variables();
            self.drop_elements();
            self.drop_turns();
            self.drop_arguments();
            self.simplify_samples();
            if round == 0 {
                self.rebuild_inputs();
            }
            self.simplify_literals();
            self.drop_statements();
            if self.best.complexity() >= before {
                break;
            }
        }
    }

    fn accept(&mut self, candidate: Sequence) -> bool {
        if self.effort == 0 {
            return false;
        }
        self.effort -= 1;
        let holds = (self.holds)(&candidate, self.builder);
        if holds {
            self.best = candidate;
        }
        holds
    }

    fn try_simpler(&mut self, candidate: Sequence) -> bool {
        candidate.complexity() < self.best.complexity() && self.accept(candidate)
    }

    fn try_without(&mut self, drops: impl Fn(usize) -> bool) -> bool {
        let (candidate, places) = self.best.filtered(|index| !drops(index));
        places[self.best.last_index()].is_some() && self.try_simpler(candidate)
    }

    fn drop_statements(&mut self) {
        let mut width = (self.best.len() / 3).max(1);
        while width > 0 {
            let mut end = self.best.last_index();
            while end > 0 {
                let start = end.saturating_sub(width);
                self.try_without(|index| (start..end).contains(&index));
                end = start.min(self.best.last_index());
            }
            width /= 2;
        }
        // Such as a push and its pop, of which neither can go alone.
        for index in (1..self.best.last_index()).rev() {
            if index < self.best.last_index() && self.best[index].receiver().is_some() {
                self.try_without(|dropped| dropped == index || dropped == index - 1);
            }
        }
    }

    /// A null is worse than any value: it would excuse a failure, or pin one that is accidental.
    fn replace_nulls(&mut self) {
        let mut kept = 0;
        loop {
            let null = self
                .best
                .literals()
                .filter(|(.., literal)| **literal == Literal::Null)
                .nth(kept);
            let Some((index, position, _)) = null else {
                return;
            };
            let is_replaced = (0..REBUILDS).any(|_| {
                let candidate = self.rebuilt(index, position);
                candidate.is_some_and(|candidate| self.accept(candidate))
            });
            kept += usize::from(!is_replaced);
            if self.effort == 0 {
                return;
            }
        }
    }

    fn rebuilt(&mut self, index: usize, position: usize) -> Option<Sequence> {
        let op = self.best[index].op.clone();
        with_input(&self.best, (index, position), |head| {
            self.builder.argument(head, &op, position)
        })
    }

    /// Uses an earlier object in place of one that was derived from it, or made like it.
    fn bypass_variables(&mut self) {
        for var in (1..self.best.last_index()).rev() {
            let is_used = self
                .best
                .iter()
                .flat_map(Statement::vars)
                .any(|it| it == var);
            if var >= self.best.last_index() || !is_used {
                continue;
            }
            for earlier in (0..var).rev() {
                if self.try_bypass(var, earlier) {
                    break;
                }
            }
        }
    }

    fn try_bypass(&mut self, var: usize, earlier: usize) -> bool {
        let (catalog, earlier_arg) = (self.builder.catalog, Arg::Var(earlier));
        let mut candidate = self.best.clone();
        for Statement { op, args, .. } in candidate.iter_mut() {
            for (position, arg) in args.iter_mut().enumerate() {
                if *arg != Arg::Var(var) {
                    continue;
                }
                if !catalog.accepts(op.input(position), &earlier_arg, &self.best) {
                    return false;
                }
                *arg = earlier_arg.clone();
            }
        }
        // A fluent call may be needed for its effect, though its result is not.
        let is_fluent = self.best[var].receiver() == Some(earlier);
        self.try_simpler(candidate.filtered(|index| index != var).0)
            || (is_fluent && self.try_simpler(candidate))
    }

    fn drop_elements(&mut self) {
        for index in 0..self.best.len() {
            for position in (0..self.best[index].args.len()).rev() {
                // An empty array is seldom what a reader expects, so a last element stays.
                if self.best[index].op.is_array() && self.best[index].args.len() > 1 {
                    let mut candidate = self.best.clone();
                    candidate[index].args.remove(position);
                    self.try_simpler(candidate);
                }
            }
        }
    }

    /// Makes the objects of the set-up with a constructor that takes only the first arguments.
    fn drop_arguments(&mut self) {
        let catalog = self.builder.catalog;
        for index in (0..self.best.last_index()).rev() {
            let Some(made) = self.best.get(index).map(|statement| statement.op.clone()) else {
                continue;
            };
            let Some(class) = made.member().and_then(|it| catalog.constructed_by(it)) else {
                continue;
            };
            let shorter = (class.members.iter())
                .filter(|member| {
                    member.name == "<init>" && member.parameters.len() < made.inputs.len()
                })
                .filter_map(|member| catalog.declared(member, Some(made.output), 0))
                .filter(|op| op.output == made.output && made.inputs.starts_with(&op.inputs))
                .min_by_key(|op| op.inputs.len());
            if let Some(op) = shorter
                && index < self.best.last_index()
            {
                let mut candidate = self.best.clone();
                candidate[index].args.truncate(op.inputs.len());
                candidate[index].op = op;
                self.try_simpler(candidate.leading_to(candidate.last_index()));
            }
        }
    }

    fn simplify_samples(&mut self) {
        for index in 0..self.best.len() {
            while let Some(sample) = self.best[index].op.sample() {
                let is_object = self.best[index].op.output.is(java::api::OBJECT);
                let catalog = self.builder.catalog;
                let simpler = sample.simpler().into_iter();
                let mut ops = simpler.filter_map(|one| catalog.sample(one, is_object));
                if !ops.any(|op| {
                    let mut candidate = self.best.clone();
                    candidate[index].op = op;
                    self.try_simpler(candidate)
                }) {
                    break;
                }
            }
        }
    }

    /// Lets a mock that answers in turn always give its first answer.
    fn drop_turns(&mut self) {
        for index in (0..self.best.len()).rev() {
            let Some(Statement { op, args, .. }) = self.best.get(index).cloned() else {
                continue;
            };
            let Action::Answer(call, Reply::Returns(2)) = &op.action else {
                continue;
            };
            let value = op.inputs[op.inputs.len() - 1];
            let Some(once) = self.builder.catalog.answer(
                op.inputs[0],
                call.member,
                call.keys,
                Reply::Returns(1),
                value,
            ) else {
                continue;
            };
            let mut candidate = self.best.clone();
            candidate[index].op = once;
            candidate[index].args.pop();
            if let Some(later) = args.last().and_then(Arg::var) {
                candidate = without_orphan(&candidate, later);
            }
            self.try_simpler(candidate);
        }
    }

    /// The search's way to an object is seldom the plainest, so a few others are tried.
    fn rebuild_inputs(&mut self) {
        let mut from_end = 0;
        while from_end < self.best.len() {
            for position in 0..self.best[self.best.last_index() - from_end].args.len() {
                for _ in 0..REBUILDS {
                    let Some(index) = self.best.last_index().checked_sub(from_end) else {
                        return;
                    };
                    if self.best[index]
                        .args
                        .get(position)
                        .is_some_and(|arg| arg.var().is_some())
                        && let Some(candidate) = self.rebuilt(index, position)
                    {
                        self.try_simpler(candidate);
                    }
                }
            }
            from_end += 1;
        }
    }

    fn simplify_literals(&mut self) {
        let places: Vec<(usize, usize)> = self
            .best
            .literals()
            .map(|(index, position, _)| (index, position))
            .collect();
        for (index, position) in places {
            while self.simplify_literal(index, position) {}
        }
    }

    /// Takes one step, and returns whether there was any.
    fn simplify_literal(&mut self, index: usize, position: usize) -> bool {
        let Some(old) = self.best[index].args[position].literal().cloned() else {
            return false;
        };
        let uses = self.best.literals().filter(|(.., it)| **it == old);
        let is_shared = uses.count() > 1;
        let mut candidates: Vec<Arg> = simpler_literals(&old)
            .into_iter()
            .map(Arg::Literal)
            .collect();
        let wanted = self.best[index].op.input(position);
        let text = Arg::Literal(Literal::text("a"));
        if !wanted.is_plain()
            && old != Literal::Null
            && self.builder.catalog.accepts(wanted, &text, &self.best)
        {
            candidates.push(text);
        }
        candidates.into_iter().any(|new| {
            // Equal values may have to stay equal.
            let is_same_kind = new.literal().map(Literal::primitive) == Some(old.primitive());
            if is_shared
                && is_same_kind
                && self.try_simpler(replaced_everywhere(&self.best, &old, &new))
            {
                return true;
            }
            let mut alone = self.best.clone();
            alone[index].args[position] = new;
            self.try_simpler(alone)
        })
    }
}

fn replaced_everywhere(sequence: &Sequence, old: &Literal, new: &Arg) -> Sequence {
    let mut edited = sequence.clone();
    let args = edited.iter_mut().flat_map(|statement| &mut statement.args);
    for arg in args.filter(|arg| arg.literal() == Some(old)) {
        *arg = new.clone();
    }
    edited
}

#[cfg(test)]
mod tests {
    use model::exec::{Ending, Executor, Mode};
    use model::sequence::TestCase;

    use super::*;
    use crate::testing::{Call, Parts, Script, Subject, code, nothing, sequence};

    const STACK: &str =
        "class Stack { Stack(); Stack(int, String); void push(int); void pop(); Stack copy();
        void name(String); void fill(int[]); void check(); void check(int); }";

    /// The smallest sequence whose last call throws, and how many runs it took to find.
    fn shrunk(script: Script, statements: &str, effort: usize) -> (String, usize) {
        Subject::new(&[STACK], script).with_parts(
            |Parts {
                 rules,
                 builder,
                 executor,
             }| {
                let mut fails = |candidate: &Sequence, _: &mut Builder| {
                    executor
                        .run_one(candidate, Mode::BRIEF)
                        .thrown(candidate.last_index())
                        .is_some()
                };
                let start = sequence(rules.catalog, statements);
                assert!(fails(&start, builder));
                let smallest = shrink(start, builder, effort, &mut fails);
                (
                    code(rules.catalog, &TestCase::of(smallest)),
                    executor.runs - 1,
                )
            },
        )
    }

    #[track_caller]
    fn assert_shrinks(script: Script, statements: &str, smallest: &str) {
        assert_eq!(
            shrunk(script, statements, 400).0,
            format!("Stack stack = new Stack(); {smallest}")
        );
    }

    fn fails_if(call: &Call, method: &str, condition: bool) -> Ending {
        if call.name() == method && condition {
            call.fails("ArithmeticException")
        } else {
            nothing()
        }
    }

    /// `check` fails at a depth of two, and `pop` on nothing.
    fn two_deep(call: &mut Call) -> Ending {
        match call.name() {
            "push" => call.add("depth", 1),
            "pop" if call.get("depth") == 0 => call.refuses("IllegalStateException"),
            "pop" => call.add("depth", -1),
            "copy" => call.makes_copy("depth", call.get("depth")),
            _ => fails_if(call, "check", call.get("depth") == 2),
        }
    }

    #[test]
    fn drops_the_calls_that_do_not_matter() {
        let statements = r#"Stack s = new Stack(); s.name("x"); s.push(71); new Stack().push(1); s.push(-5); s.check();"#;
        assert_shrinks(
            two_deep,
            statements,
            "stack.push(2); stack.push(2); stack.check();",
        );
    }

    #[test]
    fn drops_a_push_together_with_its_pop() {
        let statements =
            "Stack s = new Stack(); s.push(2); s.push(2); s.push(2); s.pop(); s.check();";
        assert_shrinks(
            two_deep,
            statements,
            "stack.push(2); stack.push(2); stack.check();",
        );
    }

    #[test]
    fn takes_the_constructor_that_needs_less() {
        let statements = r#"Stack s = new Stack(9, "x"); s.push(2); s.push(2); s.check();"#;
        assert_shrinks(
            two_deep,
            statements,
            "stack.push(2); stack.push(2); stack.check();",
        );
    }

    #[test]
    fn uses_the_original_in_place_of_its_copy() {
        let statements = "Stack s = new Stack(); s.push(2); s.push(2); s.copy().copy().check();";
        assert_shrinks(
            two_deep,
            statements,
            "stack.push(2); stack.push(2); stack.check();",
        );
    }

    #[test]
    fn a_number_becomes_the_roundest_that_still_fails() {
        assert_shrinks(
            |call| fails_if(call, "check", call.int(1) > 50),
            "new Stack().check(73912);",
            "stack.check(100);",
        );
        assert_shrinks(
            |call| fails_if(call, "check", call.int(1) < 0),
            "new Stack().check(-4817);",
            "stack.check(-1);",
        );
    }

    #[test]
    fn a_text_keeps_only_what_fails() {
        let script: Script = |call| fails_if(call, "name", call.text(1).contains("=;"));
        assert_shrinks(
            script,
            r#"new Stack().name("key=;other=value");"#,
            r#"stack.name("=;");"#,
        );
    }

    #[test]
    fn a_null_stays_only_where_it_is_needed() {
        let only_null: Script = |call| fails_if(call, "name", call.is_null(1));
        assert_shrinks(only_null, "new Stack().name(null);", "stack.name(null);");
        let always: Script = |call| fails_if(call, "fill", true);
        assert_shrinks(
            always,
            "new Stack().fill(null);",
            "stack.fill(new int[] {2});",
        );
    }

    #[test]
    fn an_array_keeps_only_as_many_elements_as_it_takes() {
        let script: Script = |call| {
            if call.name() == "fill" {
                fails_if(call, "fill", call.length(1) > 1)
            } else {
                nothing()
            }
        };
        assert_shrinks(
            script,
            "new Stack().fill(new int[] {14, -3, 77, 5});",
            "stack.fill(new int[] {2, 2});",
        );
    }

    #[test]
    fn a_long_sequence_takes_few_runs_and_never_more_than_the_effort() {
        let statements = format!(
            "Stack s = new Stack(); s.push(2); {} s.push(2); s.check();",
            r#"s.name("a");"#.repeat(50)
        );
        let (smallest, runs) = shrunk(two_deep, &statements, 400);
        assert_eq!(
            smallest,
            "Stack stack = new Stack(); stack.push(2); stack.push(2); stack.check();"
        );
        assert!(runs < 50, "{runs}");
        assert_eq!(shrunk(two_deep, &statements, 3).1, 3);
    }
}
