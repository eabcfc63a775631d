//! Tests of recording, of the file and wire formats, and of breakpoints.

use serde_json::json;

use super::wire::{self, Receiver, Sender};
use super::*;
use crate::base::ids::SpaceId;
use crate::base::random::Random;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::run::Change as Request;
use crate::testing::{self, Rig};

const BRAIN: u64 = 1;

struct Empty;

impl SceneInfo for Empty {
    fn name(&self, node: NodeId) -> Option<String> {
        Some(format!("node {}", node.0))
    }

    fn path(&self, node: NodeId) -> String {
        format!("/root/{}", node.0)
    }

    fn position(&self, _node: NodeId) -> Option<Vec3> {
        Some(Vec3::ONE)
    }

    fn sensor_pose(&self, _sensor: PartId) -> Affine3A {
        Affine3A::IDENTITY
    }

    fn describe(&self, _value: &Foreign) -> String {
        String::new()
    }

    fn summarise(&self, task: &TaskDef) -> String {
        task.condition.clone()
    }
}

/// The test fixture: one agent with a recorder, and the recording that its batches go into.
struct Fixture {
    rig: Rig,
    space: SpaceId,
    recording: Recording,
}

impl Fixture {
    fn new(mut rig: Rig, seconds: f64) -> Self {
        let space = rig.world.systems.spaces.insert(());
        rig.world.brains.agents[rig.agent].space = Some(space);
        rig.world.systems.recorder = Some(Box::default());
        Self { rig, space, recording: Recording::new(seconds) }
    }

    fn sentry(seconds: f64) -> Self {
        let root = json!({ "kind": "machine", "children": [
            { "kind": "state", "name": "calm", "transitions": [{ "to": "afraid", "condition": "fear > 4" }] },
            { "kind": "state", "name": "afraid", "transitions": [{ "to": "calm", "condition": "fear < 1" }],
              "children": [{ "kind": "set", "key": "note", "value": "help" }] },
        ] });
        Self::new(Rig::new(json!({ "fear": 0, "note": "" }), root), seconds)
    }

    fn recorder(&mut self) -> &mut Recorder {
        self.rig.world.systems.recorder.as_mut().unwrap()
    }

    /// One think, a tenth of a second after the last.
    fn frame(&mut self) -> Batch {
        self.recorder().advance(Time::from_seconds(0.1));
        self.rig.think(0.1);
        self.rig.world.record(self.space, &Empty);
        self.recorder().take_batch().unwrap()
    }

    fn record(&mut self, frames: usize) {
        for _ in 0..frames {
            let batch = self.frame();
            self.recording.add(batch, 1);
        }
    }

    fn history(&self) -> &History {
        &self.recording.agents[&BRAIN]
    }
}

#[test]
fn each_moment_has_its_state_its_values_and_the_reason_for_the_last_change() {
    let mut studio = Fixture::sentry(60.0);
    studio.record(10);
    studio.rig.set("fear", 5.0);
    studio.record(10);
    let history = studio.history();
    assert_eq!(history.state.at(1099).unwrap().name, "calm");
    assert_eq!(history.state.at(1100).unwrap().why, "calm → afraid: fear (5) > 4");
    assert_eq!(
        [1000, 1100].map(|time| history.values[0].at(time).cloned()),
        [0.0, 5.0].map(|it| Some(RecordedValue::Number(it)))
    );
    assert_eq!(history.statuses.at(1000).unwrap(), &[3, 3, 0, 0]);
    assert_eq!(history.statuses.at(2000).unwrap(), &[3, 0, 3, 1]);
}

/// The log of a tree whose key `go` is set after its first think.
fn log_of(blackboard: serde_json::Value, root: serde_json::Value) -> Vec<String> {
    let mut studio = Fixture::new(Rig::new(blackboard, root), 60.0);
    studio.record(1);
    studio.rig.set("go", true);
    studio.record(3);
    studio.history().notes.iter().map(|note| note.1.text.clone()).collect()
}

