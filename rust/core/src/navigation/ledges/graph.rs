//! One body's ledges: the floors of the fixed level and of each moving platform.

use std::collections::HashMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::SideView;
use super::columns::{Columns, Floor, Span};
use super::leaps::Leap;
use crate::navigation::navmesh::BodyShape;

/// How many columns a body is wide.
const COLUMNS_IN_A_BODY: f32 = 8.0;
/// A slope may be this many radians steeper than the body's limit, since 45° is both the usual slope and the usual limit.
const SLOPE_SLACK: f32 = 0.02;
/// No slope is steeper, in radians.
const STEEPEST: f32 = 1.3;
/// The least half width and half height of a body, in meters.
const SMALLEST: f32 = 0.02;

/// What decides where a body can go. Lengths are in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platformer {
    pub shape: BodyShape,
    /// The layers of the colliders that stop it.
    pub mask: u32,
    /// The steepest slope that it walks, in radians, and the cosine of that.
    pub(super) steepest: f32,
    pub(super) flatness: f32,
    pub jump_height: f32,
    pub jump_distance: f32,
    pub drop_height: f32,
}

impl Platformer {
    pub fn new(
        mut shape: BodyShape,
        mask: u32,
        steepest: f32,
        [jump_height, jump_distance, drop_height]: [f32; 3],
    ) -> Self {
        let steepest = (steepest + SLOPE_SLACK).min(STEEPEST);
        shape.half_size = shape.half_size.max(Vec2::splat(SMALLEST - shape.radius));
        Self { shape, mask, steepest, flatness: steepest.cos(), jump_height, jump_distance, drop_height }
    }

    #[inline]
    pub fn half_size(&self) -> Vec2 {
        self.shape.half_size + self.shape.radius
    }

    /// From its origin down to its soles.
    #[inline]
    pub fn soles(&self) -> f32 {
        self.shape.centre.y + self.half_size().y
    }

    /// The distance between two columns, and so the error in all that is measured by them.
    #[inline]
    pub fn spacing(&self) -> f32 {
        2.0 * self.half_size().x / COLUMNS_IN_A_BODY
    }
}

/// A floor of one part of the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ledge {
    /// 0 is the fixed level, and any other a moving platform.
    pub part: u16,
    pub(super) floor: u32,
}

/// A place on a ledge. It moves with a platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub ledge: Ledge,
    pub x: f32,
}

pub struct Graph {
    pub body: Platformer,
    /// Each with the revision that it was made from.
    pub(super) parts: Vec<(u32, Columns)>,
    /// The leaps from each ledge that a search has come to: those between fixed ledges, and those with a platform at an end.
    pub(super) leaps: [HashMap<Ledge, Vec<Leap>>; 2],
    trails: Option<u32>,
}

impl Graph {
    pub fn new(body: Platformer) -> Self {
        Self { body, parts: Vec::new(), leaps: Default::default(), trails: None }
    }

    /// Brings it up to date.
    #[inline]
    pub fn follow(&mut self, level: &SideView) {
        if self.trails.replace(level.trails) != Some(level.trails) {
            self.rebuild(level);
        }
    }

    fn rebuild(&mut self, level: &SideView) {
        if self.parts.first().is_none_or(|fixed| fixed.0 != level.revision) {
            self.parts = vec![(level.revision, Columns::new(&level.fixed, &self.body))];
            self.leaps[0].clear();
        }
        for (index, platform) in level.platforms.iter().enumerate().take(usize::from(u16::MAX) - 1) {
            let fresh = || (platform.revision, Columns::new(&platform.solids, &self.body));
            match self.parts.get_mut(index + 1) {
                Some(part) if part.0 != platform.revision => *part = fresh(),
                Some(_) => {}
                None => self.parts.push(fresh()),
            }
        }
        self.leaps[1].clear();
    }

    #[inline]
    pub(super) fn columns(&self, part: u16) -> &Columns {
        &self.parts[usize::from(part)].1
    }

    #[inline]
    pub(super) fn floor(&self, ledge: Ledge) -> &Floor {
        &self.columns(ledge.part).floors[ledge.floor as usize]
    }

    /// Whether a ledge that was found earlier can still be asked about.
    #[inline]
    pub fn holds(&self, ledge: Ledge) -> bool {
        self.parts.get(usize::from(ledge.part)).is_some_and(|part| (ledge.floor as usize) < part.1.floors.len())
    }

    /// Where a spot is while its part has no offset.
    #[inline]
    pub(super) fn at_rest(&self, spot: Spot) -> Vec2 {
        Vec2::new(spot.x, self.columns(spot.ledge.part).height(spot.ledge.floor, spot.x))
    }

    #[inline]
    pub fn position(&self, level: &SideView, spot: Spot) -> Vec2 {
        self.at_rest(spot) + level.offset(spot.ledge.part)
    }

    /// The least and the greatest `x` of the spots on a ledge. At an edge, so many half widths of the body are left out:
    /// with 1 its middle is over the ground, and with 2 all of it is.
    #[inline]
    pub fn ends(&self, ledge: Ledge, half_widths: f32) -> [f32; 2] {
        let Floor { low, high, is_open, .. } = self.floor(ledge);
        // A round body slips off an edge before it is clear of it.
        let inset = (half_widths * self.body.half_size().x - self.body.shape.radius / 2.0).max(0.0);
        let [left, right] = is_open.map(|is_open| if is_open { inset } else { 0.0 });
        let share = ((high.x - low.x) / (left + right)).min(1.0);
        let left = low.x + left * share;
        [left, (high.x - right * share).max(left)]
    }

