//! A saved squad, which is matched to a present one by its members. Roles, orders and tactics are saved by the names
//! that trees use.

use super::{Point, Real, Seconds};
use crate::base::ids::{AgentId, NodeId};

records! {
    /// A squad's members, morale, tactic and march.
    Squad {
        /// The moments in its record are on this clock.
        clock: Seconds,
        last_turn: Seconds,
        members: Vec<Member>,
        /// The most members that it has had at once since it was last at peace.
        full_strength: u32,
        /// How many members had a role when roles were last dealt.
        roles_dealt: u32,
        /// How far its morale is below 1.
        shock: Real,
        threat: Option<Threat>,
        tactic: String,
        tactic_began: Seconds,
        /// How many flanks and advances, advances, and grenades it has tried. Members take turns by these.
        pushes: u32,
        advances: u32,
        throws: u32,
        next_grenade: Seconds,
        /// The center of its last search.
        searched: Point,
        destination: Option<Destination>,
        /// Whose trail the formation follows, and that trail from its newest point.
        trail_leader: AgentId,
        trail: Vec<Footprint>,
    }

    /// One agent of a squad, with its role and its order.
    Member {
        brain: AgentId,
        fitness: Fitness,
        role: String,
        order: String,
        /// Tells the order from an earlier one of the same kind.
        order_number: u32,
        progress: OrderProgress,
        place: Option<Point>,
        /// In a formation: how fast its place moves, and where to look from it.
        speed: Real,
        facing: Option<Point>,
    }

    /// The enemy that the plan is about.
    Threat {
        node: NodeId,
        origin: Point,
        velocity: Point,
        age: Real,
        /// Where it has stayed, and since when.
        anchor: Point,
        anchored_at: Seconds,
    }

    /// Where the game has sent the squad, and how fast.
    Destination {
        place: Point,
        speed: Real,
        reached: bool,
    }

    /// A point of the leader's trail.
    Footprint {
        place: Point,
        heading: Point,
        narrow: bool,
    }
}

words! {
    Fitness { Fit, Resting, Down }
    OrderProgress { Given, Underway, Ended }
}
