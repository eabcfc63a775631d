//! The one table of a sensor's numeric settings. The sensor classes and `WitsProfile` are made from it.

/// Calls the macro `$make` with the given tokens, followed by a row for each number of core's `Tuning`.
///
/// A row has the setting's help, its field in the inspector, its type, its setter and the most that it may be. If a
/// profile can override it, the profile's help and core's `Stat` follow.
macro_rules! with_sensor_settings {
    ($make:ident! { $($given:tt)* }) => {
        $make! {
            $($given)*

            /// How far it sees by day, in meters.
            #[export_group(name = "Sight")]
            #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
            sight_range: f64, set_sight_range, HUGE,
                /// Overrides its sensors' `sight_range`, in meters.
                profile: SightRange;
            /// The whole angle of the cone that it sees in, in degrees.
            #[export(range = (0.0, 360.0, 0.1, degrees))]
            field_of_view: f64, set_field_of_view, 360.0,
                /// Overrides its sensors' `field_of_view`, in degrees.
                profile: FieldOfView;
            /// How long a target must stay in view before it is `seen`, in seconds.
            #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
            reaction_time: f64, set_reaction_time, HUGE,
                /// Overrides its sensors' `reaction_time`, in seconds.
                profile: ReactionTime;
            /// How many meters beyond its range a seen target stays in sight, so that it does not flicker there.
            #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
            sight_margin: f64, set_sight_margin, HUGE;
            /// The whole angle from the lowest to the highest that it sees, in degrees. 180 is no limit.
            #[export(range = (0.0, 180.0, 0.1, degrees))]
            vertical_field_of_view: f64, set_vertical_field_of_view, 180.0;
            /// The whole angle of a second, wider cone, in which it reacts and grows aware at half the pace. 0 is none.
            #[export(range = (0.0, 360.0, 0.1, degrees))]
            peripheral_field_of_view: f64, set_peripheral_field_of_view, 360.0;
            /// How far the second cone reaches, in meters.
            #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
            peripheral_range: f64, set_peripheral_range, HUGE;
            /// The part of its range at which it sees a target that stands in the dark. 1 ignores light.
            #[export(range = (0.0, 1.0, 0.01))]
            night_vision: f64, set_night_vision, 1.0;
            /// Within this many meters it feels a target on any side, at once and in any light, unless a wall is
            /// between them. 0 is never.
            #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
            close_range: f64, set_close_range, HUGE;
            /// How many targets it watches at once: those that it already sees, then the nearest.
            #[export(range = (0.0, 64.0, 1.0, or_greater))]
            max_targets: i64, set_max_targets, HUGE;

            /// Scales each noise's radius. 0 is deaf.
            #[export_group(name = "Hearing")]
            #[export(range = (0.0, 4.0, 0.01, or_greater))]
            hearing: f64, set_hearing, HUGE,
                /// Overrides its sensors' `hearing`.
                profile: Hearing;
            /// The part of a noise's radius that is lost when a wall is in the way.
            #[export(range = (0.0, 1.0, 0.01))]
            wall_muffling: f64, set_wall_muffling, 1.0;
            /// How many meters off it may place the faintest noise. Within three quarters of its reach a noise is
            /// placed exactly.
            #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
            hearing_error: f64, set_hearing_error, HUGE;

            /// Within this many meters it senses a target's heat on any side, through walls, smoke and darkness. 0 is
            /// never.
            #[export_group(name = "Heat")]
            #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
            heat_range: f64, set_heat_range, HUGE;
            /// Awareness a second from the heat of a near target. It is half as much at the edge of the range.
            #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "/s"))]
            heat_gain: f64, set_heat_gain, HUGE;

            /// Awareness a second from a near target in plain view. It is half as much at the edge of the range.
            #[export_group(name = "Memory")]
            #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "/s"))]
            sight_gain: f64, set_sight_gain, HUGE,
                /// Overrides its sensors' `sight_gain`, in awareness a second.
                profile: SightGain;
            /// Awareness a second, for one second after each near noise of a target that is out of view.
            #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "/s"))]
            hearing_gain: f64, set_hearing_gain, HUGE;
            /// Awareness that is lost in each second without sight or sound of a target.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "/s"))]
            awareness_decay: f64, set_awareness_decay, HUGE;
            /// How long a target is remembered after it was last sensed, in seconds.
            #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
            memory_time: f64, set_memory_time, HUGE,
                /// Overrides its sensors' `memory_time`, in seconds.
                profile: MemoryTime;

            /// Friendly sensors within this many meters are told where its target is, while it sees it. 0 tells nobody.
            #[export_group(name = "Reports")]
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
            report_range: f64, set_report_range, HUGE;
            /// How long a report takes, in seconds. None is sent if the sensor is disabled or gone by then.
            #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
            report_delay: f64, set_report_delay, HUGE;
        }
    };
}
pub(crate) use with_sensor_settings;
