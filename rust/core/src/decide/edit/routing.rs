//! Routing the arrows of a state machine's graph. Lengths are in pixels, with Y down.
//!
//! A label is always centered on a point of its own arrow. Each arrow in turn takes the bend, and the place and form of
//! its label, that cost least among the others, until none wants to change.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec2;

/// A label has a whole form, a short one, and a mark for where there is no room.
pub const LABEL_FORMS: usize = 3;
const FORM_COSTS: [f32; LABEL_FORMS] = [0.0, 220.0, 500.0];
const SEGMENTS: usize = 20;
/// The points of an arrow at which its label may stand, the best first.
const LABEL_POINTS: [usize; 9] = [10, 8, 12, 7, 13, 6, 14, 4, 16];
const BEND_STEP: f32 = 14.0;
const BEND_STEPS: i32 = 14;
/// The room between a label and a state, which the arrow's head needs.
const HEAD_ROOM: f32 = 9.0;
const GAP: f32 = 3.0;
/// The room on the left of the first state, for the mark that leads into it.
const START_ROOM: f32 = 28.0;
const COVERED_COST: f32 = 3000.0;
const CROSSED_COST: f32 = 700.0;
const MOST_PASSES: usize = 4;
/// A graph with more arrows gets fewer passes and bends, since each arrow is tried against all the others.
const MANY_ARROWS: usize = 80;

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub centre: Vec2,
    pub half: Vec2,
}

/// All the transitions from one state to another, with the size of each form of their label.
#[derive(Clone, Copy)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub labels: [Vec2; LABEL_FORMS],
}

/// How an arrow is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub points: [Vec2; SEGMENTS + 1],
    pub label: Area,
    pub form: usize,
    /// How far it bends from its usual way.
    pub detour: f32,
    bounds: Area,
}

impl Area {
    pub fn grown(self, by: f32) -> Self {
        Self { half: self.half + by, ..self }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.centre - other.centre).abs().cmplt(self.half + other.half).all()
    }

    fn contains(self, point: Vec2) -> bool {
        (self.centre - point).abs().cmplt(self.half).all()
    }

    fn around(low: Vec2, high: Vec2) -> Self {
        Self { centre: low.midpoint(high), half: (high - low).abs() / 2.0 }
    }

    /// How far it reaches from its center along a direction.
    fn reach(self, direction: Vec2) -> f32 {
        self.half.dot(direction.abs())
    }
}

impl Route {
    pub fn crosses(&self, area: Area) -> bool {
        let cuts = |&[a, b]: &[Vec2; 2]| {
            let normal = (b - a).perp();
            Area::around(a, b).overlaps(area) && normal.dot(area.centre - a).abs() <= area.reach(normal)
        };
        self.bounds.overlaps(area) && self.points.array_windows().any(cuts)
    }

    /// The part of a cubic Bézier curve that lies between two boxes.
    fn along([a, b, c, d]: [Vec2; 4], from: Area, to: Area) -> Self {
        let at = |t: f32| {
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        };
        let edge = |area: Area, mut inside: f32, mut outside: f32| {
            for _ in 0..12 {
                let middle = inside.midpoint(outside);
                *(if area.contains(at(middle)) { &mut inside } else { &mut outside }) = middle;
            }
            outside
        };
        let middle = [0.5, 0.4, 0.6, 0.3, 0.7].into_iter().find(|&t| !from.contains(at(t)) && !to.contains(at(t)));
        let (start, end) = middle.map_or((0.0, 1.0), |t| (edge(from, 0.0, t), edge(to.grown(2.0), 1.0, t)));
        let points: [Vec2; SEGMENTS + 1] =
            std::array::from_fn(|index| at(start + (end - start) * index as f32 / SEGMENTS as f32));
        let (low, high) = points.iter().fold((points[0], points[0]), |(low, high), &it| (low.min(it), high.max(it)));
        Self {
            points,
            label: Area { centre: points[0], half: Vec2::ZERO },
            form: 0,
            detour: 0.0,
            bounds: Area::around(low, high),
        }
    }
}

