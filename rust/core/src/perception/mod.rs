//! Perception: the senses, and the memory that they feed. `kinds.rs` lists the senses, each of which is one file.
//!
//! An *observer* is one memory with the sensors that feed it: all those under a brain's body, or one that works alone.
//! Observers take turns within the budget. A turn runs each sense, ages the memory and chooses a target. Nothing else
//! reads a target's true position, so an agent knows only what it sensed.

mod deaths;
mod factions;
mod footsteps;
mod hearing;
mod heat;
mod index;
mod inform;
mod inspect;
mod kinds;
mod memory;
mod observers;
mod queries;
mod relations;
mod saved;
mod sight;
mod snapshot;
mod targets;
#[cfg(test)]
mod tests;
mod touch;
mod tuning;
mod turn;
mod zones;

use std::collections::{BTreeSet, VecDeque};

pub use factions::{Factions, Name, Names, Relation};
pub use footsteps::Gait;
use glam::{Affine3A, Vec3};
pub use hearing::Noise;
pub use memory::{Contact, Damage, Level, Stimulus};
pub use observers::SensorSetup;
pub use queries::{Ally, Knowledge, MemoryOwner};
use serde::{Deserialize, Serialize};
use slotmap::{SecondaryMap, SlotMap};
pub use targets::TargetSetup;
pub use tuning::{Overrides, Tuning};
pub use zones::{Effect, Shape, Zone};

use crate::base::geometry::Size;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::Physics;
use crate::base::round_robin::RoundRobin;
use crate::base::time::Time;

slotmap::new_key_type! {
    /// The id of a sensor, target, emitter or zone node. The [`Scene`] hands these out, and knows where each is.
    pub struct PartId;
    /// The id of an observer: one memory and the sensors that feed it.
    struct ObserverId;
}

/// Meters a second. Whatever seems to move faster was teleported.
const TELEPORT_SPEED: f32 = 60.0;

/// The engine as perception needs it: the transforms of sensor, target, emitter and zone nodes, and ray casts.
pub trait Scene {
    fn pose(&self, part: PartId) -> Affine3A;
    /// The pose of a sensor as it looks, which on a bone need not be that of its node.
    fn eyes(&self, sensor: PartId) -> Affine3A {
        self.pose(sensor)
    }
    fn position(&self, part: PartId) -> Vec3;
    /// The pose of the node that the part belongs to.
    fn parent_pose(&self, part: PartId) -> Affine3A;
    fn physics(&mut self) -> &mut dyn Physics;

    /// Of the collider of a target's body.
    fn size_of(&self, _body: NodeId) -> Size {
        Size::PERSON
    }

    /// The middle of the character that carries a sensor, if one does.
    fn carrier_of(&self, _sensor: PartId) -> Option<Vec3> {
        None
    }

    /// Whether no solid cell of a sensor's own grid is between two places.
    fn sees_on_grid(&self, _sensor: &SensorSetup, _from: Vec3, _to: Vec3) -> bool {
        true
    }
}

/// Why a brain should think now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    Seen,
    Lost,
    /// [`Senses::noise_of`] has something new.
    Noise,
    Damaged,
    /// Another target was chosen, or none.
    Target,
    /// The level of awareness of something changed.
    Level,
}

impl Reason {
    /// The event that a tree gets for it, if any.
    pub fn event(self) -> Option<&'static str> {
        match self {
            Self::Noise => Some("noise"),
            Self::Damaged => Some("damaged"),
            _ => None,
        }
    }
}

/// A signal that a sensor node emits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Seen(NodeId),
    Lost(NodeId),
    Heard { position: Vec3, source: NodeId },
    Noticed { thing: NodeId, interest: Name },
    LevelChanged { target: NodeId, level: Level },
    Forgot(NodeId),
}

/// The perception state of one 2D or 3D world: its clock, its observers' turns, its targets and its noises.
#[derive(Default)]
struct Space {
    now: Time,
    round_robin: RoundRobin<ObserverId>,
    targets: targets::Targets,
    board: hearing::BroadcastQueue,
    walkers: Vec<footsteps::Walker>,
    zones: zones::Zones,
    /// The brains that sense only when they are told to. Noises are kept for them.
    held: BTreeSet<AgentId>,
}

/// The perception system: every sensor, target and memory of the world.
#[derive(Default)]
pub struct Senses {
    pub names: Names,
    pub factions: Factions,
    /// 0 is day and 1 is night, wherever no zone says otherwise.
    pub darkness: f64,
    spaces: SecondaryMap<SpaceId, Space>,
    observers: SlotMap<ObserverId, observers::Observer>,
    sensors: SecondaryMap<PartId, observers::Sensor>,
    targets: SecondaryMap<PartId, targets::Target>,
    sides_revision: u64,
    brains: SecondaryMap<AgentId, observers::Brain>,
    brains_by_body: BTreeSet<(NodeId, AgentId)>,
    sensors_by_ancestor: BTreeSet<(NodeId, PartId)>,
    targets_by_node: BTreeSet<(NodeId, PartId)>,
    /// Each target under its node, and under the physics body around it. Either may have a brain.
    targets_by_body: BTreeSet<(NodeId, PartId)>,
    mortals: deaths::Mortals,
    /// The signals and wake-ups of the observer whose turn it is, until [`Senses::publish`] queues them for its sensors
    /// and brains.
    news: memory::News,
    signals: VecDeque<(NodeId, Signal)>,
    woken: VecDeque<(AgentId, Reason)>,
    scratch: kinds::Scratch,
}

impl Senses {
    /// The oldest signal that was not emitted yet, with its sensor's node.
    pub fn pop_signal(&mut self) -> Option<(NodeId, Signal)> {
        self.signals.pop_front()
    }

    /// The next brain that should think now. It may have been detached since.
    pub fn pop_woken(&mut self) -> Option<(AgentId, Reason)> {
        self.woken.pop_front()
    }

    /// Drops a space that nothing is in any more.
    pub fn close_space(&mut self, space: SpaceId) {
        self.spaces.remove(space);
    }

    fn open_space(&mut self, space: SpaceId) -> &mut Space {
        if !self.spaces.contains_key(space) {
            self.spaces.insert(space, Space::default());
        }
        &mut self.spaces[space]
    }
}

/// The keys that are paired with `node` in `set`.
fn filed_under<K: slotmap::Key>(set: &BTreeSet<(NodeId, K)>, node: NodeId) -> impl Iterator<Item = K> + '_ {
    let lowest = K::from(slotmap::KeyData::from_ffi(0));
    set.range((node, lowest)..).take_while(move |entry| entry.0 == node).map(|entry| entry.1)
}
