//! The squad's planner: chooses the next tactic, and gives the orders for it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Member, Order, OrderProgress, Role, Tactic, Threat, Turn, centre, flat};
use crate::base::time::Time;
use crate::decide::run::Argument;
use crate::perception::Name;

/// Seconds without sensing the enemy after which the squad stops fighting and searches.
const LOST_AFTER: f32 = 8.0;
/// Seconds in which a member must take up an order. One that does not is busy, or its tree has no branch for it.
const ANSWER_WITHIN: f32 = 1.0;
/// Seconds that an enemy must have stayed in one place, for a maneuver against that place to make sense.
const DUG_IN_AFTER: f32 = 2.0;
/// An enemy that ran out of sight, at this many meters a second, is taken to have stopped after this many seconds.
const RUNNING: f32 = 2.0;
const STOPPED_AFTER: f32 = 3.5;
/// Seconds that nobody must have seen the enemy for it to be in cover, and seconds from one grenade to the next.
const HIDDEN_AFTER: f32 = 1.0;
const GRENADE_INTERVAL: f64 = 15.0;
/// Meters. With an enemy this near to a member, nobody leaves cover.
const CLOSE_QUARTERS: f32 = 7.0;
/// Meters from the enemy within which an advance is not worth its risk.
const ADVANCE_BEYOND: f32 = 12.0;
/// Seconds for which a noise is recent enough to start a search.
const FRESH_NOISE: f32 = 1.0;
/// How far above `retreat_below` a retreat brings morale.
const RALLY: f32 = 0.25;

/// The squad's present tactic, and the history that the choice of the next depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub tactic: Tactic,
    pub began: Time,
    /// How many members had a role when roles were last assigned.
    pub roles_dealt: u32,
    /// Counts of flanks and advances together, of advances, and of grenades. They rotate the tactic, the half that
    /// moves and the thrower.
    pub pushes: u32,
    pub bounds: u32,
    pub throws: u32,
    pub next_grenade: Time,
    pub searched: Vec3,
}

impl Tactic {
    /// The order that ends this tactic when it is done, and the tactic's time limit in seconds.
    fn ending_order(self) -> Option<(Order, f32)> {
        match self {
            Self::Patrol | Self::Move | Self::Engage => None,
            Self::Advance => Some((Order::Advance, 6.0)),
            Self::Flank => Some((Order::Flank, 15.0)),
            Self::Grenade => Some((Order::Grenade, 5.0)),
            Self::Search => Some((Order::Search, 60.0)),
            Self::Retreat => Some((Order::Retreat, 15.0)),
        }
    }
}

