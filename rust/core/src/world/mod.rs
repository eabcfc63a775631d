//! All of Wits' state in one place, and the operations that span several systems: the frame, and an agent's lifecycle.

mod agents;
mod carrying;
mod frame;

pub use self::frame::Engine;
use crate::base::budget::Budget;
use crate::base::ids::SpaceId;
use crate::decide::run::{Access, Brains, Signal};
use crate::recorder::{SceneInfo, Sources};
use crate::tasks::{Systems, combat_of, tactics_of};
use crate::{combat, tactics};

/// Every agent, sensor and target of every space. An empty one allocates next to nothing.
#[derive(Default)]
pub struct World {
    pub brains: Brains,
    pub budget: Budget,
    /// Boxed, since it changes hands twice for each call of a script.
    pub systems: Box<Systems>,
}

impl World {
    /// Borrows the world in the form that the interpreter takes.
    #[inline]
    pub fn access(&mut self) -> Access<'_> {
        Access { brains: &mut self.brains, budget: &mut self.budget, game: &mut self.systems }
    }

    /// Swaps all state with that which `access` borrows, so that a script can be given a whole `World` during a think.
    #[inline]
    pub fn swap(&mut self, access: &mut Access) {
        std::mem::swap(&mut self.brains, access.brains);
        std::mem::swap(&mut self.budget, access.budget);
        std::mem::swap(&mut self.systems, access.game.boxed_systems());
    }

    pub fn combat(&mut self) -> combat::Context<'_> {
        combat_of(&mut self.brains, &mut self.systems)
    }

    pub fn combat_view(&self) -> combat::View<'_> {
        let Systems { combat, senses, motion, .. } = &*self.systems;
        combat::View { combat, brains: &self.brains, senses, motion }
    }

    pub fn tactics(&mut self) -> tactics::Context<'_> {
        tactics_of(&self.brains, &mut self.budget, &mut self.systems)
    }

    /// Notes what has changed in `space`, if there is a recorder.
    pub fn record(&mut self, space: SpaceId, scene: &dyn SceneInfo) {
        let Systems { recorder, senses, motion, tactics, .. } = &mut *self.systems;
        let sources = Sources { brains: &self.brains, senses, motion, tactics };
        recorder.iter_mut().for_each(|recorder| recorder.sample(sources, space, scene));
    }

    /// Takes the brains' oldest signal, and shows it to the recorder.
    pub fn pop_signal(&mut self) -> Option<Signal> {
        let signal = self.brains.signals.pop_front()?;
        self.systems.recorder.iter_mut().for_each(|recorder| recorder.hear(&signal));
        Some(signal)
    }

    /// Drops what the systems hold of a space that the engine no longer has.
    pub fn close_space(&mut self, space: SpaceId) {
        self.brains.close_space(space);
        self.systems.senses.close_space(space);
        self.systems.tactics.close_space(space);
        self.systems.detail.close_space(space);
        self.systems.spaces.remove(space);
    }
}
