//! The layout of each task kind's state in format 1: its 64-bit words in order, and the field that each becomes.

use glam::Vec3;

use crate::base::time::Time;
use crate::base::value::Value;
use crate::records::Seconds;

/// What one or more words of a task's state meant in format 1, with the name of the field that they become.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    Flag(&'static str),
    Count(&'static str),
    /// The count plus one, or 0 for none.
    OptionalCount(&'static str),
    Real(&'static str),
    Moment(&'static str),
    Node(&'static str),
    /// Two words.
    Point(&'static str),
    /// This many points, whose names end in their indices.
    Points(&'static str, usize),
    /// These three still matter after the task has exited.
    LastingCount(&'static str),
    Cooldown(&'static str),
    LastChild,
    /// How many children have ended.
    Cursor,
    /// The index of a machine's state.
    State,
    /// Eight words, each byte of which is one more than a child's index.
    Plan,
    Phase,
    /// One more than the index of a planner's goal, and the index of a method.
    Goal,
    Method,
    /// The words that are left over: one for each number parameter that was an expression, or one for each transition
    /// with `after`, or two for each goal.
    Parameters,
    Transitions,
    Goals,
    Unused(usize),
}

use Word::*;

const TACTICAL_MOVE: [Word; 2] = [Real("speed"), Cooldown("rested")];
const BLOW: [Word; 4] = [Node("victim"), Flag("committed"), Moment("falls"), Cooldown("rested")];
pub(super) const PHASES: [&str; 6] = ["searching", "going", "hiding", "stepping_out", "looking", "acting"];

#[rustfmt::skip]
pub(super) fn of(kind: &str) -> Vec<Word> {
    let words: &[&[Word]] = match kind {
        "sequence" | "selector" => &[&[Cursor]],
        "random_sequence" | "random_selector" => &[&[Unused(1), LastChild]],
        "chance" => &[&[Flag("won")]],
        "cooldown" => &[&[Moment("duration"), Cooldown("ready")]],
        "delay" => &[&[Moment("start")]],
        "for_each" => &[&[Count("index")]],
        "repeat" | "retry" | "until" => &[&[Count("left")]],
        "run_limit" => &[&[LastingCount("used")]],
        "timeout" => &[&[Moment("limit")]],
        "wait" => &[&[Moment("end")]],
        "machine" => &[&[Transitions, State, Moment("dwell")]],
        "state" => &[&[Transitions]],
        "option" => &[&[Unused(1), Cooldown("ready"), Cursor]],
        "action" => &[&[Cooldown("rest"), Cursor]],
        "goap" => &[&[Plan, Goals, Goal, Unused(4)]],
        "htn" => &[&[Plan, Method]],
        "attack" => &[&BLOW, &[Real("reach"), Flag("was_visible"), Flag("landed")]],
        "shoot" => &[&BLOW, &[Node("target"), Flag("fired"), Count("left")]],
        "token" => &[&[OptionalCount("limit"), Moment("turn"), Real("within")]],
        "detour" => &[&[Real("near")]],
        "find_position" => &[&TACTICAL_MOVE, &[Flag("has_point")]],
        "use_place" => &[&TACTICAL_MOVE, &[Node("node"), Point("goal"), Flag("is_using")]],
        "take_cover" => &[&TACTICAL_MOVE, &[
            Phase, Flag("cover_high"), Point("cover_position"), Point("cover_facing"), Point("cover_left"),
            Point("cover_right"), Point("peek"), Point("checked_for"), Point("shunned"), Real("nearest"),
            Real("peeks_left"), Count("blind_peeks"), Count("misses"), Moment("check"), Moment("wait"),
        ]],
        "flank" => &[&TACTICAL_MOVE, &[
            Real("angle"), Real("min_distance"), Real("max_distance"), Real("max_exposure"), Real("max_length"),
            Point("line_start"), Point("planned_for"), Points("corner", 16), Count("count"), Count("next"),
            Count("plans"),
        ]],
        "search" => &[&[
            Point("centre"), Real("reach"), Real("pace"), Points("place", 6), Count("count"), Point("ahead"),
            Moment("turn_back"), Moment("move_on"), Moment("give_up"),
        ]],
        "obey" => &[&[Count("number")]],
        "keep_formation" => &[&[Cooldown("rest")]],
        "travel_animation" => &[&[Moment("heard"), Real("position")]],
        "move_to" => &[&[Parameters, Flag("is_new")]],
        "follow" => &[&[Parameters, Cooldown("rest")]],
        "wander" => &[&[Parameters, Moment("rest")]],
        "patrol" => &[&[Cooldown("rest"), Parameters, Moment("stay"), Moment("leave")]],
        "keep_distance" => &[&[Parameters, Cooldown("rest"), Flag("is_backing"), Point("refuge")]],
        "flee_from" => &[&[Parameters, Point("goal"), Moment("rethink")]],
        "strafe" => &[&[Parameters, Moment("end"), Moment("may_turn_back"), Flag("goes_left"), Real("radius")]],
        "look_around" => &[&[Parameters, Moment("start"), Moment("end"), Point("ahead"), Flag("is_mirrored")]],
        "steer_pursue" | "steer_evade" => &[&[Parameters, Point("last"), Point("velocity")]],
        "steer_wander" => &[&[Parameters, Point("home"), Point("course")]],
        "steer_path" => &[&[Parameters, Count("leg")]],
        _ => &[&[Parameters]],
    };
    words.concat()
}

impl Word {
    /// `None` for those that take what is left over.
    pub fn length(self) -> Option<usize> {
        match self {
            Parameters | Transitions | Goals => None,
            Point(_) => Some(2),
            Points(_, count) => Some(2 * count),
            Plan => Some(8),
            Unused(count) => Some(count),
            _ => Some(1),
        }
    }
}

pub(super) fn moment(word: u64) -> Value {
    Seconds(Time::bounded(word as i64)).rounded().into()
}

pub(super) fn point(words: &[u64]) -> Value {
    Vec3::from_array([words[0], words[0] >> 32, words[1]].map(|bits| f32::from_bits(bits as u32))).into()
}
