//! Java's own contracts, as checks around a sequence's last call.

use java::api::{Name, OBJECT, Type};
use model::exec::Outcome;
use model::sequence::{Arg, Expr, Literal, Sequence, Statement};
use rules::spec::Comparison;

use super::inspection::{Check, Demand, Inspection, observe};
use super::rulebook::Rulebook;

const COLLECTION: &str = "java.util.Collection";
const MAP: &str = "java.util.Map";

/// Each method that steps, with the one that tells whether it can.
const STEPS: &[(&str, &str, &str)] = &[
    ("java.util.Iterator", "next", "hasNext"),
    ("java.util.ListIterator", "previous", "hasPrevious"),
    ("java.util.Enumeration", "nextElement", "hasMoreElements"),
];

const SURE: u8 = 85;
/// For what the JDK only recommends, or what classes knowingly depart from.
const CUSTOMARY: u8 = 40;

/// Variables are those of the plain sequence, unless they come from [`Self::ask`].
pub struct Contracts<'c> {
    rules: &'c Rulebook<'c>,
    plain: &'c Sequence,
    outcome: &'c Outcome,
    call: &'c Statement,
    /// The receiver, if its class is under scrutiny.
    receiver: Option<usize>,
    can_step: Option<(usize, &'static str)>,
    size_before: Option<usize>,
    argument_was_empty: Option<usize>,
}

impl<'c> Contracts<'c> {
    /// Adds the observers that come before the last call.
    pub fn before(
        rules: &'c Rulebook<'c>,
        plain: &'c Sequence,
        outcome: &'c Outcome,
        inspection: &mut Inspection,
    ) -> Self {
        let call = &plain[plain.last_index()];
        let mut contracts = Self {
            rules,
            plain,
            outcome,
            call,
            receiver: None,
            can_step: None,
            size_before: None,
            argument_was_empty: None,
        };
        contracts.receiver = call
            .receiver()
            .filter(|var| contracts.examined_class(*var).is_some());
        let Some(receiver) = contracts.receiver else {
            return contracts;
        };
        let name = call.op.name();
        if let Some((.., test)) = STEPS
            .iter()
            .find(|(class, step, _)| *step == name && contracts.is(receiver, class))
            && call.arguments().is_empty()
        {
            contracts.can_step = contracts
                .ask(inspection, receiver, test, &[])
                .map(|var| (var, *test));
        }
        if contracts.is(receiver, COLLECTION)
            && matches!(name, "remove" | "addAll" | "removeAll" | "retainAll")
        {
            contracts.size_before = contracts.ask(inspection, receiver, "size", &[]);
            let collection = call
                .arguments()
                .last()
                .and_then(Arg::var)
                .filter(|var| contracts.is(*var, COLLECTION));
            contracts.argument_was_empty =
                collection.and_then(|var| contracts.ask(inspection, var, "isEmpty", &[]));
        }
        contracts
    }

    pub fn after(&mut self, inspection: &mut Inspection) {
        self.iteration(inspection);
        let last = self.plain.last_index();
        if self.outcome.value(last).is_none() {
            return;
        }
        if let Some(receiver) = self.receiver {
            self.change_of_container(inspection, receiver);
            match (self.call.op.name(), self.call.arguments()) {
                ("equals", [Arg::Var(other)]) => drop(self.equality(inspection, receiver, *other)),
                ("compareTo", [Arg::Var(other)]) => {
                    drop(self.ordering(inspection, receiver, *other))
                }
                ("clone", []) => drop(self.cloning(inspection, receiver)),
                _ => {}
            }
        }
        let touched = self
            .receiver
            .filter(|_| !self.call.op.only_reads())
            .into_iter()
            .chain([last]);
        for var in touched
            .filter(|var| self.examined_class(*var).is_some())
            .collect::<Vec<_>>()
        {
            self.object(inspection, var);
        }
        // A change through a view has to show in what it is a view of.
        let is_container = |var: &usize| self.is(*var, COLLECTION) || self.is(*var, MAP);
        let containers = (0..=last)
            .rev()
            .filter(|var| self.outcome.identity(*var) == *var)
            .filter(is_container);
        for var in containers
            .filter(|var| self.examined_class(*var).is_some())
            .take(3)
            .collect::<Vec<_>>()
        {
            self.container(inspection, var);
        }
    }

