//! Lets one piece of code serve 3D and 2D. The engine's classes for the two have the same methods, but no common base.

use glam::{Vec2, Vec3};
use godot::prelude::*;
use wits_core::base::ids::NodeId;

use crate::convert::{id_of, object_of, pixels_per_metre, scale, to_core, to_core_2d, to_godot, to_godot_2d};

/// Decides the type and the units of the vectors that a game gives and gets.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dimension {
    /// `Vector3`s, in meters.
    #[default]
    Spatial,
    /// `Vector2`s, in pixels.
    Flat,
}

impl Dimension {
    /// Anything but a `Node2D` counts as 3D.
    pub fn of(body: NodeId) -> Self {
        if object_of::<Node2D>(body).is_some() { Self::Flat } else { Self::Spatial }
    }

    pub fn pick<T>(self, spatial: T, flat: T) -> T {
        if self == Self::Spatial { spatial } else { flat }
    }

    /// The suffix of the engine's class names in this dimension.
    pub fn suffix(self) -> &'static str {
        self.pick("3D", "2D")
    }

    pub fn to_metres(self, length: f32) -> f32 {
        length / self.pick(1.0, pixels_per_metre())
    }

    /// The game's units in a meter, along the two axes of the ground.
    pub fn units(self) -> Vec2 {
        self.pick(Vec2::ONE, scale().0)
    }

    pub fn vector(self, vector: Vec3) -> Variant {
        match self {
            Self::Spatial => to_godot(vector).to_variant(),
            Self::Flat => to_godot_2d(vector).to_variant(),
        }
    }

    /// As [`Self::vector`], for a unit vector, which stays one.
    pub fn direction(self, direction: Vec3) -> Variant {
        match self {
            Self::Spatial => to_godot(direction).to_variant(),
            Self::Flat => to_godot_2d(direction).normalized_or_zero().to_variant(),
        }
    }

    pub fn packed(self, points: impl IntoIterator<Item = Vec3>) -> Variant {
        match self {
            Self::Spatial => points.into_iter().map(to_godot).collect::<PackedVector3Array>().to_variant(),
            Self::Flat => points.into_iter().map(to_godot_2d).collect::<PackedVector2Array>().to_variant(),
        }
    }

    /// `None` unless it is a vector of this dimension.
    pub fn read(self, vector: &Variant) -> Option<Vec3> {
        match self {
            Self::Spatial => vector.try_to_relaxed().ok().map(to_core),
            Self::Flat => vector.try_to_relaxed().ok().map(to_core_2d),
        }
    }
}

/// An object of a 3D class or of its 2D twin.
pub enum Twin<S: GodotClass, F: GodotClass> {
    Spatial(Gd<S>),
    Flat(Gd<F>),
}

/// Runs `$work` on the object in a [`Twin`], whichever class it has. The expression is compiled once for each.
macro_rules! either {
    ($twin:expr, |$object:pat_param| $work:expr) => {
        match $twin {
            $crate::dimension::Twin::Spatial($object) => $work,
            $crate::dimension::Twin::Flat($object) => $work,
        }
    };
}
pub(crate) use either;

impl<S: GodotClass, F: GodotClass> Clone for Twin<S, F> {
    fn clone(&self) -> Self {
        match self {
            Self::Spatial(object) => Self::Spatial(object.clone()),
            Self::Flat(object) => Self::Flat(object.clone()),
        }
    }
}

impl<S: GodotClass, F: GodotClass> Twin<S, F> {
    pub fn dimension(&self) -> Dimension {
        if matches!(self, Self::Spatial(_)) { Dimension::Spatial } else { Dimension::Flat }
    }

    /// `None` if it was freed, or is of neither class.
    pub fn with_id(id: NodeId) -> Option<Self> {
        object_of(id).map(Self::Spatial).or_else(|| object_of(id).map(Self::Flat))
    }
}

impl<S: Inherits<Node>, F: Inherits<Node>> Twin<S, F> {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        Self::with_id(id_of(node))
    }

    pub fn children_of(parent: &Gd<Node>) -> impl Iterator<Item = Self> {
        (0..parent.get_child_count()).filter_map(|index| Self::of(&parent.get_child(index)?))
    }

    pub fn node(&self) -> Gd<Node> {
        either!(self, |node| node.clone().upcast())
    }
}

/// `Vector3` or `Vector2`, with conversions to and from core's meters.
pub trait Point: Copy {
    fn from_metres(point: Vec3) -> Self;
    fn to_metres(self) -> Vec3;

    /// Converts an offset in a node's local space. In 2D, +X (ahead) becomes core's −Z.
    fn to_local(self) -> Vec3 {
        self.to_metres()
    }

    fn to_size(self) -> Vec3 {
        self.to_local()
    }
}

impl Point for Vector3 {
    fn from_metres(point: Vec3) -> Self {
        to_godot(point)
    }

    fn to_metres(self) -> Vec3 {
        to_core(self)
    }
}

impl Point for Vector2 {
    fn from_metres(point: Vec3) -> Self {
        to_godot_2d(point)
    }

    fn to_metres(self) -> Vec3 {
        to_core_2d(self)
    }

    fn to_local(self) -> Vec3 {
        Vec3::new(self.y, 0.0, -self.x) / pixels_per_metre()
    }

    /// A 2D box gets an arbitrary height of 1 m, since everything in 2D is on the ground.
    fn to_size(self) -> Vec3 {
        self.to_local().abs().with_y(1.0)
    }
}

/// The point, if `value` is a finite one.
pub fn point_of(value: &Variant) -> Option<Vec3> {
    let point = value.try_to_relaxed().map(to_core).or_else(|_| value.try_to_relaxed().map(to_core_2d));
    point.ok().filter(|point| point.is_finite())
}

/// A node's transform, as core would have it: in meters, with a 2D node's +X as −Z, which is ahead.
pub trait Placement {
    fn to_spatial(self) -> Transform3D;
}

impl Placement for Transform3D {
    fn to_spatial(self) -> Transform3D {
        self
    }
}

impl Placement for Transform2D {
    fn to_spatial(self) -> Transform3D {
        let [ahead, right] = [self.a, self.b].map(|axis| Vector3::new(axis.x, 0.0, axis.y / scale().foreshortening()));
        Transform3D::new(Basis::from_cols(right, Vector3::UP, -ahead), to_godot(to_core_2d(self.origin)))
    }
}

/// The reverse of [`Placement::to_spatial`].
pub fn to_flat(transform: &Transform3D) -> Transform2D {
    let [ahead, right] = [-transform.basis.col_c(), transform.basis.col_a()]
        .map(|axis| Vector2::new(axis.x, axis.z * scale().foreshortening()));
    Transform2D::from_cols(ahead, right, to_godot_2d(to_core(transform.origin)))
}
