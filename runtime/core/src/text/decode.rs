//! From a file's bytes to text.

use super::locate::Cursor;
use crate::diagnostic::{Diagnostic, Diagnostics};

pub const MOST_FILE_BYTES: usize = 32 << 20;

/// The refusal of a file above [`MOST_FILE_BYTES`].
pub fn too_large(path: &str) -> Diagnostic {
    let message = format!("the file is larger than the limit of {} MiB", MOST_FILE_BYTES >> 20);
    Diagnostic::error(path, message, "Split it into several files.")
}

/// Takes UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n`.
pub fn decode(path: &str, bytes: &[u8]) -> Result<String, Diagnostics> {
    if bytes.len() > MOST_FILE_BYTES {
        return Err(too_large(path).into());
    }
    // Every format starts with an ASCII character, so a zero beside it means UTF-16.
    let decoded = match bytes {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [1..=255, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => std::str::from_utf8(bytes)
            .map(str::to_owned)
            .map_err(|error| String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()),
    };
    let readable = match decoded.map(tidy) {
        Ok(text) => match text.split_once('\0') {
            None if text.starts_with("version https://git-lfs.") => {
                let message = "the file is a Git LFS pointer, and not what it points to";
                return Err(Diagnostic::error(path, message, "Run `git lfs pull`.")
                    .at(1, 1)
                    .into());
            }
            None => return Ok(text),
            Some((before, _)) => before.to_owned(),
        },
        Err(before) => tidy(before),
    };
    let (line, column) = Cursor::new(&readable).advance_to(readable.len());
    let message = "the file is not UTF-8 or UTF-16 text from here on";
    Err(Diagnostic::error(path, message, "Save it again as UTF-8.").at(line, column).into())
}

/// The error is the text before the fault.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}

fn tidy(text: String) -> String {
    if text.starts_with('\u{feff}') || text.contains('\r') {
        text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}
