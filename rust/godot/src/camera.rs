//! What the camera shows.

use glam::{Vec3, Vec4};
use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::level_of_detail::View;

use crate::convert::{object_of, to_core, to_core_2d};

/// The position and frustum of the camera in `body`'s viewport. In 2D, the visible rectangle stands in for them.
pub fn view_of(body: NodeId) -> Option<View> {
    let body = object_of::<Node>(body)?;
    let viewport = body.get_viewport()?;
    if body.is_class("Node2D") || !crate::engine::has_3d() {
        return Some(flat_view(&viewport));
    }
    let camera = viewport.get_camera_3d()?;
    let sides = camera.get_frustum();
    let planes =
        std::array::from_fn(|index| sides.get(index).map_or(Vec4::ZERO, |side| to_core(side.normal).extend(side.d)));
    Some(View { position: to_core(camera.get_global_position()), planes })
}

fn flat_view(viewport: &Gd<Viewport>) -> View {
    let shown = viewport.get_canvas_transform().affine_inverse() * viewport.get_visible_rect();
    let (low, high) = (to_core_2d(shown.position), to_core_2d(shown.end()));
    let sides =
        [Vec3::X.extend(high.x), Vec3::NEG_X.extend(-low.x), Vec3::Z.extend(high.z), Vec3::NEG_Z.extend(-low.z)];
    View { position: low.midpoint(high), planes: std::array::from_fn(|index| sides[index % sides.len()]) }
}
