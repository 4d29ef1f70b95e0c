//! Which collaborators are mocked, and the operations on a mock.

use std::rc::Rc;

use java::api::{
    Class, Inherited, Member, MemberKind, Name, OBJECT, Primitive, Site, Type, Visibility,
};
use rules::lexicon::names::FRAMEWORK_ROLES;

use super::{Action, Catalog, Op};
use crate::cache::cached;

/// The names of the helpers that a test class without Mockito gets.
pub const FAKE_MAKER: &str = "fake";
pub const FAKE_RETURNS: &str = "fakeReturns";
pub const FAKE_THROWS: &str = "fakeThrows";
pub const FAKE_ECHOES: &str = "fakeEchoes";
pub const FAKE_CALLS: &str = "fakeCalls";
pub const FAKE_ARGUMENT: &str = "fakeArgument";

const MOST_SUBTYPES: usize = 50;

/// A mock whose calls the subject's own code does not show gets answers only if it is as small as
/// this.
const MOST_GUESSED_METHODS: usize = 6;

/// The JDK's interfaces here stand for something outside the JVM, such as a database.
const JDK_SERVICES: &[&str] = &[
    "java.sql.",
    "javax.sql.",
    "javax.naming.",
    "javax.management.",
];

/// Some of the calls of one method of a mock.
#[derive(Clone, Debug)]
pub struct MockCall {
    pub member: &'static Member,
    /// All that the mock takes for this method.
    pub declarations: Vec<&'static Member>,
    /// A bit for each parameter whose argument has to equal an input. Those inputs follow the mock.
    pub keys: u32,
}

impl MockCall {
    pub fn key_count(&self) -> usize {
        self.keys.count_ones() as usize
    }

