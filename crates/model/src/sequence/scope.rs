//! What a test in a given package may name and call.

use java::api::{Api, Class, Member, Name, Nesting, Shape, Type, Visibility, package_of};

/// The JDK's exported packages start with one of these.
const JDK_API: &[&str] = &["java.", "javax.", "org.w3c.", "org.xml.", "org.ietf."];

#[derive(Clone, Copy)]
pub struct Scope {
    /// The package of the test class.
    pub package: Name,
}

impl Scope {
    fn sees(self, visibility: Visibility, owner: &str) -> bool {
        visibility == Visibility::Public
            || (visibility > Visibility::Private && self.package == package_of(owner))
    }

    pub fn can_name_class(self, api: &Api, class: &Class) -> bool {
        let outer_is_visible = |outer| {
            api.class(outer)
                .is_some_and(|outer| self.can_name_class(api, outer))
        };
        self.sees(class.visibility, &class.name)
            && class.nesting != Nesting::Hidden
            && (!class.is_jdk || JDK_API.iter().any(|prefix| class.name.starts_with(prefix)))
            && (self.package.is_empty() || !class.package().is_empty())
            && class
                .outer()
                .filter(|outer| outer.len() < class.name.len())
                .is_none_or(outer_is_visible)
    }

    /// The first class inside the type that the test cannot name.
    pub fn hidden_part(self, api: &Api, ty: Type) -> Option<Type> {
        let is_hidden = match ty.shape() {
            Shape::Class(name, _) => api
                .class(*name)
                .is_none_or(|class| !self.can_name_class(api, class)),
            Shape::Variable(_) => true,
            _ => false,
        };
        if is_hidden {
            return Some(ty);
        }
        ty.parts()
            .iter()
            .find_map(|part| self.hidden_part(api, *part))
    }

    pub fn can_name(self, api: &Api, ty: Type) -> bool {
        self.hidden_part(api, ty).is_none()
    }

    pub fn can_call(self, member: &Member) -> bool {
        // Kotlin and Scala give members names that Java cannot spell.
        let is_identifier = member
            .name
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
        self.sees(member.visibility, &member.owner)
            && !member.is_synthetic
            && (is_identifier || member.name == "<init>")
    }
}
