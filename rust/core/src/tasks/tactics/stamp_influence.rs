//! The `stamp_influence` task, by which a behavior tree writes to an influence map.

use super::*;
use crate::tactics::influence::{MOST_RADIUS, STRONGEST, Stamp};

pub const KIND: Kind = Kind {
    name: crate::tactics::influence::STAMPING_KIND,
    help: "Adds to a layer of the influence map around a place, and succeeds at once. Fails when the place is unknown.",
    params: &[
        Param::text("layer", "The layer's name. A new name makes a new layer.").required(),
        Param::new("at", Shape::Place("self.body"), "The middle of the stamp."),
        Param::number("radius", 5.0, "m", "The walk over which it falls to 0.").within(0.0, MOST_RADIUS as f64),
        Param::number("strength", 1.0, "", "What it adds in the middle.").within(-STRONGEST, STRONGEST),
    ],
    timing: Timing::Instant,
    build: |b| {
        let (radius, strength) = (b.number("radius"), b.number("strength"));
        Box::new(StampInfluence { layer: b.text("layer"), at: b.expression("at"), radius, strength })
    },
    ..TACTICS
};

/// The `stamp_influence` task: adds one stamp to a layer.
struct StampInfluence {
    layer: String,
    at: Option<Expression>,
    radius: Number,
    strength: Number,
}

impl Behavior for StampInfluence {
    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(position) = self.at.as_ref().and_then(|at| at.place(cx)) else { return Status::Failure };
        let stamp = Stamp { position, radius: self.radius.get(cx) as f32, strength: self.strength.get(cx) as f32 };
        let space = space_of(cx);
        Status::succeed_if(cx.game.systems_mut().tactics.stamp(space, &self.layer, stamp))
    }
}
