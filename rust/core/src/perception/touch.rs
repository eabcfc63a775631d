//! Touch: a target within `close_range` is noticed at once, on any side and in any light, unless a wall is between.

use super::kinds::{Scratch, Sense, SensorPose};
use super::memory::{Certainty, LastKnown};
use super::turn::Sensing;
use super::{Level, Scene};

/// The sense of touch. It is off while `close_range` is 0.
pub(super) struct Touch;

impl Sense for Touch {
    const WORD: &'static str = "touch";

    fn sense(turn: &mut Sensing<impl Scene>, eyes: &SensorPose, scratch: &mut Scratch) {
        let range = eyes.sensor.tuning.close_range;
        if range == 0.0 {
            return;
        }
        for near in turn.unseen_within(eyes, range, scratch) {
            let target = &turn.sides.targets[near.part].setup;
            if turn.is_clear(eyes, near.position, target.solid) {
                let origin = turn.scene.parent_pose(near.part).translation.into();
                let record = turn.observer.memory.entry(target.node, near.part);
                record.place(LastKnown::still(near.position, origin, Self::NAME, turn.now), Certainty::Identified);
                record.awareness = record.awareness.max(Level::Hostile.threshold());
                turn.draw_attention(origin, Self::NAME, target.node);
            }
        }
    }
}
