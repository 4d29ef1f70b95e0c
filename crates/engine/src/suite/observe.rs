//! Appends to a test every observer that might tell something about its last call.

use java::api::{Member, MemberKind, OBJECT, Primitive, Shape, Type, Visibility};
use model::exec::Outcome;
use model::sequence::{Arg, Catalog, Fixture, Literal, MOST_STATEMENTS, Op, Sequence, parser_of};
use rules::lexicon::names::{LOOKUPS, QUESTIONS, STEPS};
use rustc_hash::FxHashSet;

use crate::inputs::consume;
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
    "getCause",
    "isPresent",
    "isCompletedExceptionally",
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

/// What is written to these is a call's result, however far from it they are.
const SINKS: &[&str] = &[
    "java.io.ByteArrayOutputStream",
    "java.io.CharArrayWriter",
    "java.io.StringWriter",
    "java.lang.StringBuffer",
    "java.lang.StringBuilder",
];

pub fn is_sink(run: &Outcome, var: usize) -> bool {
    run.object(var)
        .is_some_and(|object| SINKS.contains(&object.class.as_str()))
}

pub struct Observed {
    /// The test's own statements, and then the observers.
    pub after: Sequence,
    /// The same without the last call, and without the observers of its result.
    pub before: Sequence,
    /// For each statement of `after`, its counterpart in `before`.
    pub counterparts: Vec<Option<usize>>,
}

impl Observed {
    pub fn of(after: Sequence, act: usize) -> Self {
        let (before, counterparts) = after.filtered(|index| index != act);
        Self {
            after,
            before,
            counterparts,
        }
    }
}

/// The first of the observers that lead to this one.
pub fn source_of(after: &Sequence, act: usize, index: usize) -> usize {
    match after[index].vars().next() {
        Some(input) if input > act => source_of(after, act, input),
        _ => index,
    }
}

/// The sequence with observers. `banned` holds those that have been stopped for a hazard.
pub fn observed(
    rules: &Rulebook,
    sequence: &Sequence,
    outcome: &Outcome,
    banned: &FxHashSet<usize>,
) -> Sequence {
    let (catalog, act) = (rules.catalog, sequence.last_index());
    let mut after = sequence.clone();
    if outcome.value(act).is_none() {
        return after;
    }
    for var in objects_of_interest(sequence, outcome) {
        observe_object(rules, &mut after, act, var, outcome, banned);
    }
    for (var, ty) in sequence.objects() {
        if sequence[var].op.is_mock() {
            let mut called = rules.called_on(ty).to_vec();
            // Where there are too many, those count most that are handed something.
            called.sort_by_key(|member| member.parameters.is_empty() && !member.result.is_void());
            for op in called
                .iter()
                .filter_map(|member| catalog.calls(ty, member, 0))
                .take(MOST_OBSERVERS)
            {
                after.attempt(&op, [Arg::Var(var)]);
            }
        } else if sequence[var].op.fixture() == Some(Fixture::NewFolder) && catalog.has_fixtures() {
            after.attempt(&catalog.fixture(Fixture::NamesIn), [Arg::Var(var)]);
        }
    }
    if sequence
        .iter()
        .any(|statement| statement.op.fixture() == Some(Fixture::RestoreLater))
    {
        for op in static_observers(catalog, &sequence[act].op)
            .filter(|op| !banned.contains(&op.id))
            .take(MOST_OBSERVERS)
        {
            after.attempt(&op, []);
        }
    }
    after.truncate(MOST_STATEMENTS.max(sequence.len()));
    after
}

/// The getters of the static state that this call may set.
fn static_observers<'c>(catalog: &'c Catalog, act: &'c Op) -> impl Iterator<Item = Op> + 'c {
    let class = act
        .member()
        .and_then(|member| catalog.api.class(member.owner));
    let is_getter = |member: &&Member| {
        member.is_static
            && member.only_reads
            && member.kind == MemberKind::Method
            && member.parameters.is_empty()
    };
    let getters = class
        .into_iter()
        .flat_map(|class| &class.members)
        .filter(is_getter);
    getters
        .filter_map(|member| catalog.declared(member, None, 0))
        .filter(move |op| op.id != act.id && is_reportable(catalog, op.output))
}

