//! The handles that the parts of Wits share.

slotmap::new_key_type! {
    /// One brain, for as long as its node lives.
    pub struct AgentId;
    /// One of the engine's worlds (a `World3D` or `World2D`). Agents in different spaces never interact.
    pub struct SpaceId;
}

/// An engine object, by its instance id. It may have been freed since.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

impl NodeId {
    pub const NONE: Self = Self(0);

    pub fn is_some(self) -> bool {
        self != Self::NONE
    }
}
