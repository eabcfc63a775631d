//! One agent's own copy of a custom task.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use wits_core::decide::prelude::*;

use super::awaiting::Phase;
use super::running::{self, Running};
use crate::brain::tree::WitsTask;
use crate::direct;

/// The copy of the task's resource, with its script, and the state of its present entry.
pub struct Instance {
    pub object: Gd<Object>,
    pub running: Running,
    pub has_children: bool,
    /// What `_ticks_every_frame` said for this entry, once it was asked.
    pub every_frame: Cell<Option<bool>>,
    pub phase: RefCell<Phase>,
}

impl Instance {
    pub fn new(cx: &Cx, task: TaskId, mut copy: Gd<WitsTask>, awaits: bool) -> Self {
        let brain = cx.me().brain;
        copy.bind_mut().owner = brain;
        Self {
            running: Running { agent: cx.agent, task, brain, copy: direct::instance_address(&copy), awaits },
            object: copy.upcast(),
            has_children: !cx.program[task].children.is_empty(),
            every_frame: None.into(),
            phase: RefCell::default(),
        }
    }

    /// Calls a method of the script. Returns null when the call fails.
    #[inline]
    pub fn call(&self, cx: &mut Cx, method: &StringName, argument: Option<&Variant>) -> Variant {
        cx.script(|| running::within(Some(self.running), || direct::call_script(&self.object, method, argument)))
    }

    /// As [`Self::call`], for a method that may run the task's children.
    #[inline]
    pub fn call_as_parent(&self, cx: &mut Cx, method: &StringName, argument: Option<&Variant>) -> Variant {
        self.as_parent(cx, || direct::call_script(&self.object, method, argument))
    }

    #[inline]
    pub fn as_parent<R: Default>(&self, cx: &mut Cx, script: impl FnOnce() -> R) -> R {
        let script = || running::within(Some(self.running), script);
        if self.has_children { cx.parent_script(self.running.task, script) } else { cx.script(script) }
    }
}
