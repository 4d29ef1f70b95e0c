//! Typed call sequences that can be edited anywhere, and the catalog of what they can call.

mod assertion;
mod catalog;
mod constrained_fields;
mod constraint;
mod default_answers;
mod expr;
mod fixture;
mod instantiate;
mod literal;
mod mocks;
mod operation;
mod parsed_values;
mod patterns;
mod policy;
mod portable;
mod roles;
mod sample;
mod scope;
mod tear_down;

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

pub use assertion::{Assertion, Branch, Expected, TestCase};
pub use catalog::Catalog;
pub use constrained_fields::FIELD_SETTER;
pub use constraint::{Constrained, Constraint, Limit};
pub use default_answers::{DefaultAnswer, default_answers};
pub use expr::Expr;
pub use fixture::{AFTER_TEST, AWAIT_EQUALS, Fixture, PATH};
use java::api::{Name, Type};
pub use literal::Literal;
pub use mocks::{
    FAKE_ARGUMENT, FAKE_CALLS, FAKE_ECHOES, FAKE_MAKER, FAKE_RETURNS, FAKE_THROWS, MockCall, Reply,
};
pub use operation::{Action, Answer, Op, Operation, SERIAL_COPY, STUB_EXCEPTION, Stub, StubMethod};
pub use parsed_values::parser_of;
pub use patterns::whole;
pub use policy::{Policy, Treatment, Treatments, signature};
pub use portable::Recipe;
pub use sample::{Element, Mark, Place, Property, SAMPLE_SUFFIX, Sample, Start};
pub use scope::Scope;
use smallvec::SmallVec;
pub use tear_down::LOGIN;

/// The wire format numbers statements with one byte.
pub const MOST_STATEMENTS: usize = 250;
/// The harness tells a longer string by its length alone.
pub const LONGEST_SPELLED_TEXT: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    /// The result of the statement at this index.
    Var(usize),
    Literal(Literal),
}

pub type Args = SmallVec<[Arg; 3]>;

impl Arg {
    pub const NULL: Self = Self::Literal(Literal::Null);

    pub fn var(&self) -> Option<usize> {
        match self {
            Self::Var(index) => Some(*index),
            Self::Literal(_) => None,
        }
    }

    pub fn literal(&self) -> Option<&Literal> {
        match self {
            Self::Var(_) => None,
            Self::Literal(literal) => Some(literal),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub op: Op,
    pub args: Args,
    /// An exception does not end the sequence.
    pub may_throw: bool,
    /// If it was read from a test.
    pub author: Option<Rc<Author>>,
}

#[derive(Debug)]
pub struct Author {
    /// `Class#method`.
    pub test: Name,
    /// What that calls the statement's result.
    pub variable: Option<Name>,
}

impl Statement {
    pub fn vars(&self) -> impl Iterator<Item = usize> {
        self.args.iter().filter_map(Arg::var)
    }

    pub fn receiver(&self) -> Option<usize> {
        if !self.op.has_receiver() {
            return None;
        }
        self.args.first()?.var()
    }

    /// The inputs after the receiver.
    pub fn arguments(&self) -> &[Arg] {
        &self.args[usize::from(self.op.has_receiver())..]
    }

    /// Whether it takes and gives nothing, such as `clear()`.
    pub fn is_bare_command(&self) -> bool {
        self.arguments().is_empty() && self.op.output.is_void()
    }

    /// Whether an object is handed to itself, or handed over twice, which puzzles a reader.
    pub fn repeats_an_object(&self) -> bool {
        self.vars()
            .enumerate()
            .any(|(at, var)| self.vars().take(at).any(|other| other == var))
    }

    pub fn renumbered(&self, new_index: impl Fn(usize) -> usize) -> Self {
        let mut copy = self.clone();
        for arg in &mut copy.args {
            if let Arg::Var(index) = arg {
                *index = new_index(*index);
            }
        }
        copy
    }
}

impl Hash for Statement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.op.id, &self.args).hash(state);
    }
}

/// Statements in order. A variable is the index of an earlier statement.
#[derive(Clone, Debug, Default, Hash)]
pub struct Sequence(Vec<Statement>);

