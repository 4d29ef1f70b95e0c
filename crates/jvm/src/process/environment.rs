//! Removes a secret from this process's environment.

use std::ffi::OsStr;

/// The value is overwritten first, because `/proc/PID/environ` and `ps e` go on showing a removed
/// variable.
///
/// # Safety
/// The process must have only one thread.
pub unsafe fn forget_variable(name: &OsStr) {
    #[cfg(unix)]
    if let Ok(name) = std::ffi::CString::new(name.as_encoded_bytes()) {
        // SAFETY: `getenv` gives null, or a C string in writable memory that no other thread can be
        // reading.
        unsafe {
            let value = libc::getenv(name.as_ptr());
            if !value.is_null() {
                value.write_bytes(0, libc::strlen(value));
            }
        }
    }
    // SAFETY: no other thread can be reading the environment.
    unsafe { std::env::remove_var(name) };
}
