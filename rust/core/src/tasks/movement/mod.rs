//! The tasks that move and turn an agent, and the facts about its body.

mod accompany;
mod face;
mod flee_from;
mod follow;
mod keep_distance;
mod look_around;
mod move_to;
mod patrol;
mod retreat;
mod strafe;
mod wander;

use glam::Vec3;

use super::air::Air;
use super::setting::Setting;
use crate::decide::prelude::*;
use crate::locomotion::{FARTHEST, FASTEST, Face, Failure, Go, Owner, Pose, Progress};

pub const KINDS: &[Kind] = &[
    move_to::KIND,
    follow::KIND,
    accompany::KIND,
    flee_from::KIND,
    keep_distance::KIND,
    strafe::KIND,
    wander::KIND,
    patrol::KIND,
    face::KIND,
    look_around::KIND,
];

pub const FACTS: &[Fact] = &[
    Fact {
        name: "self.position",
        ty: Type::Vector,
        help: "Where the body is.",
        read: |cx| Value::Vector(pose(cx).position),
    },
    Fact {
        name: "self.forward",
        ty: Type::Vector,
        help: "The level direction that the body faces, of length 1.",
        read: |cx| Value::Vector(pose(cx).forward),
    },
    Fact {
        name: "self.speed",
        ty: Type::Number,
        help: "How fast the body moves, in meters a second.",
        read: |cx| f64::from(pose(cx).velocity.length()).into(),
    },
    Fact {
        name: "self.post",
        ty: Type::Vector,
        help: "Where the agent belongs: the point at which it left its patrol route, or else its first place.",
        read: |cx| Value::Vector(cx.game.systems().motion.post(cx.agent).map_or(Vec3::ZERO, |post| post.position)),
    },
];

const MOVEMENT: Kind = Kind { family: "Movement", ..Kind::LEAF };

/// In meters a second.
pub const WALKING_SPEED: f64 = 2.0;
const RUNNING_SPEED: f64 = 4.0;
/// How near, in meters, counts as being at a place, unless a task says otherwise.
pub const USUAL_WITHIN: f64 = 0.5;
/// Seconds that an endless task rests after a journey failed, so that it does not ask for a path on every frame.
const REST: f64 = 1.0;

const fn speed(default: f64) -> Param {
    Param::number("speed", default, "m/s", "How fast it moves.").within(0.0, FASTEST as f64)
}

const fn metres(name: &'static str, default: f64, help: &'static str) -> Param {
    Param::number(name, default, "m", help).within(0.0, FARTHEST as f64)
}

/// An agent with no body stands at the origin.
fn pose(cx: &Cx) -> Pose {
    cx.game.systems().motion.pose(cx.agent).unwrap_or(Pose {
        position: Vec3::ZERO,
        velocity: Vec3::ZERO,
        forward: Vec3::NEG_Z,
    })
}

/// Gives movement and facing orders to locomotion, with one task as their owner.
#[derive(Clone, Copy)]
struct Orders(Owner);

impl Orders {
    fn of(b: &Builder) -> Self {
        Self(Owner(b.id().0))
    }

    fn progress(self, cx: &Cx) -> Progress {
        cx.game.systems().motion.progress(cx.agent, self.0)
    }

    /// Where `to` is. An enemy that has not been sensed is nowhere, which it warns of.
    fn goal(self, to: &Option<Expression>, cx: &mut Cx) -> Option<Vec3> {
        let goal = place(to, cx);
        if goal.is_none()
            && matches!(to.as_ref()?.value(cx), Value::Node(node) if cx.game.systems().senses.must_sense(cx.agent, node))
        {
            cx.warn(TaskId(self.0.0), || {
                "its goal is an enemy that it has not sensed, so it cannot know where to go. For an ally, give both one \
                 faction. For an enemy, test `target.known` first, or call the sensor's reveal()."
                    .into()
            });
        }
        goal
    }

    fn go(self, cx: &mut Cx, go: Go) {
        cx.game.systems_mut().motion.go(cx.agent, self.0, go);
    }

    /// Faces something, unless a newer order from another owner has taken over the facing.
    fn face(self, cx: &mut Cx, face: Face) {
        if cx.game.systems().motion.face_progress(cx.agent, self.0) != Progress::Taken {
            self.seize_face(cx, face);
        }
    }

    fn seize_face(self, cx: &mut Cx, face: Face) {
        cx.game.systems_mut().motion.face(cx.agent, self.0, face);
    }

    fn stand(self, cx: &mut Cx) {
        cx.game.systems_mut().motion.release_movement(cx.agent, self.0);
    }

    fn release(self, cx: &mut Cx) {
        cx.game.systems_mut().motion.release(cx.agent, self.0);
    }

    fn fail(self, cx: &mut Cx, failure: Failure) -> Status {
        cx.game.systems_mut().motion.fail(cx.agent, self.0, failure);
        Status::Failure
    }
}

fn place(expression: &Option<Expression>, cx: &mut Cx) -> Option<Vec3> {
    expression.as_ref()?.place(cx).filter(|&place| crate::locomotion::is_place(place))
}
