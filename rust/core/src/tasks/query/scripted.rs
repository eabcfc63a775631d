//! A query that a game's script runs, outside any task.

use std::any::Any;
use std::rc::Rc;

use super::{Found, Job, Query, RESOURCE, Request};
use crate::base::ids::AgentId;
use crate::decide::catalog::Catalog;
use crate::decide::compile::{Library, compile};
use crate::decide::key::{DECLARABLE, Key};
use crate::decide::prelude::*;
use crate::decide::run::{self, Access, Host};
use crate::decide::{Program, TaskDef, TreeDef};
use crate::tactics::slice::Slice;

/// The one task of a [`Scripted`]'s program. It is there so that the compiler builds the query, and never runs.
struct Holder(Option<Query>);

impl Behavior for Holder {
    fn tick(&self, _cx: &mut Cx) -> Status {
        Status::Failure
    }
}

const HOLDER: Kind =
    Kind { name: "query", params: &[RESOURCE], build: |b| Box::new(Holder(Query::from_resource(b))), ..Kind::LEAF };

/// A query that is compiled against the keys of one tree.
pub struct Scripted {
    program: Program,
    query: Query,
}

impl Scripted {
    /// Compiles a query resource. `label` names it in the error messages, each of which gives the cause and the fix.
    pub fn compile(
        reference: Value,
        label: String,
        tree: Option<&Program>,
        library: &mut dyn Library,
    ) -> Result<Self, Vec<String>> {
        // The same keys in the same order have the same ids, so its expressions read the agent's own blackboard.
        let keys = tree.map_or(&[][..], |tree| &tree.keys[..tree.public_keys]);
        let blackboard = keys.iter().map(|key| (key.name.as_str(), key.default.clone())).collect();
        let declared = keys.iter().filter(|key| DECLARABLE.iter().any(|it| it.1 == key.holds));
        let details = |key: &Key| Value::Map([("type", key.holds.name().into())].into_iter().collect());
        let key_details = declared.map(|key| (key.name.as_str(), details(key))).collect();
        let params = [(RESOURCE.name, reference)].into_iter().collect();
        let root = Some(Rc::new(TaskDef { kind: HOLDER.name.into(), params, ..TaskDef::default() }));
        let def = Rc::new(TreeDef {
            label,
            blackboard,
            key_details,
            root,
            is_2d: tree.is_some_and(|tree| tree.is_2d),
            ..TreeDef::default()
        });
        let mut program = compile(&def, Catalog { engine_kinds: &[&[HOLDER]], ..crate::tasks::CATALOG }, library);
        let holder =
            program.tasks.first_mut().and_then(|it| (&mut *it.behavior as &mut dyn Any).downcast_mut::<Holder>());
        match holder.and_then(|holder| holder.0.take()).filter(|_| program.runs) {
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
        run::with_context(access, host, agent, &self.program, |cx| {
            let Some(mut job) = Job::start(cx, &self.query, Request::best(TaskId::ROOT, count)) else { return };
            if job.advance(cx, &self.query, &mut Slice::whole()).is_ready() {
                job.found().for_each(visit);
            }
            job.end(cx);
        });
    }
}
