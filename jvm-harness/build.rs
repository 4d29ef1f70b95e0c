//! Builds the harness with Maven, and lists its jars for the binary to embed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Names a folder of ready jars, for builds without Maven or a network.
const READY_JARS: &str = "CALLMEMAYBE_HARNESS_JARS";

fn main() {
    println!("cargo::rerun-if-changed=.");
    println!("cargo::rerun-if-env-changed={READY_JARS}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let folder = env::var_os(READY_JARS)
        .map_or_else(|| build_with_maven(&out.join("harness")), PathBuf::from);
    let mut jars: Vec<PathBuf> = fs::read_dir(&folder)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", folder.display()))
        .filter_map(|entry| std::path::absolute(entry.ok()?.path()).ok())
        .filter(|path| path.extension().is_some_and(|extension| extension == "jar"))
        .collect();
    jars.sort();
    let rows: String = jars
        .iter()
        .map(|jar| {
            format!(
                "({:?}, include_bytes!({jar:?})),\n",
                jar.file_name().expect("a jar has a name")
            )
        })
        .collect();
    fs::write(out.join("jars.rs"), format!("&[\n{rows}]")).expect("OUT_DIR is writable");
}

fn build_with_maven(out: &Path) -> PathBuf {
    // Classes and jars of an earlier build would otherwise be embedded too.
    let _ = fs::remove_dir_all(out);
    let done = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" })
        .args([
            "--batch-mode",
            "--quiet",
            "-Dmaven.test.skip=true",
            "package",
        ])
        .arg(format!("-Dharness.out={}", out.display()))
        .output()
        .unwrap_or_else(|error| {
            panic!("cannot run Maven ({error}): install it, or set {READY_JARS}")
        });
    assert!(
        done.status.success(),
        "Maven could not build the harness:\n{}{}",
        String::from_utf8_lossy(&done.stdout),
        String::from_utf8_lossy(&done.stderr)
    );
    out.join("jars")
}
