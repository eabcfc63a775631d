//! The `use_place` task, for smart objects such as alarms.

use std::collections::BTreeSet;

use super::*;
use crate::decide::finding::suggest;
use crate::decide::run::{Argument, Signal};
use crate::tactics::field::{Ground, Sight, Subject};
use crate::tactics::{Place, ground_distance};

/// Meters within which the agent has arrived, and that the place must move for the agent to get a new goal.
const WITHIN: f32 = 0.3;
/// Its last step, onto the spot, is at most this many meters and takes so many seconds. It may leave the mesh, as for a chair.
const LAST_STEP: f32 = 1.5;
const STEP_SECONDS: f32 = 0.35;

pub const KIND: Kind = Kind {
    name: "use_place",
    help: "Reserves the nearest free `WitsPlace` of a kind, walks there, steps onto it and faces as it does. Then it runs \
           its child and gives that result. It chooses among its own places, if it has any of the kind. Fails when none is free or can be reached, or when the place leaves the scene tree.",
    params: &[
        Param::text("place", "The `kind` of place, such as `alarm`.").required(),
        Param::number("radius", 30.0, "m", "How far away it may be."),
        SPEED,
        Param::new("store", Shape::Key(Type::Node), "A key that takes the place's node, for the child to use."),
        Param::flag("keep", false, "Makes the place its own, so that it always comes back to it and no other does."),
    ],
    children: Children::AtMostOne,
    timing: Timing::Travels,
    build: |b| {
        Box::new(UsePlace {
            tactical_move: TacticalMove::new(b),
            kind: b.text("place"),
            radius: b.number("radius"),
            speed: b.number("speed"),
            store: b.key("store"),
            keeps: b.flag("keep"),
            node: b.slot("node"),
            goal: b.slot("goal"),
            is_settling: b.slot("is_settling"),
            is_using: b.slot("is_using"),
            child: b.children().first().copied(),
        })
    },
    ..TACTICS
};

/// The `use_place` task: claims the nearest free place of a kind, walks there and runs its child.
struct UsePlace {
    tactical_move: TacticalMove,
    kind: String,
    radius: Number,
    speed: Number,
    store: Option<KeyId>,
    keeps: bool,
    child: Option<TaskId>,
    node: Slot<NodeId>,
    /// Where the place was when the agent set off.
    goal: Slot<Vec3>,
    /// It has arrived, and is stepping onto the spot and turning.
    is_settling: Slot<bool>,
    is_using: Slot<bool>,
}

/// Whether `feet` are a last step away from `goal`, the place's nearest point on the mesh.
fn is_off_mesh(feet: Vec3, goal: Vec3) -> bool {
    (WITHIN / 3.0..=LAST_STEP).contains(&ground_distance(feet, goal))
}

impl UsePlace {
    /// The nearest free place. Those on the agent's connected part of the navmesh come before any that need a link.
    fn choose(&self, cx: &mut Cx) -> Option<NodeId> {
        let (radius, here) = (self.radius.get(cx) as f32, Subject::me(cx)?.origin);
        let (tactics, space, ground) =
            (&cx.game.systems().tactics, space_of(cx), Ground::under(&cx.game.systems().motion, cx.agent));
        let is_cut_off = |point: Vec3| {
            ground.is_some_and(|(ground, here)| {
                !ground.locate(point).is_some_and(|spot| ground.mesh.connected(here, spot, ground.layers))
            })
        };
        let of_kind = || tactics.places(space).filter(|(_, place)| place.kind == self.kind);
        let owner = |node: NodeId, place: &Place| {
            let keeper = || tactics.keeper_of(node, cx.brains).map(|agent| cx.brains.agents[agent].body);
            Some(place.belongs_to).filter(|&body| body.is_some() && cx.host.is_alive(body)).or_else(keeper)
        };
        let wanted = of_kind().find_map(|(node, place)| owner(node, place).filter(|&body| body == cx.me().body));
        let near = of_kind().filter(|&(node, place)| {
            place.enabled
                && (wanted.is_some() || place.position.distance(here) <= radius)
                && owner(node, place) == wanted
                && tactics.claims.user(space, node).is_none_or(|user| user == cx.agent)
        });
        let ranked = near.map(|(node, place)| (is_cut_off(place.position), place.position.distance(here), node));
        ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
    }

    /// Starts its last step. A wall stops that, and furniture does not.
    fn step_onto(&self, cx: &mut Cx, position: Vec3) {
        let (motion, size) = (&cx.game.systems().motion, cx.game.systems().motion.size(cx.agent));
        let Some(feet) = motion.nimble_feet(cx.agent) else { return };
        let is_grounded = motion.flyer(cx.agent).is_none();
        let (way, length) = (position - feet).with_y(0.0).normalize_and_length();
        let head = feet + Vec3::Y * size.height * 0.85;
        let wall = Sight::of(cx).cast(head, head + way * (length + size.radius), NodeId::NONE);
        let length = wall.map_or(length, |wall| (wall.position.distance(head) - size.radius).max(0.0));
        if length <= LAST_STEP && (is_grounded || length < WITHIN) {
            let spot = feet + way * length;
            let stays = is_off_mesh(spot, cx.load(self.goal));
            cx.game.systems_mut().motion.glide_to(cx.agent, spot, STEP_SECONDS, stays);
        }
    }

