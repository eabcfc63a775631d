//! A recording as a file: a mark, the format's version, a checksum, and the recording as `postcard` writes it.

use super::Recording;

pub const FORMAT_VERSION: u16 = 1;
const MARK: &[u8] = b"WITSREC\0";

pub fn write(recording: &Recording) -> Vec<u8> {
    seal(&postcard::to_extend(recording, Vec::new()).expect("a recording is plain data"))
}

pub(super) fn seal(body: &[u8]) -> Vec<u8> {
    [MARK, &FORMAT_VERSION.to_le_bytes(), &crate::save::checksum(body).to_le_bytes(), body].concat()
}

/// An error is the cause and the fix.
pub fn read(bytes: &[u8]) -> Result<Recording, String> {
    const DAMAGED: &str = "it is damaged or cut short. Record it again.";
    let rest = bytes.strip_prefix(MARK).ok_or("it is no recording. Choose a file that Wits saved as .witsrec.")?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    match u16::from_le_bytes(*version) {
        FORMAT_VERSION => {}
        0 => return Err(DAMAGED.into()),
        newer => {
            return Err(format!(
                "it has format version {newer}, and this Wits reads up to {FORMAT_VERSION}. Update the addon."
            ));
        }
    }
    let (sum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let body = Some(body).filter(|body| crate::save::checksum(body).to_le_bytes() == *sum).ok_or(DAMAGED)?;
    postcard::from_bytes(body).ok().filter(Recording::is_sound).ok_or_else(|| DAMAGED.into())
}
