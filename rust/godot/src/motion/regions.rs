//! Keeping core's copy of a navigation map in step with the engine's regions and links.
//!
//! Core searches its own copy, so it does not wait for the engine to join the regions on its threads. It reads a limited
//! number of polygons in each frame.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::locomotion::{Map, MapId};
use wits_core::navigation::Readiness;
use wits_core::navigation::navmesh::{Displacement, Joining, Link, Region};

use super::moving_levels::Watched;
use super::obstacles::Obstacles;
use super::on_grid::GridSource;
use super::polygons::{Reader, Server, Source};
use crate::convert::object_of;
use crate::dimension::{Point, either};
use crate::direct;

/// A frame reads this many polygons, which takes a few milliseconds. A larger region is read in pieces of that size.
pub const POLYGONS_IN_A_FRAME: usize = 2048;
/// Opening a region takes as long as reading this many.
const POLYGONS_FOR_A_REGION: usize = 6;
/// Up to this many nodes that own regions are checked on every frame, to see whether they have left the scene.
const MOST_OWNERS_WATCHED: usize = 8;
/// This many of them are checked in each frame, to see whether they have moved. Once one has, all are.
const OWNERS_IN_A_FRAME: usize = 16;
/// The server knows where a region is after at most this many frames of rest.
const SETTLING_FRAMES: u8 = 6;
/// The low bits of a piece's id number it within its region.
const PIECE_BITS: u32 = 16;

/// What was read of one region.
struct Known {
    owner: NodeId,
    /// The id of its first piece in core's mesh, and how many it has there.
    first_piece: u64,
    pieces: u64,
    /// The engine's count of its changes, when it was last opened.
    iteration: Option<u32>,
    /// So that a large region, or one that has moved, is not read again for nothing.
    fingerprint: Option<u64>,
    /// Where it is, while its polygons are not all in core's mesh.
    unread: Option<[Vec3; 2]>,
}

/// One of the engine's navigation maps, or a grid that takes the place of its regions.
pub struct NavigationMap {
    pub id: MapId,
    pub rid: Rid,
    pub obstacles: Obstacles,
    pub grid_source: Option<GridSource>,
    /// The map's iteration and its number of regions, when they were last listed.
    listed: (u32, usize),
    regions: BTreeMap<u64, Known>,
    regions_seen: u64,
    owners: Vec<NodeId>,
    /// Those of them that have a place, sorted, and the ones that have ever moved.
    places: Vec<Watched>,
    movers: BTreeSet<NodeId>,
    /// The owner of each region, by the id of its first piece.
    owner_of: BTreeMap<u64, NodeId>,
    /// Frames until the regions count as at rest.
    settles_in: u8,
    has_stopped: bool,
    /// The regions that may have changed, and the large one that is being read.
    changed: VecDeque<Rid>,
    reading: Option<(Rid, Reader)>,
}

impl NavigationMap {
    pub fn new(id: MapId, rid: Rid) -> Self {
        let (obstacles, regions, owners, changed) = Default::default();
        Self {
            id,
            rid,
            obstacles,
            grid_source: None,
            listed: (0, 0),
            regions,
            regions_seen: 0,
            owners,
            places: Vec::new(),
            movers: BTreeSet::new(),
            owner_of: BTreeMap::new(),
            settles_in: 0,
            has_stopped: false,
            changed,
            reading: None,
        }
    }

    /// How each owner of regions has moved since the last frame, sorted. Core must be told, with [`Self::move_of`].
    pub fn take_moves(&mut self, frame: usize) -> Vec<(NodeId, Displacement)> {
        let period = self.places.len().div_ceil(OWNERS_IN_A_FRAME).max(1);
        if self.settles_in == 0 && !self.places.iter().skip(frame % period).step_by(period).any(Watched::has_moved) {
            return Vec::new();
        }
        let moves: Vec<_> = self.places.iter_mut().filter_map(|it| Some((it.id, it.take_move()?))).collect();
        self.movers.extend(moves.iter().map(|&(owner, _)| owner));
        self.settles_in = if moves.is_empty() { self.settles_in.saturating_sub(1) } else { SETTLING_FRAMES };
        self.has_stopped |= self.settles_in == 0;
        if let Some((region, reader)) = &mut self.reading
            && let Some(known) = self.regions.get_mut(&region.to_u64())
            && let Some(owner) = self.places.iter().find(|it| it.id == known.owner)
        {
            reader.pose = owner.pose;
            known.unread = Some(reader.bounds());
        }
        moves
    }

    pub fn move_of(&self, piece: u64, moves: &[(NodeId, Displacement)]) -> Option<Displacement> {
        let owner = self.owner_of.get(&(piece >> PIECE_BITS << PIECE_BITS))?;
        moves.binary_search_by_key(owner, |it| it.0).ok().map(|index| moves[index].1)
    }

