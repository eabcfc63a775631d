//! A heightfield of where one body cannot be: each collider, grown by the body's shape, is cut into thin columns.
//!
//! The body is then a point. It stands on the top of a span, and tops that follow on from column to column make a floor.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;

use super::Solid;
use super::graph::Platformer;

/// A wider level gets wider columns.
const MOST_COLUMNS: f32 = 262_144.0;
/// A rounded corner has this many sides to a full turn.
const FACETS: u8 = 16;
/// Spans that are less than this many meters apart leave no room between them.
const CRACK: f32 = 1e-4;
/// A floor may rise by this many columns' widths beyond its slope, which covers a seam between tiles.
const SEAM: f32 = 0.5;
const NO_FLOOR: u32 = u32::MAX;

/// A stretch of a column that the body's origin cannot be in. A one-way collider's has no depth.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub top: f32,
    pub bottom: f32,
    floor: u32,
}

impl Span {
    /// The floor that its top belongs to, unless that is too steep.
    pub fn floor(&self) -> Option<u32> {
        (self.floor != NO_FLOOR).then_some(self.floor)
    }

    pub fn is_one_way(&self) -> bool {
        self.bottom == self.top
    }
}

/// A line that the body can walk along.
#[derive(Clone, Debug)]
pub struct Floor {
    first: usize,
    heights: Vec<f32>,
    /// The corners of the box round it.
    pub low: Vec2,
    pub high: Vec2,
    /// Whether its left and its right end are an edge, and not a wall.
    pub is_open: [bool; 2],
}

#[derive(Default)]
pub struct Columns {
    /// The x of the first, and the distance between two.
    left: f32,
    pub spacing: f32,
    /// Where each column's spans start. They are in order from the top.
    starts: Vec<u32>,
    spans: Vec<Span>,
    pub floors: Vec<Floor>,
    /// Nothing is below this.
    pub bottom: f32,
}

