//! The `steer` task, which blends its children's desired velocities and drives the body.

use super::blend::{Blend, Rule};
use super::{Setting, SteeringBehavior, SteeringOutput, Vehicle, build_urge};
use crate::decide::prelude::*;
use crate::locomotion::{Drive, FASTEST, Failure, Owner, Progress};

pub const NAME: &str = "steer";

pub const KIND: Kind = Kind {
    name: NAME,
    family: super::FAMILY,
    help: "Moves by blending its children, which are `steer_` tasks. It needs no navigation mesh. \
           Succeeds when a child reaches its aim, fails when no child can run, and otherwise keeps running.",
    params: &[
        Param::number("speed", 3.0, "m/s", "Its top speed.").within(0.0, FASTEST as f64),
        Param::number("acceleration", 8.0, "m/s²", "The cap on force. Lower makes wider turns.").within(0.01, 1e6),
        Param::new(
            "blend",
            Shape::Choice(&["weight", "priority"]),
            "By weight all children count. By priority, later ones get only the say that earlier ones leave.",
        ),
        Param::flag("flying", false, "Steers in height too, free of the ground and of gravity."),
    ],
    children: Children::AtLeastOne,
    carries: Carries::AllChildren,
    build: |b| {
        Box::new(Steer {
            id: b.id(),
            speed: Setting::new(b, "speed"),
            acceleration: Setting::new(b, "acceleration"),
            rule: if b.text("blend") == "priority" { Rule::Priority } else { Rule::Weight },
            flying: b.flag("flying"),
            parts: b.parts(|b| {
                (Box::new(AlwaysRunning), Part { id: b.id(), weight: Setting::new(b, "weight"), urge: build_urge(b) })
            }),
        })
    },
    ..Kind::LEAF
};

/// Meters a second. Below this, an agent's velocity says nothing of where it is heading.
const CRAWL: f32 = 0.1;

/// The `steer` task, with its children compiled to steering behaviors.
struct Steer {
    id: TaskId,
    speed: Setting,
    acceleration: Setting,
    rule: Rule,
    flying: bool,
    parts: Vec<Part>,
}

/// One child of a `steer` task: its steering behavior and its weight.
struct Part {
    id: TaskId,
    weight: Setting,
    urge: Box<dyn SteeringBehavior>,
}

/// The placeholder task of each child. It always runs, so only the child's condition decides whether it is blended.
struct AlwaysRunning;

impl Behavior for AlwaysRunning {
    fn tick(&self, _cx: &mut Cx) -> Status {
        Status::Running
    }
}

impl Steer {
    fn vehicle(&self, cx: &mut Cx) -> Option<Vehicle> {
        let (pose, fresh) = (cx.game.systems().motion.pose(cx.agent)?, cx.is_fresh(self.id));
        let velocity = if self.flying { pose.velocity } else { pose.velocity.with_y(0.0) };
        Some(Vehicle {
            position: pose.position,
            velocity,
            heading: if velocity.length() > CRAWL { velocity.normalize() } else { pose.forward },
            speed: self.speed.read(cx, fresh),
            acceleration: self.acceleration.read(cx, fresh),
            flying: self.flying,
        })
    }
}

impl Behavior for Steer {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        self.parts.iter().any(|part| cx.could_start(part.id))
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(me) = self.vehicle(cx) else {
            cx.report(self.id, || "there is no body to steer. Put the brain under a Node3D.".into());
            return Status::Failure;
        };
        let (mut blend, mut any_runs, mut any_lost) = (Blend::new(self.rule), false, false);
        for part in &self.parts {
            let fresh = !cx.is_running(part.id);
            if cx.tick(part.id) != Status::Running {
                continue;
            }
            if !cx.is_running(part.id) {
                // The think was cut short.
                return Status::Running;
            }
            let weight = part.weight.read(cx, fresh);
            let wish = part.urge.wish(cx, &me, fresh);
            match wish {
                SteeringOutput::Move { velocity, urgency } => blend.add(velocity, weight * urgency),
                SteeringOutput::Nothing => {}
                SteeringOutput::Done => return Status::Success,
                SteeringOutput::Lost => cx.abort(part.id),
            }
            any_lost |= wish == SteeringOutput::Lost;
            any_runs |= wish != SteeringOutput::Lost;
        }
        if !any_runs {
            if any_lost {
                cx.game.systems_mut().motion.fail(cx.agent, Owner(self.id.0), Failure::NoTarget);
            }
            return Status::Failure;
        }
        let drive = Drive { velocity: blend.velocity(), acceleration: Some(me.acceleration), flying: me.flying };
        // A newer order, such as a script's, has the body until it is done.
        if cx.is_fresh(self.id) || cx.game.systems().motion.progress(cx.agent, Owner(self.id.0)) != Progress::Taken {
            cx.game.systems_mut().motion.drive(cx.agent, Owner(self.id.0), drive);
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.game.systems_mut().motion.release(cx.agent, Owner(self.id.0));
    }
}
