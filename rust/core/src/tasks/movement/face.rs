//! The `face` task, which turns an agent without moving it.

use super::*;

pub const KIND: Kind = Kind {
    name: "face",
    help: "Turns towards something. Succeeds when it faces it, and fails when there is nothing to face.",
    params: &[
        Param::new("toward", Shape::Place("target.position"), "A vector or a node."),
        Param::flag("keep", false, "Goes on facing it until interrupted: in a `parallel`, while another task moves."),
    ],
    build: |b| Box::new(Turn { orders: Orders::of(b), toward: b.expression("toward"), keep: b.flag("keep") }),
    ..MOVEMENT
};

/// The `face` task: turns the body towards a point.
struct Turn {
    orders: Orders,
    toward: Option<Expression>,
    keep: bool,
}

impl Behavior for Turn {
    fn enter(&self, cx: &mut Cx) {
        self.orders.seize_face(cx, Face::Direction(Vec3::ZERO));
    }

    fn tick(&self, cx: &mut Cx) -> Status {
        let Some(point) = place(&self.toward, cx) else { return Status::Failure };
        self.orders.face(cx, Face::Point(point));
        match cx.game.systems().motion.face_progress(cx.agent, self.orders.0) {
            // An agent with no body has nothing to turn.
            Progress::Arrived | Progress::Free if !self.keep => Status::Success,
            _ => Status::Running,
        }
    }

    fn exit(&self, cx: &mut Cx, _outcome: Status) {
        self.orders.release(cx);
    }
}
