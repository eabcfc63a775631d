//! The `follow` task, and the repeated moves that `keep_distance` and `patrol` share with it.

use super::*;
pub(super) use crate::base::geometry::gap;
use crate::base::time::Time;
use crate::locomotion::GROUND_GOAL;
use crate::tasks::reach::{extra_reach, target_at};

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
    endless: true,
    ..MOVEMENT
};

/// Meters beyond `within` at which it starts moving. This hysteresis keeps it from jittering at the edge.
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
        let orders = self.approach.orders;
        let Some(goal) = orders.goal(&self.to, cx) else { return orders.fail(cx, Failure::NoTarget) };
        let (speed, within) = (self.speed.get(cx), self.within.get(cx) + extra_reach(cx, goal));
        let goal = swooping(cx, goal, within);
        let gap = gap(pose(cx).position, goal) - within;
        let speed = (gap / CATCH_UP).max(speed * SLOWEST).min(speed);
        // Its way may end beside an enemy that it cannot get to, as on a table.
        if !self.approach.tick(cx, Go { goal, speed, within, stop: true }, gap > SLACK)
            && orders.progress(cx) != Progress::Taken
            && gap > SLACK
            && target_at(cx, goal).is_some()
        {
            orders.face(cx, Face::Point(goal));
        } else {
            cx.game.systems_mut().motion.release_face(cx.agent, orders.0);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.approach.orders.release(cx);
    }
}

/// A flyer that hovers higher than it must get to its target comes down for the last few meters.
fn swooping(cx: &Cx, goal: Vec3, within: f32) -> Vec3 {
    /// It starts down from this many times its hover height away.
    const GLIDE: f32 = 3.0;
    let hover = cx.game.systems().motion.flyer(cx.agent).filter(|it| !it.0.is_flat).map_or(0.0, |it| it.1.hover_height);
    let is_due = hover > within.max(GROUND_GOAL) && (goal - pose(cx).position).with_y(0.0).length() < GLIDE * hover;
    let target = is_due.then(|| target_at(cx, goal)).flatten();
    target.map_or(goal, |target| goal.with_y(goal.y.max(target.origin.y + 1.1 * GROUND_GOAL)))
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
