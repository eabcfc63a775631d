//! Noticing that a level has moved, and having core carry what is on it.

use glam::{Affine3A, Vec3};
use wits_core::base::ids::NodeId;
use wits_core::navigation::level::Level;
use wits_core::navigation::navmesh::Displacement;
use wits_core::world::World;

use super::bodies::SpaceBodies;
use super::level::Colliders;
use crate::convert::to_core;
use crate::dimension::either;
use crate::spatial::SpatialNode;

/// Without a landmark, one is sought on one frame in this many, within this many meters of a body.
const SEEKING_FRAMES: usize = 30;
const SEEKING_REACH: f32 = 100.0;

/// A node that is watched, and where it was last seen.
#[derive(Clone)]
pub struct Watched {
    pub id: NodeId,
    node: SpatialNode,
    pub pose: Affine3A,
}

impl Watched {
    pub fn new(id: NodeId) -> Option<Self> {
        let node = SpatialNode::with_id(id).filter(|node| node.node().is_inside_tree())?;
        Some(Self { id, pose: node.pose(), node })
    }

    fn is_there(&self) -> bool {
        either!(&self.node, |node| node.is_instance_valid() && node.is_inside_tree())
    }

    pub fn has_moved(&self) -> bool {
        self.is_there() && self.node.pose() != self.pose
    }

    /// How it has moved since it was last asked.
    pub fn take_move(&mut self) -> Option<Displacement> {
        let now = self.has_moved().then(|| self.node.pose()).filter(|pose| pose.inverse().is_finite())?;
        Some(std::mem::replace(&mut self.pose, now))
            .filter(|before| before.inverse().is_finite())
            .map(|before| Displacement::between(before, now))
    }
}

impl SpaceBodies {
    /// Call it before the bodies are looked at, so that one which has gone with its level is not taken for teleported.
    pub fn follow_levels(&mut self, world: &mut World, delta: f32) {
        let Self { maps, moved_bodies, settings, frame, landmark, .. } = self;
        let body_of = |agent| Some(to_core(moved_bodies[settings.get(agent)?.place].body.actual_transform()?.origin));
        let mut has_moved = false;
        for map in maps.iter_mut() {
            let moves = map.take_moves(*frame);
            if !moves.is_empty() {
                world.move_regions(map.id, |piece| map.move_of(piece, &moves), body_of, delta.max(f32::EPSILON));
                has_moved = true;
            }
        }
        // A level with no regions shows a shift of the world's origin only by its colliders.
        let was_at = landmark.as_ref().map(|it| it.pose.translation.into());
        if let Some(by) =
            landmark.as_mut().and_then(Watched::take_move).filter(|by| was_at.is_some_and(|at| by.is_leap_at(at)))
        {
            for moved in moved_bodies.iter() {
                body_of(moved.agent).into_iter().for_each(|body| world.shift_agent(moved.agent, body, by));
            }
            maps.iter().for_each(|map| world.systems.motion.maps[map.id].forget_air());
            has_moved = true;
        }
        for place in 0..if has_moved { self.moved_bodies.len() } else { 0 } {
            if self.settings[self.moved_bodies[place].agent].locomotion.flight_area.is_some() {
                self.read_settings(&mut world.systems.motion, place);
            }
        }
    }

    /// Finds a collider of the level to watch, if it has none.
    pub fn find_landmark(&mut self, colliders: &mut Colliders) {
        if self.frame % SEEKING_FRAMES == 1
            && !self.landmark.as_ref().is_some_and(Watched::is_there)
            && let Some(moved) = self.moved_bodies.first()
        {
            let is_found = colliders.on(u32::MAX).fills_box(moved.body.pose().position, Vec3::splat(SEEKING_REACH));
            self.landmark = is_found.then(|| Watched::new(colliders.last_met)).flatten();
        }
    }
}
