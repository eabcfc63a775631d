//! The game's end of the debugger's connection. The editor's is `editor/debugger/sources/game.gd`.

use std::collections::VecDeque;

use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::recorder::{Breakpoint, Breaks, Halt};

use super::{listen, reload, show_all};
use crate::brain::AIBrain;
use crate::convert::object_of;
use crate::runtime::{Slot, with_world};

const PREFIX: &str = "wits";

/// The state of the connection to the editor's debugger.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Link {
    /// No connection is tried until the game has an agent.
    #[default]
    Untried,
    /// The game was not started by an editor.
    Absent,
    Running,
    Halted,
}

static LINK: Slot<Link> = Slot::new();
/// The editor's commands, queued until the end of the frame. Godot can deliver one between any two lines of a script.
static COMMANDS: Slot<VecDeque<(String, VarArray)>> = Slot::new();

pub fn poll() {
    match LINK.get() {
        Link::Untried if with_world(|world| world.brains.agents.is_empty()) => {}
        Link::Untried => open(),
        Link::Absent => {}
        Link::Running | Link::Halted => {
            while let Some((command, arguments)) = COMMANDS.with_borrow_mut(VecDeque::pop_front) {
                obey(&command, &arguments);
            }
        }
    }
}

fn open() {
    let mut debugger = EngineDebugger::singleton();
    LINK.set(if debugger.is_active() { Link::Running } else { Link::Absent });
    if LINK.get() == Link::Running {
        debugger.register_message_capture(PREFIX, &Callable::from_fn("wits_command", receive));
        send("hello", &[]);
    }
}

pub fn close() {
    if matches!(LINK.replace(Link::Absent), Link::Running | Link::Halted) {
        EngineDebugger::singleton().unregister_message_capture(PREFIX);
    }
}

fn receive(message: &[&Variant]) -> bool {
    let [command, arguments] = message else { return false };
    COMMANDS.with_borrow_mut(|all| all.push_back((command.to_string(), arguments.try_to().unwrap_or_default())));
    // No frame ends while the game is halted, so run the command here. The state is `Running` meanwhile, so that
    // messages that arrive while the command runs a script are only queued.
    if LINK.get() == Link::Halted {
        LINK.set(Link::Running);
        poll();
        show_all();
        LINK.set(Link::Halted);
    }
    true
}

fn obey(command: &str, arguments: &VarArray) {
    let argument = |index| arguments.get(index).unwrap_or_default();
    let brain = || NodeId(argument(0).try_to::<i64>().unwrap_or_default() as u64);
    let edit_breaks = |edit: &dyn Fn(&mut Breaks)| {
        with_world(|world| world.systems.recorder.iter_mut().for_each(|recorder| edit(&mut recorder.breaks)));
    };
    match command {
        "record" => listen(|listeners| listeners.editor = Some(listeners.editor.take().unwrap_or_default())),
        "stop" => {
            edit_breaks(&|breaks| *breaks = Breaks::default());
            listen(|listeners| listeners.editor = None);
        }
        "breakpoints" => {
            let names = argument(1).try_to::<PackedStringArray>().unwrap_or_default();
            let point = |[tree, path]: &[GString; 2]| Breakpoint { tree: tree.to_string(), path: path.to_string() };
            edit_breaks(&|breaks| {
                breaks.only = Some(brain()).filter(|brain| brain.is_some());
                breaks.points = names.as_slice().as_chunks().0.iter().map(point).collect();
            });
        }
        "pause" => edit_breaks(&|breaks| breaks.halt = Some(Halt { brain: NodeId::NONE, why: String::new() })),
        "step" => edit_breaks(&|breaks| breaks.step = Some(brain())),
        "set_value" => {
            if let Some(mut brain) = object_of::<AIBrain>(brain()) {
                brain.upcast_mut::<Object>().call("set_value", &[argument(1), argument(2)]);
            }
        }
        "reload" => {
            let outcome = reload::tree(&argument(0).to_string());
            let count = outcome.as_ref().map_or(0, |&count| count as i64);
            send("reloaded", &[argument(0), count.to_variant(), outcome.err().unwrap_or_default().to_variant()]);
        }
        _ => {}
    }
}

/// Stops the game as a script's breakpoint does, until the editor lets it go on.
pub fn halt(halt: &Halt) {
    let Some(language) = Engine::singleton().get_script_language(0) else { return };
    with_world(|world| world.systems.recorder.iter_mut().for_each(|recorder| recorder.breaks.step = None));
    show_all();
    send("halted", &[(halt.brain.0 as i64).to_variant(), halt.why.to_variant()]);
    LINK.set(Link::Halted);
    EngineDebugger::singleton().script_debug(&language);
    LINK.set(Link::Running);
    send("resumed", &[]);
}

pub fn send_piece(piece: Vec<u8>) {
    send("piece", &[PackedByteArray::from(piece).to_variant()]);
}

fn send(message: &str, arguments: &[Variant]) {
    let arguments: VarArray = arguments.iter().cloned().collect();
    EngineDebugger::singleton().send_message(&format!("{PREFIX}:{message}"), &arguments);
}
