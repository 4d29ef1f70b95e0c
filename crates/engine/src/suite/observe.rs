//! Appends to a test every observer that might tell something about its last call.

use java::api::{Member, MemberKind, OBJECT, Primitive, Type, Visibility};
use model::exec::Outcome;
use model::sequence::{Arg, Catalog, Literal, Op, Sequence};
use rules::lexicon::names::{LOOKUPS, QUESTIONS, STEPS};
use rustc_hash::FxHashSet;

use crate::oracle::Rulebook;

const MOST_OBSERVERS: usize = 20;
const MOST_LOOKUPS: usize = 5;
const LONGEST_KEY: usize = 12;
const MOST_OBJECTS: usize = 4;

/// Of the JDK's classes only these say something that a reader cares about.
const JDK_OBSERVERS: &[&str] = &[
    "size",
    "isEmpty",
    "toString",
    "hasNext",
    "nextIndex",
    "getKey",
    "getValue",
    "getMessage",
    "isPresent",
    "toByteArray",
    "available",
    "getTime",
];

/// The JDK's classes whose `toString` is their value, and is specified.
const TELLING_TEXT: &[&str] = &[
    "java.lang.CharSequence",
    "java.lang.Number",
    "java.util.AbstractCollection",
    "java.util.AbstractMap",
    "java.util.Map$Entry",
    "java.util.Optional",
    "java.util.Locale",
    "java.util.UUID",
    "java.util.BitSet",
    "java.io.StringWriter",
    "java.io.ByteArrayOutputStream",
    "java.net.URI",
    "java.net.URL",
    "java.net.InetAddress",
    "java.nio.charset.Charset",
];

pub struct Observed {
    /// The test's own statements, and then the observers.
    pub after: Sequence,
    /// The same without the last call, and without the observers of its result.
    pub before: Sequence,
    /// For each statement of `after`, its counterpart in `before`.
    pub counterparts: Vec<Option<usize>>,
}

/// `banned` holds the observers that have been stopped for a hazard.
pub fn observed(
    rules: &Rulebook,
    sequence: &Sequence,
    outcome: &Outcome,
    banned: &FxHashSet<usize>,
) -> Observed {
    let act = sequence.last_index();
    let mut after = sequence.clone();
    if outcome.value(act).is_some() {
        for var in objects_of_interest(sequence, outcome) {
            let ty = sequence[var].op.output;
            let has_telling_text = outcome.object(var).is_some_and(|object| {
                rules.is_examined(object.class)
                    || object.class.starts_with("java.time.")
                    || TELLING_TEXT
                        .iter()
                        .any(|class| rules.catalog.is_subclass(object.class, class))
            });
            let observers = observers_of(rules, ty).into_iter().filter(|op| {
                !banned.contains(&op.id) && (has_telling_text || op.name() != "toString")
            });
            // Asking again what the last call has just asked tells nothing.
            let is_act =
                |op: &Op| op.id == sequence[act].op.id && sequence[act].receiver() == Some(var);
            for (op, args) in lookups(rules, sequence, var)
                .into_iter()
                .filter(|(op, _)| !banned.contains(&op.id))
            {
                after.attempt(&op, args);
            }
            for op in observers.filter(|op| !is_act(op)).take(MOST_OBSERVERS) {
                after.attempt(&op, [Arg::Var(var)]);
            }
        }
    }
    for (mock, ty) in sequence
        .objects()
        .filter(|(var, _)| sequence[*var].op.is_mock() && outcome.value(act).is_some())
    {
        // That a question was asked shows in the result already.
        let is_answered = |member: &&'static Member| {
            sequence.iter().any(|statement| {
                statement
                    .op
                    .mocked_member()
                    .is_some_and(|answered| answered.key() == member.key())
            })
        };
        let called = rules.called_on(ty);
        let commands = called
            .iter()
            .filter(|member| !is_question(member) || !is_answered(member));
        for member in commands.take(MOST_OBSERVERS) {
            after.attempt(&rules.catalog.calls(ty, member), [Arg::Var(mock)]);
        }
    }
    let (before, counterparts) = after.filtered(|index| index != act);
    Observed {
        after,
        before,
        counterparts,
    }
}

pub fn is_question(member: &Member) -> bool {
    !member.result.is_void()
        && (member.only_reads || QUESTIONS.iter().any(|verb| member.name.starts_with(verb)))
}

/// The result, and whatever the call can have changed: its inputs, and what those were made from.
fn objects_of_interest(sequence: &Sequence, outcome: &Outcome) -> Vec<usize> {
    let act = sequence.last_index();
    let mut vars = vec![act];
    let has_arguments = sequence[act]
        .arguments()
        .iter()
        .any(|arg| arg.var().is_some());
    if !sequence[act].op.only_reads() || has_arguments {
        vars.extend(sequence[act].vars());
    }
    let mut next = 1;
    while next < vars.len() {
        vars.extend(sequence[vars[next]].vars().collect::<Vec<_>>());
        next += 1;
    }
    let mut seen = FxHashSet::default();
    vars.retain(|var| {
        let made = &sequence[outcome.identity(*var)].op;
        outcome.object(*var).is_some()
            && !sequence[*var].op.output.is_plain()
            && !made.is_mock()
            && seen.insert(outcome.identity(*var))
    });
    vars.iter()
        .map(|var| {
            if sequence[outcome.identity(*var)].op.output == sequence[*var].op.output {
                outcome.identity(*var)
            } else {
                *var
            }
        })
        .take(MOST_OBJECTS)
        .collect()
}

