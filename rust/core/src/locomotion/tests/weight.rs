use glam::vec3;

use super::site::{FRAME, Site};
use super::*;

#[test]
fn no_kind_accelerates_harder_than_it_may_and_each_still_stops_at_its_goal() {
    for abilities in [Abilities::WALKER, Abilities::FLYER, Abilities::CAR] {
        let mut site = Site::new([(0.0, [-60.0, -60.0, 60.0, 60.0])]);
        let agent = site.add(Vec3::ZERO, Abilities { acceleration: Some(1.5), ..abilities });
        site.motion.go(agent, FIRST, Go { goal: Vec3::Z * -50.0, speed: 6.0, within: 0.5, stop: true });
        (0..240).for_each(|_| site.frame());
        let (end, poses) = site.send(agent, vec3(6.0, 0.0, 10.0), 6.0);
        let changes =
            poses.windows(2).map(|pair| (pair[1].velocity.length() - pair[0].velocity.length()).abs() / FRAME);
        let hardest = changes.fold(0.0, f32::max);
        (0..120).for_each(|_| site.frame());
        let miss = site.pose(agent).position.distance(vec3(6.0, 0.0, 10.0));
        assert!(
            end == Progress::Arrived && hardest < 1.6 && miss < 0.6,
            "{:?}: {end:?}, {hardest} m/s², {miss} m",
            abilities.kind
        );
    }
}

#[test]
fn an_arcade_body_is_at_full_speed_in_one_frame() {
    let mut site = Site::new([(0.0, [-60.0, -60.0, 60.0, 60.0])]);
    let agent = site.add(Vec3::ZERO, Abilities { acceleration: Some(1e7), ..Abilities::WALKER });
    for way in [Vec3::X, Vec3::NEG_X] {
        assert!(site.send(agent, way * 9.0, 6.0).1[1].velocity.abs_diff_eq(way * 6.0, 0.01));
    }
}

#[test]
fn a_slow_turner_walks_the_way_that_it_faces() {
    for rate in [20.0, 90.0] {
        let mut site = Site::new([(0.0, [-20.0, -20.0, 20.0, 0.5]), (0.0, [5.0, 0.5, 20.0, 20.0])]);
        let agent = site.add(Vec3::ZERO, Abilities::WALKER);
        site.motion.set_turn_rate(agent, rate);
        for goal in [vec3(6.0, 0.0, 15.0), vec3(-5.0, 0.0, -1.0)] {
            let (end, poses) = site.send(agent, goal, 4.0);
            let slips = poses
                .iter()
                .filter(|pose| pose.velocity.length() > 0.5)
                .map(|pose| pose.velocity.angle_between(pose.forward));
            let worst = slips.fold(0.0, f32::max);
            assert!(end == Progress::Arrived && worst < 0.5, "{end:?}, {worst} radians at {rate}");
        }
    }
}
