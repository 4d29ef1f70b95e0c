//! Appends recorded calls to a sequence, each after the statements that make its inputs.

use std::cell::Cell;
use std::sync::Arc;

use java::api::{Member, Primitive, STRING, Type, local_name};
use model::sequence::{Arg, Literal, Sequence};
use rustc_hash::FxHashMap;

use super::operations::type_of;
use super::{Call, History, Id, Object, Operations, State, Value};

/// Leaves room for the statements that observe.
const MOST_STATEMENTS: usize = 170;
/// Twice the most that the recorder describes. References within a line can lead deeper.
const DEEPEST_OBJECT: usize = 60;
/// Each way to make an object builds all that it holds, so a failure deep down is met over and
/// over.
const MOST_OBJECTS_TRIED: usize = 2000;
/// Stands in for a secret. The test is kept only if the recorded results still hold.
const PLACEHOLDER: &str = "redacted";

/// The error says why something cannot be rebuilt, as a clause.
pub type Built<T> = Result<T, String>;

/// A sequence in the making, and the recorded objects that its variables stand for.
#[derive(Clone)]
pub(super) struct Draft<'d> {
    pub operations: &'d Operations<'d>,
    pub sequence: Sequence,
    history: &'d History<'d>,
    /// The call in hand, whose line has the objects that a `Ref` names.
    call: &'d Call,
    /// With the description that it was built from, unless a call gave it.
    bound: FxHashMap<Id, (usize, Option<Arc<Object>>)>,
    /// The variable of a collection that holds the object, and its position or key there.
    offered: FxHashMap<Id, (usize, Value)>,
    unfinished: Vec<Id>,
    /// The objects that were begun, in attempts that failed too.
    tried: &'d Cell<usize>,
}

impl<'d> Draft<'d> {
    pub fn new(
        operations: &'d Operations<'d>,
        history: &'d History<'d>,
        call: &'d Call,
        tried: &'d Cell<usize>,
    ) -> Self {
        Self {
            operations,
            history,
            call,
            sequence: Sequence::default(),
            bound: FxHashMap::default(),
            offered: FxHashMap::default(),
            unfinished: Vec::new(),
            tried,
        }
    }

    pub fn is_full(&self) -> bool {
        self.sequence.len() > MOST_STATEMENTS
    }

    /// Keeps what `build` has added only if it succeeds.
    pub fn attempt<T>(&mut self, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        let before = self.clone();
        build(self).inspect_err(|_| *self = before)
    }

    pub fn bind(&mut self, object: &Arc<Object>, var: usize) {
        self.bound.insert(object.id, (var, Some(object.clone())));
    }

    pub fn add(
        &mut self,
        member: &'static Member,
        inputs: Vec<Arg>,
        wanted: Option<Type>,
    ) -> usize {
        self.operations
            .add(member, inputs, wanted, &mut self.sequence)
    }

    pub fn repeat(&mut self, call: &'d Call) -> Built<usize> {
        self.call = call;
        let recorded = call.member(self.operations.api());
        let recorded = recorded.filter(|member| member.parameters.len() == call.arguments.len());
        let mut member = recorded.ok_or("the class path does not have that member")?;
        let mut receiver = None;
        if member.has_receiver() {
            let (var, seen) = self.receiver(
                call.receiver
                    .as_ref()
                    .ok_or("its receiver was not recorded")?,
                member,
            )?;
            (receiver, member) = (Some(var), seen);
        } else if !self.operations.can_call(member, None) {
            return Err("a test cannot call it".into());
        } else if member.name == "<init>"
            && call
                .result
                .as_ref()
                .and_then(Value::ty)
                .is_some_and(|ty| !ty.is(&member.owner))
        {
            return Err("it is called by a subclass's constructor".into());
        }
        let member = self.without_files(member, receiver.map(|var| self.sequence[var].op.output));
        let statement = self.invoke(
            member,
            receiver,
            &call.arguments.iter().collect::<Vec<_>>(),
            None,
        )?;
        if let Some(result) = &call.result {
            self.offer(result, statement);
        }
        Ok(statement)
    }

