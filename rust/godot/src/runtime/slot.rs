//! `Slot`: main-thread storage, owned by the runtime, for the engine's side of each system's state.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::main_state;

/// The key to one `T` that the runtime owns. The runtime makes it on first use, and drops it when Wits shuts down.
///
/// Declare it as a `static` in the module that knows `T`, so that the runtime need not import that module. It panics on
/// any thread but the main one, and when it is borrowed twice, as a `RefCell` does.
pub struct Slot<T> {
    index: LazyLock<usize>,
    value: PhantomData<fn() -> T>,
}

fn next_index() -> usize {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

impl<T: Default + 'static> Slot<T> {
    pub const fn new() -> Self {
        Self { index: LazyLock::new(next_index), value: PhantomData }
    }

    #[inline]
    fn cell(&self) -> Rc<RefCell<T>> {
        let (slots, index) = (&main_state().slots, *self.index);
        let known = slots.borrow().get(index).cloned().flatten();
        known.and_then(|cell| cell.downcast().ok()).unwrap_or_else(|| self.make())
    }

    #[cold]
    fn make(&self) -> Rc<RefCell<T>> {
        let cell = Rc::<RefCell<T>>::default();
        let mut slots = main_state().slots.borrow_mut();
        let length = slots.len().max(*self.index + 1);
        slots.resize(length, None);
        slots[*self.index] = Some(cell.clone());
        cell
    }

    pub fn with_borrow<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        read(&self.cell().borrow())
    }

    pub fn with_borrow_mut<R>(&self, write: impl FnOnce(&mut T) -> R) -> R {
        write(&mut self.cell().borrow_mut())
    }

    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.with_borrow(|value| *value)
    }

    pub fn set(&self, value: T) {
        self.replace(value);
    }

    pub fn take(&self) -> T {
        self.cell().take()
    }

    pub fn replace(&self, value: T) -> T {
        self.cell().replace(value)
    }
}
