//! Who holds the [`World`], and when a game's code may run.
//!
//! A script may call back into Wits from any signal, task or property. So no borrow may be held while one runs:
//! [`with_world`] is for work that runs no script, and [`drive`] with [`lend`] for work that must stop for one.
//!
//! The world belongs to the main thread. Nodes keep their properties themselves and come here only from within the
//! scene tree, so scenes can be loaded and instantiated on any thread.

use std::cell::{Cell, RefCell};

use wits_core::world::World;

use crate::{brain, motion, sense};

/// Handlers that answer each signal with another would never let a frame end. The rest waits for the next.
const MOST_SIGNALS_AT_ONCE: usize = 200_000;

thread_local! {
    /// The world, or a stand-in while [`drive`] has it.
    static WORLD: RefCell<Box<World>> = RefCell::default();
    #[allow(clippy::vec_box, reason = "`drive` swaps the boxes, not the large worlds in them")]
    static SPARES: RefCell<Vec<Box<World>>> = const { RefCell::new(Vec::new()) };
    /// How many calls of [`drive`] and [`emit_signals`] are under way.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Runs `work` on the world. It must run no script and emit no signal.
pub fn with_world<R>(work: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(|world| work(world))
}

/// Runs `work` on the world, which it may [`lend`] to scripts.
pub fn drive<R>(work: impl FnOnce(&mut World) -> R) -> R {
    /// Puts the world back, even after a panic.
    struct Taken(Option<Box<World>>);

    impl Drop for Taken {
        fn drop(&mut self) {
            let stand_in = self.0.take().map(|world| WORLD.replace(world));
            SPARES.with_borrow_mut(|spares| spares.extend(stand_in));
        }
    }

    let _nested = Nested::enter();
    let stand_in = SPARES.with_borrow_mut(Vec::pop).unwrap_or_default();
    let mut taken = Taken(None);
    work(taken.0.insert(WORLD.replace(stand_in)))
}

/// From within [`drive`]: makes the world available again while `script` runs.
pub fn lend<R>(world: &mut World, script: impl FnOnce() -> R) -> R {
    /// Takes the world back, even after a panic.
    struct Lent<'a>(&'a mut World);

    impl Drop for Lent<'_> {
        fn drop(&mut self) {
            with_world(|home| std::mem::swap(home, self.0));
        }
    }

    with_world(|home| std::mem::swap(home, world));
    let _lent = Lent(world);
    script()
}

/// Emits every queued signal. The caller must hold no `bind` on any node.
pub fn emit_signals() {
    let _nested = Nested::enter();
    for _ in 0..MOST_SIGNALS_AT_ONCE {
        if !(sense::emit_next() || brain::emit_next() || motion::emit_next()) {
            break;
        }
    }
}

/// For methods that games call: emits what they queued, unless a frame or a think further up will.
pub fn emit_signals_if_idle() {
    if DEPTH.get() == 0 {
        emit_signals();
    }
}

pub fn shut_down() {
    WORLD.take();
    SPARES.take();
}

struct Nested;

impl Nested {
    fn enter() -> Self {
        DEPTH.set(DEPTH.get() + 1);
        Self
    }
}

impl Drop for Nested {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
    }
}
