//! A running task's connection to a signal.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use wits_core::base::time::Time;
use wits_core::decide::prelude::*;

use crate::runtime::{threads, with_world};
use crate::values;

/// Wakes the brain when the signal is emitted. Dropping it disconnects.
pub struct Listener {
    pub source: Gd<Object>,
    signal: StringName,
    callable: Callable,
    /// The first argument of the first emission.
    pub heard: Rc<RefCell<Option<Value>>>,
}

impl Listener {
    pub fn new(cx: &Cx, mut source: Gd<Object>, signal: StringName) -> Self {
        let heard = Rc::new(RefCell::new(None));
        let (note, agent, body) = (heard.clone(), cx.agent, cx.me().body);
        let callable = threads::main_thread_callable("wait_signal", move |arguments| {
            note.borrow_mut()
                .get_or_insert_with(|| arguments.first().map_or(Value::Null, |it| values::to_value_for(body, it)));
            with_world(|world| world.brains.wake_in(agent, Time::ZERO));
        });
        source.connect(&signal, &callable);
        Self { source, signal, callable, heard }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if self.source.is_instance_valid() && self.source.is_connected(&self.signal, &self.callable) {
            self.source.disconnect(&self.signal, &self.callable);
        }
    }
}
