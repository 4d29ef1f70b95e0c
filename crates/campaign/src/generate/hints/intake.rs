//! Hands an answer to the search. Only its calls and its strings count, and they run as sequences like all others.

use std::rc::Rc;

use engine::search::Search;
use java::api::{Member, Name};
use junit::reader;
use junit::reader::Reading;
use model::exec::{Ending, Mode, Outcome, Taint};
use model::sequence::{Arg, Author, MOST_STATEMENTS, Sequence};
use project::build::Module;

use crate::llm::{Answer, quoted_in};
use crate::seeds::needs_only;

const MOST_SEQUENCES: usize = 64;
const MOST_WITH_VALUES: usize = 36;
/// The sequences that a hint can add to the search's count, with the batch that may run before it.
pub const ROOM: u64 = (MOST_SEQUENCES + MOST_WITH_VALUES) as u64 + 96;
const MOST_PROBLEMS: usize = 3;
const LONGEST_MESSAGE: usize = 200;

/// With these, a test could call what the settings omit, or switch off the hooks that keep it from
/// harm.
const BARRED: &[&str] = &[
    "java.lang.reflect.",
    "java.lang.invoke.",
    "java.lang.foreign.",
    "java.lang.ClassLoader",
    "java.net.URLClassLoader",
    "java.beans.",
    "javax.script.",
    "javax.tools.",
    "javax.management.",
    "javax.naming.",
];

pub struct Intake {
    /// Some call outside the JDK, other than a bare `new`, has been made, and has ended as the
    /// hint meant it to.
    pub has_run: bool,
    /// In words for the model, and for the report.
    pub problem: Option<String>,
}

/// The statements that lead to one call of a hint.
struct Slice {
    sequence: Sequence,
    may_throw: bool,
}

pub fn take_in(answer: &Answer, author: Name, module: &Module, search: &mut Search) -> Intake {
    let mut problems = Vec::new();
    let mut slices = read(answer, search, &mut problems);
    slices.retain(|slice| match objection(&slice.sequence, module, search) {
        Some(why) => {
            problems.push(why);
            false
        }
        None => true,
    });
    let has_run = run(slices, author, search, &mut problems);
    if answer.is_cut_off && !has_run {
        problems.insert(0, "the answer was too long, and was cut off".into());
    }
    let mut distinct: Vec<String> = Vec::new();
    for problem in problems {
        if distinct.len() < MOST_PROBLEMS && !distinct.contains(&problem) {
            distinct.push(problem);
        }
    }
    Intake {
        has_run,
        problem: (!distinct.is_empty()).then(|| distinct.join("; ")),
    }
}

/// Puts each string of the answer in the places of the last strings of a sequence that gets into the
/// method. Returns whether there were any.
pub fn try_values(
    answer: &Answer,
    author: Name,
    entrances: &[Rc<Sequence>],
    search: &mut Search,
) -> bool {
    let author = Rc::new(Author {
        test: author,
        variable: None,
    });
    let places = entrances.iter().flat_map(|sequence| {
        let texts = sequence
            .literals()
            .filter(|(.., old)| old.as_text().is_some());
        let texts: Vec<_> = texts
            .map(|(index, position, _)| (sequence, index, position))
            .collect();
        texts.into_iter().rev().take(2)
    });
    let values = quoted_in(answer.said());
    let mut sequences = Vec::new();
    for (entrance, index, position) in places {
        for value in values.iter().take(MOST_WITH_VALUES - sequences.len()) {
            let mut sequence = Sequence::clone(entrance);
            sequence[index].args[position] = Arg::Literal(value.clone());
            sequence[index].author = Some(author.clone());
            sequences.push(sequence);
        }
    }
    let has_any = !sequences.is_empty();
    search.seed(sequences);
    has_any
}

fn read(answer: &Answer, search: &Search, problems: &mut Vec<String>) -> Vec<Slice> {
    let mut slices = Vec::new();
    let blocks = answer.code();
    for code in &blocks {
        let (readings, skips) = reader::read_loosely(search.builder.catalog, code);
        for skip in skips {
            problems.push(format!("line {}: {}", skip.line, skip.reason));
        }
        let of_block = readings
            .iter()
            .flat_map(|reading| slices_of(reading, search));
        slices.extend(of_block.take(MOST_SEQUENCES));
    }
    slices.truncate(MOST_SEQUENCES);
    if slices.is_empty() && problems.is_empty() {
        let lack = if answer.said().is_empty() {
            "the answer is empty"
        } else if blocks.is_empty() {
            "the answer holds no Java code"
        } else {
            "the code makes no call of the class"
        };
        problems.push(lack.into());
    }
    slices
}

