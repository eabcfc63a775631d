//! Random trees in which every style nests in every other.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use wits_core::base::random::Random;
use wits_core::decide::def::MOST_DEPTH;
use wits_core::decide::run::{self, Change};
use wits_core::testing::{FakeHost, Rig, program};

use crate::run_of;

const FLAGS: [&str; 4] = ["a", "b", "c", "d"];

struct Grower {
    random: Random,
    probes: usize,
}

impl Grower {
    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.random.below(among.len())]
    }

    fn condition(&mut self) -> &'static str {
        self.pick(&["", "", "", "", "", "a", "not b", "c or d", "n < 3", "random(0, 1) < 0.8"])
    }

    fn children(&mut self, depth: usize) -> Vec<Json> {
        (0..self.pick(&[1, 1, 2])).map(|_| self.task(depth - 1)).collect()
    }

    /// Between them they can reach the goals `a`, `b` and `c`.
    fn actions(&mut self, depth: usize) -> Json {
        let action = |flag: &&str| {
            json!({ "kind": "action", "name": format!("do_{flag}"), "condition": self.condition(),
                self.pick(&["effects", "effects", "expects"]): { *flag: true, self.pick(&FLAGS[3..]): "not d", "n": "n + 1" },
                "children": self.children(depth) })
        };
        FLAGS[..3].iter().map(action).collect()
    }

    fn task(&mut self, depth: usize) -> Json {
        let retry = self.pick(&[0.0, 0.3]);
        let mut task = match if depth == 0 { self.random.below(3) } else { 2 + self.random.below(7) } {
            0 => json!({ "kind": "fuzzy", "key": "n", "rules": [{ "if": "few", "then": "few" }],
                "inputs": [{ "name": "few", "input": "n", "points": [-1, 2, 9] }],
                "outputs": [{ "name": "few", "points": [0, 1, 4] }] }),
            1 | 2 => {
                self.probes += 1;
                json!({ "kind": "probe", "name": format!("p{}", self.probes), "ticks": self.random.below(3),
                    "succeeds": self.pick(&["true", "true", "d", "false"]) })
            }
            3 | 4 => {
                let option = |_| {
                    json!({ "kind": "option", "condition": self.condition(), "cooldown": self.pick(&[0.0, 0.3]),
                        "considerations": [{ "input": self.pick(&["a", "not c", "random(0, 1)", "n / 4"]) }],
                        "children": self.children(depth) })
                };
                json!({ "kind": "utility", "spread": retry, "children": (0..3).map(option).collect::<Json>() })
            }
            5 => json!({ "kind": "goap", "retry": retry, "children": self.actions(depth), "goals": [
                { "wants": "a and b", "priority": "random(0, 2)" }, { "wants": "c and d" }, { "wants": "n > 5" }] }),
            6 => json!({ "kind": "htn", "retry": retry, "children": self.actions(depth), "methods": [
                { "task": "top", "condition": "not a", "steps": ["do_a", "top"] },
                { "task": "top", "condition": self.condition(), "steps": ["do_b", "do_c"] },
                { "task": "top", "steps": ["do_c"] }] }),
            7 => json!({ "kind": "parallel", "children": self.children(depth) }),
            _ => json!({ "kind": "selector", "reactive": true, "children": [self.task(depth - 1), self.task(0)] }),
        };
        task["condition"] = json!(self.condition());
        task
    }
}

fn board() -> Json {
    json!({ "a": false, "b": false, "c": false, "d": false, "n": 0 })
}

fn grown(seed: u64) -> Rig {
    Rig::of(program(board(), Grower { random: Random::new(seed), probes: 0 }.task(3)), seed)
}

/// The log of 40 thinks in a world that keeps changing, and then of an abort. `meddle` comes before each think.
fn life(mut rig: Rig, seed: u64, mut meddle: impl FnMut(&mut Rig, &mut Random)) -> String {
    let (mut random, mut log) = (Random::new(!seed), Vec::new());
    for _ in 0..40 {
        rig.set(FLAGS[random.below(FLAGS.len())], random.below(3) == 0);
        if random.below(5) == 0 {
            rig.set("n", 0.0);
        }
        meddle(&mut rig, &mut random);
        log.push(rig.think(0.1));
    }
    log.push(rig.change(Change::Abort));
    log.join(" ")
}

#[track_caller]
fn count_paired_entries(log: &str, seed: u64) -> usize {
    let mut running = BTreeSet::new();
    for word in log.split_whitespace() {
        let sound = match word.split_at(1) {
            ("+", name) => running.insert(name),
            ("-" | "!", name) => running.remove(name),
            _ => running.contains(word),
        };
        assert!(sound, "seed {seed}: {word} in {log}");
    }
    assert!(running.is_empty(), "seed {seed}: {running:?} never left");
    log.matches('+').count()
}

