//! The functions that expressions can call.

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::base::shared_text;
use crate::base::value::{Foreign, Type, Value};
use crate::decide::run::Cx;

pub const MOST_ARGUMENTS: usize = 4;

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
const PLACE: &[Type] = &[Type::Vector, Type::Node, Type::Cell];

fn numbers(arguments: &[Value; MOST_ARGUMENTS]) -> [f64; MOST_ARGUMENTS] {
    arguments.each_ref().map(|argument| argument.as_number().unwrap_or(f64::NAN))
}

fn vector(arguments: &[Value; MOST_ARGUMENTS]) -> Value {
    Vec3::from_slice(&numbers(arguments).map(|part| part as f32)).into()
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

/// A function of vectors.
macro_rules! vectors {
    ($name:ident($($vector:ident),*) -> $gives:ident = $result:expr, $help:literal) => {
        Function {
            name: stringify!($name),
            usage: stringify!($name($($vector),*)),
            help: $help,
            takes: &[$(vectors!(@vector $vector)),*],
            gives: Type::$gives,
            call: |_, arguments| {
                let [$($vector,)* ..] = arguments.each_ref().map(|it| it.as_vector().unwrap_or(Vec3::NAN));
                $result.into()
            },
        }
    };
    (@vector $argument:ident) => { VECTOR };
}

/// The `y` of a value whose type is known only when it is read, in a 2D tree.
pub(super) const Y_IN_2D: Function = Function {
    name: "y",
    usage: "value.y",
    help: "",
    takes: &[&[Type::Any]],
    gives: Type::Any,
    call: |cx, [whole, ..]| match whole {
        Value::Vector(vector) => (vector.z * cx.program.scale.foreshortening()).into(),
        _ => super::eval::part(whole, &Value::Text(shared_text!("y"))).unwrap_or_default(),
    },
};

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
    maths!(inverse_lerp(from, to, x) = (x - from) / (to - from), "0 where `x` is `from`, and 1 where it is `to`."),
    maths!(
        smoothstep(from, to, x) =
            Some(((x - from) / (to - from)).clamp(0.0, 1.0)).map_or(0.0, |t| t * t * (3.0 - 2.0 * t)),
        "Eases from 0 to 1 as `x` goes between the two."
    ),
    maths!(
        move_toward(from, to, step) = if (to - from).abs() <= step { to } else { from + step * (to - from).signum() },
        "`from`, moved by at most `step`."
    ),
    maths!(
        snapped(x, step) = if step == 0.0 { x } else { (x / step + 0.5).floor() * step },
        "The nearest multiple of `step`."
    ),
    maths!(fmod(x, y) = x % y, "The same as `x % y`."),
    maths!(fposmod(x, y) = x - y * (x / y).floor(), "The remainder, with the sign of `y`."),
    maths!(
        wrapf(x, low, high) = if low == high { low } else { low + (x - low).rem_euclid(high - low) },
        "`x`, wrapped round between the two."
    ),
    maths!(exp(x) = x.exp(), "e to the power of `x`."),
    maths!(log(x) = x.ln(), "The natural logarithm."),
    maths!(sin(angle) = angle.sin(), "The sine. Angles are in radians."),
    maths!(cos(angle) = angle.cos(), "The cosine."),
    maths!(tan(angle) = angle.tan(), "The tangent."),
    maths!(asin(x) = x.clamp(-1.0, 1.0).asin(), "The angle that has this sine."),
    maths!(acos(x) = x.clamp(-1.0, 1.0).acos(), "The angle that has this cosine."),
    maths!(atan(x) = x.atan(), "The angle that has this tangent."),
    maths!(atan2(y, x) = y.atan2(x), "The angle of the point (`x`, `y`)."),
    maths!(deg_to_rad(degrees) = degrees.to_radians(), "Radians for degrees."),
    maths!(rad_to_deg(radians) = radians.to_degrees(), "Degrees for radians."),
    Function {
        name: "random",
        usage: "random(low, high)",
        help: "Any number between the two, from the agent's own stream.",
        takes: &[NUMBER, NUMBER],
        gives: Type::Number,
        call: |cx, arguments| {
            let [low, high, ..] = numbers(arguments);
            cx.random().between(low, high).into()
        },
    },
    Function {
        name: "Vector3",
        usage: "Vector3(x, y, z)",
        help: "A vector, in meters.",
        takes: &[NUMBER, NUMBER, NUMBER],
        gives: Type::Vector,
        call: |_, arguments| vector(arguments),
    },
    Function {
        name: "Vector2",
        usage: "Vector2(x, y)",
        help: "A vector, in pixels. A part that is a length already, such as `64px` or `spot.x`, stays as long.",
        // The parser gives it the three parts in meters.
        takes: &[NUMBER, NUMBER, NUMBER],
        gives: Type::Vector,
        call: |_, arguments| vector(arguments),
    },
    Function {
        name: "Vector2i",
        usage: "Vector2i(x, y)",
        help: "A cell. As a place, it is the middle of that cell of the agent's grid.",
        takes: &[NUMBER, NUMBER],
        gives: Type::Cell,
        call: |_, arguments| Value::Cell(IVec2::from_slice(&numbers(arguments).map(|part| part as i32))),
    },
    Function {
        name: "Color",
        usage: "Color(r, g, b, a)",
        help: "A color, from parts between 0 and 1. Without `a` it is opaque.",
        takes: &[NUMBER, NUMBER, NUMBER, NUMBER],
        gives: Type::Color,
        call: |_, arguments| Value::Foreign(Foreign::color(numbers(arguments).map(|part| part as f32).into())),
    },
    vectors!(dot(a, b) -> Number = a.dot(b), "The dot product."),
    vectors!(cross(a, b) -> Vector = a.cross(b), "The cross product."),
    vectors!(angle(vector) -> Number = vector.z.atan2(vector.x), "Its angle from +X, clockwise as seen from above or on the screen."),
    vectors!(angle_to(a, b) -> Number = a.xz().perp_dot(b.xz()).atan2(a.xz().dot(b.xz())), "The turn from `a` to `b`, measured as `angle` is."),
    Function {
        name: "rotated",
        usage: "rotated(vector, angle)",
        help: "The vector, turned clockwise as seen from above or on the screen.",
        takes: &[VECTOR, NUMBER],
        gives: Type::Vector,
        call: |_, arguments| {
            arguments[0].as_vector().unwrap_or_default().rotate_y(-numbers(arguments)[1] as f32).into()
        },
    },
    Function {
        name: "direction_to",
        usage: "direction_to(from, to)",
        help: "The direction, of length 1, from one place to another. Zero when either is unknown.",
        takes: &[PLACE, PLACE],
        gives: Type::Vector,
        call: |cx, [a, b, ..]| {
            cx.locate(a).zip(cx.locate(b)).map_or(Vec3::ZERO, |(a, b)| (b - a).normalize_or_zero()).into()
        },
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
        help: "Meters between two vectors, nodes or cells. Infinite when either is unknown.",
        takes: &[PLACE, PLACE],
        gives: Type::Number,
        call: |cx, [a, b, ..]| cx.locate(a).zip(cx.locate(b)).map_or(f32::INFINITY, |(a, b)| a.distance(b)).into(),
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
        help: "The number of elements, of a dictionary's entries, or of a string's characters.",
        takes: &[&[Type::Array, Type::Text, Type::Dictionary]],
        gives: Type::Number,
        call: |_, [whole, ..]| {
            let size = match whole {
                Value::Text(text) => text.chars().count(),
                Value::Map(map) => map.len(),
                Value::Foreign(_) => whole.foreign_entries().len(),
                _ => whole.items().len(),
            };
            (size as f64).into()
        },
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
