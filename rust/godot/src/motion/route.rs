//! Reading a patrol route from the scene.

use glam::Vec3;
use godot::classes::{Path2D, Path3D};
use godot::prelude::*;
use wits_core::motion::{Halt, Waypoint, is_place};

use super::puppet::Puppet;
use crate::convert::{to_core, to_godot};
use crate::dimension::{Placement, Twin, either};
use crate::report;
use crate::sense::Point;

/// The metadata that makes a patrol wait at a waypoint, in seconds.
const WAIT: &str = "wait";
/// How finely a curve is followed: at most 2³ points between two of its own, wherever it bends by this many degrees.
const CURVE_STAGES: i32 = 3;
const CURVE_TOLERANCE: f32 = 12.0;

/// `complains` reports what is wrong with the waypoints, which is wanted once and not on each later reading.
pub fn waypoints_of(route: &Gd<Node>, complains: bool) -> Vec<Waypoint> {
    let mut waypoints = match Twin::<Path3D, Path2D>::of(route) {
        Some(path) => along_curve(&path).unwrap_or_default(),
        None => {
            let wait = StringName::from(WAIT);
            Puppet::children_of(route).map(|child| at_node(&child, &wait, complains)).collect()
        }
    };
    waypoints.retain(|waypoint| is_place(waypoint.point));
    waypoints
}

fn along_curve(path: &Twin<Path3D, Path2D>) -> Option<Vec<Waypoint>> {
    let (own, mut points): (Vec<Vec3>, Vec<Vec3>) = either!(path, |path| {
        let curve = path.get_curve()?;
        let all = curve.tessellate_ex().max_stages(CURVE_STAGES).tolerance_degrees(CURVE_TOLERANCE).done();
        let own = (0..curve.get_point_count()).map(|index| curve.get_point_position(index).to_local());
        (own.collect(), all.as_slice().iter().map(|point| point.to_local()).collect())
    });
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let transform = transform_of(&Puppet::of(&path.node())?);
    let halt = |point| if own.contains(&point) { Halt::Usual } else { Halt::Never };
    let waypoint = |point| Waypoint { point: to_core(transform * to_godot(point)), halt: halt(point) };
    Some(points.into_iter().map(waypoint).collect())
}

fn at_node(node: &Puppet, wait: &StringName, complains: bool) -> Waypoint {
    let (transform, node) = (transform_of(node), &node.node());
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
fn transform_of(node: &Puppet) -> Transform3D {
    either!(node, |node| if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
        .to_spatial())
}
