//! Reading a patrol route from the scene.

use glam::Vec3;
use godot::classes::{Path2D, Path3D};
use godot::prelude::*;
use wits_core::locomotion::{Halt, Waypoint, is_place};

use crate::convert::{to_core, to_godot};
use crate::dimension::{Placement, Point, Twin, either};
use crate::spatial::SpatialNode;
use crate::{report, signals};

/// The metadata that makes a patrol wait at a waypoint, in seconds.
const WAIT: &str = "wait";
/// How finely a curve is followed: at most 2³ points between two of its own, wherever it bends by this many degrees.
const CURVE_STAGES: i32 = 3;
const CURVE_TOLERANCE: f32 = 12.0;

/// `complains` reports what is wrong with the waypoints, which is wanted once and not on each later reading.
pub fn read(route: &Gd<Node>, complains: bool, waypoints: &mut Vec<Waypoint>) {
    waypoints.clear();
    match Twin::<Path3D, Path2D>::of(route) {
        Some(path) => _ = along_curve(&path, waypoints),
        None => {
            let wait = signals::name(WAIT).to();
            waypoints.extend(SpatialNode::children_of(route).map(|child| at_node(&child, &wait, complains)));
        }
    }
    waypoints.retain(|waypoint| is_place(waypoint.point));
}

fn along_curve(path: &Twin<Path3D, Path2D>, waypoints: &mut Vec<Waypoint>) -> Option<()> {
    let transform = transform_of(&SpatialNode::of(&path.node())?);
    either!(path, |path| {
        let curve = path.get_curve()?;
        let all = curve.tessellate_ex().max_stages(CURVE_STAGES).tolerance_degrees(CURVE_TOLERANCE).done();
        let points = match all.as_slice() {
            [first, .., last] if first == last => &all.as_slice()[..all.len() - 1],
            open => open,
        };
        // The curve's own points come in order among those that only shape it.
        let mut own = (0..curve.get_point_count()).map(|index| curve.get_point_position(index)).peekable();
        waypoints.extend(points.iter().map(|point| Waypoint {
            point: to_core(transform * to_godot(point.to_local())),
            halt: if own.next_if_eq(point).is_some() { Halt::Usual } else { Halt::Never },
        }));
    });
    Some(())
}

fn at_node(node: &SpatialNode, wait: &StringName, complains: bool) -> Waypoint {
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
fn transform_of(node: &SpatialNode) -> Transform3D {
    either!(node, |node| if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
        .to_spatial())
}
