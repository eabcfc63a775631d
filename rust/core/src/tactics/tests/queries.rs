//! Tests of position queries.

use glam::{Vec3, vec3};
use serde_json::{Value as Json, json};

use super::yard::Yard;
use crate::tactics::report::Verdict;
use crate::tasks::query::MOST_POINTS;
use crate::testing::program;

const START: Vec3 = vec3(0.0, 0.0, 4.0);

fn mixed() -> Json {
    json!({ "generator": "grid", "radius": 10, "spacing": 1, "tests": [
        { "test": "path_length", "weight": -1 },
        { "test": "hidden", "to": "foe", "weight": 9 },
        { "test": "distance", "to": "foe", "response": "linear", "low": 25, "high": 5, "weight": 12, "min": 10 },
    ] })
}

fn as_task(mut query: Json) -> Json {
    (query["kind"], query["store"]) = ("find_position".into(), "out".into());
    query
}

#[test]
fn each_generator_has_its_shape() {
    let mut yard = Yard::new(&[], Vec3::X * 9.0);
    let agent = yard.add_idle(Vec3::ZERO);
    let mut points = |query| yard.query(agent, query, usize::MAX).iter().map(|it| it.position).collect::<Vec<_>>();
    let ring = points(json!({ "generator": "ring", "radius": 5, "spacing": 1 }));
    assert!(ring.len() == 31 && ring.iter().all(|it| (it.length() - 5.0).abs() < 0.01));
    assert_eq!(points(json!({ "generator": "grid", "radius": 2, "spacing": 1, "inner_radius": 0.5 })).len(), 12);
    let cone = points(json!({ "generator": "cone", "radius": 8, "angle": 90, "toward": "foe" }));
    assert!(cone.len() > 10 && cone.iter().all(|it| it.x >= it.z.abs() && it.length() < 8.01));
    for generator in ["grid", "cone", "ring"] {
        let huge = json!({ "generator": generator, "radius": 200, "inner_radius": 1, "spacing": 0.1, "angle": 360,
            "reachable": false });
        assert!((MOST_POINTS / 2..=MOST_POINTS).contains(&points(huge).len()), "{generator}");
    }
}

#[test]
fn skipping_hopeless_points_saves_rays_and_changes_no_winner() {
    for seed in 0..4 {
        let mut yard = Yard::random(seed);
        let agent = yard.add_idle(START);
        let all = yard.query(agent, mixed(), usize::MAX);
        let rays_for_all = yard.world.budget.totals.rays;
        let best = yard.query(agent, mixed(), 3);
        assert!(best.iter().map(|it| it.score).eq(all[..3].iter().map(|it| it.score)), "seed {seed}");
        assert!(all.is_sorted_by(|a, b| a.score >= b.score));
        let rays = yard.world.budget.totals.rays - rays_for_all;
        assert!(rays < rays_for_all, "{rays} rays of {rays_for_all}");
    }
}

#[test]
fn a_small_budget_and_a_watcher_change_no_result() {
    let run = |usec, watched: bool| {
        let mut yard = Yard::random(1);
        yard.world.budget.usec = usec;
        let agent = yard.add_once(START, as_task(mixed()));
        yard.world.brains.agents[agent].trace = watched.then(Default::default);
        let (mut rays, mut most_rays) = (0, 0);
        let frames = yard.until(|yard| {
            let before = std::mem::replace(&mut rays, yard.world.budget.totals.rays);
            most_rays = most_rays.max(rays - before);
            yard.state(agent) == "done"
        });
        assert_eq!(yard.world.systems.tactics.report(agent).is_some(), watched);
        (yard.world.brains.value(agent, "out").unwrap(), frames, most_rays)
    };
    let (whole, sliced) = (run(0, false), run(40, false));
    assert_eq!(whole.0, sliced.0);
    assert!(whole.1 == 1 && sliced.1 > 5 && sliced.2 <= 24, "{whole:?} {sliced:?}");
    assert_eq!(run(40, true), sliced);
}

#[test]
fn a_watcher_sees_that_cheap_tests_ran_first_and_what_each_added() {
    let mut yard = Yard::random(2);
    let agent = yard.add_once(START, as_task(mixed()));
    yard.world.brains.agents[agent].trace = Some(Default::default());
    yard.frame();
    let report = yard.world.systems.tactics.report(agent).unwrap();
    assert_eq!(report.tests, ["distance", "hidden", "path_length"]);
    let best = report.best.unwrap();
    assert_eq!(report.scores_of(best).iter().sum::<f32>(), report.points[best].score);
    let dropped = report.points.iter().position(|point| point.verdict == Verdict::Dropped(0)).unwrap();
    assert!(report.scores_of(dropped).iter().all(|score| score.is_nan()));
}

#[test]
fn path_length_goes_round_a_wall() {
    let mut yard = Yard::new(&[[0.0, 0.0, 15.0, 1.0, 2.5]], Vec3::ZERO);
    let agent = yard.add_idle(START);
    let query = json!({ "generator": "grid", "radius": 0, "around": "Vector3(0, 0, -4)",
        "tests": [{ "test": "path_length", "weight": 1 }] });
    let shortest = 2.0 * 8.0_f32.hypot(3.0) + 2.0;
    let length = yard.query(agent, query, 1)[0].score;
    assert!((shortest - 0.01..shortest * 1.1).contains(&length), "{length} for {shortest}");
}

#[test]
fn expressions_and_curves_score_points() {
    let mut yard = Yard::new(&[], Vec3::ZERO);
    let agent = yard.add_idle(Vec3::ZERO);
    yard.world.brains.set_value(agent, "step", 3.0.into()).unwrap();
    let query = json!({ "generator": "grid", "radius": 8, "spacing": 1, "tests": [
        { "test": "expression", "expression": "self.candidate.x == step", "min": 1 },
        { "test": "expression", "expression": "self.candidate.z", "low": -1, "high": 4, "weight": 2,
          "curve": { "heights": [0, 0, 0, 1, 0] } },
    ] });
    let best = yard.query(agent, query, 1)[0];
    assert!(best.position.x == 3.0 && [2.0, 3.0].contains(&best.position.z) && best.score > 0.0, "{best:?}");
}

#[test]
fn a_query_that_cannot_work_says_why() {
    for (test, problem) in [
        (json!({ "test": "distance" }), "does nothing"),
        (json!({ "test": "distance", "min": 2, "max": 1 }), "drops every point"),
        (json!({ "test": "influence", "weight": 1 }), "has no `layer`"),
        (json!({ "test": "callback", "method": "queue_free", "weight": 1 }), "a task cannot hold one"),
        (json!({ "test": "distance", "response": "curve", "weight": 1 }), "there is none"),
        (json!({ "test": "expression", "expression": "self.position", "weight": 1 }), "a number or a bool"),
    ] {
        let findings = program(json!({ "out": { "vector": [0, 0, 0] } }), as_task(json!({ "tests": [test] }))).findings;
        assert!(findings.len() == 1 && findings[0].message.contains(problem), "{findings:?}");
    }
}
