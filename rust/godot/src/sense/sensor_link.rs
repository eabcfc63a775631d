//! What the 3D and 2D sensor classes share: their calls on core.

use glam::Vec3;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::random::derive_seed;
use wits_core::perception::{Contact, Level, Scene, SensorSetup, Tuning};

use super::part::{Part, with_parts, with_scene};
use super::{id_or_none, name_of};
use crate::convert::{id_of, object_of};
use crate::events::emit_signals_if_idle;
use crate::runtime::{view, with_world};
use crate::{report, spatial};

/// The values of a sensor node's properties, as they are passed to core.
pub struct Properties<'a> {
    pub faction: &'a StringName,
    pub occlusion_mask: u32,
    pub grid: NodeId,
    pub enabled: bool,
    pub tuning: Tuning,
}

/// A sensor node's handle to its sensor in core. Outside the scene tree it is empty: reads find nothing.
#[derive(Clone, Copy, Default)]
pub struct SensorLink {
    part: Option<Part>,
    solid: NodeId,
}

impl SensorLink {
    pub fn enter(sensor: &Gd<Node>, properties: &Properties) -> Self {
        let Some(part) = Part::enter(sensor) else { return Self::default() };
        let link = Self { part: Some(part), solid: id_or_none(spatial::solid_around(sensor).as_ref()) };
        let setup = link.setup(part, sensor, properties);
        let ancestors = spatial::ancestors(sensor).map(|node| id_of(&node)).collect();
        let path = sensor.get_path().to_string();
        with_world(|world| {
            world.systems.senses.add_sensor(part.id, setup, ancestors, derive_seed(world.brains.seed, &path))
        });
        link
    }

    pub fn is_in_world(self) -> bool {
        self.part.is_some()
    }

    pub fn update(self, sensor: &Gd<Node>, properties: &Properties) {
        if let Some(part) = self.part {
            let setup = self.setup(part, sensor, properties);
            with_world(|world| world.systems.senses.set_sensor(part.id, setup));
        }
    }

    pub fn leave(self) {
        if let Some(part) = self.part {
            with_world(|world| world.systems.senses.remove_sensor(part.id));
            part.leave();
        }
    }

    fn setup(self, part: Part, sensor: &Gd<Node>, properties: &Properties) -> SensorSetup {
        let &Properties { faction, occlusion_mask, grid, enabled, tuning } = properties;
        let (faction, paused) = (name_of(faction), !sensor.can_process());
        let (space, node, solid) = (part.space, id_of(sensor), self.solid);
        SensorSetup { space, node, solid, faction, occlusion_mask, grid, tuning, enabled, paused }
    }

    /// The way that it looks, which follows the facing of a body that stays upright.
    pub fn forward(self) -> Option<Vec3> {
        self.part.map(|part| with_parts(part.space, |scene| -Vec3::from(scene.eyes(part.id).z_axis)))
    }

    pub fn contact(self, node: Option<Gd<Node>>) -> Option<Contact> {
        let (part, node) = (self.part?, id_of(&node?));
        view(|world| world.contacts(part.id).find(|contact| contact.node == node))
    }

    pub fn awareness(self, node: Option<Gd<Node>>) -> (f32, Level) {
        let node = node.as_ref().map(id_of);
        self.part.map_or_else(Default::default, |part| view(|world| world.awareness(part.id, node)))
    }

    pub fn known_targets(self) -> Array<Gd<Node>> {
        let Some(part) = self.part else { return Array::new() };
        view(|world| world.contacts(part.id).filter_map(|contact| object_of(contact.node)).collect())
    }

    pub fn target(self) -> Option<Gd<Node>> {
        let part = self.part?;
        object_of(view(|world| world.target(part.id))?)
    }

    /// The record of `node`, with vectors in the sensor's own type. Empty when there is none.
    pub fn record(self, node: Option<Gd<Node>>, vector: impl Fn(Vec3) -> Variant) -> VarDictionary {
        let Some(contact) = self.contact(node) else { return VarDictionary::new() };
        let sense = view(|world| StringName::from(world.text_of(contact.sense)));
        vdict! {
            "position" => &vector(contact.position),
            "velocity" => &vector(contact.velocity),
            "sense" => &sense,
            "age" => contact.age,
            "unseen_for" => contact.unseen_for,
            "confidence" => contact.confidence,
        }
    }

    pub fn reveal(self, sensor: &Node, node: Option<Gd<Node>>) {
        let Some(part) = self.part_to_tell(sensor, "reveal") else { return };
        if !with_scene(part.space, |world, scene| {
            world.systems.senses.reveal(part.id, id_or_none(node.as_ref()), scene)
        }) {
            let name = node.map_or("null".into(), |node| report::node_name(&node));
            let message = format!("cannot reveal {name}. Pass the parent of an enabled WitsTarget in the scene tree.");
            report::error(report::node_name(sensor), message);
        }
        emit_signals_if_idle();
    }

    pub fn perceive(self, sensor: &Node, node: Option<Gd<Node>>, position: Vec3, sense: &StringName, awareness: f32) {
        if !(position.is_finite() && awareness.is_finite()) {
            return report::error(report::node_name(sensor), "perceive() needs a finite position and awareness.");
        }
        let Some(part) = self.part_to_tell(sensor, "perceive") else { return };
        let (node, sense) = (id_or_none(node.as_ref()), name_of(sense));
        with_world(|world| world.systems.senses.perceive(part.id, node, position, sense, awareness));
        emit_signals_if_idle();
    }

    pub fn forget(self, node: Option<Gd<Node>>) {
        if let Some((part, node)) = self.part.zip(node) {
            with_world(|world| world.systems.senses.forget(part.id, id_of(&node)));
            emit_signals_if_idle();
        }
    }

    fn part_to_tell(self, sensor: &Node, method: &str) -> Option<Part> {
        if !sensor.is_inside_tree() {
            let message = format!("{method}() does nothing outside the scene tree. Add the sensor first.");
            report::error(report::node_name(sensor), message);
        }
        self.part
    }
}
