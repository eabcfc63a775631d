//! A brain's life cycle: creating its agent, starting, leaving the scene tree and being freed.
//!
//! A brain gets its agent when it first enters the tree or thinks, and keeps it until it is freed. It *starts* (takes
//! its seed, sensors and body) only on its next frame or when it is first used, since a scene's `_ready` comes after
//! its children entered, and may still set `Wits.seed`, place the body or add nodes.

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::random::{Random, derive_seed};
use wits_core::base::round_robin::Turn;
use wits_core::combat::{self};
use wits_core::decide::run::{self, Change};
use wits_core::{save, tactics};

use super::host::{self, EngineHost};
use super::tree::BehaviorTreeResource;
use super::{AIBrain, arrivals, groups, keys, saving, squads};
use crate::convert::{id_of, object_of};
use crate::direct::{self, Address};
use crate::runtime::{self, threads, view, with_world};
use crate::spatial::position_of;
use crate::{engine, events, exits, motion, report, sense, spaces, values};

/// Whether a brain is in the scene tree, and whether it has started there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Presence {
    #[default]
    Outside,
    /// In the tree, and waiting for its first frame or its first use.
    Arrived,
    /// It has its seed, its sensors and its body.
    Started,
}

/// A brain's way out of the scene tree. `reparent` takes a node out and puts it back in one frame and one place, and
/// nothing else tells it from a pool's `remove_child`.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    /// The engine's counts of physics and process frames.
    frame: [u64; 2],
    space: Option<SpaceId>,
    position: Option<Vec3>,
}

/// A body that comes back within this many meters is in the same place.
const SAME_PLACE: f32 = 0.5;

fn frame() -> [u64; 2] {
    [Engine::singleton().get_physics_frames(), Engine::singleton().get_process_frames()]
}

/// Aborts the agent's tasks, swaps its tree or removes it. May run scripts.
pub(super) fn change(agent: AgentId, change: Change) {
    runtime::drive(|world| run::change(&mut world.access(), &mut EngineHost::default(), agent, change));
}

/// Removes the agent from the world, with its bindings and combat state. May run scripts.
fn remove(brain: Address, agent: AgentId) {
    keys::unregister(brain, agent);
    host::set_bindings(agent, None);
    change(agent, Change::Remove);
    with_world(|world| combat::remove(&mut world.combat(), agent));
}

impl AIBrain {
    /// Its agent, started if the brain is in the scene tree. `None` in the editor, where nothing runs.
    pub fn agent(this: &Gd<Self>) -> Option<AgentId> {
        // Each bind costs a system call, so the usual case takes only one.
        let brain = this.bind();
        if brain.presence != Presence::Arrived && brain.own_seed.is_some() {
            return brain.agent;
        }
        drop(brain);
        if !threads::is_main_thread() {
            return Self::seeded_agent(this);
        }
        let mut held = this.clone();
        let mut brain = held.bind_mut();
        let agent = brain.make_agent().inspect(|&agent| brain.start(agent))?;
        let (left, body) = (if brain.presence == Presence::Started { brain.left.take() } else { None }, brain.body());
        drop(brain);
        if let Some(left) = left {
            let is_in_place = left.position.zip(position_of(body)).is_none_or(|it| it.0.distance(it.1) < SAME_PLACE);
            saving::resume_or_forget(agent, is_in_place);
        }
        Some(agent)
    }

    /// `agent` for other threads. They cannot start an agent, so this only gives it its seed and its profile.
    fn seeded_agent(this: &Gd<Self>) -> Option<AgentId> {
        let (agent, is_seeded) = (this.bind().agent, this.bind().own_seed.is_some());
        if agent.is_none() && !engine::is_editor() {
            let problem = "it has never been in the scene tree, so only the main thread can use it. Add it first.";
            report::error(report::node_name(this.upcast_ref()), problem);
        }
        if let Some(agent) = agent.filter(|_| !is_seeded) {
            this.clone().bind_mut().take_seed(agent);
            this.bind()._apply_profile();
        }
        agent
    }

    fn address(&self) -> Address {
        direct::instance_address(&self.base())
    }