    fn examined_class(&self, var: usize) -> Option<Name> {
        Some(self.outcome.object(var)?.class).filter(|class| self.rules.is_examined(*class))
    }

    fn is(&self, var: usize, class: &'static str) -> bool {
        self.rules
            .catalog
            .is_any(self.plain[var].op.output, &[class])
    }

    fn ask(
        &self,
        inspection: &mut Inspection,
        var: usize,
        name: &str,
        args: &[Arg],
    ) -> Option<usize> {
        let place = |arg: &Arg| {
            arg.var()
                .map_or(arg.clone(), |var| Arg::Var(inspection.places[var]))
        };
        let (target, args) = (
            place(&Arg::Var(var)),
            args.iter().map(place).collect::<Vec<_>>(),
        );
        observe(
            self.rules.catalog,
            &mut inspection.sequence,
            &target,
            name,
            &args,
        )
    }

    fn compare(
        &self,
        inspection: &mut Inspection,
        left: usize,
        name: &str,
        right: usize,
    ) -> Option<Expr> {
        self.ask(inspection, left, name, &[Arg::Var(right)])
            .map(Expr::var)
    }

    /// The class that declares the method which runs on this variable.
    fn declarer(&self, var: usize, name: &str, arity: usize) -> Option<Name> {
        let members = self
            .rules
            .catalog
            .members(Type::named(&self.outcome.object(var)?.class));
        let member = members
            .iter()
            .find(|found| found.member.name == name && found.member.parameters.len() == arity)?
            .member;
        Some(member.owner)
    }

    fn defines_equality(&self, var: usize) -> bool {
        self.declarer(var, "equals", 1)
            .is_some_and(|owner| owner != OBJECT && owner != "java.lang.Enum")
    }

    fn iteration(&self, inspection: &mut Inspection) {
        if let Some((can_step, test)) = self.can_step {
            let can_step = Expr::var(can_step);
            let never = Demand::NeverThrows("java.lang.Throwable");
            inspection.checks.push(check(
                can_step.clone(),
                never,
                format!("fails though {test}() was true"),
            ));
            let at_end = Demand::Throws("java.util.NoSuchElementException".into());
            let complaint =
                format!("does not throw NoSuchElementException though {test}() was false");
            inspection.checks.push(Check {
                confidence: 60,
                ..check(can_step.negated(), at_end, complaint)
            });
        }
        let previous = self
            .plain
            .len()
            .checked_sub(2)
            .map(|index| &self.plain[index]);
        if let (Some(receiver), Some(previous)) = (self.receiver, previous)
            && (previous.op.name(), self.call.op.name()) == ("next", "remove")
            && previous.receiver() == Some(receiver)
            && self.is(receiver, "java.util.Iterator")
        {
            let never = Demand::NeverThrows("java.lang.IllegalStateException");
            inspection.checks.push(check(
                Expr::TRUE,
                never,
                "finds no element to remove right after next()",
            ));
        }
    }

