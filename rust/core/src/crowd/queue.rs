//! Taking turns at doors, corridors and links.
//!
//! An agent takes a [`Ticket`] for the next passage on its path. Tickets for one passage meet at a gate, which is open in
//! one direction at a time, like the lights at roadworks. Those who must wait keep out of the lane by which others come out.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::passage::{Capacity, Mouth, Passage};
use crate::navigation::navmesh::Displacement;

/// Meters before a passage at which an agent asks for its turn, and waits if it is refused.
const HOLD_DISTANCE: f32 = 2.0;
/// Two agents' mouths are the same if they are within this many meters; for links, the second.
const SAME_MOUTH: f32 = 1.5;
const SAME_LINK_END: f32 = 0.05;
/// A gate starts to close when the other side has waited this many seconds, and this many more for each agent at it.
const SHORTEST_TURN: f32 = 2.0;
const TURN_PER_AGENT: f32 = 0.15;
const LONGEST_TURN: f32 = 12.0;
/// Seconds without anybody passing after which a gate opens the other way, even if some have not come through.
const LONGEST_STANDSTILL: f32 = 8.0;
/// A door becomes one-way when this many want to go through each way.
const CROWD_AT_A_DOOR: u32 = 5;
/// Meters of the way out that those who wait keep clear.
const LANE_LENGTH: f32 = 7.0;
/// The part of its speed at which an agent steps out of that lane.
const SIDESTEP: f32 = 0.8;

/// An agent's claim on a passage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ticket {
    pub passage: Passage,
    /// Meters along its path to the entry. It is 0 inside.
    pub distance: f32,
    /// Others stand close around it, so it has joined the queue however far that reaches.
    pub is_hemmed_in: bool,
    /// On a link that it crosses by itself, and far enough along for the next to follow: its speed.
    pub leads_at: Option<f32>,
    pub is_admitted: bool,
    pub must_wait: bool,
    /// Seconds since anybody passed the gate.
    pub standstill: f32,
    /// The speed of the slowest who is ahead on a link.
    pub speed_limit: f32,
    is_opposed: bool,
    gate: usize,
    /// 0 if it goes the way of the gate's own passage, and else 1.
    side: usize,
}

impl Ticket {
    fn asks(&self) -> bool {
        !self.is_admitted && (self.distance < HOLD_DISTANCE || self.is_hemmed_in)
    }

    /// The velocity for one who [must wait](Self::must_wait): out of the others' way, and then none.
    pub fn waiting_velocity(&self, feet: Vec3, radius: f32, speed: f32) -> Vec3 {
        let Mouth { point, direction, width } = self.passage.entry;
        let offset = (feet - point).xz();
        let (back, aside) = (-offset.dot(direction), direction.perp_dot(offset));
        let lane = width / 2.0 + 2.0 * radius;
        let mut way = Vec2::ZERO;
        if self.is_opposed && aside.abs() < lane && back < LANE_LENGTH {
            way += direction.perp() * if aside < -radius / 2.0 { -1.0 } else { 1.0 };
        }
        if offset.length() < lane + radius {
            way -= direction;
        }
        Vec3::new(way.x, 0.0, way.y).normalize_or_zero() * speed * SIDESTEP
    }
}

/// The tickets for one direction of a gate, as counted in this frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Side {
    tickets: u32,
    asking: u32,
    admitted: u32,
    /// Those of them who keep the next from entering a link.
    at_entry: u32,
    nearest_asker: Option<f32>,
    slowest: Option<f32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Gate {
    passage: Passage,
    sides: [Side; 2],
    open: usize,
    /// Seconds for which the closed side has been asking.
    waited: f32,
    standstill: f32,
    /// How many it had admitted in the last frame.
    was_admitted: u32,
    is_closing: bool,
}

impl Gate {
    /// The direction in which `passage` goes through this gate, if it shares a mouth with it.
    fn side_of(&self, passage: &Passage) -> Option<usize> {
        let Passage { entry, exit, capacity } = self.passage;
        if capacity == Capacity::Link || passage.capacity == Capacity::Link {
            let is_at = |a: Mouth, b: Mouth| a.point.distance(b.point) < SAME_LINK_END && capacity == passage.capacity;
            return [[entry, exit], [exit, entry]]
                .iter()
                .position(|ends| is_at(passage.entry, ends[0]) && is_at(passage.exit, ends[1]));
        }
        let meets = |a: Mouth, b: Mouth, sign: f32| {
            a.point.distance(b.point) < SAME_MOUTH && a.direction.dot(b.direction) * sign > 0.3
        };
        let with = meets(passage.entry, entry, 1.0) || meets(passage.exit, exit, 1.0);
        let against = meets(passage.entry, exit, -1.0) || meets(passage.exit, entry, -1.0);
        [with, against].iter().position(|&it| it)
    }

    fn is_one_way(&self) -> bool {
        self.passage.capacity != Capacity::Door || self.sides.iter().all(|side| side.tickets >= CROWD_AT_A_DOOR)
    }