impl Turn<'_> {
    pub(super) fn plan(&mut self) {
        if self.state.leader().is_none() {
            return;
        }
        let (tactic, goes_on) = (self.state.tactic(), self.is_unfinished());
        if tactic == Tactic::Retreat {
            if goes_on {
                return;
            }
            self.state.set_morale(self.state.morale().max(self.settings.retreat_below as f32 + RALLY));
        }
        let is_manoeuvre = matches!(tactic, Tactic::Advance | Tactic::Flank | Tactic::Grenade);
        match self.state.threat {
            Some(threat) if threat.age < LOST_AFTER && self.state.morale() < self.settings.retreat_below as f32 => {
                self.retreat(threat);
            }
            Some(threat) if is_manoeuvre && goes_on && !(tactic == Tactic::Advance && self.is_pressed()) => {
                self.cover_the_movers(threat);
            }
            Some(threat) if threat.age < LOST_AFTER => self.fight(threat),
            Some(threat) if is_manoeuvre || tactic == Tactic::Engage => self.search(threat.origin, threat.velocity),
            _ => self.plan_without_enemy(tactic == Tactic::Search && goes_on),
        }
    }

    fn is_unfinished(&self) -> bool {
        let seconds = self.state.seconds_since(self.state.plan.began);
        self.state.tactic().ending_order().is_some_and(|(order, limit)| {
            let is_open = |progress| {
                progress == OrderProgress::Underway || progress == OrderProgress::Given && seconds < ANSWER_WITHIN
            };
            seconds < limit
                && self
                    .state
                    .fit()
                    .any(|member| member.assignment.order == order && is_open(member.assignment.progress))
        })
    }

    fn is_pressed(&self) -> bool {
        self.state.fit().any(|member| {
            let sighting = self.context.senses.target_of(member.agent).filter(|target| target.visible);
            sighting.zip(self.position(member.agent)).is_some_and(|(it, own)| it.origin.distance(own) < CLOSE_QUARTERS)
        })
    }

    fn begin(&mut self, tactic: Tactic) {
        let before = std::mem::replace(&mut self.state.plan.tactic, tactic);
        self.state.plan.began = self.state.now;
        if before != tactic {
            self.state.march.break_up();
            self.emit("tactic_changed", [before, tactic].map(|it| Argument::Name(Some(it.word()))));
        }
    }

    fn plan_without_enemy(&mut self, is_searching: bool) {
        let is_elsewhere =
            |place: &Vec3| place.distance(self.state.plan.searched) > self.settings.search_radius as f32 / 2.0;
        match self.fresh_noise().filter(|place| !is_searching || is_elsewhere(place)) {
            Some(place) => self.search(place, Vec3::ZERO),
            None if is_searching => {}
            None => {
                let tactic = if self.state.march.has_destination() { Tactic::Move } else { Tactic::Patrol };
                if tactic != self.state.tactic() {
                    self.begin(tactic);
                }
                self.march();
            }
        }
    }

    fn fresh_noise(&self) -> Option<Vec3> {
        let mut noises = self.state.fit().filter_map(|member| self.context.senses.noise_of(member.agent));
        noises.find(|noise| noise.age < FRESH_NOISE && noise.kind != Name::REPORT).map(|noise| noise.position)
    }

    fn fight(&mut self, threat: Threat) {
        if self.state.tactic() != Tactic::Engage {
            self.begin(Tactic::Engage);
        }
        let is_ripe = self.state.seconds_since(self.state.plan.began) >= self.settings.patience as f32
            && self.state.seconds_since(threat.anchored_at) >= DUG_IN_AFTER
            && (threat.velocity.length() < RUNNING || threat.age > STOPPED_AFTER)
            && self.state.fit().count() > 1
            && !self.is_pressed();
        if !is_ripe {
            self.hold_the_rest(threat, |_| false);
        } else if !self.flush(threat) {
            self.push(threat);
        }
    }

    fn hold_the_rest(&mut self, threat: Threat, is_busy: impl Fn(Role) -> bool) {
        for index in 0..self.state.members.len() {
            if self.state.members[index].role.is_some_and(|role| !is_busy(role)) {
                self.keep(index, Order::Hold, Some(threat.origin));
            }
        }
    }

    /// Orders covering fire once a flanker or an advancing member is moving. Until then it may still fail to find a
    /// path.
    fn cover_the_movers(&mut self, threat: Threat) {
        let has_set_off = |member: &Member| {
            matches!(
                (member.assignment.order, member.assignment.progress),
                (Order::Flank | Order::Advance, OrderProgress::Underway)
            ) && self.context.motion.is_going(member.agent)
        };
        if !self.state.fit().any(has_set_off) {
            return;
        }
        let has_gunner = self.state.fit().any(|member| member.role == Some(Role::Suppress));
        let all_cover = self.state.tactic() == Tactic::Advance || !has_gunner;
        for index in 0..self.state.members.len() {
            let Member { role, assignment, .. } = self.state.members[index];
            if assignment.order == Order::Hold && (all_cover || matches!(role, Some(Role::Suppress | Role::Support))) {
                self.give(index, Order::Suppress, Some(threat.origin));
            }
        }
    }

    /// Orders a grenade, if the enemy hides and somebody can throw one.
    fn flush(&mut self, threat: Threat) -> bool {
        if threat.age < HIDDEN_AFTER || !self.state.now.reached(self.state.plan.next_grenade) {
            return false;
        }
        // Each try starts with the next member, since the last thrower may be out of grenades.
        let (count, first) = (self.state.members.len(), self.state.plan.throws as usize);
        let mut candidates = (0..count).map(|step| (first % count + step) % count);
        let Some(thrower) = candidates.find(|&index| self.is_fit(index) && self.can_throw(index, threat)) else {
            return false;
        };
        self.state.plan.throws = thrower as u32 + 1;
        self.state.plan.next_grenade = self.state.now + Time::from_seconds(GRENADE_INTERVAL);
        self.begin(Tactic::Grenade);
        self.give(thrower, Order::Grenade, Some(threat.origin));
        true
    }

    /// Orders a flank or an advance, alternately. Advances alternate between the two halves of the squad.
    fn push(&mut self, threat: Threat) {
        let Some(middle) = centre(self.context.motion, self.context.senses, self.state.fit()) else { return };
        let plan = &mut self.state.plan;
        let advances = plan.pushes % 2 == 1 && flat(threat.origin - middle).length() > ADVANCE_BEYOND;
        let has_assault = self.state.members.iter().any(|member| member.role == Some(Role::Assault));
        let van_goes = plan.bounds.is_multiple_of(2);
        plan.pushes = plan.pushes.wrapping_add(1);
        plan.bounds = plan.bounds.wrapping_add(advances.into());
        let is_lead_team = |role| role == Role::Assault || role == if has_assault { Role::Leader } else { Role::Flank };
        let goes = |role| match role {
            _ if !advances => role == Role::Flank,
            Role::Flank if has_assault => false,
            _ => is_lead_team(role) == van_goes,
        };
        self.begin(if advances { Tactic::Advance } else { Tactic::Flank });
        let line_of_fire = centre(
            self.context.motion,
            self.context.senses,
            self.state.fit().filter(|member| !member.role.is_some_and(goes)),
        );
        for index in 0..self.state.members.len() {
            match self.state.members[index].role.is_some_and(goes) {
                true if advances => self.give(index, Order::Advance, self.bound(index, threat)),
                true => self.give(index, Order::Flank, line_of_fire),
                false => {}
            }
        }
        self.hold_the_rest(threat, goes);
    }

    fn search(&mut self, around: Vec3, heading: Vec3) {
        self.begin(Tactic::Search);
        self.state.plan.searched = around;
        self.deal_sectors(around, heading);
    }

    fn retreat(&mut self, threat: Threat) {
        self.begin(Tactic::Retreat);
        let place = self.refuge(threat);
        for index in 0..self.state.members.len() {
            if self.is_fit(index) {
                self.give(index, Order::Retreat, place);
            }
        }
    }
}
