//! Keeps the code under test off the standard streams of a worker, which carry its requests.

use std::fs::File;
use std::io;

/// Moves standard input and output to private descriptors, and points standard output at standard
/// error.
#[cfg(unix)]
pub fn take_standard_streams() -> io::Result<(File, File)> {
    use std::os::fd::AsFd;
    let taken = (
        io::stdin().as_fd().try_clone_to_owned()?.into(),
        io::stdout().as_fd().try_clone_to_owned()?.into(),
    );
    redirect(&File::open("/dev/null")?, libc::STDIN_FILENO)?;
    redirect(&io::stderr(), libc::STDOUT_FILENO)?;
    Ok(taken)
}

/// Discards whatever is written to standard output and standard error from now on.
#[cfg(unix)]
pub fn silence() -> io::Result<()> {
    let sink = File::options().write(true).open("/dev/null")?;
    redirect(&sink, libc::STDOUT_FILENO)?;
    redirect(&sink, libc::STDERR_FILENO)
}

#[cfg(unix)]
fn redirect(to: &impl std::os::fd::AsRawFd, standard: i32) -> io::Result<()> {
    // SAFETY: both descriptors are open, and the standard ones are never closed.
    if unsafe { libc::dup2(to.as_raw_fd(), standard) } < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Here the harness's own `System.in` and `System.out` are all that keeps the subject off the
/// pipes.
#[cfg(windows)]
pub fn take_standard_streams() -> io::Result<(File, File)> {
    use std::os::windows::io::AsHandle;
    Ok((
        io::stdin().as_handle().try_clone_to_owned()?.into(),
        io::stdout().as_handle().try_clone_to_owned()?.into(),
    ))
}

#[cfg(windows)]
pub fn silence() -> io::Result<()> {
    Ok(())
}
