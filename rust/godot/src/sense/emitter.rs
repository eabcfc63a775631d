//! `NoiseEmitter` and its 2D twin, which make the noises and footsteps that sensors hear.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::perception::Gait;

use super::part::Part;
use super::{HUGE, post_noise};
use crate::report;
use crate::runtime::{threads, with_world};
use crate::spatial::SpatialNode;

macro_rules! emitter {
    ($($class:tt)*) => {
        emitter_class! {
            $($class)*

            /// How far its noises carry in the open, in meters. Its own footsteps do so at a walk.
            #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
            radius, set_radius, 8.0;
            /// How far its own footsteps carry at a run, in meters.
            #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
            run_radius, set_run_radius, 12.0;
            /// From this speed on it runs, in meters a second.
            #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
            run_speed, set_run_speed, 4.0;
            /// Up to this speed it makes no footsteps, in meters a second.
            #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
            sneak_speed, set_sneak_speed, 1.5;
        }
    };
}

macro_rules! emitter_class {
    (
        $(#[doc = $doc:tt])*
        $class:ident: $base:ident, $interface:ident, $notification:ident;
        $($(#[$($attribute:tt)*])* $number:ident, $setter:ident, $default:tt;)*
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(base = $base, init, tool)]
        pub struct $class {
            /// What `make_noise` sounds like, such as `gunfire`. Trees read it as `noise.kind`. A `footstep` is the one
            /// kind that the source's friends ignore.
            #[export]
            #[init(val = "footstep".into())]
            kind: StringName,
            /// Makes footsteps by itself, from how fast it moves along the ground.
            #[var(set)]
            #[export]
            auto_footsteps: bool,
            $(
                $(#[$($attribute)*])*
                #[var(set = $setter)]
                #[init(val = $default)]
                $number: f64,
            )*
            part: Option<Part>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                if what == $notification::ENTER_TREE {
                    self.part = Part::enter(&self.node());
                    self.changed();
                } else if what == $notification::EXIT_TREE
                    && let Some(part) = self.part.take()
                {
                    with_world(|world| world.systems.senses.set_gait(part.space, part.id, None));
                    part.leave();
                }
            }
        }

        #[godot_api]
        impl $class {
            /// Makes one noise here. Each sensor that it reaches hears it in its next turn.
            #[func]
            fn make_noise(&self) {
                if !threads::is_main_thread() {
                    return threads::defer_call(&self.to_gd(), "make_noise", &[]);
                }
                let node = self.node();
                if let Some((part, here)) = self.part.zip(SpatialNode::of(&node)) {
                    post_noise(part.space, here.position(), self.radius, &self.kind, part.parent);
                } else if !node.is_inside_tree() {
                    let message = "make_noise() does nothing outside the scene tree. Add the emitter first.";
                    report::error(report::node_name(&node), message);
                }
            }

            #[func]
            fn set_auto_footsteps(&mut self, enabled: bool) {
                self.auto_footsteps = enabled;
                self.changed();
            }

            $(
                #[func]
                fn $setter(&mut self, value: f64) {
                    if report::accepts(&self.node(), stringify!($number), value, 0.0..=HUGE) {
                        self.$number = value;
                        self.changed();
                    }
                }
            )*
        }

        impl $class {
            fn node(&self) -> Gd<Node> {
                self.to_gd().upcast()
            }

            fn changed(&self) {
                if self.part.is_some() && threads::defers(self, |node| node.changed()) {
                    return;
                }
                let Some(part) = self.part else { return };
                let gait = Gait { source: part.parent, $($number: self.$number as f32,)* };
                with_world(|world| world.systems.senses.set_gait(part.space, part.id, self.auto_footsteps.then_some(gait)));
            }
        }
    };
}

emitter! {
    /// Makes noises that sensors hear. Their source is its parent. It plays no sound.
    NoiseEmitter: Node3D, INode3D, Node3DNotification;
}

emitter! {
    /// Makes noises that `WitsSensor2D` nodes hear. Their source is its parent. It plays no sound.
    ///
    /// Radii and speeds are in meters: see the project setting `wits/2d/pixels_per_metre`.
    WitsNoiseEmitter2D: Node2D, INode2D, CanvasItemNotification;
}
