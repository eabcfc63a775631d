//! The `flank` task, which goes round a target while staying out of its sight.

use super::*;
use crate::tactics::field::{Field, Subject};
use crate::tactics::route::{RouteRequest, Search};

/// The most corners of a route that are stored. A longer route is planned again when they run out.
const MOST_CORNERS: usize = 16;
/// Meters within which it has reached a corner or the goal, and that the target must move for it to replan.
const WITHIN: f32 = 0.3;
const TARGET_MOVED: f32 = 4.0;
/// How many routes it tries.
const MOST_PLANS: usize = 6;

pub const KIND: Kind = Kind {
    name: "flank",
    help: "Goes round a target by the route that is least in its sight, to a point off the line of fire from which it \
           can see the target. Succeeds there. Fails when the target is unknown or no such route exists, and then does \
           not try again for a second.",
    params: &[
        Param::new("target", Shape::Place("target.node"), "What it goes round."),
        Param::new("from", Shape::Place("self.body"), "Where the line of fire starts. It is read on entry."),
        Param::number("angle", 45.0, "°", "How far off the line of fire it ends at least, seen from the target.")
            .within(0.0, 170.0),
        Param::new("side", Shape::Choice(&["any", "left", "right"]), "For one who looks along the line of fire."),
        Param::number("min_distance", 4.0, "m", "It ends no nearer to the target, and passes no nearer if it can."),
        Param::number("max_distance", 14.0, "m", "It ends no further from the target."),
        Param::number("max_exposure", 8.0, "m", "How much of the route may be in the target's sight."),
        Param::number("max_length", 60.0, "m", "How long the route may be.").within(0.0, 500.0),
        SPEED,
    ],
    timing: Timing::Travels,
    build: |b| {
        let numbers = ["angle", "min_distance", "max_distance", "max_exposure", "max_length"];
        Box::new(Flank {
            tactical_move: TacticalMove::new(b),
            target: b.expression("target"),
            from: b.expression("from"),
            side: f32::from(b.text("side") == "right") - f32::from(b.text("side") == "left"),
            numbers: numbers.map(|name| (b.number(name), b.slot(name))),
            speed: b.number("speed"),
            line_start: b.slot("line_start"),
            planned_for: b.slot("planned_for"),
            corners: std::array::from_fn(|index| b.slot(&format!("corner_{index}"))),
            count: b.slot("count"),
            next: b.slot("next"),
            plans: b.slot("plans"),
        })
    },
    ..TACTICS
};

/// The `flank` task: finds a hidden route to the target's side, and walks it.
struct Flank {
    tactical_move: TacticalMove,
    target: Option<Expression>,
    from: Option<Expression>,
    side: f32,
    /// Each with its value on entry.
    numbers: [(Number, Slot<f64>); 5],
    speed: Number,
    line_start: Slot<Vec3>,
    planned_for: Slot<Vec3>,
    corners: [Slot<Vec3>; MOST_CORNERS],
    /// How many corners the whole route has: 0 while it has none.
    count: Slot<usize>,
    next: Slot<usize>,
    plans: Slot<usize>,
}

impl Flank {
    fn request(&self, cx: &Cx, target: Subject) -> RouteRequest {
        let [angle, min_distance, max_distance, max_exposure, max_length] =
            self.numbers.each_ref().map(|number| cx.load(number.1) as f32);
        let (from, side) = (cx.load(self.line_start), self.side);
        RouteRequest { target, from, angle, side, min_distance, max_distance, max_exposure, max_length }
    }

