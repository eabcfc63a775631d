//! Making sure that every journey ends: noticing that an agent gets nowhere, trying another way, and giving up.
//!
//! Progress is measured along the path, against the least that was ever left of it. So circling is no progress, and a wide
//! turn is.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::avoidance::Occupant;
use super::detour::{Obstruction, Surroundings};
use super::flat;
use super::jumping::barrier_across_jump;
use super::map::Map;
use super::mover::{Mover, Outbox};
use super::order::{Event, Failure, Progress};
use super::path::Kind;
use super::setup::{Mode, Probe};
use crate::crowd::Blocker;
use crate::navigation::OffMesh;

/// It makes progress if it gains what it would walk in this many seconds.
const LEAST_PROGRESS: f32 = 0.15;
/// Seconds without progress before it looks for the cause: if a collider stops it, and otherwise.
const PATIENCE: f32 = 0.6;
const CROWD_PATIENCE: f32 = 2.0;
/// Seconds without progress after which even agents who would make way count as obstacles.
const JAM_PATIENCE: f32 = 10.0;
/// Seconds without progress after which it gives up, if it finds nothing in its way: when alone, and in a crowd.
const LONGEST_STALL: f32 = 15.0;
const LONGEST_JAM: f32 = 40.0;
/// Seconds for which it waits in a queue that does not move.
const QUEUE_PATIENCE: f32 = 20.0;
/// Tries at getting round obstacles before it gives up: at one place, and on the whole journey.
const MOST_TRIES: u8 = 5;
const MOST_TRIES_IN_ALL: u8 = 60;
/// A path that is this many meters longer than the one before takes another route.
const NEW_ROUTE: f32 = 1.0;
/// Meters from an obstacle at which it has left that behind.
const PAST_OBSTACLE: f32 = 7.0;
/// Seconds without progress, this many radii from a goal that others stand on, after which it is as near as it gets.
const TAKEN_GOAL_PATIENCE: f32 = 1.5;
const TAKEN_GOAL_RADII: f32 = 8.0;
/// The least part of a circle round a goal that a gathering covers. One that comes from one side is far from round.
const LEAST_PACKING: f32 = 0.2;
/// Seconds without progress, for one who walks briskly round them in search of a gap.
const CIRCLING_PATIENCE: f32 = 5.0;
/// A round body comes within this many of its radii of the point of a corner.
const CORNER_RADII: f32 = 1.5;
/// A body that falls faster than this many meters a second is not going to land.
pub(super) const PLUMMET: f32 = 30.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ProgressMonitor {
    /// The least that was ever left of the path, in meters.
    best: f32,
    /// Seconds since that improved, and how many of them had passed when it last looked for the cause.
    stalled: f32,
    looked_after: f32,
    tries: u8,
    tries_in_all: u8,
    /// Where the first of `tries` began.
    blocked_at: Vec3,
    /// There is no other way round what stops it here.
    pub is_walled_in: bool,
}

impl ProgressMonitor {
    /// For a new path, which has `after` meters left where the old one had `before`. One that only leads back to the old
    /// line is a setback, unless the goal has moved.
    pub fn rebase(&mut self, before: Option<f32>, after: f32, has_goal_moved: bool) {
        match before {
            None => self.best = after,
            Some(before) if has_goal_moved || after < before => self.best += after - before,
            Some(before) if after > before + NEW_ROUTE && self.tries_in_all < MOST_TRIES_IN_ALL => {
                (self.best, self.tries_in_all) = (self.best + after - before, self.tries_in_all + 1);
            }
            Some(_) => {}
        }
    }

    /// For a setback that is not the agent's failing, such as a push.
    pub fn start_again(&mut self, remaining: f32) {
        (self.best, self.stalled, self.looked_after) = (remaining, 0.0, 0.0);
    }

    /// For a new route whose length says nothing of progress. Its first starts the count.
    pub fn change_route(&mut self, before: Option<f32>, after: Option<f32>) {
        match (before, after) {
            (Some(before), Some(after)) => self.best += after - before,
            (None, Some(after)) => self.start_again(after),
            _ => {}
        }
    }

