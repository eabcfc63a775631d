use glam::Vec3;

use crate::decide::program::KeyId;
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::physics::Physics;
use crate::tactics::{Bare, Scenery};
use crate::world::World;

/// What a think needs from the engine. A method that is given the world may run a game's code.
pub trait Host {
    fn is_alive(&self, node: NodeId) -> bool;

    /// Where a node truly is. Tasks use [`super::Cx::locate`], which respects what the agent knows.
    fn position_of(&self, node: NodeId) -> Option<Vec3>;

    /// The colliders of a space. Tasks use [`super::Cx::cast`] and [`super::Cx::is_clear`], which charge the budget.
    fn physics(&mut self, space: SpaceId) -> &mut dyn Physics;

    /// What tactics needs to know of the level's nodes.
    fn scenery(&self) -> &'static dyn Scenery {
        &Bare
    }

    /// Shows an error about a brain. `message` gives the cause and the fix.
    fn report(&self, brain: NodeId, message: &str);

    /// Runs `script` while the game may call back into Wits.
    fn lend(&mut self, world: &mut World, script: &mut dyn FnMut());

    /// Copies the body's bound properties into their keys.
    fn pull_bindings(&mut self, world: &mut World, agent: AgentId);

    /// Copies a key that a task changed to the body, if it is bound.
    fn push_binding(&mut self, world: &mut World, agent: AgentId, key: KeyId);
}
