//! Blackboards: each agent's values, and those that its group shares.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::brains::Brains;
use super::signal::{Argument, Signal};
use crate::base::ids::AgentId;
use crate::base::value::Value;
use crate::decide::expr::unknown_key;
use crate::decide::key::KeyType;
use crate::decide::program::{Key, KeyId, Program};

/// One agent's values, indexed by [`KeyId`].
#[derive(Default)]
pub struct Blackboard {
    pub values: Box<[Value]>,
    /// Who set each key last. Values that were set carry over when the tree is swapped.
    pub(super) writers: Box<[Writer]>,
    /// Values that were set before their tree was installed. They are applied when it is.
    pub early: Vec<(String, Value)>,
    /// The latest value of each of [`Program::properties`].
    pub(super) properties: Vec<Value>,
}

/// Who last set a blackboard key. `Nobody` means that it has its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Writer {
    Nobody,
    /// The inspector, a binding, or a script that is no task.
    Game,
    Task,
    Save,
}

impl Blackboard {
    pub fn is_set(&self, key: KeyId) -> bool {
        self.writers[key.0 as usize] != Writer::Nobody
    }

    /// Like `unset` and `try_put`, this emits no signal and does not update the group.
    pub(super) fn put(&mut self, key: KeyId, value: Value, writer: Writer) {
        (self.values[key.0 as usize], self.writers[key.0 as usize]) = (value, writer);
    }

    pub(super) fn unset(&mut self, program: &Program, key: KeyId) {
        self.put(key, program[key].default.clone(), Writer::Nobody);
    }

    /// False when the value is not of the key's type.
    pub(super) fn try_put(&mut self, program: &Program, key: KeyId, value: &Value, writer: Writer) -> bool {
        program[key].holds.fit(value.clone(), program.scale).map(|value| self.put(key, value, writer)).is_ok()
    }
}

pub(super) fn put(entries: &mut Vec<(String, Value)>, name: &str, value: Value) {
    match entries.iter_mut().find(|entry| entry.0 == name) {
        Some(entry) => entry.1 = value,
        None => entries.push((name.into(), value)),
    }
}

impl Program {
    /// Looks up one of the tree's own keys, which a game may use. An error gives the cause and the fix.
    pub fn public_key(&self, name: &str) -> Result<KeyId, String> {
        let known = self.keys[..self.public_keys].iter().map(|key| key.name.as_str());
        self.key_named(name).ok_or_else(|| unknown_key(name, known))
    }

    /// Converts `value` to the type of `key`. An error gives the cause and the fix.
    pub fn fit(&self, key: KeyId, value: Value) -> Result<Value, String> {
        let key = &self[key];
        let misfit = |value: Value| {
            let given = if value.type_of() == key.ty { value.to_string() } else { value.describe() };
            format!("the key `{}` cannot hold {given}. Give it {}.", key.name, key.holds.describe())
        };
        key.holds.fit(value, self.scale).map_err(misfit)
    }
}

impl Brains {
    /// A value as a game reads it. It is `None` while there is no tree to give a default.
    pub fn value(&self, id: AgentId, name: &str) -> Result<Option<Value>, String> {
        Ok(self.value_ref(id, name)?.map(|found| found.0.clone()))
    }

    /// As [`Self::value`], with its key if it has one yet. It changes no `Rc` count, so any thread with exclusive access to the world may call it.
    pub fn value_ref(&self, id: AgentId, name: &str) -> Result<Option<(&Value, Option<&Key>)>, String> {
        let Some(agent) = self.agents.get(id) else { return Ok(None) };
        if let Some(early) = agent.board.early.iter().find(|entry| entry.0 == name) {
            return Ok(Some((&early.1, None)));
        }
        let present = agent.program.as_ref().map(|program| program.public_key(name).map(|key| (key, &program[key])));
        match (&agent.requests.program, present.transpose()) {
            (Some(Some(next)), Err(_) | Ok(None)) => {
                let key = &next[next.public_key(name)?];
                Ok(Some((&key.default, Some(key))))
            }
            (_, present) => Ok(present?.map(|(id, key)| (&agent.board.values[id.0 as usize], Some(key)))),
        }
    }

    /// Sets a value as a game does, and gives its key. With no tree, the value waits for one.
    pub fn set_value(&mut self, id: AgentId, name: &str, value: Value) -> Result<Option<KeyId>, String> {
        let Some(agent) = self.agents.get_mut(id) else { return Ok(None) };
        let Some(program) = agent.program.as_ref().filter(|_| agent.requests.program.is_none()) else {
            put(&mut agent.board.early, name, value);
            return Ok(None);
        };
        let key = program.public_key(name)?;
        let value = program.fit(key, value)?;
        if !agent.has_begun {
            put(&mut agent.initial, name, value.clone());
        }
        self.write(id, key, value);
        Ok(Some(key))
    }

