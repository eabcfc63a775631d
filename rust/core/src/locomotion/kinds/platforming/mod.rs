//! In a 2D level that is seen from the side: along ledges, and from one to the next by jumps and drops.
//!
//! This file follows a route. `goal` says where that must lead, and `body` moves the body.

mod body;
mod goal;

use std::task::{Poll, ready};

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use self::body::{Flight, Stance};
use self::goal::GoalTracker;
use super::Locomotion;
use crate::base::budget::Work;
use crate::locomotion::journey::Plan;
use crate::locomotion::map::Map;
use crate::locomotion::mover::{Mover, Outbox, brisk};
use crate::locomotion::order::{Event, Failure, Progress};
use crate::locomotion::planning::Planner;
use crate::locomotion::setup::{Action, Probe};
use crate::locomotion::side_view::lifted;
use crate::navigation::ledges::{Graph, Leap, SideView, Spot};

/// One slice of a search finds the leaps of this many ledges, which is taken to cost so many microseconds.
const LEDGES_IN_A_SLICE: u32 = 4;
const SLICE_USEC: u32 = 120;
/// Seconds that it waits at the end of a route that falls short, before it gives up.
const PATIENCE: f32 = 0.6;
/// Seconds without moving after which it tries to hop over what stops it, and gives up.
const HOP_AFTER: f32 = 0.3;
const LONGEST_STALL: f32 = 3.0;
/// In meters a second. A body that is slower while it has no ledge is caught on something.
const STILL: f32 = 0.1;
/// Seconds that it waits for a platform.
const LONGEST_WAIT: f32 = 40.0;
/// How often it may come down on the wrong ledge.
const MOST_MISSES: u8 = 8;
/// How many points show a leap in its route.
const POINTS_IN_A_LEAP: u8 = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Platforming {
    stance: Stance,
    /// Meters a second squared, as it was when it last left the ground. 0 until it has been asked for.
    gravity: f32,
    /// It has stood somewhere.
    has_landed: bool,
    /// The revision of the level that its spots belong to, and the journey that its route does.
    revision: u32,
    serial: u32,
    goal: GoalTracker,
    /// The leaps that are left, the last first, and where it walks to after them.
    leaps: Vec<Leap>,
    end: Option<Spot>,
    end_point: Vec2,
    /// How far it may walk in this frame, and the flight that it is to start.
    room: f32,
    take_off: Option<Flight>,
    /// The middle and the half size of the box that its origin is kept out of by what has stopped it.
    stopped_by: Option<[Vec2; 2]>,
    /// Seconds for which it has got nowhere.
    waited: f32,
    misses: u8,
}

