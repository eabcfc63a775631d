//! Moving by whole cells, as in a turn-based game. A step takes its cell at once, and the body follows.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::crossing::Crossing;
use super::map::Map;
use super::mover::{Activity, Mover, Outbox};
use super::order::Event;
use super::setup::{Action, Mode};
use super::{Motion, flat, is_place};
use crate::base::ids::AgentId;
use crate::base::random::Random;
use crate::navigation::grid::{Cell, Grid, Placement, Search};

/// Seconds by which a step may be short of its time, since frames do not add up exactly.
const ROUNDING: f32 = 1e-4;

/// Which way a step goes.
pub enum Heading<'a> {
    Towards(Vec3),
    AwayFrom(Vec3),
    Anywhere(&'a mut Random),
}

/// What came of asking for a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stepped {
    Moved,
    /// The next cell is occupied, so it only faces that.
    Waited,
    /// It is as near, or as far, as it gets.
    Nowhere,
}

impl Motion {
    /// Where the agent's grid lies, if it is on one.
    pub fn placement(&self, agent: AgentId) -> Option<&Placement> {
        self.maps[self.movers.get(agent)?.map].grid.as_ref()
    }

    /// How many steps two places are apart on the agent's grid, with no walls between them.
    pub fn steps_between(&self, agent: AgentId, from: Vec3, to: Vec3) -> Option<f64> {
        let (map, placement) = (&self.maps[self.movers.get(agent)?.map], self.placement(agent)?);
        Some(placement.tiling.steps(placement.tile_at(from), placement.tile_at(to), !map.has_rails))
    }

    /// Where the agent is, or will be when its step is over.
    pub fn place_on_grid(&self, agent: AgentId) -> Option<Vec3> {
        self.movers.get(agent).map(Mover::place_on_grid)
    }

    pub fn is_stepping(&self, agent: AgentId) -> bool {
        self.movers
            .get(agent)
            .is_some_and(|mover| mover.crossing.is_some_and(|it| !matches!(it, Crossing::Resting { .. })))
    }

    /// Takes one step on its map's `grid`, which lasts for `seconds`. Other agents on that map occupy their cells, and so
    /// does whatever is at the places of `others`.
    pub fn take_step(
        &mut self,
        agent: AgentId,
        (grid, search): (&Grid, &mut Search),
        heading: Heading,
        others: impl Iterator<Item = Vec3>,
        seconds: f32,
    ) -> Stepped {
        let (Some(mover), Some(&Placement { layout, .. })) = (self.movers.get(agent), self.placement(agent)) else {
            return Stepped::Nowhere;
        };
        let cell_at = |place: Vec3| layout.cell_at(place.xz()).clamp(Cell::NEG_ONE, grid.size());
        let members =
            self.maps[mover.map].members.iter().filter(|&&other| other != agent).map(|&other| &self.movers[other]);
        let places = members.filter(|other| !other.info.limp).map(Mover::place_on_grid).chain(others);
        self.taken.clear();
        self.taken.extend(places.map(|place| cell_at(place).to_array()));
        self.taken.sort_unstable();
        let (here, is_taken) = (cell_at(mover.feet), |cell: IVec2| self.taken.binary_search(&cell.to_array()).is_ok());
        let is_free = |cell: &Cell| !is_taken(*cell) && !grid.is_occupied(*cell);
        let next = match heading {
            Heading::Towards(goal) => grid.first_step(search, [here, cell_at(goal)], is_taken),
            Heading::AwayFrom(threat) => {
                let distance = |cell: &Cell| layout.centre(*cell).distance(threat.xz()).to_bits();
                grid.neighbours(here)
                    .filter(is_free)
                    .max_by_key(distance)
                    .filter(|cell| distance(cell) > distance(&here))
            }
            Heading::Anywhere(random) => {
                let free = || grid.neighbours(here).filter(is_free);
                free().nth(random.below(free().count().max(1)))
            }
        };
        let Some((next, is_free)) = next.map(|next| (next, is_free(&next))) else { return Stepped::Nowhere };
        let mover = &mut self.movers[agent];
        let to = layout.centre(next).extend(mover.feet.y).xzy();
        if mover.info.is_upright {
            mover.forward = flat(to - mover.feet).normalize_or(mover.forward);
        }
        if !is_free || !is_place(to) {
            return Stepped::Waited;
        }
        mover.halt(Activity::Idle);
        mover.crossing = Some(Crossing::Jumped { to, rise: 0.0, gravity: 0.0, left: seconds });
        Stepped::Moved
    }
}

impl Mover {
    fn place_on_grid(&self) -> Vec3 {
        if let Some(Crossing::Jumped { to, gravity: 0.0, .. }) = self.crossing { to } else { self.feet }
    }

    /// One frame of a step that has `left` seconds to go.
    pub(super) fn step_to_cell(&mut self, to: Vec3, left: f32, map: &Map, delta: f32, outbox: &mut Outbox) -> Action {
        let is_over = left <= delta + ROUNDING;
        let feet = if is_over { to } else { self.feet.lerp(to, delta / left) };
        self.crossing = (!is_over).then_some(Crossing::Jumped { to, rise: 0.0, gravity: 0.0, left: left - delta });
        self.pace = (feet - self.feet) / delta;
        self.wanted = self.pace;
        self.turn(delta, outbox);
        if is_over && self.turn_rate > 0.0 {
            self.forward = self.heading().unwrap_or(self.forward);
        }
        let action = if self.mode == Mode::Manual { Action::Leave } else { self.put(self.feet, feet, true, delta) };
        if is_over {
            let velocity = self.velocity;
            self.land(map, self.feet);
            self.velocity = velocity;
            outbox.events.push_back((self.agent, Event::Arrived));
            outbox.woken.push(self.agent);
        }
        action
    }
}
