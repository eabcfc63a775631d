use glam::vec3;

use super::site::{FRAME, Site};
use super::*;

fn car(turn_radius: f32, reverse_speed: f32) -> Abilities {
    Abilities { turn_radius, reverse_speed, ..Abilities::CAR }
}

/// Checks that it never slid nor turned too tightly, and gives the meters that it went in reverse.
fn metres_in_reverse(poses: &[Pose], abilities: Abilities) -> f32 {
    let steps = poses.windows(2).map(|pair| {
        let step = flat(pair[1].position - pair[0].position);
        let (along, turn) = (step.dot(pair[1].forward), pair[0].forward.cross(pair[1].forward).y.abs());
        assert!(step.reject_from(pair[1].forward).length() < 0.5 * FRAME, "it slid: {pair:?}");
        assert!(turn <= along.abs() / abilities.turn_radius * 1.1 + 2e-3, "it turned too tightly: {pair:?}");
        assert!(
            along * turn / FRAME / FRAME < 6.5 && -along <= abilities.reverse_speed * FRAME + 1e-4,
            "too fast: {pair:?}"
        );
        (-along).max(0.0)
    });
    steps.sum()
}

#[test]
fn in_the_open_it_reaches_any_goal_with_a_mesh_or_without() {
    let mut random = Random::new(2);
    for errand in 0..60 {
        let mut site = Site::new((errand % 2 == 0).then_some((0.0, [-90.0, -90.0, 90.0, 90.0])));
        let abilities = car([1.0, 5.0, 9.0][errand % 3], if errand % 4 < 2 { 2.0 } else { 0.0 });
        let agent = site.add(Vec3::ZERO, abilities);
        for _ in 0..2 {
            let goal = site.pose(agent).position
                + Vec3::X.rotate_y(random.between(0.0, 6.3) as f32) * random.between(1.0, 22.0) as f32;
            let (end, poses) = site.send(agent, goal, random.between(2.0, 12.0) as f32);
            assert!(
                end == Progress::Arrived && site.pose(agent).position.distance(goal) < 0.55,
                "{end:?} for {goal} in errand {errand}"
            );
            metres_in_reverse(&poses, abilities);
        }
    }
}

#[test]
fn at_a_vanishing_speed_it_stands_and_can_drive_on() {
    for speed in [0.0, 1e-30, 1e-20] {
        let mut site = Site::new(None);
        let agent = site.add(Vec3::ZERO, car(4.0, 2.0));
        site.motion.go(agent, FIRST, Go { goal: Vec3::X * 20.0, speed, within: 0.5, stop: true });
        (0..60).for_each(|_| site.frame());
        assert!(site.pose(agent).position.length() < 0.01 && site.pose(agent).forward.is_finite(), "at {speed}");
        assert_eq!(site.send(agent, Vec3::X * 20.0, 5.0).0, Progress::Arrived);
    }
}

#[test]
fn it_swings_wide_for_a_narrow_side_street() {
    let mut site =
        Site::new([(0.0, [-6.0, -40.0, 6.0, 5.0]), (0.0, [6.0, -21.0, 30.0, -19.5]), (0.0, [30.0, -40.0, 60.0, 0.0])]);
    let agent = site.add(Vec3::X * 5.0, car(4.0, 0.0));
    let (end, poses) = site.send(agent, vec3(40.0, 0.0, -20.0), 8.0);
    assert_eq!((end, metres_in_reverse(&poses, car(4.0, 0.0))), (Progress::Arrived, 0.0));
    assert!(poses.iter().any(|pose| pose.position.x < 3.5));
}

#[test]
fn in_a_dead_end_it_backs_out_if_it_may_and_else_says_so() {
    for (reverse_speed, end) in [(2.0, Progress::Arrived), (0.0, Progress::Failed(Failure::Unreachable))] {
        let mut site = Site::new([(0.0, [-1.0, -3.0, 1.0, 8.0]), (0.0, [-30.0, 8.0, 30.0, 60.0])]);
        let agent = site.add(Vec3::ZERO, car(4.0, reverse_speed));
        let (ended, poses) = site.send(agent, vec3(10.0, 0.0, 50.0), 8.0);
        let reversed = metres_in_reverse(&poses, car(4.0, reverse_speed));
        assert!(ended == end && (reverse_speed == 0.0 || (8.0..25.0).contains(&reversed)), "{ended:?}, {reversed} m");
    }
}

#[test]
fn it_finds_its_way_through_a_town_of_doors() {
    let rooms = (0..9).map(|index| [index % 3, index / 3].map(|it| it as f32 * 10.0)).flat_map(|[x, z]| {
        [[x, z, x + 8.5, z + 8.5], [x + 8.5, z + 2.0, x + 10.0, z + 2.8], [x + 6.0, z + 8.5, x + 6.8, z + 10.0]]
    });
    let (mut site, mut random) = (Site::new(rooms.map(|corners| (0.0, corners))), Random::new(4));
    let agent = site.add(vec3(4.0, 0.0, 4.0), car(2.0, 2.0));
    for _ in 0..150 {
        let [x, z] = [(); 2].map(|()| random.below(3) as f32 * 10.0 + random.between(0.0, 8.5) as f32);
        let (end, poses) = site.send(agent, vec3(x, 0.0, z), 5.0);
        assert_eq!(end, Progress::Arrived, "for {x}, {z} from {:?}", poses[0]);
        metres_in_reverse(&poses, car(2.0, 2.0));
    }
}

#[test]
fn two_that_meet_head_on_pass_each_other() {
    let mut site = Site::new([(0.0, [-30.0, -60.0, 30.0, 60.0])]);
    let cars = [20.0f32, -20.0].map(|z| (site.add(Vec3::Z * z, car(4.0, 2.0)), Vec3::Z * -z));
    for (agent, goal) in cars {
        let avoidance = Some(Avoidance { layers: 1, mask: 1, priority: 1.0, horizon: 1.0, max_speed: 9.0 });
        site.motion.set_navigation(agent, site.map, Navigation { radius: 1.2, avoidance, ..Navigation::default() });
        site.motion.begin_at(agent, -goal, goal.normalize());
        site.motion.go(agent, FIRST, Go { goal, speed: 6.0, within: 1.0, stop: true });
    }
    let gaps =
        (0..900).map(|_| (site.frame(), site.pose(cars[0].0).position.distance(site.pose(cars[1].0).position)).1);
    let closest = gaps.fold(f32::INFINITY, f32::min);
    assert!(
        closest > 2.2 && cars.iter().all(|car| site.motion.progress(car.0, FIRST) == Progress::Arrived),
        "{closest}"
    );
}
