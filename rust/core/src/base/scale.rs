//! How pixels stand to meters in a 2D game.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The pixels in a meter, across the screen and down it. The two differ on an isometric map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub Vec2);

impl Default for Scale {
    fn default() -> Self {
        Self(Vec2::splat(32.0))
    }
}

impl Scale {
    /// The pixel (x, y) is on the ground at (x, 0, y).
    #[inline]
    pub fn to_metres(self, pixels: Vec2) -> Vec3 {
        Vec3::new(pixels.x / self.0.x, 0.0, pixels.y / self.0.y)
    }

    #[inline]
    pub fn to_pixels(self, metres: Vec3) -> Vec2 {
        metres.xz() * self.0
    }

    /// How long a length down the screen looks, beside the same length across it.
    #[inline]
    pub fn foreshortening(self) -> f32 {
        self.0.y / self.0.x
    }
}
