//! The engine's side of movement: reading and moving bodies, and asking for paths.
//!
//! None of the functions here may be called from inside `with_world`.

mod bake;
mod body;
mod character;
mod collider;
mod flat_probe;
mod guide;
mod obstacles;
mod on_grid;
mod paths;
mod polygons;
mod regions;
mod route;
mod saved;
mod stage;
mod traffic;
mod warnings;

use glam::Vec3;
use godot::classes::{World2D, World3D};
use godot::prelude::*;
use slotmap::SecondaryMap;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::time::Time;
use wits_core::locomotion::{Action, Event, Mode, Motion};

use self::body::{Body, Slide};
use self::collider::Prober;
pub use self::on_grid::GridChoice;
use self::paths::Worker;
pub use self::saved::{
    SavedActor, SavedStage, catch_up, load_actor, load_stages, place_if_new, save_actor, save_stages, start_from_here,
};
use self::stage::Stage;
pub use self::warnings::warnings;
use crate::convert::{id_of, object_of};
use crate::dimension::Twin;
use crate::runtime::{Slot, with_world};
use crate::{signals, spaces};

#[derive(Default)]
struct State {
    stages: SecondaryMap<SpaceId, Stage>,
    /// Made on first use, and taken out while bodies move.
    prober: Option<Prober>,
    worker: Option<Worker>,
    later: Vec<(AgentId, Action)>,
}

static STATE: Slot<State> = Slot::new();

type EngineWorld = Twin<World3D, World2D>;

fn world_of(space: SpaceId) -> Option<EngineWorld> {
    spaces::world_of(space).map(Twin::Spatial).or_else(|| spaces::world_2d_of(space).map(Twin::Flat))
}

/// Runs `work` on an agent's stage, with its place there, if it has a body.
fn with_actor<R>(agent: AgentId, work: impl FnOnce(&mut Stage, usize, &mut Motion) -> R) -> Option<R> {
    STATE.with_borrow_mut(|state| {
        let (place, stage) =
            state.stages.values_mut().find_map(|stage| Some((stage.details.get(agent)?.place, stage)))?;
        Some(with_world(|world| work(stage, place, &mut world.systems.motion)))
    })
}

/// Gives a brain's agent its body, which must be in the scene tree. Detach it before the body leaves.
pub fn attach(agent: AgentId, brain: NodeId, body: &Gd<Node>, mode: Mode, seed: u64) {
    let Some(own) = Body::of(body) else { return };
    let Some(space) = spaces::space_of(body) else { return };
    let Some(engine_world) = world_of(space) else { return };
    detach(agent);
    STATE.with_borrow_mut(|state| {
        with_world(|world| {
            let Some(entry) = state.stages.entry(space) else { return };
            let stage = entry.or_insert_with(|| Stage::new(&mut world.systems.motion, &engine_world));
            world.systems.motion.attach(agent, stage.atlases[0].id, mode, own.pose(), seed);
            stage.add(agent, brain, own, mode);
        });
    });
}

pub fn detach(agent: AgentId) {
    with_actor(agent, |stage, _, motion| {
        stage.remove(agent);
        motion.detach(agent);
    });
}

pub fn set_paused(agent: AgentId, paused: bool) {
    with_actor(agent, |stage, place, motion| {
        let actor = &mut stage.actors[place];
        if paused && !actor.paused && !actor.is_manual && !actor.is_new {
            actor.body.set_velocity(Vec3::ZERO);
        }
        (actor.paused, actor.was_placed) = (paused, false);
        motion.set_paused(agent, paused);
    });
}

pub fn set_mode(agent: AgentId, mode: Mode) {
    with_actor(agent, |stage, place, motion| {
        (stage.actors[place].is_manual, stage.actors[place].was_placed) = (mode == Mode::Manual, false);
        motion.set_mode(agent, mode);
    });
}

/// `route` is a path, or a node whose children are the waypoints. It is read on the next frame.
pub fn set_route(agent: AgentId, route: Option<Gd<Node>>) {
    with_actor(agent, |stage, place, _| {
        stage.details[agent].route = route.as_ref().map_or(NodeId::NONE, id_of);
        (stage.actors[place].route_is_new, stage.has_news) = (true, true);
    });
}

/// With `None` the agent walks on the navigation mesh.
pub fn set_grid(agent: AgentId, grid: Option<GridChoice>) {
    with_actor(agent, |stage, place, motion| {
        stage.details[agent].grid = grid;
        stage.read_settings(motion, place);
    });
}