    /// The nearest spot to `x` at which its middle is over the ledge.
    pub fn nearest(&self, ledge: Ledge, x: f32) -> Spot {
        let [left, right] = self.ends(ledge, 1.0);
        Spot { ledge, x: x.max(left).min(right) }
    }

    /// Each part with its offset.
    #[inline]
    pub(super) fn placed<'a>(&'a self, level: &'a SideView) -> impl Iterator<Item = (u16, &'a Columns, Vec2)> {
        (0..).zip(&self.parts).map(|(part, (_, columns))| (part, columns, level.offset(part)))
    }

    /// The spot on the floor that is nearest to `point`, if one is within `slack` meters over or under it.
    pub fn spot_at(&self, level: &SideView, point: Vec2, slack: f32) -> Option<Spot> {
        let spots = self.placed(level).flat_map(|(part, columns, offset)| {
            let x = point.x - offset.x;
            columns.around(x).filter_map(Span::floor).map(move |floor| Spot { ledge: Ledge { part, floor }, x })
        });
        let gaps = spots.map(|spot| ((self.position(level, spot).y - point.y).abs(), spot));
        gaps.filter(|gap| gap.0 <= slack).min_by_key(|gap| gap.0.to_bits()).map(|gap| gap.1)
    }

    /// The top of the first span from `point` down to `bottom`, and the spot there unless it is too steep.
    pub fn ground(&self, level: &SideView, point: Vec2, bottom: f32) -> Option<(f32, Option<Spot>)> {
        let tops = self.placed(level).filter_map(|(part, columns, offset)| {
            // A platform that rises has come to meet it.
            let (x, top) = (point.x - offset.x, point.y + level.step(part).y.min(0.0));
            let span = columns.at(x).iter().find(|span| (top..=bottom).contains(&(span.top + offset.y)))?;
            Some((span.top + offset.y, span.floor().map(|floor| Spot { ledge: Ledge { part, floor }, x })))
        });
        tops.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The top and the bottom of the span that `point` is in, if it is deeper than `slack`. `except` is a part to leave out.
    #[inline]
    pub fn solid_at(&self, level: &SideView, point: Vec2, slack: f32, except: Option<u16>) -> Option<[f32; 2]> {
        self.placed(level).filter(|placed| Some(placed.0) != except).find_map(|(_, columns, offset)| {
            let own = point - offset;
            let span = columns.at(own.x).iter().find(|span| span.top + slack < own.y && own.y < span.bottom)?;
            Some([span.top + offset.y, span.bottom + offset.y])
        })
    }

    /// Whether there is nothing at all below this height.
    pub fn is_below_all(&self, level: &SideView, y: f32) -> bool {
        self.placed(level).all(|(_, columns, offset)| columns.floors.is_empty() || y > columns.bottom + offset.y)
    }

    /// Where the body stands when it is sent to `goal`, which is on the ground or up to `height` meters over it. It
    /// looks `aside` meters to the left and the right, for a goal that is near a wall or an edge.
    pub fn spot_under(&self, level: &SideView, goal: Vec2, aside: f32, height: f32) -> Option<Spot> {
        const MOST_COLUMNS: f32 = 24.0;
        // On a slope, the lower corner of a box is off the ground.
        let (soles, sunk) =
            (self.body.soles(), self.body.half_size().x * self.body.steepest.tan().min(1.5) + self.body.spacing());
        let spacing = self.body.spacing().max(aside / MOST_COLUMNS);
        let mut best: Option<(f32, Spot)> = None;
        for index in 0..=2 * (aside / spacing) as i32 {
            let shift = ((index + 1) / 2) as f32 * spacing;
            if best.is_some_and(|best| best.0 <= shift) {
                break;
            }
            let x = goal.x + if index % 2 == 0 { shift } else { -shift };
            if let Some((top, Some(spot))) =
                self.ground(level, Vec2::new(x, goal.y - soles - sunk), goal.y - soles + height)
            {
                let miss = shift + (top + soles - goal.y - 2.0 * self.body.half_size().y).max(0.0);
                best = best.filter(|best| best.0 <= miss).or(Some((miss, spot)));
            }
        }
        best.map(|(_, spot)| self.nearest(spot.ledge, spot.x))
    }

    /// Where something that is thrown from `point` comes down, as a goal on the ground.
    pub fn landing(&self, level: &SideView, point: Vec2, mut velocity: Vec2, gravity: f32) -> Option<Vec2> {
        /// Seconds for each step, and how many it takes.
        const STEP: f32 = 0.04;
        const STEPS: u32 = 60;
        let soles = Vec2::Y * self.body.soles().max(0.0);
        let mut point = point - soles - Vec2::Y * self.body.spacing();
        for _ in 0..STEPS {
            let next = point + (velocity + Vec2::Y * gravity * STEP / 2.0) * STEP;
            velocity.y += gravity * STEP;
            if self.solid_at(level, point.with_x(next.x), self.body.spacing(), None).is_none() {
                point.x = next.x;
            }
            match self.ground(level, point - Vec2::Y * self.body.spacing(), next.y).filter(|_| next.y > point.y) {
                Some((top, _)) => return Some(point.with_y(top + self.body.soles())),
                None if self.solid_at(level, point.with_y(next.y), 0.0, None).is_some() => velocity.y = 0.0,
                None => point.y = next.y,
            }
        }
        None
    }
}
