//! Makes operations from members, once each, for one subject's tests.

use std::cell::{Cell, OnceCell};
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use java::api::{
    Api, Bindings, Class, Inherited, Member, MemberKind, Name, Nesting, OBJECT, Shape, Site, Type,
};
use rustc_hash::FxHashMap;

use super::constraint::{Constrained, ConstrainedInputs};
use super::instantiate::Instantiator;
use super::{Action, Arg, Literal, Op, Operation, Policy, Reply, Scope, Sequence};
use crate::cache::{Cache, cached};

/// Keeps `List<List<List<...>>>` from growing without end.
const DEEPEST_TYPE: usize = 3;

/// No test should call these, whichever class declares them.
const NEVER_CALLED: &[&str] = &["wait", "notify", "notifyAll", "getClass", "finalize"];

/// Tells operations apart: the kind of action, what it is about, the inputs, and the output.
type Key = (Discriminant<Action>, [usize; 3], Vec<Type>, Type);

pub struct Catalog<'a> {
    pub api: &'a Api,
    pub scope: Scope,
    pub policy: &'a Policy,
    count: Cell<usize>,
    operations: Cache<Key, Op>,
    members: Cache<Type, Rc<[Inherited]>>,
    methods: Cache<Type, Rc<[Op]>>,
    methods_by_name: Cache<Type, Rc<FxHashMap<&'static str, Vec<Op>>>>,
    invariants: Cache<Type, Rc<[Op]>>,
    assignable: Cache<(Type, Type), bool>,
    subclasses: Cache<(Name, &'static str), bool>,
    pub(super) mocked: Cache<Name, bool>,
    pub(super) mockable: Cache<Name, bool>,
    pub(super) sites: Cache<Name, Rc<[&'static Site]>>,
    pub(super) stoppers: Cache<Type, Option<&'static Member>>,
    pub(super) has_fixtures: OnceCell<bool>,
    pub(super) has_folders: OnceCell<bool>,
    pub(super) called: Cache<Type, Rc<[&'static Member]>>,
    pub(super) constrained_fields: Cache<Name, Rc<[Rc<Constrained>]>>,
    pub(super) constrained_inputs: Cache<usize, ConstrainedInputs>,
    pub(super) initialisers: Cache<Name, Option<&'static Member>>,
}

impl<'a> Catalog<'a> {
    pub fn new(api: &'a Api, scope: Scope, policy: &'a Policy) -> Self {
        Self {
            api,
            scope,
            policy,
            count: Cell::new(0),
            operations: Cache::default(),
            members: Cache::default(),
            methods: Cache::default(),
            methods_by_name: Cache::default(),
            invariants: Cache::default(),
            assignable: Cache::default(),
            subclasses: Cache::default(),
            mocked: Cache::default(),
            mockable: Cache::default(),
            sites: Cache::default(),
            stoppers: Cache::default(),
            has_fixtures: OnceCell::new(),
            has_folders: OnceCell::new(),
            called: Cache::default(),
            constrained_fields: Cache::default(),
            constrained_inputs: Cache::default(),
            initialisers: Cache::default(),
        }
    }

    fn instantiator(&self) -> Instantiator<'a> {
        Instantiator {
            api: self.api,
            scope: self.scope,
        }
    }

    pub fn concrete(&self, wanted: Type) -> Option<Type> {
        self.instantiator().concrete(wanted)
    }

    pub fn declarable(&self, ty: Type) -> Type {
        self.instantiator().declarable(ty)
    }

    pub fn treatment(&self, exception: Name, sequence: &Sequence) -> Option<super::Treatment> {
        self.policy.treatments.of(self.api, exception, sequence)
    }

    pub fn can_name(&self, ty: Type) -> bool {
        self.scope.can_name(self.api, ty)
    }

    pub fn is_assignable(&self, from: Type, to: Type) -> bool {
        from == to
            || cached(&self.assignable, (from, to), || {
                self.api.is_assignable(from, to)
            })
    }

    pub fn is_subclass(&self, class: Name, of: &'static str) -> bool {
        cached(&self.subclasses, (class, of), || {
            self.api.is_subclass(class, of)
        })
    }

    /// Whether the type is of one of these classes.
    pub fn is_any(&self, ty: Type, classes: &[&'static str]) -> bool {
        ty.class_name()
            .is_some_and(|name| classes.iter().any(|class| self.is_subclass(name, class)))
    }

    /// Whether the argument can be passed for a parameter of this type.
    pub fn accepts(&self, wanted: Type, arg: &Arg, sequence: &Sequence) -> bool {
        let given = match arg {
            Arg::Literal(Literal::Null) => return wanted.is_reference(),
            Arg::Literal(literal) => literal.static_type().unwrap_or(wanted),
            Arg::Var(index) => sequence[*index].op.output,
        };
        given == wanted
            || self.is_assignable(
                given
                    .primitive()
                    .map_or(given, |primitive| primitive.boxed()),
                wanted,
            )
    }

    /// Whether the operation is the constructor of an inner class, which takes the outer instance
    /// first.
    pub fn constructs_inner(&self, op: &Op) -> bool {
        let class = op.member().and_then(|member| self.constructed_by(member));
        class.is_some_and(|class| matches!(class.nesting, Nesting::Inner(_)))
    }

    /// The member's class, if the member is a constructor.
    pub fn constructed_by(&self, member: &Member) -> Option<&'static Class> {
        if member.kind != MemberKind::Constructor {
            return None;
        }
        self.api.class(member.owner)
    }

    /// A new operation, even if there is one like it.
    pub fn define(&self, action: Action, inputs: Vec<Type>, output: Type) -> Op {
        let tear_down = match action {
            Action::Call { member, .. } => self.tear_down_of(member, output),
            _ => None,
        };
        Rc::new(Operation {
            tear_down,
            id: self.count.replace(self.count.get() + 1),
            action,
            inputs,
            output,
        })
    }

    pub fn intern(&self, action: Action, inputs: Vec<Type>, output: Type) -> Op {
        let about = match &action {
            Action::Call { member, .. } | Action::WriteField(member) => [member.key(), 0, 0],
            // `int.class` and `Integer.class` have one type.
            Action::ClassLiteral(of) => [usize::from(of.is_reference()), 0, 0],
            Action::Answer(call, reply) => {
                let reply = match reply {
                    Reply::Returns(_) => 0,
                    Reply::Throws => 1,
                    Reply::Echoes(position) => 2 + position,
                };
                [call.member.key(), call.keys as usize, reply]
            }
            Action::Calls(call) => [call.member.key(), call.keys as usize, 0],
            Action::Argument(call, position) => [call.member.key(), 0, *position],
            Action::Fixture(fixture) => [*fixture as usize, 0, 0],
            Action::Sample(sample) => [sample.digest() as usize, 0, 0],
            Action::Stub(_) => return self.define(action, inputs, output),
            _ => [0; 3],
        };
        let key = (discriminant(&action), about, inputs.clone(), output);
        cached(&self.operations, key, || {
            self.define(action, inputs, output)
        })
    }

    /// A static member with the types that it declares, whether or not a test could name it.
    pub fn as_declared(&self, member: &'static Member) -> Op {
        self.intern(
            Action::Call {
                member,
                type_arguments: Vec::new(),
            },
            member.parameters.clone(),
            member.result,
        )
    }

    pub fn array(&self, component: Type) -> Op {
        self.intern(Action::Array, vec![component], component.array())
    }

    pub fn class_literal(&self, of: Type) -> Op {
        let argument = of
            .primitive()
            .map_or(of.erased(), |primitive| primitive.boxed());
        let output = Type::class("java.lang.Class".into(), vec![argument]);
        self.intern(Action::ClassLiteral(of.erased()), Vec::new(), output)
    }

    pub fn look(&self, ty: Type) -> Op {
        self.intern(Action::Look, vec![ty], ty)
    }

    pub fn serial_copy(&self, ty: Type) -> Op {
        self.intern(Action::SerialCopy, vec![ty], Type::object())
    }

    pub fn cast(&self, from: Type, to: Type) -> Op {
        self.intern(Action::Cast, vec![from], to)
    }

    pub fn element(&self, array: Type, writes: bool) -> Op {
        let component = array.component().unwrap_or(array);
        let index = java::api::Primitive::Int.into();
        if writes {
            self.intern(Action::Element, vec![array, index, component], Type::void())
        } else {
            self.intern(Action::Element, vec![array, index], component)
        }
    }

    /// A call that somebody has written, and that is taken to compile. All its type variables are
    /// in `bindings`.
    pub fn as_written(
        &self,
        member: &'static Member,
        receiver: Option<Type>,
        bindings: &Bindings,
    ) -> Option<Op> {
        if !self.scope.can_call(member) || self.policy.omits(self.api, member, receiver) {
            return None;
        }
        let parameters = member
            .parameters
            .iter()
            .map(|parameter| parameter.substitute(bindings).upper_bound());
        let constructed = self.constructed_by(member);
        let output = constructed
            .map_or(member.result, |class| class.own_type())
            .substitute(bindings);
        // A wildcard says less than the bound of the variable that it stands for.
        let output = if self.is_assignable(output.upper_bound().erased(), member.erased_result)
            || constructed.is_some()
        {
            output
        } else {
            member.erased_result
        };
        let type_arguments = member.type_arguments(bindings);
        Some(self.intern(
            Action::Call {
                member,
                type_arguments,
            },
            receiver.into_iter().chain(parameters).collect(),
            self.declarable(output),
        ))
    }

    pub fn members(&self, ty: Type) -> Rc<[Inherited]> {
        cached(&self.members, ty, || self.api.instance_members(ty).into())
    }

    /// All that a test can do with a receiver of this type.
    pub fn methods(&self, receiver: Type) -> Rc<[Op]> {
        cached(&self.methods, receiver, || {
            let mut operations = Vec::new();
            for Inherited { member, owner, .. } in self.members(receiver).iter() {
                let is_objects_own = member.owner == OBJECT
                    && !["equals", "hashCode", "toString"].contains(&&*member.name);
                // What it writes differs from JVM to JVM.
                let is_trace =
                    member.owner == "java.lang.Throwable" && member.name.ends_with("StackTrace");
                if is_objects_own || is_trace || NEVER_CALLED.contains(&&*member.name) {
                    continue;
                }
                let read = self.call_on(receiver, member, *owner);
                if let Some(read) = &read
                    && member.kind == MemberKind::Field
                    && !member.is_final
                    && !member.result.has_variables()
                {
                    operations.push(self.intern(
                        Action::WriteField(member),
                        vec![receiver, read.output],
                        Type::void(),
                    ));
                }
                operations.extend(read);
            }
            operations.into()
        })
    }

    /// The method of that name that takes these arguments after the receiver.
    pub fn method(
        &self,
        receiver: Type,
        name: &str,
        args: &[Arg],
        sequence: &Sequence,
    ) -> Option<Op> {
        let takes_args = |op: &&Op| {
            let mut pairs = op.parameters().iter().zip(args);
            op.parameters().len() == args.len()
                && pairs.all(|(wanted, arg)| self.accepts(*wanted, arg, sequence))
        };
        let by_name = cached(&self.methods_by_name, receiver, || {
            let mut by_name = FxHashMap::<_, Vec<Op>>::default();
            for op in self.methods(receiver).iter() {
                if op
                    .member()
                    .is_some_and(|member| member.kind == MemberKind::Method)
                {
                    by_name.entry(op.name()).or_default().push(op.clone());
                }
            }
            Rc::new(by_name)
        });
        by_name.get(name)?.iter().find(takes_args).cloned()
    }

    /// The static method or the constructor of a class, by its name and the start of its descriptor.
    pub fn member_of(&self, class: &str, name: &str, descriptor: &str) -> Option<Op> {
        let is_it =
            |member: &&Member| member.name == name && member.descriptor.starts_with(descriptor);
        self.declared(
            self.api.class(class.into())?.members.iter().find(is_it)?,
            None,
            0,
        )
    }

    /// The `@CheckRep` methods of a receiver of this type.
    pub fn invariants(&self, receiver: Type) -> Rc<[Op]> {
        let is_check =
            |op: &&Op| op.inputs.len() == 1 && op.member().is_some_and(Member::checks_invariant);
        cached(&self.invariants, receiver, || {
            self.methods(receiver)
                .iter()
                .filter(is_check)
                .cloned()
                .collect()
        })
    }

    /// A member used on its own class. Its type variables are chosen to give `wanted`, if they can
    /// be.
    pub fn declared(
        &self,
        member: &'static Member,
        wanted: Option<Type>,
        variant: usize,
    ) -> Option<Op> {
        let class = self
            .api
            .class(member.owner)
            .filter(|class| self.scope.can_name_class(self.api, class))?;
        if member.kind == MemberKind::Constructor && class.is_abstract {
            return None;
        }
        let mut bindings = Bindings::new();
        if let Some(wanted) = wanted {
            let result = if member.kind == MemberKind::Constructor {
                class.own_type()
            } else {
                member.result
            };
            self.api.infer(result, wanted, &mut bindings);
        }
        if !member.is_static {
            self.instantiator()
                .complete(&class.type_parameters, &mut bindings, variant)?;
        }
        let own_type = class.own_type().substitute(&bindings);
        let op = self.call_with(
            member,
            member.has_receiver().then_some(own_type),
            own_type,
            bindings,
            variant,
        )?;
        wanted
            .is_none_or(|wanted| self.is_assignable(op.output, wanted))
            .then_some(op)
    }

    /// `owner` is the declaring class as the receiver sees it. The member's own type variables hide
    /// those of that class.
    fn call_on(&self, receiver: Type, member: &'static Member, owner: Type) -> Option<Op> {
        let mut bindings = self.api.bindings(owner);
        bindings.retain(|(name, _)| member.type_parameters.iter().all(|own| own.name != *name));
        self.call_with(member, Some(receiver), Type::void(), bindings, 0)
    }

    fn call_with(
        &self,
        member: &'static Member,
        receiver: Option<Type>,
        constructed: Type,
        mut bindings: Bindings,
        variant: usize,
    ) -> Option<Op> {
        if !self.scope.can_call(member) || self.policy.omits(self.api, member, receiver) {
            return None;
        }
        self.instantiator()
            .complete(&member.type_parameters, &mut bindings, variant)?;
        let is_captured = |part: Type| {
            matches!(part.shape(), Shape::Variable(_)) && part.substitute(&bindings).is_wildcard()
        };
        // Nothing but null fits a parameter whose type depends on a wildcard.
        if member
            .parameters
            .iter()
            .any(|parameter| parameter.any(&is_captured))
        {
            return None;
        }
        let parameters = member
            .parameters
            .iter()
            .map(|parameter| parameter.substitute(&bindings));
        let inputs: Vec<Type> = receiver.into_iter().chain(parameters).collect();
        let holds_captured = |part: &Type| part.parts().iter().any(|inner| inner.any(&is_captured));
        let output = if member.kind == MemberKind::Constructor {
            constructed
        } else if member.result.arguments().iter().any(holds_captured) {
            self.declarable(member.erased_result)
        } else {
            self.declarable(member.result.substitute(&bindings))
        };
        if !inputs
            .iter()
            .chain([&output])
            .all(|ty| self.can_name(*ty) && ty.depth() <= DEEPEST_TYPE)
        {
            return None;
        }
        let type_arguments = member.type_arguments(&bindings);
        Some(self.intern(
            Action::Call {
                member,
                type_arguments,
            },
            inputs,
            output,
        ))
    }
}
