//! The `find_position` task, which runs a position query from a behavior tree.

use super::*;
use crate::tasks::query::{FIELDS, RESOURCE};

const PARAMS: [Param; FIELDS.len() + 3] = {
    let mut params = [RESOURCE; FIELDS.len() + 3];
    params[0] = Param::new("store", Shape::Key(Type::Vector), "The key that takes the best point.").required();
    params[1] = Param::new("store_node", Shape::Key(Type::Node), "A key that takes that point's node, or null.");
    params.split_at_mut(3).1.copy_from_slice(&FIELDS);
    params
};

pub const KIND: Kind = Kind {
    name: "find_position",
    help: "Runs a position query, over as many frames as the budget needs. Stores the best point and succeeds. Fails \
           when no point passes the tests, or a place that the query needs is unknown. With a child it reserves the \
           point, runs the child, and gives its result.",
    params: &PARAMS,
    children: Children::AtMostOne,
    build: |b| {
        let (mut query, child) = (Query::build(b), b.children().first().copied());
        if child.is_some() {
            query.require(crate::tasks::query::Measure::Taken, 0.0);
        }
        let (store, store_node) = (b.key("store"), b.key("store_node"));
        Box::new(FindPosition {
            tactical_move: TacticalMove::new(b),
            query,
            store,
            store_node,
            child,
            has_point: b.slot("has_point"),
        })
    },
    ..TACTICS
};

/// The `find_position` task: runs a query, and claims and stores the best point.
struct FindPosition {
    tactical_move: TacticalMove,
    query: Query,
    store: Option<KeyId>,
    store_node: Option<KeyId>,
    child: Option<TaskId>,
    has_point: Slot<bool>,
}

impl Behavior for FindPosition {
    fn enter(&self, cx: &mut Cx) {
        cx.store(self.has_point, false);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let task = self.tactical_move.task;
        if !cx.load(self.has_point) {
            let found = match ask(cx, &self.query, Request::best(task, 1)) {
                Poll::Pending => return Status::Running,
                Poll::Ready(None) => return Status::Failure,
                Poll::Ready(Some(found)) => found,
            };
            if self.child.is_some() {
                if cx.game.systems().tactics.claims.is_taken(space_of(cx), cx.agent, found.position) {
                    // Somebody took it while the query ran.
                    cx.wake_at(cx.now);
                    return Status::Running;
                }
                self.tactical_move.claim(cx, [found.position; 2], NodeId::NONE);
            }
            cx.store(self.has_point, true);
            for (key, value) in [(self.store, found.position.into()), (self.store_node, Value::node(found.node))] {
                key.map(|key| cx.set(task, key, value));
            }
        }
        self.child.map_or(Status::Success, |child| cx.tick(child))
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        forget_query(cx, self.tactical_move.task);
        self.tactical_move.release(cx);
    }
}
