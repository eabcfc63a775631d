//! Jumps: having them found for each kind of jumper, and making one.

use glam::Vec3;

use super::crossing::{Crossing, HEADWAY_RADII};
use super::map::{Map, MapId};
use super::mover::{Mover, Outbox};
use super::order::Event;
use super::setup::{Action, Mode, Probe, Support};
use super::walk::TELEPORT;
use super::{Abilities, Bodies, Motion, flat, flat_distance};
use crate::base::budget::{Budget, Work};
use crate::base::ids::AgentId;
use crate::navigation::Readiness;
use crate::navigation::arc::Arc;
use crate::navigation::level::Hull;
use crate::navigation::navmesh::{Barrier, JumpFinder, Jumper, on_ground};

/// What finding the jumps from one place is taken to cost, in microseconds, and the share of the budget that finding jumps leaves over.
const LEDGE_USEC: u32 = 40;
const LEFT_FOR_PATHS: f32 = 0.2;
/// Jumpers share their jumps if their sizes round up to the same multiple of this many meters.
const SIZE_STEP: f32 = 0.1;
/// An arc over a link may be this many meters higher than the usual one.
const LINK_HEADROOM: f32 = 1.2;
/// A link is walked if there is ground within a step of it at every this many meters.
const FOOTHOLDS: f32 = 0.5;
/// Seconds that a body which others move may be late for its landing.
const LATE: f32 = 0.4;

impl Jumper {
    /// `None` for one who does not jump.
    pub fn of(abilities: &Abilities, body: Hull, layers: u32) -> Option<Self> {
        abilities.jumps().then_some(Self {
            height: abilities.jump_height,
            distance: abilities.jump_distance,
            drop: abilities.drop_height,
            step: abilities.step_height,
            body: body.rounded_up(SIZE_STEP),
            layers,
        })
    }
}

impl Motion {
    /// Where among its map's jumps the agent's are, if it jumps. The search for them starts if it has not.
    pub(super) fn jumps_for(&mut self, agent: AgentId) -> Option<usize> {
        let (map, wanted) = self.movers.get(agent).map(|mover| (&mut self.maps[mover.map], mover))?;
        let wanted = wanted.jumper(map)?;
        map.jumps.iter().position(|(mask, finder)| (*mask, finder.jumper) == wanted).or_else(|| {
            let used: Vec<_> = map.members.iter().filter_map(|&member| self.movers[member].jumper(map)).collect();
            map.jumps.retain(|(mask, finder)| used.contains(&(*mask, finder.jumper)));
            map.jumps.push((wanted.0, JumpFinder::new(wanted.1)));
            Some(map.jumps.len() - 1)
        })
    }

    /// Where each of a walker's jumps starts and ends. There are none while they are being sought.
    pub fn jumps(&self, agent: AgentId) -> Vec<[Vec3; 2]> {
        let Some((mover, map)) = self.movers.get(agent).map(|mover| (mover, &self.maps[mover.map])) else {
            return Vec::new();
        };
        let own = map.jumps.iter().filter(|(mask, finder)| Some((*mask, finder.jumper)) == mover.jumper(map));
        own.flat_map(|(_, finder)| finder.jumps.ends()).collect()
    }

    /// A deterministic game finds them all at once, since no snapshot holds how far it has got.
    pub(super) fn find_jumps(&mut self, map: MapId, budget: &mut Budget, bodies: &mut impl Bodies) {
        let Some(map) = self.maps.get_mut(map).filter(|map| map.readiness == Readiness::Ready && !map.is_being_read)
        else {
            return;
        };
        for (mask, finder) in map.jumps.iter_mut().filter(|(_, finder)| !finder.is_finished()) {
            let level = bodies.level(*mask);
            while !finder.advance(&map.mesh, level) {
                budget.charge(Work::Other(LEDGE_USEC));
                if !budget.deterministic && !budget.has_room_with(LEFT_FOR_PATHS) {
                    return;
                }
            }
            for &member in map.members.iter().filter(|_| !finder.jumps.is_empty()) {
                if self.movers[member].abilities.jumps() {
                    self.movers[member].journey.want_path();
                }
            }
        }
    }
}

impl Mover {
    /// With the layers of the colliders that stop it.
    fn jumper(&self, map: &Map) -> Option<(u32, Jumper)> {
        let jumper = Jumper::of(&self.abilities, self.hull(), self.navigation.layers);
        jumper.filter(|_| !self.info.is_flat && map.grid.is_none()).map(|jumper| (self.info.level_mask(), jumper))
    }

