//! The `take_cover` task: a state machine that finds cover, hides, peeks and reacts to being flanked.

use super::context::{against, peek_at};
use super::*;
use crate::base::shared_text;
use crate::decide::run::{Argument, Event, Format, Word};
use crate::tactics::cover::Hold;
use crate::tactics::field::{Sight, Subject};
use crate::tactics::{Left, Stance, ground_distance};
use crate::tasks::query::{Measure, RADIUS, RESOURCE, TESTS};

/// In meters: the arrival distance, the distance at which it counts as pushed out of cover, and how far the threat must
/// move for the cover to be checked again.
const WITHIN: f32 = 0.12;
const DISPLACED: f32 = 0.5;
const THREAT_MOVED: f32 = 0.3;
/// The radius, in meters, that the next search excludes around a point that it could not reach.
const SHUNNED: f32 = 1.5;
/// Seconds between checks that the cover still hides it, while the threat stays where it is.
const CHECK_INTERVAL: f64 = 1.0;
/// It gives up after this many points in a row that it could not reach.
const MOST_MISSES: usize = 3;

const SIGNAL: &str = "cover_changed";

pub const KIND: Kind = Kind {
    name: "take_cover",
    help: "Reserves the best cover that hides it from a threat, and goes there. Then it hides, peeks, runs its child, and \
           hides again. When it is flanked it sends its tree the event `flanked` and finds new cover. Succeeds after \
           `peeks` peeks, or on arrival if it has no child. Fails when the threat is unknown, there is no cover, or \
           its peeks see nobody, and then does not try again for a second.",
    params: &[
        Param::new("from", Shape::Place("target.node"), "The threat."),
        RADIUS,
        Param::number("min_distance", 3.0, "m", "Cover that is nearer to the threat is no cover."),
        SPEED,
        Param::flag("peek", true, "Off, it runs its child while it stays hidden, and gives that result."),
        Param::number("hide_seconds", 1.5, "s", "How long it hides before each peek."),
        Param::number("peeks", 0.0, "", "How often it peeks before it succeeds. 0 is for ever."),
        Param::number("look_seconds", 1.0, "s", "How long a peek waits to see the threat before it runs the child."),
        Param::number("blind_peeks", 3.0, "", "It fails after this many peeks in a row that saw nobody. 0 is never."),
        Param::flag(
            "keep",
            true,
            "Stays at the point of a `take_cover` that ended in the same think, if that will do.",
        ),
        Param { help: "They replace those of the default search.", ..TESTS },
        RESOURCE,
    ],
    children: Children::AtMostOne,
    timing: Timing::Travels,
    build: |b| {
        let (mut query, child) = (Query::for_cover(b), b.children().first().copied());
        let peeks_out = b.flag("peek") && child.is_some();
        query.require(Measure::Taken, 0.0);
        query.require(Measure::Hidden, 1.0);
        if peeks_out {
            query.require(Measure::Peek, 1.0);
        }
        Box::new(TakeCover {
            tactical_move: TacticalMove::new(b),
            from: b.expression("from"),
            query,
            child,
            peeks_out,
            min_distance: b.number("min_distance"),
            speed: b.number("speed"),
            hide_seconds: b.number("hide_seconds"),
            peeks: b.number("peeks"),
            look_seconds: b.number("look_seconds"),
            most_blind_peeks: b.number("blind_peeks"),
            keeps: b.flag("keep"),
            phase: b.choice_slot("phase", Phase::NAMES.map(String::from).into()),
            hold: b.slot("cover"),
            peek: b.slot("peek"),
            checked_for: b.slot("checked_for"),
            shunned: b.slot("shunned"),
            nearest: b.slot("nearest"),
            peeks_left: b.slot("peeks_left"),
            blind_peeks: b.slot("blind_peeks"),
            misses: b.slot("misses"),
            check: b.timer("check"),
            wait: b.timer("wait"),
        })
    },
    ..TACTICS
};

/// The states of [`TakeCover`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Searching,
    /// Moving to the cover point, for the first time or after a peek.
    Going,
    Hiding,
    SteppingOut,
    Looking,
    Acting,
}

impl Phase {
    const NAMES: [&str; 6] = ["searching", "going", "hiding", "stepping_out", "looking", "acting"];
}

impl Word for Phase {
    const PARTS: &[(&str, Format)] = &[("", Format::Choice)];

    fn load(words: &[u64]) -> Self {
        let all = [Self::Searching, Self::Going, Self::Hiding, Self::SteppingOut, Self::Looking, Self::Acting];
        Option::<usize>::load(words).and_then(|index| all.get(index).copied()).unwrap_or(Self::Searching)
    }

