//! Jumps and drops between ledges. Each is tried against the level, for the body that is to make it.

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::SideView;
use super::graph::{Graph, Ledge, Spot};

/// Heights and distances may be this many columns more than the body's limits, since they are measured by columns.
const SLACK: f32 = 2.5;
/// It clears a ledge by this many columns.
const CLEARANCE: f32 = 1.5;
/// Any jumper may go this many of its widths sideways while it gets up or down, as it must to get round an edge.
const SIDESTEP: f32 = 1.5;
/// A jump is this high for each meter that it is long, if the body and the ceiling allow.
const LOFT: f32 = 0.25;
/// How fast a drop and a jump may go sideways, beside the body's longest level jump.
const HASTE: [f32; 2] = [1.0, 1.5];
/// Leaps through a one-way ledge are tried this many widths of the body apart, and at most so many times.
const THROUGH_SPACING: f32 = 2.0;
const MOST_THROUGH: f32 = 24.0;
/// The most places of each platform's trail that are tried, for a leap from one platform to another.
const MOST_PAIRED: usize = 12;

/// The way of a body through the air. Its height follows gravity, whatever that is. It steers sideways for a part of the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trajectory {
    pub from: Vec2,
    pub to: Vec2,
    /// How far its top is above `from`.
    pub rise: f32,
    /// The shares of its time at which it starts and stops moving sideways.
    pub steering: [f32; 2],
}

impl Trajectory {
    /// The seconds up and in all, at a gravity of 1.
    fn times(&self) -> [f32; 2] {
        let up = (2.0 * self.rise).sqrt();
        [up, (up + (2.0 * (self.rise + self.to.y - self.from.y).max(0.0)).sqrt()).max(1e-3)]
    }

    pub fn seconds(&self, gravity: f32) -> f32 {
        self.times()[1] / gravity.sqrt()
    }

    /// After a `share` of its time.
    #[inline]
    pub fn point(&self, share: f32) -> Vec2 {
        let ([up, all], [start, end]) = (self.times(), self.steering);
        let x = self.from.x.lerp(self.to.x, ((share - start) / (end - start)).clamp(0.0, 1.0));
        Vec2::new(x, self.from.y + share * all * (share * all / 2.0 - up))
    }

    /// The share of its time at which it passes the height `y`, going up or else down.
    fn share_at(&self, y: f32, is_rising: bool) -> f32 {
        let ([up, all], from_top) = (self.times(), (2.0 * (y - self.from.y + self.rise).max(0.0)).sqrt());
        ((if is_rising { up - from_top } else { up + from_top }) / all).clamp(0.0, 1.0)
    }
}

/// A jump or a drop.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leap {
    pub from: Spot,
    pub to: Spot,
    /// With a platform at either end, it is one at some moment. A drop starts beyond the edge that `from` is at.
    pub trajectory: Trajectory,
}

impl Leap {
    pub fn is_fixed(&self) -> bool {
        self.from.ledge.part == 0 && self.to.ledge.part == 0
    }

    /// What it costs, in meters of walking.
    pub(super) fn cost(&self) -> f32 {
        /// So that it walks where it can, and waits for a platform only when that saves a lot.
        const EFFORT: [f32; 2] = [8.0, 1.0];
        let Trajectory { from, to, rise, .. } = self.trajectory;
        from.distance(to) + rise / 2.0 + EFFORT[usize::from(self.is_fixed())]
    }
}

impl Graph {
    /// Works out the leaps from a ledge, unless they are known. Returns whether it had to.
    pub fn find_leaps(&mut self, level: &SideView, from: Ledge) -> bool {
        let mut has_worked = false;
        for is_moving in [false, true] {
            if !self.leaps[usize::from(is_moving)].contains_key(&from) {
                let mut found = Vec::new();
                let parts = (0..self.parts.len() as u16).filter(|&part| (part != 0 || from.part != 0) == is_moving);
                for part in
                    parts.filter(|_| self.body.jump_height + self.body.jump_distance + self.body.drop_height > 0.0)
                {
                    self.add_leaps_to_part(level, from, part, &mut found);
                }
                self.leaps[usize::from(is_moving)].insert(from, found);
                has_worked = true;
            }
        }
        has_worked
    }

