//! Turns a fault of the tool into an error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use base::error::{Error, Result};

/// A panic has printed its own message by the time that it is caught.
pub fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let fault =
        || Error::Failure("callmemaybe has met a fault of its own; please report it".into());
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(fault()))
}
