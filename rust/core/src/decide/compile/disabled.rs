//! Disabled tasks. The tree is compiled as if they had been deleted, with whatever makes no sense without them.

use std::rc::Rc;

use super::Builder;
use crate::base::value::Value;
use crate::decide::def::{MOST_DEPTH, TaskDef};
use crate::decide::kind::Shape;
use crate::decide::references::TREE_CLASS;

impl Builder<'_> {
    /// The places of the present task's children that are compiled, among those that were written.
    pub fn enabled_children(&mut self) -> Vec<usize> {
        let def = self.def();
        (0..def.children.len()).filter(|&place| !self.is_left_out(&def.children[place])).collect()
    }

    /// Whether a child or a sibling of the present task is called `name`, and is left out. A transition or a method that
    /// names it is no mistake, and is never taken.
    pub fn names_disabled(&mut self, name: &str) -> bool {
        let holders: Vec<_> = self.program.lineage(self.id()).take(2).map(|it| self.program[it].def.clone()).collect();
        holders.iter().flat_map(|holder| &holder.children).any(|child| child.name == name && self.is_left_out(child))
    }

    /// Whether `task` is disabled, or needs children or a subtree and all of that is.
    pub(super) fn is_left_out(&mut self, task: &TaskDef) -> bool {
        self.is_left_out_within(task, MOST_DEPTH)
    }

    /// `depth` ends the search in subtrees that form a cycle.
    fn is_left_out_within(&mut self, task: &TaskDef, depth: usize) -> bool {
        let Some(kind) = self.catalog.kind(&task.kind).filter(|_| !task.disabled && depth > 0) else {
            return task.disabled;
        };
        let subtree = kind.params.iter().find(|param| matches!(param.shape, Shape::Resource(TREE_CLASS)));
        if let Some(reference) = subtree.and_then(|param| task.params.get(param.name)) {
            let root = self.library.tree(reference).ok().and_then(|tree| tree.root.clone());
            return root.is_some_and(|root| self.is_left_out_within(&root, depth - 1));
        }
        let needs_its_children = !kind.children.allows(0) && !task.children.is_empty();
        needs_its_children && task.children.iter().all(|child| self.is_left_out_within(child, depth - 1))
    }
}

/// What runs in place of a root that is left out: the agent does nothing.
pub(super) fn stand_in(root: &TaskDef) -> Rc<TaskDef> {
    let params = [("seconds", Value::Number(f64::INFINITY))].into_iter().collect();
    Rc::new(TaskDef { kind: "wait".into(), comment: root.comment.clone(), params, ..TaskDef::default() })
}
