//! Personality and difficulty: numbers that a profile may set, each rolled once for each agent.

use super::{Combat, Context, View};
use crate::base::ids::AgentId;
use crate::base::random::{Random, derive_seed};
use crate::perception::{Overrides, Tuning};

const ANY: f32 = f32::MAX;

/// One stat's entry in the table: its name, default, upper limit and response to pressure.
struct StatInfo {
    name: &'static str,
    default: f32,
    most: f32,
    /// What the value is multiplied by at a pressure of 1, and divided by at −1.
    tightening: f32,
}

macro_rules! stats {
    ($($stat:ident $name:ident = $default:expr, up to $most:expr, tightens by $tightening:expr, $help:literal;)*) => {
        /// One of a profile's numbers. None is below zero.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Stat {
            $(#[doc = $help] $stat,)*
        }

        const ROWS: &[StatInfo] =
            &[$(StatInfo { name: stringify!($name), default: $default, most: $most, tightening: $tightening },)*];

        impl Stat {
            pub const ALL: [Self; ROWS.len()] = [$(Self::$stat,)*];
            /// What expressions call each, and its help.
            pub const FACTS: [(&str, &str); ROWS.len()] = [$((concat!("profile.", stringify!($name)), $help),)*];
        }

        /// Invokes the macro `$facts` with the list of all stats.
        macro_rules! with_stats {
            ($facts:ident) => { $facts! { $($stat)* } };
        }
        pub(crate) use with_stats;
    };
}

/// Declares the stats: one for each sensor setting that a profile may override, with that setting's default and limit,
/// and then the others.
macro_rules! sensor_and_other_stats {
    (sensor { $($stat:ident $name:ident, tightens by $tightening:expr, $help:literal;)* } $($others:tt)*) => {
        stats! {
            $($stat $name = Tuning::DEFAULT.$name, up to Tuning::MOST.$name, tightens by $tightening, $help;)*
            $($others)*
        }

        /// `None` for a stat that is not a sensor's.
        fn sensor_value(sensor: &Tuning, stat: Stat) -> Option<f32> {
            match stat {
                $(Stat::$stat => Some(sensor.$name),)*
                _ => None,
            }
        }

        fn sensor_overrides(value: impl Fn(Stat) -> Option<f32>) -> Overrides {
            Overrides { $($name: value(Stat::$stat),)* ..Overrides::default() }
        }
    };
}

sensor_and_other_stats! {
    sensor {
        SightRange sight_range, tightens by 1.0, "How far it sees, in meters.";
        FieldOfView field_of_view, tightens by 1.0, "The whole angle that it sees, in degrees.";
        ReactionTime reaction_time, tightens by 0.6, "Seconds that a target is in view before it is seen.";
        Hearing hearing, tightens by 1.0, "Scales the radius of each noise.";
        SightGain sight_gain, tightens by 1.5, "Awareness a second, from a near target in plain view.";
        MemoryTime memory_time, tightens by 1.0, "Seconds that it remembers a target that it no longer senses.";
    }
    TurnRate turn_rate = 360.0, up to ANY, tightens by 1.0, "The fastest that it turns, in degrees a second.";
    Accuracy accuracy = 0.65, up to 1.0, tightens by 1.25,
        "From 0, which scatters shots over the weapon's whole spread, to 1, which does not scatter them.";
    AimError aim_error = 3.0, up to 45.0, tightens by 0.6,
        "Degrees of extra scatter when a target has just come into view.";
    AimTime aim_time = 2.0, up to ANY, tightens by 0.6, "Seconds in view that it takes for the extra scatter to go.";
    AimSmoothing aim_smoothing = 0.15, up to 10.0, tightens by 1.0, "Seconds by which its aim trails the target.";
    AimLead aim_lead = 0.8, up to 1.0, tightens by 1.0,
        "How much of the target's motion it allows for, from 0 to 1.";
    FirstMiss first_miss = 1.0, up to 100.0, tightens by 1.0,
        "Meters by which its first shot misses a target that is caught unawares. 0 is no such shot.";
    WindupScale windup_scale = 1.0, up to 100.0, tightens by 1.0, "Scales the windup of every attack.";
    RecoveryScale recovery_scale = 1.0, up to 100.0, tightens by 0.6, "Scales the pause after every attack.";
    MeleeTokens melee_tokens = 2.0, up to ANY, tightens by 1.0, "How many may be in melee with its target at once.";
    RangedTokens ranged_tokens = 2.0, up to ANY, tightens by 1.0, "How many may shoot at its target at once.";
    Aggression aggression = 0.5, up to 1.0, tightens by 1.0, "How closely it presses a target, from 0 to 1.";
    Patience patience = 0.5, up to 1.0, tightens by 1.0, "How long it waits and searches, from 0 to 1.";
    Directness directness = 1.0, up to 1.0, tightens by 1.0,
        "From 0, which takes a wide `detour`, to 1, which takes none.";
}

impl Stat {
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The highest value that makes sense.
    pub fn most(self) -> f32 {
        self.row().most
    }

    fn row(self) -> &'static StatInfo {
        &ROWS[self as usize]
    }
}

/// A value, or the range that one is rolled from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f32,
    pub high: f32,
}

/// The values that a profile sets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Profile([Option<Span>; ROWS.len()]);

