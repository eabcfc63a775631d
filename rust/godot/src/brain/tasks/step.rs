//! The `step` task, which moves an agent by one cell of its grid.

use wits_core::decide::prelude::*;
use wits_core::locomotion::{Heading, Stepped};

use crate::grid::with_search;
use crate::motion;

pub const KIND: Kind = Kind {
    name: "step",
    family: "Movement",
    help: "Takes one cell's step on the brain's `grid`, round occupied cells if that is not far. Succeeds at once, and \
           also when it waits a turn for an occupied cell. Runs only while its last step is still being shown. Fails when \
           there is no such place, or no step gets it further.",
    params: &[
        Param::new("to", Shape::Place("target.origin"), "A vector, a node or a cell."),
        Param::new(
            "way",
            Shape::Choice(&["towards", "away", "random"]),
            "Whether it makes for that place, flees it or strolls.",
        ),
        Param::number("seconds", 0.2, "s", "How long the body takes to get to its new cell."),
    ],
    build: |b| {
        let way = match b.text("way").as_str() {
            "away" => Way::Away,
            "random" => Way::Random,
            _ => Way::Towards,
        };
        Box::new(Step { id: b.id(), to: b.expression("to"), way, seconds: b.number("seconds") })
    },
    ..Kind::LEAF
};

#[derive(Clone, Copy)]
enum Way {
    Towards,
    Away,
    Random,
}

struct Step {
    id: TaskId,
    to: Option<Expression>,
    way: Way,
    seconds: Number,
}

impl Behavior for Step {
    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(grid) = motion::grid_of(cx.agent) else {
            cx.report(self.id, || "there is no grid to step on. Set the brain's `grid`.".into());
            return Status::Failure;
        };
        if cx.game.systems().motion.is_stepping(cx.agent) {
            return Status::Running;
        }
        let (place, seconds) = (self.to.as_ref().and_then(|to| to.place(cx)), self.seconds.get(cx) as f32);
        let (agent, systems) = (&mut cx.brains.agents[cx.agent], cx.game.systems_mut());
        let heading = match (self.way, place) {
            (Way::Random, _) => Heading::Anywhere(&mut agent.random),
            (Way::Towards, Some(place)) => Heading::Towards(place),
            (Way::Away, Some(place)) => Heading::AwayFrom(place),
            (_, None) => return Status::Failure,
        };
        let targets = systems.senses.target_bodies(agent.space.unwrap_or_default());
        let others =
            targets.filter(|&node| !systems.senses.has_brain(node)).filter_map(|node| cx.host.position_of(node));
        let stepped = with_search(|search| {
            systems.motion.take_step(cx.agent, (&grid.bind().grid, search), heading, others, seconds)
        });
        Status::succeed_if(stepped != Stepped::Nowhere)
    }
}
