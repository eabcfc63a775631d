//! What the editor says about a body that is set up wrongly.

use godot::builtin::math::ApproxEq;
use godot::classes::{Area3D, GridMap, TileMapLayer};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::locomotion::{Abilities, Kind, Mode};

use super::character::Character;
use super::collider::{Bounds, Solid};
use super::navigation_agent::{AgentNode, unused_properties};
use super::polygons::{Baked, RegionNode, Server, Source};
use super::rigid::{FULL_LOCK, Rigid, Wheels};
use super::{GridChoice, LocomotionChoice, bake, flight_area};
use crate::convert::object_of;
use crate::dimension::{Dimension, Placement, Twin, either};
use crate::engine;
use crate::spatial::SpatialNode;

/// Meters by which a collider may be wider than the bake without a word.
const RADIUS_SLACK: f32 = 0.01;
/// The same in degrees, for its slopes.
const SLOPE_SLACK: f32 = 0.5;
/// An automatic body climbs slopes of this many degrees, whatever its own limit is.
const STEEPEST_GLIDE: f32 = 60.0;

/// Each says what is wrong and how to mend it.
pub fn warnings(body: &Gd<Node>, mode: Mode, choice: &LocomotionChoice, grid: Option<&GridChoice>) -> Vec<String> {
    let mut found = Vec::new();
    let Some(dimension) = SpatialNode::of(body).filter(|_| body.is_inside_tree()).map(|it| it.dimension()) else {
        return found;
    };
    let (name, d) = (body.get_name(), dimension.suffix());
    if mode == Mode::Slide && Character::of(body).is_none() {
        found.push(format!("Only a CharacterBody{d} can slide. Make {name} one, or set Movement to Auto."));
    }
    let abilities = choice.abilities(body);
    check_locomotion(body, dimension, choice, &abilities, &mut found);
    let navigation_agent = AgentNode::children_of(body).next();
    if navigation_agent.as_ref().is_some_and(|navigation_agent| navigation_agent.dimension() != dimension) {
        found.push(format!("{name} is {d}, so its navigation agent is ignored. Make that a NavigationAgent{d}."));
    }
    let avoids = navigation_agent.as_ref().is_some_and(|navigation_agent| {
        either!(navigation_agent, |navigation_agent| navigation_agent.get_avoidance_enabled())
    });
    if avoids && body.get_children().iter_shared().any(|child| child.is_class(&format!("NavigationObstacle{d}"))) {
        found.push(format!(
            "{name} would try to avoid its own NavigationObstacle{d}. Remove that: others avoid the agent."
        ));
    }
    if mode != Mode::Manual {
        found.extend(navigation_agent.iter().flat_map(unused_properties));
        if let Some(Character::Spatial(character)) = Character::of(body)
            && !character.get_up_direction().approx_eq(&Vector3::UP)
        {
            found.push(format!(
                "A brain walks with +Y up, whatever {name}'s Up Direction is. Reset that, or set Movement to Manual."
            ));
        }
    }
    if grid.is_none() && matches!(abilities.kind, Kind::Walk | Kind::Drive) {
        check_level(body, dimension, navigation_agent.as_ref(), (mode, &abilities), &mut found);
    }
    found
}

