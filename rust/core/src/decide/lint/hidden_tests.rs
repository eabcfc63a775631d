//! Conditions that a script tests only when it is ticked, under a task that looks ahead without ticking.

use super::{HIDDEN_TEST, written};
use crate::decide::Program;
use crate::decide::prelude::*;
use crate::decide::program::HiddenTest;

/// Decorators that leave it to their child whether they can start.
const TRANSPARENT: [&str; 5] = ["subtree", "interrupt", "invert", "timeout", "repeat"];

pub fn check(b: &mut Builder) {
    let (program, mut found) = (b.program(), Vec::new());
    for id in program.task_ids() {
        let Some((_, earlier)) = program[id].children.split_last() else { continue };
        let is_reactive = written(program, id, "reactive").is_true();
        for &child in earlier {
            let (mut scripts, kind) = (Vec::new(), program[id].def.kind.as_str());
            let effect = if kind == "selector" && (is_reactive || program[child].def.kind == "interrupt") {
                leading_tests(program, child, false, &mut scripts);
                "its branch never interrupts a later one when that changes"
            } else if kind == "sequence" && is_reactive {
                scripts.extend((program[child].behavior.hidden_test() == Some(HiddenTest::Condition)).then_some(child));
                "the sequence does not test it again"
            } else {
                continue;
            };
            found.extend(scripts.into_iter().map(|script| (script, effect)));
        }
    }
    found.sort_unstable();
    found.dedup_by_key(|finding| finding.0);
    for (task, effect) in found {
        let fix = "Move the test into `_check() -> bool`.";
        b.warn_at(task, HIDDEN_TEST, format!("this script can fail only once it runs, so {effect}. {fix}"));
    }
}

/// Collects the scripts with a hidden test that `id` starts with. `is_guarded` says that a visible test comes first, and
/// then a script that also does work is taken for an action that may fail.
fn leading_tests(program: &Program, id: TaskId, is_guarded: bool, found: &mut Vec<TaskId>) {
    let task = &program[id];
    let is_guarded = is_guarded || task.condition.is_some();
    match (task.behavior.hidden_test(), task.def.kind.as_str()) {
        (Some(test), _) => found.extend((test == HiddenTest::Condition || !is_guarded).then_some(id)),
        (_, "sequence") => {
            let checks = task.children.iter().take_while(|&&child| program[child].is_test).count();
            task.children.get(checks).inspect(|&&first| leading_tests(program, first, is_guarded || checks > 0, found));
        }
        (_, kind) if kind == "selector" || TRANSPARENT.contains(&kind) => {
            task.children.iter().for_each(|&child| leading_tests(program, child, is_guarded, found));
        }
        _ => {}
    }
}
