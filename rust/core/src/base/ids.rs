//! The handles that the parts of Wits share.

slotmap::new_key_type! {
    /// One brain, for as long as its node lives.
    pub struct AgentId;
    /// One of the engine's worlds. Things in different spaces never meet.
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
