//! `WitsProfile`, the resource that holds a personality or a difficulty.

use godot::prelude::*;
use wits_core::combat::{Profile, Span, Stat};

use crate::report;
use crate::resources::{copies, missing};
use crate::sense::settings::with_sensor_settings;
use crate::values::Entries;

const FORMAT_VERSION: i64 = 1;

/// Declares `WitsProfile` with the sensor settings that a profile can override, followed by its own values.
macro_rules! profile {
    (
        $(#[doc = $about:tt])* {$($own:tt)*}
        $($(#[$($_attribute:tt)*])* $name:ident: $_type:ident, $setter:ident, $_most:expr
            $(, $(#[doc = $doc:tt])* profile: $stat:ident)?;)*
    ) => {
        profile_class! { $(#[doc = $about])* { $($($(#[doc = $doc])* $name, $setter: $stat;)?)* $($own)* } }
    };
}

/// Declares the class with one property for each [`Stat`], since each needs its own field and setter.
macro_rules! profile_class {
    ($(#[doc = $about:tt])* {$($(#[doc = $doc:tt])* $name:ident, $setter:ident: $stat:ident;)*}) => {
        $(#[doc = $about])*
        #[derive(GodotClass)]
        #[class(base = Resource, init, tool)]
        pub struct WitsProfile {
            $(
                $(#[doc = $doc])*
                #[export]
                #[var(set)]
                $name: Variant,
            )*
            /// Audio for barks: each line's `AudioStream`. A key may hold `{bearing}`, or one direction in its place.
            /// It is played by the body's child named `Voice`, which is made if there is none.
            #[export]
            voice: Entries,
            /// The format version in the saved file. Not for scripts.
            #[var(
                rename = _format_version,
                get = _get_format_version,
                set = _set_format_version,
                usage_flags = [STORAGE, INTERNAL]
            )]
            format_version: i64,
            values: Profile,
            base: Base<Resource>,
        }

        #[godot_api]
        impl WitsProfile {
            $(
                #[func]
                fn $setter(&mut self, value: Variant) {
                    if self.accepts(Stat::$stat, &value) {
                        self.$name = value;
                        self.base_mut().emit_changed();
                    }
                }
            )*

            /// Godot saves only values that differ from a new resource's, so the version reads as 0 while it is empty.
            #[func]
            fn _get_format_version(&self) -> i64 {
                copies::note_read(&self.base());
                let is_empty = self.values == Profile::default() && self.voice.is_empty();
                if is_empty { self.format_version } else { self.format_version.max(FORMAT_VERSION) }
            }

            #[func]
            fn _set_format_version(&mut self, version: i64) {
                missing::keep_links(&self.voice.to_variant());
                let original = copies::original_of::<Self>(&self.base());
                if original.is_some_and(|original| copies::share(&original.bind().voice, &self.voice)) {
                    self.voice = copies::deep(&self.voice);
                }
                self.format_version = version;
                if version > FORMAT_VERSION {
                    let problem = "a newer Wits saved this profile, so saving it may lose values. Update Wits.";
                    report::error(self.label(), problem);
                }
            }
        }
    };
}

with_sensor_settings!(profile! {
    /// A personality or a difficulty: how well agents see, aim and fight.
    ///
    /// Give one to `AIBrain.profile`, or to `Wits.difficulty` for all agents. Each value is `null`, which overrides
    /// nothing; a number; or a `Vector2` of the lowest and the highest, which each agent rolls once from its seed.
    /// Trees read the results as `profile.accuracy` and so on.
    ///
    /// ```gdscript
    /// var recruit := WitsProfile.new()
    /// recruit.accuracy = Vector2(0.42, 0.85)
    /// recruit.reaction_time = 0.5
    /// $AIBrain.profile = recruit
    /// ```
    {
        /// The fastest that the body turns, in degrees a second; 360 if no profile sets it. At 0 Wits never turns it.
        turn_rate, set_turn_rate: TurnRate;
        /// From 0, which scatters shots over the weapon's whole `spread`, to 1, which does not scatter them; 0.65 if no
        /// profile sets it.
        accuracy, set_accuracy: Accuracy;
        /// Degrees of extra scatter when a target has just come into view, up to 45; 3 if no profile sets it.
        aim_error, set_aim_error: AimError;
        /// Seconds in view that it takes for the extra scatter to go; 2 if no profile sets it.
        aim_time, set_aim_time: AimTime;
        /// Seconds by which its aim trails the target, up to 10; 0.15 if no profile sets it.
        aim_smoothing, set_aim_smoothing: AimSmoothing;
        /// How much of the target's motion it allows for, from 0 to 1; 0.8 if no profile sets it.
        aim_lead, set_aim_lead: AimLead;
        /// Meters by which its first shot misses a target that is caught unawares; 1 if no profile sets it. At 0 there
        /// is no such shot.
        first_miss, set_first_miss: FirstMiss;
        /// Scales the windup of every attack; 1 if no profile sets it.
        windup_scale, set_windup_scale: WindupScale;
        /// Scales the pause after every attack; 1 if no profile sets it.
        recovery_scale, set_recovery_scale: RecoveryScale;
        /// How many agents may be in melee with its target at once; 2 if no profile sets it.
        melee_tokens, set_melee_tokens: MeleeTokens;
        /// How many agents may shoot at its target at once; 2 if no profile sets it.
        ranged_tokens, set_ranged_tokens: RangedTokens;
        /// How closely the presets press a target, from 0 to 1; 0.5 if no profile sets it.
        aggression, set_aggression: Aggression;
        /// How long the presets search, from 0 to 1; 0.5 if no profile sets it.
        patience, set_patience: Patience;
        /// From 0, which takes a wide `detour` on the way to a target, to 1, which takes none; 1 if no profile sets it.
        directness, set_directness: Directness;
    }
});

impl WitsProfile {
    pub fn values(&self) -> Profile {
        self.values
    }

    pub fn lines(&self) -> VarDictionary {
        self.voice.0.clone()
    }

    /// Stores `value` in `values` if it is valid for `stat`. Otherwise reports an error and returns false.
    fn accepts(&mut self, stat: Stat, value: &Variant) -> bool {
        // The inspector sets the two ends one at a time, so they may come in either order.
        let span = |a: f32, b: f32| Some(Some(if a > b { Span { low: b, high: a } } else { Span { low: a, high: b } }));
        let span = match value.get_type() {
            VariantType::NIL => Some(None),
            VariantType::INT | VariantType::FLOAT => {
                value.try_to_relaxed().ok().and_then(|number| span(number, number))
            }
            VariantType::VECTOR2 | VariantType::VECTOR2I => {
                value.try_to_relaxed().ok().and_then(|range: Vector2| span(range.x, range.y))
            }
            _ => None,
        };
        let accepted = span.is_some_and(|span| self.values.set(stat, span));
        if !accepted {
            let limits =
                if stat.most() < f32::MAX { format!("from 0 to {}", stat.most()) } else { "of 0 or more".into() };
            let fix = format!("Give it a number {limits}, a Vector2 of two such numbers, or null.");
            report::error(self.label(), format_args!("{} cannot be {value}. {fix}", stat.name()));
        }
        accepted
    }

    fn label(&self) -> String {
        let path = self.base().get_path();
        if path.is_empty() { "WitsProfile".into() } else { path.to_string() }
    }
}
