//! Avoidance for flyers, who can pass over and under each other too.
//!
//! A flyer moves its course away from the point at which it would pass each neighbor too closely. With three dimensions
//! to dodge in, that seldom conflicts, so it needs no solver.

use glam::{Vec3, Vec3Swizzles};

use super::pairs::COMFORT;
use super::{Crowd, Entry, Mover, Nearest};

/// It means to pass at this many times the distance at which two touch.
const BERTH: f32 = 1.25;
/// Seconds in which it makes room, and in which a gap may be closed, at the least.
const DODGE_TIME: f32 = 0.2;
const CLOSING_TIME: f32 = 0.12;

impl Crowd {
    /// The velocity for a flyer, and the meters between it and its nearest neighbor. One that `is_flat` stays level.
    pub fn avoid_in_air(&self, index: usize, is_flat: bool) -> (Vec3, f32) {
        let (me, mut nearest) = (&self.movers[index], Nearest::default());
        let mut consider = |entry: &Entry| {
            let range = me.reach() + entry.reach;
            if entry.position.distance_squared(me.position.xz()) < range * range
                && entry.index as usize != index
                && let Some(other) = self.movers.get(entry.index as usize).filter(|other| me.heeds(other))
                && let gap = offset(me, other).length() - me.radius - other.radius
                && gap < range
            {
                nearest.offer(gap, entry.index as usize);
            }
        };
        self.grid.around(me.position.xz(), me.reach() + self.longest_usual_reach, &mut consider);
        self.unusual.iter().for_each(consider);
        let neighbours = &nearest.found[..nearest.count];
        let least_gap = neighbours.first().map_or(f32::INFINITY, |first| first.0);
        if !me.steers {
            return (me.wanted, least_gap);
        }
        let (mut velocity, speed) = (me.wanted, me.wanted.length());
        for &(_, place) in neighbours {
            let (other, order) = (&self.movers[place], if index < place { 1.0 } else { -1.0 });
            let (leads, yields) =
                (other.steers && me.priority > other.priority, other.steers && me.priority < other.priority);
            let (closing, berth) = (
                me.wanted - if yields { other.wanted } else { other.velocity },
                (me.radius + other.radius + COMFORT) * BERTH,
            );
            let soonest = (offset(me, other).dot(closing) / closing.length_squared().max(1e-6)).max(0.0);
            let seconds = soonest.min(me.horizon).min(me.room / speed.max(1e-3)).max(0.0);
            let miss = closing * seconds - offset(me, other);
            // One who stands does not dodge a player who comes up to it.
            if miss.length() < berth && !leads && (speed > 0.0 || other.is_agent) {
                // Two who meet head-on each turn right, and one of them climbs.
                let habit =
                    closing.cross(Vec3::Y).normalize_or(Vec3::X * order) + Vec3::Y * order * f32::from(!is_flat);
                let away = (miss + habit * berth * 0.1).normalize_or_zero();
                let share = if other.steers && !yields { 0.6 } else { 1.0 };
                velocity += away * (berth - miss.length()) / seconds.max(DODGE_TIME) * share;
            }
        }
        velocity = velocity.clamp_length_max(speed.max(me.max_speed));
        // Giving way to one may close on another, so those who are near are gone through again.
        let near = &neighbours[..neighbours.partition_point(|&(gap, _)| gap < me.radius)];
        for &(gap, place) in [neighbours, near].into_iter().flat_map(|pass| pass.iter().rev()) {
            let towards = offset(me, &self.movers[place]).normalize_or_zero();
            let other = &self.movers[place];
            let (retreat, gap) =
                (other.velocity.dot(towards).max(0.0) / 2.0, if other.is_agent { gap } else { gap.max(2.0 * COMFORT) });
            velocity -=
                towards * (velocity.dot(towards) - retreat - (gap - 2.0 * COMFORT) / 2.0 / CLOSING_TIME).max(0.0);
        }
        (if velocity.abs_diff_eq(me.wanted, 1e-3) { me.wanted } else { velocity }, least_gap)
    }
}

/// From one to the other, each taken for an upright capsule, between the nearest points of their axes.
fn offset(me: &Mover, other: &Mover) -> Vec3 {
    let half_axis = |mover: &Mover| (mover.height / 2.0 - mover.radius).max(0.0);
    let between = other.position - me.position + Vec3::Y * (other.height - me.height) / 2.0;
    between.with_y(between.y.signum() * (between.y.abs() - half_axis(me) - half_axis(other)).max(0.0))
}
