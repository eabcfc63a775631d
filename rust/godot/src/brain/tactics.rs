//! `AIBrain`'s tactics API: position queries, cover points and the influence map.

use glam::Vec3;
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::base::scenery::Scenery;
use wits_core::tactics::cover::{Cover, MOST_RADIUS};
use wits_core::tactics::report::Verdict;
use wits_core::tactics::{Stance, is_first_without_mesh};
use wits_core::tasks::query::Found;

use super::AIBrain;
use super::host::EngineHost;
use super::tree::WitsQuery;
use crate::convert::{id_of, object_of};
use crate::dimension::point_of;
use crate::runtime::{self, threads, view, with_world};
use crate::tactics::{EngineScenery, read_influence, vectors_of};
use crate::{events, motion, report};

#[godot_api(secondary)]
impl AIBrain {
    /// The best point of `query`, or `Vector3.INF` (`Vector2.INF` in 2D) when none passes its tests. It runs to its end
    /// now, outside the budget, and reserves nothing. The task `find_position` spreads the same work over frames.
    #[func(gd_self)]
    fn find_position(this: Gd<Self>, query: Option<Gd<WitsQuery>>) -> Variant {
        let vector = vectors_for(&this);
        let mut best = Vec3::INFINITY;
        run(&this, "find_position", query, 1, |found| best = found.position);
        vector(best)
    }

    /// The `count` best points of `query`, the best first, as `find_position` finds them. Each has a `position`, a
    /// `score`, and the `node` that it stands for, or `null`. A small `count` needs fewer rays.
    #[func(gd_self)]
    fn find_positions(this: Gd<Self>, query: Option<Gd<WitsQuery>>, count: i64) -> Array<VarDictionary> {
        if !report::accepts(this.upcast_ref(), "find_positions' count", count as f64, 1.0..=i64::MAX as f64) {
            return Array::new();
        }
        let vector = vectors_for(&this);
        let mut found = Vec::new();
        run(&this, "find_positions", query, usize::try_from(count).unwrap_or(usize::MAX), |it| found.push(it));
        found.iter().map(|it| point_entry(&vector(it.position), it.score, it.node)).collect()
    }

    /// The cover points within `radius` meters of the body, for drawing. Each has a `position`, the direction `facing`
    /// its obstacle, `high`, the `peeks` from which to look out, its `WitsCoverPoint` as `node`, and the body that has
    /// reserved it as `holder`. Those two may be `null`.
    #[func(gd_self)]
    fn get_cover_points(this: Gd<Self>, #[opt(default = 15.0)] radius: f64) -> Array<VarDictionary> {
        let is_valid = report::accepts(this.upcast_ref(), "get_cover_points' radius", radius, 0.0..=MOST_RADIUS.into());
        let Some(agent) = is_valid.then(|| agent_for_query(&this, "get_cover_points")).flatten() else {
            return Array::new();
        };
        let vector = vectors_for(&this);
        runtime::drive(|world| {
            let points = wits_core::tasks::tactics::cover_near(
                &mut world.access(),
                &mut EngineHost::default(),
                agent,
                radius as f32,
            );
            let space = world.brains.agents.get(agent).and_then(|agent| agent.space).unwrap_or_default();
            let entry = |cover: &Cover| {
                let holder = world
                    .systems
                    .tactics
                    .claims
                    .holder(space, cover.position)
                    .and_then(|it| world.brains.agents.get(it));
                vdict! {
                    "position" => &vector(cover.position),
                    "facing" => &vector(cover.facing).call("normalized", &[]),
                    "high" => cover.high,
                    "peeks" => &cover.peeks().map(&vector).collect::<VarArray>(),
                    "node" => &node_variant(cover.node),
                    "holder" => &node_variant(holder.map_or(NodeId::NONE, |holder| holder.body)),
                }
            };
            points.iter().map(entry).collect()
        })
    }

    /// What it is doing with its cover, as `cover_changed` names it.
    #[func]
    fn get_cover_stance(&self) -> StringName {
        self.agent.map_or(Stance::None, |agent| view(|world| world.stance(agent))).name().into()
    }

    /// A layer of the influence map at `position`: `&"threat"`, `&"allies"` or `&"searched"` as this agent's faction
    /// has them, or one of the game's own. A layer that nothing defines or stamps is 0 everywhere, and an error.
    #[func(gd_self)]
    fn get_influence(this: Gd<Self>, layer: StringName, position: Variant) -> f32 {
        if threads::refuses(this.upcast_ref(), "get_influence") {
            return 0.0;
        }
        let Some(point) = point_of(&position) else {
            complain(&this, format!("get_influence cannot take {position}. Give it a finite position."));
            return 0.0;
        };
        let Some(agent) = Self::agent(&this) else { return 0.0 };
        let (space, faction) =
            with_world(|world| (world.brains.agents[agent].space, world.systems.senses.faction_of(agent)));
        space.map_or(0.0, |space| read_influence(this.upcast_ref(), space, &layer.to_string(), faction, point))
    }

