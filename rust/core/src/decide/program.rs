//! A compiled tree: flat, immutable, and shared by all agents that run it.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::{Index, Range};
use std::rc::Rc;

use super::def::TaskDef;
use super::expr::{Expression, Property};
use super::facts::Fact;
use super::finding::Finding;
pub use super::key::Key;
use super::kind::Kind;
use super::run::{Cx, Field, Run};
use crate::base::scale::Scale;
use crate::base::value::{Map, Type, Value};

/// A task's place in its program. A parent comes before its children, and the root is first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId(pub u32);

impl TaskId {
    pub const ROOT: Self = Self(0);
}

/// A blackboard key's index in its program, and in each agent's blackboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyId(pub u32);

/// The result of ticking a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    Running,
}

impl Status {
    pub fn succeed_if(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

/// What a kind of task does. One of these serves every agent, so it keeps its state in [`super::run::Slot`]s.
///
/// The runtime calls `enter`, then `tick` in that think and in each later one, then `exit` exactly once. It aborts a
/// task's running children before the task's own `exit`.
pub trait Behavior: Any {
    /// Called on every task before an agent's first think with this program, and again after a restart. A load may call
    /// it once more, so it must notice that its work is done. It must run no task.
    fn prepare(&self, _cx: &mut Cx) {}

    /// The task's own precondition, tested before it is entered. If false, the task fails. No side effects.
    fn admits(&self, _cx: &mut Cx) -> bool {
        true
    }

    /// Whether [`Behavior::admits`] is false when the task would have nowhere to go.
    fn checks_destination(&self) -> bool {
        false
    }

    /// Looks ahead into its children, with [`Cx::could_start`]: false when entering would fail at once.
    fn children_could_start(&self, _cx: &mut Cx) -> bool {
        true
    }

    /// Whether it is a pure condition, such as `check`: `admits` and `children_could_start` fully decide its result.
    fn is_test(&self) -> bool {
        false
    }

    /// What is known of a script that may fail, but has no precondition that says when.
    fn hidden_test(&self) -> Option<HiddenTest> {
        None
    }

    fn enter(&self, _cx: &mut Cx) {}

    fn tick(&self, cx: &mut Cx) -> Status;

    /// Releases what the task holds. `outcome` is [`Status::Running`] when it was aborted.
    fn exit(&self, _cx: &mut Cx, _outcome: Status) {}

    /// The remaining steps of a running planner's plan, for the debugger.
    fn planned(&self, _run: &Run) -> Vec<TaskId> {
        Vec::new()
    }

    /// How many of its first children have ended since it was entered, for a save. Marked children are saved as ended
    /// too.
    fn children_passed(&self, _run: &Run) -> usize {
        0
    }

    /// Called on a load into an edited tree, when this task was not running in the save but a task under it was. It
    /// must run no task.
    fn adopt(&self, cx: &mut Cx) {
        self.enter(cx);
    }

    /// Called on each running task after a load, to recompute what the save does not hold. Its children may differ from
    /// those that it was saved with. It must run no task.
    fn resume(&self, _cx: &mut Cx) {}

    /// Called before [`Behavior::resume`] if its number parameters were edited since the save. `before` has the text of
    /// those that it was given then. It must run no task.
    fn retune(&self, _cx: &mut Cx, _before: &BTreeMap<String, String>) {}

    /// A custom task's script and its exports, by which a save recognizes it.
    fn script(&self) -> Option<(String, Map)> {
        None
    }

    /// An id that its script's file keeps when it is moved or renamed.
    fn script_id(&self) -> Option<String> {
        None
    }

    /// The data to save from the task's scratch (see [`Cx::put_scratch`]). It is called only while the task has
    /// scratch. With `None`, loading drops the scratch.
    fn save(&self, _cx: &mut Cx) -> Option<Value> {
        None
    }

    /// Restores what [`Behavior::save`] returned. The task may or may not still have scratch from before the load.
    fn load(&self, _cx: &mut Cx, _saved: Value) {}

    /// The task has exited, and is running again from where it was, as after `reparent`. It is called only if the task has
    /// scratch.
    fn reenter(&self, _cx: &mut Cx) {}
}

/// A test that a script makes only once it has been entered, where no look-ahead can see it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HiddenTest {
    /// The script does nothing that takes time.
    Condition,
    /// The script may also keep running.
    Guard,
}

/// Succeeds at once.
pub struct Pass;

impl Behavior for Pass {
    fn is_test(&self) -> bool {
        true
    }

