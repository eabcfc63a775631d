//! An agent's part in a fight. Moments are on its own clock.

use super::{Hex, Point, Real, Seconds};
use crate::base::ids::NodeId;

records! {
    /// An agent's attack tokens, stagger, aim and recent barks.
    Combat {
        melee: Token,
        ranged: Token,
        staggered_until: Seconds,
        aim: Option<Aim>,
        /// Whom it last shot at, and when.
        shot_target: NodeId,
        shot_at: Seconds,
        barks: Vec<Bark>,
    }

    /// The agent's state in one pool of attack tokens.
    Token {
        /// Its place in the queue: lower is served first.
        rank: Option<u64>,
        /// Whose token it holds or waits for.
        target: NodeId,
        held: bool,
        /// When it got the token, or last asked for it.
        since: Seconds,
        /// The task that asked. Absent for the game's script.
        by: Option<u32>,
    }

    /// Where an agent's weapon is aimed, and the shot that it is winding up.
    Aim {
        target: NodeId,
        /// Where the weapon pointed, and when.
        point: Point,
        at: Seconds,
        /// How long its shots take to fly.
        seconds_per_metre: Real,
        shot: Option<Shot>,
    }

    /// A shot that is being wound up. An offset is meters to the right of the line of fire, and above it.
    Shot {
        starts: Seconds,
        falls: Seconds,
        first_offset: [Real; 2],
        last_offset: [Real; 2],
        /// It is meant to miss.
        warning: bool,
    }

    /// A line that it said lately.
    Bark {
        /// The FNV-1a hash of eight zero bytes and the topic.
        topic: Hex,
        place: Point,
        priority: Real,
        ends: Seconds,
        cools: Seconds,
    }
}