    fn store(self, words: &mut [u64]) {
        Some(self as usize).store(words);
    }
}

/// The result of ticking one [`Phase`].
enum Step {
    Stay,
    Next(Phase),
    End(Status),
}

/// The `take_cover` task: finds cover, goes there, and then hides and peeks in turn.
struct TakeCover {
    tactical_move: TacticalMove,
    from: Option<Expression>,
    query: Query,
    child: Option<TaskId>,
    peeks_out: bool,
    min_distance: Number,
    speed: Number,
    hide_seconds: Number,
    peeks: Number,
    look_seconds: Number,
    most_blind_peeks: Number,
    keeps: bool,
    phase: Slot<Phase>,
    hold: Slot<Hold>,
    peek: Slot<Vec3>,
    /// Where the threat was when the cover was last found to hide from it.
    checked_for: Slot<Vec3>,
    shunned: Slot<Vec3>,
    /// `min_distance`, as it was on entry.
    nearest: Slot<f64>,
    peeks_left: Slot<f64>,
    blind_peeks: Slot<usize>,
    misses: Slot<usize>,
    check: Timer,
    wait: Timer,
}

impl Behavior for TakeCover {
    fn admits(&self, cx: &mut Cx) -> bool {
        self.tactical_move.is_rested(cx) && Subject::of(cx, &self.from).is_some()
    }

    fn enter(&self, cx: &mut Cx) {
        let (nearest, peeks) = (self.min_distance.get(cx), self.peeks.get(cx));
        self.tactical_move.begin(cx, &self.speed);
        cx.store(self.nearest, nearest);
        cx.store(self.peeks_left, if peeks > 0.0 { peeks } else { f64::INFINITY });
        cx.store(self.phase, Phase::Searching);
        cx.store(self.shunned, Vec3::INFINITY);
        cx.store(self.blind_peeks, 0);
        cx.store(self.misses, 0);
        self.take_over(cx);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        /// The most phases in one think. A phase that ends at once leads straight to the next, but this stops an
        /// endless loop.
        const MOST_PHASES: usize = 4;
        let Some(threat) = Subject::of(cx, &self.from) else { return Status::Failure };
        if cx.load(self.phase) != Phase::Searching && self.is_flanked(cx, &threat) {
            cx.explain(self.tactical_move.task, || "its cover no longer hides it".into());
            cx.brains.send_event(cx.agent, Event { name: shared_text!("flanked"), data: Value::Null });
            self.switch(cx, Phase::Searching);
        }
        for _ in 0..MOST_PHASES {
            let step = match cx.load(self.phase) {
                Phase::Searching => self.search(cx, threat),
                Phase::Going => self.go(cx),
                Phase::Hiding => self.hide(cx, &threat),
                Phase::SteppingOut => self.step_out(cx, &threat),
                Phase::Looking => self.look(cx, &threat),
                Phase::Acting => self.act(cx, &threat),
            };
            match step {
                Step::Stay => return Status::Running,
                Step::Next(phase) => self.switch(cx, phase),
                Step::End(status) => return status,
            }
        }
        cx.wake_at(cx.now);
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        forget_query(cx, self.tactical_move.task);
        let (hold, stance) = (cx.load(self.hold), cx.game.systems().tactics.stance(cx.agent));
        let left = Left { agent: cx.agent, think: cx.budget.totals.thinks, hold, stance };
        cx.game.systems_mut().tactics.left = (stance != Stance::None).then_some(left);
        self.tactical_move.release(cx);
        set_stance(cx, Stance::None);
    }
}

impl TakeCover {
    /// Takes over the cover that another `take_cover` gave up in this think, and cancels the signal that it was left.
    fn take_over(&self, cx: &mut Cx) {
        let this_think = (cx.agent, cx.budget.totals.thinks);
        let left = cx
            .game
            .systems_mut()
            .tactics
            .left
            .take()
            .filter(|left| self.keeps && (left.agent, left.think) == this_think);
        let Some((left, threat)) = left.zip(Subject::of(cx, &self.from)) else { return };
        cx.store(self.hold, left.hold);
        cx.store(self.checked_for, Vec3::INFINITY);
        if self.is_flanked(cx, &threat) || !self.claim(cx, &threat) {
            return;
        }
        let (brain, signals) = (cx.me().brain, &mut cx.brains.signals);
        if let Some(news) = signals.iter().rposition(|signal| signal.node == brain && signal.name == SIGNAL) {
            signals.remove(news);
            cx.game.systems_mut().tactics.stances.insert(cx.agent, left.stance);
        }
        self.switch(cx, if self.is_within(cx, DISPLACED / 2.0) { Phase::Hiding } else { Phase::Going });
    }

