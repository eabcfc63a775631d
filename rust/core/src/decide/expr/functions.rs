//! The functions that expressions can call.

use glam::Vec3;

use crate::base::value::{Type, Value};
use crate::decide::run::Cx;

pub const MOST_ARGUMENTS: usize = 3;

/// A built-in function of expressions: its signature, help and implementation.
pub struct Function {
    pub name: &'static str,
    pub usage: &'static str,
    pub help: &'static str,
    /// The types that each argument may have.
    pub takes: &'static [&'static [Type]],
    pub gives: Type,
    pub call: fn(&mut Cx, &[Value; MOST_ARGUMENTS]) -> Value,
}

const NUMBER: &[Type] = &[Type::Number];
const VECTOR: &[Type] = &[Type::Vector];
const PLACE: &[Type] = &[Type::Vector, Type::Node];

fn numbers(arguments: &[Value; MOST_ARGUMENTS]) -> [f64; MOST_ARGUMENTS] {
    arguments.each_ref().map(|argument| argument.as_number().unwrap_or(f64::NAN))
}

/// A function from numbers to a number.
macro_rules! maths {
    ($name:ident($first:ident $(, $rest:ident)*) = $result:expr, $help:literal) => {
        Function {
            name: stringify!($name),
            usage: concat!(stringify!($name), "(", stringify!($first), $(", ", stringify!($rest),)* ")"),
            help: $help,
            takes: &[NUMBER, $(maths!(@number $rest)),*],
            gives: Type::Number,
            call: |_, arguments| {
                let [$first, $($rest,)* ..] = numbers(arguments);
                Value::Number($result)
            },
        }
    };
    (@number $argument:ident) => { NUMBER };
}

pub const FUNCTIONS: &[Function] = &[
    maths!(abs(x) = x.abs(), "The size of `x`, without its sign."),
    maths!(sign(x) = if x == 0.0 { 0.0 } else { x.signum() }, "−1, 0 or 1."),
    maths!(floor(x) = x.floor(), "Rounds down."),
    maths!(ceil(x) = x.ceil(), "Rounds up."),
    maths!(round(x) = x.round(), "Rounds to the nearest whole number."),
    maths!(sqrt(x) = x.sqrt(), "The square root."),
    maths!(pow(x, power) = x.powf(power), "The same as `x ** power`."),
    maths!(min(a, b) = a.min(b), "The smaller."),
    maths!(max(a, b) = a.max(b), "The larger."),
    maths!(clamp(x, low, high) = x.max(low).min(high), "`x`, kept between the two."),
    maths!(lerp(from, to, weight) = from + (to - from) * weight, "`from` at weight 0, and `to` at 1."),
    Function {
        name: "random",
        usage: "random(low, high)",
        help: "Any number between the two, from the agent's own stream.",
        takes: &[NUMBER, NUMBER],
        gives: Type::Number,
        call: |cx, arguments| {
            let [low, high, _] = numbers(arguments);
            cx.random().between(low, high).into()
        },
    },
    Function {
        name: "Vector3",
        usage: "Vector3(x, y, z)",
        help: "A vector, in metres.",
        takes: &[NUMBER, NUMBER, NUMBER],
        gives: Type::Vector,
        call: |_, arguments| Vec3::from_array(numbers(arguments).map(|part| part as f32)).into(),
    },
    Function {
        name: "position",
        usage: "position(node)",
        help: "Where the node is, or was last known if it is perceivable. Infinite when that is unknown.",
        takes: &[PLACE],
        gives: Type::Vector,
        call: |cx, [place, ..]| cx.locate(place).unwrap_or(Vec3::INFINITY).into(),
    },
    Function {
        name: "distance",
        usage: "distance(a, b)",
        help: "Metres between two vectors or nodes. Infinite when either is unknown.",
        takes: &[PLACE, PLACE],
        gives: Type::Number,
        call: |cx, [a, b, _]| cx.locate(a).zip(cx.locate(b)).map_or(f32::INFINITY, |(a, b)| a.distance(b)).into(),
    },
    Function {
        name: "length",
        usage: "length(vector)",
        help: "The vector's length.",
        takes: &[VECTOR],
        gives: Type::Number,
        call: |_, [vector, ..]| vector.as_vector().map_or(f32::NAN, Vec3::length).into(),
    },
    Function {
        name: "normalized",
        usage: "normalized(vector)",
        help: "The same direction with length 1, or zero.",
        takes: &[VECTOR],
        gives: Type::Vector,
        call: |_, [vector, ..]| vector.as_vector().unwrap_or_default().normalize_or_zero().into(),
    },
    Function {
        name: "size",
        usage: "size(array)",
        help: "The number of elements, or of a string's characters.",
        takes: &[&[Type::Array, Type::Text]],
        gives: Type::Number,
        call: |_, [whole, ..]| (whole.as_text().map_or(whole.items().len(), |text| text.chars().count()) as f64).into(),
    },
    Function {
        name: "str",
        usage: "str(value)",
        help: "The value as a string.",
        takes: &[&[Type::Any]],
        gives: Type::Text,
        call: |_, [value, ..]| Value::text(value.to_string()),
    },
];
