//! The kernel's wall around a worker: Landlock for files, seccomp for the rest.
//!
//! Both bind the calling thread and all threads and processes that it starts. A denied call returns
//! an error and never kills, because the JDK probes for sockets just to read a file.

use std::collections::BTreeMap;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// Newer than the `libc` crate's tables, and the same on every architecture.
const FCHMODAT2: i64 = 452;
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;

const DENIED: &[i64] = &[
    libc::SYS_socket,
    // io_uring can do all of this without the system calls.
    libc::SYS_io_uring_setup,
    // Other processes.
    libc::SYS_tkill,
    libc::SYS_pidfd_send_signal,
    libc::SYS_ptrace,
    libc::SYS_process_vm_writev,
    // Changes to files that Landlock lets through.
    libc::SYS_truncate,
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    // What only root could do, as a CI job often is.
    libc::SYS_reboot,
    libc::SYS_settimeofday,
    libc::SYS_clock_settime,
    libc::SYS_sethostname,
    libc::SYS_init_module,
    libc::SYS_finit_module,
    libc::SYS_delete_module,
];

#[cfg(target_arch = "x86_64")]
const DENIED_OLD_FORMS: &[i64] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const DENIED_OLD_FORMS: &[i64] = &[];

/// Each takes the process to signal as its first argument.
const SIGNALLING: &[i64] = &[
    libc::SYS_kill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

/// The means that this kernel lacks, if any.
pub fn missing_confinement() -> Option<&'static str> {
    match (has_landlock(), has_seccomp()) {
        (true, true) => None,
        (false, true) => Some("Landlock"),
        (true, false) => Some("seccomp"),
        (false, false) => Some("Landlock and seccomp"),
    }
}

fn has_landlock() -> bool {
    const ASK_FOR_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call takes no memory, and only reports a number.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_FOR_VERSION,
        ) > 0
    }
}

fn has_seccomp() -> bool {
    // SAFETY: the call takes no memory, and only reports the mode.
    let in_kernel = unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0;
    in_kernel && seccompiler::TargetArch::try_from(std::env::consts::ARCH).is_ok()
}

/// Applies whichever means the kernel has. One that is there and fails is an error.
pub fn confine(scratch: &Path) -> Result<(), String> {
    if has_landlock() {
        restrict_files(scratch).map_err(|error| format!("cannot apply Landlock: {error}"))?;
    }
    if has_seccomp() {
        restrict_calls().map_err(|error| format!("cannot apply seccomp: {error}"))?;
    }
    Ok(())
}

fn restrict_files(scratch: &Path) -> Result<(), landlock::RulesetError> {
    let writes = AccessFs::from_write(ABI::V5);
    Ruleset::default()
        .handle_access(writes)?
        .scope(Scope::from_all(ABI::V6))?
        .create()?
        .add_rules(path_beneath_rules(
            [scratch, Path::new("/dev/null")],
            writes,
        ))?
        .restrict_self()?;
    Ok(())
}

fn restrict_calls() -> Result<(), seccompiler::Error> {
    let to_another = SeccompCondition::new(
        0,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::Ne,
        std::process::id().into(),
    )?;
    let to_another = SeccompRule::new(vec![to_another])?;
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = DENIED
        .iter()
        .chain(DENIED_OLD_FORMS)
        .map(|call| (*call, Vec::new()))
        .collect();
    rules.extend(
        SIGNALLING
            .iter()
            .map(|call| (*call, vec![to_another.clone()])),
    );
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        refusal,
        std::env::consts::ARCH.try_into()?,
    )?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::net::{TcpListener, TcpStream, UdpSocket};
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    use super::*;

    /// Runs `attempts` on a confined thread, unless the kernel cannot confine it.
    fn confined(scratch: &Path, attempts: impl FnOnce() + Send) {
        if let Some(missing) = missing_confinement() {
            return tracing::info!("skipped: this kernel lacks {missing}");
        }
        std::thread::scope(|scope| {
            scope.spawn(|| {
                confine(scratch).unwrap();
                attempts();
            });
        });
    }

    #[test]
    fn files_change_only_in_the_scratch_folder_for_children_too() {
        let scratch = tempfile::tempdir().unwrap();
        let outside = tempfile::tempdir().unwrap();
        let kept = outside.path().join("kept");
        fs::write(&kept, "before").unwrap();
        confined(scratch.path(), || {
            fs::write(scratch.path().join("mine"), "x").unwrap();
            assert!(fs::write(&kept, "after").is_err());
            assert!(fs::remove_file(&kept).is_err());
            assert!(fs::rename(&kept, scratch.path().join("moved")).is_err());
            assert!(fs::hard_link(&kept, scratch.path().join("linked")).is_err());
            assert!(fs::create_dir(outside.path().join("new")).is_err());
            assert!(fs::set_permissions(&kept, fs::Permissions::from_mode(0o0)).is_err());
            assert!(
                fs::File::open(&kept)
                    .unwrap()
                    .set_modified(std::time::UNIX_EPOCH)
                    .is_err()
            );
            assert!(
                !Command::new("rm")
                    .arg(&kept)
                    .stderr(Stdio::null())
                    .status()
                    .unwrap()
                    .success()
            );
        });
        assert_eq!(fs::read_to_string(kept).unwrap(), "before");
    }

    #[test]
    fn no_socket_opens_and_no_other_process_is_signalled() {
        let scratch = tempfile::tempdir().unwrap();
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut bystander = Command::new("sleep").arg("30").spawn().unwrap();
        confined(scratch.path(), || {
            assert!(TcpStream::connect(server.local_addr().unwrap()).is_err());
            assert!(UdpSocket::bind("127.0.0.1:0").is_err());
            assert!(bystander.kill().is_err());
        });
        assert!(bystander.try_wait().unwrap().is_none());
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    }
}
