//! Recording in the game, for the game itself and for the editor's dock.

mod connection;
mod reload;
mod scene;
#[cfg(feature = "editor-docs")]
mod view;

use godot::classes::file_access::ModeFlags;
use godot::classes::{Engine, FileAccess};
use godot::global::{Error, error_string};
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::time::Time;
use wits_core::recorder::{Recording, file, wire};

pub use self::connection::close as shut_down;
use crate::brain::AIBrain;
use crate::convert::object_of;
use crate::runtime::{Slot, threads, with_world};
use crate::singleton::{self, Wits};
use crate::{engine, report};

/// Physics frames in a batch.
const BATCH_FRAMES: u64 = 6;
const LONGEST_SECONDS: f64 = 86_400.0;

/// The consumers of the recorder's batches: the game's own recording, and the editor.
#[derive(Default)]
struct Listeners {
    /// The game's own recording. It is kept after `stop_recording`, so that it can still be saved.
    recording: Option<Recording>,
    game_records: bool,
    editor: Option<wire::Sender>,
    /// The last physics frame seen. `end_frame` runs once for each space, but the clock must advance once a frame.
    last_frame: u64,
}

static LISTENERS: Slot<Listeners> = Slot::new();

#[godot_api(secondary)]
impl Wits {
    /// Starts a new recording of all agents, which keeps the last `seconds` of game time. The editor's Agents panel
    /// records by itself: this is for tests, servers and exported games.
    #[func]
    fn start_recording(&self, #[opt(default = 120.0)] seconds: f64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "start_recording", vslice![seconds]);
        }
        if !(1.0..=LONGEST_SECONDS).contains(&seconds) {
            let message = format_args!("seconds cannot be {seconds}. Give it a number from 1 to {LONGEST_SECONDS}.");
            return report::error("Wits.start_recording", message);
        }
        listen(|listeners| (listeners.recording, listeners.game_records) = (Some(Recording::new(seconds)), true));
    }

    /// Stops recording. What was recorded can still be saved.
    #[func]
    fn stop_recording(&self) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "stop_recording", &[]);
        }
        listen(|listeners| listeners.game_records = false);
    }

    /// Writes what has been recorded since `start_recording` to a file, which the editor's Agents panel opens. Name it
    /// `*.witsrec`.
    #[func]
    fn save_recording(&self, path: GString) -> Error {
        if threads::refuses_for(singleton::SUBJECT, "save_recording") {
            return Error::ERR_UNAVAILABLE;
        }
        flush();
        let saved = LISTENERS.with_borrow(|listeners| listeners.recording.as_ref().map(|it| save(it, &path)));
        let none = || Err((Error::ERR_UNCONFIGURED, "nothing was recorded. Call Wits.start_recording() first.".into()));
        saved.unwrap_or_else(none).err().map_or(Error::OK, |(error, problem)| {
            report::error(&path, problem);
            error
        })
    }
}

/// Writes a recording to a file. The error has a code, and a message with the cause and the fix.
fn save(recording: &Recording, path: &GString) -> Result<(), (Error, String)> {
    let error = match FileAccess::open(path, ModeFlags::WRITE) {
        None => FileAccess::get_open_error(),
        Some(mut opened) => match opened.store_buffer(&PackedByteArray::from(file::write(recording))) {
            true => return Ok(()),
            false => Error::ERR_FILE_CANT_WRITE,
        },
    };
    let cause = error_string(error.ord().into());
    Err((error, format!("the recording cannot be written ({cause}). Choose a folder that exists and has room.")))
}

/// Changes the listeners. The next batch holds the full state, for any new one. With none left the recorder is dropped.
fn listen(change: impl FnOnce(&mut Listeners)) {
    flush();
    let is_wanted = LISTENERS.with_borrow_mut(|listeners| {
        change(listeners);
        listeners.game_records || listeners.editor.is_some()
    });
    if is_wanted {
        with_world(|world| world.systems.recorder.get_or_insert_default().start_afresh());
    } else if with_world(|world| world.systems.recorder.take()).is_some() {
        brains().iter().for_each(|(_, brain)| brain.bind().follow_recording());
    }
}

fn brains() -> Vec<(AgentId, Gd<AIBrain>)> {
    let ids: Vec<(AgentId, NodeId)> =
        with_world(|world| world.brains.agents.iter().map(|(id, agent)| (id, agent.brain)).collect());
    ids.into_iter().filter_map(|(id, brain)| Some((id, object_of(brain)?))).collect()
}

/// The last step of a space's frame: runs the editor's commands, which is safe between thinks, and samples the agents.
pub fn end_frame(space: SpaceId, delta: Time) {
    connection::poll();
    if with_world(|world| world.systems.recorder.is_none()) {
        return;
    }
    let frame = Engine::singleton().get_physics_frames();
    if LISTENERS.with_borrow_mut(|listeners| std::mem::replace(&mut listeners.last_frame, frame)) != frame {
        if frame.is_multiple_of(BATCH_FRAMES) {
            flush();
        }
        // The clock stops while the game is paused, so that a long pause does not push earlier events out.
        if engine::root().is_some_and(|root| !root.get_tree().is_paused()) {
            with_world(|world| world.systems.recorder.iter_mut().for_each(|recorder| recorder.advance(delta)));
        }
    }
    scene::sample(space);
    if let Some(halt) = with_world(|world| world.systems.recorder.as_mut()?.breaks.halt.take()) {
        connection::halt(&halt);
    }
}

/// Samples every agent now, and sends the batch without waiting for its last frame.
fn show_all() {
    let spaces: Vec<SpaceId> = with_world(|world| {
        world.systems.recorder.iter_mut().for_each(|recorder| recorder.look_at_all());
        world.systems.spaces.keys().collect()
    });
    spaces.into_iter().for_each(scene::sample);
    flush();
}

fn flush() {
    let Some(batch) = with_world(|world| world.systems.recorder.as_mut()?.take_batch()) else { return };
    let encoded = wire::encode(&batch);
    LISTENERS.with_borrow_mut(|listeners| {
        listeners.editor.iter_mut().flat_map(|sender| sender.split(&encoded)).for_each(connection::send_piece);
        if let Some(recording) = listeners.recording.as_mut().filter(|_| listeners.game_records) {
            recording.add(batch, encoded.len());
        }
    });
}
