//! One influence layer: its stamps, and the values that they have spread over the waypoint graph.

use std::collections::VecDeque;

use glam::Vec3;

use super::Stamp;
use crate::base::budget::Budget;
use crate::base::time::Time;
use crate::tactics::field::Ground;
use crate::tactics::graph::{Graph, GraphSearch};
use crate::tactics::slice::Slice;

/// A stamp is forgotten after this many half-lives, or once it is spread and there are this many newer ones.
const HALF_LIVES_KEPT: f32 = 10.0;
const MOST_STAMPS: usize = 4096;

/// Where a layer is read.
#[derive(Clone, Copy)]
pub(super) enum Probe {
    Node(usize),
    /// In a space with no mesh.
    Point(Vec3),
    OffMesh,
}

/// One influence map: its stamps, and the values that they have spread over the graph's nodes.
pub(super) struct Layer {
    /// Seconds in which its values halve. With 0 they never fade.
    pub half_life: f32,
    pub sum: Vec<(String, f32)>,
    pub stamps: VecDeque<(Stamp, Time)>,
    /// How many stamps have been spread. `is_spreading` says that `flood` is part of the way through the next.
    pub spread: usize,
    is_spreading: bool,
    flood: GraphSearch,
    /// For each node, its value and the time of that value. Fading is applied when it is read.
    pub values: Vec<(f32, Time)>,
    /// The old values, which are read until all the new stamps have been spread.
    previous: Vec<(f32, Time)>,
    is_renewing: bool,
    /// Overlapping stamps give their maximum instead of their sum.
    pub saturates: bool,
    /// Whether a node in the scene defines this layer. Any other layer is dropped when its stamps have faded.
    pub is_declared: bool,
    pub has_been_whole: bool,
    pub read_at: Time,
    pub refresh_at: Time,
}

impl Layer {
    pub fn new(half_life: f32) -> Self {
        Self {
            half_life,
            sum: Vec::new(),
            stamps: VecDeque::new(),
            spread: 0,
            is_spreading: false,
            flood: GraphSearch::default(),
            values: Vec::new(),
            previous: Vec::new(),
            is_renewing: false,
            saturates: false,
            is_declared: false,
            has_been_whole: false,
            read_at: Time::ZERO,
            refresh_at: Time::ZERO,
        }
    }

    fn faded(&self, (value, at): (f32, Time), now: Time) -> f32 {
        if self.half_life > 0.0 { value * (-(now - at).seconds() as f32 / self.half_life).exp2() } else { value }
    }

    fn combine(&self, old: f32, new: f32) -> f32 {
        if self.saturates { old.max(new) } else { old + new }
    }

    pub fn read(&self, probe: Probe, now: Time) -> f32 {
        match probe {
            Probe::Node(node) => {
                let values = if self.is_renewing { &self.previous } else { &self.values };
                values.get(node).map_or(0.0, |&held| self.faded(held, now))
            }
            Probe::Point(point) => self.stamps.iter().fold(0.0, |total, &(stamp, at)| {
                self.combine(total, self.faded((stamp.at(stamp.position.distance(point)), at), now))
            }),
            Probe::OffMesh => 0.0,
        }
    }

    pub fn start_over(&mut self) {
        (self.spread, self.is_spreading, self.is_renewing) = (0, false, false);
        self.values.clear();
    }

    /// Drops its stamps. It reads as before until the next ones are spread.
    pub fn renew(&mut self) {
        std::mem::swap(&mut self.values, &mut self.previous);
        (self.spread, self.is_renewing) = (0, true);
        self.values.clear();
        self.stamps.clear();
    }

    /// Spreads pending stamps over the graph for as long as `slice` allows. Returns true when all are spread.
    pub fn spread(
        &mut self,
        graph: &mut Graph,
        ground: Ground,
        budget: &mut Budget,
        slice: &mut Slice,
        now: Time,
    ) -> bool {
        while let Some(&(stamp, at)) = self.stamps.get(self.spread) {
            if !slice.allows(budget) {
                return false;
            }
            if !std::mem::replace(&mut self.is_spreading, true) {
                self.flood.clear();
                ground.locate(stamp.position).into_iter().for_each(|spot| self.flood.start_from(graph, ground, spot));
            }
            match self.flood.spread(graph, ground, budget).filter(|reached| reached.1 < stamp.radius) {
                Some((node, distance)) => {
                    self.values.resize(self.values.len().max(node + 1), (0.0, now));
                    let (old, new) = (self.faded(self.values[node], now), self.faded((stamp.at(distance), at), now));
                    self.values[node] = (self.combine(old, new), now);
                }
                None => (self.spread, self.is_spreading) = (self.spread + 1, false),
            }
        }
        true
    }

    pub fn finish(&mut self, now: Time) {
        (self.spread, self.is_renewing, self.has_been_whole) = (self.stamps.len(), false, true);
        let life = if self.half_life > 0.0 { f64::from(self.half_life * HALF_LIVES_KEPT) } else { f64::INFINITY };
        while self.stamps.front().is_some_and(|old| (now - old.1).seconds() > life) || self.spread > MOST_STAMPS {
            self.stamps.pop_front();
            self.spread -= 1;
        }
    }
}
