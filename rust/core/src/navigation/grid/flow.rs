//! Flow fields: from every cell, the first step of a cheapest path to the nearest goal.

use glam::{IVec2, Vec2};

use super::buckets::Buckets;
use super::step::{self, STEPS};
use super::{Cell, Grid, Layout, cells_in};

/// The values of `FlowField::steps` that are not directions: a goal cell, and a cell with no path.
const GOAL: u8 = 8;
const NO_WAY: u8 = 9;
/// Set on a solid cell, whose step leads to an open neighbor, so that an agent that was pushed into it gets out.
const SOLID: u8 = 16;
/// With a cost below this, buckets would be too many, and the queue orders costs exactly.
const NARROWEST_BUCKET: f64 = 1.0 / 1024.0;
/// The cosine of the widest angle at which the cost gradient is used in place of a cell's step.
const SLOPE_AGREES: f32 = 0.9;

/// For each cell, the cost to the nearest goal and the first step towards it. Reading it allocates nothing and needs no
/// grid.
#[derive(Default)]
pub struct FlowField {
    goals: Vec<Cell>,
    agent_size: u8,
    /// The grid's revision when the field was built. `None` once the goals have changed.
    built: Option<u64>,
    size: IVec2,
    /// The index of cell (0, 0), and the stride from one row to the next.
    indexing: (usize, usize),
    costs: Vec<f64>,
    steps: Vec<u8>,
    queue: Buckets,
}

impl FlowField {
    /// An empty field. Call [`Self::update`] to build it.
    pub fn new(goals: &[Cell], agent_size: u8) -> Self {
        Self { goals: goals.to_vec(), agent_size: agent_size.max(1), ..Self::default() }
    }

    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    pub fn agent_size(&self) -> u8 {
        self.agent_size
    }

    pub fn set_goals(&mut self, goals: &[Cell]) {
        if goals != self.goals {
            goals.clone_into(&mut self.goals);
            self.built = None;
        }
    }

    /// Builds the field if the grid or the goals have changed. A blocked goal counts as the nearest open cell.
    pub fn update(&mut self, grid: &Grid) {
        if self.built.replace(grid.revision()) == Some(grid.revision()) {
            return;
        }
        let terrain = grid.terrain(self.agent_size);
        let cells = terrain.cells;
        self.size = cells.size();
        self.indexing = (cells.index(Cell::ZERO), cells.neighbour(0, 1));
        self.costs.clear();
        self.costs.resize(cells.index_count(), f64::INFINITY);
        self.steps.clear();
        self.steps.resize(cells.index_count(), NO_WAY);
        self.queue.restart(0);
        for goal in self.goals.iter().filter_map(|&goal| grid.nearest_open(goal, self.agent_size)) {
            let index = cells.index(goal);
            (self.costs[index], self.steps[index]) = (0.0, GOAL);
            self.queue.push(0, index as u32);
        }

        // Buckets are as wide as the cheapest step, so every step leads to a later bucket and the order within one does
        // not matter.
        let width = terrain.lowest_cost();
        let per_cost = width.recip();
        let level = |cost: f64| if width < NARROWEST_BUCKET { cost.to_bits() } else { (cost * per_cost) as i64 as u64 };
        while let Some(index) = self.queue.pop() {
            let index = index as usize;
            let (here, entry) = (self.costs[index], terrain.cost(index));
            if level(here) < self.queue.level() {
                continue;
            }
            for direction in terrain.steps(index) {
                let (next, cost) = (cells.neighbour(index, direction), here + terrain.moves.length(direction) * entry);
                if cost < self.costs[next] {
                    (self.costs[next], self.steps[next]) = (cost, step::opposite(direction) as u8);
                    self.queue.push(level(cost), next as u32);
                }
            }
        }

        for index in cells_in(Cell::ZERO, self.size).map(|cell| cells.index(cell)) {
            if !cells.is_open_at(index) {
                let way_out = (0..8).find(|&direction| self.costs[cells.neighbour(index, direction)].is_finite());
                self.steps[index] = SOLID | way_out.map_or(NO_WAY, |direction| direction as u8);
            }
        }
    }

    #[inline]
    fn index(&self, cell: Cell) -> Option<usize> {
        ((cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32)
            .then(|| self.indexing.0 + cell.y as usize * self.indexing.1 + cell.x as usize)
    }

    /// The cost of the way to the nearest goal. Infinite where there is none, and 0 on a goal.
    pub fn cost(&self, cell: Cell) -> f64 {
        self.index(cell).map_or(f64::INFINITY, |index| self.costs[index])
    }

    #[inline]
    pub(super) fn is_open(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| self.steps[index] & SOLID == 0)
    }

    /// The cell to go to from this one: itself on a goal, and `None` where there is no way.
    #[inline]
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        match self.steps[self.index(cell)?] & !SOLID {
            GOAL => Some(cell),
            direction => STEPS.get(usize::from(direction)).map(|&step| cell + step),
        }
    }

    /// Each cell from this one to the nearest goal. Only itself, where there is no way.
    pub fn way_from(&self, cell: Cell) -> impl Iterator<Item = Cell> + '_ {
        std::iter::successors(Some(cell), |&cell| self.next(cell).filter(|&next| next != cell))
    }

    /// Where to head from a position: the center of the next cell. The line there stays on open cells.
    #[inline]
    pub fn waypoint(&self, layout: &Layout, position: Vec2) -> Option<Vec2> {
        let layout = layout.for_agent(self.agent_size);
        self.next(layout.cell_at(position)).map(|next| layout.centre(next))
    }

    /// The unit vector down the gradient of the costs, if no wall is beside the cell and the gradient agrees with the
    /// cell's step. A crowd that follows it stays spread out, where the eight steps would gather it into lanes.
    #[inline]
    fn slope(&self, cell: Cell, step: IVec2) -> Option<Vec2> {
        let index = self.index(cell)?;
        let fall = |apart: usize| (self.costs[index - apart] - self.costs[index + apart]) as f32;
        let slope = Vec2::new(fall(1), fall(self.indexing.1)).try_normalize()?;
        (slope.dot(step.as_vec2().normalize_or_zero()) > SLOPE_AGREES).then_some(slope)
    }

    /// A unit vector for a crowd to follow: at any angle over open ground, and towards [`Self::waypoint`] beside walls.
    /// Zero on a goal's cell, and where there is no way.
    #[inline]
    pub fn direction(&self, layout: &Layout, position: Vec2) -> Vec2 {
        let layout = layout.for_agent(self.agent_size);
        let cell = layout.cell_at(position);
        let next = self.next(cell).filter(|&next| next != cell);
        let Some(next) = next else { return Vec2::ZERO };
        let slope = self.slope(cell, next - cell).filter(|_| !layout.shape.has_six_sides());
        slope.map_or(layout.centre(next) - position, |slope| layout.to_world(slope)).normalize_or_zero()
    }
}
