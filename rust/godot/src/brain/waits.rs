//! What a script can `await` of a brain: `go_to` and `sleep`.
//!
//! A task's `_run` holds its own waits, and learns in its ticks that they have ended. All others end with the frame.

use godot::prelude::*;
use slotmap::SparseSecondaryMap;
use wits_core::base::ids::AgentId;
use wits_core::base::time::Time;
use wits_core::decide::program::TaskId;
use wits_core::decide::run::{Brains, Cx};
use wits_core::locomotion::{Go, Motion, Owner, Progress};
use wits_core::tasks::movement::{USUAL_WITHIN, WALKING_SPEED};

use super::AIBrain;
use super::tasks::running;
use crate::report;
use crate::runtime::{Slot, threads, with_world};

const ENDED: &str = "ended";

/// The waits that a `_run` holds, with its task.
static HELD: Slot<SparseSecondaryMap<AgentId, Vec<(TaskId, Wait)>>> = Slot::new();
static LOOSE: Slot<Vec<(AgentId, Wait)>> = Slot::new();

/// Something that ends with the signal [`ENDED`] of an object of its own.
struct Wait {
    object: Gd<RefCounted>,
    until: Until,
}

enum Until {
    /// `left` was the time to go when the agent's clock was at `seen`. A load may put the clock back.
    Slept {
        left: Time,
        seen: Time,
    },
    Arrived(Owner, Go),
    /// It was refused, or its order was replaced or given up.
    Failed,
}

/// A wait that has ended, and whether it got what it waited for.
pub struct Ended(Gd<RefCounted>, bool);

impl Ended {
    /// Runs the script that awaits it.
    pub fn emit(mut self) {
        self.0.emit_signal(ENDED, vslice![self.1]);
    }
}

impl Wait {
    /// `persists` makes a journey that another order has interrupted start again, as a task's does.
    fn poll(&mut self, brains: &Brains, motion: &mut Motion, agent: AgentId, persists: bool) -> Option<Ended> {
        let result = match (&mut self.until, brains.clock(agent)) {
            (Until::Failed, _) | (_, None) => Some(false),
            (Until::Slept { left, seen }, Some(now)) => {
                *left = *left - (now - std::mem::replace(seen, now)).max(Time::ZERO);
                Time::ZERO.reached(*left).then_some(true)
            }
            (&mut Until::Arrived(owner, go), _) => match motion.progress(agent, owner) {
                Progress::Arrived => Some(true),
                Progress::Moving => None,
                Progress::Taken if persists => None,
                Progress::Free if persists => {
                    motion.go(agent, owner, go);
                    None
                }
                _ => Some(false),
            },
        };
        result.map(|result| Ended(self.object.clone(), result))
    }

    fn give_up_journey(&mut self, of: Owner) {
        if matches!(self.until, Until::Arrived(owner, _) if owner == of) {
            self.until = Until::Failed;
        }
    }
}

#[godot_api(secondary)]
impl AIBrain {
    /// As `move_to`, for `await`, which gives true on arrival. It gives false when the move fails, or a newer order of
    /// the same script replaces it.
    #[func(gd_self)]
    fn go_to(
        this: Gd<Self>,
        position: Variant,
        #[opt(default = WALKING_SPEED)] speed: f64,
        #[opt(default = USUAL_WITHIN)] within: f64,
    ) -> Signal {
        if threads::refuses(this.upcast_ref(), "go_to") {
            return Signal::invalid();
        }
        let order = Self::order_move(&this, "go_to", &position, speed, within);
        Self::begin(&this, |_| order.map_or(Until::Failed, |(owner, go)| Until::Arrived(owner, go)))
    }

    /// For `await`: ends after `seconds` on the brain's clock, which stands still while the brain is paused or not
    /// `active`. With 0 it ends on the next frame.
    #[func(gd_self)]
    fn sleep(this: Gd<Self>, seconds: f64) -> Signal {
        if threads::refuses(this.upcast_ref(), "sleep") {
            return Signal::invalid();
        }
        let is_accepted = report::accepts(this.upcast_ref::<Node>(), "sleep's seconds", seconds, 0.0..=f64::INFINITY);
        Self::begin(&this, |agent| match with_world(|world| world.brains.clock(agent)).filter(|_| is_accepted) {
            Some(seen) => Until::Slept { left: Time::from_seconds(seconds), seen },
            None => Until::Failed,
        })
    }
}