#[test]
fn a_reason_has_the_values_that_its_condition_read_although_they_change_in_the_same_think() {
    let why = |condition: &str| {
        let keys = json!({ "go": false, "range": 1.5, "near": 4.001, "tiny": 0.00123, "mood": "go", "größe": 2,
                           "home": { "vector": [3, 0, 4] }, "list": [1, 2] });
        let root = json!({ "kind": "machine", "children": [
            { "kind": "state", "name": "a", "transitions": [{ "to": "b", "condition": format!("go and {condition}") }],
              "on_exit": [{ "kind": "set", "key": "range", "value": 99 }] },
            { "kind": "state", "name": "b" },
        ] });
        log_of(keys, root)[1].strip_prefix("a → b: go (true) and ").unwrap().to_owned()
    };
    for (condition, expected) in [
        ("target.distance > range", "target.distance (INF) > range (1.5)"),
        ("near > 4 and tiny < 1e3", "near (4.00) > 4 and tiny (0.00123) < 1e3"),
        ("mood == 'go' and\n\tgröße > 1", "mood (\"go\") == 'go' and größe (2) > 1"),
        ("home.x in [3] and 2 in list", "home (3.0, 0.0, 4.0).x in [3] and 2 in list ([1, 2])"),
        ("distance(home, (home * 2)) > range", "distance(home, (home * 2)) (5) > range (1.5)"),
        ("(size(list) if size(mood + 'x') > 0 else 0) > 0", "(size(list) (2) if size(mood + 'x') (3) > 0 else 0) > 0"),
        ("length(home * random(1, range)) > 0", "length(home (3.0, 0.0, 4.0) * random(1, range (1.5))) > 0"),
    ] {
        assert_eq!(why(condition), expected);
    }
}

#[test]
fn aborts_and_interruptions_have_values_too_by_the_names_that_a_subtree_uses() {
    let wait = |condition: &str| json!({ "kind": "wait", "seconds": 9, "condition": condition });
    let log = |root| log_of(json!({ "go": false, "halt": false }), root);
    assert_eq!(log(wait("not go"))[0], "wait was aborted: not (not go (true))");
    let selector = json!({ "kind": "selector", "reactive": true, "children": [wait("go"), wait("true")] });
    assert_eq!(log(selector)[0], "wait (go (true)) interrupts wait");
    let check = json!({ "kind": "check", "condition": "go == halt" });
    let sequence = json!({ "kind": "sequence", "reactive": true, "children": [check, wait("true")] });
    assert_eq!(log(sequence)[0], "check (go (true) == halt (false)) no longer holds");
    let inner = json!({ "wits": 1, "blackboard": { "halt": false, "go": false }, "root": wait("halt == go") });
    let subtree = json!({ "kind": "subtree", "tree": inner, "map": { "halt": "go", "go": "halt" } });
    assert_eq!(log(subtree)[0], "wait was aborted: not (halt (true) == go (false))");
}

#[test]
fn the_facts_that_a_tree_reads_are_recorded_after_its_keys() {
    let root = json!({ "kind": "wait", "seconds": 9, "condition": "self.time < limit and not target.known" });
    let mut studio = Fixture::new(Rig::new(json!({ "limit": 5 }), root), 60.0);
    studio.record(10);
    assert_eq!(studio.recording.trees[&1].facts, ["self.time", "target.known"]);
    let values: Vec<_> = studio.history().values.iter().map(|track| track.at(700).unwrap().clone()).collect();
    assert_eq!(values, [RecordedValue::Number(5.0), RecordedValue::Number(0.7), RecordedValue::Bool(false)]);
}

#[test]
fn the_last_transition_is_known_at_each_moment() {
    let mut studio = Fixture::sentry(60.0);
    for fear in [0.0, 5.0, 0.0] {
        studio.rig.set("fear", fear);
        studio.record(5);
    }
    let last = |time| studio.history().last_transitions(&studio.recording.trees[&1], time);
    assert_eq!([500, 900, 1500].map(last), [vec![], vec![[1, 2]], vec![[2, 1]]]);
}

