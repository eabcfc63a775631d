//! The one table of a sensor's settings, with their defaults and limits. Profiles take theirs from it.

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident = $default:expr $(, up to $most:expr)?;)*) => {
        /// A sensor's settings, in meters, seconds and degrees. A field of view is the full angle, not half of it.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Tuning {
            pub const DEFAULT: Self = Self { $($name: $default,)* };
            /// The highest value of each setting that makes sense. None is below zero.
            pub const MOST: Self = Self { $($name: f32::MAX$(.min($most))?,)* };
        }

        /// The settings that a profile overrides on all of an agent's sensors.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Overrides {
            $($(#[$doc])* pub $name: Option<f32>,)*
        }

        impl Overrides {
            /// Overrides that are negative or not finite are left out.
            pub fn apply(&self, own: &Tuning) -> Tuning {
                let usable = |value: &f32| (0.0..=f32::MAX).contains(value);
                Tuning { $($name: self.$name.filter(usable).unwrap_or(own.$name),)* }
            }
        }
    };
}

tuning! {
    sight_range = 15.0;
    field_of_view = 90.0, up to 360.0;
    /// How long a target must stay in view before it is seen.
    reaction_time = 0.3;
    /// The extra range within which a target that is already seen stays seen.
    sight_margin = 0.5;
    vertical_field_of_view = 180.0, up to 180.0;
    /// A second, slower cone. It adds nothing unless it is wider than the first.
    peripheral_field_of_view = 0.0, up to 360.0;
    peripheral_range = 6.0;
    /// The fraction of the sight range that is left in full darkness. The default makes 25 m into 14 m.
    night_vision = 0.56, up to 1.0;
    /// Within this distance a target is felt on any side.
    close_range = 0.0;
    /// The most targets that a sensor casts rays at in one turn.
    max_targets = 32.0;
    /// Scales each noise's radius.
    hearing = 1.0;
    /// The part of a noise's radius that a wall takes away.
    wall_muffling = 0.3, up to 1.0;
    /// The greatest error in the perceived position of a faint noise.
    hearing_error = 1.0;
    /// Within this distance a target's heat is sensed through anything.
    heat_range = 0.0;
    /// Awareness a second, from the heat of a near target.
    heat_gain = 20.0;
    /// Awareness a second, from a near and fully visible target.
    sight_gain = 30.0;
    hearing_gain = 15.0;
    awareness_decay = 5.0;
    /// How long a target is remembered after it was last sensed.
    memory_time = 30.0;
    /// How far allies are told of a seen enemy. 0 tells nobody.
    report_range = 0.0;
    report_delay = 1.0;
}
