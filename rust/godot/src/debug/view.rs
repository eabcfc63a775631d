//! A recording, as the editor's views read it.

use glam::Vec2;
use godot::classes::FileAccess;
use godot::prelude::*;
use wits_core::recorder::wire::Receiver;
use wits_core::recorder::{History, Millis, Query, RecordedValue, Recording, Track, Tree, USUAL_SECONDS, file};

use crate::brain::tasks::CATALOG;
use crate::convert::to_godot;

/// How long a noise stays on the map.
const SOUND_MILLIS: Millis = 800;
const MOST_SOUNDS: usize = 200;

macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {{
        let mut record = VarDictionary::new();
        $(record.set(stringify!($name), &$value.to_variant());)*
        record
    }};
}

fn millis(seconds: f64) -> Millis {
    (seconds * 1000.0).round() as Millis
}

fn seconds(time: Millis) -> f64 {
    f64::from(time) / 1000.0
}

/// Converts a point, or gives zero if it is not finite: a file may hold anything, and drawing rejects such points.
fn point(place: Vec2) -> Vector2 {
    if place.is_finite() { Vector2::new(place.x, place.y) } else { Vector2::ZERO }
}

fn points<'a>(places: impl IntoIterator<Item = &'a Vec2>) -> PackedVector2Array {
    places.into_iter().copied().map(point).collect()
}

fn list<T>(items: impl IntoIterator<Item = T>, record: impl FnMut(T) -> VarDictionary) -> Array<VarDictionary> {
    items.into_iter().map(record).collect()
}

fn items<T>(track: &Track<Vec<T>>, time: Millis) -> &[T] {
    track.at(time).map_or(&[], Vec::as_slice)
}

/// The recording that the Agents panel shows. It is internal, so `editor/rules.gd` makes it.
#[derive(GodotClass)]
#[class(base = RefCounted, init, tool, internal)]
struct WitsEditorRecording {
    #[init(val = Recording::new(USUAL_SECONDS))]
    recording: Recording,
    receiver: Receiver,
}

#[godot_api]
impl WitsEditorRecording {
    /// Makes an empty recording.
    #[func]
    fn create() -> Gd<Self> {
        Self::new_gd()
    }

    /// Takes a message from the game. False when one was lost, and the game must describe everything anew.
    #[func]
    fn receive(&mut self, piece: PackedByteArray) -> bool {
        self.receiver.receive(piece.as_slice(), &mut self.recording)
    }

    /// Loads a recording from a file. Returns an error message, or an empty string.
    #[func]
    fn open(&mut self, path: GString) -> String {
        if !FileAccess::file_exists(&path) {
            return "there is no such file. Correct the path.".into();
        }
        file::read(FileAccess::get_file_as_bytes(&path).as_slice())
            .map(|it| self.recording = it)
            .err()
            .unwrap_or_default()
    }

    /// Writes the recording to a file. Returns an error message, or an empty string.
    #[func]
    fn save(&self, path: GString) -> String {
        super::save(&self.recording, &path).err().map(|error| error.1).unwrap_or_default()
    }

    /// The first moment, in seconds.
    #[func]
    fn get_start(&self) -> f64 {
        seconds(self.recording.span().0)
    }

    /// The last moment, in seconds.
    #[func]
    fn get_end(&self) -> f64 {
        seconds(self.recording.span().1)
    }

    /// What the list and the map show of each agent. `source.gd` describes this and the other records.
    #[func]
    fn get_agents(&self, time: f64) -> Array<VarDictionary> {
        self.recording.agents.iter().filter_map(|(&id, history)| summary(id, history, millis(time))).collect()
    }

    /// All about one agent. Empty when it was not there.
    #[func]
    fn get_agent(&self, id: i64, time: f64) -> VarDictionary {
        let (id, now) = (id as u64, millis(time));
        let Some(history) = self.recording.agents.get(&id) else { return VarDictionary::new() };
        let Some(summary) = summary(id, history, now) else { return VarDictionary::new() };
        let tree_id = history.tree.at(now).copied().flatten();
        let tree = tree_id.and_then(|tree| self.recording.trees.get(&tree));
        let plan = items(&history.plan, now).iter().filter_map(|&task| tree?.tasks.get(task as usize));
        let mut agent = record! {
            why: history.state.at(now).map_or("", |state| &state.why),
            tree: tree_id.filter(|_| tree.is_some()).unwrap_or(0),
            statuses: PackedByteArray::from(items(&history.statuses, now)),
            values: tree.map(|tree| values(tree, history, now)).unwrap_or_default(),
            facts: tree.map(|tree| facts(tree, history, now)).unwrap_or_default(),
            transitions: tree.iter().flat_map(|tree| history.last_transitions(tree, now)).flatten()
                .map(i64::from).collect::<PackedInt64Array>(),
            memory: list(items(&history.memory, now), |it| record! {
                name: it.name,
                position: point(it.position),
                sense: it.sense,
                is_visible: it.sensed_at.is_none(),
                age: it.sensed_at.map_or(0.0, |tenths| (time - f64::from(tenths) / 10.0).max(0.0)),
                awareness: it.awareness.map_or(-1, i64::from),
            }),
            choices: list(items(&history.choices, now), |it| record! {
                path: it.path,
                text: it.text,
                scores: list(&it.scores, |score| record! { name: score.0, score: score.1 }),
            }),
            plan: plan.map(|task| GString::from(&task.name)).collect::<PackedStringArray>(),
            query: history.query.at(now).and_then(Option::as_ref).map(query).unwrap_or_default(),
        };
        agent.extend_dictionary(&summary, false);
        agent
    }

