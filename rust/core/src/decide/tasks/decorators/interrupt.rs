//! The `interrupt` decorator, which makes one child of a `selector` reactive. The selector does the interrupting.

use super::subtree::Through;
use crate::decide::prelude::*;

pub const KIND: Kind = Kind {
    name: "interrupt",
    help: "Gives its child's result. Under a `selector`, it aborts a later child as soon as it could start itself, \
           as all children of a reactive selector do.",
    build: |b| {
        let parent = b.program()[b.id()].parent;
        if parent.is_none_or(|parent| b.program()[parent].def.kind != "selector") {
            b.error("an `interrupt` must be a child of a `selector`. Move it there.");
        }
        let child = b.child();
        Through::to(b, child)
    },
    ..super::DECORATOR
};
