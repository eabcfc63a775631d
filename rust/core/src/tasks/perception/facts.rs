//! What expressions read of the senses.

use glam::Vec3;

use crate::base::geometry::Size;
use crate::base::ids::NodeId;
use crate::decide::prelude::*;
use crate::perception::{Contact, Name, Stimulus};
use crate::tasks::reach::distance_to;

const fn fact(name: &'static str, ty: Type, help: &'static str, read: fn(&Cx) -> Value) -> Fact {
    Fact { name, ty, help, read }
}

pub const FACTS: &[Fact] = &[
    fact("target.known", Type::Bool, "Whether the agent has a target: a hostile that it remembers.", |cx| {
        target(cx).is_some().into()
    }),
    fact("target.visible", Type::Bool, "Whether it sees the target now.", |cx| {
        target(cx).is_some_and(|it| it.visible).into()
    }),
    fact("target.node", Type::Node, "The target, or null.", |cx| node(cx, target(cx).map(|it| it.node))),
    fact(
        "target.distance",
        Type::Number,
        "Meters to where the target was last known, or infinity. A difference in height under 2 m does not count, and nor does what either body is larger than a person.",
        |cx| or_infinity(target(cx).and_then(|it| distance_to(cx, it.origin, it.size))),
    ),
    fact("target.position", Type::Vector, "The target's last perceived point, or an infinite vector.", |cx| {
        place(target(cx).map(|it| it.position))
    }),
    fact("target.origin", Type::Vector, "Where the target's own origin was then, or an infinite vector.", |cx| {
        place(target(cx).map(|it| it.origin))
    }),
    fact("target.velocity", Type::Vector, "The target's last known velocity, or zero.", |cx| {
        Value::Vector(target(cx).map_or(Vec3::ZERO, |it| it.velocity))
    }),
    fact("target.unseen_for", Type::Number, "Seconds since it last saw the target, or infinity.", |cx| {
        or_infinity(target(cx).map(|it| it.unseen_for))
    }),
    fact("target.age", Type::Number, "Seconds since any sense placed the target, or infinity.", |cx| {
        or_infinity(target(cx).map(|it| it.age))
    }),
    fact("target.confidence", Type::Number, "Falls from 1 to 0 as the target is forgotten.", |cx| {
        or_zero(target(cx).map(|it| it.confidence))
    }),
    fact(
        "target.sense",
        Type::Text,
        "What placed the target last: sight, hearing, touch, heat, damage, report, reveal or a sense of the game's own.",
        |cx| word(cx, target(cx).map(|it| it.sense)),
    ),
    fact("target.awareness", Type::Number, "The meter for the target, from 0 to 100.", |cx| {
        or_zero(target(cx).map(|it| it.awareness))
    }),
    fact("target.level", Type::Number, "The meter's level: 0 unaware, 1 suspicious, 2 alerted, 3 hostile.", |cx| {
        or_zero(target(cx).map(|it| f32::from(it.level as u8)))
    }),
    fact("noise.age", Type::Number, "Seconds since the last thing that is worth a look, or infinity.", |cx| {
        or_infinity(noise(cx).map(|it| it.age))
    }),
    fact("noise.position", Type::Vector, "Where that seemed to be, or an infinite vector.", |cx| {
        place(noise(cx).map(|it| it.position))
    }),
    fact("noise.distance", Type::Number, "Meters to there, measured as `target.distance` is, or infinity.", |cx| {
        or_infinity(noise(cx).and_then(|it| distance_to(cx, it.position, Size::PERSON)))
    }),
    fact(
        "noise.kind",
        Type::Text,
        "A noise's kind, a thing's interest, or glimpse, touch, heat, damage, report, reveal or a sense of the game's own.",
        |cx| word(cx, noise(cx).map(|it| it.kind)),
    ),
    fact("noise.source", Type::Node, "What made the noise, or the thing that was noticed, or null.", |cx| {
        node(cx, noise(cx).map(|it| it.source))
    }),
    fact("self.awareness", Type::Number, "The highest meter for anybody, target or not, from 0 to 100.", |cx| {
        or_zero(Some(cx.game.systems().senses.awareness_of(cx.agent, None).0))
    }),
    fact("self.level", Type::Number, "The highest level for anybody, numbered as `target.level` is.", |cx| {
        or_zero(Some(f32::from(cx.game.systems().senses.awareness_of(cx.agent, None).1 as u8)))
    }),
    fact("self.faction", Type::Text, "The faction of the agent's sensor.", |cx| {
        word(cx, Some(cx.game.systems().senses.faction_of(cx.agent)))
    }),
    fact("self.damage", Type::Number, "The amount of the last hit that was reported, or 0.", |cx| {
        or_zero(cx.game.systems().senses.damage_of(cx.agent).map(|it| it.amount))
    }),
    fact("self.unhurt_for", Type::Number, "Seconds since that hit, or infinity.", |cx| {
        or_infinity(cx.game.systems().senses.damage_of(cx.agent).map(|it| it.age))
    }),
    fact("self.hurt_from", Type::Vector, "Where that hit came from, or an infinite vector.", |cx| {
        place(cx.game.systems().senses.damage_of(cx.agent).and_then(|it| it.position))
    }),
];

#[inline]
fn target(cx: &Cx) -> Option<Contact> {
    cx.game.systems().senses.target_of(cx.agent)
}

#[inline]
fn noise(cx: &Cx) -> Option<Stimulus> {
    cx.game.systems().senses.noise_of(cx.agent)
}

fn or_infinity(number: Option<f32>) -> Value {
    Value::Number(number.map_or(f64::INFINITY, f64::from))
}

fn or_zero(number: Option<f32>) -> Value {
    Value::Number(number.map_or(0.0, f64::from))
}

fn place(point: Option<Vec3>) -> Value {
    Value::Vector(point.unwrap_or(Vec3::INFINITY))
}

fn word(cx: &Cx, name: Option<Name>) -> Value {
    Value::Text(cx.game.systems().senses.names.text(name.unwrap_or_default()).clone())
}

fn node(cx: &Cx, node: Option<NodeId>) -> Value {
    node.map_or(Value::Null, |node| cx.null_if_freed(&Value::node(node)))
}
