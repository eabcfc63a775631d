//! What expressions read of an agent's combat state and profile.

use crate::combat::{Pool, Stat, has_token, is_staggered, profile_value, target_node, with_stats};
use crate::decide::prelude::*;
use crate::tasks::combat_view;

pub const FACTS: &[Fact] = &[
    Fact {
        name: "self.has_token",
        ty: Type::Bool,
        help: "Whether it holds an attack token for its target.",
        read: |cx| Pool::ALL.into_iter().any(|pool| has_token(combat_view(cx), cx.agent, pool)).into(),
    },
    Fact {
        name: "self.attacking",
        ty: Type::Bool,
        help: "Whether an `attack` or a burst is under way.",
        read: |cx| cx.game.systems().combat.is_attacking(cx.agent).into(),
    },
    Fact {
        name: "self.staggered",
        ty: Type::Bool,
        help: "True for as long as `AIBrain.stagger()` asked.",
        read: |cx| is_staggered(combat_view(cx), cx.agent).into(),
    },
    Fact {
        name: "target.attackers",
        ty: Type::Number,
        help: "How many agents hold an attack token for the target, of either pool.",
        read: |cx| {
            let holders = target_node(combat_view(cx), cx.agent)
                .map_or(0, |target| cx.game.systems().combat.queues.holders(target));
            (holders as f64).into()
        },
    },
];

macro_rules! profile_facts {
    ($($stat:ident)*) => {
        &[$(Fact {
            name: Stat::FACTS[Stat::$stat as usize].0,
            ty: Type::Number,
            help: Stat::FACTS[Stat::$stat as usize].1,
            read: |cx| profile_value(combat_view(cx), cx.agent, Stat::$stat).into(),
        },)*]
    };
}

pub const PROFILE_FACTS: &[Fact] = with_stats!(profile_facts);
