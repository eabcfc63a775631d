//! The response of a utility consideration, as points to draw.

use crate::base::value::Map;
use crate::decide::compile::Library;
use crate::decide::tasks::utility::consideration::{FIELDS, logistic};

/// The scores at `count` even steps from `from` to `to`. A field that is an expression is drawn at its default.
pub fn response(record: &Map, library: &mut dyn Library, count: usize) -> Vec<f32> {
    let number = |name: &str| {
        let default = || FIELDS.iter().find(|field| field.name == name)?.default_value().as_number();
        record.get(name).and_then(|given| given.as_number()).or_else(default).unwrap_or_default()
    };
    let curve = record.get("curve").filter(|curve| curve.is_true());
    let named = record.get("response").and_then(|name| name.as_text()).filter(|name| !name.is_empty());
    let sample = |score: &dyn Fn(f64) -> f64| -> Vec<f32> {
        (0..count).map(|step| score(step as f64 / (count.max(2) - 1) as f64) as f32).collect()
    };
    let scores = match named.unwrap_or(if curve.is_some() { "curve" } else { "linear" }) {
        "power" => sample(&|x| x.powf(number("exponent"))),
        "logistic" => sample(&|x| logistic(x, number("midpoint"), number("steepness"))),
        "step" => sample(&|x| (x >= number("midpoint")).into()),
        "curve" => curve.and_then(|curve| library.curve(curve, count).ok()).unwrap_or_default(),
        _ => sample(&|x| x),
    };
    scores.into_iter().map(|score| if score > 0.0 { score.min(1.0) } else { 0.0 }).collect()
}
