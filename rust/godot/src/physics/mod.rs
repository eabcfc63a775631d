//! Rays through the engine's physics.

mod caster;
mod walls;

use godot::prelude::*;
use wits_core::base::ids::{NodeId, SpaceId};
use wits_core::base::physics::{Hit, Physics, Ray};

use self::caster::Caster;
pub use self::caster::{add_ray_node, close_space, forget_checks};
pub use self::walls::wall_layers;
use crate::convert::{id_of, object_of};
use crate::direct::{ancestor_among, is_alive};

/// How many colliders of ignored bodies a ray may pass through. After that, the next one counts as a hit.
const MOST_COLLIDERS_PASSED: usize = 16;

/// Core's `Physics` for one space, 3D or 2D. It costs nothing until its first ray, and runs no script.
///
/// Use it only in the physics tick: with physics on its own thread there are no colliders to ask at any other time.
pub struct Rays {
    space: SpaceId,
    caster: Option<Box<Caster>>,
    /// A cache of the last ignored body and its RID.
    known: (NodeId, Option<Rid>),
}

impl Rays {
    pub fn new(space: SpaceId) -> Self {
        Self { space, caster: None, known: (NodeId::NONE, None) }
    }

    pub fn caster(&mut self) -> Option<&mut Caster> {
        if self.caster.is_none() {
            self.caster = Caster::take(self.space);
        }
        self.caster.as_deref_mut()
    }

    /// Casts the ray, again past each ignored collider. On a hit, returns the caster, which holds the hit's details.
    fn first_hit(&mut self, ray: &Ray) -> Option<&Caster> {
        if !(ray.from.is_finite() && ray.to.is_finite()) || ray.from == ray.to {
            return None;
        }
        // Exclude only the body at the ray's end up front. The ray usually starts inside the other, and so misses it.
        let body = if ray.ignore[1].is_some() { ray.ignore[1] } else { ray.ignore[0] };
        if self.known.0 != body {
            self.known = (body, self.caster()?.rid_of(body));
        }
        let mut excluded = [self.known.1.unwrap_or(Rid::Invalid); 1 + MOST_COLLIDERS_PASSED];
        let mut count = usize::from(self.known.1.is_some());
        let caster = self.caster()?;
        while caster.cast(ray.from, ray.to, ray.mask, &excluded[..count]) {
            if count == excluded.len() || ray.ignore == [NodeId::NONE; 2] || !is_ignored(caster.collider(), ray.ignore)
            {
                return Some(caster);
            }
            excluded[count] = caster.rid()?;
            count += 1;
        }
        None
    }
}

impl Drop for Rays {
    fn drop(&mut self) {
        if let Some(caster) = self.caster.take() {
            caster.put_back();
        }
    }
}

impl Physics for Rays {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        let caster = self.first_hit(ray)?;
        let [position, normal] = caster.point_and_normal(ray.from.y)?;
        Some(Hit { position, normal, collider: caster.collider() })
    }

    fn is_clear(&mut self, ray: &Ray) -> bool {
        self.first_hit(ray).is_none()
    }
}

/// Whether `collider` is one of `bodies`, or a descendant of one, such as a hitbox. A body that is the current scene,
/// or an ancestor of the other body, is taken for the level, and its descendants still block the ray.
fn is_ignored(collider: NodeId, bodies: [NodeId; 2]) -> bool {
    let is_level = |body: NodeId| {
        object_of::<Node>(body).is_none_or(|body| {
            bodies.into_iter().filter_map(object_of::<Node>).any(|other| body.is_ancestor_of(&other))
                || body.get_tree_or_null().and_then(|tree| tree.get_current_scene()).as_ref().map(id_of)
                    == Some(id_of(&body))
        })
    };
    if bodies.contains(&collider) {
        return is_alive(collider);
    }
    let mut node = collider;
    while let Some(body) = ancestor_among(node, &bodies) {
        if !is_level(body) {
            return true;
        }
        node = body;
    }
    false
}
