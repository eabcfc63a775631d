//! Random trees, saved at a random think, edited at random and loaded. Each task's comment says which task it truly is,
//! and no save holds that.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::base::random::Random;
use crate::decide::outline;
use crate::decide::program::{Status, TaskId};

const MOST_STEPS: usize = 80;

/// What tells the tasks of a tree apart.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Identity {
    Uids,
    Names,
    Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Insert,
    Remove,
    Swap,
    Wrap,
    Unwrap,
    Tune,
    AddTransition,
    Move,
    Rename,
}

struct Author {
    random: Random,
    identity: Identity,
    made: usize,
}

impl Author {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    fn task(&mut self, mut task: Json) -> Json {
        self.made += 1;
        task["comment"] = self.made.to_string().into();
        match self.identity {
            Identity::Uids => task["uid"] = format!("u{}", self.made).into(),
            Identity::Names if task["name"].is_null() => task["name"] = format!("n{}", self.made).into(),
            _ => {}
        }
        task
    }

    /// A step that counts how often it runs, or a wait of its own length.
    fn leaf(&mut self) -> Json {
        let key = format!("paid_{}", self.made);
        let leaf = match self.random.unit() < 0.5 && self.made < MOST_STEPS {
            true => json!({ "kind": "set", "key": key, "expression": format!("{key} + 1") }),
            false => json!({ "kind": "wait", "seconds": 1.0 + self.made as f64 / 64.0 }),
        };
        self.task(leaf)
    }

    fn wrap(&mut self, child: Json) -> Json {
        let kind =
            self.pick(&["sequence", "parallel", "selector", "timeout", "cooldown", "run_limit", "always_succeed"]);
        let mut task = json!({ "kind": kind, "children": [child] });
        if matches!(kind, "timeout" | "cooldown") {
            task["seconds"] = 10_000.into();
        }
        self.task(task)
    }

    fn branch(&mut self, depth: usize) -> Json {
        let children =
            |author: &mut Self| Vec::from_iter((0..2 + author.random.below(2)).map(|_| author.branch(depth - 1)));
        let task = match if depth == 0 { 0 } else { self.random.below(7) } {
            0 | 1 => return self.leaf(),
            2 => {
                let child = self.branch(depth - 1);
                return self.wrap(child);
            }
            3 => json!({ "kind": "parallel", "children": children(self) }),
            4 => {
                let (children, first) = (children(self), self.made);
                let name = |place: usize| format!("state_{first}_{place}");
                let last = json!({ "kind": "state", "name": name(children.len()), "end": "success" });
                let states = children.into_iter().enumerate().map(|(place, child)| {
                    let transitions = [json!({ "to": name(place + 1), "done": "any" })];
                    json!({ "kind": "state", "name": name(place), "transitions": transitions, "children": [child] })
                });
                json!({ "kind": "machine", "children": Json::from_iter(states.chain([last]).map(|it| self.task(it))) })
            }
            _ => json!({ "kind": "sequence", "children": children(self) }),
        };
        self.task(task)
    }

    /// Changes the body of `root`, which is its first child.
    fn edit(&mut self, root: &mut Json, edit: Edit) {
        let mut places = Vec::new();
        list(&root["children"][0], "/children/0".into(), &mut places);
        let place = places[self.random.below(places.len())].clone();
        let task = root.pointer_mut(&place).unwrap();
        let (kind, count) =
            (task["kind"].as_str().unwrap().to_owned(), task["children"].as_array().map_or(0, Vec::len));
        let (is_list, index) = (kind == "sequence" || kind == "parallel", self.random.below(count));
        match edit {
            Edit::Insert if is_list => {
                let leaf = self.leaf();
                task["children"].as_array_mut().unwrap().insert(self.random.below(count + 1), leaf);
            }
            Edit::Remove if is_list && count > 1 => drop(task["children"].as_array_mut().unwrap().remove(index)),
            Edit::Swap if is_list => task["children"].as_array_mut().unwrap().swap(index, self.random.below(count)),
            Edit::Wrap if kind != "state" => *task = self.wrap(task.take()),
            Edit::Unwrap if count == 1 && kind != "state" => *task = task["children"][0].take(),
            Edit::Tune if kind == "wait" => task["seconds"] = self.pick(&["patience", "patience * 2"]).into(),
            Edit::AddTransition if kind == "state" && task["end"].is_null() => {
                let transition = json!({ "to": task["name"], "after": 5000 + self.random.below(1000) });
                task["transitions"].as_array_mut().unwrap().insert(0, transition);
            }
            Edit::Move if kind == "sequence" && count > 1 => {
                let moved = task["children"].as_array_mut().unwrap().remove(index);
                let mut lists = Vec::new();
                list(task, String::new(), &mut lists);
                // A machine or a parallel around it would change what it means to have finished.
                lists.retain(|place| {
                    place.matches('/').count() <= 2 && task.pointer(place).unwrap()["kind"] == "sequence"
                });
                let children = task.pointer_mut(&lists[self.random.below(lists.len())]).unwrap()["children"]
                    .as_array_mut()
                    .unwrap();
                children.insert(self.random.below(children.len() + 1), moved);
            }
            Edit::Rename if kind != "state" && self.identity == Identity::Uids => task["name"] = place.into(),
            _ => {}
        }
    }
}