    /// A tree's label and tasks.
    #[func]
    fn get_tree(&self, id: i64) -> VarDictionary {
        let describe = |tree: &Tree| {
            let tasks = list(&tree.tasks, |task| {
                let parent = task.parent.map_or(-1, i64::from);
                record! {
                    parent: parent,
                    kind: task.kind,
                    name: task.name,
                    step: task.step,
                    details: task.details,
                    uid: task.uid,
                    root_of: task.root_of,
                }
            });
            record! { label: tree.label, tasks: tasks }
        };
        u32::try_from(id).ok().and_then(|id| self.recording.trees.get(&id)).map(describe).unwrap_or_default()
    }

    /// What a space holds besides agents.
    #[func]
    fn get_scenery(&self, space: i64, time: f64) -> VarDictionary {
        let (now, nothing) = (millis(time), Default::default());
        let scenery = self.recording.spaces.get(&(space as u64)).unwrap_or(&nothing);
        let sounds = scenery.sounds.until(now).rev().take_while(|entry| now.saturating_sub(entry.0) < SOUND_MILLIS);
        record! {
            outline: points(items(&scenery.outline, now).iter().flatten()),
            figures: list(items(&scenery.figures, now), |it| record! { name: it.name, position: point(it.position) }),
            sounds: list(sounds.take(MOST_SOUNDS), |(made, sound)| record! {
                position: point(sound.position),
                radius: sound.radius,
                faded: f64::from(now.saturating_sub(*made)) / f64::from(SOUND_MILLIS),
            }),
        }
    }

    /// Each state that an agent entered, the oldest first.
    #[func]
    fn get_states(&self, id: i64) -> Array<VarDictionary> {
        let states = self.recording.agents.get(&(id as u64)).into_iter().flat_map(|history| history.state.iter());
        list(states, |(time, state)| record! { time: seconds(*time), name: state.name, why: state.why })
    }

    /// An agent's changes of state, reasons and signals, the oldest first.
    #[func]
    fn get_notes(&self, id: i64) -> Array<VarDictionary> {
        let notes = self.recording.agents.get(&(id as u64)).into_iter().flat_map(|history| history.notes.iter());
        list(notes, |(time, note)| record! { time: seconds(*time), kind: note.kind as i64, text: note.text })
    }
}

fn summary(id: u64, history: &History, now: Millis) -> Option<VarDictionary> {
    let identity = history.identity.at(now)?.as_ref()?;
    let (pose, alert) = (history.pose.at(now).copied().flatten(), history.alert.at(now).cloned().unwrap_or_default());
    let (position, heading) = pose.map_or((Vec2::ZERO, 0.0), |it| (it.position, f32::from(it.heading).to_radians()));
    let cones = items(&history.cones, now).iter().filter(|cone| cone.range.is_finite() && cone.angle.is_finite());
    let cones = cones.flat_map(|cone| {
        let eyes = point(position + Vec2::from_angle(heading).rotate(cone.offset));
        [eyes.x, eyes.y, heading + f32::from(cone.turn).to_radians(), cone.range, cone.angle.to_radians()]
    });
    let chosen = items(&history.memory, now).iter().find(|it| it.is_chosen);
    Some(record! {
        id: id as i64,
        name: identity.name,
        path: identity.path,
        space: identity.space as i64,
        state: history.state.at(now).map_or("", |state| &state.name),
        target: alert.target,
        awareness: alert.awareness,
        level: alert.level.min(3),
        cost: history.cost.at(now).copied().unwrap_or_default(),
        position: pose.map_or(Vector2::INF, |_| point(position)),
        heading: heading,
        cones: cones.collect::<PackedFloat32Array>(),
        route: points(items(&history.path, now)),
        target_position: chosen.map_or(Vector2::INF, |it| point(it.position)),
        sees_target: chosen.is_some_and(|it| it.sensed_at.is_none()),
    })
}

fn values(tree: &Tree, history: &History, now: Millis) -> Array<VarDictionary> {
    let keys = tree.keys.iter().zip(&history.values).zip(0..);
    list(keys.filter_map(|((key, track), index)| Some((key, track.at(now)?, index))), |(key, shown, index)| {
        let is_editable = index < tree.public_keys && !matches!(shown, RecordedValue::Described(_));
        record! { key: key, value: variant(shown), is_editable: is_editable }
    })
}

fn facts(tree: &Tree, history: &History, now: Millis) -> Array<VarDictionary> {
    let facts = tree.facts.iter().zip(history.values.iter().skip(tree.keys.len()));
    list(facts.filter_map(|(name, track)| Some((name, track.at(now)?))), |(name, shown)| {
        let help = CATALOG.facts().find(|fact| fact.name == name).map_or("", |fact| fact.help);
        record! { key: name, value: variant(shown), help: help, is_editable: false }
    })
}

fn variant(value: &RecordedValue) -> Variant {
    match value {
        RecordedValue::Bool(flag) => flag.to_variant(),
        RecordedValue::Number(number) => number.to_variant(),
        RecordedValue::Vector(vector) => to_godot(*vector).to_variant(),
        RecordedValue::Text(text) | RecordedValue::Described(text) => text.to_variant(),
    }
}

fn query(query: &Query) -> VarDictionary {
    let points = list(&query.points, |it| {
        record! {
            position: point(it.position),
            score: it.scores.iter().sum::<f32>(),
            scores: PackedFloat32Array::from(it.scores.as_slice()),
            dropped_by: it.dropped_by.and_then(|test| query.tests.get(usize::from(test))).map_or("", String::as_str),
        }
    });
    record! {
        path: query.path,
        tests: query.tests.iter().map(GString::from).collect::<PackedStringArray>(),
        points: points,
        best: query.best.map_or(-1, i64::from),
    }
}
