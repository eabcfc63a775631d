//! The `shoot` task: aiming, bursts, aim error and warning shots.

use glam::{Vec2, Vec3};

use super::distance_to;
use super::timing::{self, AttackTiming, Windup};
use crate::base::ids::NodeId;
use crate::base::physics::Ray;
use crate::base::time::Time;
use crate::combat::aim::{Aim, Shot, Sight};
use crate::combat::{Stat, is_staggered, target_node};
use crate::decide::prelude::*;
use crate::locomotion::{Face, Owner, Progress};
use crate::perception::{Contact, Knowledge, Relation};
use crate::tasks::combat_view;
use crate::tasks::tactics::ground_under;

/// Degrees by which the body may face away from the target when a windup starts, and when the shot falls.
const FACING_TO_START: f32 = 15.0;
const FACING_TO_FIRE: f32 = 35.0;
/// Meters that an ally must leave to each side of the line of fire.
const CLEARANCE: f32 = 0.25;
/// Seconds after the last shot at a target, within which it is taken to know that it is being shot at.
const WARNING_LASTS: f64 = 20.0;

pub const KIND: Kind = Kind {
    name: "shoot",
    help: "One burst: turns and aims, winds up, fires, pauses and succeeds. Each shot has its own `attack_started`. \
           Fails, and cancels a windup, when the target is out of sight or range, an ally is in the line of fire, or \
           the agent is staggered or has no ammunition.",
    params: &[
        Param::new("attack", Shape::Text("shot"), "Its name in the brain's signals."),
        Param::number("windup", 0.4, "s", "From the first `attack_started` to the first shot."),
        Param::number("recovery", 1.0, "s", "The pause after the burst."),
        Param::number("range", 30.0, "m", "It starts only with the target this near."),
        Param::number("shots", 1.0, "", "How many shots the burst has.").within(1.0, 1e6),
        Param::number("interval", 0.15, "s", "From one shot of the burst to the next."),
        Param::new("ammo", Shape::Key(Type::Number), "A key that counts the rounds left. Each shot takes one."),
        Param::number("spread", 8.0, "°", "How far off a shot may go, at an `accuracy` of 0.").within(0.0, 45.0),
        Param::number(
            "projectile_speed",
            0.0,
            "m/s",
            "For leading a target that moves. 0 is a shot that takes no time.",
        ),
        Param::number(
            "sweep",
            0.0,
            "m",
            "How far off the aim starts the windup, to close in as a sniper's laser does.",
        )
        .within(0.0, 1e3),
        Param::number("tolerance", 5.0, "°", "The windup starts when the aim is this nearly on.").within(0.1, 180.0),
        Param::flag("blind", false, "Also fires at where a target that it does not see was last known."),
        Param::flag("lob", false, "For a grenade: the `aim_point` of `attacked` is on the ground, under the aim."),
        timing::EVENT,
    ],
    build: |b| {
        Box::new(Shoot {
            id: b.id(),
            blow: AttackTiming::build(b),
            range: b.number("range"),
            shots: b.number("shots"),
            interval: b.number("interval"),
            ammo: b.key("ammo"),
            spread: b.number("spread"),
            projectile_speed: b.number("projectile_speed"),
            sweep: b.number("sweep"),
            tolerance: b.number("tolerance"),
            blind: b.flag("blind"),
            lob: b.flag("lob"),
            target: b.slot("target"),
            fired: b.slot("fired"),
            left: b.slot("left"),
        })
    },
    ..super::FIGHT
};

/// The `shoot` task: aims and fires one burst.
struct Shoot {
    id: TaskId,
    blow: AttackTiming,
    range: Number,
    shots: Number,
    interval: Number,
    ammo: Option<KeyId>,
    spread: Number,
    projectile_speed: Number,
    sweep: Number,
    tolerance: Number,
    blind: bool,
    lob: bool,
    target: Slot<NodeId>,
    /// Whether this burst has had a shot.
    fired: Slot<bool>,
    left: Slot<u64>,
}

impl Shoot {
    fn sight(&self, cx: &Cx, target: NodeId) -> Option<Sight> {
        let Knowledge::Known(target) = cx.game.systems().senses.knowledge(cx.agent, target) else { return None };
        Some(Sight::new(combat_view(cx), cx.agent, target, cx.now))
    }

    fn rounds(&self, cx: &Cx) -> f64 {
        self.ammo.map_or(f64::INFINITY, |key| cx.peek(key).as_number().unwrap_or_default())
    }

    fn can_fire(&self, cx: &Cx, sight: &Sight) -> bool {
        (sight.target.visible || self.blind) && self.rounds(cx) >= 1.0 && !is_staggered(combat_view(cx), cx.agent)
    }

