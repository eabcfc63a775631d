//! Agents among each other: local avoidance, and queues at doors and links.
//!
//! Avoidance is reciprocal (ORCA): each agent takes the velocity nearest to the one it wants, among those that keep it
//! clear of its neighbors if they do their part.
//!
//! The `dodgy_2d` crate does not fit: it allocates for every agent and query, parts agents on one point with an
//! unseeded random number, and needs walls as whole outlines in another version of `glam`.

mod air;
mod detour;
mod pairs;
mod passage;
mod queue;
mod solve;
#[cfg(test)]
mod tests;
mod walls;

use glam::{Vec2, Vec3, Vec3Swizzles};

use self::detour::Detour;
use self::pairs::{COMFORT, Pair};
pub use self::passage::{Capacity, Passage};
pub use self::queue::{Gates, Ticket};
use self::solve::{Limit, solve};
use self::walls::{Outline, WALL_HORIZON, encloses};
use crate::base::ids::NodeId;
use crate::base::spatial_hash::{BUCKETS_PER_ENTRY, SpatialHash};
use crate::navigation::navmesh::Mesh;

/// Only the nearest few matter: they hide the rest.
const MOST_NEIGHBOURS: usize = 8;
/// Seconds. An agent at its goal still looks this far ahead.
const SHORTEST_HORIZON: f32 = 0.2;
/// A mover whose reach is more than both of these (meters, and times the mean) is checked by everyone, so that one
/// lorry does not widen every search.
const USUAL_REACH: f32 = 8.0;
const USUAL_REACH_OVER_MEAN: f32 = 3.0;
/// The smallest cell of the spatial hash, in meters.
const SMALLEST_CELL: f32 = 1.0;
/// An agent that makes less than this part of the progress it wants starts to turn aside.
const HELD_UP: f32 = 0.5;
/// The part of its speed at which an agent backs away from its equals, at the most.
const RETREAT: f32 = 0.6;
/// One who moves at less than this part of its speed is wedged.
const WEDGED: f32 = 0.15;
/// An agent that is held up turns left only if it is already being pushed that way at this part of its speed.
const DRIFT: f32 = 0.1;
/// How far it aims forward for each meter aside, when it is stopped dead.
const LEAST_FORWARD: f32 = 0.3;
/// Seconds over which a dodge takes hold, which calms an agent whose best way changes from frame to frame.
const DODGE_TIME: f32 = 0.03;
/// One passes another who stands where their centers have this many times the room that they need.
const PASSING_WIDTHS: f32 = 1.5;
/// Meters a second. What is slower, and does not steer, is walked round like furniture.
const STANDING: f32 = 0.2;

/// Avoidance layers in the low half of the bits, and collision layers in the high half.
pub type Layers = u64;

pub fn layers(avoidance: u32, collision: u32) -> Layers {
    u64::from(collision) << u32::BITS | u64::from(avoidance)
}

/// What stands in an agent's way and will not move for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    Mover,
    Outline,
}

/// Anything round that avoids or is avoided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    /// Of the feet.
    pub position: Vec3,
    /// As it moved in the last frame.
    pub velocity: Vec3,
    /// As it would move with nothing in its way.
    pub wanted: Vec3,
    /// Meters until it means to stop. It does not swerve for what lies beyond.
    pub room: f32,
    pub radius: f32,
    /// Movers whose heights do not overlap are on different floors.
    pub height: f32,
    /// The fastest that it dodges. It is never slowed to this from `wanted`.
    pub max_speed: f32,
    /// Seconds that it looks ahead.
    pub horizon: f32,
    /// It leaves the whole detour to movers of a lower priority, but does not walk into them.
    pub priority: f32,
    pub layers: Layers,
    /// It avoids the movers and outlines on these layers.
    pub mask: Layers,
    pub body: NodeId,
    /// The body that it is after. It avoids that only by avoidance layers.
    pub target: NodeId,
    /// It does not avoid its target at all.
    pub rams: bool,
    /// Where its journey ends. Infinite if it has none.
    pub goal: Vec3,
    /// False for what makes way for nobody, such as the player.
    pub steers: bool,
    /// One of Wits' own, for whom those who stand step aside.
    pub is_agent: bool,
}

