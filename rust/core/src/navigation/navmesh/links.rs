//! Navigation links, and which places an agent can reach with their help.

use glam::Vec3;

use super::{Jumps, Mesh, Spot};
use crate::base::ids::NodeId;
use crate::navigation::OffMesh;

/// A navigation link, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// [`NodeId::NONE`] for one that was made through the server.
    pub node: NodeId,
    pub ends: [Vec3; 2],
    pub bidirectional: bool,
    pub layers: u32,
    pub enter_cost: f32,
    /// For each meter between its ends.
    pub travel_cost: f32,
}

/// One direction of a link, between the points of the mesh that are nearest to its ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct DirectedLink {
    pub kind: OffMesh,
    pub ends: [Spot; 2],
    pub layers: u32,
    pub cost: f32,
}

/// A map's links, as a search needs them.
#[derive(Default)]
pub(super) struct Links {
    pub given: Vec<Link>,
    /// In meters. An end further than this from the mesh joins nothing.
    pub radius: f32,
    /// Sorted by the triangle that they start in. The second list has each one reversed, for searches from the goal.
    pub directed: [Vec<DirectedLink>; 2],
}

impl DirectedLink {
    /// Whether it costs less than walking its length would, at `rate` for each meter.
    pub fn is_shortcut(&self, rate: f32) -> bool {
        self.cost < self.ends[0].point.distance(self.ends[1].point) * rate * 0.999
    }
}

impl Mesh {
    /// Replaces the links. It takes effect at [`Mesh::commit`].
    pub fn set_links(&mut self, links: Vec<Link>, connection_radius: f32) {
        if (&self.links.given, self.links.radius) != (&links, connection_radius) {
            (self.links.given, self.links.radius, self.is_stale) = (links, connection_radius, true);
        }
    }

    /// The links as they were given, but moved with their regions.
    pub fn links(&self) -> &[Link] {
        &self.links.given
    }

    pub(super) fn join_links(&mut self) {
        let mut directed = Vec::new();
        for link in &self.links.given {
            let [Some(start), Some(end)] = link.ends.map(|end| self.nearest_within(end, self.links.radius, u32::MAX))
            else {
                continue;
            };
            let cost = (link.enter_cost + start.point.distance(end.point) * link.travel_cost).max(0.0);
            let forward =
                DirectedLink { kind: OffMesh::Link(link.node), ends: [start, end], layers: link.layers, cost };
            directed.push(forward);
            directed.extend(link.bidirectional.then_some(DirectedLink { ends: [end, start], ..forward }));
        }
        let reversed = directed.iter().map(|link| DirectedLink { ends: [link.ends[1], link.ends[0]], ..*link });
        let reversed = reversed.collect();
        self.links.directed = [directed, reversed];
        self.links.directed.iter_mut().for_each(|links| links.sort_by_key(|link| link.ends[0].key()));
    }

    /// The spot under or nearest to `point`, among those that walks, links and jumps lead to from `from`.
    pub fn nearest_reachable(&self, from: Spot, point: Vec3, layers: u32, jumps: &Jumps) -> Option<Spot> {
        let (own, nearest) = (self.component(from, layers)?, self.locate(point, f32::INFINITY, layers)?);
        if self.component(nearest, layers) == Some(own) {
            return Some(nearest);
        }
        let mut reached = vec![own];
        let usable = self.links.directed[0].iter().filter(|link| link.layers & layers != 0);
        let ends = usable.map(|link| link.ends).chain(jumps.bridges.iter().copied());
        let joins = ends.filter_map(|[from, to]| self.component(from, layers).zip(self.component(to, layers)));
        let mut joins: Vec<(u32, u32)> = joins.collect();
        while let Some(next) = joins.iter().position(|join| reached.contains(&join.0)) {
            reached.push(joins.swap_remove(next).1);
            joins.retain(|join| !reached.contains(&join.1));
        }
        let is_reached = |spot| self.component(spot, layers).is_some_and(|component| reached.contains(&component));
        let nearest = self.nearest_where(point, f32::INFINITY, layers, is_reached)?;
        Some(self.walk(nearest, point, layers).end)
    }
}
