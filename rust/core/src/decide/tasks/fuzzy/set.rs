//! Fuzzy sets and their membership functions.

use crate::decide::expr::is_keyword;
use crate::decide::prelude::*;

pub const MOST_INPUT_SETS: usize = 64;
pub const MOST_OUTPUT_SETS: usize = 16;

const NAME: Param = Param::text("name", "The word for it in rules.").required();
const SHAPE: Param = Param::new(
    "shape",
    Shape::Choice(&["triangle", "trapezoid", "left_shoulder", "right_shoulder"]),
    "A left shoulder is wholly true below its points, and a right shoulder above them.",
);
const POINTS: Param =
    Param::new("points", Shape::List, "Its corners, rising: 3 for a triangle, 4 for a trapezoid, 2 for a shoulder.");
const INPUT: Param = Param::new("input", Shape::Expression(Type::Number, ""), "The number it describes.").required();

pub const INPUTS: Param =
    Param::new("inputs", Shape::Records(&[NAME, INPUT, SHAPE, POINTS]), "The sets that rules test.");
pub const OUTPUTS: Param =
    Param::new("outputs", Shape::Records(&[NAME, SHAPE, POINTS]), "The sets that describe the result.");

/// A trapezoidal membership function: where it starts to rise, reaches 1, starts to fall and reaches 0. A shoulder has
/// two corners at infinity.
#[derive(Clone, Copy, Default)]
pub struct Set(pub [f64; 4]);

impl Set {
    /// The degree of membership of `x`, from 0 to 1. NaN gives 0.
    pub fn degree(&self, x: f64) -> f64 {
        let [start, top, end_of_top, end] = self.0;
        if (top..=end_of_top).contains(&x) {
            1.0
        } else if start < x && x < top {
            (x - start) / (top - start)
        } else if end_of_top < x && x < end {
            (end - x) / (end - end_of_top)
        } else {
            0.0
        }
    }

    fn build(b: &mut Builder) -> Self {
        let (shape, points) = (b.text("shape"), b.value("points"));
        let points: Vec<f64> = points.items().iter().map(|point| point.as_number().unwrap_or(f64::NAN)).collect();
        let corners = match (shape.as_str(), &points[..]) {
            ("triangle", &[start, top, end]) => [start, top, top, end],
            ("trapezoid", &[start, top, end_of_top, end]) => [start, top, end_of_top, end],
            ("left_shoulder", &[top, end]) => [f64::NEG_INFINITY, f64::NEG_INFINITY, top, end],
            ("right_shoulder", &[start, top]) => [start, top, f64::INFINITY, f64::INFINITY],
            _ => {
                b.error(format!("a {shape} cannot have {} points. Give it `points`. {}", points.len(), POINTS.help));
                return Self::default();
            }
        };
        let width = points[points.len() - 1] - points[0];
        if !(points.is_sorted() && width.is_finite() && width > 0.0) {
            b.error(format!("`points` is {}. Give finite numbers, from low to high.", b.value("points")));
        }
        Self(corners)
    }
}

/// The names of the sets in the parameter `list`, and what `finish` makes of each.
pub fn build<T>(b: &mut Builder, list: &str, most: usize, finish: fn(&mut Builder, Set) -> T) -> (Vec<String>, Vec<T>) {
    let mut names = Vec::new();
    if b.value(list).items().len() > most {
        b.error(format!("`{list}` takes at most {most} sets. Split the task into several."));
        return (names, Vec::new());
    }
    let sets = b.records(list, |b| {
        let name = b.text("name");
        if !name.chars().all(is_letter) || name.starts_with(char::is_numeric) || is_keyword(&name) {
            b.error(format!("a rule cannot use the name `{name}`. Give the set one plain word."));
        } else if names.contains(&name) {
            b.error(format!("there is another set called `{name}`. Rename one."));
        }
        names.push(name);
        let set = Set::build(b);
        finish(b, set)
    });
    (names, sets)
}

pub fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
