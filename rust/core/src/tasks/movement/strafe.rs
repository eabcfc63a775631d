//! The `strafe` task, which sidesteps round a target.

use super::*;
use crate::base::time::Time;
use crate::locomotion::{self, Drive};

pub const KIND: Kind = Kind {
    name: "strafe",
    help: "Steps sideways round something while it faces it, and turns back where it is blocked. Succeeds after a \
           while. Fails when there is nothing to go round.",
    params: &[
        Param::new("around", Shape::Place("target.position"), "A vector or a node."),
        Param::number("seconds", 2.0, "s", "How long it runs for."),
        Param::new("side", Shape::Choice(&["random", "left", "right"]), "Which way it steps first."),
        speed(WALKING_SPEED),
    ],
    build: |b| {
        let side = b.text("side");
        Box::new(Strafe {
            orders: Orders::of(b),
            around: b.expression("around"),
            seconds: b.number("seconds"),
            starts_left: (side != "random").then_some(side == "left"),
            speed: Setting::new(b, "speed"),
            end: b.timer("end"),
            may_turn_back: b.timer("may_turn_back"),
            goes_left: b.slot("goes_left"),
            radius: b.slot("radius"),
        })
    },
    ..MOVEMENT
};

/// Seconds that it looks ahead for the navmesh's edge, and that must pass after a turn before slow progress turns it
/// back.
const LOOK_AHEAD: f32 = 0.3;
const COMMITMENT: f64 = 0.6;
/// It is blocked when it makes less than this share of its speed.
const BLOCKED: f32 = 0.25;
/// The correction towards its starting radius: a fraction of its speed for each meter of error, and the limit of that.
const PULL: f32 = 0.8;
const MOST_PULL: f32 = 0.5;

/// The `strafe` task: circles sideways round a point while facing it.
struct Strafe {
    orders: Orders,
    around: Option<Expression>,
    seconds: Number,
    starts_left: Option<bool>,
    speed: Setting,
    end: Timer,
    may_turn_back: Timer,
    goes_left: Slot<bool>,
    /// Its distance when it started; negative until then.
    radius: Slot<f64>,
}

impl Behavior for Strafe {
    fn enter(&self, cx: &mut Cx) {
        self.speed.fix(cx);
        let (seconds, left) = (self.seconds.time(cx), self.starts_left.unwrap_or_else(|| cx.random().unit() < 0.5));
        cx.start(self.end, seconds);
        cx.start(self.may_turn_back, Time::from_seconds(COMMITMENT));
        cx.store(self.goes_left, left);
        cx.store(self.radius, -1.0);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(centre) = place(&self.around, cx) else { return self.orders.fail(cx, Failure::NoTarget) };
        if cx.expired(self.end) {
            return Status::Success;
        }
        let (me, speed, is_new) = (pose(cx), self.speed.get(cx), cx.load(self.radius) < 0.0);
        let offset = (centre - me.position).with_y(0.0);
        if is_new {
            cx.store(self.radius, offset.length().into());
        } else if self.orders.progress(cx) == Progress::Taken {
            return Status::Running;
        }
        let inward = offset.normalize_or(me.forward);
        let mut along = inward.cross(Vec3::Y) * if cx.load(self.goes_left) { -1.0 } else { 1.0 };
        let air = Air::of(cx);
        let is_open = |cx: &mut Cx, direction: Vec3| {
            let ahead = me.position + direction * speed * LOOK_AHEAD;
            if let Some(air) = &air {
                return air.towards(cx, me.position, ahead).distance(ahead) < speed * LOOK_AHEAD / 2.0;
            }
            let ground = cx.game.systems().motion.mesh(cx.agent);
            ground.is_none_or(|(mesh, spot, layers)| {
                mesh.walk(spot, spot.point + direction * speed * LOOK_AHEAD, layers).wall.is_none()
            })
        };
        // A vehicle is not held up while it turns to its way.
        let drives = cx.game.systems().motion.abilities(cx.agent).is_some_and(|it| it.kind == locomotion::Kind::Drive);
        let is_held = if drives { me.velocity.length() } else { me.velocity.dot(along) } < BLOCKED * speed
            && cx.now.reached(cx.load(self.may_turn_back.0));
        if (is_held || !is_open(cx, along)) && is_open(cx, -along) {
            along = -along;
            cx.store(self.goes_left, !cx.load(self.goes_left));
            cx.start(self.may_turn_back, Time::from_seconds(COMMITMENT));
        }
        let pull = ((offset.length() - cx.load(self.radius) as f32) * PULL).clamp(-MOST_PULL, MOST_PULL);
        let velocity = (along + inward * pull).normalize_or_zero() * speed;
        cx.game.systems_mut().motion.drive(cx.agent, self.orders.0, Drive { velocity, ..Drive::default() });
        self.orders.face(cx, Face::Point(centre));
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.orders.release(cx);
    }
}
