//! The `accompany` task: a companion's place beside its leader.

mod catch_up;

use super::follow::{Approach, gap};
use super::*;
use crate::base::ids::NodeId;
use crate::base::time::Time;
use crate::tactics::field::Ground;
use crate::tactics::heading;

pub const KIND: Kind = Kind {
    name: "accompany",
    help: "Keeps beside a leader and out of its line of fire, gives way to it, and catches up unseen when left behind. \
           Whenever its child can run, the child moves the body instead. Meanwhile the leader can pass through the body. \
           Runs until it is interrupted, and fails when there is no leader.",
    params: &[
        Param::new(
            "leader",
            Shape::Expression(Type::Node, ""),
            "If this is null, it is a friendly target with no brain.",
        ),
        metres("distance", 2.0, "How far from the leader it keeps."),
        Param { help: "The fastest that it goes, unless the leader is faster.", ..speed(5.0) },
        metres("catch_up", 25.0, "From this far, or with no way to go, it is put near the leader unseen. 0 is never."),
        Param::new("store", Shape::Key(Type::Node), "A key that takes the leader, for the child to use."),
    ],
    children: Children::AtMostOne,
    build: |b| {
        let [distance, speed, catch_up] = ["distance", "speed", "catch_up"].map(|name| Setting::new(b, name));
        Box::new(Accompany {
            to: b.expression("leader"),
            store: b.key("store"),
            distance,
            speed,
            catch_up,
            child: b.children().first().copied(),
            approach: Approach::new(b),
            passes: b.slot("passes"),
            last_place: b.slot("last_place"),
            last_look: b.timer("last_look"),
            keeps_up: b.timer("keeps_up"),
        })
    },
    endless: true,
    ..MOVEMENT
};

/// A leader that is slower than the first of these, in meters a second, stands. One that is faster than the second has been
/// teleported.
const LEADERS_SPEEDS: [f32; 2] = [0.4, 30.0];
/// Its place is this far round from straight ahead of the leader: the cosine and the sine.
const BESIDE: [f32; 2] = [-0.4, 0.92];
/// While the leader stands, so does a companion within this many times its distance.
const SLACK: f32 = 1.75;
/// The line of fire is this many meters wide to each side, beyond the body, and gains so much for each meter ahead.
const LINE_OF_FIRE: [f32; 2] = [0.5, 0.25];
/// It gives way to a leader that would be at it within this many seconds.
const WARNING: f32 = 0.9;
/// Seconds in which it means to get to its place, and between two looks at a leader who is near or moving.
const CLOSING: f32 = 0.6;
const ALERT: f64 = 0.06;
/// Seconds for which it may be far behind, or have no way, before it catches up.
const PATIENCE: f64 = 2.0;

struct Accompany {
    to: Option<Expression>,
    store: Option<KeyId>,
    distance: Setting,
    speed: Setting,
    catch_up: Setting,
    child: Option<TaskId>,
    approach: Approach,
    /// The leader that it has let through its body.
    passes: Slot<NodeId>,
    /// Where the leader was at the last think, and when.
    last_place: Slot<Vec3>,
    last_look: Timer,
    /// Runs out once it has been left behind for too long.
    keeps_up: Timer,
}

#[derive(Clone, Copy)]
struct Leader {
    node: NodeId,
    place: Vec3,
    /// Level, and zero while it stands.
    velocity: Vec3,
    forward: Vec3,
}

impl Leader {
    /// Where a straight walk from the leader ends.
    fn step(&self, cx: &Cx, step: Vec3) -> Vec3 {
        walked(cx, self.place, step)
    }
}

/// Where a straight walk ends on the agent's mesh. With none, nothing stops it.
fn walked(cx: &Cx, from: Vec3, step: Vec3) -> Vec3 {
    let ground = Ground::under(&cx.game.systems().motion, cx.agent).map(|(ground, _)| ground);
    let start = ground.and_then(|ground| Some((ground, ground.locate(from)?)));
    match (start, ground) {
        (Some((ground, spot)), _) => ground.mesh.slide(spot, step, ground.layers).point,
        (None, Some(_)) => from,
        (None, None) => from + step,
    }
}

impl Accompany {
    fn leader(&self, cx: &mut Cx) -> Option<(NodeId, Vec3)> {
        let node = match self.to.as_ref().map(|to| to.value(cx)) {
            Some(Value::Node(node)) => Some(node),
            _ => cx.game.systems().senses.player_of(cx.agent, cx.me().space?),
        };
        if node.is_none_or(|node| cx.game.systems().senses.must_sense(cx.agent, node)) {
            let fix = "Set its sensor's Faction to the leader's, which for a player is `player`.";
            cx.warn(TaskId(self.approach.orders.0.0), || format!("it has no leader on its own side. {fix}"));
        }
        let node = node?;
        Some((node, cx.locate(&Value::Node(node)).filter(|&place| crate::locomotion::is_place(place))?))
    }

    fn watch(&self, cx: &mut Cx, node: NodeId, place: Vec3) -> Leader {
        let seconds = (cx.now - cx.load(self.last_look.0)).seconds() as f32;
        let velocity = (place - cx.load(self.last_place)).with_y(0.0) / seconds;
        let moves = (LEADERS_SPEEDS[0]..LEADERS_SPEEDS[1]).contains(&velocity.length());
        cx.store(self.last_place, place);
        cx.store(self.last_look.0, cx.now);
        let forward = cx.host.scenery().forward(node).unwrap_or(Vec3::NEG_Z);
        Leader { node, place, velocity: if moves { velocity } else { Vec3::ZERO }, forward }
    }

