//! Who works when, and how much of a frame they may use.

mod budget;
pub mod detail;
pub mod fetch;
mod rota;

pub use budget::{Budget, Totals, Work};
pub use rota::{Batch, Order, Rota, Turn};
