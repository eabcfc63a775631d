//! Platformers among random blocks, where every frame is checked against the blocks themselves.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles, vec2};

use super::site::Site;
use super::*;
use crate::navigation::ledges::Solid;
use crate::navigation::navmesh::BodyShape;

const HALF: Vec2 = vec2(0.3, 0.6);
const JUMPER: Abilities =
    Abilities { kind: Kind::Platform, jump_height: 2.2, jump_distance: 3.2, drop_height: 2.2, ..Abilities::WALKER };

/// Each block is its top left corner and its size.
fn site_of(blocks: &[[Vec2; 2]], start: Vec2, radius: f32) -> (Site, AgentId) {
    let mut site = Site::new([]);
    let solid = |&[position, size]: &[Vec2; 2]| {
        let outline = Arc::from([Vec2::ZERO, size * Vec2::X, size, size * Vec2::Y]);
        Solid { outline, position, radius: 0.0, is_one_way: false, layers: 1 }
    };
    site.motion.maps[site.map].ledges.level.set_fixed(blocks.iter().map(solid).collect(), |_| false);
    let agent = site.add(start.extend(0.0).xzy(), JUMPER);
    let shape = BodyShape { centre: Vec2::NEG_Y * HALF.y, half_size: HALF - radius, radius };
    site.motion.set_body_info(agent, BodyInfo { shape, is_flat: true, is_upright: true, ..BodyInfo::default() });
    (site, agent)
}

#[test]
fn whatever_it_can_reach_it_reaches_without_entering_a_block() {
    let mut arrivals = 0;
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut pair = |low: Vec2, high: Vec2| low + (high - low) * vec2(random.unit() as f32, random.unit() as f32);
        let mut blocks = vec![[vec2(-5.0, 0.0), vec2(45.0, 1.0)]];
        blocks.extend((0..24).map(|_| [pair(vec2(0.0, -9.0), vec2(30.0, -0.5)), pair(vec2(0.5, 0.2), vec2(4.0, 1.5))]));
        let (mut site, agent) = site_of(&blocks, vec2(-3.0, -1.0), if seed % 2 == 0 { 0.0 } else { HALF.x });
        for [corner, size] in blocks.iter().copied().skip(1).step_by(4) {
            let (end, poses) = site.send(agent, Vec3::new(corner.x + size.x / 2.0, 0.0, corner.y), 4.0);
            assert!(matches!(end, Progress::Arrived | Progress::Failed(Failure::Unreachable)), "seed {seed}: {end:?}");
            arrivals += usize::from(end == Progress::Arrived);
            for middle in poses.iter().map(|pose| pose.position.xz() - Vec2::Y * HALF.y) {
                let gap =
                    |&[corner, size]: &[Vec2; 2]| (corner + size / 2.0 - middle).abs() - size / 2.0 - (HALF - HALF.x);
                assert!(
                    blocks.iter().map(gap).all(|gap| gap.max(Vec2::ZERO).length() > HALF.x - 0.1),
                    "seed {seed}: in at {middle}"
                );
            }
        }
        assert_eq!(site.jumps(), site.events.iter().filter(|event| event.1 == Event::Landed).count());
    }
    assert!(arrivals > 50, "{arrivals}");
}

#[test]
fn its_limits_are_the_height_of_a_ledge_and_the_width_of_a_gap() {
    for (gap, rise, can) in [
        (3.1, 0.0, true),
        (3.9, 0.0, false),
        (0.0, 2.1, true),
        (0.0, 2.5, false),
        (3.0, 2.0, true),
        (0.0, -2.1, true),
        (1.0, -2.5, false),
    ] {
        for radius in [0.0, HALF.x] {
            let blocks = [[vec2(-5.0, 0.0), vec2(5.0, 9.0)], [vec2(gap, -rise), vec2(5.0, 9.0)]];
            let (mut site, agent) = site_of(&blocks, vec2(-3.0, 0.0), radius);
            let end = site.send(agent, Vec3::new(gap + 3.0, 0.0, -rise), 3.0).0;
            assert_eq!(end == Progress::Arrived, can, "{gap} m across and {rise} m up, with a radius of {radius}");
        }
    }
}
