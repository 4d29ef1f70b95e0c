//! The names of the folders that the tool makes in an output folder.

use std::path::Path;

/// What the tool remembers between runs.
pub const STATE_FOLDER: &str = ".callmemaybe";
pub const REGRESSION: &str = "regression";
pub const ERRORS: &str = "errors";
pub const FALSE_ALARMS: &str = "false-alarms";

/// Whether this is where an output folder keeps generated tests.
pub fn is_test_folder(folder: &Path) -> bool {
    let names = [REGRESSION, ERRORS, FALSE_ALARMS];
    names.iter().any(|name| folder.ends_with(name)) && folder.with_file_name(STATE_FOLDER).is_dir()
}
