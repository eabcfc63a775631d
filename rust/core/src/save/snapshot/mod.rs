//! Snapshots: the raw running state, as `postcard` writes it. No other build of Wits ever reads one.

mod parts;
mod state;

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::state::State;
use super::{Refusal, damaged};
use crate::base::checksum;
use crate::records::Exact;
use crate::records::handles::{self, Directory};

const MAGIC: [u8; 8] = *b"WITS\x01\0\0\0";
/// The header's size: the magic number, the process id, and the checksum of the rest.
const HEADER: usize = 3 * size_of::<u64>();

/// Encodes a snapshot. `process` identifies this run of the game, since handles are not valid in any other.
pub fn write(state: &impl Serialize, process: u64, directory: Rc<dyn Directory>) -> Vec<u8> {
    let mut bytes = encode(state, [MAGIC, process.to_le_bytes(), [0; 8]].concat(), directory);
    let (header, body) = bytes.split_at_mut(HEADER);
    header[HEADER - size_of::<u64>()..].copy_from_slice(&checksum(body).to_le_bytes());
    bytes
}

pub fn read<T: DeserializeOwned>(bytes: &[u8], process: u64, directory: Rc<dyn Directory>) -> Result<T, Refusal> {
    let (header, body) =
        bytes.split_at_checked(HEADER).filter(|_| bytes.starts_with(&MAGIC)).ok_or(Refusal::NotState)?;
    let [_, made_by, sum] = std::array::from_fn(|index| u64::from_le_bytes(header.as_chunks().0[index]));
    if made_by != process {
        return Err(Refusal::OtherProcess);
    } else if sum != checksum(body) {
        return Err(damaged("its checksum is wrong"));
    }
    handles::using(directory, || postcard::from_bytes(body)).map_err(damaged)
}

/// The opaque part of a deterministic game's save. `build` tells this build of Wits from any other.
pub fn write_exact(state: &impl Serialize, build: &str, directory: Rc<dyn Directory>) -> Exact {
    Exact { build: build.into(), bytes: BASE64_STANDARD.encode(encode(state, Vec::new(), directory)) }
}

/// `None` when another build wrote it.
pub fn read_exact<T: DeserializeOwned>(exact: &Exact, build: &str, directory: Rc<dyn Directory>) -> Option<T> {
    let bytes = BASE64_STANDARD.decode(Some(&exact.bytes).filter(|_| exact.build == build)?).ok()?;
    handles::using(directory, || postcard::from_bytes(&bytes)).ok()
}

fn encode(state: &impl Serialize, start: Vec<u8>, directory: Rc<dyn Directory>) -> Vec<u8> {
    handles::using(directory, || postcard::to_extend(state, start)).expect("state is plain data")
}
