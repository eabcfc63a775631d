//! Tests of saved games, and their shared helpers.

mod edits;
mod keys;
mod loops;
mod random_edits;
mod scripts;
mod values;

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::*;
use crate::base::ids::{NodeId, SpaceId};
use crate::base::value::{Foreign, Value};
use crate::decide::matching::Evidence;
use crate::records::Save;
use crate::records::handles::Directory;
use crate::testing::Rig;

/// For an agent that knows of nothing.
struct Nameless;

impl Directory for Nameless {
    fn outlasts_the_run(&self) -> bool {
        true
    }

    fn node_name(&self, _node: NodeId) -> Option<String> {
        None
    }

    fn node_named(&self, _name: &str) -> Option<NodeId> {
        None
    }

    fn agent_name(&self, _agent: AgentId) -> Option<String> {
        None
    }

    fn agent_named(&self, _name: &str) -> Option<AgentId> {
        None
    }

    fn space_name(&self, _space: SpaceId) -> Option<String> {
        None
    }

    fn space_named(&self, _name: &str) -> Option<SpaceId> {
        None
    }

    fn word(&self, _number: u32) -> Rc<String> {
        Rc::default()
    }

    fn intern(&self, _word: &str) -> u32 {
        0
    }

    fn pack(&self, _value: &Foreign) -> Value {
        Value::Null
    }

    fn unpack(&self, _description: &Value) -> Value {
        Value::Null
    }

    fn lose(&self, _what: &str) {}
}

/// The rig's agent, written as text and read again.
fn save_of(rig: &mut Rig) -> Save {
    let save = capture(&mut rig.world, &mut rig.host, Scope::Brain, &[rig.agent]);
    text::read(&text::write(&save, Rc::new(Nameless)), Rc::new(Nameless)).unwrap()
}

fn load(rig: &mut Rig, mut save: Save) -> Result<Vec<Restart>, Refusal> {
    let fits = TreeMatches::new(std::mem::take(&mut save.trees), Evidence::Full)?;
    let loading = Loading::check(&rig.world, save, fits, Some(rig.agent))?;
    loading.apply_keys(&mut rig.world);
    Ok(loading.apply_rest(&mut rig.world, &mut rig.host).into_iter().map(|restart| restart.1).collect())
}
