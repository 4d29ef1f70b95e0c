//! The bytes between supervisor and harness. The harness's `Tags`, `WireReader` and `WireWriter`
//! mirror this.

mod reader;
mod samples;
mod writer;

use std::io::{self, Read, Write};

use base::error::Error;

pub use self::reader::Reader;
pub use self::writer::Writer;

pub const SUCCEEDED: u8 = 0;
pub const FAILED: u8 = 1;

#[derive(Clone, Copy)]
pub enum Request {
    Open = 1,
    Renew,
    Run,
    Compile,
    Test,
    OpenSuite,
    Survey,
    TryMutant,
    FailingMembers,
}

const NULL: u8 = 0;
const TEXT: u8 = 9;
const VARIABLE: u8 = 10;
const OBJECT: u8 = 11;
const THREW: u8 = 12;
const STOPPED: u8 = 13;
const SKIPPED: u8 = 14;
const END: u8 = 15;
const NONE: u8 = 255;
const THROWS: u8 = 254;

const LARGEST_FRAME: usize = 1 << 28;

pub fn write_frame(to: &mut impl Write, status: u8, body: &[u8]) -> io::Result<()> {
    to.write_all(&[&[status][..], &(body.len() as u32).to_be_bytes(), body].concat())
}

pub fn read_frame(from: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    from.read_exact(&mut head)?;
    let [status, length @ ..] = head;
    let length = u32::from_be_bytes(length) as usize;
    if length > LARGEST_FRAME {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut body = vec![0; length];
    from.read_exact(&mut body)?;
    Ok((status, body))
}

pub fn garbled() -> Error {
    Error::Failure("the harness sent a garbled reply".into())
}
