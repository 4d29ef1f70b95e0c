//! Runs another program to its end, to a deadline, or until the run is interrupted.

use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use tracing::debug;

use super::{group, interrupt};

const POLL: Duration = Duration::from_millis(5);
/// A program that has been stopped with SIGSTOP goes on after this.
const LONGEST_STOP: Duration = Duration::from_secs(2);
/// Between the request to end and the kill.
const TIME_TO_CLEAN_UP: Duration = Duration::from_millis(500);

/// For a program that only has to say something about itself.
pub const QUESTION_LIMIT: Duration = Duration::from_secs(60);
/// For a program that works through a whole project: a build, a compiler, a formatter or git.
pub const BUILD_LIMIT: Duration = Duration::from_secs(60 * 60);

/// Like [`Command::output`], but ends the program and all that it has started once `limit` has
/// passed, or the run is interrupted. Both are errors.
pub fn output(command: &mut Command, limit: Duration) -> io::Result<Output> {
    if interrupt::is_interrupted() {
        return Err(interrupt::interruption());
    }
    // With pipes, a daemon that the program leaves behind would keep the reader waiting.
    let mut out = tempfile::tempfile()?;
    let mut err = tempfile::tempfile()?;
    command
        .stdin(Stdio::null())
        .stdout(out.try_clone()?)
        .stderr(err.try_clone()?);
    group::detach(command);
    // Its arguments may hold the build's secrets.
    debug!("running {}", command.get_program().display());
    let mut child = command.spawn()?;
    let status = wait(&mut child, limit).inspect_err(|_| end(&mut child))?;
    Ok(Output {
        status,
        stdout: contents(&mut out)?,
        stderr: contents(&mut err)?,
    })
}

fn wait(child: &mut Child, limit: Duration) -> io::Result<ExitStatus> {
    let start = Instant::now();
    let mut resumed = start;
    loop {
        // This comes first, since the same signal may have reached the program, whose failure then
        // means nothing.
        if interrupt::is_interrupted() {
            return Err(interrupt::interruption());
        }
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if start.elapsed() > limit {
            return Err(io::Error::new(
                io::ErrorKind::TimedOut,
                format!("it has not ended in {} s", limit.as_secs()),
            ));
        }
        if resumed.elapsed() > LONGEST_STOP {
            group::resume_group(child);
            resumed = Instant::now();
        }
        std::thread::sleep(POLL);
    }
}

fn end(child: &mut Child) {
    group::ask_group_to_end(child);
    let start = Instant::now();
    while start.elapsed() < TIME_TO_CLEAN_UP && matches!(child.try_wait(), Ok(None)) {
        std::thread::sleep(POLL);
    }
    group::end_group(child);
}

fn contents(file: &mut std::fs::File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, limit: Duration) -> io::Result<Output> {
        output(Command::new("sh").args(["-c", script]), limit)
    }

    #[test]
    fn a_program_that_ignores_the_request_to_end_is_killed_at_its_deadline() {
        let error = shell("trap '' TERM; sleep 100000", Duration::from_millis(50)).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    }

    #[test]
    fn a_program_that_is_stopped_goes_on() {
        assert_eq!(
            shell("kill -STOP $$; echo done", QUESTION_LIMIT)
                .unwrap()
                .stdout,
            b"done\n"
        );
    }
}
