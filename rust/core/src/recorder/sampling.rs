//! Finding what has changed since the last frame.

use std::collections::BTreeMap;
use std::time::Duration;

use slotmap::Key;

use super::aspects::{Change, Identity, Latest, Note, NoteKind};
use super::decisions::{DecisionSampler, Trees};
use super::surroundings::{self, Surroundings};
use super::wording::words;
use super::{Batch, Breaks, Entry, Millis, SceneInfo, Sources};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::time::Time;
use crate::decide::run::{Argument, Signal};

/// The time between samples of an agent's body, memory and facts. Decisions are recorded in the frame of each think.
const INTERVAL: Millis = 100;
/// With more agents than this, the interval doubles.
const CROWD: usize = 250;
const COST_INTERVAL: Millis = 1000;
/// Signals that are left out of the log, because a track holds the same change.
const UNLOGGED: [&str; 2] = ["state_changed", "value_changed"];

/// The recorder's state for one agent.
#[derive(Default)]
struct AgentSampler {
    brain: NodeId,
    latest: Latest,
    mind: DecisionSampler,
    next_look: Millis,
    has_thought: bool,
    /// Since `counted_from`.
    thinks: u32,
    spent: Duration,
    counted_from: Millis,
}

/// Samples the agents and spaces, and collects what has changed into a [`Batch`].
#[derive(Default)]
pub struct Recorder {
    pub breaks: Breaks,
    now: Time,
    watches: BTreeMap<AgentId, AgentSampler>,
    spaces: BTreeMap<SpaceId, Surroundings>,
    trees: Trees,
    signals: Vec<(NodeId, &'static str, Vec<Argument>)>,
    batch: Batch,
}

impl Recorder {
    pub fn advance(&mut self, delta: Time) {
        self.now += delta;
    }

    pub fn now(&self) -> Millis {
        (self.now.seconds() * 1000.0).round() as Millis
    }

    /// Makes the next batch a keyframe that holds the full state, for a new listener. Sample every space before taking
    /// it.
    pub fn start_afresh(&mut self) {
        self.batch.is_whole = true;
        self.spaces.clear();
        self.trees.forget();
        for watch in self.watches.values_mut() {
            (watch.latest, watch.next_look) = (Latest::default(), 0);
            watch.mind.forget();
        }
    }

    /// Makes the next sample include every agent, due or not.
    pub fn look_at_all(&mut self) {
        self.watches.values_mut().for_each(|watch| watch.next_look = 0);
    }

    /// `None` when nothing was sampled since the last.
    pub fn take_batch(&mut self) -> Option<Batch> {
        (!self.batch.entries.is_empty()).then(|| std::mem::take(&mut self.batch))
    }

    pub fn thought(&mut self, agent: AgentId, brain: NodeId, took: Duration) {
        self.breaks.thought(brain);
        if let Some(watch) = self.watches.get_mut(&agent) {
            (watch.has_thought, watch.thinks, watch.spent) = (true, watch.thinks + 1, watch.spent + took);
        }
    }

    pub fn hear(&mut self, signal: &Signal) {
        if !UNLOGGED.contains(&signal.name) {
            self.signals.push((signal.node, signal.name, signal.arguments.iter().flatten().cloned().collect()));
        }
    }

    pub fn sample(&mut self, sources: Sources, space: SpaceId, scene: &dyn SceneInfo) {
        let (now, entries) = (self.now(), &mut self.batch.entries);
        entries.push(Entry::Time(now));
        self.watches.retain(|&id, watch| {
            let stays = sources.brains.agents.get(id).is_some_and(|agent| agent.space.is_some());
            entries.extend((!stays).then(|| Entry::Agent(watch.brain.0, vec![Change::Identity(None)])));
            stays
        });
        let interval = if sources.brains.agents.len() > CROWD { 2 * INTERVAL } else { INTERVAL };
        let members = sources.brains.agents.iter().filter(|entry| entry.1.space == Some(space));
        for ((id, agent), place) in members.zip(0..) {
            let watch = self.watches.entry(id).or_default();
            let is_due = now >= watch.next_look;
            if !(std::mem::take(&mut watch.has_thought) || is_due) {
                continue;
            }
            let latest = &mut watch.latest;
            if latest.identity.iter().flatten().all(|known| known.space != space.data().as_ffi()) {
                watch.brain = agent.brain;
                let (name, path) = (scene.name(agent.body).unwrap_or_default(), scene.path(agent.body));
                latest.identity(Some(Identity { name, path, space: space.data().as_ffi() }));
            }
            let tree = agent.program().map(|program| self.trees.id_of(program, scene, entries));
            let has_new_state = watch.mind.sample(sources, id, tree, scene, latest);
            if is_due || has_new_state {
                watch.mind.sample_facts(agent, scene, latest);
                surroundings::sample_body(sources, id, scene, latest);
                surroundings::sample_memory(sources, id, now, scene, latest);
                // Each agent has its own phase, which spreads the work over the frames.
                watch.next_look = now.saturating_add(interval - now.wrapping_add(place * 17) % interval);
            }
            if watch.thinks > 0 && now - watch.counted_from >= COST_INTERVAL {
                latest.cost((watch.spent.as_secs_f32() * 1e7 / watch.thinks as f32).round() / 10.0);
                (watch.thinks, watch.spent, watch.counted_from) = (0, Duration::ZERO, now);
            }
            if !latest.changes.is_empty() {
                entries.push(Entry::Agent(agent.brain.0, std::mem::take(&mut latest.changes)));
            }
        }
        for (brain, name, arguments) in self.signals.drain(..) {
            let arguments: Vec<String> = arguments.iter().map(|argument| words(argument, scene)).collect();
            let note = Note { kind: NoteKind::Signal, text: format!("{name}({})", arguments.join(", ")) };
            entries.push(Entry::Agent(brain.0, vec![Change::Note(note)]));
        }
        self.spaces.entry(space).or_default().sample(sources, space, now, scene, entries);
    }
}
