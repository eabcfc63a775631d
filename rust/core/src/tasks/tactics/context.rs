//! Builds the inputs of tactical queries from a think's context: subjects, line-of-sight rays and the navmesh.

use std::rc::Rc;

use glam::Vec3;

use crate::base::ids::{AgentId, NodeId, SpaceId};
use crate::decide::Program;
use crate::decide::prelude::*;
use crate::decide::run::{self, Access, Host};
use crate::locomotion::is_place;
use crate::perception::Knowledge;
use crate::tactics::columns::{Column, Sweep};
use crate::tactics::cover::Cover;
use crate::tactics::field::{CHEST_TO_EYES, Field, Ground, STANDING, Sight, Subject, stature_of};
use crate::tactics::slice::Slice;
use crate::tactics::{heading, influence, terrain};
use crate::tasks::tactics_of;

impl Subject {
    pub fn of(cx: &mut Cx, place: &Option<Expression>) -> Option<Self> {
        let place = place.as_ref()?.value(cx);
        Self::at(cx, &place)
    }

    pub fn at(cx: &Cx, place: &Value) -> Option<Self> {
        let node = if let Value::Node(node) = *place { node } else { NodeId::NONE };
        if node.is_some() && node == cx.me().body {
            return Self::me(cx);
        }
        let senses = &cx.game.systems().senses;
        let (origin, eyes, facing, visible) = match senses.knowledge(cx.agent, node) {
            Knowledge::Known(it) => {
                (it.origin, it.position + Vec3::Y * CHEST_TO_EYES, senses.facing_of(cx.agent, node), it.visible)
            }
            _ => cx.locate(place).map(|at| (at, at + Vec3::Y * STANDING, cx.host.scenery().forward(node), true))?,
        };
        let facing = facing.and_then(|facing| facing.with_y(0.0).try_normalize());
        let facing = facing.unwrap_or_else(|| Self::me(cx).map_or(Vec3::NEG_Z, |me| heading(origin, me.origin)));
        is_place(origin).then_some(Self { node, origin, eyes, facing, visible })
    }

    pub fn me(cx: &Cx) -> Option<Self> {
        let (node, pose) = (cx.me().body, cx.game.systems().motion.pose(cx.agent));
        let origin = pose.map(|pose| pose.position).or_else(|| cx.host.position_of(node))?;
        let eyes = cx
            .game
            .systems()
            .senses
            .eyes_of(cx.agent)
            .map_or(origin + Vec3::Y * STANDING, |eyes| origin.with_y(eyes.y));
        let facing = pose.map(|pose| pose.forward).or_else(|| cx.host.scenery().forward(node)).unwrap_or(Vec3::NEG_Z);
        Some(Self { node, origin, eyes, facing, visible: true })
    }

    pub fn target(cx: &Cx) -> Option<Self> {
        Self::at(cx, &Value::Node(cx.game.systems().senses.target_of(cx.agent)?.node))
    }
}

impl<'a> Sight<'a> {
    pub fn of(cx: &'a mut Cx) -> Self {
        let (space, body, mask, stature) = Self::settings(cx);
        Self { host: cx.host, budget: cx.budget, space, mask, body, stature }
    }

    fn settings(cx: &Cx) -> (SpaceId, NodeId, u32, f32) {
        let (senses, size) = (&cx.game.systems().senses, cx.game.systems().motion.size(cx.agent));
        (space_of(cx), cx.me().body, senses.occlusion_mask_of(cx.agent).unwrap_or(1), stature_of(size.height))
    }
}

impl<'a> Field<'a> {
    /// `None` for an agent with no mesh.
    pub fn of(cx: &'a mut Cx) -> Option<Self> {
        let (space, body, mask, stature) = Sight::settings(cx);
        let systems = cx.game.systems_mut();
        let (ground, here) = Ground::under(&systems.motion, cx.agent)?;
        let sight = Sight { host: cx.host, budget: cx.budget, space, mask, body, stature };
        let radius = systems.motion.radius(cx.agent)?;
        Some(Self { ground, here, radius, sight, tactics: &mut systems.tactics })
    }
}

pub(crate) fn space_of(cx: &Cx) -> SpaceId {
    cx.me().space.unwrap_or_default()
}

/// The static ground below `point`, ignoring the node `through`. `None` if there is none within 100 m, and in 2D.
pub fn ground_under(cx: &mut Cx, point: Vec3, through: NodeId) -> Option<Vec3> {
    const DEEPEST: f32 = 100.0;
    Sight::of(cx).cast(point, point - Vec3::Y * DEEPEST, through).map(|hit| hit.position)
}

/// Cover as it is used against a threat.
pub(crate) fn against(cx: &Cx, cover: Cover, threat: &Subject) -> Cover {
    let ground = Ground::under(&cx.game.systems().motion, cx.agent).filter(|_| cover.is_terrain());
    ground.map_or(cover, |(ground, _)| terrain::against(ground, cover, threat.origin))
}

/// The first of `peeks` that nobody else has claimed, and from which the threat is in sight.
pub(crate) fn peek_at(cx: &mut Cx, mut peeks: impl Iterator<Item = Vec3>, threat: &Subject) -> Option<Vec3> {
    peeks.find(|&peek| {
        !cx.game.systems().tactics.claims.is_taken(space_of(cx), cx.agent, peek)
            && Sight::of(cx).has_shot_from(peek, threat)
    })
}

/// A layer of the influence map, for an agent's tree or query. A name that no layer has is reported.
pub(crate) fn influence_at(cx: &mut Cx, name: &str, point: Vec3) -> f32 {
    let (space, faction) = (space_of(cx), cx.game.systems().senses.faction_of(cx.agent));
    let value = influence::read(&mut tactics_of(cx.brains, cx.budget, cx.game), space, name, faction, point);
    if let Some(problem) = influence::misspelling(&mut tactics_of(cx.brains, cx.budget, cx.game), space) {
        cx.host.report(cx.me().brain, &format!("{}: {problem}", cx.program.label));
    }
    value
}

/// Every cover point at an obstacle near an agent, for drawing. What is not yet known is generated now, whatever the budget.
pub fn cover_near(access: &mut Access, host: &mut dyn Host, agent: AgentId, radius: f32) -> Vec<Cover> {
    let mut points = Vec::new();
    run::with_context(access, host, agent, &Program::default(), |cx| {
        let centre = Subject::me(cx)?.origin;
        let is_inside =
            |point: &&Cover| !point.is_terrain() && point.position.distance_squared(centre) <= radius.powi(2);
        let take = |column: &Rc<Column>| points.extend(column.covers.iter().filter(is_inside));
        Some(Sweep::new(centre, radius).advance(&mut Field::of(cx)?, &mut Slice::whole(), take))
    });
    points
}