fn check_locomotion(
    body: &Gd<Node>,
    dimension: Dimension,
    choice: &LocomotionChoice,
    abilities: &Abilities,
    found: &mut Vec<String>,
) {
    let (name, kind) = (body.get_name(), abilities.kind);
    let bounds = Solid::of(body).as_ref().and_then(Bounds::of);
    if abilities.jumps() && dimension == Dimension::Flat {
        found.push(
            "A 2D walker is seen from above, and cannot jump. For a side view, set the locomotion's Kind to Platform. Otherwise set its jump and drop limits to 0.".into(),
        );
    }
    if choice.is_for_platforms() && dimension == Dimension::Spatial {
        found.push(format!(
            "Platform is for 2D, so {name} walks on the navigation mesh. Set the locomotion's Kind to Walk."
        ));
    }
    let layers = Solid::of(body).map(|it| either!(it, |it| it.get_collision_mask())).filter(|&mask| mask != 0);
    if kind == Kind::Platform
        && layers.zip(crate::physics::wall_layers(body)).is_some_and(|(mask, walls)| mask & walls == 0)
    {
        found.push(format!(
            "No collider of the level is on {name}'s Collision Mask, so it will fall. Tick the ground's layer there."
        ));
    }
    if kind != Kind::Fly && Character::of(body).is_some_and(|it| it.flies()) {
        found.push(format!("{name} floats, so it never finds a floor. Set its Motion Mode to Grounded, or the locomotion's Kind to Fly."));
    }
    if let Some(lift) = bounds.map(|it| -it.bottom).filter(|&lift| {
        kind == Kind::Fly
            && dimension == Dimension::Spatial
            && 0.0 < abilities.hover_height
            && abilities.hover_height < lift
    }) {
        found.push(format!(
            "{name}'s collider reaches {lift:.2} m under its origin, so it cannot hover lower. Raise Hover Height."
        ));
    }
    if kind == Kind::Drive && abilities.turn_radius == 0.0 {
        found.push("A vehicle cannot turn on the spot. Raise Turn Radius, or set Kind to Walk and give the profile a low Turn Rate.".into());
    }
    if Rigid::unless_frozen(body).is_some() && bounds.is_none() {
        found.push(format!(
            "{name} is a rigid body with no collider, so nothing holds it up. Give it a CollisionShape{}.",
            dimension.suffix()
        ));
    }
    if let Some(wheels) = Wheels::of(body) {
        let tightest = wheels.base.abs() / FULL_LOCK.tan();
        found.extend(if kind != Kind::Drive {
            Some(format!("{name} has wheels. Set the locomotion's Kind to Drive."))
        } else if wheels.driven == 0 || wheels.base == 0.0 {
            Some(format!("{name} cannot be driven. Turn on Use As Steering for its front wheels only, and Use As Traction for some."))
        } else {
            (abilities.turn_radius < tightest).then(|| format!("{name}'s wheels cannot turn tighter than {tightest:.1} m. Raise Turn Radius."))
        });
    }
    if let Some(area) = object_of::<Area3D>(choice.flight_area) {
        let area_name = area.get_name();
        found.extend(if kind != Kind::Fly || dimension == Dimension::Flat {
            Some("Only a 3D flyer keeps to a Flight Area. Clear that, or set the locomotion's Kind to Fly.".into())
        } else if area.clone().upcast::<Node>() == *body || body.is_ancestor_of(&area) {
            Some(format!("{area_name} moves with {name}, so it bounds nothing. Put the Flight Area in the level."))
        } else {
            flight_area::shapes(&area)
                .next()
                .is_none()
                .then(|| format!("The Flight Area {area_name} has no shape. Give it a CollisionShape3D."))
        });
    }
}

fn check_level(
    body: &Gd<Node>,
    dimension: Dimension,
    agent: Option<&AgentNode>,
    (mode, abilities): (Mode, &Abilities),
    found: &mut Vec<String>,
) {
    // A character's own scene has no level in it, and that is no mistake.
    let (scene, d) = (scene_of(body), dimension.suffix());
    let is_placed = scene != *body;
    // In a game, code may have added it to one.
    let game = || engine::root().filter(|_| !engine::is_editor()).map(Gd::upcast);
    let Some(level) = is_placed.then_some(scene).or_else(game) else { return };
    let regions = under(&level, &format!("NavigationRegion{d}")).filter_map(|node| RegionNode::of(&node));
    let layers = agent.map(|agent| either!(agent, |agent| agent.get_navigation_layers()));
    let own_map = agent.map(|agent| either!(agent, |agent| agent.get_navigation_map())).filter(|map| map.is_valid());
    let map = own_map.or_else(|| SpatialNode::of(body).and_then(world_map));
    let enabled =
        regions.filter(|region| either!(region, |it| it.is_enabled() && Some(it.get_navigation_map()) == map));
    let mut baked: Vec<_> = enabled.filter_map(|region| Some((region.baked()?, region))).collect();
    let tiles = under(&level, "TileMapLayer").filter(|_| dimension == Dimension::Flat).filter_map(tile_layers);
    let cells = under(&level, "GridMap").filter_map(grid_map_layers);
    let tiles =
        tiles.chain(cells).chain(map.map(|map| scripted_layers(dimension, map))).fold(0, |all, layers| all | layers);
    let (has_any, wanted) = (!baked.is_empty() || tiles != 0, layers.unwrap_or(1));
    baked.retain(|(_, region)| either!(region, |region| region.get_navigation_layers()) & wanted != 0);
    if is_placed && layers.is_some() && baked.is_empty() && tiles & wanted == 0 {
        found.push(if has_any {
            format!("No baked NavigationRegion{d} is on the NavigationAgent{d}'s layers. Give them a navigation layer in common.")
        } else {
            format!("This scene has no baked navigation mesh. Add a NavigationRegion{d} round the level, and bake it.")
        });
    }
    let brains = body.get_children().iter_shared().filter(|child| child.is_class("AIBrain")).collect::<Vec<_>>();
    let on_news: Vec<_> = brains.iter().map(|brain| brain.callable("update_configuration_warnings")).collect();
    let (name, bounds) = (body.get_name(), Solid::of(body).as_ref().and_then(Bounds::of));
    for (mesh, region) in baked {
        let region_name = region.node().get_name();
        if let (Twin::Spatial(region), Twin::Spatial(mesh)) = (&region, &mesh)
            && bake::is_stale(region, mesh, &on_news)
        {
            found.push(format!(
                "The mesh of {region_name} differs from a fresh bake of the level. Select it, and bake it again."
            ));
        }
        if let (Baked::Spatial(mesh), Some(Character::Spatial(character))) = (&mesh, Character::of(body))
            && mode != Mode::Glide
            && let (slope, limit) = (mesh.get_agent_max_slope(), character.get_floor_max_angle().to_degrees())
            && let limit = if mode == Mode::Auto { limit.max(STEEPEST_GLIDE) } else { limit }
            && slope > limit + SLOPE_SLACK
        {
            found.push(format!(
                "{region_name} was baked for slopes of {slope:.0}°, but {name} climbs only {limit:.0}°, so it will get \
                 stuck on them. Raise its Floor > Max Angle, or lower Agents > Max Slope and bake again."
            ));
        }
        if let Baked::Spatial(mesh) = &mesh
            && let climb = mesh.get_agent_max_climb()
            && abilities.step_height < climb.min(Abilities::WALKER.step_height) - RADIUS_SLACK
        {
            found.push(format!("{region_name} was baked for steps of {climb:.2} m, so {name} takes those whatever its Step Height is. Lower Agents > Max Climb and bake again."));
        }
        let scale = either!(&region, |region| region.get_global_transform().to_spatial()).basis.get_scale().abs();
        let baked_for = mesh.agent_radius() * scale.x.min(scale.z);
        // A 2D body that stays upright is as wide as it stands.
        let half_width = |it: Bounds| {
            if abilities.kind == Kind::Drive {
                it.half_size.x
            } else {
                it.standing.map_or(it.radius, |it| (it.centre.abs() + it.half_size).max_element() + it.radius)
            }
        };
        if let Some(radius) = bounds.map(half_width).filter(|&radius| radius > baked_for + RADIUS_SLACK) {
            let [radius, baked_for] = [radius, baked_for].map(|metres| metres / dimension.to_metres(1.0));
            let (unit, resource) = dimension.pick(("m", "NavigationMesh"), ("px", "NavigationPolygon"));
            found.push(format!(
                "The collider's radius is {radius:.2} {unit}, but {region_name} was baked for {baked_for:.2} {unit}, so \
                 {name} will snag on corners. Raise Agents > Radius in its {resource} and bake again, or narrow the \
                 collider. That radius is measured from the body's origin."
            ));
        }
    }
}

