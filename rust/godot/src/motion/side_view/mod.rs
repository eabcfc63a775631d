//! Keeps core's [`SideView`] of a 2D level up to date, for as long as the level has a platformer.
//!
//! The engine does not say when a tile or a shape changes, so each node is looked at now and then.

mod solids;

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{Vec2, Vec3Swizzles};
use godot::classes::{AnimatableBody2D, CharacterBody2D, CollisionObject2D, PhysicsBody2D, RigidBody2D, TileMapLayer};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::navigation::ledges::{Blocker, SideView, Solid};

use super::flat_probe::flat_bounds;
use super::level::moves_about;
use super::listener::Listener;
use crate::convert::{id_of, object_of, to_core_2d};
use crate::direct::is_alive;

/// Each node is looked at on one frame in this many. In a large level it is less often: a frame looks at about so many
/// bodies, and at so many bytes of a layer's tiles.
const LOOK_FRAMES: usize = 4;
const BODIES_IN_A_FRAME: usize = 4;
const BYTES_IN_A_FRAME: usize = 16_384;
/// Seconds after which a platform that stands still is part of the fixed level again.
const LONGEST_REST: f32 = 10.0;

/// A layer of tiles, or a body that can be stood on.
struct Source {
    node: NodeId,
    /// Its colliders, and where it was when they were read.
    solids: Vec<Solid>,
    transform: Transform2D,
    /// A layer's hash of its tiles, and how many bytes that is of.
    tiles: (u64, usize),
    /// It is made to move, so its place is read in every frame.
    is_animatable: bool,
    /// While it is a moving platform: where it was last, and the seconds since it moved.
    motion: Option<(Vector2, f32)>,
}

/// A character or a loose thing.
struct Loose {
    node: NodeId,
    /// About its origin.
    blocker: Option<Blocker>,
}

#[derive(Default)]
pub struct SideViewReader {
    listener: Option<Listener>,
    sources: Vec<Source>,
    loose: Vec<Loose>,
    frame: usize,
    /// The fixed level must be given to core again.
    has_changed: bool,
}

impl SideViewReader {
    /// `inside` is a node of the level's world. With no `delta`, it only takes in what is new.
    pub fn follow(&mut self, inside: &Gd<Node>, level: &mut SideView, delta: Option<f32>) {
        let is_wanted = |node: &Gd<Node>| {
            (object_of::<PhysicsBody2D>(id_of(node)).is_some() || object_of::<TileMapLayer>(id_of(node)).is_some())
                .then(|| id_of(node))
        };
        for node in self.listener.get_or_insert_with(|| Listener::start(inside, is_wanted)).take_arrivals() {
            self.add(node, inside);
        }
        if let Some(delta) = delta {
            self.frame += 1;
            self.follow_sources(level, delta);
            self.follow_loose(level);
        }
        if std::mem::take(&mut self.has_changed) {
            let (moving, fixed): (Vec<_>, Vec<_>) = self.sources.iter().partition(|source| source.motion.is_some());
            let solids = fixed.into_iter().flat_map(|source| source.solids.iter().cloned());
            level.set_fixed(solids.collect(), |node| moving.iter().any(|source| source.node == node));
        }
    }

    /// Stops listening, while there is no platformer.
    pub fn rest(&mut self, level: &mut SideView) {
        if self.listener.is_some() {
            *self = Self::default();
            level.set_fixed(Vec::new(), |_| false);
            level.blockers.clear();
        }
    }

    fn add(&mut self, id: NodeId, inside: &Gd<Node>) {
        let world =
            |id| object_of::<Node2D>(id).filter(|node| node.is_inside_tree()).and_then(|node| node.get_world_2d());
        let Some(node) = object_of::<Node2D>(id).filter(|_| world(id) == world(id_of(inside))) else { return };
        if self.sources.iter().any(|source| source.node == id) || self.loose.iter().any(|loose| loose.node == id) {
            return;
        }
        if object_of::<TileMapLayer>(id).is_some() || !moves_about(id) {
            let (transform, is_animatable) = (node.get_global_transform(), object_of::<AnimatableBody2D>(id).is_some());
            let mut source =
                Source { node: id, solids: Vec::new(), transform, tiles: (0, 0), is_animatable, motion: None };
            self.has_changed |= source.read(node.get_global_transform(), false);
            self.sources.push(source);
        } else if (object_of::<CharacterBody2D>(id).is_some() || object_of::<RigidBody2D>(id).is_some())
            && !node.get_children().iter_shared().any(|child| child.is_class("AIBrain"))
        {
            self.loose.push(Loose { node: id, blocker: blocker_of(id) });
        }
    }

