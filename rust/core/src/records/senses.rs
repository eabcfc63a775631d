//! What an agent, or a sensor that works alone, remembers. An `age` is the seconds since something happened.

use super::{Point, Real, Seconds, Stream};
use crate::base::ids::NodeId;

records! {
    /// One observer's memory: its targets, its latest stimulus and damage, and its pending report.
    Senses {
        random: Stream,
        /// Where its first sensor was at its last look.
        eyes: Option<Point>,
        memories: Vec<Memory>,
        target: NodeId,
        /// Since the target was chosen.
        target_age: Seconds,
        /// The things of interest that it has already noticed.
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
        /// Set while it is in view but not yet seen: the seconds of reaction time that have passed.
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

    /// A target's last known position, with the sense that gave it.
    Sighting {
        position: Point,
        origin: Point,
        velocity: Point,
        sense: String,
        age: Option<Seconds>,
    }

    /// The latest thing to investigate, such as a noise.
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

    /// A sighting of an enemy, as it is sent to allies.
    Report {
        node: NodeId,
        sighting: Sighting,
    }

    /// A noise that some observer has not heard yet, or an ally's report if `report` is set.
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
