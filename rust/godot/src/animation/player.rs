//! The nodes that play one animation at a time, by its name.

use godot::classes::animation::LoopMode;
use godot::classes::{AnimatedSprite2D, AnimatedSprite3D, AnimationPlayer, SpriteFrames};
use godot::prelude::*;
use wits_core::base::ids::NodeId;

use super::first_under;
use crate::convert::{id_of, object_of};
use crate::dimension::{Twin, either};

pub const CLASSES: &str = "AnimationPlayer, AnimatedSprite2D or AnimatedSprite3D";

type Sprite = Twin<AnimatedSprite3D, AnimatedSprite2D>;

#[derive(Clone)]
pub enum Player {
    Mixer(Gd<AnimationPlayer>),
    Sprite(Sprite),
}

impl Player {
    pub fn with_id(node: NodeId) -> Option<Self> {
        object_of(node).map(Self::Mixer).or_else(|| Sprite::with_id(node).map(Self::Sprite))
    }

    /// The first of each class under `body`.
    pub fn under(body: &Gd<Node>) -> impl Iterator<Item = Self> + use<> {
        let sprites = [first_under(body).map(Sprite::Flat), first_under(body).map(Sprite::Spatial)];
        first_under(body).map(Self::Mixer).into_iter().chain(sprites.into_iter().flatten().map(Self::Sprite))
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Mixer(player) => player.clone().upcast(),
            Self::Sprite(sprite) => sprite.node(),
        }
    }

    pub fn id(&self) -> NodeId {
        id_of(&self.node())
    }

    fn frames(&self) -> Option<Gd<SpriteFrames>> {
        if let Self::Sprite(sprite) = self { either!(sprite, |sprite| sprite.get_sprite_frames()) } else { None }
    }

    pub fn animations(&self) -> Vec<String> {
        let names = match self {
            Self::Mixer(player) => player.get_animation_list(),
            Self::Sprite(_) => self.frames().map(|frames| frames.get_animation_names()).unwrap_or_default(),
        };
        names.as_slice().iter().map(GString::to_string).collect()
    }

    /// `None` if it has no such animation.
    pub fn loops(&self, name: &str) -> Option<bool> {
        match self {
            Self::Mixer(player) => {
                Some(player.has_animation(name).then(|| player.get_animation(name))??.get_loop_mode() != LoopMode::NONE)
            }
            Self::Sprite(_) => {
                self.frames().filter(|frames| frames.has_animation(name)).map(|frames| frames.get_animation_loop(name))
            }
        }
    }

    /// The animation that it shows, even if that has ended.
    pub fn shown(&self) -> String {
        match self {
            Self::Mixer(player) => player.get_assigned_animation().to_string(),
            Self::Sprite(sprite) => either!(sprite, |sprite| sprite.get_animation().to_string()),
        }
    }

    pub fn is_playing(&self) -> bool {
        match self {
            Self::Mixer(player) => player.is_playing(),
            Self::Sprite(sprite) => either!(sprite, |sprite| sprite.is_playing()),
        }
    }

    /// How far it is into its animation: seconds, or a sprite's frames.
    pub fn progress(&self) -> f64 {
        match self {
            Self::Mixer(player) if player.get_assigned_animation().is_empty() => 0.0,
            Self::Mixer(player) => player.get_current_animation_position(),
            Self::Sprite(sprite) => {
                either!(sprite, |it| f64::from(it.get_frame()) + f64::from(it.get_frame_progress()).min(0.999))
            }
        }
    }

    /// Until its animation ends, if that does not loop.
    pub fn seconds_left(&self) -> f64 {
        match (self, self.frames()) {
            (Self::Mixer(player), _) => {
                (player.get_current_animation_length() - self.progress()) / f64::from(player.get_playing_speed())
            }
            (Self::Sprite(sprite), Some(frames)) => {
                let (name, progress) = (self.shown(), self.progress());
                let left = |frame: i32| {
                    f64::from(frames.get_frame_duration(&name, frame))
                        * (f64::from(frame + 1) - progress).clamp(0.0, 1.0)
                };
                let speed = frames.get_animation_speed(&name) * f64::from(either!(sprite, |it| it.get_playing_speed()));
                (0..frames.get_frame_count(&name)).map(left).sum::<f64>() / speed
            }
            (Self::Sprite(_), None) => 0.0,
        }
    }

    /// Plays from a [`Self::progress`]. A negative `blend` is the player's own, and a sprite has none. It may run scripts.
    pub fn play(&mut self, name: &str, progress: f64, speed: f32, blend: f64) {
        let seeks = progress > 0.0 || self.shown() == name;
        match self {
            Self::Mixer(player) => {
                player.play_ex().name(name).custom_blend(blend).custom_speed(speed).done();
                if seeks && player.is_instance_valid() {
                    player.seek(progress);
                }
            }
            Self::Sprite(sprite) => either!(sprite, |sprite| {
                sprite.play_ex().name(name).custom_speed(speed).done();
                if seeks && sprite.is_instance_valid() {
                    sprite.set_frame_and_progress(progress as i32, progress.fract() as f32);
                }
            }),
        }
    }

    pub fn pause(&mut self) {
        match self {
            Self::Mixer(player) => player.pause(),
            Self::Sprite(sprite) => either!(sprite, |sprite| sprite.pause()),
        }
    }
}
