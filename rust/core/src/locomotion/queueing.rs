//! An agent's part in the queues: finding the next passage on its path, and keeping its ticket for that up to date.

use glam::{Vec3, Vec3Swizzles};

use super::flat_distance;
use super::map::Map;
use super::mover::Mover;
use crate::crowd::{Capacity, Passage, Ticket};
use crate::navigation::level::Level;

/// Meters ahead at which an agent takes a ticket, when it is alone and when it is in a crowd that may be a long queue.
const LOOK_AHEAD: f32 = 4.0;
const CROWDED_LOOK_AHEAD: f32 = 9.0;
/// A longer corridor counts as several, in meters.
const LONGEST_PASSAGE: f32 = 40.0;
/// A path leads through a mouth if it comes within this many meters of the mouth's sides.
const THROUGH: f32 = 0.6;
/// Meters past a passage's exit at which an agent has left it.
const PAST: f32 = 0.3;

impl Mover {
    /// Bodies that pass through their own kind have no need to take turns.
    fn takes_turns(&self) -> bool {
        let (layers, mask) = self.crowd_layers();
        layers & mask != 0 && !self.is_flying()
    }

    #[inline]
    pub(super) fn is_waiting_its_turn(&self) -> bool {
        self.journey.ticket.as_ref().is_some_and(|ticket| ticket.must_wait)
    }

    pub(super) fn waiting_velocity(&self) -> Vec3 {
        let velocity = |ticket: Ticket| ticket.waiting_velocity(self.feet, self.crowd_radius(), self.journey.go.speed);
        self.journey.ticket.map_or(Vec3::ZERO, velocity)
    }

    /// For an agent that stands at a link's start. One that has no ticket yet takes one, and hears in the next frame.
    pub(super) fn may_enter_link(&mut self, map: &mut Map, ends: [Vec3; 2]) -> bool {
        if !self.takes_turns() {
            return true;
        }
        self.journey.ticket.take_if(|ticket| ticket.passage.capacity != Capacity::Link);
        let passage = Passage::of_link(ends, self.forward.xz());
        self.journey.ticket.get_or_insert_with(|| map.gates.ticket_for(passage, 0.0)).is_admitted
    }

    /// For a flyer that is held up: the ends of the next narrow opening on its path, as places of its feet.
    pub(super) fn find_opening(&self, level: &mut dyn Level) -> Option<[Vec3; 2]> {
        let (up, corners) = (self.to_centre(), self.journey.path.points());
        let legs = corners.scan(self.feet, |from, to| Some((std::mem::replace(from, to), to)));
        let points = legs.flat_map(|(from, to)| {
            let (way, length) = (to - from).normalize_and_length();
            (0..(length / Passage::SPACING).ceil() as u32)
                .map(move |index| (from + up + way * index as f32 * Passage::SPACING, way))
        });
        let ends =
            Passage::find_in_air(self.hull(), points.take((CROWDED_LOOK_AHEAD / Passage::SPACING) as usize), level);
        ends.map(|ends| ends.map(|end| end - up))
    }

    /// Takes, updates or gives up a flyer's ticket for an opening. False once it has no more need of one.
    pub(super) fn review_opening(&mut self, map: &mut Map, [entry, exit]: [Vec3; 2]) -> bool {
        let (way, radius) = ((exit - entry).normalize_or_zero(), self.crowd_radius());
        let is_ahead = self.journey.path.distance_to(self.feet, exit, radius + THROUGH, LONGEST_PASSAGE).is_some();
        if !is_ahead || (self.feet - exit).dot(way) > PAST {
            self.journey.ticket = None;
            return false;
        }
        let is_inside =
            (self.feet - entry).dot(way) > 0.0 && (self.feet - entry).reject_from_normalized(way).length() < radius;
        let distance = if is_inside { 0.0 } else { self.feet.distance(entry).max(0.01) };
        let ticket = self
            .journey
            .ticket
            .get_or_insert_with(|| map.gates.ticket_for(Passage::of_opening([entry, exit]), distance));
        (ticket.distance, ticket.is_hemmed_in) = (distance, self.avoidance.in_crush);
        true
    }

    /// Gives up a ticket that is spent, and takes one for the next passage.
    pub(super) fn review_ticket(&mut self, map: &mut Map) {
        let here = self.spot.map_or(self.feet, |spot| spot.point);
        if let Some(ticket) = &self.journey.ticket {
            let distance = self.distance_to_passage(here, &ticket.passage);
            let is_hemmed_in = self.avoidance.is_held_back;
            self.journey.ticket = distance.map(|distance| {
                let mut ticket = *ticket;
                (ticket.distance, ticket.is_hemmed_in) = (distance, is_hemmed_in);
                ticket
            });
        }
        if self.journey.ticket.is_none() && !self.journey.path.is_empty() && self.takes_turns() {
            let passage = self.next_passage(map, here);
            let ahead = passage.and_then(|passage| Some((passage, self.distance_to_passage(here, &passage)?)));
            self.journey.ticket = ahead.map(|(passage, distance)| map.gates.ticket_for(passage, distance));
        }
    }

    /// Along the path to its entry, or 0 inside it. `None` if the path does not lead through it any more.
    fn distance_to_passage(&self, here: Vec3, &Passage { entry, exit, capacity }: &Passage) -> Option<f32> {
        let (path, limit) = (&self.journey.path, CROWDED_LOOK_AHEAD + LONGEST_PASSAGE);
        if capacity == Capacity::Link {
            return path
                .next_link(self.feet, limit)
                .filter(|link| link.0[0].distance(entry.point) < THROUGH)
                .map(|link| link.1);
        }
        let reach = |width: f32| width / 2.0 + self.info.shape.reach() + THROUGH;
        let to_exit = path.distance_to(here, exit.point, reach(exit.width), limit)?;
        let is_past = |mouth: Vec3, direction, by: f32| (here - mouth).xz().dot(direction) > by;
        if to_exit < PAST && is_past(exit.point, exit.direction, PAST) {
            return None;
        }
        let to_entry = path.distance_to(here, entry.point, reach(entry.width), to_exit);
        let is_inside =
            to_entry.is_none_or(|distance| distance < reach(entry.width) && is_past(entry.point, entry.direction, 0.0));
        Some(if is_inside {
            0.0
        } else {
            to_entry?.max(flat_distance(here, entry.point) - entry.width / 2.0).max(0.01)
        })
    }

    fn next_passage(&mut self, map: &Map, here: Vec3) -> Option<Passage> {
        let (path, speed) = (&self.journey.path, self.journey.go.speed);
        let look = speed.max(if self.avoidance.in_crush { CROWDED_LOOK_AHEAD } else { LOOK_AHEAD });
        if let Some((ends, _)) = path.next_link(self.feet, look) {
            return Some(Passage::of_link(ends, (ends[0] - self.feet).xz().normalize_or(self.forward.xz())));
        }
        let remaining = path.remaining(self.feet);
        let known = (remaining - self.journey.scanned_to).max(0.0);
        if known >= look.min(remaining) || self.spot.is_none() {
            return None;
        }
        let samples = path.samples(here, known, Passage::SPACING).take_while(|it| it.distance < look + LONGEST_PASSAGE);
        let body = (self.navigation.layers, self.info.shape, self.crowd_radius());
        let count = ((look - known) / Passage::SPACING).ceil() as usize;
        let (passage, seen) = Passage::find(&map.mesh, body, samples.map(|it| (it.point, it.direction)), count);
        self.journey.scanned_to = remaining - known - seen.max(count) as f32 * Passage::SPACING;
        passage
    }
}
