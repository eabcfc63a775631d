//! Squads: agents that pool what they know, and act on one plan.
//!
//! A squad moves nobody. A few times a second it counts its members, shares their targets, picks a [`Tactic`] and gives
//! each member an [`Order`], which that member's own tree carries out or refuses.

mod formation;
mod members;
mod orders;
mod places;
mod plan;
mod roles;
mod saved;
mod snapshot;
#[cfg(test)]
mod tests;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use slotmap::{SecondaryMap, SlotMap};

pub use self::formation::Formation;
pub use self::orders::{Order, Role, Tactic};
use crate::base::budget::{Budget, Work};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::Physics;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::run::{Argument, Brains, Event, Signal};
use crate::locomotion::Motion;
use crate::perception::Senses;

slotmap::new_key_type! {
    /// The id of a [`Squad`].
    pub struct SquadId;
}

/// Seconds between a squad's turns.
const INTERVAL: f64 = 0.25;

/// A squad node's properties.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub formation: Formation,
    /// Meters between neighbors in the formation.
    pub spacing: f64,
    /// Seconds for which the squad holds and fires before it tries a grenade, a flank or an advance.
    pub patience: f64,
    /// Meters around the last known position or the noise that a search covers.
    pub search_radius: f64,
    /// The morale below which it retreats.
    pub retreat_below: f64,
    /// A member is dead while this key of its blackboard is 0 or less.
    pub health_key: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            formation: Formation::Wedge,
            spacing: 2.0,
            patience: 3.0,
            search_radius: 12.0,
            retreat_below: 0.3,
            health_key: "health".into(),
        }
    }
}

/// Every squad, and which one each agent is in.
#[derive(Default)]
pub struct Squads {
    squads: SlotMap<SquadId, Squad>,
    squad_of: SecondaryMap<AgentId, SquadId>,
    /// Warnings that have yet to be shown, each with its squad's node.
    pub warnings: Vec<(NodeId, String)>,
}

/// A group of agents with one plan.
#[derive(Default)]
pub struct Squad {
    /// The node that emits its signals.
    pub node: NodeId,
    /// The space in which it gets turns: that of the last member to arrive.
    space: Option<SpaceId>,
    /// A paused squad gives no new orders.
    pub paused: bool,
    pub settings: Settings,
    pub state: State,
    /// The last `health_key` that was checked against the members' trees, so that the warning comes once.
    checked_key: String,
}

/// A squad's running state. Its times are on the squad's own clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    now: Time,
    last_turn: Time,
    /// Something has happened that should not wait for the next regular turn.
    is_due: bool,
    members: Vec<Member>,
    /// The most living members since it last had no enemy and full morale. A death costs morale in proportion to this.
    full_strength: u32,
    /// How far its morale is below 1.
    shock: f32,
    threat: Option<Threat>,
    plan: plan::Plan,
    march: formation::March,
}

/// One agent of a squad, with its role and its order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    agent: AgentId,
    fitness: Fitness,
    /// `None` unless the member is [`Fitness::Fit`].
    role: Option<Role>,
    pub(crate) assignment: Assignment,
}

/// Whether a member can take orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Fitness {
    Fit,
    /// Its brain is paused or switched off.
    Resting,
    /// Dead, or outside the scene.
    Down,
}

/// A member's order, and how far it has got with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) order: Order,
    /// A serial number, which distinguishes this order from an earlier one of the same kind.
    pub(crate) number: u32,
    pub(crate) place: Option<Vec3>,
    /// For [`Order::Move`]: the speed of the formation slot, and the direction to face there.
    pub(crate) pace: f32,
    pub(crate) facing: Option<Vec3>,
    pub(crate) progress: OrderProgress,
}

/// How far a member has got with its order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum OrderProgress {
    #[default]
    Given,
    Underway,
    Ended,
}

/// The enemy that the plan is about, as the squad knows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Threat {
    node: NodeId,
    origin: Vec3,
    velocity: Vec3,
    /// Seconds since any member sensed it.
    age: f32,
    /// The position that it has stayed near, and since when.
    anchor: Vec3,
    anchored_at: Time,
}

impl Squads {
    pub fn add(&mut self, node: NodeId, settings: Settings, state: State) -> SquadId {
        self.squads.insert(Squad { node, settings, state, ..Squad::default() })
    }