    fn let_pass(&self, cx: &mut Cx, leader: NodeId) {
        let (scenery, body, before) = (cx.host.scenery(), cx.me().body, cx.load(self.passes));
        if before.is_some() && before != leader {
            scenery.let_pass(body, before, false);
        }
        scenery.let_pass(body, leader, true);
        cx.store(self.passes, leader);
    }

    /// Where it should be, and whether it must set off for there.
    fn station(&self, cx: &mut Cx, leader: &Leader) -> (Vec3, bool) {
        let (me, size) = (pose(cx).position, cx.game.systems().motion.size(cx.agent));
        let (radius, distance) = (size.radius, self.distance.get(cx) + size.extra_reach());
        let (offset, ahead) = ((me - leader.place).with_y(0.0), leader.velocity.normalize_or(leader.forward));
        if cx.game.systems().motion.is_platformer(cx.agent) {
            return (leader.place, gap(me, leader.place) > distance);
        }
        let own_side = if offset.dot(ahead.cross(Vec3::Y)) < 0.0 { Vec3::Y.cross(ahead) } else { ahead.cross(Vec3::Y) };
        let is_in_line = |way: Vec3, offset: Vec3| {
            let along = offset.dot(way);
            along > 0.0 && (offset - way * along).length() < radius + LINE_OF_FIRE[0] + along * LINE_OF_FIRE[1]
        };
        let has_room = |end: &Vec3| (end - leader.place).dot(own_side).abs() > radius + LINE_OF_FIRE[0];
        let is_near = offset.length() < distance / 2.0 + radius + leader.velocity.length() * WARNING;
        if is_near && is_in_line(leader.velocity.normalize_or_zero(), offset) {
            let ways = [own_side, -own_side].map(|side| walked(cx, me, side * distance));
            let aside = ways.into_iter().find(has_room);
            // In a corridor it goes on ahead, until there is room.
            return (aside.unwrap_or_else(|| walked(cx, me, ahead * 2.0 * distance)), true);
        }
        let places = [own_side, -own_side].map(|side| (ahead * BESIDE[0] + side * BESIDE[1]) * distance);
        let beside = places.into_iter().map(|step| leader.step(cx, step)).find(has_room);
        let goal = beside.unwrap_or_else(|| leader.step(cx, -ahead * distance));
        let is_out = if leader.velocity == Vec3::ZERO {
            gap(me, leader.place) > SLACK * distance || is_in_line(leader.forward, offset) && gap(me, goal) > radius
        } else {
            offset.dot(ahead) < 0.0 && offset.length() > distance
        };
        (goal, is_out)
    }
}

impl Behavior for Accompany {
    fn admits(&self, cx: &mut Cx) -> bool {
        self.leader(cx).is_some()
    }

    fn enter(&self, cx: &mut Cx) {
        [&self.distance, &self.speed, &self.catch_up].into_iter().for_each(|setting| setting.fix(cx));
        cx.store(self.passes, NodeId::NONE);
        cx.store(self.last_place, Vec3::INFINITY);
        cx.start(self.keeps_up, Time::from_seconds(PATIENCE));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let orders = self.approach.orders;
        let Some((node, place)) = self.leader(cx) else { return orders.fail(cx, Failure::NoTarget) };
        let leader = self.watch(cx, node, place);
        self.let_pass(cx, node);
        self.store.map(|key| cx.set(TaskId(orders.0.0), key, Value::node(node)));
        if self.child.is_some_and(|child| cx.tick(child) == Status::Running) {
            orders.release(cx);
            cx.start(self.keeps_up, Time::from_seconds(PATIENCE));
            return Status::Running;
        }
        let (me, limit) = (pose(cx).position, self.catch_up.get(cx));
        let is_near = gap(me, place) <= 2.0 * SLACK * self.distance.get(cx);
        let has_failed = matches!(orders.progress(cx), Progress::Failed(_));
        if limit == 0.0
            || is_near
            || gap(me, place) < limit && orders.progress(cx) == Progress::Moving && pose(cx).velocity != Vec3::ZERO
        {
            cx.start(self.keeps_up, Time::from_seconds(PATIENCE));
        } else if (has_failed || cx.expired(self.keeps_up)) && catch_up::unseen(cx, &leader) {
            orders.stand(cx);
            cx.start(self.keeps_up, Time::from_seconds(PATIENCE));
            return Status::Running;
        }
        let (goal, is_out) = self.station(cx, &leader);
        let (pace, within) =
            (leader.velocity.length(), if goal == place { self.distance.get(cx) } else { USUAL_WITHIN as f32 / 2.0 });
        let speed = (pace + gap(me, goal) / CLOSING).min(self.speed.get(cx).max(1.2 * pace));
        if is_out && orders.progress(cx) == Progress::Arrived && pace > 0.0 {
            orders.stand(cx);
        }
        let lead = if goal == place { Vec3::ZERO } else { walked(cx, goal, leader.velocity * CLOSING / 2.0) - goal };
        self.approach.tick(cx, Go { goal: goal + lead, speed, within, stop: pace == 0.0 }, is_out);
        if is_near && (pace > 0.0 || heading(place, me).dot(leader.forward) > 0.0) {
            cx.wake_at(cx.now + Time::from_seconds(ALERT));
        }
        Status::Running
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.let_pass(cx, NodeId::NONE);
        self.approach.orders.release(cx);
    }
}
