//! What agents avoid besides each other: the engine's obstacles, its own avoiding agents, and targets.

use glam::Vec3;
use godot::classes::{PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::locomotion::Obstacle;

use super::collider::{Bounds, Solid};
use super::polygons::Server;
use crate::dimension::{Point, Twin, either};
use crate::spatial::position_of;

/// What seems to move faster than this, in meters a second, was teleported.
const TELEPORT_SPEED: f32 = 30.0;
/// A target has no avoidance layers of its own.
const TARGET_LAYERS: u32 = 1;
/// In meters. Any will do in 2D, where everything is on the ground.
const FLAT_HEIGHT: f32 = 1.0;

/// Stands for the id of an obstacle that came from a saved game.
const LOADED: u64 = u64::MAX;

/// A target that no brain moves, such as the player.
pub struct Person {
    pub node: NodeId,
    bounds: Bounds,
    collision_layer: u32,
}

impl Person {
    pub fn of(node: NodeId) -> Self {
        let bounds = Solid::with_id(node).as_ref().and_then(Bounds::of);
        let body = Twin::<PhysicsBody3D, PhysicsBody2D>::with_id(node).filter(|_| bounds.is_some());
        let collision_layer = body.map_or(0, |body| either!(body, |body| body.get_collision_layer()));
        Self { node, bounds: bounds.unwrap_or_default(), collision_layer }
    }
}

/// Reads one map's obstacles in each frame.
#[derive(Default)]
pub struct Obstacles {
    /// The engine's id for each of the map's obstacles, which tells whether its last position was its own.
    ids: Vec<u64>,
    /// Some agents on the map are steered by the engine.
    pub has_strangers: bool,
}

/// What is on a map in this frame.
pub struct Sources<'a> {
    pub server: &'a Server,
    pub map: Rid,
    pub people: &'a [Person],
    /// The agents that brains wrap, sorted.
    pub own_agents: &'a [u64],
    /// Listing a map's agents is slow, so it is done on every frame only while some belong to the game.
    pub seeks_strangers: bool,
}

impl Obstacles {
    /// The map's obstacles have been replaced by saved ones, which are taken to be the same things in the same order.
    pub fn resume(&mut self) {
        self.ids.clear();
        self.has_strangers = true;
    }

    pub fn read(&mut self, sources: Sources, found: &mut Vec<Obstacle>, delta: f32) {
        let Sources { server, map, .. } = sources;
        self.ids.resize(found.len(), LOADED);
        let mut list = List { ids: &mut self.ids, found, count: 0, delta };
        let metres = |length| sources.server.dimension().to_metres(length);
        let spatial = if let Server::Spatial(server) = server { Some(server) } else { None };
        either!(server, |server| for rid in server.map_get_obstacles(map).iter_shared() {
            if server.obstacle_get_avoidance_enabled(rid) {
                let entry = list.next(rid.to_u64(), server.obstacle_get_position(rid).to_metres(), false);
                entry.radius = metres(server.obstacle_get_radius(rid));
                entry.height = spatial.map_or(FLAT_HEIGHT, |server| server.obstacle_get_height(rid));
                entry.avoidance_layers = server.obstacle_get_avoidance_layers(rid);
                let (corners, position) = (server.obstacle_get_vertices(rid), entry.position);
                entry.outline.extend(corners.as_slice().iter().map(|corner| position + corner.to_metres().with_y(0.0)));
            }
        });
        for &Person { node, bounds, collision_layer } in sources.people {
            if let Some(position) = position_of(node) {
                let entry = list.next(node.0, position + Vec3::Y * bounds.bottom, true);
                (entry.radius, entry.height, entry.avoidance_layers) =
                    (bounds.radius, bounds.top - bounds.bottom, TARGET_LAYERS);
                (entry.body, entry.collision_layer) = (node, collision_layer);
            }
        }
        if std::mem::take(&mut self.has_strangers) || sources.seeks_strangers {
            let is_other = |rid: &Rid| sources.own_agents.binary_search(&rid.to_u64()).is_err();
            either!(server, |server| for rid in server.map_get_agents(map).iter_shared().filter(is_other) {
                // The engine backs each obstacle with an agent that has no neighbors.
                if server.agent_get_avoidance_enabled(rid) && server.agent_get_max_neighbors(rid) > 0 {
                    let entry = list.next(rid.to_u64(), server.agent_get_position(rid).to_metres(), true);
                    entry.radius = metres(server.agent_get_radius(rid));
                    entry.height = spatial.map_or(FLAT_HEIGHT, |server| server.agent_get_height(rid));
                    entry.avoidance_layers = server.agent_get_avoidance_layers(rid);
                    self.has_strangers = true;
                }
            });
        }
        list.ids.truncate(list.count);
        list.found.truncate(list.count);
    }
}

/// Writes this frame's obstacles over the last frame's.
struct List<'a> {
    ids: &'a mut Vec<u64>,
    found: &'a mut Vec<Obstacle>,
    count: usize,
    delta: f32,
}

impl List<'_> {
    fn next(&mut self, id: u64, position: Vec3, is_person: bool) -> &mut Obstacle {
        if self.count == self.found.len() {
            self.found.push(Obstacle::default());
            self.ids.push(0);
        }
        let entry = &mut self.found[self.count];
        let is_known = [id, LOADED].contains(&std::mem::replace(&mut self.ids[self.count], id));
        self.count += 1;
        let velocity = (position - entry.position) / self.delta;
        entry.velocity = if is_known && velocity.length() < TELEPORT_SPEED { velocity } else { Vec3::ZERO };
        (entry.position, entry.is_person) = (position, is_person);
        (entry.body, entry.collision_layer) = (NodeId::NONE, 0);
        entry.outline.clear();
        entry
    }
}
