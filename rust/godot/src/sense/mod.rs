//! The nodes that perceive and are perceived.
//!
//! Each class is written once, as a macro that takes its base class, because a Rust class cannot extend another.

mod emitter;
mod mount;
mod part;
mod sensor;
mod sensor_link;
pub mod settings;
mod setup;
mod target;
mod zone;

use glam::Vec3;
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::perception::{Name, Noise};

pub use self::part::{EngineScene, part_nodes, with_parts, with_scene};
use crate::convert::id_of;
use crate::dimension::point_of;
use crate::runtime::with_world;
use crate::spatial::SpatialNode;
use crate::{engine, report, spaces};

/// The most that a length, time or rate may be. Squares and sums of it stay finite.
const HUGE: f64 = 1e9;

/// Joins a brain to the sensors under `body`, which is in the scene tree, and to any that come later.
pub fn attach(agent: AgentId, body: &Gd<Node>, seed: u64) {
    with_world(|world| {
        if let Some(space) = world.brains.agents[agent].space {
            world.systems.senses.attach(agent, space, id_of(body), seed);
        }
    });
}

/// Tells an attached brain that it was hit. This only queues signals: the caller emits them.
pub fn report_damage(agent: AgentId, amount: f32, source: Option<Gd<Node>>) {
    let position = source.as_ref().filter(|source| source.is_inside_tree()).and_then(SpatialNode::of);
    let position = position.map(|source| source.position()).filter(|position| position.is_finite());
    with_world(|world| world.systems.senses.report_damage(agent, amount, id_or_none(source.as_ref()), position));
}

/// Implements `Wits.make_noise`: checks the arguments, and posts the noise in the root viewport's world.
pub fn make_noise(position: &Variant, radius: f64, kind: &StringName) {
    const SUBJECT: &str = "Wits.make_noise";
    let Some(point) = point_of(position) else {
        return report::error(SUBJECT, format_args!("{position} is no position. Give it a finite vector."));
    };
    if !(0.0..=HUGE).contains(&radius) {
        return report::error(
            SUBJECT,
            format_args!("radius cannot be {radius}. Give it a number of meters from 0 up."),
        );
    }
    let flat = matches!(position.get_type(), VariantType::VECTOR2 | VariantType::VECTOR2I);
    if let Some(space) = engine::root().and_then(|root| spaces::space_in(root.upcast_ref::<Node>(), flat)) {
        post_noise(space, point, radius, kind, NodeId::NONE);
    }
}

fn post_noise(space: SpaceId, position: Vec3, radius: f64, kind: &StringName, source: NodeId) {
    let noise = Noise { position, radius: radius as f32, kind: name_of(kind), source };
    with_world(|world| world.systems.senses.make_noise(space, noise));
}

pub fn name_of(text: &StringName) -> Name {
    with_world(|world| world.systems.senses.names.intern(&text.to_string()))
}

fn id_or_none(node: Option<&Gd<Node>>) -> NodeId {
    node.map_or(NodeId::NONE, id_of)
}