impl Locomotion for Platforming {
    fn travel(&mut self, mover: &mut Mover, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3> {
        let (graph, level, _) = map.ledges.prepare(mover.platformer.as_deref()?);
        mover.journey.pass_time(delta);
        if std::mem::replace(&mut self.serial, mover.journey.serial) != self.serial {
            (self.end, self.waited, self.misses, self.goal) = (None, 0.0, 0, GoalTracker::default());
        }
        self.follow_level(graph, level);
        self.goal.follow(mover.journey.go, (graph, level), self.gravity, delta);
        let Stance::Standing(here) = self.stance else {
            self.waited = if mover.velocity.length() > STILL { 0.0 } else { self.waited + delta };
            if graph.is_below_all(level, mover.feet.z) && self.gravity > 0.0 {
                mover.end_journey(Progress::Failed(Failure::Unreachable), outbox);
            } else if self.waited > LONGEST_STALL {
                mover.end_journey(Progress::Failed(Failure::Stuck), outbox);
            }
            return Some(mover.wanted);
        };
        if !self.keep_route(here, mover) && mover.journey.ask() {
            map.queue.push_back(mover.agent);
        }
        let end = self.end?;
        self.end_point = graph.position(level, end);
        self.waited = if mover.velocity.x.abs() * 4.0 > mover.journey.go.speed && here.ledge.part == 0 {
            0.0
        } else {
            self.waited + delta
        };
        let outcome = match self.leaps.last() {
            Some(&leap) => self.make_for(leap, here, mover, (graph, level), delta),
            None => self.finish(end, here, mover, (graph, level)),
        };
        outcome.map(|speed| Vec3::X * speed).map_err(|end| mover.end_journey(end, outbox)).ok()
    }

    fn search(&mut self, mover: &mut Mover, planner: &mut Planner) -> Poll<()> {
        let Some(body) = mover.platformer.as_deref() else { return Poll::Ready(()) };
        let (graph, level, search) = planner.map.ledges.prepare(body);
        self.follow_level(graph, level);
        let (Stance::Standing(here), Some(place)) = (self.stance, self.goal.place) else {
            mover.journey.ask_again_soon();
            return Poll::Ready(());
        };
        planner.budget.charge(if planner.slices == 0 { Work::Path } else { Work::Other(SLICE_USEC) });
        ready!(search.find((graph, level), here, (self.goal.spot, place), LEDGES_IN_A_SLICE));
        self.leaps.clone_from(&search.route);
        (self.end, mover.journey.plan) = (Some(search.end), Plan::Current);
        self.goal.is_new = false;
        planner.outbox.events.extend(mover.navigation.reports_path.then_some((mover.agent, Event::PathChanged)));
        Poll::Ready(())
    }

    fn step(
        &mut self,
        mover: &mut Mover,
        map: &Map,
        delta: f32,
        probe: &mut impl Probe,
        outbox: &mut Outbox,
    ) -> Action {
        let Some(graph) = mover.platformer.as_deref().and_then(|body| map.ledges.graph(body)) else {
            return Action::Leave;
        };
        mover.review(delta);
        self.follow_level(graph, &map.ledges.level);
        self.move_body(mover, (graph, &map.ledges.level), delta, probe, outbox)
    }

    fn route(&self, mover: &Mover) -> Vec<Vec3> {
        let shares = |from: f32| {
            (0..=POINTS_IN_A_LEAP).map(|it| f32::from(it) / f32::from(POINTS_IN_A_LEAP)).filter(move |&it| it >= from)
        };
        let flight =
            if let Stance::Leaping(flight) = self.stance { Some((flight.trajectory, flight.share())) } else { None };
        let later = self
            .leaps
            .iter()
            .rev()
            .map(|leap| (leap.trajectory, 0.0))
            .filter(|_| self.end.is_some() && mover.is_going());
        let points =
            flight.into_iter().chain(later).flat_map(|(way, from)| shares(from).map(move |share| way.point(share)));
        points.chain(self.end.filter(|_| mover.is_going()).map(|_| self.end_point)).map(lifted).collect()
    }
}

impl Platforming {
    /// Forgets the spots of a level that has changed.
    #[inline]
    fn follow_level(&mut self, graph: &Graph, level: &SideView) {
        let is_new = std::mem::replace(&mut self.revision, level.revision()) != self.revision;
        let spots = self.leaps.iter().flat_map(|leap| [leap.from, leap.to]).chain(self.end).chain(self.goal.spot);
        if is_new || level.has_platforms() && !spots.chain(self.stance.spot()).all(|spot| graph.holds(spot.ledge)) {
            self.leaps.clear();
            (self.end, self.goal, self.take_off) = (None, GoalTracker::default(), None);
            self.stance.forget_spot();
        }
    }

    /// Keeps its route, or mends it, if it leads from `here` to the goal's ledge. False if it wants a search.
    fn keep_route(&mut self, here: Spot, mover: &mut Mover) -> bool {
        let start = self.leaps.last().map(|leap| leap.from).or(self.end);
        if self.end.is_some() && start.is_some_and(|start| start.ledge != here.ledge) {
            (self.end, self.misses) = (None, self.misses.saturating_add(1));
        }
        if self.goal.spot.is_some_and(|goal| goal.ledge == here.ledge) || self.end.is_none() {
            self.leaps.clear();
        }
        let last = self.end.filter(|_| !self.leaps.is_empty()).unwrap_or(here);
        let journey = &mut mover.journey;
        journey.planned_for = journey.go.goal;
        if let Some(goal) = self.goal.spot.filter(|goal| goal.ledge == last.ledge) {
            self.misses *= u8::from(!self.goal.is_new);
            (self.end, journey.plan, self.goal.is_new) = (Some(goal), Plan::Current, false);
            return true;
        }
        if self.end.is_none() && journey.plan == Plan::Current {
            journey.ask_again_soon();
        }
        // A route that falls short is sought again at its end, since a platform may have shown a way by then.
        let is_wanted = self.end.is_none() || self.goal.is_new || self.leaps.is_empty() && self.waited > 0.0;
        if is_wanted {
            journey.want_path();
        }
        !is_wanted
    }

