//! Tells which casts make the compiler choose the overload that was run (JLS 15.12.2).

use java::api::{Member, Primitive, Type};
use model::sequence::{Catalog, Op};

/// The static types of a call's arguments. A null has none.
type Given = [Option<Type>];

pub struct Overloads<'a> {
    catalog: &'a Catalog<'a>,
    member: &'static Member,
    /// The other members of its name that the test can call.
    namesakes: Vec<&'static Member>,
}

impl<'a> Overloads<'a> {
    pub fn of(catalog: &'a Catalog<'a>, op: &Op, member: &'static Member) -> Self {
        let owner = if op.has_receiver() {
            op.inputs[0]
        } else {
            Type::named(&member.owner)
        };
        let classes = catalog.api.hierarchy(owner);
        let statics = classes
            .take(if op.is_constructor() { 1 } else { usize::MAX })
            .flat_map(|class| &class.members)
            .filter(|other| !other.has_receiver());
        let instance = catalog
            .members(owner)
            .iter()
            .map(|found| found.member)
            .collect::<Vec<_>>();
        let is_namesake = |other: &&'static Member| {
            other.name == member.name && other.kind == member.kind && other.key() != member.key()
        };
        let namesakes = statics
            .chain(instance)
            .filter(is_namesake)
            .filter(|other| catalog.scope.can_call(other));
        Self {
            catalog,
            member,
            namesakes: namesakes.collect(),
        }
    }

    /// The overloads with as many parameters.
    fn rivals(&self) -> impl Iterator<Item = &&'static Member> {
        self.namesakes
            .iter()
            .filter(|other| other.parameters.len() == self.member.parameters.len())
    }

    pub fn has_rival(&self) -> bool {
        self.rivals().next().is_some()
    }

    /// For each argument, whether it needs a cast to its wanted type. Where there is a choice,
    /// nulls get them.
    pub fn casts(&self, given: &Given, wanted: &[Type]) -> Vec<bool> {
        if !self.rivals().any(|rival| self.competes(rival, given)) {
            return vec![false; given.len()];
        }
        let is_inexact =
            |at: &usize| given[*at].is_none_or(|ty| ty.erased() != wanted[*at].erased());
        let mut inexact: Vec<usize> = (0..given.len()).filter(is_inexact).collect();
        inexact.sort_by_key(|at| given[*at].is_none());
        let mut casts: Vec<bool> = (0..given.len()).map(|at| inexact.contains(&at)).collect();
        for tried in inexact {
            casts[tried] = false;
            let seen: Vec<_> = (0..given.len())
                .map(|at| {
                    if casts[at] {
                        Some(wanted[at])
                    } else {
                        given[at]
                    }
                })
                .collect();
            casts[tried] = self.rivals().any(|rival| self.competes(rival, &seen));
        }
        casts
    }

    /// Whether no overload could take these arguments, which hold the last array's elements in its
    /// place.
    pub fn allow_spreading(&self, given: &Given) -> bool {
        let takes_them = |other: &&Member| {
            other.parameters.len() == given.len() && self.takes(other, given, true)
        };
        !self
            .namesakes
            .iter()
            .any(|other| other.is_varargs || takes_them(other))
    }

    /// Whether the compiler could take the rival for these arguments, or fail to choose.
    fn competes(&self, rival: &Member, given: &Given) -> bool {
        let is_more_specific = (0..given.len()).all(|at| {
            let own = self.member.erased_parameters[at];
            let other = rival.erased_parameters[at];
            // Erasures make `Properties` more specific than `Map<String, V>`, and it is not.
            let is_misleading =
                given[at].is_none() && own != other && !rival.parameters[at].arguments().is_empty();
            self.is_subtype(own, other) && !is_misleading
        });
        if self.takes(self.member, given, false) {
            return self.takes(rival, given, false) && !is_more_specific;
        }
        self.takes(rival, given, false) || (self.takes(rival, given, true) && !is_more_specific)
    }

    fn takes(&self, member: &Member, given: &Given, boxes: bool) -> bool {
        member
            .erased_parameters
            .iter()
            .zip(given)
            .all(|(parameter, given)| match given {
                None => parameter.is_reference(),
                Some(given) => {
                    let converted = given
                        .primitive()
                        .map(Primitive::boxed)
                        .or(given.unboxed().map(Type::from));
                    self.is_subtype(*given, *parameter)
                        || (boxes
                            && converted
                                .is_some_and(|converted| self.is_subtype(converted, *parameter)))
                }
            })
    }

    fn is_subtype(&self, from: Type, to: Type) -> bool {
        match (from.primitive(), to.primitive()) {
            (Some(from), Some(to)) => from.widens_to(to),
            _ => self.catalog.is_assignable(from.erased(), to),
        }
    }
}
