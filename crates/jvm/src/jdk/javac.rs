//! What javac is told, and what it answers.
//!
//! It runs in two ways. The user's sources go to a child process, since they are compiled before
//! there is a launcher of workers, and the user is to read javac's own words. Generated tests go to
//! a worker, where javac stays warm from round to round, and gives its diagnostics as data.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use base::error::{Context, Result};

/// An error or a warning.
pub struct Diagnostic {
    pub file: PathBuf,
    pub line: usize,
    pub message: String,
    /// For a warning, the name that `@SuppressWarnings` takes.
    pub lint: Option<String>,
}

/// One run of javac, but for the files to compile.
pub(crate) struct Compilation<'a> {
    pub sources: Sources<'a>,
    pub class_path: Vec<PathBuf>,
    pub out: &'a Path,
}

pub(crate) enum Sources<'a> {
    /// The user's. They keep their lines and names, and only their first errors are of interest.
    Users,
    /// Generated tests. Each error and warning counts, since it tells which test to mend.
    Tests {
        root: &'a Path,
        build_options: &'a [String],
        /// The Java module that they are compiled into, with its module path.
        patched_module: Option<&'a (String, Vec<PathBuf>)>,
    },
}

const FOR_USERS: &[&str] = &[
    "-g",
    "-parameters",
    "-nowarn",
    "-Xmaxerrs",
    "10",
    "-encoding",
    "UTF-8",
];

const FOR_TESTS: &[&str] = &[
    "-Xlint:all",
    "-Xmaxerrs",
    "100000",
    "-Xmaxwarns",
    "100000",
    // Otherwise errors of flow, such as an uncaught exception, show only once all others are
    // mended.
    "--should-stop=ifError=FLOW",
];

impl Compilation<'_> {
    pub fn options(mut self) -> Result<Vec<OsString>> {
        let mut options: Vec<OsString> = vec!["-proc:none".into()];
        match self.sources {
            Sources::Users => {
                options.extend(FOR_USERS.iter().map(OsString::from));
                // Even under `-proc:none`, javac starts the plugins that it finds on the class
                // path, unless it has this other path.
                options.extend(["-processorpath".into(), self.out.into()]);
                self.class_path.push(self.out.to_owned());
            }
            Sources::Tests {
                root,
                build_options,
                patched_module,
            } => {
                options.extend(FOR_TESTS.iter().map(OsString::from));
                options.extend(build_options.iter().map(OsString::from));
                if let Some((name, module_path)) = patched_module {
                    self.class_path.retain(|entry| !module_path.contains(entry));
                    options.extend([
                        "--module-path".into(),
                        joined(module_path)?,
                        "--patch-module".into(),
                        format!("{name}={}", root.display()).into(),
                        "--add-reads".into(),
                        format!("{name}=ALL-UNNAMED").into(),
                    ]);
                } else {
                    options.extend(["-sourcepath".into(), OsString::new()]);
                }
            }
        }
        options.extend(["-cp".into(), joined(&self.class_path)?]);
        options.extend(["-d".into(), self.out.into()]);
        Ok(options)
    }
}

fn joined(paths: &[PathBuf]) -> Result<OsString> {
    std::env::join_paths(paths).or_input(|| "cannot pass on the class path".into())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn options(sources: Sources) -> String {
        let compilation = Compilation {
            sources,
            class_path: vec!["main".into(), "junit.jar".into()],
            out: Path::new("out"),
        };
        let options = compilation.options().unwrap();
        options.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn the_users_sources_start_neither_processors_nor_plugins() {
        let options = options(Sources::Users);
        assert!(options.starts_with("-proc:none "), "{options}");
        assert!(
            options.ends_with("-processorpath out -cp main:junit.jar:out -d out"),
            "{options}"
        );
    }

    #[test]
    fn tests_are_patched_into_a_module_that_leaves_the_class_path() {
        let options = options(Sources::Tests {
            root: Path::new("src"),
            build_options: &["--release=17".into()],
            patched_module: Some(&("m".into(), vec!["main".into()])),
        });
        let end = "--release=17 --module-path main --patch-module m=src \
                   --add-reads m=ALL-UNNAMED -cp junit.jar -d out";
        assert!(options.ends_with(end), "{options}");
    }
}
