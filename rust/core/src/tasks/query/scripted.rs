//! A query that a game's script runs, outside any task.

use std::cell::Cell;
use std::rc::Rc;

use super::{Found, Job, Query, RESOURCE, Request};
use crate::base::ids::AgentId;
use crate::decide::catalog::Catalog;
use crate::decide::compile::{Library, compile};
use crate::decide::prelude::*;
use crate::decide::run::{self, Access, Host};
use crate::decide::{Program, TaskDef, TreeDef};
use crate::tactics::slice::Slice;

thread_local! {
    /// Passes the compiled query from a task kind's `build` function, which can return only a behavior, to its caller.
    static BUILT: Cell<Option<Query>> = const { Cell::new(None) };
}

const HOLDER: Kind = Kind {
    name: "query",
    params: &[RESOURCE],
    build: |b| {
        BUILT.set(Query::from_resource(b));
        Box::new(crate::decide::program::Pass)
    },
    ..Kind::LEAF
};

/// A query that is compiled against the keys of one tree.
pub struct Scripted {
    program: Program,
    query: Query,
}

impl Scripted {
    /// `label` names it in errors, each of which is the cause and the fix.
    pub fn compile(
        reference: Value,
        label: String,
        tree: Option<&Program>,
        library: &mut dyn Library,
    ) -> Result<Self, Vec<String>> {
        // The same keys in the same order have the same ids, so its expressions read the agent's own blackboard.
        let keys = tree.map_or(&[][..], |tree| &tree.keys[..tree.public_keys]);
        let blackboard = keys.iter().map(|key| (key.name.as_str(), key.default.clone())).collect();
        let params = [(RESOURCE.name, reference)].into_iter().collect();
        let root = Some(Rc::new(TaskDef { kind: HOLDER.name.into(), params, ..TaskDef::default() }));
        let def = Rc::new(TreeDef { label, blackboard, root, ..TreeDef::default() });
        let mut program = compile(&def, Catalog { engine_kinds: &[&[HOLDER]], ..crate::tasks::CATALOG }, library);
        match BUILT.take().filter(|_| program.runs) {
            Some(query) => {
                // The query resource owns this program, so the program must drop its reference to the resource or both
                // would leak.
                program.tasks[0].def = Rc::default();
                Ok(Self { program, query })
            }
            None => {
                let errors = program.findings.iter().filter(|finding| finding.is_error());
                Err(errors.map(|error| error.message.trim_start_matches("query: ").into()).collect())
            }
        }
    }

    /// Visits the `count` best points, the best first. The agent must still have the tree that this was compiled
    /// against.
    pub fn run(
        &self,
        access: &mut Access,
        host: &mut dyn Host,
        agent: AgentId,
        count: usize,
        visit: impl FnMut(Found),
    ) {
        if access.game.systems().motion.awaits_mesh(agent) {
            return;
        }
        run::consult(access, host, agent, &self.program, |cx| {
            let Some(mut job) = Job::start(cx, &self.query, Request::best(TaskId::ROOT, count)) else { return };
            if job.advance(cx, &self.query, &mut Slice::whole()).is_ready() {
                job.found().for_each(visit);
            }
            job.end(cx);
        });
    }
}
