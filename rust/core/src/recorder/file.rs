//! A recording as a file: a mark, the format's version, a checksum, and the recording as `postcard` writes it.
//!
//! | version | differs in |
//! |---|---|
//! | 1 | the checksum is [`checksum_v1`] |
//! | 2 | the checksum is [`checksum`] |

use super::Recording;
use crate::base::{checksum, checksum_v1};

/// The version that is written. The debugger's messages carry it too, since they hold the same records.
pub const FORMAT_VERSION: u16 = 2;
const MARK: &[u8] = b"WITSREC\0";
const DAMAGED: &str = "it is damaged or cut short. Record it again.";

pub fn write(recording: &Recording) -> Vec<u8> {
    seal(&postcard::to_extend(recording, Vec::new()).expect("a recording is plain data"))
}

/// Puts the header before an encoded recording.
pub(super) fn seal(body: &[u8]) -> Vec<u8> {
    [MARK, &FORMAT_VERSION.to_le_bytes(), &checksum(body).to_le_bytes(), body].concat()
}

/// Opens a file of any version up to [`FORMAT_VERSION`]. An error is a message for the user, with the cause and the
/// fix.
pub fn read(bytes: &[u8]) -> Result<Recording, String> {
    let rest = bytes.strip_prefix(MARK).ok_or("it is no recording. Choose a file that Wits saved as .witsrec.")?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let recording = match u16::from_le_bytes(*version) {
        0 => None,
        1 => verified(rest, checksum_v1).and_then(decode),
        2 => verified(rest, checksum).and_then(decode),
        newer => {
            return Err(format!(
                "it has format version {newer}, and this Wits reads up to {FORMAT_VERSION}. Update the addon."
            ));
        }
    };
    recording.filter(Recording::is_valid).ok_or_else(|| DAMAGED.into())
}

/// What follows the checksum at the start of `bytes`, if the checksum is right.
fn verified(bytes: &[u8], sum_of: fn(&[u8]) -> u64) -> Option<&[u8]> {
    let (sum, body) = bytes.split_first_chunk()?;
    (sum_of(body).to_le_bytes() == *sum).then_some(body)
}

fn decode(body: &[u8]) -> Option<Recording> {
    postcard::from_bytes(body).ok()
}