    fn change_of_container(&self, inspection: &mut Inspection, receiver: usize) -> Option<()> {
        let (name, arguments) = (self.call.op.name(), self.call.arguments());
        let result = Expr::var(inspection.call());
        let (is_collection, is_map) = (self.is(receiver, COLLECTION), self.is(receiver, MAP));
        // A container that was given a function may store something else than it is handed.
        let is_undecorated = self
            .plain
            .iter()
            .flat_map(Statement::arguments)
            .filter_map(Arg::var)
            .all(|var| {
                self.outcome.object(var).is_some_and(|object| {
                    object.class.starts_with("java.") || object.class.starts_with('[')
                })
            });
        let found = match (name, arguments) {
            ("clear", []) if is_collection || is_map => check(
                Expr::TRUE,
                Demand::Holds(Expr::var(self.ask(inspection, receiver, "isEmpty", &[])?)),
                "leaves elements behind",
            ),
            ("add", [element @ Arg::Literal(_)]) if is_collection && is_undecorated => {
                let contains = self.ask(
                    inspection,
                    receiver,
                    "contains",
                    std::slice::from_ref(element),
                )?;
                check(
                    result,
                    Demand::Holds(Expr::var(contains)),
                    "returns true, but the element is not there",
                )
            }
            ("put" | "remove", [key @ Arg::Literal(_), value @ ..])
                if is_map && is_undecorated && (name == "put") == (value.len() == 1) =>
            {
                let has_key = Expr::var(self.ask(
                    inspection,
                    receiver,
                    "containsKey",
                    std::slice::from_ref(key),
                )?);
                match name {
                    "put" => check(
                        Expr::TRUE,
                        Demand::Holds(has_key),
                        "returns, but the key is not there",
                    ),
                    _ => check(
                        Expr::TRUE,
                        Demand::Holds(has_key.negated()),
                        "returns, but the key is still there",
                    ),
                }
            }
            ("addAll", _) => check(
                Expr::var(self.argument_was_empty?),
                Demand::Holds(result.negated()),
                "reports a change though it was given no element",
            ),
            (_, [_]) if self.call.op.output.primitive().is_some() => {
                let (before, after) = (
                    self.size_before?,
                    self.ask(inspection, receiver, "size", &[])?,
                );
                let has_shrunk = Expr::var(after).compare(Comparison::Less, Expr::var(before));
                check(
                    Expr::TRUE,
                    Demand::Holds(result.equals(has_shrunk)),
                    "does not return whether the collection has changed",
                )
            }
            _ => return None,
        };
        inspection.checks.push(Check {
            confidence: 70,
            ..found
        });
        Some(())
    }

    fn container(&self, inspection: &mut Inspection, var: usize) -> Option<()> {
        let size = Expr::var(self.ask(inspection, var, "size", &[])?);
        let is_empty = Expr::var(self.ask(inspection, var, "isEmpty", &[])?);
        let owner = self.declarer(var, "size", 0)?;
        let add = |inspection: &mut Inspection, holds: Expr, complaint: &str| {
            let found = check(Expr::TRUE, Demand::Holds(holds), complaint);
            inspection.checks.push(Check {
                kind: format!("state {owner} size"),
                ..found
            });
        };
        add(
            inspection,
            is_empty.equals(size.clone().equals(Expr::int(0))),
            "leaves isEmpty() and size() at odds",
        );
        let (counted, complaint) = if self.is(var, MAP) {
            let entries = Arg::Var(self.ask(inspection, var, "entrySet", &[])?);
            (
                observe(
                    self.rules.catalog,
                    &mut inspection.sequence,
                    &entries,
                    "toArray",
                    &[],
                )?,
                "leaves size() and the entries at odds",
            )
        } else {
            (
                self.ask(inspection, var, "toArray", &[])?,
                "leaves size() and toArray() at odds",
            )
        };
        add(
            inspection,
            size.equals(Expr::Length(Expr::var(counted).into())),
            complaint,
        );
        Some(())
    }

