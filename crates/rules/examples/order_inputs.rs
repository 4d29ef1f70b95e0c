//! Makes the inputs of the relation model for its trainer in `models/order`.
//!
//! The argument is a sources jar. Each line of the standard input is a JSON array of a class's name
//! and the pairs that are wanted, and is answered by one line.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use callmemaybe_rules::translate::Reader;
use callmemaybe_rules::translate::examples::Wanted;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let reader = Reader::open(&paths, &[])?;
    let mut out = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        let (class, wanted): (String, Wanted) = serde_json::from_str(&line?)?;
        serde_json::to_writer(&mut out, &reader.examples_for_training(&class, &wanted))?;
        writeln!(out)?;
    }
    Ok(out.flush()?)
}
