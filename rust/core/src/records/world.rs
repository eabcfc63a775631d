//! The saved state that belongs to no single agent.

use super::{Hex, Named, Point, Real, Seconds, Senses, Sound, Squad};
use crate::base::ids::{NodeId, SpaceId};

records! {
    /// The shared part of a world's save: groups, factions, sounds, pressure, squads and influence maps.
    World {
        seed: Hex,
        groups: Vec<Group>,
        /// 1 minus `Wits.light`.
        darkness: f64,
        /// `Wits.hour`, if it was set.
        hour: Option<f64>,
        relations: Vec<FactionPair>,
        /// The sensors that have no brain.
        sensors: Vec<LoneSensor>,
        sounds: Vec<Sounds>,
        /// The combat pressure that applies to agents, and the state of each director.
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

    /// A relation that the game has set between two factions.
    FactionPair {
        of: String,
        to: String,
        relation: Relation,
    }

    /// The memory of a sensor that has no brain.
    LoneSensor {
        node: NodeId,
        senses: Senses,
    }

    /// The sounds of one space, the oldest first.
    Sounds {
        space: SpaceId,
        sounds: Vec<Sound>,
    }

    /// The state of one director node, which sets the combat pressure.
    Director {
        node: NodeId,
        pressure: f64,
        /// The pressure that the reports so far move it towards.
        goal: f64,
    }

    /// An influence layer: one of the game's, or a built-in one if `faction` is set.
    Layer {
        space: SpaceId,
        name: String,
        faction: Option<String>,
        stamps: Vec<Stamp>,
    }

    /// One source of influence in a layer.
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
