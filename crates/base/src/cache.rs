//! The folder of the cache.

use std::ffi::OsString;
use std::path::PathBuf;

/// Where the tool keeps what it need not work out again.
pub fn folder() -> Option<PathBuf> {
    folder_for(std::env::var_os("CALLMEMAYBE_CACHE"))
}

/// An empty variable counts as unset. As a path it would be the working folder.
fn folder_for(variable: Option<OsString>) -> Option<PathBuf> {
    variable
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("callmemaybe")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_variable_is_not_the_working_folder() {
        assert_eq!(folder_for(Some("".into())), folder_for(None));
        assert_eq!(folder_for(Some("/c".into())), Some("/c".into()));
    }
}
