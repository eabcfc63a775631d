//! The `keep_distance` task, which approaches or backs away to stay in range.

use super::follow::{Approach, gap};
use super::retreat::retreat;
use super::*;

pub const KIND: Kind = Kind {
    name: "keep_distance",
    help: "Comes nearer or backs away, to stay between two distances from something. Runs until it is interrupted, and \
           fails when there is nothing to keep its distance from.",
    params: &[
        Param::new("from", Shape::Place("target.position"), "A vector or a node."),
        metres("min", 3.0, "It backs away when it is nearer than this."),
        metres("max", 5.0, "It comes nearer when it is further than this."),
        speed(WALKING_SPEED),
        Param::flag("face", true, "Faces it all the while."),
    ],
    build: |b| {
        let [min, max, speed] = ["min", "max", "speed"].map(|name| Setting::new(b, name));
        if matches!((&min, &max), (Setting::Fixed(min), Setting::Fixed(max)) if min > max) {
            b.error("`min` is more than `max`. Swap them.");
        }
        let (from, face, approach) = (b.expression("from"), b.flag("face"), Approach::new(b));
        Box::new(KeepDistance {
            from,
            min,
            max,
            speed,
            face,
            approach,
            is_backing: b.slot("is_backing"),
            refuge: b.slot("refuge"),
        })
    },
    endless: true,
    ..MOVEMENT
};

/// It moves this many meters inside the allowed range, or to its middle, so that it does not jitter at the edge.
const INSIDE: f32 = 0.6;

/// The `keep_distance` task: stays between two distances from something.
struct KeepDistance {
    from: Option<Expression>,
    min: Setting,
    max: Setting,
    speed: Setting,
    face: bool,
    approach: Approach,
    is_backing: Slot<bool>,
    refuge: Slot<Vec3>,
}

impl Behavior for KeepDistance {
    fn enter(&self, cx: &mut Cx) {
        [&self.min, &self.max, &self.speed].into_iter().for_each(|setting| setting.fix(cx));
        cx.store(self.is_backing, false);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let orders = self.approach.orders;
        let Some(other) = place(&self.from, cx) else { return orders.fail(cx, Failure::NoTarget) };
        if self.face {
            orders.face(cx, Face::Point(other));
        }
        let extra = crate::tasks::reach::extra_reach(cx, other);
        let (min, speed) = (self.min.get(cx) + extra, self.speed.get(cx));
        let max = (self.max.get(cx) + extra).max(min);
        let (inside, now) = (INSIDE.min((max - min) / 2.0), gap(pose(cx).position, other));
        let was_backing = cx.load(self.is_backing) && orders.progress(cx) == Progress::Moving;
        let mut is_backing = was_backing && now <= max;
        if now < min && !(was_backing && gap(cx.load(self.refuge), other) >= min) {
            let refuge = retreat(cx, other, min + inside);
            is_backing = refuge.is_some();
            cx.store(self.refuge, refuge.unwrap_or_default());
        }
        cx.store(self.is_backing, is_backing);
        if is_backing {
            self.approach.tick(cx, Go { goal: cx.load(self.refuge), speed, within: 0.1, stop: true }, true);
        } else {
            self.approach.tick(cx, Go { goal: other, speed, within: max - inside / 2.0, stop: true }, now > max);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.approach.orders.release(cx);
    }
}
