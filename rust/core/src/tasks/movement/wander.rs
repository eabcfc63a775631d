//! The `wander` task, for idle roaming within a radius.

use std::f64::consts::TAU;

use super::*;
use crate::base::time::Time;

pub const KIND: Kind = Kind {
    name: "wander",
    help: "Strolls between random places that it can reach. Runs until it is interrupted, and fails when there is \
           nothing to wander round.",
    params: &[
        Param::new("around", Shape::Place("self.post"), "The middle of its range: a vector or a node."),
        metres("radius", 8.0, "How far from there the places are, at most."),
        speed(WALKING_SPEED),
        Param::number("wait", 1.0, "s", "How long it stands at each. An expression is evaluated at each."),
    ],
    build: |b| {
        let (radius, speed) = (Setting::new(b, "radius"), Setting::new(b, "speed"));
        let (orders, around, wait) = (Orders::of(b), b.expression("around"), b.number("wait"));
        Box::new(Wander { orders, around, radius, speed, wait, rest: b.timer("rest") })
    },
    endless: true,
    ..MOVEMENT
};

/// The `wander` task: walks between random reachable points.
struct Wander {
    orders: Orders,
    around: Option<Expression>,
    radius: Setting,
    speed: Setting,
    wait: Number,
    rest: Timer,
}

impl Behavior for Wander {
    fn enter(&self, cx: &mut Cx) {
        self.radius.fix(cx);
        self.speed.fix(cx);
        cx.start(self.rest, Time::ZERO);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let rest = match self.orders.progress(cx) {
            Progress::Moving | Progress::Taken => return Status::Running,
            Progress::Arrived => Some(self.wait.time(cx)),
            Progress::Failed(_) => Some(Time::from_seconds(REST)),
            Progress::Free => None,
        };
        if let Some(rest) = rest {
            cx.start(self.rest, rest);
            self.orders.stand(cx);
        }
        if cx.expired(self.rest) && !cx.game.systems().motion.awaits_mesh(cx.agent) {
            let Some(centre) = place(&self.around, cx) else { return self.orders.fail(cx, Failure::NoTarget) };
            let (goal, stop) = (self.pick(cx, centre), self.wait.as_constant() != Some(0.0));
            self.orders.go(cx, Go { goal, speed: self.speed.get(cx), within: USUAL_WITHIN as f32, stop });
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.orders.release(cx);
    }
}

impl Wander {
    fn pick(&self, cx: &mut Cx, centre: Vec3) -> Vec3 {
        let radius = self.radius.get(cx);
        if let Some(air) = Air::of(cx) {
            return air.random_point(cx, centre, radius);
        }
        let (random, motion) = (&mut cx.brains.agents[cx.agent].random, &mut cx.game.systems_mut().motion);
        if motion.is_platformer(cx.agent) {
            return motion.random_ledge_point(cx.agent, centre, radius, random).unwrap_or(centre);
        }
        if let Some((mesh, _, layers)) = cx.game.systems().motion.mesh(cx.agent)
            && let Some(middle) = mesh.nearest(centre, layers)
        {
            return mesh.random_point(middle, radius, layers, random).point;
        }
        let (sine, cosine) = random.between(0.0, TAU).sin_cos();
        centre + Vec3::new(cosine as f32, 0.0, sine as f32) * radius * random.unit().sqrt() as f32
    }
}