    fn decide(&mut self, delta: f32) {
        let [own, other] = [self.sides[self.open], self.sides[1 - self.open]];
        let admitted = own.admitted + other.admitted;
        let has_passed = admitted < std::mem::replace(&mut self.was_admitted, admitted) || admitted == 0;
        self.standstill = if has_passed { 0.0 } else { self.standstill + delta };
        self.waited = if other.asking > 0 { self.waited + delta } else { 0.0 };
        let turn = (SHORTEST_TURN + TURN_PER_AGENT * (own.tickets + other.tickets) as f32).min(LONGEST_TURN);
        self.is_closing = self.waited > turn;
        let is_empty = own.admitted == 0 && (own.asking == 0 || self.is_closing);
        let is_jammed =
            self.passage.capacity != Capacity::Link && self.standstill.min(self.waited) > LONGEST_STANDSTILL;
        if other.asking + other.admitted > 0 && is_empty || is_jammed {
            (self.open, self.waited, self.is_closing) = (1 - self.open, 0.0, false);
        }
    }

    fn answer(&mut self, ticket: &mut Ticket) {
        let [own, other] = [self.sides[ticket.side], self.sides[1 - ticket.side]];
        let is_link = self.passage.capacity == Capacity::Link;
        let is_clear = other.admitted == 0 || !is_link && self.standstill > LONGEST_STANDSTILL;
        let has_turn = !self.is_one_way() || ticket.side == self.open && !self.is_closing && is_clear;
        let mut may_go = has_turn;
        if is_link {
            may_go &= own.at_entry == 0 && own.nearest_asker == Some(ticket.distance);
            if may_go && ticket.asks() {
                (ticket.is_admitted, self.sides[ticket.side].at_entry) = (true, 1);
            }
        } else if ticket.distance == 0.0 || may_go && ticket.distance < HOLD_DISTANCE {
            ticket.is_admitted = true;
        } else if ticket.side != self.open && self.is_one_way() {
            ticket.is_admitted = false;
        }
        ticket.must_wait = ticket.asks() && !may_go;
        (ticket.is_opposed, ticket.standstill) = (other.tickets > 0 && !has_turn, self.standstill);
        ticket.speed_limit = own.slowest.unwrap_or(f32::INFINITY);
    }
}

/// The gates of one map. A gate exists while somebody has a ticket for it. In each frame, [`count`](Self::count) every
/// ticket, [`decide`](Self::decide), and [`answer`](Self::answer) every ticket.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gates(Vec<Option<Gate>>);

impl Gates {
    pub fn ticket_for(&mut self, passage: Passage, distance: f32) -> Ticket {
        let known = self.0.iter().enumerate().find_map(|(gate, it)| Some((gate, it.as_ref()?.side_of(&passage)?)));
        let (gate, side) = known.unwrap_or_else(|| {
            let free = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
            self.0.resize(self.0.len().max(free + 1), None);
            let sides = Default::default();
            self.0[free] = Some(Gate {
                passage,
                sides,
                open: 0,
                waited: 0.0,
                standstill: 0.0,
                was_admitted: 0,
                is_closing: false,
            });
            (free, 0)
        });
        if let Some(gate) = self.0[gate].as_mut().filter(|_| passage.capacity == Capacity::SingleFile) {
            gate.passage.capacity = Capacity::SingleFile;
        }
        let (is_hemmed_in, is_admitted, must_wait, is_opposed) = Default::default();
        let (leads_at, standstill, speed_limit) = (None, 0.0, f32::INFINITY);
        Ticket {
            passage,
            distance,
            is_hemmed_in,
            leads_at,
            is_admitted,
            must_wait,
            standstill,
            speed_limit,
            is_opposed,
            gate,
            side,
        }
    }

    /// Moves the gates with their level.
    pub fn carry(&mut self, carrier: impl Fn(Vec3) -> Option<Displacement>) {
        self.0.iter_mut().flatten().for_each(|gate| gate.passage.carry(&carrier));
    }

    pub fn start_frame(&mut self) {
        self.0.iter_mut().flatten().for_each(|gate| gate.sides = Default::default());
    }

    /// False if the ticket's gate has gone, as it does while its only holder is paused.
    pub fn count(&mut self, ticket: &Ticket) -> bool {
        let Some(side) = self.0.get_mut(ticket.gate).and_then(|gate| gate.as_mut()?.sides.get_mut(ticket.side)) else {
            return false;
        };
        let least = |known: Option<f32>, new: f32| Some(known.map_or(new, |known| known.min(new)));
        side.tickets += 1;
        side.admitted += u32::from(ticket.is_admitted);
        side.at_entry += u32::from(ticket.is_admitted && ticket.leads_at.is_none());
        side.slowest = ticket.leads_at.map_or(side.slowest, |speed| least(side.slowest, speed));
        if ticket.asks() {
            side.asking += 1;
            side.nearest_asker = least(side.nearest_asker, ticket.distance);
        }
        true
    }

    pub fn decide(&mut self, delta: f32) {
        for slot in &mut self.0 {
            slot.take_if(|gate| gate.sides.iter().all(|side| side.tickets == 0));
            slot.iter_mut().for_each(|gate| gate.decide(delta));
        }
    }

    pub fn answer(&mut self, ticket: &mut Ticket) {
        self.0.get_mut(ticket.gate).into_iter().flatten().for_each(|gate| gate.answer(ticket));
    }
}