    /// Notes how many meters are left after `elapsed` more seconds. Gives the seconds since it last made progress.
    pub fn stalled_for(&mut self, remaining: f32, speed: f32, elapsed: f32) -> f32 {
        self.stalled += elapsed;
        if remaining < self.best - speed * LEAST_PROGRESS {
            self.start_again(remaining);
        }
        self.stalled
    }

    pub fn forget_tries(&mut self) {
        self.tries_in_all = 0;
    }

    /// Counts a try at `feet`. False if there have been too many.
    fn try_again(&mut self, feet: Vec3) -> bool {
        if self.tries == 0 {
            self.blocked_at = feet;
        }
        (self.tries, self.tries_in_all) = (self.tries + 1, self.tries_in_all + 1);
        self.tries <= MOST_TRIES && self.tries_in_all <= MOST_TRIES_IN_ALL
    }
}

impl Mover {
    /// Called every `elapsed` seconds.
    pub(super) fn check_progress(&mut self, map: &Map, elapsed: f32, probe: &mut impl Probe, outbox: &mut Outbox) {
        let is_in_the_air = self.body.airborne && (1.0..PLUMMET).contains(&self.velocity.y.abs());
        // It takes a heavy body a while to turn its momentum round, and a slow one to face its way.
        let is_turning =
            self.abilities.acceleration.is_some() && self.velocity.dot(self.wanted) < -0.1 && !self.avoidance.in_crush
                || self.turns_slowly() && self.share_while_turning() < 0.5 && self.mode != Mode::Manual;
        let is_trying = self.wanted != Vec3::ZERO && !is_turning || self.is_waiting_its_turn();
        if self.is_going()
            && is_trying
            && !is_in_the_air
            && let Some(end) = self.judge(map, elapsed, probe, outbox)
        {
            self.end_journey(end, outbox);
        }
    }

    /// How the journey ends, if it does now.
    fn judge(&mut self, map: &Map, elapsed: f32, probe: &mut impl Probe, outbox: &mut Outbox) -> Option<Progress> {
        let remaining = self.journey.path.remaining(self.feet);
        if self.avoidance.place.is_some_and(|place| map.crowd.is_shut_out(place, self.journey.go.goal)) {
            return Some(Progress::Failed(Failure::Unreachable));
        } else if self.is_waiting_its_turn() {
            return self.judge_queue(map, remaining);
        }
        let is_on_detour = self.journey.path.next_kind() == Some(Kind::Detour);
        let monitor = &mut self.journey.monitor;
        if monitor.stalled_for(remaining, self.journey.go.speed, elapsed) == 0.0 {
            // A detour that leads back to the same obstacle is no fresh start.
            if monitor.tries > 0 && !is_on_detour && self.feet.distance(monitor.blocked_at) > PAST_OBSTACLE {
                (monitor.tries, monitor.is_walled_in) = (0, false);
            }
            return None;
        }
        let ProgressMonitor { stalled, looked_after, .. } = *monitor;
        self.strayed |= stalled > 2.0 * elapsed;
        if stalled > TAKEN_GOAL_PATIENCE
            && let Some(occupant) = self.goal_occupant(map).filter(|&it| self.is_beside_goal(map, it))
        {
            let is_circling =
                occupant == Occupant::Person && flat(self.velocity).length() > self.journey.go.speed / 2.0;
            let is_there = self.journey.leads_to_goal() && occupant == Occupant::Person;
            let end = if is_there { Progress::Arrived } else { Progress::Failed(Failure::Unreachable) };
            return (!is_circling || stalled > CIRCLING_PATIENCE).then_some(end);
        }
        // A body that moves as it is told but gains little may be in a crowd, or slowed by its animation or by the game.
        let patience = if self.body.blocked && !self.avoidance.in_crush { PATIENCE } else { CROWD_PATIENCE };
        if stalled - looked_after < patience || !outbox.may_search_for_detour {
            return None;
        }
        self.journey.monitor.looked_after = stalled;
        if self.body.blocked && !self.journey.leads_to_goal() && remaining < self.info.radius * CORNER_RADII {
            return Some(Progress::Failed(Failure::Unreachable));
        }
        self.try_another_way(map, probe, outbox).map(Progress::Failed)
    }

