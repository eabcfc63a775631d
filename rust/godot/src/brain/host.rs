//! The engine's implementation of core's `Host`, and the bindings between blackboard keys and a body's properties.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use slotmap::SparseSecondaryMap;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::physics::Physics;
use wits_core::base::scenery::Scenery;
use wits_core::base::value::Value;
use wits_core::decide::Program;
use wits_core::decide::expr::Property;
use wits_core::decide::program::KeyId;
use wits_core::decide::run::{Access, Host};

use crate::convert::object_of;
use crate::physics::Rays;
use crate::runtime::Slot;
use crate::spatial::position_of;
use crate::tactics::EngineScenery;
use crate::{direct, report, runtime, values};

/// One agent's `bindings`, resolved for one program: the keys that mirror properties of the body.
pub struct Bindings {
    program: Rc<Program>,
    properties: Vec<(KeyId, NodePath)>,
    /// Whether a missing or mistyped property has been reported. Only the first is.
    reported: Cell<bool>,
    /// Whether a bound getter or setter is running. It prevents recursion when that code reads or sets the key.
    in_use: Cell<bool>,
}

impl Bindings {
    pub fn new(program: Rc<Program>, properties: Vec<(KeyId, NodePath)>) -> Self {
        Self { program, properties, reported: false.into(), in_use: false.into() }
    }

    fn use_property<R>(&self, access: &mut Access, property: impl FnOnce() -> R) -> R {
        self.in_use.set(true);
        let result = runtime::lend(access, property);
        self.in_use.set(false);
        result
    }
}

static BINDINGS: Slot<SparseSecondaryMap<AgentId, Rc<Bindings>>> = Slot::new();

pub fn set_bindings(agent: AgentId, bindings: Option<Bindings>) {
    let bound = bindings.is_some();
    BINDINGS.with_borrow_mut(|all| match bindings {
        Some(bindings) => all.insert(agent, Rc::new(bindings)),
        None => all.remove(agent),
    });
    runtime::with_world(|world| world.brains.agents.get_mut(agent).into_iter().for_each(|agent| agent.bound = bound));
}

pub fn is_bound(agent: AgentId, key: KeyId) -> bool {
    BINDINGS.with_borrow(|all| all.get(agent).is_some_and(|it| it.properties.iter().any(|bound| bound.0 == key)))
}

/// The agent's bindings and its body, unless they are in use or a change of tree is under way.
fn bindings_of(access: &Access, id: AgentId) -> Option<(Rc<Bindings>, NodeId)> {
    let (agent, bindings) = (access.brains.agents.get(id)?, BINDINGS.with_borrow(|all| all.get(id).cloned())?);
    (Rc::ptr_eq(agent.program()?, &bindings.program) && !bindings.in_use.get()).then_some((bindings, agent.body))
}

/// What core calls during a think for rays, nodes, errors and scripts.
#[derive(Default)]
pub struct EngineHost {
    rays: Option<(SpaceId, Rays)>,
}

impl Host for EngineHost {
    fn is_alive(&self, node: NodeId) -> bool {
        direct::is_alive(node)
    }

    fn position_of(&self, node: NodeId) -> Option<Vec3> {
        position_of(node).filter(|position| position.is_finite())
    }

    fn physics(&mut self, space: SpaceId) -> &mut dyn Physics {
        self.rays.take_if(|rays| rays.0 != space);
        &mut self.rays.get_or_insert_with(|| (space, Rays::new(space))).1
    }

    fn is_awaited(&self, node: NodeId, signal: &'static str) -> bool {
        crate::signals::is_awaited(node, signal)
    }

    fn scenery(&self) -> &'static dyn Scenery {
        &EngineScenery
    }

    fn report(&self, brain: NodeId, message: &str) {
        let (subject, message) = (subject_of(brain), message.to_owned());
        // A game's `Logger` is a script, and may call a brain.
        runtime::before_next_script(move || report::error(subject, message));
    }

    fn warn(&self, brain: NodeId, message: &str) {
        let (subject, message) = (subject_of(brain), message.to_owned());
        runtime::before_next_script(move || report::warning(subject, message));
    }

    fn lend(&mut self, access: &mut Access, script: &mut dyn FnMut()) {
        // The script may free the physics world, so drop the cached ray caster first.
        self.rays = None;
        runtime::lend(access, script);
    }

    fn read_property(
        &mut self,
        access: &mut Access,
        body: NodeId,
        owner: &Value,
        property: &Property,
    ) -> Option<Value> {
        let path = property.engine_path.get_or_init(|| Box::new(NodePath::from(property.path.as_str())));
        let (path, owner) = (path.downcast_ref::<NodePath>()?, values::to_variant(owner).try_to::<Gd<Object>>().ok()?);
        self.rays = None;
        runtime::lend(access, || {
            let value = owner.get_indexed(path);
            if value.get_type() == VariantType::CALLABLE {
                return None;
            }
            // What follows the first name may be missing for a time, as in `body.weapon.ammo` with no weapon.
            let is_there =
                || values::has_member(&owner.to_variant(), property.path.split(':').next().unwrap_or_default());
            (!value.is_nil() || !owner.is_instance_valid() || is_there()).then(|| values::to_value_for(body, &value))
        })
    }

    fn pull_bindings(&mut self, access: &mut Access, agent: AgentId) {
        let Some((bindings, body)) = bindings_of(access, agent) else { return };
        for (key, property) in &bindings.properties {
            let Some(node) = object_of::<Node>(body) else { return };
            let value = bindings.use_property(access, || values::to_value_for(body, &node.get_indexed(property)));
            if bindings_of(access, agent).is_none_or(|now| !Rc::ptr_eq(&now.0, &bindings)) {
                return;
            }
            let is_missing = value == Value::Null;
            match bindings.program.fit(*key, value) {
                Ok(value) => _ = access.brains.write(agent, *key, value),
                Err(_) if bindings.reported.replace(true) => {}
                Err(problem) => {
                    let problem =
                        if is_missing { "the body has no such property. Correct its name." } else { &problem };
                    self.report(access.brains.agents[agent].brain, &format!("bindings: {property}: {problem}"));
                }
            }
        }
    }

    fn push_binding(&mut self, access: &mut Access, agent: AgentId, key: KeyId) {
        let Some((bindings, body)) = bindings_of(access, agent) else { return };
        if let Some((_, property)) = bindings.properties.iter().find(|binding| binding.0 == key)
            && let Some(mut node) = object_of::<Node>(body)
        {
            let value = values::to_variant_for(body, &access.brains.agents[agent].board.values[key.0 as usize]);
            bindings.use_property(access, || node.set_indexed(property, &value));
        }
    }
}

fn subject_of(brain: NodeId) -> String {
    object_of::<Node>(brain).map_or("AIBrain".into(), |brain| report::node_name(&brain))
}
