//! Where an agent is going. Its path is found again.

use serde::{Deserialize, Serialize};

use super::{Point, Real};
use crate::base::ids::NodeId;

records! {
    /// An agent's velocity, movement and facing orders, and patrol progress.
    Movement {
        /// Where its feet were. A body that is elsewhere at the load starts from rest.
        feet: Point,
        velocity: Point,
        /// The velocity that is left from knockback.
        push: Point,
        /// Its upward speed, while it is in the air.
        rise: Option<Real>,
        flying: bool,
        order: Option<Order>,
        /// The task that gave the order. Absent for the game's script.
        order_by: Option<u32>,
        facing: Option<Facing>,
        facing_by: Option<u32>,
        link: Option<Link>,
        /// The way that it faced, if its body stays upright and so does not say.
        forward: Option<Point>,
        post: Point,
        post_facing: Point,
        /// The index of the waypoint that its patrol goes to next.
        waypoint: Option<u32>,
        backwards: bool,
    }

    /// A navigation link that it is crossing, or a jump that it is making.
    Link {
        to: Point,
        /// Whether the game's script moves the body across, and the link's node.
        by_game: bool,
        node: NodeId,
        jump: Option<Jump>,
    }

    /// The rest of an arc to a link's end.
    Jump {
        /// Its upward speed.
        rise: Real,
        gravity: Real,
        seconds: Real,
    }
}

/// An agent's movement order, or the result of its last one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Go {
        goal: Point,
        speed: Real,
        within: Real,
        stop: bool,
    },
    Drive {
        velocity: Point,
        acceleration: Option<Real>,
    },
    /// This and `Failed` are orders that have ended, whose task has not read the result yet.
    Arrived,
    Failed(Failure),
}

/// An order to face a point or a direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Facing {
    Point(Point),
    Direction(Point),
}

words! {
    Failure { Unreachable, Stuck, NoMesh, NoTarget }
}
