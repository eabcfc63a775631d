//! The cover of a level in which no agent runs, for the editor to draw.

use glam::{IVec2, Vec3};

use super::Mark;
use super::cover::{self, Cover, MOST_RADIUS};
use super::field::{Ground, Sight};
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::Physics;
use crate::decide::program::KeyId;
use crate::decide::run::{Access, Host};
use crate::navigation::navmesh::{Mesh, Region};

/// What agents with the default occlusion mask would find on `region`, within [`MOST_RADIUS`] of its middle.
/// `physics` must hit only what stands still.
pub fn cover_of(region: Region, marks: Vec<Mark>, physics: &mut dyn Physics) -> Vec<Cover> {
    let corners = || region.vertices.iter().copied().filter(|corner| corner.is_finite());
    let Some((low, high)) = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max)) else { return Vec::new() };
    let (middle, reach) = (low.midpoint(high), ((high - low) / 2.0).min(Vec3::splat(MOST_RADIUS)));
    let [low, high] = [middle - reach, middle + reach].map(super::columns::column_of);

    let mut mesh = Mesh::default();
    let layers = region.layers;
    mesh.set_region(0, region);
    mesh.commit();
    let ground = Ground { mesh: &mesh, map: Default::default(), layers };
    let (host, budget) = (&mut Colliders(physics), &mut Default::default());
    let mut sight = Sight { host, budget, space: Default::default(), mask: 1, body: NodeId::NONE, stature: 1.0 };
    let marks = (1..).map(NodeId).zip(marks).collect();
    let columns = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)));
    columns
        .flat_map(|column| cover::generate(ground, &mut sight, &marks, column, 0.0))
        .filter(|cover| !cover.is_terrain())
        .collect()
}

/// A [`Host`] with only physics, for generating cover without nodes or scripts.
struct Colliders<'a>(&'a mut dyn Physics);

impl Host for Colliders<'_> {
    fn is_alive(&self, _node: NodeId) -> bool {
        false
    }

    fn position_of(&self, _node: NodeId) -> Option<Vec3> {
        None
    }

    fn physics(&mut self, _space: SpaceId) -> &mut dyn Physics {
        self.0
    }

    fn report(&self, _brain: NodeId, _message: &str) {}

    fn lend(&mut self, _access: &mut Access, _script: &mut dyn FnMut()) {}

    fn pull_bindings(&mut self, _access: &mut Access, _agent: AgentId) {}

    fn push_binding(&mut self, _access: &mut Access, _agent: AgentId, _key: KeyId) {}
}