    /// The last query that ended while `record_reasons` was on, or an empty dictionary.
    ///
    /// It has the `time` on the brain's clock, the `path` of its task, the names of its `tests` in the order in which
    /// they ran, its `points`, and the index of the `best`, or -1. A point has a `position`, a `node`, its `score`, the
    /// `scores` that each test added (`NAN` if it added nothing because it did not run or dropped the point), and a
    /// `verdict`: `"passed"`, `"dropped"`, or `"outscored"` when it could not have won and so had no costly tests.
    #[func(gd_self)]
    fn get_last_query(this: Gd<Self>) -> VarDictionary {
        if threads::refuses(this.upcast_ref(), "get_last_query") {
            return VarDictionary::new();
        }
        let agent = this.bind().agent;
        let report = agent.and_then(|agent| with_world(|world| world.systems.tactics.report(agent).cloned()));
        let Some(report) = report else { return VarDictionary::new() };
        let vector = vectors_for(&this);
        let points = report.points.iter().enumerate().map(|(index, point)| {
            let mut entry = point_entry(&vector(point.position), point.score, point.node);
            let verdict = match point.verdict {
                Verdict::Passed => "passed",
                Verdict::Dropped(_) => "dropped",
                Verdict::Open => "outscored",
            };
            entry.set("verdict", verdict);
            entry.set("scores", &PackedFloat32Array::from(report.scores_of(index)));
            entry
        });
        vdict! {
            "time" => report.time.seconds(),
            "path" => &*report.path,
            "tests" => &report.tests.iter().map(|&name| GString::from(name)).collect::<PackedStringArray>(),
            "points" => &points.collect::<Array<VarDictionary>>(),
            "best" => report.best.map_or(-1, |best| best as i64),
        }
    }
}

/// Runs `query` to its end, and gives `visit` the `count` best points. A callback in the query may free the brain.
fn run(brain: &Gd<AIBrain>, method: &str, query: Option<Gd<WitsQuery>>, count: usize, visit: impl FnMut(Found)) {
    if threads::refuses(brain.upcast_ref(), method) {
        return;
    }
    if query.is_none() {
        complain(brain, format!("{method} cannot take null. Give it a WitsQuery."));
    }
    if let Some((query, agent)) = query.and_then(|query| Some((query, agent_for_query(brain, method)?))) {
        let tree = with_world(|world| world.brains.agents[agent].program().cloned());
        if let Some(query) = WitsQuery::compiled(&query, tree.as_ref()) {
            runtime::drive(|world| query.run(&mut world.access(), &mut EngineHost::default(), agent, count, visit));
        }
    }
    events::emit_signals_if_idle();
}

/// The brain's agent, with its position refreshed. Reports an error and returns `None` if a query cannot run here: off
/// the main thread, outside the scene tree, or while threaded physics allows no rays.
fn agent_for_query(brain: &Gd<AIBrain>, method: &str) -> Option<AgentId> {
    if threads::refuses(brain.upcast_ref(), method) {
        return None;
    }
    if !brain.is_inside_tree() {
        complain(brain, format!("{method} needs the brain in the scene tree. Add it first."));
    } else if !EngineScenery.can_cast() {
        complain(brain, format!("{method} casts rays, and physics has its own thread. Call it in _physics_process."));
    } else {
        return AIBrain::agent(brain).inspect(|&agent| {
            motion::refresh_place(agent);
            motion::catch_up();
            if with_world(|world| is_first_without_mesh(&mut world.tactics(), agent)) && expects_mesh(brain) {
                let cause = "has no navigation mesh to go by, so it finds nothing, or points that may be out of reach";
                let fix = "The engine builds its map some frames after a level starts or a bake ends. Call it later, \
                           or use the task find_position, which waits.";
                report::warning(report::node_name(brain.upcast_ref()), format_args!("{method} {cause}. {fix}"));
            }
        });
    }
    None
}

/// Whether the level has a navigation region. A game with none may use queries without a warning. The nodes are
/// searched because the navigation server hears of a region only in the next frame.
fn expects_mesh(brain: &Gd<AIBrain>) -> bool {
    let is_flat = brain.get_parent().is_some_and(|body| body.is_class("Node2D"));
    let class = if is_flat { "NavigationRegion2D" } else { "NavigationRegion3D" };
    brain.get_viewport().is_some_and(|level| !level.find_children_ex("*").type_(class).owned(false).done().is_empty())
}

/// Converts points to the body's vector type. It asks for the parent node directly, since a `bind` costs a system call.
fn vectors_for(brain: &Gd<AIBrain>) -> impl Fn(Vec3) -> Variant + use<> {
    vectors_of(brain.upcast_ref::<Node>().get_parent().as_ref().map_or(NodeId::NONE, id_of))
}

fn complain(brain: &Gd<AIBrain>, message: String) {
    report::error(report::node_name(brain.upcast_ref()), message);
}

fn node_variant(node: NodeId) -> Variant {
    object_of::<Node>(node).to_variant()
}

fn point_entry(position: &Variant, score: f32, node: NodeId) -> VarDictionary {
    vdict! { "position" => position, "score" => score, "node" => &node_variant(node) }
}
