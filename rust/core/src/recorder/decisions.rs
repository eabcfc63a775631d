//! Recording what an agent decides.

use std::rc::{Rc, Weak};

use super::aspects::{Change, Choice, Latest, Note, NoteKind, Point, Query, State, Task, Tree, from_above};
use super::wording::{shorten, shown, with_values};
use super::{Entry, SceneInfo, Sources};
use crate::base::ids::AgentId;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::program::{Program, Status};
use crate::decide::run::{Agent, fact_names};
use crate::tactics::report::{Report, Verdict};

/// The compiled trees that have been recorded, with their numbers in the recording.
#[derive(Default)]
pub(super) struct Trees {
    /// A recording drops a tree that nobody has run for a while, so an entry is valid only while some agent runs its
    /// tree.
    known: Vec<(Weak<Program>, Weak<u32>)>,
    count: u32,
}

impl Trees {
    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn id_of(&mut self, program: &Rc<Program>, scene: &dyn SceneInfo, entries: &mut Vec<Entry>) -> Rc<u32> {
        let known = self.known.iter().find(|known| known.0.as_ptr() == Rc::as_ptr(program));
        if let Some(id) = known.and_then(|known| known.1.upgrade()) {
            return id;
        }
        self.count += 1;
        let id = Rc::new(self.count);
        self.known.retain(|known| known.1.strong_count() > 0);
        self.known.push((Rc::downgrade(program), Rc::downgrade(&id)));
        let tasks = program.tasks.iter().zip(program.task_ids()).map(|(task, id)| Task {
            parent: task.parent.map(|parent| parent.0),
            kind: task.def.kind.clone(),
            name: task.def.name.clone(),
            step: task.step.clone(),
            details: shorten(scene.summarise(&task.def)),
            uid: task.def.uid.clone(),
            root_of: program.roots.get(&id).cloned().unwrap_or_default(),
        });
        let keys = program.keys.iter().map(|key| key.name.to_string()).collect();
        let (label, public_keys) = (program.label.clone(), program.public_keys as u32);
        let facts = fact_names(program);
        entries.push(Entry::Tree(*id, Tree { label, tasks: tasks.collect(), keys, public_keys, facts }));
        id
    }
}

/// What was last recorded of one agent's decisions, to compare the next think with.
#[derive(Default)]
pub(super) struct DecisionSampler {
    tree: Option<Rc<u32>>,
    /// For detecting a swap of trees. `tree` cannot tell, since its number also changes for each new listener.
    program: Option<Weak<Program>>,
    values: Vec<Value>,
    facts: Vec<Value>,
    state: State,
    choices: Vec<Choice>,
    /// The serial number of the first reason that has not been read.
    unread: u64,
    /// The last think's reasons, so that one that repeats in every think is logged once.
    standing: Vec<String>,
    /// On the agent's clock.
    read_at: Time,
    queried_at: Option<Time>,
}

impl DecisionSampler {
    pub fn forget(&mut self) {
        (self.values, self.facts, self.queried_at) = (Vec::new(), Vec::new(), None);
    }

    /// True when the agent is in another state than before.
    pub fn sample(
        &mut self,
        sources: Sources,
        id: AgentId,
        tree: Option<Rc<u32>>,
        scene: &dyn SceneInfo,
        latest: &mut Latest,
    ) -> bool {
        let agent = &sources.brains.agents[id];
        if self.tree != tree {
            self.values.clear();
            self.facts.clear();
            self.choices.clear();
        }
        latest.tree(tree.as_deref().copied());
        self.tree = tree;
        if let Some(program) = agent.program() {
            sample_tasks(agent, program, latest);
        }
        sample_values(&mut self.values, agent.board.values.iter().cloned(), 0, scene, latest);
        if let Some(report) = sources.tactics.report(id).filter(|report| Some(report.time) != self.queried_at) {
            self.queried_at = Some(report.time);
            latest.query(Some(query(report)));
        }
        let mut reasons = self.read_reasons(agent, scene, latest);
        let before = std::mem::replace(&mut self.program, agent.program().map(Rc::downgrade));
        if before.zip(agent.program()).is_some_and(|(before, now)| before.as_ptr() != Rc::as_ptr(now)) {
            reasons.insert(0, "it restarts with a new tree".into());
        }
        let name = agent.state.as_deref().map_or("", String::as_str);
        let has_new_state = name != self.state.name;
        let mut note = |kind, text| latest.changes.push(Change::Note(Note { kind, text }));
        if has_new_state {
            self.state = State { why: why(&self.state.name, name, &reasons), name: name.into() };
            note(NoteKind::State, self.state.why.clone());
        } else {
            reasons.into_iter().for_each(|text| note(NoteKind::Reason, text));
        }
        if has_new_state || latest.state.is_none() {
            latest.state(self.state.clone());
        }
        has_new_state
    }

