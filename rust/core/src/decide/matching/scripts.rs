//! Following custom tasks' scripts that were moved or renamed, so that the diff sees the same script.

use std::collections::{BTreeMap, BTreeSet};

use crate::records::{TaskOutline, Tree};

/// Why two paths are taken for one script, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    /// The paths end in this many equal parts, and are in tasks that are otherwise the same.
    FileName(usize),
    /// The file names are equal, and are in tasks with the same uid.
    TaskUid,
    ScriptId,
}

/// Gives the tasks of `old` the present paths of their scripts. A script has moved only if no task has its old path any
/// longer, and none had its new one.
pub(super) fn follow_moves(old: &mut Tree, new: &Tree) {
    let (was, is) = (users(old), users(new));
    let mut candidates = Vec::new();
    for (&from, olds) in was.iter().filter(|script| !is.contains_key(script.0)) {
        for (&to, news) in is.iter().filter(|script| !was.contains_key(script.0)) {
            let is_same_file = old.script_ids.get(from).is_some_and(|id| new.script_ids.get(to) == Some(id));
            let clue = if is_same_file { Some(Clue::ScriptId) } else { clue_in_tasks(olds, news) };
            candidates.extend(clue.map(|clue| (clue, from, to)));
        }
    }
    let is_best = |it: &&(Clue, &str, &str)| {
        candidates.iter().all(|rival| (rival.1 == it.1) == (rival.2 == it.2) || rival.0 < it.0)
    };
    let moves: BTreeMap<String, String> =
        candidates.iter().filter(is_best).map(|it| (it.1.into(), it.2.into())).collect();
    for task in &mut old.tasks {
        moves.get(&task.script).inspect(|path| task.script.clone_from(path));
    }
}

/// Lets the tasks of `old` that kept their uid under another script be paired, and lists them. Each is the same step of
/// its tree, but its progress belongs to the script that is gone.
pub(super) fn follow_replacements(old: &mut Tree, new: &Tree) -> BTreeSet<usize> {
    let mut replaced = BTreeSet::new();
    for (index, task) in old.tasks.iter_mut().enumerate().filter(|it| !it.1.uid.is_empty() && !it.1.script.is_empty()) {
        let namesakes: Vec<_> = new.tasks.iter().filter(|it| (&it.uid, &it.kind) == (&task.uid, &task.kind)).collect();
        if let Some(other) = namesakes.first().filter(|_| namesakes.iter().all(|it| it.script != task.script)) {
            task.script.clone_from(&other.script);
            replaced.insert(index);
        }
    }
    replaced
}

/// The tasks that run each script.
fn users(tree: &Tree) -> BTreeMap<&str, Vec<&TaskOutline>> {
    let mut users = BTreeMap::<&str, Vec<_>>::new();
    for task in tree.tasks.iter().filter(|task| !task.script.is_empty()) {
        users.entry(&task.script).or_default().push(task);
    }
    users
}

fn clue_in_tasks(olds: &[&TaskOutline], news: &[&TaskOutline]) -> Option<Clue> {
    let parts = olds[0].script.rsplit('/').zip(news[0].script.rsplit('/'));
    let equal_parts = Some(parts.take_while(|(was, is)| was == is).count()).filter(|&count| count > 0)?;
    let clue = |was: &TaskOutline, is: &TaskOutline| {
        if !was.uid.is_empty() && was.uid == is.uid {
            return Some(Clue::TaskUid);
        }
        let is_unchanged = (&was.numbers, &was.params) == (&is.numbers, &is.params);
        let is_tuned = was.name == is.name && exports(was).eq(exports(is));
        ((was.uid.is_empty() || is.uid.is_empty()) && (is_unchanged || is_tuned)).then_some(Clue::FileName(equal_parts))
    };
    olds.iter().flat_map(|was| news.iter().filter_map(|is| clue(was, is))).max()
}

fn exports(task: &TaskOutline) -> impl Iterator<Item = &String> {
    task.numbers.keys().chain(task.params.keys()).filter(|name| *name != "condition")
}
