//! Serializes node, agent and space handles. They are not valid in another process, so a save holds names in their
//! place. A snapshot holds them as they are.
//!
//! Serde passes no context down, so the [`Directory`] of names is thread-local while state is written or read.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use slotmap::{Key, KeyData};

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::base::value::{Foreign, Value};

/// Maps handles to the names that a save holds, and back. A freed object has no name, and an unknown name gives `None`.
pub trait Directory {
    /// False for state that stays in this process, whose handles need no names.
    fn outlasts_the_run(&self) -> bool;
    fn node_name(&self, node: NodeId) -> Option<String>;
    fn node_named(&self, name: &str) -> Option<NodeId>;
    fn agent_name(&self, agent: AgentId) -> Option<String>;
    fn agent_named(&self, name: &str) -> Option<AgentId>;
    fn space_name(&self, space: SpaceId) -> Option<String>;
    fn space_named(&self, name: &str) -> Option<SpaceId>;
    /// The text of an interned word, such as a faction's name, and the reverse.
    fn word(&self, number: u32) -> Rc<String>;
    fn intern(&self, word: &str) -> u32;
    /// Converts an engine value to core's values, and back.
    fn pack(&self, value: &Foreign) -> Value;
    fn unpack(&self, description: &Value) -> Value;
    /// Reports that a value cannot be saved and is written as null. `what` describes it.
    fn lose(&self, what: &str);
}

/// The directory in use, and how deep the value is that is being read.
struct Context {
    directory: Rc<dyn Directory>,
    depth: u32,
}

thread_local! {
    static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) };
}

/// Makes `directory` the one that handles are written and read with, while `work` runs.
pub fn using<R>(directory: Rc<dyn Directory>, work: impl FnOnce() -> R) -> R {
    let outer = CONTEXT.replace(Some(Context { directory, depth: 0 }));
    let result = work();
    CONTEXT.set(outer);
    result
}

pub(crate) fn directory() -> Rc<dyn Directory> {
    CONTEXT.with_borrow(|context| context.as_ref().expect("state is written and read in `using`").directory.clone())
}

/// Runs `read` one level deeper, unless that is past `most`.
pub(super) fn deeper<R>(most: u32, read: impl FnOnce() -> R) -> Option<R> {
    let step = |by: i32| {
        CONTEXT.with_borrow_mut(|context| {
            context.as_mut().map_or(0, |context| {
                context.depth = context.depth.saturating_add_signed(by);
                context.depth
            })
        })
    };
    let result = (step(1) <= most).then(read);
    step(-1);
    result
}

fn naming() -> Option<Rc<dyn Directory>> {
    CONTEXT.with_borrow(|context| Some(&context.as_ref()?.directory).filter(|it| it.outlasts_the_run()).cloned())
}

macro_rules! handles {
    ($($handle:ty: $name_of:ident, $named:ident, $to_bits:expr, $from_bits:expr;)*) => {$(
        impl Serialize for $handle {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                match naming() {
                    Some(directory) => directory.$name_of(*self).serialize(out),
                    None => out.serialize_u64($to_bits(*self)),
                }
            }
        }

        impl<'de> Deserialize<'de> for $handle {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let Some(directory) = naming() else { return u64::deserialize(input).map($from_bits) };
                Ok(Option::<String>::deserialize(input)?.and_then(|name| directory.$named(&name)).unwrap_or_default())
            }
        }
    )*};
}

handles! {
    NodeId: node_name, node_named, |node: NodeId| node.0, NodeId;
    AgentId: agent_name, agent_named, bits_of, key_of;
    SpaceId: space_name, space_named, bits_of, key_of;
}

fn bits_of(key: impl Key) -> u64 {
    key.data().as_ffi()
}

fn key_of<K: Key>(bits: u64) -> K {
    KeyData::from_ffi(bits).into()
}
