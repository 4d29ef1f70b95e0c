//! What a caller can observe of a value: its elements, its text, and what its getters return.

use std::rc::Rc;

use java::api::{Member, MemberKind, Name, OBJECT, Type, Visibility};
use model::cache::cached;
use model::sequence::{Arg, Catalog, Expr, Op, Sequence};
use rules::spec::Kind;

use super::agreement::Pair;
use crate::oracle::rulebook::Rulebook;

const MOST_ASPECTS: usize = 14;
const COLLECTION: &str = "java.util.Collection";
const ORDERED: &[&str] = &["java.util.List", "java.util.SortedSet", "java.util.Deque"];
/// To look at them is to use them up, or tells where they are and not what they hold.
const CURSORS: &[&str] = &[
    "java.util.Iterator",
    "java.util.Enumeration",
    "java.lang.AutoCloseable",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// One object, before and after.
    OverTime,
    /// Two objects.
    SideBySide,
}

/// A chain of observers that ends in a plain value or an array. The empty one is the value itself.
#[derive(Clone)]
pub struct Aspect {
    steps: Vec<Op>,
    /// Whether the order of the array's elements means anything.
    pub is_ordered: bool,
}

impl Default for Aspect {
    fn default() -> Self {
        Self {
            steps: Vec::new(),
            is_ordered: true,
        }
    }
}

impl Aspect {
    fn of(steps: Vec<Op>) -> Self {
        Self {
            steps,
            ..Self::default()
        }
    }

    pub fn read(&self, sequence: &mut Sequence, var: usize) -> usize {
        let step = |var, op| sequence.attempt(op, [Arg::Var(var)]);
        self.steps.iter().fold(var, step)
    }

    pub fn is_like(&self, other: &Aspect) -> bool {
        self.steps
            .iter()
            .map(|op| op.name())
            .eq(other.steps.iter().map(|op| op.name()))
    }

    pub fn pair(&self, promised: Expr, actual: usize) -> Pair {
        let getter = self
            .steps
            .first()
            .filter(|op| op.has_receiver() && op.name() != "toArray");
        Pair {
            promised,
            actual,
            control: None,
            is_ordered: self.is_ordered,
            getter: getter.map(|op| op.name()),
        }
    }
}

/// Whether objects of the class have another such method than `Object`'s.
pub fn declares(catalog: &Catalog, class: Name, method: &str) -> bool {
    let members = catalog.members(Type::named(&class));
    let mut named = members.iter().filter(|it| it.member.name == method);
    named.any(|it| it.member.owner != OBJECT && it.member.owner != "java.lang.Enum")
}

/// The most telling first. `class` is that of the object at run time, where it is known.
pub fn of(rules: &Rulebook, ty: Type, class: Option<Name>, purpose: Purpose) -> Rc<[Aspect]> {
    cached(&rules.promises.aspects, (ty, class, purpose), || {
        let mut aspects = contents(rules, ty, class, purpose);
        if rules.is_examined_type(ty) && !is_container(rules.catalog, ty) {
            aspects.extend(through_getters(rules, ty, purpose));
        }
        aspects.truncate(MOST_ASPECTS);
        // One of the two may be null, and an `Object` may be a plain value.
        if purpose == Purpose::SideBySide {
            aspects.push(Aspect::default());
        }
        aspects.into()
    })
}

pub fn is_container(catalog: &Catalog, ty: Type) -> bool {
    ty.component().is_some() || catalog.is_any(ty, &[COLLECTION, "java.util.Map"])
}

pub fn is_cursor(catalog: &Catalog, ty: Type) -> bool {
    catalog.is_any(ty, CURSORS)
}

fn is_value(catalog: &Catalog, ty: Type) -> bool {
    ty.is_plain() || catalog.is_any(ty, &["java.lang.Enum", "java.lang.Class"])
}

fn contents(rules: &Rulebook, ty: Type, class: Option<Name>, purpose: Purpose) -> Vec<Aspect> {
    let catalog = rules.catalog;
    let getter = |ty, name| catalog.method(ty, name, &[], &Sequence::default());
    let elements = |start: Option<Op>, ty: Type| {
        Some(Aspect {
            steps: start.into_iter().chain([getter(ty, "toArray")?]).collect(),
            is_ordered: catalog.is_any(ty, ORDERED),
        })
    };
    if let Some(component) = ty.component() {
        let step = match purpose {
            Purpose::SideBySide => Some(catalog.look(ty)),
            Purpose::OverTime => text_of_array(catalog, component),
        };
        return Vec::from_iter(step.map(|step| Aspect::of(vec![step])));
    }
    if catalog.is_any(ty, &[COLLECTION]) {
        return Vec::from_iter(elements(None, ty));
    }
    if catalog.is_any(ty, &["java.util.Map"]) {
        let views = ["keySet", "values"]
            .into_iter()
            .filter_map(|name| getter(ty, name));
        return views
            .filter_map(|view| elements(Some(view.clone()), view.output))
            .collect();
    }
    let class = class
        .filter(|it| catalog.api.class(*it).is_some())
        .or(ty.class_name());
    let has_text = class.is_some_and(|class| declares(catalog, class, "toString"));
    // Two objects of different classes need not spell the same value alike.
    let is_comparable = purpose == Purpose::OverTime || !ty.is(OBJECT);
    match getter(ty, "toString") {
        Some(op) if has_text && is_comparable && !is_value(catalog, ty) => {
            vec![Aspect::of(vec![op])]
        }
        _ => Vec::new(),
    }
}

/// Java has no other copy of an array that takes no more than the array.
fn text_of_array(catalog: &Catalog, component: Type) -> Option<Op> {
    let (name, descriptor) = match component.primitive() {
        Some(primitive) => ("toString", format!("([{})", primitive.descriptor())),
        // The call may change the elements, and yet leave the array alone.
        None if component.is_plain() || component.is(OBJECT) || component.component().is_some() => {
            ("deepToString", String::new())
        }
        None => return None,
    };
    catalog.member_of("java.util.Arrays", name, &descriptor)
}

fn through_getters(rules: &Rulebook, ty: Type, purpose: Purpose) -> Vec<Aspect> {
    let catalog = rules.catalog;
    let is_getter = |member: &'static Member| {
        let says_so = || {
            let own = rules.of_call(member.owner, member);
            let mut kinds = own.iter().map(|bound| bound.rule.claim.kind());
            kinds.any(|kind| matches!(kind, Kind::Copy | Kind::View | Kind::Unmodifiable))
        };
        member.visibility == Visibility::Public
            && !member.is_deprecated
            && !member.is_static
            && !matches!(member.name.as_str(), "toString" | "hashCode" | "clone")
            && rules.is_examined(member.owner)
            && (member.only_reads || member.kind == MemberKind::Method && says_so())
    };
    let methods = catalog.methods(ty);
    let mut getters: Vec<&Op> = methods.iter().collect();
    getters.retain(|op| {
        op.inputs.len() == 1 && !op.output.is_void() && op.member().is_some_and(is_getter)
    });
    getters.sort_by_key(|op| {
        (
            !is_container(catalog, op.output),
            !is_value(catalog, op.output),
        )
    });
    let mut aspects = Vec::new();
    for getter in getters {
        if is_value(catalog, getter.output) {
            aspects.push(Aspect::of(vec![getter.clone()]));
        } else if getter.output != ty && !is_cursor(catalog, getter.output) {
            for mut aspect in contents(rules, getter.output, None, purpose) {
                aspect.steps.insert(0, getter.clone());
                aspects.push(aspect);
            }
        }
    }
    aspects
}