    fn can_start(&self, cx: &mut Cx, sight: &Sight) -> bool {
        self.can_fire(cx, sight) && f64::from(distance_to(cx, sight.target.origin)) <= self.range.get(cx)
    }

    /// Whether the body faces the target to within `degrees`. Always true for a body that Wits does not turn.
    fn faces(&self, cx: &Cx, sight: &Sight, degrees: f32) -> bool {
        cx.game.systems().motion.face_progress(cx.agent, Owner(self.id.0)) == Progress::Arrived
            || cx.game.systems().motion.pose(cx.agent).is_none_or(|pose| {
                let way = (sight.target.origin - pose.position).with_y(0.0).normalize_or(pose.forward);
                way.dot(pose.forward) >= degrees.to_radians().cos()
            })
    }

    fn is_ally_in_the_way(&self, cx: &mut Cx, sight: &Sight, point: Vec3) -> bool {
        let blocked = [0.0, -CLEARANCE, CLEARANCE].into_iter().any(|aside| {
            let (aside, body) = (sight.right() * aside, cx.me().body);
            let ray = Ray::new(sight.eyes + aside, point + aside, u32::MAX).ignoring(body, sight.target.node);
            cx.cast(&ray).is_some_and(|hit| {
                let senses = &cx.game.systems().senses;
                match senses.relation_to(cx.agent, hit.collider) {
                    Some(relation) => relation == Relation::Friendly,
                    None => senses.allies_of(cx.agent).any(|ally| ally.body == hit.collider),
                }
            })
        });
        if blocked {
            cx.explain(self.id, || "an ally is in the line of fire".into());
        }
        blocked
    }

    fn take_aim(&self, cx: &mut Cx, sight: &Sight, aim: &mut Aim) -> Status {
        if !self.can_start(cx, sight) || target_node(combat_view(cx), cx.agent) != Some(aim.target) {
            return Status::Failure;
        }
        let is_on = f64::from(aim.degrees_off(sight)) <= self.tolerance.get(cx);
        if !(cx.expired(self.blow.rested) && is_on && self.faces(cx, sight, FACING_TO_START)) {
            return Status::Running;
        }
        if self.is_ally_in_the_way(cx, sight, sight.target.position) {
            return Status::Failure;
        }
        let (falls, warning) = (self.blow.start(cx, aim.target), warning_offset(cx, sight));
        let last_offset = warning.unwrap_or_else(|| self.scatter(cx, sight, falls));
        // The sweep is horizontal: a laser that came from above or below would hit the sky or the floor, unseen by the
        // player.
        let first_offset = Vec2::X * (self.sweep.get(cx) as f32).copysign(last_offset.x);
        aim.shot = Some(Shot { starts: cx.now, falls, first_offset, last_offset, is_warning: warning.is_some() });
        if warning.is_some() {
            // A warning shot is fired alone, so that the player has time to react to it.
            cx.store(self.left, 1);
        }
        Status::Running
    }

    /// The aim error of a shot fired at the time `falls`, assuming that the target stays in view until then.
    fn scatter(&self, cx: &mut Cx, sight: &Sight, falls: Time) -> Vec2 {
        let [accuracy, error, settles_in] =
            [Stat::Accuracy, Stat::AimError, Stat::AimTime].map(|stat| cx.game.systems().combat.stat(cx.agent, stat));
        let in_view =
            if sight.target.visible { f64::from(sight.target.seen_for) + (falls - cx.now).seconds() } else { 0.0 };
        let unsettled = if settles_in > 0.0 { 1.0 - in_view / settles_in } else { 0.0 };
        let degrees = self.spread.get(cx) * (1.0 - accuracy) + error * unsettled.max(0.0);
        sight.scatter(cx.random(), degrees as f32)
    }

    fn wind_up(&self, cx: &mut Cx, sight: &Sight, aim: &mut Aim) -> Status {
        let progress = self.blow.progress(cx, !cx.load(self.fired));
        match progress {
            Windup::Going if self.can_fire(cx, sight) => return Status::Running,
            Windup::Over if self.can_fire(cx, sight) && self.faces(cx, sight, FACING_TO_FIRE) => {}
            _ => return Status::Failure,
        }
        // An animation's event may come before the windup's time is up.
        aim.shot = aim.shot.map(|shot| Shot { falls: cx.now, ..shot });
        let point = aim.point(sight);
        if self.is_ally_in_the_way(cx, sight, point) {
            return Status::Failure;
        }
        let point = if self.lob { landing(cx, sight, point) } else { point };
        self.blow.land(cx, point);
        self.blow.start_recovery(cx);
        cx.game.systems_mut().combat.fighter(cx.agent).last_shot = Some((aim.target, cx.now));
        let (rounds, left) = (self.rounds(cx) - 1.0, cx.load(self.left).saturating_sub(1));
        let left = if rounds >= 1.0 { left } else { 0 };
        cx.store(self.fired, true);
        cx.store(self.left, left);
        let first_offset = aim.shot.take().map(|shot| shot.last_offset).unwrap_or_default();
        if left > 0 {
            let interval = self.interval.get(cx);
            let falls = self.blow.start_with(cx, aim.target, interval);
            let last_offset = self.scatter(cx, sight, falls);
            aim.shot = Some(Shot { starts: cx.now, falls, first_offset, last_offset, is_warning: false });
        } else {
            self.blow.finish(cx);
        }
        if let Some(key) = self.ammo {
            cx.set(self.id, key, rounds.into());
        }
        if left > 0 { Status::Running } else { self.pause(cx) }
    }

