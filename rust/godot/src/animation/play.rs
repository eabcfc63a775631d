//! The `play_animation` task, which plays one animation on an `AnimationPlayer`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::AnimationPlayer;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::time::Time;
use wits_core::decide::prelude::*;

use super::task_node;
use crate::convert::{id_of, object_of};

pub const KIND: Kind = Kind {
    name: "play_animation",
    help: "Plays an animation from its start, and succeeds when it ends. Fails if something stops or replaces it \
           first. One that loops runs until it is aborted, which pauses the player.",
    params: &[
        Param::text("animation", "Its name in the player, as `library/name` if it is in a library.").required(),
        Param::text("player", "The AnimationPlayer's path from the body. Empty for the first one under the body."),
        Param::number("speed", 1.0, "", "How fast it plays.").within(0.001, 1000.0),
        Param::optional_number("blend", "s", "How long it takes to fade in. Empty for the player's own blend times."),
        Param::flag("wait", true, "Without this it succeeds at once, and the animation plays on."),
    ],
    build: |b| {
        Box::new(Play {
            id: b.id(),
            animation: b.text("animation"),
            player: b.text("player"),
            speed: b.number("speed"),
            blend: b.optional_number("blend"),
            waits: b.flag("wait"),
        })
    },
    ..super::ANIMATION
};

/// The signals that mean an animation has ended. With another one queued, the player emits only `animation_changed`.
const END_SIGNALS: [&str; 2] = ["animation_finished", "animation_changed"];

/// Listens for an animation's end, since by the next think something else may be playing.
struct Watch {
    player: NodeId,
    listener: Callable,
    ended: Arc<AtomicBool>,
}

impl Watch {
    fn new(mut player: Gd<AnimationPlayer>, animation: String) -> Self {
        let ended = Arc::new(AtomicBool::new(false));
        let flag = ended.clone();
        let listener = Callable::from_sync_fn("wits_animation_ended", move |arguments| {
            flag.fetch_or(arguments.first().is_some_and(|name| name.to_string() == animation), Ordering::Relaxed);
        });
        for signal in END_SIGNALS {
            player.connect(signal, &listener);
        }
        Self { player: id_of(&player), listener, ended }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(mut player) = object_of::<AnimationPlayer>(self.player) {
            END_SIGNALS.into_iter().for_each(|signal| player.disconnect(signal, &self.listener));
        }
    }
}

struct Play {
    id: TaskId,
    animation: String,
    player: String,
    speed: Number,
    blend: Option<Number>,
    waits: bool,
}

impl Play {
    fn is_playing(&self, player: &AnimationPlayer) -> bool {
        player.get_current_animation() == self.animation.as_str()
    }

    fn start(&self, cx: &mut Cx, mut player: Gd<AnimationPlayer>) {
        let (speed, blend) = (self.speed.get(cx), self.blend.as_ref().map_or(-1.0, |blend| blend.get(cx)));
        cx.script(|| {
            let resumes = player.get_assigned_animation() == self.animation.as_str();
            player.play_ex().name(&self.animation).custom_blend(blend).custom_speed(speed as f32).done();
            if resumes && player.is_instance_valid() {
                player.seek(0.0);
            }
        });
    }
}

impl Behavior for Play {
    fn tick(&self, cx: &mut Cx) -> Status {
        let watch = cx.scratch::<Watch>(self.id);
        if watch.is_some_and(|watch| watch.ended.load(Ordering::Relaxed)) {
            return Status::Success;
        }
        let player = watch.map_or_else(|| task_node(cx, self.id, &self.player), |watch| object_of(watch.player));
        let Some(player): Option<Gd<AnimationPlayer>> = player else { return Status::Failure };
        if watch.is_none() && self.waits {
            cx.put_scratch(self.id, Box::new(Watch::new(player.clone(), self.animation.clone())));
        }
        let Some(animation) =
            player.has_animation(&self.animation).then(|| player.get_animation(&self.animation)).flatten()
        else {
            let name = &self.animation;
            cx.report(self.id, || format!("{} has no animation `{name}`. Add it, or name another.", player.get_name()));
            return Status::Failure;
        };
        if cx.is_fresh(self.id) {
            self.start(cx, player.clone());
            if !self.waits || !player.is_instance_valid() {
                return Status::succeed_if(!self.waits);
            }
        }
        if !self.is_playing(&player) {
            return Status::Failure;
        }
        if animation.get_loop_mode() == LoopMode::NONE {
            let left = player.get_current_animation_length() - player.get_current_animation_position();
            cx.wake_at(cx.now + Time::from_seconds(left / f64::from(player.get_playing_speed())));
        }
        Status::Running
    }

    fn save(&self, cx: &mut Cx) -> Option<Value> {
        Some(cx.scratch::<Watch>(self.id)?.ended.load(Ordering::Relaxed).into())
    }

    fn load(&self, cx: &mut Cx, ended: Value) {
        cx.take_scratch::<Watch>(self.id);
        if let Some(player) = task_node(cx, self.id, &self.player) {
            let watch = Watch::new(player, self.animation.clone());
            watch.ended.store(ended.is_true(), Ordering::Relaxed);
            cx.put_scratch(self.id, Box::new(watch));
        }
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        // Pause on abort, so that an interrupted attack animation does not play on to its hit.
        let player = cx.take_scratch::<Watch>(self.id).and_then(|watch| object_of::<AnimationPlayer>(watch.player));
        if let Some(mut player) = player.filter(|player| outcome == Status::Running && self.is_playing(player)) {
            cx.script(|| player.pause());
        }
    }
}