    pub fn has_group(&self) -> bool {
        !self.group.is_empty()
    }

    /// Its agent, if the brain has started in the scene tree.
    pub(super) fn started(&self) -> Option<AgentId> {
        self.agent.filter(|_| self.presence == Presence::Started)
    }

    /// Its agent, created if need be. `None` in the editor. A new agent has no running task, so this runs no script.
    pub fn make_agent(&mut self) -> Option<AgentId> {
        if self.agent.is_some() || engine::is_editor() {
            return self.agent;
        }
        let (brain, program) = (id_of(&self.base()), self.behavior.as_ref().map(BehaviorTreeResource::program));
        let body = self.body();
        self.agent = Some(with_world(|world| {
            let agent = world.brains.add(brain, body, 0, Turn::new(self.think_rate, 0.0));
            if !self.group.is_empty() {
                groups::join(world, agent, &self.group.to_string());
            }
            let early = self.overrides.iter().map(|(key, value)| (key.clone(), values::to_value_for(body, value)));
            world.brains.agents[agent].board.early.extend(early);
            agent
        }));
        self.agent.inspect(|&agent| keys::register(self.address(), agent));
        self.follow_recording();
        self.bind_keys();
        self.agent.inspect(|&agent| change(agent, Change::Swap(program)))
    }

    /// Restarts the agent on `behavior`, which is compiled again if it was edited. May run scripts.
    pub(super) fn load_tree(this: &Gd<Self>) {
        let brain = this.bind();
        let Some(agent) = brain.agent else { return };
        if !threads::is_main_thread() {
            let brain = id_of(this);
            return threads::defer(move || object_of(brain).iter().for_each(Self::load_tree));
        }
        let program = brain.behavior.as_ref().map(BehaviorTreeResource::program);
        brain.bind_keys();
        drop(brain);
        change(agent, Change::Swap(program));
        events::emit_signals_if_idle();
    }

    pub(super) fn arrive(&mut self) {
        let body = self.base().get_parent();
        let Some(space) = spaces::space_of(body.as_deref().unwrap_or(&self.base())) else { return };
        let Some(agent) = self.make_agent() else { return };
        self.left.take_if(|left| (left.frame, left.space) != (frame(), Some(space)));
        with_world(|world| {
            let agent = &mut world.brains.agents[agent];
            if self.left.is_none() {
                agent.forget_departure();
            }
            (agent.space, agent.body) = (Some(space), body.as_ref().map_or(NodeId::NONE, id_of));
            agent.scene = body.as_ref().map_or(NodeId::NONE, groups::scene_of);
        });
        self.presence = Presence::Arrived;
        arrivals::start_later(id_of(&self.base()));
        squads::arrive(agent, body, self.has_group());
    }

    fn start(&mut self, agent: AgentId) {
        let body = self.base().get_parent();
        with_world(|world| world.brains.agents[agent].body = body.as_ref().map_or(NodeId::NONE, id_of));
        let seed = self.own_seed.unwrap_or_else(|| self.take_seed(agent));
        let Some(body) = body.filter(|_| self.presence == Presence::Arrived) else { return self.follow_profile(None) };
        self.presence = Presence::Started;
        self.mirrored_target = self.is_remote().unwrap_or_default().then_some(NodeId::NONE);
        sense::attach(agent, &body, derive_seed(seed, "senses"));
        motion::attach(agent, id_of(&self.base()), &body, (self.mode(), self.turning()), derive_seed(seed, "motion"));
        if self.locomotion.is_some() || self.area.is_some() {
            motion::set_locomotion(agent, self.locomotion_choice());
        }
        self.grid_choice().into_iter().for_each(|choice| motion::set_grid(agent, Some(choice)));
        if self.route.is_some() {
            motion::set_route(agent, object_of(self.route));
        }
        self.follow_profile(None);
        self.join_detail();
        self.sync_rates();
    }

