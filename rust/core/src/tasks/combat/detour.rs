//! The `detour` task, which spreads a group's approach over several sides.

use glam::Vec3;

use crate::combat::Stat;
use crate::decide::prelude::*;
use crate::locomotion::{FASTEST, Go, Owner, Progress};
use crate::tasks::air::Air;

/// Meters to one side. A smaller detour is not worth taking.
const SMALLEST: f32 = 1.0;
/// Meters from the waypoint at which it turns in.
const ARRIVAL: f32 = 1.0;

pub const KIND: Kind = Kind {
    name: "detour",
    help: "Runs to a point half way to the target and off to one side, so that a group comes from several sides. \
           The profile's `directness` says how far off. Succeeds there, or at once when the target is near or there \
           is no room. Fails with no target.",
    params: &[
        Param::number("speed", 4.0, "m/s", "How fast it moves.").within(0.0, FASTEST as f64),
        Param::number("beyond", 5.0, "m", "It is over when the target is nearer than this."),
    ],
    build: |b| {
        Box::new(Detour {
            owner: Owner(b.id().0),
            speed: b.number("speed"),
            beyond: b.number("beyond"),
            near: b.slot("near"),
        })
    },
    ..super::FIGHT
};

/// The `detour` task: approaches the target by a waypoint off to one side.
struct Detour {
    owner: Owner,
    speed: Number,
    beyond: Number,
    near: Slot<f64>,
}

/// A point to one side of the midpoint between the agent and `goal`. `None` if a wall blocks the way to the midpoint,
/// or the detour would be too small.
fn waypoint(cx: &mut Cx, goal: Vec3) -> Option<Vec3> {
    let from = cx.game.systems().motion.pose(cx.agent)?.position;
    let half = (goal - from).with_y(0.0) / 2.0;
    let aside = half.cross(Vec3::Y) * (1.0 - cx.game.systems().combat.stat(cx.agent, Stat::Directness) as f32);
    if aside.length() < SMALLEST {
        return None;
    }
    let aside = if cx.random().unit() < 0.5 { aside } else { -aside };
    if let Some(air) = Air::of(cx) {
        return Some(air.towards(cx, from, from + half + aside));
    }
    let Some((mesh, spot, layers)) = cx.game.systems().motion.mesh(cx.agent) else { return Some(from + half + aside) };
    let middle = Some(mesh.walk(spot, spot.point + half, layers)).filter(|walk| walk.wall.is_none())?.end;
    let mut ends = [aside, -aside].into_iter().map(|aside| mesh.walk(middle, middle.point + aside, layers).end.point);
    ends.find(|end| end.distance(middle.point) >= SMALLEST)
}

impl Behavior for Detour {
    fn enter(&self, cx: &mut Cx) {
        let (near, speed) = (self.beyond.get(cx), self.speed.get(cx) as f32);
        cx.store(self.near, near);
        let target = cx.game.systems().senses.target_of(cx.agent).map(|target| target.origin);
        let target = target.filter(|&target| f64::from(super::distance_to(cx, target)) > near);
        if let Some(goal) = target.and_then(|target| waypoint(cx, target)) {
            cx.game.systems_mut().motion.go(cx.agent, self.owner, Go { goal, speed, within: ARRIVAL, stop: false });
        }
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(target) = cx.game.systems().senses.target_of(cx.agent) else { return Status::Failure };
        let is_far = f64::from(super::distance_to(cx, target.origin)) > cx.load(self.near);
        let is_going = cx.game.systems().motion.progress(cx.agent, self.owner) == Progress::Moving;
        if is_far && is_going { Status::Running } else { Status::Success }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.game.systems_mut().motion.release(cx.agent, self.owner);
    }
}