    /// Counts a jump that it could not make, and gives up after too many.
    pub(super) fn refuse_jump(&mut self, outbox: &mut Outbox) {
        self.journey.monitor.tries_in_all += 1;
        if self.journey.monitor.is_walled_in || self.journey.monitor.tries_in_all > MOST_TRIES_IN_ALL {
            self.end_journey(Progress::Failed(Failure::Stuck), outbox);
        }
    }

    /// Waiting is no failure while the queue moves.
    fn judge_queue(&mut self, map: &Map, remaining: f32) -> Option<Progress> {
        self.journey.monitor.start_again(remaining);
        let ticket = self.journey.ticket.filter(|ticket| ticket.standstill > QUEUE_PATIENCE)?;
        if self.journey.monitor.is_walled_in || !self.journey.monitor.try_again(self.feet) {
            return Some(Progress::Failed(Failure::Stuck));
        }
        self.journey.hindered_for = self.journey.go.goal;
        self.journey.avoid(Surroundings::barrier_in(map, &ticket.passage, self.navigation.layers));
        None
    }

    fn is_beside_goal(&self, map: &Map, occupant: Occupant) -> bool {
        let gathered = if occupant == Occupant::Person { self.gathered_at_goal(map) } else { 0 };
        let radii = TAKEN_GOAL_RADII.max((gathered as f32 / LEAST_PACKING).sqrt());
        self.avoidance.in_crush
            && self.journey.path.remaining(self.feet) < self.journey.go.within + self.crowd_radius() * radii
    }

    /// Goes round what is in the way, or takes another route. Gives the failure if it is time to give up.
    fn try_another_way(&mut self, map: &Map, probe: &mut impl Probe, outbox: &mut Outbox) -> Option<Failure> {
        let stalled = self.journey.monitor.stalled;
        let mut around = Surroundings::of(self, map, stalled > JAM_PATIENCE, probe);
        let Some(obstruction) = around.find_obstruction() else {
            // It has snagged on a corner, or a crowd holds it back.
            self.journey.path.forget_detour();
            self.journey.want_path();
            let is_snagged = self.body.blocked && !self.avoidance.in_crush;
            let is_hopeless = stalled > if self.avoidance.in_crush { LONGEST_JAM } else { LONGEST_STALL };
            return (is_hopeless || is_snagged && stalled > PATIENCE * f32::from(2 * MOST_TRIES))
                .then_some(Failure::Stuck);
        };
        let Obstruction { first, rejoin, blocker, barrier, is_sealed } = obstruction;
        let detour = rejoin.filter(|_| !is_sealed).and_then(|rejoin| Some((around.find_detour(rejoin.point)?, rejoin)));
        let (is_too_low, is_too_narrow) =
            (blocker.is_none() && !self.avoidance.in_crush && around.is_overhead(first), around.is_too_narrow(first));
        outbox.may_search_for_detour = false;
        let journey = &mut self.journey;
        journey.hindered_for = journey.go.goal;
        // Those who stand in the way may move on, so they get longer.
        let may_wait =
            (blocker == Some(Blocker::Mover) || self.avoidance.in_crush) && detour.is_none() && stalled < LONGEST_STALL;
        if !may_wait && !journey.monitor.try_again(self.feet) {
            outbox.events.extend(is_too_low.then_some((self.agent, Event::TooLow(first))));
            return Some(if rejoin.is_none() || is_too_narrow { Failure::Unreachable } else { Failure::Stuck });
        }
        if let Some((points, rejoin)) = detour {
            journey.replace_path(self.feet, |path| path.splice(&points, rejoin));
            journey.monitor.start_again(journey.path.remaining(self.feet));
            journey.ticket = None;
        } else if let Some((OffMesh::Jump, ends)) = journey.path.first_link().filter(|_| rejoin.is_none()) {
            journey.avoid(barrier_across_jump(ends, self.info.radius));
        } else if let Some(barrier) = barrier.filter(|_| !journey.monitor.is_walled_in) {
            journey.avoid(barrier);
        }
        None
    }
}