    fn tick(&self, _cx: &mut Cx) -> Status {
        Status::Success
    }
}

/// One compiled node of the behavior tree.
pub struct Task {
    pub behavior: Box<dyn Behavior>,
    pub condition: Option<Expression>,
    /// A named task counts as a state: the agent reports the innermost running one as its state.
    pub name: Option<Rc<String>>,
    pub is_test: bool,
    /// Includes a subtree's root, but not a state's enter and exit actions.
    pub children: Vec<TaskId>,
    pub parent: Option<TaskId>,
    /// What a save holds of its state.
    pub fields: Vec<Field>,
    /// `None` for a task that could not be compiled.
    pub kind: Option<&'static Kind>,
    pub def: Rc<TaskDef>,
    /// Its index among its parent's children as they were written, disabled ones included; `None` for the root of a tree, and for an action.
    pub place: Option<usize>,
    /// Its part of [`Program::path`].
    pub step: String,
    /// Whether a runtime error was reported for it. Each task reports once, not for each agent and think.
    pub reported: Cell<bool>,
}

impl Task {
    /// Its name or kind, with its condition, for the debugger's explanations.
    pub fn describe(&self) -> String {
        match &self.condition {
            Some(condition) => format!("{} ({condition})", self.def.label()),
            None => self.def.label().into(),
        }
    }
}

/// A compiled behavior tree: its tasks in one array, its blackboard keys, and the layout of an agent's state.
#[derive(Default)]
pub struct Program {
    pub label: String,
    pub scale: Scale,
    /// Some expression reads the height of a vector, which is always 0 for a 2D agent.
    pub reads_height: bool,
    pub is_2d: bool,
    pub tasks: Vec<Task>,
    /// The tree's own keys, then the private keys of its subtrees.
    pub keys: Vec<Key>,
    pub public_keys: usize,
    /// The properties of nodes and resources that its expressions read.
    pub properties: Vec<Rc<Property>>,
    /// For each `subtree` task, the keys that the subtree sees, by the names that it uses.
    pub scopes: BTreeMap<TaskId, BTreeMap<String, (KeyId, Type)>>,
    /// The label of the tree and of each subtree, by its root task.
    pub roots: BTreeMap<TaskId, String>,
    /// The facts that its expressions read, by name.
    pub facts: BTreeMap<&'static str, &'static Fact>,
    /// The task that owns each word of an agent's running state.
    pub word_owners: Vec<TaskId>,
    /// The words that hold a node.
    pub node_words: Vec<u32>,
    /// The engine's own index of the keys' names, which the host makes on first use.
    pub engine_keys: OnceCell<Box<dyn Any>>,
    /// What [`Self::health`] has found.
    pub health_key: OnceCell<Option<KeyId>>,
    pub findings: Vec<Finding>,
    /// False when there are errors. The blackboard works even so.
    pub runs: bool,
}

impl Program {
    /// The key at 0 of which an agent is dead.
    pub fn health(&self) -> Option<KeyId> {
        *self.health_key.get_or_init(|| self.key_named("health"))
    }

    pub fn key_named(&self, name: &str) -> Option<KeyId> {
        self.key_ids(0..self.public_keys).find(|&key| *self[key].name == name)
    }

    /// The key that the subtree around `task` calls `name`, if there is such a subtree and it has such a key.
    pub fn key_of_subtree(&self, task: TaskId, name: &str) -> Option<KeyId> {
        Some(self.lineage(task).find_map(|outer| self.scopes.get(&outer))?.get(name)?.0)
    }

    pub fn key_ids(&self, range: Range<usize>) -> impl Iterator<Item = KeyId> + use<> {
        range.map(|index| KeyId(index as u32))
    }

    pub fn task_ids(&self) -> impl Iterator<Item = TaskId> + use<> {
        (0..self.tasks.len() as u32).map(TaskId)
    }

    /// `task`, its parent, and so on up to the root.
    pub fn lineage(&self, task: TaskId) -> impl Iterator<Item = TaskId> + '_ {
        std::iter::successors(Some(task), |&task| self[task].parent)
    }

    /// The index of `task` in its parent's [`Task::children`].
    pub fn index_in_parent(&self, task: TaskId) -> Option<usize> {
        self[self[task].parent?].children.binary_search(&task).ok()
    }

    /// The tasks under `task`, with its actions.
    pub fn descendants(&self, task: TaskId) -> impl Iterator<Item = TaskId> + '_ {
        self.task_ids().skip(task.0 as usize + 1).take_while(move |&other| self[other].parent >= Some(task))
    }

    pub fn path(&self, task: TaskId) -> String {
        let mut steps: Vec<&str> = self.lineage(task).map(|task| self[task].step.as_str()).collect();
        steps.reverse();
        steps.join("/")
    }

    /// Child indices from the root down to `task`. For a task in a subtree or a state's action, it stops at that
    /// `subtree` task or state.
    pub fn address(&self, task: TaskId) -> Vec<usize> {
        let places: Vec<Option<usize>> = self.lineage(task).map(|task| self[task].place).collect();
        places.into_iter().rev().skip(1).map_while(|place| place).collect()
    }
}

impl Index<TaskId> for Program {
    type Output = Task;

    #[inline]
    fn index(&self, task: TaskId) -> &Task {
        &self.tasks[task.0 as usize]
    }
}

impl Index<KeyId> for Program {
    type Output = Key;

    #[inline]
    fn index(&self, key: KeyId) -> &Key {
        &self.keys[key.0 as usize]
    }
}