impl Default for Mover {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            wanted: Vec3::ZERO,
            room: f32::INFINITY,
            radius: 0.5,
            height: 1.8,
            max_speed: 2.0,
            horizon: 1.0,
            priority: 1.0,
            layers: 1,
            mask: 1,
            body: NodeId::NONE,
            target: NodeId::NONE,
            rams: false,
            goal: Vec3::INFINITY,
            steers: true,
            is_agent: true,
        }
    }
}

impl Mover {
    /// How far from its position it can touch something within its horizon.
    fn reach(&self) -> f32 {
        self.radius
            + COMFORT
            + self.wanted.xz().length_squared().max(self.velocity.xz().length_squared()).sqrt() * self.horizon
    }

    fn stands(&self) -> bool {
        !self.steers && self.velocity.xz().length_squared() < STANDING * STANDING
    }

    /// Whether it wants to move, and is making little progress.
    fn is_held_up(&self) -> bool {
        self.velocity.xz().dot(self.wanted.xz()) < HELD_UP * self.wanted.xz().length_squared()
    }

    fn meets(&self, layers: Layers, bottom: f32, top: f32) -> bool {
        self.mask & layers != 0 && bottom <= self.position.y + self.height && self.position.y <= top
    }

    /// Whether it avoids the other, at whatever height that is.
    #[inline]
    fn heeds(&self, other: &Self) -> bool {
        let is_target = other.body == self.target && self.target.is_some();
        self.mask & other.layers & if is_target { layers(if self.rams { 0 } else { u32::MAX }, 0) } else { Layers::MAX }
            != 0
    }

    #[inline]
    fn avoids(&self, other: &Self) -> bool {
        self.heeds(other) && self.meets(Layers::MAX, other.position.y, other.position.y + other.height)
    }

    pub fn collides_with(&self, other: &Self) -> bool {
        self.mask & other.layers & layers(0, u32::MAX) != 0
    }
}

/// What a search for neighbors needs to know of a mover.
#[derive(Clone, Copy, Default)]
struct Entry {
    position: Vec2,
    radius: f32,
    /// How far from its position the mover matters.
    reach: f32,
    index: u32,
}

/// All that moves in one space. Each frame: [`clear`](Self::clear), [`add`](Self::add), [`index`](Self::index), then
/// [`avoid`](Self::avoid). Only buffers outlast a frame, and no answer depends on the order of asking.
#[derive(Default)]
pub struct Crowd {
    movers: Vec<Mover>,
    outlines: Vec<Outline>,
    corners: Vec<Vec2>,
    /// Entries number the movers, then the outlines. The grid holds the usual ones.
    usual: Vec<Entry>,
    unusual: Vec<Entry>,
    grid: SpatialHash<Entry>,
    longest_usual_reach: f32,
}

/// The buffers of one who asks a [`Crowd`] questions.
#[derive(Default)]
pub struct Scratch {
    near_outlines: Vec<usize>,
    /// Against touching anything now, and against meeting anyone soon.
    firm: Vec<Limit>,
    limits: Vec<Limit>,
}

/// The nearest neighbors, as their gaps and indices, nearest first.
#[derive(Default)]
struct Nearest {
    found: [(f32, usize); MOST_NEIGHBOURS],
    count: usize,
}

impl Nearest {
    /// No neighbor beyond this is of interest.
    fn widest_gap(&self) -> f32 {
        if self.count == MOST_NEIGHBOURS { self.found[MOST_NEIGHBOURS - 1].0.max(0.0) } else { f32::INFINITY }
    }

    fn offer(&mut self, gap: f32, index: usize) {
        let mut place = self.count;
        self.count = (self.count + 1).min(MOST_NEIGHBOURS);
        while place > 0 && gap < self.found[place - 1].0 {
            if place < MOST_NEIGHBOURS {
                self.found[place] = self.found[place - 1];
            }
            place -= 1;
        }
        if place < MOST_NEIGHBOURS {
            self.found[place] = (gap, index);
        }
    }
}

