//! Reading and writing keys about as cheaply as a dictionary, which is most of what a custom task costs.
//!
//! A name is found by the address of its `StringName`, and a brain by that of its instance, so no text is compared and
//! no node is bound.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::decide::expr::is_keyword;
use wits_core::decide::facts::ROOTS;
use wits_core::decide::program::{KeyId, Program, TaskId};
use wits_core::world::World;

use super::tasks::running_script;
use super::{AIBrain, host};
use crate::direct::Address;
use crate::runtime::{Slot, threads, with_world};
use crate::values;

static AGENTS: Slot<HashMap<Address, AgentId>> = Slot::new();

thread_local! {
    /// The last two entries that were looked up in [`AGENTS`]: a script may take turns with a brain and its blackboard.
    static LATEST: Cell<[Option<(Address, AgentId)>; 2]> = const { Cell::new([None; 2]) };
}

/// The names that were looked up in a program: first by the game, then by each task.
struct Names(RefCell<Vec<Vec<Known>>>);

struct Known {
    name: StringName,
    key: KeyId,
    /// A subtree around the task has declared it.
    is_local: bool,
}

pub(super) fn register(brain: Address, agent: AgentId) {
    LATEST.take();
    AGENTS.with_borrow_mut(|agents| agents.insert(brain, agent));
}

/// Another brain may have the address already, if this one was freed on another thread.
pub(super) fn unregister(brain: Address, agent: AgentId) {
    LATEST.take();
    AGENTS.with_borrow_mut(|agents| _ = (agents.get(&brain) == Some(&agent)).then(|| agents.remove(&brain)));
}

/// `None` too while another thread's work waits, which may be a write to this brain or its removal.
#[inline]
pub(super) fn agent_at(brain: Address) -> Option<AgentId> {
    if !threads::is_main_thread() || threads::has_deferred() {
        return None;
    }
    let latest = LATEST.get();
    latest.iter().flatten().find(|known| known.0 == brain).map(|known| known.1).or_else(|| {
        let agent = AGENTS.with_borrow(|agents| agents.get(&brain).copied())?;
        LATEST.set([Some((brain, agent)), latest[0]]);
        Some(agent)
    })
}

/// The key that stands for `name`: the same, or with an underscore after it if expressions reserve the name.
pub(super) fn allowed_name(name: String) -> String {
    if ROOTS.contains(&name.as_str()) || is_keyword(&name) { name + "_" } else { name }
}

/// The key that `name` means, and whether it is local: in a custom task, the keys of its subtree come first.
#[inline]
fn find(program: &Program, task: Option<TaskId>, name: &StringName) -> Option<(KeyId, bool)> {
    let make = || Box::new(Names(RefCell::new((0..=program.tasks.len()).map(|_| Vec::new()).collect()))) as _;
    let mut names = program.engine_keys.get_or_init(make).downcast_ref::<Names>()?.0.borrow_mut();
    let names = names.get_mut(task.map_or(0, |task| task.0 as usize + 1))?;
    if let Some(known) = names.iter().find(|known| known.name.transient_ord() == name.transient_ord()) {
        return Some((known.key, known.is_local));
    }
    let text = allowed_name(name.to_string());
    let local = task.and_then(|task| program.key_of_subtree(task, &text));
    let (key, is_local) = (local.or_else(|| program.key_named(&text))?, local.is_some());
    names.push(Known { name: name.clone(), key, is_local });
    Some((key, is_local))
}

/// The key of the agent's present tree that `name` means. `None` if there is none, or a change of tree has a say.
#[inline]
pub(super) fn resolve(world: &World, id: AgentId, name: &StringName) -> Option<KeyId> {
    let agent = world.brains.agents.get(id)?;
    let (key, is_local) = find(agent.program()?, running_script(id), name)?;
    (is_local || agent.is_settled()).then_some(key)
}

/// The value of a key that [`resolve`] has given.
#[inline]
pub(super) fn value(world: &World, id: AgentId, key: KeyId) -> Option<Variant> {
    let agent = &world.brains.agents[id];
    Some(values::of_key(agent.body, &agent.board.values[key.0 as usize], Some(agent.program()?[key].holds)))
}

/// The shortcut for `get_value`. It leaves a bound key to that method, which reads the body's property first.
pub fn get_value(brain: Address, name: &StringName) -> Option<Variant> {
    let id = agent_at(brain)?;
    with_world(|world| {
        let (key, agent) = (resolve(world, id, name)?, &world.brains.agents[id]);
        let is_plain = agent.space.is_some() && !(agent.bound && host::is_bound(id, key));
        is_plain.then(|| value(world, id, key))?
    })
}

/// The shortcut for `set_value`.
pub fn set_value(brain: Address, name: &StringName, value: &Variant) -> bool {
    agent_at(brain).map(|agent| AIBrain::write(agent, name, value)).is_some()
}