    /// Reads what has changed, up to `polygons`. `has_newcomers` says that agents have just come, as with a new level.
    pub fn follow(&mut self, map: &mut Map, server: &Server, has_newcomers: bool, polygons: usize) {
        if let Some(grid) = &mut self.grid_source {
            return grid.follow(map, server.dimension());
        }
        let (iteration, is_busy) = (either!(server, |it| it.map_get_iteration_id(self.rid)), self.is_busy());
        let is_watched = has_newcomers || is_busy || self.owners.len() <= MOST_OWNERS_WATCHED;
        if self.has_stopped {
            // There may be jumps to and from what has stopped.
            map.restart_jumps();
        }
        let is_stale = std::mem::take(&mut self.has_stopped)
            || iteration != self.listed.0
            || map.readiness != Readiness::Ready && !is_busy
            || is_watched && !self.owners.iter().all(|&owner| is_in_scene(owner))
            || (has_newcomers || !self.changed.is_empty())
                && either!(server, |server| server.map_get_regions(self.rid).len()) != self.listed.1;
        if is_stale {
            self.list(map, server, iteration);
        } else if !is_busy {
            return;
        }
        self.read(map, server, polygons);
        map.mesh.set_unread(self.regions.values().filter_map(|known| known.unread).collect());
        map.commit();
        if is_stale && map.mesh.has_unread() {
            map.invalidate_paths();
        }
        map.is_being_read = self.is_busy();
        map.readiness = self.readiness(map);
    }

    fn is_busy(&self) -> bool {
        self.reading.is_some() || !self.changed.is_empty()
    }

    /// A level's first reading is waited for. Later, agents go on by what is known.
    fn readiness(&self, map: &Map) -> Readiness {
        let is_baking = |(&id, known): (&u64, &Known)| matches!(Source::of(known.owner, Rid::new(id)), Source::Region(node) if either!(&node, |node| node.is_baking()));
        let has_whole_region = || self.regions.values().any(|known| known.pieces > 0 && known.unread.is_none());
        if self.is_busy() && (map.readiness != Readiness::Ready || !has_whole_region()) {
            Readiness::Coming
        } else if !map.mesh.is_empty() || map.mesh.has_unread() {
            Readiness::Ready
        } else if self.regions.iter().any(is_baking) {
            Readiness::Coming
        } else {
            Readiness::Bare
        }
    }

    /// Drops the regions that are gone, notes those that may have changed, and reads the links.
    fn list(&mut self, map: &mut Map, server: &Server, iteration: u32) {
        let all = either!(server, |server| server.map_get_regions(self.rid));
        let (mut before, mut present) = (std::mem::take(&mut self.regions), BTreeMap::new());
        self.listed = (iteration, all.len());
        self.changed.clear();
        for region in all.iter_shared().filter(|&region| either!(server, |server| server.region_get_enabled(region))) {
            let owner = NodeId(either!(server, |server| server.region_get_owner_id(region)));
            // The server lists the regions of a level that has gone until it next takes its orders.
            if owner.is_some() && !*present.entry(owner).or_insert_with(|| is_in_scene(owner)) {
                continue;
            }
            let known = before.remove(&region.to_u64()).unwrap_or_else(|| {
                self.regions_seen += 1;
                let first_piece = self.regions_seen << PIECE_BITS;
                Known { owner, first_piece, pieces: 0, iteration: None, fingerprint: None, unread: None }
            });
            if known.pieces == 0
                || known.iteration != Some(either!(server, |server| server.region_get_iteration_id(region)))
            {
                self.changed.push_back(region);
            }
            self.regions.insert(region.to_u64(), known);
        }
        before.values_mut().for_each(|gone| gone.remove_pieces(map));
        self.reading.take_if(|(region, _)| before.contains_key(&region.to_u64()));
        self.owners = present.into_iter().filter(|owner| owner.1).map(|owner| owner.0).collect();
        let mut places = std::mem::take(&mut self.places).into_iter().map(|it| (it.id, it)).collect::<BTreeMap<_, _>>();
        self.places =
            self.owners.iter().filter_map(|&owner| places.remove(&owner).or_else(|| Watched::new(owner))).collect();
        self.movers.retain(|owner| self.owners.binary_search(owner).is_ok());
        self.owner_of = self.regions.values().map(|known| (known.first_piece, known.owner)).collect();
        if self.regions.values().all(|known| known.pieces == 0) {
            map.readiness = Readiness::Coming;
        }
        map.mesh.set_joining(self.joining(server));
        let radius = either!(server, |server| server.map_get_link_connection_radius(self.rid));
        // Core moves links with their regions, and the server lags behind that.
        let links = self.links(server);
        if self.settles_in == 0 || !links.iter().map(|it| it.node).eq(map.mesh.links().iter().map(|it| it.node)) {
            map.mesh.set_links(links, server.dimension().to_metres(radius));
        }
    }

