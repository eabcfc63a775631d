//! The marker nodes that a designer puts in a level: cover points, no-cover zones and usable places.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::base::ids::{NodeId, SpaceId};
use wits_core::locomotion::is_place;
use wits_core::tactics::cover::{Marker, NoCoverZone};
use wits_core::tactics::{Mark, Place};

use super::forward_of;
use crate::convert::{id_of, object_of};
use crate::dimension::Point;
use crate::runtime::{threads, view, with_world};
use crate::spatial::SpatialNode;
use crate::{report, spaces};

/// Declares a marker class. While in the scene tree, it sends its `mark` to core whenever it moves or changes.
macro_rules! marking {
    (
        $(#[doc = $doc:tt])*
        $class:ident: $base:ident, $interface:ident, $notification:ident;
        $(#[doc = $enabled_doc:tt])*
        { $($fields:tt)* }
        { $($methods:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(base = $base, init, tool)]
        pub struct $class {
            $(#[doc = $enabled_doc])*
            #[var(get = is_enabled, set)]
            #[export]
            #[init(val = true)]
            enabled: bool,
            $($fields)*
            space: Option<SpaceId>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                if what == $notification::ENTER_TREE {
                    self.space = spaces::space_of(self.base().upcast_ref());
                    self.to_gd().upcast::<$base>().set_notify_transform(true);
                    self.changed();
                } else if what == $notification::TRANSFORM_CHANGED {
                    self.changed();
                } else if what == $notification::EXIT_TREE {
                    tell(self.space.take(), id_of(&self.to_gd()), None);
                }
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn is_enabled(&self) -> bool {
                self.enabled
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                self.enabled = enabled;
                self.changed();
            }

            $($methods)*
        }

        impl $class {
            fn changed(&self) {
                if self.space.is_some() && !threads::defers(self, |node| node.changed()) {
                    let node = SpatialNode::of(&self.to_gd().upcast()).filter(|node| is_place(node.position()));
                    tell(self.space, id_of(&self.to_gd()), node.and_then(|node| self.mark(&node)));
                }
            }
        }
    };
}

fn tell(space: Option<SpaceId>, node: NodeId, mark: Option<Mark>) {
    if let Some(space) = space {
        with_world(|world| world.systems.tactics.set_mark(space, node, mark));
    }
}

macro_rules! cover_point {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $interface:ident, $notification:ident) => {
        marking! {
            $(#[doc = $doc])*
            $class: $base, $interface, $notification;
            /// Off, it is no cover. An agent that is there stays for as long as it is hidden.
            {
                /// Whether it hides one who stands. Behind low cover an agent crouches, and peeks by standing up.
                #[var(get = is_high, set)]
                #[export]
                #[init(val = true)]
                high: bool,
            }
            {
                #[func]
                fn is_high(&self) -> bool {
                    self.high
                }

                #[func]
                fn set_high(&mut self, high: bool) {
                    self.high = high;
                    self.changed();
                }
            }
        }

        impl $class {
            fn mark(&self, node: &SpatialNode) -> Option<Mark> {
                let marker = Marker { position: node.position(), facing: forward_of(node), high: self.high };
                self.enabled.then_some(Mark::Cover(marker))
            }
        }
    };
}

cover_point! {
    /// Adds a cover point where none is generated, such as behind a prop that is not in the navigation bake.
    ///
    /// Put it on the ground where an agent stands, within 2 m of the mesh, with its −Z towards the obstacle. It
    /// replaces the generated points beside it. Rays still decide whether it hides an agent.
    WitsCoverPoint: Node3D, INode3D, Node3DNotification
}

cover_point! {
    /// A cover point for 2D agents, with its +X towards the obstacle. It works as `WitsCoverPoint` does.
    WitsCoverPoint2D: Node2D, INode2D, CanvasItemNotification
}

macro_rules! no_cover {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $interface:ident, $notification:ident, $vector:ident, $size:tt) => {
        marking! {
            $(#[doc = $doc])*
            $class: $base, $interface, $notification;
            /// Off, it forbids nothing.
            {
                /// The box's whole extent along each of this node's axes. The node's scale counts too.
                #[var(set)]
                #[export]
                #[init(val = $vector::splat($size))]
                size: $vector,
            }
            {
                #[func]
                fn set_size(&mut self, size: $vector) {
                    if size.is_finite() && size == size.abs() {
                        self.size = size;
                        self.changed();
                    } else {
                        let name = report::node_name(self.base().upcast_ref());
                        report::error(name, format_args!("size cannot be {size}. Give it finite lengths from 0 up."));
                    }
                }
            }
        }

        impl $class {
            fn mark(&self, node: &SpatialNode) -> Option<Mark> {
                self.enabled.then(|| Mark::NoCoverZone(NoCoverZone { pose: node.pose(), size: self.size.to_size() }))
            }
        }
    };
}

no_cover! {
    /// A box, centered on this node, in which no cover is generated: round an explosive barrel, or in a doorway.
    ///
    /// A `WitsCoverPoint` inside it still counts.
    WitsNoCoverZone: Node3D, INode3D, Node3DNotification, Vector3, 4.0
}

no_cover! {
    /// A rectangle, sized in pixels, in which no cover is generated. It works as `WitsNoCoverZone` does.
    WitsNoCoverZone2D: Node2D, INode2D, CanvasItemNotification, Vector2, 128.0
}

macro_rules! place {
    ($(#[doc = $doc:tt])* $class:ident: $base:ident, $interface:ident, $notification:ident) => {
        marking! {
            $(#[doc = $doc])*
            $class: $base, $interface, $notification;
            /// Off, nobody comes. One who is using it already may finish.
            {
                /// What it is, such as `&"alarm"`. A `use_place` task asks for places by this.
                #[var(set)]
                #[export]
                kind: StringName,
                /// The only body that may use it. That body then uses no other place of the kind but its own.
                #[var(get, set)]
                #[export]
                belongs_to: PhantomVar<Option<Gd<Node>>>,
                given_to: NodeId,
            }
            {
                /// An agent has arrived, and starts to use it.
                #[signal]
                fn use_started(body: Option<Gd<Node>>);

                /// It follows each `use_started`. `completed` is false if the agent failed or was interrupted. `body`
                /// is `null` if it was freed.
                #[signal]
                fn use_ended(body: Option<Gd<Node>>, completed: bool);

                /// The body that is using it or is on its way, or `null`.
                #[func]
                fn get_user(&self) -> Option<Gd<Node>> {
                    let (space, node) = (self.space?, id_of(&self.to_gd()));
                    object_of(view(|world| world.user_of(space, node))?)
                }

                /// The body that it `belongs_to`, or else the one whose `use_place` has kept it, or `null`.
                #[func]
                fn get_keeper(&self) -> Option<Gd<Node>> {
                    self.get_belongs_to().or_else(|| object_of(view(|world| world.keeper_of(id_of(&self.to_gd())))?))
                }

                #[func]
                fn get_belongs_to(&self) -> Option<Gd<Node>> {
                    object_of(self.given_to)
                }

                #[func]
                fn set_belongs_to(&mut self, body: Option<Gd<Node>>) {
                    self.given_to = body.as_ref().map_or(NodeId::NONE, id_of);
                    self.changed();
                }

                #[func]
                fn set_kind(&mut self, kind: StringName) {
                    self.kind = kind;
                    self.changed();
                }
            }
        }

        impl $class {
            fn mark(&self, node: &SpatialNode) -> Option<Mark> {
                let (position, forward) = (node.position(), forward_of(node));
                Some(Mark::Place(Place { kind: self.kind.to_string(), position, forward, enabled: self.enabled, belongs_to: self.given_to }))
            }
        }
    };
}

place! {
    /// Something that one agent at a time can use: an alarm, a door, a turret.
    ///
    /// Put it where its user stands, with its −Z the way that the user faces. A `use_place` task finds it, reserves it,
    /// walks there and runs its child.
    WitsPlace: Node3D, INode3D, Node3DNotification
}

place! {
    /// A place for 2D agents, whose user faces its +X. It works as `WitsPlace` does.
    WitsPlace2D: Node2D, INode2D, CanvasItemNotification
}
