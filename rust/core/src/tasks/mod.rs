//! The task kinds, facts and functions that use the game systems, such as `move_to`, `attack` and `target.visible`.

mod air;
mod cells;
pub mod clock;
pub mod combat;
pub mod movement;
pub mod perception;
pub mod query;
mod reach;
mod setting;
pub mod squad;
pub mod steering;
mod systems;
pub mod tactics;

pub use self::systems::{Systems, combat_of, combat_view, release_all, tactics_of};
use crate::decide::catalog::Catalog;
use crate::decide::expr::FUNCTIONS;
use crate::decide::prelude::*;
use crate::decide::{facts, tasks};

/// All that core offers to a tree, in the order of the palette and the reference.
pub const CATALOG: Catalog = Catalog {
    kinds: &[
        tasks::composites::KINDS,
        tasks::decorators::KINDS,
        tasks::leaves::KINDS,
        tasks::machines::KINDS,
        steering::KINDS,
        tasks::utility::KINDS,
        tasks::fuzzy::KINDS,
        tasks::goap::KINDS,
        tasks::htn::KINDS,
        tasks::plans::KINDS,
        perception::KINDS,
        combat::KINDS,
        movement::KINDS,
        tactics::KINDS,
        squad::KINDS,
    ],
    engine_kinds: &[],
    facts: &[
        facts::FACTS,
        LEVEL_OF_DETAIL,
        perception::FACTS,
        combat::FACTS,
        combat::PROFILE_FACTS,
        movement::FACTS,
        cells::FACTS,
        clock::FACTS,
        tactics::FACTS,
        squad::FACTS,
    ],
    functions: &[FUNCTIONS, cells::FUNCTIONS, clock::FUNCTIONS, &[tactics::INFLUENCE]],
};

const LEVEL_OF_DETAIL: &[Fact] = &[Fact {
    name: "self.detail",
    ty: Type::Number,
    help: "The level of detail: 0 full, 1 half, 2 a quarter.",
    read: |cx| f64::from(cx.game.systems().detail.level(cx.agent) as u8).into(),
}];