    /// Its speed towards a leap, which it starts once it is there and can.
    fn make_for(
        &mut self,
        leap: Leap,
        here: Spot,
        mover: &mut Mover,
        world: (&Graph, &SideView),
        delta: f32,
    ) -> Result<f32, Progress> {
        let (graph, level) = world;
        let (way, speed) = (leap.from.x - here.x, mover.journey.go.speed);
        if self.misses > MOST_MISSES {
            return Err(Progress::Failed(Failure::Stuck));
        } else if way.abs() > (graph.body.spacing() / 2.0).max(mover.pace.x.abs() * delta / 2.0) {
            return self.walk_to(way, (!leap.is_fixed()).then_some(way.abs()), here, mover, world);
        }
        let trajectory = if leap.is_fixed() {
            Some(leap.trajectory)
        } else {
            let ahead = level.velocity(leap.to.ledge.part) * leap.trajectory.seconds(self.gravity);
            let start = graph.nearest(here.ledge, leap.from.x);
            graph.leap(start, level.offset(here.ledge.part), graph.position(level, leap.to) + ahead).map(|it| it.1)
        };
        if let Some(trajectory) = trajectory {
            self.take_off = Some(Flight::new(mover.feet.xz(), trajectory, (leap.to, world), speed, self.gravity));
            self.leaps.pop();
            self.waited = 0.0;
        }
        if self.waited > LONGEST_WAIT { Err(Progress::Failed(Failure::Stuck)) } else { Ok(0.0) }
    }

    /// Its speed on the last ledge, or how the journey ends.
    fn finish(
        &mut self,
        end: Spot,
        here: Spot,
        mover: &mut Mover,
        world: (&Graph, &SideView),
    ) -> Result<f32, Progress> {
        let ((graph, level), go) = (world, mover.journey.go);
        let (way, touch) = (end.x - here.x, graph.body.spacing() / 2.0);
        let (is_whole, is_at_end) = (self.goal.spot == Some(end), way.abs() <= touch);
        let apart = self.goal.place.map_or(f32::INFINITY, |place| (place.x - mover.feet.x).abs());
        let is_stopped_by_goal = self.stopped_by.is_some_and(|[middle, half]| (go.goal.x - middle.x).abs() < half.x);
        if self.goal.is_in_the_air() && (is_at_end || apart <= go.within) {
            self.waited = 0.0;
            Ok(0.0)
        } else if is_whole && (is_at_end || apart <= go.within || is_stopped_by_goal) {
            Err(Progress::Arrived)
        } else if !is_at_end {
            let spare = if is_whole && !self.goal.is_moving() {
                (go.within - (apart - way.abs()).abs() - touch).max(0.0)
            } else {
                0.0
            };
            self.walk_to(way, (go.stop || !is_whole).then_some((way.abs() - spare).max(touch)), here, mover, world)
        } else if go.goal.xz().distance(mover.feet.xz()) <= go.within {
            Err(Progress::Arrived)
        } else if self.waited > if level.is_learning() { LONGEST_WAIT } else { PATIENCE } {
            Err(Progress::Failed(Failure::Unreachable))
        } else {
            Ok(0.0)
        }
    }

    /// Its speed for going `way` meters to the right. It slows down to stand after `braking` meters.
    fn walk_to(
        &mut self,
        way: f32,
        braking: Option<f32>,
        here: Spot,
        mover: &mut Mover,
        world: (&Graph, &SideView),
    ) -> Result<f32, Progress> {
        let ((graph, level), speed) = (world, mover.journey.go.speed);
        mover.acceleration = mover.abilities.acceleration.unwrap_or(brisk(speed));
        self.room = way.abs();
        if let Some([middle, half]) = self.stopped_by.filter(|_| self.waited > HOP_AFTER) {
            let (from, reach) = (mover.feet.xz(), half.x + graph.body.half_size().x);
            let beyond = graph.nearest(here.ledge, here.x + middle.x - from.x + reach.copysign(way));
            let (to, over) = (graph.position(level, beyond), from.y - middle.y + half.y);
            let can =
                over <= graph.body.jump_height && (to.x - middle.x).abs() >= half.x && (to.x - from.x) * way > 0.0;
            let hop = can.then(|| graph.jump(from, to, (over * 1.5).min(graph.body.jump_height))).flatten();
            self.take_off = hop.map(|hop| Flight::new(from, hop, (beyond, world), speed, self.gravity));
        }
        if !mover.body.blocked {
            self.waited = 0.0;
        } else if self.waited > if level.has_platforms() { 3.0 * LONGEST_STALL } else { LONGEST_STALL } {
            return Err(Progress::Failed(Failure::Stuck));
        }
        Ok(braking.map_or(speed, |room| speed.min((1.8 * mover.acceleration * room).sqrt())).copysign(way))
    }
}
