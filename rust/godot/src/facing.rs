//! Where bodies that stay upright are facing. Their sensors and targets are read as if the body had turned.

use std::collections::HashMap;

use glam::{Affine3A, Mat3A, Vec3};
use wits_core::base::ids::NodeId;

use crate::runtime::Slot;

/// For each upright body, the cosine and sine of the turn about Y from its node's own forward to its facing.
static TURNS: Slot<HashMap<NodeId, [f32; 2]>> = Slot::new();

/// Both directions are level and of length 1.
pub fn set(body: NodeId, own_forward: Vec3, facing: Vec3) {
    TURNS.with_borrow_mut(|turns| turns.insert(body, [own_forward.dot(facing), own_forward.cross(facing).y]));
}

pub fn clear(body: NodeId) {
    TURNS.with_borrow_mut(|turns| turns.remove(&body));
}

/// `pose`, turned on the spot with the first of `ancestors` that is an upright body.
#[inline]
pub fn turned(pose: Affine3A, ancestors: &[NodeId]) -> Affine3A {
    let turn = TURNS.with_borrow(|turns| {
        ancestors.iter().take_while(|_| !turns.is_empty()).find_map(|node| turns.get(node).copied())
    });
    let Some([cosine, sine]) = turn else { return pose };
    let rotation = Mat3A::from_cols_array(&[cosine, 0.0, -sine, 0.0, 1.0, 0.0, sine, 0.0, cosine]);
    Affine3A { matrix3: rotation * pose.matrix3, ..pose }
}
