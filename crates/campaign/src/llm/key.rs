//! The server's key. It has neither `Debug` nor `Display`, so that it cannot be printed by
//! accident.

use base::error::{Error, Result};
use jvm::process;

pub const VARIABLE: &str = "CALLMEMAYBE_LLM_KEY";
/// Local servers take placeholders such as `none`, which are no secrets and occur in other text.
const SHORTEST_SECRET: usize = 8;

pub struct Key(String);

impl Key {
    /// Takes the key out of the environment, so that no child process inherits it.
    ///
    /// # Safety
    /// The process must have only one thread.
    pub unsafe fn take() -> Option<Self> {
        let value = std::env::var_os(VARIABLE)?
            .to_string_lossy()
            .trim()
            .to_owned();
        // SAFETY: the caller's promise.
        unsafe { process::forget_variable(VARIABLE.as_ref()) };
        (!value.is_empty()).then_some(Self(value))
    }

    /// Also takes out the variables that it was copied from, such as `OPENAI_API_KEY`.
    ///
    /// # Safety
    /// The process must have only one thread.
    pub unsafe fn forget_copies(&self) {
        let is_copy =
            |value: &std::ffi::OsStr| self.is_secret() && value.to_string_lossy().trim() == self.0;
        for (name, _) in std::env::vars_os().filter(|(_, value)| is_copy(value)) {
            // SAFETY: the caller's promise.
            unsafe { process::forget_variable(&name) };
        }
    }

    fn is_secret(&self) -> bool {
        self.0.len() >= SHORTEST_SECRET
    }

    pub(super) fn authorization(&self) -> Result<String> {
        if !self.0.chars().all(|letter| letter.is_ascii_graphic()) {
            return Err(Error::Input(format!(
                "{VARIABLE} holds a space, or a character that no key has"
            )));
        }
        Ok(format!("Bearer {}", self.0))
    }

    pub(super) fn redact(&self, text: &str) -> String {
        if self.is_secret() {
            text.replace(&self.0, "[key]")
        } else {
            text.to_owned()
        }
    }
}