impl Profile {
    /// False, and nothing changes, when the span is backwards or outside the stat's limits.
    pub fn set(&mut self, stat: Stat, span: Option<Span>) -> bool {
        let fits = span.is_none_or(|Span { low, high }| 0.0 <= low && low <= high && high <= stat.most());
        if fits {
            self.0[stat as usize] = span;
        }
        fits
    }

    /// Takes from `base` whatever this one does not set.
    pub fn over(self, base: &Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].or(base.0[index])))
    }
}

/// The profile and the pressure that apply to every agent.
#[derive(Debug, Default)]
pub(super) struct Difficulty {
    profile: Profile,
    /// From −1, the easiest, to 1.
    pub pressure: f32,
}

/// One agent's own profile and seed, and the stats that were rolled from them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct AgentStats {
    pub seed: u64,
    own: Option<Box<Profile>>,
    /// `None` while all are the defaults.
    values: Option<Box<[f32; ROWS.len()]>>,
    /// Whether a profile overrides any sensor setting. Most do not, and then the sensors need no update.
    has_overrides: bool,
}

impl Combat {
    /// The agent's own value, or else the difficulty's, or else the default; with the director's pressure.
    #[inline]
    pub(crate) fn stat(&self, agent: AgentId, stat: Stat) -> f64 {
        let values = self.characters.get(agent).and_then(|character| character.values.as_ref());
        values.map_or(stat.row().default, |values| values[stat as usize]).into()
    }

    /// As [`Combat::stat`], but only if a profile sets it.
    fn overridden(&self, agent: AgentId, stat: Stat) -> Option<f32> {
        let character = self.characters.get(agent)?;
        let own = character.own.as_ref().and_then(|own| own.0[stat as usize]);
        own.or(self.difficulty.profile.0[stat as usize]).map(|_| self.stat(agent, stat) as f32)
    }
}

/// The value in force for the agent. Where no profile overrides a sensor, that is the sensor's own.
pub fn profile_value(view: View, agent: AgentId, stat: Stat) -> f64 {
    let of_sensor = view.senses.tuning_of_agent(agent).and_then(|sensor| sensor_value(sensor, stat));
    of_sensor.map_or_else(|| view.combat.stat(agent, stat), f64::from)
}

/// Call this again whenever the agent's seed changes, or its senses or body are attached anew.
pub fn set_profile(context: &mut Context, agent: AgentId, seed: u64, profile: Option<Profile>) {
    if let Some(character) =
        context.combat.characters.entry(agent).filter(|_| context.brains.agents.contains_key(agent))
    {
        let character = character.or_default();
        (character.seed, character.own) = (seed, profile.map(Box::new));
        roll(context, agent);
    }
}

pub fn reseed(context: &mut Context, agent: AgentId, seed: u64) {
    let character = context.combat.characters.entry(agent).map(|entry| entry.or_default());
    if character.is_some_and(|character| std::mem::replace(&mut character.seed, seed) != seed) {
        roll(context, agent);
    }
}

/// Sets the difficulty profile, which supplies every stat that an agent's own profile leaves unset.
pub fn set_difficulty(context: &mut Context, profile: Profile) {
    context.combat.difficulty.profile = profile;
    roll_all(context);
}

/// Sets the pressure on all agents' stats, from −1, the easiest, to 1, the hardest. Other values are ignored.
pub fn set_pressure(context: &mut Context, pressure: f32) {
    if context.combat.difficulty.pressure != pressure && (-1.0..=1.0).contains(&pressure) {
        context.combat.difficulty.pressure = pressure;
        roll_all(context);
    }
}

fn roll_all(context: &mut Context) {
    let agents: Vec<AgentId> = context.combat.characters.keys().collect();
    agents.into_iter().for_each(|agent| roll(context, agent));
}

/// Rolls the agent's stats and applies them. Each stat has its own random stream, so its roll does not depend on which
/// other stats a profile sets.
fn roll(context: &mut Context, agent: AgentId) {
    let Combat { characters, difficulty, .. } = &mut *context.combat;
    let character = &mut characters[agent];
    let profile = character.own.as_ref().map_or(difficulty.profile, |own| own.over(&difficulty.profile));
    let values = Stat::ALL.map(|stat| {
        let row = stat.row();
        let value = profile.0[stat as usize].map_or(row.default, |Span { low, high }| {
            Random::new(derive_seed(character.seed, row.name)).between(low.into(), high.into()) as f32
        });
        // Not `powf`, whose last digit differs between platforms.
        let factor = if difficulty.pressure < 0.0 { row.tightening.recip() } else { row.tightening };
        (value * (1.0 + (factor - 1.0) * difficulty.pressure.abs())).min(row.most)
    });
    character.values = (values != Stat::ALL.map(|stat| stat.row().default)).then(|| Box::new(values));
    let overrides = sensor_overrides(|stat| context.combat.overridden(agent, stat));
    let has_overrides = overrides != Overrides::default();
    if std::mem::replace(&mut context.combat.characters[agent].has_overrides, has_overrides) || has_overrides {
        context.senses.set_overrides(agent, overrides);
    }
    context.motion.set_turn_rate(agent, context.combat.stat(agent, Stat::TurnRate) as f32);
}
