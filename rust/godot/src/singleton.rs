use godot::classes::Engine;
use godot::prelude::*;

use crate::runtime::with_world;
use crate::{report, settings};

const NAME: &str = "Wits";
const DEFAULT_BUDGET_USEC: u32 = 2000;

pub fn register() {
    let budget = settings::define("wits/budget_usec", DEFAULT_BUDGET_USEC, "0,16000,1,or_greater,suffix:µs");
    let seed = settings::define("wits/seed", 0_i64, "");
    let deterministic = settings::define("wits/deterministic", false, "");
    with_world(|world| {
        (world.budget.usec, world.budget.deterministic, world.seed) = (budget, deterministic, seed as u64);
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
    #[var(get = is_deterministic, set)]
    deterministic: PhantomVar<bool>,
    base: Base<Object>,
}

#[godot_api]
impl Wits {
    /// Running totals since the game started: `thinks`, `looks` (turns of sensors), `rays` and `paths`.
    #[func]
    fn get_stats(&self) -> VarDictionary {
        let totals = with_world(|world| world.budget.totals);
        vdict! {
            "thinks" => totals.thinks as i64,
            "looks" => totals.looks as i64,
            "rays" => totals.rays as i64,
            "paths" => totals.paths as i64,
        }
    }

    #[func]
    fn get_budget_usec(&self) -> i64 {
        with_world(|world| world.budget.usec.into())
    }

    #[func]
    fn set_budget_usec(&mut self, usec: i64) {
        if usec < 0 {
            return report::error(NAME, format_args!("budget_usec cannot be {usec}. Use 0 for no limit."));
        }
        with_world(|world| world.budget.usec = usec.try_into().unwrap_or(u32::MAX));
    }

    #[func]
    fn get_seed(&self) -> i64 {
        with_world(|world| world.seed as i64)
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        with_world(|world| world.seed = seed as u64);
    }

    #[func]
    fn is_deterministic(&self) -> bool {
        with_world(|world| world.budget.deterministic)
    }

    #[func]
    fn set_deterministic(&mut self, deterministic: bool) {
        with_world(|world| world.budget.deterministic = deterministic);
    }
}
