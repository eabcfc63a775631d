//! Laying tasks out in the program: children, parts, actions and subtrees.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Builder, Fields, disabled};
use crate::base::value::{Map, Type, Value};
use crate::decide::def::{MOST_DEPTH, MOST_TASKS, TaskDef, TreeDef};
use crate::decide::finding::{Finding, suggest};
use crate::decide::kind::{Kind, Timing};
use crate::decide::program::{Behavior, Pass, Task, TaskId};

impl Builder<'_> {
    /// The task that is being built, as it was written.
    pub fn def(&self) -> Rc<TaskDef> {
        self.program[self.id()].def.clone()
    }

    /// The kind of the task that is being built.
    pub fn kind_name(&self) -> &str {
        &self.program[self.id()].def.kind
    }

    /// Compiles the task's children. Call this, [`Builder::child`] or [`Builder::parts`] once.
    pub fn children(&mut self) -> Vec<TaskId> {
        self.each_child(|b, def, place, step| Some(b.whole_task(def, Some(place), step)))
    }

    pub fn child(&mut self) -> TaskId {
        self.children().first().copied().unwrap_or_default()
    }

    /// Compiles children that are only valid under this task, such as a machine's states. `build` runs with the child
    /// as the current task, and returns its behavior and whatever the parent needs to know of it.
    pub fn parts<T>(&mut self, mut build: impl FnMut(&mut Self) -> (Box<dyn Behavior>, T)) -> Vec<T> {
        let parent = self.def();
        let fits = |kind: &Kind| kind.parents.contains(&parent.kind.as_str());
        self.each_child(|b, def, place, step| {
            let mut part = None;
            b.add_task(def, Some(place), step, |b, kind| {
                if fits(kind) {
                    let (behavior, made) = build(b);
                    part = Some(made);
                    return behavior;
                }
                let wanted: Vec<&str> = b.catalog.kinds().filter(|kind| fits(kind)).map(|kind| kind.name).collect();
                let (parent, kind, wanted) = (&parent.kind, kind.name, wanted.join("` or `"));
                b.error(format!("`{parent}` cannot hold `{kind}`. Put it inside `{wanted}`."));
                Box::new(Pass)
            });
            part
        })
    }

    /// Compiles a parameter that lists actions. Run them with [`crate::decide::run::Cx::act`].
    pub fn actions(&mut self, name: &str) -> Vec<TaskId> {
        let mut actions = Vec::new();
        for (index, action) in self.value(name).items().iter().enumerate() {
            let step = format!("{name}[{index}]");
            match TaskDef::from_value(action, &step) {
                Ok(def) if def.disabled => {}
                Ok(def) if self.catalog.kind(&def.kind).is_some_and(|kind| kind.timing != Timing::Instant) => {
                    self.error(format!("{step}: `{}` takes time. Make it the task's child instead.", def.kind));
                }
                Ok(def) => actions.push(self.whole_task(&Rc::new(def), None, step)),
                Err(problem) => self.error(problem),
            }
        }
        actions
    }

    /// Compiles another tree in place, as this task's child. `map` ties its keys to keys of this one.
    pub fn subtree(&mut self, reference: &Value, map: &Map) -> Option<TaskId> {
        if self.has_stopped() {
            return None;
        }
        let tree = self.library.tree(reference).map_err(|problem| self.error(problem)).ok()?;
        if let Some(start) = self.trees.iter().position(|outer| Rc::ptr_eq(outer, &tree)) {
            let cycle: Vec<&str> = self.trees[start..].iter().chain([&tree]).map(|tree| tree.label.as_str()).collect();
            self.refuse(format!("this is a cycle: {}. Remove one of these subtrees.", cycle.join(" contains ")));
            return None;
        }
        let inner = self.declare_keys(&tree, map);
        let outer = std::mem::replace(&mut self.scope, inner);
        self.trees.push(tree.clone());
        let (task, root) = (self.id(), self.root_of(&tree));
        self.trees.pop();
        self.program.scopes.insert(task, std::mem::replace(&mut self.scope, outer));
        self.program.tasks[task.0 as usize].children.extend(root);
        root
    }

    pub(super) fn root_of(&mut self, tree: &TreeDef) -> Option<TaskId> {
        let mut problems = Vec::new();
        for (name, _) in tree.extra.iter().filter(|field| !["$schema", "comment"].contains(&field.0)) {
            let fix = suggest(name, ["blackboard", "key_details", "shared_keys", "is_2d", "root", "comment"]);
            problems.push(format!("a tree has no field `{name}`. {fix}"));
        }
        problems.extend(tree.root.is_none().then(|| "the tree has no root. Give it a task.".into()));
        for problem in problems {
            match self.task {
                Some(_) => self.error(problem),
                None => self.program.findings.push(Finding::of_tree("root", problem)),
            }
        }
        let root = tree.root.as_ref()?;
        let step = if self.task.is_none() && root.name.is_empty() { "root" } else { root.label() };
        let root = if self.is_left_out(root) { &disabled::stand_in(root) } else { root };
        self.program.roots.insert(TaskId(self.program.tasks.len() as u32), tree.label.clone());
        Some(self.whole_task(root, None, step.into()))
    }

    fn each_child<T>(&mut self, mut add: impl FnMut(&mut Self, &Rc<TaskDef>, usize, String) -> Option<T>) -> Vec<T> {
        let def = self.def();
        let mut namesakes = HashMap::<&str, usize>::new();
        def.children.iter().for_each(|child| *namesakes.entry(child.label()).or_default() += 1);
        self.enabled_children()
            .into_iter()
            .filter_map(|place| {
                let child = &def.children[place];
                let label = child.label();
                add(self, child, place, if namesakes[label] > 1 { format!("{label}[{place}]") } else { label.into() })
            })
            .collect()
    }

    fn whole_task(&mut self, def: &Rc<TaskDef>, place: Option<usize>, step: String) -> TaskId {
        self.add_task(def, place, step, |b, kind| {
            if kind.parents.is_empty() {
                return (kind.build)(b);
            }
            b.error(format!("`{}` must be a child of `{}`. Move it there.", kind.name, kind.parents.join("` or `")));
            Box::new(Pass)
        })
    }

    fn add_task(
        &mut self,
        def: &Rc<TaskDef>,
        place: Option<usize>,
        step: String,
        build: impl FnOnce(&mut Self, &'static Kind) -> Box<dyn Behavior>,
    ) -> TaskId {
        if !self.has_room() {
            return TaskId::ROOT;
        }
        let (id, parent, kind) = (TaskId(self.program.tasks.len() as u32), self.task, self.catalog.kind(&def.kind));
        self.program.tasks.push(Task {
            behavior: Box::new(Pass),
            condition: None,
            name: (!def.name.is_empty()).then(|| Rc::new(def.name.clone())),
            is_test: false,
            children: Vec::new(),
            fields: Vec::new(),
            parent,
            kind,
            def: def.clone(),
            place,
            step,
            reported: Default::default(),
        });
        if let (Some(parent), Some(_)) = (parent, place) {
            self.program.tasks[parent.0 as usize].children.push(id);
        }
        self.task = Some(id);
        match kind {
            Some(kind) => {
                let fields =
                    Fields { given: def.params.clone(), table: kind.all_params().collect(), prefix: "".into() };
                self.with_fields(fields, |b| b.fill_task(def, kind, build));
            }
            None if def.kind.is_empty() => self.error("this task has no kind. Set its `kind`, or remove the task."),
            None => {
                let fix = suggest(&def.kind, self.catalog.kinds().map(|kind| kind.name));
                self.error(format!("there is no task kind `{}`. {fix}", def.kind));
                self.children();
            }
        }
        self.task = parent;
        id
    }

    fn fill_task(
        &mut self,
        def: &TaskDef,
        kind: &'static Kind,
        build: impl FnOnce(&mut Self, &'static Kind) -> Box<dyn Behavior>,
    ) {
        let count = self.enabled_children().len();
        if !kind.children.allows(count) {
            let (name, wanted) = (kind.name, kind.children.describe());
            self.error(format!("`{name}` takes {wanted}, and this one has {count}. Add or move children."));
        }
        let condition = Some(def.condition.trim()).filter(|text| !text.is_empty());
        let condition = condition.and_then(|text| self.compile_expression("condition", text, &[Type::Bool]));
        let (id, behavior) = (self.id(), build(self, kind));
        let task = &mut self.program.tasks[id.0 as usize];
        (task.is_test, task.condition, task.behavior) = (behavior.is_test(), condition, behavior);
    }

    fn has_room(&mut self) -> bool {
        if self.has_stopped() {
            return false;
        }
        if self.program.tasks.len() >= MOST_TASKS {
            self.refuse(too_many_tasks());
        } else if self.task.is_some_and(|task| self.program.lineage(task).count() >= MOST_DEPTH) {
            self.refuse(too_deep());
        }
        self.refusal.is_none()
    }
}

pub fn too_many_tasks() -> String {
    format!("the tree has more than {MOST_TASKS} tasks, with its subtrees expanded. Split it between brains.")
}

pub fn too_deep() -> String {
    format!("the tree is more than {MOST_DEPTH} tasks deep, with its subtrees expanded. Flatten it.")
}
