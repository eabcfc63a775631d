//! The brains' part of a frame.

use std::collections::VecDeque;
use std::rc::Rc;

use wits_core::decide::run;
use wits_core::ids::{NodeId, SpaceId};
use wits_core::schedule::detail::rouse;
use wits_core::sense::Reason;
use wits_core::time::Time;
use wits_core::world::World;

use super::AIBrain;
use super::host::EngineHost;
use crate::convert::object_of;
use crate::runtime::{self, Slot};

static ARRIVED: Slot<VecDeque<NodeId>> = Slot::new();
static SENSE_EVENTS: Slot<SenseEvents> = Slot::new();

/// The names of the events that the senses send to trees, made once.
struct SenseEvents {
    noise: Rc<String>,
    damaged: Rc<String>,
}

impl Default for SenseEvents {
    fn default() -> Self {
        Self { noise: Rc::new("noise".into()), damaged: Rc::new("damaged".into()) }
    }
}

pub(super) fn start_later(brain: NodeId) {
    ARRIVED.with_borrow_mut(|arrived| arrived.push_back(brain));
}

/// Starts the brains that have entered the scene tree since the last frame.
pub fn start_new() {
    while let Some(brain) = ARRIVED.with_borrow_mut(VecDeque::pop_front) {
        object_of::<AIBrain>(brain).filter(|brain| brain.is_inside_tree()).as_ref().map(AIBrain::agent);
    }
}

pub fn think_due(space: SpaceId, delta: Time) {
    runtime::drive(|world| {
        wake(world);
        run::think_due(world, &mut EngineHost::default(), space, delta);
    });
}

/// Passes on what the senses and the bodies have to tell.
pub(super) fn wake(world: &mut World) {
    while let Some((agent, reason)) = world.senses.pop_woken() {
        if matches!(reason, Reason::Noise | Reason::Damaged) {
            rouse(world, agent);
        }
        match reason {
            Reason::Noise => SENSE_EVENTS.with_borrow(|events| world.brains.notify(agent, &events.noise)),
            Reason::Damaged => SENSE_EVENTS.with_borrow(|events| world.brains.notify(agent, &events.damaged)),
            _ => world.brains.wake_in(agent, Time::ZERO),
        }
    }
    while let Some(agent) = world.motion.pop_woken() {
        world.brains.wake_in(agent, Time::ZERO);
    }
}
