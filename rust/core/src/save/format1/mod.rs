//! Reads the saves of Wits 1.0, and migrates them to the current records. The format is frozen, so this code must not
//! change with the running state's types.
//!
//! Format 1 is a tree of JSON in which a float or a big integer is a string such as `"#0.1"`, and awkward text is `"#x"`
//! and its bytes in hex.

mod layout;
mod schema;
mod systems;
mod tasks;

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value as Json;

use self::schema::Game;
use super::{Refusal, TreeMatches, damaged};
use crate::base::checksum_v1;
use crate::base::ids::AgentId;
use crate::decide::matching::Evidence;
use crate::records::handles::{self, Directory};
use crate::records::{Save, TaskOutline, Tree};
use crate::world::World;

/// A save that was decoded, and has yet to be migrated.
pub struct OldSave(Game);

/// Numbers in `save` must be integers, as 1.0 wrote them.
pub fn read(mut save: Json, directory: Rc<dyn Directory>) -> Result<OldSave, Refusal> {
    save.sort_all_objects();
    let sum = checksum_v1(&serde_json::to_vec(&save["state"]).expect("JSON can be written"));
    if save["checksum"] != format!("{sum:016x}") {
        return Err(damaged("its checksum is wrong"));
    }
    unescape(&mut save["state"]).ok_or_else(|| damaged("a number cannot be read"))?;
    handles::using(directory, || Game::deserialize(&save["state"])).map(OldSave).map_err(damaged)
}

fn unescape(json: &mut Json) -> Option<()> {
    match json {
        Json::Array(items) => items.iter_mut().try_for_each(unescape),
        Json::Object(fields) => fields.values_mut().try_for_each(unescape),
        Json::String(text) => {
            if let Some(hex) = text.strip_prefix("#x") {
                let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
                *json = String::from_utf8(bytes.collect::<Option<_>>()?).ok()?.into();
            } else if let Some(digits) = text.strip_prefix('#') {
                let not_finite = || digits.parse::<f64>().ok().map(|_| digits.into());
                *json = digits.parse().ok().map(Json::Number).or_else(not_finite)?;
            }
            Some(())
        }
        _ => Some(()),
    }
}

impl OldSave {
    /// Converts it to the current records. Format 1 does not name a task's state, so names come from the agents'
    /// present trees. `only` is the agent that gets a single brain's save.
    pub fn migrate(self, world: &World, only: Option<AgentId>) -> Result<(Save, TreeMatches), Refusal> {
        let Game { core, directors } = self.0;
        let mut fits = TreeMatches::new(core.trees.iter().map(outline).collect(), Evidence::KindsAndNames)?;
        let mut save =
            Save { world: core.world.as_ref().map(|shared| systems::world(shared, &directors)), ..Save::default() };
        for entry in &core.agents {
            let found = core.trees.iter().zip(0..).find(|tree| tree.0.fingerprint == entry.tree);
            let (layout, number) = found.ok_or_else(|| damaged("a tree's description is missing"))?;
            let mut agent = systems::agent(entry, core.world.as_ref());
            agent.tree = (!layout.tasks.is_empty()).then_some(number);
            if let Some(present) = world.brains.agents.get(only.unwrap_or(entry.id)) {
                let (program, fit) = (present.program(), &fits.get(agent.tree, present.program()).fit);
                tasks::migrate(&entry.run, layout, fit, program.map(Rc::as_ref), &mut agent.mind)?;
            }
            save.agents.push(agent);
        }
        Ok((save, fits))
    }
}

fn outline(layout: &schema::Layout) -> Tree {
    let task = |task: &schema::Shape| {
        let name = if task.label == task.kind { String::new() } else { task.label.clone() };
        TaskOutline { parent: task.parent, kind: task.kind.clone(), name, ..Default::default() }
    };
    let tasks = layout.tasks.iter().map(task).collect();
    Tree { label: layout.label.clone(), keys: layout.keys.clone(), tasks, ..Default::default() }
}
