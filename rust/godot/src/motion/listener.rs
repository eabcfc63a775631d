//! Hearing of nodes as they enter the scene tree.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::ids::NodeId;

pub struct Listener {
    tree: InstanceId,
    callable: Callable,
    arrivals: Rc<RefCell<Vec<NodeId>>>,
}

impl Listener {
    /// Collects what `wanted` gives for each node of the tree that `inside` is in, now and later.
    pub fn start(inside: &Gd<Node>, wanted: impl Fn(&Gd<Node>) -> Option<NodeId> + 'static) -> Self {
        let mut tree = inside.get_tree();
        let nodes = tree.get_root().map(|root| root.find_children_ex("*").owned(false).done());
        let present = nodes.unwrap_or_default().iter_shared().filter_map(|node| wanted(&node)).collect();
        let arrivals = Rc::new(RefCell::<Vec<NodeId>>::new(present));
        let list = arrivals.clone();
        let callable = Callable::from_fn("wits_node_added", move |arguments| {
            let node = arguments.first().and_then(|node| wanted(&node.try_to().ok()?));
            list.borrow_mut().extend(node);
        });
        tree.connect("node_added", &callable);
        Self { tree: tree.instance_id(), callable, arrivals }
    }

    pub fn take_arrivals(&self) -> Vec<NodeId> {
        self.arrivals.take()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Ok(mut tree) = Gd::<SceneTree>::try_from_instance_id(self.tree) {
            tree.disconnect("node_added", &self.callable);
        }
    }
}
