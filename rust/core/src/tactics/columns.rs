//! The cache of cover points. The level is cut into square columns, and each is generated when a query first reaches
//! it.

use std::rc::Rc;

use foldhash::HashMap;
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::cover::{CORNER_SHIFT, Cover, MARKER_ROOM, MOST_RADIUS, SQUEEZE, generate};
use super::field::{Field, MeshVersion, Sight};
use super::slice::{Slice, caching};
use super::{Mark, SpaceData};

/// The side of a column, in meters.
pub(super) const COLUMN: f32 = 5.0;

/// The cover points of one column, with bounds that let a query accept them all at once.
pub(crate) struct Column {
    pub covers: Vec<Cover>,
    pub positions: Vec<Vec3>,
    pub exits: Vec<u8>,
    /// The corners of a box round the points.
    low: Vec3,
    high: Vec3,
    /// The connected component of the navmesh, if all the points share one.
    component: Option<Option<u32>>,
    has_terrain: bool,
}

impl Column {
    fn new(covers: Vec<Cover>) -> Self {
        let (positions, exits): (Vec<_>, _) = covers.iter().map(|cover| (cover.position, cover.exits)).unzip();
        let (low, high) = positions.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let first = covers.first().map(|cover| cover.component);
        let component = first.filter(|&first| covers.iter().all(|cover| cover.component == first));
        Self { has_terrain: covers.iter().any(Cover::is_terrain), covers, positions, exits, low, high, component }
    }
}

/// A query's filter for cover points: a range of distances from a center, and a part of the navmesh.
#[derive(Clone, Copy)]
pub(crate) struct RangeFilter {
    pub centre: Vec3,
    /// The squares of the least and the greatest distance.
    pub inner: f32,
    pub outer: f32,
    /// The part of the mesh that they must be on, if any.
    pub component: Option<Option<u32>>,
    /// Uneven ground is cover only to a query that tests what it hides from.
    pub takes_terrain: bool,
}

impl RangeFilter {
    #[inline]
    pub fn holds(&self, column: &Column, index: usize) -> bool {
        (self.inner..=self.outer).contains(&column.positions[index].distance_squared(self.centre))
            && self.component.is_none_or(|own| column.component == Some(own) || column.covers[index].component == own)
            && (self.takes_terrain || !column.has_terrain || !column.covers[index].is_terrain())
    }

    #[inline]
    pub fn surely_holds(&self, column: &Column) -> bool {
        let (low, high) = (column.low - self.centre, column.high - self.centre);
        low.abs().max(high.abs()).length_squared() <= self.outer
            && low.max(-high).max(Vec3::ZERO).length_squared() >= self.inner
            && (self.component.is_none() || self.component == column.component)
            && (self.takes_terrain || !column.has_terrain)
    }
}

/// The cover for agents that share navigation layers, an occlusion mask and about the same size.
pub(super) struct CoverMap {
    mesh_version: MeshVersion,
    layers: u32,
    mask: u32,
    body_radius: f32,
    stature: f32,
    columns: HashMap<IVec2, Rc<Column>>,
}

impl CoverMap {
    pub fn forget_near(&mut self, mark: &Mark) {
        let (centre, radius) = match mark {
            Mark::Cover(marker) => (marker.position, MARKER_ROOM),
            Mark::NoCoverZone(ban) => (ban.pose.translation.into(), (ban.pose.matrix3.abs() * ban.size).length() / 2.0),
            Mark::Place(_) => return,
        };
        self.columns.retain(|&column, _| !touches(column, centre, radius + CORNER_SHIFT));
    }
}

pub(super) fn column_of(point: Vec3) -> IVec2 {
    (point.xz() / COLUMN).floor().as_ivec2()
}

fn touches(column: IVec2, centre: Vec3, radius: f32) -> bool {
    let low = column.as_vec2() * COLUMN;
    centre.xz().max(low).min(low + COLUMN).distance_squared(centre.xz()) <= radius * radius
}

/// A resumable visit to every column that a sphere touches. It generates those that are not cached yet.
pub(crate) struct Sweep {
    centre: Vec3,
    radius: f32,
    next: IVec2,
}

impl Sweep {
    pub fn new(centre: Vec3, radius: f32) -> Self {
        let radius = radius.min(MOST_RADIUS);
        Self { centre, radius, next: column_of(centre - radius) }
    }

    /// Continues the sweep for as long as `slice` allows. Returns true when every column has been visited.
    pub fn advance(&mut self, field: &mut Field, slice: &mut Slice, mut visit: impl FnMut(&Rc<Column>)) -> bool {
        let Field { ground, sight, tactics, radius, .. } = field;
        let body_radius = girth_of(*radius);
        let Some(SpaceData { marks, cover, .. }) = tactics.site(sight.space) else { return true };
        let (mesh_version, layers, mask) = (ground.mesh_version(), ground.layers, sight.mask);
        cover.retain(|map| map.mesh_version.0 != mesh_version.0 || map.mesh_version == mesh_version);
        let known = cover.iter().position(|map| {
            (map.mesh_version, map.layers, map.mask, map.body_radius) == (mesh_version, layers, mask, body_radius)
                && map.stature == sight.stature
        });
        let index = known.unwrap_or_else(|| {
            cover.push(CoverMap {
                mesh_version,
                layers,
                mask,
                body_radius,
                stature: sight.stature,
                columns: HashMap::default(),
            });
            cover.len() - 1
        });
        let columns = &mut cover[index].columns;
        let (low, high) = (column_of(self.centre - self.radius), column_of(self.centre + self.radius));
        while self.next.x <= high.x {
            let column = self.next;
            if touches(column, self.centre, self.radius) {
                let points = match columns.get(&column) {
                    Some(points) => points,
                    None if !sight.can_cast() => return true,
                    None if !slice.allows(sight.budget) => return false,
                    None => {
                        let found = caching(sight.budget, |budget| {
                            generate(
                                *ground,
                                &mut Sight { host: sight.host, budget, ..*sight },
                                marks,
                                column,
                                body_radius,
                            )
                        });
                        columns.entry(column).or_insert(Column::new(found).into())
                    }
                };
                visit(points);
            }
            self.next = if column.y < high.y { column + IVec2::Y } else { IVec2::new(column.x + 1, low.y) };
        }
        true
    }
}

/// A body's radius, rounded so that similar bodies share their points.
fn girth_of(radius: f32) -> f32 {
    const WIDEST: f32 = 1.0;
    ((radius / SQUEEZE).round() * SQUEEZE).min(WIDEST)
}
