//! Builds an object from its recorded fields, through constructors, factories, builders and
//! setters.

use std::cmp::Reverse;
use std::sync::Arc;

use java::api::{Member, MemberKind, Name, Type, Visibility};
use model::sequence::Arg;

use super::draft::{Built, Draft};
use super::{Object, State, Value};

/// Each try may build all that the object holds, so more would take exponential time.
const MOST_MAKERS_TRIED: usize = 2;

type Field = (Name, Value);

/// Whether a method's name is one of these prefixes and the field's name, as `setName` is for
/// `name` or `_name`.
pub fn is_named_after(method: &str, prefixes: &[&str], field: &str) -> bool {
    let field = field.trim_start_matches('_');
    prefixes.iter().any(|prefix| {
        method
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.eq_ignore_ascii_case(field))
    })
}

impl Draft<'_> {
    pub(super) fn bean(
        &mut self,
        object: &Arc<Object>,
        fields: &[Field],
        wanted: Type,
    ) -> Built<usize> {
        let operations = self.operations;
        let class = match operations.api().class_of(object.ty) {
            Some(class) if operations.catalog.can_name(object.ty) => class,
            _ => return Err(format!("a test cannot name {}", object.ty)),
        };
        let callable = || {
            class
                .members
                .iter()
                .filter(|member| !member.has_receiver() && operations.can_call(member, None))
        };
        let is_maker = |member: &&Member| {
            member.kind == MemberKind::Constructor
                || (member.kind == MemberKind::Method && member.erased_result == object.ty)
        };
        let mut makers: Vec<(&'static Member, Vec<&Field>)> = callable()
            .filter(is_maker)
            .filter_map(|maker| Some((maker, self.fields_for(maker, fields)?)))
            .collect();
        makers.sort_by_key(|(maker, taken)| {
            (
                Reverse(maker.visibility),
                Reverse(taken.len()),
                maker.is_deprecated,
                maker.kind != MemberKind::Constructor,
            )
        });
        let mut why = None;
        // A builder sets what a maker would leave out.
        if makers.first().is_none_or(|(maker, taken)| {
            maker.visibility < Visibility::Public || taken.len() < fields.len()
        }) && let Some((start, finish)) = self.builder_of(object.ty)
        {
            match self.attempt(|draft| draft.through_builder(start, finish, fields)) {
                Ok(var) => return Ok(var),
                Err(failure) => why = Some(failure),
            }
        }
        for (maker, taken) in makers.into_iter().take(MOST_MAKERS_TRIED) {
            let built = self.attempt(|draft| {
                let var = draft.invoke(
                    maker,
                    None,
                    &taken.iter().map(|(_, value)| value).collect::<Vec<_>>(),
                    Some(wanted),
                )?;
                draft.bind(object, var);
                let rest = fields
                    .iter()
                    .filter(|(name, _)| taken.iter().all(|(other, _)| other != name));
                for field in rest {
                    draft.set(var, field)?;
                }
                Ok(var)
            });
            match built {
                Ok(var) => return Ok(var),
                Err(failure) => why = why.or(Some(failure)),
            }
        }
        Err(why.unwrap_or_else(|| {
            format!(
                "no constructor, factory or builder of {} takes its fields",
                object.ty.simple_name()
            )
        }))
    }

    fn admits(&self, parameter: Type, value: &Value) -> bool {
        match value.ty() {
            Some(ty) if parameter.is_reference() => {
                self.operations.catalog.is_assignable(ty, parameter)
            }
            Some(ty) => ty.unboxed() == parameter.primitive(),
            None => parameter.is_reference(),
        }
    }

    /// A field for each parameter: the one of its name, or else the first that is left of its type.
    fn fields_for<'f>(&self, maker: &Member, fields: &'f [Field]) -> Option<Vec<&'f Field>> {
        let declared = |name: Name| {
            let field = self.operations.field(Type::named(&maker.owner), &name);
            field.map(|field| field.erased_result)
        };
        let is_named = |field: &Field, parameter: &Name| is_named_after(parameter, &[""], &field.0);
        let mut taken: Vec<&Field> = Vec::new();
        for (position, parameter) in maker.erased_parameters.iter().enumerate() {
            let free = fields.iter().filter(|(name, value)| {
                taken.iter().all(|(other, _)| other != name) && self.admits(*parameter, value)
            });
            let by_name = free.clone().find(|field| {
                maker
                    .parameter_names
                    .get(position)
                    .is_some_and(|name| is_named(field, name))
            });
            let mut unclaimed = free.filter(|field| {
                !maker
                    .parameter_names
                    .iter()
                    .any(|name| is_named(field, name))
            });
            let field = by_name
                .or_else(|| unclaimed.find(|(name, _)| declared(*name) == Some(*parameter)))?;
            taken.push(field);
        }
        Some(taken)
    }

    /// What makes a builder for the class without arguments, and the builder's method that ends it.
    fn builder_of(&self, ty: Type) -> Option<(&'static Member, &'static Member)> {
        let api = self.operations.api();
        let statics = api
            .class_of(ty)?
            .members
            .iter()
            .filter(|member| member.is_static && member.kind == MemberKind::Method);
        let nested = api
            .class(format!("{ty}$Builder").as_str().into())
            .into_iter()
            .flat_map(|class| &class.members);
        let starts = statics.chain(
            nested.filter(|member| !member.has_receiver() && member.kind != MemberKind::Field),
        );
        starts
            .filter(|start| start.parameters.is_empty() && self.operations.can_call(start, None))
            .find_map(|start| {
                let builder = self.operations.call(start, &[], None).output;
                let finishes = self.operations.public_members(builder).into_iter();
                let mut finishes =
                    finishes.filter(|end| end.parameters.is_empty() && end.erased_result == ty);
                finishes
                    .find(|end| !end.is_deprecated && builder.erased() != ty)
                    .map(|finish| (start, finish))
            })
    }

    fn through_builder(
        &mut self,
        start: &'static Member,
        finish: &'static Member,
        fields: &[Field],
    ) -> Built<usize> {
        let builder = self.add(start, Vec::new(), None);
        fields
            .iter()
            .try_for_each(|field| self.set(builder, field))?;
        Ok(self.add(finish, vec![Arg::Var(builder)], None))
    }

    /// A field that nothing sets is left as it is: it may be a cache, and the replay will tell.
    fn set(&mut self, var: usize, (name, value): &Field) -> Built<()> {
        if *value == Value::Null {
            return Ok(());
        }
        let ty = self.sequence[var].op.output;
        let setters = self.methods_named(ty, &["set", "", "with"], name, 1);
        if let Some(setter) = setters.into_iter().find(|setter| self.takes(setter, value)) {
            return self.invoke(setter, Some(var), &[value], None).map(drop);
        }
        let visible = self.operations.catalog.members(ty);
        let is_field = |member: &&Member| member.kind == MemberKind::Field && member.name == *name;
        let field = visible.iter().map(|found| found.member).find(is_field);
        let field = field.filter(|field| self.operations.can_call(field, Some(ty)));
        if let Some(field) = field.filter(|field| !field.is_final) {
            let op = self.operations.write(field, ty);
            let arg = self.value(value, op.inputs[1])?;
            self.sequence.add(&op, [Arg::Var(var), arg]);
            return Ok(());
        }
        match value.object().map(|object| &object.state) {
            Some(State::Elements(size, elements))
                if !elements.is_empty() && *size <= elements.len() =>
            {
                self.add_elements(var, name, field, elements)
            }
            _ => Ok(()),
        }
    }

    /// Fills the collection of this name through an `add` method of its owner, or else through its
    /// getter or its `field`.
    fn add_elements(
        &mut self,
        var: usize,
        name: &str,
        field: Option<&'static Member>,
        elements: &[Value],
    ) -> Built<()> {
        let (operations, ty) = (self.operations, self.sequence[var].op.output);
        let singular = name.strip_suffix('s').unwrap_or(name);
        let adder = [singular, ""]
            .into_iter()
            .flat_map(|noun| self.methods_named(ty, &["add"], noun, 1))
            .find(|adder| elements.iter().all(|element| self.takes(adder, element)));
        let is_collection = |getter: &&Member| {
            operations
                .catalog
                .is_any(getter.erased_result, &["java.util.Collection"])
        };
        let getters = self.methods_named(ty, &["get", ""], name, 0);
        let getter = getters.into_iter().chain(field).find(is_collection);
        let (target, add) = match (
            adder,
            getter.zip(operations.find("java.util.Collection", "add", "")),
        ) {
            (Some(adder), _) => (var, adder),
            (None, Some((getter, add))) => (self.add(getter, vec![Arg::Var(var)], None), add),
            (None, None) => return Ok(()),
        };
        for element in elements {
            self.invoke(add, Some(target), &[element], None)?;
        }
        Ok(())
    }

    /// The public methods with so many parameters that are [named after](is_named_after) a field.
    fn methods_named(
        &self,
        ty: Type,
        prefixes: &[&str],
        field: &str,
        parameters: usize,
    ) -> Vec<&'static Member> {
        let mut methods = self.operations.public_members(ty);
        methods.retain(|member| {
            member.kind == MemberKind::Method
                && member.parameters.len() == parameters
                && is_named_after(&member.name, prefixes, field)
        });
        methods
    }

    fn takes(&self, method: &Member, value: &Value) -> bool {
        self.admits(method.erased_parameters[0], value)
    }
}
