//! The shape of a tree, which says what each byte of an agent's saved state belonged to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::decide::Program;
use crate::random::derive_seed;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The tree's file, or whatever else messages call it.
    pub label: String,
    pub fingerprint: u64,
    pub tasks: Vec<Shape>,
    /// The task that owns each word.
    pub word_owners: Vec<u32>,
    pub keys: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// Its name, or else its kind.
    pub label: String,
    pub kind: String,
    pub parent: Option<u32>,
    /// Its index among its parent's children.
    pub place: Option<usize>,
}

impl Layout {
    pub fn of(program: &Program) -> Self {
        let tasks = program.tasks.iter().map(|task| Shape {
            label: task.def.label().into(),
            kind: task.def.kind.clone(),
            parent: task.parent.map(|parent| parent.0),
            place: task.place,
        });
        Self {
            label: program.label.clone(),
            fingerprint: Self::fingerprint(program),
            tasks: tasks.collect(),
            word_owners: program.word_owners.iter().map(|owner| owner.0).collect(),
            keys: program.keys.iter().map(|key| key.name.to_string()).collect(),
        }
    }

    /// The same for trees that differ only in their parameters, conditions and defaults.
    pub fn fingerprint(program: &Program) -> u64 {
        let tasks = program.tasks.iter().fold(0, |sum, task| {
            let parent = task.parent.map_or(0, |parent| u64::from(parent.0));
            derive_seed(derive_seed(sum ^ parent, &task.def.kind), &task.def.name)
        });
        let words = program.word_owners.iter().fold(tasks, |sum, owner| derive_seed(sum ^ u64::from(owner.0), ""));
        program.keys.iter().fold(words, |sum, key| derive_seed(sum, &key.name))
    }

    /// Whether parents come before their children, and every word has an owner.
    pub fn is_sound(&self) -> bool {
        let in_order = |(index, task): (u32, &Shape)| task.parent.map_or(index == 0, |parent| parent < index);
        (0..).zip(&self.tasks).all(in_order)
            && self.word_owners.iter().all(|&owner| (owner as usize) < self.tasks.len())
    }

    /// For each task, the one of `other` that has the same path. Namesakes are matched in order, and so are the roots.
    pub fn counterparts(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs: BTreeMap<_, usize> = other.steps().into_iter().zip(0..).collect();
        let mut found: Vec<Option<usize>> = Vec::new();
        for ((parent, label), nth) in self.steps() {
            found.push(match parent {
                None => (!other.tasks.is_empty()).then_some(0),
                Some(parent) => found[parent].and_then(|parent| theirs.get(&((Some(parent), label), nth)).copied()),
            });
        }
        found
    }

    /// For each key, the one of `other` that has the same name. Subtrees' keys may repeat a name.
    pub fn key_counterparts(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs: BTreeMap<_, usize> = numbered(other.keys.iter()).into_iter().zip(0..).collect();
        numbered(self.keys.iter()).iter().map(|key| theirs.get(key).copied()).collect()
    }

    /// The indices of each task's words.
    pub fn words(&self) -> Vec<Vec<usize>> {
        let mut words = vec![Vec::new(); self.tasks.len()];
        self.word_owners.iter().enumerate().for_each(|(word, &owner)| words[owner as usize].push(word));
        words
    }

    /// Each task's children, without its actions.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.tasks.len()];
        for (index, task) in self.tasks.iter().enumerate() {
            task.place.and(task.parent).into_iter().for_each(|parent| children[parent as usize].push(index));
        }
        children
    }

    fn steps(&self) -> Vec<((Option<usize>, &str), usize)> {
        numbered(self.tasks.iter().map(|task| (task.parent.map(|parent| parent as usize), task.label.as_str())))
    }
}

/// Each item, with how many equal ones came before it.
fn numbered<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.map(|item| (item, *counts.entry(item).and_modify(|count| *count += 1).or_insert(0))).collect()
}