impl Columns {
    pub fn new(solids: &[Solid], body: &Platformer) -> Self {
        let solids = solids.iter().filter(|solid| solid.layers & body.mask != 0 && !solid.outline.is_empty());
        let sides = |solid| [-reach(solid, Vec2::NEG_X, body), reach(solid, Vec2::X, body)];
        let solids = solids.filter(|&solid| sides(solid).iter().all(|side| side.is_finite()));
        let Some([left, right]) = solids.clone().map(sides).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
            return Self { spacing: body.spacing(), ..Self::default() };
        };
        let spacing = body.spacing().max((right - left) / MOST_COLUMNS);
        // Columns are in the same places whatever else is in the level, and off the round numbers that tiles end at.
        let mut columns = Self { left: ((left / spacing).floor() - 0.5) * spacing, spacing, ..Self::default() };
        let mut cuts = vec![Vec::new(); ((right - columns.left) / spacing) as usize + 2];
        let mut planes = Vec::new();
        for solid in solids {
            bounding_planes(solid, body, &mut planes);
            let [first, last] = sides(solid).map(|side| ((side - columns.left) / spacing).ceil() as usize);
            for (column, spans) in cuts.iter_mut().enumerate().take(last).skip(first) {
                add_span(spans, cut(&planes, columns.x_of(column), solid.is_one_way, body));
            }
        }
        let mut previous = 0..0;
        for (column, spans) in cuts.iter_mut().enumerate() {
            let start = columns.spans.len();
            columns.starts.push(start as u32);
            columns.merge(spans, body);
            columns.join_floors(column, previous, start, body);
            previous = start..columns.spans.len();
        }
        columns.starts.push(columns.spans.len() as u32);
        columns.bottom = columns.spans.iter().map(|span| span.bottom).fold(f32::NEG_INFINITY, f32::max);
        columns.close_floors();
        columns
    }

    /// Adds one column's spans, with those that overlap made one.
    fn merge(&mut self, spans: &mut [Span], body: &Platformer) {
        spans.sort_unstable_by(|a, b| a.top.total_cmp(&b.top).then(a.floor.cmp(&b.floor)));
        // The rounded corner of a body dips this far beside one one-way tile, where the next holds it up.
        let (start, dip) = (self.spans.len(), body.shape.radius / 2.0 + self.spacing);
        for span in spans.iter() {
            match self.spans[start..].last_mut() {
                Some(last) if !last.is_one_way() && span.top < last.bottom + CRACK => {
                    last.bottom = last.bottom.max(span.bottom);
                }
                Some(last) if last.is_one_way() && span.is_one_way() && span.top < last.top + dip => {}
                Some(last) if last.is_one_way() && span.top < last.top + CRACK && span.floor != NO_FLOOR => {
                    *last = *span
                }
                _ => self.spans.push(*span),
            }
        }
    }

    /// Continues the floors of the `previous` column's spans with those from `start` on, or begins new ones.
    fn join_floors(&mut self, column: usize, previous: Range<usize>, start: usize, body: &Platformer) {
        let step = self.spacing * (body.steepest.tan() + SEAM);
        for index in start..self.spans.len() {
            let Span { top, floor, .. } = self.spans[index];
            if floor == NO_FLOOR {
                continue;
            }
            let is_free =
                |floor: u32| self.floors[floor as usize].first + self.floors[floor as usize].heights.len() == column;
            let near = self.spans[previous.clone()]
                .iter()
                .filter(|it| (it.top - top).abs() <= step && it.floor().is_some_and(is_free));
            let floor =
                near.min_by_key(|it| (it.top - top).abs().to_bits()).map_or(self.floors.len() as u32, |it| it.floor);
            let point = Vec2::new(self.x_of(column), top);
            if floor as usize == self.floors.len() {
                self.floors.push(Floor {
                    first: column,
                    heights: Vec::new(),
                    low: point,
                    high: point,
                    is_open: [true; 2],
                });
            }
            let own = &mut self.floors[floor as usize];
            own.heights.push(top);
            (own.low, own.high, self.spans[index].floor) = (own.low.min(point), own.high.max(point), floor);
        }
    }

    fn close_floors(&mut self) {
        for index in 0..self.floors.len() {
            let floor = &self.floors[index];
            self.floors[index].is_open = [(floor.low.x, -1.0), (floor.high.x, 1.0)].map(|(x, side)| {
                !self.is_solid(Vec2::new(x + side * self.spacing, self.height(index as u32, x) - CRACK))
            });
        }
    }

    fn x_of(&self, column: usize) -> f32 {
        self.left + column as f32 * self.spacing
    }

    /// The spans of the column that is nearest to `x`.
    #[inline]
    pub fn at(&self, x: f32) -> &[Span] {
        let column = (x - self.left) / self.spacing + 0.5;
        match self.starts.get(column as usize..(column as usize).saturating_add(2)) {
            Some(&[start, end]) if column >= 0.0 => &self.spans[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Those of the columns on either side of `x`.
    #[inline]
    pub fn around(&self, x: f32) -> impl Iterator<Item = &Span> {
        self.at(x - self.spacing * 0.499).iter().chain(self.at(x + self.spacing * 0.499))
    }

    /// Of a floor, which is taken to go on level past its ends.
    #[inline]
    pub fn height(&self, floor: u32, x: f32) -> f32 {
        let Floor { heights, low, .. } = &self.floors[floor as usize];
        let along = ((x - low.x) / self.spacing).clamp(0.0, (heights.len() - 1) as f32);
        let (before, after) = (heights[along as usize], heights[(along as usize + 1).min(heights.len() - 1)]);
        before + (after - before) * (along - along as usize as f32)
    }

    #[inline]
    pub fn is_solid(&self, point: Vec2) -> bool {
        self.at(point.x).iter().any(|span| span.top < point.y && point.y < span.bottom)
    }
}

/// Tiles come in rows, so most spans only lengthen the one before.
fn add_span(spans: &mut Vec<Span>, span: Option<Span>) {
    let Some(span) = span else { return };
    match spans.last_mut() {
        Some(last) if !last.is_one_way() && !span.is_one_way() && last.top < span.top && span.top < last.bottom => {
            last.bottom = last.bottom.max(span.bottom);
        }
        _ => spans.push(span),
    }
}

/// How far the body's origin can be in a direction while the body touches `solid`.
fn reach(solid: &Solid, direction: Vec2, body: &Platformer) -> f32 {
    let own = solid.outline.iter().map(|point| point.dot(direction)).fold(f32::NEG_INFINITY, f32::max);
    own + (solid.position - body.shape.centre).dot(direction)
        + body.shape.half_size.dot(direction.abs())
        + body.shape.radius
        + solid.radius
}

/// The normals and distances of the lines that bound the grown collider from above and below.
fn bounding_planes(solid: &Solid, body: &Platformer, planes: &mut Vec<(Vec2, f32)>) {
    let edges = solid.outline.iter().zip(solid.outline.iter().cycle().skip(1));
    let normals = edges.filter_map(|(from, to)| (to - from).perp().try_normalize()).filter(|it| it.x.abs() > 1e-4);
    let is_round = solid.radius + body.shape.radius > 0.0;
    let facets =
        (1..FACETS / 2).filter(|_| is_round).map(|facet| Vec2::from_angle(TAU * f32::from(facet) / f32::from(FACETS)));
    let all = normals.chain(facets).chain([Vec2::Y]).filter(|normal| normal.y.abs() > 1e-3);
    planes.clear();
    planes.extend(all.flat_map(|normal| [normal, -normal]).map(|normal| (normal, reach(solid, normal, body))));
}

/// The span of a grown collider at `x`. Its floor is 0 if it could have one.
fn cut(planes: &[(Vec2, f32)], x: f32, is_one_way: bool, body: &Platformer) -> Option<Span> {
    let (mut top, mut bottom, mut flatness) = (f32::NEG_INFINITY, f32::INFINITY, 0.0);
    for &(normal, distance) in planes {
        let y = (distance - normal.x * x) / normal.y;
        if normal.y > 0.0 {
            bottom = bottom.min(y);
        } else if y > top {
            (top, flatness) = (y, -normal.y);
        }
    }
    let is_floor = flatness >= body.flatness;
    let span = Span { top, bottom: if is_one_way { top } else { bottom }, floor: if is_floor { 0 } else { NO_FLOOR } };
    (top < bottom && (is_floor || !is_one_way)).then_some(span)
}
