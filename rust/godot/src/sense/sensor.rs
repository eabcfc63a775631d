//! `PerceptionSensor` and its 2D twin, the nodes that see and hear.

use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;
use wits_core::perception::{Level, Tuning};

use super::sensor_link::{Properties, SensorLink};
use super::settings::with_sensor_settings;
use super::{HUGE, setup};
use crate::convert::{id_of, to_layers};
use crate::dimension::Point;
use crate::grid::WitsGrid;
use crate::report;
use crate::runtime::threads;

/// Widens one of core's `f32` defaults without rounding noise: 0.3, not 0.30000001.
fn as_written(default: f32) -> f64 {
    (f64::from(default) * 1e4).round() / 1e4
}

macro_rules! sensor {
    (
        $(#[doc = $doc:tt])*
        $class:ident: $base:ident, $interface:ident, $notification:ident, $vector:ident, $layers:ident;
        $($(#[$($attribute:tt)*])* $number:ident: $type:ident, $setter:ident, $most:expr
            $(, $(#[doc = $_profile_doc:tt])* profile: $_stat:ident)?;)*
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(base = $base, init, tool)]
        pub struct $class {
            /// Off, it senses nothing, and what it knew fades as usual.
            #[var(get = is_enabled, set)]
            #[export]
            #[init(val = true)]
            enabled: bool,
            /// Whose side it is on. Other factions are hostile, unless `Wits.set_relation` says otherwise.
            #[var(set)]
            #[export]
            #[init(val = "enemy".into())]
            faction: StringName,
            /// The physics layers that block sight and muffle noise. Its own body and the target's never do.
            #[var(set)]
            #[export($layers)]
            #[init(val = 1)]
            occlusion_mask: i64,
            /// With a grid, its solid cells block sight and muffle noise in place of colliders, as in
            /// `WitsGrid.get_visible_cells`.
            #[var(set)]
            #[export]
            grid: Option<Gd<WitsGrid>>,
            $(
                $(#[$($attribute)*])*
                #[var(set = $setter)]
                #[init(val = as_written(Tuning::DEFAULT.$number) as _)]
                $number: $type,
            )*
            link: SensorLink,
            base: Base<$base>,
        }

        #[godot_api]
        impl $interface for $class {
            // A notification, because a script that extends the class can override `_enter_tree`.
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::ENTER_TREE => {
                        setup::warn_again_when_moved(&self.node());
                        self.link = SensorLink::enter(&self.node(), &self.properties());
                    }
                    $notification::EXIT_TREE if self.link.is_in_world() => {
                        let link = std::mem::take(&mut self.link);
                        crate::exits::once_out(&self.node(), move || link.leave());
                    }
                    $notification::PAUSED
                    | $notification::UNPAUSED
                    | $notification::DISABLED
                    | $notification::ENABLED
                    | $notification::LOCAL_TRANSFORM_CHANGED => self.changed(),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_warnings()
            }
        }

        #[godot_api]
        impl $class {
            /// The meter has not reached 20, or has fallen below 10.
            #[constant]
            const LEVEL_UNAWARE: i64 = Level::Unaware as i64;
            /// From 20, until the meter falls below 10.
            #[constant]
            const LEVEL_SUSPICIOUS: i64 = Level::Suspicious as i64;
            /// From 50, until the meter falls below 40.
            #[constant]
            const LEVEL_ALERTED: i64 = Level::Alerted as i64;
            /// From 80, until the meter falls below 70.
            #[constant]
            const LEVEL_HOSTILE: i64 = Level::Hostile as i64;

            /// A hostile or neutral target has been in view for the reaction time.
            #[signal]
            fn seen(target: Option<Gd<Node>>);

            /// A seen target is out of sight, disabled or gone. `target` is null if it was freed.
            #[signal]
            fn lost(target: Option<Gd<Node>>);

            /// A noise reached it. `position` is rough if the noise was faint, and `source` may be null.
            #[signal]
            fn heard(position: $vector, source: Option<Gd<Node>>);

            /// It saw a thing whose `WitsTarget` has an `interest`. This happens once for each thing.
            #[signal]
            fn noticed(thing: Option<Gd<Node>>, interest: StringName);

            /// Its awareness of `target` reached another of the `LEVEL_` constants. `target` is null if it was freed.
            #[signal]
            fn level_changed(target: Option<Gd<Node>>, level: i64);

            /// A known target is known no more. `target` is null if it was freed.
            #[signal]
            fn forgot(target: Option<Gd<Node>>);

            /// True from `seen` until `lost`.
            #[func]
            fn can_see(&self, node: Option<Gd<Node>>) -> bool {
                self.link.contact(node).is_some_and(|contact| contact.visible)
            }

            /// The meter for `node`, from 0 to 100. With null, the highest for any target.
            #[func]
            fn get_awareness(&self, node: Option<Gd<Node>>) -> f32 {
                self.link.awareness(node).0
            }

            /// One of the `LEVEL_` constants for `node`. With null, the highest for any target.
            #[func]
            fn get_level(&self, node: Option<Gd<Node>>) -> i64 {
                self.link.awareness(node).1 as i64
            }

            /// Where `node` was last sensed, or an infinite vector when that is unknown.
            #[func]
            fn get_last_known_position(&self, node: Option<Gd<Node>>) -> $vector {
                self.link.contact(node).map_or($vector::INF, |contact| Point::from_metres(contact.position))
            }

            /// Every hostile or neutral target that has a last known position.
            #[func]
            fn get_known_targets(&self) -> Array<Gd<Node>> {
                self.link.known_targets()
            }

            /// For the overlays: the level direction in which it looks.
            #[func]
            fn _get_forward(&self) -> Variant {
                let forward = self.link.forward().unwrap_or_default().with_y(0.0).normalize_or_zero();
                crate::dimension::Dimension::of(id_of(&self.node())).direction(forward)
            }

            /// The hostile that is the greatest threat, or null.
            #[func]
            fn get_target(&self) -> Option<Gd<Node>> {
                self.link.target()
            }

            /// What it remembers of `node`: `position`, `velocity`, `sense`, `age`, `unseen_for` and `confidence`.
            /// Empty when the node is unknown.
            #[func]
            fn get_record(&self, node: Option<Gd<Node>>) -> VarDictionary {
                self.link.record(node, |point| $vector::from_metres(point).to_variant())
            }

            /// Tells it where `node` is now, and fills the meter. It learns nothing of where the node goes next.
            #[func(gd_self)]
            fn reveal(this: Gd<Self>, node: Option<Gd<Node>>) {
                if !threads::is_main_thread() {
                    return threads::defer_call(&this, "reveal", vslice![node]);
                }
                let link = this.bind().link;
                link.reveal(this.upcast_ref(), node);
            }

            /// For a sense of your own, such as smell: puts `node` at `position`, and adds `awareness` to its meter.
            /// `node` may be null. Trees read `sense` as `noise.kind` and `target.sense`.
            #[func(gd_self)]
            fn perceive(this: Gd<Self>, node: Option<Gd<Node>>, position: $vector, sense: StringName, awareness: f32) {
                if !threads::is_main_thread() {
                    return threads::defer_call(&this, "perceive", vslice![node, position, sense, awareness]);
                }
                let link = this.bind().link;
                link.perceive(this.upcast_ref(), node, position.to_metres(), &sense, awareness);
            }

            /// Drops all that it knows of `node`. A thing of interest can then be noticed again.
            #[func(gd_self)]
            fn forget(this: Gd<Self>, node: Option<Gd<Node>>) {
                if !threads::is_main_thread() {
                    return threads::defer_call(&this, "forget", vslice![node]);
                }
                let link = this.bind().link;
                link.forget(node);
            }

            /// What is wrong with its set-up, as the editor shows it.
            #[func]
            fn get_warnings(&self) -> PackedStringArray {
                let narrow = self.peripheral_field_of_view > 0.0 && self.peripheral_field_of_view <= self.field_of_view;
                setup::warnings([
                    (setup::has_wrong_dimension(&self.node()), setup::WRONG_DIMENSION),
                    (
                        setup::is_on_the_floor(&self.node()),
                        "The eyes are on the floor, where any step hides everything. Move this node up to eye height.",
                    ),
                    (
                        self.grid.is_none() && self.occlusion_mask == 0,
                        "It sees through every wall. Tick the walls' layers in Occlusion Mask.",
                    ),
                    (
                        self.grid.is_none() && setup::misses_walls(&self.node(), to_layers(self.occlusion_mask)),
                        "It sees through the walls that its body collides with. Tick their layers in Occlusion Mask.",
                    ),
                    (narrow, "The peripheral cone is no wider than Field Of View. Widen it, or set it to 0."),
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
            fn set_grid(&mut self, grid: Option<Gd<WitsGrid>>) {
                self.grid = grid;
                self.changed();
            }

            #[func]
            fn set_occlusion_mask(&mut self, mask: i64) {
                self.occlusion_mask = to_layers(mask).into();
                self.changed();
            }

            $(
                #[func]
                fn $setter(&mut self, value: $type) {
                    if report::accepts(&self.node(), stringify!($number), value as f64, 0.0..=$most) {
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

            fn properties(&self) -> Properties<'_> {
                let tuning = Tuning { $($number: self.$number as f32,)* };
                let Self { ref faction, occlusion_mask, enabled, .. } = *self;
                let grid = self.grid.as_ref().map(id_of).unwrap_or_default();
                Properties { faction, occlusion_mask: to_layers(occlusion_mask), grid, enabled, tuning }
            }

            fn changed(&mut self) {
                if self.link.is_in_world() && threads::defers(self, Self::changed) {
                    return;
                }
                self.link.update(&self.node(), &self.properties());
                self.base_mut().update_configuration_warnings();
            }
        }
    };
}

with_sensor_settings!(sensor! {
    /// The eyes and ears of a character or a camera. Put it at eye height: it looks along its −Z.
    ///
    /// It senses the parents of `WitsTarget` nodes, and noises. Under the body of an `AIBrain` it feeds that brain, and
    /// all the sensors of one body share one memory and emit the same signals. Without a brain it works alone.
    PerceptionSensor: Node3D, INode3D, Node3DNotification, Vector3, flags_3d_physics;
});

with_sensor_settings!(sensor! {
    /// The eyes and ears of a character or a camera in a 2D game. It looks along its +X.
    ///
    /// It works as `PerceptionSensor` does, and senses the parents of `WitsTarget2D` nodes. Positions are in pixels.
    /// Ranges are in meters: see the project setting `wits/2d/pixels_per_metre`.
    WitsSensor2D: Node2D, INode2D, CanvasItemNotification, Vector2, flags_2d_physics;
});
