//! The queue of brains that have entered the scene tree and start on their first frame.

use std::collections::VecDeque;

use wits_core::base::ids::NodeId;

use super::AIBrain;
use crate::convert::object_of;
use crate::runtime::Slot;

static ARRIVED: Slot<VecDeque<NodeId>> = Slot::new();

pub(super) fn start_later(brain: NodeId) {
    ARRIVED.with_borrow_mut(|arrived| arrived.push_back(brain));
}

/// Starts the brains that have entered the scene tree since the last frame.
pub fn start_new() {
    while let Some(brain) = ARRIVED.with_borrow_mut(VecDeque::pop_front) {
        object_of::<AIBrain>(brain).filter(|brain| brain.is_inside_tree()).as_ref().map(AIBrain::agent);
    }
}
