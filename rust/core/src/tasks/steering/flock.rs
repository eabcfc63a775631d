//! Separation, cohesion and alignment.

use std::rc::Rc;

use glam::Vec3;

use super::{Setting, SteeringBehavior, SteeringOutput, URGE, Vehicle, weight};
use crate::base::ids::AgentId;
use crate::decide::prelude::*;

const AMONG: Param = Param::new(
    "among",
    Shape::Choice(&["everyone", "same_tree"]),
    "Which agents are its neighbors: all, or those with the same `behavior`.",
);

const fn radius(default: f64) -> Param {
    Param::number("radius", default, "m", "How far away a neighbor counts.").within(0.0, 1e6)
}

pub const SEPARATE: Kind = Kind {
    name: "steer_separate",
    help: "Heads away from its neighbors, the more urgently the nearer they are.",
    params: &[radius(2.0), AMONG, weight(2.0)],
    endless: true,
    ..URGE
};

pub const COHERE: Kind = Kind {
    name: "steer_cohere",
    help: "Heads for the middle of its neighbors, the more urgently the farther off that is.",
    params: &[radius(6.0), AMONG, weight(1.0)],
    endless: true,
    ..URGE
};

pub const ALIGN: Kind = Kind {
    name: "steer_align",
    help: "Heads the way that its neighbors do.",
    params: &[radius(4.0), AMONG, weight(1.0)],
    endless: true,
    ..URGE
};

/// Separation is fully urgent when one neighbor is at half the radius.
const SEPARATION_GAIN: f32 = 2.0;

/// Which of the three flocking behaviors a [`Flocking`] is.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    Separate,
    Cohere,
    Align,
}

impl Rule {
    pub fn named(name: &str) -> Option<Self> {
        let rules = [(SEPARATE.name, Self::Separate), (COHERE.name, Self::Cohere), (ALIGN.name, Self::Align)];
        rules.into_iter().find(|rule| rule.0 == name).map(|rule| rule.1)
    }
}

/// The `steer_separate`, `steer_cohere` and `steer_align` behaviors.
pub(super) struct Flocking {
    rule: Rule,
    radius: Setting,
    same_tree: bool,
}

impl Flocking {
    pub fn new(b: &mut Builder, rule: Rule) -> Self {
        Self { rule, radius: Setting::new(b, "radius"), same_tree: b.text("among") == "same_tree" }
    }

    /// Visits each neighbor's offset and velocity.
    fn neighbours(&self, cx: &mut Cx, me: &Vehicle, radius: f32, mut visit: impl FnMut(Vec3, Vec3)) -> Option<()> {
        let agents = &cx.brains.agents;
        let tree_of = |agent: AgentId| agents.get(agent).and_then(|agent| agent.program()).map(Rc::as_ptr);
        let own_tree = tree_of(cx.agent);
        cx.game.systems_mut().motion.neighbours(cx.agent, me.position, radius, |agent, pose| {
            if !self.same_tree || tree_of(agent) == own_tree {
                visit(me.offset_to(pose.position), me.in_reach(pose.velocity));
            }
        })
    }
}

impl SteeringBehavior for Flocking {
    fn wish(&self, cx: &mut Cx, me: &Vehicle, fresh: bool) -> SteeringOutput {
        let radius = self.radius.read(cx, fresh);
        let (mut sum, mut count, mut is_stacked) = (Vec3::ZERO, 0.0, false);
        self.neighbours(cx, me, radius, |offset, velocity| {
            count += 1.0;
            is_stacked |= offset == Vec3::ZERO;
            sum += match self.rule {
                Rule::Separate => offset / radius - offset.normalize_or_zero(),
                Rule::Cohere => offset / radius,
                Rule::Align => velocity / me.speed,
            };
        });
        let urgency = match self.rule {
            Rule::Separate if is_stacked => {
                sum += me.in_reach(Vec3::from_array([(); 3].map(|()| cx.random().between(-1.0, 1.0) as f32)));
                1.0
            }
            Rule::Separate => sum.length() * SEPARATION_GAIN,
            Rule::Cohere | Rule::Align => sum.length() / count,
        };
        me.full_speed(sum, urgency.min(1.0))
    }
}
