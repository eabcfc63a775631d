//! The `move_to` task, which follows a path to a goal that may move.

use super::*;

pub const KIND: Kind = Kind {
    name: "move_to",
    help: "Walks to a place, and follows it if it moves. Succeeds on arrival. Fails when there is no such place, when \
           it has come as near as it can, or when it is stuck.",
    params: &[
        Param::new("to", Shape::Place(""), "A vector or a node. An enemy means its last known position.").required(),
        speed(WALKING_SPEED),
        metres("within", USUAL_WITHIN, "How near counts as there, measured along the ground."),
        Param::flag("stop", true, "Slows down to stand there. Turn it off when another move follows."),
    ],
    timing: Timing::Travels,
    build: |b| {
        let (speed, within) = (Setting::new(b, "speed"), Setting::new(b, "within"));
        Box::new(MoveTo {
            orders: Orders::of(b),
            to: b.expression("to"),
            speed,
            within,
            stop: b.flag("stop"),
            is_new: b.slot("is_new"),
        })
    },
    ..MOVEMENT
};

/// The `move_to` task: walks to a position or a node.
struct MoveTo {
    orders: Orders,
    to: Option<Expression>,
    speed: Setting,
    within: Setting,
    stop: bool,
    is_new: Slot<bool>,
}

impl Behavior for MoveTo {
    fn enter(&self, cx: &mut Cx) {
        self.speed.fix(cx);
        self.within.fix(cx);
        cx.store(self.is_new, true);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let is_new = cx.load(self.is_new);
        cx.store(self.is_new, false);
        match self.orders.progress(cx) {
            Progress::Arrived => Status::Success,
            Progress::Failed(_) => Status::Failure,
            Progress::Taken if !is_new => Status::Running,
            _ => {
                let Some(goal) = self.orders.goal(&self.to, cx) else { return self.orders.fail(cx, Failure::NoTarget) };
                let go = Go { goal, speed: self.speed.get(cx), within: self.within.get(cx), stop: self.stop };
                self.orders.go(cx, go);
                Status::Running
            }
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.orders.release(cx);
    }
}
