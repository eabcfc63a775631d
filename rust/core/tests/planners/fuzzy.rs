use serde_json::{Value as Json, json};
use wits_core::base::random::Random;
use wits_core::decide::prelude::Status;
use wits_core::testing::Rig;

use crate::{assert_finds, scores};

fn board() -> Json {
    json!({ "x": 0.0, "y": -1.0 })
}

fn fuzzy(premises: &[&str]) -> Json {
    json!({ "kind": "fuzzy", "key": "y",
        "inputs": [
            { "name": "low", "input": "x", "shape": "left_shoulder", "points": [10, 30] },
            { "name": "middling", "input": "x", "points": [10, 20, 60] },
            { "name": "broad", "input": "x", "shape": "trapezoid", "points": [0, 10, 30, 40] },
            { "name": "high", "input": "x", "shape": "right_shoulder", "points": [20, 60] },
        ],
        "outputs": [{ "name": "some", "points": [0, 3, 12] }],
        "rules": premises.iter().map(|premise| json!({ "if": premise, "then": "some" })).collect::<Json>() })
}

fn truths(premises: &[&str], x: f64) -> Vec<f64> {
    let mut rig = Rig::new(board(), fuzzy(premises));
    rig.reasons();
    rig.set("x", x);
    rig.think(0.1);
    scores(&rig)[..premises.len()].into()
}

#[test]
fn each_shape_gives_its_degrees() {
    for (x, wanted) in [
        (f64::NEG_INFINITY, [1.0, 0.0, 0.0, 0.0]),
        (5.0, [1.0, 0.0, 0.5, 0.0]),
        (15.0, [0.75, 0.5, 1.0, 0.0]),
        (20.0, [0.5, 1.0, 1.0, 0.0]),
        (35.0, [0.0, 0.625, 0.5, 0.375]),
        (f64::INFINITY, [0.0, 0.0, 0.0, 1.0]),
        (f64::NAN, [0.0; 4]),
    ] {
        assert_eq!(truths(&["low", "middling", "broad", "high"], x), wanted, "at {x}");
    }
}

#[test]
fn and_is_the_least_or_the_greatest_and_not_the_rest() {
    let premises = ["low and middling", "low or middling", "not low", "not (high or low) and broad"];
    assert_eq!(truths(&premises, 15.0), [0.5, 0.75, 0.25, 0.25]);
}

#[test]
fn it_writes_the_centroid_or_fails_and_leaves_the_key_when_no_rule_is_true() {
    let mut rig = Rig::new(board(), fuzzy(&["high"]));
    rig.think(0.1);
    assert_eq!((rig.status(), rig.get("y")), (Some(Status::Failure), (-1.0).into()));
    rig.set("x", 60.0);
    rig.think(0.1);
    assert_eq!(rig.status(), Some(Status::Success));
    assert!((rig.get("y").as_number().unwrap() - 5.0).abs() < 1e-12);
}

#[test]
fn the_centroid_of_overlapping_sets_matches_a_fine_sum() {
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let mut corners = || {
            let mut corners = [0; 4].map(|_| random.below(20) as f64);
            corners.sort_by(f64::total_cmp);
            corners[3] += 1.0;
            corners
        };
        let (sets, levels) = ([0; 3].map(|_| corners()), [0; 3].map(|_| random.unit()));
        let each = |make: &dyn Fn(usize, String) -> Json| (0..3).map(|i| make(i, format!("s{i}"))).collect::<Json>();
        let root = json!({ "kind": "fuzzy", "key": "y",
            "inputs": each(&|i, name| json!({ "name": name, "input": levels[i], "points": [0, 1, 2] })),
            "outputs": each(&|i, name| json!({ "name": name, "shape": "trapezoid", "points": sets[i] })),
            "rules": each(&|_, name| json!({ "if": name, "then": name })) });
        let mut rig = Rig::new(board(), root);
        rig.think(0.1);
        let height = |x: f64| {
            let cut = |([a, b, c, d], level): ([f64; 4], f64)| ((x - a) / (b - a)).min((d - x) / (d - c)).min(level);
            sets.into_iter().zip(levels).map(cut).fold(0.0, f64::max)
        };
        let samples = || (0..20_000).map(|step| (f64::from(step) + 0.5) / 1000.0);
        let wanted = samples().map(|x| x * height(x)).sum::<f64>() / samples().map(height).sum::<f64>();
        assert!((rig.get("y").as_number().unwrap() - wanted).abs() < 1e-4, "seed {seed}");
    }
}

#[test]
fn an_output_shoulder_ends_at_the_outermost_point() {
    let mut root = fuzzy(&["low"]);
    root["outputs"] = json!([
        { "name": "some", "shape": "left_shoulder", "points": [2, 5] },
        { "name": "unused", "shape": "right_shoulder", "points": [-1, 9] },
    ]);
    let mut rig = Rig::new(board(), root);
    rig.think(0.1);
    let wanted = (3.0 * 0.5 + 1.5 * 3.0) / 4.5;
    assert!((rig.get("y").as_number().unwrap() - wanted).abs() < 1e-12);
}

#[test]
fn each_mistake_is_one_error() {
    for (pointer, value, message) in [
        ("/rules/0/if", json!("lwo and high"), "there is no input set `lwo`. Did you mean `low`?"),
        ("/rules/0/if", json!("low == high"), "more than a rule can test"),
        ("/rules/0/then", json!("sum"), "there is no output set `sum`"),
        ("/rules", json!([]), "needs a rule"),
        ("/inputs/1/points", json!([1, 2]), "a triangle cannot have 2 points"),
        ("/inputs/1/points", json!([3, 2, 4]), "from low to high"),
        ("/inputs/1/points", json!([1, "x", 4]), "Give finite numbers"),
        ("/inputs/1/name", json!("low"), "another set called `low`"),
        ("/inputs/1/name", json!("very low"), "one plain word"),
    ] {
        let mut root = fuzzy(&["low"]);
        *root.pointer_mut(pointer).unwrap() = value;
        assert_finds(board(), root, message);
    }
}
