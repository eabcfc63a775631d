//! Sending batches to the debugger. Its channel refuses a message of over 8 MiB, and drops those that do not fit its
//! queue. So a batch goes in numbered pieces, and a receiver that misses one asks for a keyframe.

use super::file::FORMAT_VERSION;
use super::{Batch, Recording};

pub const MOST_BYTES: usize = 1 << 20;

pub fn encode(batch: &Batch) -> Vec<u8> {
    postcard::to_extend(batch, Vec::new()).expect("a batch is plain data")
}

/// The format's version, the piece's number, and whether it is the first and the last of its batch.
type Header = (u16, u32, bool, bool);

/// Splits batches into numbered messages.
#[derive(Default)]
pub struct Sender {
    next: u32,
}

impl Sender {
    pub fn split(&mut self, encoded: &[u8]) -> Vec<Vec<u8>> {
        let count = encoded.len().div_ceil(MOST_BYTES);
        let message = |(index, piece): (usize, &[u8])| {
            self.next = self.next.wrapping_add(1);
            let header: Header = (FORMAT_VERSION, self.next, index == 0, index + 1 == count);
            [&postcard::to_extend(&header, Vec::new()).expect("a header is plain data"), piece].concat()
        };
        encoded.chunks(MOST_BYTES).enumerate().map(message).collect()
    }
}

/// Joins messages into batches, and notices when one is missing.
#[derive(Default)]
pub struct Receiver {
    last: u32,
    /// The pieces so far of a batch whose start was seen.
    pieces: Option<Vec<u8>>,
    is_in_step: bool,
}

impl Receiver {
    /// False when a message was lost or is invalid. After a loss, nothing is added until a keyframe comes.
    pub fn receive(&mut self, message: &[u8], recording: &mut Recording) -> bool {
        let Ok(((FORMAT_VERSION, number, is_first, is_last), piece)) = postcard::take_from_bytes::<Header>(message)
        else {
            return false;
        };
        if std::mem::replace(&mut self.last, number).wrapping_add(1) != number {
            (self.pieces, self.is_in_step) = (None, false);
        }
        if is_first {
            self.pieces = Some(Vec::new());
        }
        let Some(pieces) = &mut self.pieces else { return false };
        pieces.extend_from_slice(piece);
        let Some(encoded) = self.pieces.take_if(|_| is_last) else { return true };
        let batch = postcard::from_bytes::<Batch>(&encoded).ok().filter(|batch| batch.is_whole || self.is_in_step);
        self.is_in_step = batch.map(|batch| recording.add(batch, encoded.len())).is_some();
        self.is_in_step
    }
}
