//! Warnings about trees that are too deep or too large to read.

use super::{TOO_DEEP, TOO_LARGE};
use crate::decide::kind::Children;
use crate::decide::prelude::*;
use crate::decide::program::Task;

const MOST_LEVELS: usize = 5;
const MOST_OWN_TASKS: usize = 200;

/// The measurements of one tree, without its subtrees.
#[derive(Default)]
struct Size {
    tasks: usize,
    first_too_deep: Option<TaskId>,
}

pub fn check(b: &mut Builder) {
    let is_root = |task: &Task| task.parent.is_none_or(|parent| b.program()[parent].def.kind == "subtree");
    let roots: Vec<TaskId> = b.program().task_ids().filter(|&task| is_root(&b.program()[task])).collect();
    for root in roots {
        let mut size = Size::default();
        measure(b, root, 0, &mut size);
        if let Some(task) = size.first_too_deep {
            let message = format!("this is more than {MOST_LEVELS} levels deep. Move a branch into a subtree.");
            b.warn_at(task, TOO_DEEP, message);
        }
        if size.tasks > MOST_OWN_TASKS {
            let message = format!("this tree has {} tasks of its own. Move branches into subtrees.", size.tasks);
            b.warn_at(root, TOO_LARGE, message);
        }
    }
}

fn measure(b: &Builder, id: TaskId, above: usize, size: &mut Size) {
    let (program, task) = (b.program(), &b.program()[id]);
    let is_part = |task: &Task| task.kind.is_some_and(|kind| !kind.parents.is_empty());
    let decorates = |task: &Task| {
        task.kind.is_some_and(|kind| matches!(kind.children, Children::One | Children::AtMostOne)) && !is_part(task)
    };
    // A decorator shares a level with the task under it, and a state with its machine.
    let is_free = is_part(task) || (decorates(task) && task.children.iter().any(|&child| !decorates(&program[child])));
    let level = above + usize::from(!is_free);
    size.tasks += 1;
    if level > MOST_LEVELS {
        size.first_too_deep.get_or_insert(id);
    }
    for &child in task.children.iter().filter(|&&child| program[child].place.is_some()) {
        measure(b, child, level, size);
    }
}
