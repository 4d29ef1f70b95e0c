//! Chooses types for type variables, and the types that a test declares its variables with.

use java::api::{Api, Bindings, STRING, Shape, Type, TypeParameter};

use super::Scope;

/// Tried in this order, since literals of the first two read best.
const USUAL_TYPES: &[&str] = &[
    STRING,
    "java.lang.Integer",
    "java.lang.IllegalStateException",
    "java.util.concurrent.TimeUnit",
];

const MOST_SUBTYPES_TRIED: usize = 40;

#[derive(Clone, Copy)]
pub struct Instantiator<'a> {
    pub api: &'a Api,
    pub scope: Scope,
}

impl Instantiator<'_> {
    /// Binds each parameter that is still free, and checks all bounds. `skip` passes over usual
    /// types.
    pub fn complete(
        self,
        parameters: &[TypeParameter],
        bindings: &mut Bindings,
        skip: usize,
    ) -> Option<()> {
        // A bound may name a later parameter, so those whose bounds are closed go first.
        let mut pending: Vec<&TypeParameter> = parameters.iter().collect();
        pending.sort_by_key(|parameter| parameter.bounds.iter().any(|bound| bound.has_variables()));
        for parameter in pending {
            if !bindings.iter().any(|(name, _)| *name == parameter.name) {
                let choice = self.choose(parameter, bindings, skip)?;
                bindings.push((parameter.name, choice));
            }
        }
        for parameter in parameters {
            if !self.meets_bounds(parameter, bindings) {
                return None;
            }
        }
        Some(())
    }

    fn choose(self, parameter: &TypeParameter, bindings: &Bindings, skip: usize) -> Option<Type> {
        let fits = |candidate: &Type| {
            let trial = [bindings.as_slice(), &[(parameter.name, *candidate)]].concat();
            self.scope.can_name(self.api, *candidate) && self.meets_bounds(parameter, &trial)
        };
        let usual = USUAL_TYPES
            .iter()
            .cycle()
            .skip(skip)
            .take(USUAL_TYPES.len())
            .map(|name| Type::named(name));
        let bound = parameter
            .bounds
            .first()
            .map_or(Type::object(), |bound| bound.substitute(bindings));
        let subtypes = || {
            let names = bound
                .class_name()
                .into_iter()
                .flat_map(|name| self.api.index.subtypes(name, MOST_SUBTYPES_TRIED));
            let classes = names
                .filter_map(|name| self.api.class(name))
                .filter(|class| !class.is_abstract);
            classes.map(|class| {
                Type::class(
                    class.name,
                    vec![Type::named(STRING); class.type_parameters.len()],
                )
            })
        };
        usual
            .chain([bound.upper_bound()])
            .find(fits)
            .or_else(|| subtypes().find(fits))
    }

    fn meets_bounds(self, parameter: &TypeParameter, bindings: &Bindings) -> bool {
        let value = Type::from(Shape::Variable(parameter.name)).substitute(bindings);
        let meets = |bound: &Type| {
            self.api
                .is_assignable(value, bound.substitute(bindings).upper_bound())
        };
        parameter.bounds.iter().all(meets)
    }

    /// A type without wildcards among its arguments that is assignable to `wanted`.
    pub fn concrete(self, wanted: Type) -> Option<Type> {
        let Some(class) = self.api.class_of(wanted) else {
            return Some(wanted);
        };
        let mut bindings = Bindings::new();
        self.api.infer(class.own_type(), wanted, &mut bindings);
        self.complete(&class.type_parameters, &mut bindings, 0)?;
        Some(class.own_type().substitute(&bindings))
    }

    /// The most exact type that a test can declare for a value of type `ty`.
    pub fn declarable(self, ty: Type) -> Type {
        match ty.upper_bound().shape() {
            Shape::Array(component) => self.declarable(*component).array(),
            Shape::Class(..) => {
                let nameable = |supertype: &Type| self.scope.can_name(self.api, supertype.erased());
                let supertypes = self.api.supertypes(ty.upper_bound());
                supertypes
                    .into_iter()
                    .find(nameable)
                    .map_or(Type::object(), |found| self.with_nameable_arguments(found))
            }
            Shape::Variable(_) => Type::object(),
            _ => ty,
        }
    }

    fn with_nameable_arguments(self, ty: Type) -> Type {
        let nameable = |(_, argument): (_, Type)| {
            if self.scope.can_name(self.api, argument) {
                argument
            } else {
                Type::wildcard()
            }
        };
        ty.class_name().map_or(ty, |name| {
            Type::class(
                name,
                self.api.bindings(ty).into_iter().map(nameable).collect(),
            )
        })
    }
}
