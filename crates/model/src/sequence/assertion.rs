//! A sequence together with what a test asserts about it.

use java::api::{Name, Type};

use super::{Action, Expr, Fixture, Literal, Reply, STUB_EXCEPTION, Sequence, Statement};

#[derive(Clone, Debug, Default)]
pub struct TestCase {
    pub sequence: Sequence,
    /// The call under test. The statements before it arrange, and those after it observe.
    pub act: usize,
    pub assertions: Vec<Assertion>,
    /// The act changes what an asserted observer returns.
    pub has_effect: bool,
    /// The test fails if it does not end soon.
    pub has_timeout: bool,
    /// That of the act's exception, if the code has worded it, and it is the same anywhere.
    pub message: Option<String>,
    /// Those that the act takes, in the order of the code.
    pub branches: Vec<Branch>,
    /// What the act's comment says: when it throws, what it returns, or else what it does.
    pub purpose: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// What holds on it, such as `amount > balance`.
    pub condition: Name,
    /// It is in the method that the test calls, or in the one that throws.
    pub is_near: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Assertion {
    Is(usize, Expected),
    Holds(Expr),
    Throws(usize, Type),
    /// The message of the exception. It follows the `Throws` of its statement.
    Says(usize, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Literal(Literal),
    /// A string in which each `\n` stands for the platform's line separator.
    Lines(Vec<u16>),
    EnumConstant(Type, Name),
    Class(Type),
    /// Of an array or a list.
    Elements(Vec<Expected>),
    /// Of a string or an array that is too long to spell out.
    Length(usize),
    SameAs(usize),
    NotNull,
}

/// JDKs and processors differ in the last digits of `sin` and `pow`.
const DOUBLE_DIGITS: i32 = 9;
const FLOAT_DIGITS: i32 = 5;

impl Expected {
    fn literals(&self) -> Vec<&Literal> {
        match self {
            Self::Literal(literal) => vec![literal],
            Self::Elements(elements) => elements.iter().flat_map(Self::literals).collect(),
            _ => Vec::new(),
        }
    }

    /// How far a decimal may be off, as a power of ten in proportion to the largest, and whether
    /// they are floats.
    pub fn tolerance_exponent(&self) -> (i32, bool) {
        let literals = self.literals();
        let numbers = literals.iter().filter_map(|literal| literal.as_number());
        let largest = numbers
            .map(f64::abs)
            .filter(|value| value.is_finite())
            .fold(0.0, f64::max);
        let magnitude = if largest == 0.0 || (1e-3..1e3).contains(&largest) {
            0
        } else {
            largest.log10().floor() as i32
        };
        let has_float = literals
            .iter()
            .any(|literal| matches!(literal, Literal::Float(_)));
        if has_float {
            ((magnitude - FLOAT_DIGITS).max(-44), true)
        } else {
            ((magnitude - DOUBLE_DIGITS).max(-320), false)
        }
    }

    pub fn tolerance(&self) -> f64 {
        10f64.powi(self.tolerance_exponent().0)
    }
}

impl Assertion {
    pub fn visit_vars(&mut self, visit: &mut impl FnMut(&mut usize)) {
        match self {
            Self::Is(var, expected) => {
                visit(var);
                if let Expected::SameAs(twin) = expected {
                    visit(twin);
                }
            }
            Self::Holds(expr) => expr.visit_vars(visit),
            Self::Throws(statement, _) | Self::Says(statement, _) => visit(statement),
        }
    }

    pub fn vars(&self) -> Vec<usize> {
        let mut vars = Vec::new();
        self.clone().visit_vars(&mut |var| vars.push(*var));
        vars
    }
}

impl TestCase {
    /// The last statement is the act, and nothing is asserted.
    pub fn of(sequence: Sequence) -> Self {
        Self {
            act: sequence.last_index(),
            sequence,
            ..Self::default()
        }
    }

    pub fn thrown(&self) -> Option<Type> {
        self.assertions
            .iter()
            .find_map(|assertion| match assertion {
                Assertion::Throws(_, exception) => Some(*exception),
                _ => None,
            })
    }

    /// Whether the exception is one that the test has told a callback or a mock to throw.
    pub fn passes_on_failure(&self) -> bool {
        let throws_it = |statement: &Statement| match &statement.op.action {
            Action::Stub(stub) => {
                stub.throws() && self.thrown() == Some(Type::named(STUB_EXCEPTION))
            }
            Action::Answer(_, Reply::Throws) => {
                let failure = statement.vars().last();
                failure.is_some_and(|var| Some(self.sequence[var].op.output) == self.thrown())
            }
            _ => false,
        };
        self.message.is_none() && self.sequence.iter().any(throws_it)
    }

    pub fn expected_of(&self, var: usize) -> Option<&Expected> {
        self.assertions
            .iter()
            .find_map(|assertion| match assertion {
                Assertion::Is(own, expected) if *own == var => Some(expected),
                _ => None,
            })
    }

    /// Drops the statements that only observe, which are those that may throw, unless an assertion
    /// needs them.
    pub fn without_unused_observers(mut self) -> Self {
        let mut needed: Vec<bool> = self
            .sequence
            .iter()
            .map(|statement| !statement.may_throw)
            .collect();
        needed[self.act] = true;
        for var in self.assertions.iter().flat_map(Assertion::vars) {
            needed[var] = true;
        }
        let mut is_followed = false;
        for (index, statement) in self.sequence.iter().enumerate().rev() {
            needed[index] |= is_followed && statement.op.fixture() == Some(Fixture::AwaitThreads);
            is_followed |= needed[index];
            if needed[index] {
                for var in statement.vars() {
                    needed[var] = true;
                }
            }
        }
        let (sequence, places) = self.sequence.filtered(|index| needed[index]);
        let place = |var: usize| places[var].expect("what is needed was kept");
        for assertion in &mut self.assertions {
            assertion.visit_vars(&mut |var| *var = place(*var));
        }
        Self {
            sequence,
            act: place(self.act),
            ..self
        }
    }
}
