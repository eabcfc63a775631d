//! Uneven ground as cover. Any place on it may hide one who crouches, and a few steps towards the threat may show it again.

use glam::{IVec2, Vec2, Vec3};

use super::columns::COLUMN;
use super::cover::{Cover, exits};
use super::field::{Ground, Sight};
use super::heading;
use crate::base::ids::NodeId;

/// How many points a column has each way.
const POINTS_IN_A_ROW: i32 = 3;
/// Meshes have edges at round numbers and along diagonals.
const OFF_EDGES: Vec2 = Vec2::new(0.013, 0.029);
/// Ground is uneven where a walk of this many meters gains or loses so much of the height of one who crouches.
const WALK: f32 = 7.0;
const RELIEF: f32 = 0.6;
/// Meters towards the threat at which it may stand to see over a crest, if it cannot from where it is.
const PEEKS: [f32; 2] = [1.75, 4.0];

pub(super) fn generate(ground: Ground, sight: &mut Sight, column: IVec2, mut add: impl FnMut(Cover)) {
    for index in 0..POINTS_IN_A_ROW * POINTS_IN_A_ROW {
        let share =
            (IVec2::new(index % POINTS_IN_A_ROW, index / POINTS_IN_A_ROW).as_vec2() + 0.5) / POINTS_IN_A_ROW as f32;
        let place = (column.as_vec2() + share) * COLUMN + OFF_EDGES;
        ground.mesh.floors_at(place, ground.layers, |spot| {
            let relief = RELIEF * sight.crouching().y;
            let mut ends =
                [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].into_iter().flat_map(|way| [way * WALK / 2.0, way * WALK]);
            if ends.any(|step| {
                (ground.mesh.walk(spot, spot.point + step, ground.layers).end.point.y - spot.point.y).abs() > relief
            }) {
                add(Cover {
                    position: spot.point - Vec3::Y * sight.float_at(spot.point),
                    facing: Vec3::ZERO,
                    high: false,
                    sides: [None; 2],
                    exits: exits(ground, spot, Vec3::NEG_Z),
                    node: NodeId::NONE,
                    spot,
                    component: ground.mesh.component(spot, ground.layers),
                });
            }
        });
    }
}

/// Gives a place on uneven ground its peeks. It still hides from any side, for as long as the rays say so.
pub(crate) fn against(ground: Ground, cover: Cover, threat: Vec3) -> Cover {
    let way = heading(cover.position, threat);
    let peek = |metres: f32| {
        let step =
            ground.mesh.walk(cover.spot, cover.spot.point + way * metres, ground.layers).end.point - cover.spot.point;
        (step.dot(way) > metres / 2.0).then_some(cover.position + step)
    };
    if ground.mesh.holds(cover.spot) { Cover { sides: PEEKS.map(peek), ..cover } } else { cover }
}
