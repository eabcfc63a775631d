//! Squads of brains with no bodies. What needs a level is tested in the engine.

use std::rc::Rc;

use serde_json::json;

use super::*;
use crate::base::round_robin::Turn as Schedule;
use crate::decide::run::{self, Change};
use crate::records::Part;
use crate::testing::{self, EmptyScene, FakeHost, program};
use crate::world::World;

struct Camp {
    world: World,
    host: FakeHost,
    space: SpaceId,
    squad: SquadId,
    agents: Vec<AgentId>,
}

impl Camp {
    fn new(size: u64) -> Self {
        let (mut world, mut host) = (World::default(), FakeHost::default());
        world.budget.usec = 0;
        let space = world.systems.spaces.insert(());
        let squad = world.systems.squads.add(NodeId(1), Settings::default(), State::default());
        let tree = Rc::new(program(json!({ "health": 100 }), json!({ "kind": "wait", "seconds": "INF" })));
        let enlist = |number: u64| {
            let agent = world.brains.add(NodeId(100 + number), NodeId(200 + number), number, Schedule::new(8.0, 0.0));
            world.brains.agents[agent].space = Some(space);
            world.brains.schedule(agent, Some(space));
            run::change(&mut world.access(), &mut host, agent, Change::Swap(Some(tree.clone())));
            join(&mut world.systems.squads, &mut world.brains, squad, agent);
            agent
        };
        let agents = (0..size).map(enlist).collect();
        let mut camp = Self { world, host, space, squad, agents };
        camp.run(0.5);
        camp
    }

    fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * 60.0) as usize {
            testing::step(
                &mut self.world,
                (&mut self.host, &mut EmptyScene::default()),
                self.space,
                1.0 / 60.0,
                |_, _| {},
            );
        }
    }

    fn state(&self) -> &State {
        &self.world.systems.squads.get(self.squad).unwrap().state
    }

    fn set_health(&mut self, member: usize, health: f64) {
        self.world.brains.set_value(self.agents[member], "health", health.into()).unwrap();
        self.run(0.3);
    }

    fn signals(&self, name: &str) -> usize {
        self.world.brains.signals.iter().filter(|signal| signal.name == name).count()
    }
}

#[test]
fn a_leader_costs_more_morale_than_another_member_and_peace_restores_it() {
    let morale_without = |member| {
        let mut camp = Camp::new(4);
        camp.set_health(member, 0.0);
        let shaken = camp.state().morale();
        camp.run(11.0);
        assert_eq!(camp.state().morale(), 1.0);
        shaken
    };
    assert!((morale_without(0) - 0.5).abs() < 0.03);
    assert!((morale_without(2) - 0.75).abs() < 0.03);
}

#[test]
fn a_member_that_is_switched_off_gives_up_its_role_at_no_cost_to_morale() {
    let mut camp = Camp::new(3);
    camp.world.brains.schedule(camp.agents[0], None);
    camp.run(0.3);
    assert_eq!((camp.state().leader(), camp.state().morale()), (Some(camp.agents[2]), 1.0));
    assert_eq!(camp.state().null_if_freed().count(), 3);
}

#[test]
fn a_revived_member_gets_a_role_and_the_squad_can_be_defeated_again() {
    let mut camp = Camp::new(1);
    camp.set_health(0, 0.0);
    camp.run(2.0);
    assert_eq!((camp.signals("defeated"), camp.state().leader()), (1, None));
    camp.set_health(0, 50.0);
    assert_eq!(camp.state().leader(), Some(camp.agents[0]));
    camp.set_health(0, 0.0);
    assert_eq!(camp.signals("defeated"), 2);
}

#[test]
fn swapping_the_leader_for_a_recruit_within_one_turn_leaves_a_leader() {
    let mut camp = Camp::new(3);
    leave(&mut camp.world.systems.squads, &mut camp.world.brains, camp.agents[2]);
    camp.run(0.1);
    leave(&mut camp.world.systems.squads, &mut camp.world.brains, camp.agents[0]);
    join(&mut camp.world.systems.squads, &mut camp.world.brains, camp.squad, camp.agents[2]);
    camp.run(0.1);
    assert_eq!(camp.state().leader(), Some(camp.agents[2]));
}

#[test]
fn loaded_state_goes_on_as_the_saved_one_did() {
    let mut camp = Camp::new(4);
    camp.set_health(0, 0.0);
    let saved = camp.world.systems.squads.save_shared();
    camp.run(2.0);
    let first = camp.state().clone();
    camp.world.systems.squads.load_shared(saved);
    assert_ne!(*camp.state(), first);
    camp.run(2.0);
    assert_eq!(*camp.state(), first);
}

#[test]
fn the_first_member_takes_the_lead_back_when_it_returns() {
    let mut camp = Camp::new(3);
    camp.set_health(0, 0.0);
    assert_eq!(camp.state().leader(), Some(camp.agents[2]));
    camp.set_health(0, 100.0);
    let roles = camp.agents.iter().map(|&agent| camp.state().role_of(agent));
    assert!(roles.eq([Role::Leader, Role::Flank, Role::Suppress].map(Some)));
}
