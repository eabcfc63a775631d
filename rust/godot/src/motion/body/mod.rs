//! The node that a brain moves. A 2D one is held as a 3D one on level ground.

mod forces;
mod measure;
mod saved;

use glam::Vec3;
use godot::builtin::math::ApproxEq;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::locomotion::{Pose, Probe, Slid, Support, is_place};

pub use self::saved::SavedBody;
use super::character::{Character, slide_flat, slide_spatial};
use super::collider::{Bounds, Collider, Prober, Solid};
use super::rigid::{Rigid, Wheels};
use crate::convert::{id_of, to_core, to_godot};
use crate::dimension::{Point, either};
use crate::direct::{Live, NoFreeing};
use crate::spatial::{Parents, SpatialNode};
use crate::{facing, report};

/// Writing a global transform and reading it back changes it by rounding: this much, and this much for each meter.
const ROUNDING: f32 = 1e-4;
const ROUNDING_PER_METRE: f32 = 1e-6;

/// Whether a brain turns its body's node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turning {
    /// It does in 3D, and does not in 2D.
    Auto,
    Body,
    None,
}

/// A body's node, and what Wits last saw of it.
#[derive(Clone)]
pub struct Body {
    node: SpatialNode,
    character: Option<Character>,
    /// While it is not frozen.
    rigid: Option<Rigid>,
    wheels: Option<Wheels>,
    /// It may roll into a turn, and how far to its left it has, in radians.
    pub banks: bool,
    roll: f32,
    /// As Wits last saw or left it. Any other value is the game's doing.
    transform: Transform3D,
    /// The way that its agent faces. Unless it is upright, the node does too.
    forward: Vec3,
    pub turning: Turning,
    is_upright: bool,
    is_platformer: bool,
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
    pub fn of(node: &Gd<Node>, turning: Turning) -> Option<Self> {
        let (rigid, wheels) = (Rigid::unless_frozen(node), Wheels::of(node));
        let (node, character) = (SpatialNode::of(node)?, Character::of(node));
        let (transform, forward, velocity) = (Transform3D::IDENTITY, Vec3::NEG_Z, Vec3::ZERO);
        let (lean, plain_parent) = (None, None);
        let mut body = Self {
            node,
            character,
            rigid,
            wheels,
            banks: false,
            roll: 0.0,
            transform,
            forward,
            turning,
            is_upright: false,
            is_platformer: false,
            lean,
            velocity,
            plain_parent,
            has_landed: false,
            runs_script: false,
        };
        body.look();
        body.forward = body.own_forward();
        body.take_lean();
        Some(body)
    }

    pub fn node(&self) -> Gd<Node> {
        self.node.node()
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { position: to_core(self.transform.origin), velocity: self.velocity, forward: self.forward }
    }

    pub fn basis(&self) -> Basis {
        self.transform.basis
    }

    pub fn character_3d(&self) -> Option<&Gd<CharacterBody3D>> {
        if let Some(Character::Spatial(character)) = &self.character { Some(character) } else { None }
    }

    #[inline]
    pub fn is_upright(&self) -> bool {
        self.is_upright
    }

    pub fn is_platformer(&self) -> bool {
        self.is_platformer
    }