    /// Whether there is a route, once the search has ended.
    fn plan(&self, cx: &mut Cx, request: RouteRequest) -> Poll<bool> {
        let task = self.tactical_move.task;
        if cx.game.systems().motion.awaits_mesh(cx.agent) {
            return Poll::Pending;
        }
        let mut search = cx.take_scratch::<Search>(task).unwrap_or_else(|| {
            cx.store(self.planned_for, request.target.origin);
            let mut search = cx.game.systems_mut().tactics.searches.take();
            search.reset(cx.agent, request);
            search
        });
        let mut slice = Slice::of_think(cx.budget);
        if Field::of(cx).is_some_and(|mut field| search.advance(&mut field, &mut slice).is_pending()) {
            cx.put_scratch(task, search);
            cx.wake_at(cx.now);
            return Poll::Pending;
        }
        let has_route = self.follow(cx, request, &search.route);
        cx.game.systems_mut().tactics.searches.put(search);
        Poll::Ready(has_route)
    }

    /// Stores a route, claims its goal and starts walking. Returns false for an empty route.
    fn follow(&self, cx: &mut Cx, request: RouteRequest, route: &[Vec3]) -> bool {
        let (task, Some(&goal)) = (self.tactical_move.task, route.last()) else { return false };
        cx.explain(task, || format!("goes to {goal:.1}, {:.0}° off the line of fire", request.angle_of(goal)));
        self.corners.iter().zip(route).for_each(|(&slot, &corner)| cx.store(slot, corner));
        cx.store(self.count, route.len());
        cx.store(self.next, 0);
        self.tactical_move.claim(cx, [goal; 2], NodeId::NONE);
        self.tactical_move.set_off(cx, route[0], WITHIN, route.len() == 1);
        true
    }

    fn plan_again(&self, cx: &mut Cx) -> Status {
        let plans = cx.load(self.plans).saturating_add(1);
        if plans >= MOST_PLANS {
            return self.tactical_move.give_up(cx, "no route got it round the target");
        }
        cx.store(self.plans, plans);
        cx.store(self.count, 0);
        self.tactical_move.release(cx);
        cx.wake_at(cx.now);
        Status::Running
    }
}

impl Behavior for Flank {
    fn admits(&self, cx: &mut Cx) -> bool {
        self.tactical_move.is_rested(cx)
            && Subject::of(cx, &self.target).is_some()
            && Subject::of(cx, &self.from).is_some()
    }

    fn enter(&self, cx: &mut Cx) {
        self.tactical_move.begin(cx, &self.speed);
        for (number, slot) in &self.numbers {
            let value = number.get(cx);
            cx.store(*slot, value);
        }
        let from = Subject::of(cx, &self.from).map_or(Vec3::ZERO, |from| from.origin);
        cx.store(self.line_start, from);
        cx.store(self.count, 0);
        cx.store(self.plans, 0);
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(target) = Subject::of(cx, &self.target) else { return Status::Failure };
        let request = self.request(cx, target);
        if cx.load(self.count) == 0 {
            return match self.plan(cx, request) {
                Poll::Ready(false) => self.tactical_move.give_up(cx, "no route stays out of the target's sight"),
                _ => Status::Running,
            };
        }
        let (next, count) = (cx.load(self.next), cx.load(self.count));
        if next >= MOST_CORNERS || target.origin.distance(cx.load(self.planned_for)) > TARGET_MOVED {
            return self.plan_again(cx);
        }
        match self.tactical_move.walk(cx, cx.load(self.corners[next]), WITHIN, next + 1 == count) {
            Poll::Pending => Status::Running,
            Poll::Ready(true) if next + 1 < count.min(MOST_CORNERS) => {
                cx.store(self.next, next + 1);
                self.tactical_move.set_off(cx, cx.load(self.corners[next + 1]), WITHIN, next + 2 == count);
                Status::Running
            }
            Poll::Ready(true)
                if next + 1 == count
                    && Subject::me(cx).is_some_and(|me| request.angle_of(me.origin) >= request.angle) =>
            {
                Status::Success
            }
            Poll::Ready(_) => self.plan_again(cx),
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        if let Some(search) = cx.take_scratch::<Search>(self.tactical_move.task) {
            cx.game.systems_mut().tactics.searches.put(search);
        }
        self.tactical_move.release(cx);
    }
}
