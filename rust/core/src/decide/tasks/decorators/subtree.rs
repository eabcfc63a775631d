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
        Box::new(Subtree { root, is_test: b.program()[root].is_test })
    },
    ..super::DECORATOR
};

struct Subtree {
    root: TaskId,
    is_test: bool,
}

impl Behavior for Subtree {
    fn looks_promising(&self, cx: &mut Cx) -> bool {
        cx.could_start(self.root)
    }

    fn is_test(&self) -> bool {
        self.is_test
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        cx.tick(self.root)
    }
}
