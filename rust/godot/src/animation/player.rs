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

    /// Makes `change` when the nodes have processed, unless a script has played something else by then. A player's
    /// signals run scripts, and the engine does not survive a node that one of them frees within that node's own frame.
    pub fn change_later(&self, mut change: impl FnMut(Self) + 'static) {
        let (id, before) = (self.id(), self.shown());
        let run =
            move |_: &[&Variant]| Self::with_id(id).filter(|it| it.shown() == before).into_iter().for_each(&mut change);
        Callable::from_fn("change_animation", run).call_deferred(&[]);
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
                let speed = f64::from(player.get_playing_speed());
                let end = if speed < 0.0 { 0.0 } else { player.get_current_animation_length() };
                (end - self.progress()) / speed
            }
            (Self::Sprite(sprite), Some(frames)) => {
                let (name, progress) = (self.shown(), self.progress());
                let speed = frames.get_animation_speed(&name) * f64::from(either!(sprite, |it| it.get_playing_speed()));
                let left = |frame: i32| {
                    let part = if speed < 0.0 { progress - f64::from(frame) } else { f64::from(frame + 1) - progress };
                    f64::from(frames.get_frame_duration(&name, frame)) * part.clamp(0.0, 1.0)
                };
                (0..frames.get_frame_count(&name)).map(left).sum::<f64>() / speed.abs()
            }
            (Self::Sprite(_), None) => 0.0,
        }
    }

    /// Plays from a [`Self::progress`]. It may run scripts.
    pub fn play(&mut self, name: &str, progress: f64, speed: f32, blend: f64) {
        let seeks = progress > 0.0 || self.shown() == name;
        let node = self.node();
        self.play_on(name, speed, blend);
        match self {
            _ if !seeks || !node.is_instance_valid() => {}
            Self::Mixer(player) => player.seek(progress),
            Self::Sprite(sprite) => {
                either!(sprite, |sprite| sprite.set_frame_and_progress(progress as i32, progress.fract() as f32));
            }
        }
    }

    /// The engine's own `play`, which goes on with an animation that is under way, and starts any other from the end that
    /// `speed` leads away from. A negative `blend` is the player's own, and a sprite has none. It may run scripts.
    pub fn play_on(&mut self, name: &str, speed: f32, blend: f64) {
        match self {
            Self::Mixer(player) => {
                player.play_ex().name(name).custom_blend(blend).custom_speed(speed).from_end(speed < 0.0).done();
            }
            Self::Sprite(sprite) => {
                either!(sprite, |sprite| sprite.play_ex().name(name).custom_speed(speed).from_end(speed < 0.0).done());
            }
        }
    }

    /// The [`Self::progress`] at which an animation ends.
    pub fn end_of(&self, name: &str) -> f64 {
        match self {
            Self::Mixer(player) => player.get_animation(name).map_or(0.0, |it| it.get_length().into()),
            Self::Sprite(_) => self.frames().map_or(0.0, |frames| f64::from(frames.get_frame_count(name)) - 0.001),
        }
    }

    /// Stops, and goes back to the start. With `keeps_pose`, an `AnimationPlayer` leaves what it animates as it is.
    pub fn stop(&mut self, keeps_pose: bool) {
        match self {
            Self::Mixer(player) => player.stop_ex().keep_state(keeps_pose).done(),
            Self::Sprite(sprite) => either!(sprite, |sprite| sprite.stop()),
        }
    }

    pub fn pause(&mut self) {
        match self {
            Self::Mixer(player) => player.pause(),
            Self::Sprite(sprite) => either!(sprite, |sprite| sprite.pause()),
        }
    }
}
