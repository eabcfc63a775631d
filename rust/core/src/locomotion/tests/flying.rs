use glam::vec3;

use super::site::Site;
use super::*;

const DRONE: Abilities = Abilities { hover_height: 2.0, ..Abilities::FLYER };

fn field() -> Site {
    let mut site = Site::new([]);
    site.colliders.0.add(Vec3::Y * -0.5, vec3(200.0, 1.0, 200.0));
    site
}

#[test]
fn it_keeps_its_height_over_the_ground_and_goes_exactly_to_a_goal_in_the_air() {
    let mut site = field();
    site.colliders.0.add(vec3(15.0, 0.5, 0.0), vec3(12.0, 1.0, 40.0));
    let agent = site.add(Vec3::Y * 0.5, DRONE);
    (0..180).for_each(|_| site.frame());
    assert!((site.pose(agent).position.y - 2.0).abs() < 0.1, "{:?}", site.pose(agent));
    let (end, poses) = site.send(agent, Vec3::X * 35.0, 4.0);
    let height_at = |x: f32| poses.iter().find(|pose| pose.position.x > x).unwrap().position.y;
    assert!(end == Progress::Arrived && (height_at(15.0) - 3.0).abs() < 0.2 && (height_at(32.0) - 2.0).abs() < 0.2);
    assert_eq!(site.send(agent, vec3(30.0, 9.0, 4.0), 4.0).0, Progress::Arrived);
    (0..120).for_each(|_| site.frame());
    assert!(site.pose(agent).position.distance(vec3(30.0, 9.0, 4.0)) < 0.5);
}

#[test]
fn errands_among_boxes_end_truthfully_at_any_speed_and_weight() {
    let (mut random, mut site) = (Random::new(5), field());
    let mut any = |low: f64, high: f64| Vec3::from([(); 3].map(|()| random.between(low, high) as f32));
    for _ in 0..50 {
        site.colliders.0.add(any(-20.0, 20.0) * vec3(1.0, 0.2, 1.0), any(0.2, 7.0));
    }
    let agent = site.add(Vec3::Y * 20.0, DRONE);
    for errand in 0..40 {
        let acceleration = [None, Some(3.0), Some(1e7)][errand % 3];
        site.motion.set_abilities(agent, Abilities { acceleration, ..DRONE }, None);
        let goal = any(0.0, 40.0) * vec3(1.0, 0.1, 1.0) + vec3(-20.0, 0.5, -20.0);
        let body = site.motion.movers[agent].hull();
        let is_open = !site.colliders.level().fills(goal, body.grown(0.3));
        let end = site.send(agent, goal, 2.0 + (errand % 5) as f32 * 3.0).0;
        assert!(
            end == Progress::Arrived || !is_open && end == Progress::Failed(Failure::Unreachable),
            "{end:?} for {goal}"
        );
    }
}

#[test]
fn a_wall_that_appears_is_flown_round_and_one_that_goes_is_flown_through() {
    let mut site = field();
    let agent = site.add(Vec3::Y * 3.0, Abilities::FLYER);
    site.motion.go(agent, FIRST, Go { goal: vec3(20.0, 3.0, 0.0), speed: 4.0, within: 0.5, stop: true });
    (0..60).for_each(|_| site.frame());
    site.colliders.0.add(vec3(10.0, 3.0, 0.0), vec3(0.2, 8.0, 8.0));
    assert_eq!(site.send(agent, vec3(20.0, 3.0, 0.0), 4.0).0, Progress::Arrived);
    site.colliders.0.add(vec3(-9.0, 3.0, 0.0), Vec3::splat(6.0));
    assert_eq!(site.send(agent, vec3(-9.0, 3.0, 0.0), 4.0).0, Progress::Failed(Failure::Unreachable));
    site.colliders.0.solids.pop();
    assert_eq!(site.send(agent, vec3(-9.0, 3.0, 0.0), 4.0).0, Progress::Arrived);
}

#[test]
fn flyers_that_cross_in_one_point_pass_each_other_in_height_too() {
    (10..=20).for_each(cross_in_one_point);
}

fn cross_in_one_point(count: u8) {
    let mut site = field();
    let turn = std::f32::consts::TAU / f32::from(count);
    let starts = (0..count).map(|index| Vec3::X.rotate_y(f32::from(index) * turn) * 9.0 + Vec3::Y * 6.0);
    let flyers: Vec<_> = starts.map(|start| (site.add(start, DRONE), (-start).with_y(6.0))).collect();
    flyers
        .iter()
        .for_each(|&(agent, goal)| site.motion.go(agent, FIRST, Go { goal, speed: 4.0, within: 0.5, stop: true }));
    let (mut closest, mut highest) = (f32::INFINITY, 0.0f32);
    for _ in 0..600 {
        site.frame();
        let places: Vec<_> = flyers.iter().map(|flyer| site.pose(flyer.0).position).collect();
        for (index, place) in places.iter().enumerate() {
            closest = places[..index].iter().map(|other| other.distance(*place)).fold(closest, f32::min);
            highest = highest.max((place.y - 6.0).abs());
        }
    }
    assert!(flyers.iter().all(|flyer| site.motion.progress(flyer.0, FIRST) == Progress::Arrived));
    assert!(closest > 2.0 * RADIUS - 0.08 && highest > RADIUS, "{closest} m apart, {highest} m up");
}

#[test]
fn it_banks_into_a_turn_and_levels_out() {
    let mut site = field();
    let agent = site.add(Vec3::Y * 5.0, Abilities { bank: 0.5, acceleration: Some(6.0), ..DRONE });
    site.motion.go(agent, FIRST, Go { goal: vec3(0.0, 5.0, -90.0), speed: 6.0, within: 0.5, stop: true });
    (0..120).for_each(|_| site.frame());
    site.motion.go(agent, FIRST, Go { goal: vec3(-90.0, 5.0, -10.0), speed: 6.0, within: 0.5, stop: true });
    let rolls: Vec<_> = (0..300).map(|_| (site.frame(), site.motion.roll(agent)).1).collect();
    assert!(
        rolls.iter().any(|&roll| roll > 0.3)
            && rolls.iter().all(|roll| (-0.15..=0.5).contains(roll))
            && rolls[299].abs() < 0.01,
        "{:.2?}",
        rolls.iter().step_by(10).collect::<Vec<_>>()
    );
}

#[test]
fn a_swarm_gets_through_one_window_both_ways() {
    for (window, count) in [(1.4, 12), (1.4, 30), (2.0, 30), (1.3, 2)] {
        let mut site = field();
        site.colliders.0 = crate::navigation::air::tests::room(window);
        for index in 0..count {
            let (side, rank) = (if index % 2 == 0 { 1.0 } else { -1.0 }, index / 2);
            let place = vec3((rank % 5) as f32 * 1.3 - 2.6, 1.5 + (rank / 5) as f32 * 0.9, 4.0);
            let agent = site.add(place + Vec3::Z * side * 3.0, Abilities::FLYER);
            site.motion.go(
                agent,
                FIRST,
                Go { goal: place - Vec3::Z * side * 6.0, speed: 4.0, within: 0.5, stop: true },
            );
        }
        (0..60 * (10 + count)).for_each(|_| site.frame());
        let late = site.ids.keys().filter(|&agent| site.motion.progress(agent, FIRST) != Progress::Arrived);
        let late: Vec<_> = late.map(|agent| site.pose(agent).position).collect();
        assert!(late.is_empty(), "{count} through {window} m: {late:.1?}");
    }
}
