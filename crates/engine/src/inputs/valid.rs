//! Values that meet the constraints of a field or a parameter, and objects whose fields have such
//! values.

use fastrand::Rng;
use java::api::{Primitive, Type};
use model::sequence::{Arg, Constrained, Limit, Literal, Op, Sequence};

use super::patterns::text_matching;
use super::{Builder, DEEPEST_FREE_CHOICE, Use};

const DRAWS: usize = 6;
/// The rest are left invalid, for the code that checks them.
const PERCENT_VALID: u8 = 85;

impl Builder<'_> {
    pub(super) fn keeps_constraints(&mut self) -> bool {
        self.is_plain || self.percent(PERCENT_VALID)
    }

    /// A literal that meets all constraints, if one is found.
    pub(super) fn valid_literal(
        &mut self,
        sequence: &Sequence,
        wanted: Type,
        constrained: &Constrained,
        at: Use,
    ) -> Option<Literal> {
        let kind = wanted.unboxed();
        let is_valid = |literal: &Literal| {
            constrained
                .constraints
                .iter()
                .all(|constraint| constraint.allows(literal))
        };
        let mut made = constrained
            .constraints
            .iter()
            .filter_map(|one| example(&one.limit, kind, &mut self.rng));
        let made = made.find(is_valid);
        // A search for numbers near a limit is of more use than one far from it, and a default is
        // what runs.
        if made.is_some() && self.percent(if constrained.is_injected() { 70 } else { 35 }) {
            return made;
        }
        (0..DRAWS)
            .map(|_| self.literal(sequence, kind, at))
            .find(is_valid)
            .or(made)
    }

    /// Sets what a framework would have set or checked on a new object.
    pub(super) fn meet_constraints(&mut self, sequence: &mut Sequence, var: usize, depth: usize) {
        let (catalog, made_by) = (self.catalog, sequence[var].op.clone());
        let Some(class) = made_by
            .output
            .class_name()
            .filter(|class| !class.starts_with("java."))
        else {
            return;
        };
        let is_blank =
            made_by.is_constructor() || (class.ends_with("Builder") && !made_by.has_receiver());
        let (constrained_fields, initialiser) = (
            catalog.constrained_fields(class),
            catalog.initialiser(class),
        );
        if !is_blank || (constrained_fields.is_empty() && initialiser.is_none()) {
            return;
        }
        let is_given = |constrained: &Constrained| {
            let mut given = (0..made_by.inputs.len())
                .filter_map(|position| catalog.constrained_input(&made_by, position));
            given.any(|given| given.name == constrained.name)
        };
        let is_to_be_valid = self.keeps_constraints();
        for constrained in constrained_fields
            .iter()
            .filter(|constrained| constrained.needs_value() && !is_given(constrained))
        {
            let writer = catalog.writer(made_by.output, constrained);
            let is_callable = writer
                .member()
                .is_some_and(|member| catalog.scope.can_call(member) && !member.is_final);
            if constrained.is_injected() || (is_to_be_valid && is_callable) {
                self.call_at(
                    sequence,
                    &writer,
                    Some(var),
                    depth.min(DEEPEST_FREE_CHOICE) + 1,
                );
            }
        }
        let is_initialiser = |op: &&Op| {
            op.member()
                .zip(initialiser)
                .is_some_and(|(own, it)| own.key() == it.key())
        };
        if let Some(op) = catalog.methods(made_by.output).iter().find(is_initialiser) {
            sequence.add(op, [Arg::Var(var)]);
        }
    }
}

fn example(limit: &Limit, kind: Option<Primitive>, rng: &mut Rng) -> Option<Literal> {
    let is_whole = !matches!(kind, Some(Primitive::Float | Primitive::Double));
    Some(match (limit, kind) {
        (Limit::Is(truth), _) => Literal::Boolean(*truth),
        (Limit::Setting(default), Some(Primitive::Boolean)) => {
            Literal::Boolean(default.as_ref()?.parse().ok()?)
        }
        (Limit::Setting(default), None) => Literal::text(default.as_deref().unwrap_or("a")),
        (Limit::Setting(default), Some(kind)) => Literal::decimal(
            kind,
            default
                .as_ref()
                .and_then(|text| text.parse().ok())
                .unwrap_or(10.0),
        ),
        (Limit::Within(least, most), Some(kind)) => {
            let edges = [
                least.ceil(),
                most.floor(),
                if is_whole { 1.0 } else { (least + most) / 2.0 },
            ];
            Literal::decimal(
                kind,
                rng.choice(
                    edges
                        .into_iter()
                        .filter(|edge| edge.is_finite())
                        .collect::<Vec<_>>(),
                )?,
            )
        }
        (Limit::NotBlank, None) => Literal::text("a"),
        (Limit::Size(least, _), None) => {
            Literal::text(&"a".repeat(least.clamp(1.0, super::LONGEST_TEXT as f64) as usize))
        }
        (Limit::Matches(pattern), None) => Literal::text(&text_matching(pattern, rng)?),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_matches_its_pattern() {
        for (seed, pattern) in [r"\d{10}", r"^[A-Z]{2}-(\w+|none)$", r"[^@\s]+@\.x?"]
            .into_iter()
            .enumerate()
        {
            let text = example(
                &Limit::Matches(pattern.into()),
                None,
                &mut Rng::with_seed(seed as u64),
            )
            .unwrap();
            let text = String::from_utf16_lossy(text.as_text().unwrap());
            let check = model::sequence::whole(pattern).unwrap();
            assert!(check.is_match(&text).unwrap(), "{text}");
        }
    }
}
