//! The node that a brain moves. A 2D one is held as a 3D one on level ground.

use glam::Vec3;
use godot::builtin::math::ApproxEq;
use godot::classes::{CharacterBody3D, PhysicsBody2D, PhysicsBody3D};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wits_core::base::ids::NodeId;
use wits_core::locomotion::{Build, Pose, Probe, STEP_HEIGHT, Slid, Support, is_place};

use super::character::{Character, slide_flat};
use super::collider::{Bounds, Collider, Solid};
use super::saved::Rows;
use crate::convert::{id_of, to_core, to_godot};
use crate::dimension::{Twin, either};
use crate::direct::{Live, NoFreeing};
use crate::report;
use crate::spatial::{Parents, SpatialNode, is_plain};

/// Writing a global transform and reading it back changes it by rounding: this much, and this much for each metre.
const ROUNDING: f32 = 1e-4;
const ROUNDING_PER_METRE: f32 = 1e-6;

#[derive(Clone)]
pub struct Body {
    node: SpatialNode,
    character: Option<Character>,
    /// As Wits last saw or left it. Any other value is the game's doing.
    transform: Transform3D,
    forward: Vec3,
    /// The basis less its turn about Y, so that turning keeps scale and tilt. `None` when that leaves nothing.
    lean: Option<Basis>,
    velocity: Vec3,
    /// Its parent, if it is a 3D body and that was [plain](Parents) when it was last measured.
    plain_parent: Option<NodeId>,
    /// It has stood on something, or has been warned that it never will.
    has_landed: bool,
    /// Moving it sends a notification to its script at once.
    pub runs_script: bool,
}