fn list(task: &Json, place: String, places: &mut Vec<String>) {
    for (index, child) in task["children"].as_array().into_iter().flatten().enumerate() {
        list(child, format!("{place}/children/{index}"), places);
    }
    places.push(place);
}

fn rig(root: &Json) -> Rig {
    let keys = (0..MOST_STEPS).map(|step| (format!("paid_{step}"), 0.into()));
    Rig::new(Json::from_iter(keys.chain([("patience".into(), Json::from(2))])), root.clone())
}

/// The deadline of each running wait, by its comment; and the comments of all tasks.
fn waits(rig: &Rig) -> (BTreeMap<String, i64>, BTreeSet<String>) {
    let agent = &rig.world.brains.agents[rig.agent];
    let program = agent.program().unwrap();
    let running = program
        .task_ids()
        .filter(|&it| program[it].def.kind == "wait" && agent.run.status(it) == Some(Status::Running));
    // Flicks, to the tenth of a millisecond.
    let deadline =
        |task: TaskId| (agent.run.words[program[task].fields[0].word] as f64 / 70_560.0 + 0.25).floor() as i64;
    let comment = |task: TaskId| program[task].def.comment.clone();
    (running.map(|task| (comment(task), deadline(task))).collect(), program.task_ids().map(comment).collect())
}

/// Gives whether anything had run before the save and the tree was changed.
fn check(seed: u64, identity: Identity) -> bool {
    use Edit::*;
    const EDITS: [Edit; 9] = [Insert, Remove, Swap, Wrap, Unwrap, Tune, AddTransition, Move, Rename];
    let mut author = Author { random: Random::new(seed), identity, made: 0 };
    let steps = [author.branch(3), json!({ "kind": "probe", "name": "end" })];
    let before = author.task(json!({ "kind": "sequence", "children": steps }));
    let mut old = rig(&before);
    (0..=author.random.below(12)).for_each(|_| drop(old.think(0.25)));

    // With nothing but its content to go by, a task that is replaced cannot be told from one that is tuned.
    let (mut after, only) = (before.clone(), (identity == Identity::Content).then(|| author.pick(&EDITS)));
    for _ in 0..8 {
        let edit = only.unwrap_or_else(|| author.pick(&EDITS));
        author.edit(&mut after, edit);
    }
    let mut new = rig(&after);
    let restarts = load(&mut new, save_of(&mut old)).unwrap();
    let case = format!("seed {seed}, {identity:?}\n{before}\n{after}");

    let (mut expected, (running, present)) = (waits(&old).0, waits(&new));
    let gone: BTreeMap<_, _> = expected.extract_if(.., |wait, _| !present.contains(wait)).collect();
    assert_eq!(running, expected, "whatever survived goes on, and nothing else: {case}");
    let program = old.world.brains.agents[old.agent].program().unwrap();
    for wait in program.task_ids().filter(|&task| gone.contains_key(&program[task].def.comment)) {
        let mut paths = program.lineage(wait).map(|task| outline::path(&outline::of(program), task.0));
        assert!(paths.any(|path| restarts.contains(&Restart::Task(path))), "what is gone is named: {case}");
    }
    (0..1000).for_each(|_| drop(new.think(0.5)));
    assert_eq!(new.state(), "end", "{case}");
    for step in 0..MOST_STEPS {
        assert!(new.get(&format!("paid_{step}")).as_number() <= Some(1.0), "step {step} ran again: {case}");
    }
    !expected.is_empty() && before != after
}

#[test]
fn whatever_survives_an_edit_goes_on_and_no_finished_step_runs_again() {
    const SEEDS: u64 = 400;
    for identity in [Identity::Uids, Identity::Names, Identity::Content] {
        let telling = (0..SEEDS).filter(|&seed| check(seed, identity)).count();
        assert!(telling as u64 > SEEDS / 5, "only {telling} cases with {identity:?} tested anything");
    }
}
