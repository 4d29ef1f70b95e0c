//! Runs another program to its end, or to a deadline.

use std::io::{self, Read, Seek};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(5);

/// For a program that only has to say something about itself.
pub const QUESTION_LIMIT: Duration = Duration::from_secs(60);
/// For a program that works through a whole project: a build, a compiler, a formatter or git.
pub const BUILD_LIMIT: Duration = Duration::from_secs(60 * 60);

/// Like [`Command::output`], but ends the program and all that it has started once `limit` has passed.
pub fn output(command: &mut Command, limit: Duration) -> io::Result<Output> {
    // With pipes, a daemon that the program leaves behind would keep the reader waiting.
    let (mut out, mut err) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(out.try_clone()?).stderr(err.try_clone()?);
    let mut child = command.spawn()?;
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if start.elapsed() > limit {
            super::end_group(&mut child);
            return Err(io::Error::new(io::ErrorKind::TimedOut, format!("it has not ended in {} s", limit.as_secs())));
        }
        std::thread::sleep(POLL);
    };
    Ok(Output { status, stdout: contents(&mut out)?, stderr: contents(&mut err)? })
}

fn contents(file: &mut std::fs::File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
