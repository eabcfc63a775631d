//! What an agent, or a sensor that works alone, remembers. An `age` is the seconds since something happened.

use super::{Point, Real, Seconds, Stream};
use crate::base::ids::NodeId;

records! {
    Senses {
        random: Stream,
        /// Where its first sensor was at its last look.
        eyes: Option<Point>,
        memories: Vec<Memory>,
        target: NodeId,
        /// Since the target was chosen.
        target_age: Seconds,
        /// Things of interest that need no second look.
        noticed: Vec<NodeId>,
        stimulus: Option<Stimulus>,
        damage: Option<Damage>,
        /// What it is about to tell its allies, and how soon.
        report: Option<Report>,
        report_in: Seconds,
        /// How many of its space's latest sounds it has yet to hear.
        unheard: u64,
    }

    /// What is believed of one target. An absent age means that it never happened.
    Memory {
        node: NodeId,
        certainty: Certainty,
        awareness: Real,
        level: Level,
        visible: bool,
        /// It is in view but not yet seen, with this much of the reaction time behind it.
        reacting: Option<Real>,
        last_known: Sighting,
        /// Its origin and facing at the last look that had it in view.
        viewed_origin: Point,
        viewed_facing: Point,
        viewed_age: Option<Seconds>,
        seen_age: Option<Seconds>,
        /// Since it last became visible.
        appeared_age: Option<Seconds>,
        /// Since it last hurt the agent.
        hurt_age: Option<Seconds>,
        /// Awareness a second that its last noise gives, and for how many seconds more.
        noise_gain: Real,
        noise_left: Real,
    }

    /// Where a sense put a target.
    Sighting {
        position: Point,
        origin: Point,
        velocity: Point,
        sense: String,
        age: Option<Seconds>,
    }

    /// The last thing that was worth a look.
    Stimulus {
        position: Point,
        kind: String,
        source: NodeId,
        age: Seconds,
    }

    /// The last hit.
    Damage {
        amount: Real,
        source: NodeId,
        position: Option<Point>,
        age: Seconds,
    }

    Report {
        node: NodeId,
        sighting: Sighting,
    }

    /// A noise that somebody has yet to hear, or with `report` an ally's call.
    Sound {
        position: Point,
        radius: Real,
        faction: Option<String>,
        kind: String,
        source: NodeId,
        report: Option<Report>,
    }
}

words! {
    Certainty { Glimpsed, Placed, Identified }
    Level { Unaware, Suspicious, Alerted, Hostile }
}
