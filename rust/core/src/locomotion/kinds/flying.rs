//! In the air or under water: through free space, over the ground at a height, and never into a collider.

use std::task::{Poll, ready};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Locomotion;
use crate::base::budget::Work;
use crate::locomotion::abilities::approach_speed;
use crate::locomotion::journey::Outcome;
use crate::locomotion::map::Map;
use crate::locomotion::mover::{Activity, Mover, Outbox, brisk};
use crate::locomotion::order::{Event, Failure, Progress};
use crate::locomotion::planning::Planner;
use crate::locomotion::setup::{Action, Mode, Probe, Support};
use crate::locomotion::{GROUND_GOAL, flat};
use crate::navigation::air::Confined;
use crate::navigation::level::{Hull, Level};
use crate::navigation::navmesh::Displacement;

/// Meters that a path keeps from colliders, and that the body does.
const PATH_MARGIN: f32 = 0.03;
const SKIN: f32 = 0.01;
/// A path over the ground is given a height this many meters apart, for at most this many points. A point is moved up or
/// down by no less and no more than these.
const CONTOUR_SPACING: f32 = 3.0;
const MOST_CONTOUR_POINTS: usize = 24;
const CONTOUR_CHANGES: [f32; 2] = [0.15, 4.0];
/// It turns for the next corner this many seconds early, if the way is clear.
const CORNER_LEAD: f32 = 0.35;
/// Meters from a point at which it is there.
const TOUCH: f32 = 0.06;
/// The free space that it asks for round itself, sideways and upwards in meters: in the open, and then near a wall.
const REACHES: [[f32; 2]; 2] = [[1.5, 0.6], [0.35, 0.15]];
/// The share of that by which it is set ahead.
const LEAD: f32 = 0.6;
/// Seconds for which an answer to that is believed.
const TRUST: f32 = 0.5;
/// Seconds without progress after which it looks for an opening to queue at; backs off, or takes a crowded goal for
/// reached; and gives up.
const HELD_UP: f32 = 0.3;
const PATIENCE: f32 = 1.5;
const LONGEST_STALL: f32 = 20.0;
/// Radii from a goal within which a crowd may hold it off.
const TAKEN_GOAL_RADII: f32 = 10.0;
/// It rises to its height at this many meters a second, at the most.
const RISING: f32 = 2.0;
/// It banks fully at this sideways acceleration, in meters a second squared, and takes about this many seconds to.
const FULL_BANK: f32 = 6.0;
const BANK_TIME: f32 = 0.2;
/// What a slice of a search and a look along a line are taken to cost, in microseconds.
const SLICE_USEC: u32 = 80;
const LINE_USEC: u32 = 15;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Flying {
    /// From the goal to the end of the path, if that counts as reaching it.
    to_end: Option<Vec3>,
    /// Its last goal was in the air, so it keeps the height that it has.
    is_aloft: bool,
    /// The height that its feet should have here, and the seconds until it looks again.
    hover_at: Option<f32>,
    look_down_in: f32,
    /// Nothing is within one of the [`REACHES`] of a body at `clear_at`.
    clear_at: Vec3,
    reach: Option<usize>,
    trusted_for: f32,
    /// The ends of the narrow opening at which it takes its turn.
    opening: Option<[Vec3; 2]>,
    /// Seconds for which it still backs off from where it was held up.
    backs_off_for: f32,
    roll: f32,
}

impl Mover {
    /// Where its center belongs when it is sent to its goal, and whether that goal is on the ground.
    fn aim_for_goal(&self, level: &mut dyn Level) -> (Vec3, bool) {
        const ABOVE: f32 = 0.3;
        let (goal, hull) = (self.journey.go.goal, self.hull());
        let mut centre = goal + self.to_centre() - Vec3::Y * self.info.lift;
        let ground = (!self.info.is_flat).then(|| level.ground(goal + Vec3::Y * ABOVE, ABOVE + GROUND_GOAL)).flatten();
        if let Some(ground) = ground {
            let lowest = ground + hull.half_height + 2.0 * PATH_MARGIN;
            let wish =
                centre.y.max(ground + self.abilities.hover_height + hull.half_height - self.info.lift).max(lowest);
            let room = hull.half_height + 2.0 * PATH_MARGIN;
            let ceiling = level.ray(goal.with_y(lowest), goal.with_y(wish + room));
            centre.y = ceiling.map_or(wish, |ceiling| (ceiling.y - room).max(lowest));
        }
        (centre, ground.is_some())
    }
}

