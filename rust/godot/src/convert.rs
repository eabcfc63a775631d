//! Conversions between the engine's types and core's.

use std::sync::OnceLock;

use glam::Vec3;
use godot::prelude::*;

pub use crate::direct::{id_of, object_of};
use crate::{report, settings};

/// The 2D scale, read once from the project settings. The first call also registers the setting.
pub fn pixels_per_metre() -> f32 {
    const SETTING: &str = "wits/2d/pixels_per_metre";
    const DEFAULT: f32 = 32.0;
    static VALUE: OnceLock<f32> = OnceLock::new();
    *VALUE.get_or_init(|| match settings::define(SETTING, DEFAULT, "1,512,0.01,or_greater,suffix:px") {
        pixels if pixels > 0.0 && pixels.is_finite() => pixels,
        pixels => {
            report::error("project.godot", format_args!("{SETTING} cannot be {pixels}. Give it a number above 0."));
            DEFAULT
        }
    })
}

/// Pixels (x, y) become metres (x, 0, y).
pub fn to_core_2d(vector: Vector2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y) / pixels_per_metre()
}

pub fn to_godot_2d(vector: Vec3) -> Vector2 {
    Vector2::new(vector.x, vector.z) * pixels_per_metre()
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
