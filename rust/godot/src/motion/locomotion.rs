//! `WitsLocomotion`, the resource that says how a body gets about.

use godot::classes::VehicleBody3D;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use wits_core::base::ids::NodeId;
use wits_core::locomotion::{Abilities, Kind};

use super::character::Character;
use crate::convert::{id_of, object_of};
use crate::dimension::Dimension;
use crate::report;

const KINDS: [Kind; 4] = [Kind::Walk, Kind::Fly, Kind::Drive, Kind::Platform];
/// No length is greater, in meters. The search for jumps grows with the square of their reach.
const LONGEST_JUMP: f64 = 100.0;
const LONGEST: f64 = 1000.0;
/// An acceleration of this many meters a second squared is as good as none.
const AT_ONCE: f32 = 1e7;

/// Declares the class. Each number has its kinds, its hint, its default and its highest value.
macro_rules! locomotion {
    ($($(#[doc = $doc:tt])* $name:ident, $setter:ident: $kind:expr, $hint:tt, $default:expr, $most:expr;)*) => {
        /// How a body gets about: on foot with jumps, through the air, on wheels, or across a platformer's ledges.
        ///
        /// Give one to `AIBrain.locomotion`. Every task and preset works with every kind, and agents may share one.
        ///
        /// ```gdscript
        /// var legs := WitsLocomotion.new()
        /// legs.jump_height = 1.5
        /// legs.jump_distance = 3.0
        /// legs.drop_height = 4.0
        /// $AIBrain.locomotion = legs
        /// ```
        #[derive(GodotClass)]
        #[class(base = Resource, init, tool)]
        pub struct WitsLocomotion {
            /// The inspector shows only the properties of this kind.
            #[export(enum = (Walk, Fly, Drive, Platform))]
            #[var(set)]
            kind: i64,
            $(
                $(#[doc = $doc])*
                #[export(range = $hint)]
                #[var(set)]
                #[init(val = $default)]
                $name: f64,
            )*
            base: Base<Resource>,
        }

        #[godot_api]
        impl WitsLocomotion {
            /// Along the navigation mesh, turning on the spot. It can jump and drop.
            #[constant]
            const KIND_WALK: i64 = 0;
            /// Through free space, with no navigation mesh.
            #[constant]
            const KIND_FLY: i64 = 1;
            /// Along the navigation mesh, in arcs: a car, a horse or a boat.
            #[constant]
            const KIND_DRIVE: i64 = 2;
            /// In a 2D level that is seen from the side: along its colliders, under gravity, with no navigation mesh.
            #[constant]
            const KIND_PLATFORM: i64 = 3;

            #[func]
            fn set_kind(&mut self, kind: i64) {
                if self.accepts("kind", kind as f64, Self::KIND_PLATFORM as f64) {
                    self.kind = kind;
                    self.base_mut().notify_property_list_changed();
                    self.base_mut().emit_changed();
                }
            }

            $(
                #[func]
                fn $setter(&mut self, value: f64) {
                    if self.accepts(stringify!($name), value, $most) {
                        self.$name = value;
                        self.base_mut().emit_changed();
                    }
                }
            )*
        }

        /// The kinds that each property is for.
        const OWNERS: &[(&str, &[Kind])] = &[$((stringify!($name), &$kind)),*];
    };
}

locomotion! {
    /// How fast it gains and loses speed. `INF` is at once. At 0 a walker or a flyer reaches any speed in a fifth of a
    /// second, and a vehicle takes 5 m/s².
    acceleration, set_acceleration: KINDS, (0.0, 100.0, 0.1, or_greater, suffix = "m/s²"), 0.0, f64::INFINITY;
    /// The highest step that it walks up. It always takes those that the mesh was baked for.
    step_height, set_step_height: [Kind::Walk], (0.0, 2.0, 0.01, or_greater, suffix = "m"), 0.4, LONGEST_JUMP;
    /// The highest ledge or wall that it jumps onto or over.
    jump_height, set_jump_height: [Kind::Walk, Kind::Platform], (0.0, 10.0, 0.01, or_greater, suffix = "m"), 0.0, LONGEST_JUMP;
    /// The widest gap that it jumps across.
    jump_distance, set_jump_distance: [Kind::Walk, Kind::Platform], (0.0, 20.0, 0.01, or_greater, suffix = "m"), 0.0, LONGEST_JUMP;
    /// The furthest that it drops by choice.
    drop_height, set_drop_height: [Kind::Walk, Kind::Platform], (0.0, 20.0, 0.01, or_greater, suffix = "m"), 0.0, LONGEST_JUMP;
    /// How far above the ground its origin keeps, when its goal is on the ground.
    hover_height, set_hover_height: [Kind::Fly], (0.0, 20.0, 0.01, or_greater, suffix = "m"), 2.0, LONGEST;
    /// The furthest that it rolls into a turn.
    bank_angle, set_bank_angle: [Kind::Fly], (0.0, 90.0, 1.0, suffix = "°"), 0.0, 90.0;
    /// The radius of its tightest circle.
    turn_radius, set_turn_radius: [Kind::Drive], (0.0, 30.0, 0.01, or_greater, suffix = "m"), 4.0, LONGEST;
    /// Its top speed backwards. At 0 it cannot reverse.
    reverse_speed, set_reverse_speed: [Kind::Drive], (0.0, 20.0, 0.01, or_greater, suffix = "m/s"), 2.0, LONGEST;
}

impl WitsLocomotion {
    fn accepts(&self, property: &str, value: f64, most: f64) -> bool {
        let accepted = (0.0..=most).contains(&value);
        if !accepted {
            let path = self.base().get_path();
            let subject = if path.is_empty() { "a WitsLocomotion".into() } else { path.to_string() };
            report::error(subject, format_args!("{property} cannot be {value}. Give it a number from 0 to {most}."));
        }
        accepted
    }

    fn abilities(&self) -> Abilities {
        let kind = KINDS[self.kind as usize];
        Abilities {
            kind,
            acceleration: (self.acceleration > 0.0).then_some((self.acceleration as f32).min(AT_ONCE)),
            step_height: if kind == Kind::Walk { self.step_height as f32 } else { Abilities::WALKER.step_height },
            jump_height: self.jump_height as f32,
            jump_distance: self.jump_distance as f32,
            drop_height: self.drop_height as f32,
            hover_height: self.hover_height as f32,
            bank: self.bank_angle.to_radians() as f32,
            turn_radius: self.turn_radius as f32,
            reverse_speed: self.reverse_speed as f32,
        }
    }
}

#[godot_api]
impl IResource for WitsLocomotion {
    /// Another kind's values are hidden but still saved, so that trying a kind loses nothing.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_hidden = |&(name, kinds): &(&str, &[Kind])| {
            property.property_name == name && !kinds.contains(&KINDS[self.kind as usize])
        };
        if OWNERS.iter().any(is_hidden) {
            property.usage = PropertyUsageFlags::STORAGE;
        }
    }
}

/// A brain's choice of how its body gets about.
#[derive(Clone, Default)]
pub struct LocomotionChoice {
    pub resource: Option<Gd<WitsLocomotion>>,
    /// The `Area3D` that a flyer stays in.
    pub flight_area: NodeId,
}

impl LocomotionChoice {
    pub fn is_for_platforms(&self) -> bool {
        self.resource.as_ref().is_some_and(|resource| resource.bind().kind == WitsLocomotion::KIND_PLATFORM)
    }

    /// With no resource, the body's own class and settings decide.
    pub fn abilities(&self, body: &Gd<Node>) -> Abilities {
        match &self.resource {
            // A 3D body has no side view, so it walks and jumps on the mesh.
            Some(resource) => match resource.bind().abilities() {
                own if own.kind == Kind::Platform && Dimension::of(id_of(body)) == Dimension::Spatial => {
                    Abilities { kind: Kind::Walk, ..own }
                }
                own => own,
            },
            None if object_of::<VehicleBody3D>(id_of(body)).is_some() => Abilities::CAR,
            None if Character::of(body).is_some_and(|it| it.flies()) => Abilities::FLYER,
            None => Abilities::WALKER,
        }
    }
}
