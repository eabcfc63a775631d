//! A recording: the last seconds of a game, as tracks of values over time.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::aspects::{Change, History, Sound, TargetMarker, Tree};
use super::track::{Millis, Track};

pub const USUAL_SECONDS: f64 = 120.0;
/// A recording whose batches add up to more than this gets shorter.
const MOST_BYTES: usize = 128 << 20;
const MOST_SOUNDS: usize = 100_000;
/// Trimming visits every track, so it waits until there is this much to drop.
const SLACK: Millis = 1000;

/// The changes of a few frames, the oldest first.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Whether it is a keyframe: it holds the full state, and so needs no earlier batch.
    pub is_whole: bool,
    pub entries: Vec<Entry>,
}

/// One change in a [`Batch`].
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// The moment of the entries that follow.
    Time(Millis),
    /// By its brain's instance id.
    Agent(u64, Vec<Change>),
    Tree(u32, Tree),
    Outline(u64, Vec<[Vec2; 2]>),
    Figures(u64, Vec<TargetMarker>),
    Sound(u64, Sound),
}

/// What a space holds besides agents.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenery {
    /// The borders of the navigation mesh.
    pub outline: Track<Vec<[Vec2; 2]>>,
    pub figures: Track<Vec<TargetMarker>>,
    pub sounds: Track<Sound>,
}

/// The history of every agent and space over a sliding window of time.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The first and last moments. `None` while it is empty.
    pub(super) span: Option<(Millis, Millis)>,
    pub(super) window: Millis,
    pub agents: BTreeMap<u64, History>,
    pub trees: BTreeMap<u32, Tree>,
    pub spaces: BTreeMap<u64, Scenery>,
    #[serde(skip)]
    weights: VecDeque<(Millis, usize)>,
    #[serde(skip)]
    weight: usize,
}

impl Recording {
    /// One that keeps the last `seconds`.
    pub fn new(seconds: f64) -> Self {
        Self { window: (seconds * 1000.0) as Millis, ..Self::default() }
    }

    pub fn span(&self) -> (Millis, Millis) {
        self.span.unwrap_or_default()
    }

    pub(super) fn is_valid(&self) -> bool {
        self.span().0 <= self.span().1 && self.trees.values().all(Tree::is_valid)
    }

    /// `bytes` is the batch's size when it is encoded.
    pub fn add(&mut self, batch: Batch, bytes: usize) {
        let mut absent: BTreeSet<u64> = self.agents.keys().copied().filter(|_| batch.is_whole).collect();
        let mut time = self.span().1;
        for entry in batch.entries {
            match entry {
                Entry::Time(now) => {
                    time = time.max(now);
                    self.span.get_or_insert((time, time)).1 = time;
                }
                Entry::Agent(id, changes) => {
                    absent.remove(&id);
                    let history = self.agents.entry(id).or_default();
                    changes.into_iter().for_each(|change| history.apply(time, change));
                }
                Entry::Tree(id, tree) => self.trees.extend(tree.is_valid().then_some((id, tree))),
                Entry::Outline(space, lines) => self.spaces.entry(space).or_default().outline.set(time, lines),
                Entry::Figures(space, figures) => self.spaces.entry(space).or_default().figures.set(time, figures),
                Entry::Sound(space, sound) => self.spaces.entry(space).or_default().sounds.append(time, sound),
            }
        }
        absent.into_iter().for_each(|id| self.agents.entry(id).or_default().identity.set(time, None));
        match self.weights.back_mut() {
            // Changes at one moment replace each other.
            Some(last) if last.0 == time => self.weight -= std::mem::replace(&mut last.1, bytes),
            _ => self.weights.push_back((time, bytes)),
        }
        self.weight += bytes;
        self.trim();
    }

    fn trim(&mut self) {
        let (old_start, end) = self.span();
        let mut start = end.saturating_sub(self.window);
        while let Some((time, bytes)) = self.weights.pop_front_if(|first| first.0 <= start || self.weight > MOST_BYTES)
        {
            (start, self.weight) = (start.max(time), self.weight - bytes);
        }
        if start.saturating_sub(old_start) < SLACK && self.weights.len() > 1 {
            return;
        }
        let start = start.max(old_start);
        self.span = self.span.map(|_| (start, end));
        self.agents.retain(|_, history| {
            history.trim(start);
            history.identity.iter().any(|entry| entry.1.is_some())
        });
        let used: BTreeSet<u32> =
            self.agents.values().flat_map(|it| it.tree.iter().filter_map(|tree| tree.1)).collect();
        self.trees.retain(|id, _| used.contains(id));
        for scenery in self.spaces.values_mut() {
            scenery.outline.trim(start);
            scenery.figures.trim(start);
            scenery.sounds.trim_events(start, MOST_SOUNDS);
        }
    }
}
