//! One frame of one space, stage after stage.

use super::World;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::time::Time;
use crate::decide::run::{self, Agent, Host};
use crate::level_of_detail::{self, View};
use crate::perception::Scene;
use crate::squad;
use crate::tactics::influence;
use crate::tasks::Systems;

/// The part of the frame's budget that may be used up when each stage ends.
const SENSES_SHARE: f32 = 0.4;
const BRAINS_SHARE: f32 = 0.7;
const PATHS_SHARE: f32 = 1.0;
/// One agent's own step is moved in frames of about this many seconds, and in no more than so many.
const SHORTEST_FRAME: f64 = 1e-6;
const LONGEST_FRAME: f64 = 0.02;
const MOST_FRAMES: f64 = 3000.0;

/// What a frame needs from the engine. A method that is given the world may run a game's code.
pub trait Engine {
    /// Without a clock the budget counts work, as it does in a deterministic game.
    const HAS_CLOCK: bool = true;
    type Scene<'a>: Scene;

    fn host(&mut self) -> &mut dyn Host;

    /// Runs `work` with the scene, which gives the transforms of sensors and targets, and raycasts.
    fn with_scene(&mut self, space: SpaceId, work: impl FnOnce(&mut Self::Scene<'_>));

    /// The view of the camera in `body`'s viewport, for level of detail.
    fn view_of(&self, body: NodeId) -> Option<View>;

    fn is_paused(&self) -> bool;

    /// Starts new agents, and reads where the game has put bodies.
    fn gather(&mut self, world: &mut World, space: SpaceId, delta: Time);

    /// Calls [`World::set_pace`] for the agents whose level of detail has changed.
    fn follow_detail(&mut self, world: &mut World);

    /// Steers, avoids and moves every body, and finds the paths that were asked for within the budget.
    fn move_bodies(&mut self, world: &mut World, space: SpaceId, delta: Time);

    /// Moves one agent's body for a frame of `delta` seconds.
    fn move_alone(&mut self, _world: &mut World, _agent: AgentId, _delta: f32) {}

    /// Emits what the systems have queued, and lets the recorder see the frame.
    fn signal(&mut self, world: &mut World, space: SpaceId, delta: Time);
}

impl World {
    /// Plays one frame of `space`. Under load, sensing, thinking and pathfinding are late but never lost.
    pub fn step<E: Engine>(&mut self, engine: &mut E, space: SpaceId, delta: Time) {
        engine.gather(self, space, delta);

        self.budget.start_frame(E::HAS_CLOCK);
        self.budget.allow_up_to(SENSES_SHARE);
        self.review_deaths();
        self.command_squads(engine, space, delta);
        engine.with_scene(space, |scene| self.systems.senses.run(space, delta, &mut self.budget, scene));
        self.review_detail(engine, space, delta);

        self.budget.allow_up_to(BRAINS_SHARE);
        self.wake_brains();
        run::think_due(&mut self.access(), engine.host(), space, delta);

        self.budget.allow_up_to(PATHS_SHARE);
        engine.move_bodies(self, space, delta);
        if self.systems.tactics.has_influence(space) && !engine.is_paused() {
            influence::update(&mut self.tactics(), space, delta);
        }

        engine.signal(self, space, delta);
    }

    /// Lets `delta` pass for one agent, now and outside the budget: it senses and thinks once, and moves for that long.
    pub fn step_alone(&mut self, engine: &mut impl Engine, agent: AgentId, delta: Time) {
        let Some(space) = self.brains.agents.get(agent).and_then(|agent| agent.space) else { return };
        let usec = std::mem::take(&mut self.budget.usec);
        self.review_deaths();
        engine.with_scene(space, |scene| self.systems.senses.advance_alone(agent, delta, &mut self.budget, scene));
        self.wake_brains();
        run::think(&mut self.access(), engine.host(), agent, delta);
        self.budget.usec = self.budget.usec.max(usec);
        let frames = (delta.seconds() / LONGEST_FRAME).ceil().clamp(1.0, MOST_FRAMES);
        for _ in 0..frames as u32 {
            engine.move_alone(self, agent, (delta.seconds() / frames).max(SHORTEST_FRAME) as f32);
            if self.systems.motion.is_at_rest(agent) {
                break;
            }
        }
    }

    fn review_deaths(&mut self) {
        self.systems.senses.review_deaths(|agent| self.brains.agents.get(agent).is_some_and(Agent::is_dead));
    }

    fn command_squads(&mut self, engine: &mut impl Engine, space: SpaceId, delta: Time) {
        let Systems { squads, senses, motion, .. } = &mut *self.systems;
        let context = &mut squad::Context { brains: &mut self.brains, senses, motion, budget: &mut self.budget };
        squad::run(squads, context, engine.host().physics(space), space, delta);
    }

    /// Reviews levels of detail. A deterministic game ignores the camera, which may differ between players and runs.
    fn review_detail(&mut self, engine: &mut impl Engine, space: SpaceId, delta: Time) {
        let Systems { detail, senses, motion, .. } = &mut *self.systems;
        let context = level_of_detail::Context { brains: &self.brains, senses, motion };
        let view_of = |body| if self.budget.deterministic { None } else { engine.view_of(body) };
        level_of_detail::review(detail, context, space, delta, view_of);
        if !detail.changed.is_empty() {
            engine.follow_detail(self);
        }
    }
}
