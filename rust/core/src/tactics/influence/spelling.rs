//! Warns of misspelt layer names, which would otherwise read as 0 like a layer that is not stamped yet.

use std::collections::BTreeSet;

use super::BuiltInLayer;
use crate::base::ids::SpaceId;
use crate::decide::TaskDef;
use crate::decide::finding::suggest;
use crate::tactics::{Context, agents_in};

/// The task kind that stamps layers.
pub const STAMPING_KIND: &str = "stamp_influence";

/// Tracks the layer names that are read, to warn once of each that nothing defines or stamps.
#[derive(Default)]
pub(super) struct Spelling {
    /// The names that need no warning: this level's layers, and names that were already checked.
    settled: BTreeSet<String>,
    /// The first unknown name in the last read.
    doubted: Option<String>,
}

impl Spelling {
    pub fn accept(&mut self, name: &str) {
        if !self.settled.contains(name) {
            self.settled.insert(name.into());
        }
    }

    pub fn start_reading(&mut self) {
        self.doubted = None;
    }

    pub fn doubt(&mut self, name: &str) {
        if self.doubted.is_none() && !self.settled.contains(name) {
            self.doubted = Some(name.into());
        }
    }
}

/// A warning, once for each name, if the last read asked for a layer that nothing defines or stamps.
pub fn misspelling(context: &mut Context, space: SpaceId) -> Option<String> {
    let spelling = &mut context.tactics.sites.get_mut(space)?.influence.spelling;
    let name = spelling.doubted.take()?;
    spelling.accept(&name);
    let programs = agents_in(context.brains, space).filter_map(|agent| context.brains.agents[agent].program());
    let stamped = programs.flat_map(|program| &program.tasks).filter_map(|task| layer_stamped_by(&task.def));
    let defined = context.tactics.sites[space].influence.named.keys().map(String::as_str);
    let known: BTreeSet<&str> = stamped.chain(defined).chain(BuiltInLayer::ALL.map(|kept| kept.0)).collect();
    (!known.contains(&*name)).then(|| {
        let (fix, later) =
            (suggest(&name, known), "For one that is stamped later, add a WitsInfluenceLayer of that name.");
        format!("there is no influence layer `{name}`, so it reads as 0. {fix} {later}")
    })
}

fn layer_stamped_by(task: &TaskDef) -> Option<&str> {
    task.params.get("layer").filter(|_| task.kind == STAMPING_KIND)?.as_text()
}