    fn object(&self, inspection: &mut Inspection, var: usize) -> Option<()> {
        let class = self.outcome.object(var)?.class;
        let catalog = self.rules.catalog;
        for op in catalog.invariants(self.plain[var].op.output).iter() {
            let result = inspection
                .sequence
                .attempt(op, [Arg::Var(inspection.places[var])]);
            let demands = [Demand::Returns(result), Demand::Holds(Expr::var(result))];
            inspection.checks.extend(demands.map(|demand| Check {
                kind: format!("state {class} {}", op.name()),
                ..check(
                    Expr::TRUE,
                    demand,
                    format!("breaks the invariant {}()", op.name()),
                )
            }));
        }
        self.defines_equality(var).then_some(())?;
        let reflexive = self.compare(inspection, var, "equals", var)?;
        inspection.checks.push(blaming(
            class,
            "equals",
            check(
                Expr::TRUE,
                Demand::Holds(reflexive),
                "is false for the object itself",
            ),
        ));
        let equals_null = Expr::var(self.ask(inspection, var, "equals", &[Arg::NULL])?);
        inspection.checks.push(blaming(
            class,
            "equals",
            check(
                Expr::TRUE,
                Demand::Holds(equals_null.clone().negated()),
                "is true for null",
            ),
        ));
        // Serialisation is slow, so only what a constructor has just made, or a setter changed, is
        // tried.
        if catalog.is_subclass(class, "java.io.Serializable")
            && self.plain.len() <= 3
            && self
                .plain
                .objects()
                .all(|(other, _)| self.outcome.identity(other) == self.outcome.identity(var))
        {
            let original = Arg::Var(inspection.places[var]);
            let copy = inspection.sequence.attempt(
                &catalog.serial_copy(self.plain[var].op.output),
                [original.clone()],
            );
            let same = observe(
                catalog,
                &mut inspection.sequence,
                &original,
                "equals",
                &[Arg::Var(copy)],
            )?;
            let found = check(
                Expr::TRUE,
                Demand::Holds(Expr::var(same)),
                "is false for a copy made by serialisation",
            );
            let premise = self.equals_its_like(inspection, var)?;
            inspection.checks.push(Check {
                premise,
                confidence: CUSTOMARY,
                ..blaming(class, "equals", found)
            });
        }
        Some(())
    }

    /// Another object of the receiver's type, for the laws about three.
    fn third(&self, first: usize, second: usize) -> Option<usize> {
        let is_new = |var: &usize| {
            ![first, second]
                .map(|known| self.outcome.identity(known))
                .contains(&self.outcome.identity(*var))
        };
        let alike = self
            .plain
            .objects()
            .filter(|(_, ty)| *ty == self.plain[first].op.output);
        alike
            .map(|(var, _)| var)
            .filter(|var| self.examined_class(*var).is_some())
            .filter(is_new)
            .last()
    }

    fn equality(&self, inspection: &mut Inspection, first: usize, second: usize) -> Option<()> {
        let class = self
            .examined_class(first)
            .filter(|_| self.defines_equality(first))?;
        let equal = Expr::var(inspection.call());
        let hashes =
            [first, second].map(|var| self.ask(inspection, var, "hashCode", &[]).map(Expr::var));
        let converse = self.compare(inspection, second, "equals", first)?;
        let [first_hash, second_hash] = hashes;
        let same_hash = Demand::Holds(first_hash?.equals(second_hash?));
        let both = Expr::And(vec![equal.clone(), converse.clone()]);
        inspection.checks.push(blaming(
            class,
            "hashCode",
            check(both, same_hash, "differs for equal objects"),
        ));
        let confidence = if self.outcome.object(second)?.class == class {
            SURE
        } else {
            CUSTOMARY
        };
        inspection.checks.push(Check {
            confidence,
            ..check(equal.clone(), Demand::Holds(converse), "is not symmetric")
        });
        let third = self.third(first, second)?;
        let chain = Expr::And(vec![
            equal,
            self.compare(inspection, second, "equals", third)?,
        ]);
        let closes = Demand::Holds(self.compare(inspection, first, "equals", third)?);
        inspection
            .checks
            .push(check(chain, closes, "is not transitive"));
        Some(())
    }

