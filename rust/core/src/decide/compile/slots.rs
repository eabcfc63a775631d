//! Reserving a task's state in every agent. It starts as zero, and stays until the brain restarts.
//!
//! A save stores each slot by its name, so a name must never change. Only lasting slots are saved while their task is
//! not running.

use std::rc::Rc;

use super::Builder;
use crate::decide::expr::Number;
use crate::decide::run::{Field, Format, Slot, Timer, Word};

impl Builder<'_> {
    /// State that the task sets when it is entered.
    pub fn slot<T: Word>(&mut self, name: &str) -> Slot<T> {
        self.named_slot(name, |_| {})
    }

    /// State that still matters after the task has exited.
    pub fn lasting_slot<T: Word>(&mut self, name: &str) -> Slot<T> {
        self.named_slot(name, |field| field.is_lasting = true)
    }

    pub fn timer(&mut self, name: &str) -> Timer {
        Timer(self.slot(name))
    }

    /// A timer that goes on after the task has exited.
    pub fn lasting_timer(&mut self, name: &str) -> Timer {
        Timer(self.lasting_slot(name))
    }

    /// A lasting slot for the index of a child. A load remaps it, so it means the same child after the tree was edited.
    pub fn child_slot(&mut self, name: &str) -> Slot<Option<usize>> {
        self.named_slot(name, |field| (field.format, field.is_lasting) = (Format::Child, true))
    }

    /// One of `choices`, which is saved as its text. `T` must store one more than its index, as `Option<usize>` does.
    pub fn choice_slot<T: Word>(&mut self, name: &str, choices: Vec<String>) -> Slot<T> {
        self.named_slot(name, |field| (field.format, field.choices) = (Format::Choice, choices.clone()))
    }

    /// The value that the number parameter `name` had on entry. A load evaluates `source` if the save lacks it.
    pub fn parameter_slot(&mut self, name: &str, source: &Rc<Number>) -> Slot<f64> {
        self.named_slot(name, |field| field.source = Some(source.clone()))
    }

    /// State that is not saved, since it can be recomputed.
    pub fn cache<T: Word>(&mut self) -> Slot<T> {
        let (first, task) = (self.program.word_owners.len(), self.id());
        self.program.word_owners.resize(first + T::WORDS, task);
        self.program.node_words.extend(matches!(T::PARTS, [(_, Format::Node)]).then_some(first as u32));
        Slot::at(first)
    }

    fn named_slot<T: Word>(&mut self, name: &str, adjust: impl Fn(&mut Field)) -> Slot<T> {
        let (mut word, task) = (self.program.word_owners.len(), self.id().0 as usize);
        for &(part, format) in T::PARTS {
            let name = format!("{name}{part}");
            let mut field = Field { name, word, format, choices: Vec::new(), is_lasting: false, source: None };
            adjust(&mut field);
            word += format.words();
            self.program.tasks[task].fields.push(field);
        }
        self.cache()
    }
}
