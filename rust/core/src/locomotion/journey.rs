//! Carrying out a [`Go`]: when to find a path, how fast to follow it, and when it has ended.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::carrying::{Carrier, carried};
use super::order::{Failure, Go};
use super::path::{Kind, Path, Walker};
use super::progress::ProgressMonitor;
use super::setup::Navigation;
use super::{flat, flat_distance};
use crate::crowd::Ticket;
use crate::navigation::navmesh::Barrier;
use crate::navigation::{OffMesh, PathPoint, Readiness, Request};

/// Seconds between two of one journey's path queries.
const REPATH_INTERVAL: f32 = 0.5;
/// The same, after a query that could not be answered yet.
const RETRY: f32 = 0.1;
/// A goal that has moved less than this many meters keeps its path until the end of it.
const GOAL_DRIFT: f32 = 0.25;
/// What was found to be closed is forgotten once the goal has moved this many meters.
const NEW_ERRAND: f32 = 8.0;
/// Meters from a link's start at which an agent has reached it. In a crowd it may never stand exactly on it.
const LINK_REACH: f32 = 0.15;
/// Seconds to wait for a mesh of which there is no sign, in case the game is about to add one.
const MESH_PATIENCE: f32 = 1.0;
/// The same, for an agent that can do without.
const SHORT_MESH_PATIENCE: f32 = 0.05;
/// Meters from a point at which an agent counts as standing on it.
const TOUCH: f32 = 0.03;
/// Meters from a corner at which it turns, even if it does not see the next. The mesh leads it round what is left.
const CORNER_REACH: f32 = 0.08;
/// It aims to stop this many meters inside `within`, so that it crosses that line at a crawl instead of never.
const STOP_INSIDE: f32 = 0.02;
/// Seconds after its last move for which a goal counts as moving. Braking for that line would never catch one.
const GOAL_SETTLES: f32 = 0.3;
/// Seconds from full speed to a stand at the goal.
const BRAKING_TIME: f32 = 0.5;
/// It starts to turn this many seconds before a corner, when the mesh allows.
const CORNER_LEAD: f32 = 0.2;
/// How many meters a goal may be under and over the mesh. The mesh floats, and goals are often at chest height.
const GOAL_HEIGHTS: std::ops::RangeInclusive<f32> = -1.25..=1.75;
/// A body this many meters under the end of its path has fallen off it.
const FALLEN: f32 = 3.0;
/// A path that falls short is followed by another only if it came this many meters nearer than the one before.
const LEAST_GAIN: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Plan {
    /// The path is missing or out of date. One that exists is followed meanwhile.
    #[default]
    Wanted,
    Asked,
    Current,
}

/// What following the path came to in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Walk(Vec3),
    /// There is no path to follow yet.
    Wait,
    Link {
        link: OffMesh,
        from: Vec3,
        to: Vec3,
    },
    Arrived,
    Failed(Failure),
}

/// An order to go somewhere, and all that the agent has worked out in order to obey it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Journey {
    pub go: Go,
    /// The goal as it was last given, before any level carried it away.
    pub given: Vec3,
    pub path: Path,
    pub plan: Plan,
    pub monitor: ProgressMonitor,
    /// The ways that it has found closed, and the goal that it had when it last found one.
    pub barriers: Vec<Barrier>,
    pub hindered_for: Vec3,
    /// For the next door, corridor or link.
    pub ticket: Option<Ticket>,
    /// The path is known to have no passage until this many meters are left of it.
    pub scanned_to: f32,
    /// Tells late answers for an earlier journey from this one's.
    pub serial: u32,
    /// The goal and the map's version that the path was made for.
    pub planned_for: Vec3,
    #[serde(skip)]
    pub version: u32,
    repath_in: f32,
    /// The last goal to which it found no straight way, while it was too soon to search.
    winds_to: Vec3,
    goal_settles_in: f32,
    waited_for_mesh: f32,
    /// How far from the goal the last path that fell short ended.
    shortfall: f32,
}

impl Journey {
    pub fn start(&mut self, go: Go) {
        (self.go, self.given) = (go, go.goal);
        (self.waited_for_mesh, self.goal_settles_in) = (0.0, 0.0);
        self.barriers.clear();
        self.restart();
    }

    /// Forgets the path, as after a teleport.
    pub fn restart(&mut self) {
        self.path.clear();
        self.ticket = None;
        self.serial = self.serial.wrapping_add(1);
        (self.plan, self.repath_in, self.shortfall, self.monitor) =
            (Plan::Wanted, 0.0, f32::INFINITY, ProgressMonitor::default());
    }

