//! Working memory that is kept between uses for its capacity, so that no think allocates.

use std::any::Any;

/// One value of each type that is asked for. It never holds anything that a later use depends on.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any>>);

impl Scratch {
    pub fn of<T: Any + Default>(&mut self) -> &mut T {
        let index = self.0.iter().position(|it| it.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::new(T::default()));
            self.0.len() - 1
        });
        self.0[index].downcast_mut().expect("it was chosen by its type")
    }

    /// Moves the value out, for a caller that must borrow the `Scratch`'s owner meanwhile. [`Scratch::keep`] puts it
    /// back.
    pub fn take<T: Any + Default>(&mut self) -> T {
        std::mem::take(self.of())
    }

    pub fn keep<T: Any + Default>(&mut self, value: T) {
        *self.of() = value;
    }
}
