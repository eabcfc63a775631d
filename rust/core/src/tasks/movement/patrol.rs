//! The `patrol` task, for waypoint routes and sentries' posts.

use super::follow::{Approach, gap};
use super::*;
use crate::base::time::Time;
use crate::locomotion::{Halt, Post, Tour, Waypoint};

pub const KIND: Kind = Kind {
    name: "patrol",
    help: "Walks the brain's `patrol_route`, from the nearest waypoint or from where it left off. With no route it \
           keeps its post and its facing, and a platformer walks its ledge from end to end. Runs until it is interrupted.",
    params: &[
        speed(WALKING_SPEED),
        Param::new("order", Shape::Choice(&["loop", "back_and_forth", "random"]), "Which waypoint comes next."),
        Param::number(
            "wait",
            0.0,
            "s",
            "How long it stands at a waypoint that has no `wait` metadata. An expression is evaluated for each.",
        ),
    ],
    build: |b| {
        let tour = match b.text("order").as_str() {
            "back_and_forth" => Tour::BackAndForth,
            "random" => Tour::Random,
            _ => Tour::Loop,
        };
        Box::new(Patrol {
            approach: Approach::new(b),
            speed: Setting::new(b, "speed"),
            tour,
            wait: b.number("wait"),
            stay: b.slot("stay"),
            leave: b.timer("leave"),
        })
    },
    endless: true,
    ..MOVEMENT
};

/// Meters from its post at which a sentry walks back, and at which it is back.
const OFF_POST: f32 = 0.75;
const ON_POST: f32 = 0.2;
/// How near, in meters, it comes to a waypoint at which it stands.
const AT_WAYPOINT: f32 = 0.3;
/// The cosine of the angle by which a sentry's facing may be off: 2.5°.
const ASKEW: f32 = 0.999;

/// The `patrol` task: walks the patrol route, or stands at the agent's post if there is none.
struct Patrol {
    approach: Approach,
    speed: Setting,
    tour: Tour,
    wait: Number,
    /// How long it will stand at the waypoint that it is walking to.
    stay: Slot<Time>,
    leave: Timer,
}

impl Behavior for Patrol {
    fn enter(&self, cx: &mut Cx) {
        self.speed.fix(cx);
        cx.start(self.leave, Time::ZERO);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(mover) = cx.game.systems_mut().motion.movers.get_mut(cx.agent) else { return Status::Running };
        let post = mover.post;
        match mover.route.waypoints[..] {
            [] if mover.platformer.is_some() => self.pace_ledge(cx, post),
            [] => self.keep_post(cx, post),
            [Waypoint { point, halt }] => {
                let forward = if let Halt::Wait { facing, .. } = halt { facing } else { post.forward };
                self.keep_post(cx, Post { position: point, forward });
            }
            _ => {
                let waypoint = mover.route.current(mover.feet);
                self.walk_route(cx, waypoint);
            }
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.approach.orders.release(cx);
        if let Some(mover) =
            cx.game.systems_mut().motion.movers.get_mut(cx.agent).filter(|mover| !mover.route.waypoints.is_empty())
        {
            mover.post.position = mover.pose().position;
        }
    }
}

impl Patrol {
    fn keep_post(&self, cx: &mut Cx, post: Post) {
        let (me, orders) = (pose(cx), self.approach.orders);
        let go = Go { goal: post.position, speed: self.speed.get(cx), within: ON_POST, stop: true };
        let is_walking = self.approach.tick(cx, go, gap(me.position, post.position) > OFF_POST);
        if is_walking || orders.progress(cx) == Progress::Taken || me.forward.dot(post.forward) > ASKEW {
            cx.game.systems_mut().motion.release_face(cx.agent, orders.0);
        } else {
            orders.face(cx, Face::Direction(post.forward));
        }
    }

    /// To and fro between the walls or edges, first the way that it faced at its post.
    fn pace_ledge(&self, cx: &mut Cx, post: Post) {
        let orders = self.approach.orders;
        match orders.progress(cx) {
            Progress::Taken => return,
            Progress::Free | Progress::Moving => {}
            _ => {
                let wait = self.wait.time(cx);
                cx.start(self.leave, wait);
                orders.stand(cx);
                cx.game.systems_mut().motion.movers[cx.agent].route.backwards ^= true;
            }
        }
        let motion = &mut cx.game.systems_mut().motion;
        let goes_left = motion.movers[cx.agent].route.backwards != (post.forward.x < 0.0);
        let [left, right] = [f32::MIN, f32::MAX].map(|x| motion.along_ledge(cx.agent, x, Some(post.position)));
        if let Some((left, right)) = left.zip(right).filter(|ends| ends.1.x - ends.0.x > 2.0 * ON_POST)
            && cx.expired(self.leave)
        {
            let goal = if goes_left { left } else { right };
            orders.go(cx, Go { goal, speed: self.speed.get(cx), within: 0.0, stop: true });
        }
    }

    fn walk_route(&self, cx: &mut Cx, mut waypoint: Waypoint) {
        let orders = self.approach.orders;
        match orders.progress(cx) {
            Progress::Taken => return,
            Progress::Moving => return self.head_for(cx, waypoint),
            Progress::Free => {}
            ended => {
                let stay = cx.load(self.stay);
                cx.start(
                    self.leave,
                    if ended == Progress::Arrived { stay } else { stay.max(Time::from_seconds(REST)) },
                );
                orders.stand(cx);
                if let Halt::Wait { facing, .. } = waypoint.halt {
                    orders.face(cx, Face::Direction(facing));
                }
                let random = &mut cx.brains.agents[cx.agent].random;
                waypoint = cx.game.systems_mut().motion.movers[cx.agent].route.advance(self.tour, random);
            }
        }
        if cx.expired(self.leave) {
            let stay = match waypoint.halt {
                Halt::Usual => self.wait.time(cx),
                Halt::Never => Time::ZERO,
                Halt::Wait { seconds, .. } => Time::from_seconds(seconds.into()),
            };
            cx.store(self.stay, stay);
            orders.release(cx);
            self.head_for(cx, waypoint);
        }
    }

    fn head_for(&self, cx: &mut Cx, waypoint: Waypoint) {
        let stop = cx.load(self.stay) > Time::ZERO;
        let within = if stop { AT_WAYPOINT } else { USUAL_WITHIN as f32 };
        self.approach.orders.go(cx, Go { goal: waypoint.point, speed: self.speed.get(cx), within, stop });
    }
}