    /// Takes a new goal or speed without breaking stride.
    pub fn update(&mut self, go: Go) {
        if go.goal.distance_squared(self.go.goal) > STOP_INSIDE * STOP_INSIDE {
            self.goal_settles_in = GOAL_SETTLES;
        }
        self.go = go;
        if go.goal.distance_squared(self.planned_for) > GOAL_DRIFT * GOAL_DRIFT {
            self.shortfall = f32::INFINITY;
            self.want_path();
            if go.goal.distance_squared(self.hindered_for) > NEW_ERRAND * NEW_ERRAND {
                self.barriers.clear();
                self.monitor.forget_tries();
            }
        }
    }

    pub fn want_path(&mut self) {
        if self.plan == Plan::Current {
            self.plan = Plan::Wanted;
        }
    }

    #[inline]
    pub fn pass_time(&mut self, delta: f32) {
        self.repath_in -= delta;
        self.goal_settles_in -= delta;
    }

    /// Makes the plan [`Plan::Asked`] if it wants a path and it is time. Returns whether it has.
    pub fn ask(&mut self) -> bool {
        let asks = self.plan == Plan::Wanted && self.repath_in <= 0.0;
        if asks {
            (self.plan, self.repath_in) = (Plan::Asked, REPATH_INTERVAL);
        }
        asks
    }

    /// Goes straight if it `may_go_straight` and can. Otherwise it [asks](Self::ask).
    pub fn make_plan(
        &mut self,
        walker: Walker,
        navigation: &Navigation,
        may_go_straight: bool,
        delta: f32,
    ) -> Option<Failure> {
        match walker.map.readiness {
            Readiness::Coming => {}
            Readiness::Bare => {
                self.waited_for_mesh += delta;
                if navigation.needs_mesh {
                    return (self.waited_for_mesh > MESH_PATIENCE).then_some(Failure::NoMesh);
                } else if self.waited_for_mesh > SHORT_MESH_PATIENCE && may_go_straight {
                    self.go_straight(self.go.goal, walker);
                } else if self.waited_for_mesh > SHORT_MESH_PATIENCE {
                    self.ask();
                }
            }
            Readiness::Ready if !may_go_straight => _ = self.ask(),
            // A straight line would lead back into what the detour avoids.
            Readiness::Ready if self.path.next_kind() == Some(Kind::Detour) => {}
            Readiness::Ready if self.repath_in > 0.0 && self.winds_to == self.go.goal => {}
            Readiness::Ready => match self.straight_way(walker) {
                Some(end) => self.go_straight(end, walker),
                None if self.repath_in > 0.0 => self.winds_to = self.go.goal,
                None => _ = self.ask(),
            },
        }
        None
    }

    /// Where a straight walk to the goal ends, if that is the best way.
    fn straight_way(&self, walker: Walker) -> Option<Vec3> {
        let Walker { map, layers, shape, .. } = walker;
        let (mesh, goal, spot) = (&map.mesh, self.go.goal, walker.spot.filter(|_| map.even_costs)?);
        let walk = mesh.walk(spot, goal, layers);
        // A goal high over the end of the walk may stand on a floor above.
        let is_nearest = || mesh.nearest(goal, layers).is_some_and(|to| to.point.distance(walk.end.point) < 1.0);
        if walk.wall.is_some() || (goal.y - walk.end.point.y).abs() >= 0.6 && !is_nearest() {
            return None;
        }
        let end = mesh.clear_of_walls(walk.end, shape, layers).0.point;
        (mesh.has_room(spot.point, end, shape, layers) && !self.is_barred(spot.point, end)).then_some(end)
    }

    fn is_barred(&self, from: Vec3, to: Vec3) -> bool {
        self.barriers.iter().any(|barrier| barrier.stops(from.xz(), to.xz(), from.midpoint(to).y))
    }

    pub fn go_straight(&mut self, end: Vec3, walker: Walker) {
        self.replace_path(walker.feet, |path| path.set_straight(end));
        (self.plan, self.planned_for, self.version) = (Plan::Current, self.go.goal, walker.map.version);
    }

    pub fn adopt(&mut self, request: &Request, points: &[PathPoint], walker: Walker) {
        let takes_shortcuts = walker.map.even_costs && !request.edge_centred && self.barriers.is_empty();
        self.replace_path(walker.feet, |path| path.set(points, walker, takes_shortcuts));
        (self.plan, self.planned_for, self.version) = (Plan::Current, request.to, walker.map.version);
        self.update(self.go);
    }