    fn position(&self, cx: &Cx) -> Vec3 {
        cx.load(self.hold).shelter.position
    }

    fn is_within(&self, cx: &Cx, distance: f32) -> bool {
        cx.game
            .systems()
            .motion
            .pose(cx.agent)
            .is_some_and(|pose| ground_distance(pose.position, self.position(cx)) <= distance)
    }

    fn switch(&self, cx: &mut Cx, phase: Phase) {
        cx.store(self.phase, phase);
        let (position, peek) = (self.position(cx), cx.load(self.peek));
        if matches!(phase, Phase::Searching | Phase::Going) {
            self.child.into_iter().for_each(|child| cx.abort(child));
        }
        let stance = match phase {
            Phase::Searching => {
                self.tactical_move.release(cx);
                Stance::None
            }
            Phase::Going => {
                self.tactical_move.set_off(cx, position, WITHIN, true);
                if cx.game.systems().tactics.stance(cx.agent) == Stance::Peeking {
                    Stance::Peeking
                } else {
                    Stance::Moving
                }
            }
            Phase::Hiding => {
                let seconds = self.hide_seconds.time(cx);
                cx.start(self.wait, seconds);
                if !self.peeks_out {
                    cx.store(self.misses, 0);
                }
                if cx.load(self.hold).shelter.high { Stance::High } else { Stance::Low }
            }
            Phase::SteppingOut => {
                self.tactical_move.set_off(cx, peek, WITHIN, true);
                Stance::Peeking
            }
            Phase::Looking => {
                let seconds = self.look_seconds.time(cx);
                cx.store(self.misses, 0);
                cx.start(self.wait, seconds);
                cx.store(self.blind_peeks, cx.load(self.blind_peeks).saturating_add(1));
                Stance::Peeking
            }
            Phase::Acting => Stance::Peeking,
        };
        set_stance(cx, stance);
    }

    fn is_flanked(&self, cx: &mut Cx, threat: &Subject) -> bool {
        let is_due = cx.now.reached(cx.load(self.check.0));
        if !is_due && threat.origin.distance(cx.load(self.checked_for)) < THREAT_MOVED {
            return false;
        }
        cx.start(self.check, Time::from_seconds(CHECK_INTERVAL));
        cx.store(self.checked_for, threat.origin);
        let shelter = cx.load(self.hold).shelter;
        f64::from(shelter.position.distance(threat.origin)) < cx.load(self.nearest)
            || !shelter.hides(&mut Sight::of(cx), threat)
    }

    fn search(&self, cx: &mut Cx, threat: Subject) -> Step {
        let shunned = [(threat.origin, cx.load(self.nearest) as f32), (cx.load(self.shunned), SHUNNED)];
        let is_fresh = cx.scratch::<Job>(self.tactical_move.task).is_none();
        let request = Request { threat: Some(threat), shunned, ..Request::best(self.tactical_move.task, 1) };
        let Poll::Ready(found) = ask(cx, &self.query, request) else { return Step::Stay };
        let Some(cover) = found.and_then(|found| found.cover) else {
            return Step::End(self.tactical_move.give_up(cx, "there is no free cover from the threat"));
        };
        cx.store(self.hold, against(cx, cover, &threat).hold());
        // A query that took several frames used the threat's position at its start, so its result must be checked
        // again.
        cx.store(self.checked_for, if is_fresh { threat.origin } else { Vec3::INFINITY });
        cx.start(self.check, Time::from_seconds(CHECK_INTERVAL));
        if cx.game.systems().tactics.claims.is_taken(space_of(cx), cx.agent, cover.position) || !self.claim(cx, &threat)
        {
            cx.wake_at(cx.now);
            return Step::Stay;
        }
        Step::Next(Phase::Going)
    }

    /// Claims the point, with a peek if it needs one. False if there is none.
    fn claim(&self, cx: &mut Cx, threat: &Subject) -> bool {
        let (position, peeks) = (self.position(cx), cx.load(self.hold).peeks());
        let peek = if self.peeks_out { peek_at(cx, peeks, threat) } else { Some(position) };
        peek.inspect(|&peek| {
            cx.store(self.peek, peek);
            self.tactical_move.claim(cx, [position, peek], NodeId::NONE);
        })
        .is_some()
    }

