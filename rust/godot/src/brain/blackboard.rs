//! `AIBrain`'s blackboard API: `set_value`, `get_value`, bindings and the `blackboard/KEY` properties.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::{MutexGuard, PoisonError};

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wits_core::base::ids::AgentId;
use wits_core::base::value::Type;
use wits_core::decide::Program;
use wits_core::decide::expr::unknown_key;
use wits_core::decide::key::KeyType;
use wits_core::decide::run::Host;

use super::host::{self, Bindings, EngineHost};
use super::tasks::running_script;
use super::tree::{BehaviorTreeResource, inspector};
use super::{AIBrain, keys};
use crate::convert::{self, id_of, object_of};
use crate::dimension::Dimension;
use crate::runtime::{self, threads, view, with_world};
use crate::{engine, events, report, values};

/// Each key is also a property, so that the inspector, a scene and an animation can set it.
const KEY_PREFIX: &str = "blackboard/";

pub(super) fn key_of(property: &StringName) -> Option<String> {
    // This runs on every property get and set, so check the length before the costly conversion to a string.
    (property.len() > KEY_PREFIX.len()).then(|| property.to_string().strip_prefix(KEY_PREFIX).map(String::from))?
}

/// No key holds a `Vector3i`, so one is taken for a vector.
fn as_float_vector(value: &Variant) -> Option<Variant> {
    (value.get_type() == VariantType::VECTOR3I).then(|| value.to::<Vector3i>().to_vector3().to_variant())
}

#[godot_api(secondary)]
impl AIBrain {
    /// Sets a key of the blackboard. The value must be of the key's type. It may be set before there is a tree.
    #[func(gd_self)]
    pub(super) fn set_value(mut this: Gd<Self>, key: StringName, value: Variant) {
        let brain = this.bind();
        let Some(agent) = brain.agent else {
            drop(brain);
            return this.bind_mut().set_override(key.to_string(), as_float_vector(&value).unwrap_or(value));
        };
        if !threads::is_main_thread() {
            return brain.defer_value(key, &value);
        }
        brain.deferred_values().retain(|older| older.0 != key);
        drop(brain);
        Self::write(agent, &key, &value);
    }

    /// The value of a key of the blackboard. A number is a `float` unless the key is declared an `int`. A freed node is
    /// `null`, and an array or a dictionary is a copy.
    #[func(gd_self)]
    fn get_value(this: Gd<Self>, key: StringName) -> Variant {
        let bound = this.bind().agent.filter(|_| this.bind().bound.is_some() && threads::is_main_thread());
        bound.inspect(|&agent| runtime::drive(|world| EngineHost::default().pull_bindings(&mut world.access(), agent)));
        let value = this.bind().read(&key.to_string());
        value.map_err(|problem| report::error(report::node_name(&this.upcast::<Node>()), problem)).unwrap_or_default()
    }
}

impl AIBrain {
    /// Writes a key, and the body's property that is bound to it. Main thread only. May run scripts.
    pub(super) fn write(agent: AgentId, name: &StringName, value: &Variant) {
        let has_news = runtime::drive(|world| {
            let Some(body) = world.brains.agents.get(agent).map(|agent| agent.body) else { return false };
            let value = values::to_value_for(body, as_float_vector(value).as_ref().unwrap_or(value));
            let (news, me) = (world.brains.signals.len(), &world.brains.agents[agent]);
            let written = match keys::resolve(world, agent, name).filter(|_| me.has_begun()).zip(me.program()) {
                Some((key, program)) => {
                    program.fit(key, value).map(|value| world.brains.write(agent, key, value)).map(|_| Some(key))
                }
                None => world.brains.set_value(agent, &name.to_string(), value),
            };
            if world.brains.signals.len() > news {
                world.rouse(agent);
            }
            match written {
                Ok(Some(key)) if world.brains.agents[agent].bound => {
                    EngineHost::default().push_binding(&mut world.access(), agent, key)
                }
                Ok(_) => {}
                Err(problem) => EngineHost::default().report(world.brains.agents[agent].brain, &problem),
            }
            !world.brains.signals.is_empty()
        });
        if has_news {
            events::emit_signals_if_idle();
        }
    }

    fn deferred_values(&self) -> MutexGuard<'_, VecDeque<(StringName, Variant)>> {
        self.deferred_values.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Queues a write for the main thread. Until it is applied, `read` returns the queued value.
    fn defer_value(&self, key: StringName, value: &Variant) {
        self.deferred_values().push_back((key, threads::copy_of(value)));
        let brain = id_of(&self.base());
        threads::defer(move || {
            let oldest = object_of::<Self>(brain).and_then(|brain| {
                let brain = brain.bind();
                brain.agent.zip(brain.deferred_values().pop_front())
            });
            oldest.inspect(|(agent, (key, value))| Self::write(*agent, key, value));
        });
    }

