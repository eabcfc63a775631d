//! What a custom task needs to run its own children.

use godot::prelude::*;
use wits_core::decide::program::{Status, TaskId};
use wits_core::decide::run::{self, Cx};

use super::WitsTask;
use crate::brain::EngineHost;
use crate::brain::tasks::running;
use crate::{direct, report, runtime};

#[godot_api(secondary)]
impl WitsTask {
    /// In a custom task's `_tick` or `_run`: enters the child at `index` unless it is running, ticks it, and gives
    /// `SUCCESS`, `FAILURE` or `RUNNING`. `children` has the enabled ones. Those that still run when this task ends are
    /// aborted.
    #[func(gd_self)]
    fn tick_child(this: Gd<Self>, index: i64) -> i64 {
        match Self::with_child(&this, index, |cx, child| cx.tick(child)) {
            Some(Status::Success) => Self::SUCCESS,
            Some(Status::Running) => Self::RUNNING,
            Some(Status::Failure) => Self::FAILURE,
            None => {
                Self::complain(&this, "tick_child", index);
                Self::FAILURE
            }
        }
    }

    /// Aborts the child at `index`, if it is running. Its next `tick_child` starts it afresh.
    #[func(gd_self)]
    fn abort_child(this: Gd<Self>, index: i64) {
        // In `_exit` the children have been aborted already.
        let is_in_own_method = running::of_copy(direct::instance_address(&this)).is_some();
        if Self::with_child(&this, index, |cx, child| cx.abort(child)).is_none()
            && !(is_in_own_method && this.bind().has_child(index))
        {
            Self::complain(&this, "abort_child", index);
        }
    }
}

impl WitsTask {
    fn with_child<R>(this: &Gd<Self>, index: i64, work: impl FnOnce(&mut Cx, TaskId) -> R) -> Option<R> {
        let (running, index) = (running::of_copy(direct::instance_address(this))?, usize::try_from(index).ok()?);
        let work = |cx: &mut Cx, children: &[TaskId]| Some(work(cx, *children.get(index)?));
        runtime::drive(|world| {
            run::with_children(&mut world.access(), &mut EngineHost::default(), running.agent, running.task, work)
        })?
    }

    fn has_child(&self, index: i64) -> bool {
        (0..self.children.len() as i64).contains(&index)
    }

    /// Each copy reports its first mistake.
    fn complain(this: &Gd<Self>, method: &str, index: i64) {
        if std::mem::replace(&mut this.clone().bind_mut().has_complained, true) {
            return;
        }
        let (count, has_child) = (this.bind().children.len(), this.bind().has_child(index));
        let problem = if has_child {
            "works only while the task is ticked. Call it from `_enter`, `_tick` or `_run`.".into()
        } else {
            format!("names no child: the task has {count}. Keep the index below `children.size()`.")
        };
        let script = this.get_script().map(|script| script.get_path()).unwrap_or_default();
        report::error(script, format_args!("{method}({index}) {problem}"));
    }

    pub fn child(&self, place: usize) -> Option<Gd<Self>> {
        self.children.get(place)?
    }

    /// A deep copy of all but the children, which would be copied again at each level. May run scripts.
    pub fn childless_copy(this: &Gd<Self>) -> Option<Gd<Self>> {
        let children = std::mem::take(&mut this.clone().bind_mut().children);
        let copy = this.clone().upcast::<Object>().try_call("duplicate", vslice![true]);
        this.clone().bind_mut().children = children;
        copy.ok()?.try_to().ok()
    }

    /// Gives an agent's copy the children to count and to read.
    pub fn show_children(&mut self, children: Array<Option<Gd<Self>>>) {
        self.children = children.into();
    }
}
