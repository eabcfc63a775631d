//! Names and types for the state that tasks keep in an agent's 64-bit words, so that a save does not depend on layout.

use std::rc::Rc;

use glam::Vec3;

use super::state::Word;
use crate::base::ids::NodeId;
use crate::base::time::Time;
use crate::base::value::Value;
use crate::decide::expr::Number;
use crate::decide::program::TaskId;
use crate::records::Seconds;

/// How a field is encoded in its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Flag,
    Count,
    /// One more than a count, or zero for none.
    OptionalCount,
    Real,
    Time,
    Node,
    Point,
    /// One more than an index among the task's children, or zero for none.
    Child,
    /// This many words of bytes, each as for [`Format::Child`], up to the first zero.
    Children(usize),
    /// One more than an index into [`Field::choices`], or zero for none.
    Choice,
}

impl Format {
    pub fn words(self) -> usize {
        match self {
            Self::Point => Vec3::WORDS,
            Self::Children(words) => words,
            _ => 1,
        }
    }
}

/// One named part of a task's state. The name must never change, since existing saves use it.
pub struct Field {
    pub name: String,
    pub word: usize,
    pub format: Format,
    pub choices: Vec<String>,
    /// It still matters after the task has exited, as a cooldown does.
    pub is_lasting: bool,
    /// The parameter to evaluate when a save lacks this field, because the parameter was a constant when it was saved.
    pub source: Option<Rc<Number>>,
}

impl Field {
    /// `None` when there is nothing to save. `children` are its task's.
    pub(super) fn save(&self, words: &[u64], children: &[TaskId]) -> Option<Value> {
        let words = &words[self.word..][..self.format.words()];
        if self.source.is_none() && words.iter().all(|&word| word == 0) {
            return None;
        }
        let child = |place: usize| children.get(place).map(|child| Value::Int(child.0.into()));
        let count = |count: u64| Value::Int(count.min(i64::MAX as u64) as i64);
        Some(match self.format {
            Format::Flag => true.into(),
            Format::Count => count(words[0]),
            Format::OptionalCount => count(words[0] - 1),
            Format::Real => f64::load(words).into(),
            Format::Time => Seconds(Time::load(words)).rounded().into(),
            Format::Node => Value::Node(NodeId::load(words)),
            Format::Point => Vec3::load(words).into(),
            Format::Child => child(words[0] as usize - 1)?,
            Format::Children(_) => {
                let places = words.iter().flat_map(|word| word.to_le_bytes());
                Value::array(places.map_while(|place| child(usize::from(place).checked_sub(1)?)))
            }
            Format::Choice => Value::text(self.choices.get(words[0] as usize - 1)?),
        })
    }

    /// `place_of` finds a saved task among the present children. A value of the wrong type loads nothing.
    pub(super) fn load(&self, value: &Value, words: &mut [u64], place_of: impl Fn(&Value) -> Option<usize>) {
        let words = &mut words[self.word..][..self.format.words()];
        let number = value.as_number();
        match (self.format, value) {
            (Format::Flag, Value::Bool(flag)) => flag.store(words),
            (Format::Count, Value::Int(count)) => count.unsigned_abs().store(words),
            (Format::OptionalCount, Value::Int(count)) => usize::try_from(*count).ok().store(words),
            (Format::Real, _) => number.unwrap_or_default().store(words),
            (Format::Time, _) => Seconds::of(number.unwrap_or_default()).0.store(words),
            (Format::Node, Value::Node(node)) => node.store(words),
            (Format::Point, Value::Vector(point)) => point.store(words),
            (Format::Child, _) => place_of(value).store(words),
            (Format::Children(count), _) => {
                let places = value.items().iter().filter_map(place_of).filter_map(|it| u8::try_from(it + 1).ok());
                words.fill(0);
                for (index, place) in places.take(count * size_of::<u64>()).enumerate() {
                    words[index / 8] |= u64::from(place) << (index % 8 * 8);
                }
            }
            (Format::Choice, _) => self.choices.iter().position(|it| value.as_text() == Some(it)).store(words),
            _ => {}
        }
    }
}
