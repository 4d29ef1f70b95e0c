//! Subtyping with generics, and inherited members. It errs towards "no": javac has the last word.

use super::{Api, Bindings, Class, Member, MemberKind, Name, OBJECT, Shape, Type, Visibility};

/// Ends the walk through a hierarchy that damaged class files have made circular.
const MOST_SUPERTYPES: usize = 200;
/// With `class C<T> implements N<N<? super C<C<T>>>>`, each question of subtyping leads to a larger
/// one.
const MOST_COMPARISONS: usize = 100;

/// A member as one of its heirs sees it.
#[derive(Clone)]
pub struct Inherited {
    pub member: &'static Member,
    /// The declaring class, with the type arguments that the heir gives it.
    pub owner: Type,
    /// The declarations that `member` overrides, nearest first.
    pub overrides: Vec<&'static Member>,
}

impl Api {
    /// The values that a type gives to its class's variables. A raw type gives wildcards.
    pub fn bindings(&self, ty: Type) -> Bindings {
        let parameters = self
            .class_of(ty)
            .map_or(&[][..], |class| &class.type_parameters);
        let arguments = ty
            .arguments()
            .iter()
            .copied()
            .chain(std::iter::repeat_with(Type::wildcard));
        parameters
            .iter()
            .map(|parameter| parameter.name)
            .zip(arguments)
            .collect()
    }