    /// Takes a path through the air, which was found for `goal`.
    pub fn take_flight(&mut self, feet: Vec3, goal: Vec3, points: impl DoubleEndedIterator<Item = Vec3>) {
        let remaining = |path: &Path| (!path.is_empty()).then(|| feet.distance(path.aim) + path.rest);
        let (before, mut points) = (remaining(&self.path), points.rev());
        self.path.set_straight(points.next().unwrap_or(feet));
        points.for_each(|point| self.path.push(point, Kind::Corner));
        self.monitor.rebase(before, remaining(&self.path).unwrap_or(0.0), self.planned_for != goal);
        (self.plan, self.planned_for) = (Plan::Current, goal);
        self.update(self.go);
    }

    /// Moves its places with what they are on. The agent is at `feet` once it has been carried too.
    pub fn carry(&mut self, feet: Vec3, carrier: Carrier) {
        let (start, end) = (self.path.aim, self.path.end);
        for place in [&mut self.go.goal, &mut self.planned_for, &mut self.hindered_for] {
            *place = carried(*place, carrier);
        }
        self.barriers.iter_mut().for_each(|barrier| barrier.0 = barrier.0.map(|end| carried(end, carrier)));
        self.ticket.iter_mut().for_each(|ticket| ticket.passage.carry(carrier));
        self.path.carry(|point| carried(point, carrier));
        // A way from one level to another that moves differently is not as long as it was.
        if !self.path.is_empty() && carrier(start) != carrier(end) {
            self.monitor.start_again(self.path.remaining(feet));
            self.want_path();
        }
    }

    pub fn ask_again_soon(&mut self) {
        (self.plan, self.repath_in) = (Plan::Wanted, RETRY);
    }

    /// There is no polygon on the agent's layers. One may be about to come.
    pub fn found_no_polygon(&mut self) -> Option<Failure> {
        self.ask_again_soon();
        self.waited_for_mesh += RETRY;
        (self.waited_for_mesh > MESH_PATIENCE).then_some(Failure::NoMesh)
    }

    /// The barriers close every way. It goes on trying the last one, which may yet open.
    pub fn found_no_other_way(&mut self) {
        self.barriers.clear();
        self.monitor.is_walled_in = true;
        self.plan = if self.path.is_empty() { Plan::Wanted } else { Plan::Current };
        self.update(self.go);
    }

    /// Plans again at once, and not through `barrier`.
    pub fn avoid(&mut self, barrier: Barrier) {
        self.barriers.push(barrier);
        (self.repath_in, self.ticket) = (0.0, None);
        self.path.forget_detour();
        self.want_path();
    }

    /// Changes the path without that counting as progress, or as a setback.
    pub fn replace_path(&mut self, feet: Vec3, change: impl FnOnce(&mut Path)) {
        let before = (!self.path.is_empty()).then(|| self.path.remaining(feet));
        change(&mut self.path);
        self.monitor.rebase(before, self.path.remaining(feet), self.planned_for != self.go.goal);
        self.scanned_to = f32::INFINITY;
    }

    /// The slower part of following, done a few times a second. `strayed` says that it has left its line.
    pub fn review(&mut self, walker: Walker, strayed: bool) {
        if self.version != walker.map.version {
            self.want_path();
        }
        if self.path.is_empty() {
            return;
        }
        let is_near = flat_distance(walker.feet, self.path.aim) < self.go.speed * CORNER_LEAD;
        let may_cut = match self.path.next_kind() {
            Some(Kind::Corner) => is_near || strayed && walker.map.even_costs,
            // In a crowd it may never get to the very point.
            Some(Kind::Rail) => is_near && strayed && walker.lane.is_some(),
            _ => false,
        };
        let is_open = |after| walker.sees(after) == Some(true) && !self.is_barred(walker.feet, after);
        if may_cut && self.path.after_next().is_some_and(is_open) {
            self.path.advance(walker);
        } else if strayed && walker.sees(self.path.aim) == Some(false) {
            self.path.aim_exactly();
            if walker.sees(self.path.aim) == Some(false) {
                self.want_path();
            }
        }
    }

