//! A custom task's `_run`: starting it, resuming it, and ending it for good.

use std::rc::{Rc, Weak};

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use wits_core::base::time::Time;
use wits_core::decide::prelude::*;
use wits_core::decide::run;

use super::instance::Instance;
use super::running;
use crate::brain::tasks::coroutine::{Coroutine, Outcome};
use crate::brain::tree::WitsTask;
use crate::brain::waits::Released;
use crate::brain::{EngineHost, waits};
use crate::runtime::{self, Slot};
use crate::{direct, events, values};

/// How far the `_run` of the present entry has come.
#[derive(Default)]
pub enum Phase {
    #[default]
    NotStarted,
    Executing,
    Awaiting(Coroutine),
    /// It has returned, and the tree has not taken the result yet.
    Ended(Status),
}

/// A `_run` that was stopped while it awaited, and the script's object.
struct Abandoned {
    object: Gd<Object>,
    coroutine: Coroutine,
    waits: Released,
}

/// Those that could not be ended at once, since a method of their script may have been on the stack.
static ABANDONED: Slot<Vec<Abandoned>> = Slot::new();

impl Instance {
    /// The task's tick.
    pub fn run(self: &Rc<Self>, cx: &mut Cx, method: &StringName) -> Status {
        if matches!(*self.phase.borrow(), Phase::NotStarted) {
            self.finish_own_abandoned(cx);
            self.step(cx, || Coroutine::after(direct::call_script(&self.object, method, None)));
        } else {
            let ended = waits::take_ended(cx, self.running.task);
            if !ended.is_empty() {
                self.as_parent(cx, || ended.into_iter().for_each(waits::Ended::emit));
            }
            self.resume(cx);
        }
        match &*self.phase.borrow() {
            Phase::Ended(status) => *status,
            Phase::Awaiting(coroutine) if coroutine.is_hopeless() => {
                cx.explain(self.running.task, || "what it awaits was freed or killed".into());
                Status::Failure
            }
            _ => {
                waits::wake_for(cx, self.running.task);
                Status::Running
            }
        }
    }

    fn resume(self: &Rc<Self>, cx: &mut Cx) {
        match self.phase.take() {
            Phase::Awaiting(coroutine) if coroutine.has_heard() && !coroutine.is_hopeless() => {
                self.step(cx, || coroutine.resume());
            }
            other => _ = self.phase.replace(other),
        }
    }

    /// Runs the script up to its next `await`, or its end.
    fn step(self: &Rc<Self>, cx: &mut Cx, script: impl FnOnce() -> Outcome) {
        self.phase.replace(Phase::Executing);
        let phase = match self.as_parent(cx, || Some(script())) {
            Some(Outcome::Awaits(mut coroutine)) => {
                let this = Rc::downgrade(self);
                coroutine.listen(move || Self::hear(&this));
                Phase::Awaiting(coroutine)
            }
            Some(Outcome::Returned(result)) => {
                if result.try_to().is_ok_and(|it: i64| it == WitsTask::RUNNING) {
                    cx.warn(self.running.task, || {
                        "`_run` returned RUNNING, which ends the task. Use `await`, or `_tick`.".into()
                    });
                }
                let failed = result.try_to().is_ok_and(|it: bool| !it)
                    || result.try_to().is_ok_and(|it: i64| it == WitsTask::FAILURE);
                Phase::Ended(Status::succeed_if(!failed))
            }
            None => Phase::Ended(Status::Failure),
        };
        self.phase.replace(phase);
    }

    /// The awaited signal was emitted. The script goes on at once, as any coroutine would, unless its brain is paused or
    /// manual, is thinking already, or is needed for its children. Then it goes on in its next tick.
    fn hear(this: &Weak<Self>) {
        let Some(this) = this.upgrade() else { return };
        let agent = this.running.agent;
        runtime::drive(|world| {
            let is_free = world.brains.is_scheduled(agent) && !world.brains.agents[agent].is_busy();
            let program = (is_free && !this.has_children).then(|| world.brains.agents[agent].program().cloned());
            if let Some(program) = program.flatten() {
                run::with_context(&mut world.access(), &mut EngineHost::default(), agent, &program, |cx| {
                    this.resume(cx)
                });
            }
            world.brains.wake_in(agent, Time::ZERO);
        });
        events::emit_signals_if_idle();
    }

    /// Keeps `_run` from going on. Give the result to [`Self::abandon`].
    pub fn stop(&self) -> Option<Coroutine> {
        if let Phase::Awaiting(coroutine) = self.phase.take() { Some(coroutine) } else { None }
    }

    /// Ends the script's suspended functions. Those of other objects that it was waiting for go on. With a `coroutine`,
    /// it may run scripts.
    pub fn abandon(&self, coroutine: Option<Coroutine>) {
        /// The instance's and the `Abandoned`'s. A method that is running holds another.
        const OWN_REFERENCES: i64 = 2;
        let waits = Released::take(self.running.agent, self.running.task);
        let Some(coroutine) = coroutine else { return waits.keep_awaited() };
        let mut abandoned = Abandoned { object: self.object.clone(), coroutine, waits };
        if abandoned.object.call("get_reference_count", &[]).to::<i64>() <= OWN_REFERENCES {
            abandoned.end();
        } else {
            ABANDONED.with_borrow_mut(|all| all.push(abandoned));
        }
    }

    /// For a task that starts again before [`finish_abandoned`] was called, which would end its new `_run` too.
    pub fn finish_own_abandoned(&self, cx: &mut Cx) {
        let own: Vec<_> = ABANDONED.with_borrow_mut(|all| all.extract_if(.., |it| it.object == self.object).collect());
        if !own.is_empty() {
            cx.script(|| own.into_iter().for_each(Abandoned::end));
        }
    }
}

impl Drop for Instance {
    /// A load drops the instance of a task with no exit.
    fn drop(&mut self) {
        if let Some(coroutine) = self.stop() {
            self.abandon(Some(coroutine));
        }
    }
}

/// Call this where no custom task's script is on the stack.
pub fn finish_abandoned() {
    ABANDONED.take().into_iter().for_each(Abandoned::end);
}

impl Abandoned {
    /// GDScript ends a suspended function only with its script's instance. So the object gets a new one, with the old
    /// one's variables.
    fn end(self) {
        let Self { mut object, coroutine, waits } = self;
        let Some(script) = object.get_script() else { return };
        let is_variable = |info: &VarDictionary| values::has_usage(info, PropertyUsageFlags::SCRIPT_VARIABLE);
        let properties = script.get_script_property_list();
        let names = properties.iter_shared().filter(is_variable).map(|it| StringName::from(&it.at("name").stringify()));
        running::within(None, || {
            let variables: Vec<(Variant, StringName)> = names.map(|name| (object.get(&name), name)).collect();
            object.set_script(Gd::<Script>::null_arg());
            object.set_script(&script);
            variables.iter().for_each(|(value, name)| object.set(name, value));
            coroutine.give_back();
        });
        waits.keep_awaited();
    }
}