impl Body {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let (node, character) = (SpatialNode::of(node)?, Character::of(node));
        let (transform, forward, velocity) = (Transform3D::IDENTITY, Vec3::NEG_Z, Vec3::ZERO);
        let (lean, plain_parent) = (None, None);
        let mut body = Self {
            node,
            character,
            transform,
            forward,
            lean,
            velocity,
            plain_parent,
            has_landed: false,
            runs_script: false,
        };
        body.look();
        Some(body)
    }

    pub fn node(&self) -> Gd<Node> {
        self.node.node()
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { position: to_core(self.transform.origin), velocity: self.velocity, forward: self.forward }
    }

    /// Seen from above, a 2D body has no floor to leave.
    pub fn is_on_floor(&self) -> Option<bool> {
        if let Some(Character::Spatial(character)) = &self.character { Some(character.is_on_floor()) } else { None }
    }

    /// Reads the transform. Returns whether the game has changed it.
    #[inline]
    pub fn look(&mut self) -> bool {
        self.node.transform().is_some_and(|now| now != self.transform && self.take_in(now))
    }

    /// As [`Self::look`], for a body that is about to be placed. Give the handle to [`Self::place_held`].
    #[inline]
    pub fn hold<'a>(&mut self, scope: &'a NoFreeing, parents: &mut Parents) -> (bool, Option<Live<'a, Node3D>>) {
        match (&self.node, self.plain_parent) {
            (SpatialNode::Spatial(node), Some(parent)) if parents.is_plain(parent) => {
                let held = Live::of(scope, node);
                let now = held.as_ref().map(Live::transform);
                (now.is_some_and(|now| now != self.transform && self.take_in(now)), held)
            }
            _ => (self.look(), None),
        }
    }

    #[inline]
    pub fn place_held(&mut self, pose: Pose, held: Option<Live<Node3D>>) {
        self.turn(pose.forward);
        self.transform.origin = to_godot(pose.position);
        self.set_velocity(pose.velocity);
        match held {
            Some(node) => node.set_transform(&self.transform),
            None => self.node.set_transform(&self.transform),
        }
    }

    fn take_in(&mut self, now: Transform3D) -> bool {
        let (origin, known) = (to_core(now.origin), self.transform);
        let is_in_place = origin.abs_diff_eq(to_core(known.origin), ROUNDING + origin.length() * ROUNDING_PER_METRE);
        let is_unturned = (0..3).all(|row| (now.basis.rows[row] - known.basis.rows[row]).length() < ROUNDING);
        if is_in_place && is_unturned || !is_place(origin) || !now.basis.is_finite() {
            return false;
        }
        self.transform = now;
        if !is_unturned {
            self.forward = to_core(-now.basis.col_c()).with_y(0.0).try_normalize().unwrap_or(self.forward);
            let lean = turned_to(self.forward).transposed() * now.basis;
            self.lean = (!lean.approx_eq(&Basis::IDENTITY)).then_some(lean);
        }
        true
    }

    pub fn place(&mut self, pose: Pose) {
        self.place_held(pose, None);
    }

    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if let Some(character) = &mut self.character {
            self.velocity = velocity;
            character.set_velocity(velocity);
        }
    }

    #[inline]
    fn turn(&mut self, forward: Vec3) -> bool {
        let turns = forward != self.forward;
        if turns {
            self.forward = forward;
            self.transform.basis = self.lean.map_or(turned_to(forward), |lean| turned_to(forward) * lean);
        }
        turns
    }

    /// One `move_and_slide`, with gravity, and with steps up and down for a body on its feet. `None`, and no move,
    /// if it turns out not to be solid.
    pub fn slide(&mut self, order: Slide, probe: &mut impl Probe) -> Option<Slid> {
        if !self.character.as_ref()?.is_in_space() {
            return None;
        }
        if self.turn(order.forward) {
            self.node.set_transform(&self.transform);
        }
        let (velocity, on_floor, stepped_up) = match self.character.clone()? {
            Character::Spatial(character) => self.slide_with_gravity(character, order, probe)?,
            Character::Flat(mut character) => (slide_flat(&mut character, order.velocity), true, false),
        };
        (self.transform.origin, self.velocity) = (self.node.transform()?.origin, velocity);
        Some(Slid { position: to_core(self.transform.origin), velocity, on_floor, stepped_up })
    }

    /// Warns once of a body that has been falling since it was added, with nothing below.
    pub fn watch_fall(&mut self, slid: &Slid, probe: &mut impl Probe) {
        /// Metres a second, after a second and a half of falling, and the metres that are searched.
        const PLUNGE: f32 = 15.0;
        const DEPTH: f32 = 4000.0;
        if self.has_landed || !(slid.on_floor || slid.velocity.y < -PLUNGE) {
            return;
        }
        self.has_landed = true;
        if !slid.on_floor && probe.ground(slid.position, DEPTH).is_none() {
            let message = "it fell through the level, since no collider on its collision_mask is under it. Give the \
                           floor one, or set the brain's Movement to Glide.";
            report::warning(report::node_name(&self.node()), message);
        }
    }

    /// The velocity that is left, whether it ended on the floor, and whether it took a step up.
    fn slide_with_gravity(
        &mut self,
        mut character: Gd<CharacterBody3D>,
        order: Slide,
        probe: &mut impl Probe,
    ) -> Option<(Vec3, bool, bool)> {
        let mut velocity = order.velocity;
        if order.support != Support::Held {
            velocity.y += character.get_gravity().y * order.delta;
        }
        character.set_velocity(to_godot(velocity));
        character.move_and_slide();
        if order.support != Support::Held && !character.is_on_floor() && !self.is_solid() {
            self.place(Pose { velocity: Vec3::ZERO, ..self.pose() });
            return None;
        }
        let mut stepped_up = false;
        if order.support == Support::Feet {
            if !character.is_on_floor() {
                step_down(&mut character);
            }
            stepped_up = character.is_on_wall() && self.step_up(&mut character, order, probe);
        }
        Some((to_core(character.get_velocity()), character.is_on_floor(), stepped_up))
    }

    /// Lifts a body that has walked into something low, if it fits on top.
    fn step_up(&self, character: &mut Gd<CharacterBody3D>, order: Slide, probe: &mut impl Probe) -> bool {
        /// Metres past the body's edge at which the step is measured, and the least that counts as one.
        const TOE: f32 = 0.08;
        const LOWEST: f32 = 0.02;
        let onward = order.velocity.with_y(0.0).normalize_or_zero();
        let into_wall = -to_core(character.get_wall_normal()).with_y(0.0).normalize_or_zero();
        if onward.dot(into_wall) < 0.2 {
            return false;
        }
        let at = character.get_global_transform();
        let feet = to_core(at.origin) - Vec3::Y * order.collider.lift;
        // The nearer of two points finds the first tread of stairs that a round collider has already run into.
        let tread = [0.6, 1.0].into_iter().find_map(|share| {
            let over = feet + into_wall * (order.collider.radius * share + TOE) + Vec3::Y * (STEP_HEIGHT + LOWEST);
            probe.ground(over, STEP_HEIGHT)
        });
        let level = character.get_floor_max_angle().cos();
        let Some(tread) = tread.filter(|tread| tread.fixed && tread.normal.y >= level) else { return false };
        let rise = Vector3::UP * (tread.point.y - feet.y + LOWEST / 2.0);
        let raised = at.translated(rise);
        let fits = !character.test_move(at, rise) && !character.test_move(raised, to_godot(into_wall * TOE));
        if fits {
            character.set_global_transform(raised);
        }
        fits
    }

    /// Whether sliding would hold it up. A game switches off a corpse's shapes or its mask, and expects it to stay.
    fn is_solid(&self) -> bool {
        self.own_mask().is_some() && Solid::of(&self.node()).as_ref().and_then(Bounds::of).is_some()
    }

    fn own_mask(&self) -> Option<u32> {
        Some(either!(self.character.as_ref()?, |body| body.get_collision_mask())).filter(|&mask| mask != 0)
    }

    /// The layers that it stands on, and that stop it if it is solid.
    pub fn mask(&self) -> u32 {
        self.own_mask().unwrap_or(u32::MAX)
    }

    /// Measures the collider. A body with none has its origin at its feet.
    pub fn measure(&mut self) -> (Build, Collider) {
        self.runs_script = either!(&self.node, |node| node.is_local_transform_notification_enabled());
        let node = self.node();
        let own = Solid::of(&node);
        self.plain_parent = node.get_parent().as_ref().map(id_of).filter(|&parent| is_plain(parent));
        let solid =
            own.clone().or_else(|| Solid::of(&Twin::<PhysicsBody3D, PhysicsBody2D>::children_of(&node).next()?.node()));
        let bounds = own.as_ref().and_then(Bounds::of);
        let mask = self.mask();
        // A corpse's feet are where they were before its shapes were disabled.
        let size = bounds.or_else(|| Bounds::of_shapes(own.as_ref()?, true));
        let Bounds { radius, bottom, top } = size.unwrap_or_default();
        let collider = Collider {
            own: solid.and_then(|it| either!(it, |it| (it.get_collision_layer() & mask != 0).then(|| it.get_rid()))),
            mask,
            radius,
            height: top - bottom,
            lift: -bottom,
            has_shape: size.is_some(),
            rides: self.character.is_some(),
        };
        let floats = self.character.as_ref().is_some_and(Character::flies);
        let slides = self.own_mask().is_some() && bounds.is_some();
        let meets_nothing = |body: &Solid| either!(body, |it| it.get_collision_layer() | it.get_collision_mask() == 0);
        let limp = size.is_some() && (bounds.is_none() || own.as_ref().is_some_and(meets_nothing));
        (Build { radius, lift: -bottom, slides, floats, limp }, collider)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedBody {
    /// Where the node was. Wits had last seen it at `known`.
    #[serde(with = "Rows")]
    actual: Transform3D,
    #[serde(with = "Rows")]
    known: Transform3D,
    forward: Vec3,
    lean: Option<[Vec3; 3]>,
    velocity: Vec3,
    on_floor: bool,
}

impl Body {
    pub fn save(&self) -> SavedBody {
        SavedBody {
            actual: self.node.transform().unwrap_or(self.transform),
            known: self.transform,
            forward: self.forward,
            lean: self.lean.map(|lean| lean.rows.map(to_core)),
            velocity: self.velocity,
            on_floor: self.is_on_floor().unwrap_or_default(),
        }
    }

    /// Returns whether the game has put the node back, give or take rounding. If not, the next look finds a teleport.
    pub fn resume(&mut self, saved: &SavedBody) -> bool {
        /// In metres, and in radians.
        const NEAR: f32 = 0.01;
        if !(saved.known.is_finite() && saved.forward.is_normalized()) {
            return false;
        }
        (self.transform, self.forward, self.velocity) = (saved.known, saved.forward, saved.velocity);
        self.lean = saved.lean.map(|rows| Basis { rows: rows.map(to_godot) });
        let (now, then) = (self.node.transform().unwrap_or(saved.known), saved.actual);
        now.origin.distance_to(then.origin) < NEAR
            && (0..3).all(|row| now.basis.rows[row].distance_to(then.basis.rows[row]) < NEAR)
    }

    /// Makes the node exactly as it was. May run its script.
    pub fn settle(&mut self, saved: &SavedBody, is_manual: bool) {
        if let Some(character) = &mut self.character {
            if !is_manual {
                character.set_velocity(saved.velocity);
            }
            // A slide goes by whether the last one ended on the floor, and only a snap can say so without one.
            if saved.on_floor
                && character.is_in_space()
                && let Character::Spatial(character) = character
                && !character.is_on_floor()
            {
                character.apply_floor_snap();
            }
        }
        if self.node.transform() != Some(saved.actual) {
            self.node.set_transform(&saved.actual);
        }
    }
}

/// What [`Body::slide`] is to do.
#[derive(Clone, Copy)]
pub struct Slide {
    pub velocity: Vec3,
    pub forward: Vec3,
    pub support: Support,
    pub collider: Collider,
    pub delta: f32,
}

fn step_down(character: &mut Gd<CharacterBody3D>) {
    let usual = character.get_floor_snap_length();
    character.set_floor_snap_length(usual.max(STEP_HEIGHT));
    character.apply_floor_snap();
    character.set_floor_snap_length(usual);
}

#[inline]
fn turned_to(forward: Vec3) -> Basis {
    let Vec3 { x, z, .. } = forward;
    Basis::from_rows(Vector3::new(-z, 0.0, -x), Vector3::UP, Vector3::new(x, 0.0, -z))
}
