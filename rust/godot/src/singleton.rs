//! The `Wits` singleton. Saves and the debugger add their methods to it in their own modules.

use godot::classes::Engine;
use godot::prelude::*;
use wits_core::perception::Relation;

use crate::combat::{self, WitsProfile};
use crate::runtime::{threads, view, with_world};
use crate::{convert, events, report, sense, settings};

const NAME: &str = "Wits";
pub const SUBJECT: &str = "the singleton";
const DEFAULT_BUDGET_USEC: u32 = 2000;

pub fn register() {
    let budget = settings::define("wits/budget_usec", DEFAULT_BUDGET_USEC, "0,16000,1,or_greater,suffix:µs");
    let seed = settings::define("wits/seed", 0_i64, "");
    let deterministic = settings::define("wits/deterministic", false, "");
    convert::read_scale();
    with_world(|world| {
        (world.budget.usec, world.budget.deterministic, world.brains.seed) = (budget, deterministic, seed as u64);
    });
    Engine::singleton().register_singleton(NAME, &Wits::new_alloc());
}

pub fn unregister() {
    if let Some(singleton) = Engine::singleton().get_singleton(NAME) {
        Engine::singleton().unregister_singleton(NAME);
        singleton.free();
    }
}

/// Settings and figures for all of Wits. It is a singleton: write `Wits.seed = 7`.
///
/// The defaults of its properties are project settings under `wits/`.
#[derive(GodotClass)]
#[class(base = Object, init, tool)]
pub struct Wits {
    /// Microseconds of each physics frame that a world may spend on senses, decisions and paths. Work that does not
    /// fit is done late, never lost. 0 is no limit.
    #[var(get, set)]
    budget_usec: PhantomVar<i64>,
    /// Brains whose own `seed` is 0 derive one from this and their `id`, when they start.
    #[var(get, set)]
    seed: PhantomVar<i64>,
    /// Spends the budget in counted work instead of wall time, so that a slow machine decides as a fast one does.
    /// Searches for cover and positions are then done whole, so that a loaded game goes on alike.
    #[var(get = is_deterministic, set)]
    deterministic: PhantomVar<bool>,
    /// How light the world is, from 0 (night) to 1 (day), wherever no `WitsSightZone` says otherwise. In the dark a
    /// sensor sees only as far as its `night_vision` lets it.
    #[var(get, set)]
    light: PhantomVar<f64>,
    /// The time of day, from 0 up to 24, for daily schedules. Your game sets it, and a later hour wraps round. It is −1
    /// until then.
    #[var(get, set)]
    hour: PhantomVar<f64>,
    /// The profile of every agent, such as `addons/wits/presets/hard.tres`. An agent's own `profile` overrides it.
    #[var(set)]
    difficulty: Option<Gd<WitsProfile>>,
    base: Base<Object>,
}

#[godot_api]
impl Wits {
    /// Sensed, and chosen as a target. Different factions start so.
    #[constant]
    const RELATION_HOSTILE: i64 = Relation::Hostile as i64;
    /// Sensed and remembered, but never chosen as a target.
    #[constant]
    const RELATION_NEUTRAL: i64 = Relation::Neutral as i64;
    /// Not watched. Friends share reports, and ignore each other's footsteps. A faction starts so with itself.
    #[constant]
    const RELATION_FRIENDLY: i64 = Relation::Friendly as i64;

