//! What the values in a sequence are for, in the words of the code that takes them.

use java::api::MemberKind;

use super::{Action, Arg, Expected, Literal, Sequence, Statement};

impl Statement {
    /// The property that the input at this position sets, or else the name of its parameter.
    pub fn role(&self, position: usize) -> Option<String> {
        let name = match &self.op.action {
            Action::WriteField(field) if position > 0 => field.name.to_string(),
            Action::Call { member, .. } => {
                let parameter = position.checked_sub(usize::from(self.op.has_receiver()))?;
                match member.name.strip_prefix("set") {
                    Some(property)
                        if member.parameters.len() == 1
                            && property.starts_with(|letter: char| letter.is_ascii_uppercase()) =>
                    {
                        property[..1].to_lowercase() + &property[1..]
                    }
                    _ => member.parameter_names.get(parameter)?.to_string(),
                }
            }
            _ => return None,
        };
        Some(name)
    }
}

impl Sequence {
    /// The last statement up to `act` that is handed this very value, and the position there. Zero,
    /// null and the like turn up by chance, and do not count.
    pub fn giver_of(&self, act: usize, value: &Expected) -> Option<(usize, usize)> {
        let is_it = |arg: &Arg| match (value, arg) {
            (Expected::Literal(Literal::Null | Literal::Boolean(_)), _) => false,
            (Expected::Literal(value), Arg::Literal(given)) => {
                value == given && value.as_number() != Some(0.0) && value.as_text() != Some(&[])
            }
            (Expected::SameAs(twin), Arg::Var(given)) => twin == given,
            (Expected::EnumConstant(_, name), Arg::Var(given)) => {
                let member = self[*given].op.member();
                member.is_some_and(|field| field.kind == MemberKind::Field && field.name == *name)
            }
            _ => false,
        };
        (0..=act).rev().find_map(|index| {
            let first = usize::from(self[index].op.has_receiver());
            Some((
                index,
                first + self[index].arguments().iter().position(is_it)?,
            ))
        })
    }

    /// Whether this is an empty array or collection that nothing has touched before the `user`.
    pub fn is_left_empty(&self, var: usize, user: usize) -> bool {
        let Statement { op, args, .. } = &self[var];
        let is_collection = op
            .member()
            .is_some_and(|member| member.owner.starts_with("java.util."))
            && ["List", "Set", "Map"]
                .iter()
                .any(|kind| op.output.simple_name().ends_with(kind));
        let holds_nothing = |arg: &Arg| arg.var().is_some_and(|part| self.is_left_empty(part, var));
        let is_touched = self[var + 1..user]
            .iter()
            .any(|other| other.vars().any(|used| used == var));
        let is_empty = if op.is_array() {
            args.is_empty()
        } else {
            is_collection
                && !op.has_receiver()
                && !op.name().starts_with("singleton")
                && args.iter().all(holds_nothing)
        };
        is_empty && !is_touched
    }

    /// The object that a chain of observers after the `act` starts from.
    pub fn observed_object(&self, act: usize, observer: usize) -> Option<usize> {
        match self[observer].vars().next()? {
            input if input > act => self.observed_object(act, input),
            input => Some(input),
        }
    }
}
