//! What a check demands of a run, and how a test asserts it.

use std::rc::Rc;

use java::api::{Name, Type};
use model::exec::{Ending, Outcome};
use model::sequence::{Assertion, Catalog, Expr, Sequence};

use crate::oracle::exceptions::UNSUPPORTED;
use crate::oracle::promises::{Agreement, Example, Sides};

pub enum Demand {
    Holds(Expr),
    /// The last call throws this exception, or a subclass.
    Throws(Name),
    /// The last call does not throw this exception, or a subclass.
    NeverThrows(&'static str),
    /// This observer does not throw.
    Returns(usize),
    Agrees(Vec<Agreement>),
    /// The values agree though the last call throws this exception.
    Despite(Name, Agreement),
    /// The statement `reading` returns, and the values agree.
    Restores {
        reading: usize,
        agreement: Agreement,
    },
    /// The statement `attempt` throws, or at least has no `effect`.
    Refused {
        attempt: usize,
        effect: Option<Agreement>,
    },
    Shows(Rc<Example>),
}

impl Demand {
    fn agreements(&self) -> &[Agreement] {
        match self {
            Self::Agrees(agreements) => agreements,
            Self::Despite(_, agreement) | Self::Restores { agreement, .. } => {
                std::slice::from_ref(agreement)
            }
            _ => &[],
        }
    }

    /// Whether the values are as demanded. `None` where the run cannot tell, and for a demand on how
    /// the call at `call` ends.
    pub fn is_met(&self, run: &Outcome, call: usize) -> Option<bool> {
        let agree = || {
            self.agreements()
                .iter()
                .filter_map(|it| it.holds(run))
                .min()
        };
        match (self, run.ending(call)) {
            (Self::Holds(property), Ending::Returned(_)) => run.holds(property),
            (Self::Returns(observer), Ending::Returned(_)) => Some(run.thrown(*observer).is_none()),
            (Self::Restores { reading, .. }, Ending::Returned(_))
                if run.thrown(*reading).is_some() =>
            {
                Some(false)
            }
            (Self::Agrees(_) | Self::Restores { .. }, Ending::Returned(_))
            | (Self::Despite(..), Ending::Threw(_)) => agree(),
            (Self::Refused { attempt, effect }, Ending::Returned(_)) => {
                match run.ending(*attempt) {
                    Ending::Threw(thrown) => (thrown.class == UNSUPPORTED).then_some(true),
                    Ending::Returned(_) => {
                        let has_effect = effect
                            .as_ref()
                            .is_none_or(|it| it.holds(run) == Some(false));
                        has_effect.then_some(false)
                    }
                    _ => None,
                }
            }
            (Self::Shows(example), Ending::Returned(_)) => example.holds(run),
            _ => None,
        }
    }

    pub fn sides(&self, run: &Outcome) -> Option<Sides> {
        match self {
            Self::Shows(example) => example.sides(run),
            _ => self.agreements().iter().find_map(|it| it.sides(run)),
        }
    }

    /// For a demand of a scenario: assertions that end as the run has. They may add to the sequence.
    pub fn assertions(
        &self,
        catalog: &Catalog,
        sequence: &mut Sequence,
        run: &Outcome,
        call: usize,
    ) -> Vec<Assertion> {
        let mut assertions = Vec::new();
        match self {
            Self::Shows(example) => assertions.extend(example.assertion()),
            Self::Refused { attempt, .. } => {
                assertions.push(Assertion::Throws(*attempt, Type::named(UNSUPPORTED)))
            }
            Self::Despite(exception, _) => {
                assertions.push(Assertion::Throws(call, Type::named(exception)))
            }
            Self::Restores { reading, .. } if run.thrown(*reading).is_some() => {
                sequence[*reading].may_throw = false
            }
            _ => {}
        }
        let is_met = self.is_met(run, call);
        let telling = self
            .agreements()
            .iter()
            .filter(|it| is_met.is_some() && it.holds(run) == is_met);
        for agreement in telling.take(if is_met == Some(true) { usize::MAX } else { 1 }) {
            assertions.extend(agreement.assertions(catalog, sequence, run));
        }
        assertions
    }
}
