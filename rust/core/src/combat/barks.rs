//! Barks: short spoken lines. Allies within earshot of each other take turns, and do not repeat each other.

use std::rc::Rc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Context, View, clock};
use crate::base::ids::AgentId;
use crate::base::random::derive_seed;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::run::{Argument, Signal};
use crate::perception::Relation;

/// The placeholder in a line that is replaced by the compass direction of the speaker's target.
pub const BEARING: &str = "{bearing}";
/// Clockwise from north, which is −Z.
pub const BEARINGS: [&str; 8] = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
/// Meters within which allies hear each other.
const EARSHOT: f32 = 30.0;

/// A line that an agent wants to say, with its priority and cooldown.
#[derive(Clone, Debug)]
pub struct Bark {
    pub line: Rc<String>,
    /// Lines that mean the same share a topic, and so a cooldown.
    pub topic: Topic,
    pub priority: f64,
    /// How long it takes to say.
    pub duration: Time,
    pub cooldown: Time,
}

impl Bark {
    /// In seconds.
    pub const USUAL_DURATION: f64 = 1.5;
    pub const USUAL_COOLDOWN: f64 = 10.0;
}

/// A hash that identifies what a bark is about. Barks with the same topic share a cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topic(pub(super) u64);

impl Topic {
    pub fn of(line: &str) -> Self {
        Self(derive_seed(0, line))
    }
}

/// A recent bark, kept until it and its cooldown have ended. Its times are on the speaker's clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Utterance {
    pub speaker: AgentId,
    pub place: Vec3,
    pub topic: Topic,
    pub priority: f64,
    pub ends: Time,
    pub cools: Time,
}

/// Emits `barked`, unless the topic is on cooldown, or the agent or an ally in earshot is saying a line of the same or
/// a higher priority.
pub fn bark(context: &mut Context, agent: AgentId, bark: &Bark) -> bool {
    let Some(me) = context.brains.agents.get(agent) else { return false };
    let (brain, now) = (me.brain, clock(context.view(), agent));
    let place = context.motion.pose(agent).map(|pose| pose.position).or_else(|| context.senses.eyes_of(agent));
    let place = place.unwrap_or_default();

    let mut said = std::mem::take(&mut context.combat.said);
    said.retain(|it| context.brains.agents.get(it.speaker).is_some_and(|speaker| speaker.now < it.ends.max(it.cools)));
    let is_in_the_way = |it: &Utterance| {
        (it.speaker == agent || it.place.distance(place) <= EARSHOT && are_allies(context.view(), agent, it.speaker))
            && {
                let then = clock(context.view(), it.speaker);
                it.topic == bark.topic && !then.reached(it.cools)
                    || it.priority >= bark.priority && !then.reached(it.ends)
            }
    };
    let may_speak = !said.iter().any(is_in_the_way);
    if may_speak {
        let (topic, priority) = (bark.topic, bark.priority);
        let (ends, cools) = (now + bark.duration, now + bark.cooldown);
        said.push(Utterance { speaker: agent, place, topic, priority, ends, cools });
        let line = Value::Text(with_bearing(context.view(), agent, place, &bark.line));
        context.brains.signals.push_back(Signal::new(brain, "barked", [Argument::Value(line)]));
    }
    context.combat.said = said;
    may_speak
}

fn are_allies(view: View, agent: AgentId, other: AgentId) -> bool {
    let factions = [agent, other].map(|who| view.senses.faction_of(who));
    view.brains.agents[agent].space == view.brains.agents[other].space
        && super::is_in_play(view, other, agent)
        && view.senses.factions.relation(factions[0], factions[1]) == Relation::Friendly
}

/// With no target, the bearing is that of the last noise, or else straight ahead.
fn with_bearing(view: View, agent: AgentId, place: Vec3, line: &Rc<String>) -> Rc<String> {
    if !line.contains(BEARING) {
        return line.clone();
    }
    let subject = view.senses.target_of(agent).map(|target| target.origin);
    let subject = subject.or_else(|| view.senses.noise_of(agent).map(|noise| noise.position));
    let ahead = || view.motion.pose(agent).map_or(Vec3::NEG_Z, |pose| pose.forward);
    let way = subject.map_or_else(ahead, |subject| subject - place);
    let step = (way.x.atan2(-way.z) / std::f32::consts::TAU * BEARINGS.len() as f32).round() as i32;
    Rc::new(line.replace(BEARING, BEARINGS[step.rem_euclid(BEARINGS.len() as i32) as usize]))
}