fn observers_of(rules: &Rulebook, ty: Type) -> Vec<Op> {
    let catalog = rules.catalog;
    let has_elements = ty.component().is_some() || catalog.is_any(ty, &["java.util.List"]);
    let is_examined = ty
        .class_name()
        .is_some_and(|class| rules.is_examined(class));
    // The `size` of a `BitSet` is its capacity, and the `isEmpty` of a `StringBuilder` needs Java
    // 15.
    let is_all_text = catalog.is_any(ty, &["java.lang.CharSequence", "java.util.BitSet"]);
    let is_observer = |op: &&Op| {
        op.member().is_some_and(|member| {
            let is_jdks = catalog.api.is_jdk(member.owner) && !rules.is_examined(member.owner);
            let is_telling = if is_jdks {
                // `Object.toString` may be overridden by the class behind an interface.

                JDK_OBSERVERS.contains(&member.name.as_str())
                    && (!is_all_text || member.name == "toString")
                    && (member.owner != OBJECT
                        || !is_examined
                        || catalog
                            .api
                            .class_of(ty)
                            .is_some_and(|class| class.is_abstract))
            } else {
                member.only_reads && !matches!(member.name.as_str(), "hashCode" | "clone")
            };
            let is_field = member.kind == MemberKind::Field;
            is_telling
                && op.inputs.len() == 1
                && member.visibility == Visibility::Public
                && !member.is_deprecated
                && !member.checks_invariant()
                && (is_field || is_reportable(catalog, op.output))
        })
    };
    let look = has_elements.then(|| catalog.look(ty));
    let mut observers: Vec<Op> = look
        .into_iter()
        .chain(catalog.methods(ty).iter().filter(is_observer).cloned())
        .collect();
    // These go last, since they use the object up.
    let steps = |op: &&Op| STEPS.contains(&op.name()) && op.inputs.len() == 1;
    if catalog.is_any(
        ty,
        &[
            "java.util.Iterator",
            "java.util.Enumeration",
            "java.io.Reader",
            "java.io.InputStream",
        ],
    ) {
        observers.truncate(MOST_OBSERVERS - 1);
        observers.extend(catalog.methods(ty).iter().find(steps).cloned());
    }
    observers
}

/// Whether the harness can tell a value of this type, or may be able to.
fn is_reportable(catalog: &Catalog, ty: Type) -> bool {
    ty.is_plain()
        || ty.is(OBJECT)
        || ty.component().is_some()
        || catalog.is_any(
            ty,
            &[
                "java.lang.Enum",
                "java.lang.Number",
                "java.lang.CharSequence",
            ],
        )
}

/// Asks an object about a key that the test has used, as `get(key)` after `put(key, value)`, or
/// about its first element.
fn lookups(rules: &Rulebook, sequence: &Sequence, var: usize) -> Vec<(Op, Vec<Arg>)> {
    let catalog = rules.catalog;
    let ty = sequence[var].op.output;
    let key_for = |wanted: &Type| {
        if wanted.primitive() == Some(Primitive::Int) {
            return Some(Arg::Literal(Literal::Int(0)));
        }
        let is_key = |key: &&Arg| {
            key.literal()
                .and_then(Literal::as_text)
                .is_some_and(|text| text.len() <= LONGEST_KEY)
        };
        let calls = sequence
            .iter()
            .rev()
            .filter(|statement| !statement.op.is_array());
        let key = calls
            .filter_map(|statement| statement.arguments().first())
            .find(is_key)?;
        catalog.accepts(*wanted, key, sequence).then(|| key.clone())
    };
    let is_lookup = |op: &&Op| {
        op.member().is_some_and(|member| {
            let is_named = LOOKUPS.iter().any(|start| member.name.starts_with(start))
                && member.name != "containsValue";
            is_named
                && member.only_reads
                && member.visibility == Visibility::Public
                && !member.is_deprecated
        }) && (2..=3).contains(&op.inputs.len())
            && is_reportable(catalog, op.output)
            && op.id != sequence[sequence.last_index()].op.id
    };
    if !ty
        .class_name()
        .is_some_and(|class| rules.is_examined(class))
        && !catalog.is_any(ty, &["java.util.Map"])
    {
        return Vec::new();
    }
    let with_keys = |op: &Op| {
        let keys: Vec<Arg> = op.parameters().iter().map(key_for).collect::<Option<_>>()?;
        (keys.len() == 1 || op.parameters().iter().all(|ty| ty.primitive().is_some()))
            .then(|| (op.clone(), [vec![Arg::Var(var)], keys].concat()))
    };
    catalog
        .methods(ty)
        .iter()
        .filter(is_lookup)
        .filter_map(with_keys)
        .take(MOST_LOOKUPS)
        .collect()
}