    fn take_seed(&mut self, agent: AgentId) -> u64 {
        let id = || if self.id.is_empty() { report::node_name(&self.base()) } else { self.id.to_string() };
        let seed = if self.seed == 0 { derive_seed(view(|world| world.seed()), &id()) } else { self.seed as u64 };
        self.own_seed = Some(seed);
        if !threads::defers(self, |brain| brain.warn_of_automatic_name()) {
            self.warn_of_automatic_name();
        }
        view(|world| {
            *world.random(agent) = Random::new(seed);
            world.set_regular_turn(agent, Turn::new(self.think_rate, self.phase()));
        });
        seed
    }

    pub(super) fn reseed(&mut self) {
        if let (Some(agent), Some(_)) = (self.agent, self.own_seed) {
            self.take_seed(agent);
            self._apply_profile();
        }
    }

    /// The offset of its regular thinks within their period, from 0 to 1. It spreads agents over the frames.
    pub(super) fn phase(&self) -> f64 {
        Random::new(derive_seed(self.own_seed.unwrap_or_default(), "phase")).unit()
    }

    /// Sets whether and how often it senses, thinks and avoids.
    pub(super) fn sync_rates(&self) {
        self.hold(true);
    }

    /// Whether it has anything to do, in a frame or when it is advanced.
    pub fn is_on(&self) -> bool {
        self.started().is_some() && self.active && self.mirrored_target.is_none() && self.base().can_process()
    }

    /// As [`Self::sync_rates`]. Unless it `may_hold`, even a manual brain takes part in the frames.
    pub fn hold(&self, may_hold: bool) {
        let Some(agent) = self.started() else { return };
        if threads::defers(self, |brain| brain.sync_rates()) {
            return;
        }
        let (is_on, is_held) = (self.is_on(), may_hold && self.callback_mode == Self::CALLBACK_MANUAL);
        let runs = with_world(|world| world.set_pace(agent, self.think_rate, is_on, is_held));
        motion::set_paused(agent, !runs, !self.active, is_held);
    }

    pub fn follow_recording(&self) {
        let Some(agent) = self.agent else { return };
        if threads::defers(self, |brain| brain.follow_recording()) {
            return;
        }
        with_world(|world| {
            let trace = &mut world.brains.agents[agent].trace;
            *trace = self.record_reasons.then(|| trace.take().unwrap_or_default());
        });
    }

    /// Handles leaving the scene tree. Tasks are aborted first, so that they exit with their senses and body attached.
    pub(super) fn leave(this: &Gd<Self>) {
        let Some(agent) = this.bind().agent else { return };
        // One that leaves again before it has started is still as it was when it first left.
        if this.bind().left.is_none() {
            let (space, body) = with_world(|world| (world.brains.agents[agent].space, world.brains.agents[agent].body));
            let is_started = this.bind().presence == Presence::Started;
            this.clone().bind_mut().left =
                is_started.then(|| Departure { frame: frame(), space, position: position_of(body) });
            runtime::drive(|world| save::depart(world, &mut EngineHost::default(), agent));
        }
        Self::take_out(this, agent);
    }

    fn take_out(this: &Gd<Self>, agent: AgentId) {
        this.clone().bind_mut().presence = Presence::Outside;
        motion::detach(agent);
        let is_last = |&space: &_| with_world(|world| tactics::agent_left(&mut world.tactics(), agent, space));
        if let Some(space) = with_world(|world| world.leave_space(agent)).filter(is_last) {
            exits::once_out(this, move || with_world(|world| tactics::forget_level(&mut world.tactics(), space)));
        }
        events::emit_signals_if_idle();
    }

    /// Handles `PREDELETE`. The engine sends that before it takes the node out of the tree, so this detaches it too.
    pub(super) fn retire(&mut self) {
        let Some(agent) = self.agent else { return };
        let address = self.address();
        if !threads::is_main_thread() {
            self.agent = None;
            return threads::defer(move || remove(address, agent));
        }
        let is_inside = self.presence != Presence::Outside;
        self.unbound(|this| {
            change(agent, Change::Abort);
            if is_inside {
                Self::take_out(this, agent);
            }
        });
        self.agent = None;
        self.behavior = None;
        self.unbound(|_| remove(address, agent));
    }
}
