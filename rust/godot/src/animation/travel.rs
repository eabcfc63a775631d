//! The `travel_animation` task, which sends an `AnimationTree`'s state machine to a state.

use godot::classes::{AnimationNodeStateMachinePlayback, AnimationTree};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::time::Time;
use wits_core::decide::prelude::*;

use super::graph::States;
use super::task_node;
use crate::convert::{id_of, object_of};

pub const KIND: Kind = Kind {
    name: "travel_animation",
    help: "Travels to a state of an AnimationTree's state machine, and succeeds as `until` says. \
           Fails if something sends the machine elsewhere before it gets there.",
    params: &[
        Param::text("state", "The state to travel to.").required(),
        Param::text("tree", "The AnimationTree's path from the body. Empty for the first one under the body."),
        Param::new("playback", Shape::Text("parameters/playback"), "The state machine's playback parameter."),
        Param::new(
            "until",
            Shape::Choice(&["finished", "reached", "asked"]),
            "Waits until the state has played through or was left, until it is reached, or not at all.",
        ),
    ],
    build: |b| {
        let until = match b.text("until").as_str() {
            "asked" => Until::Asked,
            "reached" => Until::Reached,
            _ => Until::Finished,
        };
        let (state, tree, playback) = (b.text("state"), b.text("tree"), b.text("playback"));
        Box::new(Travel {
            id: b.id(),
            state,
            tree,
            playback,
            until,
            heard: b.timer("heard"),
            position: b.slot("position"),
        })
    },
    ..super::ANIMATION
};

/// Seconds allowed for an `AnimationTree` to process a request. Until then its playback may report stale values.
const HEARD: f64 = 0.2;
/// The value of `Travel::position` until the state is reached.
const ON_THE_WAY: f64 = -1.0;

/// When the task succeeds: its `until` parameter.
#[derive(PartialEq)]
enum Until {
    Asked,
    Reached,
    Finished,
}

struct Travel {
    id: TaskId,
    state: String,
    tree: String,
    playback: String,
    until: Until,
    heard: Timer,
    /// The state's play position at the last think. A lower position in the next think means that the state looped.
    position: Slot<f64>,
}

impl Travel {
    fn playback(&self, cx: &mut Cx) -> Option<Gd<AnimationNodeStateMachinePlayback>> {
        let known = cx.scratch::<NodeId>(self.id).and_then(|&tree| object_of::<AnimationTree>(tree));
        let tree = known.or_else(|| {
            task_node(cx, self.id, &self.tree).inspect(|tree| cx.put_scratch(self.id, Box::new(id_of(tree))))
        })?;
        let (state, path) = (&self.state, &self.playback);
        let fault = match States::at(&tree, path) {
            Some(States::Machine(machine, playback)) if machine.has_node(state) => return Some(playback),
            Some(States::Machine(..)) => format!("has no state `{state}` at `{path}`. Add it, or name another."),
            _ => format!("has no state machine at `{path}`. Set playback to the path of one's playback parameter."),
        };
        cx.report(self.id, || format!("{} {fault}", tree.get_name()));
        None
    }
}

impl Behavior for Travel {
    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(mut playback) = self.playback(cx) else { return Status::Failure };
        let state = StringName::from(&self.state);
        let is_there = playback.get_current_node() == state;
        if cx.is_fresh(self.id) {
            if is_there && self.until == Until::Finished {
                playback.start(&state);
            } else {
                playback.travel(&state);
            }
            cx.start(self.heard, Time::from_seconds(HEARD));
            cx.store(self.position, ON_THE_WAY);
            cx.wake_at(cx.now);
            return if self.until == Until::Asked { Status::Success } else { Status::Running };
        }
        let (last, is_heard) = (cx.load(self.position), cx.expired(self.heard));
        if !is_there {
            // Think again on the next frame, or a short state could come and go unseen.
            cx.wake_at(cx.now);
            return match last == ON_THE_WAY {
                false => Status::Success,
                true if is_heard && !playback.get_travel_path().contains(&state) => Status::Failure,
                true => Status::Running,
            };
        }
        let (position, length) =
            (f64::from(playback.get_current_play_position()), f64::from(playback.get_current_length()));
        cx.store(self.position, if is_heard { position } else { 0.0 });
        if is_heard {
            cx.wake_at(cx.now + Time::from_seconds(length - position));
        }
        let is_over = is_heard && (position >= length || position < last);
        if self.until == Until::Reached || is_over { Status::Success } else { Status::Running }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.take_scratch::<NodeId>(self.id);
    }
}
