//! Heat: a target within `heat_range` is sensed through walls, smoke and darkness, and awareness of it rises slowly.

use super::kinds::{Scratch, Sense, SensorPose};
use super::memory::{Certainty, LastKnown};
use super::turn::{Sensing, closeness};
use super::{Scene, Tuning};

/// The heat sense. It casts no rays, and is off while `heat_range` is 0.
pub(super) struct Heat;

impl Sense for Heat {
    const WORD: &'static str = "heat";

    fn sense(turn: &mut Sensing<impl Scene>, eyes: &SensorPose, scratch: &mut Scratch) {
        let Tuning { heat_range, heat_gain, .. } = eyes.sensor.tuning;
        if heat_range == 0.0 {
            return;
        }
        for near in turn.unseen_within(eyes, heat_range, scratch) {
            let node = turn.sides.targets[near.part].setup.node;
            let origin = turn.scene.parent_pose(near.part).translation.into();
            let record = turn.observer.memory.entry(node, near.part);
            if !record.is_seen_in_this_turn() {
                record.place(LastKnown::still(near.position, origin, Self::NAME, turn.now), Certainty::Placed);
                record.raise_awareness(heat_gain * closeness(near.distance / heat_range));
                turn.draw_attention(origin, Self::NAME, node);
            }
        }
    }
}
