//! Which calls have to be undone after the test, and by what.

use java::api::{Class, Member, MemberKind, Name, Type, Visibility};
use rules::lexicon::names::STOPPERS;

use super::Catalog;
use crate::cache::cached;

/// Their objects run threads, or keep a file open.
const RESOURCES: &[&str] = &[
    "java.lang.Thread",
    "java.util.Timer",
    "java.util.concurrent.ExecutorService",
    "java.io.RandomAccessFile",
    "java.nio.channels.FileChannel",
];

const PATHS: &[&str] = &["java.io.File", super::PATH];

/// A static method that sets global state: its class, its name, and that of the one that clears it.
pub const LOGIN: [&str; 3] = [
    "org.springframework.security.core.context.SecurityContextHolder",
    "setContext",
    "clearContext",
];

/// How far below an object its resources are looked for.
const DEEPEST_OWNER: usize = 2;

impl Catalog<'_> {
    /// A method of the result, or for a call without one, a static method.
    pub(super) fn tear_down_of(&self, member: &Member, output: Type) -> Option<&'static Member> {
        let [holder, sets, clears] = LOGIN;
        if member.owner == holder && member.name == sets {
            let members = &self.api.class(member.owner)?.members;
            return members.iter().find(|member| member.name == clears);
        }
        if output.is_plain() {
            return None;
        }
        let class = output.class_name()?;
        let is_new = match member.kind {
            // A plain thread does nothing but what it is given.
            MemberKind::Constructor => class != "java.lang.Thread",
            MemberKind::Field => false,
            MemberKind::Method if member.is_static => !self.may_be_shared(member),
            MemberKind::Method => !member.only_reads && class != member.owner,
        };
        if !is_new || !self.has_fixtures() {
            return None;
        }
        let stopper = self.stopper(output)?;
        let is_path = |ty: &Type| self.is_any(*ty, PATHS);
        let knows_path = member.parameters.iter().any(is_path)
            || self.fields_of(member.owner).any(|ty| is_path(&ty));
        let may_be_open = knows_path && stopper.name == "close";
        (may_be_open || self.holds_resource(class, DEEPEST_OWNER)).then_some(stopper)
    }

    /// Whether a static field of its class, or of one inside that, could hold the result for other tests.
    fn may_be_shared(&self, factory: &Member) -> bool {
        let classes = self
            .api
            .index
            .family(factory.owner)
            .filter_map(|name| self.api.class(name));
        classes.flat_map(|class| &class.members).any(|field| {
            field.kind == MemberKind::Field
                && field.is_static
                && field
                    .result
                    .any(&|part| self.is_assignable(part, factory.erased_result))
        })
    }

    fn stopper(&self, ty: Type) -> Option<&'static Member> {
        cached(&self.stoppers, ty, || {
            let members = self.members(ty);
            let named = |name: &&str| {
                members.iter().map(|found| found.member).find(|member| {
                    member.name == *name
                        && member.kind == MemberKind::Method
                        && member.parameters.is_empty()
                        && member.visibility == Visibility::Public
                        && !member.is_deprecated
                })
            };
            STOPPERS.iter().find_map(named)
        })
    }

    /// The erased types of the instance fields, outside the JDK.
    pub(super) fn fields_of(&self, class: Name) -> impl Iterator<Item = Type> {
        self.own_hierarchy(class)
            .flat_map(|class| &class.members)
            .filter(|member| member.kind == MemberKind::Field && !member.is_static)
            .map(|field| field.erased_result)
    }

    fn holds_resource(&self, class: Name, depth: usize) -> bool {
        let starts_thread = |owner: &Class| {
            let mut sites = owner.members.iter().flat_map(|member| &member.sites);
            sites.any(|site| site.class == "java.lang.Thread" && site.name == "start")
        };
        let is_holder = |field: Type| {
            let part = field.component().unwrap_or(field).class_name();
            part.is_some_and(|part| self.holds_resource(part, depth - 1))
        };
        self.is_any(Type::named(&class), RESOURCES)
            || self.own_hierarchy(class).any(starts_thread)
            || (depth > 0 && self.fields_of(class).any(is_holder))
    }
}

#[cfg(test)]
mod tests {
    use crate::sequence::{Catalog, Policy, Scope};

    fn tear_downs(declarations: &[&str], class: &str) -> Vec<(String, &'static str)> {
        let (api, policy) = (java::testing::api(declarations), Policy::default());
        let catalog = Catalog::new(
            &api,
            Scope {
                package: "p".into(),
            },
            &policy,
        );
        let members = &api.class(class.into()).unwrap().members;
        let ops = members
            .iter()
            .filter_map(|member| catalog.declared(member, None, 0));
        ops.filter_map(|op| Some((op.member()?.to_string(), op.tear_down?.name.as_str())))
            .collect()
    }

    #[test]
    fn a_pool_is_shut_down_at_once() {
        let found = tear_downs(&[], "java.util.concurrent.Executors");
        assert!(found.contains(&("newFixedThreadPool(int)".into(), "shutdownNow")));
    }

    #[test]
    fn what_is_opened_on_a_file_is_closed_and_what_is_in_memory_is_not() {
        let log = "class Log { Log(java.io.File); Log(int); void close(); }";
        assert_eq!(
            tear_downs(&[log], "p.Log"),
            [("<init>(File)".into(), "close")]
        );
    }
}