    /// Moves the places in the orders of `agents` with their level. A squad's own go with its first member's.
    pub fn carry(&mut self, agents: &[AgentId], carried: &dyn Fn(Vec3) -> Vec3) {
        for &agent in agents {
            let Some(state) = self.squad_of.get(agent).and_then(|&id| self.squads.get_mut(id)).map(|it| &mut it.state)
            else {
                continue;
            };
            let is_first =
                state.members.iter().find(|it| it.fitness != Fitness::Down).is_some_and(|it| it.agent == agent);
            let own =
                state.members.iter_mut().filter(|it| it.agent == agent).filter_map(|it| it.assignment.place.as_mut());
            let threat = state.threat.iter_mut().flat_map(|threat| [&mut threat.origin, &mut threat.anchor]);
            let trail = state.march.trail.iter_mut().map(|footprint| &mut footprint.place);
            let shared = threat.chain(trail).chain(state.march.destination.iter_mut().map(|it| &mut it.place));
            own.chain(shared.filter(|_| is_first)).for_each(|place| *place = carried(*place));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.squads.is_empty()
    }

    pub fn get(&self, id: SquadId) -> Option<&Squad> {
        self.squads.get(id)
    }

    pub fn get_mut(&mut self, id: SquadId) -> Option<&mut Squad> {
        self.squads.get_mut(id)
    }

    pub fn id_of(&self, agent: AgentId) -> Option<SquadId> {
        self.squad_of.get(agent).copied()
    }

    #[inline]
    pub fn of(&self, agent: AgentId) -> Option<&State> {
        Some(&self.squads.get(self.id_of(agent)?)?.state)
    }

    #[inline]
    pub(crate) fn member(&self, agent: AgentId) -> Option<&Member> {
        self.of(agent)?.member(agent)
    }

    pub(crate) fn set_progress(&mut self, agent: AgentId, number: u32, progress: OrderProgress) {
        let Some(squad) = self.id_of(agent).and_then(|id| self.squads.get_mut(id)) else { return };
        let member = squad.state.members.iter_mut().find(|it| it.agent == agent && it.assignment.number == number);
        member.into_iter().for_each(|member| member.assignment.progress = progress);
    }
}

impl State {
    /// Every member, the dead too, in the order in which they joined.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.members.iter().map(|member| member.agent)
    }

    /// Those that are alive and in the scene, as of its last turn.
    pub fn null_if_freed(&self) -> impl Iterator<Item = AgentId> {
        self.members.iter().filter(|member| member.fitness != Fitness::Down).map(|member| member.agent)
    }

    pub fn leader(&self) -> Option<AgentId> {
        self.fit().find(|member| member.role == Some(Role::Leader)).map(|member| member.agent)
    }

    pub fn role_of(&self, agent: AgentId) -> Option<Role> {
        self.member(agent)?.role
    }

    pub fn order_of(&self, agent: AgentId) -> Order {
        self.member(agent).map_or(Order::None, |member| member.assignment.order)
    }

    pub fn tactic(&self) -> Tactic {
        self.plan.tactic
    }

    /// From 0 to 1.
    pub fn morale(&self) -> f32 {
        1.0 - self.shock
    }

    pub fn set_morale(&mut self, morale: f32) {
        self.shock = (1.0 - morale).clamp(0.0, 1.0);
    }

    /// Where to march, and how fast, whenever there is no fight. With `None` the leader follows its own tree.
    pub fn set_destination(&mut self, destination: Option<(Vec3, f32)>) {
        self.march.set_destination(destination);
        self.is_due = true;
    }

    fn member(&self, agent: AgentId) -> Option<&Member> {
        self.members.iter().find(|member| member.agent == agent)
    }

    pub(crate) fn fit(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().filter(|member| member.fitness == Fitness::Fit)
    }

    fn seconds_since(&self, moment: Time) -> f32 {
        (self.now - moment).seconds() as f32
    }
}

/// Makes the agent a member, and takes it out of any other squad. Call it again when a member enters a space.
pub fn join(squads: &mut Squads, brains: &mut Brains, id: SquadId, agent: AgentId) {
    if !squads.squads.contains_key(id) || !brains.agents.contains_key(agent) {
        return;
    }
    let space = brains.agents[agent].space;
    if squads.id_of(agent) != Some(id) {
        leave(squads, brains, agent);
        squads.squad_of.insert(agent, id);
        let fitness = if space.is_some() { Fitness::Resting } else { Fitness::Down };
        squads.squads[id].state.members.push(Member { agent, fitness, role: None, assignment: Assignment::default() });
    }
    let squad = &mut squads.squads[id];
    (squad.space, squad.state.is_due) = (space.or(squad.space), true);
}

