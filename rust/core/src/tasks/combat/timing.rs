//! The telegraph that every attack has: `attack_started`, a windup, and then `attacked` or `attack_cancelled`.

use std::rc::Rc;

use glam::Vec3;

use crate::base::ids::NodeId;
use crate::base::time::Time;
use crate::combat::{Stat, is_staggered};
use crate::decide::prelude::*;
use crate::decide::run::Argument;
use crate::tasks::combat_view;

/// Seconds past the windup that a blow waits for its event. An animation that was cut short never sends it.
const LONGEST_WAIT_FOR_EVENT: f64 = 2.0;

pub const EVENT: Param = Param::text(
    "event",
    "The blow falls when this event arrives, as from an animation, and not when the windup ends. \
     It is cancelled if the event is 2 s late.",
);

/// The state of an attack's windup: under way, finished or cancelled.
pub enum Windup {
    Going,
    Over,
    Cancelled,
}

/// The windup and recovery that `attack` and `shoot` share. The task's kind must have the parameters `attack`,
/// `windup`, `recovery` and `event`.
pub struct AttackTiming {
    id: TaskId,
    name: Rc<String>,
    windup: Number,
    recovery: Number,
    event: Option<String>,
    /// The target of the windup. It is cleared when the attack lands or is cancelled.
    victim: Slot<NodeId>,
    /// Whether this attack is included in the agent's count of attacks under way.
    committed: Slot<bool>,
    falls: Slot<Time>,
    /// The end of the recovery, which also holds when the task is entered again.
    pub rested: Timer,
}

impl AttackTiming {
    pub fn build(b: &mut Builder) -> Self {
        let (windup, event) = (b.number("windup"), b.given("event").map(Value::to_string));
        if windup.as_constant() == Some(0.0) && event.is_none() {
            b.warn("no_windup", "this attack has no windup, so a player cannot see it coming. Give it 0.4 s or so.");
        }
        Self {
            id: b.id(),
            name: Rc::new(b.text("attack")),
            windup,
            recovery: b.number("recovery"),
            event,
            victim: b.slot("victim"),
            committed: b.slot("committed"),
            falls: b.slot("falls"),
            rested: b.lasting_timer("rested"),
        }
    }

    /// The target of the windup that is under way.
    pub fn victim(&self, cx: &Cx) -> Option<NodeId> {
        Some(cx.load(self.victim)).filter(|victim| victim.is_some())
    }

    /// Starts the windup that the task and the profile ask for, and gives the moment at which it ends.
    pub fn start(&self, cx: &mut Cx, victim: NodeId) -> Time {
        let seconds = self.windup.get(cx) * cx.game.systems().combat.stat(cx.agent, Stat::WindupScale);
        self.start_with(cx, victim, seconds)
    }

    pub fn start_with(&self, cx: &mut Cx, victim: NodeId, seconds: f64) -> Time {
        let falls = cx.now + Time::from_seconds(seconds);
        cx.store(self.victim, victim);
        cx.store(self.falls, falls);
        cx.wake_at(falls);
        self.commit(cx, true);
        cx.game.systems_mut().combat.windups.insert(cx.agent, (cx.now, self.id));
        self.announce(cx, "attack_started", victim, Argument::Value(seconds.into()));
        falls
    }

    /// Checks the windup. With `awaits_event` false it ends on its timer, even if the task names an event.
    pub fn progress(&self, cx: &mut Cx, awaits_event: bool) -> Windup {
        let falls = cx.load(self.falls);
        match self.event.as_ref().filter(|_| awaits_event) {
            _ if is_staggered(combat_view(cx), cx.agent) => Windup::Cancelled,
            None if cx.reached(falls) => Windup::Over,
            Some(event) if cx.hears(self.id, event) => {
                cx.take_event();
                Windup::Over
            }
            Some(event) if cx.reached(falls + Time::from_seconds(LONGEST_WAIT_FOR_EVENT)) => {
                cx.explain(self.id, || format!("{} was cancelled: the event {event} never came", self.name));
                Windup::Cancelled
            }
            _ => Windup::Going,
        }
    }

    pub fn land(&self, cx: &mut Cx, aim_point: Vec3) {
        let Some(victim) = self.victim(cx) else { return };
        cx.store(self.victim, NodeId::NONE);
        self.announce(cx, "attacked", victim, Argument::Position(aim_point));
    }

    pub fn start_recovery(&self, cx: &mut Cx) {
        let seconds = self.recovery.get(cx) * cx.game.systems().combat.stat(cx.agent, Stat::RecoveryScale);
        cx.start(self.rested, Time::from_seconds(seconds));
    }

    /// Cancels a windup that is under way. Call this on exit.
    pub fn finish(&self, cx: &mut Cx) {
        if let Some(victim) = self.victim(cx) {
            cx.store(self.victim, NodeId::NONE);
            cx.emit("attack_cancelled", [Argument::Value(Value::node(victim)), self.label()]);
        }
        self.commit(cx, false);
    }

    /// After a load, adds this attack back to the agent's count of attacks under way.
    pub fn resume(&self, cx: &mut Cx) {
        cx.game.systems_mut().combat.fighter(cx.agent).attacks += u32::from(cx.load(self.committed));
    }

    fn commit(&self, cx: &mut Cx, committed: bool) {
        if cx.load(self.committed) != committed {
            cx.store(self.committed, committed);
            let attacks = &mut cx.game.systems_mut().combat.fighter(cx.agent).attacks;
            *attacks = attacks.saturating_add_signed(if committed { 1 } else { -1 });
        }
    }

    fn announce(&self, cx: &mut Cx, signal: &'static str, victim: NodeId, detail: Argument) {
        cx.emit(signal, [Argument::Value(Value::node(victim)), self.label(), detail]);
    }

    fn label(&self) -> Argument {
        Argument::Name(Some(self.name.clone()))
    }
}
