//! A GDScript call that is suspended in `await`, taken over so that Wits decides when it goes on.
//!
//! Such a call returns a `GDScriptFunctionState`, which the engine has connected to the awaited signal. A function that
//! awaits another is connected to that one's `completed`. Each time that a function goes on and awaits again, it gets
//! a new state, which only the caller of the connection gets to see. So Wits takes those connections, and calls them itself.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Tween;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::runtime::threads;

pub const COMPLETED: &str = "completed";

/// The state of a suspended function, if that is what a call has returned.
pub fn state_in(result: &Variant) -> Option<Gd<Object>> {
    let object = (result.get_type() == VariantType::OBJECT).then(|| result.try_to::<Gd<Object>>().ok())??;
    Some(object).filter(is_state)
}

fn is_state(object: &Gd<Object>) -> bool {
    object.is_class("GDScriptFunctionState")
}

/// One suspended function, and the connection that the engine had made for it.
struct Await {
    state: Gd<Object>,
    signal: Signal,
    resume: Callable,
}

impl Await {
    /// False once the function's object or script is gone. Resuming it then would log an error.
    fn is_alive(&self) -> bool {
        self.state.clone().call("is_valid", vslice![true]).booleanize()
    }
}

/// What a call came to.
pub enum Outcome {
    Returned(Variant),
    Awaits(Coroutine),
}

/// A suspended call, with the calls that it waits for.
#[derive(Default)]
pub struct Coroutine {
    /// The outermost first. The last waits for a signal, and each other for the one after it.
    awaits: Vec<Await>,
    listener: Option<Callable>,
    /// The arguments of the awaited signal, once it was emitted.
    heard: Rc<RefCell<Option<Vec<Variant>>>>,
}

impl Coroutine {
    /// Takes over a call that has just returned `result`.
    pub fn after(result: Variant) -> Outcome {
        Self::default().go_on(result)
    }

    /// The innermost function has come back with `result`. Goes on with those that were waiting for it.
    fn go_on(mut self, mut result: Variant) -> Outcome {
        loop {
            if let Some(state) = state_in(&result) {
                self.take_connections(state);
                return Outcome::Awaits(self);
            }
            match self.awaits.pop() {
                Some(outer) => result = outer.resume.call(&[result]),
                None => return Outcome::Returned(result),
            }
        }
    }

    fn take_connections(&mut self, state: Gd<Object>) {
        let Some(connection) = state.get_incoming_connections().front() else { return };
        let (signal, resume): (Signal, Callable) = (connection.at("signal").to(), connection.at("callable").to());
        signal.disconnect(&resume);
        let inner = signal.object().filter(is_state);
        self.awaits.push(Await { state, signal, resume });
        inner.into_iter().for_each(|inner| self.take_connections(inner));
    }

    /// Connects to the awaited signal. `on_heard` is called on the main thread, and may resume.
    pub fn listen(&mut self, on_heard: impl Fn() + 'static) {
        let Some(innermost) = self.awaits.last() else { return };
        let heard = Rc::downgrade(&self.heard);
        let listener = threads::main_thread_callable("await", move |arguments| {
            let Some(heard) = heard.upgrade() else { return };
            heard.replace(Some(arguments.iter().copied().cloned().collect()));
            on_heard();
        });
        innermost.signal.connect_flags(&listener, ConnectFlags::ONE_SHOT);
        self.listener = Some(listener);
    }

    pub fn has_heard(&self) -> bool {
        self.heard.borrow().is_some()
    }

    /// Whether it can never go on: what it awaits was freed, or is a tween that was killed.
    pub fn is_hopeless(&self) -> bool {
        let is_killed = |source: Gd<Object>| source.try_cast::<Tween>().is_ok_and(|tween| !tween.is_valid());
        let is_silent = |it: &Await| !self.has_heard() && it.signal.object().is_none_or(is_killed);
        self.awaits.last().is_none_or(is_silent) || !self.awaits.iter().all(Await::is_alive)
    }

    /// Runs the functions until one awaits again, or the outermost returns. Call it once it [has heard](Self::has_heard).
    pub fn resume(mut self) -> Outcome {
        let arguments = self.heard.take().unwrap_or_default();
        self.listener = None;
        let result = self.awaits.pop().map(|innermost| innermost.resume.call(&arguments));
        self.go_on(result.unwrap_or_default())
    }

    /// Gives the functions that are still alive back to the engine. End the others first, by freeing their script's
    /// instance, which is the only way to release their local variables.
    pub fn give_back(mut self) {
        let heard = self.heard.take();
        if let Some((listener, signal)) = self.listener.as_ref().zip(self.awaits.last().map(|it| &it.signal))
            && signal.object().is_some()
            && signal.is_connected(listener)
        {
            signal.disconnect(listener);
        }
        let due = heard.and_then(|arguments| Some((self.awaits.pop()?, arguments)));
        for waiting in self.awaits.iter().filter(|it| it.is_alive() && it.signal.object().is_some()) {
            waiting.signal.connect_flags(&waiting.resume, ConnectFlags::ONE_SHOT);
        }
        if let Some((innermost, arguments)) = due.filter(|due| due.0.is_alive()) {
            innermost.resume.call(&arguments);
        }
    }
}
