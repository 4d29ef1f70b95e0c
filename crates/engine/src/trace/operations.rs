//! Operations for recorded calls. The search chooses types and then values; here the values decide
//! the types.

use java::api::{Api, Bindings, Member, MemberKind, Primitive, Shape, Type, Visibility};
use model::sequence::{Action, Arg, Catalog, Literal, Op, Sequence};

/// For the tests of one package.
pub struct Operations<'a> {
    pub catalog: &'a Catalog<'a>,
    /// Numbers the operations, so that those of several packages can share an executor.
    pub registry: &'a Catalog<'a>,
}

pub fn type_of(arg: &Arg, sequence: &Sequence) -> Option<Type> {
    match arg {
        Arg::Literal(literal) => literal.static_type(),
        Arg::Var(var) => Some(sequence[*var].op.output),
    }
}

impl<'a> Operations<'a> {
    pub fn new(catalog: &'a Catalog<'a>, registry: &'a Catalog<'a>) -> Self {
        Self { catalog, registry }
    }

    pub fn api(&self) -> &'a Api {
        self.catalog.api
    }

    /// The member of this name whose descriptor starts so.
    pub fn find(&self, class: &str, name: &str, descriptor: &str) -> Option<&'static Member> {
        let mut members = self.api().class(class.into())?.members.iter();
        members.find(|member| {
            member.name == name && member.descriptor.starts_with(descriptor) && !member.is_synthetic
        })
    }

    /// The field that the class declares or inherits, whatever its visibility.
    pub fn field(&self, class: Type, name: &str) -> Option<&'static Member> {
        let mut members = self.api().hierarchy(class).flat_map(|class| &class.members);
        members.find(|member| member.kind == MemberKind::Field && member.name == name)
    }

    pub fn can_call(&self, member: &Member, receiver: Option<Type>) -> bool {
        self.catalog.scope.can_call(member)
            && !self.catalog.policy.omits(self.api(), member, receiver)
            && (receiver.is_some() || self.catalog.can_name(Type::named(&member.owner)))
    }

    /// The public instance members of a type.
    pub fn public_members(&self, ty: Type) -> Vec<&'static Member> {
        let members = self.catalog.members(ty);
        let members = members.iter().map(|found| found.member);
        members
            .filter(|member| {
                member.visibility == Visibility::Public && self.can_call(member, Some(ty))
            })
            .collect()
    }

    /// The declaration through which a variable of this type reaches the method.
    pub fn seen_on(&self, ty: Type, method: &'static Member) -> Option<&'static Member> {
        let overridden = self.catalog.members(Type::named(&method.owner));
        let overridden = overridden
            .iter()
            .find(|found| found.member.key() == method.key());
        let is_same = |other: &'static Member| {
            (other.name, other.kind, &other.erased_parameters)
                == (method.name, method.kind, &method.erased_parameters)
                || overridden.is_some_and(|found| {
                    found
                        .overrides
                        .iter()
                        .any(|above| above.key() == other.key())
                })
        };
        let members = self.catalog.members(ty);
        members
            .iter()
            .map(|found| found.member)
            .find(|member| is_same(member) && self.can_call(member, Some(ty)))
    }

    fn of_receiver(&self, member: &Member, receiver: Option<Type>) -> Bindings {
        let owner = receiver.and_then(|receiver| self.api().as_supertype(receiver, member.owner));
        let mut bindings = owner
            .map(|owner| self.api().bindings(owner))
            .unwrap_or_default();
        bindings.retain(|(name, _)| member.type_parameters.iter().all(|own| own.name != *name));
        bindings
    }

    /// As far as the receiver decides them. One that is a variable is its erasure.
    pub fn parameters(&self, member: &Member, receiver: Option<Type>) -> Vec<Type> {
        let bindings = self.of_receiver(member, receiver);
        let seen =
            |(generic, erased): (&Type, &Type)| match generic.substitute(&bindings).upper_bound() {
                open if open.has_variables() && open.class_name().is_none() => *erased,
                known => known,
            };
        member
            .parameters
            .iter()
            .zip(&member.erased_parameters)
            .map(seen)
            .collect()
    }

    /// `given` are the types of the inputs, the receiver first. `wanted` decides what they leave
    /// open.
    pub fn call(
        &self,
        member: &'static Member,
        given: &[Option<Type>],
        wanted: Option<Type>,
    ) -> Op {
        let api = self.api();
        let receiver = if member.has_receiver() {
            given.first().copied().flatten()
        } else {
            None
        };
        let made = if member.kind == MemberKind::Constructor {
            api.class(member.owner)
        } else {
            None
        };
        let result = made.map_or(member.result, |class| class.own_type());
        let mut bindings = self.of_receiver(member, receiver);
        if let Some(wanted) = wanted.filter(|wanted| !wanted.has_variables()) {
            api.infer(result, wanted, &mut bindings);
        }
        for (parameter, given) in member
            .parameters
            .iter()
            .zip(&given[usize::from(member.has_receiver())..])
        {
            let Some(given) = given.map(|ty| ty.primitive().map_or(ty, Primitive::boxed)) else {
                continue;
            };
            let seen = parameter
                .class_name()
                .and_then(|class| api.as_supertype(given, class));
            api.infer(*parameter, seen.unwrap_or(given), &mut bindings);
        }
        for variable in made
            .iter()
            .flat_map(|class| &class.type_parameters)
            .chain(&member.type_parameters)
        {
            if bindings.iter().all(|(name, _)| *name != variable.name) {
                let bound = variable
                    .bounds
                    .first()
                    .map_or(Type::object(), |bound| bound.erased());
                bindings.push((variable.name, bound));
            }
        }
        let parameters = member
            .parameters
            .iter()
            .map(|parameter| parameter.substitute(&bindings).upper_bound());
        let inputs: Vec<Type> = receiver.into_iter().chain(parameters).collect();
        let is_captured = |part: Type| {
            matches!(part.shape(), Shape::Variable(_)) && part.substitute(&bindings).is_wildcard()
        };
        let nests_capture = result
            .arguments()
            .iter()
            .flat_map(|part| part.parts())
            .any(|inner| inner.any(&is_captured));
        let output = self.catalog.declarable(if nests_capture {
            result.erased()
        } else {
            result.substitute(&bindings)
        });
        let type_arguments = member.type_arguments(&bindings);
        self.registry.intern(
            Action::Call {
                member,
                type_arguments,
            },
            inputs,
            output,
        )
    }

    pub fn write(&self, field: &'static Member, receiver: Type) -> Op {
        let value = self.call(field, &[Some(receiver)], None).output;
        self.registry.intern(
            Action::WriteField(field),
            vec![receiver, value],
            Type::void(),
        )
    }

    /// Appends a cast to the nearest class to `ty` that a test can name.
    pub fn cast(&self, var: usize, ty: Type, sequence: &mut Sequence) -> usize {
        let cast = self.registry.cast(
            sequence[var].op.output,
            self.catalog.declarable(ty.erased()),
        );
        sequence.add(&cast, [Arg::Var(var)])
    }

    /// Appends the read of an array's element.
    pub fn element(&self, array: usize, position: Literal, sequence: &mut Sequence) -> usize {
        let read = self.registry.element(sequence[array].op.output, false);
        sequence.add(&read, [Arg::Var(array), Arg::Literal(position)])
    }

    /// Appends a call, with the types that its inputs have.
    pub fn add(
        &self,
        member: &'static Member,
        inputs: Vec<Arg>,
        wanted: Option<Type>,
        to: &mut Sequence,
    ) -> usize {
        let given: Vec<Option<Type>> = inputs.iter().map(|input| type_of(input, to)).collect();
        to.add(&self.call(member, &given, wanted), inputs)
    }
}