impl Locomotion for Flying {
    fn travel(&mut self, mover: &mut Mover, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3> {
        mover.journey.pass_time(delta);
        if mover.journey.ask() {
            map.queue.push_back(mover.agent);
        }
        if mover.review_in <= 0.0 {
            self.opening = self.opening.filter(|&ends| mover.review_opening(map, ends));
        }
        if mover.is_waiting_its_turn() {
            return Some(mover.waiting_velocity());
        }
        let (journey, feet) = (&mut mover.journey, mover.feet);
        if journey.path.is_empty() {
            return None;
        }
        let (go, reach) = (journey.go, TOUCH.max(journey.go.speed * delta));
        while feet.distance(journey.path.aim) < reach && !journey.path.is_on_last_leg() {
            journey.path.pop();
        }
        // A goal that moves is followed along the ground between two searches.
        let drift = if journey.path.is_on_last_leg() { flat(go.goal - journey.planned_for) } else { Vec3::ZERO };
        let (way, distance) = (journey.path.aim + drift - feet).normalize_and_length();
        let remaining = distance + journey.path.rest;
        let is_near = self
            .to_end
            .is_some_and(|to_end| feet.distance(journey.planned_for + to_end + drift) <= go.within.max(TOUCH));
        if is_near && remaining <= go.within + reach && (go.goal - journey.planned_for - drift).length() < 1.0 {
            mover.end_journey(Progress::Arrived, outbox);
            return None;
        } else if remaining <= TOUCH {
            if let Outcome::Failed(failure) = journey.at_end_of_path() {
                mover.end_journey(Progress::Failed(failure), outbox);
            }
            return None;
        }
        mover.acceleration = mover.abilities.acceleration.unwrap_or(brisk(go.speed));
        let cosine =
            journey.path.after_next().map_or(1.0, |after| way.dot((after - journey.path.aim).normalize_or(way)));
        let spare = if self.to_end.is_some() { (go.within - TOUCH).max(0.0) } else { 0.0 };
        let room = if go.stop || self.to_end.is_none() { (remaining - spare).max(SKIN) } else { f32::INFINITY };
        let sine = mover.pace.normalize_or(way).cross(way).length().max(1e-3);
        let speed = (mover.acceleration * room.min(distance / sine)).sqrt().min(approach_speed(
            distance,
            cosine,
            mover.acceleration,
        ));
        let velocity = way * speed.min(go.speed).min(distance / delta);
        self.backs_off_for -= delta;
        Some(if self.backs_off_for > 0.0 {
            way.any_orthonormal_vector() * (mover.phase - 0.5) - velocity / 2.0
        } else {
            velocity
        })
    }

    fn search(&mut self, mover: &mut Mover, planner: &mut Planner) -> Poll<()> {
        let (body, area) = (mover.hull().grown(PATH_MARGIN), mover.area.clone().unwrap_or_default());
        let level = &mut Confined { level: planner.bodies.level(mover.info.level_mask()), area: &area, body };
        let air = &mut planner.map.air;
        if planner.slices == 0 {
            planner.budget.charge(Work::Other(LINE_USEC));
            let (start, (wish, is_on_ground)) = (mover.feet + mover.to_centre(), mover.aim_for_goal(level));
            let [from, to] = [start, wish].map(|end| area.clamp(end, PATH_MARGIN));
            (air.wish, air.is_on_ground) = (wish, is_on_ground);
            if level.sweep(from, to, mover.hull().grown(SKIN / 2.0)).is_none() && level.ray(from, to).is_none() {
                air.set_straight([from, to]);
            } else {
                planner.budget.charge(Work::Path);
                air.start((body, mover.info.level_mask(), &area), [from, to], mover.info.is_flat, level);
            }
        }
        if air.is_searching() {
            planner.budget.charge(Work::Other(SLICE_USEC));
            ready!(air.advance(mover.hull(), level));
        }
        if air.is_on_ground && mover.abilities.hover_height > 0.0 {
            let height = mover.abilities.hover_height + body.half_height - PATH_MARGIN - mover.info.lift;
            follow_contours(&mut air.search.points, height, body, level);
        }
        let (points, down, goal) = (&air.search.points, -mover.to_centre(), planner.request.to);
        let end = points[points.len() - 1];
        let is_whole = air.search.is_whole && area.distance(air.wish) <= planner.within + area.inset;
        self.to_end = Some(if is_whole { end } else { air.wish } + down - goal)
            .filter(|_| is_whole || end.distance(air.wish) < planner.within && level.ray(end, air.wish).is_none());
        self.is_aloft = !air.is_on_ground;
        // It has flown on while the search took its time.
        let skips_start = area.distance(mover.feet - down) <= 0.0;
        mover.journey.take_flight(
            mover.feet,
            goal,
            points.iter().skip(usize::from(skips_start && points.len() > 1)).map(|&point| point + down),
        );
        mover.strayed |= planner.slices > 0;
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
        if let Some(elapsed) = mover.review(delta) {
            self.review(mover, elapsed, probe.level(), outbox);
        }
        if let Some(height) = self.hover_at.filter(|_| !mover.is_going() && !mover.body.flying) {
            let is_idle = !matches!(mover.activity, Activity::Driving(..));
            let rise = (height - mover.feet.y).clamp(if is_idle { 0.0 } else { -1.0 }, 1.0);
            mover.wanted.y = if rise.abs() > SKIN { rise * RISING } else { 0.0 };
        }
        let before = mover.pace;
        mover.accelerate(1.0, delta);
        let turned = mover.turn(delta, outbox) | self.bank(mover, (mover.pace - before) / delta, delta);
        let mut velocity = mover.body_velocity(delta);
        if let Some(area) = &mover.area {
            let centre = mover.feet + mover.to_centre();
            let next = centre + velocity * delta;
            if area.distance(next) > area.distance(centre).max(0.0) {
                velocity = ((area.clamp(next, 0.0) - centre) / delta).clamp_length_max(velocity.length());
            }
        }
        let step = velocity * delta;
        if mover.mode == Mode::Manual {
            return Action::Leave;
        } else if mover.info.is_rigid {
            return mover.push_rigid(velocity, Support::Held, delta, probe);
        } else if step == Vec3::ZERO || self.is_clear(mover, step, delta, probe) {
            mover.body.blocked = false;
            return mover.put(mover.feet, mover.feet + step, turned, delta);
        } else if mover.is_solid() {
            return mover.slide(map, velocity, Support::Held, delta);
        }
        let moved = free_part(step, mover.feet + mover.to_centre(), mover.hull(), probe.level());
        if moved != Some(step) {
            (mover.pace, mover.body.knock, mover.strayed) = (moved.unwrap_or_default() / delta, Vec3::ZERO, true);
        }
        mover.body.blocked = moved.is_none();
        mover.put(mover.feet, mover.feet + moved.unwrap_or_default(), turned, delta)
    }

    fn route(&self, mover: &Mover) -> Vec<Vec3> {
        mover.journey.path.points().map(|point| point + Vec3::Y * mover.info.lift).collect()
    }

    fn roll(&self) -> f32 {
        self.roll
    }

    fn carry(&mut self, by: Displacement) {
        (self.to_end, self.hover_at, self.trusted_for) = (self.to_end.map(|it| by.direction(it)), None, 0.0);
        self.opening = self.opening.map(|ends| ends.map(|end| by.point(end)));
    }
}

impl Flying {
    /// The slower part of flying: looking down, cutting a corner, and noticing that it gets nowhere.
    fn review(&mut self, mover: &mut Mover, elapsed: f32, level: &mut dyn Level, outbox: &mut Outbox) {
        let (up, hull) = (mover.to_centre(), mover.hull().grown(SKIN / 2.0));
        self.look_down_in -= elapsed;
        if !mover.is_going() || mover.journey.path.is_empty() {
            if self.is_aloft || mover.abilities.hover_height == 0.0 || mover.info.is_flat {
                self.hover_at = None;
            } else if self.look_down_in <= 0.0 {
                let height = mover.abilities.hover_height - mover.info.lift;
                let ground = level.ground(mover.feet + up, up.y + height.max(0.0) + CONTOUR_CHANGES[1]);
                (self.hover_at, self.look_down_in) = (ground.map(|ground| ground + height), TRUST);
            }
            return;
        }
        (self.hover_at, self.look_down_in) = (None, 0.0);
        let (journey, centre) = (&mut mover.journey, mover.feet + up);
        let mut sees = |point: Vec3| level.sweep(centre, point + up, hull).is_none();
        let is_near = mover.feet.distance(journey.path.aim) < (journey.go.speed * CORNER_LEAD).max(3.0 * hull.radius);
        if journey.path.after_next().is_some_and(|after| is_near && sees(after)) {
            journey.path.pop();
        } else if std::mem::take(&mut mover.strayed) && !sees(journey.path.aim) {
            journey.want_path();
        }
        let remaining = mover.feet.distance(journey.path.aim) + journey.path.rest;
        // Waiting is no failure while the queue moves.
        if journey
            .ticket
            .is_some_and(|ticket| ticket.standstill < PATIENCE || ticket.must_wait && ticket.standstill < LONGEST_STALL)
        {
            journey.monitor.start_again(remaining);
        }
        let stalled = journey.monitor.stalled_for(remaining, journey.go.speed, elapsed);
        let is_among_others = mover.avoidance.dodge.is_some() || mover.avoidance.in_crush;
        if is_among_others && self.opening.is_none() && stalled % HELD_UP < elapsed && stalled >= HELD_UP {
            self.opening = mover.find_opening(level);
        }
        let journey = &mut mover.journey;
        let is_crowded_out = mover.avoidance.in_crush && remaining < journey.go.within + hull.radius * TAKEN_GOAL_RADII;
        if stalled > PATIENCE && is_crowded_out && journey.path.is_on_last_leg() && self.to_end.is_some() {
            mover.end_journey(Progress::Arrived, outbox);
        } else if stalled > LONGEST_STALL {
            mover.end_journey(Progress::Failed(Failure::Stuck), outbox);
        } else if stalled > PATIENCE && stalled % (2.0 * PATIENCE) < elapsed {
            self.backs_off_for = PATIENCE * mover.phase;
            journey.want_path();
        }
    }

