//! `WitsDirector`, the node for dynamic difficulty adjustment.

use std::ops::RangeInclusive;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::combat::{self, Director};

use super::saved::DIRECTORS;
use crate::convert::id_of;
use crate::runtime::{threads, with_world};
use crate::{exits, report};

const PRESSURES: RangeInclusive<f64> = -1.0..=1.0;
const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=1e9;

/// Eases the game for a player who struggles, and tightens it for one who does not.
///
/// Add one to the scene, and `report` how the player is doing. Its `pressure` scales every agent's accuracy, aim and
/// pauses, and the `reaction_time` and `sight_gain` that a profile sets. Windups stay as they are. When it leaves the
/// scene tree the agents are as before.
///
/// ```gdscript
/// func _on_player_hurt(amount: float) -> void:
///     $WitsDirector.report(-amount / 200.0)
///
/// func _on_enemy_died() -> void:
///     $WitsDirector.report(0.1)
/// ```
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct WitsDirector {
    /// The most that it eases, from −1 to 0.
    #[export(range = (-1.0, 0.0, 0.01))]
    #[var(get, set)]
    min_pressure: PhantomVar<f64>,
    /// The most that it tightens, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(get, set)]
    max_pressure: PhantomVar<f64>,
    /// The most that `pressure` changes in a second, so that the player does not notice it.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(get, set)]
    rate: PhantomVar<f64>,
    /// Seconds after which a report counts half. At 0 reports never fade.
    #[export(range = (0.0, 600.0, 1.0, or_greater, suffix = "s"))]
    #[var(get, set)]
    half_life: PhantomVar<f64>,
    /// From `min_pressure` to `max_pressure`; 0 changes nothing. Setting it jumps there, and forgets the reports.
    #[var(get, set)]
    pressure: PhantomVar<f64>,
    director: Director,
    base: Base<Node>,
}

#[godot_api]
impl INode for WitsDirector {
    /// A script that extends the node would replace its virtual methods, but not its notifications.
    fn on_notification(&mut self, what: NodeNotification) {
        let own = || id_of(&self.base());
        match what {
            NodeNotification::ENTER_TREE => DIRECTORS.with_borrow_mut(|directors| directors.push(own())),
            NodeNotification::READY => self.base_mut().set_physics_process(true),
            NodeNotification::PHYSICS_PROCESS => {
                let delta = self.base().get_physics_process_delta_time();
                self.director.advance(delta);
                let pressure = self.director.stepped();
                threads::run_or_defer(move || with_world(|world| combat::set_pressure(&mut world.combat(), pressure)));
            }
            NodeNotification::EXIT_TREE => {
                let own = own();
                exits::once_out(&self.base(), move || {
                    DIRECTORS.with_borrow_mut(|directors| directors.retain(|&node| node != own));
                    with_world(|world| combat::set_pressure(&mut world.combat(), 0.0));
                });
            }
            _ => {}
        }
    }
}

#[godot_api]
impl WitsDirector {
    /// Tells it how the player did, from −1 to 1: above zero for a success, below for a setback. `pressure` moves
    /// towards the sum of the reports.
    #[func]
    fn report(&mut self, outcome: f64) {
        if report::accepts(&self.base(), "report's outcome", outcome, PRESSURES) {
            self.director.report(outcome);
        }
    }

    #[func]
    fn get_min_pressure(&self) -> f64 {
        self.director.lowest
    }

    #[func]
    fn set_min_pressure(&mut self, pressure: f64) {
        if report::accepts(&self.base(), "min_pressure", pressure, -1.0..=0.0) {
            self.director.lowest = pressure;
        }
    }

    #[func]
    fn get_max_pressure(&self) -> f64 {
        self.director.highest
    }

    #[func]
    fn set_max_pressure(&mut self, pressure: f64) {
        if report::accepts(&self.base(), "max_pressure", pressure, 0.0..=1.0) {
            self.director.highest = pressure;
        }
    }

    #[func]
    fn get_rate(&self) -> f64 {
        self.director.rate
    }

    #[func]
    fn set_rate(&mut self, rate: f64) {
        if report::accepts(&self.base(), "rate", rate, NOT_NEGATIVE) {
            self.director.rate = rate;
        }
    }

    #[func]
    fn get_half_life(&self) -> f64 {
        self.director.half_life
    }

    #[func]
    fn set_half_life(&mut self, seconds: f64) {
        if report::accepts(&self.base(), "half_life", seconds, NOT_NEGATIVE) {
            self.director.half_life = seconds;
        }
    }

    #[func]
    fn get_pressure(&self) -> f64 {
        self.director.pressure()
    }

    #[func]
    fn set_pressure(&mut self, pressure: f64) {
        if report::accepts(&self.base(), "pressure", pressure, PRESSURES) {
            self.director.set_pressure(pressure);
        }
    }
}

impl WitsDirector {
    /// A copy of its state, for a saved game.
    pub fn state(&self) -> Director {
        self.director
    }

    /// Restores the pressure and the sum of the reports from a saved game. Its other properties are unchanged.
    pub fn resume(&mut self, pressure: f64, goal: f64) {
        self.director.resume(pressure, goal);
    }
}
