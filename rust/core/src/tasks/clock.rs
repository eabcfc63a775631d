//! The time of day, which the game sets, for daily schedules.

use crate::decide::expr::Function;
use crate::decide::prelude::*;

pub const HOURS_IN_A_DAY: f64 = 24.0;
const NUMBER: &[Type] = &[Type::Number];

pub const FACTS: &[Fact] = &[Fact {
    name: "self.hour",
    ty: Type::Number,
    help: "`Wits.hour`: the time of day, from 0 up to 24. It is −1 until the game sets it.",
    read: |cx| cx.game.systems().hour.unwrap_or(-1.0).into(),
}];

pub const FUNCTIONS: &[Function] = &[Function {
    name: "hour_between",
    usage: "hour_between(from, until)",
    help: "Whether the time of day is in that span, which may pass midnight. False until the game sets `Wits.hour`.",
    takes: &[NUMBER, NUMBER],
    gives: Type::Bool,
    call: |cx, [from, until, ..]| {
        let [from, until] = [from, until].map(|hour| hour.as_number().unwrap_or(f64::NAN));
        let since = |hour: f64| (hour - from).rem_euclid(HOURS_IN_A_DAY);
        let length = if until - from >= HOURS_IN_A_DAY { HOURS_IN_A_DAY } else { since(until) };
        cx.game.systems().hour.is_some_and(|hour| since(hour) < length).into()
    },
}];