#[test]
fn a_new_tree_is_given_as_the_reason_for_its_first_state() {
    let mut studio = Fixture::sentry(60.0);
    studio.record(2);
    let program = testing::program(json!({}), json!({ "kind": "wait", "name": "nap", "seconds": 9 }));
    studio.rig.change(Request::Swap(Some(program.into())));
    studio.record(1);
    assert_eq!(studio.history().state.at(300).unwrap().why, "calm → nap: it restarts with a new tree");
}

#[test]
fn an_agent_at_rest_records_nothing_even_with_a_nan() {
    let mut studio = Fixture::sentry(60.0);
    studio.rig.set("fear", f64::NAN);
    studio.record(2);
    assert_eq!(studio.frame().entries, [Entry::Time(300)]);
}

#[test]
fn the_ring_forgets_old_changes_but_not_what_still_holds() {
    let mut studio = Fixture::sentry(5.0);
    for step in 0..300 {
        studio.rig.set("fear", f64::from(step % 2) / 2.0);
        studio.record(1);
    }
    let (start, end) = studio.recording.span();
    assert!((5000..6000).contains(&(end - start)) && studio.history().values[0].iter().count() <= 61);
    assert_eq!(studio.history().state.at(start).unwrap().name, "calm");

    studio.rig.change(Request::Remove);
    studio.record(1);
    assert_eq!(studio.history().identity.at(end + 100), Some(&None));
    studio.record(70);
    assert!(studio.recording.agents.is_empty() && studio.recording.trees.is_empty());
}

#[test]
fn a_heavy_recording_gets_shorter() {
    let mut studio = Fixture::sentry(1000.0);
    for _ in 0..400 {
        let batch = studio.frame();
        studio.recording.add(batch, 1 << 20);
    }
    let (start, end) = studio.recording.span();
    assert!((12_800..13_900).contains(&(end - start)), "{start} to {end}");
}

#[test]
fn a_receiver_that_missed_a_message_waits_for_a_whole_batch() {
    let (mut studio, mut sender, mut receiver) = (Fixture::sentry(60.0), Sender::default(), Receiver::default());
    let mut pass = |studio: &mut Fixture, arrives: bool| {
        let messages = sender.split(&wire::encode(&studio.frame()));
        arrives && messages.iter().all(|message| receiver.receive(message, &mut studio.recording))
    };
    studio.recorder().start_afresh();
    assert!(pass(&mut studio, true));
    studio.rig.set("fear", 5.0);
    assert!(!pass(&mut studio, false) && !pass(&mut studio, true));
    studio.recorder().start_afresh();
    assert!(pass(&mut studio, true));
    assert_eq!(studio.history().state.at(400).unwrap().why, "calm → afraid: fear (5) > 4");
    assert_eq!(studio.history().values[0].at(400), Some(&RecordedValue::Number(5.0)));
}

#[test]
fn a_huge_batch_arrives_in_pieces() {
    let lines = vec![[glam::Vec2::ONE; 2]; 200_000];
    let batch = Batch { is_whole: true, entries: vec![Entry::Time(1), Entry::Outline(1, lines.clone())] };
    let (messages, mut receiver) = (Sender::default().split(&wire::encode(&batch)), Receiver::default());
    let mut recording = Recording::new(60.0);
    assert!(messages.len() > 1 && messages.iter().all(|message| message.len() < wire::MOST_BYTES + 16));
    assert!(messages.iter().all(|message| receiver.receive(message, &mut recording)));
    assert!(recording.spaces[&1].outline.at(1) == Some(&lines));
}

