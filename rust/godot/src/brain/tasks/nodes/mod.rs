//! The task kinds that use a game's nodes: their methods, properties and signals. `log` is here too.

mod call;
mod listener;
mod log;
mod property;
mod signals;

use godot::prelude::*;
use wits_core::decide::prelude::*;

use crate::convert::object_of;
use crate::{report, values};

pub const KINDS: &[Kind] = &[call::KIND, property::GET, property::SET, signals::EMIT, signals::WAIT, log::KIND];

const REACHING: Kind = Kind { family: "Scripts and nodes", timing: Timing::Instant, trusted_only: true, ..Kind::LEAF };

const OF: Param =
    Param::new("of", Shape::Expression(Type::Node, "self.body"), "The node. The task fails if it is null.");
const NODE: Param = Param::text("node", "A path from that node to another, such as `Weapon/Muzzle`.");
const ARGS: Param = Param::new(
    "args",
    Shape::Expression(Type::Array, ""),
    "A list of arguments as they stand, or an expression such as `\"[health, 2]\"`.",
);

/// The node that a task works on, from the parameters [`OF`] and [`NODE`].
struct Subject {
    task: TaskId,
    of: Option<Expression>,
    path: Option<NodePath>,
}

impl Subject {
    fn new(b: &mut Builder) -> Self {
        let path = b.given(NODE.name).and_then(Value::as_text).map(NodePath::from);
        Self { task: b.id(), of: b.expression(OF.name), path }
    }

    fn find(&self, cx: &mut Cx) -> Option<Gd<Node>> {
        let Value::Node(start) = self.of.as_ref()?.value(cx) else { return None };
        let start = object_of::<Node>(start)?;
        let Some(path) = &self.path else { return Some(start) };
        let found = (start.is_inside_tree() || !path.is_absolute()).then(|| start.get_node_or_null(path)).flatten();
        if found.is_none() {
            self.report_missing(cx, &start, "node", path);
        }
        found
    }

    fn report_missing(&self, cx: &Cx, node: &Gd<Node>, what: &str, name: impl std::fmt::Display) {
        cx.report(self.task, || {
            let owner = if node.is_instance_valid() { report::node_name(node) } else { "the node".into() };
            format!("{owner} has no {what} `{name}`, so the task fails. Add it, or correct the name.")
        });
    }
}

fn arguments(args: Option<&Expression>, cx: &mut Cx) -> Vec<Variant> {
    let body = cx.me().body;
    let args = args.map(|args| args.value(cx)).unwrap_or_default();
    args.items().iter().map(|item| values::to_variant_for(body, item)).collect()
}