/// The root of the outermost scene that `node` is saved in.
fn scene_of(node: &Gd<Node>) -> Gd<Node> {
    std::iter::successors(Some(node.clone()), |node| node.get_owner()).last().unwrap_or_else(|| node.clone())
}

/// The level itself, whatever it is, and its nodes of that class.
fn under(level: &Gd<Node>, class: &str) -> impl Iterator<Item = Gd<Node>> + use<> {
    let below = level.find_children_ex("*").type_(class).owned(false).done();
    below.iter_shared().chain([level.clone()]).collect::<Vec<_>>().into_iter()
}

/// The navigation layers that a tile map's tiles can be on.
fn tile_layers(node: Gd<Node>) -> Option<u32> {
    let set = node.try_cast::<TileMapLayer>().ok().filter(|tiles| tiles.is_navigation_enabled())?.get_tile_set()?;
    Some((0..set.get_navigation_layers_count()).fold(0, |all, index| all | set.get_navigation_layer_layers(index)))
}

/// The navigation layers that a `GridMap`'s own navigation can be on.
fn grid_map_layers(node: Gd<Node>) -> Option<u32> {
    let library =
        node.try_cast::<GridMap>().ok().filter(|grid| grid.clone().is_baking_navigation())?.get_mesh_library()?;
    let items =
        library.get_item_list().to_vec().into_iter().filter(|&item| library.get_item_navigation_mesh(item).is_some());
    Some(items.fold(0, |all, item| all | library.get_item_navigation_layers(item)))
}

/// The navigation layers of the regions that scripts have made through the server.
fn scripted_layers(dimension: Dimension, map: Rid) -> u32 {
    let server = Server::singleton(dimension);
    either!(server, |server| {
        let is_scripted =
            |&region: &Rid| matches!(Source::of(NodeId(server.region_get_owner_id(region)), region), Source::Unknown);
        server
            .map_get_regions(map)
            .iter_shared()
            .filter(is_scripted)
            .fold(0, |all, it| all | server.region_get_navigation_layers(it))
    })
}

fn world_map(body: SpatialNode) -> Option<Rid> {
    match body {
        SpatialNode::Spatial(body) => Some(body.get_world_3d()?.get_navigation_map()),
        SpatialNode::Flat(body) => Some(body.get_world_2d()?.get_navigation_map()),
    }
}