    /// Whether the body is known to have room for a step, with no need to try it.
    fn is_clear(&mut self, mover: &mut Mover, step: Vec3, delta: f32, probe: &mut impl Probe) -> bool {
        let feet = mover.feet + step;
        let covers = |reach: usize, at: Vec3| {
            flat(feet - at).length_squared() <= REACHES[reach][0].powi(2) && (feet.y - at.y).abs() <= REACHES[reach][1]
        };
        self.trusted_for -= delta;
        if mover.mode == Mode::Slide && mover.is_solid() || mover.body.gliding.is_suspended(delta) {
            return false;
        } else if self.trusted_for > 0.0 && self.reach.is_none_or(|reach| covers(reach, self.clear_at)) {
            return self.reach.is_some();
        }
        // The space that it asks for lies mostly ahead of it, and so lasts longer.
        let ahead = |reach: usize| {
            let [aside, up] = REACHES[reach];
            mover.feet + step * (aside / flat(step).length()).min(up / step.y.abs()) * LEAD
        };
        let mut is_empty = |reach: usize| {
            let [aside, up] = REACHES[reach].map(|metres| metres + SKIN);
            match mover.is_solid() {
                true => probe.is_clear(ahead(reach), -up - 0.05..mover.info.height + up, aside),
                false => !probe.level().fills(ahead(reach) + mover.to_centre(), mover.hull().padded(aside, up)),
            }
        };
        let first = if self.trusted_for > TRUST / 2.0 { self.reach.unwrap_or(0) } else { 0 };
        self.reach = (first..REACHES.len()).find(|&reach| covers(reach, ahead(reach)) && is_empty(reach));
        (self.clear_at, self.trusted_for) = self.reach.map_or((feet, TRUST / 3.0), |reach| (ahead(reach), TRUST));
        self.reach.is_some()
    }

