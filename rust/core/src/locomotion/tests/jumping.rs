use glam::vec3;

use super::site::{FRAME, Site};
use super::*;
use crate::base::ids::NodeId;
use crate::navigation::navmesh::Link;

const LEAPER: Abilities = Abilities { jump_height: 1.5, jump_distance: 3.0, drop_height: 4.0, ..Abilities::WALKER };
const UNREACHABLE: Progress = Progress::Failed(Failure::Unreachable);

fn two_platforms(gap: f32, rise: f32) -> Site {
    Site::of_platforms(&[(0.0, [-10.0, -4.0, 0.0, 4.0]), (rise, [gap, -4.0, gap + 10.0, 4.0])])
}

#[test]
fn it_jumps_and_drops_up_to_its_limits_and_no_further() {
    let within = [(2.9, 0.0), (0.0, 1.5), (0.0, -4.0), (2.0, 1.2), (2.5, -3.0)].map(|it| (it, Progress::Arrived));
    let beyond = [(3.6, 0.0), (0.0, 1.7), (0.0, -4.2)].map(|it| (it, UNREACHABLE));
    for ((gap, rise), end) in within.into_iter().chain(beyond) {
        let mut site = two_platforms(gap, rise);
        let agent = site.add(Vec3::X * -6.0, LEAPER);
        assert_eq!(site.send(agent, vec3(gap + 7.0, rise, 1.0), 3.0).0, end, "gap {gap}, rise {rise}");
        let landings = site.events.iter().filter(|event| event.1 == Event::Landed).count();
        assert_eq!([site.jumps(), landings], [usize::from(end == Progress::Arrived); 2]);
    }
}

#[test]
fn one_who_can_only_drop_does_not_get_back_and_a_walker_stays() {
    let mut site = two_platforms(0.0, -2.0);
    let (dropper, walker) = (
        site.add(Vec3::X * -6.0, Abilities { drop_height: 2.0, ..Abilities::WALKER }),
        site.add(Vec3::X * -8.0, Abilities::WALKER),
    );
    assert_eq!(site.send(dropper, vec3(7.0, -2.0, 0.0), 3.0).0, Progress::Arrived);
    assert_eq!(site.send(dropper, Vec3::X * -6.0, 3.0).0, UNREACHABLE);
    assert_eq!(site.send(walker, vec3(7.0, -2.0, 0.0), 3.0).0, UNREACHABLE);
}

#[test]
fn a_jump_is_a_parabola_under_gravity() {
    let mut site = two_platforms(2.5, 1.0);
    let agent = site.add(Vec3::X * -6.0, LEAPER);
    let poses = site.send(agent, vec3(9.0, 1.0, 0.0), 3.0).1;
    let aloft: Vec<_> =
        poses.iter().filter(|pose| (0.0..2.5).contains(&pose.position.x)).map(|pose| pose.velocity).collect();
    assert!(
        aloft.len() > 10 && aloft.windows(2).all(|pair| ((pair[1] - pair[0]) / FRAME).abs_diff_eq(Vec3::Y * -9.8, 0.1)),
        "{aloft:?}"
    );
}

#[test]
fn it_vaults_a_low_wall_but_not_a_high_one_nor_under_a_low_roof() {
    for (wall, roof, end) in [(1.2, 9.0, Progress::Arrived), (1.8, 9.0, UNREACHABLE), (1.2, 2.6, UNREACHABLE)] {
        let mut site = two_platforms(0.4, 0.0);
        site.colliders.0.add(vec3(0.2, 0.0, 0.0), vec3(0.4, 2.0 * wall, 9.0));
        site.colliders.0.add(vec3(0.0, roof + 0.5, 0.0), vec3(30.0, 1.0, 9.0));
        let agent = site.add(Vec3::X * -6.0, LEAPER);
        assert_eq!(site.send(agent, Vec3::X * 6.0, 3.0).0, end, "wall {wall}, roof {roof}");
    }
}

#[test]
fn it_drops_from_a_balcony_to_the_floor_that_goes_on_under_it_and_jumps_back() {
    let mut site = Site::new([(0.0, [-20.0, -20.0, 20.0, 20.0]), (3.0, [-2.5, -2.5, 2.5, 2.5])]);
    site.colliders.0.add(Vec3::Y * -0.5, vec3(41.0, 1.0, 41.0));
    site.colliders.0.add(Vec3::Y * 2.9, vec3(6.0, 0.2, 6.0));
    let agent = site.add(Vec3::Y * 3.0, Abilities { jump_height: 3.0, ..LEAPER });
    assert_eq!([Vec3::X * 10.0, Vec3::Y * 3.0].map(|goal| site.send(agent, goal, 3.0).0), [Progress::Arrived; 2]);
}

#[test]
fn it_walks_when_that_is_not_much_longer() {
    for (start, jumps) in [(8.0, 0), (-8.0, 1)] {
        let mut site = Site::of_platforms(&[
            (0.0, [-10.0, -10.0, 0.0, 10.0]),
            (0.0, [2.0, -10.0, 12.0, 10.0]),
            (0.0, [-10.0, 9.0, 12.0, 14.0]),
        ]);
        let agent = site.add(vec3(-3.0, 0.0, start), LEAPER);
        assert_eq!((site.send(agent, vec3(5.0, 0.0, start), 3.0).0, site.jumps()), (Progress::Arrived, jumps));
    }
}

#[test]
fn a_jump_that_has_been_blocked_since_is_not_made() {
    let mut site = two_platforms(2.0, 0.0);
    let agent = site.add(vec3(-6.0, 0.0, -2.0), LEAPER);
    site.frame();
    site.colliders.0.add(vec3(1.0, 0.0, -2.0), vec3(0.2, 20.0, 5.0));
    assert_eq!((site.send(agent, vec3(8.0, 0.0, -2.0), 3.0).0, site.jumps()), (Progress::Arrived, 1));
    site.colliders.0.add(Vec3::X, vec3(0.2, 20.0, 20.0));
    assert_eq!((site.send(agent, Vec3::X * -6.0, 3.0).0, site.jumps()), (Progress::Failed(Failure::Stuck), 1));
}

#[test]
fn a_link_is_jumped_over_a_gap_whatever_the_limits_and_walked_over_ground() {
    for has_bridge in [false, true] {
        let mut site = two_platforms(6.0, 0.0);
        let (ends, map) = ([Vec3::X * -0.8, Vec3::X * 6.8], &mut site.motion.maps[site.map]);
        map.mesh.set_links(
            vec![Link { node: NodeId(1), ends, bidirectional: true, layers: 1, enter_cost: 0.0, travel_cost: 1.0 }],
            1.0,
        );
        map.commit();
        if has_bridge {
            site.colliders.0.add(vec3(3.0, -0.5, 0.0), vec3(7.0, 1.0, 1.0));
        }
        let agent = site.add(Vec3::X * -6.0, Abilities::WALKER);
        assert_eq!(
            (site.send(agent, Vec3::X * 12.0, 3.0).0, site.jumps()),
            (Progress::Arrived, usize::from(!has_bridge))
        );
    }
}
