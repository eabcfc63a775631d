//! The `attack` task, for melee attacks.

use glam::Vec3;

use super::distance_to;
use super::timing::{self, AttackTiming, Windup};
use crate::base::ids::NodeId;
use crate::combat::{is_staggered, target_node, up_to_date};
use crate::decide::prelude::*;
use crate::locomotion::{Face, Owner};
use crate::perception::Knowledge;
use crate::tasks::combat_view;

/// The greatest age, in seconds, of the target's last known position for an attack to start, and for it to land. After
/// longer the target may have moved.
const FRESH_TO_START: f32 = 1.0;
const FRESH_TO_LAND: f32 = 0.5;

pub const KIND: Kind = Kind {
    name: "attack",
    help: "One blow: faces the target through a windup, strikes, recovers and succeeds. Fails at once with no target \
           in range. Is cancelled, and fails, when the agent is staggered, or the target is gone, out of sight or out \
           of reach as the blow falls.",
    params: &[
        Param::new("attack", Shape::Text("melee"), "Its name in the brain's signals."),
        Param::number("windup", 0.6, "s", "From `attack_started` to the blow."),
        Param::number("recovery", 0.6, "s", "From the blow until it succeeds."),
        Param::number("range", 2.0, "m", "It starts only with the target this near."),
        Param::number("lunge", 0.75, "m", "How far beyond `range` the blow still reaches."),
        timing::EVENT,
        Param::new("at", Shape::Expression(Type::Node, ""), "What it strikes, if not the agent's target."),
    ],
    build: |b| {
        Box::new(Attack {
            id: b.id(),
            blow: AttackTiming::build(b),
            range: b.number("range"),
            lunge: b.number("lunge"),
            at: b.expression("at"),
            reach: b.slot("reach"),
            was_visible: b.slot("was_visible"),
            landed: b.slot("landed"),
        })
    },
    ..super::FIGHT
};

/// The `attack` task: one melee attack, with a windup and a recovery.
struct Attack {
    id: TaskId,
    blow: AttackTiming,
    range: Number,
    lunge: Number,
    at: Option<Expression>,
    reach: Slot<f64>,
    was_visible: Slot<bool>,
    landed: Slot<bool>,
}

/// Where the agent believes its victim to be.
struct Victim {
    node: NodeId,
    origin: Vec3,
    aim_point: Vec3,
    visible: bool,
    /// Seconds since it was sensed there.
    age: f32,
}

fn find(cx: &Cx, node: NodeId) -> Option<Victim> {
    match cx.game.systems().senses.knowledge(cx.agent, node) {
        Knowledge::Known(contact) => {
            let contact = up_to_date(contact);
            let age = if contact.visible { 0.0 } else { contact.age };
            Some(Victim { node, origin: contact.origin, aim_point: contact.position, visible: contact.visible, age })
        }
        Knowledge::Unknown => None,
        Knowledge::Public => {
            cx.host.position_of(node).map(|origin| Victim { node, origin, aim_point: origin, visible: false, age: 0.0 })
        }
    }
}

impl Attack {
    /// The victim, if a blow can start.
    fn choose(&self, cx: &mut Cx) -> Option<Victim> {
        let node = match self.at.as_ref().map(|at| at.value(cx)) {
            None => target_node(combat_view(cx), cx.agent)?,
            Some(Value::Node(node)) => node,
            Some(_) => return None,
        };
        let mark =
            find(cx, node).filter(|mark| mark.age <= FRESH_TO_START && !is_staggered(combat_view(cx), cx.agent))?;
        (f64::from(distance_to(cx, mark.origin)) <= self.range.get(cx)).then_some(mark)
    }

    fn face(&self, cx: &mut Cx, mark: &Victim) {
        cx.game.systems_mut().motion.face(cx.agent, Owner(self.id.0), Face::Point(mark.origin));
    }

    fn begin(&self, cx: &mut Cx) -> Status {
        let Some(mark) = self.choose(cx) else { return Status::Failure };
        self.face(cx, &mark);
        if cx.expired(self.blow.rested) {
            let reach = self.range.get(cx) + self.lunge.get(cx);
            cx.store(self.reach, reach);
            cx.store(self.was_visible, mark.visible);
            self.blow.start(cx, mark.node);
        }
        Status::Running
    }

    fn wind_up(&self, cx: &mut Cx, victim: NodeId) -> Status {
        // A target that has died is no longer perceivable, but its node may still lie there.
        let is_known = |cx: &Cx| matches!(cx.game.systems().senses.knowledge(cx.agent, victim), Knowledge::Known(_));
        let Some(mark) = find(cx, victim).filter(|_| self.at.is_some() || is_known(cx)) else { return Status::Failure };
        self.face(cx, &mark);
        match self.blow.progress(cx, true) {
            Windup::Going => return Status::Running,
            Windup::Cancelled => return Status::Failure,
            Windup::Over => {}
        }
        let hidden = cx.load(self.was_visible) && !mark.visible || mark.age > FRESH_TO_LAND;
        if hidden || f64::from(distance_to(cx, mark.origin)) > cx.load(self.reach) {
            cx.explain(self.id, || "the target got away from the blow".into());
            return Status::Failure;
        }
        self.blow.land(cx, mark.aim_point);
        self.blow.start_recovery(cx);
        cx.store(self.landed, true);
        self.recover(cx)
    }

    fn recover(&self, cx: &mut Cx) -> Status {
        if cx.expired(self.blow.rested) { Status::Success } else { Status::Running }
    }
}

impl Behavior for Attack {
    fn admits(&self, cx: &mut Cx) -> bool {
        self.choose(cx).is_some()
    }

    fn enter(&self, cx: &mut Cx) {
        cx.store(self.landed, false);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        match self.blow.victim(cx) {
            Some(victim) => self.wind_up(cx, victim),
            None if cx.load(self.landed) => self.recover(cx),
            None => self.begin(cx),
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.blow.finish(cx);
        cx.game.systems_mut().motion.release(cx.agent, Owner(self.id.0));
    }

    fn resume(&self, cx: &mut Cx) {
        self.blow.resume(cx);
    }
}
