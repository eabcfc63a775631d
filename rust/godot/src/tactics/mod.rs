//! The nodes of tactics, and what core asks about the level's nodes.

mod layer;
mod marks;

use std::collections::BTreeSet;

use glam::Vec3;
use godot::classes::{Engine, PhysicsBody2D, PhysicsBody3D, ProjectSettings, StaticBody2D, StaticBody3D};
use godot::prelude::*;
use wits_core::base::ids::{NodeId, SpaceId};
use wits_core::base::scenery::Scenery;
use wits_core::perception::Name;
use wits_core::tactics::influence;

use crate::convert::{id_of, object_of};
use crate::dimension::{Dimension, Twin, either};
use crate::engine::scene_tree;
use crate::runtime::{Slot, with_world};
use crate::spatial::SpatialNode;
use crate::{motion, report, spaces};

/// An influence layer's value, with pending stamps applied. An unknown layer is reported as an error on `asker`.
pub fn read_influence(asker: &Node, space: SpaceId, layer: &str, faction: Name, point: Vec3) -> f32 {
    motion::catch_up();
    let (value, problem) = with_world(|world| {
        (
            influence::read_now(&mut world.tactics(), space, layer, faction, point),
            influence::misspelling(&mut world.tactics(), space),
        )
    });
    problem.into_iter().for_each(|problem| report::error(report::node_name(asker), problem));
    value
}

fn spatial_of(node: NodeId) -> Option<SpatialNode> {
    SpatialNode::with_id(node).filter(|node| either!(node, |node| node.is_inside_tree()))
}

/// The horizontal unit vector that a node faces, in core's axes.
fn forward_of(node: &SpatialNode) -> Vec3 {
    Vec3::from(-node.pose().z_axis).with_y(0.0).normalize_or(Vec3::NEG_Z)
}

/// A function that converts core's points to the vector type and units of `body`.
pub fn vectors_of(body: NodeId) -> impl Fn(Vec3) -> Variant {
    let dimension = Dimension::of(body);
    move |point| dimension.vector(point)
}

/// The bodies that have been told to pass through each other.
static PASSING: Slot<BTreeSet<[NodeId; 2]>> = Slot::new();

/// What tasks call to learn about the level's nodes.
pub struct EngineScenery;

impl Scenery for EngineScenery {
    fn can_cast(&self) -> bool {
        let is_threaded = |setting: &str| ProjectSettings::singleton().get_setting(setting).booleanize();
        Engine::singleton().is_in_physics_frame()
            || !(is_threaded("physics/3d/run_on_separate_thread") || is_threaded("physics/2d/run_on_separate_thread"))
    }

    fn moves(&self, collider: NodeId) -> bool {
        Twin::<StaticBody3D, StaticBody2D>::with_id(collider).is_none()
            && Twin::<PhysicsBody3D, PhysicsBody2D>::with_id(collider).is_some()
    }

    fn forward(&self, node: NodeId) -> Option<Vec3> {
        spatial_of(node).as_ref().map(forward_of)
    }

    fn camera_on(&self, body: NodeId, point: Vec3) -> Option<Vec3> {
        crate::camera::view_of(body).filter(|view| view.shows(point)).map(|view| view.position)
    }

    fn let_pass(&self, body: NodeId, other: NodeId, passes: bool) {
        let has_changed = PASSING.with_borrow_mut(|pairs| {
            if passes { other.is_some() && pairs.insert([body, other]) } else { pairs.remove(&[body, other]) }
        });
        if !has_changed {
            return;
        }
        PASSING.with_borrow_mut(|pairs| pairs.retain(|pair| pair.iter().all(|&node| crate::direct::is_alive(node))));
        let [body, other] = [body, other].map(Twin::<PhysicsBody3D, PhysicsBody2D>::with_id);
        if let Some((mut body, other)) = body.zip(other).filter(|(body, other)| body.dimension() == other.dimension()) {
            match passes {
                true => either!(&mut body, |body| body.add_collision_exception_with(&other.node())),
                false => either!(&mut body, |body| body.remove_collision_exception_with(&other.node())),
            }
        }
    }

    fn group(&self, space: SpaceId, name: &str) -> Vec<NodeId> {
        let Some(tree) = scene_tree() else { return Vec::new() };
        let is_here = |node: &Gd<Node>| SpatialNode::of(node).is_some() && spaces::space_of(node) == Some(space);
        tree.get_nodes_in_group(name).iter_shared().filter(is_here).map(|node| id_of(&node)).collect()
    }

    fn ask(&self, body: NodeId, method: &str, point: Vec3, node: NodeId) -> Result<f32, String> {
        // An earlier callback may have freed the body.
        let Some(mut object) = object_of::<Object>(body) else { return Ok(f32::NAN) };
        let usage = || format!("Give it `func {method}(position, node) -> float`.");
        if !object.has_method(method) {
            return Err(format!("the body has no method `{method}` for the query's callback. {}", usage()));
        }
        let answer = object.try_call(method, &[vectors_of(body)(point), object_of::<Node>(node).to_variant()]);
        let answer = answer.map_err(|_| format!("`{method}` does not take a position and a node. {}", usage()))?;
        let number = answer.try_to_relaxed::<f64>();
        number.map(|number| number as f32).map_err(|_| format!("`{method}` gave {answer}, not a number. {}", usage()))
    }
}
