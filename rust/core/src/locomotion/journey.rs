//! Carrying out a [`Go`]: when to find a path, how fast to follow it, and when it has ended.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::order::{Failure, Go};
use super::path::{Kind, Path, Walker};
use super::setup::Navigation;
use super::stuck::Watch;
use super::{flat, flat_distance};
use crate::base::ids::{AgentId, NodeId};
use crate::navigation::{PathPoint, Readiness, Request};

/// Seconds between two of one journey's path queries.
const REPATH_INTERVAL: f32 = 0.5;
/// A goal that has moved less than this many metres keeps its path until the end of it.
const GOAL_DRIFT: f32 = 0.25;
/// Seconds to wait for a mesh of which there is no sign, in case the game is about to add one.
const MESH_PATIENCE: f32 = 1.0;
/// The same, for an agent that can do without.
const SHORT_MESH_PATIENCE: f32 = 0.05;
/// Metres from a point at which an agent counts as standing on it.
const TOUCH: f32 = 0.03;
/// It aims to stop this many metres inside `within`, so that it crosses that line at a crawl instead of never.
const STOP_INSIDE: f32 = 0.02;
/// Seconds after its last move for which a goal counts as moving. Braking for that line would never catch one.
const GOAL_SETTLES: f32 = 0.3;
/// Seconds from full speed to a stand at the goal.
const BRAKING_TIME: f32 = 0.5;
/// It starts to turn this many seconds before a corner, when the mesh allows.
const CORNER_LEAD: f32 = 0.2;
/// How many metres a goal may be under and over the mesh. The mesh floats, and goals are often at chest height.
const GOAL_HEIGHTS: std::ops::RangeInclusive<f32> = -1.25..=1.75;
/// A body this many metres under the end of its path has fallen off it.
const FALLEN: f32 = 3.0;
/// A path that falls short is followed by another only if it came this many metres nearer than the one before.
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
        link: NodeId,
        from: Vec3,
        to: Vec3,
    },
    Arrived,
    Failed(Failure),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Journey {
    pub go: Go,
    pub path: Path,
    pub plan: Plan,
    pub watch: Watch,
    /// Tells late answers for an earlier journey from this one's.
    pub serial: u32,
    /// The goal and the map's version that the path was made for.
    planned_for: Vec3,
    #[serde(skip)]
    pub version: u32,
    repath_in: f32,
    goal_settles_in: f32,
    waited_for_mesh: f32,
    /// How far from the goal the last path that fell short ended.
    shortfall: f32,
}

impl Journey {
    pub fn start(&mut self, go: Go) {
        self.go = go;
        (self.waited_for_mesh, self.goal_settles_in) = (0.0, 0.0);
        self.restart();
    }

