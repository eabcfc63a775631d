//! One reason for or against an option, as a score from 0 to 1.

use crate::decide::prelude::*;

const CURVE_SAMPLES: usize = 257;
const RESPONSES: &[&str] = &["linear", "power", "logistic", "step", "curve"];

pub const FIELDS: &[Param] = &[
    Param::new("input", Shape::Expression(Type::Any, ""), "A number, or a bool that counts as 0 or 1.").required(),
    Param::number("from", 0.0, "", "The input that is scaled to 0. Above `to`, a lower input scores higher.")
        .within(f64::MIN, f64::MAX),
    Param::number("to", 1.0, "", "The input that is scaled to 1.").within(f64::MIN, f64::MAX),
    Param::new("response", Shape::Choice(RESPONSES), "How the scaled input becomes the score."),
    Param::number("exponent", 2.0, "", "Of a `power`. Above 1 it rises late, and below 1 early.").within(0.01, 100.0),
    Param::number("midpoint", 0.5, "", "The scaled input at which a `logistic` or a `step` rises.").within(0.0, 1.0),
    Param::number("steepness", 10.0, "", "How sharply a `logistic` rises.").within(0.01, 1000.0),
    Param::new("curve", Shape::Resource("Curve"), "The response `curve`: its whole domain spans the scaled input."),
];

pub const PARAM: Param =
    Param::new("considerations", Shape::Records(FIELDS), "Their scores are multiplied, so any zero is a veto.");

/// One input to an option's score, scaled to the range 0 to 1 and passed through a response curve.
pub struct Consideration {
    input: Expression,
    from: Number,
    to: Number,
    response: Response,
}

/// A response curve, which maps a scaled input to a score.
enum Response {
    Linear,
    Power { exponent: Number },
    Logistic { midpoint: Number, steepness: Number },
    Step { midpoint: Number },
    Curve(Vec<f32>),
}

impl Consideration {
    pub fn build(b: &mut Builder) -> Option<Self> {
        let (from, to, response) = (b.number("from"), b.number("to"), Response::build(b));
        if from.as_constant().is_some_and(|from| Some(from) == to.as_constant()) {
            b.error(format!("`from` and `to` are both {from}. Give the two ends of the input's range."));
        }
        let input = b.expression("input")?;
        if !Type::Number.accepts(input.ty) && input.ty != Type::Bool {
            b.error(format!("input: `{input}` gives {}. Make it give a number or a bool.", input.ty));
        }
        Some(Self { input, from, to, response })
    }

    /// An input that is not a number scores 0.
    fn score(&self, cx: &mut Cx) -> f64 {
        let input = match self.input.value(cx) {
            Value::Bool(flag) => flag.into(),
            value => value.as_number().unwrap_or(f64::NAN),
        };
        let (from, to) = (self.from.get(cx), self.to.get(cx));
        let scaled = ((input - from) / (to - from)).clamp(0.0, 1.0);
        let score = if scaled.is_nan() { 0.0 } else { self.response.at(cx, scaled) };
        if score > 0.0 { score.min(1.0) } else { 0.0 }
    }
}

/// The product of the scores, with a compensation factor for their number. Without it, each further consideration would
/// count against its option.
pub fn combined(considerations: &[Consideration], cx: &mut Cx) -> f64 {
    let mut product = 1.0;
    for consideration in considerations {
        product *= consideration.score(cx);
        if product == 0.0 {
            return 0.0;
        }
    }
    product + (1.0 - product) * (1.0 - 1.0 / considerations.len().max(1) as f64) * product
}

impl Response {
    fn build(b: &mut Builder) -> Self {
        let (exponent, midpoint, steepness) = (b.number("exponent"), b.number("midpoint"), b.number("steepness"));
        let curve = b.given("curve").cloned();
        let name = if curve.is_some() && b.given("response").is_none() { "curve".into() } else { b.text("response") };
        match name.as_str() {
            "power" => Self::Power { exponent },
            "logistic" => Self::Logistic { midpoint, steepness },
            "step" => Self::Step { midpoint },
            "curve" => {
                let missing = || "the response is `curve`, and there is none. Give it a `curve`.".to_owned();
                let heights = curve.ok_or_else(missing).and_then(|curve| b.library.curve(&curve, CURVE_SAMPLES));
                heights.map_err(|problem| b.error(problem)).map_or(Self::Linear, Self::Curve)
            }
            _ => Self::Linear,
        }
    }

    fn at(&self, cx: &mut Cx, x: f64) -> f64 {
        match self {
            Self::Linear => x,
            Self::Power { exponent } => x.powf(exponent.get(cx)),
            Self::Logistic { midpoint, steepness } => logistic(x, midpoint.get(cx), steepness.get(cx)),
            Self::Step { midpoint } => (x >= midpoint.get(cx)).into(),
            Self::Curve(heights) => {
                let place = x * (heights.len() - 1) as f64;
                let [left, right] = [place.floor(), place.ceil()].map(|index| f64::from(heights[index as usize]));
                left + (right - left) * place.fract()
            }
        }
    }
}

/// A logistic curve, rescaled to give exactly 0 and 1 at the ends, so that it can veto an option.
pub fn logistic(x: f64, midpoint: f64, steepness: f64) -> f64 {
    let [low, here, high] = [0.0, x, 1.0].map(|x| 1.0 / (1.0 + (steepness * (midpoint - x)).exp()));
    (here - low) / (high - low)
}
