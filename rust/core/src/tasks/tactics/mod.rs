//! The tasks that choose where to be.

pub(crate) mod context;
mod facts;
mod find_position;
mod flank;
mod stamp_influence;
mod take_cover;
mod use_place;

use std::task::Poll;

use glam::Vec3;

use self::context::space_of;
pub use self::context::{cover_near, ground_under};
pub use self::facts::{FACTS, INFLUENCE};
use super::query::{Found, Job, Query, Request};
use crate::base::ids::NodeId;
use crate::base::time::Time;
use crate::decide::prelude::*;
use crate::locomotion::{FASTEST, Face, Go, Owner, Progress};
use crate::tactics::claims::Claim;
use crate::tactics::slice::Slice;

pub const KINDS: &[Kind] =
    &[find_position::KIND, take_cover::KIND, flank::KIND, use_place::KIND, stamp_influence::KIND];

const TACTICS: Kind = Kind { family: "Tactics", ..Kind::LEAF };

const SPEED: Param = Param::number("speed", 4.0, "m/s", "How fast it moves.").within(0.0, FASTEST as f64);
/// Seconds for which a task that found nothing fails at once, so that a tree does not search again in every think.
const REST: f64 = 1.0;

/// What the tactical tasks share: moving and turning the body, and claiming a point.
#[derive(Clone, Copy)]
struct TacticalMove {
    task: TaskId,
    speed: Slot<f64>,
    rested: Timer,
}

impl TacticalMove {
    fn new(b: &mut Builder) -> Self {
        Self { task: b.id(), speed: b.slot("speed"), rested: b.lasting_timer("rested") }
    }

    fn owner(self) -> Owner {
        Owner(self.task.0)
    }

    fn is_rested(self, cx: &Cx) -> bool {
        cx.now.reached(cx.load(self.rested.0))
    }

    fn begin(self, cx: &mut Cx, speed: &Number) {
        let speed = speed.get(cx);
        cx.store(self.speed, speed);
    }

    fn give_up(self, cx: &mut Cx, why: &str) -> Status {
        cx.explain(self.task, || why.into());
        cx.start(self.rested, Time::from_seconds(REST));
        Status::Failure
    }

    fn set_off(self, cx: &mut Cx, goal: Vec3, within: f32, stop: bool) {
        let go = Go { goal, speed: cx.load(self.speed) as f32, within, stop };
        cx.game.systems_mut().motion.release_movement(cx.agent, self.owner());
        cx.game.systems_mut().motion.go(cx.agent, self.owner(), go);
    }

    /// Polls the move, and gives whether it arrived once it has ended. It orders the move again if the order was
    /// dropped.
    fn walk(self, cx: &mut Cx, goal: Vec3, within: f32, stop: bool) -> Poll<bool> {
        match cx.game.systems().motion.progress(cx.agent, self.owner()) {
            Progress::Arrived => return Poll::Ready(true),
            Progress::Failed(_) => return Poll::Ready(false),
            Progress::Free => self.set_off(cx, goal, within, stop),
            Progress::Moving | Progress::Taken => {}
        }
        Poll::Pending
    }

    /// Turns the body, unless a child task has ordered it to face something.
    fn face(self, cx: &mut Cx, face: Face) {
        if cx.game.systems().motion.face_progress(cx.agent, self.owner()) != Progress::Taken {
            cx.game.systems_mut().motion.face(cx.agent, self.owner(), face);
        }
    }

    fn claim(self, cx: &mut Cx, points: [Vec3; 2], node: NodeId) {
        let claim = Claim { task: self.task, space: space_of(cx), points, node };
        cx.game.systems_mut().tactics.claims.take(cx.agent, claim);
    }

    fn release(self, cx: &mut Cx) {
        cx.game.systems_mut().tactics.claims.release(cx.agent, self.task);
        cx.game.systems_mut().motion.release(cx.agent, self.owner());
    }
}

/// Does this think's share of a task's query, starting it if need be. Drop it with [`forget_query`] on exit.
fn ask(cx: &mut Cx, query: &Query, request: Request) -> Poll<Option<Found>> {
    if cx.game.systems().motion.awaits_mesh(cx.agent) {
        return Poll::Pending;
    }
    let is_previewed = cx.game.systems().tactics.previewed == Some(cx.agent);
    let request = if is_previewed { Request { count: usize::MAX, ..request } } else { request };
    let job = cx.take_scratch::<Job>(request.task).or_else(|| Job::start(cx, query, request));
    let Some(mut job) = job else { return Poll::Ready(None) };
    let mut slice = Slice::of_think(cx.budget);
    if job.advance(cx, query, &mut slice).is_pending() {
        cx.put_scratch(request.task, job);
        cx.wake_at(cx.now);
        return Poll::Pending;
    }
    let found = job.found().next();
    job.end(cx);
    Poll::Ready(found)
}

fn forget_query(cx: &mut Cx, task: TaskId) {
    if let Some(job) = cx.take_scratch::<Job>(task) {
        job.end(cx);
    }
}
