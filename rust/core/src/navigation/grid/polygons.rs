//! Turns rectangles into the polygons of a navmesh region.

use glam::{IVec2, Vec3};

use super::pieces::Rectangle;
use crate::navigation::navmesh::Region;

/// The most triangles in one fan. A walk gives up at a vertex that too many triangles share.
const MOST_IN_A_FAN: usize = 12;

/// The region that `rectangles` cover. `position` gives the world position of a strip's corner.
///
/// Polygons join only along whole edges, so each has a vertex at every one of `corners` that is on its outline. Those
/// must include the corners of these rectangles, and of all that they touch in other regions.
pub fn region(rectangles: &[Rectangle], corners: Vec<IVec2>, position: impl Fn(IVec2) -> Vec3) -> Region {
    let corners = Corners::new(corners);
    let mut region = Region::default();
    let mut outline = Vec::new();
    for rectangle in rectangles {
        let [a, b, c, d] = rectangle.corners();
        let mut side_starts = [0; 5];
        outline.clear();
        for (side, (from, to)) in [(a, b), (b, c), (c, d), (d, a)].into_iter().enumerate() {
            corners.push_side(from, to, &mut outline);
            side_starts[side + 1] = outline.len();
        }
        let mut ring: Vec<u32> = outline.iter().map(|&corner| add_vertex(&mut region, position(corner))).collect();
        // A fan from a corner has triangles with no area if a side beside that corner has vertices within it.
        let is_plain = |side: usize| side_starts[side + 1] - side_starts[side] == 1;
        let apex = (0..4).find(|&side| is_plain(side) && is_plain((side + 3) % 4));
        if let Some(side) = apex.filter(|_| ring.len() <= MOST_IN_A_FAN) {
            ring.rotate_left(side_starts[side]);
            region.polygons.push(ring);
        } else {
            let middle = add_vertex(&mut region, position(a).midpoint(position(c)));
            ring.push(ring[0]);
            side_starts.windows(2).for_each(|side| add_fan(&mut region, middle, &ring[side[0]..=side[1]]));
        }
    }
    region
}

fn add_vertex(region: &mut Region, point: Vec3) -> u32 {
    region.vertices.push(point);
    region.vertices.len() as u32 - 1
}

/// Fills the triangle between `apex` and a straight `side`. A side with too many vertices is halved, and both halves
/// are filled from a new apex within the triangle.
fn add_fan(region: &mut Region, apex: u32, side: &[u32]) {
    let (last, half) = (side.len() - 1, side.len() / 2);
    if last <= MOST_IN_A_FAN {
        return region.polygons.push([&[apex], side].concat());
    }
    let inner = add_vertex(region, region.vertices[apex as usize].midpoint(region.vertices[side[half] as usize]));
    region.polygons.extend([vec![apex, side[0], inner], vec![apex, inner, side[last]]]);
    add_fan(region, inner, &side[..=half]);
    add_fan(region, inner, &side[half..]);
}

/// A set of strip corners, sorted both ways so that those on any row or column are side by side.
struct Corners {
    by_row: Vec<IVec2>,
    by_column: Vec<IVec2>,
}

impl Corners {
    fn new(mut by_row: Vec<IVec2>) -> Self {
        by_row.sort_unstable_by_key(row_order);
        by_row.dedup();
        let mut by_column = by_row.clone();
        by_column.sort_unstable_by_key(column_order);
        Self { by_row, by_column }
    }

    /// Adds the corners from `from` up to but not including `to`. Both are in the set, and in one row or column.
    fn push_side(&self, from: IVec2, to: IVec2, outline: &mut Vec<IVec2>) {
        let (sorted, [start, end]) = if from.y == to.y {
            (&self.by_row, [from, to].map(|end| self.by_row.partition_point(|it| row_order(it) < row_order(&end))))
        } else {
            let find = |end| self.by_column.partition_point(|it| column_order(it) < column_order(&end));
            (&self.by_column, [from, to].map(find))
        };
        if start < end {
            outline.extend(&sorted[start..end]);
        } else {
            outline.extend(sorted[end + 1..=start].iter().rev());
        }
    }
}

fn row_order(corner: &IVec2) -> i32 {
    corner.y << 16 | corner.x
}

fn column_order(corner: &IVec2) -> i32 {
    corner.x << 16 | corner.y
}
