//! The roles, orders and tactics, with the words that trees and games know them by.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::base::shared_text;

macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$about])* $variant,)*
        }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),*];

            pub fn named(word: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|it| it.name() == word)
            }

            pub fn name(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            /// Its name as a shared string, so that a fact or a signal allocates nothing.
            pub fn word(self) -> Rc<String> {
                shared_text!($name::WORDS, self as usize)
            }
        }
    };
}

words! {
    /// Which orders a member gets.
    #[derive(Default)]
    Role {
        Leader = "leader",
        #[default]
        Assault = "assault",
        Suppress = "suppress",
        Flank = "flank",
        Support = "support",
    }
}

words! {
    /// What one member is to do.
    #[derive(Default)]
    Order {
        #[default]
        None = "",
        /// Keep a place in the formation.
        Move = "move",
        /// Fight from where it is.
        Hold = "hold",
        Suppress = "suppress",
        Advance = "advance",
        Flank = "flank",
        Grenade = "grenade",
        Search = "search",
        Retreat = "retreat",
    }
}

words! {
    /// What the whole squad is doing.
    #[derive(Default)]
    Tactic {
        /// The leader follows its own tree, and the others follow it in formation.
        #[default]
        Patrol = "patrol",
        /// It marches where the game sent it.
        Move = "move",
        Engage = "engage",
        Advance = "advance",
        Flank = "flank",
        Grenade = "grenade",
        Search = "search",
        Retreat = "retreat",
    }
}

/// The name of the event that comes with each order.
pub fn order_event() -> Rc<String> {
    shared_text!("order")
}
