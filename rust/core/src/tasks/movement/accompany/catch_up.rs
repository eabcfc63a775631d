//! Putting a companion near its leader while nobody is looking.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::{Leader, gap, pose};
use crate::decide::prelude::*;
use crate::tactics::field::{STANDING, Sight};
use crate::tactics::heading;

/// It tries these many meters from the leader, and so many eighths of a circle round from behind it.
const DISTANCES: [f32; 4] = [3.0, 6.0, 12.0, 20.0];
const TURNS: [f32; 7] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0];
/// The cosine of half the leader's field of view.
const VIEW: f32 = 0.25;

/// Returns whether it could.
pub(super) fn unseen(cx: &mut Cx, leader: &Leader) -> bool {
    let me = pose(cx).position;
    if is_seen(cx, leader, me) {
        return false;
    }
    let steps =
        DISTANCES.into_iter().flat_map(|metres| TURNS.map(|turn| -leader.forward.rotate_y(turn * FRAC_PI_4) * metres));
    for step in steps {
        let Some(place) = ground_at(cx, leader, step) else { continue };
        if (DISTANCES[0] / 2.0..gap(me, leader.place)).contains(&gap(place, leader.place))
            && !is_seen(cx, leader, place)
        {
            cx.game.systems_mut().motion.glide_to(cx.agent, place, 0.0, false);
            return true;
        }
    }
    false
}

/// Where its feet can be, about `step` from the leader and with a short way to it.
fn ground_at(cx: &mut Cx, leader: &Leader, step: Vec3) -> Option<Vec3> {
    let (agent, motion) = (cx.agent, &mut cx.game.systems_mut().motion);
    if motion.is_platformer(agent) {
        return motion.random_ledge_point(agent, leader.place, step.length(), &mut cx.brains.agents[agent].random);
    } else if let Some(air) = crate::tasks::air::Air::of(cx) {
        let from = air.over(cx, leader.place);
        return Some(air.towards(cx, from, from + step));
    }
    let place = leader.step(cx, step);
    Some(place - Vec3::Y * Sight::of(cx).float_at(place))
}

/// By the leader, or by the camera. A deterministic game has no camera.
fn is_seen(cx: &mut Cx, leader: &Leader, feet: Vec3) -> bool {
    let head = feet + Vec3::Y * cx.game.systems().motion.size(cx.agent).height;
    let camera = cx.host.scenery().camera_on(cx.me().body, feet.midpoint(head)).filter(|_| !cx.budget.deterministic);
    let is_flat = cx.game.systems().motion.is_flat(cx.agent);
    let eyes = (heading(leader.place, feet).dot(leader.forward) > VIEW).then_some(leader.place + Vec3::Y * STANDING);
    let mut sight = Sight::of(cx);
    // A 2D camera sees past every wall.
    is_flat && camera.is_some()
        || camera.into_iter().chain(eyes.filter(|_| !is_flat)).any(|from| {
            [head, feet.midpoint(head)].into_iter().any(|point| sight.cast(from, point, leader.node).is_none())
        })
}
