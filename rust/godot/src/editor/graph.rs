//! The layout of a state machine's graph, as the editor's scripts read it.

use glam::Vec2;
use godot::prelude::*;
use wits_core::decide::edit::layout::{self, State};
use wits_core::decide::edit::routing::{Area, Arrow, LABEL_FORMS, Route};

/// A state whose position is not finite is placed. `ends` has two indices for each arrow, and `labels` the size of each
/// form of its label. Gives the `boxes`, and for each of the `arrows` its `points`, its `label`'s box and that's `form`.
pub fn lay_out(states: &Array<Rect2>, ends: &[i32], labels: &[Vector2]) -> VarDictionary {
    let vector = |it: Vector2| Vec2::new(it.x, it.y);
    let state = |it: Rect2| State { size: vector(it.size), centre: it.is_finite().then(|| vector(it.center())) };
    let states: Vec<State> = states.iter_shared().map(state).collect();
    let arrow = |(&[from, to], sizes): (&[i32; 2], &[Vector2; LABEL_FORMS])| Arrow {
        from: from as usize,
        to: to as usize,
        labels: sizes.map(vector),
    };
    let arrows: Vec<Arrow> = ends.as_chunks().0.iter().zip(labels.as_chunks().0).map(arrow).collect();
    let (boxes, routes) = layout::graph(&states, &arrows);
    let route = |route: &Route| {
        let points: PackedVector2Array = route.points.into_iter().map(point).collect();
        vdict! { "points" => &points, "label" => rect(&route.label), "form" => route.form as i64 }
    };
    let routes: Array<VarDictionary> = routes.iter().map(route).collect();
    vdict! { "boxes" => &boxes.iter().map(rect).collect::<Array<Rect2>>(), "arrows" => &routes }
}

fn point(point: Vec2) -> Vector2 {
    Vector2::new(point.x, point.y)
}

fn rect(area: &Area) -> Rect2 {
    Rect2::new(point(area.centre - area.half), point(area.half * 2.0))
}
