//! The scene, as the recorder samples it.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wits_core::base::ids::{NodeId, SpaceId};
use wits_core::base::value::Foreign;
use wits_core::decide::TaskDef;
use wits_core::decide::edit::words;
use wits_core::perception::{PartId, Scene};
use wits_core::recorder::SceneInfo;

use crate::brain::tasks::CATALOG;
use crate::convert::object_of;
use crate::report;
use crate::sense::with_scene;
use crate::spatial::SpatialNode;

pub fn sample(space: SpaceId) {
    with_scene(space, |world, scene| world.record(space, &RecordedScene(scene)));
}

/// Gives the recorder the names and positions of nodes, and text for engine values and tasks.
struct RecordedScene<'a>(&'a dyn Scene);

impl SceneInfo for RecordedScene<'_> {
    fn name(&self, node: NodeId) -> Option<String> {
        Some(object_of::<Node>(node)?.get_name().to_string())
    }

    fn path(&self, node: NodeId) -> String {
        object_of::<Node>(node).map(|node| report::node_name(&node)).unwrap_or_default()
    }

    fn position(&self, node: NodeId) -> Option<Vec3> {
        Some(SpatialNode::of(&object_of::<Node>(node).filter(|node| node.is_inside_tree())?)?.position())
    }

    fn sensor_pose(&self, sensor: PartId) -> Affine3A {
        self.0.pose(sensor)
    }

    /// Text for an engine value. Objects and containers get only a label, since `_to_string` would run a script.
    fn describe(&self, value: &Foreign) -> String {
        let variant = crate::values::carried(value);
        match variant.get_type() {
            VariantType::OBJECT => {
                variant.try_to::<Gd<Object>>().map_or("null".into(), |it| it.get_class().to_string())
            }
            VariantType::ARRAY => "[…]".into(),
            VariantType::DICTIONARY => "{…}".into(),
            _ => variant.to_string(),
        }
    }

    fn summarise(&self, task: &TaskDef) -> String {
        words::one_line(&words::summary(task, CATALOG))
    }
}
