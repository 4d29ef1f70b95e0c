//! Takes a sequence from one subject's catalog to another's.

use java::api::Type;

use super::{Action, Args, Catalog, Sequence};

/// A way to make an object. It belongs to no catalog, and to no thread.
#[derive(Clone)]
pub struct Recipe {
    steps: Vec<Step>,
    var: usize,
}

#[derive(Clone)]
struct Step {
    action: Action,
    inputs: Vec<Type>,
    output: Type,
    args: Args,
}

impl Recipe {
    /// `None` if it needs a mock or global state, which each subject has its own rules for.
    pub fn of(sequence: &Sequence, var: usize) -> Option<Self> {
        let (slice, var) = sequence.slice(var);
        let steps = slice.iter().map(|statement| {
            let op = &statement.op;
            (!op.is_mock() && !op.is_global()).then(|| Step {
                action: op.action.clone(),
                inputs: op.inputs.clone(),
                output: op.output,
                args: statement.args.clone(),
            })
        });
        Some(Self {
            steps: steps.collect::<Option<_>>()?,
            var,
        })
    }

    pub fn output(&self) -> Type {
        self.steps[self.var].output
    }

    /// The sequence and its variable, if a test in the catalog's package can make all its calls.
    pub fn in_catalog(&self, catalog: &Catalog) -> Option<(Sequence, usize)> {
        let mut sequence = Sequence::default();
        for step in &self.steps {
            if !step.is_within_reach(catalog) {
                return None;
            }
            let op = catalog.intern(step.action.clone(), step.inputs.clone(), step.output);
            sequence.add(&op, step.args.clone());
        }
        Some((sequence, self.var))
    }
}

impl Step {
    fn is_within_reach(&self, catalog: &Catalog) -> bool {
        let can_name = |ty: &Type| catalog.can_name(*ty);
        let may_act = match &self.action {
            Action::Call {
                member,
                type_arguments,
            } => {
                catalog.scope.can_call(member)
                    && (member.has_receiver() || can_name(&Type::named(&member.owner)))
                    && type_arguments.iter().all(can_name)
            }
            Action::WriteField(field) => catalog.scope.can_call(field),
            Action::Stub(stub) => {
                let mut types = stub.methods.iter().flat_map(|method| &method.parameters);
                stub.is_lambda() && types.all(can_name)
            }
            Action::Sample(sample) => sample.types().all(|ty| can_name(&ty)),
            _ => true,
        };
        may_act && self.inputs.iter().chain([&self.output]).all(can_name)
    }
}
