//! The Java side of callmemaybe, as the jars that `build.rs` has made.

/// The name and the bytes of each.
pub static JARS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/jars.rs"));
