//! Saved games and snapshots, as games ask for them. The formats and the rules are core's.

mod brain;
mod foreign;
mod game;
mod names;
mod plain;
mod raw;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use godot::global::Error;
use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::save::{self, Refusal};

use self::game::brain_of;
use self::names::Names;
use self::raw::Snapshot;
use crate::brain::{groups, start_new};
use crate::runtime::{threads, with_world};
use crate::singleton::{self, Wits};
use crate::{events, report};

/// A random id for this process. It is written into snapshots, so that those from another run are refused.
static PROCESS: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));

#[godot_api(secondary)]
impl Wits {
    /// The running state of every agent in the scene tree, and what they share, as plain data that survives `JSON` and
    /// `var_to_bytes`. Agents and targets are named by their `id`s. It is empty, with an error, when called from a
    /// task.
    #[func(gd_self)]
    fn save_state(_this: Gd<Self>) -> VarDictionary {
        if threads::refuses_for(singleton::SUBJECT, "save_state") {
            return VarDictionary::new();
        }
        save_state(None, "Wits.save_state")
    }

    /// Puts back what `save_state` gave. Restore the scene and its bodies first. It enters no task and emits no signal.
    /// Trees may have been edited since. State that is damaged or of another game gives an error, and changes nothing.
    #[func(gd_self)]
    fn load_state(_this: Gd<Self>, state: AnyDictionary) -> Error {
        if threads::refuses_for(singleton::SUBJECT, "load_state") {
            return Error::ERR_UNAVAILABLE;
        }
        load_state(None, "Wits.load_state", &state)
    }

    /// What `save_state` holds, as compact bytes that are quick enough to take on every frame. They are good only in
    /// this run of the game, for the same nodes and trees.
    #[func(gd_self)]
    fn take_snapshot(_this: Gd<Self>) -> PackedByteArray {
        if threads::refuses_for(singleton::SUBJECT, "take_snapshot") {
            return PackedByteArray::new();
        }
        if !is_between_thinks(None, "Wits.take_snapshot") {
            return PackedByteArray::new();
        }
        let names = Names::for_snapshot();
        let bytes = save::snapshot::write(&Snapshot::take(), *PROCESS, names.clone());
        finish("Wits.take_snapshot", &names);
        bytes.as_slice().into()
    }

    /// Goes back to what `take_snapshot` gave, as `load_state` does. Put the bodies back first.
    #[func(gd_self)]
    fn restore_snapshot(_this: Gd<Self>, snapshot: PackedByteArray) -> Error {
        if threads::refuses_for(singleton::SUBJECT, "restore_snapshot") {
            return Error::ERR_UNAVAILABLE;
        }
        let names = Names::for_snapshot();
        load(None, "Wits.restore_snapshot", &names, || {
            save::snapshot::read::<Snapshot>(snapshot.as_slice(), *PROCESS, names.clone())?.restore()
        })
    }
}

/// The state of `only`, or else of the world. `subject` names the caller in messages. May run scripts.
fn save_state(only: Option<AgentId>, subject: &str) -> VarDictionary {
    if !is_between_thinks(only, subject) {
        return VarDictionary::new();
    }
    with_world(groups::drop_abandoned);
    let names = Names::for_save(only);
    let state = plain::write(&game::capture(only, &names), &names);
    finish(subject, &names);
    state
}

fn load_state(only: Option<AgentId>, subject: &str, state: &AnyDictionary) -> Error {
    let names = Names::for_load(only);
    load(only, subject, &names, || {
        plain::read(state, only, &names).and_then(|(save, fits)| game::load(save, fits, only, &names))
    })
}

fn load(only: Option<AgentId>, subject: &str, names: &Names, apply: impl FnOnce() -> Result<(), Refusal>) -> Error {
    if !is_between_thinks(only, subject) {
        return Error::ERR_BUSY;
    }
    let Err(refusal) = apply() else {
        finish(subject, names);
        return Error::OK;
    };
    let culprit = if let Refusal::OtherTree { agent, .. } = refusal { brain_of(agent) } else { None };
    report::error(culprit.map_or(subject.into(), |brain| report::node_name(brain.upcast_ref())), &refusal);
    match refusal {
        Refusal::TooNew(_) => Error::ERR_FILE_UNRECOGNIZED,
        Refusal::NobodyFound => Error::ERR_DOES_NOT_EXIST,
        _ => Error::ERR_INVALID_DATA,
    }
}

/// Whether state can be saved or loaded. During a think it cannot, since part of it is on the interpreter's stack, and
/// this reports an error. For the whole world, it also starts the brains that are waiting for their first frame.
fn is_between_thinks(only: Option<AgentId>, subject: &str) -> bool {
    let thinks = with_world(|world| match only {
        Some(agent) => world.brains.agents.get(agent).is_some_and(|agent| agent.is_busy()),
        None => world.brains.agents.values().any(|agent| agent.is_busy()),
    });
    if thinks {
        report::error(subject, "state cannot be saved or loaded from inside a task. Use call_deferred, or a signal.");
    } else if only.is_none() {
        start_new();
    }
    !thinks
}

fn first_few(names: &BTreeSet<String>) -> String {
    const MOST_SHOWN: usize = 3;
    let shown: Vec<&str> = names.iter().take(MOST_SHOWN).map(String::as_str).collect();
    let more = (names.len() > MOST_SHOWN).then(|| format!(" and {} more", names.len() - MOST_SHOWN));
    shown.join(", ") + &more.unwrap_or_default()
}

fn finish(subject: &str, names: &Names) {
    let doubts = names.doubts.take();
    let warn = |found: &BTreeSet<String>, problem: &str, fix: &str| {
        if !found.is_empty() {
            report::warning(subject, format_args!("{problem}: {}. {fix}", first_few(found)));
        }
    };
    warn(
        &doubts.automatic,
        "these nodes have automatic names, so a load can only go by their order",
        "Give each brain and target an `id`, and other nodes a name.",
    );
    warn(&doubts.shared_ids, "several nodes share these ids, so their paths are saved", "Give each its own `id`.");
    warn(&doubts.lost, "values of these types are saved as null", "Keep plain data, nodes and resources with files.");
    warn(&doubts.missing, "these were saved, but are not in the scene tree", "Add them before loading.");
    events::emit_signals_if_idle();
}
