//! What happens to a call that does not come from the main thread, as from a script in a process thread group.
//!
//! A read is answered at once, through [`super::view`]. A write is deferred: the scheduler makes it on the main thread,
//! ahead of that thread's other nodes. A call that needs an answer which only the main thread can work out is refused.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::obj::WithBaseField;
use godot::prelude::*;

use super::{RUNTIME, lock};
use crate::convert::{id_of, object_of};
use crate::report;

static HAS_DEFERRED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_MAIN: Cell<bool> = const { Cell::new(false) };
}

/// Makes the calling thread the main one, unless another already is.
pub fn claim_main_thread() {
    static IS_CLAIMED: AtomicBool = AtomicBool::new(false);
    if !IS_CLAIMED.swap(true, Ordering::Relaxed) {
        IS_MAIN.set(true);
    }
}

/// Whether this is the main thread. It is cheaper than gdext's check, which clones a reference-counted thread handle.
#[inline]
pub fn is_main_thread() -> bool {
    IS_MAIN.get()
}

#[inline]
pub(super) fn assert_main_thread() {
    assert!(is_main_thread(), "Wits: this works only on the main thread. Call it with call_deferred().");
}

/// Guards a main-thread-only `method` of `node`: on any other thread, reports an error and returns true.
pub fn refuses(node: &Node, method: &str) -> bool {
    !is_main_thread() && refuses_for(&report::node_name(node), method)
}

/// As [`refuses`], for a `subject` that is no node.
pub fn refuses_for(subject: &str, method: &str) -> bool {
    if !is_main_thread() {
        let cause = "was called on another thread, but it uses the rest of the scene, which only the main thread may";
        let fix = "Call it from a method that you start with call_deferred().";
        report::error(subject, format_args!("{method}() {cause}. {fix}"));
    }
    !is_main_thread()
}

/// Leaves `work` for the main thread.
///
/// The engine's `call_deferred` would not do. A thread that loads a resource runs its own deferred calls. And the main
/// thread runs them only after its nodes have processed, so a deferred order would override a newer one from a node.
pub fn defer(work: impl FnOnce() + Send + 'static) {
    let mut deferred = lock(&RUNTIME.deferred);
    deferred.push_back(Box::new(work));
    HAS_DEFERRED.store(true, Ordering::Release);
}

/// Whether any work waits for the main thread, or is being done. It takes no lock.
#[inline]
pub fn has_deferred() -> bool {
    HAS_DEFERRED.load(Ordering::Acquire)
}

/// Runs `work` now on the main thread, and defers it on any other.
pub fn run_or_defer(work: impl FnOnce() + Send + 'static) {
    if is_main_thread() { work() } else { defer(work) }
}

/// Has the main thread call the script method `method` of `object`, unless that is freed first.
pub fn defer_call<T: GodotClass>(object: &Gd<T>, method: &'static str, arguments: &[Variant]) {
    let (object, arguments) = (id_of(object), Arguments::copied_from(arguments));
    defer(move || {
        if let Some(mut object) = object_of::<Object>(object) {
            object.call(method, &arguments.into_variants());
        }
    });
}

/// Off the main thread, defers `work` on `node` and returns true. On the main thread, does nothing and returns false.
///
/// Use it only on a node that has entered the scene tree. Any other may still belong to a thread that loads it.
pub fn defers<T: WithBaseField>(node: &T, work: fn(&mut T)) -> bool {
    if !is_main_thread() {
        let node = id_of(&node.to_gd());
        defer(move || object_of::<T>(node).into_iter().for_each(|mut node| work(&mut node.bind_mut())));
    }
    !is_main_thread()
}

/// Does the work that was deferred before this call. May run scripts.
pub fn run_deferred() {
    assert_main_thread();
    let count = lock(&RUNTIME.deferred).len();
    std::iter::from_fn(|| lock(&RUNTIME.deferred).pop_front()).take(count).for_each(|work| work());
    let deferred = lock(&RUNTIME.deferred);
    HAS_DEFERRED.store(!deferred.is_empty(), Ordering::Release);
}

/// A callable that any thread may call, and that runs `work` on the main one: at once if it is called there.
pub fn main_thread_callable(name: &'static str, work: impl Fn(&[&Variant]) + 'static) -> Callable {
    let work = Arc::new(MainThreadOnly::new(work));
    crate::engine::sync_callable(name, move |arguments| {
        if is_main_thread() {
            return work(arguments);
        }
        let (work, arguments) = (work.clone(), Arguments::copied_from(arguments.iter().copied()));
        defer(move || work(&arguments.into_variants().iter().collect::<Vec<_>>()));
    })
}

/// A copy of `value` that the caller's later edits do not affect. Containers are copied deeply; objects stay shared.
pub fn copy_of(value: &Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call("duplicate", vslice![true]),
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => value.call("duplicate", &[]),
        _ => value.clone(),
    }
}

/// The arguments of a deferred call.
struct Arguments(Vec<Variant>);

// SAFETY: the containers are copies that no other thread has, and the engine counts all other references atomically.
// Its own `call_deferred` moves variants between threads in the same way.
unsafe impl Send for Arguments {}

impl Arguments {
    fn copied_from<'a>(arguments: impl IntoIterator<Item = &'a Variant>) -> Self {
        Self(arguments.into_iter().map(copy_of).collect())
    }

    /// An object that was freed meanwhile becomes null.
    fn into_variants(self) -> Vec<Variant> {
        let is_freed = |value: &Variant| value.get_type() == VariantType::OBJECT && !value.booleanize();
        self.0.into_iter().map(|value| if is_freed(&value) { Variant::nil() } else { value }).collect()
    }
}

/// A value that any thread may own, but that only the main thread makes, reads and drops.
///
/// A node or resource can be freed on any thread, so one that keeps an `Rc` from the world keeps it in this.
pub struct MainThreadOnly<T: 'static>(Option<T>);

// SAFETY: `new` and `deref` panic on any other thread, and `drop` hands the value to the main one.
unsafe impl<T> Send for MainThreadOnly<T> {}
// SAFETY: `deref` is the only access, and it panics on any thread but the main one.
unsafe impl<T> Sync for MainThreadOnly<T> {}

impl<T> MainThreadOnly<T> {
    pub fn new(value: T) -> Self {
        assert_main_thread();
        Self(Some(value))
    }
}

impl<T> Deref for MainThreadOnly<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        assert_main_thread();
        self.0.as_ref().expect("only `drop` takes the value")
    }
}

impl<T> Drop for MainThreadOnly<T> {
    fn drop(&mut self) {
        if !is_main_thread() {
            let moved = Self(self.0.take());
            defer(move || drop(moved));
        }
    }
}
