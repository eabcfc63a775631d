//! What the editor says about a body that is set up wrongly.

use godot::classes::{
    CharacterBody3D, CollisionObject3D, NavigationAgent3D, NavigationMesh, NavigationRegion3D, RigidBody3D,
};
use godot::prelude::*;
use wits_core::motion::Mode;

use super::bake;
use super::collider::Bounds;

/// Metres by which a collider may be wider than the bake without a word.
const RADIUS_SLACK: f32 = 0.01;

/// Each says what is wrong and how to mend it.
pub fn warnings(body: &Gd<Node>, mode: Mode) -> Vec<String> {
    let mut found = Vec::new();
    if !body.is_class("Node3D") || !body.is_inside_tree() {
        return found;
    }
    let name = body.get_name();
    let bounds = body.clone().try_cast::<CollisionObject3D>().ok().as_ref().and_then(Bounds::of);
    let slides = body.clone().try_cast::<CharacterBody3D>().is_ok();
    if mode == Mode::Slide && !slides {
        found.push(format!("Only a CharacterBody3D can slide. Make {name} one, or set Movement to Auto."));
    }
    if mode != Mode::Manual && body.clone().try_cast::<RigidBody3D>().is_ok_and(|body| !body.is_freeze_enabled()) {
        found.push(format!(
            "Physics and this brain would both move {name}. Set Movement to Manual, and steer it by get_desired_velocity()."
        ));
    }
    let guide = body.get_children().iter_shared().find_map(|child| child.try_cast::<NavigationAgent3D>().ok());
    let avoids = guide.as_ref().is_some_and(|guide| guide.get_avoidance_enabled());
    if avoids && body.get_children().iter_shared().any(|child| child.is_class("NavigationObstacle3D")) {
        found.push(format!(
            "{name} would try to avoid its own NavigationObstacle3D. Remove that: others avoid the agent."
        ));
    }
    let layers = guide.as_ref().map_or(1, |guide| guide.get_navigation_layers());
    // A character's own scene has no level in it, and that is no mistake.
    let level = scene_of(body);
    if level == *body {
        return found;
    }
    let regions = regions_under(&level);
    let usable = regions.iter().filter(|region| region.get_navigation_layers() & layers != 0);
    let baked: Vec<_> = usable.filter_map(|region| Some((region, mesh_of(region)?))).collect();
    if guide.is_some() && baked.is_empty() {
        found.push(if regions.iter().any(|region| mesh_of(region).is_some()) {
            "No baked NavigationRegion3D is on the NavigationAgent3D's layers. Give them a navigation layer in common."
        } else {
            "This scene has no baked navigation mesh. Add a NavigationRegion3D round the level, and bake it."
        }
        .into());
    }
    let brains = body.get_children().iter_shared().filter(|child| child.is_class("AIBrain")).collect::<Vec<_>>();
    let on_news: Vec<_> = brains.iter().map(|brain| brain.callable("update_configuration_warnings")).collect();
    for (region, mesh) in baked {
        let region_name = region.get_name();
        if bake::is_stale(region, &mesh, &on_news) {
            found.push(format!("The level has changed since {region_name} was baked. Select it, and bake it again."));
        }
        // The bake rounds its radius up to whole cells.
        let baked_for = (mesh.get_agent_radius() / mesh.get_cell_size()).ceil() * mesh.get_cell_size();
        if let Some(Bounds { radius, .. }) = bounds.filter(|bounds| bounds.radius > baked_for + RADIUS_SLACK) {
            found.push(format!(
                "The collider's radius is {radius:.2} m, but {region_name} was baked for {baked_for:.2} m, so {name} will \
                 snag on corners. Raise Agents > Radius in its NavigationMesh and bake again, or narrow the collider."
            ));
        }
    }
    found
}

/// The root of the outermost scene that `node` is saved in.
fn scene_of(node: &Gd<Node>) -> Gd<Node> {
    std::iter::successors(Some(node.clone()), |node| node.get_owner()).last().unwrap_or_else(|| node.clone())
}

fn regions_under(level: &Gd<Node>) -> Vec<Gd<NavigationRegion3D>> {
    let below = level.find_children_ex("*").type_("NavigationRegion3D").owned(false).done();
    let all = below.iter_shared().chain([level.clone()]);
    all.filter_map(|node| node.try_cast::<NavigationRegion3D>().ok()).filter(|region| region.is_enabled()).collect()
}

fn mesh_of(region: &Gd<NavigationRegion3D>) -> Option<Gd<NavigationMesh>> {
    region.get_navigation_mesh().filter(|mesh| mesh.get_polygon_count() > 0)
}
