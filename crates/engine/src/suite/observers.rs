//! Which methods of a type are worth calling to see the state of an object.

use java::api::{Class, Member, MemberKind, OBJECT, Primitive, Shape, Type, Visibility};
use model::sequence::{Arg, Catalog, Literal, Op, Sequence, parser_of};
use rules::lexicon::names::{LOOKUPS, QUESTIONS, STEPS};

use crate::oracle::Rulebook;

pub const MOST_OBSERVERS: usize = 20;
const MOST_LOOKUPS: usize = 5;
const LONGEST_KEY: usize = 12;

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

/// The types that hand out one element after another.
const CURSORS: &[&str] = &[
    "java.util.Iterator",
    "java.util.Enumeration",
    "java.io.Reader",
    "java.io.InputStream",
];

/// The getters of the static state that this call may set.
pub fn static_observers<'c>(catalog: &'c Catalog, act: &'c Op) -> impl Iterator<Item = Op> + 'c {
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

/// `given` are the types of the objects that a getter may give back.
pub fn observers_of(rules: &Rulebook, ty: Type, given: &[Type]) -> Vec<Op> {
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
                && is_offered(member)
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
    if catalog.is_any(ty, CURSORS) {
        observers.truncate(MOST_OBSERVERS - 1);
        observers.extend(catalog.methods(ty).iter().find(steps).cloned());
    }
    observers
}

/// Whether the harness can tell a value of this type, or may be able to.
pub fn is_reportable(catalog: &Catalog, ty: Type) -> bool {
    // Such as a status, of which an enum has the usual ones.
    let may_be_constant = |class: &Class| {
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
pub fn lookups(rules: &Rulebook, sequence: &Sequence, var: usize) -> Vec<(Op, Vec<Arg>)> {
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
            is_named && member.only_reads && is_offered(member)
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

/// Whether a test may use it where nothing forces it to.
pub fn is_offered(member: &Member) -> bool {
    member.visibility == Visibility::Public && !member.is_deprecated
}
