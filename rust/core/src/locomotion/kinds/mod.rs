//! The kinds of locomotion. To add one, write a file that implements [`Locomotion`], and name it in [`Kind`] and here.

mod driving;
mod flying;
mod platforming;
mod walking;

use std::task::Poll;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use self::driving::Driving;
use self::flying::Flying;
use self::platforming::Platforming;
pub(super) use self::walking::Walking;
use super::abilities::Kind;
use super::map::Map;
use super::mover::{Mover, Outbox};
use super::planning::Planner;
use super::setup::{Action, Probe};
use crate::navigation::navmesh::Displacement;

/// How a kind of body finds its way, follows it and moves. The value is what one agent must remember for that.
pub(super) trait Locomotion {
    /// The velocity that a journey calls for, or `None` to stand. It asks for a path and ends the journey as needed.
    fn travel(&mut self, mover: &mut Mover, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3>;

    /// One slice of the search for the path that it asked for.
    fn search(&mut self, mover: &mut Mover, planner: &mut Planner) -> Poll<()>;

    /// Moves the body by the velocity that it wants, or that avoidance has given it.
    fn step(&mut self, mover: &mut Mover, map: &Map, delta: f32, probe: &mut impl Probe, outbox: &mut Outbox)
    -> Action;

    /// What is left of its way.
    fn route(&self, mover: &Mover) -> Vec<Vec3> {
        mover.journey.path.points().collect()
    }

    /// How far the body is rolled to its left, in radians.
    fn roll(&self) -> f32 {
        0.0
    }

    /// The level has moved, and the body with it.
    fn carry(&mut self, _by: Displacement) {}
}

/// An agent's [`Locomotion`]. It is no trait object, so that walking can be inlined into the frame's loops.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum AnyLocomotion {
    #[default]
    Walking,
    Flying(Box<Flying>),
    Driving(Box<Driving>),
    Platforming(Box<Platforming>),
}

impl AnyLocomotion {
    pub fn new(kind: Kind) -> Self {
        match kind {
            Kind::Walk => Self::Walking,
            Kind::Fly => Self::Flying(Box::default()),
            Kind::Drive => Self::Driving(Box::default()),
            Kind::Platform => Self::Platforming(Box::default()),
        }
    }

    pub fn is(&self, kind: Kind) -> bool {
        matches!(
            (self, kind),
            (Self::Walking, Kind::Walk)
                | (Self::Flying(_), Kind::Fly)
                | (Self::Driving(_), Kind::Drive)
                | (Self::Platforming(_), Kind::Platform)
        )
    }
}

/// Calls a method of an [`AnyLocomotion`].
macro_rules! dispatch {
    ($any:expr, $($call:tt)*) => {
        match $any {
            AnyLocomotion::Walking => Walking.$($call)*,
            AnyLocomotion::Flying(own) => own.$($call)*,
            AnyLocomotion::Driving(own) => own.$($call)*,
            AnyLocomotion::Platforming(own) => own.$($call)*,
        }
    };
}

/// The same for a mover's own, which is taken out of it meanwhile.
macro_rules! lend {
    ($mover:ident, $($call:tt)*) => {
        if let AnyLocomotion::Walking = $mover.locomotion {
            Walking.$($call)*
        } else {
            $mover.lend(|$mover, any| dispatch!(any, $($call)*))
        }
    };
}

impl Mover {
    #[inline(never)]
    fn lend<R>(&mut self, work: impl FnOnce(&mut Self, &mut AnyLocomotion) -> R) -> R {
        let mut any = std::mem::take(&mut self.locomotion);
        let result = work(self, &mut any);
        self.locomotion = any;
        result
    }
}

#[inline]
pub(super) fn travel(mover: &mut Mover, map: &mut Map, delta: f32, outbox: &mut Outbox) -> Option<Vec3> {
    lend!(mover, travel(mover, map, delta, outbox))
}

pub(super) fn search(mover: &mut Mover, planner: &mut Planner) -> Poll<()> {
    lend!(mover, search(mover, planner))
}

#[inline]
pub(super) fn step(mover: &mut Mover, map: &Map, delta: f32, probe: &mut impl Probe, outbox: &mut Outbox) -> Action {
    lend!(mover, step(mover, map, delta, probe, outbox))
}

pub(super) fn route(mover: &Mover) -> Vec<Vec3> {
    dispatch!(&mover.locomotion, route(mover))
}

pub(super) fn roll(mover: &Mover) -> f32 {
    dispatch!(&mover.locomotion, roll())
}

pub(super) fn carry(mover: &mut Mover, by: Displacement) {
    dispatch!(&mut mover.locomotion, carry(by));
}
