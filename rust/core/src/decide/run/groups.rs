//! Who is in which group, and how long a group's shared keys last: until its scene is freed, or the game clears them.

use std::rc::Rc;

use super::blackboard::{Writer, shared_keys};
use super::brains::Brains;
use super::reservations::Totals;
use crate::base::ids::{AgentId, NodeId};
use crate::base::value::Value;
use crate::records;

/// A shared blackboard: the agents of one group, and the values of their shared keys.
#[derive(Default)]
pub(super) struct Group {
    pub members: Vec<AgentId>,
    pub values: Vec<(String, Value)>,
    pub reserved: Totals,
    /// The [`super::Agent::scene`] of the last member to leave.
    scene: NodeId,
}

impl Group {
    fn is_unused(&self) -> bool {
        self.members.is_empty() && self.values.is_empty()
    }
}

impl Brains {
    pub fn has_groups(&self) -> bool {
        !self.groups.is_empty()
    }

    /// Joins the group called `name`, or none if it is empty. A group keeps its values when its last member leaves.
    pub fn set_group(&mut self, id: AgentId, name: &str) {
        let Some(agent) = self.agents.get_mut(id) else { return };
        if agent.group.as_deref().unwrap_or_default() == name {
            return;
        }
        self.reservation_changes += 1;
        let old = std::mem::replace(&mut agent.group, (!name.is_empty()).then(|| Rc::from(name)));
        if let Some((old, group)) = old.as_ref().and_then(|old| Some((old, self.groups.get_mut(&**old)?))) {
            group.members.retain(|&member| member != id);
            if agent.scene.is_some() {
                group.scene = agent.scene;
            }
            if group.is_unused() {
                self.groups.remove(&**old);
            }
        }
        if !name.is_empty() {
            self.groups.entry(name.into()).or_default().members.push(id);
            self.meet_group(id);
        }
    }

    /// Drops the groups that have no members and whose scene is gone, so that a level that is played again starts afresh.
    pub fn drop_abandoned_groups(&mut self, is_alive: impl Fn(NodeId) -> bool) {
        self.groups.retain(|_, group| !group.members.is_empty() || !group.scene.is_some() || is_alive(group.scene));
    }

    /// Forgets the values of the group called `name`, or of all groups. Members go back to their trees' defaults.
    pub fn clear_shared_keys(&mut self, name: Option<&str>) {
        let mut members = Vec::new();
        for (_, group) in self.groups.iter_mut().filter(|entry| name.is_none_or(|name| name == entry.0)) {
            group.values.clear();
            members.extend(&group.members);
        }
        self.groups.retain(|_, group| !group.is_unused());
        for member in members {
            let Some(program) = self.agents[member].program.clone() else { continue };
            for key in shared_keys(&program) {
                self.write_own(member, key, program[key].default.clone(), Writer::Nobody);
            }
        }
    }

    /// Drops the group called `name`, unless it has members.
    pub fn drop_group(&mut self, name: &str) {
        self.groups.retain(|other, group| other != name || !group.members.is_empty());
    }

    /// Makes the groups with no members those of a loaded world. They are taken to be of `scene`.
    pub(super) fn restore_empty_groups(&mut self, saved: &[records::Group], scene: NodeId) {
        self.groups.retain(|name, group| !group.members.is_empty() || saved.iter().any(|saved| saved.name == *name));
        for saved in saved.iter().filter(|saved| !saved.keys.0.is_empty()) {
            self.groups.entry(saved.name.clone()).or_default().scene = scene;
        }
    }
}
