//! Between the engine's types and core's.

use glam::Vec3;
use godot::prelude::*;
use wits_core::ids::NodeId;

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub fn id_of<T: GodotClass>(object: &Gd<T>) -> NodeId {
    NodeId(object.instance_id_unchecked().to_i64() as u64)
}

/// The object, unless it was freed or is of another class.
pub fn object_of<T: GodotClass>(id: NodeId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.0 as i64)?).ok()
}
