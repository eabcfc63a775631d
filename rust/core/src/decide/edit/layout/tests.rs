//! Tests of the layout of a machine's graph, on generated machines.

use glam::Vec2;
use serde_json::json;

use crate::base::random::Random;
use crate::decide::edit::layout::{self, State};
use crate::decide::edit::routing::{Area, Arrow, Route};
use crate::decide::edit::words;
use crate::decide::outline;
use crate::tasks::CATALOG;
use crate::testing;

/// A machine in which every state can be reached, with `extra` more arrows, among them loops and opposite pairs.
fn machine(random: &mut Random, count: usize, extra: usize) -> (Vec<State>, Vec<Arrow>) {
    let mut ends: Vec<_> = (1..count).map(|to| (random.below(to), to)).collect();
    ends.extend((0..extra).map(|_| (random.below(count), random.below(count))));
    ends.sort_unstable();
    ends.dedup();
    let mut arrow = |(from, to)| {
        let whole = Vec2::new(random.between(40.0, 150.0) as f32, 17.0 * (1 + random.below(3)) as f32);
        Arrow { from, to, labels: [whole, Vec2::new(whole.x.min(80.0), 17.0), Vec2::new(18.0, 17.0)] }
    };
    let arrows = ends.into_iter().map(&mut arrow).collect();
    let state = |_| State { size: Vec2::new(random.between(76.0, 150.0) as f32, 30.0), centre: None };
    ((0..count).map(state).collect(), arrows)
}

/// Every label is on its own arrow and hides nothing. Returns how many lie on another arrow too.
fn check(boxes: &[Area], arrows: &[Arrow], routes: &[Route], what: &str) -> usize {
    assert_eq!(routes.len(), arrows.len());
    let mut crossed = 0;
    for (index, (arrow, route)) in arrows.iter().zip(routes).enumerate() {
        let touches = |state: usize, point| boxes[state].grown(4.0).overlaps(Area { centre: point, half: Vec2::ZERO });
        assert!(touches(arrow.from, route.points[0]) && touches(arrow.to, *route.points.last().unwrap()), "{what}");
        assert!(route.points.contains(&route.label.centre) && route.label.half * 2.0 == arrow.labels[route.form]);
        let others = || routes[..index].iter().chain(&routes[index + 1..]);
        let mut areas = boxes.iter().copied().chain(others().map(|other| other.label));
        assert!(!areas.any(|area| area.overlaps(route.label)), "{what}: label {index} is covered");
        crossed += usize::from(others().any(|other| other.crosses(route.label)));
    }
    crossed
}

#[test]
fn in_an_arranged_machine_every_label_is_on_its_own_arrow_and_no_other() {
    let (mut labels, mut shortened) = (0, 0);
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let count = 1 + random.below(12);
        let (states, arrows) = machine(&mut random, count, count + 2);
        let (boxes, routes) = layout::graph(&states, &arrows);
        assert_eq!(check(&boxes, &arrows, &routes, &format!("seed {seed}")), 0, "seed {seed}");
        labels += routes.len();
        shortened += routes.iter().filter(|route| route.form > 0).count();
    }
    assert!(shortened * 100 < labels, "{shortened} of {labels}");
}

#[test]
fn placed_states_stay_put_and_their_labels_stay_clear() {
    let (mut labels, mut crossed) = (0, 0);
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let count = 2 + random.below(8);
        let (mut states, arrows) = machine(&mut random, count, count);
        for (index, state) in states.iter_mut().enumerate() {
            let aside = Vec2::new(random.between(-40.0, 40.0) as f32, random.between(-30.0, 30.0) as f32);
            state.centre = Some(Vec2::new((index % 3) as f32 * 260.0, (index / 3) as f32 * 130.0) + aside);
        }
        let (boxes, routes) = layout::graph(&states, &arrows);
        assert!(boxes.iter().zip(&states).all(|(area, state)| Some(area.centre) == state.centre));
        crossed += check(&boxes, &arrows, &routes, &format!("seed {seed}"));
        labels += routes.len();
    }
    assert!(crossed * 100 < labels, "{crossed} of {labels}");
}

#[test]
fn a_new_state_and_a_copy_get_free_places_and_move_no_other() {
    let state = |centre| State { size: Vec2::new(90.0, 30.0), centre };
    let places = [Some(Vec2::ZERO), Some(Vec2::X * 200.0), None, Some(Vec2::ZERO), None];
    let boxes = layout::graph(&places.map(state), &[]).0;
    assert_eq!([boxes[0].centre, boxes[1].centre], [Vec2::ZERO, Vec2::X * 200.0]);
    assert!((0..5).all(|one| (0..one).all(|other| !boxes[one].grown(8.0).overlaps(boxes[other]))));
}

#[test]
fn a_huge_machine_and_an_empty_one_are_laid_out() {
    let (states, arrows) = machine(&mut Random::new(1), 200, 100);
    let (boxes, routes) = layout::graph(&states, &arrows);
    check(&boxes, &arrows, &routes, "huge");
    assert_eq!(layout::graph(&[], &arrows), (vec![], vec![]));
}

#[test]
fn a_states_place_is_in_no_save_and_no_summary() {
    let program = |place: Option<[i32; 2]>| {
        let state = json!({ "kind": "state", "name": "only", "end": "success", "graph_position": place });
        testing::program(json!({}), json!({ "kind": "machine", "graph_position": place, "children": [state] }))
    };
    let (plain, placed) = (program(None), program(Some([40, -8])));
    assert!(placed.runs && outline::of(&plain).tasks == outline::of(&placed).tasks);
    assert_eq!(words::summary(&placed.tasks[1].def, CATALOG), "end: success");
}