    /// The position of the input that this parameter's argument has to equal.
    pub fn input_for(&self, parameter: usize) -> Option<usize> {
        let before = self.keys & !u32::MAX.checked_shl(parameter as u32)?;
        (self.keys >> parameter & 1 == 1).then_some(1 + before.count_ones() as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// So many inputs in turn, and then the last for ever.
    Returns(usize),
    /// Its input.
    Throws,
    /// The argument at this position.
    Echoes(usize),
}

impl Catalog<'_> {
    /// Mockito 1 lacks the matchers that the tests use.
    pub fn has_mockito(&self) -> bool {
        self.api
            .class("org.mockito.ArgumentMatchers".into())
            .is_some()
    }

    /// Whether the type is an interface that nothing implements, and that a lambda would not do
    /// better for.
    pub fn is_mocked(&self, ty: Type, subject: Name) -> bool {
        let is_service = |class: &Class| {
            JDK_SERVICES
                .iter()
                .any(|start| class.name.starts_with(start))
        };
        let Some(class) = self.api.class_of(ty).filter(|class| {
            class.is_interface && (!class.is_jdk || is_service(class)) && class.name != subject
        }) else {
            return false;
        };
        cached(&self.mocked, class.name, || {
            let subtypes = self.api.index.subtypes(class.name, MOST_SUBTYPES);
            // A driver on the class path implements JDBC, but needs its database.
            let is_implemented = !class.is_jdk
                && subtypes.iter().any(|name| {
                    self.api
                        .class(*name)
                        .is_some_and(|class| !class.is_interface)
                });
            let members = self.members(ty);
            let open_methods: Vec<&Member> = members
                .iter()
                .map(|found| found.member)
                .filter(|member| member.is_abstract)
                .collect();
            // A lambda would not tell what it has been handed.
            let is_sink =
                |member: &&Member| member.result.is_void() && !member.parameters.is_empty();
            let is_function = !open_methods.iter().any(is_sink)
                && (class.is_annotated("FunctionalInterface")
                    || (!self.has_mockito() && open_methods.len() <= 1));
            let is_before_java_8 = !self.can_name(Type::named("java.util.Optional"));
            !(is_implemented
                || is_function
                || is_before_java_8
                || class.is_closed
                || class.is_annotation)
        })
    }

    /// Whether the project's tests can mock the type. Mockito's makers differ on final methods.
    pub fn can_mock(&self, ty: Type) -> bool {
        let Some(class) = self.api.class_of(ty).filter(|class| !class.is_closed) else {
            return false;
        };
        if class.is_interface {
            return !class.is_annotation && self.can_name(Type::named("java.util.Optional"));
        }
        let is_final_method = |found: &Inherited| {
            let member = found.member;
            member.is_final
                && member.kind == MemberKind::Method
                && member.visibility > Visibility::Private
                && member.owner != OBJECT
        };
        !class.is_jdk && self.has_mockito() && !self.members(ty).iter().any(is_final_method)
    }

    /// Whether a mock may take the place of a real object of this type: it is another library's,
    /// or a service that needs collaborators of its own.
    pub fn may_be_mocked(&self, ty: Type, subject: Name) -> bool {
        let Some(class) = self.api.class_of(ty).filter(|class| !class.is_jdk) else {
            return false;
        };
        if self.is_subclass(subject, class.name.as_str()) {
            return false;
        }
        cached(&self.mockable, class.name, || {
            let is_kept = self.fields_of(subject).any(|field| field == ty.erased());
            let is_foreign = self.api.is_dependency(class.name, subject);
            let is_collaborator = if is_foreign {
                self.has_mockito() && (class.is_interface || is_kept)
            } else {
                is_kept && self.is_service(class, subject)
            };
            is_collaborator && self.can_mock(ty)
        })
    }

    /// An interface counts by the classes that implement it.
    fn is_service(&self, class: &Class, subject: Name) -> bool {
        let names = self.api.index.subtypes(class.name, MOST_SUBTYPES);
        let mut classes = names.into_iter().filter_map(|name| self.api.class(name));
        classes.any(|class| {
            FRAMEWORK_ROLES.iter().any(|role| class.is_annotated(role))
                || self
                    .fields_of(class.name)
                    .any(|field| self.is_mocked(field, subject))
        })
    }

    pub fn mock(&self, ty: Type) -> Op {
        self.intern(Action::Mock, Vec::new(), ty)
    }

    /// The method as a test sees it on this mock.
    pub fn mocked_method(&self, mock: Type, member: &'static Member) -> Option<Op> {
        let is_it = |op: &&Op| op.member().is_some_and(|own| own.key() == member.key());
        self.methods(mock).iter().find(is_it).cloned()
    }

    /// With the types of the mock and of the keys.
    fn mock_call(
        &self,
        mock: Type,
        member: &'static Member,
        keys: u32,
    ) -> Option<(MockCall, Vec<Type>)> {
        let members = self.members(mock);
        // The fake knows a method by its name alone.
        let is_same = |found: &&Inherited| {
            found.member.key() == member.key()
                || (!self.has_mockito() && found.member.name == member.name)
        };
        let chain = |found: &Inherited| [&[found.member][..], &found.overrides].concat();
        let declarations = members.iter().filter(is_same).flat_map(chain).collect();
        let call = MockCall {
            member,
            declarations,
            keys,
        };
        let mut inputs = vec![mock];
        if keys != 0 {
            let method = self.mocked_method(mock, member)?;
            let parameters = method.parameters().iter().enumerate();
            inputs.extend(
                parameters
                    .filter(|(at, _)| call.input_for(*at).is_some())
                    .map(|(_, ty)| *ty),
            );
        }
        Some((call, inputs))
    }

    /// What the method returns. `None` if that is nothing, or it cannot be called with matchers.
    pub fn answer_type(&self, mock: Type, member: &'static Member) -> Option<Type> {
        self.concrete(self.mocked_method(mock, member)?.output)
            .filter(|ty| !ty.is_void() && !member.is_varargs)
    }

    /// `value` is the type of what it returns or throws.
    pub fn answer(
        &self,
        mock: Type,
        member: &'static Member,
        keys: u32,
        reply: Reply,
        value: Type,
    ) -> Option<Op> {
        let (call, mut inputs) = self.mock_call(mock, member, keys)?;
        let values = match reply {
            Reply::Returns(turns) => turns,
            Reply::Throws => 1,
            Reply::Echoes(_) => 0,
        };
        inputs.extend(std::iter::repeat_n(value, values));
        Some(self.intern(Action::Answer(call, reply), inputs, Type::void()))
    }

    pub fn calls(&self, mock: Type, member: &'static Member, keys: u32) -> Option<Op> {
        let (call, inputs) = self.mock_call(mock, member, keys)?;
        Some(self.intern(Action::Calls(call), inputs, Primitive::Int.into()))
    }

    pub fn argument(&self, mock: Type, member: &'static Member, position: usize) -> Option<Op> {
        let ty = *self
            .mocked_method(mock, member)?
            .parameters()
            .get(position)?;
        // The choice for the method's own type variable is not the subject's.
        let ty = if member.type_parameters.is_empty() || !ty.is_plain() {
            ty
        } else {
            Type::object()
        };
        let (call, inputs) = self.mock_call(mock, member, 0)?;
        let output = ty.primitive().map_or(ty, Primitive::boxed);
        Some(self.intern(Action::Argument(call, position), inputs, output))
    }

    /// The calls in the code of the subject, and of what it inherits from.
    fn sites_of(&self, subject: Name) -> Rc<[&'static Site]> {
        cached(&self.sites, subject, || {
            let own: Vec<&Class> = self
                .own_hierarchy(subject)
                .flat_map(|class| self.api.index.family(class.name))
                .filter_map(|name| self.api.class(name))
                .collect();
            let members = own.iter().flat_map(|class| &class.members);
            members.flat_map(|member| &member.sites).collect()
        })
    }

    fn sites_on(&self, subject: Name, mock: Type, found: &Inherited) -> Vec<&'static Site> {
        let is_at = |site: &&Site| {
            let is_named =
                |member: &&Member| (member.name, member.descriptor) == (site.name, site.descriptor);
            found.overrides.iter().chain([&found.member]).any(is_named)
                && mock
                    .class_name()
                    .is_some_and(|own| self.is_subclass(own, site.class.as_str()))
        };
        self.sites_of(subject)
            .iter()
            .copied()
            .filter(is_at)
            .collect()
    }

