//! Every frame of every clip as a row of features, and the search for the nearest row.

use std::ops::Range;

use super::clip::{Clip, Place};

/// Seconds ahead at which trajectories are compared.
pub const HORIZONS: [f32; 3] = [0.3, 0.6, 1.0];
/// A future trajectory: a character's position and heading at each of the [`HORIZONS`], [relative](Place::sees) to its
/// present place.
pub type Future = [Place; HORIZONS.len()];

/// A row has the trajectory's positions, then its headings, then the pose.
const POSITIONS: usize = 2 * HORIZONS.len();
pub(super) const TRAJECTORY: usize = 2 * POSITIONS;
/// How many frames share a bounding box. Neighboring frames are alike, so a search skips most boxes whole.
const BLOCK: usize = 16;
/// The least spread that a group of features is divided by. Without it, noise would be magnified where all clips agree.
const LEAST_SPREAD: f32 = 0.25;
/// Headings count for less than positions, since the body turns whatever the clip does.
const HEADING_WEIGHT: f32 = 0.5;
/// Seconds. A shorter clip is a still pose.
const SHORTEST_CLIP: f32 = 0.01;

/// A time in one of the database's clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// An index into the clips that the database was made from.
    pub clip: usize,
    pub seconds: f32,
}

/// The rows of one clip.
pub(super) struct Span {
    rows: Range<usize>,
    pub seconds: f32,
    pub loops: bool,
}

/// A bounding box round the features of some consecutive frames, which lets a search skip them all at once.
struct Block {
    clip: usize,
    rows: Range<usize>,
    low: Vec<f32>,
    high: Vec<f32>,
}

/// The features that a search looks for: the wanted trajectory and the present pose.
pub(super) struct Query<'a> {
    pub trajectory: [f32; TRAJECTORY],
    /// Empty when nothing is playing.
    pub pose: &'a [f32],
    pub pose_weight: f32,
}

impl Query<'_> {
    /// A lower bound on the cost of any row in the box from `low` to `high`. It is exact when both are the same row.
    fn cost(&self, low: &[f32], high: &[f32]) -> f32 {
        let gaps = |wanted: &[f32], from: usize| -> f32 {
            let ranges = low[from..].iter().zip(&high[from..]);
            wanted.iter().zip(ranges).map(|(value, (low, high))| (low - value).max(value - high).max(0.0).powi(2)).sum()
        };
        gaps(&self.trajectory, 0) + self.pose_weight * gaps(self.pose, TRAJECTORY)
    }
}

/// The motion matching features of a set of clips. It is immutable, and shared by all characters with the same clips.
pub struct Database {
    pub(super) spans: Vec<Span>,
    width: usize,
    features: Vec<f32>,
    /// What each column was multiplied by.
    scales: Vec<f32>,
    blocks: Vec<Block>,
}

impl Database {
    /// A clip with fewer than two frames, with other joints than the rest, or with NaN in it is never chosen.
    pub fn new(clips: &[Clip]) -> Self {
        let joints = clips.iter().find_map(|clip| clip.frames.first()).map_or(0, |frame| frame.joints.len());
        let width = TRAJECTORY + 2 + 6 * joints;
        let (mut features, mut spans) = (Vec::new(), Vec::new());
        for clip in clips {
            let first = features.len();
            if clip.seconds >= SHORTEST_CLIP && clip.frames.iter().all(|frame| frame.joints.len() == joints) {
                (0..clip.steps()).for_each(|frame| describe(clip, frame, &mut features));
            }
            if !features[first..].iter().all(|feature| feature.is_finite()) {
                features.truncate(first);
            }
            spans.push(Span { rows: first / width..features.len() / width, seconds: clip.seconds, loops: clip.loops });
        }
        let mut database = Self { spans, width, features, scales: Vec::new(), blocks: Vec::new() };
        database.normalise(joints);
        database.blocks = database.make_blocks();
        database
    }

