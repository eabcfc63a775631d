//! The `play_animation` task, which plays one animation on an `AnimationPlayer` or an animated sprite.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::time::Time;
use wits_core::decide::prelude::*;

use super::player::{CLASSES, Player};
use crate::convert::{id_of, object_of};

pub const KIND: Kind = Kind {
    name: "play_animation",
    help: "Plays an animation from its start, and succeeds when it ends. Fails if something stops or replaces it \
           first. One that loops runs until it is aborted, which pauses the player.",
    params: &[
        Param::text("animation", "Its name in the player, as `library/name` if it is in a library.").required(),
        Param::text(
            "player",
            "The path from the body of an AnimationPlayer or an animated sprite. Empty for the first under the body that has the animation.",
        ),
        Param::number("speed", 1.0, "", "How fast it plays.").within(0.001, 1000.0),
        Param::optional_number(
            "blend",
            "s",
            "How long it takes to fade in. Empty for the player's own blend times. A sprite has none.",
        ),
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

/// The signals that mean an animation has ended. With another one queued, a player emits only `animation_changed`.
fn end_signals(player: &Player) -> &'static [&'static str] {
    &["animation_finished", "animation_changed"][..if matches!(player, Player::Mixer(_)) { 2 } else { 1 }]
}

/// Listens for an animation's end, since by the next think something else may be playing.
struct Watch {
    player: NodeId,
    listener: Callable,
    ended: Arc<AtomicBool>,
}

impl Watch {
    fn new(player: &Player, animation: String) -> Self {
        let (ended, id) = (Arc::new(AtomicBool::new(false)), player.id());
        let flag = ended.clone();
        let listener = crate::engine::sync_callable("wits_animation_ended", move |arguments| {
            // A sprite does not say which.
            let name = arguments.first().map(ToString::to_string).or_else(|| Some(Player::with_id(id)?.shown()));
            flag.fetch_or(name.as_ref() == Some(&animation), Ordering::Relaxed);
        });
        for &signal in end_signals(player) {
            player.node().connect(signal, &listener);
        }
        Self { player: id, listener, ended }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(player) = Player::with_id(self.player) {
            end_signals(&player).iter().for_each(|&signal| player.node().disconnect(signal, &self.listener));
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
    fn is_playing(&self, player: &Player) -> bool {
        player.is_playing() && player.shown() == self.animation
    }

    /// Reports an error if there is none.
    fn find_player(&self, cx: &Cx) -> Option<Player> {
        let body = object_of::<Node>(cx.me().body)?;
        let found = match self.player.as_str() {
            "" => Player::under(&body).min_by_key(|player| player.loops(&self.animation).is_none()),
            path => body.get_node_or_null(path).and_then(|node| Player::with_id(id_of(&node))),
        };
        if found.is_none() {
            cx.report(self.id, || super::missing(CLASSES, &self.player));
        }
        found
    }

    fn start(&self, cx: &mut Cx, mut player: Player) {
        let (speed, blend) = (self.speed.get(cx), self.blend.as_ref().map_or(-1.0, |blend| blend.get(cx)));
        cx.script(|| player.play(&self.animation, 0.0, speed as f32, blend));
    }
}

impl Behavior for Play {
    fn tick(&self, cx: &mut Cx) -> Status {
        let watch = cx.scratch::<Watch>(self.id);
        if watch.is_some_and(|watch| watch.ended.load(Ordering::Relaxed)) {
            return Status::Success;
        }
        let Some(player) = watch.map_or_else(|| self.find_player(cx), |watch| Player::with_id(watch.player)) else {
            return Status::Failure;
        };
        if watch.is_none() && self.waits {
            cx.put_scratch(self.id, Box::new(Watch::new(&player, self.animation.clone())));
        }
        let (node, name) = (player.node(), &self.animation);
        let Some(loops) = player.loops(name) else {
            cx.report(self.id, || format!("{} has no animation `{name}`. Add it, or name another.", node.get_name()));
            return Status::Failure;
        };
        if cx.is_fresh(self.id) {
            self.start(cx, player.clone());
            if !self.waits || !node.is_instance_valid() {
                return Status::succeed_if(!self.waits);
            }
        }
        if !self.is_playing(&player) {
            return Status::Failure;
        }
        if !loops {
            cx.wake_at(cx.now + Time::from_seconds(player.seconds_left()));
        }
        Status::Running
    }

    fn save(&self, cx: &mut Cx) -> Option<Value> {
        Some(cx.scratch::<Watch>(self.id)?.ended.load(Ordering::Relaxed).into())
    }

    fn load(&self, cx: &mut Cx, ended: Value) {
        cx.take_scratch::<Watch>(self.id);
        if let Some(player) = self.find_player(cx) {
            let watch = Watch::new(&player, self.animation.clone());
            watch.ended.store(ended.is_true(), Ordering::Relaxed);
            cx.put_scratch(self.id, Box::new(watch));
        }
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        // Pause on abort, so that an interrupted attack animation does not play on to its hit.
        let player = cx.take_scratch::<Watch>(self.id).and_then(|watch| Player::with_id(watch.player));
        if let Some(mut player) = player.filter(|player| outcome == Status::Running && self.is_playing(player)) {
            cx.script(|| player.pause());
        }
    }
}
