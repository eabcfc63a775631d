//! What is recorded of an agent. Places are seen from above, as (x, z).
//!
//! All of this is in saved recordings, so a change here needs a new [`super::file::FORMAT_VERSION`].

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::track::{Millis, Track};

/// Bounds an agent's log while the recording's clock stands still.
const MOST_NOTES: usize = 4096;

macro_rules! aspects {
    ($($(#[$doc:meta])* $variant:ident $field:ident: $ty:ty,)*) => {
        /// A new value for one aspect of an agent.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Change {
            /// A key of the blackboard, by its index. The tree's facts are numbered on from its last key.
            Value(u16, RecordedValue),
            Note(Note),
            $($variant($ty),)*
        }

        /// Everything recorded of one agent: a track for each aspect.
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct History {
            pub values: Vec<Track<RecordedValue>>,
            pub notes: Track<Note>,
            $($(#[$doc])* pub $field: Track<$ty>,)*
        }

        impl History {
            pub(super) fn apply(&mut self, time: Millis, change: Change) {
                match change {
                    Change::Value(key, value) => {
                        self.values.resize_with(self.values.len().max(usize::from(key) + 1), Track::default);
                        self.values[usize::from(key)].set(time, value);
                    }
                    Change::Note(note) => self.notes.append(time, note),
                    $(Change::$variant(value) => self.$field.set(time, value),)*
                }
            }

            pub(super) fn trim(&mut self, start: Millis) {
                self.values.iter_mut().for_each(|track| track.trim(start));
                self.notes.trim_events(start, MOST_NOTES);
                $(self.$field.trim(start);)*
            }
        }

        /// The last recorded value of each aspect of one agent, and the changes that are not in a batch yet.
        #[derive(Default)]
        pub(super) struct Latest {
            pub changes: Vec<Change>,
            $(pub $field: Option<$ty>,)*
        }

        impl Latest {$(
            pub fn $field(&mut self, value: $ty) {
                if self.$field.as_ref() != Some(&value) {
                    self.changes.push(Change::$variant(value.clone()));
                    self.$field = Some(value);
                }
            }
        )*}
    };
}

aspects! {
    /// `None` while it is outside the scene tree.
    Identity identity: Option<Identity>,
    Pose pose: Option<Pose>,
    Cones cones: Vec<Cone>,
    Path path: Vec<Vec2>,
    State state: State,
    /// Its key among the recording's trees.
    Tree tree: Option<u32>,
    /// For each task: 0, or 1 for success, 2 for failure and 3 for running.
    Statuses statuses: Vec<u8>,
    Alert alert: Alert,
    Memory memory: Vec<Remembered>,
    /// Microseconds for one think, as a mean over a second.
    Cost cost: f32,
    Choices choices: Vec<Choice>,
    /// The tasks that its planners have yet to do.
    Plan plan: Vec<u32>,
    Query query: Option<Query>,
}

impl History {
    /// Each state that runs at `time`, after the state that its machine was in before. First states are left out.
    pub fn last_transitions(&self, tree: &Tree, time: Millis) -> Vec<[u32; 2]> {
        const RUNNING: u8 = 3;
        let runs = |statuses: &[u8], task: u32| statuses.get(task as usize) == Some(&RUNNING);
        let tree_began = self.tree.until(time).next_back().map_or(0, |entry| entry.0);
        let past = || self.statuses.until(time).rev().take_while(|entry| entry.0 >= tree_began).map(|entry| &entry.1);
        let states = || tree.tasks.iter().zip(0..).filter(|it| it.0.kind == "state");
        let into = |(task, state): (&Task, u32)| {
            past().next().filter(|now| runs(now, state))?;
            let before = past().find(|statuses| !runs(statuses, state))?;
            Some([states().find(|other| other.0.parent == task.parent && runs(before, other.1))?.1, state])
        };
        states().filter_map(into).collect()
    }
}

/// Which node an agent is, and which space it is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub name: String,
    pub path: String,
    pub space: u64,
}

/// An agent's position and heading, seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vec2,
    /// Degrees from +X towards +Z.
    pub heading: i16,
}

/// A sensor's view cone, relative to its agent's [`Pose`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cone {
    pub offset: Vec2,
    pub turn: i16,
    pub range: f32,
    /// The whole angle, in degrees.
    pub angle: f32,
}

/// The state that an agent is in, and why it entered it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub name: String,
    pub why: String,
}

/// An agent's target, and its awareness.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub target: String,
    pub awareness: u8,
    pub level: u8,
}

/// An entry in an agent's memory: a target, or the last noise that it noticed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remembered {
    pub name: String,
    pub position: Vec2,
    pub sense: String,
    /// When it was last sensed, in tenths of a second on the recording's clock. `None` while it is in view.
    pub sensed_at: Option<i32>,
    /// `None` for a noise.
    pub awareness: Option<u8>,
    pub is_chosen: bool,
}

/// A value of the blackboard. What cannot be edited is kept as its description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RecordedValue {
    Bool(bool),
    Number(f64),
    Text(String),
    Vector(Vec3),
    Described(String),
}

/// What a [`Note`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoteKind {
    State,
    Reason,
    Signal,
}

/// One line of an agent's log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
}

/// The last choice that a task made among scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub path: String,
    pub text: String,
    pub scores: Vec<(String, f32)>,
}

/// The result of a position query.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub path: String,
    pub tests: Vec<String>,
    pub points: Vec<Point>,
    pub best: Option<u32>,
}

/// One candidate of a [`Query`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub position: Vec2,
    /// What each test added, for as many as it passed.
    pub scores: Vec<f32>,
    /// The index of the test that dropped it.
    pub dropped_by: Option<u8>,
}

/// A compiled tree, so that a recording can be read after the tree's file has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub label: String,
    pub tasks: Vec<Task>,
    pub keys: Vec<String>,
    /// The keys after these are those that subtrees keep to themselves.
    pub public_keys: u32,
    /// The facts and properties that its expressions read.
    pub facts: Vec<String>,
}

impl Tree {
    /// Whether the root is first, and every other task comes after its parent.
    pub fn is_valid(&self) -> bool {
        self.tasks.iter().zip(0..).all(|(task, index)| task.parent.map_or(index == 0, |parent| parent < index))
    }
}

/// One task of a recorded [`Tree`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub parent: Option<u32>,
    pub kind: String,
    pub name: String,
    /// Its part of a task's path.
    pub step: String,
    pub details: String,
    pub uid: String,
    /// The label of the tree or subtree whose root it is. Empty for any other task.
    pub root_of: String,
}

/// The true position of a target that has no brain, such as the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TargetMarker {
    pub name: String,
    pub position: Vec2,
}

/// A noise that was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    pub position: Vec2,
    pub radius: f32,
}

/// To the centimeter, so that a body at rest records nothing.
pub(super) fn from_above(point: Vec3) -> Vec2 {
    (point.xz() * 100.0).round() / 100.0
}
