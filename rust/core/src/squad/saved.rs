//! Converts squads to and from save records. The game sets up membership, so a saved squad is matched to a present one
//! by its members.

use super::formation::{Destination, Footprint, March};
use super::plan::Plan;
use super::{Assignment, Fitness, Member, Order, OrderProgress, Role, Squads, State, Tactic, Threat};
use crate::records::{self, Point, Real, Seconds, same_words};

same_words!(records::Fitness, Fitness: Fit, Resting, Down);
same_words!(records::OrderProgress, OrderProgress: Given, Underway, Ended);

impl Squads {
    pub fn record(&self) -> Vec<records::Squad> {
        self.squads.values().map(|squad| &squad.state).filter(|state| !state.members.is_empty()).map(record).collect()
    }

    pub fn restore(&mut self, saved: &[records::Squad]) {
        saved.iter().for_each(|saved| self.resume(restore(saved)));
    }

    /// Gives `state` to the squad that its members are in now. Members that have joined since start with no role.
    pub(super) fn resume(&mut self, mut state: State) {
        let Some(id) = state.agents().find_map(|agent| self.id_of(agent)) else { return };
        let Some(squad) = self.squads.get_mut(id) else { return };
        let mut unsaved = std::mem::take(&mut squad.state.members);
        state.members.retain(|saved| {
            let present = unsaved.iter().position(|member| member.agent == saved.agent);
            present.map(|index| unsaved.remove(index)).is_some()
        });
        state.members.extend(unsaved.into_iter().map(|member| Member { fitness: Fitness::Down, role: None, ..member }));
        state.shock = if state.shock > 0.0 { state.shock.min(1.0) } else { 0.0 };
        squad.state = state;
    }
}

fn record(state: &State) -> records::Squad {
    let member = |Member { agent, fitness, role, assignment }: &Member| records::Member {
        brain: *agent,
        fitness: (*fitness).into(),
        role: role.map_or("", Role::name).into(),
        order: assignment.order.name().into(),
        order_number: assignment.number,
        progress: assignment.progress.into(),
        place: assignment.place.map(Point),
        speed: Real(assignment.pace),
        facing: assignment.facing.map(Point),
    };
    let threat = |threat: Threat| records::Threat {
        node: threat.node,
        origin: Point(threat.origin),
        velocity: Point(threat.velocity),
        age: Real(threat.age),
        anchor: Point(threat.anchor),
        anchored_at: Seconds(threat.anchored_at),
    };
    let destination =
        |it: Destination| records::Destination { place: Point(it.place), speed: Real(it.speed), reached: it.reached };
    let footprint =
        |it: &Footprint| records::Footprint { place: Point(it.place), heading: Point(it.heading), narrow: it.narrow };
    let State { plan, march, .. } = state;
    records::Squad {
        clock: Seconds(state.now),
        last_turn: Seconds(state.last_turn),
        members: state.members.iter().map(member).collect(),
        full_strength: state.full_strength,
        roles_dealt: plan.roles_dealt,
        shock: Real(state.shock),
        threat: state.threat.map(threat),
        tactic: plan.tactic.name().into(),
        tactic_began: Seconds(plan.began),
        pushes: plan.pushes,
        advances: plan.bounds,
        throws: plan.throws,
        next_grenade: Seconds(plan.next_grenade),
        searched: Point(plan.searched),
        destination: march.destination.map(destination),
        trail_leader: march.leader.unwrap_or_default(),
        trail: march.trail.iter().map(footprint).collect(),
    }
}

fn restore(saved: &records::Squad) -> State {
    let member = |saved: &records::Member| Member {
        agent: saved.brain,
        fitness: saved.fitness.into(),
        role: Role::named(&saved.role),
        assignment: Assignment {
            order: Order::named(&saved.order).unwrap_or_default(),
            number: saved.order_number,
            place: saved.place.map(|place| place.0),
            pace: saved.speed.0,
            facing: saved.facing.map(|facing| facing.0),
            progress: saved.progress.into(),
        },
    };
    let threat = |saved: &records::Threat| Threat {
        node: saved.node,
        origin: saved.origin.0,
        velocity: saved.velocity.0,
        age: saved.age.0,
        anchor: saved.anchor.0,
        anchored_at: saved.anchored_at.0,
    };
    let destination =
        |it: &records::Destination| Destination { place: it.place.0, speed: it.speed.0, reached: it.reached };
    let footprint = |it: &records::Footprint| Footprint { place: it.place.0, heading: it.heading.0, narrow: it.narrow };
    State {
        now: saved.clock.0,
        last_turn: saved.last_turn.0,
        is_due: false,
        members: saved.members.iter().map(member).collect(),
        full_strength: saved.full_strength,
        shock: saved.shock.0,
        threat: saved.threat.as_ref().map(threat),
        plan: Plan {
            tactic: Tactic::named(&saved.tactic).unwrap_or_default(),
            began: saved.tactic_began.0,
            roles_dealt: saved.roles_dealt,
            pushes: saved.pushes,
            bounds: saved.advances,
            throws: saved.throws,
            next_grenade: saved.next_grenade.0,
            searched: saved.searched.0,
        },
        march: March {
            destination: saved.destination.as_ref().map(destination),
            trail: saved.trail.iter().map(footprint).collect(),
            leader: Some(saved.trail_leader),
        },
    }
}
