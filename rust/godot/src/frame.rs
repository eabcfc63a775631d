//! The engine's share of each step of a frame.

use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::time::Time;
use wits_core::decide::run::Host;
use wits_core::level_of_detail::View;
use wits_core::world::{Engine, World};

use crate::brain::{self, EngineHost};
use crate::sense::{self, EngineScene};
use crate::{debug, engine, events, exits, motion, physics, spaces, squad};

/// The implementation of core's `Engine`, which the scheduler passes to `World::step`.
#[derive(Default)]
pub struct Godot {
    host: EngineHost,
}

impl Godot {
    fn lend(&mut self, world: &mut World, mut work: impl FnMut()) {
        self.host.lend(&mut world.access(), &mut work);
    }
}

impl Engine for Godot {
    type Scene<'a> = EngineScene<'a>;

    fn host(&mut self) -> &mut dyn Host {
        &mut self.host
    }

    fn with_scene(&mut self, space: SpaceId, work: impl FnOnce(&mut EngineScene)) {
        sense::with_parts(space, work);
    }

    fn view_of(&self, body: NodeId) -> Option<View> {
        crate::camera::view_of(body)
    }

    fn is_paused(&self) -> bool {
        engine::root().is_none_or(|root| root.get_tree().is_paused())
    }

    fn gather(&mut self, world: &mut World, space: SpaceId, delta: Time) {
        self.lend(world, || {
            exits::finish_all();
            physics::forget_checks();
            brain::start_new();
            brain::poll_authority();
            motion::gather(space, delta);
        });
    }

    fn follow_detail(&mut self, world: &mut World) {
        self.lend(world, brain::follow_detail);
    }

    fn move_bodies(&mut self, world: &mut World, space: SpaceId, delta: Time) {
        self.lend(world, || motion::act(space, delta.seconds() as f32, None));
    }

    fn move_alone(&mut self, world: &mut World, agent: AgentId, delta: f32) {
        if let Some(space) = world.brains.agents.get(agent).and_then(|agent| agent.space) {
            self.lend(world, || {
                motion::act(space, delta, Some(agent));
                // A link is crossed only once the game has been asked about it.
                events::emit_signals();
            });
        }
    }

    fn signal(&mut self, world: &mut World, space: SpaceId, delta: Time) {
        self.lend(world, || {
            squad::report_warnings();
            events::emit_signals();
            brain::tasks::finish_abandoned();
            brain::end_waits();
            debug::end_frame(space, delta);
            physics::forget_checks();
        });
    }
}

pub fn close_space(space: SpaceId) {
    motion::close_space(space);
    physics::close_space(space);
    spaces::close(space);
}
