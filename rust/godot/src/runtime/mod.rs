//! The owner of all of Wits' state: core's [`World`], the engine's side of it, and the calls that wait for the main
//! thread.
//!
//! A script may call back into Wits from any signal, task or property. So no borrow may be held while one runs:
//! [`with_world`] is for work that runs no script, and [`drive`] with [`lend`] for work that must stop for one.
//!
//! Those three and every [`Slot`] are for the main thread, and panic on any other. Other threads read through [`view`]
//! and write through [`threads`]. Nodes keep their own properties until they enter the scene tree, so scenes can be
//! loaded and instantiated on any thread.

mod slot;
pub mod threads;
mod view;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};

use wits_core::decide::run::Access;
use wits_core::world::World;

pub use self::slot::Slot;
use self::threads::{MainThreadOnly, is_main_thread};
pub use self::view::View;

static RUNTIME: Runtime = Runtime {
    shared: LazyLock::new(Mutex::default),
    world_returned: Condvar::new(),
    deferred: Mutex::new(VecDeque::new()),
    main: LazyLock::new(|| MainThreadOnly::new(MainState::default())),
};

/// All of Wits' state in the process, divided by which threads may reach it.
struct Runtime {
    shared: LazyLock<Mutex<SharedState>>,
    world_returned: Condvar,
    /// Work that other threads have queued for the main thread, oldest first.
    deferred: Mutex<VecDeque<Box<dyn FnOnce() + Send>>>,
    main: LazyLock<MainThreadOnly<MainState>>,
}

/// What every thread reaches, under one lock.
#[derive(Default)]
struct SharedState {
    /// The world, or an empty placeholder while [`drive`] has it.
    world: Box<World>,
    /// How many calls of [`drive`] have taken `world` and not lent it back.
    times_taken: u32,
    /// How many threads are waiting in [`view`] for `times_taken` to reach 0.
    waiting: u32,
}

// SAFETY: a `World` is not `Send` because of its `Rc`s and the engine's objects in its tasks. Other threads reach it
// only as a `View`, under the lock, and a `View` neither clones nor drops an `Rc` nor calls a task.
unsafe impl Send for SharedState {}

/// What only the main thread reaches.
#[derive(Default)]
struct MainState {
    /// The value of each [`Slot`] that is in use.
    slots: RefCell<Vec<Option<Rc<dyn Any>>>>,
    #[allow(clippy::vec_box, reason = "`drive` swaps the boxes, not the large worlds in them")]
    placeholders: RefCell<Vec<Box<World>>>,
    /// Borrowed while this thread holds the lock, so that taking it twice is a panic and not a deadlock.
    lock_in_use: RefCell<()>,
    /// What [`before_next_script`] was given.
    postponed: RefCell<VecDeque<Box<dyn FnOnce()>>>,
    /// How many [`Busy`] guards there are.
    depth: Cell<u32>,
}

#[inline]
fn main_state() -> &'static MainState {
    threads::assert_main_thread();
    &RUNTIME.main
}

/// Locks `mutex`, ignoring poison: the engine reports a panic, and the game goes on.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
fn with_shared<R>(work: impl FnOnce(&mut SharedState) -> R) -> R {
    let _in_use = main_state().lock_in_use.borrow_mut();
    work(&mut lock(&RUNTIME.shared))
}

impl SharedState {
    fn note_return(&mut self) {
        self.times_taken -= 1;
        // Notifying costs a system call even when nobody waits.
        if self.waiting > 0 {
            RUNTIME.world_returned.notify_all();
        }
    }
}

/// Runs `work` on the world. It must run no script and emit no signal.
pub fn with_world<R>(work: impl FnOnce(&mut World) -> R) -> R {
    with_shared(|shared| work(&mut shared.world))
}

/// Runs `work` on the part of the world that any thread may use. It must run no script and emit no signal.
///
/// Another thread waits here while the main one thinks.
pub fn view<R>(work: impl FnOnce(&mut View) -> R) -> R {
    if is_main_thread() {
        return with_world(|world| work(&mut View::of(world)));
    }
    let mut shared = lock(&RUNTIME.shared);
    shared.waiting += 1;
    let returned = RUNTIME.world_returned.wait_while(shared, |shared| shared.times_taken > 0);
    shared = returned.unwrap_or_else(PoisonError::into_inner);
    shared.waiting -= 1;
    work(&mut View::of(&mut shared.world))
}

/// Takes the world out of the runtime and runs `work` on it. Use it for work that runs scripts, each inside [`lend`].
pub fn drive<R>(work: impl FnOnce(&mut World) -> R) -> R {
    /// Puts the world back, even after a panic.
    struct Taken(Option<Box<World>>);

    impl Drop for Taken {
        fn drop(&mut self) {
            let Some(world) = self.0.take() else { return };
            let placeholder = with_shared(|shared| {
                shared.note_return();
                std::mem::replace(&mut shared.world, world)
            });
            main_state().placeholders.borrow_mut().push(placeholder);
        }
    }

    let _busy = Busy::enter();
    let placeholder = main_state().placeholders.borrow_mut().pop().unwrap_or_default();
    let mut taken = Taken(None);
    let result = work(taken.0.insert(with_shared(|shared| {
        shared.times_taken += 1;
        std::mem::replace(&mut shared.world, placeholder)
    })));
    drop(taken);
    run_postponed();
    result
}

/// From within [`drive`]: runs `work`, which may run a script, as soon as the world is available again.
pub fn before_next_script(work: impl FnOnce() + 'static) {
    main_state().postponed.borrow_mut().push_back(Box::new(work));
}

#[inline]
fn run_postponed() {
    let next = || main_state().postponed.borrow_mut().pop_front();
    std::iter::from_fn(next).for_each(|work| work());
}

/// From within [`drive`]: makes the world available again while `script` runs.
pub fn lend<R>(access: &mut Access, script: impl FnOnce() -> R) -> R {
    /// Takes the world back, even after a panic.
    struct Lent<'a, 'b>(&'a mut Access<'b>);

    impl Drop for Lent<'_, '_> {
        fn drop(&mut self) {
            with_shared(|shared| {
                shared.times_taken += 1;
                shared.world.swap(self.0);
            });
        }
    }

    with_shared(|shared| {
        shared.note_return();
        shared.world.swap(access);
    });
    let _lent = Lent(access);
    run_postponed();
    script()
}

/// Whether no think is under way, and no signals are being emitted.
pub fn is_idle() -> bool {
    main_state().depth.get() == 0
}

/// Drops all state, since the engine's objects in it must go while the engine still runs.
pub fn shut_down() {
    let deferred = std::mem::take(&mut *lock(&RUNTIME.deferred));
    drop(deferred);
    drop(main_state().slots.take());
    drop(with_world(std::mem::take));
    drop(main_state().placeholders.take());
    // Dropping the world can put something into a slot again.
    drop(main_state().slots.take());
}

/// While one exists, the runtime is not [idle](is_idle).
pub struct Busy(());

impl Busy {
    pub fn enter() -> Self {
        main_state().depth.update(|depth| depth + 1);
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        main_state().depth.update(|depth| depth - 1);
    }
}
