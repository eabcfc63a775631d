//! `WitsImportedBlackboard`: a brain's keys under the rules that scripts from LimboAI rely on.

use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::base::value::{Foreign, Value};
use wits_core::decide::run::Host;

use super::host::{self, EngineHost};
use super::{AIBrain, keys};
use crate::dimension::Dimension;
use crate::direct::{self, Address};
use crate::events;
use crate::runtime::{self, threads, with_world};
use crate::values::{self, Entries, Optional};

const SUBJECT: &str = "WitsImportedBlackboard";

/// The `blackboard` of scripts that `WitsImporter` converted. New scripts use `AIBrain.get_value` and `set_value`.
///
/// It reads and writes the keys of a brain. Unlike the brain it takes any name, and shares arrays and dictionaries
/// with its callers. A name that Wits reserves means the key with an underscore after it, such as `target_`.
#[derive(GodotClass)]
#[class(base = RefCounted, init)]
pub struct WitsImportedBlackboard {
    /// The values whose names are no keys of the brain's tree. Saves do not hold them.
    #[var]
    undeclared: Entries,
    /// Another blackboard, which is asked for a name that has no value here.
    #[var]
    parent_scope: Option<Gd<RefCounted>>,
    /// Its own address, by which its shortcut finds the agent, and the agent.
    attached: Option<(Address, AgentId)>,
}

#[godot_api]
impl WitsImportedBlackboard {
    /// Makes it work on the keys of `brain`.
    #[func(gd_self)]
    fn attach(mut this: Gd<Self>, brain: Option<Gd<AIBrain>>) {
        if threads::refuses_for(SUBJECT, "attach") {
            return;
        }
        let Some(agent) = brain.and_then(|mut brain| brain.bind_mut().make_agent()) else { return };
        let address = direct::instance_address(&this);
        keys::register(address, agent);
        this.bind_mut().attached = Some((address, agent));
    }

    /// The key that stands for `name`: the same, or with an underscore after it if expressions reserve the name.
    #[func]
    fn key_of(name: GString) -> GString {
        GString::from(&keys::allowed_name(name.to_string()))
    }

    /// The value of `name`, or `default` if that is null.
    #[func(gd_self)]
    #[allow(unused_variables, reason = "converted scripts pass it")]
    fn get_var(
        this: Gd<Self>,
        name: StringName,
        #[opt(default = Optional::null())] default: Optional,
        #[opt(default = true)] complain: bool,
    ) -> Variant {
        let agent = this.bind().attached.map(|it| it.1).filter(|_| !threads::refuses_for(SUBJECT, "get_var"));
        if let Some(value) = agent.and_then(|agent| read(agent, &name)).filter(|value| !value.is_nil()) {
            return value;
        }
        let board = this.bind();
        let (own, parent) = (board.undeclared.get(&name).filter(|value| !value.is_nil()), board.parent_scope.clone());
        drop(board);
        own.or_else(|| Some(parent?.call("get_var", vslice![name, default.0, false]))).unwrap_or(default.0)
    }

    /// Sets `name`, whether or not the tree has such a key.
    #[func(gd_self)]
    fn set_var(mut this: Gd<Self>, name: StringName, value: Variant) {
        if threads::refuses_for(SUBJECT, "set_var") {
            return;
        }
        let agent = this.bind().attached.map(|it| it.1);
        if !agent.is_some_and(|agent| write(agent, &name, &value)) {
            this.bind_mut().undeclared.set(&name, &value);
        }
    }
}

impl Drop for WitsImportedBlackboard {
    fn drop(&mut self) {
        if let Some((address, agent)) = self.attached {
            threads::run_or_defer(move || keys::unregister(address, agent));
        }
    }
}

/// The shortcut for `get_var`, for a key whose value can be given as it is.
pub fn get_var(blackboard: Address, name: &StringName) -> Option<Variant> {
    let id = keys::agent_at(blackboard)?;
    with_world(|world| {
        let (key, agent) = (keys::resolve(world, id, name)?, &world.brains.agents[id]);
        let is_plain = !matches!(agent.board.values[key.0 as usize], Value::Null | Value::Array(_) | Value::Map(_));
        (is_plain && !(agent.bound && host::is_bound(id, key))).then(|| keys::value(world, id, key))?
    })
}

/// The shortcut for `set_var`, for a name that is a key.
pub fn set_var(blackboard: Address, name: &StringName, value: &Variant) -> bool {
    keys::agent_at(blackboard).is_some_and(|id| write(id, name, value))
}

/// May run scripts.
fn read(id: AgentId, name: &StringName) -> Option<Variant> {
    let key = with_world(|world| keys::resolve(world, id, name))?;
    if with_world(|world| world.brains.agents[id].bound) && host::is_bound(id, key) {
        runtime::drive(|world| EngineHost::default().pull_bindings(&mut world.access(), id));
        return with_world(|world| keys::value(world, id, keys::resolve(world, id, name)?));
    }
    let (value, is_copy) = with_world(|world| {
        let is_copy = matches!(world.brains.agents[id].board.values[key.0 as usize], Value::Array(_) | Value::Map(_));
        Some((keys::value(world, id, key)?, is_copy))
    })?;
    if is_copy {
        // From now on the key holds the container that the caller has.
        write(id, name, &value);
    }
    Some(value)
}

/// False if there is no such key. May run scripts.
fn write(id: AgentId, name: &StringName, given: &Variant) -> bool {
    let is_written = runtime::drive(|world| {
        let (key, agent) = (keys::resolve(world, id, name)?, &world.brains.agents[id]);
        let (program, brain, body, is_bound) = (agent.program()?, agent.brain, agent.body, agent.bound);
        // The brain's own form of these would be a copy, or would lose an axis.
        let stays = given.get_type().ord() >= VariantType::DICTIONARY.ord()
            || (given.get_type() == VariantType::VECTOR3 && Dimension::of(body) == Dimension::Flat);
        let whole = stays.then(|| program.fit(key, Value::Foreign(Foreign::new(given.clone()))).ok()).flatten();
        let mut host = EngineHost::default();
        match whole.map_or_else(|| program.fit(key, values::to_value_for(body, given)), Ok) {
            Ok(value) => {
                if world.brains.write(id, key, value) && is_bound {
                    host.push_binding(&mut world.access(), id, key);
                }
            }
            Err(problem) => host.report(brain, &problem),
        }
        Some(())
    });
    events::emit_signals_if_idle();
    is_written.is_some()
}
