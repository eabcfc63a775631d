//! A tree diff that matches the tasks of a saved tree to those of a later version, so that saves survive edits.
//!
//! Ids and names that occur once are paired first, wherever they are. Then, from the roots down, the children of each
//! pair are aligned: the unchanged ones, then the edited ones, looking through parents that were added or removed. Last
//! come tasks that moved to another parent, unchanged or only renamed. An ambiguous task stays unpaired, and so starts
//! afresh.

mod keys;
mod scripts;
mod trees;
mod version;

use std::collections::{BTreeMap, VecDeque};

use similar::{Algorithm, DiffOp, capture_diff_slices};

pub use self::keys::RenamedKeys;
pub use self::trees::{Changes, changes};
use self::version::{Version, hash, overlap};
use crate::records::TaskOutline;

/// The least similarity, from 0 to 1, at which a parent that was both moved and edited is still paired.
const MOVED_AND_EDITED: f32 = 0.5;

/// How much detail the outlines hold for matching tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Full,
    /// Only kinds and names. Siblings that look alike are then paired only while their number is the same.
    KindsAndNames,
}

/// For each task of `old`, its index in `new`. Both must be [valid](super::outline::is_valid).
pub fn counterparts(old: &[TaskOutline], new: &[TaskOutline], evidence: Evidence) -> Vec<Option<usize>> {
    if old == new {
        return (0..old.len()).map(Some).collect();
    }
    let mut diff = Diff { old: Version::new(old), new: Version::new(new), evidence, unaligned: VecDeque::new() };
    diff.pair_everywhere(by_uid);
    diff.pair_everywhere(by_name);
    diff.align_pairs();
    let root = |tasks: &[TaskOutline]| (0..tasks.len().min(1)).collect();
    diff.align(root(old), root(new));
    diff.align_pairs();
    if evidence == Evidence::Full {
        diff.pair_everywhere(by_content);
        diff.align_pairs();
        diff.pair_renamed(&Vec::from_iter(0..old.len()), &Vec::from_iter(0..new.len()));
    }
    diff.old.counterparts
}

/// A hash that two tasks must share to be paired. A task that gives `None` is not paired by this key.
type Key = fn(&Version, usize) -> Option<u64>;

fn by_uid(tree: &Version, task: usize) -> Option<u64> {
    Some(&tree.tasks[task].uid).filter(|uid| !uid.is_empty()).map(|uid| hash((tree.class(task), uid)))
}

fn by_name(tree: &Version, task: usize) -> Option<u64> {
    Some(&tree.tasks[task].name).filter(|name| !name.is_empty()).map(|name| hash((tree.class(task), name)))
}

fn by_content(tree: &Version, task: usize) -> Option<u64> {
    Some(tree.content[task])
}

/// What a leaf does, whatever it is called.
fn by_work(tree: &Version, task: usize) -> Option<u64> {
    let TaskOutline { numbers, params, .. } = &tree.tasks[task];
    tree.is_leaf(task).then(|| hash((tree.class(task), numbers, params)))
}

/// The state of the matching of an old tree to a new one.
struct Diff<'a> {
    old: Version<'a>,
    new: Version<'a>,
    evidence: Evidence,
    /// The pairs whose children have yet to be aligned.
    unaligned: VecDeque<(usize, usize)>,
}

