//! Runs git.

use std::io;
use std::path::Path;
use std::process::Command;

use jvm::process;
use tracing::debug;

/// Returns what git printed, or else what it complained of.
pub fn run(folder: &Path, arguments: &[&str]) -> io::Result<Result<String, String>> {
    debug!("git {} in {}", arguments.join(" "), folder.display());
    let mut git = Command::new("git");
    // A hook is started with these, and they would point a clone at the user's own index.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.args(arguments).current_dir(folder);
    let done = process::output(&mut git, process::BUILD_LIMIT)?;
    if done.status.success() {
        Ok(Ok(text(&done.stdout)))
    } else {
        Ok(Err(text(&done.stderr)))
    }
}

fn text(output: &[u8]) -> String {
    String::from_utf8_lossy(output)
        .trim_end_matches(['\n', '\r'])
        .to_owned()
}
