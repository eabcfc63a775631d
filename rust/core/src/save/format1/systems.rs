//! Migrates everything in format 1 except task state.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;

use super::schema::{self as old, Crossing, Legs, Message, Progress, Stand, StepKind, View, Who};
use crate::base::ids::{NodeId, SpaceId};
use crate::base::time::Time;
use crate::records::*;

/// The time that format 1 gives to an event that never happened.
const NEVER: Time = Time(-(i64::MAX / 4));
/// The owner id that format 1 gives to an order from the game's script.
const SCRIPT: u32 = u32::MAX;

/// Converts the name of a format 1 enum variant to the current enum, such as `NoMesh` by way of `no_mesh`.
fn word<T: for<'a> Deserialize<'a> + Default>(variant: &str) -> T {
    let words = variant.to_lowercase().replace("nomesh", "no_mesh").replace("notarget", "no_target");
    T::deserialize(IntoDeserializer::<Error>::into_deserializer(words)).unwrap_or_default()
}

fn by(owner: u32) -> Option<u32> {
    (owner != SCRIPT).then_some(owner)
}

fn stream(random: &old::Random) -> Stream {
    Stream([Hex(random.state), Hex(random.increment)])
}

fn keys<'a>(keys: impl IntoIterator<Item = &'a (String, old::OldValue)>) -> Named {
    Named(keys.into_iter().map(|(name, value)| (name.clone(), value.0.clone())).collect())
}

/// Migrates an agent, except for its tree, its tasks and its tree's blackboard keys.
pub(super) fn agent(entry: &old::Entry, shared: Option<&old::Shared>) -> Agent {
    let old::AgentParts { brains: brain, detail, senses, motion, combat: fighter, tactics } = &entry.parts;
    let mut mind = Mind {
        clock: Seconds(brain.now),
        since_think: Seconds(brain.turn.since_last),
        random: stream(&brain.random),
        state: entry.run.state.clone().unwrap_or_default(),
        state_task: entry.run.state_task,
        keys: keys(brain.carried.iter().chain(&brain.early)),
        events: brain.events.iter().map(|it| Event { name: it.name.clone(), data: Data(it.data.0.clone()) }).collect(),
        tasks: Vec::new(),
    };
    for reason in senses.iter().flat_map(|senses| &senses.wakes).filter(|it| *it == "Noise" || *it == "Damaged") {
        mind.expect_event(&reason.to_lowercase());
    }
    let said = shared.iter().flat_map(|shared| &shared.parts.combat.said).filter(|said| said.speaker == entry.id);
    let claim = |&(task, [stand, peek], place): &(u32, [Point; 2], NodeId)| Claim { task, stand, peek, place };
    Agent {
        brain: entry.id,
        tree: None,
        seed: Hex(fighter.seed),
        mind,
        senses: senses
            .as_ref()
            .and_then(|it| it.observer.as_ref())
            .map(|it| observer(it, &Who::Brain(entry.id), shared)),
        movement: motion.as_ref().map(|motion| movement(&motion.mover)),
        combat: combat(fighter, said),
        tactics: Tactics {
            claims: tactics.claims.iter().map(claim).collect(),
            kept: Vec::new(),
            stance: word(&tactics.stance),
        },
        detail: detail
            .as_ref()
            .map(|it| Detail { level: word(&it.level), awake_until: Seconds(it.awake_until) })
            .unwrap_or_default(),
    }
}

pub(super) fn world(shared: &old::Shared, directors: &[(NodeId, old::Director)]) -> World {
    let old::SharedParts { brains, senses, combat, squads, tactics } = &shared.parts;
    let pair = |(of, to, relation): &(String, String, String)| FactionPair {
        of: of.clone(),
        to: to.clone(),
        relation: word(relation),
    };
    let sensor = |(node, saved): &(NodeId, old::Observer)| LoneSensor {
        node: *node,
        senses: observer(saved, &Who::LoneSensor(*node), Some(shared)),
    };
    let sounds = senses.spaces.iter().map(|(space, saved)| Sounds {
        space: *space,
        sounds: saved.readable.iter().chain(&saved.fresh).map(|broadcast| sound(broadcast, saved.now)).collect(),
    });
    World {
        seed: Hex(shared.seed),
        groups: brains.groups.iter().map(|(name, values)| Group { name: name.clone(), keys: keys(values) }).collect(),
        darkness: senses.darkness,
        hour: None,
        relations: senses.relations.iter().map(pair).collect(),
        sensors: senses.lone_sensors.iter().map(sensor).collect(),
        sounds: sounds.collect(),
        pressure: combat.pressure,
        directors: directors
            .iter()
            .map(|(node, it)| Director { node: *node, pressure: it.pressure, goal: it.goal })
            .collect(),
        squads: squads.iter().map(squad).collect(),
        influence: tactics.iter().flat_map(layers).collect(),
    }
}

