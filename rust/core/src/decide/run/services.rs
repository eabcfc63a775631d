//! What [`Cx`] offers tasks besides ticking children: slots, timers, the blackboard, raycasts, events and signals.

use std::any::Any;

use glam::Vec3;

use super::brains::{Agent, Event};
use super::game::KnownPosition;
use super::interpreter::Cx;
use super::signal::{Argument, Signal};
use super::state::{Slot, Timer, Word};
use super::trace::Reason;
use crate::base::budget::Work;
use crate::base::physics::{Hit, Ray};
use crate::base::random::Random;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::program::{KeyId, TaskId};

impl Cx<'_> {
    #[inline]
    pub fn me(&self) -> &Agent {
        &self.brains.agents[self.agent]
    }

    pub fn random(&mut self) -> &mut Random {
        &mut self.brains.agents[self.agent].random
    }

    #[inline]
    pub fn load<T: Word>(&self, slot: Slot<T>) -> T {
        self.run.load(slot)
    }

    #[inline]
    pub fn store<T: Word>(&mut self, slot: Slot<T>, value: T) {
        value.store(&mut self.run.words[slot.range()]);
    }

    /// Takes the object that `task` stored with [`Cx::put_scratch`]. Saves do not hold it, so be able to rebuild it.
    pub fn take_scratch<T: Any>(&mut self, task: TaskId) -> Option<Box<T>> {
        let index = self.run.scratch.iter().position(|entry| entry.0 == task)?;
        self.run.scratch.swap_remove(index).1.downcast().ok()
    }

    pub fn scratch<T: Any>(&self, task: TaskId) -> Option<&T> {
        self.run.scratch.iter().find(|entry| entry.0 == task)?.1.downcast_ref()
    }

    /// Keeps `value` for `task` until it is taken, or the brain restarts.
    pub fn put_scratch<T: Any>(&mut self, task: TaskId, value: Box<T>) {
        self.run.scratch.retain(|entry| entry.0 != task);
        self.run.scratch.push((task, value));
    }

    pub fn start(&mut self, timer: Timer, duration: Time) {
        self.store(timer.0, self.now + duration);
    }

    /// Whether the timer has expired. If not, it schedules a think for the frame when it does.
    #[inline]
    pub fn expired(&mut self, timer: Timer) -> bool {
        self.reached(self.load(timer.0))
    }

    /// As [`Cx::expired`], for a moment on the agent's clock.
    #[inline]
    pub fn reached(&mut self, deadline: Time) -> bool {
        let reached = self.now.reached(deadline);
        if !reached {
            self.wake_at(deadline);
        }
        reached
    }

    /// Asks for a think at that moment, or on the next frame if it has passed. Ask again in each think.
    #[inline]
    pub fn wake_at(&mut self, moment: Time) {
        self.wake = self.wake.min(moment);
    }

    /// A key's value as it is stored: a node in it may have been freed.
    #[inline]
    pub fn peek(&self, key: KeyId) -> &Value {
        &self.me().board.values[key.0 as usize]
    }

    pub fn get(&self, key: KeyId) -> Value {
        self.null_if_freed(self.peek(key))
    }

    /// `value`, or null for a node that was freed.
    pub fn null_if_freed(&self, value: &Value) -> Value {
        match value {
            Value::Node(node) if !self.host.is_alive(*node) => Value::Null,
            _ => value.clone(),
        }
    }

    /// False, and reported for `task`, when `value` is not of the key's type.
    pub fn set(&mut self, task: TaskId, key: KeyId, value: Value) -> bool {
        let Ok(value) = self.program.fit(key, value).map_err(|problem| self.report(task, || problem)) else {
            return false;
        };
        let is_new = self.brains.write(self.agent, key, value);
        if is_new && self.me().bound {
            let agent = self.agent;
            self.with_host(|host, access| host.push_binding(access, agent, key));
            self.after_script();
        } else if is_new && self.program[key].ty.is_nullable() {
            self.read_properties();
        }
        true
    }

    /// Where the agent believes a vector, a cell or a node to be. An enemy is where it was last known.
    pub fn locate(&self, place: &Value) -> Option<Vec3> {
        match *place {
            Value::Vector(position) => position.is_finite().then_some(position),
            Value::Pixels(pixels) => pixels.is_finite().then(|| self.program.scale.to_metres(pixels)),
            Value::Cell(cell) => self.game.cell_centre(self.agent, cell),
            Value::Node(node) => match self.game.known_position(self.agent, node) {
                KnownPosition::LastKnown(place) => Some(place),
                KnownPosition::Unknown if node != self.me().body => None,
                KnownPosition::Unknown | KnownPosition::Public => self.host.position_of(node),
            },
            _ => None,
        }
    }

    /// The first thing in a ray's way, in the agent's space.
    pub fn cast(&mut self, ray: &Ray) -> Option<Hit> {
        self.budget.charge(Work::Ray);
        self.host.physics(self.me().space.unwrap_or_default()).cast(ray)
    }

    /// Whether nothing is in a ray's way. It is cheaper than [`Cx::cast`].
    pub fn is_clear(&mut self, ray: &Ray) -> bool {
        self.budget.charge(Work::Ray);
        self.host.physics(self.me().space.unwrap_or_default()).is_clear(ray)
    }

    /// The event that this think handles, if any.
    pub fn event(&self) -> Option<&Event> {
        self.event.as_ref()
    }

    /// Whether this think's event is `name`. A listener that was just entered does not get an event that another task
    /// has already taken, so that the event that entered it does not also trigger it.
    pub fn hears(&self, listener: TaskId, name: &str) -> bool {
        self.event.as_ref().is_some_and(|event| *event.name == name) && !(self.event_taken && self.is_fresh(listener))
    }

    /// Call this when acting on the event.
    pub fn take_event(&mut self) {
        self.event_taken = true;
    }

    /// Queues a signal of the brain's.
    pub fn emit<const COUNT: usize>(&mut self, name: &'static str, arguments: [Argument; COUNT]) {
        let signal = Signal::new(self.me().brain, name, arguments);
        self.brains.signals.push_back(signal);
    }

    /// Runs engine calls that may reach a game's code, which may do anything. The agent itself stays until the think ends.
    pub fn script<R: Default>(&mut self, script: impl FnOnce() -> R) -> R {
        let result = self.lend(script);
        self.after_script();
        result
    }

    pub(super) fn lend<R: Default>(&mut self, script: impl FnOnce() -> R) -> R {
        let (mut script, mut result) = (Some(script), None);
        self.with_host(|host, access| host.lend(access, &mut || result = script.take().map(|script| script())));
        result.unwrap_or_default()
    }

    pub(super) fn after_script(&mut self) {
        self.budget.charge(Work::Script);
        self.halted |= self.me().requests.abort;
        self.read_properties();
    }

    /// Shows an error about `task`, once for all agents. `message` gives the cause and the fix.
    pub fn report(&self, task: TaskId, message: impl FnOnce() -> String) {
        self.once(task, message).inspect(|message| self.host.report(self.me().brain, message));
    }

    /// The same, for what may be meant.
    pub fn warn(&self, task: TaskId, message: impl FnOnce() -> String) {
        self.once(task, message).inspect(|message| self.host.warn(self.me().brain, message));
    }

    fn once(&self, task: TaskId, message: impl FnOnce() -> String) -> Option<String> {
        let is_first = !self.program[task].reported.replace(true);
        is_first.then(|| format!("{}: {}: {}", self.program.label, self.program.path(task), message()))
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.me().trace.is_some()
    }

    /// Records why `task` chose as it did, if the agent is being traced.
    #[inline]
    pub fn explain(&mut self, task: TaskId, text: impl FnOnce() -> String) {
        if self.is_watched() {
            self.explain_scores(task, text(), Vec::new());
        }
    }

    /// As [`Cx::explain`], with the scores of what it chose among. Ask [`Cx::is_watched`] first.
    #[cold]
    pub fn explain_scores(&mut self, task: TaskId, text: String, scores: Vec<(String, f64)>) {
        self.add_reason(task, text, scores, Vec::new());
    }

    pub(super) fn add_reason(
        &mut self,
        task: TaskId,
        text: String,
        scores: Vec<(String, f64)>,
        values: Vec<(usize, Value)>,
    ) {
        let reason = Reason { time: self.now, path: self.program.path(task), text, scores, values, serial: 0 };
        if let Some(trace) = &mut self.brains.agents[self.agent].trace {
            trace.add(reason);
        }
    }
}
