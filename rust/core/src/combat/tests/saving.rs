use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::arena::{Arena, PLAYER, profile};
use crate::combat::{self, Combat, Stat};
use crate::ids::AgentId;
use crate::save::Part;
use crate::time::Time;

fn through_bytes<T: Serialize + DeserializeOwned>(state: T) -> T {
    postcard::from_bytes(postcard::to_slice(&state, &mut [0; 4096]).unwrap()).unwrap()
}

fn firefight(seconds: f64) -> (Arena, Vec<AgentId>) {
    let burst = json!([{ "kind": "bark", "line": "Firing!", "cooldown": 3 }, { "kind": "shoot", "shots": 3 }]);
    let rounds = json!({ "kind": "repeat", "children": [{ "kind": "sequence", "children": burst }] });
    let mut arena = Arena::new();
    let agents = arena.ring(5, 10.0, &json!({ "kind": "token", "pool": "ranged", "children": [rounds] }));
    combat::set_difficulty(&mut arena.world, profile(&[(Stat::Accuracy, 0.2, 0.8)]));
    combat::set_pressure(&mut arena.world, 0.5);
    arena.player().velocity.x = 0.3;
    arena.run(seconds);
    combat::stagger(&mut arena.world, agents[0], Time::from_seconds(0.7));
    (arena, agents)
}

#[test]
fn a_firefight_goes_on_alike_from_its_saved_state() {
    for seconds in [0.5, 0.9, 3.1, 4.0, 6.7] {
        let ((mut unbroken, _), (mut loaded, agents)) = (firefight(seconds), firefight(seconds));
        let world = &mut loaded.world;
        let fighters: Vec<_> = agents.iter().map(|&it| through_bytes(Combat::save_agent(world, it).unwrap())).collect();
        let shared = through_bytes(Combat::save_shared(world));
        world.combat = Combat::default();
        combat::set_difficulty(world, profile(&[(Stat::Accuracy, 0.2, 0.8)]));
        agents.iter().zip(fighters).for_each(|(&it, state)| Combat::load_agent(world, it, state));
        Combat::load_shared(world, shared);
        [&mut unbroken, &mut loaded].into_iter().for_each(|arena| arena.run(10.0));
        assert!(unbroken.all("attacked").len() > 20);
        assert_eq!(format!("{:?}", loaded.heard), format!("{:?}", unbroken.heard), "saved at {seconds} s");
    }
}

#[test]
fn loading_an_agent_replaces_the_token_that_it_holds() {
    let (mut arena, agents) = firefight(0.1);
    let idle: Vec<_> = agents.iter().map(|&agent| Combat::save_agent(&arena.world, agent).unwrap()).collect();
    arena.run(2.0);
    assert_eq!(arena.world.combat.queues.holders(PLAYER), 2);
    for (agent, state) in agents.into_iter().zip(idle) {
        Combat::load_agent(&mut arena.world, agent, state);
    }
    assert!(arena.world.combat.queues.is_empty());
}
