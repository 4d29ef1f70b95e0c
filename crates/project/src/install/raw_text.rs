//! Text with one character for each byte, in which installed files are edited.

/// Bytes as characters of the same number, so that a file in any encoding is written back as it was
/// read.
pub fn text_of(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into_owned()
}

pub fn bytes_of(text: &str) -> Vec<u8> {
    encoding_rs::mem::encode_latin1_lossy(text).into_owned()
}

/// The one that new lines of this text get.
pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
