//! Raycasts against the level's colliders.

use glam::Vec3;

use super::ids::NodeId;

/// A segment to test against colliders. A convex collider that holds its start is not hit.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub from: Vec3,
    pub to: Vec3,
    /// The collision layers that stop it.
    pub mask: u32,
    /// Bodies that it passes through, with the colliders under them. [`NodeId::NONE`] is no body.
    pub ignore: [NodeId; 2],
}

impl Ray {
    pub fn new(from: Vec3, to: Vec3, mask: u32) -> Self {
        Self { from, to, mask, ignore: [NodeId::NONE; 2] }
    }

    pub fn ignoring(self, first: NodeId, second: NodeId) -> Self {
        Self { ignore: [first, second], ..self }
    }
}

/// Where a [`Ray`] hit a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub position: Vec3,
    pub normal: Vec3,
    pub collider: NodeId,
}

/// The colliders of one space. Whoever casts a ray charges the budget for it.
pub trait Physics {
    /// The first thing in the ray's way.
    fn cast(&mut self, ray: &Ray) -> Option<Hit>;

    /// Whether nothing is in the ray's way. It may be cheaper than [`Physics::cast`].
    fn is_clear(&mut self, ray: &Ray) -> bool {
        self.cast(ray).is_none()
    }
}

/// An axis-aligned box in [`Boxes`].
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    pub centre: Vec3,
    pub size: Vec3,
    pub layers: u32,
    pub node: NodeId,
}

/// A level made of boxes, for scenarios that run without the engine.
#[derive(Clone, Debug, Default)]
pub struct Boxes {
    pub solids: Vec<Solid>,
}

impl Boxes {
    /// Adds a box on layer 1 that belongs to no node.
    pub fn add(&mut self, centre: Vec3, size: Vec3) -> &mut Solid {
        let index = self.solids.len();
        self.solids.push(Solid { centre, size, layers: 1, node: NodeId::NONE });
        &mut self.solids[index]
    }
}

impl Physics for Boxes {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        let step = ray.to - ray.from;
        let stops = |solid: &&Solid| {
            solid.layers & ray.mask != 0 && !(solid.node.is_some() && ray.ignore.contains(&solid.node))
        };
        let entries = self.solids.iter().filter(stops).filter_map(|solid| {
            let (fraction, normal) = enter_box(ray.from - solid.centre, step, solid.size / 2.0)?;
            (fraction >= 0.0).then_some((fraction, normal, solid.node))
        });
        let (fraction, normal, collider) = entries.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit { position: ray.from + step * fraction, normal, collider })
    }
}

/// If a segment touches a box around the origin: the fraction of `step` at which it enters (negative when it starts
/// inside), and the normal there.
pub(crate) fn enter_box(from: Vec3, step: Vec3, half_size: Vec3) -> Option<(f32, Vec3)> {
    let (mut enter, mut leave, mut normal) = (f32::NEG_INFINITY, 1.0_f32, Vec3::ZERO);
    for axis in 0..3 {
        if step[axis] == 0.0 {
            if from[axis].abs() > half_size[axis] {
                return None;
            }
            continue;
        }
        let side = step[axis].signum();
        let near = (-side * half_size[axis] - from[axis]) / step[axis];
        if near > enter {
            (enter, normal) = (near, Vec3::AXES[axis] * -side);
        }
        leave = leave.min((side * half_size[axis] - from[axis]) / step[axis]);
    }
    (enter <= leave && leave >= 0.0).then_some((enter, normal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_stops_at_the_first_box_that_it_does_not_ignore_or_start_in() {
        let mut boxes = Boxes::default();
        boxes.add(Vec3::ZERO, Vec3::ONE);
        boxes.add(Vec3::X * 8.0, Vec3::ONE);
        boxes.add(Vec3::X * 4.0, Vec3::ONE).node = NodeId(7);
        let ray = Ray::new(Vec3::ZERO, Vec3::X * 10.0, 1);
        assert_eq!(boxes.cast(&ray), Some(Hit { position: Vec3::X * 3.5, normal: -Vec3::X, collider: NodeId(7) }));
        assert_eq!(boxes.cast(&ray.ignoring(NodeId(7), NodeId::NONE)).unwrap().position.x, 7.5);
        assert!(boxes.is_clear(&Ray { mask: 2, ..ray }));
        assert!(boxes.is_clear(&Ray { to: Vec3::X * 3.0, ..ray }));
    }
}