impl Diff<'_> {
    fn may_pair(&self, old: usize, new: usize) -> bool {
        let (was, is) = (&self.old.tasks[old].uid, &self.new.tasks[new].uid);
        let ids_agree = was == is || was.is_empty() || is.is_empty() || self.old.content[old] == self.new.content[new];
        self.old.is_free(old) && self.new.is_free(new) && self.old.class(old) == self.new.class(new) && ids_agree
    }

    fn pair(&mut self, old: usize, new: usize) {
        if self.may_pair(old, new) {
            (self.old.counterparts[old], self.new.counterparts[new]) = (Some(new), Some(old));
            self.unaligned.push_back((old, new));
        }
    }

    fn align_pairs(&mut self) {
        while let Some((old, new)) = self.unaligned.pop_front() {
            self.align(self.old.children[old].clone(), self.new.children[new].clone());
        }
    }

    /// Groups the unpaired tasks by key. Each group has those of the old tree, then those of the new.
    fn groups(&self, olds: &[usize], news: &[usize], key: Key) -> Vec<[Vec<usize>; 2]> {
        let mut groups = BTreeMap::<u64, [Vec<usize>; 2]>::new();
        for (side, tree, tasks) in [(0, &self.old, olds), (1, &self.new, news)] {
            for (task, key) in tree.free(tasks).into_iter().filter_map(|task| Some((task, key(tree, task)?))) {
                groups.entry(key).or_default()[side].push(task);
            }
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort();
        groups
    }

    fn pair_unique(&mut self, olds: &[usize], news: &[usize], key: Key) {
        for [olds, news] in self.groups(olds, news, key) {
            if let (&[old], &[new]) = (&olds[..], &news[..]) {
                self.pair(old, new);
            }
        }
    }

    fn pair_everywhere(&mut self, key: Key) {
        let all = |tree: &Version| (0..tree.tasks.len()).collect::<Vec<_>>();
        self.pair_unique(&all(&self.old), &all(&self.new), key);
    }

    /// Pairs what it can of two lists of siblings.
    fn align(&mut self, mut olds: Vec<usize>, mut news: Vec<usize>) {
        loop {
            [by_uid, by_content, by_name].into_iter().for_each(|key| self.pair_equal(&olds, &news, key));
            self.pair_wrapped(&olds, &news);
            self.pair_edited(&olds, &news, false);
            // Subtrees are opened first, so that a branch that was extracted and edited meets its former self whole.
            let unwrapped = [Some("subtree"), None]
                .into_iter()
                .map(|kind| (self.old.unwrap(&olds, kind), self.new.unwrap(&news, kind)))
                .find(|lists| (&lists.0, &lists.1) != (&olds, &news));
            let Some(unwrapped) = unwrapped else {
                self.pair_renamed(&olds, &news);
                return self.pair_edited(&olds, &news, true);
            };
            (olds, news) = unwrapped;
        }
    }

    /// The longest common subsequence of two sibling lists. Tasks are equal if paired, or unpaired with the same key.
    fn diff(&self, olds: &[usize], news: &[usize], key: Key) -> Vec<DiffOp> {
        #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
        enum Token {
            Twins(usize),
            Key(u64),
            Old(usize),
            New(usize),
        }
        let of_old = |&old: &usize| match self.old.counterparts[old] {
            Some(_) => Token::Twins(old),
            None => key(&self.old, old).map_or(Token::Old(old), Token::Key),
        };
        let of_new = |&new: &usize| match self.new.counterparts[new] {
            Some(old) => Token::Twins(old),
            None => key(&self.new, new).map_or(Token::New(new), Token::Key),
        };
        let (olds, news): (Vec<_>, Vec<_>) = (olds.iter().map(of_old).collect(), news.iter().map(of_new).collect());
        capture_diff_slices(Algorithm::Myers, &olds, &news)
    }

    /// Pairs the tasks that share a key: those that kept their order, and then those that were moved.
    fn pair_equal(&mut self, olds: &[usize], news: &[usize], key: Key) {
        let is_full = self.evidence == Evidence::Full;
        for step in if is_full { self.diff(olds, news, key) } else { Vec::new() } {
            if let DiffOp::Equal { .. } = step {
                step.old_range().zip(step.new_range()).for_each(|(old, new)| self.pair(olds[old], news[new]));
            }
        }
        for [olds, news] in self.groups(olds, news, key) {
            if is_full || olds.len() == news.len() {
                olds.into_iter().zip(news).for_each(|(old, new)| self.pair(old, new));
            }
        }
    }

    /// Pairs a parent that is unchanged but was put under a new one, or taken out from under one.
    fn pair_wrapped(&mut self, olds: &[usize], news: &[usize]) {
        let parents = |tree: &Version, tasks: &[usize], with_inner: bool| -> Vec<usize> {
            let inner = tree.free(tasks).into_iter().filter(|_| with_inner).flat_map(|task| tree.descendants(task));
            tasks.iter().copied().chain(inner).filter(|&task| !tree.is_leaf(task)).collect()
        };
        for is_wrapped in [true, false] {
            self.pair_unique(&parents(&self.old, olds, !is_wrapped), &parents(&self.new, news, is_wrapped), by_content);
        }
    }

    /// Pairs the leaves that changed in nothing but their names, wherever they stand, if no other does the same work.
    fn pair_renamed(&mut self, olds: &[usize], news: &[usize]) {
        if self.evidence != Evidence::Full {
            return;
        }
        for [olds, news] in self.groups(olds, news, by_work) {
            let (&[old], &[new]) = (&olds[..], &news[..]) else { continue };
            let (was, is) = (&self.old.tasks[old], &self.new.tasks[new]);
            let is_told_apart = self.old.is_bare(old) && !was.name.is_empty() && !is.name.is_empty();
            let is_unchanged_elsewhere =
                self.new.has_free(self.old.content[old]) || self.old.has_free(self.new.content[new]);
            if !is_told_apart && !is_unchanged_elsewhere {
                self.pair(old, new);
            }
        }
    }

    /// Pairs the tasks that were edited in place, and then those that were moved too. Leaves are paired only with
    /// `leaves`, after the search inside added parents, as one of those may hold a leaf unchanged.
    fn pair_edited(&mut self, olds: &[usize], news: &[usize], leaves: bool) {
        let likeness = |diff: &Self, old: usize, new: usize| {
            (leaves || !(diff.old.is_leaf(old) && diff.new.is_leaf(new))).then(|| diff.likeness(old, new))?
        };
        for step in self.diff(olds, news, |_, _| None) {
            if self.evidence == Evidence::Full && matches!(step, DiffOp::Replace { .. }) {
                let (olds, news) = (&olds[step.old_range()], &news[step.new_range()]);
                self.pair_best(olds, news, likeness);
                for [olds, news] in self.groups(olds, news, |tree, task| Some(hash(tree.class(task)))) {
                    for (&old, &new) in olds.iter().zip(&news).filter(|_| olds.len() == news.len()) {
                        likeness(self, old, new).inspect(|_| self.pair(old, new));
                    }
                }
            }
        }
        self.pair_best(olds, news, |diff, old, new| {
            let is_tuned = diff.old.skeleton[old] == diff.new.skeleton[new] && !diff.old.tasks[old].params.is_empty();
            let is_sure = |likeness: &f32| if diff.old.is_leaf(old) { is_tuned } else { *likeness >= MOVED_AND_EDITED };
            likeness(diff, old, new).filter(is_sure)
        });
    }

    /// Pairs the tasks that are more like each other than either is like any other.
    fn pair_best(&mut self, olds: &[usize], news: &[usize], likeness: impl Fn(&Self, usize, usize) -> Option<f32>) {
        let (olds, news, mut candidates) = (self.old.free(olds), self.new.free(news), Vec::new());
        for (old, new) in olds.iter().flat_map(|&old| news.iter().map(move |&new| (old, new))) {
            candidates.extend(likeness(self, old, new).map(|likeness| (likeness, old, new)));
        }
        for &(likeness, old, new) in &candidates {
            if candidates.iter().all(|rival| (rival.1 == old) == (rival.2 == new) || rival.0 < likeness) {
                self.pair(old, new);
            }
        }
    }

    /// Similarity from 0 to 1, or `None` when `new` cannot be an edit of `old`. Parents are compared by their
    /// descendants. A leaf matches if it keeps either its name or its parameters, unless it has no name and several
    /// parameters that all changed.
    fn likeness(&self, old: usize, new: usize) -> Option<f32> {
        if !self.may_pair(old, new) {
            return None;
        }
        let (was, is) = (&self.old.tasks[old], &self.new.tasks[new]);
        let (under_was, under_is) = (self.old.traits_under(old), self.new.traits_under(new));
        let is_plausible = if self.old.is_leaf(old) && self.new.is_leaf(new) {
            let has_params = !(was.numbers.is_empty() && was.params.is_empty());
            let is_renamed = (&was.numbers, &was.params) == (&is.numbers, &is.params)
                && (has_params || was.name.is_empty() || is.name.is_empty());
            let is_rewritten = was.params.len() > 1 && was.params.iter().all(|it| is.params.get(it.0) != Some(it.1));
            was.name == is.name && !(was.name.is_empty() && is_rewritten) || is_renamed
        } else {
            let skeletons = |tree: &Version, task: usize| {
                hash(Vec::from_iter(tree.children[task].iter().map(|&it| tree.skeleton[it])))
            };
            let least = if was.name == is.name { f32::MIN_POSITIVE } else { MOVED_AND_EDITED };
            skeletons(&self.old, old) == skeletons(&self.new, new)
                || overlap(under_was.clone(), under_is.clone()) >= least
        };
        is_plausible
            .then(|| overlap([under_was, self.old.traits(old)].concat(), [under_is, self.new.traits(new)].concat()))
    }
}
