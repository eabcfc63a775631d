//! `AIBrain`'s decision API: state, target, events, manual thinks, random numbers and recorded reasons.

use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::base::time::Time;
use wits_core::decide::run::{self, Event, MOST_EVENTS, Reason};

use super::host::EngineHost;
use super::{AIBrain, body_of, keys};
use crate::convert::object_of;
use crate::direct::Address;
use crate::runtime::{self, threads, view, with_world};
use crate::values::Optional;
use crate::{events, motion, report, sense, values};

#[godot_api(secondary)]
impl AIBrain {
    /// The name of the innermost named task that was running when the last think ended; in a `parallel`, of its first
    /// branch. It keeps its value while none runs.
    #[func]
    fn get_state(&self) -> StringName {
        self.agent.and_then(|agent| view(|world| world.state(agent).map(StringName::from))).unwrap_or_default()
    }

    /// Whether the state, a task around it, or a task in another branch of a `parallel` has this name.
    #[func]
    fn is_in_state(&self, name: StringName) -> bool {
        self.agent.is_some_and(|agent| view(|world| world.is_in_state(agent, &name.to_string())))
    }

    /// The hostile that it has chosen, for as long as it remembers it.
    #[func(gd_self)]
    fn get_target(this: Gd<Self>) -> Option<Gd<Node>> {
        let brain = this.bind();
        if brain.left.is_some() && brain.presence == super::Presence::Arrived && threads::is_main_thread() {
            // It has just been reparented, and gets its memory back when it starts.
            drop(brain);
            return Self::agent(&this).and_then(|_| Self::get_target(this));
        }
        let agent = brain.started()?;
        object_of(brain.mirrored_target.or_else(|| view(|world| world.target(agent)))?)
    }

