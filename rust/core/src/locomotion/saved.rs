//! A mover, to and from the record of a save.

use glam::Vec3;

use super::crossing::Crossing;
use super::mover::{Activity, brisk};
use super::{Drive, FASTEST, Face, Failure, Go, Motion, Owners, Post, Progress, is_place};
use crate::base::ids::AgentId;
use crate::records::{self, Facing, Order, Point, Real, same_words};

same_words!(records::Failure, Failure: Unreachable, Stuck, NoMesh, NoTarget);

/// Meters from where it was saved, within which a body keeps its momentum.
const SAME_PLACE: f32 = 0.5;

impl Motion {
    pub fn record(&self, agent: AgentId) -> Option<records::Movement> {
        let mover = self.movers.get(agent)?;
        let Go { goal, speed, within, stop } = mover.journey.go;
        let order = match mover.activity {
            Activity::Idle => None,
            Activity::Going(by) => {
                Some((by, Order::Go { goal: Point(goal), speed: Real(speed), within: Real(within), stop }))
            }
            Activity::Driving(by, Drive { velocity, acceleration, .. }) => {
                Some((by, Order::Drive { velocity: Point(velocity), acceleration: acceleration.map(Real) }))
            }
            Activity::Done(by, Progress::Failed(failure)) => Some((by, Order::Failed(failure.into()))),
            Activity::Done(by, _) => Some((by, Order::Arrived)),
        };
        Some(records::Movement {
            feet: Point(mover.feet),
            velocity: Point(mover.pace),
            push: Point(mover.body.knock),
            rise: mover.body.airborne.then_some(Real(mover.body.rise)),
            flying: mover.body.flying,
            order_by: order.as_ref().and_then(|order| order.0.task()),
            order: order.map(|order| order.1),
            facing: mover.face_order.map(|face_order| match face_order.face {
                Face::Point(point) => Facing::Point(Point(point)),
                Face::Direction(direction) => Facing::Direction(Point(direction)),
            }),
            facing_by: mover.face_order.and_then(|face_order| face_order.owner.task()),
            link: mover
                .crossing
                .filter(|it| {
                    !matches!(
                        it,
                        Crossing::Starting { is_jump: true, .. } | Crossing::Glided { .. } | Crossing::Resting { .. }
                    )
                })
                .map(|crossing| match crossing {
                    Crossing::Awaited { link, to } => {
                        records::Link { to: Point(to), by_game: true, node: link, jump: None }
                    }
                    Crossing::Walked { to }
                    | Crossing::Starting { to, .. }
                    | Crossing::Glided { to, .. }
                    | Crossing::Resting { to } => records::Link { to: Point(to), ..Default::default() },
                    Crossing::Jumped { to, rise, gravity, left } => {
                        let jump = records::Jump { rise: Real(rise), gravity: Real(gravity), seconds: Real(left) };
                        records::Link { to: Point(to), jump: Some(jump), ..Default::default() }
                    }
                }),
            forward: mover.info.is_upright.then_some(Point(mover.forward)),
            post: Point(mover.post.position),
            post_facing: Point(mover.post.forward),
            waypoint: mover.route.next.map(|next| next as u32),
            backwards: mover.route.backwards,
        })
    }

    /// The mover must know where its body is now.
    pub fn restore(&mut self, agent: AgentId, saved: &records::Movement, owners: Owners) {
        self.stop(agent);
        self.restore_orders(agent, saved, owners);
        self.outbox.events.retain(|event| event.0 != agent);
        let Some(mover) = self.movers.get_mut(agent) else { return };
        mover.body.flying = saved.flying;
        mover.land(&self.maps[mover.map], mover.feet);
        let rise = saved.rise.map(|rise| rise.0).filter(|rise| rise.abs() <= FASTEST);
        if mover.feet.distance(saved.feet.0) < SAME_PLACE && is_place(saved.velocity.0) && is_place(saved.push.0) {
            (mover.pace, mover.velocity, mover.body.knock) = (saved.velocity.0, saved.velocity.0, saved.push.0);
            (mover.body.airborne, mover.body.rise) = (rise.is_some(), rise.unwrap_or_default());
            mover.acceleration = brisk(mover.pace.length());
        }
        let crossing = saved.link.as_ref().filter(|link| is_place(link.to.0)).map(|link| match &link.jump {
            _ if link.by_game => Crossing::Awaited { link: link.node, to: link.to.0 },
            Some(jump) if is_place(Vec3::new(jump.rise.0, jump.gravity.0, jump.seconds.0)) => {
                Crossing::Jumped { to: link.to.0, rise: jump.rise.0, gravity: jump.gravity.0, left: jump.seconds.0 }
            }
            _ => Crossing::Walked { to: link.to.0 },
        });
        mover.body.owes_landing =
            crossing.is_some_and(Crossing::is_jump) || mover.body.airborne && mover.platformer.is_some();
        let is_awaited = matches!(crossing, Some(Crossing::Awaited { .. }));
        mover.crosses_unheard = is_awaited && (mover.crossing != crossing || mover.crosses_unheard);
        mover.crossing = crossing;
        if let Some(Point(forward)) = saved.forward.filter(|it| mover.info.is_upright && it.0.is_normalized()) {
            mover.forward = forward;
        }
        if is_place(saved.post.0) && saved.post_facing.0.is_normalized() {
            mover.post = Post { position: saved.post.0, forward: saved.post_facing.0 };
        }
        mover.route.next = saved.waypoint.map(|next| next as usize).filter(|&it| it < mover.route.waypoints.len());
        mover.route.backwards = saved.backwards;
    }

    fn restore_orders(&mut self, agent: AgentId, saved: &records::Movement, owners: Owners) {
        if let Some((order, by)) = saved.order.as_ref().zip(owners(saved.order_by)) {
            let mut end = |progress| {
                self.movers.get_mut(agent).into_iter().for_each(|it| it.activity = Activity::Done(by, progress))
            };
            match *order {
                Order::Arrived => end(Progress::Arrived),
                Order::Failed(failure) => end(Progress::Failed(failure.into())),
                Order::Go { goal, speed, within, stop } => {
                    self.go(agent, by, Go { goal: goal.0, speed: speed.0, within: within.0, stop });
                }
                Order::Drive { velocity, acceleration } => {
                    let acceleration = acceleration.map(|acceleration| acceleration.0);
                    self.drive(agent, by, Drive { velocity: velocity.0, acceleration, flying: saved.flying });
                }
            }
        }
        match saved.facing.as_ref().zip(owners(saved.facing_by)) {
            Some((Facing::Point(point), by)) => self.face(agent, by, Face::Point(point.0)),
            Some((Facing::Direction(direction), by)) => self.face(agent, by, Face::Direction(direction.0)),
            None => {}
        }
    }
}