    /// Stores a value of the key's type, for the whole group if the key is shared. True if that changed it.
    pub fn write(&mut self, id: AgentId, key: KeyId, value: Value) -> bool {
        let agent = &self.agents[id];
        let writer = if agent.busy { Writer::Task } else { Writer::Game };
        if let (Some(program), Some(group)) = (&agent.program, &agent.group)
            && program[key].shared
        {
            let changed = agent.board.values[key.0 as usize] != value;
            self.share(&group.clone(), &program[key].name.clone(), &value, writer);
            return changed;
        }
        self.write_own(id, key, value, writer)
    }

    pub(super) fn write_own(&mut self, id: AgentId, key: KeyId, value: Value, writer: Writer) -> bool {
        let (agent, index) = (&mut self.agents[id], key.0 as usize);
        agent.board.writers[index] = writer;
        let is_nan = |value: &Value| value.as_number().is_some_and(f64::is_nan);
        if agent.board.values[index] == value || (is_nan(&value) && is_nan(&agent.board.values[index])) {
            return false;
        }
        if let Some(program) = agent.program.as_ref().filter(|program| index < program.public_keys) {
            let given = match &value {
                Value::Text(text) if program[key].holds == KeyType::StringName => Argument::Name(Some(text.clone())),
                _ => Argument::Value(value.clone()),
            };
            let arguments = [Argument::Name(Some(program[key].name.clone())), given];
            self.signals.push_back(Signal::new(agent.brain, "value_changed", arguments));
        }
        agent.board.values[index] = value;
        true
    }

    /// Sets a key for every member of `group` whose tree shares it, and for those who join later.
    fn share(&mut self, group: &str, name: &str, value: &Value, writer: Writer) {
        let Some(held) = self.groups.get_mut(group) else { return };
        put(&mut held.values, name, value.clone());
        let members = std::mem::take(&mut held.members);
        for &member in &members {
            let Some(program) = self.agents[member].program.clone() else { continue };
            for key in shared_keys(&program).filter(|&key| *program[key].name == name) {
                let fitted = program[key].holds.fit(value.clone(), program.scale);
                fitted.into_iter().for_each(|value| _ = self.write_own(member, key, value, writer));
            }
        }
        self.groups.get_mut(group).into_iter().for_each(|held| held.members.clone_from(&members));
    }

    /// Syncs shared keys: the agent takes the group's values, and the group takes those that only this agent has set.
    pub(super) fn meet_group(&mut self, id: AgentId) {
        let agent = &self.agents[id];
        let (Some(program), Some(group)) = (agent.program.clone(), agent.group.clone()) else { return };
        self.reservation_changes += 1;
        for key in shared_keys(&program) {
            let (name, index, board) = (&program[key].name, key.0 as usize, &self.agents[id].board);
            match self.groups[&*group].values.iter().find(|entry| entry.0 == **name) {
                Some((_, value)) if let Ok(value) = program.fit(key, value.clone()) => {
                    let is_own = board.is_set(key) && board.values[index] == value;
                    self.write_own(id, key, value, if is_own { board.writers[index] } else { Writer::Task });
                }
                None if board.is_set(key) => {
                    self.share(&group, name, &board.values[index].clone(), board.writers[index]);
                }
                _ => {}
            }
        }
    }

    /// Installs the program `next` and rebuilds the blackboard for it. Returns the errors of early values that do not
    /// fit.
    pub(super) fn install(&mut self, id: AgentId, next: Option<Rc<Program>>) -> Vec<String> {
        let agent = &mut self.agents[id];
        let keys = next.as_ref().map_or(&[][..], |program| &program.keys);
        let values = keys.iter().map(|key| key.default.clone()).collect();
        let fresh = Blackboard { values, writers: vec![Writer::Nobody; keys.len()].into(), ..Blackboard::default() };
        let mut old = std::mem::replace(&mut agent.board, fresh);
        if let Some(program) = std::mem::replace(&mut agent.program, next.clone()) {
            let set = program.key_ids(0..program.public_keys).filter(|key| old.is_set(*key));
            set.for_each(|key| put(&mut agent.carried, &program[key].name, old.values[key.0 as usize].clone()));
        }
        let Some(program) = next else {
            agent.board.early = std::mem::take(&mut old.early);
            return Vec::new();
        };
        let mut store = |name: &str, value: &Value, writer: Writer| {
            let key = program.public_key(name)?;
            agent.board.put(key, program.fit(key, value.clone())?, writer);
            Ok::<(), String>(())
        };
        agent.carried.retain(|(name, value)| store(name, value, Writer::Task).is_err());
        let problems = old.early.iter().filter_map(|(name, value)| store(name, value, Writer::Game).err()).collect();
        if !agent.has_begun {
            agent.initial.retain(|initial| old.early.iter().all(|early| early.0 != initial.0));
            agent.initial.append(&mut old.early);
        }
        self.meet_group(id);
        problems
    }
}

pub(super) fn shared_keys(program: &Program) -> impl Iterator<Item = KeyId> + '_ {
    program.key_ids(0..program.keys.len()).filter(|&key| program[key].shared)
}