    fn pause(&self, cx: &mut Cx) -> Status {
        if cx.expired(self.blow.rested) { Status::Success } else { Status::Running }
    }
}

/// Where a lobbed shot lands: the ground under `aim`, or else the ground under the target. With neither, as in 2D, it
/// is `aim` at the target's height.
fn landing(cx: &mut Cx, sight: &Sight, aim: Vec3) -> Vec3 {
    let Contact { node, position, origin, .. } = sight.target;
    // An aim that is scattered up or down may be over a roof or under the floor.
    let mut starts = [aim.with_y(position.y), position].into_iter();
    starts.find_map(|start| ground_under(cx, start, node)).unwrap_or(aim.with_y(origin.y))
}

/// The offset of a warning shot, which deliberately misses an unaware target: to one side, and behind it if it moves.
/// `None` if no warning is due.
fn warning_offset(cx: &mut Cx, sight: &Sight) -> Option<Vec2> {
    let miss = cx.game.systems().combat.stat(cx.agent, Stat::FirstMiss) as f32;
    let is_recent = |(node, at)| node == sight.target.node && cx.now < at + Time::from_seconds(WARNING_LASTS);
    let was_warned = cx.game.systems_mut().combat.fighter(cx.agent).last_shot.is_some_and(is_recent);
    if miss == 0.0 || was_warned || cx.game.systems().senses.target_could_be_aware(cx.agent) {
        return None;
    }
    let drift = sight.target.velocity.dot(sight.right());
    let side = if drift == 0.0 { cx.random().between(-1.0, 1.0) as f32 } else { -drift };
    Some(Vec2::X * miss.copysign(side))
}

impl Behavior for Shoot {
    fn admits(&self, cx: &mut Cx) -> bool {
        let sight = target_node(combat_view(cx), cx.agent).and_then(|target| self.sight(cx, target));
        sight.is_some_and(|sight| self.can_start(cx, &sight))
    }

    fn enter(&self, cx: &mut Cx) {
        let (target, shots) = (target_node(combat_view(cx), cx.agent).unwrap_or_default(), self.shots.get(cx).round());
        cx.store(self.target, target);
        cx.store(self.fired, false);
        cx.store(self.left, shots as u64);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let is_over = cx.load(self.left) == 0;
        let Some(sight) = self.sight(cx, cx.load(self.target)) else { return Status::succeed_if(is_over) };
        cx.game.systems_mut().motion.face(cx.agent, Owner(self.id.0), Face::Point(sight.target.origin));
        let old = cx.game.systems_mut().combat.fighter(cx.agent).aim;
        let aim = old.filter(|old| old.raised && old.target == sight.target.node).unwrap_or_else(|| {
            let (speed, pose) = (self.projectile_speed.get(cx) as f32, cx.game.systems().motion.pose(cx.agent));
            Aim::raise(old, &sight, pose.map(|pose| pose.forward), if speed > 0.0 { speed.recip() } else { 0.0 })
        });
        let mut aim = aim.follow(&sight);
        let status = match self.blow.victim(cx) {
            Some(_) => self.wind_up(cx, &sight, &mut aim),
            None if is_over => self.pause(cx),
            None => self.take_aim(cx, &sight, &mut aim),
        };
        cx.game.systems_mut().combat.fighter(cx.agent).aim = Some(aim);
        status
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.blow.finish(cx);
        if let Some(aim) = &mut cx.game.systems_mut().combat.fighter(cx.agent).aim {
            (aim.raised, aim.shot) = (false, None);
        }
        cx.game.systems_mut().motion.release(cx.agent, Owner(self.id.0));
    }

    fn resume(&self, cx: &mut Cx) {
        self.blow.resume(cx);
        cx.game.systems_mut().combat.fighter(cx.agent).aim.iter_mut().for_each(|aim| aim.raised = true);
    }
}
