//! Points a build tool at a copy of its project.

use std::path::{Path, PathBuf};

use super::BuildTool;

impl BuildTool {
    /// `in_copy` gives a folder's counterpart.
    pub fn relocated(&self, in_copy: impl Fn(&Path) -> PathBuf) -> Self {
        Self {
            root: in_copy(&self.root),
            project: in_copy(&self.project),
            ..self.clone()
        }
    }
}
