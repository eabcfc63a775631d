//! `WitsTarget` and its 2D twin, which make their parent perceivable to sensors.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::perception::TargetSetup;

use super::part::Part;
use super::{HUGE, name_of, setup};
use crate::convert::id_of;
use crate::dimension::Point;
use crate::runtime::{threads, with_world};
use crate::{report, spatial};

macro_rules! target {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $interface:ident, $notification:ident, $points:ident;) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(base = $base, init, tool)]
        pub struct $class {
            /// Turn it off for the dead: everybody forgets the target at once. An agent whose key `health` is 0 needs no
            /// such care.
            #[var(get = is_enabled, set)]
            #[export]
            #[init(val = true)]
            enabled: bool,
            /// Whose side it is on. Other factions are hostile, unless `Wits.set_relation` says otherwise. Empty means
            /// the faction of the sensor on a body with a brain, and otherwise `player`.
            #[var(set)]
            #[export]
            faction: StringName,
            /// Scales the range at which it is seen, and how fast sensors grow aware of it. 0 is invisible.
            #[var(set)]
            #[export(range = (0.0, 1.0, 0.01))]
            #[init(val = 1.0)]
            visibility: f64,
            /// How much it counts when an agent chooses between targets.
            #[var(set)]
            #[export(range = (0.0, 10.0, 0.01, or_greater))]
            #[init(val = 1.0)]
            threat: f64,
            /// More points to be seen at, such as the head, relative to this node. Each may cost a ray.
            #[var(set)]
            #[export]
            extra_points: $points,
            /// Give it a name, such as `body` or `open_door`, and it is no enemy but a thing that each sensor notices
            /// once, whatever its faction.
            #[var(set)]
            #[export]
            interest: StringName,
            /// Names the target in saved games. If it is empty, the node's path does.
            #[export]
            id: StringName,
            part: Option<Part>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::ENTER_TREE => {
                        setup::warn_again_when_moved(&self.node());
                        self.part = Part::enter(&self.node());
                        self.changed();
                    }
                    $notification::EXIT_TREE => {
                        if let Some(part) = self.part.take() {
                            crate::exits::once_out(&self.node(), move || {
                                with_world(|world| world.systems.senses.remove_target(part.id));
                                part.leave();
                            });
                        }
                    }
                    $notification::DISABLED | $notification::ENABLED => self.changed(),
                    $notification::LOCAL_TRANSFORM_CHANGED => self.base_mut().update_configuration_warnings(),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_warnings()
            }
        }

        #[godot_api]
        impl $class {
            /// What is wrong with its set-up, as the editor shows it.
            #[func]
            fn get_warnings(&self) -> PackedStringArray {
                setup::warnings([
                    (setup::has_wrong_dimension(&self.node()), setup::WRONG_DIMENSION),
                    (
                        setup::is_on_the_floor(&self.node()),
                        "The target is on the floor, where any step hides it. Move this node up to chest height.",
                    ),
                    (
                        self.interest.is_empty() && setup::has_sensor_of_other_faction(&self.node(), &self.faction),
                        "Its faction is not its sensor's, so its own side may attack it. Give both the same Faction.",
                    ),
                ])
            }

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
            fn set_faction(&mut self, faction: StringName) {
                self.faction = faction;
                self.changed();
            }

            #[func]
            fn set_visibility(&mut self, visibility: f64) {
                if report::accepts(&self.node(), "visibility", visibility, 0.0..=1.0) {
                    self.visibility = visibility;
                    self.changed();
                }
            }

            #[func]
            fn set_threat(&mut self, threat: f64) {
                if report::accepts(&self.node(), "threat", threat, 0.0..=HUGE) {
                    self.threat = threat;
                    self.changed();
                }
            }

            #[func]
            fn set_extra_points(&mut self, points: $points) {
                if !points.as_slice().iter().all(|point| point.is_finite()) {
                    return report::error(report::node_name(&self.node()), "extra_points must all be finite.");
                }
                self.extra_points = points;
                self.changed();
            }

            #[func]
            fn set_interest(&mut self, interest: StringName) {
                self.interest = interest;
                self.changed();
            }
        }

        impl $class {
            fn node(&self) -> Gd<Node> {
                self.to_gd().upcast()
            }

            fn changed(&mut self) {
                if self.part.is_some() && threads::defers(self, Self::changed) {
                    return;
                }
                self.base_mut().update_configuration_warnings();
                let Some(part) = self.part else { return };
                if !self.enabled || spatial::is_disabled(&self.node()) {
                    return with_world(|world| world.systems.senses.remove_target(part.id));
                }
                let setup = TargetSetup {
                    space: part.space,
                    node: part.parent,
                    solid: spatial::solid_around(&self.node()).map_or(part.parent, |solid| id_of(&solid)),
                    faction: name_of(&self.faction),
                    visibility: self.visibility as f32,
                    threat: self.threat as f32,
                    interest: name_of(&self.interest),
                    extra_points: self.extra_points.as_slice().iter().map(|point| point.to_local()).collect(),
                };
                with_world(|world| world.systems.senses.set_target(part.id, setup));
            }
        }
    };
}

target! {
    /// Makes its parent perceivable, at this node's position. Put it at chest height.
    ///
    /// Wherever Wits takes or gives a target, it is that parent. A target that leaves the scene tree, or whose process
    /// mode is disabled, is forgotten by everybody.
    WitsTarget: Node3D, INode3D, Node3DNotification, PackedVector3Array;
}

target! {
    /// Makes its parent perceivable to `WitsSensor2D` nodes, at this node's position. It works as `WitsTarget` does.
    WitsTarget2D: Node2D, INode2D, CanvasItemNotification, PackedVector2Array;
}