impl Crowd {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.outlines.clear();
        self.corners.clear();
    }

    /// Returns the mover's index. One with NaN or infinity in it avoids nothing and is not avoided.
    #[inline]
    pub fn add(&mut self, mut mover: Mover) -> usize {
        let sum = (mover.position + mover.velocity + mover.wanted).element_sum() + mover.radius + mover.horizon;
        if !sum.is_finite() {
            mover = Mover { layers: 0, mask: 0, steers: false, ..Mover::default() };
        }
        mover.radius = mover.radius.max(0.0);
        mover.horizon = mover.horizon.max(SHORTEST_HORIZON);
        self.movers.push(mover);
        self.movers.len() - 1
    }

    pub fn mover(&self, index: usize) -> &Mover {
        &self.movers[index]
    }

    /// Sets what only a mover's own [`avoid`](Self::avoid) reads.
    pub fn set_target(&mut self, index: usize, target: NodeId) {
        self.movers[index].target = target;
    }

    /// An obstacle that stands still: a polygon that rises `height` from its corners. As in the engine, it keeps movers
    /// out if it is wound from +X to +Z, and in if it is wound the other way.
    pub fn add_outline(&mut self, corners: &[Vec3], height: f32, layers: u32) {
        if corners.len() < 2 || !corners.iter().all(|corner| corner.is_finite()) {
            return;
        }
        let (low, high) = corners.iter().fold((corners[0], corners[0]), |(low, high), &at| (low.min(at), high.max(at)));
        let first = self.corners.len();
        self.corners.extend(corners.iter().map(|corner| corner.xz()));
        self.outlines.push(Outline {
            corners: first..self.corners.len(),
            centre: low.midpoint(high).xz(),
            radius: low.xz().distance(high.xz()) / 2.0,
            bottom: low.y,
            top: high.y + height,
            layers: layers.into(),
            is_pen: walls::edges(&self.corners[first..])
                .map(|(a, b)| (a - low.xz()).perp_dot(b - low.xz()))
                .sum::<f32>()
                < 0.0,
        });
    }

    pub fn index(&mut self) {
        let movers = self.movers.iter().map(|mover| (mover.position.xz(), mover.radius, mover.reach()));
        // Outlines are never crowded out by nearer movers.
        let all = movers.chain(self.outlines.iter().map(|outline| (outline.centre, f32::INFINITY, outline.radius)));
        self.usual.clear();
        self.usual.extend(all.enumerate().map(|(index, (position, radius, reach))| Entry {
            position,
            radius,
            reach,
            index: index as u32,
        }));
        let reaches = |entries: &[Entry]| {
            let longer = |a: f32, b: f32| if a > b { a } else { b };
            entries.iter().fold((0.0, 0.0), |(sum, longest), entry| (sum + entry.reach, longer(entry.reach, longest)))
        };
        let (sum, longest) = reaches(&self.usual);
        let mean = sum / self.usual.len().max(1) as f32;
        let bound = USUAL_REACH.max(mean * USUAL_REACH_OVER_MEAN);
        self.unusual.clear();
        self.longest_usual_reach = longest;
        if longest > bound {
            self.unusual.extend(self.usual.extract_if(.., |entry| entry.reach > bound));
            self.longest_usual_reach = reaches(&self.usual).1;
        }
        let cell_size = (mean + self.longest_usual_reach).max(SMALLEST_CELL);
        let entries = self.usual.iter().map(|entry| (entry.position, *entry));
        self.grid.fill(entries, cell_size, self.usual.len() * BUCKETS_PER_ENTRY);
    }

    /// The velocity for one mover to keep for the next `delta` seconds: exactly the wanted one if nothing is in its
    /// way. With a mesh and navigation layers, it does not dodge across a border.
    pub fn avoid(&self, index: usize, delta: f32, ground: Option<(&Mesh, u32)>, scratch: &mut Scratch) -> Vec3 {
        let me = self.movers[index];
        if !me.steers {
            return me.wanted;
        }
        let way_out = ground.filter(|_| me.wanted == Vec3::ZERO).and_then(|ground| self.way_out_of_door(index, ground));
        let me = Mover { wanted: way_out.unwrap_or(me.wanted), ..me };
        let nearest = self.look_around(index, scratch);
        if nearest.count == 0 && scratch.near_outlines.is_empty() {
            return me.wanted;
        }
        let speed = me.wanted.xz().length();
        let me = Mover { max_speed: me.max_speed.max(speed), ..me };
        let neighbours = nearest.found[..nearest.count].iter().map(|&(_, other)| other);
        let detour = Detour { me: &me, ground };
        let mut wanted = me.wanted.xz();
        scratch.firm.clear();
        for outline in scratch.near_outlines.iter().map(|&outline| &self.outlines[outline]) {
            let corners = &self.corners[outline.corners.clone()];
            if !outline.is_pen && !encloses(corners, me.goal.xz()) {
                wanted = detour.round_outline(corners, wanted);
            }
            walls::outline_limits(corners, outline.is_pen, &me, delta.max(WALL_HORIZON), &mut scratch.firm);
        }
        let standing = neighbours.clone().map(|other| &self.movers[other]).filter(|other| other.stands());
        wanted = detour.round_movers(standing, wanted);

        let horizon = me.horizon.min(me.room / speed).max(SHORTEST_HORIZON);
        scratch.limits.clear();
        let mut among_equals = true;
        for other in neighbours {
            let pair = Pair::new(&self.movers, index, other);
            scratch.firm.extend(Some(pair.contact(delta)).filter(|limit| limit.most < me.max_speed));
            among_equals &= pair.is_equal();
            scratch.limits.extend(pair.foresight(wanted, horizon));
        }
        if wanted == me.wanted.xz() && !scratch.firm.iter().chain(&scratch.limits).any(|limit| limit.forbids(wanted)) {
            return me.wanted;
        }

        if among_equals && speed > 0.0 {
            // Or a row of agents would drive one who comes the other way down a whole corridor.
            scratch.limits.insert(0, Limit { normal: -wanted / speed, most: speed * RETREAT });
        }
        let mut dodge = scratch.choose(wanted, me.max_speed);
        let eased = |dodge: Vec2| me.velocity.xz().lerp(dodge, (delta / DODGE_TIME).clamp(0.0, 1.0));
        if let Some((mesh, layers)) = ground {
            mesh.borders_near(me.position, me.max_speed * WALL_HORIZON, me.height, layers, |border| {
                scratch.firm.splice(0..0, walls::border_limit(&border, me.position, eased(dodge)));
            });
        }
        // Firm limits usually only trim the dodge. Solved together, an agent beside a wall would brake hard for a
        // distant neighbor; this way it walks on, and the neighbor takes up the rest of the detour. But one who is
        // wedged has to find the way that is really open.
        if me.velocity.xz().length() < speed * WEDGED && scratch.firm.iter().any(|limit| limit.forbids(dodge)) {
            scratch.limits.splice(0..0, scratch.firm.iter().copied());
            dodge = solve(&mut scratch.limits, dodge, me.max_speed);
        }
        let velocity = solve(&mut scratch.firm, eased(dodge), me.max_speed);
        Vec3::new(velocity.x, me.wanted.y, velocity.y)
    }

    /// For one who stands where there is no room to step aside: the velocity of an agent that is coming through.
    fn way_out_of_door(&self, index: usize, (mesh, layers): (&Mesh, u32)) -> Option<Vec3> {
        /// Meters between the two.
        const NEAR: f32 = 1.0;
        let (me, mut comer) = (&self.movers[index], None);
        self.others_near(index, me.position, 3.0 * me.radius + NEAR, |_, other| {
            let is_coming =
                other.wanted.normalize_or_zero().dot((me.position - other.position).normalize_or_zero()) > 0.3;
            if other.is_agent && is_coming && other.goal.distance(me.position) > 2.0 * (me.radius + other.radius) {
                comer = Some(*other);
            }
        });
        let (other, spot) = (comer?, mesh.locate(me.position, me.height, layers)?);
        let needed = (me.radius + other.radius) * PASSING_WIDTHS;
        let room = |way: Vec3| {
            [way, -way].map(|side| mesh.walk(spot, spot.point + side * needed, layers).end.point.distance(spot.point))
        };
        let onward = other.wanted.normalize_or_zero();
        let across = [0.0, 0.5, -0.5, 1.0, -1.0].map(|turn| onward.cross(Vec3::Y).rotate_y(turn));
        let (narrowest, width) =
            across.map(|way| (way, room(way).iter().sum::<f32>())).into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (width < needed).then(|| Vec3::Y.cross(narrowest) * other.wanted.length())
    }

    /// Visits the movers that one avoids, and whose centers are within `distance` of `point` along the ground.
    pub fn others_near(&self, index: usize, point: Vec3, distance: f32, mut visit: impl FnMut(usize, &Mover)) {
        let me = Mover { position: point, ..self.movers[index] };
        let mut consider = |entry: &Entry| {
            if entry.position.distance_squared(point.xz()) <= distance * distance
                && entry.index as usize != index
                && let Some(other) = self.movers.get(entry.index as usize)
                && me.avoids(other)
            {
                visit(entry.index as usize, other);
            }
        };
        self.grid.around(point.xz(), distance, &mut consider);
        self.unusual.iter().for_each(consider);
    }

    /// What would not make way for a mover at `point`. With `is_jammed`, so does anybody who is not getting anywhere.
    pub fn blocker_at(&self, index: usize, point: Vec3, is_jammed: bool) -> Option<Blocker> {
        /// In meters. No mover that blocks a way is wider.
        const WIDEST: f32 = 5.0;
        let (me, mut found) = (&self.movers[index], None);
        self.others_near(index, point, me.radius + WIDEST, |_, other| {
            let stays = other.stands() || is_jammed && other.velocity.xz().length() < STANDING;
            if stays && other.position.xz().distance(point.xz()) < me.radius + other.radius {
                found = Some(Blocker::Mover);
            }
        });
        let is_closed = |(corners, is_inside): (&[Vec2], bool)| {
            encloses(corners, point.xz()) != is_inside || walls::distance_to(corners, point.xz()) < me.radius
        };
        self.outlines_that_hold(me).any(is_closed).then_some(Blocker::Outline).or(found)
    }

    /// Whether a mover has come up against an outline that is between it and `goal`.
    pub fn is_shut_out(&self, index: usize, goal: Vec3) -> bool {
        let me = &self.movers[index];
        self.outlines_that_hold(me).any(|(corners, is_inside)| {
            encloses(corners, goal.xz()) != is_inside
                && walls::distance_to(corners, me.position.xz()) < me.radius + 2.0 * COMFORT
        })
    }

    /// The corners of the outlines that a mover cannot cross from the side that it is on, and whether that is the inside.
    fn outlines_that_hold<'a>(&'a self, me: &'a Mover) -> impl Iterator<Item = (&'a [Vec2], bool)> {
        let met = self.outlines.iter().filter(|outline| me.meets(outline.layers, outline.bottom, outline.top));
        let all = met.map(|outline| (&self.corners[outline.corners.clone()], outline.is_pen));
        all.filter(|&(corners, is_pen)| encloses(corners, me.position.xz()) == is_pen)
    }

    fn look_around(&self, index: usize, scratch: &mut Scratch) -> Nearest {
        let me = &self.movers[index];
        let (position, reach) = (me.position.xz(), me.reach());
        let mut nearest = Nearest::default();
        scratch.near_outlines.clear();
        let mut admit = |found: usize, squared: f32, nearest: &mut Nearest| {
            if let Some(other) = self.movers.get(found) {
                if me.avoids(other) {
                    nearest.offer(squared.sqrt() - other.radius, found);
                }
            } else {
                let outline = &self.outlines[found - self.movers.len()];
                if me.meets(outline.layers, outline.bottom, outline.top) {
                    scratch.near_outlines.push(found - self.movers.len());
                }
            }
        };
        let mut consider = |entry: &Entry| {
            let squared = entry.position.distance_squared(position);
            let range = (reach + entry.reach).min(nearest.widest_gap() + entry.radius);
            if squared < range * range && entry.index as usize != index {
                admit(entry.index as usize, squared, &mut nearest);
            }
        };
        self.grid.around(position, reach + self.longest_usual_reach, &mut consider);
        self.unusual.iter().for_each(consider);
        nearest
    }
}

impl Scratch {
    /// The more an agent is held up, the more it turns aside, by habit to its right. That makes a roundabout of a standoff.
    fn choose(&mut self, wanted: Vec2, top_speed: f32) -> Vec2 {
        let straight = solve(&mut self.limits, wanted, top_speed);
        let progress = straight.dot(wanted) / wanted.length_squared();
        if wanted == Vec2::ZERO || progress >= HELD_UP {
            return straight;
        }
        let turn = 1.0 - progress.max(0.0) / HELD_UP;
        let side = if wanted.perp_dot(straight) < -DRIFT * wanted.length_squared() { -1.0 } else { 1.0 };
        solve(
            &mut self.limits,
            wanted.rotate(Vec2::new(1.0 - (1.0 - LEAST_FORWARD) * turn, turn * side).normalize()),
            top_speed,
        )
    }
}
