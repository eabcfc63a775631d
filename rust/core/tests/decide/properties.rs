//! Seeded random trees, run under random input.

use std::rc::Rc;

use wits_core::base::ids::AgentId;
use wits_core::base::random::Random;
use wits_core::decide::prelude::Value;
use wits_core::decide::run::{Change, change};
use wits_core::testing::FakeHost;
use wits_core::world::World;

use super::*;

const CONDITIONS: [&str; 6] = ["go", "on", "not go", "n < 2", "event.name != 'a'", "random(0, 1) < 0.9"];

/// A valid tree. A probe's name is its path, in which a capital letter is a branch of a parallel.
pub fn random_task(random: &mut Random, path: &str, depth: usize) -> Json {
    let children = |random: &mut Random, letters: &str| -> Vec<Json> {
        let count = 1 + random.below(letters.len());
        letters.chars().take(count).map(|letter| random_task(random, &format!("{path}{letter}"), depth - 1)).collect()
    };
    let flag = random.below(2) == 0;
    let mut task = match if depth == 0 { 0 } else { random.below(12) } {
        0 => ends(path, *pick(random, &[0, 0, 1, 3, 1000]), *pick(random, &["true", "true", "false", "go"])),
        1 => pick(random, &leaves()).clone(),
        2..=4 => {
            json!({ "kind": pick(random, &["sequence", "selector"]), "reactive": flag, "children": children(random, "abc") })
        }
        5 => {
            json!({ "kind": pick(random, &["random_sequence", "random_selector"]), "avoid_repeat": flag, "children": children(random, "abc") })
        }
        6 => {
            json!({ "kind": "parallel", "succeed": if flag { "all" } else { "any" }, "children": children(random, "ABC") })
        }
        7 | 8 => {
            let children = children(random, "abc");
            random_machine(random, children)
        }
        9 if flag => {
            json!({ "kind": "subtree", "tree": { "wits": 1, "blackboard": keys(), "root": children(random, "a")[0] }, "map": { "go": "on" } })
        }
        9 => task(
            "selector",
            json!({}),
            [json!({ "kind": "interrupt", "children": children(random, "a") }), endless(&format!("{path}z"))],
        ),
        _ => {
            let mut decorator = pick(random, &decorators()).clone();
            decorator["children"] = children(random, "a").into();
            decorator
        }
    };
    if random.below(4) == 0 {
        task["condition"] = (*pick(random, &CONDITIONS)).into();
    }
    task
}

fn leaves() -> [Json; 5] {
    [
        check("on"),
        json!({ "kind": "wait", "seconds": "random(0, 0.3)" }),
        json!({ "kind": "set", "key": "go", "expression": "not go" }),
        json!({ "kind": "wait_event", "event": "a" }),
        json!({ "kind": "send_event", "event": "b" }),
    ]
}

fn decorators() -> Vec<Json> {
    let plain = ["invert", "always_succeed", "always_fail", "chance", "repeat", "retry", "until"];
    let timed = ["cooldown", "timeout", "delay"].map(|kind| json!({ "kind": kind, "seconds": 0.2 }));
    let others =
        [json!({ "kind": "run_limit", "times": 3 }), json!({ "kind": "for_each", "array": "list", "key": "n" })];
    plain.map(|kind| json!({ "kind": kind })).into_iter().chain(timed).chain(others).collect()
}

fn random_machine(random: &mut Random, children: Vec<Json>) -> Json {
    let count = children.len();
    let transitions = |random: &mut Random| -> Vec<Json> {
        let triggers =
            [("event", json!("a")), ("after", json!(0.2)), ("done", json!("any")), ("condition", json!("go"))];
        let one = |random: &mut Random| {
            let (trigger, value) = pick(random, &triggers);
            json!({ "to": random.below(count).to_string(), *trigger: value })
        };
        (0..random.below(3)).map(|_| one(random)).collect()
    };
    let states = children.into_iter().enumerate().map(|(index, child)| {
        let mut state = state(&index.to_string(), transitions(random).into(), [child]);
        state["end"] = (*pick(random, &["", "", "", "", "success", "failure"])).into();
        state["min_seconds"] = (*pick(random, &[0.0, 0.2])).into();
        if random.below(2) == 0 {
            // Between its entry and its exit, and only then, a state raises `place` by one.
            let count = |step: &str| json!([{ "kind": "set", "key": "place", "expression": format!("place {step} Vector3.UP") }]);
            (state["on_enter"], state["on_exit"]) = (count("+"), count("-"));
        }
        state
    });
    let states: Vec<Json> = states.collect();
    json!({ "kind": "machine", "history": random.below(2) == 0, "transitions": transitions(random), "children": states })
}

fn swap(world: &mut World, agent: AgentId) {
    let mut random = Random::new(world.brains.agents[agent].random.below(1000) as u64);
    let next = program(keys(), random_task(&mut random, "s", 3));
    change(&mut world.access(), &mut FakeHost::default(), agent, Change::Swap(Some(Rc::new(next))));
}

const SCRIPTS: [fn(&mut World, AgentId); 5] = [
    swap,
    |world, agent| change(&mut world.access(), &mut FakeHost::default(), agent, Change::Restart),
    |world, agent| change(&mut world.access(), &mut FakeHost::default(), agent, Change::Abort),
    |world, agent| _ = world.brains.set_value(agent, "go", true.into()),
    |_, _| {},
];

/// The probes' log of a whole life, which ends in an abort.
fn life(seed: u64) -> String {
    let mut random = Random::new(seed);
    let mut rig = Rig::of(program(keys(), random_task(&mut random, "r", 4)), seed);
    let mut log = Vec::new();
    for _ in 0..60 {
        match random.below(12) {
            0..=2 => rig.set(pick::<&str>(&mut random, &["go", "on"]), random.below(2) == 0),
            3 | 4 => rig.send(pick::<&str>(&mut random, &["a", "b"]), Value::Null),
            5 => rig.host.scripts.extend([SCRIPTS[4], *pick(&mut random, &SCRIPTS)]),
            _ => {}
        }
        log.push(rig.think(random.between(0.0, 0.2)));
    }
    log.push(rig.change(Change::Abort));
    assert_eq!(rig.get("place").as_vector().map(|place| place.y), Some(0.0), "seed {seed}: on_enter without on_exit");
    log.join(" ")
}

fn run_side_by_side(a: &str, b: &str) -> bool {
    a.chars().zip(b.chars()).find(|(a, b)| a != b).is_some_and(|(a, b)| a.is_uppercase() && b.is_uppercase())
}

#[test]
fn each_entry_has_one_exit_before_its_replacement_enters() {
    let (mut entries, mut aborts) = (0, 0);
    for seed in cases(1000) {
        let (log, mut running) = (life(seed), Vec::<&str>::new());
        for word in log.split_whitespace() {
            let name = word.trim_start_matches(['+', '-', '!']);
            if word.starts_with('+') {
                assert!(
                    running.iter().all(|other| run_side_by_side(name, other)),
                    "seed {seed}: {word} while {running:?}"
                );
                running.push(name);
                entries += 1;
            } else {
                assert!(running.contains(&name), "seed {seed}: {word} was not entered");
                running.retain(|other| *other != name || word == name);
                aborts += usize::from(word.starts_with('!'));
            }
        }
        assert!(running.is_empty(), "seed {seed}: {running:?} never exited");
    }
    assert!(entries > 10_000 && aborts > 2_000, "the trees do too little: {entries} entries, {aborts} aborts");
}

#[test]
fn the_same_seed_gives_the_same_life() {
    cases(50).for_each(|seed| assert_eq!(life(seed), life(seed), "seed {seed}"));
}
