//! The nodes that show what a brain does: `WitsAnimator` and `WitsMotionMatcher`.

mod animator;
mod head;
mod link;
mod matcher;
mod mirroring;
mod model;
mod parameters;
mod playback;
mod sample;
