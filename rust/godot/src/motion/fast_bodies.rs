//! Colliders that move fast. A glider looks round only a few times a second, so it is told of these before they hit it.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};
use godot::classes::{AnimatableBody2D, AnimatableBody3D, PhysicsBody2D, PhysicsBody3D, StaticBody2D, StaticBody3D};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wits_core::base::ids::NodeId;
use wits_core::base::spatial_hash::{BUCKETS_PER_ENTRY, SpatialHash};

use super::collider::{Bounds, Solid};
use super::listener::Listener;
use super::saved::Rows;
use crate::convert::{id_of, to_core};
use crate::dimension::{Dimension, Placement, Twin, either};

/// What is slower than this, in meters a second, cannot cross a glider's reach between two of its looks.
const SLOW: f32 = 1.0;
/// Gliders are warned this many seconds, and this many meters, before the edge of a fast body reaches their middle.
const NOTICE: f32 = 0.1;
const MARGIN: f32 = 1.0;
/// A body at rest is looked at on one frame in this many.
const RESTING_FRAMES: usize = 4;
/// The side of a cell of the spatial hash, in meters.
const CELL: f32 = 4.0;

#[derive(Clone, Serialize, Deserialize)]
struct Watched {
    node: NodeId,
    #[serde(with = "Rows")]
    transform: Transform3D,
    /// Seconds since `transform` was read.
    age: f32,
    /// Known while it moves.
    bounds: Option<Bounds>,
}

#[derive(Clone, Copy, Default)]
struct Alert {
    centre: Vec3,
    radius: f32,
    layers: u32,
}

#[derive(Default)]
pub struct FastBodies {
    listener: Option<Listener>,
    watched: Vec<Watched>,
    alerts: Vec<Alert>,
    alerts_by_place: SpatialHash<Alert>,
    /// The greatest radius of an alert.
    widest: f32,
    frame: usize,
}

#[derive(Serialize, Deserialize)]
pub struct SavedFastBodies {
    watched: Vec<Watched>,
    frame: usize,
}

impl FastBodies {
    /// `is_own` says whether a brain moves a body. Those look out for each other as they move.
    pub fn follow(&mut self, inside: &Gd<Node>, dimension: Dimension, is_own: impl Fn(NodeId) -> bool, delta: f32) {
        let listener =
            self.listener.get_or_insert_with(|| Listener::start(inside, move |node| can_move(node, dimension)));
        for node in listener.take_arrivals().into_iter().filter(|&node| !is_own(node)) {
            if self.watched.iter().all(|watched| watched.node != node) {
                self.watched.push(Watched { node, transform: Transform3D::IDENTITY, age: -1.0, bounds: None });
            }
        }
        self.alerts.clear();
        self.frame += 1;
        let mut turn = self.frame;
        self.watched.retain_mut(|watched| {
            turn += 1;
            if watched.age >= 0.0 {
                watched.age += delta;
                if watched.bounds.is_none() && !turn.is_multiple_of(RESTING_FRAMES) {
                    return true;
                }
            }
            let body = Solid::with_id(watched.node).filter(|body| either!(body, |body| body.is_inside_tree()));
            self.alerts.extend(body.as_ref().and_then(|body| watched.look(body)));
            body.is_some()
        });
        let alerts = self.alerts.iter().map(|alert| (alert.centre.xz(), *alert));
        self.alerts_by_place.fill(alerts, CELL, self.alerts.len() * BUCKETS_PER_ENTRY);
        self.widest = self.alerts.iter().map(|alert| alert.radius).fold(0.0, f32::max);
    }

    pub fn bodies(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.watched.iter().map(|watched| watched.node)
    }

    pub fn save(&self) -> SavedFastBodies {
        SavedFastBodies { watched: self.watched.clone(), frame: self.frame }
    }

    /// The bodies that the save does not know come after those that it does.
    pub fn resume(&mut self, saved: SavedFastBodies) {
        let mut others = std::mem::replace(&mut self.watched, saved.watched);
        let known: BTreeSet<NodeId> = self.bodies().collect();
        others.retain(|watched| !known.contains(&watched.node));
        self.watched.append(&mut others);
        self.frame = saved.frame % RESTING_FRAMES;
    }

    /// Stops listening, while there is nobody to warn.
    pub fn rest(&mut self) {
        if self.listener.is_some() {
            *self = Self::default();
        }
    }

    /// Whether something on one of the layers in `mask` is about to reach a body at `position`.
    #[inline]
    pub fn threatens(&self, position: Vec3, mask: u32) -> bool {
        let is_near = |alert: &Alert| alert.centre.distance_squared(position) < alert.radius * alert.radius;
        let mut is_threatened = false;
        self.alerts_by_place.around(position.xz(), self.widest, |alert| {
            is_threatened |= alert.layers & mask != 0 && is_near(alert);
        });
        is_threatened
    }
}

impl Watched {
    fn look(&mut self, body: &Solid) -> Option<Alert> {
        let (now, age) =
            (either!(body, |body| body.get_global_transform().to_spatial()), std::mem::take(&mut self.age));
        let before = std::mem::replace(&mut self.transform, now);
        if now == before {
            self.bounds = None;
            return None;
        }
        let bounds = *self.bounds.get_or_insert_with(|| Bounds::of(body).unwrap_or_default());
        let size = bounds.radius.hypot(bounds.top.max(-bounds.bottom));
        let turn = (0..3).map(|row| now.basis.rows[row].distance_to(before.basis.rows[row])).fold(0.0, f32::max);
        // Nothing is known of a newcomer's speed, and it may have been thrown.
        let speed = if age > 0.0 { (now.origin.distance_to(before.origin) + turn * size) / age } else { SLOW };
        let radius = size + MARGIN + speed * NOTICE;
        (speed >= SLOW && radius.is_finite()).then(|| Alert {
            centre: to_core(now.origin),
            radius,
            layers: either!(body, |body| body.get_collision_layer()),
        })
    }
}

fn can_move(node: &Gd<Node>, dimension: Dimension) -> Option<NodeId> {
    Twin::<PhysicsBody3D, PhysicsBody2D>::of(node).filter(|body| body.dimension() == dimension)?;
    let is_static = Twin::<StaticBody3D, StaticBody2D>::of(node).is_some()
        && Twin::<AnimatableBody3D, AnimatableBody2D>::of(node).is_none();
    (!is_static).then(|| id_of(node))
}