impl Deref for Sequence {
    type Target = Vec<Statement>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Sequence {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Sequence {
    /// Appends a statement, and returns its variable.
    pub fn add(&mut self, op: &Op, args: impl IntoIterator<Item = Arg>) -> usize {
        self.push(Statement {
            op: op.clone(),
            args: args.into_iter().collect(),
            may_throw: false,
            author: None,
        });
        self.len() - 1
    }

    /// Appends a statement whose exception does not end the sequence.
    pub fn attempt(&mut self, op: &Op, args: impl IntoIterator<Item = Arg>) -> usize {
        let index = self.add(op, args);
        self[index].may_throw = true;
        index
    }

    /// Appends a copy of another sequence, and returns what its variables have grown by.
    pub fn concatenate(&mut self, other: &[Statement]) -> usize {
        let offset = self.len();
        self.extend(
            other
                .iter()
                .map(|statement| statement.renumbered(|index| index + offset)),
        );
        offset
    }

    /// The statements up to and including `last`.
    pub fn through(&self, last: usize) -> Self {
        Self(self[..=last].to_vec())
    }

    /// Lets `append` add statements before the one at `index`.
    pub fn insert_at<T>(&mut self, index: usize, append: impl FnOnce(&mut Self) -> T) -> T {
        let tail = self.split_off(index);
        let result = append(self);
        let added = self.len() - index;
        self.extend(tail.iter().map(|statement| {
            statement.renumbered(|var| var + if var < index { 0 } else { added })
        }));
        result
    }

    /// The kept statements, less those that need a dropped one, and where each statement went.
    pub fn filtered(&self, mut keep: impl FnMut(usize) -> bool) -> (Self, Vec<Option<usize>>) {
        let mut kept = Self::default();
        let mut places: Vec<Option<usize>> = Vec::with_capacity(self.len());
        for (index, statement) in self.iter().enumerate() {
            let stays = keep(index) && statement.vars().all(|var| places[var].is_some());
            places.push(stays.then_some(kept.len()));
            if stays {
                kept.push(statement.renumbered(|var| places[var].unwrap_or(var)));
            }
        }
        (kept, places)
    }

    /// For each of the first `count` statements, the first statement that it shares objects or global state with.
    pub fn groups(&self, count: usize) -> Vec<usize> {
        let mut groups: Vec<usize> = (0..count).collect();
        let mut global = None;
        for (index, statement) in self[..count].iter().enumerate() {
            let shared = statement.vars().chain(global);
            if statement.op.is_global() {
                global = Some(index);
            }
            for var in shared {
                let low = groups[var].min(groups[index]);
                let high = groups[var].max(groups[index]);
                for group in &mut groups[..=index] {
                    if *group == high {
                        *group = low;
                    }
                }
            }
        }
        groups
    }

    /// The statements up to `last` that share objects with it.
    pub fn leading_to(&self, last: usize) -> Self {
        let groups = self.groups(last + 1);
        self.filtered(|index| index <= last && groups[index] == groups[last])
            .0
    }

    /// Like [`Self::leading_to`], but without the calls that only compute something else from the
    /// same objects.
    pub fn bearing_on(&self, last: usize) -> Self {
        let groups = self.groups(last + 1);
        let mut needed = vec![false; self.len()];
        for (index, statement) in self[..=last].iter().enumerate().rev() {
            let acts = !statement.op.only_reads()
                && (statement.op.has_receiver() || statement.op.output.is_void());
            needed[index] |= index == last || (acts && groups[index] == groups[last]);
            for input in statement.vars() {
                needed[input] |= needed[index];
            }
        }
        self.filtered(|index| needed[index]).0
    }

    pub fn last_index(&self) -> usize {
        self.len() - 1
    }

    /// The statements that can have shaped a variable's value, and the variable's new index.
    pub fn slice(&self, var: usize) -> (Self, usize) {
        let groups = self.groups(self.len());
        let mut needed = vec![false; self.len()];
        needed[var] = true;
        for (index, statement) in self.iter().enumerate().rev() {
            let changes_nothing = statement.op.only_reads() || statement.op.is_constructor();
            needed[index] |= groups[index] == groups[var] && !changes_nothing;
            if needed[index] {
                for input in statement.vars() {
                    needed[input] = true;
                }
            }
        }
        let (slice, places) = self.filtered(|index| needed[index]);
        (
            slice,
            places[var].expect("a variable's inputs are needed too"),
        )
    }

    /// The variables that hold objects, not plain values, with their types.
    pub fn objects(&self) -> impl Iterator<Item = (usize, Type)> {
        let outputs = self.iter().map(|statement| statement.op.output).enumerate();
        outputs.filter(|(_, ty)| ty.is_reference() && !ty.is_plain())
    }

    /// Each literal, with its statement and its position among that statement's inputs.
    pub fn literals(&self) -> impl Iterator<Item = (usize, usize, &Literal)> {
        self.iter().enumerate().flat_map(|(index, statement)| {
            let args = statement.args.iter().enumerate();
            args.filter_map(move |(position, arg)| Some((index, position, arg.literal()?)))
        })
    }

    pub fn has_null(&self) -> bool {
        self.literals()
            .any(|(.., literal)| *literal == Literal::Null)
    }

    pub fn has_huge_number(&self) -> bool {
        self.literals().any(|(.., literal)| literal.is_huge())
    }

    /// The variables that are handed to a statement, and are not its receiver: once for each time.
    pub fn passed_vars(&self) -> impl Iterator<Item = usize> {
        self.iter()
            .flat_map(Statement::arguments)
            .filter_map(Arg::var)
    }

    /// The one measure of "simpler": the search and the shrinker both want it low.
    pub fn complexity(&self) -> u32 {
        // A fluent call often returns its receiver, which then needs no second name.
        let is_alias = |var: &usize| {
            self[*var]
                .receiver()
                .is_some_and(|receiver| self[receiver].op.output == self[*var].op.output)
        };
        let of_arg = |arg: &Arg| 1 + arg.literal().map_or(1, Literal::complexity);
        let of_statement = |statement: &Statement| {
            statement.op.complexity()
                + 40 * u32::from(statement.repeats_an_object())
                + statement.vars().filter(is_alias).count() as u32
                + statement.args.iter().map(of_arg).sum::<u32>()
        };
        self.iter().map(of_statement).sum()
    }
}
