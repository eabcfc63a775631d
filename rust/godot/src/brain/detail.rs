//! A brain's level of detail, and the camera that it depends on.

use glam::{Vec3, Vec4};
use godot::classes::Viewport;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::level_of_detail::View;

use super::AIBrain;
use crate::convert::{object_of, to_core, to_core_2d};
use crate::runtime::{threads, view, with_world};

#[godot_api(secondary)]
impl AIBrain {
    /// Its level of detail: 0 is full, 1 half, 2 a quarter and 3 asleep. See `detail_distance`.
    #[func]
    fn get_detail_level(&self) -> i64 {
        self.started().map_or(0, |agent| view(|world| world.detail_level(agent)) as i64)
    }
}

impl AIBrain {
    /// Registers the agent for level of detail if `detail_distance` is above 0, and unregisters it otherwise.
    pub(super) fn join_detail(&self) {
        let Some(agent) = self.started() else { return };
        if threads::defers(self, |brain| brain.join_detail()) {
            return;
        }
        with_world(|world| match world.brains.agents[agent].space.filter(|_| self.detail_distance > 0.0) {
            Some(space) => world.systems.detail.join(agent, space, self.detail_distance as f32, self.phase()),
            None => world.systems.detail.leave(agent),
        });
    }
}

/// Updates the sense, think and avoidance rates of the brains whose level of detail has changed.
pub fn follow_detail() {
    while let Some(brain) =
        with_world(|world| Some(world.brains.agents.get(world.systems.detail.changed.pop()?).map(|it| it.brain)))
    {
        brain.and_then(object_of::<AIBrain>).inspect(|brain| brain.bind().sync_rates());
    }
}

/// The position and frustum of the camera in `body`'s viewport. In 2D, the visible rectangle stands in for them.
pub fn view_of(body: NodeId) -> Option<View> {
    let body = object_of::<Node>(body)?;
    let viewport = body.get_viewport()?;
    if body.is_class("Node2D") {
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
