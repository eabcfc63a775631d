//! Which points are near a place.

use glam::Vec3;

use crate::motion::avoid::grid;

/// Metres. About half of a usual sight range.
const CELL_SIZE: f32 = 8.0;
/// Up to this many points are faster to scan than to sort.
const FEW: usize = 16;

/// A point, with its place in the list that it came from.
pub(super) type Entry = (Vec3, u32);

/// A grid on the ground that wraps round, so it needs no bounds and its size follows the number of points.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// Cells along each side: a power of two.
    side: i32,
    /// Where each cell's points start, and one more for the end.
    starts: Vec<u32>,
    /// Cell after cell.
    points: Vec<Entry>,
}

impl Index {
    pub fn rebuild(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone) {
        let count = points.len();
        self.side = if count <= FEW { 1 } else { (count.isqrt() + 1).next_power_of_two() as i32 };
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        for point in points.clone() {
            let cell = self.cell_of(point);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.points.resize(count, (Vec3::ZERO, 0));
        for (place, point) in points.enumerate() {
            let cell = self.cell_of(point);
            self.starts[cell] -= 1;
            self.points[self.starts[cell] as usize] = (point, place as u32);
        }
    }

    /// Fills `found` with the points within `radius` that `wanted` accepts. It is asked of farther ones too, so that
    /// there is no branch to mispredict.
    #[inline]
    pub fn near(&self, centre: Vec3, radius: f32, found: &mut Vec<Entry>, wanted: impl Fn(Entry) -> bool) {
        let span = |middle: f32| {
            let first = line_of(middle - radius);
            (first & (self.side - 1), line_of(middle + radius).saturating_sub(first).clamp(0, self.side - 1) + 1)
        };
        found.clear();
        if self.points.is_empty() {
            return;
        }
        let ((column, columns), (first_row, rows)) = (span(centre.x), span(centre.z));
        for row in first_row..first_row + rows {
            let start = |column: i32| self.starts[((row & (self.side - 1)) * self.side + column) as usize] as usize;
            found.extend_from_slice(&self.points[start(column)..start((column + columns).min(self.side))]);
            if column + columns > self.side {
                found.extend_from_slice(&self.points[start(0)..start(column + columns - self.side)]);
            }
        }
        let mut kept = 0;
        for index in 0..found.len() {
            let entry = found[index];
            found[kept] = entry;
            kept += usize::from((entry.0.distance_squared(centre) <= radius * radius) & wanted(entry));
        }
        found.truncate(kept);
    }

    fn cell_of(&self, point: Vec3) -> usize {
        let wrap = self.side - 1;
        ((line_of(point.z) & wrap) * self.side + (line_of(point.x) & wrap)) as usize
    }
}

fn line_of(metres: f32) -> i32 {
    grid::line_of(metres / CELL_SIZE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn it_finds_exactly_what_a_scan_finds() {
        let (mut random, mut index) = (Random::new(1), Index::default());
        for (count, extent) in [(0, 1.0), (5, 20.0), (17, 500.0), (300, 60.0), (1000, 400.0), (50, 1e12)] {
            let mut point = || Vec3::from_array([extent, 5.0, extent].map(|half| random.between(-half, half) as f32));
            let mut points: Vec<Vec3> = (0..count).map(|_| point()).collect();
            points.push(Vec3::NAN);
            index.rebuild(points.iter().copied());
            for radius in [0.0, 3.0, 15.0, 15.0, 40.0, 90.0, 1e6, 1e15] {
                let (centre, mut found) = (point(), Vec::new());
                index.near(centre, radius, &mut found, |_| true);
                let mut found: Vec<_> = found.iter().map(|entry| entry.1 as usize).collect();
                found.sort_unstable();
                let near = |place: &usize| points[*place].distance_squared(centre) <= radius * radius;
                assert_eq!(found, (0..points.len()).filter(near).collect::<Vec<_>>());
            }
        }
    }
}
