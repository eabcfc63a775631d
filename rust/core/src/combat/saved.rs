//! An agent's combat state, to and from the record of a save. The token queues are rebuilt from the agents' tickets.

use glam::Vec2;

use super::aim::{Aim, Shot};
use super::barks::{Topic, Utterance};
use super::tokens::{self, Ticket};
use super::{Combat, Context, Fighter, Pool, profile};
use crate::base::ids::AgentId;
use crate::locomotion::Owners;
use crate::records::{self, Hex, Point, Real, Seconds};

impl Combat {
    /// The seed that the agent's stats are rolled from.
    pub fn seed(&self, agent: AgentId) -> u64 {
        self.characters.get(agent).map_or(0, |character| character.seed)
    }

    pub fn pressure(&self) -> f32 {
        self.difficulty.pressure
    }

    pub fn record(&self, agent: AgentId) -> records::Combat {
        let Fighter { tickets, staggered_until, aim, last_shot, .. } =
            self.fighters.get(agent).cloned().unwrap_or_default();
        let bark = |said: &Utterance| records::Bark {
            topic: Hex(said.topic.0),
            place: Point(said.place),
            priority: Real(said.priority as f32),
            ends: Seconds(said.ends),
            cools: Seconds(said.cools),
        };
        let (shot_target, shot_at) = last_shot.unwrap_or_default();
        records::Combat {
            melee: tickets[Pool::Melee as usize].record(),
            ranged: tickets[Pool::Ranged as usize].record(),
            staggered_until: Seconds(staggered_until),
            aim: aim.map(record_aim),
            shot_target,
            shot_at: Seconds(shot_at),
            barks: self.said.iter().filter(|said| said.speaker == agent).map(bark).collect(),
        }
    }
}

/// Loads an agent's combat state. The attack count and the aim's `raised` flag are set by its tasks when they resume.
pub fn restore(context: &mut Context, agent: AgentId, seed: u64, saved: &records::Combat, owners: Owners) {
    let combat = &mut *context.combat;
    if *saved != records::Combat::default() || combat.fighters.contains_key(agent) {
        for (pool, token) in [(Pool::Melee, &saved.melee), (Pool::Ranged, &saved.ranged)] {
            tokens::load_ticket(combat, agent, pool, Ticket::from_record(token, owners));
        }
        let fighter = combat.fighter(agent);
        (fighter.attacks, fighter.staggered_until) = (0, saved.staggered_until.0);
        fighter.aim = saved.aim.as_ref().map(restore_aim).filter(Aim::is_valid);
        fighter.last_shot = saved.shot_target.is_some().then_some((saved.shot_target, saved.shot_at.0));
    }
    combat.said.retain(|said| said.speaker != agent);
    combat.said.extend(saved.barks.iter().map(|bark| Utterance {
        speaker: agent,
        place: bark.place.0,
        topic: Topic(bark.topic.0),
        priority: bark.priority.0.into(),
        ends: bark.ends.0,
        cools: bark.cools.0,
    }));
    profile::reseed(context, agent, seed);
}

fn record_aim(aim: Aim) -> records::Aim {
    let shot = aim.shot.map(|shot| records::Shot {
        starts: Seconds(shot.starts),
        falls: Seconds(shot.falls),
        first_offset: shot.first_offset.to_array().map(Real),
        last_offset: shot.last_offset.to_array().map(Real),
        warning: shot.is_warning,
    });
    let (point, at) = (Point(aim.point), Seconds(aim.at));
    records::Aim { target: aim.target, point, at, seconds_per_metre: Real(aim.slowness), shot }
}

fn restore_aim(saved: &records::Aim) -> Aim {
    let offset = |parts: [Real; 2]| Vec2::from_array(parts.map(|part| part.0));
    let shot = saved.shot.as_ref().map(|shot| Shot {
        starts: shot.starts.0,
        falls: shot.falls.0,
        first_offset: offset(shot.first_offset),
        last_offset: offset(shot.last_offset),
        is_warning: shot.warning,
    });
    let (point, at, slowness) = (saved.point.0, saved.at.0, saved.seconds_per_metre.0);
    Aim { target: saved.target, point, at, slowness, shot, raised: false }
}
