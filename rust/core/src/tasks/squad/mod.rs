//! The tasks that carry out a squad's orders: `obey` and `keep_formation`.

mod facts;

pub use self::facts::FACTS;
use crate::base::time::Time;
use crate::decide::prelude::*;
use crate::locomotion::{FASTEST, Face, Go, Owner, Progress};
use crate::squad::{Assignment, Order, OrderProgress, flat};

const SQUAD: Kind = Kind { family: "Squads", ..Kind::LEAF };

pub const KINDS: &[Kind] = &[
    Kind {
        name: "obey",
        help: "Runs its child while the agent has this order from its `WitsSquad`, and tells the squad when that has \
               ended. Gives its child's result. Fails, and aborts the child, with no such order or one that has ended.",
        params: &[Param::new("order", Shape::Choice(Order::WORDS.split_at(1).1), "The order that it carries out.")],
        children: Children::One,
        build: |b| {
            let order = Order::named(&b.text("order")).unwrap_or(Order::Move);
            Box::new(Obey { order, child: b.child(), number: b.slot("number") })
        },
        ..SQUAD
    },
    Kind {
        name: "keep_formation",
        help: "Keeps the place that its squad's `move` order gives it, or leads the squad to its destination. Runs \
               until it is interrupted, and fails with no such order.",
        params: &[
            Param::number("speed", 4.0, "m/s", "The fastest that it moves, to catch up.").within(0.0, FASTEST as f64)
        ],
        build: |b| {
            Box::new(KeepFormation { owner: Owner(b.id().0), speed: b.number("speed"), rest: b.lasting_timer("rest") })
        },
        endless: true,
        ..SQUAD
    },
];

#[inline]
fn assignment(cx: &Cx, order: Order) -> Option<Assignment> {
    Some(cx.game.systems().squads.member(cx.agent)?.assignment).filter(|assignment| assignment.order == order)
}

/// The `obey` task: runs its child while the squad gives this agent a certain order.
struct Obey {
    order: Order,
    child: TaskId,
    /// The number of the order that the child is carrying out.
    number: Slot<u64>,
}

impl Behavior for Obey {
    fn admits(&self, cx: &mut Cx) -> bool {
        assignment(cx, self.order).is_some_and(|assignment| assignment.progress != OrderProgress::Ended)
    }

    fn children_could_start(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(assignment) = assignment(cx, self.order) else { return Status::Failure };
        if cx.load(self.number) != u64::from(assignment.number) {
            cx.abort(self.child);
            cx.store(self.number, assignment.number.into());
        }
        let status = cx.tick(self.child);
        // These orders last until the squad changes them, so they do not end when the child does.
        let is_standing = matches!(self.order, Order::Move | Order::Hold | Order::Suppress);
        let progress =
            if status == Status::Running || is_standing { OrderProgress::Underway } else { OrderProgress::Ended };
        cx.game.systems_mut().squads.set_progress(cx.agent, assignment.number, progress);
        status
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        if outcome == Status::Running {
            let number = cx.load(self.number) as u32;
            cx.game.systems_mut().squads.set_progress(cx.agent, number, OrderProgress::Given);
        }
    }
}

/// Meters from its formation slot at which it stops, and at which it starts moving again.
const AT_PLACE: f32 = 0.3;
const OUT_OF_PLACE: f32 = 0.8;
/// Its speed is the distance to its slot divided by this many seconds, but at least `SLOWEST` meters a second.
const CATCH_UP: f32 = 0.5;
const SLOWEST: f32 = 1.0;
/// Seconds that it waits after a journey that fell short, so that it does not ask for a path in every think.
const REST: f64 = 1.0;

/// The `keep_formation` task: moves the agent to its slot in the formation.
struct KeepFormation {
    owner: Owner,
    speed: Number,
    rest: Timer,
}

impl Behavior for KeepFormation {
    fn admits(&self, cx: &mut Cx) -> bool {
        assignment(cx, Order::Move).is_some()
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (agent, owner) = (cx.agent, self.owner);
        let orders = assignment(cx, Order::Move)
            .and_then(|assignment| Some((assignment, assignment.place?, cx.game.systems().motion.pose(agent)?)));
        let Some((assignment, goal, pose)) = orders else { return Status::Failure };
        let gap = flat(goal - pose.position).length();
        let goes = match cx.game.systems().motion.progress(agent, owner) {
            Progress::Moving => true,
            Progress::Taken => false,
            Progress::Free => gap > OUT_OF_PLACE && cx.expired(self.rest),
            ended => {
                let fell_short = ended != Progress::Arrived || assignment.pace == 0.0 && gap > OUT_OF_PLACE;
                cx.start(self.rest, Time::from_seconds(if fell_short { REST } else { 0.0 }));
                cx.game.systems_mut().motion.release_movement(agent, owner);
                false
            }
        };
        if goes {
            // Only the leader has no assigned facing. It moves at the march's speed, and followers catch up with their
            // slots.
            let wanted = if assignment.facing.is_some() { (gap / CATCH_UP).max(SLOWEST) } else { assignment.pace };
            let speed = wanted.min(self.speed.get(cx) as f32);
            cx.game.systems_mut().motion.go(agent, owner, Go { goal, speed, within: AT_PLACE, stop: true });
        }
        match assignment.facing.filter(|_| !goes) {
            Some(facing) => cx.game.systems_mut().motion.face(agent, owner, Face::Direction(facing)),
            None => cx.game.systems_mut().motion.release_face(agent, owner),
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        cx.game.systems_mut().motion.release(cx.agent, self.owner);
    }
}
