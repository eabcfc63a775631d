//! The compact format: a header, then the state as `postcard` writes it.

use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Directory, FORMAT_VERSION, Refusal, checksum, damaged, handles};

const MAGIC: [u8; 4] = *b"WITS";
/// The magic and the version, the process, and the checksum of the rest.
const HEADER: usize = 3 * size_of::<u64>();

/// `process` tells this run of the game from others, to which the handles would mean something else.
pub fn write(state: &impl Serialize, process: u64, directory: Rc<dyn Directory>) -> Vec<u8> {
    let header = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &process.to_le_bytes(), &[0; 8]].concat();
    let mut bytes = handles::using(directory, || postcard::to_extend(state, header)).expect("state is plain data");
    sign(&mut bytes);
    bytes
}

fn sign(bytes: &mut [u8]) {
    let (header, body) = bytes.split_at_mut(HEADER);
    header[HEADER - size_of::<u64>()..].copy_from_slice(&checksum(body).to_le_bytes());
}

pub fn read<T: DeserializeOwned>(bytes: &[u8], process: u64, directory: Rc<dyn Directory>) -> Result<T, Refusal> {
    let (header, body) =
        bytes.split_at_checked(HEADER).filter(|_| bytes.starts_with(&MAGIC)).ok_or(Refusal::NotState)?;
    let [start, made_by, sum] = std::array::from_fn(|index| u64::from_le_bytes(header.as_chunks().0[index]));
    if start >> 32 != u64::from(FORMAT_VERSION) || made_by != process {
        return Err(Refusal::OtherProcess);
    } else if sum != checksum(body) {
        return Err(damaged("its checksum is wrong"));
    }
    handles::using(directory, || postcard::from_bytes(body)).map_err(damaged)
}
