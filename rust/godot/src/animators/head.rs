//! A head that turns to its agent's look point, through the engine's `LookAtModifier3D`.

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::classes::skeleton_modifier_3d::BoneAxis;
use godot::classes::{LookAtModifier3D, Skeleton3D};
use godot::prelude::*;
use wits_core::animation::{Bearing, Gaze, names};
use wits_core::base::ids::{AgentId, NodeId};

use crate::animation::first_under;
use crate::convert::{id_of, object_of, to_core, to_godot, unscaled};
use crate::runtime::view;

/// Meters from the head to the node that it looks at.
const ARM: f32 = 10.0;
const AXES: [(BoneAxis, Vector3); 6] = [
    (BoneAxis::PLUS_X, Vector3::RIGHT),
    (BoneAxis::MINUS_X, Vector3::LEFT),
    (BoneAxis::PLUS_Y, Vector3::UP),
    (BoneAxis::MINUS_Y, Vector3::DOWN),
    (BoneAxis::PLUS_Z, Vector3::BACK),
    (BoneAxis::MINUS_Z, Vector3::FORWARD),
];

#[derive(Default)]
pub struct Head {
    /// `None` until it has looked for one. The modifier's child is its target.
    modifier: Option<NodeId>,
    target: NodeId,
    gaze: Gaze,
}

impl Head {
    pub fn remove(&mut self) {
        self.modifier.and_then(object_of::<Node>).into_iter().for_each(|mut modifier| modifier.queue_free());
        *self = Self::default();
    }

    /// `bone` is empty for the one that is named like a head. An error gives the cause and the fix.
    pub fn update(
        &mut self,
        animator: &Node,
        bone: &StringName,
        (agent, bearing): (AgentId, &Bearing),
        is_free: bool,
    ) -> Result<(), String> {
        if self.modifier == Some(NodeId::NONE) {
            return Ok(());
        }
        let Some(body) = animator.get_parent().and_then(|body| body.try_cast::<Node3D>().ok()) else {
            self.modifier = Some(NodeId::NONE);
            return Ok(());
        };
        let (Some(mut modifier), Some(mut target)) =
            (self.modifier.and_then(object_of::<LookAtModifier3D>), object_of::<Node3D>(self.target))
        else {
            self.modifier = Some(NodeId::NONE);
            return self.attach(&body, bone);
        };
        let eyes = to_core(body.get_global_position()) + Vec3::Y * bearing.eye_height;
        let wish = view(|world| world.attention(agent)).filter(|_| is_free).map(|point| point - eyes);
        let was_on = self.gaze.weight > 0.0;
        self.gaze.turn(wish, bearing.facing, animator.get_physics_process_delta_time() as f32);
        if was_on || self.gaze.weight > 0.0 {
            modifier.set_influence(self.gaze.weight);
            target.set_global_position(modifier.get_global_position() + to_godot(self.gaze.direction * ARM));
        }
        Ok(())
    }

    /// A skeleton that has a modifier of the game's own is left to that.
    fn attach(&mut self, body: &Gd<Node3D>, name: &StringName) -> Result<(), String> {
        let skeleton = first_under::<Skeleton3D>(&body.clone().upcast());
        let Some(mut skeleton) = skeleton.filter(|it| first_under::<LookAtModifier3D>(&it.clone().upcast()).is_none())
        else {
            return Ok(());
        };
        let is_head = |bone: &i32| match skeleton.get_bone_name(*bone).to_string() {
            own if name.is_empty() => names::is_bone_for("head", &own),
            own => *name == own.as_str(),
        };
        let Some(bone) = (0..skeleton.get_bone_count()).find(is_head) else {
            return if name.is_empty() { Ok(()) } else { Err(format!("there is no bone `{name}`. Change head_bone.")) };
        };
        let rest = skeleton.get_bone_global_rest(bone);
        let to_body =
            unscaled(body.get_global_basis()).transposed() * unscaled(skeleton.get_global_basis() * rest.basis);
        let nearest = |way: Vector3| {
            (0..AXES.len()).max_by(|&a, &b| (to_body * AXES[a].1).dot(way).total_cmp(&(to_body * AXES[b].1).dot(way)))
        };
        let (forward, up) = (nearest(Vector3::FORWARD).unwrap_or(0), nearest(Vector3::UP).unwrap_or(0) / 2);
        if forward / 2 == up {
            return Ok(());
        }
        let (mut modifier, target) = (LookAtModifier3D::new_alloc(), Node3D::new_alloc());
        modifier.set_position(rest.origin);
        modifier.set_influence(0.0);
        modifier.set_primary_rotation_axis([Vector3Axis::X, Vector3Axis::Y, Vector3Axis::Z][up]);
        modifier.set_forward_axis(AXES[forward].0);
        modifier.add_child(&target);
        skeleton.add_child_ex(&modifier).internal(InternalMode::FRONT).done();
        modifier.set_bone(bone);
        let path = modifier.get_path_to(&target);
        modifier.set_target_node(&path);
        (self.modifier, self.target) = (Some(id_of(&modifier)), id_of(&target));
        Ok(())
    }
}
