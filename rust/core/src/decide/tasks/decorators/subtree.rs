//! The `subtree` task, which runs another tree that is inlined at compile time.

use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "subtree",
    help: "Runs another tree, and gives its root's result.",
    params: &[
        Param::new("tree", Shape::Resource("BehaviorTreeResource"), "The tree to run.").required(),
        Param::new("map", Shape::Map, "Ties keys of that tree to keys of this one. The others are its own."),
    ],
    children: Children::None,
    build: |b| {
        let (tree, map) = (b.given("tree").cloned(), b.map("map"));
        let root = tree.and_then(|tree| b.subtree(&tree, &map)).unwrap_or_default();
        Through::to(b, root)
    },
    ..super::DECORATOR
};

/// A pass-through decorator: it ticks its child and returns the result.
pub struct Through {
    child: TaskId,
    is_test: bool,
}

impl Through {
    pub fn to(b: &Builder, child: TaskId) -> Box<dyn Behavior> {
        Box::new(Self { child, is_test: b.program()[child].is_test })
    }
}

impl Behavior for Through {
    fn children_could_start(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.child)
    }

    fn is_test(&self) -> bool {
        self.is_test
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        cx.tick(self.child)
    }
}
