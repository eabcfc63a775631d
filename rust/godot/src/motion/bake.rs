//! Finding out whether a level has changed since its navigation mesh was baked.
//!
//! A mesh keeps no record of its sources. So the level is baked again, into a copy and on the engine's threads, and
//! the two are compared. That happens once for each state of the level.

use std::time::Instant;

use godot::classes::navigation_mesh::ParsedGeometryType;
use godot::classes::{NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationRegion3D, NavigationServer3D};
use godot::prelude::*;

use crate::engine;
use crate::runtime::{Slot, threads};

/// Reading a level takes at most one part in this many of the time, however often warnings are asked for.
const DUTY: u32 = 20;
/// Meters by which two bakes of one level may differ, having been through a text file.
const ROUNDING: f32 = 0.01;

struct Check {
    region: InstanceId,
    /// Of the level's geometry and the mesh's vertices.
    hash: u32,
    fresh: Gd<NavigationMesh>,
    /// Of the mesh's vertices, when it last matched a bake of the region's own sources.
    matched: Option<u32>,
    trusted_until: Instant,
}

static CHECKS: Slot<Vec<Check>> = Slot::new();

/// False while that is not known yet. `on_news` is called when the answer may have changed.
pub fn is_stale(region: &Gd<NavigationRegion3D>, mesh: &Gd<NavigationMesh>, on_news: &[Callable]) -> bool {
    // A running game is warned against reading meshes back from the graphics card.
    if !engine::is_editor() && mesh.get_parsed_geometry_type() != ParsedGeometryType::STATIC_COLLIDERS {
        return false;
    }
    if !threads::is_main_thread() {
        return false;
    }
    let known = CHECKS.with_borrow_mut(|checks| {
        checks.retain(|check| check.region.lookup_validity());
        checks.iter().position(|check| check.region == region.instance_id()).map(|place| checks.swap_remove(place))
    });
    let Some(mut check) = renew(known, region, mesh) else { return false };
    let (fresh, own) = (check.fresh.clone(), mesh.get_vertices().to_variant().hash_u32());
    let is_ready = !NavigationServer3D::singleton().is_baking_navigation_mesh(&fresh) && fresh.get_polygon_count() > 0;
    let differs = (is_ready && !region.is_baking()).then(|| differ(mesh, &fresh));
    if differs == Some(false) {
        check.matched = Some(own);
    }
    // A mesh that no file holds may have been baked by a script from other sources, and then never did match.
    let is_regions_own = engine::is_editor() || !mesh.get_path().is_empty() || check.matched == Some(own);
    CHECKS.with_borrow_mut(|checks| checks.push(check));
    for (mut source, signal) in
        [(fresh.clone().upcast::<Object>(), "changed"), (region.clone().upcast(), "bake_finished")]
    {
        for listener in on_news {
            if !source.is_connected(signal, listener) {
                source.connect(signal, listener);
            }
        }
    }
    differs == Some(true) && is_regions_own
}

/// `None` for a region with no sources, whose mesh was made by hand.
fn renew(known: Option<Check>, region: &Gd<NavigationRegion3D>, mesh: &Gd<NavigationMesh>) -> Option<Check> {
    let (mut server, started) = (NavigationServer3D::singleton(), Instant::now());
    if known
        .as_ref()
        .is_some_and(|known| started < known.trusted_until || server.is_baking_navigation_mesh(&known.fresh))
    {
        return known;
    }
    let level = NavigationMeshSourceGeometryData3D::new_gd();
    server.parse_source_geometry_data(mesh, &level, region);
    if !level.clone().has_data() {
        return None;
    }
    let parts = [level.get_vertices().to_variant(), level.get_indices().to_variant(), mesh.get_vertices().to_variant()];
    let obstructions = level.get_projected_obstructions().to_variant();
    let hash = parts.iter().chain([&obstructions]).fold(0_u32, |hash, part| hash.rotate_left(8) ^ part.hash_u32());
    let matched = known.as_ref().and_then(|known| known.matched);
    let fresh = known.filter(|known| known.hash == hash).map_or_else(
        || {
            let mut fresh = mesh.duplicate_resource();
            fresh.clear();
            server
                .bake_from_source_geometry_data_async_ex(&fresh, &level)
                .callback(&fresh.callable("emit_changed"))
                .done();
            fresh
        },
        |known| known.fresh,
    );
    Some(Check {
        region: region.instance_id(),
        hash,
        fresh,
        matched,
        trusted_until: started + started.elapsed() * DUTY,
    })
}

fn differ(one: &Gd<NavigationMesh>, other: &Gd<NavigationMesh>) -> bool {
    let (ours, theirs) = (one.get_vertices(), other.get_vertices());
    ours.len() != theirs.len()
        || ours.as_slice().iter().zip(theirs.as_slice()).any(|(a, b)| a.distance_to(*b) > ROUNDING)
}
