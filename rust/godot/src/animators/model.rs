//! The model under a body.

use std::f32::consts::PI;

use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use crate::animation::first_under;
use crate::spatial::ancestors;

/// Marks a model that has been turned round, so that a copy of it is not turned again.
const TURNED: &str = "_wits_turned";

/// Turns the body's child that holds its model to face backwards, or turns it back.
pub fn turn_round(body: &Gd<Node>, is_turned: bool) {
    let inner = first_under::<Skeleton3D>(body)
        .map(Gd::upcast)
        .or_else(|| first_under::<MeshInstance3D>(body).map(Gd::<_>::upcast::<Node>));
    let lineage = inner.into_iter().flat_map(|inner: Gd<Node>| std::iter::once(inner.clone()).chain(ancestors(&inner)));
    let model = lineage.take_while(|node| node != body).filter_map(|node| node.try_cast::<Node3D>().ok()).last();
    if let Some(mut model) = model.filter(|model| model.has_meta(TURNED) != is_turned) {
        let turned = model.get_transform().rotated(Vector3::UP, PI);
        model.set_transform(turned);
        model.set_meta(TURNED, &if is_turned { true.to_variant() } else { Variant::nil() });
    }
}
