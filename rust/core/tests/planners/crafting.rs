//! GOAP on generated crafting games, whose plans are checked against the recipes.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use serde_json::{Value as Json, json};
use wits_core::base::random::Random;
use wits_core::decide::prelude::Status;
use wits_core::testing::Rig;

use crate::{action, entered};

const TRAVEL_COST: usize = 2;

/// The proportions of a game.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub items: usize,
    pub recipes: usize,
    pub places: usize,
    /// The most that a recipe takes of an ingredient, and the most that it makes.
    pub batch: usize,
    /// One ingredient in this many is a tool, which is not used up. 0 for none.
    pub tools: usize,
    /// How many of the last item are wanted.
    pub wanted: usize,
    /// How many items the crafter starts with.
    pub stocked: usize,
}

pub const WORKSHOP: Shape = Shape { items: 36, recipes: 55, places: 5, batch: 1, tools: 0, wanted: 1, stocked: 0 };

struct Recipe {
    place: usize,
    /// Each item, how many must be there, and how many are used up.
    takes: Vec<(usize, usize, usize)>,
    makes: (usize, usize),
    cost: usize,
}

/// Where the crafter is, and how many it has of each item.
type State = (usize, Vec<usize>);

pub struct Game {
    shape: Shape,
    recipes: Vec<Recipe>,
    start: State,
}

impl Game {
    /// The first four items are gathered, and each other is made from two that are about half as far up.
    pub fn new(shape: Shape, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let mut recipe = |index: usize| {
            let item = if index < shape.items { index } else { 4 + random.below(shape.items - 4) };
            let parts = [(item / 2).saturating_sub(random.below(3)), random.below(item / 2 + 1)];
            let take = |part| {
                let count = 1 + random.below(shape.batch);
                if shape.tools > 0 && random.below(shape.tools) == 0 { (part, 1, 0) } else { (part, count, count) }
            };
            let takes = BTreeSet::from(parts).into_iter().filter(|_| item >= 4).map(take).collect();
            let (place, makes) = (random.below(shape.places), (item, 1 + random.below(shape.batch)));
            Recipe { place, takes, makes, cost: 1 + random.below(3) }
        };
        let recipes = (0..shape.recipes).map(&mut recipe).collect();
        let mut stock = vec![0; shape.items];
        (0..shape.stocked).for_each(|_| stock[random.below(shape.items / 2)] += 1);
        Self { shape, recipes, start: (0, stock) }
    }

    pub fn blackboard(&self) -> Json {
        let mut board: Json =
            self.start.1.iter().enumerate().map(|(item, &count)| (format!("i{item}"), count)).collect();
        board["at"] = json!("p0");
        board
    }

    /// Its actions are named by their numbers: the recipes, then the journeys. Each runs for `ticks`.
    pub fn planner(&self, ticks: u32) -> Json {
        let recipe = |recipe: &Recipe| {
            let (mut condition, (item, count)) = (format!("at == 'p{}'", recipe.place), recipe.makes);
            let mut effects = json!({ format!("i{item}"): format!("i{item} + {count}") });
            for (part, needed, used) in &recipe.takes {
                condition += &if *needed == 1 && part % 2 == 0 {
                    format!(" and i{part} > 0")
                } else {
                    format!(" and i{part} >= {needed}")
                };
                if *used > 0 {
                    effects[format!("i{part}")] = json!(format!("i{part} - {used}"));
                }
            }
            json!({ "condition": condition, "effects": effects, "cost": recipe.cost })
        };
        let journey = |place| json!({ "effects": { "at": format!("p{place}") }, "cost": TRAVEL_COST });
        let fields = self.recipes.iter().map(recipe).chain((0..self.shape.places).map(journey));
        let actions: Json =
            fields.enumerate().map(|(index, fields)| action(&index.to_string(), ticks, fields)).collect();
        let wants = format!("i{} >= {}", self.shape.items - 1, self.shape.wanted);
        json!({ "kind": "goap", "goals": [{ "name": "craft", "wants": wants }], "children": actions })
    }

    fn play(&self, (place, stock): &State, step: usize) -> Option<(State, usize)> {
        let Some(recipe) = self.recipes.get(step) else {
            return Some(((step - self.recipes.len(), stock.clone()), TRAVEL_COST));
        };
        if *place != recipe.place || recipe.takes.iter().any(|&(part, needed, _)| stock[part] < needed) {
            return None;
        }
        let mut stock = stock.clone();
        recipe.takes.iter().for_each(|&(part, _, used)| stock[part] -= used);
        stock[recipe.makes.0] += recipe.makes.1;
        Some(((*place, stock), recipe.cost))
    }

