//! Comparing whole trees: moved scripts and renamed keys are found first, so that they make no task look new.

use std::collections::BTreeSet;

use super::keys::RenamedKeys;
use super::{Evidence, counterparts, scripts};
use crate::records::{TaskOutline, Tree};

/// What has become of a saved tree. Tasks are listed by their saved indices.
#[derive(Default)]
pub struct Changes {
    /// They are two versions of one tree: the same file, or trees with a leaf in common. If not, nothing is paired.
    pub is_related: bool,
    /// For each saved task, its index in the present tree.
    pub counterparts: Vec<Option<usize>>,
    /// The paired tasks that run another script now.
    pub replaced: BTreeSet<usize>,
    /// The paired tasks whose number parameters have changed.
    pub tuned: BTreeSet<usize>,
    pub keys: RenamedKeys,
}

/// Both trees must be [valid](crate::decide::outline::is_valid).
pub fn changes(saved: &Tree, present: &Tree, evidence: Evidence) -> Changes {
    let mut old = saved.clone();
    scripts::follow_moves(&mut old, present);
    let replaced = scripts::follow_replacements(&mut old, present);
    let is_same_file = old.label == present.label && old.label.contains("://");
    let mut changes = pair(&old.tasks, &present.tasks, evidence, is_same_file);
    let keys = if evidence == Evidence::Full { RenamedKeys::find(&old, present) } else { RenamedKeys::default() };
    if !keys.is_empty() {
        let (was, is) = (keys.unify(&old.tasks), keys.unify(&present.tasks));
        // Unrelated trees may well have one task that differs only in its key.
        if changes.is_related || was == is {
            changes = Changes { keys, ..pair(&was, &is, evidence, true) };
        }
    }
    Changes { replaced, ..changes }
}

fn pair(old: &[TaskOutline], new: &[TaskOutline], evidence: Evidence, is_known_related: bool) -> Changes {
    let counterparts = counterparts(old, new, evidence);
    let pairs = || counterparts.iter().enumerate().filter_map(|(task, twin)| Some((task, &old[task], &new[(*twin)?])));
    let parents: BTreeSet<usize> = old.iter().filter_map(|task| Some(task.parent? as usize)).collect();
    let is_surely_same = |was: &TaskOutline, is: &TaskOutline| {
        counterparts[0].is_some() || (&was.name, &was.params) == (&is.name, &is.params)
    };
    let has_common_leaf = pairs().any(|(task, was, is)| !parents.contains(&task) && is_surely_same(was, is));
    if !(is_known_related || old == new || has_common_leaf) {
        return Changes { counterparts: vec![None; old.len()], ..Changes::default() };
    }
    let tuned = pairs().filter(|(_, was, is)| was.numbers != is.numbers).map(|pair| pair.0).collect();
    Changes { is_related: true, counterparts, tuned, ..Changes::default() }
}