    /// The methods of a mock that the subject's code calls.
    pub fn called_by(&self, subject: Name, mock: Type) -> Rc<[&'static Member]> {
        cached(&self.called, mock, || {
            let members = self.members(mock);
            let methods = members.iter().filter(|found| {
                let member = found.member;
                let is_objects = found
                    .overrides
                    .iter()
                    .chain([&member])
                    .any(|one| one.owner == OBJECT);
                member.kind == MemberKind::Method
                    && !is_objects
                    && !member.is_varargs
                    && self.scope.can_call(member)
            });
            let is_called = |found: &&Inherited| !self.sites_on(subject, mock, found).is_empty();
            let is_guessed = !methods.clone().any(|found| is_called(&found))
                && methods.clone().count() <= MOST_GUESSED_METHODS;
            methods
                .filter(|found| is_guessed || is_called(found))
                .map(|found| found.member)
                .collect()
        })
    }

    /// The types to which the subject casts what this method of a mock returns.
    pub fn casts_of(&self, subject: Name, mock: Type, member: &'static Member) -> Vec<Type> {
        let members = self.members(mock);
        let own = members
            .iter()
            .filter(|found| found.member.key() == member.key());
        let mut casts: Vec<Type> = own
            .flat_map(|found| self.sites_on(subject, mock, found))
            .filter_map(|site| self.concrete(site.cast?))
            .filter(|ty| self.can_name(*ty))
            .collect();
        casts.dedup();
        casts
    }
}
