//! A tree of boxes. Unlike a grid it needs no cell size, and copes with huge triangles, stacked floors and far queries.
//!
//! The crates for this are slower at the box queries that avoidance makes for each agent. Counted in instructions on
//! 10,000 triangles, `bvh` 0.13 takes 1.6 times as many for a box query and 2.5 times to build (0.8 times for the
//! nearest item), and `rstar` 0.14 takes 6.8 and 9 times as many (5.5 times).

use glam::Vec3;

const LEAF_SIZE: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    pub fn of(points: &[Vec3]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| bounds.with(Self { low: point, high: point }))
    }

    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn grown(self, by: Vec3) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    fn touches(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & self.high.cmpge(other.low)).all()
    }

    fn distance_squared(&self, point: Vec3) -> f32 {
        (self.low - point).max(point - self.high).max(Vec3::ZERO).length_squared()
    }
}

#[derive(Clone, Copy)]
struct Branch {
    bounds: Bounds,
    /// A leaf's first item, or the first of two adjacent children.
    first: u32,
    /// Zero unless this is a leaf.
    count: u32,
}

#[derive(Default)]
pub(super) struct BoundsTree {
    branches: Vec<Branch>,
    items: Vec<(u32, Bounds)>,
}

impl BoundsTree {
    const BLANK: Branch = Branch { bounds: Bounds::EMPTY, first: 0, count: 0 };

    pub fn new(items: impl Iterator<Item = (u32, Bounds)>) -> Self {
        let mut tree = Self { branches: Vec::new(), items: items.collect() };
        if !tree.items.is_empty() {
            tree.branches.push(Self::BLANK);
            tree.split(0, 0, tree.items.len());
        }
        tree
    }

    fn split(&mut self, branch: usize, first: usize, count: usize) {
        let items = &mut self.items[first..first + count];
        let bounds = items.iter().fold(Bounds::EMPTY, |bounds, item| bounds.with(item.1));
        if count <= LEAF_SIZE {
            self.branches[branch] = Branch { bounds, first: first as u32, count: count as u32 };
            return;
        }
        let (axis, half) = ((bounds.high - bounds.low).max_position(), count / 2);
        let middle = |item: &(u32, Bounds)| item.1.low[axis] + item.1.high[axis];
        items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let children = self.branches.len();
        self.branches.extend([Self::BLANK; 2]);
        self.branches[branch] = Branch { bounds, first: children as u32, count: 0 };
        self.split(children, first, half);
        self.split(children + 1, first + half, count - half);
    }

    /// Takes the items' new bounds, and keeps the tree's shape.
    pub fn refit(&mut self, bounds_of: impl Fn(u32) -> Bounds) {
        self.items.iter_mut().for_each(|item| item.1 = bounds_of(item.0));
        for branch in (0..self.branches.len()).rev() {
            let (first, count) = (self.branches[branch].first as usize, self.branches[branch].count as usize);
            self.branches[branch].bounds = match count {
                0 => self.branches[first].bounds.with(self.branches[first + 1].bounds),
                _ => self.items[first..first + count].iter().fold(Bounds::EMPTY, |bounds, item| bounds.with(item.1)),
            };
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.branches.first().map_or(Bounds::EMPTY, |root| root.bounds)
    }

    pub fn touching(&self, query: Bounds, mut visit: impl FnMut(u32)) {
        if !self.branches.is_empty() && self.bounds().touches(&query) {
            self.touching_under(0, &query, &mut visit);
        }
    }

    fn touching_under(&self, branch: usize, query: &Bounds, visit: &mut impl FnMut(u32)) {
        let (first, count) = (self.branches[branch].first as usize, self.branches[branch].count as usize);
        if count > 0 {
            self.items[first..first + count].iter().filter(|item| item.1.touches(query)).for_each(|item| visit(item.0));
            return;
        }
        for child in [first, first + 1] {
            if self.branches[child].bounds.touches(query) {
                self.touching_under(child, query, visit);
            }
        }
    }

    /// Offers the items that may be nearer than `best`, a squared distance which `measure` lowers as it finds them.
    pub fn nearest(&self, point: Vec3, best: &mut f32, mut measure: impl FnMut(u32, &mut f32)) {
        if !self.branches.is_empty() {
            self.nearest_under(0, point, best, &mut measure);
        }
    }

    fn nearest_under(&self, branch: usize, point: Vec3, best: &mut f32, measure: &mut impl FnMut(u32, &mut f32)) {
        let (first, count) = (self.branches[branch].first as usize, self.branches[branch].count as usize);
        if count > 0 {
            for (item, bounds) in &self.items[first..first + count] {
                if bounds.distance_squared(point) < *best {
                    measure(*item, best);
                }
            }
            return;
        }
        let [a, b] = [first, first + 1].map(|child| (child, self.branches[child].bounds.distance_squared(point)));
        for (child, distance) in if a.1 <= b.1 { [a, b] } else { [b, a] } {
            if distance < *best {
                self.nearest_under(child, point, best, measure);
            }
        }
    }
}