    /// Makes a noise that carries `radius` meters. `position` is a `Vector3`, or a `Vector2` in pixels. It has no
    /// source, and sounds in the main viewport's world: for a source or another world, use a `NoiseEmitter`.
    #[func]
    fn make_noise(&self, position: Variant, radius: f64, #[opt(default = "noise")] kind: StringName) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "make_noise", vslice![position, radius, kind]);
        }
        sense::make_noise(&position, radius, &kind);
    }

    /// Sets how two factions stand to each other, both ways: one of the `RELATION_` constants.
    #[func]
    fn set_relation(&self, faction: StringName, other: StringName, relation: i64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_relation", vslice![faction, other, relation]);
        }
        let all = [Relation::Hostile, Relation::Neutral, Relation::Friendly];
        let Some(relation) = all.into_iter().find(|known| *known as i64 == relation) else {
            return report::error(
                SUBJECT,
                format_args!("{relation} is no relation. Use one of the RELATION_ constants."),
            );
        };
        let (faction, other) = (sense::name_of(&faction), sense::name_of(&other));
        with_world(|world| world.systems.senses.set_relation(faction, other, relation));
    }

    /// How two factions stand to each other: one of the `RELATION_` constants.
    #[func]
    fn get_relation(&self, faction: StringName, other: StringName) -> i64 {
        view(|world| world.relation(&faction.to_string(), &other.to_string()) as i64)
    }

    #[func]
    fn set_difficulty(&mut self, difficulty: Option<Gd<WitsProfile>>) {
        combat::follow_edits(self.difficulty.as_ref(), difficulty.as_ref(), &self.base().callable("_apply_difficulty"));
        self.difficulty = difficulty;
        self._apply_difficulty();
    }

    #[func]
    fn _apply_difficulty(&self) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "_apply_difficulty", &[]);
        }
        combat::apply_difficulty(self.difficulty.as_ref());
    }

    #[func]
    fn get_light(&self) -> f64 {
        view(|world| 1.0 - world.darkness())
    }

    #[func]
    fn set_light(&mut self, light: f64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_light", vslice![light]);
        }
        if !(0.0..=1.0).contains(&light) {
            return report::error(SUBJECT, format_args!("light cannot be {light}. Give it a number from 0 to 1."));
        }
        with_world(|world| world.systems.senses.darkness = 1.0 - light);
    }

    #[func]
    fn get_hour(&self) -> f64 {
        view(|world| world.hour()).unwrap_or(-1.0)
    }

    #[func]
    fn set_hour(&mut self, hour: f64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_hour", vslice![hour]);
        }
        if hour != -1.0 && !(0.0..f64::INFINITY).contains(&hour) {
            return report::error(
                SUBJECT,
                format_args!("hour cannot be {hour}. Give it a number from 0 up, or -1 for none."),
            );
        }
        with_world(|world| {
            world.systems.hour = (hour >= 0.0).then_some(hour % wits_core::tasks::clock::HOURS_IN_A_DAY)
        });
    }

    /// Forgets the `shared_keys` of the brains that have this `group`, or of all groups if it is empty. Members go back to
    /// their trees' defaults. Otherwise the keys last until the group has no members and their scene has been freed.
    #[func(gd_self)]
    fn clear_shared_keys(this: Gd<Self>, #[opt(default = "")] group: StringName) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "clear_shared_keys", vslice![group]);
        }
        let name = group.to_string();
        with_world(|world| world.brains.clear_shared_keys((!name.is_empty()).then_some(&name)));
        events::emit_signals_if_idle();
    }

    /// Running totals since the game started: `thinks`, `looks` (turns of sensors), `rays` and `paths`.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let totals = view(|world| world.budget().totals);
        vdict! {
            "thinks" => totals.thinks as i64,
            "looks" => totals.looks as i64,
            "rays" => totals.rays as i64,
            "paths" => totals.paths as i64,
        }
    }

    #[func]
    fn get_budget_usec(&self) -> i64 {
        view(|world| world.budget().usec.into())
    }

    #[func]
    fn set_budget_usec(&mut self, usec: i64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_budget_usec", vslice![usec]);
        }
        if usec < 0 {
            return report::error(SUBJECT, format_args!("budget_usec cannot be {usec}. Use 0 for no limit."));
        }
        with_world(|world| world.budget.usec = usec.try_into().unwrap_or(u32::MAX));
    }

    #[func]
    fn get_seed(&self) -> i64 {
        view(|world| world.seed() as i64)
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_seed", vslice![seed]);
        }
        with_world(|world| world.brains.seed = seed as u64);
    }

    #[func]
    fn is_deterministic(&self) -> bool {
        view(|world| world.budget().deterministic)
    }

    #[func]
    fn set_deterministic(&mut self, deterministic: bool) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_deterministic", vslice![deterministic]);
        }
        with_world(|world| world.budget.deterministic = deterministic);
    }
}
