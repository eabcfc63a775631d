//! A recording as a file: a mark, the format's version, a checksum, and the recording as `postcard` writes it.
//!
//! | version | differs in |
//! |---|---|
//! | 1 | the checksum is [`checksum_v1`] |
//! | 2 | the checksum is [`checksum`] |
//! | 3 | a tree has its `facts`, and a task its `uid` and `root_of` |

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{History, Millis, Recording, Scenery, Task, Tree};
use crate::base::{checksum, checksum_v1};

/// The version that is written. The debugger's messages carry it too, since they hold the same records.
pub const FORMAT_VERSION: u16 = 3;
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
        1 => verified(rest, checksum_v1).and_then(decode_v2),
        2 => verified(rest, checksum).and_then(decode_v2),
        3 => verified(rest, checksum).and_then(|body| postcard::from_bytes(body).ok()),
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

/// A recording of version 1 or 2.
#[derive(Deserialize)]
struct RecordingV2 {
    span: Option<(Millis, Millis)>,
    window: Millis,
    agents: BTreeMap<u64, History>,
    trees: BTreeMap<u32, TreeV2>,
    spaces: BTreeMap<u64, Scenery>,
}

#[derive(Deserialize)]
struct TreeV2 {
    label: String,
    tasks: Vec<TaskV2>,
    keys: Vec<String>,
    public_keys: u32,
}

#[derive(Deserialize)]
struct TaskV2 {
    parent: Option<u32>,
    kind: String,
    name: String,
    step: String,
    details: String,
}

fn decode_v2(body: &[u8]) -> Option<Recording> {
    let old: RecordingV2 = postcard::from_bytes(body).ok()?;
    let upgrade = |TreeV2 { label, tasks, keys, public_keys }| {
        let tasks = tasks.into_iter().map(|TaskV2 { parent, kind, name, step, details }| {
            let root_of = if parent.is_none() { label.clone() } else { String::new() };
            Task { parent, kind, name, step, details, uid: String::new(), root_of }
        });
        Tree { tasks: tasks.collect(), label, keys, public_keys, facts: Vec::new() }
    };
    let mut recording = Recording::default();
    (recording.span, recording.window) = (old.span, old.window);
    (recording.agents, recording.spaces) = (old.agents, old.spaces);
    recording.trees = old.trees.into_iter().map(|(id, tree)| (id, upgrade(tree))).collect();
    Some(recording)
}
