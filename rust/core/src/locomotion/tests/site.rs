//! A level of boxes with a mesh on their tops, for the tests of each kind of locomotion.

use glam::vec3;

use super::*;
use crate::base::physics::{Boxes, Physics, Ray};
use crate::navigation::level::{Hull, Level};

pub const FRAME: f32 = 1.0 / 60.0;

pub struct Colliders(pub Boxes);

impl Probe for Colliders {
    fn level(&mut self) -> &mut dyn Level {
        &mut self.0
    }

    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Ground> {
        let hit = self.0.cast(&Ray::new(from, from - Vec3::Y * depth, 1))?;
        Some(Ground { point: hit.position, normal: hit.normal, fixed: true })
    }

    fn is_clear(&mut self, _: Vec3, _: std::ops::Range<f32>, _: f32) -> bool {
        true
    }
}

pub struct Site {
    pub motion: Motion,
    pub map: MapId,
    pub colliders: Colliders,
    pub ids: SlotMap<AgentId, ()>,
    pub events: Vec<(AgentId, Event)>,
}

impl Site {
    /// Each platform is the height of its top, and its corners as X, Z, X, Z. Its mesh keeps 0.5 m from its edges.
    pub fn of_platforms(platforms: &[(f32, [f32; 4])]) -> Self {
        let mut site = Self::new(
            platforms.iter().map(|&(top, [x, z, far_x, far_z])| (top, [x + 0.5, z + 0.5, far_x - 0.5, far_z - 0.5])),
        );
        for &(top, [x, z, far_x, far_z]) in platforms {
            site.colliders
                .0
                .add(vec3(x.midpoint(far_x), top - 10.0, z.midpoint(far_z)), vec3(far_x - x, 20.0, far_z - z));
        }
        site
    }

    /// A mesh of rectangles over floors at their heights, and no colliders.
    pub fn new(floors: impl IntoIterator<Item = (f32, [f32; 4])>) -> Self {
        let mut motion = Motion::default();
        let map = motion.maps.insert(Map::default());
        let region = |(top, corners): (f32, [f32; 4])| crate::navigation::navmesh::Region {
            inset: 0.5,
            ..rectangles(top + 0.3, &[corners])
        };
        motion.maps[map].mesh = mesh_of(floors.into_iter().map(region));
        motion.maps[map].readiness = if motion.maps[map].mesh.is_empty() { Readiness::Bare } else { Readiness::Ready };
        motion.maps[map].commit();
        Self { motion, map, colliders: Colliders(Boxes::default()), ids: SlotMap::with_key(), events: Vec::new() }
    }

    pub fn add(&mut self, position: Vec3, abilities: Abilities) -> AgentId {
        let (agent, flies) = (self.ids.insert(()), abilities.kind == Kind::Fly);
        let pose = Pose { position, velocity: Vec3::ZERO, forward: Vec3::NEG_Z };
        self.motion.attach(agent, self.map, Mode::Auto, pose, self.ids.len() as u64);
        let (height, lift) = if flies { (2.0 * RADIUS, RADIUS) } else { (1.8, 0.0) };
        self.motion.set_body_info(agent, BodyInfo { radius: RADIUS, height, lift, ..BodyInfo::default() });
        self.motion.set_abilities(agent, abilities, None);
        agent
    }

    pub fn pose(&self, agent: AgentId) -> Pose {
        self.motion.pose(agent).unwrap()
    }

    /// Nobody may be in a collider after it.
    pub fn frame(&mut self) {
        crate::testing::advance(&mut self.motion, self.map, FRAME, &mut self.colliders);
        while let Some((agent, event)) = self.motion.pop_event() {
            if let Event::LinkReached { .. } = event {
                self.motion.walk_link(agent);
            }
            self.events.push((agent, event));
        }
        for mover in self.motion.movers.values() {
            let body = Hull::cylinder(RADIUS, mover.info.height / 2.0);
            let slack = if mover.abilities.kind == Kind::Fly { -0.01 } else { -0.15 };
            assert!(
                !self.colliders.0.fills(mover.feet + Vec3::Y * body.half_height, body.grown(slack)),
                "inside at {}",
                mover.feet
            );
        }
    }

    /// Gives how the journey ends, and each frame's pose.
    pub fn send(&mut self, agent: AgentId, goal: Vec3, speed: f32) -> (Progress, Vec<Pose>) {
        self.motion.go(agent, FIRST, Go { goal, speed, within: 0.5, stop: true });
        let mut poses = vec![self.pose(agent)];
        while self.motion.is_going(agent) {
            self.frame();
            poses.push(self.pose(agent));
            assert!(poses.len() < 7200, "still under way at {}, for {goal}", self.pose(agent).position);
        }
        (self.motion.progress(agent, FIRST), poses)
    }

    pub fn jumps(&self) -> usize {
        self.events.iter().filter(|event| matches!(event.1, Event::Jumped { .. })).count()
    }
}