    pub(super) fn read(&self, key: &str) -> Result<Variant, String> {
        if let Some(agent) = self.agent {
            if let Some((_, value)) = self.deferred_values().iter().rfind(|newer| newer.0 == key) {
                return Ok(self.as_stored(key, value));
            }
            let of_subtree = running_script(agent)
                .and_then(|_| with_world(|world| keys::value(world, agent, keys::resolve(world, agent, &key.into())?)));
            return of_subtree.map_or_else(|| view(|world| world.value(agent, key, self.body())), Ok);
        }
        let own = self.overrides.iter().find(|entry| entry.0 == key).map(|entry| self.as_stored(key, &entry.1));
        match (own.or_else(|| self.default_of(key)), &self.behavior) {
            (None, Some(tree)) => {
                let known = values::to_map(tree.bind().defaults());
                Err(unknown_key(key, known.iter().map(|entry| entry.0)))
            }
            (value, _) => Ok(value.unwrap_or_default()),
        }
    }

    pub(super) fn default_of(&self, key: &str) -> Option<Variant> {
        self.behavior.as_ref()?.bind().defaults().get(key).as_ref().map(|default| self.as_stored(key, default))
    }

    fn set_override(&mut self, key: String, value: Variant) {
        let is_reverted = engine::is_editor() && value == self.default_of(&key).unwrap_or_default();
        self.overrides.retain(|entry| entry.0 != key);
        self.overrides.extend((!is_reverted).then_some((key, value)));
    }

    /// An inspector field for each key. Overrides of keys that the tree lacks are listed too, so that saving the scene
    /// keeps them.
    pub(super) fn key_fields(&self) -> Vec<PropertyInfo> {
        let declared = self.behavior.as_ref().map(|tree| tree.bind().key_types()).unwrap_or_default();
        let strays = self.overrides.iter().filter(|entry| declared.iter().all(|key| key.0 != entry.0));
        let strays = strays
            .map(|(key, value)| (key.as_str(), KeyType::Plain(values::to_value_for(self.body(), value).type_of())));
        let program =
            self.behavior.as_ref().filter(|_| engine::is_editor()).map(|tree| BehaviorTreeResource::compile(tree).0);
        let field = |(key, holds): (&str, KeyType)| {
            let unit = program.as_ref().and_then(|program| Some(program[program.public_key(key).ok()?].unit));
            let mut field = inspector::key_field(&format!("{KEY_PREFIX}{key}"), holds, unit.unwrap_or_default());
            if holds == KeyType::Plain(Type::Vector) {
                field.variant_type = Dimension::of(self.body()).pick(VariantType::VECTOR3, VariantType::VECTOR2);
            }
            if self.overrides.iter().any(|entry| entry.0 == key) {
                field.usage |= PropertyUsageFlags::STORAGE;
            }
            field
        };
        let fields = declared.iter().map(|(key, holds)| (key.as_str(), *holds)).chain(strays).map(field).collect();
        match self.behavior.as_ref().filter(|_| engine::is_editor()) {
            Some(tree) => inspector::in_groups(fields, KEY_PREFIX, &tree.bind().details()),
            None => fields,
        }
    }

    /// Resolves `bindings` for the present `behavior`.
    pub(super) fn bind_keys(&self) {
        self.bind_keys_to(|_| None);
    }

    /// As [`Self::bind_keys`], for the program that it runs, which is not its tree's if that was edited or read since.
    pub(super) fn bind_running_keys(&self) {
        self.bind_keys_to(|id| {
            with_world(|world| world.brains.agents.get(id).filter(|agent| agent.is_settled())?.program().cloned())
        });
    }

    fn bind_keys_to(&self, running: fn(AgentId) -> Option<Rc<Program>>) {
        let (Some(agent), Some(bound)) = (self.agent, &self.bound) else { return };
        if threads::defers(self, |brain| brain.bind_running_keys()) {
            return;
        }
        let tree = self.behavior.as_ref().filter(|_| !bound.is_empty());
        let program = tree.map(|tree| running(agent).unwrap_or_else(|| BehaviorTreeResource::program(tree)));
        let bindings = program.map(|program| {
            let resolve = |(key, property): (Variant, Variant)| {
                let complain =
                    |problem| report::error(report::node_name(&self.base()), format_args!("bindings: {problem}"));
                Some((
                    program.public_key(&key.to_string()).map_err(complain).ok()?,
                    NodePath::from(&property.to_string()),
                ))
            };
            let properties = bound.iter_shared().filter_map(resolve).collect();
            Bindings::new(program, properties)
        });
        host::set_bindings(agent, bindings);
    }

    /// `value` as `get_value` would return it after a `set_value`: a float key makes an integer a float, for example.
    fn as_stored(&self, key: &str, value: &Variant) -> Variant {
        let value = values::to_value_for(self.body(), as_float_vector(value).as_ref().unwrap_or(value));
        let declared = self.behavior.as_ref().and_then(|tree| tree.bind().key_type(key));
        let holds = declared.unwrap_or(KeyType::Plain(value.type_of()));
        values::of_key(self.body(), &holds.fit(value, convert::scale()).unwrap_or_else(|misfit| misfit), Some(holds))
    }
}