    /// Tells the agent that it was hurt, and by whom. This is a sense: it changes no key. The tree gets the event
    /// `damaged`.
    #[func(gd_self)]
    fn report_damage(this: Gd<Self>, amount: f64, source: Option<Gd<Node>>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "report_damage", vslice![amount, source]);
        }
        if report::accepts(&this.clone().upcast::<Node>(), "report_damage's amount", amount, 0.0..=f32::MAX.into())
            && let Some(agent) = Self::agent(&this)
        {
            sense::report_damage(agent, amount as f32, source);
            with_world(|world| world.wake_brains());
            events::emit_signals_if_idle();
        }
    }

    /// Queues an event for the tree, and wakes the brain on the next physics frame. Each think offers the oldest
    /// event to all who listen, then drops it. Expressions read `data` as `event.data`.
    #[func(gd_self)]
    fn send_event(this: Gd<Self>, name: StringName, #[opt(default = Optional::null())] data: Optional) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "send_event", vslice![name, data.0]);
        }
        let Some(agent) = this.clone().bind_mut().make_agent() else { return };
        let event = Event { name: Rc::new(name.to_string()), data: values::to_value_for(body_of(agent), &data.0) };
        let fitted = runtime::drive(|world| {
            world.rouse(agent);
            world.brains.send_event(agent, event)
        });
        let mut held = this.clone();
        if !std::mem::replace(&mut held.bind_mut().warned_queue_full, !fitted) && !fitted {
            let message = format_args!(
                "{MOST_EVENTS} events wait already, so `{name}` is dropped. Send fewer: a think takes one."
            );
            report::warning(report::node_name(&this.upcast::<Node>()), message);
        }
    }

    /// Aborts the running tasks, stops the body, and forgets cooldowns, history and custom tasks' copies. The
    /// blackboard stays. The tree, with any edits, starts afresh in the next think.
    #[func(gd_self)]
    fn restart(this: Gd<Self>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "restart", &[]);
        }
        this.bind().started().inspect(|&agent| with_world(|world| world.systems.motion.stop(agent)));
        Self::load_tree(&this);
    }

    /// Aborts the running tasks, so that the next think starts from the root. Unlike `restart` it keeps cooldowns,
    /// history and custom tasks' copies.
    #[func(gd_self)]
    fn interrupt(this: Gd<Self>) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "interrupt", &[]);
        }
        let Some(agent) = this.bind().agent else { return };
        super::lifecycle::change(agent, run::Change::Abort);
        events::emit_signals_if_idle();
    }

    /// The seconds that have passed on the brain's clock, as of its latest think. Expressions read it as `self.time`.
    #[func]
    fn get_time(&self) -> f64 {
        let agent = self.agent.filter(|_| !threads::refuses(&self.base(), "get_time"));
        with_world(|world| Some(world.brains.agents.get(agent?)?.now.seconds())).unwrap_or_default()
    }

    /// Advances the brain's clock by `delta` seconds and decides once, now, outside the budget. It emits its signals
    /// before it returns, and neither senses nor moves. `advance` does those too.
    #[func(gd_self)]
    fn think(this: Gd<Self>, delta: f64) {
        if threads::refuses(this.upcast_ref(), "think") {
            return;
        }
        let node: &Node = this.upcast_ref();
        if !report::accepts(node, "think's delta", delta, 0.0..=Time::NEVER.seconds()) {
            return;
        }
        let Some(agent) = Self::agent(&this) else { return };
        if with_world(|world| world.brains.agents[agent].is_busy()) {
            return report::error(report::node_name(node), "think() was called from its own task. Use send_event().");
        }
        think_now(agent, delta);
    }

    /// A number from `from` up to `to`, from the agent's own stream, so that a run can be repeated from its seed.
    #[func(gd_self)]
    fn random_float(this: Gd<Self>, #[opt(default = 0.0)] from: f64, #[opt(default = 1.0)] to: f64) -> f64 {
        Self::agent(&this).map_or(from, |agent| view(|world| world.random(agent).between(from, to)))
    }

    /// A whole number from `from` to `to`, both included, from the agent's own stream.
    #[func(gd_self)]
    fn random_int(this: Gd<Self>, from: i64, to: i64) -> i64 {
        let (low, high) = (from.min(to), from.max(to));
        (Self::random_float(this, low as f64, high as f64 + 1.0).floor() as i64).clamp(low, high)
    }

    /// Why it chose as it did, the latest last, while `record_reasons` is on. Each entry has the `time` on the brain's
    /// clock, the `path` of the task, a `text`, and the `scores` of what it chose among, by name.
    #[func]
    fn get_reasons(&self) -> Array<VarDictionary> {
        if threads::refuses(&self.base(), "get_reasons") {
            return Array::new();
        }
        let entry = |reason: &Reason| -> VarDictionary {
            let mut scores = VarDictionary::new();
            reason.scores.iter().for_each(|(name, score)| scores.set(name.as_str(), *score));
            let (path, text) = (reason.path.as_str(), reason.text.as_str());
            vdict! { "time" => reason.time.seconds(), "path" => path, "text" => text, "scores" => &scores }
        };
        with_world(|world| {
            let trace = self.agent.and_then(|agent| world.brains.agents.get(agent)?.trace.as_ref());
            trace.iter().flat_map(|trace| &trace.reasons).map(entry).collect()
        })
    }
}

fn think_now(agent: AgentId, delta: f64) {
    motion::refresh(agent);
    runtime::drive(|world| {
        world.wake_brains();
        run::think(&mut world.access(), &mut EngineHost::default(), agent, Time::from_seconds(delta));
    });
    events::emit_signals();
    super::end_waits();
}

/// The shortcut for `think`, for a brain that has started.
pub fn think(brain: Address, delta: f64) -> bool {
    let is_ready =
        |&id: &AgentId| with_world(|world| world.brains.agents.get(id).is_some_and(|it| it.is_on && !it.is_busy()));
    let agent = keys::agent_at(brain).filter(is_ready).filter(|_| (0.0..=Time::NEVER.seconds()).contains(&delta));
    agent.map(|agent| think_now(agent, delta)).is_some()
}

/// The shortcut for `active`, for a brain that is.
pub fn is_active(brain: Address) -> Option<Variant> {
    let id = keys::agent_at(brain)?;
    with_world(|world| world.brains.agents.get(id)?.is_on.then(|| true.to_variant()))
}

/// The shortcut for `get_time`.
pub fn get_time(brain: Address) -> Option<f64> {
    let id = keys::agent_at(brain)?;
    with_world(|world| Some(world.brains.agents.get(id)?.now.seconds()))
}
