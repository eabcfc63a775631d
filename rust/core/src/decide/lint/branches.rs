//! Branches that can never run.

use super::{UNREACHABLE, written};
use crate::decide::Program;
use crate::decide::prelude::*;

/// Whether a task can succeed, and whether it can fail. An unknown kind can do both, so it causes no false warning.
#[derive(Clone, Copy)]
struct Ends {
    succeeds: bool,
    fails: bool,
}

const EITHER: Ends = Ends { succeeds: true, fails: true };

pub fn check(b: &mut Builder) {
    let program = b.program();
    let (mut ends, mut found) = (vec![EITHER; program.tasks.len()], Vec::new());
    // Children come after their parents.
    for index in (0..program.tasks.len()).rev() {
        ends[index] = ends_of(program, TaskId(index as u32), &ends);
    }
    for id in program.task_ids() {
        let task = &program[id];
        if constant(task.condition.as_ref()) == Some(false) {
            found.push((id, "this never runs, since its condition is always false. Change or remove it.".into()));
        }
        let (goes_on, verb): (fn(Ends) -> bool, _) = match task.def.kind.as_str() {
            "sequence" => (|ends| ends.succeeds, "succeeds"),
            "selector" => (|ends| ends.fails, "fails"),
            _ => continue,
        };
        if let Some(pair) = task.children.windows(2).find(|pair| !goes_on(ends[pair[0].0 as usize])) {
            let before = program[pair[0]].def.label();
            let fix = "Reorder them, or put them under a `parallel` or a reactive `selector`.";
            found.push((pair[1], format!("this never runs, since `{before}` before it never {verb}. {fix}")));
        }
    }
    found.into_iter().for_each(|(task, message)| b.warn_at(task, UNREACHABLE, message));
}

/// A condition's value, if it is constant. A missing one is always true.
pub fn constant(condition: Option<&Expression>) -> Option<bool> {
    condition.map_or(Some(true), |condition| condition.as_constant().map(Value::is_true))
}

fn ends_of(program: &Program, id: TaskId, ends: &[Ends]) -> Ends {
    let task = &program[id];
    let children = || task.children.iter().map(|child| ends[child.0 as usize]);
    let (child, param) = (children().next().unwrap_or(EITHER), |name| written(program, id, name));
    let all = (children().all(|it| it.succeeds), children().any(|it| it.fails));
    let any = (children().any(|it| it.succeeds), children().all(|it| it.fails));
    let (succeeds, fails) = match task.def.kind.as_str() {
        "check" | "set" => (true, false),
        "wait" => (param("seconds").as_number() != Some(f64::INFINITY) && param("seconds") != "INF".into(), false),
        "always_succeed" => (child.succeeds || child.fails, false),
        "until" => (true, false),
        "always_fail" => (false, true),
        "invert" => (child.fails, child.succeeds),
        "repeat" if param("ignore_failures").is_true() => (param("times").is_true(), false),
        "repeat" => (child.succeeds && param("times").is_true(), child.fails),
        "subtree" | "delay" | "interrupt" => (child.succeeds, child.fails),
        "timeout" | "cooldown" | "chance" | "run_limit" | "token" | "obey" | "use_place" => (child.succeeds, true),
        "random_selector" | "steer" => (any.0, true),
        "selector" => any,
        "parallel" if param("successes").is_true() || param("failures").is_true() => (any.0, true),
        "parallel" if param("succeed") == "any".into() => any,
        "sequence" | "random_sequence" | "parallel" => all,
        "machine" => {
            let ends_with = |end: &str| task.children.iter().any(|&state| written(program, state, "end") == end.into());
            let guarded = task.children.iter().any(|&state| program[state].condition.is_some());
            (ends_with("success"), ends_with("failure") || guarded)
        }
        _ => (task.kind.is_none_or(|kind| !kind.endless), true),
    };
    Ends { succeeds, fails: fails || !matches!(task.def.condition.trim(), "" | "true") }
}
