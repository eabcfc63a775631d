//! The schema of a saved game: plain records of what each agent knows and is doing. `docs/save_format.md` describes it.
//!
//! These types are a promise to players, and no running code keeps its state in them. Each system converts to and from
//! them in its `saved.rs`. A field may be added, since a missing one reads as its default. Any other change needs a new
//! version and a migration.

/// Declares records. A field that has its default is left out when written, and defaulted when read.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$about])* #[serde(skip_serializing_if = "crate::records::is_default")] pub $field: $ty,)*
        }
    )*};
}

/// Declares enums that are written as their variants' names, in snake case. The first variant is the default.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $first:ident, $($other:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { #[default] $first, $($other),* }
    )*};
}

/// Converts both ways between an enum of the schema and the running one, by the variants' names.
macro_rules! same_words {
    ($saved:ty, $running:ty: $($variant:ident),*) => {
        impl From<$running> for $saved {
            fn from(word: $running) -> Self {
                match word { $(<$running>::$variant => Self::$variant),* }
            }
        }

        impl From<$saved> for $running {
            fn from(word: $saved) -> Self {
                match word { $(<$saved>::$variant => Self::$variant),* }
            }
        }
    };
}
pub(crate) use same_words;

mod agent;
mod combat;
pub mod handles;
mod movement;
mod raw;
mod raw_values;
mod scalars;
mod senses;
mod squad;
mod tree;
mod values;
mod world;

pub use self::agent::*;
pub use self::combat::*;
pub use self::movement::*;
pub use self::raw::Part;
pub use self::scalars::*;
pub use self::senses::*;
pub use self::squad::*;
pub use self::tree::*;
pub use self::values::{Data, Named};
pub use self::world::*;

records! {
    /// A whole save: of one brain, or of every agent and what they share.
    Save {
        trees: Vec<Tree>,
        agents: Vec<Agent>,
        /// Absent in one brain's save.
        world: Option<World>,
        exact: Option<Exact>,
    }

    /// What only a bit-exact continuation needs. Any other build of Wits ignores it.
    Exact {
        build: String,
        /// A snapshot with names in place of handles, in Base64.
        bytes: String,
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
