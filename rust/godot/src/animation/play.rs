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
        Param::text(
            "animation",
            "Its name in the player, as `library/name` if it is in a library. The action `play` needs it. For the others, \
             empty is whichever the player has.",
        ),
        Param::text(
            "player",
            "The path from the body of an AnimationPlayer or an animated sprite. Empty for the first under the body that has the animation.",
        ),
        Param::number("speed", 1.0, "", "How fast it plays. Below 0 it plays backwards, from its end.")
            .within(-1000.0, 1000.0),
        Param::optional_number(
            "blend",
            "s",
            "How long it takes to fade in. Empty for the player's own blend times. A sprite has none.",
        ),
        Param::flag("wait", true, "Without this it succeeds at once, and the animation plays on."),
        Param::optional_number("max_wait", "s", "It succeeds after this long, and the animation plays on."),
        Param::new(
            "action",
            Shape::Choice(&["play", "resume", "await", "pause", "stop", "stop_in_pose"]),
            "`resume` plays it without going back to its start, and `await` starts nothing. Both succeed once it no longer \
             plays, for any reason, and leave it alone when they are aborted. The rest halt it if it plays, and succeed at \
             once; `stop` also goes back to its first pose.",
        ),
        Param::new(
            "of",
            Shape::Expression(Type::Node, "self.body"),
            "A player, or a node to find one from, in place of the body.",
        ),
    ],
    build: |b| {
        let action = match b.text("action").as_str() {
            "resume" => Action::Resume,
            "await" => Action::Await,
            "pause" => Action::Pause,
            "stop" => Action::Stop { keeps_pose: false },
            "stop_in_pose" => Action::Stop { keeps_pose: true },
            _ => Action::Play,
        };
        if action == Action::Play && b.text("animation").is_empty() {
            b.error("`animation` is missing. Name the animation to play.");
        }
        Box::new(Play {
            id: b.id(),
            action,
            animation: b.text("animation"),
            of: b.expression("of"),
            player: b.text("player"),
            speed: b.number("speed"),
            blend: b.optional_number("blend"),
            waits: b.flag("wait"),
            max_wait: b.optional_number("max_wait").map(|seconds| (seconds, b.timer("max_wait"))),
        })
    },
    ..super::ANIMATION
};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Play,
    Resume,
    Await,
    Pause,
    Stop { keeps_pose: bool },
}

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
    action: Action,
    animation: String,
    of: Option<Expression>,
    player: String,
    speed: Number,
    blend: Option<Number>,
    waits: bool,
    max_wait: Option<(Number, Timer)>,
}

impl Play {
    fn is_playing(&self, player: &Player) -> bool {
        player.is_playing() && (self.animation.is_empty() || player.shown() == self.animation)
    }

    /// Reports an error if there is none.
    fn find_player(&self, cx: &mut Cx) -> Option<Player> {
        let Value::Node(start) = self.of.as_ref()?.value(cx) else { return None };
        let body = object_of::<Node>(start)?;
        let found = match self.player.as_str() {
            "" => Player::with_id(start)
                .into_iter()
                .chain(Player::under(&body))
                .min_by_key(|player| player.loops(&self.animation).is_none()),
            path => body.get_node_or_null(path).and_then(|node| Player::with_id(id_of(&node))),
        };
        if found.is_none() {
            cx.report(self.id, || super::missing(CLASSES, &self.player));
        }
        found
    }

    /// Does its action. Returns whether there is an end to wait for.
    fn start(&self, cx: &mut Cx, mut player: Player, name: &str) -> bool {
        let (speed, blend) = (self.speed.get(cx) as f32, self.blend.as_ref().map_or(-1.0, |blend| blend.get(cx)));
        if let Some((seconds, timer)) = &self.max_wait {
            let seconds = seconds.time(cx);
            cx.start(*timer, seconds);
        }
        cx.script(|| match self.action {
            Action::Play => player.play(name, if speed < 0.0 { player.end_of(name) } else { 0.0 }, speed, blend),
            Action::Resume => player.play_on(name, speed, blend),
            Action::Pause if self.is_playing(&player) => player.pause(),
            Action::Stop { keeps_pose } if self.is_playing(&player) => player.stop(keeps_pose),
            _ => {}
        });
        self.may_wait()
    }

    fn may_wait(&self) -> bool {
        self.waits && matches!(self.action, Action::Play | Action::Resume | Action::Await)
    }
}

impl Behavior for Play {
    fn tick(&self, cx: &mut Cx) -> Status {
        let watch = cx.scratch::<Watch>(self.id);
        if watch.is_some_and(|watch| watch.ended.load(Ordering::Relaxed)) {
            return Status::Success;
        }
        let watch = watch.map(|watch| watch.player);
        let Some(player) = watch.map_or_else(|| self.find_player(cx), Player::with_id) else {
            return Status::Failure;
        };
        if watch.is_none() && self.may_wait() {
            cx.put_scratch(self.id, Box::new(Watch::new(&player, self.animation.clone())));
        }
        let shown = self.animation.is_empty().then(|| player.shown());
        let (node, name) = (player.node(), shown.as_ref().unwrap_or(&self.animation));
        if name.is_empty() {
            return Status::Success;
        }
        let Some(loops) = player.loops(name) else {
            cx.report(self.id, || format!("{} has no animation `{name}`. Add it, or name another.", node.get_name()));
            return Status::Failure;
        };
        if cx.is_fresh(self.id) {
            let waits = self.start(cx, player.clone(), name);
            if !waits || !node.is_instance_valid() {
                return Status::succeed_if(!waits);
            }
        }
        if !self.is_playing(&player) {
            return Status::succeed_if(self.action != Action::Play);
        }
        if self.max_wait.as_ref().is_some_and(|limit| cx.expired(limit.1)) {
            return Status::Success;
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
        if let Some(mut player) =
            player.filter(|player| outcome == Status::Running && self.action == Action::Play && self.is_playing(player))
        {
            cx.script(|| player.pause());
        }
    }
}