    /// Builds the arguments, and appends the call.
    pub fn invoke(
        &mut self,
        member: &'static Member,
        receiver: Option<usize>,
        arguments: &[&Value],
        wanted: Option<Type>,
    ) -> Built<usize> {
        let parameters = self
            .operations
            .parameters(member, receiver.map(|var| self.sequence[var].op.output));
        let mut inputs: Vec<Arg> = receiver.map(Arg::Var).into_iter().collect();
        for (value, parameter) in arguments.iter().zip(parameters) {
            inputs.push(self.value(value, parameter)?);
        }
        let statement = self.add(member, inputs, wanted);
        if self.is_full() {
            Err("its inputs take too many statements to build".into())
        } else {
            Ok(statement)
        }
    }

    /// The variable, and the declaration of the method that its type has.
    fn receiver(
        &mut self,
        value: &Value,
        method: &'static Member,
    ) -> Built<(usize, &'static Member)> {
        let uncallable = || "a test cannot call it".to_owned();
        let class = self
            .operations
            .catalog
            .declarable(value.ty().unwrap_or(Type::named(&method.owner)));
        let var = self
            .value(value, Type::object())?
            .var()
            .ok_or_else(uncallable)?;
        if let Some(seen) = self
            .operations
            .seen_on(self.sequence[var].op.output, method)
        {
            return Ok((var, seen));
        }
        let seen = self
            .operations
            .seen_on(class, method)
            .ok_or_else(uncallable)?;
        Ok((self.narrowed(var, value, class), seen))
    }

    fn narrowed(&mut self, var: usize, value: &Value, ty: Type) -> usize {
        let cast = self.operations.cast(var, ty, &mut self.sequence);
        if let Some((bound, _)) = value.id().and_then(|id| self.bound.get_mut(&id)) {
            *bound = cast;
        }
        cast
    }

    /// A test cannot count on a file, but an overload may take the file's bytes as a stream.
    fn without_files(&self, member: &'static Member, receiver: Option<Type>) -> &'static Member {
        let is_file = |ty: &Type| ty.is("java.io.File") || ty.is("java.nio.file.Path");
        let with_streams = |ty: &Type| {
            if is_file(ty) {
                Type::named("java.io.InputStream")
            } else {
                *ty
            }
        };
        let wanted: Vec<Type> = member.erased_parameters.iter().map(with_streams).collect();
        let mut overloads = self
            .operations
            .api()
            .class(member.owner)
            .into_iter()
            .flat_map(|class| &class.members);
        let fits = |other: &&'static Member| {
            (other.name, other.is_static, other.erased_result)
                == (member.name, member.is_static, member.erased_result)
                && other.erased_parameters == wanted
                && self.operations.can_call(other, receiver)
        };
        overloads.find(fits).unwrap_or(member)
    }

    fn offer(&mut self, result: &Value, var: usize) {
        let Some(id) = result.id() else { return };
        self.bound.entry(id).or_insert((var, None));
        let position = |at: usize| Value::Integer(Primitive::Int, at as i64);
        let keyed: Vec<(Value, &Value)> = match result.object().map(|object| &object.state) {
            Some(State::Elements(_, elements)) => (0..).map(position).zip(elements).collect(),
            Some(State::Entries(_, entries)) => entries
                .iter()
                .map(|(key, value)| (key.clone(), value))
                .collect(),
            _ => Vec::new(),
        };
        for (key, element) in keyed {
            if let Some(id) = element.id() {
                self.offered.entry(id).or_insert((var, key.clone()));
            }
        }
    }

    /// An argument that fits the type.
    pub fn value(&mut self, value: &Value, wanted: Type) -> Built<Arg> {
        let catalog = self.operations.catalog;
        let arg = match value {
            Value::Redacted if catalog.is_assignable(Type::named(STRING), wanted.erased()) => {
                Arg::Literal(Literal::text(PLACEHOLDER))
            }
            Value::Redacted
                if wanted.component().and_then(Type::primitive) == Some(Primitive::Char) =>
            {
                Arg::Var(self.characters(Literal::text(PLACEHOLDER))?)
            }
            Value::Redacted => return Err("one of its inputs was left out as a secret".into()),
            Value::TooLong => return Err("one of its inputs is longer than --max-text".into()),
            Value::Enum(class, name) => {
                let class = self.nameable(Type::named(class))?;
                Arg::Var(self.constant(&class.to_string(), name)?)
            }
            Value::Class(ty) => {
                let op = self.operations.registry.class_literal(self.nameable(*ty)?);
                Arg::Var(self.sequence.add(&op, []))
            }
            Value::Object(object) => Arg::Var(self.object(object.id, Some(object), wanted)?),
            Value::Ref(id) => Arg::Var(self.object(*id, None, wanted)?),
            plain => Arg::Literal(plain.literal().expect("all other values are plain")),
        };
        self.fitted(arg, value, wanted)
    }

