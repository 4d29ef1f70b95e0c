//! The installed tests of modules whose last class was deleted. A build tells nothing about such a
//! module.

use std::path::{Path, PathBuf};

use base::error::Result;
use jvm::process;

use super::lock_file::FILE_NAME;
use super::raw_text::bytes_of;
use super::{Marked, read_marked};
use crate::build::{Project, files_under, module_folders};
use crate::user_file::{self, Written};

pub struct Stranded {
    pub path: PathBuf,
    pub file: Marked,
}

impl Stranded {
    /// `folder` is the one that the user has named.
    pub fn all_in(folder: &Path, project: &Project) -> Vec<Self> {
        if project.build_tool.is_none() {
            return Vec::new();
        }
        let built: Vec<_> = project
            .modules
            .iter()
            .map(|module| process::real_path(&module.layout.folder).ok())
            .collect();
        let is_emptied = |module: &PathBuf| {
            module.join("src/test/java").join(FILE_NAME).is_file()
                && !built.contains(&process::real_path(module).ok())
                && files_under(&module.join("src/main"), "java").is_empty()
        };
        let modules = module_folders(folder).into_iter().filter(is_emptied);
        let tests = modules.flat_map(|module| files_under(&module.join("src/test/java"), "java"));
        tests
            .filter_map(|path| {
                Some(Self {
                    file: read_marked(&path)?,
                    path,
                })
            })
            .collect()
    }

    pub fn remove(&self) -> Result<Written> {
        user_file::replace(&self.path, Some(&bytes_of(&self.file.text)), None)
    }
}