/// Runs the slices, and seeds the search with them. Returns [`Intake::has_run`].
fn run(slices: Vec<Slice>, author: Name, search: &mut Search, problems: &mut Vec<String>) -> bool {
    let author = Rc::new(Author {
        test: author,
        variable: None,
    });
    let mut has_run = false;
    let mut sequences = Vec::new();
    for Slice {
        mut sequence,
        may_throw,
    } in slices
    {
        for statement in sequence.iter_mut() {
            statement.author = Some(author.clone());
        }
        let outcome = search.executor.run_one(&sequence, Mode::DETAILED);
        let end = outcome.returned();
        let is_meant = may_throw && end == sequence.last_index() && outcome.thrown(end).is_some();
        if end == sequence.len() || is_meant {
            let is_bare_constructor = sequence
                .last()
                .is_some_and(|last| last.op.is_constructor() && last.args.is_empty());
            has_run |= !is_bare_constructor;
        } else {
            problems.push(failure(&sequence, &outcome, end));
        }
        // A call that hangs or kills the worker would do so again for each slice after it.
        if matches!(outcome.ending(end), Ending::Stopped(hazard, _) if hazard.is_exhaustion()) {
            break;
        }
        sequences.push(sequence);
    }
    if !sequences.is_empty() {
        search.focus = sequences.iter().cloned().map(Rc::new).collect();
        search.seed(sequences);
    }
    has_run
}

/// One for each call outside the JDK, since another class's method may lead into the subject, or
/// make an input. Calls of the subject come first.
fn slices_of(reading: &Reading, search: &Search) -> Vec<Slice> {
    let (api, sequence) = (search.builder.catalog.api, &reading.sequence);
    let is_target = |index: &usize| search.targets.provenance(&sequence[*index].op).is_some();
    let is_foreign = |index: &usize| {
        sequence[*index]
            .op
            .member()
            .is_some_and(|member| !api.is_jdk(member.owner))
    };
    let (targets, others): (Vec<usize>, Vec<usize>) = (0..sequence.len()).partition(is_target);
    let wanted = targets
        .into_iter()
        .chain(others.into_iter().filter(is_foreign))
        .take(MOST_SEQUENCES);
    let slice = |last: usize| {
        Some(Slice {
            sequence: reading.slices(|index| index == last).pop()?,
            may_throw: sequence[last].may_throw,
        })
    };
    wanted.filter_map(slice).collect()
}

fn objection(sequence: &Sequence, module: &Module, search: &Search) -> Option<String> {
    let is_barred = |member: &&Member| {
        BARRED.iter().any(|start| member.owner.starts_with(start))
            || (member.owner == "java.lang.Class" && member.name == "newInstance")
    };
    let is_searched = |class: Name| module.class_path.is_searched(class);
    match sequence
        .iter()
        .filter_map(|statement| statement.op.member())
        .find(is_barred)
    {
        Some(member) => Some(format!("a hint may not use {}", member.owner)),
        None if sequence.len() > MOST_STATEMENTS => {
            Some(format!("it makes more than {MOST_STATEMENTS} calls"))
        }
        None if !needs_only(sequence, is_searched) => {
            Some("it uses a class that only the tests have".into())
        }
        None if !search.builder.catalog.policy.admits(sequence) => {
            Some("the settings forbid its values".into())
        }
        None => None,
    }
}

fn failure(sequence: &Sequence, outcome: &Outcome, at: usize) -> String {
    let call = match sequence[at].op.member() {
        Some(member) => member.to_string().replace(
            "<init>",
            &format!("new {}", java::api::simple_name(&member.owner)),
        ),
        None => format!("statement {}", at + 1),
    };
    match outcome.ending(at) {
        Ending::Threw(thrown) => {
            // The message goes to the server, which must not get to read files or variables through
            // it.
            match &thrown.message {
                Some(message) if !outcome.is_tainted(Taint::ENVIRONMENT) => {
                    let start: String = message.chars().take(LONGEST_MESSAGE).collect();
                    format!("{call} threw {}: {start}", thrown.class)
                }
                _ => format!("{call} threw {}", thrown.class),
            }
        }
        Ending::Stopped(hazard, _) => format!("{call} was stopped, since it {}", hazard.describe()),
        Ending::Returned(_) | Ending::Skipped => {
            format!("an input of {call} was null, or of the wrong type")
        }
    }
}
