//! The steering behaviors with a target: seek, arrive, pursue, flee and evade.

use glam::Vec3;

use super::{Setting, SteeringBehavior, SteeringOutput, URGE, Vehicle, weight};
use crate::decide::prelude::*;

const TO: Param = Param::new("to", Shape::Place("target.position"), "A position, or a node where it was last known.");
const FROM: Param = Param { name: "from", ..TO };
const WITHIN: Param = Param::optional_number("within", "m", "It has reached its aim this near. Empty for never.");
const BEYOND: Param = Param::optional_number("beyond", "m", "It has reached its aim this far away. Empty for never.");
const RANGE: Param = Param::optional_number("range", "m", "It ignores a threat farther away than this.");
const LEAD: Param = Param::number("lead", 2.0, "s", "The farthest ahead that it predicts.").within(0.0, 60.0);

pub const SEEK: Kind =
    Kind { name: "steer_seek", help: "Heads for a place at full speed.", params: &[TO, WITHIN, weight(1.0)], ..URGE };

pub const ARRIVE: Kind = Kind {
    name: "steer_arrive",
    help: "Heads for a place, and slows down to stand there.",
    params: &[TO, WITHIN, weight(1.0)],
    ..URGE
};

pub const PURSUE: Kind = Kind {
    name: "steer_pursue",
    help: "Heads for where a moving place is going to be.",
    params: &[TO, WITHIN, LEAD, weight(1.0)],
    ..URGE
};

pub const FLEE: Kind = Kind {
    name: "steer_flee",
    help: "Heads away from a place at full speed.",
    params: &[FROM, RANGE, BEYOND, weight(1.0)],
    ..URGE
};

pub const EVADE: Kind = Kind {
    name: "steer_evade",
    help: "Heads away from where a moving place is going to be.",
    params: &[FROM, RANGE, BEYOND, LEAD, weight(1.0)],
    ..URGE
};

/// Seconds over which a place's velocity is averaged, since senses report it in jumps.
const SMOOTHING: f32 = 0.25;
/// Evade limits its prediction to this fraction of the threat's distance. If the threat were predicted past the agent,
/// the agent would flee into it.
const NEAREST_PREDICTION: f32 = 0.8;

/// A seek, arrive, pursue, flee or evade behavior.
pub(super) struct Goal {
    place: Option<Expression>,
    aim: Aim,
    tracker: Option<Tracker>,
}

/// Whether a [`Goal`] heads towards its target or away from it, and the distances at which it stops.
enum Aim {
    Towards { within: Setting, slows: bool },
    Away { range: Setting, beyond: Setting },
}

/// Estimates a target's velocity from its perceived positions, so it uses only what the agent has sensed.
struct Tracker {
    lead: Setting,
    last: Slot<Vec3>,
    velocity: Slot<Vec3>,
}

impl Tracker {
    fn watch(&self, cx: &mut Cx, place: Vec3, fresh: bool) -> Vec3 {
        let (delta, known) = (cx.delta.seconds() as f32, cx.load(self.velocity));
        let moved = place - cx.load(self.last);
        let velocity = if fresh { Vec3::ZERO } else { (known * SMOOTHING + moved) / (SMOOTHING + delta) };
        cx.store(self.last, place);
        cx.store(self.velocity, velocity);
        velocity
    }
}

impl Goal {
    pub fn new(b: &mut Builder) -> Self {
        let is = |kinds: &[Kind]| kinds.iter().any(|kind| kind.name == b.kind_name());
        let (away, predicts, slows) = (is(&[FLEE, EVADE]), is(&[PURSUE, EVADE]), is(&[ARRIVE]));
        let aim = if away {
            Aim::Away { range: Setting::or(b, "range", f32::INFINITY), beyond: Setting::or(b, "beyond", f32::INFINITY) }
        } else {
            Aim::Towards { within: Setting::or(b, "within", f32::NEG_INFINITY), slows }
        };
        let tracker = predicts.then(|| Tracker {
            lead: Setting::new(b, "lead"),
            last: b.slot("last"),
            velocity: b.slot("velocity"),
        });
        Self { place: b.expression(if away { "from" } else { "to" }), aim, tracker }
    }
}

impl SteeringBehavior for Goal {
    fn wish(&self, cx: &mut Cx, me: &Vehicle, fresh: bool) -> SteeringOutput {
        let Some(place) = self.place.as_ref().and_then(|place| place.place(cx)) else { return SteeringOutput::Lost };
        let offset = me.offset_to(place);
        let distance = offset.length();
        let drift = self.tracker.as_ref().map_or(Vec3::ZERO, |tracker| {
            me.in_reach(tracker.watch(cx, place, fresh)) * tracker.lead.read(cx, fresh).min(distance / me.speed)
        });
        match &self.aim {
            Aim::Towards { within, slows } => {
                let within = within.read(cx, fresh);
                if distance <= within {
                    return SteeringOutput::Done;
                }
                me.wake_within(cx, distance - within);
                // Something that comes head-on would be predicted behind the agent, which would turn and run.
                let drift = if drift.dot(offset) < 0.0 { drift.reject_from(offset) } else { drift };
                if *slows { me.arrive(offset) } else { me.full_speed(offset + drift, 1.0) }
            }
            Aim::Away { range, beyond } => {
                let (range, beyond) = (range.read(cx, fresh), beyond.read(cx, fresh));
                if distance >= beyond {
                    SteeringOutput::Done
                } else if distance > range {
                    SteeringOutput::Nothing
                } else {
                    let threat = offset + drift.clamp_length_max(distance * NEAREST_PREDICTION);
                    me.full_speed((-threat).normalize_or(me.heading), 1.0)
                }
            }
        }
    }
}