impl AIBrain {
    fn begin(this: &Gd<Self>, until: impl FnOnce(AgentId) -> Until) -> Signal {
        let Some(agent) = Self::agent(this) else { return Signal::invalid() };
        let mut wait = Wait { object: RefCounted::new_gd(), until: until(agent) };
        wait.object.add_user_signal(ENDED);
        let signal = Signal::from_object_signal(&wait.object, ENDED);
        match running::of_agent(agent).filter(|running| running.awaits) {
            Some(running) => HELD.with_borrow_mut(|all| {
                if let Some(held) = all.entry(agent) {
                    held.or_default().push((running.task, wait));
                }
            }),
            None => LOOSE.with_borrow_mut(|all| all.push((agent, wait))),
        }
        signal
    }
}

/// `owner` has given a new order to move, so its earlier `go_to` has failed.
pub(super) fn replace_journey(agent: AgentId, owner: Owner) {
    HELD.with_borrow_mut(|all| all.get_mut(agent).into_iter().flatten().for_each(|held| held.1.give_up_journey(owner)));
    LOOSE.with_borrow_mut(|all| all.iter_mut().filter(|it| it.0 == agent).for_each(|it| it.1.give_up_journey(owner)));
}

/// Takes the waits of `task` that have ended.
pub(super) fn take_ended(cx: &mut Cx, task: TaskId) -> Vec<Ended> {
    let (mut ended, motion) = (Vec::new(), &mut cx.game.systems_mut().motion);
    HELD.with_borrow_mut(|all| {
        let Some(held) = all.get_mut(cx.agent) else { return };
        held.retain_mut(|(holder, wait)| {
            (*holder == task)
                .then(|| wait.poll(cx.brains, motion, cx.agent, true))
                .flatten()
                .map(|it| ended.push(it))
                .is_none()
        });
    });
    ended
}

/// Asks for a think when the next wait of `task` ends. The end of a journey wakes the brain by itself.
pub(super) fn wake_for(cx: &mut Cx, task: TaskId) {
    HELD.with_borrow(|all| {
        for (_, wait) in all.get(cx.agent).into_iter().flatten().filter(|held| held.0 == task) {
            match wait.until {
                Until::Slept { left, .. } => cx.wake_at(cx.now + left),
                Until::Failed => cx.wake_at(cx.now),
                Until::Arrived(..) => {}
            }
        }
    });
}

/// The waits of a `_run` that is over.
pub(super) struct Released(AgentId, Vec<(TaskId, Wait)>);

impl Released {
    pub fn take(agent: AgentId, task: TaskId) -> Self {
        let take = |held: &mut Vec<_>| held.extract_if(.., |held: &mut (TaskId, Wait)| held.0 == task).collect();
        Self(agent, HELD.with_borrow_mut(|all| all.get_mut(agent).map(take)).unwrap_or_default())
    }

    /// Drops them, but for those that another function awaits, such as a method of the body that the task had called.
    pub fn keep_awaited(self) {
        for (task, mut wait) in self.1.into_iter().filter(|held| held.1.object.has_connections(ENDED)) {
            wait.give_up_journey(Owner(task.0));
            LOOSE.with_borrow_mut(|all| all.push((self.0, wait)));
        }
    }
}

/// Ends the waits that no `_run` holds, if they are due. Runs the scripts that await them.
pub fn end_waits() {
    let mut ended = Vec::new();
    LOOSE.with_borrow_mut(|all| {
        all.retain_mut(|(agent, wait)| {
            let end = with_world(|world| wait.poll(&world.brains, &mut world.systems.motion, *agent, false));
            end.map(|end| ended.push(end)).is_none()
        });
    });
    ended.into_iter().for_each(Ended::emit);
}
