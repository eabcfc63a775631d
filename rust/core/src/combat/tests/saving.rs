//! Tests that combat state survives a snapshot.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::arena::{Arena, PLAYER, profile};
use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::combat::{self, Combat, Stat};
use crate::records::Part;

fn through_bytes<T: Serialize + DeserializeOwned>(state: T) -> T {
    postcard::from_bytes(postcard::to_slice(&state, &mut [0; 4096]).unwrap()).unwrap()
}

fn firefight(seconds: f64) -> (Arena, Vec<AgentId>) {
    let burst = json!([{ "kind": "bark", "line": "Firing!", "cooldown": 3 }, { "kind": "shoot", "shots": 3 }]);
    let rounds = json!({ "kind": "repeat", "children": [{ "kind": "sequence", "children": burst }] });
    let mut arena = Arena::new();
    let agents = arena.ring(5, 10.0, &json!({ "kind": "token", "pool": "ranged", "children": [rounds] }));
    combat::set_difficulty(&mut arena.world.combat(), profile(&[(Stat::Accuracy, 0.2, 0.8)]));
    combat::set_pressure(&mut arena.world.combat(), 0.5);
    arena.player().velocity.x = 0.3;
    arena.run(seconds);
    combat::stagger(&mut arena.world.combat(), agents[0], Time::from_seconds(0.7));
    (arena, agents)
}

#[test]
fn a_firefight_goes_on_alike_from_its_saved_state() {
    for seconds in [0.5, 0.9, 3.1, 4.0, 6.7] {
        let ((mut unbroken, _), (mut loaded, agents)) = (firefight(seconds), firefight(seconds));
        let world = &mut loaded.world;
        let fighters: Vec<_> =
            agents.iter().map(|&it| through_bytes(world.systems.combat.save_agent(it).unwrap())).collect();
        let shared = through_bytes(world.systems.combat.save_shared());
        world.systems.combat = Combat::default();
        combat::set_difficulty(&mut world.combat(), profile(&[(Stat::Accuracy, 0.2, 0.8)]));
        agents.iter().zip(fighters).for_each(|(&it, state)| world.systems.combat.load_agent(it, state));
        world.systems.combat.load_shared(shared);
        (1..).zip(agents).for_each(|(seed, agent)| combat::reseed(&mut world.combat(), agent, seed));
        combat::set_pressure(&mut world.combat(), 0.5);
        [&mut unbroken, &mut loaded].into_iter().for_each(|arena| arena.run(10.0));
        assert!(unbroken.all("attacked").len() > 20);
        assert_eq!(format!("{:?}", loaded.heard), format!("{:?}", unbroken.heard), "saved at {seconds} s");
    }
}

#[test]
fn loading_an_agent_replaces_the_token_that_it_holds() {
    let (mut arena, agents) = firefight(0.1);
    let idle: Vec<_> = agents.iter().map(|&agent| arena.world.systems.combat.save_agent(agent).unwrap()).collect();
    arena.run(2.0);
    assert_eq!(arena.world.systems.combat.queues.holders(PLAYER), 2);
    for (agent, state) in agents.into_iter().zip(idle) {
        arena.world.systems.combat.load_agent(agent, state);
    }
    assert!(arena.world.systems.combat.queues.is_empty());
}