#[test]
fn each_entry_has_one_exit_even_when_scripts_abort_the_tree() {
    let abort_soon = |rig: &mut Rig, random: &mut Random| {
        if random.below(8) == 0 {
            rig.host
                .scripts
                .push(|world, agent| run::change(&mut world.access(), &mut FakeHost::default(), agent, Change::Abort));
        }
    };
    let entries: usize = (0..300).map(|seed| count_paired_entries(&life(grown(seed), seed, abort_soon), seed)).sum();
    assert!(entries > 3000, "{entries}");
}

#[test]
fn neither_being_watched_nor_losing_all_but_plain_data_changes_what_an_agent_does() {
    for seed in 0..100 {
        let plain = life(grown(seed), seed, |_, _| {});
        assert_eq!(life(grown(seed), seed, |rig, _| _ = rig.reasons()), plain, "seed {seed}");
        assert_eq!(life(grown(seed), seed, |rig, _| run_of(rig).scratch.clear()), plain, "seed {seed}");
    }
}

#[test]
fn words_from_a_damaged_save_break_nothing() {
    let damage = |rig: &mut Rig, random: &mut Random| {
        let words = &mut run_of(rig).words;
        if let Some(word) = words.get_mut(random.below(words.len())) {
            *word = [u64::MAX, 200, 2, random.unit().to_bits()][random.below(4)];
        }
    };
    (0..200).for_each(|seed| _ = count_paired_entries(&life(grown(seed), seed, damage), seed));
}

#[test]
fn planners_nested_to_the_depth_limit_finish_their_think() {
    let mut task = json!({ "kind": "probe", "name": "p", "ticks": 0 });
    for level in 0..(MOST_DEPTH - 1) / 2 {
        let action = json!([{ "kind": "action", "name": "go", "expects": { "n": "n + 1" }, "children": [task] }]);
        task = match level % 2 {
            0 => json!({ "kind": "htn", "methods": [{ "task": "t", "steps": ["go", "go"] }], "children": action }),
            _ => json!({ "kind": "goap", "retry": 0, "goals": [{ "wants": "n > 0" }, { "wants": "n > 1" }],
                "children": action }),
        };
    }
    let mut rig = Rig::new(board(), task);
    let log = [rig.think(0.1), rig.think(0.1), rig.change(Change::Abort)].join(" ");
    assert!(count_paired_entries(&log, 0) > 0);
}

#[test]
fn thinking_and_planning_allocate_nothing_once_they_have_warmed_up() {
    let pause = json!([{ "kind": "wait", "seconds": 0.2 }]);
    let action = |name, effects| json!({ "kind": "action", "name": name, "effects": effects, "children": pause });
    let goap = json!({ "kind": "goap", "goals": [{ "wants": "n > 1 and at == 'mill'" }],
        "children": [action("add", json!({ "n": "n + 1" })), action("go", json!({ "at": "mill" }))] });
    let htn = json!({ "kind": "htn", "children": [action("undo", json!({ "n": "n - 1", "at": "home" }))],
        "methods": [{ "task": "t", "condition": "n == 0" }, { "task": "t", "steps": ["undo", "t"] }] });
    let fuzzy = json!({ "kind": "fuzzy", "key": "mood", "rules": [{ "if": "few", "then": "few" }],
        "inputs": [{ "name": "few", "input": "n", "points": [-1, 2, 9] }],
        "outputs": [{ "name": "few", "points": [0, 1, 4] }] });
    let option = json!({ "kind": "option", "considerations": [{ "input": "mood" }], "children": [goap, fuzzy, htn] });
    let root = json!({ "kind": "utility", "spread": 0.5, "children": [option] });
    let mut rig = Rig::new(json!({ "n": 0, "at": "home", "mood": 1 }), root);
    let mut live = || {
        let mut signals = 0;
        for _ in 0..50 {
            rig.think(0.1);
            signals += rig.world.brains.signals.drain(..).count();
        }
        assert!(signals > 20, "{signals}");
    };
    live();
    assert_eq!(allocation_counter::measure(live).count_total, 0);
}

#[test]
fn the_manual_s_examples_raise_nothing_and_do_as_it_says() {
    let blocks = include_str!("../../../../docs/planning.md").split("```").filter_map(|it| it.strip_prefix("json"));
    let first_choice = |block| {
        let tree: Json = serde_json::from_str(block).unwrap();
        let program = program(tree["blackboard"].clone(), tree["root"].clone());
        assert_eq!(program.findings, []);
        let mut rig = Rig::of(program, 1);
        rig.reasons();
        rig.think(0.1);
        rig.reasons().join("; ")
    };
    assert_eq!(
        blocks.map(first_choice).collect::<Vec<_>>(),
        [
            "chose eat",
            "stock_up: fetch_axe → chop → chop → chop (cost 4)",
            "shop[0], on_foot: walk → buy",
            "set aggression"
        ]
    );
}