    fn is_won(&self, state: &State) -> bool {
        state.1[self.shape.items - 1] >= self.shape.wanted
    }

    /// Dijkstra's search over all actions.
    fn least_cost(&self) -> usize {
        let (mut open, mut closed) = (BinaryHeap::from([Reverse((0, self.start.clone()))]), BTreeSet::new());
        loop {
            let Reverse((cost, state)) = open.pop().expect("every item can be made");
            if self.is_won(&state) {
                return cost;
            } else if closed.insert(state.clone()) {
                let next = (0..self.recipes.len() + self.shape.places).filter_map(|step| self.play(&state, step));
                open.extend(next.map(|(state, price)| Reverse((cost + price, state))));
            }
        }
    }

    /// Lets a crafter win. Gives what that cost, its first reason, and the thinks until it began.
    fn craft(&self, max_nodes: usize, label: &str) -> (usize, String, usize) {
        let mut planner = self.planner(0);
        planner["max_nodes"] = json!(max_nodes);
        let mut rig = Rig::new(self.blackboard(), planner);
        rig.reasons();
        let mut logs = vec![rig.think(0.0)];
        while rig.status() == Some(Status::Running) && logs.len() < 5000 {
            logs.push(rig.think(0.0));
        }
        let (steps, reasons) = (entered(&logs.join(" ")), rig.reasons());
        let (end, cost) = steps.split_whitespace().fold((self.start.clone(), 0), |(state, total), step| {
            let (next, cost) = self.play(&state, step.parse().unwrap()).expect("its precondition holds");
            (next, total + cost)
        });
        assert!(self.is_won(&end) && rig.status() == Some(Status::Success), "{label}: {reasons:?}");
        (cost, reasons[0].clone(), 1 + logs.iter().take_while(|log| log.is_empty()).count())
    }
}

#[test]
fn every_game_is_won_after_a_few_thinks() {
    for shape in [
        WORKSHOP,
        Shape { recipes: 36, ..WORKSHOP },
        Shape { items: 70, recipes: 120, places: 8, ..WORKSHOP },
        Shape { items: 100, recipes: 100, places: 20, ..WORKSHOP },
        Shape { batch: 3, ..WORKSHOP },
        Shape { batch: 2, tools: 3, stocked: 12, ..WORKSHOP },
        Shape { wanted: 12, tools: 4, ..WORKSHOP },
        Shape { places: 1, stocked: 6, wanted: 3, ..WORKSHOP },
    ] {
        for seed in 0..40 {
            let label = format!("{shape:?}, seed {seed}");
            let (_, _, thinks) = Game::new(shape, seed).craft(1000, &label);
            assert!(thinks <= 20, "{label}: {thinks} thinks");
        }
    }
}

#[test]
fn a_plan_is_the_cheapest_unless_its_reason_says_otherwise_and_is_then_close_to_it() {
    let (mut proven, mut total, mut least_total) = (0, 0, 0);
    for seed in 0..120 {
        let shape =
            Shape { items: 9, recipes: 12, places: 3, batch: 1 + seed % 2, tools: 4, wanted: 1, stocked: seed % 3 };
        let (game, label) = (Game::new(shape, seed as u64), format!("seed {seed}"));
        let least = game.least_cost();
        let (cost, reason, _) = game.craft(1000, &label);
        if !reason.contains("max_nodes") {
            assert_eq!(cost, least, "{label}");
            proven += 1;
        }
        (total, least_total) = (total + game.craft(60, &label).0, least_total + least);
    }
    assert!(proven > 100 && total * 100 <= least_total * 103, "{proven} proven, {total} against {least_total}");
}

#[test]
fn a_workshop_costs_little_more_than_with_twenty_times_the_nodes() {
    let cost = |max_nodes| (0..12).map(|seed| Game::new(WORKSHOP, seed).craft(max_nodes, "").0).sum::<usize>();
    let (usual, thorough) = (cost(1000), cost(20_000));
    assert!(thorough <= usual && usual * 100 <= thorough * 103, "{usual} against {thorough}");
}
