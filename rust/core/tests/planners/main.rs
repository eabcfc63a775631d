//! Utility, GOAP, HTN and fuzzy rules, as a tree's author meets them.

mod counting;
mod crafting;
mod crowds;
mod fuzzy;
mod goap;
mod htn;
mod optimality;
mod stock;
mod together;
mod utility;

use serde_json::{Value as Json, json};
use wits_core::decide::run::Run;
use wits_core::testing::{Rig, program};

const FOR_EVER: u32 = 1_000_000;

/// A task of `kind` with these fields, whose one child is a probe of the same name that runs for `ticks`.
fn part(kind: &str, name: &str, ticks: u32, mut fields: Json) -> Json {
    let succeeds = fields.as_object_mut().unwrap().remove("succeeds").unwrap_or(json!(true));
    let check = fields.as_object_mut().unwrap().remove("check").unwrap_or(json!(""));
    (fields["kind"], fields["name"]) = (json!(kind), json!(name));
    fields["children"] =
        json!([{ "kind": "probe", "name": name, "ticks": ticks, "succeeds": succeeds, "condition": check }]);
    fields
}

fn action(name: &str, ticks: u32, fields: Json) -> Json {
    part("action", name, ticks, fields)
}

/// The probes that a log shows being entered.
fn entered(log: &str) -> String {
    log.split(' ').filter_map(|word| word.strip_prefix('+')).collect::<Vec<_>>().join(" ")
}

fn findings(blackboard: Json, root: Json) -> Vec<String> {
    program(blackboard, root).findings.into_iter().map(|finding| finding.message).collect()
}

#[track_caller]
fn assert_finds(blackboard: Json, root: Json, wanted: &str) {
    let found = findings(blackboard, root);
    assert!(found.len() == 1 && found[0].contains(wanted), "wanted one finding with {wanted:?}, got {found:#?}");
}

/// The scores of the latest reason.
fn scores(rig: &Rig) -> Vec<f64> {
    let trace = rig.world.brains.agents[rig.agent].trace.as_ref().unwrap();
    trace.reasons.back().unwrap().scores.iter().map(|score| score.1).collect()
}

fn run_of(rig: &mut Rig) -> &mut Run {
    &mut rig.world.brains.agents[rig.agent].run
}
