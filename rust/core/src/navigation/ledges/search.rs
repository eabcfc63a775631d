//! A* over leaps. A node is the landing of one, and walking along a ledge is the way between two.

use std::collections::HashMap;
use std::task::Poll;

use glam::Vec2;

use super::SideView;
use super::graph::{Graph, Ledge, Spot};
use super::leaps::Leap;
use crate::base::open_list::OpenList;

/// The start, and the goal.
const START: usize = 0;
const GOAL: usize = 1;
/// For a goal that it cannot reach, a meter nearer is worth this many of walking.
const NEARNESS: f32 = 8.0;

/// Working memory, and the last result.
#[derive(Default)]
pub struct RouteSearch {
    open: OpenList<u32>,
    /// The leap into each node from 2 on.
    leaps: Vec<Leap>,
    /// The node of the first leap from each ledge that it has come to.
    first_nodes: HashMap<Ledge, usize>,
    /// The last leap comes first.
    pub route: Vec<Leap>,
    pub end: Spot,
}

impl RouteSearch {
    /// Finds a route to `goal`, or else to the nearest spot to `place` from which the body could come back.
    ///
    /// It is pending once it has had to find the leaps of `most_ledges` ledges. Those are kept, so ask again.
    pub fn find(
        &mut self,
        (graph, level): (&mut Graph, &SideView),
        start: Spot,
        (goal, place): (Option<Spot>, Vec2),
        mut most_ledges: u32,
    ) -> Poll<()> {
        self.leaps.clear();
        self.first_nodes.clear();
        self.open.restart(GOAL + 1, START);
        let (mut best, mut last) = ((f32::INFINITY, start), START);
        while let Some((node, cost)) = self.open.pop() {
            if let (GOAL, Some(goal)) = (node, goal) {
                (best.1, last) = (goal, GOAL);
                break;
            }
            let here = node.checked_sub(GOAL + 1).map_or(start, |leap| self.leaps[leap].to);
            if graph.find_leaps(level, here.ledge) {
                let Some(left) = most_ledges.checked_sub(1) else { return Poll::Pending };
                most_ledges = left;
            }
            if let Some(goal) = goal.filter(|goal| goal.ledge == here.ledge) {
                self.open.offer_step(GOAL, node, cost + f64::from((goal.x - here.x).abs()), || 0.0);
            }
            let nearest = graph.nearest(here.ledge, place.x - level.offset(here.ledge.part).x);
            let miss =
                graph.position(level, nearest).distance(place) * NEARNESS + cost as f32 + (nearest.x - here.x).abs();
            let can_climb = |leap: &Leap| {
                leap.trajectory.to.y - leap.trajectory.from.y <= graph.body.jump_height + graph.body.spacing()
            };
            if miss < best.0 && (node == START || here.ledge.part == 0 && self.leaps_to(node).all(can_climb)) {
                (best, last) = ((miss, nearest), node);
            }
            let first = *self.first_nodes.entry(here.ledge).or_insert_with(|| {
                let first = GOAL + 1 + self.leaps.len();
                self.leaps.extend(graph.leaps_from(here.ledge));
                first
            });
            self.open.grow(GOAL + 1 + self.leaps.len());
            for (next, leap) in (first..).zip(graph.leaps_from(here.ledge)) {
                let cost = cost + f64::from((leap.from.x - here.x).abs() + leap.cost());
                self.open.offer_step(next, node, cost, || (leap.trajectory.to.x - place.x).abs().into());
            }
        }
        let mut route = std::mem::take(&mut self.route);
        route.clear();
        route.extend(self.leaps_to(last));
        (self.route, self.end) = (route, best.1);
        Poll::Ready(())
    }

    /// The last comes first.
    fn leaps_to(&self, node: usize) -> impl Iterator<Item = &Leap> {
        self.open.trace(node).filter_map(|node| self.leaps.get(node.checked_sub(GOAL + 1)?))
    }
}
