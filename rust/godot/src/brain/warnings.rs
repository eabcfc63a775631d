//! What the editor says about a brain that is set up wrongly.

use godot::classes::{Path2D, Path3D};
use godot::prelude::*;
use wits_core::decide::Program;
use wits_core::decide::kind::Timing;

use super::AIBrain;
use super::tree::BehaviorTreeResource;
use crate::dimension::{Dimension, Twin, either};
use crate::runtime::threads;
use crate::{motion, values};

#[godot_api(secondary)]
impl AIBrain {
    /// What is wrong with its set-up or its tree, each with its fix. The scene dock shows the same.
    #[func]
    pub(super) fn get_warnings(&self) -> PackedStringArray {
        if threads::refuses(&self.base(), "get_warnings") {
            return PackedStringArray::new();
        }
        let program = self.behavior.as_ref().map(|tree| BehaviorTreeResource::compile(tree).0);
        let mut found = program.as_ref().map_or_else(
            || vec!["This brain has no tree. Set Behavior, for example to addons/wits/presets/guard.tres.".into()],
            |program| self.tree_warnings(program),
        );
        let travels = |program: &Program| {
            program
                .tasks
                .iter()
                .any(|task| task.kind.is_some_and(|kind| kind.timing == Timing::Travels || kind.family == "Movement"))
        };
        match self.base().get_parent() {
            Some(body) if program.as_ref().is_none_or(travels) => found.extend(motion::warnings(
                &body,
                self.mode(),
                &self.locomotion_choice(),
                self.grid_choice().as_ref(),
            )),
            _ => {}
        }
        found.extend(self.started().into_iter().flat_map(motion::warnings_so_far));
        if let Some(route) = self.get_patrol_route().filter(|route| !has_waypoints(route)) {
            found.push(format!(
                "The patrol route {} has no points. Give it a curve, or Marker{} children.",
                route.get_name(),
                Dimension::of(self.body()).suffix()
            ));
        }
        found.iter().map(GString::from).collect()
    }
}

impl AIBrain {
    fn tree_warnings(&self, program: &Program) -> Vec<String> {
        let overrides = self.overrides.iter().filter_map(|(key, value)| {
            program.public_key(key).and_then(|key| program.fit(key, values::to_value_for(self.body(), value))).err()
        });
        let overrides = overrides.map(|problem| format!("Blackboard: {problem}"));
        let height = (program.reads_height && Dimension::of(self.body()) == Dimension::Flat).then(|| {
            format!(
                "{} reads a vector's `y`, which is its height and so always 0. Turn on the tree's Is 2D.",
                program.label
            )
        });
        let findings = program.findings.iter().map(|finding| format!("{}: {finding}", program.label));
        findings.chain(overrides).chain(height).chain(self.missing_nodes(program)).collect()
    }

    /// The `NodePath` exports of custom tasks that lead nowhere from the body.
    fn missing_nodes(&self, program: &Program) -> Vec<String> {
        let Some(body) = self.base().get_parent() else { return Vec::new() };
        let mut found = Vec::new();
        for task in program.task_ids() {
            let exports = program[task].behavior.script().map(|script| script.1).unwrap_or_default();
            let paths =
                exports.iter().filter_map(|(name, it)| Some((name, values::to_variant(it).try_to::<NodePath>().ok()?)));
            // What an absolute path leads to exists only in the running game.
            for (name, path) in
                paths.filter(|(_, path)| !path.is_empty() && !path.is_absolute() && !body.has_node(path))
            {
                let (label, task, body) = (&program.label, program.path(task), body.get_name());
                found.push(format!(
                    "{label}: {task}: `{name}` is {path}, and {body} has no such node. Give a path from it."
                ));
            }
        }
        found
    }
}

fn has_waypoints(route: &Gd<Node>) -> bool {
    let path = Twin::<Path3D, Path2D>::of(route);
    let points = path.and_then(|path| either!(path, |path| path.get_curve().map(|curve| curve.get_point_count())));
    points.unwrap_or_else(|| route.get_child_count()) > 0
}
