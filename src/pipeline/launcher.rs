//! `launcher`: writes the jar that stands in for Randoop's.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{Context, Error, Result};
use crate::jars;

/// Tells the launcher which binary to start.
const ORIGIN: &str = "randoop/main/origin.txt";

pub fn run(jar: &Path, replaces: bool) -> Result<()> {
    let is_ours = |file| zip::ZipArchive::new(file).is_ok_and(|jar| jar.index_for_name(ORIGIN).is_some());
    if !replaces && std::fs::File::open(jar).is_ok_and(|file| !is_ours(file)) {
        return Err(Error::Input(format!("{} is there already; move it, or replace it with --force", jar.display())));
    }
    let bytes = with_origin().or_failure(|| "cannot make the launcher".into())?;
    std::fs::write(jar, bytes).or_input(|| format!("cannot write {}", jar.display()))?;
    say!("Wrote {}. Put it on the class path in the place of randoop-all.jar.", jar.display());
    Ok(())
}

fn with_origin() -> zip::result::ZipResult<Vec<u8>> {
    let mut jar = ZipWriter::new_append(Cursor::new(jars::bytes(jars::RANDOOP_LAUNCHER).to_vec()))?;
    jar.start_file(ORIGIN, SimpleFileOptions::default())?;
    writeln!(jar, "{}\n{}", env!("CARGO_PKG_VERSION"), std::env::current_exe()?.display())?;
    Ok(jar.finish()?.into_inner())
}
