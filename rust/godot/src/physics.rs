//! Rays through the engine's physics.

use std::cell::Cell;

use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use wits_core::ids::{NodeId, SpaceId};
use wits_core::physics::{Hit, Physics, Ray};

use crate::convert::{id_of, object_of, to_core, to_godot};
use crate::scheduler;

/// How many colliders of the ignored bodies one ray passes through before it counts as stopped.
const MOST_COLLIDERS_PASSED: usize = 16;

thread_local! {
    /// The query of the last [`Rays`] that was dropped.
    static SPARE: Cell<Option<Box<Query>>> = const { Cell::new(None) };
}

/// The colliders of one space. It costs nothing until its first ray, and runs no script.
///
/// Use it only in the physics tick: with physics on its own thread there are no colliders to ask at any other time.
pub struct Rays {
    space: SpaceId,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Option<Box<Query>>,
}

impl Rays {
    pub fn new(space: SpaceId) -> Self {
        Self { space, state: None, query: None }
    }

    /// The engine's record of the first hit that counts, and the keys to read it with.
    fn first_hit(&mut self, ray: &Ray) -> Option<(VarDictionary, &Keys)> {
        if !(ray.from.is_finite() && ray.to.is_finite()) || ray.from == ray.to {
            return None;
        }
        if self.state.is_none() {
            self.state = scheduler::world_of(self.space)?.get_direct_space_state();
        }
        let state = self.state.as_mut()?;
        let query = self.query.get_or_insert_with(|| SPARE.take().unwrap_or_else(|| Box::new(Query::new())));
        query.aim(ray);
        let mut passed = 0;
        loop {
            let hit = state.intersect_ray(&query.parameters);
            if hit.is_empty() {
                return None;
            }
            if passed == MOST_COLLIDERS_PASSED || !is_ignored(query.keys.collider_of(&hit), ray.ignore) {
                return Some((hit, &query.keys));
            }
            query.exclude_too(hit.get(&query.keys.rid)?.try_to().ok()?);
            passed += 1;
        }
    }
}

impl Drop for Rays {
    fn drop(&mut self) {
        if self.query.is_some() {
            SPARE.set(self.query.take());
        }
    }
}

impl Physics for Rays {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        let (hit, keys) = self.first_hit(ray)?;
        let vector = |key: &Variant| Some(to_core(hit.get(key)?.try_to().ok()?));
        Some(Hit { position: vector(&keys.position)?, normal: vector(&keys.normal)?, collider: keys.collider_of(&hit) })
    }

    fn is_clear(&mut self, ray: &Ray) -> bool {
        self.first_hit(ray).is_none()
    }
}

pub fn shut_down() {
    SPARE.take();
}

/// Whether `collider` is one of `bodies`, or a part of one, such as a hitbox. A node that holds the other body is a
/// level rather than a body, so what else it holds still counts.
fn is_ignored(collider: NodeId, bodies: [NodeId; 2]) -> bool {
    if !collider.is_some() || bodies == [NodeId::NONE; 2] {
        return false;
    }
    let holds = |outer: NodeId, inner: NodeId| {
        let both = object_of::<Node>(outer).and_then(|outer| Some((outer, object_of::<Node>(inner)?)));
        both.is_some_and(|(outer, inner)| outer.is_ancestor_of(&inner))
    };
    let owns = |body, other| body == collider || holds(body, collider) && !holds(body, other) && !is_level(body);
    owns(bodies[0], bodies[1]) || owns(bodies[1], bodies[0])
}

fn is_level(node: NodeId) -> bool {
    let scene = object_of::<Node>(node).and_then(|node| node.get_tree_or_null()?.get_current_scene());
    scene.is_some_and(|scene| id_of(&scene) == node)
}

struct Keys {
    position: Variant,
    normal: Variant,
    collider_id: Variant,
    rid: Variant,
}

impl Keys {
    fn collider_of(&self, hit: &VarDictionary) -> NodeId {
        NodeId(hit.get(&self.collider_id).and_then(|id| id.try_to::<i64>().ok()).unwrap_or(0) as u64)
    }
}

/// A query object that remembers how it is set, since setting it costs a good part of a ray.
struct Query {
    parameters: Gd<PhysicsRayQueryParameters3D>,
    mask: u32,
    excluded: Array<Rid>,
    /// The one body that `excluded` stands for; `None` when it holds more.
    excluded_body: Option<NodeId>,
    keys: Keys,
}

impl Query {
    fn new() -> Self {
        let parameters = PhysicsRayQueryParameters3D::new_gd();
        let [position, normal, collider_id, rid] = ["position", "normal", "collider_id", "rid"].map(Variant::from);
        let keys = Keys { position, normal, collider_id, rid };
        Self { mask: parameters.get_collision_mask(), parameters, excluded: Array::new(), excluded_body: None, keys }
    }

    /// Only the far body is excluded beforehand. The near one usually holds the ray's start, and so is not hit.
    fn aim(&mut self, ray: &Ray) {
        self.parameters.set_from(to_godot(ray.from));
        self.parameters.set_to(to_godot(ray.to));
        if std::mem::replace(&mut self.mask, ray.mask) != ray.mask {
            self.parameters.set_collision_mask(ray.mask);
        }
        let body = if ray.ignore[1].is_some() { ray.ignore[1] } else { ray.ignore[0] };
        if self.excluded_body.replace(body) == Some(body) {
            return;
        }
        let collider = object_of::<CollisionObject3D>(body);
        if collider.is_some() || !self.excluded.is_empty() {
            self.excluded.clear();
            self.excluded.extend(collider.map(|collider| collider.get_rid()));
            self.parameters.set_exclude(&self.excluded);
        }
    }

    fn exclude_too(&mut self, collider: Rid) {
        self.excluded.push(collider);
        self.excluded_body = None;
        self.parameters.set_exclude(&self.excluded);
    }
}
