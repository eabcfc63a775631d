//! Noticing that an agent gets nowhere, and finding a way round what the mesh does not know.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::give_way::Occupant;
use super::journey::Journey;
use super::order::Failure;
use super::path::{Kind, Walker};
use super::setup::Probe;
use super::{flat, flat_distance};

/// It makes progress if it gains what it would walk in this many seconds.
const LEAST_PROGRESS: f32 = 0.15;
/// Seconds without progress before it tries something else.
const PATIENCE: f32 = 0.6;
/// The same, when nothing solid seems to be the cause.
const QUEUE_PATIENCE: f32 = 3.0;
/// Tries that lead nowhere before it gives up.
const MOST_TRIES: u8 = 5;
/// Seconds without progress, this many radii from a goal that others stand on, after which it is as near as it gets.
const TAKEN_GOAL_PATIENCE: f32 = 1.5;
const TAKEN_GOAL_RADII: f32 = 8.0;
/// The least part of a circle round a goal that a gathering covers. One that comes from one side is far from round.
const LEAST_PACKING: f32 = 0.2;
/// Seconds without progress, for one who walks briskly round them in search of a gap.
const CIRCLING_PATIENCE: f32 = 5.0;
/// A round body comes within this many of its radii of the point of a corner.
const CORNER_GIRTHS: f32 = 1.5;
/// How many metres to the side, and then ahead, a detour may lead.
const DETOUR_WIDTHS: [f32; 5] = [0.6, 1.2, 2.0, 3.0, 4.5];
const DETOUR_DEPTHS: [f32; 2] = [2.5, 1.2];
/// Metres that a detour backs off first, and keeps from what it passes.
const BACK_OFF: f32 = 0.25;
const DETOUR_MARGIN: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Watch {
    /// The least that was ever left of the path, in metres.
    best: f32,
    /// Seconds since that improved.
    stalled: f32,
    tries: u8,
    has_detoured: bool,
    /// Where the first of those tries began.
    blocked_at: Vec3,
}

impl Watch {
    pub fn rebase(&mut self, before: Option<f32>, after: f32) {
        self.best = before.map_or(after, |before| self.best + after - before);
    }

    pub fn stalled(&self) -> f32 {
        self.stalled
    }
}

pub(super) enum Verdict {
    GoOn,
    AsNearAsItGets,
    GiveUp(Failure),
}

/// What holds an agent back, as far as it can tell.
#[derive(Clone, Copy)]
pub(super) struct Hindrance {
    /// The body does not move as it is told to.
    pub blocked: bool,
    /// Others press on it.
    pub crowded: bool,
    pub occupant: Occupant,
    /// How many stand between it and a goal that a person is on.
    pub gathered: u32,
    /// How fast it really moves, in metres a second.
    pub speed: f32,
    /// The room that it takes in a crowd, in metres.
    pub radius: f32,
    /// The radius of its collider, in metres.
    pub girth: f32,
}

