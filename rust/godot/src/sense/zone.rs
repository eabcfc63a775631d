//! `WitsSightZone` and its 2D twin: volumes of light, shadow or smoke that change what sensors see.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::perception::{Effect, Shape, Zone};

use super::part::Part;
use crate::dimension::Point;
use crate::report;
use crate::runtime::{threads, with_world};

const SHAPES: [Shape; 2] = [Shape::Box, Shape::Ellipsoid];

macro_rules! zone {
    (
        $(#[doc = $doc:tt])*
        $class:ident: $base:ident, $interface:ident, $notification:ident, $vector:ident, $size:tt;
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(base = $base, init, tool)]
        pub struct $class {
            /// Off, it has no effect.
            #[var(get = is_enabled, set)]
            #[export]
            #[init(val = true)]
            enabled: bool,
            /// `SHAPE_BOX` or `SHAPE_ROUND`, centered on this node.
            #[var(set)]
            #[export(enum = (Box, Round))]
            shape: i64,
            /// Its whole extent along each of this node's axes. The node's scale counts too.
            #[var(set)]
            #[export]
            #[init(val = $vector::splat($size))]
            size: $vector,
            /// How light it is inside, from 0 (night) to 1 (day). Where zones overlap, the smallest counts.
            #[var(set)]
            #[export(range = (0.0, 1.0, 0.01))]
            light: f64,
            /// Makes it smoke, which blocks sight into, out of and through it, and leaves the light as it is.
            #[var(set)]
            #[export]
            smoke: bool,
            part: Option<Part>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                if what == $notification::ENTER_TREE {
                    self.part = Part::enter(&self.to_gd().upcast());
                    self.changed();
                } else if what == $notification::EXIT_TREE
                    && let Some(part) = self.part.take()
                {
                    with_world(|world| world.systems.senses.set_zone(part.space, part.id, None));
                    part.leave();
                }
            }
        }

        #[godot_api]
        impl $class {
            /// It fills all of `size`.
            #[constant]
            const SHAPE_BOX: i64 = 0;
            /// The largest round shape that fits into `size`.
            #[constant]
            const SHAPE_ROUND: i64 = 1;

            #[func]
            fn is_enabled(&self) -> bool {
                self.enabled
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                self.enabled = enabled;
                self.changed();
            }

            #[func]
            fn set_shape(&mut self, shape: i64) {
                if report::accepts(self.base().upcast_ref(), "shape", shape as f64, 0.0..=(SHAPES.len() - 1) as f64) {
                    self.shape = shape;
                    self.changed();
                }
            }

            #[func]
            fn set_size(&mut self, size: $vector) {
                if !size.is_finite() || size != size.abs() {
                    let message = format!("size cannot be {size}. Give it finite lengths from 0 up.");
                    return report::error(report::node_name(self.base().upcast_ref()), message);
                }
                self.size = size;
                self.changed();
            }

            #[func]
            fn set_light(&mut self, light: f64) {
                if report::accepts(self.base().upcast_ref(), "light", light, 0.0..=1.0) {
                    self.light = light;
                    self.changed();
                }
            }

            #[func]
            fn set_smoke(&mut self, smoke: bool) {
                self.smoke = smoke;
                self.changed();
            }
        }

        impl $class {
            fn changed(&self) {
                if self.part.is_some() && threads::defers(self, |node| node.changed()) {
                    return;
                }
                let Some(part) = self.part else { return };
                let effect = if self.smoke { Effect::Smoke } else { Effect::Light(self.light as f32) };
                let zone = Zone { shape: SHAPES[self.shape as usize], size: self.size.to_size(), effect };
                with_world(|world| world.systems.senses.set_zone(part.space, part.id, self.enabled.then_some(zone)));
            }
        }
    };
}

zone! {
    /// A place that changes what sensors see: a shadow, a lamp's light or smoke. It draws nothing.
    ///
    /// A target in it is lit by its `light` instead of `Wits.light`. It may move, turn and grow.
    WitsSightZone: Node3D, INode3D, Node3DNotification, Vector3, 4.0;
}

zone! {
    /// A shadow, a lamp's light or smoke for `WitsSensor2D` nodes, sized in pixels. It works as `WitsSightZone` does.
    WitsSightZone2D: Node2D, INode2D, CanvasItemNotification, Vector2, 128.0;
}
