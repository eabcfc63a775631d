//! What one neighbor asks of an agent's velocity.

use glam::{Vec2, Vec3Swizzles};

use super::Mover;
use super::solve::Limit;

/// Meters that agents try to leave between each other, so that they have room to correct.
pub(super) const COMFORT: f32 = 0.05;
/// Seconds in which a gap may be closed, at the least. Shorter would make queues jerk.
const CLOSING_TIME: f32 = 0.05;
/// Seconds in which agents that stand in each other part.
const PARTING_TIME: f32 = 0.25;
/// An agent passes on the right unless its course clears this part of the other's left half. Among those who meet, the
/// habit is strong, which sorts a corridor into two lanes. It fades as they near, when it is too late to change sides.
const KEEP_RIGHT: f32 = 0.95;
const DEAD_AHEAD: f32 = 0.05;
/// Those who go this way win a standoff. It is oblique, so that no corridor is likely to lie square to it.
const MAIN_DIRECTION: Vec2 = Vec2::new(0.93, 0.37);
/// The part of a detour that falls to one who walks, when the other idles.
const IDLERS_DUE: f32 = 0.45;
/// The part that falls to the one with the right of way.
const LEADERS_SHARE: f32 = 0.2;
/// The part of its speed that the winner of a standoff claims room for.
const INSISTENCE: f32 = 0.4;

pub(super) struct Pair<'a> {
    me: &'a Mover,
    other: &'a Mover,
    /// Of length 1.
    towards: Vec2,
    distance: f32,
    /// Settles exact ties.
    first: bool,
}

impl<'a> Pair<'a> {
    pub fn new(movers: &'a [Mover], me: usize, other: usize) -> Self {
        let (mut towards, distance) = (movers[other].position - movers[me].position).xz().normalize_and_length();
        if distance == 0.0 {
            // Agents spawned on one point part in directions that differ from pair to pair.
            let spread =
                |index: usize| Vec2::new((index * 7 % 13) as f32, (index * 5 % 11) as f32 + index as f32 / 64.0);
            towards = (spread(other) - spread(me)).normalize_or(Vec2::X);
        }
        Self { me: &movers[me], other: &movers[other], towards, distance, first: me < other }
    }

    fn is_mutual(&self) -> bool {
        self.other.steers && self.other.mask & self.me.layers != 0
    }

    pub fn is_equal(&self) -> bool {
        self.is_mutual() && self.me.priority == self.other.priority
    }

    fn is_opposed(&self) -> bool {
        self.me.wanted.xz().dot(self.other.wanted.xz()) < 0.0
    }

    /// Never to step into the other within `delta`. Standing still always keeps this, so no crowd can force a breach.
    pub fn contact(&self, delta: f32) -> Limit {
        let gap = (self.distance - self.me.radius - self.other.radius).max(0.0);
        Limit { normal: self.towards, most: gap * 0.5 / delta.max(CLOSING_TIME) }
    }

    /// The part of the pair's detour that is mine.
    fn share(&self) -> f32 {
        if !self.is_mutual() {
            return 1.0;
        }
        if self.me.priority != self.other.priority {
            return f32::from(self.me.priority < self.other.priority);
        }
        let (mine, theirs) = (self.me.wanted.xz().normalize_or_zero(), self.other.wanted.xz().normalize_or_zero());
        let walks = |mover: &Mover| mover.wanted.xz() != Vec2::ZERO;
        let claim = match (walks(self.me), walks(self.other)) {
            (false, false) => return 0.5,
            (true, false) => return IDLERS_DUE,
            (false, true) => return 1.0 - IDLERS_DUE,
            // Two who give way equally at a door would both wait for ever. The one ahead goes first.
            _ if mine.dot(theirs) > -0.5 => -(mine + theirs).dot(self.towards),
            // Going by direction, and not by agent, lets a whole group through while the other waits.
            _ if self.me.is_held_up() || self.other.is_held_up() => (mine - theirs).dot(MAIN_DIRECTION),
            _ => return 0.5,
        };
        if claim > 0.0 || (claim == 0.0 && self.first) { LEADERS_SHARE } else { 1.0 - LEADERS_SHARE }
    }

    /// My part of keeping the pair apart for `horizon` seconds.
    pub fn foresight(&self, wanted: Vec2, horizon: f32) -> Option<Limit> {
        let share = self.share();
        if share == 0.0 {
            return None;
        }
        let (me, other) = (self.me, self.other);
        let closing = (me.velocity - other.velocity).xz();
        let intended = if self.is_mutual() { (me.wanted - other.wanted).xz() } else { wanted - other.velocity.xz() };
        let edge = self.safe_side(closing.midpoint(intended), horizon);
        // One who has the right of way may have been stopped by me, so I make room for what they want.
        let claimed = if self.is_equal() && self.is_opposed() { other.wanted * INSISTENCE } else { other.wanted };
        let defers = self.is_mutual() && share > 0.5;
        let pressing = if defers { edge.normal.dot((other.velocity - claimed).xz()).max(0.0) } else { 0.0 };
        let excess = edge.excess(closing) + pressing;
        let part = if excess < 0.0 && self.is_mutual() { 0.5 } else { share };
        Some(Limit { normal: edge.normal, most: edge.normal.dot(me.velocity.xz()) - excess * part })
    }

    /// The closing velocities that avoid a collision are not convex. This picks the half-plane of them nearest to
    /// `closing`, and both agents pick the same.
    fn safe_side(&self, closing: Vec2, horizon: f32) -> Limit {
        let (towards, distance) = (self.towards, self.distance);
        let radius = self.me.radius + self.other.radius + COMFORT;
        if distance <= radius {
            return Limit { normal: towards, most: (distance - radius) / PARTING_TIME };
        }
        let (sine, cosine) = (radius / distance, (distance * distance - radius * radius).sqrt() / distance);
        let (to_centre, miss) = (towards * distance - closing * horizon).normalize_and_length();
        // Braking would also avoid a collision that is due, but two who meet head-on would brake to a halt.
        if miss > radius && to_centre.dot(towards) > sine {
            return Limit { normal: to_centre, most: (to_centre.dot(towards) * distance - radius) / horizon };
        }
        let habit = if self.is_opposed() && self.is_mutual() { KEEP_RIGHT * cosine * cosine } else { DEAD_AHEAD };
        let side = if towards.perp_dot(closing) >= -habit * sine * closing.length() { 1.0 } else { -1.0 };
        Limit { normal: towards * sine - towards.perp() * (side * cosine), most: 0.0 }
    }
}
