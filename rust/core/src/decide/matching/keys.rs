//! Finding the blackboard keys that were renamed between two versions of a tree.
//!
//! The trees are diffed with the names of all keys that came or went blanked out. A key that is gone was renamed if a new
//! one stands in its place in the paired tasks. An outline holds parameters as text, so a key is any whole word in them.

use std::collections::{BTreeMap, BTreeSet};

use super::version::hash;
use super::{Evidence, counterparts};
use crate::records::{KeyOutline, Mind, Named, TaskOutline, Tree};

/// Stands for the name of a key that came or went.
const BLANK: &str = "\u{fffd}";

/// A key of the saved tree that has another name now.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rename {
    /// The saved `subtree` task whose tree declares it, or `None` for the tree's own keys.
    subtree: Option<u32>,
    from: String,
    to: String,
}

impl Rename {
    fn excludes(&self, other: &Self) -> bool {
        self.subtree == other.subtree && (self.from == other.from || self.to == other.to)
    }
}

/// What shows that a key was renamed, from the strongest sign to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// A parameter changed in nothing but this name.
    OnlyChange,
    /// A parameter changed in nothing but several names.
    SamePlace,
    /// An edited parameter lost this one key, and gained the other.
    SameParameter,
}

/// The keys that were renamed between a saved tree and the present one.
#[derive(Default)]
pub struct RenamedKeys(Vec<Rename>);

impl RenamedKeys {
    pub(super) fn find(old: &Tree, new: &Tree) -> Self {
        let (old_keys, new_keys) = (declarations(old), declarations(new));
        let mut surplus = BTreeMap::<&str, isize>::new();
        for (keys, weight) in [(&old_keys, 1), (&new_keys, -1)] {
            keys.iter().for_each(|key| *surplus.entry(&key.name).or_default() += weight);
        }
        if surplus.values().all(|&count| count <= 0) {
            return Self::default();
        }
        let blank = |word: &str| surplus.get(word).is_some_and(|&count| count != 0).then_some(BLANK);
        let (old, new) = (Side::new(old, &old_keys, blank), Side::new(new, &new_keys, blank));
        let twins = counterparts(&old.blanked, &new.blanked, Evidence::Full);
        let search = Search { old, new, twins };
        let signs = search.signs_in_tasks();
        let mut found = Vec::<Rename>::new();
        for mut candidates in signs.into_values() {
            candidates.retain(|candidate| !found.iter().any(|known| known.excludes(candidate)));
            let has_no_rival = |it: &&Rename| candidates.iter().all(|other| other == *it || !other.excludes(it));
            found.extend(candidates.iter().filter(has_no_rival).cloned());
        }
        Self(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `tasks` with one spelling for both names of each key. Both trees get it, so a word that only looks like a key,
    /// such as an event's name, stays equal in them.
    pub(super) fn unify(&self, tasks: &[TaskOutline]) -> Vec<TaskOutline> {
        let mut spellings = BTreeMap::<&str, &str>::new();
        for Rename { from, to, .. } in &self.0 {
            let [kept, dropped] = [from, to].map(|name| *spellings.entry(name).or_insert(name));
            spellings.values_mut().filter(|it| **it == dropped).for_each(|it| *it = kept);
        }
        respell_tasks(tasks, |word| spellings.get(word).copied())
    }

    /// The present name of a key that the saved `subtree` task declared, or else the tree itself, if it has changed.
    pub fn new_name(&self, subtree: Option<u32>, name: &str) -> Option<&str> {
        self.0.iter().find(|it| it.subtree == subtree && it.from == name).map(|it| it.to.as_str())
    }

    /// Puts the present names in the record of an agent that ran the saved `tree`.
    pub fn apply(&self, tree: &Tree, mind: &mut Mind) {
        self.rename_values(None, &mut mind.keys);
        for task in &mut mind.tasks {
            self.rename_values(Some(task.task), &mut task.keys);
            // A transition's timer is named by what the transition says, which ends in its condition.
            for (name, _) in &mut task.fields.0 {
                if let Some((start, condition)) = name.split_once(", condition ") {
                    let subtree = subtree_around(&tree.tasks, task.task as usize);
                    *name = format!("{start}, condition {}", respell(condition, |word| self.new_name(subtree, word)));
                }
            }
        }
    }

    fn rename_values(&self, subtree: Option<u32>, values: &mut Named) {
        for Rename { from, to, .. } in self.0.iter().filter(|it| it.subtree == subtree) {
            if let Some(index) = values.0.iter().position(|value| value.0 == *from) {
                let value = values.0.remove(index).1;
                values.0.retain(|value| value.0 != *to);
                values.0.push((to.clone(), value));
            }
        }
    }
}

/// One version of the tree, as the search for renamed keys sees it.
struct Side<'a> {
    tree: &'a Tree,
    keys: BTreeMap<(Option<u32>, &'a str), &'a KeyOutline>,
    blanked: Vec<TaskOutline>,
    /// For each look of a blanked task, the different looks that it has with its keys' names.
    variants: BTreeMap<u64, BTreeSet<u64>>,
}

impl<'a> Side<'a> {
    fn new(tree: &'a Tree, keys: &'a [KeyOutline], blank: impl Fn(&str) -> Option<&'static str>) -> Self {
        let (blanked, mut variants) = (respell_tasks(&tree.tasks, blank), BTreeMap::<_, BTreeSet<_>>::new());
        for (blanked, task) in blanked.iter().zip(&tree.tasks) {
            variants.entry(look(blanked)).or_default().insert(look(task));
        }
        Self { tree, keys: keys.iter().map(|key| ((key.subtree, &*key.name), key)).collect(), blanked, variants }
    }
}

/// Both versions of the tree, with their tasks paired regardless of the keys that came or went.
struct Search<'a> {
    old: Side<'a>,
    new: Side<'a>,
    twins: Vec<Option<usize>>,
}

impl<'a> Search<'a> {
    fn signs_in_tasks(&self) -> BTreeMap<Sign, BTreeSet<Rename>> {
        let mut signs = BTreeMap::<Sign, BTreeSet<Rename>>::new();
        let pairs = self.twins.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        for (old, new) in pairs.filter(|&(old, new)| self.is_sure(old, new)) {
            let (was, is) = (subtree_around(&self.old.tree.tasks, old), subtree_around(&self.new.tree.tasks, new));
            if was.map(|it| self.twins[it as usize]) != is.map(|it| Some(it as usize)) {
                continue;
            }
            let only_in = |ours: &Side<'a>, here, theirs: &Side<'a>, there, text: &'a str| -> Vec<&'a KeyOutline> {
                let words = pieces(text).filter(|&word| !theirs.keys.contains_key(&(there, word)));
                words.filter_map(|word| ours.keys.get(&(here, word)).copied()).collect()
            };
            for (name, before) in parameters(&self.old.tree.tasks[old]) {
                let Some(after) = parameter(&self.new.tree.tasks[new], name) else { continue };
                let (gone, added) =
                    (only_in(&self.old, was, &self.new, is, before), only_in(&self.new, is, &self.old, was, after));
                let is_one_key = |keys: &[&KeyOutline]| keys.windows(2).all(|pair| pair[0] == pair[1]);
                let is_same = parameter(&self.old.blanked[old], name) == parameter(&self.new.blanked[new], name);
                let sign = match (is_same && gone.len() == added.len(), is_one_key(&gone) && is_one_key(&added)) {
                    (true, true) => Sign::OnlyChange,
                    (true, false) => Sign::SamePlace,
                    (false, true) => Sign::SameParameter,
                    (false, false) => continue,
                };
                signs.entry(sign).or_default().extend(gone.iter().zip(added).filter_map(|(from, to)| rename(from, to)));
            }
        }
        signs
    }

