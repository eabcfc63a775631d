//! Choosing where to go to get away from something.

use std::f32::consts::TAU;

use glam::Quat;

use super::follow::gap;
use super::*;

const DIRECTIONS: u8 = 12;
/// How many random navmesh points are tried when no straight line leads far enough.
const SAMPLES: u8 = 12;
/// The least meters that a retreat must gain. With less, the agent is cornered.
const LEAST_GAIN: f32 = 0.4;

/// The nearest place `distance` from `threat`, or else the farthest from it that is in a straight line. `None` when
/// the agent is cornered.
pub(super) fn retreat(cx: &mut Cx, threat: Vec3, distance: f32) -> Option<Vec3> {
    let me = pose(cx);
    let away = (me.position - threat).with_y(0.0).normalize_or(-me.forward);
    let now = gap(me.position, threat);
    if cx.game.systems().motion.is_platformer(cx.agent) {
        let end = cx.game.systems_mut().motion.along_ledge(cx.agent, threat.x + distance.copysign(away.x), None);
        // In the air it is not cornered yet.
        return end.map_or(Some(me.position + Vec3::X * distance.copysign(away.x)), |end| {
            Some(end).filter(|&end| gap(end, threat) > now + LEAST_GAIN)
        });
    }
    // The same two distances along the ground. A height between the two counts towards them, as it does in `gap`.
    let beside = (me.position - threat).with_y(0.0).length();
    let level = (distance * distance - now * now + beside * beside).max(0.0).sqrt();
    let (air, mut best) = (Air::of(cx), (now + LEAST_GAIN, None));
    for index in 0..DIRECTIONS {
        // Try straight away first, then alternate sides at wider angles, but never towards the threat.
        let angle = f32::from(index.div_ceil(2)) * TAU / 20.0 * if index % 2 == 0 { 1.0 } else { -1.0 };
        let (sine, cosine) = angle.sin_cos();
        let length = (level * level - (beside * sine).powi(2)).max(0.0).sqrt() - beside * cosine;
        let step = Quat::from_rotation_y(angle) * away * length;
        let (end, is_whole) = match (&air, cx.game.systems().motion.mesh(cx.agent)) {
            (Some(air), _) => {
                let end = air.towards(cx, me.position, me.position + step);
                (end, end == me.position + step)
            }
            (None, Some((mesh, spot, layers))) => {
                let walk = mesh.walk(spot, spot.point + step, layers);
                (walk.end.point, walk.wall.is_none())
            }
            (None, None) => (me.position + step, true),
        };
        if is_whole {
            return Some(end);
        } else if gap(end, threat) > best.0 {
            best = (gap(end, threat), Some(end));
        }
    }
    let Some((mesh, spot, layers)) = cx.game.systems().motion.mesh(cx.agent) else { return best.1 };
    let random = &mut cx.brains.agents[cx.agent].random;
    let samples = (0..SAMPLES).map(|_| mesh.random_point(spot, distance * 1.5, layers, random).point);
    let safe = samples.filter(|&point| gap(point, threat) >= distance && gap(point, me.position) < gap(point, threat));
    safe.min_by(|a, b| a.distance(me.position).total_cmp(&b.distance(me.position))).or(best.1)
}
