//! The folder of the cache.

use std::path::PathBuf;

/// Where the tool keeps what it need not work out again.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os("CALLMEMAYBE_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("callmemaybe")))
}
