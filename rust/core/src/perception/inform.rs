//! Knowledge that is put into a memory from outside a turn: damage, reveals, a squad's sharing and a game's own senses.

use glam::Vec3;

use super::memory::{Certainty, FULL_AWARENESS, LastKnown, Level, Record, View};
use super::{Contact, Damage, MemoryOwner, Name, ObserverId, PartId, Reason, Relation, Scene, Senses};
use crate::base::ids::{AgentId, NodeId};
use crate::base::time::Time;

impl Senses {
    /// Records a hit on the agent. `source` is the attacker, or [`NodeId::NONE`], and `position` is where the attacker
    /// stands.
    pub fn report_damage(&mut self, agent: AgentId, amount: f32, source: NodeId, position: Option<Vec3>) {
        let Some(id) = self.observer_for(agent) else { return };
        let now = self.now_of(&self.observers[id]);
        self.observers[id].memory.damage = Some((Damage { amount, source, position, age: 0.0 }, now));
        self.news.wake(Reason::Damaged);
        match position.filter(|_| source != self.observers[id].body) {
            None => self.settle(id),
            Some(position) => {
                self.inform(id, source, LastKnown::still(position, position, Name::DAMAGE, now), |record| {
                    (record.awareness, record.hurt_at) = (FULL_AWARENESS, now);
                })
            }
        }
    }

    /// Gives the observer a target's true position and full awareness of it. Returns false if `node` is not a target.
    pub fn reveal(&mut self, who: impl Into<MemoryOwner>, node: NodeId, scene: &impl Scene) -> bool {
        let Some(((id, now), part)) = self.listener(who.into()).zip(self.target_part(node)) else { return false };
        let last_known =
            LastKnown::still(scene.position(part), scene.parent_pose(part).translation.into(), Name::REVEAL, now);
        self.inform(id, node, last_known, |record| (record.awareness, record.seen_at) = (FULL_AWARENESS, now));
        true
    }

    /// For a game's custom sense: records that `node` is at `position`, and adds to the awareness of it. If `node` is
    /// not a target, only a stimulus is recorded.
    pub fn perceive(&mut self, who: impl Into<MemoryOwner>, node: NodeId, position: Vec3, sense: Name, awareness: f32) {
        let Some((id, now)) = self.listener(who.into()) else { return };
        self.inform(id, node, LastKnown::still(position, position, sense, now), |record| {
            record.awareness = (record.awareness + awareness).clamp(0.0, FULL_AWARENESS);
        });
    }

    /// Gives the agent another agent's contact, unless its own last known position is at least as recent.
    pub fn share(&mut self, agent: AgentId, contact: &Contact) {
        let Some((id, now)) = self.listener(agent.into()) else { return };
        let Contact { node, position, origin, velocity, age, .. } = *contact;
        let at = now - Time::from_seconds(age.into());
        if self.observers[id].memory.find(node).is_none_or(|record| record.last_known.at < at) {
            self.inform(id, node, LastKnown { position, origin, velocity, sense: Name::REPORT, at }, |record| {
                record.certainty = Certainty::Identified;
                record.awareness = record.awareness.max(Level::Alerted.threshold());
            });
        }
    }

    /// Drops all that is known of `node`. A thing of interest can be noticed again.
    pub fn forget(&mut self, who: impl Into<MemoryOwner>, node: NodeId) {
        let Some(id) = self.observer_id(who.into()) else { return };
        let is_of_node = |part: PartId| self.targets.get(part).is_some_and(|target| target.setup.node == node);
        let observer = &mut self.observers[id];
        observer.report.take_if(|(report, _)| is_of_node(report.part));
        observer.memory.noticed.retain(|part| !is_of_node(*part));
        observer.memory.forget(&mut self.news, |record| record.node == node);
        self.settle(id);
    }

    fn listener(&mut self, who: MemoryOwner) -> Option<(ObserverId, Time)> {
        let id = match who {
            MemoryOwner::Agent(agent) => self.observer_for(agent),
            MemoryOwner::Sensor(_) => self.observer_id(who),
        }?;
        Some((id, self.now_of(&self.observers[id])))
    }

    /// Sets the last known position of `node`, and lets `change` edit its record. The position also becomes the agent's
    /// latest `noise`, unless the node is a friend or in plain sight.
    fn inform(&mut self, id: ObserverId, node: NodeId, last_known: LastKnown, change: impl FnOnce(&mut Record)) {
        let (now, part) = (self.now_of(&self.observers[id]), self.target_part(node));
        let relation = part.and_then(|part| self.sides().relation(self.observers[id].faction, part));
        let observer = &mut self.observers[id];
        let worth_a_look = match part.zip(relation) {
            None => true,
            Some((_, Relation::Friendly)) => false,
            Some((part, _)) => {
                let record = observer.memory.entry(node, part);
                change(record);
                let hidden = record.view != View::Seen;
                // A target that was in view at the last look may have been moved since, and revealing it is exact.
                if hidden || last_known.sense == Name::REVEAL {
                    record.place(last_known, Certainty::Placed);
                }
                hidden
            }
        };
        if worth_a_look {
            observer.memory.stimulate(last_known.origin, last_known.sense, node, now, &mut self.news);
        }
        self.settle(id);
    }
}
