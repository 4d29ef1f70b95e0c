//! Binds the type variables of a call, as javac would.

use java::api::{Bindings, Member, MemberKind, Shape, Type, TypeParameter, simple_name};
use model::sequence::{Action, Arg, Op};
use tree_sitter::Node;

use super::interpreter::{Interpreter, Read};
use super::syntax::parts;

impl<'s> Interpreter<'_, 's> {
    /// Those in `<String>of()` or `new ArrayList<String>()`.
    pub fn written_type_arguments(&self, call: Node, member: &Member) -> Bindings {
        let written = match member.kind {
            MemberKind::Constructor => call
                .child_by_field_name("type")
                .and_then(|ty| self.name_and_arguments(ty).ok())
                .map(|(_, types)| types),
            _ => call.child_by_field_name("type_arguments").map(|list| {
                parts(list)
                    .into_iter()
                    .filter_map(|ty| self.ty(ty).ok())
                    .collect()
            }),
        };
        let class = self.catalog.constructed_by(member);
        let variables = class.map_or(&member.type_parameters, |class| &class.type_parameters);
        variables
            .iter()
            .rev()
            .map(|variable| variable.name)
            .zip(written.unwrap_or_default().into_iter().rev())
            .collect()
    }

    /// The type variables that a call of the member has to bind.
    pub fn own_variables<'m>(&self, member: &'m Member) -> impl Iterator<Item = &'m TypeParameter> {
        let class = self.catalog.constructed_by(member);
        class
            .into_iter()
            .flat_map(|class| &class.type_parameters)
            .chain(&member.type_parameters)
    }

    pub fn receiver_bindings(&self, member: &Member, receiver: Option<Type>) -> Bindings {
        if !member.has_receiver() {
            return Bindings::new();
        }
        let owner = receiver.and_then(|ty| self.catalog.api.as_supertype(ty, member.owner));
        let mut bindings = owner
            .map(|owner| self.catalog.api.bindings(owner))
            .unwrap_or_default();
        bindings.retain(|(name, _)| member.type_parameters.iter().all(|own| own.name != *name));
        bindings
    }

    /// A variable that nothing has bound becomes its bound.
    pub fn operation(
        &self,
        at: Node,
        member: &'static Member,
        receiver: Option<Type>,
        own: Bindings,
    ) -> Read<Op> {
        let receiver = match receiver {
            Some(ty) if member.has_receiver() => Some(ty.boxed()),
            _ => None,
        };
        let mut bindings = [self.receiver_bindings(member, receiver), own].concat();
        for variable in self.own_variables(member) {
            if bindings.iter().all(|(name, _)| *name != variable.name) {
                bindings.push((variable.name, variable.erasure()));
            }
        }
        if bindings.iter().any(|(_, ty)| ty.is_oversized()) {
            return Err(self.oversized_type(at));
        }
        if !member.has_receiver() {
            self.nameable(at, Type::named(&member.owner))?;
        }
        let why = || {
            self.skip(
                at,
                format!("a test may not use {}#{member}", simple_name(&member.owner)),
            )
        };
        self.catalog
            .as_written(member, receiver, &bindings)
            .ok_or_else(why)
    }

    /// Gives a generic call whose result is still unused the type arguments that its place asks
    /// for.
    pub fn retarget(&mut self, var: usize, wanted: Type) {
        let sequence = &self.reading.sequence;
        let op = sequence[var].op.clone();
        let Action::Call { member, .. } = op.action else {
            return;
        };
        let is_used = || {
            sequence[var..]
                .iter()
                .any(|user| user.vars().any(|used| used == var))
        };
        if self.own_variables(member).next().is_none()
            || self.catalog.is_assignable(op.output, wanted)
            || is_used()
        {
            return;
        }
        let class = self.catalog.constructed_by(member);
        let mut bindings = Bindings::new();
        self.catalog.api.infer(
            class.map_or(member.result, |class| class.own_type()),
            wanted,
            &mut bindings,
        );
        let mut from_inputs = Bindings::new();
        for (pattern, ty) in member.parameters.iter().zip(op.parameters()) {
            self.infer(*pattern, *ty, &mut from_inputs);
        }
        from_inputs.retain(|(name, _)| bindings.iter().all(|(bound, _)| bound != name));
        bindings.extend(from_inputs);
        bindings.retain(|(name, ty)| {
            self.own_variables(member).any(|own| own.name == *name)
                && !matches!(ty.shape(), Shape::Variable(_))
        });
        let receiver = op.receiver_type();
        let Ok(new) = self.operation(self.frame.class.node, member, receiver, bindings) else {
            return;
        };
        self.reading.sequence[var].op = new.clone();
        // The array that holds spread arguments follows the new type.
        let statement = &self.reading.sequence[var];
        if member.is_varargs
            && let Some(last) = new.inputs.len().checked_sub(1)
            && let Some(array) = statement.args.get(last).and_then(Arg::var)
            && let Some(component) = new.inputs[last].component()
            && self.reading.sequence[array].op.is_array()
        {
            self.reading.sequence[array].op = self.catalog.array(component);
        }
    }
}
