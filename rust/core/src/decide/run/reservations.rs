//! Amounts of shared number keys that running actions have set aside, so that the rest of the group plans without them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::blackboard::shared_keys;
use super::brains::{Agent, Brains};
use crate::base::ids::AgentId;
use crate::decide::program::{KeyId, TaskId};

/// An amount of a key that a running task has set aside. A negative one is what it is going to add.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Reservation {
    task: u32,
    key: u32,
    amount: f64,
}

/// An agent's own reservations, and a cache of those of the rest of its group.
#[derive(Default)]
pub(super) struct Reservations {
    pub own: Vec<Reservation>,
    by_others: Vec<(KeyId, f64)>,
    /// The [`Brains::reservation_changes`] that `by_others` is good for.
    counted_at: u64,
}

/// A cache of all that a group's members have reserved, by the key's name.
#[derive(Default)]
pub(super) struct Totals {
    amounts: Vec<(Rc<String>, f64)>,
    counted_at: u64,
}

impl Agent {
    fn reserved(&self) -> impl Iterator<Item = (&Rc<String>, f64)> {
        let key = |own: &Reservation| self.program.as_ref()?.keys.get(own.key as usize);
        self.reservations.own.iter().filter_map(move |own| Some((&key(own)?.name, own.amount)))
    }
}

impl Brains {
    /// Sets `amount` of a shared key aside until `task` releases it. The key keeps its value.
    pub fn reserve(&mut self, id: AgentId, task: TaskId, key: KeyId, amount: f64) {
        self.agents[id].reservations.own.push(Reservation { task: task.0, key: key.0, amount });
        self.reservation_changes += 1;
    }

    pub fn release(&mut self, id: AgentId, task: TaskId) {
        let own = &mut self.agents[id].reservations.own;
        self.reservation_changes += own.extract_if(.., |own| own.task == task.0).count() as u64;
    }

    /// Replaces the agent's reservations, for a load.
    pub(super) fn set_reservations(&mut self, id: AgentId, own: Vec<Reservation>) {
        self.agents[id].reservations.own = own;
        self.reservation_changes += 1;
    }

    /// How much of each of the agent's keys the other members of its group have reserved.
    #[inline]
    pub fn reserved_by_others(&mut self, id: AgentId) -> &[(KeyId, f64)] {
        if self.agents[id].reservations.counted_at != self.reservation_changes {
            self.count_reservations(id);
        }
        &self.agents[id].reservations.by_others
    }

    fn count_reservations(&mut self, id: AgentId) {
        let mut by_others = std::mem::take(&mut self.agents[id].reservations.by_others);
        by_others.clear();
        let agent = &self.agents[id];
        if let (Some(program), Some(group)) = (&agent.program, agent.group().and_then(|it| self.groups.get_mut(it))) {
            let Totals { amounts, counted_at } = &mut group.reserved;
            if std::mem::replace(counted_at, self.reservation_changes) != self.reservation_changes {
                amounts.clear();
                for (name, amount) in group.members.iter().flat_map(|&member| self.agents[member].reserved()) {
                    match amounts.iter_mut().find(|total| total.0 == *name) {
                        Some(total) => total.1 += amount,
                        None => amounts.push((name.clone(), amount)),
                    }
                }
            }
            for (name, total) in amounts.iter() {
                let own: f64 = agent.reserved().filter(|own| own.0 == name).map(|own| own.1).sum();
                let keys = shared_keys(program).filter(|&key| *total != own && program[key].name == *name);
                by_others.extend(keys.map(|key| (key, total - own)));
            }
        }
        let reservations = &mut self.agents[id].reservations;
        (reservations.by_others, reservations.counted_at) = (by_others, self.reservation_changes);
    }
}
