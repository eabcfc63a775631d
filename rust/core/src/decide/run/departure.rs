//! An agent's state from just before it left the scene tree. A streamed level saves from `tree_exiting`, by when the
//! engine has removed its brains and their tasks have exited.

use super::brains::Agent;
use super::saved::set_keys;
use crate::base::value::Value;
use crate::records;

/// The save record that was taken before an agent's tasks were aborted by its leaving the scene tree.
pub(super) struct Departure {
    record: records::Agent,
    /// Its keys once its tasks had exited.
    keys_after: Vec<(String, Value)>,
}

impl Agent {
    /// Call this once its tasks have exited. The record is kept until it thinks, is changed or is loaded.
    pub fn remember_departure(&mut self, record: records::Agent) {
        self.departure = Some(Box::new(Departure { record, keys_after: self.keys() }));
    }

    pub fn forget_departure(&mut self) {
        self.departure = None;
    }

    pub fn has_departed(&self) -> bool {
        self.departure.is_some()
    }

    /// The record from before it left, with the keys that the game has set since, but not those that its exiting tasks
    /// set.
    pub fn as_departed(&self) -> Option<records::Agent> {
        let departure = self.departure.as_ref()?;
        let mut record = departure.record.clone();
        for key in self.keys().into_iter().filter(|key| !departure.keys_after.contains(key)) {
            record.mind.keys.0.retain(|old| old.0 != key.0);
            record.mind.keys.0.push(key);
        }
        Some(record)
    }

    fn keys(&self) -> Vec<(String, Value)> {
        let keys = self.program.iter().flat_map(|program| set_keys(self, program));
        keys.map(|(name, value)| (name.into(), value.clone())).collect()
    }
}
