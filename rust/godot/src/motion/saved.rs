//! What the engine's side of movement remembers from frame to frame, as a saved game holds it.

use std::collections::HashMap;

use godot::classes::{
    PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wits_core::base::ids::{AgentId, NodeId, SpaceId};

use super::bodies::{MovedBody, SpaceBodies};
use super::body::SavedBody;
use super::fast_bodies::SavedFastBodies;
use super::obstacles::Person;
use super::{STATE, with_body};
use crate::dimension::Twin;
use crate::runtime::with_world;

/// For `#[serde(with)]`: the rows of the basis, then the origin.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Transform3D")]
pub(super) struct Rows(#[serde(getter = "rows_of")] [[f32; 3]; 4]);

fn rows_of(transform: &Transform3D) -> [[f32; 3]; 4] {
    let [x, y, z] = transform.basis.rows;
    [x, y, z, transform.origin].map(|row| row.to_array())
}

impl From<Rows> for Transform3D {
    fn from(Rows(rows): Rows) -> Self {
        let [x, y, z, origin] = rows.map(Vector3::from_array);
        Self::new(Basis::from_rows(x, y, z), origin)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavedMovedBody {
    body: SavedBody,
    is_new: bool,
    route_is_new: bool,
    was_placed: bool,
    was_moved: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SavedSpace {
    space: SpaceId,
    moved_bodies: Vec<AgentId>,
    frame: usize,
    people: Vec<NodeId>,
    had_crowd: bool,
    knew_its_own: bool,
    fast_bodies: SavedFastBodies,
}

pub fn save_body(agent: AgentId) -> Option<SavedMovedBody> {
    with_body(agent, |bodies, place, _| {
        let moved = &bodies.moved_bodies[place];
        SavedMovedBody {
            body: moved.body.save(),
            is_new: moved.is_new,
            route_is_new: moved.route_is_new,
            was_placed: moved.was_placed,
            was_moved: moved.was_moved,
        }
    })
}

/// Does the setting up that the next frame would: before a load, which it would undo, and for a script that asks between
/// two frames.
pub fn catch_up() {
    STATE.with_borrow_mut(|state| {
        with_world(|world| state.spaces.values_mut().for_each(|bodies| bodies.catch_up(&mut world.systems.motion)));
    });
}

/// Reads the first place of a body that has not had a frame yet.
pub fn place_if_new(agent: AgentId) {
    with_body(agent, |bodies, place, motion| bodies.moved_bodies[place].is_new.then(|| bodies.refresh(motion, place)));
}

/// For a load: takes the body as the game has put it. `has_post` says that its first place is about to be restored.
pub fn start_from_here(agent: AgentId, has_post: bool) {
    let body = with_body(agent, |bodies, place, motion| {
        bodies.refresh_place(motion, place);
        let moved = &mut bodies.moved_bodies[place];
        (moved.is_new, moved.was_placed, moved.was_moved) = (moved.is_new && !has_post, false, false);
        moved.body.node()
    });
    body.as_ref().and_then(Twin::of).into_iter().for_each(bring_collider);
}

/// Gives an upright body the facing that its agent was loaded with.
pub fn show_facing(agent: AgentId) {
    with_body(agent, |bodies, place, motion| {
        let body = &mut bodies.moved_bodies[place].body;
        motion.facing(agent).filter(|_| body.is_upright()).map(|facing| body.turn(facing))
    });
}

/// May run scripts.
pub fn load_body(agent: AgentId, saved: &SavedMovedBody) {
    let body = with_body(agent, |bodies, place, _| {
        bodies.has_news |= saved.is_new || saved.route_is_new;
        let moved = &mut bodies.moved_bodies[place];
        let is_there = moved.body.resume(&saved.body);
        (moved.is_new, moved.route_is_new) = (saved.is_new, saved.route_is_new);
        (moved.was_placed, moved.was_moved) = (saved.was_placed && is_there, saved.was_moved);
        (moved.body.clone(), is_there, moved.is_manual)
    });
    if let Some((mut body, is_there, is_manual)) = body {
        let node = body.node();
        if is_there {
            body.settle(&saved.body, is_manual);
        }
        if node.is_instance_valid() {
            Twin::of(&node).into_iter().for_each(bring_collider);
        }
    }
}

pub fn save_spaces() -> Vec<SavedSpace> {
    let saved = |(space, bodies): (SpaceId, &SpaceBodies)| SavedSpace {
        space,
        moved_bodies: bodies.moved_bodies.iter().map(|moved| moved.agent).collect(),
        frame: bodies.frame,
        people: bodies.people.iter().map(|person| person.node).collect(),
        had_crowd: bodies.had_crowd,
        knew_its_own: bodies.own.is_some(),
        fast_bodies: bodies.fast_bodies.save(),
    };
    STATE.with_borrow(|state| {
        state.spaces.iter().filter(|(_, bodies)| !bodies.moved_bodies.is_empty()).map(saved).collect()
    })
}

pub fn load_spaces(spaces: Vec<SavedSpace>) {
    STATE.with_borrow_mut(|state| {
        for saved in spaces {
            if let Some(bodies) = state.spaces.get_mut(saved.space) {
                bodies.resume(saved);
            }
        }
    });
}

impl SpaceBodies {
    fn resume(&mut self, saved: SavedSpace) {
        if !self.moved_bodies.iter().map(|moved| moved.agent).eq(saved.moved_bodies.iter().copied()) {
            let ranks: HashMap<AgentId, usize> = saved.moved_bodies.into_iter().zip(0..).collect();
            self.moved_bodies.sort_by_key(|moved| ranks.get(&moved.agent).copied().unwrap_or(usize::MAX));
            self.moved_bodies.iter().enumerate().for_each(|(place, moved)| self.settings[moved.agent].place = place);
        }
        (self.frame, self.had_crowd) = (saved.frame % (usize::MAX / 2), saved.had_crowd);
        self.people = saved.people.into_iter().map(Person::of).collect();
        self.own = saved
            .knew_its_own
            .then(|| self.own.take().unwrap_or_else(|| Self::own_of(&self.moved_bodies, &self.settings)));
        self.has_characters = self.moved_bodies.iter().any(MovedBody::minds_fast_bodies);
        self.maps.iter_mut().for_each(|nav_map| nav_map.obstacles.resume());
        self.fast_bodies.resume(saved.fast_bodies);
        let others = self.fast_bodies.bodies().chain(self.people.iter().map(|person| person.node));
        others.filter_map(Twin::with_id).for_each(bring_collider);
    }
}

/// A kinematic body that the game has just put back would collide in its old place until the next physics step.
pub(super) fn bring_collider(body: Twin<PhysicsBody3D, PhysicsBody2D>) {
    macro_rules! bring {
        ($body:ident, $server:ident, $enums:ident) => {{
            use $enums::{BodyMode, BodyState};
            let (mut server, rid) = ($server::singleton(), $body.get_rid());
            if !$body.is_inside_tree() || server.body_get_mode(rid) != BodyMode::KINEMATIC {
                return;
            }
            let place = $body.get_global_transform();
            if place.is_finite() && server.body_get_state(rid, BodyState::TRANSFORM) != place.to_variant() {
                server.body_set_mode(rid, BodyMode::STATIC);
                server.body_set_state(rid, BodyState::TRANSFORM, &place.to_variant());
                server.body_set_mode(rid, BodyMode::KINEMATIC);
            }
        }};
    }
    match body {
        Twin::Spatial(body) => bring!(body, PhysicsServer3D, physics_server_3d),
        Twin::Flat(body) => bring!(body, PhysicsServer2D, physics_server_2d),
    }
}
