//! Telling the game what has become of journeys, through brains and their navigation agents.

use glam::Vec3;
use godot::classes::navigation_path_query_result_3d::PathSegmentType;
use godot::obj::EngineEnum;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::locomotion::Event;

use super::with_body;
use crate::convert::object_of;
use crate::dimension::Dimension;
use crate::runtime::with_world;
use crate::signals::{emit, is_awaited, name};

/// Emits the oldest queued signal, if there is one.
pub fn emit_next() -> bool {
    let Some((agent, event)) = with_world(|world| world.systems.motion.pop_event()) else { return false };
    let nodes = with_body(agent, |bodies, place, motion| {
        // The end of a leg is when it matters that waypoints have moved.
        if bodies.settings[agent].route.is_some() {
            bodies.read_route(motion, place);
        }
        let (dimension, settings) = (bodies.dimension(), &mut bodies.settings[agent]);
        if let Event::TooLow(Vec3 { x, y, z }) = event {
            settings.warn(format!(
                "The way at ({x:.0}, {y:.0}, {z:.0}) is too low for this body, and it found no other. Raise Agents > Height \
                 in the NavigationMesh and bake again, or make room there."
            ));
        }
        (settings.brain, settings.navigation_agent.as_ref().map_or(NodeId::NONE, |node| node.id()), dimension)
    });
    let Some((brain, wrapped, dimension)) = nodes else { return true };
    match event {
        Event::Arrived => {
            emit(brain, "arrived", &[]);
            ["target_reached", "navigation_finished"].into_iter().for_each(|signal| emit_if_awaited(wrapped, signal));
        }
        Event::Failed(failure) => {
            emit(brain, "move_failed", &[name(failure.name())]);
            emit_if_awaited(wrapped, "navigation_finished");
        }
        Event::PathChanged => emit_if_awaited(wrapped, "path_changed"),
        Event::WaypointReached(point) => {
            emit(wrapped, "waypoint_reached", &[details(dimension, point, None).to_variant()])
        }
        Event::TooLow(_) => {}
        Event::Jumped { from, to } => emit(brain, "jumped", &[dimension.vector(from), dimension.vector(to)]),
        Event::Landed => emit(brain, "landed", &[]),
        Event::LinkReached { link, from, to } => {
            let is_the_games = is_awaited(brain, "link_reached");
            if !is_the_games {
                with_world(|world| world.systems.motion.walk_link(agent));
            }
            if is_awaited(wrapped, "link_reached") {
                emit(wrapped, "link_reached", &[details(dimension, from, Some((link, to))).to_variant()]);
            }
            if is_the_games {
                emit(
                    brain,
                    "link_reached",
                    &[object_of::<Node>(link).to_variant(), dimension.vector(from), dimension.vector(to)],
                );
            }
        }
    }
    true
}

fn emit_if_awaited(node: NodeId, signal: &'static str) {
    if is_awaited(node, signal) {
        emit(node, signal, &[]);
    }
}

/// The dictionary that the engine's agents give with a waypoint, or with a link and its exit.
fn details(dimension: Dimension, point: Vec3, link: Option<(NodeId, Vec3)>) -> VarDictionary {
    let kind = if link.is_some() { PathSegmentType::LINK } else { PathSegmentType::REGION };
    let mut details = vdict! { "position" => &dimension.vector(point), "type" => kind.ord() };
    if let Some((link, exit)) = link {
        details.set("owner", &object_of::<Node>(link).to_variant());
        details.set("link_entry_position", &dimension.vector(point));
        details.set("link_exit_position", &dimension.vector(exit));
    }
    details
}
