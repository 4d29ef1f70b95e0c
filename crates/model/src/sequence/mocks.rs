//! Which collaborators are mocked, and the operations on a mock.

use std::rc::Rc;

use java::api::{Member, Name, OBJECT, Primitive, Type};

use super::{Action, Catalog, Op};

/// The names of the helpers that a test class without Mockito gets.
pub const STUB_MAKER: &str = "stub";
pub const STUB_RETURNS: &str = "stubReturns";
pub const STUB_CALLS: &str = "stubCalls";

const MOST_SUBTYPES: usize = 50;
/// A mock whose calls the subject's own code does not show gets answers only if it is as small as
/// this.
const MOST_GUESSED_METHODS: usize = 6;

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
        let Some(class) = self
            .api
            .class_of(ty)
            .filter(|class| class.is_interface && !class.is_jdk && class.name != subject)
        else {
            return false;
        };
        super::catalog::cached(&self.mocked, class.name, || {
            let subtypes = self.api.index.subtypes(class.name, MOST_SUBTYPES);
            let is_implemented = subtypes.iter().any(|name| {
                self.api
                    .class(*name)
                    .is_some_and(|class| !class.is_interface)
            });
            let is_function = class.is_annotated("FunctionalInterface")
                || (!self.has_mockito()
                    && self
                        .members(ty)
                        .iter()
                        .filter(|found| found.member.is_abstract)
                        .count()
                        <= 1);
            let is_before_java_8 = !self.can_name(Type::named("java.util.Optional"));
            !(is_implemented
                || is_function
                || is_before_java_8
                || class.is_closed
                || class.is_annotation)
        })
    }

    /// Whether the type is another library's interface, and the project's tests could mock it.
    pub fn may_be_mocked(&self, ty: Type, subject: Name) -> bool {
        let class = self
            .api
            .class_of(ty)
            .filter(|class| class.is_interface && !class.is_jdk && !class.is_closed);
        class.is_some_and(|class| {
            self.api.is_dependency(class.name, subject) && !class.is_annotation
        }) && self.has_mockito()
    }

    pub fn mock(&self, ty: Type) -> Op {
        self.intern(Action::Mock, Vec::new(), ty)
    }

    /// `None` if the method returns nothing, or cannot be called with matchers.
    pub fn answer(&self, mock: Type, member: &'static Member) -> Option<Op> {
        let call = self
            .methods(mock)
            .iter()
            .find(|op| op.member().is_some_and(|own| own.key() == member.key()))
            .cloned()?;
        let answer = self
            .concrete(call.output)
            .filter(|ty| !ty.is_void() && !member.is_varargs)?;
        Some(self.intern(Action::Answer(member), vec![mock, answer], Type::void()))
    }

    pub fn calls(&self, mock: Type, member: &'static Member) -> Op {
        self.intern(Action::Calls(member), vec![mock], Primitive::Int.into())
    }

    /// The methods of a mock that the subject's code calls.
    pub fn called_by(&self, subject: Name, mock: Type) -> Rc<[&'static Member]> {
        super::catalog::cached(&self.called, mock, || {
            let above = self
                .api
                .supertypes(Type::named(&subject))
                .into_iter()
                .filter_map(Type::class_name);
            let classes = above
                .flat_map(|class| self.api.index.family(class))
                .filter_map(|class| self.api.class(class));
            let sites: Vec<&[Name; 3]> = classes
                .flat_map(|class| &class.members)
                .flat_map(|member| &member.interface_calls)
                .collect();
            let is_at = |member: &Member, [class, name, descriptor]: &[Name; 3]| {
                (member.name, member.descriptor) == (*name, *descriptor)
                    && mock
                        .class_name()
                        .is_some_and(|own| self.is_subclass(own, class.as_str()))
            };
            let members = self.members(mock);
            let methods = members
                .iter()
                .filter(|found| found.member.owner != OBJECT && !found.member.is_varargs);
            let is_called = |found: &&java::api::Inherited| {
                found
                    .overrides
                    .iter()
                    .chain([&found.member])
                    .any(|member| sites.iter().any(|site| is_at(member, site)))
            };
            let is_guessed = !methods.clone().any(|found| is_called(&found))
                && methods.clone().count() <= MOST_GUESSED_METHODS;
            methods
                .filter(|found| is_guessed || is_called(found))
                .map(|found| found.member)
                .collect()
        })
    }
}
