//! The points that a query starts from.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::points::Points;
use crate::base::budget::Work;
use crate::base::ids::NodeId;
use crate::decide::prelude::*;
use crate::locomotion::is_place;
use crate::navigation::navmesh::Spot;
use crate::tactics::columns::{RangeFilter, Sweep};
use crate::tactics::cover::MOST_RADIUS;
use crate::tactics::field::{Field, Subject};
use crate::tactics::slice::Slice;
use crate::tactics::{ground_distance, heading};
use crate::tasks::air::Air;
use crate::tasks::tactics::context::space_of;

pub const GENERATORS: &[&str] = &["ring", "grid", "cone", "cover", "group"];
/// A ring, grid or cone that would have more is spaced more widely.
pub const MOST_POINTS: usize = 4096;
/// How many points are put on the mesh in one step, and about how many microseconds that takes.
const BATCH: usize = 32;
const BATCH_USEC: u32 = 16;
/// The farthest, in meters, that a point is moved sideways to snap it to the navmesh.
const MOST_SHIFT: f32 = 0.5;
/// The height offsets, in meters, that are tried in order when a point is snapped to the navmesh.
const LIFTS: [f32; 5] = [0.0, 2.0, -2.0, 4.0, -4.0];

/// Where a query's candidate points come from.
enum Pattern {
    Ring,
    Grid,
    Cone,
    Cover,
    Group(String),
}

/// The compiled part of a query that makes its candidate points.
pub(super) struct Generator {
    pattern: Pattern,
    around: Option<Expression>,
    pub radius: Number,
    inner_radius: Number,
    spacing: Number,
    angle: Number,
    toward: Option<Expression>,
    reachable: bool,
}

impl Generator {
    pub fn read(b: &mut Builder) -> Self {
        let pattern = match b.text("generator").as_str() {
            "grid" => Pattern::Grid,
            "cone" => Pattern::Cone,
            "cover" => Pattern::Cover,
            "group" => Pattern::Group(b.text("group")),
            _ => Pattern::Ring,
        };
        if matches!(&pattern, Pattern::Group(name) if name.is_empty()) {
            b.error("the generator is `group`, and none is named. Give it a `group`.");
        }
        let (radius, inner_radius) = (b.number("radius"), b.number("inner_radius"));
        if inner_radius.as_constant().zip(radius.as_constant()).is_some_and(|(inner, outer)| inner > outer) {
            b.error("`inner_radius` is more than `radius`, which leaves no points. Make it smaller.");
        }
        Self {
            pattern,
            around: b.expression("around"),
            radius,
            inner_radius,
            spacing: b.number("spacing"),
            angle: b.number("angle"),
            toward: b.expression("toward"),
            reachable: b.flag("reachable"),
        }
    }

    pub fn gives_cover(&self) -> bool {
        matches!(self.pattern, Pattern::Cover)
    }

    /// Fills `wishes` with the raw points, not yet snapped to the navmesh. `None` when a place that it needs is
    /// unknown.
    pub fn start(&self, cx: &mut Cx, wishes: &mut Vec<(Vec3, NodeId)>, takes_terrain: bool) -> Option<Gathering> {
        let around = Subject::of(cx, &self.around)?;
        let (centre, radius, inner) = (around.origin, self.radius.get(cx) as f32, self.inner_radius.get(cx) as f32);
        let spacing = self.spacing.get(cx) as f32;
        let wide_spacing = spacing.max(2.0 * radius / ((MOST_POINTS as f32).sqrt() - 1.0));
        let plain = |offset: Vec3| (centre + offset, NodeId::NONE);
        wishes.clear();
        match &self.pattern {
            Pattern::Cover => {}
            Pattern::Ring if inner == 0.0 => {
                let spacing = spacing.max(TAU * radius / MOST_POINTS as f32);
                wishes.extend(arcs(around.facing, TAU, radius, radius, spacing).map(plain));
            }
            Pattern::Ring => wishes.extend(arcs(around.facing, TAU, inner, radius, wide_spacing).map(plain)),
            Pattern::Grid => wishes.extend(grid(inner, radius, wide_spacing).map(plain)),
            Pattern::Cone => {
                let toward = self.toward.as_ref().map(|toward| toward.place(cx));
                let ahead = toward.map_or(Some(around.facing), |toward| Some(heading(centre, toward?)))?;
                let (angle, first) = (self.angle.get(cx) as f32, inner.max(wide_spacing.min(radius)));
                let ahead = ahead.normalize_or(around.facing);
                wishes.extend(arcs(ahead, angle.to_radians(), first, radius, wide_spacing).map(plain));
            }
            Pattern::Group(name) => {
                let nodes = cx.host.scenery().group(space_of(cx), name);
                cx.budget.charge(Work::Other((nodes.len() / 4) as u32));
                let others = nodes.into_iter().filter(|&node| node != cx.me().body);
                let known = others.filter_map(|node| Some((cx.locate(&Value::Node(node))?, node)));
                wishes.extend(known.filter(|(at, _)| is_place(*at) && (inner..=radius).contains(&at.distance(centre))));
            }
        }
        let sweep = self.gives_cover().then(|| Sweep::new(centre, radius));
        Some(Gathering {
            centre,
            radius,
            inner,
            reachable: self.reachable,
            takes_terrain,
            sweep,
            placed: 0,
            float: None,
        })
    }
}