/// Takes the agent out of its squad, at no cost to morale.
pub fn leave(squads: &mut Squads, brains: &mut Brains, agent: AgentId) {
    let Some(id) = squads.squad_of.remove(agent) else { return };
    if let Some(squad) = squads.squads.get_mut(id) {
        squad.state.members.retain(|member| member.agent != agent);
        squad.state.is_due = true;
    }
    brains.wake_in(agent, Time::ZERO);
}

/// Removes a squad. Its members continue as single agents.
pub fn disband(squads: &mut Squads, brains: &mut Brains, id: SquadId) {
    let Some(squad) = squads.squads.remove(id) else { return };
    squad.state.agents().for_each(|agent| leave(squads, brains, agent));
}

/// Gives the squads of `space` their turns. They cost too little to wait for the budget, but are charged to it.
pub fn run(squads: &mut Squads, context: &mut Context, physics: &mut dyn Physics, space: SpaceId, delta: Time) {
    for squad in squads.squads.values_mut().filter(|squad| squad.space == Some(space) && !squad.paused) {
        squad.check_health_key(context.brains, &mut squads.warnings);
        let Squad { node, settings, state, .. } = squad;
        state.now += delta;
        if std::mem::take(&mut state.is_due) || state.now.reached(state.last_turn + Time::from_seconds(INTERVAL)) {
            context.budget.charge(Work::Other(state.members.len() as u32));
            let Context { brains, senses, motion, budget } = context;
            Turn { context: Context { brains, senses, motion, budget }, physics, node: *node, settings, state }.take();
        }
    }
}

/// What a squad's turn reads and acts on.
pub struct Context<'a> {
    pub brains: &'a mut Brains,
    pub senses: &'a mut Senses,
    pub motion: &'a Motion,
    pub budget: &'a mut Budget,
}

/// One squad's update.
struct Turn<'a> {
    context: Context<'a>,
    physics: &'a mut dyn Physics,
    node: NodeId,
    settings: &'a Settings,
    state: &'a mut State,
}

impl Turn<'_> {
    fn take(&mut self) {
        let seconds = self.state.seconds_since(self.state.last_turn);
        self.state.last_turn = self.state.now;
        self.update_members();
        self.share_targets();
        self.watch_threat();
        self.recover(seconds);
        self.plan();
    }

    /// Tells the member at `index` of a new order.
    fn give(&mut self, index: usize, order: Order, place: Option<Vec3>) {
        let member = &mut self.state.members[index];
        member.assignment =
            Assignment { order, number: member.assignment.number.wrapping_add(1), place, ..Assignment::default() };
        let event = Event { name: orders::order_event(), data: Value::Text(order.word()) };
        // Drops the event of an earlier order, or these would pile up in a brain that is not thinking.
        self.context.brains.agents[member.agent].events.retain(|waiting| waiting.name != event.name);
        self.context.brains.send_event(member.agent, event);
    }

    /// As [`Turn::give`], but a member that has this order already just gets the new place.
    fn keep(&mut self, index: usize, order: Order, place: Option<Vec3>) {
        match &mut self.state.members[index].assignment {
            assignment if assignment.order == order => assignment.place = place,
            _ => self.give(index, order, place),
        }
    }

    fn is_fit(&self, index: usize) -> bool {
        self.state.members[index].fitness == Fitness::Fit
    }

    fn position(&self, agent: AgentId) -> Option<Vec3> {
        position(self.context.motion, self.context.senses, agent)
    }

    fn emit<const COUNT: usize>(&mut self, name: &'static str, arguments: [Argument; COUNT]) {
        self.context.brains.signals.push_back(Signal::new(self.node, name, arguments));
    }
}

fn position(motion: &Motion, senses: &Senses, agent: AgentId) -> Option<Vec3> {
    motion.pose(agent).map(|pose| pose.position).or_else(|| senses.eyes_of(agent))
}

/// The mean of the members' positions.
pub(crate) fn centre<'a>(motion: &Motion, senses: &Senses, members: impl Iterator<Item = &'a Member>) -> Option<Vec3> {
    let places = members.filter_map(|member| position(motion, senses, member.agent));
    let (sum, count) = places.fold((Vec3::ZERO, 0.0), |(sum, count), place| (sum + place, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub(crate) fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}
