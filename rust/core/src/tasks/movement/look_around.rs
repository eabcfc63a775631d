//! The `look_around` task, which scans the surroundings from one spot.

use glam::Quat;

use super::*;
use crate::base::time::Time;

pub const KIND: Kind = Kind {
    name: "look_around",
    help: "Looks to one side, to the other and behind. Succeeds after a while.",
    params: &[
        Param::number("seconds", 5.0, "s", "How long it runs for."),
        Param::number("angle", 360.0, "°", "The whole angle that it turns through, about the way that it faced.")
            .within(0.0, 360.0),
    ],
    build: |b| {
        Box::new(LookAround {
            orders: Orders::of(b),
            seconds: b.number("seconds"),
            angle: Setting::new(b, "angle"),
            start: b.slot("start"),
            end: b.timer("end"),
            ahead: b.slot("ahead"),
            is_mirrored: b.slot("is_mirrored"),
        })
    },
    ..MOVEMENT
};

/// The angles of successive glances, in degrees from its facing on entry.
const GLANCES: [f32; 4] = [80.0, -80.0, -175.0, 0.0];
/// Seconds that a glance lasts: a quarter of the task, within these limits.
const SHORTEST_GLANCE: f64 = 0.5;
const LONGEST_GLANCE: f64 = 1.5;

/// The `look_around` task: turns through a series of glances.
struct LookAround {
    orders: Orders,
    seconds: Number,
    angle: Setting,
    start: Slot<Time>,
    end: Timer,
    ahead: Slot<Vec3>,
    is_mirrored: Slot<bool>,
}

impl Behavior for LookAround {
    fn enter(&self, cx: &mut Cx) {
        self.angle.fix(cx);
        let (seconds, ahead, is_mirrored) = (self.seconds.time(cx), pose(cx).forward, cx.random().unit() < 0.5);
        cx.store(self.start, cx.now);
        cx.start(self.end, seconds);
        cx.store(self.ahead, ahead);
        cx.store(self.is_mirrored, is_mirrored);
        self.orders.seize_face(cx, Face::Direction(ahead));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        if cx.expired(self.end) {
            return Status::Success;
        }
        let start = cx.load(self.start);
        let glance = ((cx.load(self.end.0) - start).seconds() / 4.0).clamp(SHORTEST_GLANCE, LONGEST_GLANCE);
        let turn = GLANCES[((cx.now - start).seconds() / glance) as usize % GLANCES.len()];
        let most = self.angle.get(cx) / 2.0;
        let turn = turn.max(-most).min(most) * if cx.load(self.is_mirrored) { -1.0 } else { 1.0 };
        self.orders.face(cx, Face::Direction(Quat::from_rotation_y(turn.to_radians()) * cx.load(self.ahead)));
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.orders.release(cx);
    }
}
