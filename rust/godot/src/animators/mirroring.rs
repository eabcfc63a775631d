//! Sprites that are drawn facing one way, and are flipped to face the other.

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{Sprite2D, SpriteBase3D};
use godot::prelude::*;
use wits_core::animation::Bearing;
use wits_core::base::ids::NodeId;

use crate::animation::first_under;
use crate::animation::player::Player;
use crate::convert::{id_of, object_of, to_core};

#[derive(Default)]
pub struct Mirroring {
    /// The node that is flipped, and whether it was so in the scene.
    sprite: Option<(NodeId, bool)>,
    is_mirrored: Option<bool>,
}

impl Mirroring {
    /// Flips `player` if that is a sprite, and else the body's first one. Returns whether there is any.
    pub fn set(&mut self, animator: &Node, player: Option<&Player>, is_mirrored: bool) -> bool {
        let find = || match (player, animator.get_parent()?) {
            (Some(Player::Sprite(sprite)), _) => Some(sprite.node()),
            (_, body) => (Player::under(&body).find(|it| matches!(it, Player::Sprite(_))).map(|sprite| sprite.node()))
                .or_else(|| first_under::<Sprite2D>(&body).map(Gd::upcast))
                .or_else(|| first_under::<SpriteBase3D>(&body).map(Gd::upcast)),
        };
        let known = self.sprite.and_then(|(node, was)| Some((object_of::<Node>(node)?, was)));
        let found = known.or_else(|| find().map(|sprite| (sprite.clone(), sprite.get("flip_h").booleanize())));
        let Some((mut sprite, was)) = found else { return false };
        (self.sprite, self.is_mirrored) = (Some((id_of(&sprite), was)), Some(is_mirrored));
        sprite.set("flip_h", &(was != is_mirrored).to_variant());
        true
    }

    /// Has the sprite of an upright 2D body face left or right, as it goes. Returns whether there is such a sprite.
    pub fn follow(&mut self, animator: &Node, bearing: &Bearing) -> bool {
        /// It keeps its side while its direction has less than this across the screen.
        const ACROSS: f32 = 0.15;
        let side = (bearing.direction.x.abs() > ACROSS).then_some(bearing.direction.x < 0.0).or(self.is_mirrored);
        bearing.is_flat
            && bearing.is_upright
            && (side.is_some() && side == self.is_mirrored || self.set(animator, None, side == Some(true)))
    }
}

/// A level direction as a 2D screen has it, with +Y down. In 3D, that is towards the camera.
pub fn on_screen(node: &Node, is_flat: bool, direction: Vec3) -> Vec2 {
    let camera = (!is_flat).then(|| node.get_viewport()?.get_camera_3d()).flatten();
    let right = camera.map_or(Vec2::X, |camera| to_core(camera.get_global_basis().col_a()).xz().normalize_or(Vec2::X));
    Vec2::new(direction.xz().dot(right), direction.xz().dot(right.perp()))
}
