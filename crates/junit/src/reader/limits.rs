//! What the reading of one test may take, so that no source can exhaust the stack, the memory or
//! the time.

use std::fmt;

use super::Skip;

#[derive(Clone, Copy)]
pub enum Limit {
    Calls,
    Steps,
    /// Of statements, expressions and the helpers that they call. Chains of calls, operators and
    /// `else if` are flat.
    Nesting,
    Variables,
    /// Each keeps a copy of the variables around it.
    Lambdas,
    Text,
    AllTexts,
}

impl Limit {
    pub fn most(self) -> usize {
        match self {
            Self::Calls => 4000,
            Self::Steps => 100_000,
            Self::Nesting => 100,
            Self::Variables => 2000,
            Self::Lambdas => 1000,
            Self::Text => 1_000_000,
            Self::AllTexts => 32_000_000,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let most = self.most();
        match self {
            Self::Calls => write!(out, "it makes more than {most} calls"),
            Self::Steps => write!(out, "it takes more than {most} steps to read"),
            Self::Nesting => write!(out, "it is nested more than {most} deep"),
            Self::Variables => write!(out, "it has more than {most} variables"),
            Self::Lambdas => write!(out, "it makes more than {most} lambdas"),
            Self::Text => write!(out, "it builds a string of more than {most} characters"),
            Self::AllTexts => write!(out, "it builds more than {most} characters of strings"),
        }
    }
}

/// What a reading has taken so far. An attempt that is given up gets nothing back.
#[derive(Default)]
pub struct Usage {
    pub steps: usize,
    pub nesting: usize,
    pub lambdas: usize,
    pub characters: usize,
    /// The first limit that was passed. It ends the reading, even if it was met in a part that
    /// could be done without.
    pub exceeded: Option<Skip>,
}