    /// Whether two paired tasks are one task, and not two that differ only in their keys.
    fn is_sure(&self, old: usize, new: usize) -> bool {
        let (was, is) = (&self.old.blanked[old], &self.new.blanked[new]);
        if !was.uid.is_empty() && !is.uid.is_empty() {
            return was.uid == is.uid;
        }
        let around_old = ancestors(&self.old.blanked, old).find_map(|outer| self.twins[outer]);
        let is_near = around_old.is_none_or(|twin| ancestors(&self.new.blanked, new).any(|outer| outer == twin));
        let has_same_name = !was.name.is_empty() && was.name == is.name;
        (is_near || has_same_name) && self.old.variants[&look(was)].len() == self.new.variants[&look(is)].len()
    }
}

/// `None` if their types are known to differ.
fn rename(from: &KeyOutline, to: &KeyOutline) -> Option<Rename> {
    let fits = from.holds.is_empty() || from.holds == to.holds;
    fits.then(|| Rename { subtree: from.subtree, from: from.name.clone(), to: to.name.clone() })
}

/// A save that has no declarations knows only the names of the tree's own keys.
fn declarations(tree: &Tree) -> Vec<KeyOutline> {
    let named = |name: &String| KeyOutline { name: name.clone(), ..Default::default() };
    if tree.declarations.is_empty() { tree.keys.iter().map(named).collect() } else { tree.declarations.clone() }
}

fn ancestors(tasks: &[TaskOutline], task: usize) -> impl Iterator<Item = usize> {
    let parent = |task: &usize| Some(tasks.get(*task)?.parent? as usize);
    std::iter::successors(parent(&task), parent)
}

/// The `subtree` task whose keys `task` sees.
fn subtree_around(tasks: &[TaskOutline], task: usize) -> Option<u32> {
    ancestors(tasks, task).find(|&outer| tasks[outer].kind == "subtree").map(|outer| outer as u32)
}

fn look(task: &TaskOutline) -> u64 {
    hash((&task.kind, &task.script, &task.name, &task.numbers, &task.params))
}

fn parameters(task: &TaskOutline) -> impl Iterator<Item = (&str, &str)> {
    task.numbers.iter().chain(&task.params).map(|(name, text)| (name.as_str(), text.as_str()))
}

fn parameter<'a>(task: &'a TaskOutline, name: &str) -> Option<&'a str> {
    task.numbers.get(name).or(task.params.get(name)).map(String::as_str)
}

/// Splits `text` into its words, and the single characters between them.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(word.max(text.chars().next()?.len_utf8()));
        Some(piece)
    })
}

fn respell<'a>(text: &str, change: impl Fn(&str) -> Option<&'a str>) -> String {
    pieces(text).map(|piece| change(piece).unwrap_or(piece)).collect()
}

fn respell_tasks<'a>(tasks: &[TaskOutline], change: impl Fn(&str) -> Option<&'a str>) -> Vec<TaskOutline> {
    let mut tasks = tasks.to_vec();
    for text in tasks.iter_mut().flat_map(|task| task.numbers.values_mut().chain(task.params.values_mut())) {
        *text = respell(text, &change);
    }
    tasks
}
