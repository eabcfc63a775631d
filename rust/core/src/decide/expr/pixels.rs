//! The parts of the language that are in pixels. They are turned into meters as they are compiled.

use glam::{IVec2, Vec3};

use super::types::{self, Typed};
use super::{Language, Operator, Term, property};
use crate::base::value::{Type, Value};

/// The constants of `Vector2` and `Vector2i`. Those of `Vector2` are directions, of length 1.
pub const DIRECTIONS: [(&str, IVec2); 6] = [
    ("ZERO", IVec2::ZERO),
    ("ONE", IVec2::ONE),
    ("UP", IVec2::NEG_Y),
    ("DOWN", IVec2::Y),
    ("LEFT", IVec2::NEG_X),
    ("RIGHT", IVec2::X),
];
/// The functions that give a length.
const LENGTHS: [&str; 2] = ["distance", "length"];

pub fn direction(class: &str, step: IVec2) -> Value {
    if class == "Vector2i" { Value::Cell(step) } else { Vec3::new(step.x as f32, 0.0, step.y as f32).into() }
}

fn scaled(term: Typed, operator: Operator, by: f32) -> Result<Typed, String> {
    if by == 1.0 { Ok(term) } else { types::arithmetic("*", operator, term, types::constant(by.into())) }
}

impl Language {
    pub(super) fn length(self, pixels: f64) -> Value {
        (pixels / f64::from(self.scale.0.x)).into()
    }

    /// The arguments of `Vector3` for those of `Vector2`, each of which says whether it is a length already.
    pub(super) fn vector_2(self, parts: Vec<(Typed, bool)>) -> Result<Vec<Typed>, String> {
        let usage = "`Vector2` takes two numbers. Write `Vector2(x, y)`, in pixels.";
        let [x, y] = <[_; 2]>::try_from(parts).map_err(|_| usage)?;
        let [x, y] = [(x, 1.0), (y, self.scale.foreshortening())].map(|((part, is_length), foreshortening)| {
            let unit = if is_length { 1.0 } else { self.scale.0.x };
            if Type::Number.accepts(part.1) {
                scaled(part, Operator::Divide, unit * foreshortening)
            } else {
                Err(usage.into())
            }
        });
        Ok(vec![x?, types::constant(0.0.into()), y?])
    }

    pub(super) fn member(self, whole: Typed, name: &str) -> Result<Typed, String> {
        let whole = match property::read(whole, name) {
            Ok(property) => return Ok(property),
            Err(whole) => whole,
        };
        match (whole.1, name) {
            (Type::Vector, "y") if self.is_2d => self.down(whole),
            (Type::Any, "y") if self.is_2d => Ok((Term::Call(&super::functions::Y_IN_2D, [whole.0].into()), Type::Any)),
            _ => types::member(whole, name),
        }
    }

    /// How far down the screen a vector reaches, in the same unit as its `x`.
    fn down(self, vector: Typed) -> Result<Typed, String> {
        scaled(types::member(vector, "z")?, Operator::Multiply, self.scale.foreshortening())
    }
}

/// Whether a function or a fact gives meters.
pub fn gives_length(name: &str) -> bool {
    LENGTHS.contains(&name.rsplit('.').next().unwrap_or(name))
}
