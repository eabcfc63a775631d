//! What expressions read of the agent's squad.

use glam::Vec3;

use crate::base::shared_text;
use crate::decide::prelude::*;
use crate::squad::{Order, State, centre};

pub const FACTS: &[Fact] = &[
    Fact {
        name: "squad.size",
        ty: Type::Number,
        help: "How many of its squad are alive, itself included. 0 with no squad.",
        read: |cx| (squad(cx).map_or(0, |squad| squad.null_if_freed().count()) as f64).into(),
    },
    Fact {
        name: "squad.role",
        ty: Type::Text,
        help: "Its role: leader, assault, suppress, flank or support. Empty with no squad.",
        read: |cx| word(squad(cx).and_then(|squad| squad.role_of(cx.agent)).map(|role| Value::Text(role.word()))),
    },
    Fact {
        name: "squad.order",
        ty: Type::Text,
        help: "Its order: move, hold, suppress, advance, flank, grenade, search or retreat. Empty if it has none.",
        read: |cx| Value::Text(squad(cx).map_or(Order::None, |squad| squad.order_of(cx.agent)).word()),
    },
    Fact {
        name: "squad.position",
        ty: Type::Vector,
        help: "The place that goes with its order, or an infinite vector.",
        read: |cx| place(cx.game.systems().squads.member(cx.agent).and_then(|member| member.assignment.place)),
    },
    Fact {
        name: "squad.tactic",
        ty: Type::Text,
        help: "What the squad does: patrol, move, engage, advance, flank, grenade, search or retreat. Empty with none.",
        read: |cx| word(squad(cx).map(|squad| Value::Text(squad.tactic().word()))),
    },
    Fact {
        name: "squad.morale",
        ty: Type::Number,
        help: "From 0 to 1. It is 1 with no squad.",
        read: |cx| f64::from(squad(cx).map_or(1.0, State::morale)).into(),
    },
    Fact {
        name: "squad.leader",
        ty: Type::Node,
        help: "The leader's body, or null.",
        read: |cx| {
            let leader = squad(cx).and_then(State::leader).and_then(|leader| cx.brains.agents.get(leader));
            leader.map_or(Value::Null, |leader| cx.null_if_freed(&Value::node(leader.body)))
        },
    },
    Fact {
        name: "squad.center",
        ty: Type::Vector,
        help: "The mean of the members' positions, or an infinite vector.",
        read: |cx| {
            place(squad(cx).and_then(|squad| centre(&cx.game.systems().motion, &cx.game.systems().senses, squad.fit())))
        },
    },
];

fn squad<'a>(cx: &'a Cx) -> Option<&'a State> {
    cx.game.systems().squads.of(cx.agent)
}

fn word(word: Option<Value>) -> Value {
    word.unwrap_or_else(|| Value::Text(shared_text!("")))
}

fn place(place: Option<Vec3>) -> Value {
    Value::Vector(place.unwrap_or(Vec3::INFINITY))
}
