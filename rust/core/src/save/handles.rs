//! Handles mean nothing to another process, so a save holds names in their place. A snapshot holds them as they are.
//!
//! Serde passes no context down, so the directory of names is the thread's for as long as a format works.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use slotmap::{Key, KeyData};

use crate::decide::value::{Foreign, Value};
use crate::ids::{AgentId, NodeId, SpaceId};
use crate::motion::Owner;
use crate::sense::Name;

/// What things are called. A thing that is gone has no name, and a name that nothing has gives `None`.
pub trait Directory {
    fn node_name(&self, node: NodeId) -> Option<String>;
    fn node_named(&self, name: &str) -> Option<NodeId>;
    fn agent_name(&self, agent: AgentId) -> Option<String>;
    fn agent_named(&self, name: &str) -> Option<AgentId>;
    fn space_name(&self, space: SpaceId) -> Option<String>;
    fn space_named(&self, name: &str) -> Option<SpaceId>;
    fn word(&self, name: Name) -> Rc<String>;
    fn intern(&self, word: &str) -> Name;
    /// One of the engine's values as text.
    fn pack(&self, value: &Foreign) -> String;
    fn unpack(&self, text: &str) -> Value;
}

thread_local! {
    static DIRECTORY: RefCell<Option<Rc<dyn Directory>>> = const { RefCell::new(None) };
}

pub(super) fn using<R>(directory: Rc<dyn Directory>, work: impl FnOnce() -> R) -> R {
    let outer = DIRECTORY.replace(Some(directory));
    let result = work();
    DIRECTORY.set(outer);
    result
}

pub(super) fn directory<E>(error: fn(&'static str) -> E) -> Result<Rc<dyn Directory>, E> {
    DIRECTORY.with_borrow(Clone::clone).ok_or_else(|| error("a handle needs a directory of names"))
}

macro_rules! handles {
    ($($handle:ty: $name_of:ident, $named:ident, $to_bits:expr, $from_bits:expr;)*) => {$(
        impl Serialize for $handle {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                match out.is_human_readable() {
                    true => directory(<S::Error as ser::Error>::custom)?.$name_of(*self).serialize(out),
                    false => out.serialize_u64($to_bits(*self)),
                }
            }
        }

        impl<'de> Deserialize<'de> for $handle {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                if !input.is_human_readable() {
                    return u64::deserialize(input).map($from_bits);
                }
                let directory = directory(<D::Error as de::Error>::custom)?;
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

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        directory(<S::Error as ser::Error>::custom)?.word(*self).serialize(out)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(directory(<D::Error as de::Error>::custom)?.intern(&String::deserialize(input)?))
    }
}

impl Serialize for Owner {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Owner {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        u32::deserialize(input).map(Self)
    }
}
