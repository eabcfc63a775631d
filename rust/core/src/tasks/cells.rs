//! What expressions read of the grid that an agent is on.

use glam::{IVec2, Vec3};

use crate::decide::expr::Function;
use crate::decide::prelude::*;

const PLACE: &[Type] = &[Type::Vector, Type::Node, Type::Cell];
/// The cell of a place that is unknown. No grid has it.
const NOWHERE: IVec2 = IVec2::NEG_ONE;

pub const FACTS: &[Fact] = &[
    Fact {
        name: "self.cell",
        ty: Type::Cell,
        help: "Its cell on the brain's `grid`, which a `step` changes at once. With no grid it is (−1, −1).",
        read: |cx| cell_at(cx, own_place(cx)),
    },
    Fact {
        name: "target.cell",
        ty: Type::Cell,
        help: "The cell in which the target was last known, or (−1, −1).",
        read: |cx| cell_at(cx, target_place(cx)),
    },
    Fact {
        name: "target.steps",
        ty: Type::Number,
        help: "How many steps that cell is away, walls aside, or infinity. A neighbor is 1.",
        read: |cx| steps(cx, own_place(cx), target_place(cx)),
    },
];

pub const FUNCTIONS: &[Function] = &[
    Function {
        name: "cell",
        usage: "cell(place)",
        help: "The cell of the brain's `grid` that a vector or a node is in, or (−1, −1).",
        takes: &[PLACE],
        gives: Type::Cell,
        call: |cx, [place, ..]| cell_at(cx, cx.locate(place)),
    },
    Function {
        name: "steps",
        usage: "steps(a, b)",
        help: "How many steps two places are apart on the brain's `grid`, walls aside, or infinity.",
        takes: &[PLACE, PLACE],
        gives: Type::Number,
        call: |cx, [a, b, ..]| steps(cx, cx.locate(a), cx.locate(b)),
    },
];

fn own_place(cx: &Cx) -> Option<Vec3> {
    cx.game.systems().motion.place_on_grid(cx.agent)
}

fn target_place(cx: &Cx) -> Option<Vec3> {
    cx.game.systems().senses.target_of(cx.agent).map(|target| target.origin)
}

fn cell_at(cx: &Cx, place: Option<Vec3>) -> Value {
    Value::Cell(
        cx.game.systems().motion.placement(cx.agent).zip(place).map_or(NOWHERE, |(grid, place)| grid.tile_at(place)),
    )
}

fn steps(cx: &Cx, from: Option<Vec3>, to: Option<Vec3>) -> Value {
    from.zip(to)
        .and_then(|(from, to)| cx.game.systems().motion.steps_between(cx.agent, from, to))
        .unwrap_or(f64::INFINITY)
        .into()
}
