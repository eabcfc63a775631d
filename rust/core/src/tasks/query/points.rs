//! A query's points, with a list for each property, so that a test is one tight loop over them.

use std::rc::Rc;

use glam::Vec3;

use super::Found;
use crate::base::ids::NodeId;
use crate::navigation::navmesh::Spot;
use crate::tactics::columns::{Column, RangeFilter};
use crate::tactics::cover::Cover;
use crate::tactics::report::{Candidate, Verdict};

/// A [`Verdict`] in one byte.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PointState {
    Open,
    Dropped,
    Passed,
}

/// The candidate points of a query, as a structure of arrays.
#[derive(Default)]
pub(super) struct Points {
    pub positions: Vec<Vec3>,
    pub scores: Vec<f32>,
    pub fates: Vec<PointState>,
    pub has_dropped: bool,
    /// Empty unless the points are cover.
    pub exits: Vec<u8>,
    /// Spheres in which it takes no point.
    shunned: [(Vec3, f32); 2],
    /// For cover points: each one's column, and its index in that. The `Rc` keeps a column alive if the navmesh is
    /// baked again meanwhile.
    covers: Vec<(u32, u32)>,
    columns: Vec<Rc<Column>>,
    /// For points that are not cover: each one's node and navmesh location.
    places: Vec<(NodeId, Option<Spot>)>,
}

impl Points {
    pub fn reset(&mut self, shunned: [(Vec3, f32); 2]) {
        (self.shunned, self.has_dropped) = (shunned, false);
        self.positions.clear();
        self.scores.clear();
        self.fates.clear();
        self.exits.clear();
        self.covers.clear();
        self.columns.clear();
        self.places.clear();
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    fn is_shunned(&self, position: Vec3) -> bool {
        self.shunned.iter().any(|&(centre, radius)| radius > 0.0 && position.distance_squared(centre) < radius * radius)
    }

    pub fn add(&mut self, position: Vec3, node: NodeId, spot: Option<Spot>) {
        if !self.is_shunned(position) {
            self.positions.push(position);
            self.places.push((node, spot));
        }
    }

    #[inline]
    pub fn add_cover(&mut self, column: &Rc<Column>, shell: &RangeFilter) {
        let (number, before) = (self.columns.len() as u32, self.len());
        let shuns = self.shunned.iter().any(|sphere| sphere.1 > 0.0);
        if !shuns && shell.surely_holds(column) {
            self.positions.extend_from_slice(&column.positions);
            self.exits.extend_from_slice(&column.exits);
            self.covers.extend((0..column.covers.len() as u32).map(|index| (number, index)));
        } else {
            for (index, &position) in column.positions.iter().enumerate() {
                if shell.holds(column, index) && !(shuns && self.is_shunned(position)) {
                    self.positions.push(position);
                    self.exits.push(column.exits[index]);
                    self.covers.push((number, index as u32));
                }
            }
        }
        if self.len() > before {
            self.columns.push(column.clone());
        }
    }

    /// Gives every point a score of 0 and marks it open. Call it once all are added.
    pub fn open(&mut self) {
        self.scores.resize(self.len(), 0.0);
        self.fates.resize(self.len(), PointState::Open);
    }

    /// Adds a gain to each open point from `first` on. NaN drops the point.
    #[inline]
    pub fn mark(&mut self, first: usize, gains: &[f32]) {
        self.has_dropped |= gains.iter().fold(false, |any, gain| any | gain.is_nan());
        if !self.has_dropped {
            return self.scores[first..].iter_mut().zip(gains).for_each(|(score, gain)| *score += gain);
        }
        for ((score, fate), &gain) in self.scores[first..].iter_mut().zip(&mut self.fates[first..]).zip(gains) {
            // With no branch, the compiler does several points at once.
            let is_open = *fate == PointState::Open;
            *score += if is_open & !gain.is_nan() { gain } else { 0.0 };
            *fate = if is_open & gain.is_nan() { PointState::Dropped } else { *fate };
        }
    }

    #[inline]
    pub fn cover(&self, point: usize) -> Option<&Cover> {
        self.covers.get(point).map(|&(column, index)| &self.columns[column as usize].covers[index as usize])
    }

    pub fn node(&self, point: usize) -> NodeId {
        self.cover(point).map_or_else(|| self.places[point].0, |cover| cover.node)
    }

    pub fn spot(&self, point: usize) -> Option<Spot> {
        self.cover(point).map_or_else(|| self.places[point].1, |cover| Some(cover.spot))
    }

    pub fn found(&self, point: usize) -> Found {
        let (position, score) = (self.positions[point], self.scores[point]);
        Found { position, node: self.node(point), score, cover: self.cover(point).copied() }
    }

    /// `gains` is what each test added to it.
    pub fn candidate(&self, point: usize, gains: &[f32]) -> Candidate {
        let verdict = match self.fates[point] {
            PointState::Open => Verdict::Open,
            PointState::Dropped => Verdict::Dropped(gains.iter().take_while(|gain| !gain.is_nan()).count() as u8),
            PointState::Passed => Verdict::Passed,
        };
        Candidate { position: self.positions[point], node: self.node(point), score: self.scores[point], verdict }
    }
}