/// Reads the body's place and settings now, for a think or an order that comes between two frames.
pub fn refresh(agent: AgentId) {
    with_actor(agent, |stage, place, motion| stage.refresh(motion, place));
}

/// Reads where a body is, and which mesh it walks on.
pub fn refresh_place(agent: AgentId) {
    with_actor(agent, |stage, place, motion| stage.refresh_place(motion, place));
}

/// Reads where the bodies are.
pub fn gather(space: SpaceId, delta: Time) {
    STATE.with_borrow_mut(|state| {
        if let Some(stage) = state.stages.get_mut(space) {
            with_world(|world| {
                stage.gather(&mut world.systems.motion, delta.seconds() as f32);
                stage.watch_others(world, space, delta.seconds() as f32);
            });
        }
    });
}

/// Moves every body, and finds the paths that were asked for, within the budget.
pub fn act(space: SpaceId, delta: Time) {
    let delta = delta.seconds() as f32;
    let Some(engine_world) = world_of(space).filter(|_| delta > 0.0) else { return };
    let left_over = STATE.with_borrow_mut(|State { stages, prober, worker, later }| {
        let stage = stages.get_mut(space)?;
        let mut prober = prober.take().unwrap_or_default();
        prober.start_frame(Some((space, &engine_world)));
        with_world(|world| {
            stage.step(&mut world.systems.motion, &mut prober, delta, later);
            stage.find_paths(world, &engine_world, worker);
        });
        Some((prober, std::mem::take(later)))
    });
    let Some((mut prober, mut later)) = left_over else { return };
    for (agent, action) in later.drain(..) {
        carry_out(agent, action, delta, &mut prober);
    }
    prober.start_frame(None);
    STATE.with_borrow_mut(|state| (state.prober, state.later) = (Some(prober), later));
}

/// Moves a body with nothing borrowed, since its script may be told.
fn carry_out(agent: AgentId, action: Action, delta: f32, prober: &mut Prober) {
    let actor = with_actor(agent, |stage, place, _| (stage.actors[place].body.clone(), stage.actors[place].collider));
    let Some((mut body, collider)) = actor else { return };
    let slid = match action {
        Action::Leave => None,
        Action::Place(pose) => {
            body.place(pose);
            None
        }
        Action::Slide { velocity, forward, support } => {
            let slid = body.slide(Slide { velocity, forward, support, collider, delta }, &mut prober.of(&collider));
            slid.inspect(|slid| body.watch_fall(slid, &mut prober.of(&collider)))
        }
    };
    with_actor(agent, |stage, place, motion| {
        stage.actors[place].body = body;
        match slid {
            Some(slid) => motion.slid(agent, slid, delta),
            None if matches!(action, Action::Slide { .. }) => stage.refresh(motion, place),
            None => {}
        }
    });
}

/// Emits the oldest queued signal, if there is one.
pub fn emit_next() -> bool {
    let Some((agent, event)) = with_world(|world| world.systems.motion.pop_event()) else { return false };
    let brain = with_actor(agent, |stage, place, motion| {
        // The end of a leg is when it matters that waypoints have moved.
        if stage.details[agent].route.is_some() {
            stage.read_route(motion, place);
        }
        Some((object_of::<Node>(stage.details[agent].brain)?, stage.dimension()))
    });
    let Some((brain, dimension)) = brain.flatten() else { return true };
    match event {
        Event::Arrived => signals::emit(id_of(&brain), "arrived", &[]),
        Event::Failed(failure) => signals::emit(id_of(&brain), "move_failed", &[signals::name(failure.name())]),
        Event::LinkReached { link, from, to } if brain.has_connections("link_reached") => {
            let arguments = [object_of::<Node>(link).to_variant(), dimension.vector(from), dimension.vector(to)];
            signals::emit(id_of(&brain), "link_reached", &arguments);
        }
        Event::LinkReached { .. } => with_world(|world| world.systems.motion.walk_link(agent)),
    }
    true
}

pub fn close_space(space: SpaceId) {
    if let Some(stage) = STATE.with_borrow_mut(|state| state.stages.remove(space)) {
        with_world(|world| stage.atlases.iter().for_each(|atlas| world.systems.motion.close_map(atlas.id)));
    }
}
