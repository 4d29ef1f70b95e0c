//! What a `module-info.java` means for tests: which entries are modules, and which packages they
//! export.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use base::text::read_at_most;
use cafebabe::attributes::AttributeData;

use super::{Layout, Manifest};

const DESCRIPTOR: &str = "module-info.class";
const LARGEST_DESCRIPTOR: u64 = 1 << 20;

pub struct ModulePath {
    pub name: String,
    /// The module itself, and all that it requires, directly or not.
    pub entries: Vec<PathBuf>,
    /// The tests are a module of their own, and cannot join this one's packages.
    pub is_tested_from_outside: bool,
    /// The packages that tests can use, for each entry that keeps others to itself.
    pub exports: BTreeMap<PathBuf, Vec<String>>,
}

#[derive(Default)]
struct Descriptor {
    name: String,
    requires: Vec<String>,
    /// Each package, with the modules that it is for if it is not for all. An automatic module has
    /// `None`.
    exports: Option<Vec<(String, Vec<String>)>>,
}

impl ModulePath {
    pub fn of(layout: &Layout) -> Option<Self> {
        let explicit = |folder: &PathBuf| declared(&fs::read(folder.join(DESCRIPTOR)).ok()?);
        let own = layout.classes.iter().find_map(explicit)?;
        let tests = layout
            .test_sources
            .iter()
            .find_map(|root| name_in_source(&root.join("module-info.java")));
        let reader = tests.unwrap_or_else(|| own.name.clone());
        let mut candidates: Vec<(&PathBuf, Descriptor)> = layout
            .compile_path
            .iter()
            .filter_map(|entry| Some((entry, descriptor(entry)?)))
            .collect();
        let mut wanted = vec![own.name.clone()];
        let mut entries = Vec::new();
        let mut exports = BTreeMap::new();
        while let Some(name) = wanted.pop() {
            let Some(at) = candidates
                .iter()
                .position(|(_, module)| module.name == name)
            else {
                continue;
            };
            let (entry, module) = candidates.remove(at);
            if name != reader
                && let Some(all) = module.exports
            {
                let open = all
                    .into_iter()
                    .filter(|(_, to)| to.is_empty() || to.contains(&reader));
                exports.insert(entry.clone(), open.map(|(package, _)| package).collect());
            }
            entries.push(entry.clone());
            wanted.extend(module.requires);
        }
        Some(Self {
            is_tested_from_outside: reader != own.name,
            name: own.name,
            entries,
            exports,
        })
    }
}

/// The packages that a jar or a folder exports to all, if it has a `module-info`.
pub fn exported_packages(entry: &Path) -> Option<Vec<String>> {
    let exports = descriptor(entry)?.exports?.into_iter();
    let open = exports.filter(|(_, to)| to.is_empty());
    Some(open.map(|(package, _)| package).collect())
}

fn name_in_source(file: &Path) -> Option<String> {
    let source = base::text::decode(&fs::read(file).ok()?, None);
    let tree = java::javadoc::parse_java(&source).ok()?;
    let module = tree
        .root_node()
        .children(&mut tree.walk())
        .find(|node| node.kind() == "module_declaration")?;
    Some(source[module.child_by_field_name("name")?.byte_range()].to_owned())
}

fn declared(bytes: &[u8]) -> Option<Descriptor> {
    let file = cafebabe::parse_class(bytes).ok()?;
    let module = file
        .attributes
        .iter()
        .find_map(|attribute| match &attribute.data {
            AttributeData::Module(module) => Some(module),
            _ => None,
        })?;
    let exports = module.exports.iter().map(|export| {
        (
            export.package_name.replace('/', "."),
            export.exports_to.iter().map(ToString::to_string).collect(),
        )
    });
    Some(Descriptor {
        name: module.name.to_string(),
        requires: module
            .requires
            .iter()
            .map(|required| required.name.to_string())
            .collect(),
        exports: Some(exports.collect()),
    })
}

fn descriptor(entry: &Path) -> Option<Descriptor> {
    if entry.is_dir() {
        return declared(&fs::read(entry.join(DESCRIPTOR)).ok()?);
    }
    let mut jar = crate::jar::open(entry).ok()?;
    // A multi-release jar has it among its versions.
    let name = jar
        .file_names()
        .filter(|name| name.rsplit('/').next() == Some(DESCRIPTOR))
        .min()
        .map(str::to_owned);
    if let Some(name) = name {
        let entry = jar.by_name(&name).ok()?;
        return declared(&read_at_most(entry, LARGEST_DESCRIPTOR).ok()?);
    }
    let name = match Manifest::of(&mut jar).value("Automatic-Module-Name") {
        Some(name) => name.to_owned(),
        None => automatic_name(entry),
    };
    Some(Descriptor {
        name,
        ..Descriptor::default()
    })
}

/// `commons.io` for `commons-io-2.5.jar`.
fn automatic_name(jar: &Path) -> String {
    let stem = jar.file_stem().unwrap_or_default().to_string_lossy();
    let is_version = |part: &&str| {
        part.split('.')
            .next()
            .is_some_and(|first| first.parse::<u64>().is_ok())
    };
    let words = stem.split('-').take_while(|part| !is_version(part));
    let words = words.flat_map(|part| part.split(|letter: char| !letter.is_ascii_alphanumeric()));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(".")
}
