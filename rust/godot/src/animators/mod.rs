//! The nodes that show what a brain does: `WitsAnimator` and `WitsMotionMatcher`.

mod animator;
mod link;
mod matcher;
mod sample;
mod sprites;
