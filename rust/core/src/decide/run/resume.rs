//! Restores a saved agent's running tasks in its current tree, which may have been edited since.
//!
//! Whatever was running and can still be reached goes on, and a step that had finished does not run again.

use std::collections::{BTreeMap, BTreeSet};

use super::interpreter::Cx;
use super::state::Run;
use crate::base::value::Value;
use crate::decide::kind::Carries;
use crate::decide::program::{Program, TaskId};
use crate::records::{self, Status};

/// A saved tree, and where each of its tasks is in the present one.
pub struct TreeMatch {
    pub tree: records::Tree,
    pub counterparts: Vec<Option<TaskId>>,
    /// The saved tasks that kept their uid but run another script. All that they pass on is that they had finished.
    pub successors: BTreeMap<usize, TaskId>,
    /// The saved tasks whose number parameters have changed.
    pub tuned: BTreeSet<usize>,
}

impl TreeMatch {
    pub fn twin(&self, saved: u32) -> Option<TaskId> {
        *self.counterparts.get(saved as usize)?
    }

    fn parent(&self, saved: u32) -> Option<u32> {
        self.tree.tasks.get(saved as usize)?.parent
    }
}

/// The part of resuming an agent's tasks that must wait until its other systems are loaded.
#[derive(Default)]
pub struct Resumption {
    /// The tasks that run, parents first.
    running: Vec<TaskId>,
    /// Those of them that were not running when the game was saved.
    adopting: Vec<TaskId>,
    /// The fields, by task and index, that must be evaluated.
    unset: Vec<(TaskId, usize)>,
    /// The running tasks whose number parameters have changed, with those that they had.
    tuned: Vec<(TaskId, BTreeMap<String, String>)>,
    /// The outermost saved tasks that were running, and of which nothing goes on.
    pub lost: Vec<u32>,
}

impl Resumption {
    pub fn is_running(&self, task: TaskId) -> bool {
        self.running.binary_search(&task).is_ok()
    }

    pub(super) fn finish(&self, cx: &mut Cx) {
        let program = cx.program;
        for field in self.unset.iter().map(|&(task, index)| &program[task].fields[index]) {
            let value = field.source.as_ref().map_or(0.0, |source| source.get(cx));
            cx.run.words[field.word] = value.to_bits();
        }
        self.adopting.iter().for_each(|&task| program[task].behavior.adopt(cx));
        self.tuned.iter().for_each(|(task, before)| program[*task].behavior.retune(cx, before));
        self.running.iter().for_each(|&task| program[task].behavior.resume(cx));
    }
}

/// What the save implies about one task of the current tree.
#[derive(Clone, Copy, Default)]
struct SavedStatus {
    was_running: bool,
    had_running_child: bool,
    /// It, or a task around it, had succeeded.
    was_done: bool,
    /// It can resume if its parent does.
    could_run: bool,
    /// Resuming it also resumes one of the save's innermost running tasks.
    leads_to_leaf: bool,
}

pub(super) fn lay_out(program: &Program, fit: &TreeMatch, saved: &[records::Task]) -> (Run, Resumption) {
    let (mut run, mut resumption, pasts) = (Run::new(program), Resumption::default(), pasts(program, fit, saved));
    let past = |task: TaskId| pasts[task.0 as usize];
    for id in program.task_ids() {
        let parent = program[id].parent;
        if past(id).could_run
            && parent.is_none_or(|parent| run.has(parent, Run::RUNNING) && carries(program, &pasts, parent, id))
        {
            run.flags[id.0 as usize] = Run::RUNNING;
            resumption.running.push(id);
            resumption.adopting.extend((!past(id).was_running).then_some(id));
        } else if past(id).was_done
            && !parent.is_some_and(|parent| past(parent).was_done && !run.has(parent, Run::RUNNING))
        {
            run.flags[id.0 as usize] = Run::DONE | Run::SUCCEEDED;
            program.lineage(id).skip(1).for_each(|outer| run.flags[outer.0 as usize] |= Run::ABOVE_DONE);
        }
    }
    for task in saved {
        let twin = fit.twin(task.task);
        let goes_on = twin.is_some_and(|twin| run.has(twin, Run::RUNNING));
        let Some(twin) = twin else { continue };
        if goes_on && task.status == Status::Running && fit.tuned.contains(&(task.task as usize)) {
            resumption.tuned.push((twin, fit.tree.tasks[task.task as usize].numbers.clone()));
        }
        // A child's mark and failure apply only under the parent that it was saved with.
        if !goes_on && fit.parent(task.task).and_then(|parent| fit.twin(parent)) == program[twin].parent {
            let failed = if task.status == Status::Failed { Run::FAILED } else { 0 };
            run.flags[twin.0 as usize] |= failed | if task.passed { Run::MARKED } else { 0 };
        }
        let place_of = |child: &Value| {
            let child = fit.twin(child.as_number()? as u32)?;
            program[twin].children.iter().position(|&present| present == child)
        };
        for (index, field) in program[twin].fields.iter().enumerate().filter(|it| goes_on || it.1.is_lasting) {
            match task.fields.0.iter().find(|saved| saved.0 == field.name) {
                Some((_, value)) => field.load(value, &mut run.words, place_of),
                None => resumption.unset.extend(field.source.is_some().then_some((twin, index))),
            }
        }
    }
    for &task in &resumption.adopting {
        let sourced = program[task].fields.iter().enumerate().filter(|field| field.1.source.is_some());
        resumption.unset.extend(sourced.map(|field| (task, field.0)));
    }
    resumption.lost = lost(fit, saved, &run);
    (run, resumption)
}

