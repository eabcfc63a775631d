//! What the level check and the query preview need to know of an agent. None of it is for games.

use godot::prelude::*;
use wits_core::locomotion::Kind;

use super::AIBrain;
use crate::convert::to_godot;
use crate::motion;
use crate::runtime::with_world;

#[godot_api(secondary)]
impl AIBrain {
    /// For the level check: its body and locomotion as Wits has measured them, in meters. Paths keep a box of
    /// `half_size` with `rounding` round it from the walls, `radius` holds it however it turns, and its origin is `lift`
    /// above its feet. Empty if it has no body.
    #[func(gd_self)]
    fn _get_body(this: Gd<Self>) -> VarDictionary {
        let Some(agent) = Self::agent(&this) else { return VarDictionary::new() };
        with_world(|world| {
            let motion = &world.systems.motion;
            let (info, abilities) = (motion.body_info(agent)?, motion.abilities(agent)?);
            Some(vdict! {
                "half_size" => Vector2::from_array(info.shape.half_size.to_array()),
                "rounding" => info.shape.radius,
                "radius" => info.radius,
                "height" => info.height,
                "lift" => info.lift,
                "mask" => info.collision_mask,
                "flies" => abilities.kind == Kind::Fly,
                "is_platformer" => abilities.kind == Kind::Platform,
                "jumps" => abilities.jumps(),
                "turn_radius" => if abilities.kind == Kind::Drive { abilities.turn_radius } else { 0.0 },
                "step_height" => abilities.step_height,
                "awaits_mesh" => motion.awaits_mesh(agent),
                "has_mesh" => motion.mesh(agent).is_some(),
            })
        })
        .unwrap_or_default()
    }

    /// For the level check: the mesh that it walks on, in meters with Y up. `corners` has three for each triangle, and
    /// `islands` one number for each, which connected triangles share. Empty if it has no mesh.
    #[func(gd_self)]
    fn _get_mesh(this: Gd<Self>) -> VarDictionary {
        let Some(agent) = Self::agent(&this) else { return VarDictionary::new() };
        motion::refresh_place(agent);
        motion::catch_up();
        with_world(|world| {
            let (mesh, _, layers) = world.systems.motion.mesh(agent)?;
            let corners = mesh.triangles(layers).flat_map(|(corners, _)| corners.map(to_godot));
            Some(vdict! {
                "corners" => &corners.collect::<PackedVector3Array>(),
                "islands" => &mesh.triangles(layers).map(|(_, island)| island as i32).collect::<PackedInt32Array>(),
            })
        })
        .unwrap_or_default()
    }

    /// For the query preview: from now on its tasks' queries score every point.
    #[func(gd_self)]
    fn _preview_queries(this: Gd<Self>) {
        let agent = Self::agent(&this);
        with_world(|world| world.systems.tactics.previewed = agent);
    }
}
