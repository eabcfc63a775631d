//! Computes the cover points of a level that is open in the editor, for its preview.

use glam::Affine3A;
use godot::classes::{NavigationRegion3D, PhysicsBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::physics::{Hit, Physics, Ray};
use wits_core::navigation::navmesh::Region;
use wits_core::tactics::cover::{Cover, Marker, NoCoverZone};
use wits_core::tactics::{Mark, preview};

use crate::convert::{to_core, to_godot};

/// The cover points on a baked region. `nodes` are all the nodes of its scene, searched for markers and moving bodies.
pub fn on(region: &Gd<NavigationRegion3D>, nodes: &Array<Gd<Node>>) -> Option<Vec<Cover>> {
    let (baked, transform) = (region.get_navigation_mesh()?, region.get_global_transform());
    let polygon = |index| baked.get_polygon(index).as_slice().iter().map(|&corner| corner as u32).collect();
    let shape = Region {
        vertices: baked.get_vertices().as_slice().iter().map(|&vertex| to_core(transform * vertex)).collect(),
        polygons: (0..baked.get_polygon_count()).map(polygon).collect(),
        ..Region::default()
    };
    let loose = nodes.iter_shared().filter(|node| !node.is_class("StaticBody3D"));
    let loose: Array<Rid> = loose.filter_map(|node| Some(node.try_cast::<PhysicsBody3D>().ok()?.get_rid())).collect();
    let mut level =
        Level { space: region.get_world_3d()?.get_direct_space_state()?, query: PhysicsRayQueryParameters3D::new_gd() };
    level.query.set_exclude(&loose);
    Some(preview::cover_of(shape, nodes.iter_shared().filter_map(|node| mark_of(&node)).collect(), &mut level))
}

fn mark_of(node: &Gd<Node>) -> Option<Mark> {
    let pose = || {
        let node = node.clone().try_cast::<Node3D>().ok().filter(|node| node.get("enabled").booleanize())?;
        let Transform3D { basis, origin } = node.get_global_transform();
        let [x, y, z, origin] = [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|it| to_core(it).into());
        Some(Affine3A::from_cols(x, y, z, origin))
    };
    if node.is_class("WitsCoverPoint") {
        let (pose, high) = (pose()?, node.get("high").booleanize());
        Some(Mark::Cover(Marker { position: pose.translation.into(), facing: (-pose.z_axis).into(), high }))
    } else if node.is_class("WitsNoCoverZone") {
        Some(Mark::NoCoverZone(NoCoverZone { pose: pose()?, size: to_core(node.get("size").try_to().ok()?) }))
    } else {
        None
    }
}

/// Casts rays directly in the edited scene's physics space. `Rays` needs a Wits space, and the editor has none.
struct Level {
    space: Gd<PhysicsDirectSpaceState3D>,
    query: Gd<PhysicsRayQueryParameters3D>,
}

impl Physics for Level {
    fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        self.query.set_from(to_godot(ray.from));
        self.query.set_to(to_godot(ray.to));
        self.query.set_collision_mask(ray.mask);
        let hit = self.space.intersect_ray(&self.query);
        let vector = |name: &str| hit.get(name)?.try_to().ok().map(to_core);
        Some(Hit { position: vector("position")?, normal: vector("normal")?, collider: NodeId::NONE })
    }
}
