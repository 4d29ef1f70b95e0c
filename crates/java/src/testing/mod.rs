//! Classes for the unit tests of all parts, without javac or a JVM: the JDK's own, and those that a
//! test declares.

mod class_file;

use std::env;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use crate::api::{Api, Class, ClassFiles, Fault, Name};
use crate::image::Image;

/// The class files of the JDK in `JAVA_HOME`, or else of the one on the `PATH`.
pub static JDK: LazyLock<Image> = LazyLock::new(|| {
    let on_path = || {
        let javac = format!("javac{}", env::consts::EXE_SUFFIX);
        let found = env::split_paths(&env::var_os("PATH")?)
            .find_map(|folder| folder.join(&javac).canonicalize().ok())?;
        Some(found.parent()?.parent()?.to_owned())
    };
    let home = env::var_os("JAVA_HOME")
        .map(PathBuf::from)
        .or_else(on_path)
        .expect("the tests need a JDK");
    Image::open(&home).expect("the tests need a JDK")
});

/// Takes classes of the package `p`, each as Java without bodies and parameter names. All is public
/// unless it says `package`: `class Tab implements java.util.Iterator<String> { Tab(int); static
/// Tab of(); package int size(); }`.
pub fn api(declarations: &[&str]) -> Api {
    Api::new(Arc::new(Declared(
        declarations
            .iter()
            .map(|text| class_file::of(text))
            .collect(),
    )))
}

struct Declared(Vec<(Name, Vec<u8>)>);

impl ClassFiles for Declared {
    fn read(&self, class: &str) -> Result<(Vec<u8>, bool), Fault> {
        match self.0.iter().find(|(name, _)| *name == class) {
            Some((_, bytes)) => Ok((bytes.clone(), false)),
            None => Ok((JDK.read(class).ok_or(Fault::Missing)?, true)),
        }
    }

    fn passed_over(&self, class: Name, fault: &Fault) {
        panic!("{}", fault.describe(class));
    }

    fn names(&self) -> Vec<Name> {
        self.0.iter().map(|(name, _)| *name).collect()
    }

    fn restrict(&self, _class: &mut Class) {}
}

#[cfg(test)]
mod tests {
    use crate::api::{Type, Visibility};

    #[test]
    fn a_declared_class_reads_like_a_compiled_one() {
        let api = super::api(&[
            "class Tab implements Comparable<Tab> { Tab(int[]); @CheckRep package static boolean is(String); }",
        ]);
        let class = api.class("p.Tab".into()).unwrap();
        assert_eq!(
            class.supertypes[1],
            Type::class("java.lang.Comparable".into(), vec![Type::named("p.Tab")])
        );
        let members: Vec<String> = class.members.iter().map(ToString::to_string).collect();
        assert_eq!(members, ["<init>(int[])", "is(String)"]);
        let method = &class.members[1];
        assert!(
            method.is_static
                && method.checks_invariant()
                && method.visibility == Visibility::Package
        );
    }
}