/// A route for each arrow, whose ends must be among `states`, and whether every label is whole and clear of the rest.
pub fn route(states: &[Area], arrows: &[Arrow]) -> (Vec<Route>, bool) {
    let start = states.first().map(|first| Area {
        centre: first.centre - Vec2::X * (first.half.x + START_ROOM / 2.0),
        half: Vec2::new(START_ROOM / 2.0, 4.0),
    });
    let obstacles: Vec<Area> = states.iter().copied().chain(start).collect();
    let (passes, steps) = if arrows.len() > MANY_ARROWS { (2, 4) } else { (MOST_PASSES, BEND_STEPS) };
    let shapes = |arrow: &Arrow| {
        let has_twin = arrows.iter().any(|other| (other.from, other.to) == (arrow.to, arrow.from));
        let mut shapes =
            if arrow.from == arrow.to { loops(states, arrow) } else { bends(states, arrow, has_twin, steps) };
        shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
        shapes
    };
    let shapes: Vec<_> = arrows.iter().map(shapes).collect();
    let (mut routes, mut is_clear) = (Vec::<Route>::new(), true);
    for _ in 0..passes {
        let mut has_changed = false;
        is_clear = true;
        for (index, arrow) in arrows.iter().enumerate() {
            let others = [&routes[..index], routes.get(index + 1..).unwrap_or_default()];
            let (best, is_good) = best_route(arrow, &shapes[index], &obstacles, others);
            has_changed |= routes.get(index) != Some(&best);
            is_clear &= is_good;
            routes.splice(index..routes.len().min(index + 1), [best]);
        }
        if is_clear || !has_changed {
            break;
        }
    }
    (routes, is_clear)
}

/// The curves that an arrow may take, each with its cost.
fn bends(states: &[Area], arrow: &Arrow, has_twin: bool, steps: i32) -> Vec<(f32, [Vec2; 4])> {
    let (from, to) = (states[arrow.from].centre, states[arrow.to].centre);
    let side = -(to - from).normalize_or(Vec2::X).perp();
    // Two that run opposite ways each bend to their own side, far enough for their labels to pass.
    let usual = if has_twin { (arrow.labels[0] / 2.0).dot(side.abs()) + GAP } else { 0.0 };
    let curve = |step: i32| {
        let aside = side * (usual + step as f32 * BEND_STEP) * 4.0 / 3.0;
        (step.abs() as f32 * BEND_STEP, [from, from.lerp(to, 0.25) + aside, from.lerp(to, 0.75) + aside, to])
    };
    (-steps..=steps).map(curve).collect()
}

/// The same for an arrow from a state to itself, which goes up if it can.
fn loops(states: &[Area], arrow: &Arrow) -> Vec<(f32, [Vec2; 4])> {
    let (state, label) = (states[arrow.from], Area { centre: Vec2::ZERO, half: arrow.labels[0] / 2.0 });
    let curve = |(eighths, extra): (f32, f32)| {
        let out = Vec2::from_angle(eighths * FRAC_PI_4 - FRAC_PI_2);
        let tip = state.centre + out * (state.reach(out) + label.reach(out) + 2.0 * HEAD_ROOM + extra) * 4.0 / 3.0;
        let aside = out.perp() * 60.0;
        (eighths.rem_euclid(4.0) * 10.0 + extra, [state.centre, tip - aside, tip + aside, state.centre])
    };
    (0..8u8).flat_map(|eighths| [0.0, 20.0, 50.0].map(|extra| (f32::from(eighths), extra))).map(curve).collect()
}

/// The cheapest route, and whether it has a whole label and is clear of everything. `shapes` has the cheapest first.
fn best_route(arrow: &Arrow, shapes: &[(f32, [Vec2; 4])], obstacles: &[Area], others: [&[Route]; 2]) -> (Route, bool) {
    let (from, to) = (obstacles[arrow.from], obstacles[arrow.to]);
    let others = || others.into_iter().flatten();
    let mut best = (f32::INFINITY, Route::along(shapes[0].1, from, to), false);
    for &(bend_cost, controls) in shapes {
        if bend_cost >= best.0 {
            break;
        }
        let route = Route::along(controls, from, to);
        let states = obstacles.iter().enumerate().filter(|it| it.0 != arrow.from && it.0 != arrow.to);
        let in_the_way = states.map(|it| it.1.grown(2.0 * GAP)).chain(others().map(|other| other.label.grown(GAP)));
        let line_cost = in_the_way.filter(|&area| route.crosses(area)).count() as f32 * CROSSED_COST;
        for (form, (size, form_cost)) in arrow.labels.into_iter().zip(FORM_COSTS).enumerate() {
            for point in LABEL_POINTS {
                let cost = bend_cost + line_cost + form_cost + point.abs_diff(SEGMENTS / 2) as f32 * 3.0;
                if cost >= best.0 {
                    break;
                }
                let label = Area { centre: route.points[point], half: size / 2.0 };
                let covered = obstacles.iter().filter(|state| state.grown(HEAD_ROOM).overlaps(label)).count()
                    + others().filter(|other| other.label.grown(GAP).overlaps(label)).count();
                let mut label_cost = covered as f32 * COVERED_COST;
                if cost + label_cost < best.0 {
                    label_cost += others().filter(|it| it.crosses(label.grown(GAP))).count() as f32 * CROSSED_COST;
                }
                if cost + label_cost < best.0 {
                    let is_good = line_cost + label_cost + form_cost == 0.0;
                    best = (cost + label_cost, Route { label, form, detour: bend_cost, ..route.clone() }, is_good);
                }
            }
        }
    }
    (best.1, best.2)
}
