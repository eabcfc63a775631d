//! Where a sensor sits on its character.

use glam::{Affine3A, Mat3A, Vec3};
use godot::classes::{BoneAttachment3D, StaticBody2D, StaticBody3D};
use godot::prelude::*;
use wits_core::base::ids::NodeId;

use crate::convert::{id_of, object_of};
use crate::dimension::Twin;
use crate::motion;
use crate::spatial::{SpatialNode, affine_of, ancestors, solid_around};

pub struct Mount {
    body: SpatialNode,
    /// From the body's origin to the middle of its collider, along the ground.
    middle: Vec3,
    /// The nearest `BoneAttachment3D` between the two.
    attachment: NodeId,
}

impl Mount {
    /// `None` unless a body that has a brain, or that moves, carries it.
    pub fn of(sensor: &Gd<Node>) -> Option<Self> {
        let has_brain = |node: &Gd<Node>| node.get_children().iter_shared().any(|child| child.is_class("AIBrain"));
        let solid = solid_around(sensor).filter(|body| Twin::<StaticBody3D, StaticBody2D>::of(body).is_none());
        let body = ancestors(sensor).find(|node| has_brain(node) || Some(node) == solid.as_ref())?;
        let mut between = ancestors(sensor).take_while(|node| *node != body);
        let attachment = between.find(|node| node.is_class("BoneAttachment3D")).map_or(NodeId::NONE, |it| id_of(&it));
        Some(Self { middle: motion::measure(&body).1, body: SpatialNode::of(&body)?, attachment })
    }

    #[inline]
    pub fn middle(&self) -> Vec3 {
        self.body.position() + self.middle
    }

    /// A bone's axes may point any way. So a sensor on one that has not been aimed looks, in the rest pose, as the body does.
    #[inline]
    pub fn aimed(&self, sensor: &SpatialNode, pose: Affine3A) -> Affine3A {
        let correction = self.attachment.is_some().then(|| self.correction(sensor)).flatten();
        correction.map_or(pose, |correction| Affine3A { matrix3: pose.matrix3 * correction, ..pose })
    }

    fn correction(&self, sensor: &SpatialNode) -> Option<Mat3A> {
        let attachment = object_of::<BoneAttachment3D>(self.attachment)?;
        let skeleton = attachment.get_skeleton()?;
        let bone = Some(attachment.get_bone_idx()).filter(|bone| (0..skeleton.get_bone_count()).contains(bone))?;
        let axes = |matrix: Mat3A| {
            Mat3A::from_cols(matrix.x_axis.normalize(), matrix.y_axis.normalize(), matrix.z_axis.normalize())
        };
        let [own, on_bone, at_rest] = [
            sensor.pose(),
            affine_of(attachment.get_global_transform()),
            affine_of(skeleton.get_global_transform() * skeleton.get_bone_global_rest(bone)),
        ]
        .map(|pose| axes(pose.matrix3));
        let correction = at_rest.transpose() * axes(self.body.pose().matrix3);
        (own.abs_diff_eq(on_bone, 1e-3) && correction.is_finite()).then_some(correction)
    }
}