    /// The argument that stands for the value, with a cast if its type is too wide.
    fn fitted(&mut self, arg: Arg, value: &Value, wanted: Type) -> Built<Arg> {
        let catalog = self.operations.catalog;
        let fits = |ty: Type| {
            let boxed = ty.primitive().map_or(ty.erased(), Primitive::boxed);
            ty.unboxed()
                .is_some_and(|own| wanted.primitive() == Some(own))
                || catalog.is_assignable(boxed, wanted.erased())
        };
        match (type_of(&arg, &self.sequence), arg.var()) {
            (None, _) if wanted.is_reference() => Ok(arg),
            (Some(ty), _) if fits(ty) => Ok(arg),
            (Some(ty), Some(var))
                if value.ty().is_none_or(fits) && !self.sequence[var].op.is_constructor() =>
            {
                let exact = if ty.is(java::api::OBJECT) {
                    None
                } else {
                    value.ty().map(|ty| catalog.declarable(ty))
                };
                let target =
                    self.nameable(exact.filter(|ty| fits(*ty)).unwrap_or(wanted.erased()))?;
                Ok(Arg::Var(self.narrowed(var, value, target)))
            }
            _ => Err(format!("no {} could be made", wanted.simple_name())),
        }
    }

    fn nameable(&self, ty: Type) -> Built<Type> {
        if self.operations.catalog.can_name(ty) {
            Ok(ty)
        } else {
            Err(format!("a test cannot name {ty}"))
        }
    }

    pub fn constant(&mut self, class: &str, name: &str) -> Built<usize> {
        let field = self
            .operations
            .find(class, name, "L")
            .filter(|field| self.operations.can_call(field, None));
        let field =
            field.ok_or_else(|| format!("a test cannot name {}.{name}", local_name(class)))?;
        Ok(self.add(field, Vec::new(), None))
    }

    fn object(&mut self, id: Id, described: Option<&Arc<Object>>, wanted: Type) -> Built<usize> {
        let in_line = || self.call.inputs().find_map(|input| input.find(id));
        let described = described
            .filter(|object| object.state != State::Cut)
            .or_else(in_line)
            .or(described)
            .cloned();
        if let Some((var, built_from)) = self.bound.get(&id) {
            // The program has changed it where the recorder could not see.
            let has_parts = |object: &Object| {
                matches!(
                    object.state,
                    State::Elements(..) | State::Entries(..) | State::Fields(_)
                )
            };
            let is_stale = built_from
                .as_ref()
                .zip(described.as_ref())
                .is_some_and(|(old, new)| has_parts(new) && old != new);
            if !is_stale || self.history.follows(id) || self.unfinished.contains(&id) {
                return Ok(*var);
            }
        }
        if let Some((container, key)) = self.offered.get(&id).cloned()
            && let Ok(var) = self.attempt(|draft| draft.element(container, &key))
        {
            self.bound.insert(id, (var, None));
            return Ok(var);
        }
        let object = described.ok_or("the trace does not describe one of its inputs")?;
        self.new_object(&object, wanted)
    }

    fn new_object(&mut self, object: &Arc<Object>, wanted: Type) -> Built<usize> {
        let (id, name) = (object.id, object.ty.simple_name());
        if self.unfinished.contains(&id) {
            return Err(format!("the {name} is needed to construct itself"));
        }
        if self.unfinished.len() == DEEPEST_OBJECT {
            return Err(format!(
                "its inputs are nested more than {DEEPEST_OBJECT} deep"
            ));
        }
        self.tried.set(self.tried.get() + 1);
        if self.tried.get() > MOST_OBJECTS_TRIED {
            return Err(format!(
                "its inputs take more than {MOST_OBJECTS_TRIED} tries to build"
            ));
        }
        self.unfinished.push(id);
        let built = match &object.state {
            State::Constant(class, field) => self.constant(class, field),
            State::Fields(fields) => self.bean(object, fields, wanted),
            _ => self.of_jdk(object, wanted),
        };
        self.unfinished.pop();
        let var = built.or_else(|why| self.sink(object.ty, wanted).ok_or(why))?;
        if !matches!(object.state, State::Constant(..)) {
            self.bind(object, var);
        }
        Ok(var)
    }
}
