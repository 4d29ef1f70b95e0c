//! The settings files of the run that wrote an output folder.

use std::path::PathBuf;

use super::Origin;
use crate::build::ConfigFiles;

impl Origin {
    pub fn config_files(&self) -> ConfigFiles {
        let sources: Vec<PathBuf> = self.source_folders().collect();
        ConfigFiles::find(&self.project(), &sources, None)
    }
}