    /// Forgets the path, as after a teleport.
    pub fn restart(&mut self) {
        self.path.clear();
        self.serial = self.serial.wrapping_add(1);
        (self.plan, self.repath_in, self.shortfall, self.watch) = (Plan::Wanted, 0.0, f32::INFINITY, Watch::default());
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
        }
    }

    pub fn want_path(&mut self) {
        if self.plan == Plan::Current {
            self.plan = Plan::Wanted;
        }
    }

    pub fn request(&self, agent: AgentId, walker: Walker, navigation: &Navigation) -> Request {
        Request {
            agent,
            from: walker.spot.map_or(walker.feet, |spot| spot.point),
            to: self.go.goal,
            layers: navigation.layers,
            query: navigation.query,
            version: walker.map.version,
            journey: self.serial,
        }
    }

    /// Finds a path without the engine if it can. Otherwise the plan becomes [`Plan::Asked`], when it is time.
    pub fn make_plan(
        &mut self,
        agent: AgentId,
        walker: Walker,
        navigation: &Navigation,
        delta: f32,
    ) -> Option<Failure> {
        match walker.map.readiness {
            Readiness::Coming => {}
            Readiness::Bare => {
                self.waited_for_mesh += delta;
                if navigation.needs_mesh {
                    return (self.waited_for_mesh > MESH_PATIENCE).then_some(Failure::NoMesh);
                } else if self.waited_for_mesh > SHORT_MESH_PATIENCE {
                    self.go_straight(self.go.goal, walker);
                }
            }
            // A straight line would lead back into what the detour avoids.
            Readiness::Ready if self.path.next_kind() == Some(Kind::Detour) => {}
            Readiness::Ready => {
                let request = self.request(agent, walker, navigation);
                if !self.plan_alone(&request, walker) && self.repath_in <= 0.0 {
                    (self.plan, self.repath_in) = (Plan::Asked, REPATH_INTERVAL);
                }
            }
        }
        None
    }

    /// Whether the way is straight, or somebody has walked it before.
    pub fn plan_alone(&mut self, request: &Request, walker: Walker) -> bool {
        let (map, Some(spot)) = (walker.map, walker.spot) else { return false };
        let walk = map.mesh.walk(spot, request.to, request.layers);
        let end = walk.end.point;
        // A goal high over the end of the walk may stand on a floor above.
        let is_nearest = || map.mesh.nearest(request.to, request.layers).is_some_and(|to| to.point.distance(end) < 1.0);
        if map.even_costs && walk.wall.is_none() && ((request.to.y - end.y).abs() < 0.6 || is_nearest()) {
            self.go_straight(end, walker);
        } else if let Some(path) = map.recall(request, spot) {
            self.adopt(request, path, walker);
        } else {
            return false;
        }
        true
    }

    pub fn go_straight(&mut self, end: Vec3, walker: Walker) {
        self.replace_path(walker.feet, |path| path.set_straight(end));
        (self.plan, self.planned_for, self.version) = (Plan::Current, self.go.goal, walker.map.version);
    }

    pub fn adopt(&mut self, request: &Request, points: &[PathPoint], walker: Walker) {
        self.replace_path(walker.feet, |path| path.set(points, walker));
        (self.plan, self.planned_for, self.version) = (Plan::Current, request.to, request.version);
        self.update(self.go);
    }

    /// The engine found no polygon at all. Its map may lag a few frames behind its regions.
    pub fn found_nothing(&mut self) -> Option<Failure> {
        const RETRY: f32 = 0.1;
        (self.plan, self.repath_in) = (Plan::Wanted, RETRY);
        self.waited_for_mesh += RETRY;
        (self.waited_for_mesh > MESH_PATIENCE).then_some(Failure::NoMesh)
    }

    /// Changes the path without that counting as progress, or as a setback.
    pub fn replace_path(&mut self, feet: Vec3, change: impl FnOnce(&mut Path)) {
        let before = (!self.path.is_empty()).then(|| self.path.remaining(feet));
        change(&mut self.path);
        self.watch.rebase(before, self.path.remaining(feet));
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
        let may_cut = (is_near || strayed && walker.map.even_costs) && self.path.next_kind() == Some(Kind::Corner);
        if may_cut && self.path.after_next().is_some_and(|after| walker.sees(after) == Some(true)) {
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
        self.repath_in -= delta;
        self.goal_settles_in -= delta;
        let Go { goal, speed, within, stop } = self.go;
        if self.path.is_empty() {
            return Outcome::Wait;
        }
        let stride = speed * delta;
        let mut distance = flat_distance(walker.feet, self.path.aim);
        while distance <= stride.max(TOUCH) && !self.path.is_on_last_leg() {
            if let Some(outcome) = self.pass_step(walker) {
                return outcome;
            }
            distance = flat_distance(walker.feet, self.path.aim);
        }
        let remaining = distance + self.path.rest;
        let mut pace = speed;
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
            pace = pace.min(remaining / delta);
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
    fn has_arrived(&self, feet: Vec3, remaining: f32) -> bool {
        let within = self.go.within.max(2.0 * TOUCH);
        remaining <= within + GOAL_DRIFT
            && flat_distance(feet, self.go.goal) <= within
            && feet.y > self.path.end.y - FALLEN - within
            && (self.ends_level_with_goal() || feet.distance(self.go.goal) <= within)
    }

    fn pass_step(&mut self, walker: Walker) -> Option<Outcome> {
        let after = self.path.after_next()?;
        match self.path.next_kind()? {
            Kind::Link(link) => return Some(Outcome::Link { link, from: self.path.aim, to: after }),
            Kind::Corner if walker.sees(after) == Some(false) && self.path.aim_exactly() => {}
            Kind::Corner => self.path.advance(walker),
            Kind::Detour => {
                self.path.advance(walker);
                if self.path.next_kind() != Some(Kind::Detour) && walker.sees(self.path.aim) == Some(false) {
                    self.want_path();
                }
            }
        }
        None
    }

    /// A search that gave up early gives a partial path too, so only one that gains nothing proves a goal unreachable.
    fn at_end_of_path(&mut self) -> Outcome {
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
