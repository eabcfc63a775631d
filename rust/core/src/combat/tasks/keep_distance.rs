use glam::Vec3;

use super::present_target;
use crate::decide::prelude::*;
use crate::motion::{Face, Go, Owner, Progress};

/// Metres. A step that the walls leave shorter than this is not worth taking.
const SHORTEST_STEP: f32 = 0.3;
/// How many seconds of circling one step covers.
const CIRCLING_STEP: f32 = 1.0;
/// Metres from a step's end at which it is over.
const ARRIVAL: f32 = 0.1;

pub const KIND: Kind = Kind {
    name: "keep_distance",
    help: "Faces the target, backs away when it is too near and closes in when it is too far. \
           Runs until it is interrupted, and fails with no target.",
    params: &[
        Param::number("nearest", 2.75, "m", "It backs away from a target that is nearer."),
        Param::number("farthest", 4.0, "m", "It closes in on a target that is farther."),
        Param::number("speed", 2.0, "m/s", "How fast it does either."),
        Param::number("circle", 0.0, "m/s", "How fast it goes round the target meanwhile, turning back at a wall."),
    ],
    build: |b| {
        Box::new(KeepDistance {
            owner: Owner(b.id().0),
            numbers: ["nearest", "farthest", "speed", "circle"].map(|name| (b.number(name), b.slot())),
            clockwise: b.slot(),
        })
    },
    ..super::FIGHT
};

struct KeepDistance {
    owner: Owner,
    /// Each parameter, and its value on entry.
    numbers: [(Number, Slot<f64>); 4],
    clockwise: Slot<bool>,
}

/// Where a straight step ends, if the mesh leaves room for one.
fn step_end(cx: &Cx, from: Vec3, step: Vec3) -> Option<Vec3> {
    let Some((mesh, spot, layers)) = cx.world.motion.mesh(cx.agent) else { return Some(from + step) };
    let end = mesh.walk(spot, spot.point + step, layers).end.point;
    ((end - spot.point).with_y(0.0).length() >= SHORTEST_STEP.min(step.length() / 2.0)).then_some(end)
}

impl Behavior for KeepDistance {
    fn admits(&self, cx: &mut Cx) -> bool {
        cx.world.senses.target_of(cx.agent).is_some()
    }

    fn enter(&self, cx: &mut Cx) {
        for (number, slot) in &self.numbers {
            let value = number.get(cx);
            cx.store(*slot, value);
        }
        let clockwise = cx.random().unit() < 0.5;
        cx.store(self.clockwise, clockwise);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(target) = present_target(cx) else { return Status::Failure };
        let Some(pose) = cx.world.motion.pose(cx.agent) else { return Status::Running };
        let [nearest, farthest, speed, circle] = self.numbers.each_ref().map(|number| cx.load(number.1) as f32);
        let farthest = farthest.max(nearest);
        // It aims well inside the band, so that it does not start and stop at an edge.
        let margin = ((farthest - nearest) / 2.0).min(1.0);
        let offset = (pose.position - target.origin).with_y(0.0);
        let (distance, away) = (offset.length(), offset.normalize_or(-pose.forward));
        let side = away.cross(Vec3::Y) * if cx.load(self.clockwise) { 1.0 } else { -1.0 };
        let step = |goal, speed| Go { goal, speed, within: ARRIVAL, stop: true };

        cx.world.motion.face(cx.agent, self.owner, Face::Point(target.origin));
        let order = if distance > farthest {
            Some(Go { within: farthest - margin, ..step(target.origin, speed) })
        } else if distance < nearest {
            let length = nearest + margin - distance;
            let mut ways = [away, (away + side).normalize(), (away - side).normalize(), side, -side].into_iter();
            ways.find_map(|way| step_end(cx, pose.position, way * length)).map(|goal| step(goal, speed))
        } else if circle > 0.0 {
            let end = step_end(cx, pose.position, side * circle * CIRCLING_STEP);
            if end.is_none() || matches!(cx.world.motion.progress(cx.agent, self.owner), Progress::Failed(_)) {
                cx.store(self.clockwise, !cx.load(self.clockwise));
            }
            end.map(|goal| step(goal, circle))
        } else {
            None
        };
        if let Some(order) = order {
            cx.world.motion.go(cx.agent, self.owner, order);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.world.motion.release(cx.agent, self.owner);
    }
}