fn lost(fit: &TreeMatch, saved: &[records::Task], run: &Run) -> Vec<u32> {
    let running = || saved.iter().filter(|task| task.status == Status::Running).map(|task| task.task);
    let going_on = running().filter(|&task| fit.twin(task).is_some_and(|twin| run.has(twin, Run::RUNNING)));
    let kept: BTreeSet<u32> =
        going_on.flat_map(|task| std::iter::successors(Some(task), |&task| fit.parent(task))).collect();
    let is_outermost = |task: u32| fit.parent(task).is_none_or(|parent| kept.contains(&parent));
    running().filter(|&task| !kept.contains(&task) && is_outermost(task)).collect()
}

fn pasts(program: &Program, fit: &TreeMatch, saved: &[records::Task]) -> Vec<SavedStatus> {
    let (mut pasts, mut done) =
        (vec![SavedStatus::default(); program.tasks.len()], vec![false; fit.counterparts.len()]);
    for task in saved.iter().filter(|task| (task.task as usize) < done.len()).collect::<Vec<_>>() {
        done[task.task as usize] = task.status == Status::Succeeded;
        if task.status == Status::Running {
            fit.twin(task.task).inspect(|twin| pasts[twin.0 as usize].was_running = true);
            let parent = fit.parent(task.task).and_then(|parent| fit.twin(parent));
            parent.inspect(|parent| pasts[parent.0 as usize].had_running_child = true);
        }
    }
    for index in 0..done.len() {
        done[index] |= fit.parent(index as u32).is_some_and(|parent| done[parent as usize]);
        let twin = fit.counterparts[index].or(fit.successors.get(&index).copied());
        twin.inspect(|twin| pasts[twin.0 as usize].was_done = done[index]);
    }
    for (index, task) in program.tasks.iter().enumerate().rev() {
        let mut past = pasts[index];
        let takes_child = task.kind.is_some_and(|kind| kind.carries != Carries::OwnChild) || past.had_running_child;
        let children = || task.children.iter().filter(|_| takes_child).map(|child| pasts[child.0 as usize]);
        past.could_run = past.was_running || children().any(|child| child.could_run);
        past.leads_to_leaf = past.was_running && !past.had_running_child || children().any(|child| child.leads_to_leaf);
        pasts[index] = past;
    }
    pasts
}

/// Whether a running `parent` goes on with `child`. Among several it keeps the state, option or action that it was in,
/// or else the branch that an innermost running task has moved to.
fn carries(program: &Program, pasts: &[SavedStatus], parent: TaskId, child: TaskId) -> bool {
    let claim = |task: &&TaskId| {
        let (past, is_part) = (pasts[task.0 as usize], program[**task].kind.is_some_and(|it| !it.parents.is_empty()));
        (past.could_run, past.was_running && is_part, past.leads_to_leaf, past.was_running)
    };
    let children = &program[parent].children;
    match program[parent].kind.map_or(Carries::OwnChild, |kind| kind.carries) {
        Carries::AllChildren => children.contains(&child),
        Carries::OwnChild if !pasts[parent.0 as usize].had_running_child => false,
        _ => children.iter().rev().max_by_key(claim) == Some(&child),
    }
}
