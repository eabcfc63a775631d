//! Motion matching for one character: when to search, and when a better match is worth a transition.

use glam::Vec2;

use super::database::{Database, Future, Moment};

/// Seconds between searches.
const SEARCH_INTERVAL: f32 = 0.1;
/// Seconds until a better match is checked again, before jumping to it. An agent that waits a frame or two for a path
/// seems to stop, and that must not start a stop animation.
const SECOND_LOOK: f32 = 0.04;
/// Seconds that a clip plays, at the least, once its blend has ended.
const LEAST_PLAY: f32 = 0.1;
/// Seconds before a clip's end at which another must be found.
const END_MARGIN: f32 = 0.15;
/// Multiplies the cost of going from a loop to a one-shot clip, since that forces a second jump when the clip ends.
const ONE_SHOT: f32 = 2.0;
/// Meters. Trajectories whose ends are closer than this count as the same.
const SAME_FUTURE: f32 = 0.4;
/// A jump's cost must be below `WORTHWHILE` times the present cost, less `JUMP_COST`. Otherwise two close matches would
/// alternate.
const WORTHWHILE: f32 = 0.8;
const JUMP_COST: f32 = 0.01;
/// Seconds. A shorter jump within a clip would only be a stutter.
const SHORTEST_JUMP: f32 = 0.5;

/// The settings of motion matching.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// Seconds that a jump takes to fade in.
    pub blend_time: f32,
    /// How much a matching pose counts beside a matching trajectory. More is smoother and slower to respond.
    pub pose_weight: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { blend_time: 0.2, pose_weight: 0.1 }
    }
}

/// One character's motion matching state: when it searches next, and what it found last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matcher {
    search_in: f32,
    /// The last search found a better match, which this one must confirm.
    awaits_confirmation: bool,
    /// The trajectory's end when a one-shot clip was last picked, kept while the trajectory stays the same. Without it,
    /// a steady speed that no loop matches would play a stop animation again and again.
    tried: Option<Vec2>,
}

impl Matcher {
    /// Lets time pass, and says whether to [`choose`](Self::choose) now.
    pub fn is_due(&mut self, delta: f32) -> bool {
        self.search_in -= delta;
        self.search_in <= 0.0
    }

    /// The moment to blend to, or `None` to play on.
    pub fn choose(
        &mut self,
        database: &Database,
        tuning: Tuning,
        playing: Option<Moment>,
        future: &Future,
    ) -> Option<Moment> {
        let dwell = tuning.blend_time + LEAST_PLAY;
        let ends_within = |moment: Moment, seconds: f32| {
            database.spans.get(moment.clip).is_none_or(|span| !span.loops && span.seconds - moment.seconds < seconds)
        };
        let query = database.query(playing, future, tuning.pose_weight);
        let lasting = playing.filter(|&moment| !ends_within(moment, END_MARGIN));
        let bound = lasting.map_or(f32::INFINITY, |moment| database.cost(&query, moment) * WORTHWHILE - JUMP_COST);
        let is_stutter = |to: Moment| {
            let span = &database.spans[to.clip];
            lasting.filter(|from| from.clip == to.clip).is_some_and(|from| {
                let apart = (from.seconds - to.seconds).abs();
                apart < SHORTEST_JUMP || (span.loops && span.seconds - apart < SHORTEST_JUMP)
            })
        };
        let loops = |moment: Moment| database.spans[moment.clip].loops;
        let end = future[future.len() - 1].position;
        self.tried = self.tried.filter(|tried| tried.distance(end) < SAME_FUTURE);
        let stays_with_loops = self.tried.is_some()
            && playing.is_some_and(|moment| database.spans.get(moment.clip).is_some_and(|span| span.loops));
        let chosen = database.search(&query, bound, |to| {
            let handicap = if !loops(to) && lasting.is_none_or(loops) { ONE_SHOT } else { 1.0 };
            let refused = ends_within(to, dwell + END_MARGIN) || is_stutter(to) || (stays_with_loops && !loops(to));
            (!refused).then_some(handicap)
        });
        self.awaits_confirmation = chosen.is_some() && lasting.is_some() && !self.awaits_confirmation;
        if self.awaits_confirmation {
            self.search_in = SECOND_LOOK;
            return None;
        }
        if chosen.is_some_and(|to| !loops(to)) {
            self.tried = Some(end);
        }
        self.search_in = if chosen.is_some() { dwell } else { SEARCH_INTERVAL };
        chosen
    }
}