/// Called every `elapsed` seconds while the agent tries to walk.
pub(super) fn check(
    journey: &mut Journey,
    walker: Walker,
    hindrance: Hindrance,
    elapsed: f32,
    probe: &mut impl Probe,
) -> Verdict {
    let remaining = journey.path.remaining(walker.feet);
    let leads_to_goal = journey.leads_to_goal();
    let watch = &mut journey.watch;
    if remaining < watch.best - journey.go.speed * LEAST_PROGRESS {
        (watch.best, watch.stalled) = (remaining, 0.0);
        // A queue that creeps on is no failure. A detour that leads back to the same block is.
        let is_past = watch.tries > 0
            && journey.path.next_kind() != Some(Kind::Detour)
            && walker.feet.distance(watch.blocked_at) > DETOUR_WIDTHS[4] + DETOUR_DEPTHS[0];
        if is_past || hindrance.crowded && !watch.has_detoured {
            (watch.tries, watch.has_detoured) = (0, false);
        }
        return Verdict::GoOn;
    }
    watch.stalled += elapsed;
    let near_radii = TAKEN_GOAL_RADII.max((hindrance.gathered as f32 / LEAST_PACKING).sqrt());
    let is_near = remaining < journey.go.within + hindrance.radius * near_radii;
    if is_near && hindrance.occupant != Occupant::Nobody && watch.stalled > TAKEN_GOAL_PATIENCE {
        let is_circling = hindrance.occupant == Occupant::Person && hindrance.speed > journey.go.speed / 2.0;
        if is_circling && watch.stalled < CIRCLING_PATIENCE {
            return Verdict::GoOn;
        }
        let is_there = leads_to_goal && hindrance.occupant == Occupant::Person;
        return if is_there { Verdict::AsNearAsItGets } else { Verdict::GiveUp(Failure::Unreachable) };
    }
    // A body that moves as it is told but gains little may be queueing, or slowed by its animation or by the game.
    if watch.stalled < if hindrance.blocked && !hindrance.crowded { PATIENCE } else { QUEUE_PATIENCE } {
        return Verdict::GoOn;
    }
    // On a mesh that runs up to the walls, as that of tiles does, a solid body cannot stand at the very edge.
    if hindrance.blocked && !leads_to_goal && remaining < hindrance.girth * CORNER_GIRTHS {
        return Verdict::GiveUp(Failure::Unreachable);
    }
    if watch.tries == 0 {
        watch.blocked_at = walker.feet;
    }
    (watch.best, watch.stalled, watch.tries) = (remaining, 0.0, watch.tries + 1);
    if watch.tries > MOST_TRIES {
        return Verdict::GiveUp(Failure::Stuck);
    }
    if hindrance.blocked {
        watch.has_detoured = true;
        try_another_way(journey, walker, probe);
    } else {
        journey.want_path();
    }
    Verdict::GoOn
}

fn try_another_way(journey: &mut Journey, walker: Walker, probe: &mut impl Probe) {
    journey.replace_path(walker.feet, |path| path.drop_near(walker.feet, DETOUR_DEPTHS[1], walker));
    match find_detour(walker, journey.path.aim, probe) {
        Some(points) => journey.replace_path(walker.feet, |path| {
            points.into_iter().rev().for_each(|point| path.push(point, Kind::Detour));
        }),
        None => journey.want_path(),
    }
}

/// The narrowest dog-leg towards `aim` that is on the mesh and free of colliders.
fn find_detour(walker: Walker, aim: Vec3, probe: &mut impl Probe) -> Option<[Vec3; 2]> {
    let ahead = flat(aim - walker.feet).try_normalize()?;
    let start = walker.feet - ahead * BACK_OFF;
    for depth in DETOUR_DEPTHS.map(|depth| depth.min(flat_distance(start, aim))) {
        for width in DETOUR_WIDTHS.into_iter().flat_map(|width| [width, -width]) {
            let beside = start + ahead.cross(Vec3::Y) * width;
            let Some((first, there)) = open_leg(walker, start, beside, probe) else { continue };
            if let Some((second, _)) = open_leg(there, there.feet, beside + ahead * depth, probe) {
                return Some([first, second]);
            }
        }
    }
    None
}

/// Where a leg ends on the mesh, and the walker once it stands there, unless something is in the way.
fn open_leg<'a>(walker: Walker<'a>, from: Vec3, to: Vec3, probe: &mut impl Probe) -> Option<(Vec3, Walker<'a>)> {
    const SAMPLE_SPACING: f32 = 0.35;
    let (mut there, mut end) = (Walker { feet: to, ..walker }, to);
    if let Some(spot) = walker.spot {
        let walk = walker.map.mesh.walk(spot, to, walker.layers);
        end = walk.end.point;
        there.spot = Some(walk.end);
        there.feet = end.with_y(walker.feet.y + end.y - spot.point.y);
    }
    let samples = (flat_distance(from, there.feet) / SAMPLE_SPACING).ceil().max(1.0);
    // Raised a little, because the height of the ground between the ends is only a guess.
    let point = |sample: u32| from.lerp(there.feet, sample as f32 / samples) + Vec3::Y * 0.15;
    let is_open = flat_distance(end, to) < SAMPLE_SPACING
        && (1..=samples as u32).all(|sample| probe.is_clear(point(sample), Vec3::Y, DETOUR_MARGIN));
    is_open.then_some((end, there))
}
