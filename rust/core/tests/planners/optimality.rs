//! GOAP against brute force, on problems small enough to list every state.

use serde_json::{Value as Json, json};
use wits_core::base::random::Random;
use wits_core::decide::prelude::Status;
use wits_core::testing::{Rig, program};

use crate::{action, entered};

const KEYS: usize = 5;
const LEVELS: usize = 3;

type State = [usize; KEYS];

/// A key, how it is compared, and with what.
struct Test(usize, &'static str, usize);

impl Test {
    fn some(random: &mut Random, count: usize) -> Vec<Self> {
        let one = |_| Self(random.below(KEYS), ["==", "!=", ">=", "<"][random.below(4)], 1 + random.below(LEVELS - 1));
        (0..count).map(one).collect()
    }

    fn text(tests: &[Self]) -> String {
        tests.iter().map(|Self(key, how, value)| format!("k{key} {how} {value}")).collect::<Vec<_>>().join(" and ")
    }

    fn all(tests: &[Self], state: State) -> bool {
        tests.iter().all(|&Self(key, how, value)| match how {
            "==" => state[key] == value,
            "!=" => state[key] != value,
            ">=" => state[key] >= value,
            _ => state[key] < value,
        })
    }
}

enum Change {
    Set(usize),
    Copy(usize),
    Increment,
}

struct Move {
    needs: Vec<Test>,
    changes: Vec<(usize, Change)>,
    cost: usize,
    /// A key that is added to the cost.
    toll: Option<usize>,
}

impl Move {
    fn new(random: &mut Random) -> Self {
        let (count, first) = (random.below(3), random.below(KEYS));
        let (mut needs, mut changes) = (Test::some(random, count), Vec::new());
        for key in (first..=first + random.below(2)).map(|key| key % KEYS) {
            let change = match random.below(4) {
                0 => Change::Copy(random.below(KEYS)),
                1 => Change::Increment,
                _ => Change::Set(random.below(LEVELS)),
            };
            needs.extend(matches!(change, Change::Increment).then_some(Test(key, "<", LEVELS - 1)));
            changes.push((key, change));
        }
        Self { needs, changes, cost: random.below(6), toll: (random.below(4) == 0).then(|| random.below(KEYS)) }
    }

    fn json(&self, index: usize) -> Json {
        let effect = |(key, change): &(usize, Change)| match change {
            Change::Set(value) => (format!("k{key}"), json!(value)),
            Change::Copy(other) => (format!("k{key}"), json!(format!("k{other}"))),
            Change::Increment => (format!("k{key}"), json!(format!("k{key} + 1"))),
        };
        let effects: Json = self.changes.iter().map(effect).collect();
        let cost = self.toll.map_or(json!(self.cost), |key| json!(format!("{} + k{key}", self.cost)));
        action(&index.to_string(), 0, json!({ "condition": Test::text(&self.needs), "effects": effects, "cost": cost }))
    }

    fn play(&self, before: State) -> Option<(State, usize)> {
        let mut after = before;
        for (key, change) in &self.changes {
            after[*key] = match *change {
                Change::Set(value) => value,
                Change::Copy(other) => before[other],
                Change::Increment => before[*key] + 1,
            };
        }
        Test::all(&self.needs, before).then(|| (after, self.cost + self.toll.map_or(0, |key| before[key])))
    }
}

/// Tries every move in every state that is reached, until no cost falls.
fn least_cost(moves: &[Move], start: State, goal: &[Test]) -> Option<usize> {
    let (mut costs, mut pending) = (std::collections::BTreeMap::from([(start, 0)]), vec![start]);
    while let Some(state) = pending.pop() {
        for (next, cost) in moves.iter().filter_map(|it| it.play(state)) {
            let cost = costs[&state] + cost;
            if costs.get(&next).is_none_or(|&known| cost < known) {
                costs.insert(next, cost);
                pending.push(next);
            }
        }
    }
    costs.into_iter().filter(|entry| Test::all(goal, entry.0)).map(|entry| entry.1).min()
}

#[test]
fn plans_are_sound_and_as_cheap_as_brute_force_finds() {
    let (mut long, mut impossible, mut refused) = (0, 0, 0);
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let moves: Vec<Move> = (0..4 + random.below(10)).map(|_| Move::new(&mut random)).collect();
        let (goal, start) = (Test::some(&mut random, 1 + seed as usize % 3), [0; KEYS].map(|_| random.below(LEVELS)));
        if Test::all(&goal, start) {
            continue;
        }
        let best = least_cost(&moves, start, &goal);
        let actions: Vec<Json> = moves.iter().enumerate().map(|(index, it)| it.json(index)).collect();
        let board = start.iter().enumerate().map(|(key, &value)| (format!("k{key}"), value)).collect();
        let root = json!({ "kind": "goap", "goals": [{ "wants": Test::text(&goal) }], "children": actions });
        let program = program(board, root);
        if !program.runs {
            assert_eq!(best, None, "seed {seed}: {:?}", program.findings);
            refused += 1;
            continue;
        }
        let mut rig = Rig::of(program, seed);
        let mut log = rig.think(0.0);
        while rig.status() == Some(Status::Running) {
            log += &rig.think(0.0);
        }
        let plan: Vec<usize> = entered(&log).split_whitespace().map(|name| name.parse().unwrap()).collect();
        let (end, cost) = plan.iter().fold((start, 0), |(state, total), &step| {
            moves[step].play(state).map(|(next, cost)| (next, total + cost)).expect("its precondition holds")
        });
        assert_eq!(Test::all(&goal, end).then_some(cost), best, "seed {seed}");
        assert_eq!(rig.status(), Some(Status::succeed_if(best.is_some())), "seed {seed}");
        (long, impossible) = (long + usize::from(plan.len() >= 3), impossible + usize::from(best.is_none()));
    }
    assert!(long > 100 && impossible > 100 && refused > 20, "{long}, {impossible}, {refused}");
}
