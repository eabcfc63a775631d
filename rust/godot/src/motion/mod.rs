//! The engine's side of movement: reading and moving bodies, and asking for paths.
//!
//! None of the functions here may be called from inside `with_world`.

mod bake;
mod bodies;
mod body;
mod cells;
mod character;
mod collider;
mod engine_paths;
mod fast_bodies;
mod flat_probe;
mod flight_area;
mod level;
mod listener;
mod locomotion;
mod moving_levels;
mod navigation_agent;
mod obstacles;
mod on_grid;
mod polygons;
#[cfg(feature = "editor-docs")]
pub mod preview;
mod regions;
mod rigid;
mod saved;
mod side_view;
mod signals;
mod step;
mod warnings;
mod waypoints;

use godot::classes::{World2D, World3D};
use godot::prelude::*;
use slotmap::SecondaryMap;
use wits_core::base::ids::{AgentId, NodeId, SpaceId};
use wits_core::base::time::Time;
use wits_core::locomotion::{Action, Mode, Motion};
use wits_core::tasks::Systems;

use self::bodies::SpaceBodies;
use self::body::Body;
pub use self::body::Turning;
use self::collider::Prober;
pub use self::collider::measure;
pub use self::locomotion::{LocomotionChoice, WitsLocomotion};
pub use self::on_grid::GridChoice;
pub use self::saved::{
    SavedMovedBody, SavedSpace, catch_up, load_body, load_spaces, place_if_new, save_body, save_spaces, show_facing,
    start_from_here,
};
pub use self::signals::emit_next;
use self::step::Frame;
pub use self::warnings::warnings;
use crate::convert::id_of;
use crate::dimension::Twin;
use crate::grid::WitsGrid;
use crate::runtime::{Slot, with_world};
use crate::spaces;

#[derive(Default)]
struct State {
    spaces: SecondaryMap<SpaceId, SpaceBodies>,
    /// Made on first use, and taken out while bodies move.
    prober: Option<Prober>,
    later: Vec<(AgentId, Action)>,
}

static STATE: Slot<State> = Slot::new();

type EngineWorld = Twin<World3D, World2D>;

fn world_of(space: SpaceId) -> Option<EngineWorld> {
    spaces::world_of(space).map(Twin::Spatial).or_else(|| spaces::world_2d_of(space).map(Twin::Flat))
}

/// Runs `work` on the bodies of an agent's space, with its place among them, if it has a body.
fn with_body<R>(agent: AgentId, work: impl FnOnce(&mut SpaceBodies, usize, &mut Motion) -> R) -> Option<R> {
    STATE.with_borrow_mut(|state| {
        let (place, bodies) =
            state.spaces.values_mut().find_map(|bodies| Some((bodies.settings.get(agent)?.place, bodies)))?;
        Some(with_world(|world| work(bodies, place, &mut world.systems.motion)))
    })
}

/// Gives a brain's agent its body, which must be in the scene tree. Detach it before the body leaves.
pub fn attach(agent: AgentId, brain: NodeId, body: &Gd<Node>, (mode, turning): (Mode, Turning), seed: u64) {
    let Some(own) = Body::of(body, turning) else { return };
    let Some(space) = spaces::space_of(body) else { return };
    let Some(engine_world) = world_of(space) else { return };
    detach(agent);
    STATE.with_borrow_mut(|state| {
        with_world(|world| {
            let Some(entry) = state.spaces.entry(space) else { return };
            let bodies = entry.or_insert_with(|| SpaceBodies::new(&mut world.systems.motion, &engine_world));
            world.systems.motion.attach(agent, bodies.maps[0].id, mode, own.pose(), seed);
            bodies.add(agent, brain, own, mode);
        });
    });
}

pub fn detach(agent: AgentId) {
    with_body(agent, |bodies, _, motion| {
        bodies.remove(agent);
        motion.detach(agent);
    });
}

pub fn set_paused(agent: AgentId, paused: bool, is_inactive: bool, is_held: bool) {
    with_body(agent, |bodies, place, motion| {
        let moved = &mut bodies.moved_bodies[place];
        if paused && !moved.paused && !moved.is_manual && !moved.is_new {
            moved.body.halt();
        }
        (moved.paused, moved.is_inactive, moved.is_held, moved.was_placed) = (paused, is_inactive, is_held, false);
        motion.set_paused(agent, paused);
        bodies.wrap_or_hand_back(motion, place);
    });
}

pub fn set_mode(agent: AgentId, mode: Mode) {
    with_body(agent, |bodies, place, motion| {
        (bodies.moved_bodies[place].is_manual, bodies.moved_bodies[place].was_placed) = (mode == Mode::Manual, false);
        motion.set_mode(agent, mode);
        bodies.wrap_or_hand_back(motion, place);
    });
}

pub fn set_turning(agent: AgentId, turning: Turning) {
    with_body(agent, |bodies, place, motion| {
        bodies.moved_bodies[place].body.turning = turning;
        bodies.read_settings(motion, place);
    });
}

pub fn set_locomotion(agent: AgentId, choice: LocomotionChoice) {
    with_body(agent, |bodies, place, motion| {
        bodies.settings[agent].locomotion = choice;
        bodies.read_settings(motion, place);
    });
}

