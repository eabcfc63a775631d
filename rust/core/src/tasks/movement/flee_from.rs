//! The `flee_from` task, which runs from a threat along the navmesh.

use super::follow::gap;
use super::retreat::retreat;
use super::*;
use crate::base::time::Time;

pub const KIND: Kind = Kind {
    name: "flee_from",
    help: "Runs away from something. Succeeds when it is far enough. Fails when it is cornered, or there is nothing to \
           flee from.",
    params: &[
        Param::new("from", Shape::Place("target.position"), "A vector or a node."),
        metres("distance", 10.0, "How far is far enough."),
        speed(RUNNING_SPEED),
    ],
    timing: Timing::Travels,
    build: |b| {
        let (distance, speed) = (Setting::new(b, "distance"), Setting::new(b, "speed"));
        let (from, orders) = (b.expression("from"), Orders::of(b));
        Box::new(FleeFrom { orders, from, distance, speed, goal: b.slot("goal"), rethink: b.timer("rethink") })
    },
    ..MOVEMENT
};

/// It aims this many meters further than it must, so that it is far enough before it slows down.
const OVERSHOOT: f32 = 1.0;
/// The least seconds between choices of a goal, when the threat has come near the last one or it failed.
const RETHINK: f64 = 0.5;

/// The `flee_from` task: runs until it is a given distance from a threat.
struct FleeFrom {
    orders: Orders,
    from: Option<Expression>,
    distance: Setting,
    speed: Setting,
    goal: Slot<Vec3>,
    rethink: Timer,
}

impl Behavior for FleeFrom {
    fn enter(&self, cx: &mut Cx) {
        self.distance.fix(cx);
        self.speed.fix(cx);
        cx.start(self.rethink, Time::ZERO);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(threat) = place(&self.from, cx) else { return self.orders.fail(cx, Failure::NoTarget) };
        let distance = self.distance.get(cx);
        if gap(pose(cx).position, threat) >= distance {
            return Status::Success;
        }
        let chooses = match self.orders.progress(cx) {
            Progress::Failed(Failure::Stuck | Failure::NoMesh) => return Status::Failure,
            Progress::Moving => gap(cx.load(self.goal), threat) < distance && cx.expired(self.rethink),
            Progress::Taken => false,
            Progress::Free | Progress::Arrived => true,
            Progress::Failed(_) => cx.expired(self.rethink),
        };
        if chooses {
            let Some(goal) = retreat(cx, threat, distance + OVERSHOOT) else {
                return self.orders.fail(cx, Failure::Unreachable);
            };
            cx.store(self.goal, goal);
            cx.start(self.rethink, Time::from_seconds(RETHINK));
            self.orders.go(cx, Go { goal, speed: self.speed.get(cx), within: 0.2, stop: false });
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.orders.release(cx);
    }
}
