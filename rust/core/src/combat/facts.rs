use super::{Pool, has_token, is_staggered, target_node};
use crate::decide::prelude::*;

pub const FACTS: &[Fact] = &[
    Fact {
        name: "self.has_token",
        ty: Type::Bool,
        help: "Whether it holds an attack token for its target.",
        read: |cx| Pool::ALL.into_iter().any(|pool| has_token(cx.world, cx.agent, pool)).into(),
    },
    Fact {
        name: "self.attacking",
        ty: Type::Bool,
        help: "Whether an `attack` or a burst is under way.",
        read: |cx| cx.world.combat.is_attacking(cx.agent).into(),
    },
    Fact {
        name: "self.staggered",
        ty: Type::Bool,
        help: "True for as long as `AIBrain.stagger()` asked.",
        read: |cx| is_staggered(cx.world, cx.agent).into(),
    },
    Fact {
        name: "target.attackers",
        ty: Type::Number,
        help: "How many agents hold an attack token for the target, of either pool.",
        read: |cx| {
            let holders = target_node(cx.world, cx.agent).map_or(0, |target| cx.world.combat.queues.holders(target));
            (holders as f64).into()
        },
    },
];