    /// None until they have been [found](Self::find_leaps).
    pub fn leaps_from(&self, from: Ledge) -> impl Iterator<Item = &Leap> {
        self.leaps.iter().filter_map(move |leaps| leaps.get(&from)).flatten()
    }

    pub fn ledges(&self) -> impl Iterator<Item = Ledge> + '_ {
        (0..)
            .zip(&self.parts)
            .flat_map(|(part, (_, columns))| (0..columns.floors.len() as u32).map(move |floor| Ledge { part, floor }))
    }

    fn add_leaps_to_part(&self, level: &SideView, from: Ledge, part: u16, found: &mut Vec<Leap>) {
        let trails = [from.part, part].map(|part| level.trail(part));
        let stride = |trail: &[Vec2]| if from.part != 0 && part != 0 { trail.len().div_ceil(MOST_PAIRED) } else { 1 };
        let starts = trails[0].iter().step_by(stride(trails[0]));
        let pairs = starts.flat_map(|&start| trails[1].iter().step_by(stride(trails[1])).map(move |&end| [start, end]));
        let pairs = pairs.filter(|pair| from.part != part || pair[0] == pair[1]);
        for to in
            (0..self.columns(part).floors.len() as u32).map(|floor| Ledge { part, floor }).filter(|&to| to != from)
        {
            let first = found.len();
            for offsets in pairs.clone().filter(|&offsets| self.may_reach([from, to], offsets)) {
                self.add_leaps(level, [from, to], offsets, found);
            }
            // Of those to or from a platform, the easiest can be made for the longest.
            let effort =
                |it: &Leap| (self.is_swept(level, it.from) || self.is_swept(level, it.to), it.cost().to_bits());
            if let Some(easiest) = found[first..].iter().copied().filter(|it| !it.is_fixed()).min_by_key(effort) {
                found.truncate(first);
                found.push(easiest);
            }
        }
    }

    fn may_reach(&self, ledges: [Ledge; 2], [start, end]: [Vec2; 2]) -> bool {
        let ([from, to], body) = (ledges.map(|ledge| self.floor(ledge)), &self.body);
        let (nearest, furthest) = (to.low + end - from.high - start, to.high + end - from.low - start);
        let (across, slack) = (self.longest_leap(), SLACK * body.spacing());
        nearest.x <= across
            && furthest.x >= -across
            && nearest.y <= body.drop_height + slack
            && furthest.y >= -body.jump_height - slack
    }

    fn longest_leap(&self) -> f32 {
        self.body.jump_distance.max(SIDESTEP * 2.0 * self.body.half_size().x) + SLACK * self.body.spacing()
    }

    /// Tries the places at which one ledge could be left for another: near the ends of each, and where one is over the other.
    fn add_leaps(&self, level: &SideView, ledges: [Ledge; 2], offsets: [Vec2; 2], found: &mut Vec<Leap>) {
        let (width, first) = (2.0 * self.body.half_size().x, found.len());
        let ends = [0, 1].map(|side| self.ends(ledges[side], 1.0).map(|end| end + offsets[side].x));
        let mut attempt = |xs: [f32; 2]| {
            let [from, to] = [0, 1].map(|side| self.nearest(ledges[side], xs[side] - offsets[side].x));
            let is_alike = |known: &Leap| (known.from.x - from.x).abs() + (known.to.x - to.x).abs() < 0.9 * width;
            let is_found = found[first..].iter().any(is_alike) || {
                let leap = self.leap(from, offsets[0], self.at_rest(to) + offsets[1]);
                found.extend(leap.map(|(from, trajectory)| Leap { from, to, trajectory }));
                leap.is_some()
            };
            is_found && !self.is_swept(level, from) && !self.is_swept(level, to)
        };
        let reach = self.longest_leap() - self.body.spacing();
        for (side, end, outwards) in [(0, 0, -1.0), (0, 1, 1.0), (1, 0, -1.0), (1, 1, 1.0)] {
            let tries = [SIDESTEP * width, 0.75 * width, reach / 2.0, reach].into_iter();
            let mut tries = tries.flat_map(|apart| [[0.0, apart], [-width, apart]]).map(|pair| {
                let [own, other] = pair.map(|shift| ends[side][end] + outwards * shift);
                if side == 0 { [own, other] } else { [other, own] }
            });
            tries.any(&mut attempt);
        }
        let (left, right) = (ends[0][0].max(ends[1][0]), ends[0][1].min(ends[1][1]));
        let count = ((right - left) / (THROUGH_SPACING * width)).ceil().clamp(1.0, MOST_THROUGH);
        for index in 0..if left <= right { count as u32 } else { 0 } {
            attempt([left.lerp(right, (index as f32 + 0.5) / count); 2]);
        }
    }

    /// The lowest way from a spot, whose part is at `offset`, to the place `to`. It gives the spot to start from, which for a
    /// drop is the edge.
    pub fn leap(&self, from: Spot, offset: Vec2, to: Vec2) -> Option<(Spot, Trajectory)> {
        let (body, start) = (&self.body, self.at_rest(from) + offset);
        let (slack, way) = (SLACK * body.spacing(), to - start);
        let reach = if way.y.abs() > slack { self.longest_leap() } else { body.jump_distance + slack };
        if way.x.abs() > reach || !(-body.jump_height - slack..=body.drop_height + slack).contains(&way.y) {
            return None;
        }
        let drop = (way.y > slack).then(|| self.drop(from, offset, to)).flatten();
        drop.or_else(|| {
            Some((
                from,
                self.jump(start, to, 0.0).filter(|_| body.jump_height + body.jump_distance > 0.0 || way.y < slack)?,
            ))
        })
    }

    /// Straight down through a one-way ledge, or off the edge that is towards `to`.
    fn drop(&self, from: Spot, offset: Vec2, to: Vec2) -> Option<(Spot, Trajectory)> {
        let (columns, floor, own) = (self.columns(from.ledge.part), self.floor(from.ledge), self.at_rest(from));
        let fall = |start: Vec2| {
            let falls = [[0.0, 1.0], [0.0, 0.6], [0.4, 1.0]].map(|steering| Trajectory {
                from: start + offset,
                to,
                rise: 0.0,
                steering,
            });
            falls.into_iter().find(|fall| self.can_make(fall))
        };
        let (side, width) = (usize::from(to.x - offset.x > from.x), 2.0 * self.body.half_size().x);
        if columns.around(from.x).filter(|span| span.floor() == Some(from.ledge.floor)).all(|span| span.is_one_way())
            && (to.x - offset.x - from.x).abs() < width / 2.0
        {
            return fall(own).map(|fall| (from, fall));
        }
        let edge = Spot { x: [floor.low.x, floor.high.x][side], ..from };
        let (at_edge, outwards) = (self.at_rest(edge), Vec2::X * [-1.0, 1.0][side] * columns.spacing);
        let beyond =
            (1..=8).map(|count| at_edge + outwards * count as f32).take_while(|&point| !columns.is_solid(point));
        let is_over_nothing = |point: &Vec2| {
            !columns.around(point.x).any(|span| {
                (point.y..point.y + width).contains(&span.top) && span.top + offset.y < to.y - columns.spacing
            })
        };
        let start = beyond.into_iter().find(is_over_nothing).filter(|_| (edge.x - from.x).abs() <= 2.0 * width)?;
        fall(start).map(|fall| (edge, fall))
    }

    /// A jump that gets at least `over` meters higher than its start.
    pub fn jump(&self, from: Vec2, to: Vec2, over: f32) -> Option<Trajectory> {
        let (body, clearance) = (&self.body, CLEARANCE * self.body.spacing());
        let lowest = (from.y - to.y).max(over).max(0.0) + clearance;
        let usual = lowest.max(LOFT * (to.x - from.x).abs() + (from.y - to.y).max(0.0) / 2.0);
        // One who only leaps gaps must still leave the ground.
        let highest = lowest.max(if body.jump_height > 0.0 { body.jump_height + clearance } else { usual });
        let rises = [(usual + clearance).min(highest), highest, lowest];
        let tries = rises.into_iter().flat_map(|rise| {
            let even = Trajectory { from, to, rise, steering: [0.0, 1.0] };
            // Straight up past a wall or a ledge's edge, or straight down past one.
            let (above, below) =
                (even.share_at(to.y + 2.0 * body.half_size().y, true), even.share_at(from.y + clearance, false));
            let late = [above.min(even.share_at(to.y, true)), even.share_at(to.y, true)].map(|start| [start, 1.0]);
            let steerings = [[0.0, 1.0], late[0], late[1], [0.0, below]].into_iter().enumerate();
            let useful = steerings.filter(|&(index, [start, end])| index == 0 || (0.1..1.0).contains(&(end - start)));
            useful.map(move |(_, steering)| Trajectory { steering, ..even })
        });
        tries.into_iter().find(|jump| self.can_make(jump))
    }

    fn can_make(&self, trajectory: &Trajectory) -> bool {
        let (Trajectory { from, to, rise, steering }, reach) = (*trajectory, self.longest_leap());
        let loft = if self.body.jump_height > 0.0 { self.body.jump_height.min(LOFT * reach) } else { LOFT * reach };
        let fastest = HASTE[usize::from(rise > 0.0)] * reach / (2.0 * (2.0 * loft).sqrt());
        (to.x - from.x).abs() <= fastest * trajectory.times()[1] * (steering[1] - steering[0])
            && self.is_clear(trajectory)
    }

    /// Whether a platform ever carries a body on this spot into the fixed level.
    fn is_swept(&self, level: &SideView, spot: Spot) -> bool {
        let is_solid =
            |offset: &Vec2| self.columns(0).is_solid(self.at_rest(spot) + offset - Vec2::Y * self.body.spacing());
        spot.ledge.part != 0 && level.trail(spot.ledge.part).iter().any(is_solid)
    }

    /// Whether it touches nothing of the fixed level before its end.
    fn is_clear(&self, trajectory: &Trajectory) -> bool {
        const MOST_STEPS: f32 = 512.0;
        let (columns, Trajectory { from, to, steering, .. }) = (self.columns(0), *trajectory);
        let (spacing, slope) = (columns.spacing, self.body.steepest.tan() + 0.5);
        let steps = ((to.x - from.x).abs() / spacing / (steering[1] - steering[0])).ceil().clamp(8.0, MOST_STEPS);
        let mut before = from;
        (1..=steps as u32).all(|step| {
            let point = trajectory.point(step as f32 / steps);
            let last = std::mem::replace(&mut before, point);
            let (top, bottom) = (last.y.min(point.y), last.y.max(point.y));
            let is_at_end = |y: f32, end: Vec2| {
                (point.x - end.x).abs() <= 2.0 * spacing && (y - end.y).abs() <= 3.0 * spacing * slope
            };
            columns.around(point.x).all(|span| {
                let touches = if span.is_one_way() {
                    last.y <= span.top && span.top < point.y
                } else {
                    span.top < bottom && top < span.bottom
                };
                let is_own_floor = span.floor().is_some() && (is_at_end(span.top, from) || is_at_end(span.top, to));
                !touches || is_own_floor && (span.is_one_way() || bottom < span.top + 2.0 * spacing * slope)
            })
        })
    }
}