#[test]
fn a_file_reads_back_and_any_damage_is_refused() {
    let mut studio = Fixture::sentry(60.0);
    studio.record(5);
    let bytes = file::write(&studio.recording);
    assert_eq!(file::read(&bytes).unwrap().agents, studio.recording.agents);
    let mut random = Random::new(1);
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= random.between(1.0, 255.0) as u8;
        assert!(file::read(&changed).is_err() && file::read(&bytes[..place]).is_err());
        // With a checksum that fits, it may read as another recording.
        assert!(file::read(&file::seal(&changed[18..])).ok().is_none_or(|other| other.is_valid()));
    }
    let newer = [&bytes[..8], &[9, 0], &bytes[10..]].concat();
    assert!(file::read(&newer).unwrap_err().contains("format version 9"));
}

#[test]
fn the_samples_of_both_versions_open_and_each_needs_its_own_checksum() {
    let first: &[u8] = include_bytes!("../../../../tests/samples/recording_1.witsrec");
    let second: &[u8] = include_bytes!("../../../../tests/samples/recording_2.witsrec");
    let [old, new] = [first, second].map(|sample| file::read(sample).unwrap());
    assert!(!old.agents.is_empty() && old.agents == new.agents);
    assert_eq!([first[8], second[8], file::write(&old)[8]], [1, 2, file::FORMAT_VERSION as u8]);
    for (sample, other_version) in [(first, 2), (second, 1)] {
        let relabelled = [&sample[..8], &[other_version], &sample[9..]].concat();
        assert!(file::read(&relabelled).unwrap_err().contains("damaged"));
    }
}

#[test]
fn a_breakpoint_catches_a_task_that_ends_at_once_and_a_step_the_next_think() {
    let mut studio = Fixture::sentry(60.0);
    let program = studio.rig.world.brains.agents[studio.rig.agent].program().unwrap().clone();
    let point = Breakpoint { tree: program.label.clone(), path: program.path(program.task_ids().last().unwrap()) };
    studio.recorder().breaks.points.push(point);
    studio.record(3);
    assert_eq!(studio.recorder().breaks.halt, None);
    studio.rig.set("fear", 5.0);
    studio.record(1);
    assert_eq!(studio.recorder().breaks.halt.take().unwrap().why, "entered set");

    studio.recorder().breaks.only = Some(NodeId(77));
    for fear in [0.0, 5.0] {
        studio.rig.set("fear", fear);
        studio.record(1);
    }
    assert_eq!(studio.recorder().breaks.halt, None);
    studio.recorder().breaks.step = Some(NodeId(BRAIN));
    studio.record(1);
    assert!(studio.recorder().breaks.halt.is_some() && studio.recorder().breaks.step.is_none());
}

#[test]
fn the_plan_shrinks_as_it_is_done() {
    let action = |name: &str, condition: &str| {
        json!({ "kind": "action", "name": name, "condition": condition, "effects": { name: true },
                "children": [{ "kind": "wait", "seconds": 1 }] })
    };
    let root = json!({ "kind": "goap", "goals": [{ "name": "warmth", "wants": "fire" }],
                       "children": [action("fire", "wood"), action("wood", "true")] });
    let mut studio = Fixture::new(Rig::new(json!({ "fire": false, "wood": false }), root), 60.0);
    studio.record(15);
    let tree = studio.recording.trees.values().next().unwrap();
    let plan = |time| studio.history().plan.at(time).unwrap().iter().map(|&task| &*tree.tasks[task as usize].name);
    assert!(plan(500).eq(["wood", "fire"]) && plan(1500).eq(["fire"]));
    assert_eq!(studio.history().choices.at(500).unwrap()[0].scores, [("warmth".into(), 1.0)]);
}

#[test]
fn a_long_text_is_cut_between_characters() {
    let mut studio = Fixture::sentry(60.0);
    studio.rig.set("note", Value::text("€".repeat(10_000)));
    studio.record(1);
    assert_eq!(studio.history().values[1].at(100), Some(&RecordedValue::Described("€".repeat(133) + "…")));
}
