//! Conversions between the engine's types and core's.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Vec2, Vec3};
use godot::prelude::*;
use wits_core::base::scale::Scale;

pub use crate::direct::{id_of, object_of};
use crate::{report, settings};

/// The bits of the two parts of [`scale`].
static SCALE: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];

/// Registers the project settings of the 2D scale, and reads them.
pub fn read_scale() {
    let positive = |name: &str, default: f32, range: &str| match settings::define(name, default, range) {
        number if number > 0.0 && number.is_finite() => number,
        number => {
            report::error("project.godot", format_args!("{name} cannot be {number}. Give it a number above 0."));
            default
        }
    };
    let across = positive("wits/2d/pixels_per_metre", Scale::default().0.x, "1,512,0.01,or_greater,suffix:px");
    let down = across * positive("wits/2d/vertical_scale", 1.0, "0.1,1,0.001,or_greater");
    SCALE.iter().zip([across, down]).for_each(|(bits, part)| bits.store(part.to_bits(), Ordering::Relaxed));
}

#[inline]
pub fn scale() -> Scale {
    Scale(SCALE.each_ref().map(|bits| f32::from_bits(bits.load(Ordering::Relaxed))).into())
}

/// Across the screen, which is how single lengths are measured.
#[inline]
pub fn pixels_per_metre() -> f32 {
    scale().0.x
}

pub fn to_core_2d(vector: Vector2) -> Vec3 {
    scale().to_metres(Vec2::new(vector.x, vector.y))
}

pub fn to_godot_2d(vector: Vec3) -> Vector2 {
    Vector2::from_array(scale().to_pixels(vector).into())
}

pub fn to_core(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn to_godot(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

/// A physics layer mask from a script's integer. As in the engine, the low 32 bits count, so −1 is every layer.
pub fn to_layers(mask: i64) -> u32 {
    mask as u32
}

/// Unlike `orthonormalized`, it takes a basis of any scale, such as a rig's in centimeters.
pub fn unscaled(basis: Basis) -> Basis {
    let [a, b, c] = [basis.col_a(), basis.col_b(), basis.col_c()].map(Vector3::normalized_or_zero);
    Basis::from_cols(a, b, c)
}
