use glam::{Affine3A, Vec3, vec3};

use super::*;
use crate::base::physics::Boxes;
use crate::base::random::Random;
use crate::navigation::level::{Hull, Level};

const BODY: Hull = Hull::cylinder(0.4, 0.4);

/// Ground, and a room of 8 by 4 by 8 m about the origin. Its wall at +Z has a square window of that side.
pub(crate) fn room(window: f32) -> Boxes {
    let mut boxes = Boxes::default();
    boxes.add(vec3(0.0, -0.5, 0.0), vec3(80.0, 1.0, 80.0));
    boxes.add(vec3(0.0, 4.0, 0.0), vec3(8.2, 0.2, 8.2));
    boxes.add(vec3(0.0, 2.0, -4.0), vec3(8.2, 4.0, 0.2));
    for side in [-1.0, 1.0] {
        boxes.add(vec3(side * 4.0, 2.0, 0.0), vec3(0.2, 4.0, 8.2));
        boxes.add(vec3(side * (2.0 + window / 4.0), 2.0, 4.0), vec3(4.0 - window / 2.0, 4.0, 0.2));
        boxes.add(vec3(0.0, 2.0 + side * (1.0 + window / 4.0), 4.0), vec3(8.0, 2.0 - window / 2.0, 0.2));
    }
    boxes
}

fn fly(tree: &mut Octree, level: &mut dyn Level, ends: [Vec3; 2]) -> AirSearch {
    let mut search = AirSearch::default();
    search.start(tree, ends, false, level);
    while search.advance(tree, level).is_pending() {}
    let is_hit = |leg: &&[Vec3]| level.sweep(leg[0], leg[1], BODY.grown(-0.01)).is_some();
    assert_eq!(search.points.windows(2).find(is_hit), None, "{ends:?}");
    search
}

fn length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn it_finds_the_window_on_the_far_side_of_a_room() {
    for (window, most_queries) in [(1.2, 30_000), (1.5, 15_000), (2.0, 4_000)] {
        let (mut tree, ends) = (Octree::new(BODY), [vec3(1.0, 2.0, -15.0), vec3(-2.0, 1.0, -2.0)]);
        let search = fly(&mut tree, &mut room(window), ends);
        assert!(search.is_whole && search.points.last() == Some(&ends[1]));
        assert!(length(&search.points) < 34.0 && search.points.len() < 9, "{:?}", search.points);
        assert!(tree.queries < most_queries, "{} for {window} m", tree.queries);
    }
}

#[test]
fn a_sealed_room_is_found_out_without_filling_the_world() {
    for ends in [[vec3(0.0, 2.0, 30.0), Vec3::Y], [Vec3::Y, vec3(0.0, 2.0, 30.0)]] {
        let mut tree = Octree::new(BODY);
        let search = fly(&mut tree, &mut room(0.7), ends);
        let end = search.points[search.points.len() - 1];
        assert!(!search.is_whole && end.distance(ends[1]) < ends[0].distance(ends[1]) - 2.0, "{:?}", search.points);
        assert!(tree.queries < 30_000, "{}", tree.queries);
    }
}

#[test]
fn paths_among_random_boxes_are_clear_and_do_not_depend_on_what_was_asked_before() {
    let (mut random, mut boxes, mut used) = (Random::new(3), room(1.5), Octree::new(BODY));
    let mut any = |low: f64, high: f64| Vec3::from([(); 3].map(|()| random.between(low, high) as f32));
    for _ in 0..40 {
        boxes.add(any(-20.0, 20.0) * vec3(1.0, 0.2, 1.0) - Vec3::X * 30.0, any(0.2, 7.0));
    }
    for _ in 0..25 {
        let ends = [(); 2].map(|()| any(-20.0, 20.0).abs() * vec3(-2.0, 0.2, 1.0) + vec3(0.0, 0.6, -9.0));
        if ends.iter().all(|&end| !boxes.fills(end, BODY.grown(0.3))) {
            let (warm, cold) = (fly(&mut used, &mut boxes, ends), fly(&mut Octree::new(BODY), &mut boxes, ends));
            assert!(warm.is_whole && warm.points == cold.points, "{ends:?}");
        }
    }
}

#[test]
fn a_path_stays_in_an_area_that_bends() {
    let zone = |centre: Vec3, half_size| Zone {
        from_world: Affine3A::from_translation(-centre),
        half_size,
        is_round: false,
        margin: 0.0,
    };
    let zones = vec![zone(Vec3::ZERO, vec3(10.0, 2.0, 2.0)), zone(vec3(8.0, 0.0, 8.0), vec3(2.0, 2.0, 10.0))];
    let area = Area { zones, inset: BODY.radius };
    let level = &mut Confined { level: &mut Boxes::default(), area: &area, body: BODY };
    let search = fly(&mut Octree::new(BODY), level, [Vec3::X * -8.0, vec3(8.0, 0.0, 16.0)]);
    assert!(search.is_whole && (26.0..32.0).contains(&length(&search.points)), "{:?}", search.points);
    assert!(area.clamp(Vec3::splat(-30.0), 0.1).abs_diff_eq(vec3(-9.5, -1.5, -1.5), 0.05));
}
