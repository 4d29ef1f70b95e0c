//! All that differs between operating systems: signals, process groups, descriptors and
//! confinement.

mod activity;
mod child;
#[cfg(target_os = "linux")]
mod confine;
mod environment;
mod files;
mod foreground;
mod group;
mod interrupt;
mod panics;
mod programs;
mod streams;
mod temporary;

pub(crate) use activity::{Activity, RunState, jvm_activity};
pub(crate) use child::QUESTION_LIMIT;
pub use child::{BUILD_LIMIT, output};
#[cfg(target_os = "linux")]
pub(crate) use confine::confine;
#[cfg(target_os = "linux")]
use confine::missing_confinement;
pub use environment::forget_variable;
pub use files::{exchange, folder_of, is_shared_folder, link, make_writable_folder, real_path};
pub use foreground::run_in_foreground;
pub(crate) use group::{die_with, resume_group};
pub use group::{end_group, shield};
pub(crate) use interrupt::{GRACE, interruption, is_past_grace, wind_up_on_interrupt};
pub use interrupt::{check_interrupt, interrupted_status, is_interrupted, listen_for_interrupt};
pub use panics::catching_panics;
pub(crate) use programs::{find_jdk_libraries, is_vital, jvm_library, own_binary};
pub use programs::{script_in, script_on_path, use_utf8_locale};
pub(crate) use streams::{silence, take_standard_streams};
pub use temporary::TemporaryFolders;
pub(crate) use temporary::{folder_in_memory, limit_files};
use tracing::warn;

#[cfg(not(target_os = "linux"))]
pub(crate) fn confine(_scratch: &std::path::Path) -> Result<(), String> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn missing_confinement() -> Option<&'static str> {
    Some("Landlock and seccomp")
}

pub(crate) fn is_confined() -> bool {
    missing_confinement().is_none()
}

pub fn warn_if_unconfined() {
    if let Some(missing) = missing_confinement() {
        warn!(
            "this system lacks {missing}, so only hooks in the JDK keep the tested code \
             from files, the network and other processes"
        );
    }
}
