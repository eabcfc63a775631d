//! The `follow` task, and the repeated moves that `keep_distance` and `patrol` share with it.

use super::*;
pub(super) use crate::base::geometry::gap;
use crate::base::time::Time;

pub const KIND: Kind = Kind {
    name: "follow",
    help: "Stays near something that moves, and stands while it is near. Runs until it is interrupted, and fails when \
           there is nothing to follow.",
    params: &[
        Param::new("to", Shape::Place("target.position"), "A vector or a node."),
        speed(RUNNING_SPEED),
        metres("within", 2.0, "How near it stays."),
    ],
    build: |b| {
        let (speed, within) = (Setting::new(b, "speed"), Setting::new(b, "within"));
        Box::new(Follow { to: b.expression("to"), speed, within, approach: Approach::new(b) })
    },
    ..MOVEMENT
};

/// Metres beyond `within` at which it starts moving. This hysteresis keeps it from jittering at the edge.
const SLACK: f32 = 0.5;
/// Its speed is the gap divided by this many seconds, so it matches a slow leader's pace instead of stopping and
/// starting.
const CATCH_UP: f32 = 0.5;
/// The lowest speed while it closes the gap, as a fraction of `speed`.
const SLOWEST: f32 = 0.2;

/// The `follow` task: stays near something that moves.
struct Follow {
    to: Option<Expression>,
    speed: Setting,
    within: Setting,
    approach: Approach,
}

impl Behavior for Follow {
    fn enter(&self, cx: &mut Cx) {
        self.speed.fix(cx);
        self.within.fix(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(goal) = place(&self.to, cx) else { return self.approach.orders.fail(cx, Failure::NoTarget) };
        let (speed, within) = (self.speed.get(cx), self.within.get(cx));
        let gap = gap(pose(cx).position, goal) - within;
        let speed = (gap / CATCH_UP).max(speed * SLOWEST).min(speed);
        self.approach.tick(cx, Go { goal, speed, within, stop: true }, gap > SLACK);
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.approach.orders.release(cx);
    }
}

/// Repeated moves for a task that keeps running after each one arrives or fails, with a pause before a retry.
pub(super) struct Approach {
    pub orders: Orders,
    rest: Timer,
}

impl Approach {
    pub fn new(b: &mut Builder) -> Self {
        Self { orders: Orders::of(b), rest: b.lasting_timer("rest") }
    }

    /// Keeps a journey up to date, or starts one if `is_called_for`. Returns whether one is under way.
    pub fn tick(&self, cx: &mut Cx, go: Go, is_called_for: bool) -> bool {
        let goes = match self.orders.progress(cx) {
            Progress::Moving => true,
            Progress::Taken => false,
            Progress::Free => is_called_for && cx.expired(self.rest),
            // Pause after a move that ended short of its goal, as in a crowd, or the agent would push on at once.
            Progress::Arrived | Progress::Failed(_) => {
                let is_content = self.orders.progress(cx) == Progress::Arrived && !is_called_for;
                cx.start(self.rest, if is_content { Time::ZERO } else { Time::from_seconds(REST) });
                self.orders.stand(cx);
                false
            }
        };
        if goes {
            self.orders.go(cx, go);
        }
        goes
    }
}
