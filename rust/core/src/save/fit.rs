//! What an agent's saved state still means after its tree was edited.

use super::Layout;
use crate::decide::program::TaskId;
use crate::motion::Owner;

/// The kinds whose first word is the place of their running child, so that they can follow it to another.
const ONE_CHILD_AT_A_TIME: [&str; 3] = ["sequence", "selector", "machine"];

/// Where the tasks of the saved tree are in the present one.
#[derive(Debug, Default)]
pub struct Fit {
    /// `None` when the tree is the same.
    pub(crate) edit: Option<Edit>,
}

#[derive(Debug)]
pub(crate) struct Edit {
    /// For each saved task, what becomes of it. `None` when it is gone, or starts afresh.
    pub tasks: Vec<Option<Kept>>,
    pub keys: Vec<Option<usize>>,
    /// How many running tasks were not kept.
    pub restarted: usize,
    /// Whether the trees have a leaf in common. If not, they are two trees and not two versions of one.
    pub is_related: bool,
}

#[derive(Debug)]
pub(crate) struct Kept {
    pub task: TaskId,
    /// Each word's saved index and its present one.
    pub words: Vec<(usize, usize)>,
    /// What its first word becomes.
    pub new_place: Option<usize>,
}

impl Fit {
    /// The present number of a saved task. `None` when that task is gone, or starts afresh.
    pub fn task(&self, saved: TaskId) -> Option<TaskId> {
        self.edit.as_ref().map_or(Some(saved), |edit| Some(edit.tasks.get(saved.0 as usize)?.as_ref()?.task))
    }

    /// Who owns a saved order now. With `None`, no task will ever give it back, so it must be dropped.
    pub fn owner(&self, saved: Owner) -> Option<Owner> {
        if saved == Owner::SCRIPT { Some(saved) } else { self.task(TaskId(saved.0)).map(|task| Owner(task.0)) }
    }

    /// Whether every task that was running goes on. If not, some have ended without their `exit`.
    pub fn is_whole(&self) -> bool {
        self.edit.as_ref().is_none_or(|edit| edit.restarted == 0)
    }

    /// `old` must be sound. `runs` says whether one of its tasks was running.
    pub(crate) fn between(old: &Layout, new: &Layout, runs: impl Fn(usize) -> bool) -> Self {
        let (old_words, new_words) = (old.words(), new.words());
        let (old_children, new_children) = (old.children(), new.children());
        let mut twins = old.counterparts(new);
        for (index, twin) in twins.iter_mut().enumerate() {
            twin.take_if(|twin| {
                old.tasks[index].kind != new.tasks[*twin].kind || old_words[index].len() != new_words[*twin].len()
            });
        }
        let keep = |index: usize| {
            let (twin, children) = (twins[index]?, &old_children[index]);
            let kind = old.tasks[index].kind.as_str();
            let follows_child = ONE_CHILD_AT_A_TIME.contains(&kind);
            let has_same_children =
                children.iter().map(|&child| twins[child]).eq(new_children[twin].iter().copied().map(Some));
            let is_decorator = !follows_child && children.len().max(new_children[twin].len()) <= 1;
            let new_place = match children.iter().find(|&&child| runs(child)) {
                _ if has_same_children || is_decorator || kind == "parallel" => None,
                Some(&child) if follows_child => Some(new.tasks[twins[child]?].place?),
                _ => return None,
            };
            let words = old_words[index].iter().copied().zip(new_words[twin].iter().copied()).collect();
            Some(Kept { task: TaskId(twin as u32), words, new_place })
        };
        let mut tasks: Vec<Option<Kept>> = Vec::new();
        for (index, task) in old.tasks.iter().enumerate() {
            let is_orphan = runs(index) && task.parent.is_some_and(|parent| tasks[parent as usize].is_none());
            tasks.push(keep(index).filter(|_| !is_orphan));
        }
        let restarted = (0..tasks.len()).filter(|&index| runs(index) && tasks[index].is_none()).count();
        let parents: Vec<u32> = old.tasks.iter().filter_map(|task| task.parent).collect();
        let is_related = (0..).zip(&twins).any(|(index, twin)| twin.is_some() && !parents.contains(&index));
        Self { edit: Some(Edit { tasks, keys: old.key_counterparts(new), restarted, is_related }) }
    }
}