    /// Starts an arc to `to`, if there is room for one and a need.
    pub(super) fn take_off(
        &mut self,
        map: &Map,
        to: Vec3,
        is_jump: bool,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Option<Crossing> {
        let (gravity, step_height) = (probe.gravity(), self.gait(map, true).step_height);
        // A script that moves the body knows nothing of jumps, unless the body was given some.
        if self.info.is_flat
            || gravity <= 0.0
            || self.info.locked.any()
            || self.mode == Mode::Manual && !self.abilities.jumps()
        {
            return None;
        }
        let (level, from, count) =
            (probe.level(), self.feet, (flat_distance(self.feet, to) / FOOTHOLDS).ceil().max(2.0));
        let to = on_ground(if is_jump { to } else { to + Vec3::Y * step_height / 2.0 }, level)?;
        let mut footholds = (1..count as u32).map(|index| from.lerp(to, index as f32 / count) + Vec3::Y * step_height);
        if !is_jump
            && (to.y - from.y).abs() < flat_distance(from, to)
            && footholds.all(|point| level.ground(point, 2.0 * step_height).is_some())
        {
            return None;
        }
        // On stairs it lands on the highest tread under it.
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| to + side * self.info.radius / 2.0 + Vec3::Y * step_height);
        let to = to.with_y(sides.into_iter().filter_map(|side| level.ground(side, step_height)).fold(to.y, f32::max));
        let arc = Arc::find(
            from,
            to,
            if is_jump { self.abilities.jump_height + LINK_HEADROOM } else { LINK_HEADROOM },
            self.hull(),
            level,
        )?;
        let ((rise, left), lift) = (arc.launch(gravity), Vec3::Y * self.info.lift);
        (self.pace, self.body.owes_landing, self.spot) = ((flat(to - from) / left).with_y(rise), true, None);
        outbox.events.push_back((self.agent, Event::Jumped { from: from + lift, to: to + lift }));
        Some(Crossing::Jumped { to, rise, gravity, left })
    }

    /// One frame of a jump.
    pub(super) fn fly_arc(&mut self, map: &Map, delta: f32, outbox: &mut Outbox) -> Action {
        let Some(Crossing::Jumped { to, rise, gravity, left }) = self.crossing else { return Action::Leave };
        let share = delta / left.max(delta);
        let (rise, left) = (rise - gravity * delta, left - delta);
        self.crossing = Some(Crossing::Jumped { to, rise, gravity, left });
        // The height is worked out back from the landing, so that a body which lags is brought back to the arc.
        let height = to.y - rise * left + gravity * left * left / 2.0;
        let feet = if left > 0.0 { self.feet.lerp(to, share).with_y(height) } else { to };
        let headway = HEADWAY_RADII * self.crowd_radius();
        if let Some(ticket) = &mut self.journey.ticket {
            ticket.leads_at = (self.feet.distance(ticket.passage.entry.point) > headway).then_some(f32::INFINITY);
        }
        let velocity = (feet - self.feet) / delta;
        self.pace =
            if self.mode == Mode::Manual { (flat(to - self.feet) / left.max(0.1)).with_y(rise) } else { velocity };
        self.wanted = flat(self.pace);
        self.turn(delta, outbox);
        if !self.is_moved_by_others() {
            let action = self.put(self.feet, feet, true, delta);
            if left <= 0.0 {
                self.finish_link(map);
            }
            return action;
        }
        let has_landed = rise < 0.0 && (self.feet.y - to.y).abs() < 0.1 && left < LATE / 2.0;
        let is_knocked_off = self.mode != Mode::Manual && self.feet.distance(feet) > TELEPORT;
        if has_landed || left < -LATE || is_knocked_off {
            self.finish_link(map);
        }
        match self.mode == Mode::Manual || is_knocked_off {
            true => Action::Leave,
            false => Action::Force { velocity, forward: Some(self.forward), support: Support::Held },
        }
    }

    /// A push has spoilt its jump. It falls as a thrown body does, and finds a new way from where it lands.
    pub(super) fn abandon_jump(&mut self) {
        (self.crossing, self.body.airborne, self.body.rise) = (None, true, self.pace.y);
        if !self.is_moved_by_others() {
            self.body.knock += flat(self.pace);
        }
        self.body.ground.forget();
        self.journey.restart();
    }
}

/// Closes a jump, and those right beside it.
pub(super) fn barrier_across_jump([from, to]: [Vec3; 2], radius: f32) -> Barrier {
    let across = flat(to - from).normalize_or_zero().cross(Vec3::Y) * 2.0 * radius;
    Barrier([across, -across].map(|side| from.midpoint(to).with_y(from.y) + side))
}
