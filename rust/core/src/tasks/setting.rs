//! Number parameters that are evaluated once, when their task is entered.

use std::rc::Rc;

use crate::decide::prelude::*;

/// A number parameter that is needed in every think. An expression is evaluated on entry, and kept.
pub(super) enum Setting {
    Fixed(f32),
    Varying(Rc<Number>, Slot<f64>),
}

impl Setting {
    pub fn new(b: &mut Builder, name: &str) -> Self {
        Self::or(b, name, 0.0)
    }

    /// For an optional parameter.
    pub fn or(b: &mut Builder, name: &str, absent: f32) -> Self {
        let Some(number) = b.optional_number(name) else { return Self::Fixed(absent) };
        match number.as_constant() {
            Some(fixed) => Self::Fixed(fixed as f32),
            None => {
                let number = Rc::new(number);
                let slot = b.parameter_slot(name, &number);
                Self::Varying(number, slot)
            }
        }
    }

    /// Evaluates the expression and stores its value. Call it when the task is entered.
    pub fn fix(&self, cx: &mut Cx) {
        if let Self::Varying(number, slot) = self {
            let value = number.get(cx);
            cx.store(*slot, value);
        }
    }

    pub fn get(&self, cx: &Cx) -> f32 {
        match self {
            Self::Fixed(value) => *value,
            Self::Varying(_, slot) => cx.load(*slot) as f32,
        }
    }

    /// [`Setting::fix`] and [`Setting::get`] together, for callers with no `enter`. `fresh` is true in the think that
    /// enters the task.
    pub fn read(&self, cx: &mut Cx, fresh: bool) -> f32 {
        if fresh {
            self.fix(cx);
        }
        self.get(cx)
    }
}
