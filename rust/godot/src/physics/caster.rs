//! The engine's objects that cast a ray.
//!
//! `intersect_ray` returns each hit in a new dictionary, which costs more than the ray. A `RayCast3D` does not, so the
//! main 3D world has a hidden one. Other worlds, and a second caster at the same time, fall back to `intersect_ray`.

use glam::Vec3;
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D,
};
use godot::prelude::*;
use wits_core::base::ids::{NodeId, SpaceId};

use crate::convert::{object_of, scale, to_core, to_core_2d, to_godot, to_godot_2d};
use crate::direct::RayNode;
use crate::runtime::Slot;
use crate::spaces;

/// The pool of casters that are not in use.
#[allow(clippy::vec_box, reason = "they are moved in and out often")]
static IDLE_CASTERS: Slot<Vec<Box<Caster>>> = Slot::new();

/// The engine object that casts the rays: the hidden `RayCast3D`, or a 3D or 2D space state with its query.
enum Backend {
    Node(RayNode),
    Spatial(Gd<PhysicsDirectSpaceState3D>, Gd<PhysicsRayQueryParameters3D>),
    Flat(Gd<PhysicsDirectSpaceState2D>, Gd<PhysicsRayQueryParameters2D>),
}

/// Casts rays in one space. It caches its mask and exclusions, since setting them costs a good part of what a ray does.
pub struct Caster {
    space: SpaceId,
    backend: Backend,
    /// The backend is the `RayCast3D`, and it was checked in this frame to be in the space's world.
    is_checked: bool,
    mask: Option<u32>,
    excluded: Vec<Rid>,
    /// The last answer of `intersect_ray`, and the keys to read it with.
    hit: VarDictionary,
    keys: [Variant; 4],
}

/// Gives a 3D space its `RayCast3D`, under `parent`, which is not in the scene tree yet.
pub fn add_ray_node(space: SpaceId, parent: &mut Node) {
    Caster::new(space, Backend::Node(RayNode::under(parent))).put_back();
}

/// For each end of a frame: outside it a game may change worlds, and threaded physics has no space to ask.
pub fn forget_checks() {
    IDLE_CASTERS.with_borrow_mut(|casters| casters.iter_mut().for_each(|caster| caster.is_checked = false));
}

pub fn close_space(space: SpaceId) {
    IDLE_CASTERS.with_borrow_mut(|casters| casters.retain(|caster| caster.space != space));
}

impl Caster {
    fn new(space: SpaceId, backend: Backend) -> Box<Self> {
        let keys = ["position", "normal", "collider_id", "rid"].map(Variant::from);
        Box::new(Self {
            space,
            backend,
            is_checked: false,
            mask: None,
            excluded: Vec::new(),
            hit: VarDictionary::new(),
            keys,
        })
    }

    /// Takes a caster from the pool, or makes one. Give it back with [`Self::put_back`]. `None` outside the physics
    /// tick, if physics has its own thread.
    pub fn take(space: SpaceId) -> Option<Box<Self>> {
        let idle = |fits: &dyn Fn(&Self) -> bool| {
            IDLE_CASTERS.with_borrow_mut(|casters| {
                Some(casters.swap_remove(casters.iter().position(|caster| caster.space == space && fits(caster))?))
            })
        };
        if let Some(node) = idle(&|caster| caster.is_checked) {
            return Some(node);
        }
        let Some(world) = spaces::world_of(space) else {
            let state = spaces::world_2d_of(space)?.get_direct_space_state()?;
            return idle(&|_| true).or_else(|| Some(Self::new(space, Backend::Flat(state, Gd::default()))));
        };
        let state = world.get_direct_space_state()?;
        idle(&|caster| matches!(&caster.backend, Backend::Node(node) if node.is_in(&world)))
            .map(|mut node| {
                node.is_checked = true;
                node
            })
            .or_else(|| idle(&|caster| matches!(caster.backend, Backend::Spatial(..))))
            .or_else(|| Some(Self::new(space, Backend::Spatial(state, Gd::default()))))
    }

    pub fn put_back(self: Box<Self>) {
        IDLE_CASTERS.with_borrow_mut(|casters| casters.push(self));
    }

    /// The RID of `body`, if it is a collision object of this space's dimension.
    pub fn rid_of(&self, body: NodeId) -> Option<Rid> {
        match self.backend {
            Backend::Flat(..) => object_of::<CollisionObject2D>(body).map(|body| body.get_rid()),
            _ => object_of::<CollisionObject3D>(body).map(|body| body.get_rid()),
        }
    }

    /// Whether anything on the layers of `mask`, but for `excluded`, is in the way.
    pub fn cast(&mut self, from: Vec3, to: Vec3, mask: u32, excluded: &[Rid]) -> bool {
        if self.mask != Some(mask) || self.excluded != excluded {
            self.filter(mask, excluded);
        }
        let step = to - from;
        self.hit = match &mut self.backend {
            Backend::Node(node) => return node.cast(to_godot(from), to_godot(step)),
            Backend::Spatial(state, parameters) => {
                parameters.set_from(to_godot(from));
                // `from + step` rounds as the `RayCast3D` does, so that both backends give the same result.
                parameters.set_to(to_godot(from + step));
                state.intersect_ray(&*parameters)
            }
            Backend::Flat(state, parameters) => {
                parameters.set_from(to_godot_2d(from));
                parameters.set_to(to_godot_2d(to));
                state.intersect_ray(&*parameters)
            }
        };
        !self.hit.is_empty()
    }

    fn filter(&mut self, mask: u32, excluded: &[Rid]) {
        self.mask = Some(mask);
        excluded.clone_into(&mut self.excluded);
        let array = || {
            let mut array = Array::new();
            excluded.iter().for_each(|&rid| array.push(rid));
            array
        };
        match &mut self.backend {
            Backend::Node(ray) => {
                let Some(node) = ray.node() else { return };
                node.set_collision_mask(mask);
                node.clear_exceptions();
                excluded.iter().for_each(|&rid| node.add_exception_rid(rid));
            }
            Backend::Spatial(_, parameters) => {
                parameters.set_collision_mask(mask);
                parameters.set_exclude(&array());
            }
            Backend::Flat(_, parameters) => {
                parameters.set_collision_mask(mask);
                parameters.set_exclude(&array());
            }
        }
    }

    /// Where the last ray hit, and the normal there. A 2D hit is at the height `level`.
    pub fn point_and_normal(&self, level: f32) -> Option<[Vec3; 2]> {
        Some(match &self.backend {
            Backend::Node(node) => node.point_and_normal()?.map(to_core),
            Backend::Spatial(..) => [self.entry(0)?, self.entry(1)?].map(to_core),
            Backend::Flat(..) => {
                let Vector2 { x, y } = self.entry(1)?;
                [
                    to_core_2d(self.entry(0)?).with_y(level),
                    Vec3::new(x, 0.0, y * scale().foreshortening()).normalize_or_zero(),
                ]
            }
        })
    }

    pub fn collider(&self) -> NodeId {
        match &self.backend {
            Backend::Node(node) => node.collider().unwrap_or(NodeId::NONE),
            _ => NodeId(self.entry::<i64>(2).unwrap_or(0) as u64),
        }
    }

    pub fn rid(&self) -> Option<Rid> {
        match &self.backend {
            Backend::Node(node) => node.collider_rid(),
            _ => self.entry(3),
        }
    }

    fn entry<T: FromGodot>(&self, key: usize) -> Option<T> {
        self.hit.get(&self.keys[key])?.try_to().ok()
    }
}
