//! What a query can measure at a point, and how that becomes a score.

use crate::decide::prelude::*;

const CURVE_SAMPLES: usize = 129;
/// An infinite measure, such as the distance to allies that do not exist, counts as this in a score.
const LARGEST: f32 = 1e6;

/// What a query test measures at each point. [`MEASURES`] has the names that trees use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::tasks) enum Measure {
    Distance,
    PathLength,
    Sight,
    Hidden,
    Peek,
    Angle,
    Height,
    Influence,
    AllyDistance,
    Exits,
    HighCover,
    Taken,
    Expression,
    Callback,
}

/// In the order of `Measure::ALL`.
pub const MEASURES: &[&str] = &[
    "distance",
    "path_length",
    "sight",
    "hidden",
    "peek",
    "angle",
    "height",
    "influence",
    "ally_distance",
    "exits",
    "high_cover",
    "taken",
    "expression",
    "callback",
];
pub const RESPONSES: &[&str] = &["value", "linear", "band", "curve"];

impl Measure {
    const ALL: [Self; MEASURES.len()] = [
        Self::Distance,
        Self::PathLength,
        Self::Sight,
        Self::Hidden,
        Self::Peek,
        Self::Angle,
        Self::Height,
        Self::Influence,
        Self::AllyDistance,
        Self::Exits,
        Self::HighCover,
        Self::Taken,
        Self::Expression,
        Self::Callback,
    ];

    pub fn name(self) -> &'static str {
        MEASURES[self as usize]
    }

    /// How expensive the test is, as a rank. The cheapest run first.
    pub fn price(self) -> u8 {
        match self {
            Self::Distance | Self::Height | Self::HighCover => 0,
            Self::Taken | Self::Angle | Self::AllyDistance | Self::Exits => 1,
            Self::Influence | Self::Expression => 2,
            Self::Sight | Self::Hidden => 3,
            Self::Peek => 4,
            Self::PathLength => 5,
            Self::Callback => 6,
        }
    }

    /// A costly test is run only on a point that could still win.
    pub fn is_costly(self) -> bool {
        self.price() >= Self::Sight.price()
    }

    /// Whether it is measured against the threat when no place is given. Others are against the agent.
    pub fn concerns_threat(self) -> bool {
        matches!(self, Self::Sight | Self::Hidden | Self::Peek | Self::Angle)
    }
}

const fn any_number(param: Param) -> Param {
    param.within(f64::NEG_INFINITY, f64::INFINITY)
}

pub const FIELDS: &[Param] = &[
    Param::new("test", Shape::Choice(MEASURES), "What it measures at each point. True is 1, and false 0.").required(),
    Param::new(
        "to",
        Shape::Place(""),
        "What it measures against. If it is empty: the threat for `sight`, `hidden`, `peek` and `angle`, else the agent.",
    ),
    any_number(Param::optional_number("min", "", "A point that measures less is dropped.")),
    any_number(Param::optional_number("max", "", "A point that measures more is dropped.")),
    Param::number("weight", 0.0, "", "The response is multiplied by this, and added to the point's score.")
        .within(-LARGEST as f64, LARGEST as f64),
    Param::new(
        "response",
        Shape::Choice(RESPONSES),
        "`value` is the measure itself. `linear` rises from 0 at `low` to 1 at `high`, `band` is 1 between the two, and \
         `curve` spans them.",
    ),
    Param::number("low", 0.0, "", "Where the response starts.").within(-LARGEST as f64, LARGEST as f64),
    Param::number("high", 1.0, "", "Where the response ends.").within(-LARGEST as f64, LARGEST as f64),
    Param::new("curve", Shape::Resource("Curve"), "The response `curve`."),
    Param::text("layer", "The layer that `influence` reads."),
    Param::new("expression", Shape::Expression(Type::Any, ""), "A number or a bool, which may read `self.candidate`."),
    Param::text("method", "The body's method that a `callback` calls. Only a `WitsQuery` resource may have one."),
];

/// How a measured value is mapped to a score.
enum Response {
    Value,
    Linear,
    Band,
    /// With its least and its greatest height.
    Curve {
        heights: Vec<f32>,
        range: (f32, f32),
    },
}

/// One compiled test of a query: what it measures, which values pass, and how they score.
pub(super) struct Test {
    pub measure: Measure,
    pub to: Option<Expression>,
    /// The layer or the method.
    pub name: String,
    pub expression: Option<Expression>,
    /// A value that the task requires of the measure. It replaces `min` and `max`.
    pub required: Option<f32>,
    /// `min`, `max`, `weight`, `low` and `high`.
    numbers: [Number; 5],
    response: Response,
}

/// A test's numbers, as they were when the query started.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    min: f32,
    pub max: f32,
    weight: f32,
    low: f32,
    high: f32,
}

