//! The two ways in which a command fails. The binary turns them into exit statuses.

use std::fmt::Display;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Bad usage or input: the user can mend it.
    #[error("{0}")]
    Input(String),
    /// The tool, the JVM or the machine failed.
    #[error("{0}")]
    Failure(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Puts what was being done in front of a lower-level error.
pub trait Context<T> {
    fn or_input(self, doing: impl FnOnce() -> String) -> Result<T>;
    fn or_failure(self, doing: impl FnOnce() -> String) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn or_input(self, doing: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("{}: {cause}", doing())))
    }

    fn or_failure(self, doing: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Failure(format!("{}: {cause}", doing())))
    }
}
