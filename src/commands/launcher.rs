//! `launcher`: writes the jar that stands in for Randoop's.

use std::io::{Cursor, Write};
use std::path::Path;

use base::error::{Context, Error, Result};
use jvm::jars;
use project::user_file;
use project::user_file::Written;
use tracing::info;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Tells the launcher which binary to start.
const ORIGIN: &str = "randoop/main/origin.txt";

pub fn run(jar: &Path, replaces: bool) -> Result<()> {
    let is_ours = |bytes| {
        zip::ZipArchive::new(Cursor::new(bytes))
            .is_ok_and(|jar| jar.index_for_name(ORIGIN).is_some())
    };
    let old = user_file::read(jar)?;
    let is_free = replaces || old.as_ref().is_none_or(is_ours);
    let new = with_origin().or_failure(|| "cannot make the launcher".into())?;
    if !is_free || user_file::replace(jar, old.as_deref(), Some(&new))? == Written::Overtaken {
        return Err(Error::Input(format!(
            "{} is there already; move it, or replace it with --force",
            jar.display()
        )));
    }
    info!(
        "Wrote {}. Put it on the class path in the place of randoop-all.jar.",
        jar.display()
    );
    Ok(())
}

fn with_origin() -> zip::result::ZipResult<Vec<u8>> {
    let mut jar = ZipWriter::new_append(Cursor::new(jars::bytes(jars::RANDOOP_LAUNCHER).to_vec()))?;
    jar.start_file(ORIGIN, SimpleFileOptions::default())?;
    writeln!(
        jar,
        "{}\n{}",
        env!("CARGO_PKG_VERSION"),
        std::env::current_exe()?.display()
    )?;
    Ok(jar.finish()?.into_inner())
}
