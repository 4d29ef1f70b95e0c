//! The code that tests may call, but that is not worth a test of its own: nobody here wrote it in
//! Java, or it decides nothing.

use java::api::{Class, Member, MemberKind, Nesting, Visibility, source_file};
use java::javadoc::Sources;

use super::Module;

/// Lombok's, and those of other generators that keep theirs in the class file.
const GENERATED: &str = "Generated";

impl Module {
    /// Whether a tool has written the class, or the build has compiled it from another language.
    pub(super) fn is_building_block(&self, class: &Class) -> bool {
        let is_built = !self.layout.classes.is_empty();
        (is_built && class.is_foreign) || self.is_generated(class)
    }

    /// A mark shows it, or the folder of its source.
    fn is_generated(&self, class: &Class) -> bool {
        let file = source_file(&class.name);
        let written = self.layout.written(&self.layout.sources);
        let mut roots = self
            .layout
            .sources
            .iter()
            .filter(|root| root.join(&file).is_file())
            .peekable();
        class.is_annotated(GENERATED)
            || (roots.peek().is_some() && roots.all(|root| !written.contains(root)))
    }

    /// Those of a subject, of the classes nested in it, and of its superclasses. An accessor that
    /// `makes_promise` is none, since the promise may be broken.
    pub fn building_blocks(
        &self,
        subject: &Class,
        sources: &Sources,
        makes_promise: impl Fn(&'static Member) -> bool,
    ) -> Vec<&'static Member> {
        // Before 1.18.34, Lombok marks its members only if it is told to. They are those that the
        // source lacks.
        let has_lombok = self.api.class("lombok.Data".into()).is_some();

        let above = self
            .api
            .supertypes(subject.own_type())
            .into_iter()
            .filter_map(|ty| ty.class_name());
        let names = above
            .filter(|class| !self.api.is_jdk(*class))
            .flat_map(|class| self.api.index.family(class));
        let mut blocks = Vec::new();
        for class in names.filter_map(|name| self.api.class(name)) {
            let is_not_ours =
                self.is_building_block(class) || self.api.is_dependency(class.name, subject.name);
            let is_block = |member: &&'static Member| {
                is_not_ours
                    || member.is_annotated(GENERATED)
                    || (member.is_accessor && !makes_promise(member))
                    || only_launches(member)
                    || (has_lombok && !member.is_synthetic && is_unwritten(class, member, sources))
            };
            blocks.extend(
                class
                    .members
                    .iter()
                    .filter(|member| member.kind != MemberKind::Field)
                    .filter(is_block),
            );
        }
        blocks
    }
}

pub(super) fn is_main(member: &Member) -> bool {
    member.name == "main" && member.descriptor == "([Ljava/lang/String;)V"
}

/// A `main` that decides nothing.
fn only_launches(member: &Member) -> bool {
    is_main(member) && member.is_static && member.branches == 0
}

/// Whether the class file has a member that the source lacks.
fn is_unwritten(class: &Class, member: &Member, sources: &Sources) -> bool {
    let Some(written) = sources.class(&class.name) else {
        let has_written_outer = class
            .outer()
            .is_some_and(|outer| sources.class(&outer).is_some());
        return has_written_outer && class.name.ends_with("Builder");
    };
    let takes_outer =
        member.kind == MemberKind::Constructor && matches!(class.nesting, Nesting::Inner(_));
    let is_it = |other: &java::javadoc::Member| {
        other.name == *member.name
            && other.params.len() + usize::from(takes_outer) == member.parameters.len()
    };
    member.visibility > Visibility::Private && !written.members.iter().any(is_it)
}