    #[inline]
    pub fn follow(&mut self, walker: Walker, delta: f32) -> Outcome {
        self.pass_time(delta);
        let Go { goal, speed, within, stop } = self.go;
        if self.path.is_empty() {
            return Outcome::Wait;
        }
        let stride = speed * delta;
        let mut distance = flat_distance(walker.feet, self.path.aim);
        if distance <= stride && self.path.next_kind() == Some(Kind::Rail) {
            // What is left of this frame's step goes on along the next row.
            let corner = self.path.aim;
            self.path.pop();
            let onward = corner.move_towards(self.path.aim, (stride - distance).max(0.0));
            return Outcome::Walk(flat(onward - walker.feet) / delta);
        }
        while distance <= stride.max(TOUCH) && !self.path.is_on_last_leg() {
            if !self.pass_step(walker, distance) {
                break;
            }
            distance = flat_distance(walker.feet, self.path.aim);
        }
        if distance <= LINK_REACH
            && let (Some(Kind::Link(link)), Some(to)) = (self.path.next_kind(), self.path.after_next())
        {
            return Outcome::Link { link, from: self.path.aim, to };
        }
        let remaining = distance + self.path.rest;
        // A step never goes past a corner that must be gone round, however long the frame is.
        let mut pace = speed.min(distance / delta);
        if remaining < within + speed * BRAKING_TIME + GOAL_DRIFT {
            if self.has_arrived(walker.feet, remaining) {
                return Outcome::Arrived;
            } else if remaining <= TOUCH {
                return self.at_end_of_path();
            }
            let gap = flat_distance(self.path.end, goal);
            if stop || gap > within {
                let stops_short = self.ends_level_with_goal() && self.goal_settles_in <= 0.0;
                let spare = if stops_short { (within - STOP_INSIDE - gap).max(0.0) } else { 0.0 };
                pace = pace.min((2.0 * speed / BRAKING_TIME * (remaining - spare).max(STOP_INSIDE)).sqrt());
            }
        }
        Outcome::Walk(flat(self.path.aim - walker.feet) * (pace / distance.max(f32::EPSILON)))
    }

    /// Whether the path ends where the agent will have arrived.
    pub fn leads_to_goal(&self) -> bool {
        flat_distance(self.path.end, self.go.goal) <= self.go.within.max(2.0 * TOUCH) && self.ends_level_with_goal()
    }

    fn ends_level_with_goal(&self) -> bool {
        GOAL_HEIGHTS.contains(&(self.go.goal.y - self.path.end.y))
    }

    /// The path must be short too: a goal just behind a wall is near, but not reached.
    pub fn has_arrived(&self, feet: Vec3, remaining: f32) -> bool {
        let within = self.go.within.max(2.0 * TOUCH);
        remaining <= within + GOAL_DRIFT
            && flat_distance(feet, self.go.goal) <= within
            && feet.y > self.path.end.y - FALLEN - within
            // On rough ground the mesh can be far from the ground that the agent and its goal share.
            && (self.ends_level_with_goal() || (feet.y - self.go.goal.y).abs() <= within.max(-GOAL_HEIGHTS.start()))
    }

    /// Goes on to the next step, or to the corner itself if it aimed beside it. False if it must first get to its aim, which
    /// is `distance` meters away.
    fn pass_step(&mut self, walker: Walker, distance: f32) -> bool {
        let Some(after) = self.path.after_next() else { return false };
        let is_there = distance <= CORNER_REACH;
        match self.path.next_kind() {
            Some(Kind::Corner) if walker.sees(after) == Some(true) => self.path.advance(walker),
            Some(Kind::Corner) if is_there && walker.spot.is_some() && self.path.aim_exactly() => {}
            Some(Kind::Corner) if is_there => self.path.advance(walker),
            Some(Kind::Detour) if is_there => {
                self.path.advance(walker);
                if self.path.next_kind() != Some(Kind::Detour) && walker.sees(self.path.aim) == Some(false) {
                    self.want_path();
                }
            }
            _ => return false,
        }
        true
    }

    /// The map may have changed, or the goal moved, so only a second path that gains nothing proves a goal unreachable.
    pub fn at_end_of_path(&mut self) -> Outcome {
        let shortfall = self.path.end.distance(self.go.goal);
        if self.plan == Plan::Current && self.planned_for == self.go.goal {
            if shortfall > self.shortfall - LEAST_GAIN {
                return Outcome::Failed(Failure::Unreachable);
            }
            self.shortfall = shortfall;
        }
        self.want_path();
        Outcome::Walk(Vec3::ZERO)
    }
}