    /// Records the facts as its last think read them. They are rounded, so that an agent at rest records nothing.
    pub fn sample_facts(&mut self, agent: &Agent, scene: &dyn SceneInfo, latest: &mut Latest) {
        let facts = agent.trace.iter().flat_map(|trace| &trace.facts).map(|fact| match fact {
            Value::Number(number) => Value::Number((number * 100.0).round() / 100.0),
            Value::Vector(vector) => Value::Vector((vector * 100.0).round() / 100.0),
            _ => fact.clone(),
        });
        sample_values(&mut self.facts, facts, agent.board.values.len(), scene, latest);
    }

    /// Records the scores among the agent's new reasons, and returns the texts that the last think did not give too.
    fn read_reasons(&mut self, agent: &Agent, scene: &dyn SceneInfo, latest: &mut Latest) -> Vec<String> {
        let (mut news, mut standing, mut has_chosen) = (Vec::new(), Vec::new(), false);
        for reason in agent.trace.iter().flat_map(|trace| trace.since(&mut self.unread)) {
            if !self.standing.contains(&reason.text) {
                news.push(with_values(reason, scene));
            }
            standing.push(reason.text.clone());
            if !reason.scores.is_empty() {
                let round = |score: f64| ((score * 100.0).round() / 100.0) as f32;
                let scores = reason.scores.iter().map(|(name, score)| (name.clone(), round(*score))).collect();
                let choice = Choice { path: reason.path.clone(), text: reason.text.clone(), scores };
                match self.choices.iter_mut().find(|old| old.path == reason.path) {
                    Some(old) => *old = choice,
                    None => self.choices.push(choice),
                }
                has_chosen = true;
            }
        }
        if std::mem::replace(&mut self.read_at, agent.now) != agent.now || !standing.is_empty() {
            self.standing = standing;
        }
        if has_chosen || latest.choices.as_ref().map(Vec::len) != Some(self.choices.len()) {
            latest.choices(self.choices.clone());
        }
        news
    }
}

/// Records those of `values` that differ from `known`. They are numbered from `first`.
fn sample_values(
    known: &mut Vec<Value>,
    values: impl Iterator<Item = Value>,
    first: usize,
    scene: &dyn SceneInfo,
    latest: &mut Latest,
) {
    let is_nan = |value: &Value| value.as_number().is_some_and(f64::is_nan);
    for (index, value) in values.enumerate() {
        let Ok(number) = u16::try_from(first + index) else { return };
        if known.get(index).is_some_and(|old| *old == value || (is_nan(old) && is_nan(&value))) {
            continue;
        }
        latest.changes.push(Change::Value(number, shown(&value, scene)));
        match known.get_mut(index) {
            Some(old) => *old = value,
            None => known.push(value),
        }
    }
}

fn sample_tasks(agent: &Agent, program: &Program, latest: &mut Latest) {
    let code = |task| match agent.run.status(task) {
        None => 0,
        Some(Status::Success) => 1,
        Some(Status::Failure) => 2,
        Some(Status::Running) => 3,
    };
    if latest.statuses.as_ref().is_none_or(|old| !old.iter().copied().eq(program.task_ids().map(code))) {
        latest.statuses(program.task_ids().map(code).collect());
    }
    let running = program.task_ids().filter(|&task| agent.run.status(task) == Some(Status::Running));
    latest.plan(running.flat_map(|task| program[task].behavior.planned(&agent.run)).map(|task| task.0).collect());
}

fn why(from: &str, to: &str, reasons: &[String]) -> String {
    let change = if from.is_empty() { format!("starts in {to}") } else { format!("{from} → {to}") };
    let prefix = format!("{change}: ");
    let causes: Vec<&str> = reasons.iter().map(|text| text.strip_prefix(&prefix).unwrap_or(text)).collect();
    if causes.is_empty() { change } else { prefix + &causes.join("; ") }
}

fn query(report: &Report) -> Query {
    let points = report.points.iter().enumerate().map(|(index, point)| Point {
        position: from_above(point.position),
        scores: report.scores_of(index).iter().copied().take_while(|score| !score.is_nan()).collect(),
        dropped_by: if let Verdict::Dropped(test) = point.verdict { Some(test) } else { None },
    });
    Query {
        path: report.path.to_string(),
        tests: report.tests.iter().map(|&test| test.into()).collect(),
        points: points.collect(),
        best: report.best.map(|best| best as u32),
    }
}
