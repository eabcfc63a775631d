//! The engine's part in core's frame of movement: placing bodies, and the paths that core cannot find.

use wits_core::base::budget::Budget;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::base::prefetch::AHEAD;
use wits_core::locomotion::{Action, Bodies, Map, MapId, Motion};
use wits_core::navigation::level::Level;
use wits_core::navigation::{PathPoint, Request};
use wits_core::perception::Senses;

use super::bodies::SpaceBodies;
use super::collider::Prober;
use super::engine_paths;
use crate::direct::NoFreeing;
use crate::spatial::Parents;

/// One space's bodies, for the length of a frame.
pub struct Frame<'a> {
    pub bodies: &'a mut SpaceBodies,
    pub senses: &'a Senses,
    pub prober: &'a mut Prober,
    /// The moves that may run a script, and so must wait until nothing is borrowed.
    pub later: &'a mut Vec<(AgentId, Action)>,
    /// The place of the one body that moves, if not all do.
    pub only: Option<usize>,
}

impl Bodies for Frame<'_> {
    fn target_of(&self, agent: AgentId) -> NodeId {
        self.senses.target_of(agent).map_or(NodeId::NONE, |target| target.node)
    }

    fn find_path(
        &mut self,
        id: MapId,
        map: &Map,
        agent: AgentId,
        request: &Request,
        budget: &mut Budget,
    ) -> Vec<PathPoint> {
        let SpaceBodies { maps, settings, server, .. } = self.bodies;
        let Some(own) = maps.iter_mut().find(|map| map.id == id) else { return Vec::new() };
        match &mut own.grid_source {
            Some(grid) => grid.find(map, request, settings.get(agent).and_then(|it| it.grid.as_ref()), budget),
            None => engine_paths::find(server, own.rid, request),
        }
    }

    fn level(&mut self, mask: u32) -> &mut dyn Level {
        self.prober.level.on(mask)
    }

    fn move_each(&mut self, motion: &mut Motion, delta: f32) {
        let mut parents = Parents::default();
        for place in self.only.map_or(0..self.bodies.moved_bodies.len(), |only| only..only + 1) {
            let moved = &mut self.bodies.moved_bodies[place];
            moved.was_placed = false;
            if moved.paused || self.only.is_none() && (moved.is_new || moved.is_held) {
                continue;
            }
            // SAFETY: until the body is placed, only core's rules and physics queries run, and they free nothing.
            let (scope, before) = (unsafe { NoFreeing::promise() }, moved.body.pose().position);
            let (was_moved, held) =
                if moved.is_watched() { (false, None) } else { moved.body.hold(&scope, &mut parents) };
            if was_moved {
                self.bodies.report_move(motion, place, before, 0.0);
            }
            let Some((moved, next)) = self.bodies.moved_bodies[place..].split_first_mut() else { break };
            next.get(AHEAD).inspect(|it| motion.prefetch(it.agent));
            if self.bodies.fast_bodies.threatens(moved.body.pose().position, moved.collider.mask) {
                motion.beware(moved.agent);
            }
            let mut action = motion.step(moved.agent, delta, &mut self.prober.of(&moved.body, &moved.collider));
            next.get(AHEAD / 2).inspect(|it| motion.prefetch_ground(it.agent));
            if moved.body.banks
                && !moved.is_manual
                && moved.body.set_roll(motion.roll(moved.agent))
                && action == Action::Leave
            {
                action = Action::Place(moved.body.pose());
            }
            match action {
                Action::Force { velocity, forward, support } => {
                    moved.body.push_towards(velocity, forward, support, moved.collider.lift, delta)
                }
                Action::Knock(velocity) => moved.body.knock(velocity),
                Action::Steer { speed, curvature } => moved.body.steer(speed, curvature, delta),
                Action::Leave if moved.body.is_upright() => {
                    _ = motion.facing(moved.agent).map(|it| moved.body.turn(it))
                }
                Action::Leave => {}
                Action::ShowVelocity(velocity) => moved.body.show_velocity(velocity),
                Action::Place(pose) if !moved.body.runs_script => {
                    moved.body.place_held(pose, held);
                    moved.was_placed = !moved.is_watched();
                }
                action => self.later.push((moved.agent, action)),
            }
        }
    }
}