    fn follow_sources(&mut self, level: &mut SideView, delta: f32) {
        let (period, mut turn) = (LOOK_FRAMES.max(self.sources.len() / BODIES_IN_A_FRAME), self.frame);
        self.sources.retain_mut(|source| {
            turn += 1;
            let is_due = turn.is_multiple_of(if source.tiles.1 > 0 {
                LOOK_FRAMES.max(source.tiles.1 / BYTES_IN_A_FRAME)
            } else {
                period
            });
            let is_watched = is_due || source.is_animatable || source.motion.is_some() || source.tiles.1 > 0;
            let node =
                is_watched.then(|| object_of::<Node2D>(source.node)).flatten().filter(|node| node.is_inside_tree());
            let stays = if is_watched { node.is_some() } else { is_alive(source.node) };
            self.has_changed |=
                node.is_some_and(|node| source.follow(node.get_global_transform(), is_due, level, delta));
            self.has_changed |= !stays && !source.solids.is_empty();
            stays
        });
    }

    fn follow_loose(&mut self, level: &mut SideView) {
        let (period, mut turn) = ((4 * LOOK_FRAMES).max(self.loose.len() / BODIES_IN_A_FRAME), self.frame);
        level.blockers.clear();
        self.loose.retain_mut(|loose| {
            turn += 1;
            let Some(node) = object_of::<Node2D>(loose.node).filter(|node| node.is_inside_tree()) else { return false };
            if turn.is_multiple_of(period) {
                loose.blocker = blocker_of(loose.node);
            }
            let place = || to_core_2d(node.get_global_position()).xz();
            level.blockers.extend(loose.blocker.map(|blocker| Blocker { centre: blocker.centre + place(), ..blocker }));
            true
        });
    }
}

impl Source {
    /// Returns whether the fixed level has changed. Its shapes are looked at if it `is_due`.
    fn follow(&mut self, now: Transform2D, is_due: bool, level: &mut SideView, delta: f32) -> bool {
        let has_turned = (now.a, now.b) != (self.transform.a, self.transform.b);
        let starts = self.motion.is_none() && now != self.transform && !self.solids.is_empty();
        let is_reshaped =
            (is_due || has_turned) && self.read(Transform2D { origin: self.transform.origin, ..now }, has_turned);
        if !starts && self.motion.is_none() {
            return is_reshaped;
        }
        let (last, rest) = self.motion.unwrap_or((self.transform.origin, 0.0));
        let rest = if last == now.origin && !has_turned { rest + delta } else { 0.0 };
        self.motion = (rest < LONGEST_REST).then_some((now.origin, rest));
        if self.motion.is_none() {
            self.read(now, true);
            return true;
        } else if starts || is_reshaped {
            level.set_platform(self.node, self.solids.clone());
        }
        level.move_platform(self.node, to_core_2d(now.origin - self.transform.origin).xz(), delta);
        starts
    }

    /// Reads its colliders as they would be at `transform`, and returns whether they have changed. Tiles are read only if
    /// they are other tiles, or it `must`.
    fn read(&mut self, transform: Transform2D, must: bool) -> bool {
        self.transform = transform;
        let solids = if let Some(layer) = object_of::<TileMapLayer>(self.node) {
            let tiles = tiles_of(&layer);
            if std::mem::replace(&mut self.tiles, tiles) == tiles && !must {
                return false;
            }
            let (mut solids, shift) =
                (solids::of_tiles(&layer), to_core_2d(transform.origin - layer.get_global_position()).xz());
            solids.iter_mut().for_each(|solid| solid.position += shift);
            solids
        } else {
            object_of::<CollisionObject2D>(self.node)
                .map(|mut body| solids::of_body(&mut body, transform))
                .unwrap_or_default()
        };
        std::mem::replace(&mut self.solids, solids) != self.solids
    }
}

/// A hash of all that a layer's colliders come from, and the number of bytes that went into it.
fn tiles_of(layer: &Gd<TileMapLayer>) -> (u64, usize) {
    let set = layer
        .get_tile_set()
        .filter(|set| set.get_physics_layers_count() > 0 && layer.is_enabled() && layer.is_collision_enabled());
    let Some(set) = set else { return (0, 0) };
    let (bytes, mut hasher) = (layer.get_tile_map_data_as_array(), DefaultHasher::new());
    (wits_core::base::checksum(bytes.as_slice()), set.instance_id()).hash(&mut hasher);
    (hasher.finish(), bytes.len())
}

fn blocker_of(node: NodeId) -> Option<Blocker> {
    let body = object_of::<CollisionObject2D>(node).filter(|body| body.get_collision_layer() != 0)?;
    let shape = flat_bounds(&body, false)?.standing?;
    Some(Blocker {
        centre: shape.centre,
        half_size: shape.half_size + Vec2::splat(shape.radius),
        layers: body.get_collision_layer(),
    })
}
