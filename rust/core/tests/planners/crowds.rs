//! Many planners in one world: what they share, and what they leave to other agents.

use std::rc::Rc;

use serde_json::{Value as Json, json};
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::round_robin::Turn;
use wits_core::decide::Program;
use wits_core::decide::run::{self, Change};
use wits_core::save::snapshot::State;
use wits_core::testing::{self, EmptyScene, FakeHost, Rig, program};
use wits_core::world::World;

use crate::crafting::{Game, WORKSHOP};
use crate::{FOR_EVER, action, entered};

/// A world on the default budget, which counts work.
pub struct Town {
    pub world: World,
    host: FakeHost,
    space: SpaceId,
}

impl Town {
    pub fn new() -> Self {
        let mut world = World::default();
        (world.budget.usec, world.budget.deterministic) = (2000, true);
        Self { world, host: FakeHost::default(), space: slotmap::SlotMap::with_key().insert(()) }
    }

    pub fn add(&mut self, program: &Rc<Program>, count: usize) -> Vec<AgentId> {
        let mut add = |index: usize| {
            let turn = Turn::new(8.0, index as f64 / count as f64);
            let agent = self.world.brains.add(NodeId(1), NodeId(2), index as u64, turn);
            self.change(agent, Change::Swap(Some(program.clone())));
            self.world.brains.schedule(agent, Some(self.space));
            agent
        };
        (0..count).map(&mut add).collect()
    }

    pub fn change(&mut self, agent: AgentId, change: Change) {
        run::change(&mut self.world.access(), &mut self.host, agent, change);
    }

    pub fn step(&mut self) {
        testing::step(&mut self.world, (&mut self.host, &mut EmptyScene::default()), self.space, 1.0 / 60.0, |_, _| {});
        self.world.brains.signals.clear();
    }

    pub fn frames_until(&mut self, holds: impl Fn(&Self) -> bool) -> usize {
        (0..2000).find(|_| holds(self) || (self.step(), false).1).expect("it comes to hold")
    }

    pub fn set(&mut self, agent: AgentId, key: &str, value: f64) {
        self.world.brains.set_value(agent, key, value.into()).unwrap();
    }

    pub fn state(&self, agent: AgentId) -> &str {
        self.world.brains.agents[agent].state.as_deref().map_or("", String::as_str)
    }

    pub fn snapshot(&mut self) -> State {
        let agents: Vec<AgentId> = self.world.brains.agents.keys().collect();
        let notes = agents.into_iter().map(|it| (it, run::take_notes(&mut self.world.access(), &mut self.host, it)));
        let notes = notes.collect();
        State::with_values(&self.world, notes)
    }

    pub fn restore(&mut self, snapshot: State) {
        for (agent, notes) in snapshot.apply(&mut self.world) {
            run::give_notes(&mut self.world.access(), &mut self.host, agent, notes);
        }
    }
}

fn crafters(seed: u64) -> Rc<Program> {
    let game = Game::new(WORKSHOP, seed);
    Rc::new(program(game.blackboard(), game.planner(FOR_EVER)))
}

/// Gives each of `agents` one of `kinds` different stocks.
fn vary(town: &mut Town, agents: &[AgentId], kinds: usize) {
    for (index, &agent) in agents.iter().enumerate() {
        (0..4).for_each(|item| town.set(agent, &format!("i{item}"), ((index % kinds) >> (2 * item) & 3) as f64));
    }
}

/// Ten switches, of which no more than nine can be on. Only a long search finds that out. `tries` bears on the goal.
fn hopeless() -> (Json, Json) {
    let names: Vec<String> = (0..10).map(|index| format!("s{index}")).collect();
    let switch = |(index, name): (usize, &String)| {
        let effects = json!({ name: true, &names[(index + 1) % 10]: false, "tries": "tries + 1" });
        action(name, FOR_EVER, json!({ "condition": "tries >= 0", "effects": effects }))
    };
    let mut board: Json = names.iter().map(|name| (name.clone(), false)).collect();
    board["tries"] = json!(0);
    let goals = json!([{ "name": "all", "wants": names.join(" and ") }]);
    (
        board,
        json!({ "kind": "goap", "goals": goals, "children": names.iter().enumerate().map(switch).collect::<Json>() }),
    )
}

