//! What a library publishes: by its exports, its annotations, its comments and its packages' names.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use java::api::{
    Annotation, Class, Constant, Member, MemberKind, Visibility, package_of, simple_name, top_level,
};
use java::javadoc::{Doc, Sources};
use rules::lexicon::names::FRAMEWORK_ROLES;
use rules::publication::{is_internal_annotation, is_internal_comment, is_internal_package};

use super::building_blocks::is_main;
use super::class_path::Entry;
use super::module_path::exported_packages;
use super::{Manifest, Module};

/// A damaged class file may name itself as its outer class.
const MOST_NESTING: usize = 16;
const CLASSES_SAMPLED: usize = 200;

/// What one jar or folder says of itself.
struct Offer {
    /// The packages that it exports, if it has chosen among them. A list of all was made by a tool.
    exports: Option<Vec<String>>,
    is_application: bool,
    has_comments: OnceLock<bool>,
}

pub struct Publication<'m> {
    module: &'m Module,
    offers: Mutex<HashMap<PathBuf, Arc<Offer>>>,
}

impl<'m> Publication<'m> {
    pub fn of(module: &'m Module) -> Self {
        Self {
            module,
            offers: Mutex::default(),
        }
    }

    /// Takes a public member, and the class on which it is called. `sources` give the comments.
    pub fn includes(&self, class: &Class, member: &Member, sources: Option<&Sources>) -> bool {
        let Some(entry) = self.module.class_path.entry_of(class.name) else {
            return true;
        };
        let offer = self.offer(entry);
        let is_exported = match &offer.exports {
            Some(exports) => exports.iter().any(|package| package == class.package()),
            None => !is_internal_package(class.package()),
        };
        let is_marked = self.is_annotated(class, member)
            || sources.is_some_and(|sources| is_commented(sources, class, member));
        offer.is_application || (is_exported && !is_marked)
    }

    /// A class has to be public for other packages to use it. So a constructor that another class
    /// calls, and that has no comment in a library that has them, is likely not meant for users.
    pub fn is_part(&self, member: &'static Member, sources: &Sources) -> bool {
        let api = &self.module.api;
        if member.kind != MemberKind::Constructor || member.visibility != Visibility::Public {
            return false;
        }
        let Some(entry) = self.module.class_path.entry_of(member.owner) else {
            return false;
        };
        let offer = self.offer(entry);
        let is_silent =
            |source: Arc<java::javadoc::Class>| comments_of(&source, member).count() == 0;
        // A subclass only calls it through `super`.
        let is_stranger = |caller: &&Member| {
            top_level(api, caller.owner) != top_level(api, member.owner)
                && !api.is_subclass(caller.owner, &member.owner)
        };
        !offer.is_application
            && sources.class(&member.owner).is_some_and(is_silent)
            && api.callers_of(member).iter().any(is_stranger)
            && *offer
                .has_comments
                .get_or_init(|| has_comments(entry, sources))
    }

    fn is_annotated(&self, class: &Class, member: &Member) -> bool {
        let outer = |class: &&Class| self.module.api.class(class.outer()?);
        let mut classes = std::iter::successors(Some(class), outer).take(MOST_NESTING);
        member.annotations.iter().any(marks_internal)
            || classes.any(|class| class.annotations.iter().any(marks_internal))
    }

    fn offer(&self, entry: &Entry) -> Arc<Offer> {
        let mut offers = self.offers.lock().expect("no holder panics");
        let read = || Arc::new(self.read(entry));
        offers
            .entry(entry.path.clone())
            .or_insert_with(read)
            .clone()
    }

    fn read(&self, entry: &Entry) -> Offer {
        let manifest = Manifest::of_jar(&entry.path);
        let bundle = || Some(bundle_exports(manifest.as_ref()?.value("Export-Package")?));
        let declared = exported_packages(&entry.path).or_else(bundle);
        let is_application = declared.is_none() && self.is_started(entry, manifest.as_ref());
        let leaves_some_out = |exports: &Vec<String>| {
            let mut packages = entry.classes.iter().map(|class| package_of(class));
            // A module that exports nothing is run, and not called.
            !exports.is_empty() && packages.any(|package| !exports.iter().any(|one| one == package))
        };
        Offer {
            exports: declared.filter(leaves_some_out),
            is_application,
            has_comments: OnceLock::new(),
        }
    }

    /// Whether a launcher or a framework runs this code.
    fn is_started(&self, entry: &Entry, manifest: Option<&Manifest>) -> bool {
        if let Some(manifest) = manifest {
            return manifest.value("Main-Class").is_some();
        }
        let names = entry.classes.iter();
        names
            .filter_map(|name| self.module.api.class(*name))
            .any(|class| {
                class.members.iter().any(is_main)
                    || FRAMEWORK_ROLES.iter().any(|role| class.is_annotated(role))
            })
    }
}

/// Whether one in ten of the public members of its first classes has a comment.
fn has_comments(entry: &Entry, sources: &Sources) -> bool {
    let classes = entry.classes.iter().filter_map(|name| sources.class(name));
    let classes: Vec<_> = classes.take(CLASSES_SAMPLED).collect();
    let members = classes.iter().flat_map(|class| &class.members);
    let (with, without): (Vec<_>, Vec<_>) = members
        .filter(|member| member.visibility == java::javadoc::Visibility::Public)
        .partition(|member| member.doc.is_some());
    9 * with.len() >= without.len()
}

/// `a.b;version="1";uses:="c,d",a.c;x-internal:=true` exports `a.b`.
fn bundle_exports(header: &str) -> Vec<String> {
    let unquoted: String = header.split('"').step_by(2).collect();
    let mut packages = Vec::new();
    for clause in unquoted.split(',') {
        if !clause.contains("x-internal:=") && !clause.contains("x-friends:=") {
            let names = clause.split(';').filter(|part| !part.contains('='));
            packages.extend(names.map(|name| name.trim().to_owned()));
        }
    }
    packages
}

fn marks_internal(annotation: &Annotation) -> bool {
    let texts = annotation
        .values
        .iter()
        .filter_map(|(_, value)| match value {
            Constant::Text(text) => Some(text.as_str()),
            _ => None,
        });
    is_internal_annotation(simple_name(&annotation.class), texts)
}

/// There is more than one only if overloads cannot be told apart by their spelling.
pub fn comments_of<'s>(
    source: &'s java::javadoc::Class,
    member: &Member,
) -> impl Iterator<Item = &'s Doc> {
    let is_it = |declared: &&java::javadoc::Member| {
        declared.name == *member.name && engine::oracle::takes(member, &declared.param_types())
    };
    source.members.iter().filter(is_it).flat_map(|it| &it.doc)
}

fn is_commented(sources: &Sources, class: &Class, member: &Member) -> bool {
    let Some(source) = sources.class(&class.name) else {
        return false;
    };
    let of_member = comments_of(&source, member);
    let package = sources.package_of(&source);
    let of_package = package.and_then(|unit| unit.doc.as_ref());
    let is_marker = |name: &String| is_internal_annotation(name, std::iter::empty());
    let mut comments = source.doc.iter().chain(of_member).chain(of_package);
    comments.any(|doc| is_internal_comment(doc.text()))
        || package.is_some_and(|unit| unit.annotations.iter().any(is_marker))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bundle_exports_its_packages_without_their_attributes_and_its_internal_ones() {
        let header = r#"a.b;version="1.0";uses:="c.d,e.f",a.c;x-internal:=true, a.d;a.e;version=2"#;
        assert_eq!(super::bundle_exports(header), ["a.b", "a.d", "a.e"]);
    }
}