/// Arcs of `angle` radians about `ahead`, from the outermost in.
fn arcs(ahead: Vec3, angle: f32, inner: f32, outer: f32, spacing: f32) -> impl Iterator<Item = Vec3> {
    let radii =
        (0..).map(move |index| outer - index as f32 * spacing).take_while(move |&radius| radius >= inner - 1e-3);
    let arc = move |radius: f32| {
        let count = (angle * radius / spacing).round().max(1.0);
        let turn = move |index: u32| angle * ((index as f32 + 0.5) / count - 0.5);
        (0..count as u32).map(move |index| Quat::from_rotation_y(turn(index)) * ahead * radius)
    };
    radii.flat_map(arc)
}

fn grid(inner: f32, outer: f32, spacing: f32) -> impl Iterator<Item = Vec3> {
    let half = (outer / spacing) as i32;
    let row = move |x: i32| (-half..=half).map(move |z| Vec3::new(x as f32, 0.0, z as f32) * spacing);
    (-half..=half).flat_map(row).filter(move |offset| (inner..=outer).contains(&offset.length()))
}

/// The progress of a [`Generator`], which may take several thinks.
pub(super) struct Gathering {
    pub centre: Vec3,
    pub radius: f32,
    inner: f32,
    reachable: bool,
    takes_terrain: bool,
    sweep: Option<Sweep>,
    placed: usize,
    float: Option<f32>,
}

impl Gathering {
    /// A flyer's points are at the height of the center, or at its hover height if that is on the ground.
    fn advance_in_air(
        &mut self,
        cx: &mut Cx,
        air: &Air,
        slice: &mut Slice,
        wishes: &[(Vec3, NodeId)],
        out: &mut Points,
    ) -> bool {
        let centre = air.over(cx, self.centre);
        for &(position, node) in &wishes[self.placed..] {
            if !slice.allows(cx.budget) {
                return false;
            }
            self.placed += 1;
            let point = if node.is_some() { position } else { position + centre - self.centre };
            if node.is_some() || !self.reachable || air.is_open(cx, centre, point) {
                out.add(point, node, None);
            }
        }
        true
    }

    /// Adds candidates to `out` for as long as `slice` allows. Returns true when all are added.
    pub fn advance(&mut self, cx: &mut Cx, slice: &mut Slice, wishes: &[(Vec3, NodeId)], out: &mut Points) -> bool {
        if let Some(air) = Air::of(cx) {
            return self.advance_in_air(cx, &air, slice, wishes, out);
        }
        let Some(mut field) = Field::of(cx) else {
            wishes[self.placed..].iter().for_each(|&(position, node)| out.add(position, node, None));
            return true;
        };
        let ground = field.ground;
        let own = ground.mesh.component(field.here, ground.layers);
        if let Some(sweep) = &mut self.sweep {
            let (inner, outer) = (self.inner.powi(2), self.radius.min(MOST_RADIUS).powi(2));
            let shell = RangeFilter {
                centre: self.centre,
                inner,
                outer,
                component: self.reachable.then_some(own),
                takes_terrain: self.takes_terrain,
            };
            return sweep.advance(&mut field, slice, |column| out.add_cover(column, &shell));
        }
        let float = *self.float.get_or_insert_with(|| field.sight.float_at(field.here.point));
        for batch in wishes[self.placed..].chunks(BATCH) {
            if !slice.allows(field.sight.budget) {
                return false;
            }
            field.sight.budget.charge(Work::Other(BATCH_USEC));
            self.placed += batch.len();
            for &(position, node) in batch {
                let will_do = |spot: &Spot| !self.reachable || ground.mesh.component(*spot, ground.layers) == own;
                let spot = if node.is_some() {
                    ground.locate(position).filter(will_do)
                } else {
                    let mut floors = LIFTS.into_iter().filter_map(|lift| ground.locate(position + Vec3::Y * lift));
                    floors.find(|spot| ground_distance(spot.point, position) <= MOST_SHIFT && will_do(spot))
                };
                let on_ground = spot.filter(|_| !node.is_some()).map_or(position, |spot| spot.point - Vec3::Y * float);
                if spot.is_some() || !self.reachable {
                    out.add(on_ground, node, spot);
                }
            }
        }
        true
    }
}
