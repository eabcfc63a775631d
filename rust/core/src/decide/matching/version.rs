//! One of the two trees that are compared, with what is needed to compare its tasks quickly.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::records::TaskOutline;

/// One side of the tree diff: its tasks, their hashes, and the pairs found so far.
pub(super) struct Version<'a> {
    pub tasks: &'a [TaskOutline],
    pub children: Vec<Vec<usize>>,
    /// A hash of each task and its descendants, without their uids.
    pub content: Vec<u64>,
    /// The same without the number parameters, which are the ones that get tuned.
    pub skeleton: Vec<u64>,
    /// Each task's counterpart in the other tree.
    pub counterparts: Vec<Option<usize>>,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Version<'a> {
    /// Parents must come before their children.
    pub fn new(tasks: &'a [TaskOutline]) -> Self {
        let mut children = vec![Vec::new(); tasks.len()];
        for (index, parent) in tasks.iter().enumerate().filter_map(|(index, task)| Some((index, task.parent?))) {
            children[parent as usize].push(index);
        }
        let (mut content, mut skeleton) = (vec![0; tasks.len()], vec![0; tasks.len()]);
        for (index, task) in tasks.iter().enumerate().rev() {
            let under = |hashes: &[u64]| children[index].iter().map(|&child| hashes[child]).collect::<Vec<_>>();
            let own = (&task.kind, &task.script, &task.name, &task.params);
            (content[index], skeleton[index]) =
                (hash((own, &task.numbers, under(&content))), hash((own, under(&skeleton))));
        }
        Self { tasks, children, content, skeleton, counterparts: vec![None; tasks.len()] }
    }

    /// A task's kind and script. Only tasks of the same class can be paired.
    pub fn class(&self, task: usize) -> (&str, &str) {
        (&self.tasks[task].kind, &self.tasks[task].script)
    }

    pub fn is_free(&self, task: usize) -> bool {
        self.counterparts[task].is_none()
    }

    /// Whether an unpaired task has this content.
    pub fn has_free(&self, content: u64) -> bool {
        (0..self.tasks.len()).any(|task| self.content[task] == content && self.is_free(task))
    }

    /// Whether it has no script and no parameters, so that only a name tells it from others of its kind.
    pub fn is_bare(&self, task: usize) -> bool {
        let TaskOutline { script, numbers, params, .. } = &self.tasks[task];
        script.is_empty() && numbers.is_empty() && params.is_empty()
    }

    pub fn is_leaf(&self, task: usize) -> bool {
        self.children[task].is_empty()
    }

    pub fn free(&self, tasks: &[usize]) -> Vec<usize> {
        tasks.iter().copied().filter(|&task| self.is_free(task)).collect()
    }

    pub fn descendants(&self, task: usize) -> Vec<usize> {
        self.children[task].iter().flat_map(|&child| [child].into_iter().chain(self.descendants(child))).collect()
    }

    /// `tasks`, with each unpaired parent replaced by its children. With a `kind`, only parents of that kind are.
    pub fn unwrap(&self, tasks: &[usize], kind: Option<&str>) -> Vec<usize> {
        let is_wrapper = |task: usize| {
            self.is_free(task) && !self.is_leaf(task) && kind.is_none_or(|it| it == self.tasks[task].kind)
        };
        tasks.iter().flat_map(|&task| if is_wrapper(task) { self.children[task].clone() } else { vec![task] }).collect()
    }

    /// Hashes of the task's features, for measuring similarity. A named task gives one for its name and one for all its
    /// parameters together. An unnamed one gives one for each parameter, and one for all.
    pub fn traits(&self, task: usize) -> Vec<u64> {
        let (TaskOutline { name, numbers, params, .. }, class) = (&self.tasks[task], self.class(task));
        let each = numbers.iter().chain(params).map(|param| hash((class, param)));
        let all = (!self.is_bare(task)).then(|| hash((class, numbers, params)));
        match all {
            _ if !name.is_empty() => all.into_iter().chain([hash((class, name))]).collect(),
            Some(all) => each.chain([all]).collect(),
            None => self.is_leaf(task).then(|| hash(class)).into_iter().collect(),
        }
    }

    pub fn traits_under(&self, task: usize) -> Vec<u64> {
        self.descendants(task).into_iter().flat_map(|task| self.traits(task)).collect()
    }
}

/// How much two lists have in common, from 0 to 1: the Sørensen–Dice coefficient.
pub(super) fn overlap(mut ours: Vec<u64>, mut theirs: Vec<u64>) -> f32 {
    let total = ours.len() + theirs.len();
    ours.sort_unstable();
    theirs.sort_unstable();
    let mut theirs = theirs.into_iter().peekable();
    let is_shared = |item: &u64| {
        while theirs.next_if(|other| other < item).is_some() {}
        theirs.next_if_eq(item).is_some()
    };
    2.0 * ours.into_iter().filter(is_shared).count() as f32 / total.max(1) as f32
}
