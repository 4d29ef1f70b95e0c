//! Makes the inputs of the promise model for its trainer in `models/promises`.
//!
//! The argument is a sources jar. Each passage of its comments gives one line of JSON.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use callmemaybe_rules::translate::Reader;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let reader = Reader::open(&paths, &[])?;
    let mut out = BufWriter::new(io::stdout().lock());
    for class in reader.classes() {
        for example in reader.promise_inputs(&class) {
            serde_json::to_writer(&mut out, &example)?;
            writeln!(out)?;
        }
    }
    Ok(out.flush()?)
}