    fn read(&mut self, map: &mut Map, server: &Server, mut allowance: usize) {
        while allowance > 0 {
            let Some((region, reader)) = &mut self.reading else {
                let Some(region) = self.changed.pop_front() else { return };
                allowance = allowance.saturating_sub(POLYGONS_FOR_A_REGION + self.open(map, server, region));
                continue;
            };
            let Some(known) = self.regions.get_mut(&region.to_u64()) else { return };
            let piece = Region { piece_of: Some(known.first_piece), ..reader.read(POLYGONS_IN_A_FRAME) };
            map.mesh.set_region(known.first_piece + known.pieces, piece);
            (known.pieces, allowance) = (known.pieces + 1, allowance.saturating_sub(POLYGONS_IN_A_FRAME));
            if reader.polygons_left() == 0 {
                (known.unread, self.reading) = (None, None);
            }
        }
    }

    /// Reads a small region, or starts on a large one. Returns how many polygons it has read.
    fn open(&mut self, map: &mut Map, server: &Server, region: Rid) -> usize {
        let Some(known) = self.regions.get_mut(&region.to_u64()) else { return 0 };
        let (source, has_moved) = (Source::of(known.owner, region), self.movers.contains(&known.owner));
        let is_node = matches!(source, Source::Region(_));
        if has_moved && !is_node && self.settles_in > 0 && known.pieces > 0 {
            return 0;
        }
        known.iteration = Some(either!(server, |server| server.region_get_iteration_id(region)));
        let owner = self.places.binary_search_by_key(&known.owner, |it| it.id).ok().map(|index| &self.places[index]);
        let Some(mut reader) = source.open(server, region, owner.map(|it| it.pose)) else {
            known.remove_pieces(map);
            known.unread = server.bounds_of(region);
            return 0;
        };
        let count = reader.polygons_left();
        let is_same = is_node && known.fingerprint.replace(reader.fingerprint()) == known.fingerprint;
        if is_same && (has_moved || count > POLYGONS_IN_A_FRAME) {
            return 0;
        } else if count > POLYGONS_IN_A_FRAME {
            known.remove_pieces(map);
            (known.unread, self.reading) = (Some(reader.bounds()), Some((region, reader)));
            return 0;
        }
        let whole = reader.read(count);
        if known.pieces > 1 || whole.polygons.is_empty() {
            known.remove_pieces(map);
        }
        (known.unread, known.pieces) = (None, u64::from(!whole.polygons.is_empty()));
        if known.pieces > 0 {
            map.mesh.set_region(known.first_piece, whole);
        }
        count
    }

    fn links(&self, server: &Server) -> Vec<Link> {
        let dimension = server.dimension();
        either!(server, |server| {
            let link = |link: Rid| Link {
                node: NodeId(server.link_get_owner_id(link)),
                ends: [server.link_get_start_position(link), server.link_get_end_position(link)].map(Point::to_metres),
                bidirectional: server.link_is_bidirectional(link),
                layers: server.link_get_navigation_layers(link),
                enter_cost: dimension.to_metres(server.link_get_enter_cost(link)),
                travel_cost: server.link_get_travel_cost(link),
            };
            let enabled = server
                .map_get_links(self.rid)
                .iter_shared()
                .filter(|&it| server.link_get_enabled(it))
                .collect::<Vec<_>>();
            enabled.into_iter().map(link).filter(|link| !link.node.is_some() || is_in_scene(link.node)).collect()
        })
    }

    fn joining(&self, server: &Server) -> Joining {
        let [cell_size, margin] = either!(server, |server| {
            let joins_edges = server.map_get_use_edge_connections(self.rid);
            [
                server.map_get_cell_size(self.rid),
                if joins_edges { server.map_get_edge_connection_margin(self.rid) } else { 0.0 },
            ]
        })
        .map(|length| server.dimension().to_metres(length));
        let cell_height =
            if let Server::Spatial(server) = server { server.map_get_cell_height(self.rid) } else { cell_size };
        Joining { cell_size, cell_height, margin }
    }
}

impl Known {
    fn remove_pieces(&mut self, map: &mut Map) {
        (0..std::mem::take(&mut self.pieces)).for_each(|piece| map.mesh.remove_region(self.first_piece + piece));
    }
}

/// An owner that is no node counts while it lives.
fn is_in_scene(owner: NodeId) -> bool {
    object_of::<Node>(owner).map_or_else(|| direct::is_alive(owner), |node| node.is_inside_tree())
}
