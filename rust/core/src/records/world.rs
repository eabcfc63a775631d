//! What belongs to no one agent.

use super::{Hex, Named, Point, Real, Seconds, Senses, Sound, Squad};
use crate::base::ids::{NodeId, SpaceId};

records! {
    World {
        seed: Hex,
        groups: Vec<Group>,
        /// One less `Wits.light`.
        darkness: f64,
        relations: Vec<FactionPair>,
        /// The sensors that have no brain.
        sensors: Vec<LoneSensor>,
        sounds: Vec<Sounds>,
        /// What agents are given, and where each director stands.
        pressure: Real,
        directors: Vec<Director>,
        squads: Vec<Squad>,
        influence: Vec<Layer>,
    }

    /// The shared keys of the brains that have this `group`.
    Group {
        name: String,
        keys: Named,
    }

    FactionPair {
        of: String,
        to: String,
        relation: Relation,
    }

    LoneSensor {
        node: NodeId,
        senses: Senses,
    }

    /// The sounds of one space, the oldest first.
    Sounds {
        space: SpaceId,
        sounds: Vec<Sound>,
    }

    Director {
        node: NodeId,
        pressure: f64,
        /// Where the reports so far would have it.
        goal: f64,
    }

    /// An influence layer: one of the game's, or with `faction` one that Wits keeps.
    Layer {
        space: SpaceId,
        name: String,
        faction: Option<String>,
        stamps: Vec<Stamp>,
    }

    Stamp {
        position: Point,
        radius: Real,
        strength: Real,
        age: Seconds,
    }
}

words! {
    Relation { Neutral, Friendly, Hostile }
}
