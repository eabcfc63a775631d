//! A map's level as platformers have it, and what tasks may ask of it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::map::Map;
use super::mover::Mover;
use super::{Kind, Motion};
use crate::base::ids::AgentId;
use crate::base::random::Random;
use crate::navigation::ledges::{Graph, Platformer, RouteSearch, SideView, Spot};
use crate::navigation::navmesh::BodyShape;

/// A body with no collider has its origin at its feet, and is twice this many meters wide and high.
const UNMEASURED: f32 = 0.25;
/// There are graphs for at most this many kinds of body that no agent has.
const MOST_UNUSED: usize = 8;

#[derive(Default)]
pub struct Ledges {
    pub level: SideView,
    pub(super) graphs: Vec<Graph>,
    pub(super) search: RouteSearch,
}

impl Ledges {
    /// The graph for a body, up to date.
    #[inline]
    pub(super) fn prepare(&mut self, body: &Platformer) -> (&mut Graph, &SideView, &mut RouteSearch) {
        let index = self.graphs.iter().position(|graph| graph.body == *body).unwrap_or_else(|| {
            self.graphs.push(Graph::new(*body));
            self.graphs.len() - 1
        });
        self.graphs[index].follow(&self.level);
        (&mut self.graphs[index], &self.level, &mut self.search)
    }

    /// `None` until it has been [prepared](Self::prepare).
    #[inline]
    pub(super) fn graph(&self, body: &Platformer) -> Option<&Graph> {
        self.graphs.iter().find(|graph| graph.body == *body)
    }
}

/// A place in a side view, as the rest of core has it.
#[inline]
pub(super) fn lifted(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

impl Mover {
    /// Works out `platformer` from its body and its abilities.
    pub(super) fn measure_platformer(&mut self) {
        let (info, abilities) = (&self.info, &self.abilities);
        let unmeasured =
            BodyShape { centre: Vec2::NEG_Y * UNMEASURED, half_size: Vec2::splat(UNMEASURED), radius: 0.0 };
        let shape = if info.shape == BodyShape::default() { unmeasured } else { info.shape };
        let limits = [abilities.jump_height, abilities.jump_distance, abilities.drop_height];
        let body = (abilities.kind == Kind::Platform)
            .then(|| Platformer::new(shape, info.level_mask(), info.steepest, limits));
        if self.platformer.as_deref() != body.as_ref() {
            self.platformer = body.map(Box::new);
            self.journey.restart();
        }
    }
}

impl Map {
    pub(super) fn drop_unused_graphs(&mut self, movers: &slotmap::SecondaryMap<AgentId, Mover>) {
        if self.ledges.graphs.len() > MOST_UNUSED {
            let is_used = |graph: &Graph| {
                self.members.iter().any(|&agent| movers[agent].platformer.as_deref() == Some(&graph.body))
            };
            if self.ledges.graphs.iter().filter(|graph| !is_used(graph)).count() > MOST_UNUSED {
                self.ledges.graphs.retain(is_used);
            }
        }
    }
}

impl Motion {
    pub fn is_platformer(&self, agent: AgentId) -> bool {
        self.movers.get(agent).is_some_and(|mover| mover.platformer.is_some())
    }

    /// A platformer's graph, and the spot that is under `point`.
    fn ledge_under(&mut self, agent: AgentId, point: Option<Vec3>) -> Option<(&mut Graph, &SideView, Spot)> {
        let mover = self.movers.get(agent)?;
        let (graph, level, _) = self.maps[mover.map].ledges.prepare(mover.platformer.as_deref()?);
        let spot = match point {
            Some(point) => graph.spot_under(level, point.xz(), 2.0 * graph.body.half_size().x, f32::INFINITY),
            None => graph.spot_at(level, mover.feet.xz(), graph.body.half_size().y).filter(|_| !mover.body.airborne),
        };
        Some((graph, level, spot?))
    }

    /// The place on a platformer's own ledge that is nearest to `x`, with all of its body on the ledge. `None` in the air.
    /// On a moving platform, its own is the fixed ledge at `home`, if there is one.
    pub fn along_ledge(&mut self, agent: AgentId, x: f32, home: Option<Vec3>) -> Option<Vec3> {
        let (graph, level, spot) = self.ledge_under(agent, None)?;
        let size = graph.body.half_size();
        let at_home = |home: Vec3| graph.spot_under(level, home.xz(), size.x, 4.0 * size.y);
        let spot =
            home.filter(|_| spot.ledge.part != 0).and_then(at_home).filter(|it| it.ledge.part == 0).unwrap_or(spot);
        let [left, right] = graph.ends(spot.ledge, 2.0);
        Some(lifted(
            graph.position(level, Spot { x: (x - level.offset(spot.ledge.part).x).clamp(left, right), ..spot }),
        ))
    }

    /// A place within `radius` meters of `centre`, on the ledge under it or on one that a platformer can leap to and back from.
    pub fn random_ledge_point(
        &mut self,
        agent: AgentId,
        centre: Vec3,
        radius: f32,
        random: &mut Random,
    ) -> Option<Vec3> {
        let (graph, level, own) = self.ledge_under(agent, Some(centre))?;
        graph.find_leaps(level, own.ledge);
        let (graph, climb) = (&*graph, graph.body.jump_height.min(graph.body.drop_height).min(radius));
        let leaps = || {
            graph.leaps_from(own.ledge).filter(|leap| {
                leap.is_fixed()
                    && (leap.trajectory.to.y - leap.trajectory.from.y).abs() <= climb
                    && (leap.to.x - own.x).abs() < radius
            })
        };
        let leap = leaps().nth(random.below(2 * leaps().count() + 1));
        let ledge = leap.map_or(own.ledge, |leap| leap.to.ledge);
        let [left, right] = graph.ends(ledge, 2.0);
        let [left, right] = [own.x - radius, own.x + radius].map(|x| f64::from(x.clamp(left, right)));
        Some(lifted(graph.position(level, Spot { ledge, x: random.between(left, right) as f32 })))
    }

    /// Where each of a platformer's leaps starts and ends. It works all of them out now.
    pub fn leaps(&mut self, agent: AgentId) -> Option<Vec<[Vec3; 2]>> {
        let mover = self.movers.get(agent)?;
        let (graph, level, _) = self.maps[mover.map].ledges.prepare(mover.platformer.as_deref()?);
        let ledges: Vec<_> = graph.ledges().collect();
        ledges.iter().for_each(|&ledge| _ = graph.find_leaps(level, ledge));
        let leaps = ledges.iter().flat_map(|&ledge| graph.leaps_from(ledge));
        Some(leaps.map(|leap| [leap.trajectory.from, leap.trajectory.to].map(lifted)).collect())
    }
}
