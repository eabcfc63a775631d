//! What the engine's side of movement remembers from frame to frame, as a saved game holds it.

use std::collections::HashMap;

use godot::classes::{
    PhysicsBody2D, PhysicsBody3D, PhysicsServer2D, PhysicsServer3D, physics_server_2d, physics_server_3d,
};
use godot::prelude::*;
use serde::{Deserialize, Serialize};
use wits_core::base::ids::{AgentId, NodeId, SpaceId};

use super::body::SavedBody;
use super::obstacles::Person;
use super::stage::Stage;
use super::traffic::SavedTraffic;
use super::{STATE, with_actor};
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
pub struct SavedActor {
    body: SavedBody,
    is_new: bool,
    route_is_new: bool,
    was_placed: bool,
    was_moved: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SavedStage {
    space: SpaceId,
    actors: Vec<AgentId>,
    frame: usize,
    people: Vec<NodeId>,
    had_crowd: bool,
    knew_its_own: bool,
    traffic: SavedTraffic,
}

pub fn save_actor(agent: AgentId) -> Option<SavedActor> {
    with_actor(agent, |stage, place, _| {
        let actor = &stage.actors[place];
        SavedActor {
            body: actor.body.save(),
            is_new: actor.is_new,
            route_is_new: actor.route_is_new,
            was_placed: actor.was_placed,
            was_moved: actor.was_moved,
        }
    })
}

/// Does the setting up that the next frame would: before a load, which it would undo, and for a script that asks between
/// two frames.
pub fn catch_up() {
    STATE.with_borrow_mut(|state| {
        with_world(|world| state.stages.values_mut().for_each(|stage| stage.catch_up(&mut world.systems.motion)));
    });
}

/// Reads the first place of a body that has not had a frame yet.
pub fn place_if_new(agent: AgentId) {
    with_actor(agent, |stage, place, motion| stage.actors[place].is_new.then(|| stage.refresh(motion, place)));
}

/// For a load: takes the body as the game has put it. `has_post` says that its first place is about to be restored.
pub fn start_from_here(agent: AgentId, has_post: bool) {
    let body = with_actor(agent, |stage, place, motion| {
        stage.refresh_place(motion, place);
        let actor = &mut stage.actors[place];
        (actor.is_new, actor.was_placed, actor.was_moved) = (actor.is_new && !has_post, false, false);
        actor.body.node()
    });
    body.as_ref().and_then(Twin::of).into_iter().for_each(bring_collider);
}

/// May run scripts.
pub fn load_actor(agent: AgentId, saved: &SavedActor) {
    let body = with_actor(agent, |stage, place, _| {
        stage.has_news |= saved.is_new || saved.route_is_new;
        let actor = &mut stage.actors[place];
        let is_there = actor.body.resume(&saved.body);
        (actor.is_new, actor.route_is_new) = (saved.is_new, saved.route_is_new);
        (actor.was_placed, actor.was_moved) = (saved.was_placed && is_there, saved.was_moved);
        (actor.body.clone(), is_there, actor.is_manual)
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

pub fn save_stages() -> Vec<SavedStage> {
    let saved = |(space, stage): (SpaceId, &Stage)| SavedStage {
        space,
        actors: stage.actors.iter().map(|actor| actor.agent).collect(),
        frame: stage.frame,
        people: stage.people.iter().map(|person| person.node).collect(),
        had_crowd: stage.had_crowd,
        knew_its_own: stage.own.is_some(),
        traffic: stage.traffic.save(),
    };
    STATE.with_borrow(|state| state.stages.iter().filter(|(_, stage)| !stage.actors.is_empty()).map(saved).collect())
}

pub fn load_stages(stages: Vec<SavedStage>) {
    STATE.with_borrow_mut(|state| {
        for saved in stages {
            if let Some(stage) = state.stages.get_mut(saved.space) {
                stage.resume(saved);
            }
        }
    });
}

impl Stage {
    fn resume(&mut self, saved: SavedStage) {
        if !self.actors.iter().map(|actor| actor.agent).eq(saved.actors.iter().copied()) {
            let ranks: HashMap<AgentId, usize> = saved.actors.into_iter().zip(0..).collect();
            self.actors.sort_by_key(|actor| ranks.get(&actor.agent).copied().unwrap_or(usize::MAX));
            self.actors.iter().enumerate().for_each(|(place, actor)| self.details[actor.agent].place = place);
        }
        (self.frame, self.had_crowd) = (saved.frame % (usize::MAX / 2), saved.had_crowd);
        self.people = saved.people.into_iter().map(Person::of).collect();
        self.own =
            saved.knew_its_own.then(|| self.own.take().unwrap_or_else(|| Self::own_of(&self.actors, &self.details)));
        self.has_characters = self.actors.iter().any(|actor| actor.collider.rides);
        self.atlases.iter_mut().for_each(|atlas| atlas.obstacles.resume());
        self.traffic.resume(saved.traffic);
        let others = self.traffic.bodies().chain(self.people.iter().map(|person| person.node));
        others.filter_map(Twin::with_id).for_each(bring_collider);
    }
}

/// A kinematic body that the game has just put back would collide in its old place until the next physics step.
fn bring_collider(body: Twin<PhysicsBody3D, PhysicsBody2D>) {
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