/// What has been found wrong with an agent's movement while it ran.
pub fn warnings_so_far(agent: AgentId) -> Vec<String> {
    with_body(agent, |bodies, _, _| bodies.settings[agent].warnings.clone()).unwrap_or_default()
}

/// `route` is a path, or a node whose children are the waypoints. It is read on the next frame.
pub fn set_route(agent: AgentId, route: Option<Gd<Node>>) {
    with_body(agent, |bodies, place, _| {
        bodies.settings[agent].route = route.as_ref().map_or(NodeId::NONE, id_of);
        (bodies.moved_bodies[place].route_is_new, bodies.has_news) = (true, true);
    });
}

/// With `None` the agent walks on the navigation mesh.
pub fn set_grid(agent: AgentId, grid: Option<GridChoice>) {
    with_body(agent, |bodies, place, motion| {
        bodies.settings[agent].grid = grid;
        bodies.read_settings(motion, place);
    });
}

/// Reads the body's place and settings now, for a think or an order that comes between two frames.
pub fn refresh(agent: AgentId) {
    with_body(agent, |bodies, place, motion| bodies.refresh(motion, place));
}

/// As [`refresh`], with its map and the other bodies on that, for an agent that is about to be advanced by itself.
pub fn prepare_to_advance(agent: AgentId) {
    with_body(agent, |bodies, place, motion| {
        bodies.catch_up(motion);
        bodies.refresh(motion, place);
        bodies.moved_bodies[place].is_new = false;
        for other in 0..bodies.moved_bodies.len() {
            bodies.look_at_body(motion, other);
        }
    });
}

/// The grid that an agent walks on. It may be called during a think.
pub fn grid_of(agent: AgentId) -> Option<Gd<WitsGrid>> {
    STATE.with_borrow(|state| {
        Some(state.spaces.values().find_map(|bodies| bodies.settings.get(agent))?.grid.as_ref()?.grid.clone())
    })
}

/// Reads where a body is, and which mesh it walks on.
pub fn refresh_place(agent: AgentId) {
    with_body(agent, |bodies, place, motion| bodies.refresh_place(motion, place));
}

/// Reads where the bodies are.
pub fn gather(space: SpaceId, delta: Time) {
    STATE.with_borrow_mut(|state| {
        if let Some(bodies) = state.spaces.get_mut(space) {
            with_world(|world| {
                bodies.follow_levels(world, delta.seconds() as f32);
                bodies.gather(&mut world.systems.motion, delta.seconds() as f32);
                bodies.watch_others(world, space, delta.seconds() as f32);
            });
        }
    });
}

/// Moves every body, and finds the paths that were asked for, within the budget.
///
/// With `only`, that agent alone moves.
pub fn act(space: SpaceId, delta: f32, only: Option<AgentId>) {
    let Some(engine_world) = world_of(space).filter(|_| delta > 0.0) else { return };
    let left_over = STATE.with_borrow_mut(|State { spaces, prober, later }| {
        let bodies = spaces.get_mut(space)?;
        let place = only.map_or(Some(None), |agent| bodies.settings.get(agent).map(|it| Some(it.place)))?;
        let mut prober = prober.take().unwrap_or_default();
        prober.start_frame(Some((space, &engine_world)));
        bodies.find_landmark(&mut prober.level);
        with_world(|world| {
            let (Systems { motion, senses, .. }, dimension) = (&mut *world.systems, bodies.dimension());
            // A task may have edited a grid since this frame began.
            for map in &mut bodies.maps {
                map.grid_source.iter_mut().for_each(|grid| grid.follow(&mut motion.maps[map.id], dimension));
            }
            let maps = std::mem::take(&mut bodies.map_ids);
            let frame = &mut Frame { bodies, senses, prober: &mut prober, later, only: place };
            match only {
                Some(agent) => motion.advance_alone(agent, delta, &mut world.budget, frame),
                None => motion.advance(&maps, delta, &mut world.budget, frame),
            }
            bodies.map_ids = maps;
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
    let moved = with_body(agent, |bodies, place, _| {
        (bodies.moved_bodies[place].body.clone(), bodies.moved_bodies[place].collider)
    });
    let Some((mut body, collider)) = moved else { return };
    let slid = match action {
        Action::Place(pose) => {
            body.place(pose);
            None
        }
        Action::Slide { velocity, forward, support } => {
            let slid = body.slide(velocity, forward, support, delta);
            slid.inspect(|slid| body.watch_fall(slid, prober, &collider))
        }
        _ => None,
    };
    with_body(agent, |bodies, place, motion| {
        bodies.moved_bodies[place].body = body;
        match slid {
            Some(slid) => motion.slid(agent, slid, delta),
            None if matches!(action, Action::Slide { .. }) => bodies.refresh(motion, place),
            None => {}
        }
    });
}

pub fn close_space(space: SpaceId) {
    if let Some(bodies) = STATE.with_borrow_mut(|state| state.spaces.remove(space)) {
        with_world(|world| bodies.maps.iter().for_each(|nav_map| world.systems.motion.close_map(nav_map.id)));
    }
}
