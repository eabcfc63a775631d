//! Work that waits until a whole branch has left the scene tree.
//!
//! The engine removes a branch from its leaves up, so a streamed level that saves in its root's `tree_exiting` does so
//! after its children have exited. Targets, sensors and the like therefore stay registered until `tree_exited`, which
//! comes before `remove_child` returns.

use std::collections::VecDeque;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use wits_core::base::ids::NodeId;

use crate::convert::id_of;
use crate::runtime::Slot;

type Work = Box<dyn FnOnce()>;

static WAITING: Slot<VecDeque<(NodeId, Work)>> = Slot::new();

/// Runs `work` at the `tree_exited` of a node that is leaving. `work` must not need the node: it may be freed.
pub fn once_out<T: Inherits<Node>>(node: &Gd<T>, work: impl FnOnce() + 'static) {
    let id = id_of(node);
    WAITING.with_borrow_mut(|waiting| waiting.push_back((id, Box::new(work))));
    let finish = Callable::from_fn("wits_left", move |_| {
        let next = WAITING.with_borrow_mut(|waiting| waiting.remove(waiting.iter().position(|it| it.0 == id)?));
        next.into_iter().for_each(|(_, work)| work());
    });
    node.clone().upcast::<Node>().connect_flags("tree_exited", &finish, ConnectFlags::ONE_SHOT);
}

/// Does the work of nodes that got no `tree_exited`, because a script took them off their branch while it was leaving.
pub fn finish_all() {
    while let Some((_, work)) = WAITING.with_borrow_mut(VecDeque::pop_front) {
        work();
    }
}

/// Whether a node is in the scene tree, or on a branch that is still leaving it.
pub fn is_attached(node: Gd<Node>) -> bool {
    std::iter::successors(Some(node), |node| node.get_parent()).any(|node| node.is_inside_tree())
}
