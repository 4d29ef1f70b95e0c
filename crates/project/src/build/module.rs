//! One class path with its sources and its JDK.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use base::error::{Error, Result};
use java::api::{Api, Name};
use java::javadoc::Sources;
use junit::emit::{Junit, Library, Style};
use jvm::jdk::Jdk;
use jvm::workers::{Launcher, TestPlatform};

use super::module_path::ModulePath;
use super::{ClassPath, Layout, assertion_library};

const FIRST_WITH_LAMBDAS: u16 = 8;
const FIRST_WITH_MODULES: u16 = 9;

pub struct Module {
    /// Its folder in the project. Empty if it is the only module.
    pub name: String,
    pub layout: Layout,
    pub jdk: Jdk,
    pub class_path: Arc<ClassPath>,
    pub api: Api,
    module_path: Option<ModulePath>,
    library: OnceLock<Library>,
}

impl Module {
    pub fn open(name: String, mut layout: Layout, jdk: Jdk) -> Result<Self> {
        if let Some(release) = layout.release.filter(|release| *release > jdk.release) {
            return Err(Error::Input(format!(
                "the tests are for Java {release}, but the JDK is {}; name a newer one with \
                 --java-home",
                jdk.release
            )));
        }
        layout.release = layout
            .release
            .map(|release| release.max(jdk.oldest_release()));
        let module_path = ModulePath::of(&layout);
        let class_path = Arc::new(ClassPath::open(&layout, &jdk, module_path.as_ref())?);
        Ok(Self {
            name,
            api: Api::new(class_path.clone()),
            layout,
            jdk,
            class_path,
            module_path,
            library: OnceLock::new(),
        })
    }

    /// The same module, with more classes that tests can name, but that the search does not look
    /// among.
    pub(crate) fn with_test_entries(&self, entries: &[PathBuf]) -> Result<Self> {
        let mut layout = self.layout.clone();
        layout.test_compile_path.extend_from_slice(entries);
        layout.test_run_path.extend_from_slice(entries);
        Self::open(self.name.clone(), layout, self.jdk.clone())
    }

    /// The classes that the module's build compiles, without its tests.
    pub fn own_classes(&self) -> impl Iterator<Item = Name> {
        let own = self
            .class_path
            .entries
            .iter()
            .filter(|entry| self.layout.classes.contains(&entry.path));
        own.flat_map(|entry| &entry.classes).copied()
    }

    /// What a run is about if no class is named: the classes that the module compiles, else those
    /// of its sources, else those of the first entry.
    pub(crate) fn default_classes(&self) -> Result<Vec<Name>> {
        if !self.layout.classes.is_empty() {
            return Ok(self.own_classes().collect());
        }
        if !self.layout.sources.is_empty() {
            let names = Sources::open(&self.layout.sources, &[])?.class_names();
            return Ok(names.iter().map(|name| name.as_str().into()).collect());
        }
        let first = self.class_path.entries.first();
        Ok(first.map(|entry| entry.classes.clone()).unwrap_or_default())
    }

    /// The sources jars that lie beside the class path's jars.
    pub fn companion_sources(&self) -> Vec<PathBuf> {
        let searched = self
            .class_path
            .entries
            .iter()
            .filter(|entry| entry.is_searched)
            .map(|entry| &entry.path);
        let beside = |jar: &PathBuf| {
            Some(jar.with_file_name(format!("{}-sources.jar", jar.file_stem()?.to_str()?)))
        };
        searched
            .filter_map(beside)
            .filter(|sources| sources.is_file())
            .collect()
    }

    pub fn launcher(&self, work: &Path) -> Result<Launcher> {
        let mut options = self.layout.worker_options();
        if self.layout.has_preview {
            options.push("--enable-preview".into());
        }
        Launcher::new(&self.jdk, options, &self.layout.folder, work)
    }

    pub(crate) fn has_junit(&self, junit: Junit) -> bool {
        let marker = if junit == Junit::Four {
            "org.junit.Test"
        } else {
            "org.junit.jupiter.api.Test"
        };
        self.api.class(marker.into()).is_some()
    }

    /// Follows the JUnit that the build can run, unless one is given. JUnit 6 takes the tests of
    /// JUnit 5.
    pub fn style(&self, given: Option<Junit>) -> Style {
        let runs_jupiter = self.has_junit(Junit::Five) && self.layout.jupiter_needs.is_none();
        let junit = given.unwrap_or(if self.has_junit(Junit::Four) && !runs_jupiter {
            Junit::Four
        } else {
            Junit::Five
        });
        let lacks_assert_throws = self
            .api
            .class("org.junit.Assert".into())
            .is_some_and(|class| {
                class
                    .members
                    .iter()
                    .all(|member| member.name != "assertThrows")
            });
        let release = self.layout.release.unwrap_or(self.jdk.release);
        // Before that, javac infers too little for `assertThat`.
        let library = match release {
            ..FIRST_WITH_LAMBDAS => Library::Junit,
            _ => *self.library.get_or_init(|| assertion_library::usual(self)),
        };
        Style {
            junit,
            library,
            has_assert_throws: junit == Junit::Five
                || (!lacks_assert_throws && release >= FIRST_WITH_LAMBDAS),
            release,
        }
    }

    /// What makes javac compile for the build's release.
    pub(super) fn release_options(&self) -> Vec<String> {
        // Preview features exist only in the JDK's own release.
        let release = match self.layout.release {
            Some(release) if !self.layout.has_preview => release,
            _ => self.jdk.release,
        };
        let mut javac_options = Vec::new();
        if release != self.jdk.release || self.layout.has_preview {
            javac_options.extend(["--release".into(), release.to_string()]);
        }
        if self.layout.has_preview {
            javac_options.push("--enable-preview".into());
        }
        javac_options
    }

    /// How the build compiles and runs tests.
    pub fn test_platform(&self, junit: Junit) -> TestPlatform {
        // A library for Java 8 may compile its `module-info` apart.
        let knows_modules = self
            .layout
            .release
            .is_none_or(|it| it >= FIRST_WITH_MODULES);
        let patched = self.module_path.as_ref().filter(|path| {
            knows_modules && self.layout.patches_module && !path.is_tested_from_outside
        });
        TestPlatform {
            junit,
            has_junit: self.has_junit(junit),
            compile_path: self.layout.test_compile_path.clone(),
            run_path: self.layout.test_run_path.clone(),
            javac_options: self.release_options(),
            patched_module: patched.map(|path| (path.name.clone(), path.entries.clone())),
        }
    }
}