#[test]
fn two_hundred_crafters_are_soon_at_work_and_at_once_if_they_are_equal() {
    for (kinds, most_frames) in [(1, 6), (200, 75)] {
        for seed in 0..8 {
            let mut town = Town::new();
            let agents = town.add(&crafters(seed), 200);
            vary(&mut town, &agents, kinds);
            let frames = town.frames_until(|town| agents.iter().all(|&agent| !town.state(agent).is_empty()));
            assert!(frames <= most_frames, "{kinds} kinds, seed {seed}: {frames} frames");
        }
    }
}

#[test]
fn planners_that_fail_leave_time_for_another_agent() {
    let (mut town, (board, planner)) = (Town::new(), hopeless());
    for (index, agent) in town.add(&Rc::new(program(board, planner)), 300).into_iter().enumerate() {
        town.set(agent, "tries", index as f64);
    }
    let wait = |name, condition| json!({ "kind": "wait", "name": name, "condition": condition, "seconds": 99 });
    let root = json!({ "kind": "selector", "reactive": true, "children": [wait("1", "alarm > 0"), wait("0", "")] });
    let guard = town.add(&Rc::new(program(json!({ "alarm": 0 }), root)), 1)[0];
    (0..10).for_each(|_| town.step());
    for alarm in [1, 0].repeat(6) {
        town.set(guard, "alarm", alarm.into());
        let frames = town.frames_until(|town| town.state(guard) == alarm.to_string());
        assert!(frames <= 10, "it thinks in every eighth frame, and took {frames}");
    }
}

#[test]
fn what_was_searched_before_changes_nothing() {
    let begin = |program: &Rc<Program>| {
        let mut town = Town::new();
        let agents = town.add(program, 60);
        vary(&mut town, &agents, 12);
        (town, agents)
    };
    let play = |town: &mut Town, agents: &[AgentId], frames: std::ops::Range<usize>| -> Vec<String> {
        let frame = |frame: usize| {
            town.set(agents[frame % 60], "i0", 9.0);
            town.step();
            agents.iter().map(|&agent| town.state(agent)).collect::<Vec<_>>().join(" ")
        };
        frames.map(frame).collect()
    };
    let program = crafters(3);
    let (mut town, agents) = begin(&program);
    let cold = play(&mut town, &agents, 0..80);
    assert!(cold[4].trim().len() < cold[79].trim().len(), "searches are under way in the fifth frame");
    let (mut town, agents) = begin(&program);
    assert_eq!(play(&mut town, &agents, 0..5), cold[..5]);
    let snapshot = town.snapshot();
    assert_eq!(play(&mut town, &agents, 5..80), cold[5..]);
    town.restore(snapshot);
    assert_eq!(play(&mut town, &agents, 5..80), cold[5..]);
}

#[test]
fn agents_whose_costs_or_checks_differ_get_their_own_plans() {
    let actions = [
        action("walk", FOR_EVER, json!({ "effects": { "there": true }, "cost": "far * 2" })),
        action("ride", FOR_EVER, json!({ "effects": { "there": true }, "cost": 5, "check": "fare > 0" })),
    ];
    let root = json!({ "kind": "goap", "goals": [{ "wants": "there" }], "children": actions });
    let mut town = Town::new();
    let agents = town.add(&Rc::new(program(json!({ "there": false, "far": 9, "fare": 1 }), root)), 3);
    town.set(agents[1], "far", 1.0);
    town.set(agents[2], "fare", 0.0);
    town.step();
    assert_eq!(agents.iter().map(|&agent| town.state(agent)).collect::<Vec<_>>(), ["ride", "walk", "walk"]);
}

/// The seconds at which it gives up, when `tries` changes by `drift` in each think, and how often it left `idle`.
fn failures(drift: f64) -> (Vec<usize>, usize) {
    let (board, planner) = hopeless();
    let root =
        json!({ "kind": "selector", "reactive": true, "children": [planner, { "kind": "probe", "name": "idle" }] });
    let (mut rig, mut times, mut log) = (Rig::new(board, root), Vec::new(), String::new());
    rig.reasons();
    for think in 0..3000 {
        rig.set("tries", think as f64 * drift);
        log += &format!(" {}", rig.think(0.01));
        times.extend(rig.reasons().iter().filter(|it| *it == "all: no plan within max_nodes of 1000").map(|_| think));
    }
    (times.windows(2).map(|pair| (pair[1] - pair[0]) / 100).collect(), entered(&log).split(' ').count() - 1)
}

#[test]
fn a_long_search_that_keeps_failing_backs_off_and_interrupts_nothing() {
    assert_eq!(failures(1.0), (vec![1, 2, 4, 8, 8], 0));
    assert_eq!(failures(0.0), (vec![1; 29], 0), "while nothing changes, the answer is known with no search");
}
