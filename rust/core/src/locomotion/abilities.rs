//! How an agent gets about: the settings of a `WitsLocomotion`.

/// Each has a file in `kinds`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Walk,
    Fly,
    Drive,
    Platform,
}

/// Lengths are in meters. A kind reads only its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Abilities {
    pub kind: Kind,
    /// Meters a second squared. `None` is what suits the kind and its speed.
    pub acceleration: Option<f32>,
    /// The bake's climb counts if that is more.
    pub step_height: f32,
    pub jump_height: f32,
    pub jump_distance: f32,
    pub drop_height: f32,
    /// Of its origin.
    pub hover_height: f32,
    /// The furthest that it rolls into a turn, in radians.
    pub bank: f32,
    pub turn_radius: f32,
    /// Meters a second.
    pub reverse_speed: f32,
}

impl Default for Abilities {
    fn default() -> Self {
        Self::WALKER
    }
}

impl Abilities {
    pub const WALKER: Self = Self {
        kind: Kind::Walk,
        acceleration: None,
        step_height: 0.4,
        jump_height: 0.0,
        jump_distance: 0.0,
        drop_height: 0.0,
        hover_height: 0.0,
        bank: 0.0,
        turn_radius: 0.0,
        reverse_speed: 0.0,
    };
    /// It goes to the very point that it is sent to.
    pub const FLYER: Self = Self { kind: Kind::Fly, ..Self::WALKER };
    pub const CAR: Self = Self { kind: Kind::Drive, turn_radius: 6.0, reverse_speed: 3.0, ..Self::WALKER };

    pub fn jumps(&self) -> bool {
        self.kind == Kind::Walk && self.jump_height + self.jump_distance + self.drop_height > 0.0
    }
}

/// The fastest that a body may be `distance` meters before a corner, at which its direction turns by the angle of `cosine`.
#[inline]
pub(super) fn approach_speed(distance: f32, cosine: f32, acceleration: f32) -> f32 {
    /// About how many meters it may swing wide.
    const DRIFT: f32 = 0.3;
    (acceleration * (DRIFT / (1.0 - cosine).max(1e-3) + 2.0 * distance)).sqrt()
}
