//! The first part of a squad's turn: counting its members, sharing their targets and updating morale.

use std::collections::BTreeSet;

use super::{Assignment, Fitness, Order, Role, Settings, Squad, Tactic, Threat, Turn, centre, flat, roles};
use crate::base::ids::{AgentId, NodeId};
use crate::base::value::Value;
use crate::decide::finding::suggest;
use crate::decide::run::{Argument, Brains};
use crate::perception::{Contact, Knowledge};

/// The morale that losing the leader costs, beyond the share of the squad that any loss costs.
const LEADER_SHOCK: f32 = 0.25;
const KILL_CHEER: f32 = 0.15;
/// The morale that is regained in each second out of a fight.
const RECOVERY: f32 = 0.05;
/// Seconds by which a sighting must be newer than a member's own before it is shared. Sharing wakes the member's brain.
const WORTH_TELLING: f32 = 0.4;
/// Seconds by which another enemy's sighting must be fresher before the squad switches its plan to that enemy.
const ENEMY_SWITCH_MARGIN: f32 = 5.0;
/// Meters within which an enemy counts as staying where it is.
const STAYS_WITHIN: f32 = 3.5;

impl Squad {
    /// Warns once if `health_key` was set to a blackboard key that no member's tree has.
    pub(super) fn check_health_key(&mut self, brains: &Brains, warnings: &mut Vec<(NodeId, String)>) {
        let name = &self.settings.health_key;
        let programs = || self.state.agents().filter_map(|agent| brains.agents.get(agent)?.program());
        if *name == self.checked_key || programs().next().is_none() {
            return;
        }
        self.checked_key.clone_from(name);
        let keys = || programs().flat_map(|program| &program.keys[..program.public_keys]).map(|key| key.name.as_str());
        if !name.is_empty() && *name != Settings::default().health_key && keys().all(|key| key != name) {
            let fix = suggest(name, keys().collect::<BTreeSet<_>>());
            let warning = format!("health_key is `{name}`, which no member's tree has, so none counts as dead. {fix}");
            warnings.push((self.node, warning));
        }
    }
}

impl Turn<'_> {
    pub(super) fn update_members(&mut self) {
        let (mut changed, mut lost) = (false, false);
        for index in 0..self.state.members.len() {
            let fitness = self.fitness(self.state.members[index].agent);
            let member = &mut self.state.members[index];
            let before = std::mem::replace(&mut member.fitness, fitness);
            if fitness == before {
                continue;
            }
            changed = true;
            if fitness != Fitness::Fit {
                member.assignment =
                    Assignment { order: Order::None, number: member.assignment.number, ..Assignment::default() };
            }
            if fitness == Fitness::Down {
                let extra = if member.role == Some(Role::Leader) { LEADER_SHOCK } else { 0.0 };
                let share = 1.0 / self.state.full_strength.max(1) as f32;
                self.state.set_morale(self.state.morale() - share - extra);
                lost = true;
            }
        }
        self.state.members.retain(|member| self.context.brains.agents.contains_key(member.agent));
        let null_if_freed = self.state.null_if_freed().count() as u32;
        let is_at_peace = self.state.shock == 0.0 && self.state.threat.is_none();
        self.state.full_strength =
            if is_at_peace { null_if_freed } else { null_if_freed.max(self.state.full_strength) };
        // A member that left is no longer listed, so only the count shows that roles must be reassigned.
        if changed || self.state.fit().count() != self.state.plan.roles_dealt as usize {
            self.deal_roles();
        }
        if lost && null_if_freed == 0 {
            // Reset morale for the members that join next, from an object pool or as a new wave.
            (self.state.shock, self.state.full_strength) = (0.0, 0);
            self.emit("defeated", []);
        }
    }

    fn fitness(&self, agent: AgentId) -> Fitness {
        let Some(brain) = self.context.brains.agents.get(agent).filter(|it| it.space.is_some()) else {
            return Fitness::Down;
        };
        let key = brain.program().and_then(|program| program.key_named(&self.settings.health_key));
        match key.and_then(|key| brain.board.values[key.0 as usize].as_number()) {
            Some(health) if health <= 0.0 => Fitness::Down,
            _ if self.context.brains.is_scheduled(agent) => Fitness::Fit,
            _ => Fitness::Resting,
        }
    }

    fn deal_roles(&mut self) {
        let mut held: Vec<Option<Role>> = self.state.fit().map(|member| member.role).collect();
        // The first member takes the lead back when it returns, as a player who respawns must.
        if self.state.members.first().is_some_and(|first| first.fitness == Fitness::Fit && first.role.is_none()) {
            held[0] = Some(Role::Leader);
        }
        self.state.plan.roles_dealt = held.len() as u32;
        let mut dealt = roles::deal(&held).into_iter();
        for index in 0..self.state.members.len() {
            let role = if self.is_fit(index) { dealt.next() } else { None };
            let member = &mut self.state.members[index];
            if let Some(role) = role.filter(|&role| member.role != Some(role)) {
                let body = Value::node(self.context.brains.agents[member.agent].body);
                self.emit("role_changed", [Argument::Value(body), Argument::Name(Some(role.word()))]);
            }
            self.state.members[index].role = role;
        }
    }

    /// Each member tells the others of its target.
    pub(super) fn share_targets(&mut self) {
        let senses = &mut *self.context.senses;
        for teller in self.state.fit() {
            let Some(news) = senses.target_of(teller.agent) else { continue };
            for listener in self.state.fit().filter(|listener| listener.agent != teller.agent) {
                let has_heard = |known: Contact| known.age <= news.age + WORTH_TELLING;
                let knowledge = senses.knowledge(listener.agent, news.node);
                // A member that has only heard the enemy has no target yet, so it is told however fresh the noise is.
                let is_current = matches!(knowledge, Knowledge::Known(known) if has_heard(known));
                if !is_current || senses.target_of(listener.agent).is_none() {
                    senses.share(listener.agent, &news);
                }
            }
        }
    }

    pub(super) fn watch_threat(&mut self) {
        let (senses, now) = (&self.context.senses, self.state.now);
        let old = self.state.threat;
        let middle = centre(self.context.motion, self.context.senses, self.state.fit()).unwrap_or_default();
        let rank = |contact: &Contact| {
            let loyalty = if old.is_some_and(|old| old.node == contact.node) { ENEMY_SWITCH_MARGIN } else { 0.0 };
            (contact.age - loyalty, contact.origin.distance_squared(middle))
        };
        let targets = self.state.fit().filter_map(|member| senses.target_of(member.agent));
        let chosen = targets.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        self.state.threat = chosen.map(|Contact { node, origin, velocity, age, .. }| {
            let stayed = old.filter(|old| flat(old.anchor - origin).length() <= STAYS_WITHIN);
            let (anchor, anchored_at) = stayed.map_or((origin, now), |old| (old.anchor, old.anchored_at));
            Threat { node, origin, velocity, age, anchor, anchored_at }
        });
        let has_fallen =
            |(old, witness): (Threat, AgentId)| matches!(senses.knowledge(witness, old.node), Knowledge::Public);
        if old.zip(self.state.leader()).is_some_and(has_fallen) {
            self.state.set_morale(self.state.morale() + KILL_CHEER);
        }
    }

    pub(super) fn recover(&mut self, seconds: f32) {
        let is_calm = matches!(self.state.tactic(), Tactic::Patrol | Tactic::Move | Tactic::Search);
        if is_calm && self.state.leader().is_some() {
            self.state.set_morale(self.state.morale() + RECOVERY * seconds);
        }
    }
}
