//! What the editor draws for a brain's locomotion, worked out as the game would.

use glam::Vec3;
use godot::classes::NavigationRegion3D;
use godot::prelude::*;
use wits_core::locomotion::Kind;
use wits_core::navigation::air::{Confined, Octree};
use wits_core::navigation::arc::Arc;
use wits_core::navigation::level::Hull;
use wits_core::navigation::navmesh::{JumpFinder, Jumper, Mesh, on_ground};

use super::body::{Body, Turning};
use super::level::Colliders;
use super::navigation_agent::AgentNode;
use super::polygons::{RegionNode, Server, Source};
use super::{LocomotionChoice, flight_area};
use crate::convert::{object_of, to_godot};
use crate::dimension::{Dimension, Twin, either};
use crate::spatial::SpatialNode;

/// Meters round a flyer in which its air space is shown.
const AIR_REACH: f32 = 8.0;
/// An arc is drawn as this many lines.
const ARC_PIECES: u8 = 10;

/// All is in world space. `jumps` has an array of points for each arc, in the direction that it is jumped; `air` has an `AABB`
/// for each free cube; and `turn_radius` is 0 unless it drives, in which case `forward` is its front.
pub fn of(
    body: &Gd<Node3D>,
    choice: &LocomotionChoice,
    regions: &Array<Gd<NavigationRegion3D>>,
) -> Option<VarDictionary> {
    let node = body.clone().upcast::<Node>();
    let (abilities, mut own) = (choice.abilities(&node), Body::of(&node, Turning::Auto)?);
    let (info, _) = own.measure(&abilities);
    let (hull, mut colliders) = (Hull::cylinder(info.radius, info.height / 2.0), Colliders::default());
    colliders.space = body.get_world_3d()?.get_direct_space_state().map(Twin::Spatial);
    let level = colliders.on(info.level_mask());
    let layers =
        AgentNode::children_of(&node).next().map_or(1, |agent| either!(agent, |it| it.get_navigation_layers()));
    let (mut jumps, mut air) = (Array::<PackedVector3Array>::new(), Array::<Aabb>::new());
    if let Some(jumper) = Jumper::of(&abilities, hull, layers) {
        let (mesh, mut finder) = (mesh_of(regions), JumpFinder::new(jumper));
        while !finder.advance(&mesh, level) {}
        for ends in finder.jumps.ends() {
            let [from, to] = ends.map(|end| on_ground(end, level).unwrap_or(end));
            let arc = Arc::find(from, to, jumper.height + 1.0, hull, level).unwrap_or(Arc::over(from, to, from.y));
            jumps.push(
                &(0..=ARC_PIECES)
                    .map(|piece| to_godot(arc.point(f32::from(piece) / f32::from(ARC_PIECES))))
                    .collect::<PackedVector3Array>(),
            );
        }
    } else if abilities.kind == Kind::Fly {
        let area =
            object_of(choice.flight_area).and_then(|area| flight_area::read(&area, hull.radius.max(hull.half_height)));
        let level = &mut Confined { level, area: &area.unwrap_or_default(), body: hull };
        let cubes = Octree::new(hull).free_cubes_near(own.pose().position, AIR_REACH, level);
        air.extend(
            cubes
                .into_iter()
                .map(|(centre, half)| Aabb::new(to_godot(centre - half), to_godot(Vec3::splat(2.0 * half)))),
        );
    }
    let turn_radius = if abilities.kind == Kind::Drive { abilities.turn_radius } else { 0.0 };
    Some(
        vdict! { "jumps" => &jumps, "air" => &air, "turn_radius" => turn_radius, "forward" => to_godot(own.pose().forward) },
    )
}

fn mesh_of(regions: &Array<Gd<NavigationRegion3D>>) -> Mesh {
    let (mut mesh, server) = (Mesh::default(), Server::singleton(Dimension::Spatial));
    for (id, region) in (0..).zip(regions.iter_shared().filter(|region| region.is_enabled())) {
        let (rid, pose) = (region.get_rid(), SpatialNode::Spatial(region.clone().upcast()).pose());
        if let Some(mut reader) = Source::Region(RegionNode::Spatial(region)).open(&server, rid, Some(pose)) {
            mesh.set_region(id, reader.read(reader.polygons_left()));
        }
    }
    mesh.commit();
    mesh
}
