//! The fields and parameters that annotations constrain, and the calls that give those fields their
//! values.

use std::rc::Rc;

use java::api::{Annotation, Class, Member, MemberKind, Name, Type};

use super::{Action, Catalog, Constrained, Constraint, Op};
use crate::cache::cached;

/// The name of the helper method that sets a field as a framework would.
pub const FIELD_SETTER: &str = "setField";

fn constraints<'a>(annotations: impl IntoIterator<Item = &'a Annotation>) -> Vec<Constraint> {
    annotations.into_iter().filter_map(Constraint::of).collect()
}

/// Whether the method is `setName`, `getName` or the like for the field `name`.
fn is_named_for(method: &Member, prefix: &str, field: &str) -> bool {
    method.kind == MemberKind::Method
        && method
            .name
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.eq_ignore_ascii_case(field))
}

impl Catalog<'_> {
    /// Those of the fields of a class and its superclasses. A builder has those of the class that
    /// it is nested in.
    pub fn constrained_fields(&self, class: Name) -> Rc<[Rc<Constrained>]> {
        cached(&self.constrained_fields, class, || {
            let mut constrained_fields = Vec::new();
            for owner in self.own_hierarchy(class) {
                let built = match owner.outer() {
                    Some(outer) if owner.name.ends_with("Builder") => self.api.class(outer),
                    _ => None,
                };
                for field in owner
                    .members
                    .iter()
                    .filter(|member| member.kind == MemberKind::Field && !member.is_static)
                {
                    let is_about = |member: &&Member| {
                        (member.kind == MemberKind::Field && member.name == field.name)
                            || ["get", "set"]
                                .iter()
                                .any(|prefix| is_named_for(member, prefix, &field.name))
                    };
                    let members = built.unwrap_or(owner).members.iter().filter(is_about);
                    let constraints = constraints(members.flat_map(|member| &member.annotations));
                    let constrained = Constrained {
                        member: field,
                        name: field.name,
                        ty: field.result,
                        constraints,
                    };
                    if !constrained.constraints.is_empty() {
                        constrained_fields.push(Rc::new(constrained));
                    }
                }
            }
            constrained_fields.into()
        })
    }

    pub(super) fn own_hierarchy(&self, class: Name) -> impl Iterator<Item = &'static Class> {
        self.api
            .hierarchy(Type::named(&class))
            .filter(|class| !class.is_jdk)
    }

    /// What is demanded of an input: by the field that it is for, or else by its own annotations.
    pub fn constrained_input(&self, op: &Op, position: usize) -> Option<Rc<Constrained>> {
        let member = op
            .member()
            .filter(|member| !member.owner.starts_with("java."))?;
        let of_input = |position: usize| {
            let index = position.checked_sub(usize::from(op.has_receiver()))?;
            let name = member.parameter_names.get(index).copied();
            let is_for = |constrained: &&Rc<Constrained>| match member.kind {
                MemberKind::Field => member.name == constrained.name,
                MemberKind::Constructor => name == Some(constrained.name),
                MemberKind::Method => {
                    op.has_receiver() && op.inputs.len() == 2 && sets(member, constrained)
                }
            };
            let class = op
                .receiver_type()
                .and_then(Type::class_name)
                .unwrap_or(member.owner);
            self.constrained_fields(class)
                .iter()
                .find(is_for)
                .cloned()
                .or_else(|| {
                    let constraints = constraints(member.parameter_annotations.get(index)?);
                    let constrained = Constrained {
                        member,
                        name: name.unwrap_or_default(),
                        ty: op.inputs[position],
                        constraints,
                    };
                    (!constrained.constraints.is_empty()).then(|| Rc::new(constrained))
                })
        };
        let all = cached(&self.constrained_inputs, op.id, || {
            (0..op.inputs.len()).map(of_input).collect()
        });
        all.get(position)?.clone()
    }

    /// A setter if there is one. Else the field itself, which takes reflection if it is private.
    pub fn writer(&self, receiver: Type, constrained: &Constrained) -> Op {
        let is_setter = |op: &&Op| {
            op.inputs.len() == 2 && op.member().is_some_and(|member| sets(member, constrained))
        };
        let setter = self.methods(receiver).iter().find(is_setter).cloned();
        setter.unwrap_or_else(|| self.field_write(receiver, constrained.member))
    }

    pub fn field_write(&self, receiver: Type, field: &'static Member) -> Op {
        self.intern(
            Action::WriteField(field),
            vec![receiver, self.field_type(receiver, field)],
            Type::void(),
        )
    }

    /// For a check alone: a test might not be able to spell it.
    pub fn field_read(&self, receiver: Type, field: &'static Member) -> Op {
        let read = Action::Call {
            member: field,
            type_arguments: Vec::new(),
        };
        self.intern(read, vec![receiver], self.field_type(receiver, field))
    }

    fn field_type(&self, receiver: Type, field: &Member) -> Type {
        let bindings = self
            .api
            .as_supertype(receiver, field.owner)
            .map(|owner| self.api.bindings(owner));
        let ty = field.result.substitute(&bindings.unwrap_or_default());
        if ty.has_variables() || ty.is_wildcard() {
            field.erased_result
        } else {
            ty
        }
    }

    /// The field of this name in the class or above it, whatever its visibility.
    pub fn field_named(&self, class: Name, name: &str) -> Option<&'static Member> {
        let mut members = self.own_hierarchy(class).flat_map(|class| &class.members);
        members.find(|member| {
            member.kind == MemberKind::Field && !member.is_static && member.name == name
        })
    }

    /// The method that a framework calls once it has set the fields.
    pub fn initialiser(&self, class: Name) -> Option<&'static Member> {
        cached(&self.initialisers, class, || {
            self.own_hierarchy(class)
                .flat_map(|class| &class.members)
                .find(|member| member.is_annotated("PostConstruct"))
        })
    }
}

fn sets(method: &Member, constrained: &Constrained) -> bool {
    ["set", ""]
        .iter()
        .any(|prefix| is_named_for(method, prefix, &constrained.name))
        && method.erased_parameters == [constrained.member.erased_result]
}
