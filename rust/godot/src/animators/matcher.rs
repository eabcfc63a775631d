//! `WitsMotionMatcher`, the node that does motion matching on an `AnimationPlayer`.

use godot::classes::AnimationPlayer;
use godot::prelude::*;
use wits_core::animation::{Matcher, Moment, Tuning, future_of, straight_on};
use wits_core::base::ids::NodeId;

use super::link::{CREEP, Link};
use super::sample::{self, Index};
use crate::animation::player::Player;
use crate::convert::{id_of, object_of};
use crate::report;
use crate::runtime::threads::MainThreadOnly;
use crate::runtime::{threads, view};

const LONGEST_BLEND: f64 = 2.0;
const HEAVIEST_POSE: f64 = 100.0;

/// Plays the moment, among a library's clips, that best fits the pose and the way ahead of the `AIBrain` beside it.
///
/// The clips need root motion, and the `AnimationPlayer` its `root_motion_track`. While the player plays an animation
/// from another library, this waits.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct WitsMotionMatcher {
    /// The player that holds the clips. When it is empty, the first one under the parent is used.
    #[export]
    #[var(get, set)]
    animation_player: PhantomVar<Option<Gd<AnimationPlayer>>>,
    /// The name of the player's `AnimationLibrary` to pick from. Empty is its global library.
    #[export]
    #[var(set)]
    library: StringName,
    /// The bones that must line up when it changes clips. When it is empty, the feet do.
    #[export]
    #[var(set)]
    pose_bones: PackedStringArray,
    /// How long a change of clips takes to fade in, in seconds.
    #[export(range = (0.0, 2.0, 0.01, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.2)]
    blend_time: f64,
    /// How much the pose counts beside the way ahead. More is smoother, and slower to respond.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.1)]
    pose_weight: f64,
    /// The clips set the body's speed, so that its feet do not slide. The brain still sets its direction.
    #[export]
    root_motion: bool,

    link: Link,
    clips: Clips,
    matcher: Matcher,
    /// An animation from another library is playing.
    is_waiting: bool,
    base: Base<Node>,
}

/// Whether the library has been read into an index.
#[derive(Default)]
enum Clips {
    #[default]
    Unread,
    /// `reindex` was called: sample the library again, and do not reuse another character's index.
    Changed,
    /// Read from the player with this id. The index is `None` after an error.
    Read(NodeId, Option<MainThreadOnly<std::rc::Rc<Index>>>),
}

#[godot_api]
impl INode for WitsMotionMatcher {
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        if threads::is_main_thread() {
            return Self::advance(this, delta);
        }
        let node = id_of(&this);
        threads::defer(move || {
            object_of::<Self>(node)
                .filter(|this| this.is_inside_tree())
                .into_iter()
                .for_each(|this| Self::advance(this, delta));
        });
    }

    fn exit_tree(&mut self) {
        self.link.reset();
    }
}

#[godot_api]
impl WitsMotionMatcher {
    /// Reads the library again. Call it after changing the library or its animations while the game runs.
    #[func]
    fn reindex(&mut self) {
        self.clips = Clips::Changed;
    }

    #[func]
    fn get_animation_player(&self) -> Option<Gd<AnimationPlayer>> {
        object_of(self.link.given)
    }

    #[func]
    fn set_animation_player(&mut self, player: Option<Gd<AnimationPlayer>>) {
        self.link.given = player.as_ref().map_or(NodeId::NONE, id_of);
        self.link.reset();
    }

    #[func]
    fn set_library(&mut self, library: StringName) {
        (self.library, self.clips) = (library, Clips::Unread);
    }

    #[func]
    fn set_pose_bones(&mut self, bones: PackedStringArray) {
        (self.pose_bones, self.clips) = (bones, Clips::Unread);
    }

    #[func]
    fn set_blend_time(&mut self, seconds: f64) {
        if report::accepts(&self.base(), "blend_time", seconds, 0.0..=LONGEST_BLEND) {
            self.blend_time = seconds;
        }
    }

    #[func]
    fn set_pose_weight(&mut self, weight: f64) {
        if report::accepts(&self.base(), "pose_weight", weight, 0.0..=HEAVIEST_POSE) {
            self.pose_weight = weight;
        }
    }
}

/// The clip and the moment that the matcher has chosen to play from.
struct Jump {
    player: Gd<AnimationPlayer>,
    clip: String,
    seconds: f32,
    blend_time: f64,
}

impl WitsMotionMatcher {
    fn advance(mut this: Gd<Self>, delta: f64) {
        let Some(Jump { player, clip, seconds, blend_time }) = this.bind_mut().update(delta as f32) else { return };
        Player::Mixer(player).change_later(move |player| {
            let Player::Mixer(mut player) = player else { return };
            player.play_ex().name(&clip).custom_blend(blend_time).done();
            if player.is_instance_valid() && player.get_current_animation() == clip.as_str() {
                player.seek(seconds.into());
            }
        });
    }

    fn update(&mut self, delta: f32) -> Option<Jump> {
        let node = self.to_gd().upcast::<Node>();
        let (agent, player) = self.link.resolve::<AnimationPlayer>(&node, "animation_player")?;
        if !matches!(self.clips, Clips::Read(from, _) if from == id_of(&player)) {
            let body = node.get_parent().and_then(|parent| parent.try_cast::<Node3D>().ok());
            let body = body.ok_or_else(|| "its parent is not a Node3D. Put it under the body.".to_owned());
            let afresh = matches!(self.clips, Clips::Changed);
            let index = body.and_then(|body| sample::index(&player, &body, &self.library, &self.pose_bones, afresh));
            self.clips = Clips::Read(
                id_of(&player),
                index.map_err(|fault| self.link.complain(&node, fault)).ok().map(MainThreadOnly::new),
            );
        }
        let Clips::Read(_, Some(index)) = &self.clips else {
            self.link.release();
            return None;
        };
        if self.root_motion {
            self.link.drive(&node, agent, &player, player.is_playing(), if self.is_waiting { 0.0 } else { CREEP });
        } else {
            self.link.release();
        }
        if !self.matcher.is_due(delta) {
            return None;
        }
        let mut playing = None;
        if player.is_playing() {
            let name = player.get_current_animation().to_string();
            let seconds = player.get_current_animation_position() as f32;
            playing = index.names.iter().position(|known| *known == name).map(|clip| Moment { clip, seconds });
        }
        self.is_waiting = player.is_playing() && playing.is_none();
        if self.is_waiting {
            return None;
        }
        let future = view(|world| match world.mirror(agent) {
            Some(_) => world.bearing(agent).as_ref().map(straight_on),
            None => future_of(world.motion(), agent),
        })?;
        let tuning = Tuning { blend_time: self.blend_time as f32, pose_weight: self.pose_weight as f32 };
        let Moment { clip, seconds } = self.matcher.choose(&index.database, tuning, playing, &future)?;
        let clip = index.names[clip].clone();
        if !player.has_animation(&clip) {
            self.clips = Clips::Unread;
            return None;
        }
        Some(Jump { player, clip, seconds, blend_time: self.blend_time })
    }
}