    /// Gives up on an unreachable cover point and searches again, or fails after [`MOST_MISSES`] in a row.
    fn miss(&self, cx: &mut Cx) -> Step {
        let misses = cx.load(self.misses).saturating_add(1);
        cx.store(self.misses, misses);
        cx.store(self.shunned, self.position(cx));
        if misses < MOST_MISSES {
            Step::Next(Phase::Searching)
        } else {
            Step::End(self.tactical_move.give_up(cx, "it cannot reach its cover"))
        }
    }

    fn go(&self, cx: &mut Cx) -> Step {
        match self.tactical_move.walk(cx, self.position(cx), WITHIN, true) {
            Poll::Pending => Step::Stay,
            Poll::Ready(false) => self.miss(cx),
            Poll::Ready(true) => Step::Next(Phase::Hiding),
        }
    }

    fn hide(&self, cx: &mut Cx, threat: &Subject) -> Step {
        let Some(child) = self.child.filter(|_| cx.load(self.peeks_left) > 0.0) else {
            return Step::End(Status::Success);
        };
        self.tactical_move.face(cx, Face::Point(threat.origin));
        let (is_there, blind_peeks) = (self.is_within(cx, DISPLACED), cx.load(self.blind_peeks) as f64);
        if !self.peeks_out && (is_there || cx.is_running(child)) {
            let status = cx.tick(child);
            if status == Status::Running { Step::Stay } else { Step::End(status) }
        } else if blind_peeks > 0.0 && (f64::MIN_POSITIVE..=blind_peeks).contains(&self.most_blind_peeks.get(cx)) {
            Step::End(self.tactical_move.give_up(cx, "its peeks saw nobody"))
        } else if !is_there {
            Step::Next(Phase::Going)
        } else if !cx.expired(self.wait) {
            Step::Stay
        } else if !self.claim(cx, threat) {
            cx.explain(self.tactical_move.task, || "no peek from its cover sees the threat".into());
            Step::Next(Phase::Searching)
        } else if cx.load(self.peek) == self.position(cx) {
            Step::Next(Phase::Looking)
        } else {
            Step::Next(Phase::SteppingOut)
        }
    }

    fn step_out(&self, cx: &mut Cx, threat: &Subject) -> Step {
        self.tactical_move.face(cx, Face::Point(threat.origin));
        match self.tactical_move.walk(cx, cx.load(self.peek), WITHIN, true) {
            Poll::Pending => Step::Stay,
            Poll::Ready(_) if self.has_stopped_short(cx, threat) => {
                cx.explain(self.tactical_move.task, || "it cannot get far enough out of its cover to see".into());
                self.miss(cx)
            }
            // An agent that is blocked on the way peeks from where it stopped.
            Poll::Ready(_) => Step::Next(Phase::Looking),
        }
    }

    /// Whether the peek position has a line of sight to the threat, but the agent's actual position has not.
    fn has_stopped_short(&self, cx: &mut Cx, threat: &Subject) -> bool {
        let (peek, Some(me)) = (cx.load(self.peek) + Sight::of(cx).standing(), Subject::me(cx)) else { return false };
        let mut sight = Sight::of(cx);
        !sight.has_shot(me.origin.with_y(peek.y), threat) && sight.has_shot(peek, threat)
    }

    fn look(&self, cx: &mut Cx, threat: &Subject) -> Step {
        self.tactical_move.face(cx, Face::Point(threat.origin));
        if threat.visible || cx.expired(self.wait) { Step::Next(Phase::Acting) } else { Step::Stay }
    }

    fn act(&self, cx: &mut Cx, threat: &Subject) -> Step {
        self.tactical_move.face(cx, Face::Point(threat.origin));
        if threat.visible {
            cx.store(self.blind_peeks, 0);
        }
        if self.child.is_some_and(|child| cx.tick(child) == Status::Running) {
            return Step::Stay;
        }
        cx.store(self.peeks_left, cx.load(self.peeks_left) - 1.0);
        Step::Next(if self.is_within(cx, WITHIN) { Phase::Hiding } else { Phase::Going })
    }
}

fn set_stance(cx: &mut Cx, stance: Stance) {
    if cx.game.systems_mut().tactics.stances.insert(cx.agent, stance).unwrap_or_default() != stance {
        const STANCES: [Stance; 5] = [Stance::None, Stance::Moving, Stance::Low, Stance::High, Stance::Peeking];
        cx.emit(SIGNAL, [Argument::Name(Some(shared_text!(STANCES.map(Stance::name), stance as usize)))]);
    }
}
