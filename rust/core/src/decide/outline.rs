//! The outline of a compiled tree that a save stores, so that a load can match its tasks to an edited tree.

use std::collections::BTreeMap;

use super::def::{MOST_DEPTH, MOST_TASKS};
use super::kind::{EDITOR_PARAMS, Shape};
use super::program::{KeyId, Program, Task};
use crate::records::{KeyOutline, TaskOutline, Tree};

pub fn of(program: &Program) -> Tree {
    let tasks: Vec<TaskOutline> = program.tasks.iter().map(of_task).collect();
    let scripts: BTreeMap<&String, &Task> = tasks.iter().map(|task| &task.script).zip(&program.tasks).collect();
    let ids = scripts.into_iter().filter_map(|(path, task)| Some((path.clone(), task.behavior.script_id()?)));
    Tree {
        label: program.label.clone(),
        keys: program.keys[..program.public_keys].iter().map(|key| key.name.to_string()).collect(),
        declarations: declarations(program),
        script_ids: ids.collect(),
        tasks,
    }
}

fn declarations(program: &Program) -> Vec<KeyOutline> {
    let declare = |subtree: Option<u32>, name: &str, key: KeyId| KeyOutline {
        subtree,
        name: name.into(),
        holds: program[key].ty.name().into(),
    };
    let own = program.key_ids(0..program.public_keys).map(|key| declare(None, &program[key].name, key));
    let inner = program.scopes.iter().flat_map(|(task, scope)| scope.iter().map(move |key| (task, key)));
    own.chain(inner.map(|(task, (name, key))| declare(Some(task.0), name, key.0))).collect()
}

fn of_task(task: &Task) -> TaskOutline {
    let (def, mut numbers, mut params) = (&task.def, BTreeMap::new(), BTreeMap::new());
    let script = task.behavior.script();
    for param in task.kind.iter().flat_map(|kind| kind.params).filter(|_| script.is_none()) {
        let Some(value) = def.params.get(param.name).filter(|_| !EDITOR_PARAMS.contains(&param.name)) else { continue };
        match param.shape {
            // Actions and subtrees are already in the outline, as the tasks under this one.
            Shape::Actions | Shape::Resource(_) => None,
            Shape::Number { .. } => numbers.insert(param.name.into(), value.to_string()),
            _ => params.insert(param.name.into(), value.to_string()),
        };
    }
    for (name, value) in script.iter().flat_map(|script| script.1.iter()) {
        (if value.as_number().is_some() { &mut numbers } else { &mut params }).insert(name.into(), value.to_string());
    }
    params.extend((!def.condition.is_empty()).then(|| ("condition".into(), def.condition.clone())));
    TaskOutline {
        parent: task.parent.map(|parent| parent.0),
        kind: def.kind.clone(),
        uid: def.uid.clone(),
        name: def.name.clone(),
        script: script.map(|script| script.0).unwrap_or_default(),
        numbers,
        params,
    }
}

/// Whether a tree that was read could have been compiled: parents come first, and it is within the limits.
pub fn is_valid(tree: &Tree) -> bool {
    let mut depths: Vec<usize> = Vec::new();
    tree.tasks.len() <= MOST_TASKS
        && tree.tasks.iter().all(|task| {
            let depth = match task.parent {
                None => depths.is_empty().then_some(0),
                Some(parent) => depths.get(parent as usize).map(|depth| depth + 1),
            };
            depth.filter(|&depth| depth <= MOST_DEPTH).inspect(|&depth| depths.push(depth)).is_some()
        })
}

/// The names, or else the kinds, from the root down to a task of a sound tree.
pub fn path(tree: &Tree, task: u32) -> String {
    let lineage = std::iter::successors(tree.tasks.get(task as usize), |task| tree.tasks.get(task.parent? as usize));
    let mut steps: Vec<&str> = lineage.map(|it| if it.name.is_empty() { &*it.kind } else { &*it.name }).collect();
    steps.reverse();
    steps.join("/")
}