impl Scale {
    /// From 0 at `low` to 1 at `high`.
    fn share(&self, value: f32) -> f32 {
        let share = (value - self.low) / (self.high - self.low);
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    #[inline]
    fn weigh(self, values: &mut [f32], response: impl Fn(f32) -> f32) {
        for value in values {
            let gain = self.weight * response(*value);
            *value = if (self.min <= *value) & (*value <= self.max) { gain } else { f32::NAN };
        }
    }
}

impl Test {
    pub fn read(b: &mut Builder, may_call: bool) -> Self {
        let kind = b.text("test");
        let measure = Measure::ALL.into_iter().find(|measure| measure.name() == kind).unwrap_or(Measure::Distance);
        let (min, max, weight) = (b.optional_number("min"), b.optional_number("max"), b.number("weight"));
        if min.is_none() && max.is_none() && weight.as_constant() == Some(0.0) {
            b.error(format!("this `{kind}` test does nothing. Give it a `weight`, a `min` or a `max`."));
        }
        let or = |number: Option<Number>, default| number.unwrap_or(Number::constant(default));
        let numbers = [or(min, f64::NEG_INFINITY), or(max, f64::INFINITY), weight, b.number("low"), b.number("high")];
        let [min, max, _, low, high] = numbers.each_ref().map(Number::as_constant);
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            b.error("`min` is more than `max`, which drops every point. Swap them.");
        }
        let response = Response::read(b);
        if !matches!(response, Response::Value | Response::Band) && low.is_some() && low == high {
            b.error("`low` and `high` are the same. Give the two ends of the measure's range.");
        }
        let needed = match measure {
            Measure::Influence => Some("layer"),
            Measure::Expression => Some("expression"),
            Measure::Callback => Some("method"),
            _ => None,
        };
        if let Some(needed) = needed.filter(|needed| b.given(needed).is_none()) {
            b.error(format!("the test `{kind}` has no `{needed}`. Give it one."));
        } else if measure == Measure::Callback && !may_call {
            b.error("a `callback` runs the game's code, so a task cannot hold one. Put the query in a WitsQuery.");
        }
        let expression = b.expression("expression");
        if let Some(wrong) = expression.as_ref().filter(|it| !Type::Number.accepts(it.ty) && it.ty != Type::Bool) {
            b.error(format!("expression: `{wrong}` gives {}. Make it give a number or a bool.", wrong.ty));
        }
        let name = b.text(if measure == Measure::Callback { "method" } else { "layer" });
        Self { measure, to: b.expression("to"), name, expression, required: None, numbers, response }
    }

    pub fn requiring(measure: Measure, value: f32) -> Self {
        let numbers = [f64::NEG_INFINITY, f64::INFINITY, 0.0, 0.0, 1.0].map(Number::constant);
        let (name, required) = (String::new(), Some(value));
        Self { measure, to: None, name, expression: None, required, numbers, response: Response::Value }
    }

    pub fn scale(&self, cx: &mut Cx) -> Scale {
        let [min, max, weight, low, high] = self.numbers.each_ref().map(|number| number.get(cx) as f32);
        let (min, max) = self.required.map_or((min, max), |value| (value, value));
        Scale { min, max, weight, low, high }
    }

    /// Replaces measured values with their scores. A value that is outside the limits or NaN becomes NaN, which drops
    /// the point.
    #[inline]
    pub fn score(&self, scale: &Scale, values: &mut [f32]) {
        match &self.response {
            Response::Value => scale.weigh(values, |value| value.clamp(-LARGEST, LARGEST)),
            Response::Linear => scale.weigh(values, |value| scale.share(value)),
            Response::Band => {
                let (low, high) = (scale.low.min(scale.high), scale.low.max(scale.high));
                scale.weigh(values, |value| if (low <= value) & (value <= high) { 1.0 } else { 0.0 });
            }
            Response::Curve { heights, .. } => scale.weigh(values, |value| {
                let place = scale.share(value) * (heights.len() - 1) as f32;
                let (left, right) = (heights[place as usize], heights[place.ceil() as usize]);
                left + (right - left) * place.fract()
            }),
        }
    }

    /// The most that a costly test can add to the score of a point that is `distance` from what it measures against.
    pub fn best_gain(&self, scale: &Scale, distance: f32) -> f32 {
        let (least, most) = match self.measure {
            Measure::Sight | Measure::Hidden | Measure::Peek => (0.0, 1.0),
            Measure::PathLength => (distance, LARGEST),
            _ => (-LARGEST, LARGEST),
        };
        let (least, most) = match &self.response {
            Response::Value => (least.max(scale.min), most.min(scale.max)),
            Response::Linear => (scale.share(least), scale.share(most)),
            Response::Band => (0.0, 1.0),
            Response::Curve { range, .. } => *range,
        };
        (least * scale.weight).max(most * scale.weight)
    }
}

impl Response {
    fn curve(heights: Vec<f32>) -> Self {
        let range = heights.iter().fold((LARGEST, -LARGEST), |(least, most), &it| (least.min(it), most.max(it)));
        Self::Curve { heights, range }
    }

    fn read(b: &mut Builder) -> Self {
        match (b.text("response").as_str(), b.given("curve").cloned()) {
            ("linear", _) => Self::Linear,
            ("band", _) => Self::Band,
            (_, Some(curve)) => {
                b.library.curve(&curve, CURVE_SAMPLES).map_err(|it| b.error(it)).map_or(Self::Linear, Self::curve)
            }
            ("curve", None) => {
                b.error("the response is `curve`, and there is none. Give it a `curve`.");
                Self::Linear
            }
            _ => Self::Value,
        }
    }
}
