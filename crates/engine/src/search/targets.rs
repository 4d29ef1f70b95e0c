//! The calls that a subject's tests are about.

use java::api::{
    Api, Class, Member, MemberKind, Name, OBJECT, STRING, Type, Visibility, is_within,
};
use model::sequence::{Catalog, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inputs::Builder;

/// Whose code a target runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Own,
    Inherited,
    /// Worth calling, since it calls the subject, but not worth a test.
    InheritedFromJdk,
}

pub struct Target {
    pub op: Op,
    pub member: &'static Member,
    pub provenance: Provenance,
}

#[derive(Default)]
pub struct Targets {
    pub all: Vec<Target>,
    /// The subject's own members that no sequence can call, with the reason.
    pub unreachable: Vec<(&'static Member, String)>,
    provenance: FxHashMap<usize, Provenance>,
    /// The members that `--method` leaves out, and the building blocks.
    set_up: FxHashSet<usize>,
    /// The members of nested classes that are less visible than the subject.
    internal: FxHashSet<usize>,
    /// For each target, the sum of its weight and all before it.
    weights_so_far: Vec<f32>,
}

/// The classes whose branches guide the search: the subject's own first, then those that it
/// inherits from.
pub fn probed_classes(api: &Api, subject: &Class) -> Vec<Name> {
    let supertypes = api
        .supertypes(subject.own_type())
        .into_iter()
        .filter_map(|ty| ty.class_name());
    let mut classes = Vec::new();
    for class in supertypes
        .filter(|class| !api.is_jdk(*class))
        .flat_map(|class| api.index.family(class))
    {
        if !classes.contains(&class) {
            classes.push(class);
        }
    }
    classes
}

/// Whether it is one of the two methods that the compiler writes for each enum. Their overloads are
/// written by hand.
pub fn is_enum_plumbing(api: &Api, member: &Member) -> bool {
    let has_signature = match (member.name.as_str(), &member.erased_parameters[..]) {
        ("values", []) => member.kind == MemberKind::Method,
        ("valueOf", [name]) => name.is(STRING),
        _ => false,
    };
    has_signature && api.class(member.owner).is_some_and(|class| class.is_enum)
}

impl Targets {
    /// `only` narrows them to these members. The `blocks` serve to build with, and get no tests of
    /// their own.
    pub fn new(
        builder: &mut Builder,
        subject: &'static Class,
        only: &[&'static Member],
        blocks: &[&'static Member],
    ) -> Self {
        let catalog = builder.catalog;
        let mut targets = Self::default();
        let nested = catalog
            .api
            .index
            .family(subject.name)
            .skip(1)
            .filter_map(|name| catalog.api.class(name));
        let mut classes = vec![subject];
        if only.is_empty() {
            classes.extend(nested);
        }
        for class in classes
            .into_iter()
            .filter(|class| catalog.scope.can_name_class(catalog.api, class))
        {
            let is_wanted = |member: &'static Member| {
                let is_constant = member.kind == MemberKind::Field
                    && (member.is_static || member.visibility < Visibility::Public);
                let is_inherited_by_enum = class.is_enum && member.owner != class.name;
                !is_constant
                    && !is_inherited_by_enum
                    && !is_enum_plumbing(catalog.api, member)
                    && !member.checks_invariant()
                    && member.owner != OBJECT
                    && blocks.iter().all(|block| block.key() != member.key())
                    && (only.is_empty() || only.iter().any(|wanted| wanted.key() == member.key()))
            };
            for op in operations_of(catalog, class) {
                let Some(member) = op.member() else { continue };
                if !is_wanted(member) {
                    if !only.is_empty() {
                        targets.set_up.insert(member.key());
                    }
                    continue;
                }
                targets.add(builder, subject, class, op, member);
            }
            let declared = class.members.iter();
            for member in declared.filter(|it| is_wanted(it) && catalog.scope.can_call(it)) {
                targets.explain_absence(catalog, class, member);
            }
        }
        targets
            .set_up
            .extend(blocks.iter().map(|block| block.key()));
        let mut sum = 0.0;
        for target in &targets.all {
            sum += weight(target);
            targets.weights_so_far.push(sum);
        }
        targets
    }

    /// Takes a call on `class`, which is the subject or is nested in it.
    fn add(
        &mut self,
        builder: &mut Builder,
        subject: &Class,
        class: &Class,
        op: Op,
        member: &'static Member,
    ) {
        let provenance = if is_within(&member.owner, &subject.name) {
            Provenance::Own
        } else if builder.catalog.api.is_jdk(member.owner) && !subject.is_jdk {
            Provenance::InheritedFromJdk
        } else {
            Provenance::Inherited
        };
        // Null can stand in for an argument, but not for the receiver.
        if let Some(receiver) = op.receiver_type()
            && !builder.can_build(receiver)
        {
            if provenance == Provenance::Own {
                let why = format!("no way to build a {receiver} was found");
                self.unreachable.push((member, why));
            }
            return;
        }
        self.provenance.insert(member.key(), provenance);
        if class.visibility < subject.visibility && member.owner != subject.name {
            self.internal.insert(member.key());
        }
        self.all.push(Target {
            op,
            member,
            provenance,
        });
    }

    /// Notes why a member of the class has not become a target, unless it has.
    fn explain_absence(&mut self, catalog: &Catalog, class: &Class, member: &'static Member) {
        let is_known = self.provenance.contains_key(&member.key())
            || self
                .unreachable
                .iter()
                .any(|(known, _)| known.key() == member.key());
        let is_instantiable = member.kind != MemberKind::Constructor || !class.is_abstract;
        if !is_known && is_instantiable && member.name != "finalize" {
            self.unreachable
                .push((member, why_uncallable(catalog, member)));
        }
    }

    pub fn provenance(&self, op: &Op) -> Option<Provenance> {
        self.provenance.get(&op.member()?.key()).copied()
    }

    /// Such a member is better tested through the subject's own.
    pub fn is_internal(&self, member: &'static Member) -> bool {
        self.internal.contains(&member.key())
    }

    pub fn only_sets_up(&self, op: &Op) -> bool {
        op.member()
            .is_some_and(|member| self.set_up.contains(&member.key()))
    }

    pub fn pick(&self, rng: &mut fastrand::Rng) -> Option<&Op> {
        let drawn = rng.f32() * self.weights_so_far.last()?;
        let index = self.weights_so_far.partition_point(|sum| *sum <= drawn);
        Some(&self.all[index.min(self.all.len() - 1)].op)
    }
}

/// The subject's own public methods get most of the calls.
fn weight(target: &Target) -> f32 {
    let base = match target.provenance {
        _ if target.member.kind == MemberKind::Field => 0.1,
        Provenance::Own => 1.0,
        Provenance::Inherited => 0.4,
        Provenance::InheritedFromJdk => 0.1,
    };
    base * if target.member.visibility == Visibility::Public {
        1.0
    } else {
        0.4
    }
}

fn operations_of(catalog: &Catalog, class: &'static Class) -> Vec<Op> {
    let mut operations: Vec<Op> = Vec::new();
    for member in class.members.iter().filter(|member| !member.has_receiver()) {
        // A generic method is tried with two choices of types.
        let variants = if member.is_static && !member.type_parameters.is_empty() {
            2
        } else {
            1
        };
        operations
            .extend((0..variants).filter_map(|variant| catalog.declared(member, None, variant)));
    }
    operations.dedup_by_key(|op| op.id);
    let own_type = catalog
        .concrete(class.own_type().erased())
        .filter(|ty| catalog.can_name(*ty));
    operations.extend(own_type.iter().flat_map(|ty| catalog.methods(*ty).to_vec()));
    operations
}

fn why_uncallable(catalog: &Catalog, member: &Member) -> String {
    if catalog.policy.omits(
        catalog.api,
        member,
        member.has_receiver().then(|| Type::named(&member.owner)),
    ) {
        return "the settings omit it".into();
    }
    let mut hidden = member
        .erased_parameters
        .iter()
        .chain(member.parameters.iter().filter(|ty| !ty.has_variables()));
    match hidden.find_map(|ty| catalog.scope.hidden_part(catalog.api, *ty)?.class_name()) {
        Some(class) if catalog.api.class(class).is_none() => {
            format!("class {class} is not on the class path")
        }
        Some(class) => format!("a test cannot name {class}"),
        None => "no types were found that meet the bounds of its type variables".into(),
    }
}