fn age(moment: Time, now: Time) -> Option<Seconds> {
    (moment != NEVER).then(|| Seconds(now - moment))
}

fn sighting(fix: &old::Fix, now: Time) -> Sighting {
    let old::Fix { position, origin, velocity, .. } = *fix;
    Sighting { position, origin, velocity, sense: fix.sense.clone(), age: age(fix.at, now) }
}

fn report(report: &old::Report, now: Time) -> Report {
    Report { node: report.node, sighting: sighting(&report.fix, now) }
}

fn sound(broadcast: &old::Broadcast, now: Time) -> Sound {
    let old::Broadcast { position, radius, .. } = *broadcast;
    let sound = Sound { position, radius, faction: broadcast.faction.clone(), ..Sound::default() };
    match &broadcast.message {
        Message::Noise { kind, source } => Sound { kind: kind.clone(), source: *source, ..sound },
        Message::Report(told) => Sound { report: Some(report(told, now)), ..sound },
    }
}

fn observer(saved: &old::Observer, who: &Who, shared: Option<&old::Shared>) -> Senses {
    let now = saved.now;
    let memory = |record: &old::Record| Memory {
        node: record.node,
        certainty: word(&record.grasp),
        awareness: record.awareness,
        level: word(&record.level),
        visible: record.view == View::Seen,
        reacting: if let View::Reacting(seconds) = record.view { Some(seconds) } else { None },
        last_known: sighting(&record.fix, now),
        viewed_origin: record.sighted_origin,
        viewed_facing: record.facing,
        viewed_age: age(record.sighted_at, now),
        seen_age: age(record.seen_at, now),
        appeared_age: age(record.seen_since, now),
        hurt_age: age(record.hurt_at, now),
        noise_gain: record.ringing.0,
        noise_left: record.ringing.1,
    };
    let unheard = shared.iter().flat_map(|shared| &shared.parts.senses.spaces).find_map(|(_, space)| {
        let heard = space.listened.iter().find(|listener| listener.0 == *who)?.1;
        Some(((space.readable.len() + space.fresh.len()) as u64).saturating_sub(heard))
    });
    let (target, chosen_at) = saved.chosen.unwrap_or((NodeId::NONE, now));
    Senses {
        random: stream(&saved.random),
        eyes: saved.position,
        memories: saved.records.iter().map(memory).collect(),
        target,
        target_age: Seconds(now - chosen_at),
        noticed: saved.noticed.clone(),
        stimulus: saved.stimulus.as_ref().map(|(it, at)| Stimulus {
            position: it.position,
            kind: it.kind.clone(),
            source: it.source,
            age: Seconds(now - *at),
        }),
        damage: saved.damage.as_ref().map(|(it, at)| Damage {
            amount: it.amount,
            source: it.source,
            position: it.position,
            age: Seconds(now - *at),
        }),
        report: saved.report.as_ref().map(|told| report(&told.0, now)),
        report_in: saved.report.as_ref().map(|told| Seconds(told.1 - now)).unwrap_or_default(),
        unheard: unheard.unwrap_or_default(),
    }
}

fn movement(mover: &old::Mover) -> Movement {
    let old::Go { goal, speed, within, stop } = mover.journey.go;
    let (owner, order) = match &mover.legs {
        Legs::Idle => (SCRIPT, None),
        Legs::Going(owner) => (*owner, Some(Order::Go { goal, speed, within, stop })),
        Legs::Driving(owner, it) => {
            (*owner, Some(Order::Drive { velocity: it.velocity, acceleration: it.acceleration }))
        }
        Legs::Done(owner, Progress::Failed(failure)) => (*owner, Some(Order::Failed(word(failure)))),
        Legs::Done(owner, _) => (*owner, Some(Order::Arrived)),
    };
    let link = match mover.journey.path.steps.last() {
        Some(old::Step { kind: StepKind::Link(link) }) => *link,
        _ => NodeId::NONE,
    };
    Movement {
        feet: mover.feet,
        forward: None,
        velocity: mover.pace,
        push: mover.carriage.knock,
        rise: mover.carriage.airborne.then_some(mover.carriage.rise),
        flying: mover.carriage.flying,
        order,
        order_by: by(owner),
        facing: mover.gaze.as_ref().map(|gaze| match gaze.face {
            old::Face::Point(point) => Facing::Point(point),
            old::Face::Direction(direction) => Facing::Direction(direction),
        }),
        facing_by: mover.gaze.as_ref().and_then(|gaze| by(gaze.owner)),
        link: mover.crossing.as_ref().map(|crossing| match *crossing {
            Crossing::Awaited { to } => Link { to, by_game: true, node: link, jump: None },
            Crossing::Walked { to } => Link { to, ..Link::default() },
        }),
        post: mover.post.position,
        post_facing: mover.post.forward,
        waypoint: mover.route.next,
        backwards: mover.route.backwards,
    }
}

