//! Reading a patrol route from the scene.

use glam::Vec3;
use godot::classes::Path3D;
use godot::prelude::*;
use wits_core::motion::{Halt, Waypoint, is_place};

use crate::convert::to_core;
use crate::report;

/// The metadata that makes a patrol wait at a waypoint, in seconds.
const WAIT: &str = "wait";
/// How finely a curve is followed: at most 2³ points between two of its own, wherever it bends by this many degrees.
const CURVE_STAGES: i32 = 3;
const CURVE_TOLERANCE: f32 = 12.0;

/// `complains` reports what is wrong with the waypoints, which is wanted once and not on each later reading.
pub fn waypoints_of(route: &Gd<Node>, complains: bool) -> Vec<Waypoint> {
    let mut waypoints = match route.clone().try_cast::<Path3D>() {
        Ok(path) => along_curve(&path),
        Err(_) => {
            let wait = StringName::from(WAIT);
            let children = (0..route.get_child_count()).filter_map(|index| route.get_child(index)?.try_cast().ok());
            children.map(|child| at_node(&child, &wait, complains)).collect()
        }
    };
    waypoints.retain(|waypoint| is_place(waypoint.point));
    waypoints
}

fn along_curve(path: &Gd<Path3D>) -> Vec<Waypoint> {
    let Some(curve) = path.get_curve() else { return Vec::new() };
    let own: Vec<Vector3> = (0..curve.get_point_count()).map(|index| curve.get_point_position(index)).collect();
    let mut points = curve.tessellate_ex().max_stages(CURVE_STAGES).tolerance_degrees(CURVE_TOLERANCE).done().to_vec();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let transform = transform_of(&path.clone().upcast());
    let halt = |point| if own.contains(&point) { Halt::Usual } else { Halt::Never };
    points.into_iter().map(|point| Waypoint { point: to_core(transform * point), halt: halt(point) }).collect()
}

fn at_node(node: &Gd<Node3D>, wait: &StringName, complains: bool) -> Waypoint {
    let transform = transform_of(node);
    let wait = node.has_meta(wait).then(|| node.get_meta(wait));
    let halt = match wait.map(|wait| (wait.try_to_relaxed::<f32>(), wait)) {
        None => Halt::Usual,
        Some((Ok(seconds), _)) if seconds >= 0.0 => {
            Halt::Wait { seconds, facing: to_core(-transform.basis.col_c()).normalize_or(Vec3::NEG_Z) }
        }
        Some((_, wait)) => {
            if complains {
                let message = format_args!("its `{WAIT}` metadata cannot be {wait}. Give it a number of seconds.");
                report::error(report::node_name(node), message);
            }
            Halt::Usual
        }
    };
    Waypoint { point: to_core(transform.origin), halt }
}

/// A route that is in no scene is taken to be in world space.
fn transform_of(node: &Gd<Node3D>) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}
