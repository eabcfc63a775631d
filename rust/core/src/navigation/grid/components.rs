//! Which open cells are joined by a path. No step cuts a corner, so four directions and eight join the same cells.
//! Six join more.

use std::ops::Range;

use super::Cell;
use super::cells::Cells;
use super::step::{RING, STEPS};

/// How far [`has_detour`] looks, in cells. A row of that square fits in one window of bits.
const DETOUR_REACH: i32 = 24;
const DETOUR_SIDE: usize = 2 * DETOUR_REACH as usize + 1;

/// The connected components of the open cells, which answer whether a path exists without a search.
#[derive(Clone)]
pub struct Components {
    /// By cell index. It means nothing for a solid cell.
    labels: Vec<u32>,
    /// A union–find forest over the labels.
    parents: Vec<u32>,
}

/// Open cells side by side in one row.
struct Run {
    /// Their cell indices.
    indices: Range<u32>,
    label: u32,
}

impl Components {
    pub fn new(cells: &Cells, has_six_sides: bool) -> Self {
        let mut this = Self { labels: vec![0; cells.index_count()], parents: Vec::new() };
        let runs = this.label_runs(cells, has_six_sides);
        // A parent is always lower than its child, so one pass points every label at its root.
        for label in 0..this.parents.len() {
            this.parents[label] = this.parents[this.parents[label] as usize];
        }
        let mut areas = vec![0; this.parents.len()];
        runs.iter().for_each(|run| areas[this.parents[run.label as usize] as usize] += run.indices.len());
        // The largest component trades labels with component 0, and so needs no writing. The system gives zeroed memory
        // no pages until it is written.
        let largest = (0..areas.len() as u32).max_by_key(|&root| areas[root as usize]).unwrap_or(0);
        for Run { indices, label } in runs {
            let root = this.parents[label as usize];
            if root != largest {
                this.labels[indices.start as usize..indices.end as usize].fill(if root == 0 { largest } else { root });
            }
        }
        this
    }

    /// Labels each run of open cells, and joins it to the runs that it touches in the row above.
    fn label_runs(&mut self, cells: &Cells, has_six_sides: bool) -> Vec<Run> {
        let mut runs = Vec::<Run>::new();
        let mut above = 0..0;
        for y in 0..cells.size().y {
            cells.open_runs([y, y], 0..cells.size().x, |columns| {
                let indices_in = |y| {
                    let start = cells.index(Cell::new(columns.start, y)) as u32;
                    start..start + columns.len() as u32
                };
                let over = indices_in(y - 1);
                above.start += runs[above.clone()].iter().take_while(|run| run.indices.end <= over.start).count();
                let touched = runs[above.clone()]
                    .iter()
                    .take_while(|run| run.indices.start < over.end + u32::from(has_six_sides));
                let label = self.merge(touched.map(|run| run.label));
                runs.push(Run { indices: indices_in(y), label });
            });
            above = above.end..runs.len();
        }
        runs
    }

    pub fn of(&self, index: usize) -> u32 {
        let mut label = self.labels[index];
        while self.parents[label as usize] != label {
            label = self.parents[label as usize];
        }
        label
    }

    /// Adds a cell that has opened. False when edits have left so many unused labels that the components should be
    /// rebuilt.
    pub fn join(&mut self, cells: &Cells, cell: Cell, has_six_sides: bool) -> bool {
        let index = cells.index(cell);
        let labels = RING.map(|direction| {
            let next = cells.neighbour(index, direction);
            ((has_six_sides || direction < 4) && cells.is_open_at(next)).then(|| self.labels[next])
        });
        self.labels[index] = self.merge(labels.into_iter().flatten());
        self.parents.len() < self.labels.len()
    }

    /// Merges the labels into one component and returns it. With no labels it makes a new component.
    fn merge(&mut self, labels: impl Iterator<Item = u32>) -> u32 {
        let mut merged = None;
        for mut label in labels {
            while self.parents[label as usize] != label {
                self.parents[label as usize] = self.parents[self.parents[label as usize] as usize];
                label = self.parents[label as usize];
            }
            let other = merged.unwrap_or(label);
            self.parents[label.max(other) as usize] = label.min(other);
            merged = Some(label.min(other));
        }
        merged.unwrap_or_else(|| {
            self.parents.push(self.parents.len() as u32);
            self.parents.len() as u32 - 1
        })
    }
}

/// Whether the neighbors of a cell that has closed still reach each other close by, so that no component has split.
pub fn has_detour(cells: &Cells, closed: Cell) -> bool {
    let first = (closed - DETOUR_REACH).max(Cell::ZERO);
    let size = (closed + DETOUR_REACH + 1).min(cells.size()) - first;
    let neighbours = STEPS[..4].iter().filter(|&&step| cells.is_open(closed + step)).map(|&step| closed + step - first);
    let Some(seed) = neighbours.clone().next() else { return true };
    // Row `y` is at `y + 1`, between two rows that stay empty.
    let mut reached = [0_u64; DETOUR_SIDE + 2];
    reached[seed.y as usize + 1] = 1 << seed.x;
    let (mut top, mut bottom) = (seed.y, seed.y);
    while !neighbours.clone().all(|cell| reached[cell.y as usize + 1] >> cell.x & 1 == 1) {
        (top, bottom) = ((top - 1).max(0), (bottom + 1).min(size.y - 1));
        let mut grew = false;
        for y in top..=bottom {
            let open = cells.window(cells.index(first + Cell::Y * y)) & ((1 << size.x) - 1);
            let at = y as usize + 1;
            let row = reached[at];
            reached[at] = (row | row << 1 | row >> 1 | reached[at - 1] | reached[at + 1]) & open;
            grew |= reached[at] != row;
        }
        if !grew {
            return false;
        }
    }
    true
}

/// The same for a cell with six sides: whether its open neighbors are all in a row round it.
pub fn has_one_arc(cells: &Cells, closed: Cell) -> bool {
    let open = RING.map(|direction| cells.is_open(closed + STEPS[direction]));
    (0..RING.len()).filter(|&index| open[index] && !open[(index + 1) % RING.len()]).count() <= 1
}
