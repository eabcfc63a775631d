//! Tests of loading a save after a custom task's script was moved, renamed or replaced.

use super::edits::{next_think, probe, task};
use super::*;

fn script(path: &str, more: Json) -> Json {
    let mut task = json!({ "kind": "probe", "name": "job", "script": path });
    more.as_object().into_iter().flatten().for_each(|(name, value)| task[name] = value.clone());
    task
}

fn around(job: Json) -> Json {
    task("sequence", [job, probe("end")])
}

#[test]
fn a_script_that_moves_to_another_folder_goes_on() {
    for more in [json!({}), json!({ "uid": "d" })] {
        let (before, after) = (script("res://mine.gd", more.clone()), script("res://ai/mine.gd", more));
        assert_eq!(next_think(before.clone(), after.clone()), ("job".into(), vec![]));
        assert_eq!(next_think(around(before), around(after)), ("job".into(), vec![]));
    }
}

#[test]
fn a_script_that_is_renamed_is_known_by_the_id_of_its_file() {
    let [before, after] = ["res://mine.gd", "res://ai/dig.gd"].map(|path| script(path, json!({ "script_id": "7" })));
    assert_eq!(next_think(around(before), around(after)), ("job".into(), vec![]));
}

#[test]
fn scripts_with_one_file_name_that_move_together_keep_their_own_progress() {
    let job = |folder: &str, name| script(&format!("res://{folder}/work.gd"), json!({ "name": name }));
    let before = task("sequence", [job("miner", ""), job("farmer", "")]);
    let after = task("sequence", [job("ai/farmer", "farm"), job("ai/miner", "mine")]);
    assert_eq!(next_think(before, after), ("mine".into(), vec![]));
}

#[test]
fn a_different_script_gets_no_progress_even_with_the_same_uid() {
    let job = |path| script(path, json!({ "uid": "d" }));
    let lost = || ("+job job".into(), vec![Restart::Task("sequence/job".into())]);
    assert_eq!(next_think(around(job("res://mine.gd")), around(job("res://fish.gd"))), lost());
    let beside = |job| task("sequence", [job, script("res://miner/work.gd", json!({ "name": "other" }))]);
    assert_eq!(next_think(beside(job("res://miner/work.gd")), beside(job("res://farmer/work.gd"))), lost());
}

#[test]
fn a_finished_step_with_a_uid_stays_finished_under_any_script() {
    let both = |path| task("parallel", [script(path, json!({ "uid": "d", "ticks": 0 })), probe("idle")]);
    assert_eq!(next_think(both("res://pay.gd"), both("res://reward.gd")), ("idle".into(), vec![]));
}