    /// Scales each group of columns by its spread, so that meters and meters a second can be added up.
    fn normalise(&mut self, joints: usize) {
        let rows = (self.features.len() / self.width).max(1) as f32;
        let groups = [(POSITIONS, 1.0), (POSITIONS, HEADING_WEIGHT), (2, 1.0), (3 * joints, 1.0), (3 * joints, 1.0)];
        for (count, weight) in groups {
            let variance = |column: usize| {
                let values = || self.features.iter().skip(column).step_by(self.width);
                let mean = values().sum::<f32>() / rows;
                values().map(|value| (value - mean).powi(2)).sum::<f32>() / rows
            };
            let spread = (self.scales.len()..self.scales.len() + count).map(variance).sum::<f32>().sqrt();
            self.scales.extend(std::iter::repeat_n(weight / spread.max(LEAST_SPREAD), count));
        }
        self.features.iter_mut().zip(self.scales.iter().cycle()).for_each(|(feature, scale)| *feature *= scale);
    }

    fn make_blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (clip, span) in self.spans.iter().enumerate() {
            for first in span.rows.clone().step_by(BLOCK) {
                let rows = first..(first + BLOCK).min(span.rows.end);
                let extreme = |pick: fn(f32, f32) -> f32| {
                    let column = |column| rows.clone().map(|row| self.row(row)[column]).fold(f32::NAN, pick);
                    (0..self.width).map(column).collect()
                };
                blocks.push(Block { clip, low: extreme(f32::min), high: extreme(f32::max), rows });
            }
        }
        blocks
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.features[row * self.width..][..self.width]
    }

    fn row_at(&self, moment: Moment) -> Option<&[f32]> {
        let span = self.spans.get(moment.clip).filter(|span| !span.rows.is_empty())?;
        let frame = (moment.seconds / span.seconds * span.rows.len() as f32).round() as usize;
        Some(self.row(span.rows.start + frame.min(span.rows.len() - 1)))
    }

    pub(super) fn query(&self, playing: Option<Moment>, future: &Future, pose_weight: f32) -> Query<'_> {
        let mut trajectory = flatten(future);
        trajectory.iter_mut().zip(&self.scales).for_each(|(feature, scale)| *feature *= scale);
        let pose = playing.and_then(|moment| self.row_at(moment)).map_or(&[][..], |row| &row[TRAJECTORY..]);
        Query { trajectory, pose, pose_weight }
    }

    pub(super) fn cost(&self, query: &Query, moment: Moment) -> f32 {
        self.row_at(moment).map_or(f32::INFINITY, |row| query.cost(row, row))
    }

    /// The cheapest moment that costs less than `bound`. `handicap` multiplies its cost by 1 or more, or refuses it.
    pub(super) fn search(
        &self,
        query: &Query,
        mut bound: f32,
        handicap: impl Fn(Moment) -> Option<f32>,
    ) -> Option<Moment> {
        let mut best = None;
        for block in &self.blocks {
            if query.cost(&block.low, &block.high) >= bound {
                continue;
            }
            let span = &self.spans[block.clip];
            for row in block.rows.clone() {
                let seconds = (row - span.rows.start) as f32 / span.rows.len() as f32 * span.seconds;
                let (moment, cost) = (Moment { clip: block.clip, seconds }, query.cost(self.row(row), self.row(row)));
                if cost < bound
                    && let Some(cost) = handicap(moment).map(|factor| cost * factor).filter(|&cost| cost < bound)
                {
                    (best, bound) = (Some(moment), cost);
                }
            }
        }
        best
    }
}

fn flatten(future: &Future) -> [f32; TRAJECTORY] {
    std::array::from_fn(|column| {
        let place = future[column % POSITIONS / 2];
        (if column < POSITIONS { place.position } else { place.heading })[column % 2]
    })
}

fn describe(clip: &Clip, frame: usize, features: &mut Vec<f32>) {
    let (now, next, interval) = (&clip.frames[frame], &clip.frames[frame + 1], clip.interval());
    features.extend(flatten(&HORIZONS.map(|seconds| clip.ahead(frame, seconds))));
    features.extend((now.root.sees(next.root).position / interval).to_array());
    features.extend(now.joints.iter().flat_map(|joint| joint.to_array()));
    features.extend(now.joints.iter().zip(&next.joints).flat_map(|(now, next)| ((next - now) / interval).to_array()));
}
