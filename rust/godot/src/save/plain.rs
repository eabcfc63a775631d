//! Converts between a `Save` and the dictionary that `save_state` returns and `load_state` takes.

use std::rc::Rc;

use godot::prelude::*;
use serde_json::Value as Json;
use wits_core::base::ids::AgentId;
use wits_core::decide::matching::Evidence;
use wits_core::records::Save;
use wits_core::save::text::{self, Text};
use wits_core::save::{FORMAT_VERSION, Refusal, TreeMatches, format1};

use super::names::Names;
use crate::runtime::with_world;
use crate::values::Entries;

const VERSION: &str = "wits_save";
const CHECKSUM: &str = "checksum";
const STATE: &str = "state";

pub fn write(save: &Save, names: &Rc<Names>) -> VarDictionary {
    let Text { checksum, json } = text::write(save, names.clone());
    vdict! { VERSION => FORMAT_VERSION, CHECKSUM => checksum.as_str(), STATE => json.as_str() }
}

/// Parses a save of any supported version into its records and its trees. `only` is the agent for one brain's save.
pub fn read(state: &AnyDictionary, only: Option<AgentId>, names: &Rc<Names>) -> Result<(Save, TreeMatches), Refusal> {
    let fields = Entries::from_godot(state.clone());
    let field = |name: &str| fields.get(name).ok_or(Refusal::NotState);
    let text = |name: &str| field(name)?.try_to::<String>().map_err(|_| Refusal::NotState);
    match field(VERSION)?.try_to_relaxed::<f64>().map_or(0, |version| version as u64) {
        0 => Err(Refusal::NotState),
        1 => {
            let json = to_json(&state.to_variant(), MOST_DEPTH, &mut { MOST_VALUES }).ok_or(Refusal::NotState)?;
            let old = format1::read(json, names.clone())?;
            with_world(|world| old.migrate(world, only))
        }
        2 => {
            let mut save = text::read(&Text { checksum: text(CHECKSUM)?, json: text(STATE)? }, names.clone())?;
            TreeMatches::new(std::mem::take(&mut save.trees), Evidence::Full).map(|fits| (save, fits))
        }
        later => Err(Refusal::TooNew(later)),
    }
}

/// Limits that no real save of format 1 reaches. A dictionary can contain itself, or the same array many times.
const MOST_DEPTH: u32 = 160;
const MOST_VALUES: u32 = 30_000_000;

/// Converts a save of format 1 to JSON. `None` if it exceeds the limits, or holds a value that format 1 never does.
fn to_json(variant: &Variant, depth_left: u32, values_left: &mut u32) -> Option<Json> {
    *values_left = values_left.checked_sub(1)?;
    let mut inner = |item: Variant| to_json(&item, depth_left.checked_sub(1)?, values_left);
    let text = |text: &Variant| {
        matches!(text.get_type(), VariantType::STRING | VariantType::STRING_NAME).then(|| text.to_string())
    };
    match variant.get_type() {
        VariantType::NIL => Some(Json::Null),
        VariantType::BOOL => Some(variant.to::<bool>().into()),
        VariantType::INT => Some(variant.to::<i64>().into()),
        // The engine's JSON reads every number as a float.
        VariantType::FLOAT => Some(variant.to::<f64>()).filter(|it| it.fract() == 0.0).map(|it| (it as i64).into()),
        VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().map(inner).collect(),
        VariantType::DICTIONARY => {
            variant.to::<AnyDictionary>().iter_shared().map(|(name, item)| Some((text(&name)?, inner(item)?))).collect()
        }
        _ => text(variant).map(Json::from),
    }
}