    fn ordering(&self, inspection: &mut Inspection, first: usize, second: usize) -> Option<()> {
        self.is(first, "java.lang.Comparable").then_some(())?;
        let sign = |order: Expr| Expr::Signum(order.into());
        let is = |order: &Expr, comparison| order.clone().compare(comparison, Expr::int(0));
        let order = Expr::var(inspection.call());
        let own = self.compare(inspection, first, "compareTo", first)?;
        let converse = self.compare(inspection, second, "compareTo", first)?;
        let cancel =
            Expr::Sum(sign(order.clone()).into(), sign(converse).into()).equals(Expr::int(0));
        // One kind for all: whichever law shows it, an ordering that is broken is one bug.
        let mut laws = vec![
            check(
                Expr::TRUE,
                Demand::Holds(is(&own, Comparison::Equal)),
                "is not zero for the object itself",
            ),
            check(
                Expr::TRUE,
                Demand::Holds(cancel),
                "does not change sign when the two objects swap",
            ),
        ];
        if let Some(third) = self.third(first, second) {
            let (next, far) = (
                self.compare(inspection, second, "compareTo", third)?,
                self.compare(inspection, first, "compareTo", third)?,
            );
            let rises = Expr::And(vec![
                is(&order, Comparison::Less),
                is(&next, Comparison::Less),
            ]);
            laws.push(check(
                rises,
                Demand::Holds(is(&far, Comparison::Less)),
                "is not transitive",
            ));
            let alike = Demand::Holds(sign(next).equals(sign(far)));
            laws.push(check(
                is(&order, Comparison::Equal),
                alike,
                "orders two objects differently that it holds equal",
            ));
        }
        if self.defines_equality(first) {
            let equal = self.compare(inspection, first, "equals", second)?;
            laws.push(check(
                equal.clone(),
                Demand::Holds(is(&order, Comparison::Equal)),
                "is not zero for equal objects",
            ));
            let found = check(
                is(&order, Comparison::Equal),
                Demand::Holds(equal),
                "is zero for objects that are not equal",
            );
            laws.push(Check {
                confidence: CUSTOMARY,
                ..found
            });
        }
        inspection.checks.extend(laws.into_iter().map(|law| Check {
            kind: "ordering".into(),
            ..law
        }));
        Some(())
    }

    fn cloning(&self, inspection: &mut Inspection, original: usize) -> Option<()> {
        let copy = self.plain.last_index();
        self.defines_equality(original).then_some(())?;
        let is_null = Expr::var(inspection.call()).equals(Literal::Null.into());
        let equal = self.compare(inspection, original, "equals", copy)?;
        let found = check(
            is_null.negated(),
            Demand::Holds(equal),
            "gives a copy that is not equal to the original",
        );
        let premise = self.equals_its_like(inspection, original)?;
        inspection.checks.push(Check {
            premise,
            confidence: 60,
            ..found
        });
        Some(())
    }

    /// Whether an object made by the same calls is equal. If not, `equals` means identity, and no
    /// copy can be equal.
    fn equals_its_like(&self, inspection: &mut Inspection, var: usize) -> Option<Expr> {
        let (mut recipe, made) = self.plain.slice(var);
        recipe
            .iter_mut()
            .for_each(|statement| statement.may_throw = true);
        let like = Arg::Var(inspection.sequence.concatenate(&recipe) + made);
        let original = Arg::Var(inspection.places[var]);
        observe(
            self.rules.catalog,
            &mut inspection.sequence,
            &original,
            "equals",
            &[like],
        )
        .map(Expr::var)
    }
}

fn check(given: Expr, demand: Demand, complaint: impl Into<String>) -> Check {
    let complaint = complaint.into();
    Check {
        given,
        premise: Expr::TRUE,
        demand,
        kind: complaint.clone(),
        complaint,
        rule: None,
        blames: None,
        confidence: SURE,
    }
}

fn blaming(class: Name, method: &'static str, check: Check) -> Check {
    Check {
        blames: Some((class, method)),
        ..check
    }
}
