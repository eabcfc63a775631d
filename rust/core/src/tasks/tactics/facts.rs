//! What expressions read of cover, query candidates and influence maps.

use glam::Vec3;

use super::context::influence_at;
use crate::decide::expr::functions::Function;
use crate::decide::prelude::*;
use crate::tactics::Stance;

pub const FACTS: &[Fact] = &[
    Fact {
        name: "self.has_cover",
        ty: Type::Bool,
        help: "Whether it has reserved a cover point, even if it is not there yet.",
        read: |cx| (stance(cx) != Stance::None).into(),
    },
    Fact {
        name: "self.in_cover",
        ty: Type::Bool,
        help: "Whether it is hiding at its cover point now.",
        read: |cx| matches!(stance(cx), Stance::Low | Stance::High).into(),
    },
    Fact {
        name: "self.crouching",
        ty: Type::Bool,
        help: "Whether it is hiding behind low cover.",
        read: |cx| (stance(cx) == Stance::Low).into(),
    },
    Fact {
        name: "self.peeking",
        ty: Type::Bool,
        help: "Whether it is looking over or round its cover.",
        read: |cx| (stance(cx) == Stance::Peeking).into(),
    },
    Fact {
        name: "self.candidate",
        ty: Type::Vector,
        help: "In a query's `expression` test, the point that is being tested. Infinite anywhere else.",
        read: |cx| cx.game.systems().tactics.candidate.map_or(Vec3::INFINITY, |candidate| candidate.0).into(),
    },
    Fact {
        name: "self.candidate_node",
        ty: Type::Node,
        help: "In a query's `expression` test, the node that the point stands for, or null.",
        read: |cx| cx.game.systems().tactics.candidate.map_or(Value::Null, |candidate| Value::node(candidate.1)),
    },
];

pub const INFLUENCE: Function = Function {
    name: "influence",
    usage: "influence(layer, place)",
    help: "A layer of the influence map at a vector or a node, such as `influence(\"threat\", self.body)`. 0 when the \
           place is unknown. A layer that nothing defines or stamps is 0 too, and an error.",
    takes: &[&[Type::Text], &[Type::Vector, Type::Node]],
    gives: Type::Number,
    call: |cx, [layer, place, ..]| {
        let asked = layer.as_text().zip(cx.locate(place));
        asked.map_or(0.0, |(layer, point)| influence_at(cx, layer, point)).into()
    },
};

fn stance(cx: &Cx) -> Stance {
    cx.game.systems().tactics.stance(cx.agent)
}