fn combat<'a>(fighter: &old::Fighter, said: impl Iterator<Item = &'a old::Utterance>) -> Combat {
    let [melee, ranged] = fighter.tickets.each_ref().map(|ticket| {
        let idle = Token { rank: ticket.rank, ..Token::default() };
        let Some(claim) = &ticket.claim else { return idle };
        let (Stand::Holding { since } | Stand::Waiting { asked: since }) = claim.stand;
        let held = matches!(claim.stand, Stand::Holding { .. });
        Token { target: claim.target, held, since: Seconds(since), by: by(claim.owner), ..idle }
    });
    let shot = |shot: &old::Shot| Shot {
        starts: Seconds(shot.starts),
        falls: Seconds(shot.falls),
        first_offset: shot.first_offset,
        last_offset: shot.last_offset,
        warning: shot.is_warning,
    };
    let aim = fighter.aim.as_ref().map(|aim| Aim {
        target: aim.target,
        point: aim.point,
        at: Seconds(aim.at),
        seconds_per_metre: aim.slowness,
        shot: aim.shot.as_ref().map(shot),
    });
    let barks = said.map(|said| Bark {
        topic: Hex(said.topic),
        place: said.place,
        priority: said.priority,
        ends: Seconds(said.ends),
        cools: Seconds(said.cools),
    });
    let (shot_target, shot_at) = fighter.last_shot.unwrap_or_default();
    let staggered_until = Seconds(fighter.staggered_until);
    Combat { melee, ranged, staggered_until, aim, shot_target, shot_at: Seconds(shot_at), barks: barks.collect() }
}

fn squad(saved: &old::Squad) -> Squad {
    let member = |member: &old::Member| Member {
        brain: member.agent,
        fitness: word(&member.fitness),
        role: member.role.as_deref().unwrap_or_default().to_lowercase(),
        order: member.duty.order.to_lowercase().replace("none", ""),
        order_number: member.duty.number,
        progress: word(&member.duty.stage),
        place: member.duty.place,
        speed: member.duty.pace,
        facing: member.duty.facing,
    };
    let threat = |&old::Threat { node, origin, velocity, age, anchor, anchored_at }: &old::Threat| Threat {
        node,
        origin,
        velocity,
        age,
        anchor,
        anchored_at: Seconds(anchored_at),
    };
    let old::Squad { plan, march, .. } = saved;
    Squad {
        clock: Seconds(saved.now),
        last_turn: Seconds(saved.last_turn),
        members: saved.members.iter().map(member).collect(),
        full_strength: saved.full_strength,
        roles_dealt: plan.roles_dealt,
        shock: saved.shock,
        threat: saved.threat.as_ref().map(threat),
        tactic: plan.tactic.to_lowercase(),
        tactic_began: Seconds(plan.began),
        pushes: plan.pushes,
        advances: plan.bounds,
        throws: plan.throws,
        next_grenade: Seconds(plan.next_grenade),
        searched: plan.searched,
        destination: march.destination.as_ref().map(|it| Destination {
            place: it.place,
            speed: it.speed,
            reached: it.reached,
        }),
        trail_leader: march.leader.unwrap_or_default(),
        trail: march
            .trail
            .iter()
            .map(|it| Footprint { place: it.place, heading: it.heading, narrow: it.narrow })
            .collect(),
    }
}

fn layers((space, saved): &(SpaceId, old::Influence)) -> Vec<Layer> {
    let layer = |name: String, faction: Option<String>, stamps: &[(old::Stamp, Time)]| {
        let stamp = |&(old::Stamp { position, radius, strength }, at): &(old::Stamp, Time)| Stamp {
            position,
            radius,
            strength,
            age: Seconds(saved.now - at),
        };
        Layer { space: *space, name, faction, stamps: stamps.iter().map(stamp).collect() }
    };
    let kept =
        saved.kept.iter().map(|(name, faction, _, stamps)| layer(name.to_lowercase(), Some(faction.clone()), stamps));
    saved.named.iter().map(|(name, stamps)| layer(name.clone(), None, stamps)).chain(kept).collect()
}