    /// The classes of [`Self::supertypes`], as far as they can be read.
    pub fn hierarchy(&self, ty: Type) -> impl Iterator<Item = &'static Class> {
        let supertypes = self.supertypes(ty).into_iter();
        supertypes.filter_map(|ty| self.class_of(ty))
    }

    /// The type and its supertypes: the chain of classes, then the interfaces, then `Object`.
    pub fn supertypes(&self, ty: Type) -> Vec<Type> {
        let mut found = vec![ty];
        let mut next = 0;
        while next < found.len().min(MOST_SUPERTYPES) {
            let current = found[next];
            let bindings = self.bindings(current);
            for supertype in self
                .class_of(current)
                .map_or(&[][..], |class| &class.supertypes)
            {
                if !found
                    .iter()
                    .any(|known| known.class_name() == supertype.class_name())
                {
                    let seen = supertype.substitute(&bindings);
                    found.push(if seen.is_oversized() {
                        seen.erased()
                    } else {
                        seen
                    });
                }
            }
            next += 1;
        }
        found[1..].sort_by_key(|ty| {
            (
                ty.is(OBJECT),
                self.class_of(*ty).is_none_or(|class| class.is_interface),
            )
        });
        found
    }

    pub fn as_supertype(&self, ty: Type, class: Name) -> Option<Type> {
        if ty.class_name() == Some(class) {
            return Some(ty);
        }
        self.supertypes(ty)
            .into_iter()
            .find(|supertype| supertype.class_name() == Some(class))
    }

    pub fn is_subclass(&self, class: Name, of: &str) -> bool {
        let mut pending = vec![class];
        let mut seen = Vec::new();
        while seen.len() < MOST_SUPERTYPES
            && let Some(next) = pending.pop()
        {
            if next == of {
                return true;
            }
            if seen.contains(&next) {
                continue;
            }
            seen.push(next);
            let supertypes = self.class(next).map_or(&[][..], |class| &class.supertypes);
            pending.extend(supertypes.iter().filter_map(|ty| ty.class_name()));
        }
        of == OBJECT
    }

    /// Whether a value of one type can be passed for the other, without boxing or an unchecked
    /// warning.
    pub fn is_assignable(&self, from: Type, to: Type) -> bool {
        let mut budget = MOST_COMPARISONS;
        self.is_subtype(from, to, &mut budget)
    }

    fn is_subtype(&self, from: Type, to: Type, budget: &mut usize) -> bool {
        if from == to {
            return true;
        }
        if *budget == 0 {
            return false;
        }
        *budget -= 1;
        match (from.shape(), to.shape()) {
            (Shape::Class(..) | Shape::Array(_), Shape::Class(name, _)) if *name == OBJECT => true,
            (Shape::Array(_), Shape::Class(name, _)) => {
                *name == "java.io.Serializable" || *name == "java.lang.Cloneable"
            }
            (Shape::Array(from), Shape::Array(to)) => {
                from.is_reference() && self.is_subtype(*from, *to, budget)
            }
            (Shape::Class(from, _), Shape::Class(to, wanted)) if wanted.is_empty() => {
                self.is_subclass(*from, to)
            }
            (Shape::Class(..), Shape::Class(name, wanted)) => {
                self.as_supertype(from, *name).is_some_and(|seen| {
                    let given = seen
                        .arguments()
                        .iter()
                        .copied()
                        .chain(std::iter::repeat_with(Type::wildcard));
                    wanted
                        .iter()
                        .zip(given)
                        .all(|(wanted, given)| self.contains(*wanted, given, budget))
                })
            }
            _ => false,
        }
    }

    fn contains(&self, wanted: Type, given: Type, budget: &mut usize) -> bool {
        match (wanted.shape(), given.shape()) {
            (Shape::Extends(bound), _) => self.is_subtype(given.upper_bound(), *bound, budget),
            (Shape::Super(bound), Shape::Super(lower)) => self.is_subtype(*bound, *lower, budget),
            (Shape::Super(bound), _) => {
                !given.is_wildcard() && self.is_subtype(*bound, given, budget)
            }
            _ => wanted == given,
        }
    }

    /// Binds the variables of `pattern` so that it may become assignable to `wanted`.
    pub fn infer(&self, pattern: Type, wanted: Type, bindings: &mut Bindings) {
        let wanted = match wanted.parts().first() {
            Some(&bound) if wanted.is_wildcard() => bound,
            _ => wanted,
        };
        match (pattern.shape(), wanted.shape()) {
            (Shape::Variable(name), _)
                if wanted.is_reference() && !bindings.iter().any(|(bound, _)| bound == name) =>
            {
                bindings.push((*name, wanted));
            }
            (Shape::Array(pattern), Shape::Array(wanted)) => {
                self.infer(*pattern, *wanted, bindings)
            }
            (Shape::Extends(pattern) | Shape::Super(pattern), _) => {
                self.infer(*pattern, wanted, bindings)
            }
            (Shape::Class(..), Shape::Class(name, arguments)) if !arguments.is_empty() => {
                let seen = self
                    .as_supertype(pattern, *name)
                    .map_or(&[][..], Type::arguments);
                for (pattern, wanted) in seen
                    .iter()
                    .zip(arguments)
                    .filter(|(_, wanted)| **wanted != Type::wildcard())
                {
                    self.infer(*pattern, *wanted, bindings);
                }
            }
            _ => {}
        }
    }

    /// The instance methods and fields of a type, its own first, each in its most specific
    /// declaration.
    pub fn instance_members(&self, ty: Type) -> Vec<Inherited> {
        let mut found: Vec<(Vec<Type>, Inherited)> = Vec::new();
        for owner in self.supertypes(ty) {
            let Some(class) = self.class_of(owner) else {
                continue;
            };
            let bindings = self.bindings(owner);
            let declared = class
                .members
                .iter()
                .filter(|member| member.has_receiver() && !member.is_synthetic);
            for member in declared.filter(|member| member.visibility > Visibility::Private) {
                let signature = erased_as_seen(member, &bindings);
                let same =
                    found
                        .iter_mut()
                        .find(|(known_signature, Inherited { member: known, .. })| {
                            (known.name, known.kind) == (member.name, member.kind)
                                && known.owner != member.owner
                                && (*known_signature == signature
                                    || known.erased_parameters == member.erased_parameters)
                        });
                match same {
                    None => found.push((
                        signature,
                        Inherited {
                            member,
                            owner,
                            overrides: Vec::new(),
                        },
                    )),
                    Some((_, known)) if self.refines(class, known.member) => {
                        let mut overrides = std::mem::take(&mut known.overrides);
                        overrides.insert(0, known.member);
                        *known = Inherited {
                            member,
                            owner,
                            overrides,
                        };
                    }
                    Some((_, known)) => known.overrides.push(member),
                }
            }
        }
        found.into_iter().map(|(_, inherited)| inherited).collect()
    }

    /// The walk can meet an interface before one that extends it.
    fn refines(&self, class: &Class, known: &Member) -> bool {
        class.is_interface
            && known.kind == MemberKind::Method
            && self.is_subclass(class.name, &known.owner)
    }
}

fn erased_as_seen(member: &Member, bindings: &Bindings) -> Vec<Type> {
    let erase = |(generic, erased): (&Type, &Type)| match generic.substitute(bindings) {
        seen if member.type_parameters.is_empty()
            && !seen.erased().is(OBJECT)
            && seen != *generic =>
        {
            seen.erased()
        }
        _ => *erased,
    };
    member
        .parameters
        .iter()
        .zip(&member.erased_parameters)
        .map(erase)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_superclass_is_found_behind_many_paths_to_the_same_interfaces() {
        let mut declarations = vec![
            "class Base {}".to_owned(),
            "class Leaf extends Base implements A0 B0 {}".to_owned(),
            "interface A8 {}".to_owned(),
            "interface B8 {}".to_owned(),
        ];
        for level in 0..8 {
            let next = level + 1;
            for side in ["A", "B"] {
                declarations.push(format!(
                    "interface {side}{level} implements A{next} B{next} {{}}"
                ));
            }
        }
        let api = crate::testing::api(&Vec::from_iter(declarations.iter().map(String::as_str)));
        assert!(api.is_subclass("p.Leaf".into(), "p.Base"));
        assert!(!api.is_subclass("p.Base".into(), "p.Leaf"));
    }
}
