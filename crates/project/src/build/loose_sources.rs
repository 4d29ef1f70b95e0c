//! Compiles sources that no build knows, as if they were among a module's tests.

use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Context, Result};
use base::text::count;
use tracing::debug;

use super::Module;

pub enum LooseSources {
    /// The user's, in the module's encoding. javac finds their helpers in those of the `libraries`
    /// that are source folders.
    Files {
        files: Vec<PathBuf>,
        libraries: Vec<PathBuf>,
    },
    /// The tool's own: the name of each file without `.java`, and its text.
    Texts {
        texts: Vec<(String, String)>,
        /// They were written for the module's release, and a later JDK may have more overloads.
        is_at_release: bool,
    },
}

pub enum Compiled {
    /// A new folder that holds them.
    Classes(PathBuf),
    /// What javac has said.
    Errors(String),
}

impl Module {
    pub(crate) fn compile(&self, sources: LooseSources, work: &Path) -> Result<Compiled> {
        let unwritable = || format!("cannot write to {}", work.display());
        let folder = tempfile::Builder::new()
            .prefix("compiled-")
            .tempdir_in(work);
        let folder = folder.or_failure(unwritable)?.keep();
        let mut class_path = self.layout.test_compile_path.clone();
        let mut options = Vec::new();
        let (files, encoding) = match sources {
            LooseSources::Files { files, libraries } => {
                class_path.extend(libraries);
                (files, self.layout.encoding.as_deref())
            }
            LooseSources::Texts {
                texts,
                is_at_release,
            } => {
                if is_at_release {
                    options = self.release_options();
                }
                let mut files = Vec::new();
                for (name, text) in texts {
                    let file = folder.join(format!("{name}.java"));
                    fs::write(&file, text).or_failure(unwritable)?;
                    files.push(file);
                }
                (files, None)
            }
        };
        let classes = folder.join("classes");
        debug!(
            "compiling {} into {}",
            count(files.len(), "file"),
            classes.display()
        );
        match self
            .jdk
            .compile(&files, &class_path, encoding, &options, &classes)?
        {
            None => Ok(Compiled::Classes(classes)),
            Some(errors) => Ok(Compiled::Errors(errors)),
        }
    }
}