    fn has_settled(&self, cx: &Cx) -> bool {
        let motion = &cx.game.systems().motion;
        !motion.is_stepping(cx.agent)
            && (motion.nimble_feet(cx.agent).is_none()
                || motion.face_progress(cx.agent, self.tactical_move.owner()) != Progress::Moving)
    }

    fn tell<const COUNT: usize>(&self, cx: &mut Cx, name: &'static str, arguments: [Value; COUNT]) {
        let signal = Signal::new(cx.load(self.node), name, arguments.map(Argument::Value));
        cx.brains.signals.push_back(signal);
    }
}

impl Behavior for UsePlace {
    fn checks_destination(&self) -> bool {
        true
    }

    fn admits(&self, cx: &mut Cx) -> bool {
        let is_rested = self.tactical_move.is_rested(cx);
        let has_place = is_rested && self.choose(cx).is_some();
        if is_rested && !has_place && cx.is_watched() {
            let kinds = || cx.game.systems().tactics.places(space_of(cx)).map(|(_, place)| place.kind.as_str());
            let why = if kinds().any(|kind| kind == self.kind) {
                format!("no `{}` is free, enabled and within its radius", self.kind)
            } else {
                format!("no place has the kind `{}`. {}", self.kind, suggest(&self.kind, BTreeSet::from_iter(kinds())))
            };
            cx.explain(self.tactical_move.task, || why);
        }
        has_place
    }

    fn enter(&self, cx: &mut Cx) {
        let node = self.choose(cx).unwrap_or_default();
        self.tactical_move.begin(cx, &self.speed);
        cx.store(self.node, node);
        cx.store(self.goal, Vec3::INFINITY);
        cx.store(self.is_settling, false);
        cx.store(self.is_using, false);
        if let Some(kept) = cx.game.systems_mut().tactics.kept.entry(cx.agent).filter(|_| self.keeps) {
            let kept = kept.or_default();
            kept.retain(|&other| other != node && cx.host.is_alive(other));
            kept.push(node);
        }
        self.tactical_move.claim(cx, [Vec3::INFINITY; 2], node);
        self.store.map(|key| cx.set(self.tactical_move.task, key, Value::node(node)));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let (node, is_using) = (cx.load(self.node), cx.load(self.is_using));
        let place = cx.game.systems().tactics.place(space_of(cx), node).filter(|place| place.enabled || is_using);
        let Some((position, forward)) = place.map(|place| (place.position, place.forward)) else {
            return Status::Failure;
        };
        self.tactical_move.claim(cx, [position; 2], node);
        if !is_using && !cx.load(self.is_settling) {
            let spot =
                Ground::under(&cx.game.systems().motion, cx.agent).and_then(|(ground, _)| ground.locate(position));
            let goal = spot.map_or(position, |spot| spot.point);
            if ground_distance(cx.load(self.goal), goal) > WITHIN {
                cx.store(self.goal, goal);
                self.tactical_move.set_off(cx, goal, WITHIN, true);
            }
            match self.tactical_move.walk(cx, goal, WITHIN, true) {
                Poll::Pending => return Status::Running,
                Poll::Ready(false) => return self.tactical_move.give_up(cx, "the place cannot be reached"),
                Poll::Ready(true) => {}
            }
            self.step_onto(cx, position);
            cx.store(self.is_settling, true);
        }
        if !is_using {
            self.tactical_move.face(cx, Face::Direction(forward));
            if !self.has_settled(cx) {
                return Status::Running;
            }
            cx.store(self.is_using, true);
            self.tell(cx, "use_started", [Value::node(cx.me().body)]);
        }
        self.child.map_or(Status::Success, |child| cx.tick(child))
    }

    fn exit(&self, cx: &mut Cx, outcome: Status) {
        if cx.load(self.is_using) {
            self.tell(cx, "use_ended", [Value::node(cx.me().body), (outcome == Status::Success).into()]);
        }
        let (goal, feet) = (cx.load(self.goal), cx.game.systems().motion.nimble_feet(cx.agent));
        if let Some(feet) = feet.filter(|&feet| cx.load(self.is_settling) && is_off_mesh(feet, goal)) {
            cx.game.systems_mut().motion.glide_to(cx.agent, goal.with_y(feet.y), STEP_SECONDS, false);
        }
        self.tactical_move.release(cx);
    }
}
