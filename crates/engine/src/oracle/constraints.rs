//! Finds the injection annotations and validation constraints that a failing sequence has not met.

use std::rc::Rc;

use java::api::{Member, MemberKind, Type, Visibility, source_file};
use model::exec::{Executor, Mode, Outcome, Value};
use model::sequence::{Arg, Catalog, Constrained, Constraint, MOST_STATEMENTS, Sequence};
use rules::spec::{Access, Claim, Condition, Origin, Rule};

use super::protocol::{Broken, Lapse};
use super::rulebook::Rulebook;

/// One value that has to meet its constraints, and what is to be mended if it does not.
struct Probe {
    constrained: Rc<Constrained>,
    value: Arg,
    /// The statement that gives its size or its magnitude.
    measure: Option<usize>,
    at: usize,
    lapse: Lapse,
}

/// Arguments count as they were passed, and fields as they stand before the last call.
pub fn unmet(
    rules: &Rulebook,
    executor: &mut dyn Executor,
    sequence: &Sequence,
    outcome: &Outcome,
) -> Vec<Broken> {
    let (catalog, last) = (rules.catalog, sequence.last_index());
    let inputs: Vec<(usize, usize, Rc<Constrained>)> = (sequence.iter().enumerate())
        .flat_map(|(at, statement)| {
            (0..statement.args.len()).filter_map(move |position| {
                Some((
                    at,
                    position,
                    catalog.constrained_input(&statement.op, position)?,
                ))
            })
        })
        .collect();
    let mut probing = sequence.filtered(|index| index < last).0;
    let (mut probes, mut broken) = (Vec::new(), Vec::new());
    for (at, position, constrained) in inputs
        .iter()
        .filter(|(at, _, constrained)| *at == last || constrained.member.kind != MemberKind::Field)
    {
        let value = sequence[*at].args[*position].clone();
        let measure = measured(catalog, &mut probing, &value);
        probes.push(Probe {
            constrained: constrained.clone(),
            value,
            measure,
            at: *at,
            lapse: Lapse::Argument(*position),
        });
    }
    // What the subject itself has made is not the test's to answer for.
    for (object, ty) in sequence
        .objects()
        .filter(|(var, _)| *var < last && !sequence[*var].op.has_receiver())
    {
        let (Some(class), Some(_)) = (ty.class_name(), outcome.object(object)) else {
            continue;
        };
        let is_on_object = |at: usize| {
            at == object
                || sequence[at]
                    .receiver()
                    .is_some_and(|var| outcome.identity(var) == object)
        };
        for constrained in catalog.constrained_fields(class).iter() {
            let given = inputs
                .iter()
                .rfind(|(at, _, given)| given.name == constrained.name && is_on_object(*at));
            let (at, lapse) = match given {
                Some((at, position, _)) => (*at, Lapse::Argument(*position)),
                None => (last, Lapse::Unset(object, constrained.name)),
            };
            let value = Arg::Var(probing.attempt(
                &catalog.field_read(ty, constrained.member),
                [Arg::Var(object)],
            ));
            let measure = measured(catalog, &mut probing, &value);
            probes.push(Probe {
                constrained: constrained.clone(),
                value,
                measure,
                at,
                lapse,
            });
        }
        let is_called = |method: &&Member| {
            (object..=last).any(|at| is_on_object(at) && sequence[at].op.name() == method.name)
        };
        if let Some(method) = catalog
            .initialiser(class)
            .filter(|method| !is_called(method))
        {
            let rule = rule(method, format!("@PostConstruct void {method}"));
            broken.push(Broken {
                rule,
                at: last,
                lapse: Lapse::MissingPreparation(object),
            });
        }
    }
    if !probes.is_empty() && probing.len() <= MOST_STATEMENTS {
        let run = if probing.is_empty() {
            Outcome::default()
        } else {
            executor.run_one(&probing, Mode::DETAILED)
        };
        broken.splice(
            0..0,
            probes.into_iter().filter_map(|probe| probe.judged(&run)),
        );
    }
    broken.retain(|broken| rules.is_in_force(&broken.rule));
    broken
}

fn measured(catalog: &Catalog, probing: &mut Sequence, value: &Arg) -> Option<usize> {
    let ty: Type = probing[value.var()?].op.output;
    if ty.is_plain() {
        return None;
    }
    let op = ["size", "doubleValue"]
        .iter()
        .find_map(|name| catalog.method(ty, name, &[], probing))?;
    Some(probing.attempt(&op, [value.clone()]))
}

impl Probe {
    fn judged(self, run: &Outcome) -> Option<Broken> {
        let value = match &self.value {
            Arg::Literal(literal) => Value::Literal(literal.clone()),
            Arg::Var(var) => run.value(*var)?.clone(),
        };
        let measure = match (self.measure.and_then(|at| run.value(at)), &value) {
            (Some(Value::Literal(number)), _) => number.as_number(),
            (_, Value::Object(object)) => object.length.map(|length| length as f64),
            _ => None,
        };
        let is_met = |constraint: &Constraint| match &value {
            Value::Literal(literal) => constraint.allows(literal),
            Value::Object(_) => measure.is_none_or(|measure| constraint.allows_measure(measure)),
        };
        let Constrained {
            member,
            name,
            ty,
            constraints,
        } = &*self.constrained;
        let unmet = constraints.iter().find(|constraint| !is_met(constraint))?;
        let sentence = format!("{} {} {name}", unmet.written, ty.simple_name())
            .trim_end()
            .to_owned();
        Some(Broken {
            rule: rule(member, sentence),
            at: self.at,
            lapse: self.lapse,
        })
    }
}

fn rule(member: &Member, sentence: String) -> Rc<Rule> {
    Rc::new(Rule {
        class: member.owner.to_string(),
        member: member.name.to_string(),
        params: member
            .parameters
            .iter()
            .map(|ty| ty.simple_name())
            .collect(),
        access: if member.visibility == Visibility::Public {
            Access::Public
        } else {
            Access::Package
        },
        claim: Claim::Requires(Condition::Unknown),
        sentence,
        origin: Origin::Annotation,
        file: source_file(&member.owner),
        line: 0,
        inherited_from: None,
        advice: false,
    })
}
