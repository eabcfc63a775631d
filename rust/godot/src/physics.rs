//! Rays through the engine's physics.

use std::cell::Cell;

use glam::Vec3;
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use wits_core::ids::{NodeId, SpaceId};
use wits_core::physics::{Hit, Physics, Ray};

use crate::convert::{id_of, object_of, to_core, to_core_2d, to_godot, to_godot_2d};
use crate::scheduler;

/// How many colliders of the ignored bodies one ray passes through before it counts as stopped.
const MOST_COLLIDERS_PASSED: usize = 16;

thread_local! {
    /// The query of the last [`Rays`] that was dropped.
    static SPARE: Cell<Option<Box<Query>>> = const { Cell::new(None) };
}

/// The colliders of one space, 3D or 2D. It costs nothing until its first ray, and runs no script.
///
/// Use it only in the physics tick: with physics on its own thread there are no colliders to ask at any other time.
pub struct Rays {
    space: SpaceId,
    query: Option<Box<Query>>,
}

impl Rays {
    pub fn new(space: SpaceId) -> Self {
        Self { space, query: None }
    }

    /// The engine's record of the first hit that counts, and the keys to read it with.
    fn first_hit(&mut self, ray: &Ray) -> Option<(VarDictionary, &Keys)> {
        if !(ray.from.is_finite() && ray.to.is_finite()) || ray.from == ray.to {
            return None;
        }
        if self.query.is_none() {
            self.query = Query::open(self.space);
        }
        let query = self.query.as_mut()?;
        query.aim(ray);
        let mut passed = 0;
        loop {
            let hit = query.caster.cast();
            if hit.is_empty() {
                return None;
            }
            if passed == MOST_COLLIDERS_PASSED || !is_ignored(query.keys.collider_of(&hit), ray.ignore) {
                return Some((hit, &query.keys));
            }
            query.exclude(hit.get(&query.keys.rid)?.try_to().ok());
            query.excluded_body = None;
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
        let (position, normal) = (hit.get(&keys.position)?, hit.get(&keys.normal)?);
        let (position, normal) = match position.get_type() {
            VariantType::VECTOR2 => {
                let Vector2 { x, y } = normal.try_to().ok()?;
                (to_core_2d(position.try_to().ok()?).with_y(ray.from.y), Vec3::new(x, 0.0, y))
            }
            _ => (to_core(position.try_to().ok()?), to_core(normal.try_to().ok()?)),
        };
        Some(Hit { position, normal, collider: keys.collider_of(&hit) })
    }

    fn is_clear(&mut self, ray: &Ray) -> bool {
        self.first_hit(ray).is_none()
    }
}

pub fn shut_down() {
    SPARE.take();
}

/// Whether `collider` is one of `bodies`, or a part of one, such as a hitbox. The current scene, or a node that
/// holds the other body, is a level rather than a body: what else it holds still counts.
fn is_ignored(collider: NodeId, bodies: [NodeId; 2]) -> bool {
    if bodies == [NodeId::NONE; 2] {
        return false;
    }
    let Some(collider) = object_of::<Node>(collider) else { return false };
    let owns = |body: NodeId, other: NodeId| {
        let holds = |body: Gd<Node>| {
            body.is_ancestor_of(&collider)
                && !object_of::<Node>(other).is_some_and(|other| body.is_ancestor_of(&other))
                && body.get_tree_or_null().and_then(|tree| tree.get_current_scene()) != Some(body)
        };
        body == id_of(&collider) || object_of(body).is_some_and(holds)
    };
    owns(bodies[0], bodies[1]) || owns(bodies[1], bodies[0])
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

/// The engine's objects that cast a ray.
enum Caster {
    Spatial(Gd<PhysicsDirectSpaceState3D>, Gd<PhysicsRayQueryParameters3D>),
    Flat(Gd<PhysicsDirectSpaceState2D>, Gd<PhysicsRayQueryParameters2D>),
}

/// The 2D and 3D classes have the same methods, but no common base.
macro_rules! on_either {
    ($caster:expr, |$state:pat_param, $parameters:pat_param| $work:expr) => {
        match $caster {
            Caster::Spatial($state, $parameters) => $work,
            Caster::Flat($state, $parameters) => $work,
        }
    };
}

impl Caster {
    /// `None` outside the physics tick, if physics has its own thread.
    fn of(space: SpaceId) -> Option<Self> {
        Some(match scheduler::world_2d_of(space) {
            Some(world) => Self::Flat(world.get_direct_space_state()?, Gd::default()),
            None => Self::Spatial(scheduler::world_of(space)?.get_direct_space_state()?, Gd::default()),
        })
    }

    /// Asks for the state again, since the engine may refuse it by now. False if it does, or the space is of the other
    /// kind.
    fn move_to(&mut self, space: SpaceId) -> bool {
        let mut renew = || {
            match self {
                Self::Spatial(state, _) => *state = scheduler::world_of(space)?.get_direct_space_state()?,
                Self::Flat(state, _) => *state = scheduler::world_2d_of(space)?.get_direct_space_state()?,
            }
            Some(())
        };
        renew().is_some()
    }

    fn cast(&mut self) -> VarDictionary {
        on_either!(self, |state, parameters| state.intersect_ray(&*parameters))
    }

    fn set_ends(&mut self, from: Vec3, to: Vec3) {
        match self {
            Self::Spatial(_, parameters) => {
                parameters.set_from(to_godot(from));
                parameters.set_to(to_godot(to));
            }
            Self::Flat(_, parameters) => {
                parameters.set_from(to_godot_2d(from));
                parameters.set_to(to_godot_2d(to));
            }
        }
    }

    fn rid_of(&self, body: NodeId) -> Option<Rid> {
        match self {
            Self::Spatial(..) => object_of::<CollisionObject3D>(body).map(|body| body.get_rid()),
            Self::Flat(..) => object_of::<CollisionObject2D>(body).map(|body| body.get_rid()),
        }
    }
}

/// A caster that remembers how it is set, since setting it costs a good part of a ray.
struct Query {
    caster: Caster,
    mask: Option<u32>,
    excluded: Array<Rid>,
    /// The one body that `excluded` stands for; `None` when it holds more.
    excluded_body: Option<NodeId>,
    keys: Keys,
}

impl Query {
    fn open(space: SpaceId) -> Option<Box<Self>> {
        let spare = SPARE.take().and_then(|mut spare| spare.caster.move_to(space).then_some(spare));
        spare.or_else(|| {
            let [position, normal, collider_id, rid] = ["position", "normal", "collider_id", "rid"].map(Variant::from);
            let (caster, keys) = (Caster::of(space)?, Keys { position, normal, collider_id, rid });
            Some(Box::new(Self { caster, mask: None, excluded: Array::new(), excluded_body: None, keys }))
        })
    }

    /// Only the far body is excluded beforehand. The near one usually holds the ray's start, and so is not hit.
    fn aim(&mut self, ray: &Ray) {
        self.caster.set_ends(ray.from, ray.to);
        if self.mask.replace(ray.mask) != Some(ray.mask) {
            on_either!(&mut self.caster, |_, parameters| parameters.set_collision_mask(ray.mask));
        }
        let body = if ray.ignore[1].is_some() { ray.ignore[1] } else { ray.ignore[0] };
        if self.excluded_body.replace(body) == Some(body) {
            return;
        }
        let collider = self.caster.rid_of(body);
        if collider.is_some() || !self.excluded.is_empty() {
            self.excluded.clear();
            self.exclude(collider);
        }
    }

    fn exclude(&mut self, collider: Option<Rid>) {
        self.excluded.extend(collider);
        on_either!(&mut self.caster, |_, parameters| parameters.set_exclude(&self.excluded));
    }
}