/// Appends the observers of one variable, which the run has a value for.
pub fn observe_object(
    rules: &Rulebook,
    after: &mut Sequence,
    act: usize,
    var: usize,
    run: &Outcome,
    banned: &FxHashSet<usize>,
) {
    let has_telling_text = run.object(var).is_some_and(|object| {
        rules.is_examined(object.class)
            || object.class.starts_with("java.time.")
            || TELLING_TEXT
                .iter()
                .any(|class| rules.catalog.is_subclass(object.class, class))
    });
    let mut observers = observers_of(rules, after[var].op.output, &given_objects(after, act));
    let is_printed = after[var].op.fixture() == Some(Fixture::CaptureOutput);
    observers.retain(|op| !is_printed || op.name() == "toString");
    // Asking again what the last call has just asked tells nothing.
    let is_act = |op: &Op| op.id == after[act].op.id && after[act].receiver() == Some(var);
    observers.retain(|op| {
        !banned.contains(&op.id) && !is_act(op) && (has_telling_text || op.name() != "toString")
    });
    if var <= act {
        for (op, args) in lookups(rules, &after.through(act), var) {
            if !banned.contains(&op.id) {
                after.attempt(&op, args);
            }
        }
    }
    for op in observers.iter().take(MOST_OBSERVERS) {
        after.attempt(op, [Arg::Var(var)]);
    }
    let length = after.len();
    if var == act {
        consume(rules.catalog, after, var);
    }
    if after[length..]
        .iter()
        .any(|statement| banned.contains(&statement.op.id))
    {
        after.truncate(length);
    }
    for statement in &mut after[length..] {
        statement.may_throw = true;
    }
}

/// The types of the objects that the test hands to calls of its own, and that a getter may give back.
fn given_objects(sequence: &Sequence, act: usize) -> Vec<Type> {
    let arguments = sequence[..=act].iter().flat_map(|call| call.arguments());
    let given = arguments.filter_map(Arg::var);
    given.map(|var| sequence[var].op.output).collect()
}

/// Whether it gives what its receiver only carries, as an `Optional` or a response does.
pub fn unwraps(op: &Op) -> bool {
    op.member()
        .is_some_and(|member| matches!(member.result.shape(), Shape::Variable(_)))
        && op.has_receiver()
}

pub fn is_question(member: &Member) -> bool {
    !member.result.is_void()
        && (member.only_reads || QUESTIONS.iter().any(|verb| member.name.starts_with(verb)))
}

/// The result, and whatever the call can have changed: its inputs, and what those were made from.
pub fn objects_of_interest(sequence: &Sequence, outcome: &Outcome) -> Vec<usize> {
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
    let sinks: Vec<usize> = (0..act).filter(|var| is_sink(outcome, *var)).collect();
    vars.splice(vars.len().min(2)..vars.len().min(2), sinks);
    let mut seen = FxHashSet::default();
    vars.retain(|var| {
        let made = &sequence[outcome.identity(*var)].op;
        outcome.object(*var).is_some()
            && !sequence[*var].op.output.is_plain()
            && !made.is_mock()
            && !made.output.is(model::sequence::PATH)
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

fn observers_of(rules: &Rulebook, ty: Type, given: &[Type]) -> Vec<Op> {
    let catalog = rules.catalog;
    let has_elements = ty.component().is_some() || catalog.is_any(ty, &["java.util.List"]);
    let is_examined = ty
        .class_name()
        .is_some_and(|class| rules.is_examined(class));
    // The `size` of a `BitSet` is its capacity, and the `isEmpty` of a `StringBuilder` needs Java
    // 15.
    let is_all_text = parser_of(ty).is_some()
        || catalog.is_any(ty, &["java.lang.CharSequence", "java.util.BitSet"]);
    let is_observer = |op: &&Op| {
        op.member().is_some_and(|member| {
            let is_jdks = catalog.api.is_jdk(member.owner) && !rules.is_examined(member.owner);
            let is_telling = if is_jdks {
                // `Object.toString` may be overridden by the class behind an interface.
                (JDK_OBSERVERS.contains(&member.name.as_str())
                    || (member.owner == "java.util.Optional" && member.name == "get"))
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
            let may_give_back = given.iter().any(|ty| catalog.is_assignable(*ty, op.output));
            is_telling
                && op.inputs.len() == 1
                && member.visibility == Visibility::Public
                && !member.is_deprecated
                && !member.checks_invariant()
                && (is_field || may_give_back || unwraps(op) || is_reportable(catalog, op.output))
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
pub fn is_reportable(catalog: &Catalog, ty: Type) -> bool {
    // Such as a status, of which an enum has the usual ones.
    let may_be_constant = |class: &java::api::Class| {
        class.is_interface
            && !class.is_jdk
            && catalog
                .api
                .index
                .subtypes(class.name, 4)
                .into_iter()
                .any(|name| catalog.api.class(name).is_some_and(|class| class.is_enum))
    };
    catalog.api.class_of(ty).is_some_and(may_be_constant)
        || ty.is_plain()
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