    /// Seen from above, a 2D body has no floor to leave.
    pub fn is_on_floor(&self) -> Option<bool> {
        self.character_3d().map(|character| character.is_on_floor())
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
            // Mirroring a sprite's body is no turn.
            let is_mirrored = now.basis.determinant() * known.basis.determinant() < 0.0;
            if !(self.is_upright && is_mirrored) {
                self.forward = self.own_forward();
            }
            self.take_lean();
            self.show_facing();
        }
        true
    }

    /// The roll of a body that banks is Wits' own, even if the game has put it there, as it does for a load.
    fn take_lean(&mut self) {
        if self.banks {
            let right = (turned_to(self.own_forward()).transposed() * self.transform.basis).col_a();
            self.roll = (right.y / right.x).atan();
        }
        let lean = (turned_to(self.own_forward()) * rolled(self.roll)).transposed() * self.transform.basis;
        self.lean = (!lean.approx_eq(&Basis::IDENTITY)).then_some(lean);
    }

    /// The level direction in which the node itself points.
    fn own_forward(&self) -> Vec3 {
        let sign = if self.wheels.is_some_and(|wheels| wheels.faces_z()) { 1.0 } else { -1.0 };
        (to_core(self.transform.basis.col_c()) * sign).with_y(0.0).try_normalize().unwrap_or(self.forward)
    }

    fn show_facing(&self) {
        if self.is_upright {
            facing::set(either!(&self.node, |node| id_of(node)), self.own_forward(), self.forward);
        }
    }

    pub fn set_upright(&mut self, is_upright: bool) {
        if std::mem::replace(&mut self.is_upright, is_upright) && !is_upright {
            self.forward = self.own_forward();
            facing::clear(either!(&self.node, |node| id_of(node)));
        }
        self.show_facing();
    }

    pub fn place(&mut self, pose: Pose) {
        self.place_held(pose, None);
    }

    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if let Some(character) = &mut self.character {
            self.velocity = velocity;
            character.set_velocity(velocity);
        } else if self.rigid.is_some() {
            self.live_rigid().iter_mut().for_each(|rigid| rigid.set_momentum([velocity, Vec3::ZERO]));
        }
    }

    /// For a body that the game carries. A velocity that the game has set itself is left alone.
    pub fn show_velocity(&mut self, velocity: Vec3) {
        let own = self.character.as_ref().map(|character| either!(character, |it| it.get_velocity().to_metres()));
        if own.is_some_and(|own| own.abs_diff_eq(self.velocity, ROUNDING) && own != velocity) {
            self.set_velocity(velocity);
        }
    }

    /// Returns whether the node's transform must be written.
    #[inline]
    pub fn turn(&mut self, forward: Vec3) -> bool {
        if std::mem::replace(&mut self.forward, forward) == forward {
            return false;
        } else if self.is_upright {
            self.show_facing();
            return false;
        }
        self.write_basis();
        true
    }

    #[inline]
    fn write_basis(&mut self) {
        let turned =
            if self.roll == 0.0 { turned_to(self.forward) } else { turned_to(self.forward) * rolled(self.roll) };
        self.transform.basis = self.lean.map_or(turned, |lean| turned * lean);
    }

    /// Returns whether the node's transform must be written. A rigid body is rolled by [`Self::push_towards`] instead.
    pub fn set_roll(&mut self, roll: f32) -> bool {
        let is_written = !self.is_upright && std::mem::replace(&mut self.roll, roll) != roll && self.rigid.is_none();
        if is_written {
            self.write_basis();
        }
        is_written
    }

    /// Where the node is now, whatever Wits last saw.
    pub fn actual_transform(&self) -> Option<Transform3D> {
        self.node.transform()
    }

    #[inline]
    pub fn is_rigid(&self) -> bool {
        self.rigid.is_some()
    }

    /// One `move_and_slide`, with gravity. `None`, and no move, if it turns out not to be solid.
    pub fn slide(&mut self, velocity: Vec3, forward: Vec3, support: Support, delta: f32) -> Option<Slid> {
        if !self.character.as_ref()?.is_in_space() {
            return None;
        }
        if self.turn(forward) || self.banks {
            self.node.set_transform(&self.transform);
        }
        let slid = match self.character.clone()? {
            Character::Spatial(mut character) => slide_spatial(&mut character, velocity, support, delta),
            Character::Flat(mut character) => {
                slide_flat(&mut character, velocity, self.is_platformer.then_some(support), delta)
            }
        };
        if support != Support::Held && !slid.on_floor && !self.is_solid() {
            self.place(Pose { velocity: Vec3::ZERO, ..self.pose() });
            return None;
        }
        (self.transform.origin, self.velocity) = (self.node.transform()?.origin, slid.velocity);
        Some(Slid { position: to_core(self.transform.origin), ..slid })
    }

    /// Warns once of a body that has been falling since it was added, with nothing below.
    pub fn watch_fall(&mut self, slid: &Slid, prober: &mut Prober, collider: &Collider) {
        /// Meters a second, after a second and a half of falling, and the meters that are searched.
        const PLUNGE: f32 = 15.0;
        const DEPTH: f32 = 4000.0;
        if self.has_landed || !(slid.on_floor || slid.velocity.y < -PLUNGE) {
            return;
        }
        self.has_landed = true;
        if !slid.on_floor && prober.of(self, collider).ground(slid.position, DEPTH).is_none() {
            let message = "it fell through the level, since no collider on its collision_mask is under it. Give the \
                           floor one, or set the brain's Movement to Glide.";
            if !report::is_stand_in(&self.node()) {
                report::warning(report::node_name(&self.node()), message);
            }
        }
    }

    /// Whether sliding would hold it up. A game switches off a corpse's shapes or its mask, and expects it to stay.
    fn is_solid(&self) -> bool {
        self.own_mask().is_some() && Solid::of(&self.node()).as_ref().and_then(Bounds::of).is_some()
    }

    fn own_mask(&self) -> Option<u32> {
        let of_character = self.character.as_ref().map(|body| either!(body, |body| body.get_collision_mask()));
        of_character
            .or_else(|| Some(either!(self.live_rigid()?, |body| body.get_collision_mask())))
            .filter(|&mask| mask != 0)
    }

    /// The layers that it stands on, and that stop it if it is solid.
    pub fn mask(&self) -> u32 {
        self.own_mask().unwrap_or(u32::MAX)
    }
}

#[inline]
fn turned_to(forward: Vec3) -> Basis {
    let Vec3 { x, z, .. } = forward;
    Basis::from_rows(Vector3::new(-z, 0.0, -x), Vector3::UP, Vector3::new(x, 0.0, -z))
}

fn rolled(left: f32) -> Basis {
    Basis::from_axis_angle(Vector3::BACK, left)
}
