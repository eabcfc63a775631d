//! The interpreter's interface to the engine.

use glam::Vec3;

use super::game::Access;
use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::physics::Physics;
use crate::base::scenery::{EmptyScenery, Scenery};
use crate::base::value::Value;
use crate::decide::expr::Property;
use crate::decide::program::KeyId;

/// What a think needs from the engine. A method that is given an [`Access`] may run a game's code.
pub trait Host {
    fn is_alive(&self, node: NodeId) -> bool;

    /// Where a node truly is. Tasks use [`super::Cx::locate`], which respects what the agent knows.
    fn position_of(&self, node: NodeId) -> Option<Vec3>;

    /// The colliders of a space. Tasks use [`super::Cx::cast`] and [`super::Cx::is_clear`], which charge the budget.
    fn physics(&mut self, space: SpaceId) -> &mut dyn Physics;

    /// What tactics needs to know of the level's nodes.
    fn scenery(&self) -> &'static dyn Scenery {
        &EmptyScenery
    }

    /// Shows an error about a brain. `message` gives the cause and the fix.
    fn report(&self, brain: NodeId, message: &str);

    fn warn(&self, _brain: NodeId, _message: &str) {}

    /// Runs `script` while the game may call back into Wits.
    fn lend(&mut self, access: &mut Access, script: &mut dyn FnMut());

    /// Reads a property of `owner`, a node or a resource, in the units of the agent's `body`. `None` if it has no such one.
    fn read_property(&mut self, _access: &mut Access, _body: NodeId, _owner: &Value, _: &Property) -> Option<Value> {
        None
    }

    /// Copies the body's bound properties into their keys.
    fn pull_bindings(&mut self, access: &mut Access, agent: AgentId);

    /// Copies a key that a task changed to the body, if it is bound.
    fn push_binding(&mut self, access: &mut Access, agent: AgentId, key: KeyId);

    /// Whether anything is connected to a signal of `node`.
    fn is_awaited(&self, _node: NodeId, _signal: &'static str) -> bool {
        false
    }
}
