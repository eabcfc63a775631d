//! Evaluating terms. A value of the wrong type, which only untyped data can bring, gives null, false or NaN.

use super::functions::MOST_ARGUMENTS;
use super::{Comparison, Operator, Term};
use crate::base::value::{Contents, Value};
use crate::decide::run::Cx;

/// Limits on the size (bytes and elements) and the depth of a string or an array that an expression builds. One that
/// doubles in every think would fill the memory within seconds, and one that wraps itself would overflow the stack when
/// it is dropped.
const LARGEST: usize = 1 << 16;
const DEEPEST: usize = 32;
/// The members of a color.
pub(super) const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

impl Term {
    /// Evaluates the term as a bool. The commonest conditions take an inlined fast path that builds no [`Value`].
    #[inline]
    pub fn test(&self, cx: &mut Cx) -> bool {
        match self {
            Self::Key(key) if let Value::Bool(flag) = cx.peek(*key) => *flag,
            Self::CompareNumbers(comparison, pair) => comparison.holds(pair[0].number(cx), pair[1].number(cx)),
            _ => self.test_any(cx),
        }
    }

    fn test_any(&self, cx: &mut Cx) -> bool {
        match self {
            Self::Not(term) => !term.test(cx),
            Self::And(pair) => pair[0].test(cx) && pair[1].test(cx),
            Self::Or(pair) => pair[0].test(cx) || pair[1].test(cx),
            _ => self.value(cx).is_true(),
        }
    }

    #[inline]
    pub fn number(&self, cx: &mut Cx) -> f64 {
        match self {
            Self::Constant(Value::Number(number)) => *number,
            Self::Key(key) if let Value::Number(number) = cx.peek(*key) => *number,
            _ => self.value(cx).as_number().unwrap_or(f64::NAN),
        }
    }

    pub fn value(&self, cx: &mut Cx) -> Value {
        match self {
            Self::Constant(value) => value.clone(),
            Self::Key(key) => cx.get(*key),
            Self::Fact(fact) => (fact.read)(cx),
            Self::Property(property, _) => cx.property(property),
            Self::Not(_) | Self::And(_) | Self::Or(_) | Self::CompareNumbers(..) => self.test(cx).into(),
            Self::Compare(comparison, pair) => comparison.holds_for(&pair[0].value(cx), &pair[1].value(cx)).into(),
            Self::Arithmetic(operator, pair) => operator.apply(&pair[0].value(cx), &pair[1].value(cx)),
            Self::Choose(terms) => terms[if terms[0].test(cx) { 1 } else { 2 }].value(cx),
            Self::Part(pair) => {
                let part = part(&pair[0].value(cx), &pair[1].value(cx)).unwrap_or_default();
                cx.null_if_freed(&part)
            }
            Self::Array(terms) => {
                let array = Value::array(terms.iter().map(|term| term.value(cx)));
                if room_after(&array, LARGEST, DEEPEST).is_some() { array } else { Value::Null }
            }
            Self::Call(function, terms) => {
                let mut arguments: [Value; MOST_ARGUMENTS] = Default::default();
                arguments.iter_mut().zip(terms).for_each(|(argument, term)| *argument = term.value(cx));
                (function.call)(cx, &arguments)
            }
        }
    }
}

/// The size limit `room` less the size of `value`. `None` if `value` is too large or too deeply nested.
fn room_after(value: &Value, room: usize, depth: usize) -> Option<usize> {
    let (room, depth) = (room.checked_sub(1 + value.as_text().map_or(0, str::len))?, depth.checked_sub(1)?);
    value.items().iter().try_fold(room, |room, item| room_after(item, room, depth))
}

/// Deep equality. Expressions have only floats, so `[1]` must equal an array that a game filled with ints or floats.
fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(a, b)),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().all(|(name, a)| b.get(name).is_some_and(|b| equal(a, b)))
        }
        _ => a.equals(b),
    }
}

pub(super) fn part(whole: &Value, which: &Value) -> Option<Value> {
    match whole {
        Value::Vector(vector) => Some(vector[["x", "y", "z"].iter().position(|&x| Some(x) == which.as_text())?].into()),
        Value::Cell(cell) => Some(f64::from(cell[["x", "y"].iter().position(|&x| Some(x) == which.as_text())?]).into()),
        Value::Map(map) => map.get(which.as_text()?).cloned(),
        Value::Foreign(foreign) if let Contents::Color(rgba) = foreign.contents() => {
            Some(rgba[CHANNELS.iter().position(|&channel| Some(channel) == which.as_text())?].into())
        }
        Value::Foreign(_) => whole.foreign_entries().iter().find(|entry| entry.0.equals(which)).map(|it| it.1.clone()),
        Value::Array(items) => {
            let index = which.as_number()?;
            let index = if index < 0.0 { index + items.len() as f64 } else { index };
            items.get(index as usize).filter(|_| index >= 0.0).cloned()
        }
        _ => None,
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, a: f64, b: f64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::In => false,
        }
    }

    fn holds_for(self, a: &Value, b: &Value) -> bool {
        match (self, a, b) {
            (Self::Equal, ..) => equal(a, b),
            (Self::Unequal, ..) => !equal(a, b),
            (Self::In, Value::Text(part), Value::Text(whole)) => whole.contains(part.as_str()),
            (Self::In, Value::Text(name), Value::Map(map)) => map.get(name).is_some(),
            (Self::In, _, Value::Foreign(_)) => b.foreign_entries().iter().any(|entry| entry.0.equals(a)),
            (Self::In, ..) => b.items().iter().any(|item| equal(item, a)),
            _ => a.as_number().zip(b.as_number()).is_some_and(|(a, b)| self.holds(a, b)),
        }
    }
}

impl Operator {
    fn apply(self, a: &Value, b: &Value) -> Value {
        let (x, y) = (a.as_number(), b.as_number());
        match (a, self, b) {
            _ if let Some((x, y)) = x.zip(y) => self.of_numbers(x, y).into(),
            (Value::Text(a), Self::Add, Value::Text(b)) if a.len() + b.len() <= LARGEST => {
                Value::text(format!("{a}{b}"))
            }
            (Value::Vector(a), Self::Add, Value::Vector(b)) => (a + b).into(),
            (Value::Vector(a), Self::Subtract, Value::Vector(b)) => (a - b).into(),
            (Value::Vector(vector), Self::Divide, _) if let Some(y) = y => (vector / y as f32).into(),
            (Value::Vector(vector), Self::Multiply, _) | (_, Self::Multiply, Value::Vector(vector)) => {
                x.or(y).map_or(Value::Null, |scale| (vector * scale as f32).into())
            }
            (Value::Cell(a), Self::Add, Value::Cell(b)) => Value::Cell(a.saturating_add(*b)),
            (Value::Cell(a), Self::Subtract, Value::Cell(b)) => Value::Cell(a.saturating_sub(*b)),
            (Value::Cell(cell), Self::Divide, _) if let Some(y) = y => Value::Cell((cell.as_dvec2() / y).as_ivec2()),
            (Value::Cell(cell), Self::Multiply, _) | (_, Self::Multiply, Value::Cell(cell)) => {
                x.or(y).map_or(Value::Null, |scale| Value::Cell((cell.as_dvec2() * scale).as_ivec2()))
            }
            _ => Value::Null,
        }
    }

    pub(super) fn of_numbers(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Remainder => x % y,
            Self::Power => x.powf(y),
        }
    }
}