    /// Returns whether its roll has changed.
    fn bank(&mut self, mover: &Mover, acceleration: Vec3, delta: f32) -> bool {
        let wish = (acceleration.dot(Vec3::Y.cross(mover.forward)) / FULL_BANK).clamp(-1.0, 1.0) * mover.abilities.bank;
        let roll = if (wish - self.roll).abs() < 1e-3 {
            wish
        } else {
            self.roll + (wish - self.roll) * (delta / BANK_TIME).min(1.0)
        };
        std::mem::replace(&mut self.roll, roll) != roll
    }
}

/// As much of a step as a body that no collider stops can take without touching the level. One that is inside a collider may
/// only head out of it.
fn free_part(step: Vec3, centre: Vec3, hull: Hull, level: &mut dyn Level) -> Option<Vec3> {
    let is_free = |level: &mut dyn Level, part: Vec3, least: f32| {
        let end = centre + part.clamp_length_min(least);
        let is_short = centre.distance(end) < hull.radius;
        !level.fills(end, hull.grown(SKIN))
            && (is_short || level.sweep(centre, end, hull).is_none() && level.ray(centre, end).is_none())
    };
    let parts = [step, flat(step), step.with_x(0.0), step.with_z(0.0), Vec3::Y * step.y];
    let mut parts = parts.into_iter().filter(|part| part.length() > step.length() * 0.01);
    parts.find(|&part| is_free(level, part, 3.0 * SKIN)).or_else(|| {
        (level.fills(centre, hull) && is_free(level, step, 2.0 * hull.half_size().max_element())).then_some(step)
    })
}

/// Bends the first legs of a path so that they keep `height` meters over the ground, wherever there is room to.
fn follow_contours(points: &mut Vec<Vec3>, height: f32, body: Hull, level: &mut dyn Level) {
    let (mut index, mut walked) = (1, CONTOUR_SPACING);
    for _ in 0..MOST_CONTOUR_POINTS {
        let Some(&next) = points.get(index) else { break };
        let (before, length) = (points[index - 1], flat(next - points[index - 1]).length());
        if walked > length - CONTOUR_SPACING / 2.0 {
            (index, walked) = (index + 1, CONTOUR_SPACING);
            continue;
        }
        let point = before.lerp(next, walked / length);
        let wish = level.ground(point, height + CONTOUR_CHANGES[1]).map(|ground| point.with_y(ground + height));
        let mut fits = |wish: &Vec3| {
            (wish.y - point.y).abs() > CONTOUR_CHANGES[0]
                && [before, next].into_iter().all(|end| level.sweep(*wish, end, body.grown(-SKIN)).is_none())
                && !level.fills(*wish, body)
        };
        match wish.filter(&mut fits) {
            Some(wish) => {
                // The line up to here was at the right height already.
                let last_good =
                    (walked > CONTOUR_SPACING).then(|| before.lerp(next, (walked - CONTOUR_SPACING) / length));
                for point in last_good.filter(|&good| level.sweep(good, wish, body).is_none()).into_iter().chain([wish])
                {
                    points.insert(index, point);
                    index += 1;
                }
                walked = CONTOUR_SPACING;
            }
            None => walked += CONTOUR_SPACING,
        }
    }
}
