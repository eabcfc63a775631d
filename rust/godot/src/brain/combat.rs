//! `AIBrain`'s combat API: its profile, staggering, attack tokens, aim and barks.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use wits_core::base::ids::AgentId;
use wits_core::base::time::Time;
use wits_core::combat::{self, Bark, Pool, Stat, Topic};
use wits_core::decide::finding::suggest;
use wits_core::locomotion::Owner;

use super::{AIBrain, tasks};
use crate::combat::{WitsProfile, follow_edits, voice};
use crate::dimension::Dimension;
use crate::runtime::{threads, view, with_world};
use crate::{events, report};

/// The upper limit of a duration argument, in seconds, and of a bark's priority.
const LONGEST: f64 = 1e9;

#[godot_api(secondary)]
impl AIBrain {
    /// One of `WitsProfile`'s values as it is for this agent: rolled, with the difficulty and the director's pressure.
    #[func(gd_self)]
    fn get_profile_value(this: Gd<Self>, name: StringName) -> f64 {
        let name = name.to_string();
        let Some(stat) = Stat::ALL.into_iter().find(|stat| stat.name() == name) else {
            let fix = suggest(&name, Stat::ALL.map(Stat::name));
            report::error(report::node_name(&this.upcast::<Node>()), format_args!("a profile has no `{name}`. {fix}"));
            return 0.0;
        };
        Self::agent(&this).map_or(0.0, |agent| view(|world| world.profile_value(agent, stat)))
    }

    /// Cancels its attack, takes its tokens, and keeps it from attacking for `seconds`. Meanwhile `self.staggered` is
    /// true, which the combat presets put before any other state.
    #[func(gd_self)]
    fn stagger(this: Gd<Self>, #[opt(default = 0.5)] seconds: f64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "stagger", vslice![seconds]);
        }
        if report::accepts(&this.clone().upcast::<Node>(), "stagger's seconds", seconds, 0.0..=LONGEST)
            && let Some(agent) = Self::agent(&this)
        {
            with_world(|world| combat::stagger(&mut world.combat(), agent, Time::from_seconds(seconds)));
        }
    }

    /// Where its weapon points in this frame, while a `shoot` task runs; an infinite vector otherwise. Through a windup
    /// it closes in on where the shot will go, so a game can draw a laser to it.
    #[func]
    fn get_aim_point(&self) -> Variant {
        let point = self.started().and_then(|agent| view(|world| world.aim_point(agent)));
        Dimension::of(self.body()).vector(point.unwrap_or(Vec3::INFINITY))
    }

    /// Emits `barked`, unless it or an ally within 30 m said `line` less than `cooldown` seconds ago, or is still
    /// saying something of the same `priority` or higher. `{bearing}` becomes the compass direction of its target.
    /// Returns whether it spoke.
    #[func(gd_self)]
    fn bark(
        this: Gd<Self>,
        line: GString,
        #[opt(default = 0.0)] priority: f64,
        #[opt(default = Bark::USUAL_COOLDOWN)] cooldown: f64,
    ) -> bool {
        if threads::refuses(this.upcast_ref(), "bark") {
            return false;
        }
        let node = this.clone().upcast::<Node>();
        let is_valid = report::accepts(&node, "bark's priority", priority, 0.0..=LONGEST)
            && report::accepts(&node, "bark's cooldown", cooldown, 0.0..=LONGEST);
        let Some(agent) = Self::agent(&this).filter(|_| is_valid) else { return false };
        let (line, [duration, cooldown]) = (line.to_string(), [Bark::USUAL_DURATION, cooldown].map(Time::from_seconds));
        let bark = Bark { topic: Topic::of(&line), line: Rc::new(line), priority, duration, cooldown };
        let spoke = with_world(|world| combat::bark(&mut world.combat(), agent, &bark));
        events::emit_signals_if_idle();
        spoke
    }

    /// Asks for one of its target's attack tokens, from the pool `&"melee"` or `&"ranged"`, and returns whether it
    /// holds one. If not, it keeps a place in the queue for as long as it asks once a second. A custom task gives both
    /// back when it exits; any other code calls `release_token`.
    #[func(gd_self)]
    fn take_token(this: Gd<Self>, #[opt(default = "melee")] pool: StringName) -> bool {
        if threads::refuses(this.upcast_ref(), "take_token") {
            return false;
        }
        let Some((agent, pool)) = Self::token_pool(&this, &pool) else { return false };
        let owner = tasks::running_script(agent).map_or(Owner::SCRIPT, |task| Owner(task.0));
        with_world(|world| combat::take_token(&mut world.combat(), agent, owner, pool))
    }

    /// Whether it holds a token of that pool for its target.
    #[func(gd_self)]
    fn has_token(this: Gd<Self>, #[opt(default = "melee")] pool: StringName) -> bool {
        Self::token_pool(&this, &pool).is_some_and(|(agent, pool)| view(|world| world.has_token(agent, pool)))
    }

    /// Gives back its token of that pool, or its place in the queue.
    #[func(gd_self)]
    fn release_token(this: Gd<Self>, #[opt(default = "melee")] pool: StringName) {
        if !threads::is_main_thread() {
            return threads::defer_call(&this, "release_token", vslice![pool]);
        }
        if let Some((agent, pool)) = Self::token_pool(&this, &pool) {
            with_world(|world| combat::release_token(&mut world.combat(), agent, None, pool));
        }
    }

    #[func]
    pub(super) fn _apply_profile(&self) {
        let (Some(agent), Some(seed)) = (self.agent, self.own_seed) else { return };
        let values = self.profile.as_ref().map(|profile| profile.bind().values());
        view(|world| world.set_profile(agent, seed, values));
    }

    #[func(gd_self)]
    fn _speak(this: Gd<Self>, line: GString) {
        let lines = this.bind().profile.as_ref().map(|profile| profile.bind().lines());
        if let Some((lines, mut body)) = lines.zip(this.upcast::<Node>().get_parent()) {
            voice::speak(&mut body, &lines, &line.to_string());
        }
    }
}

impl AIBrain {
    /// Applies `profile`, and moves the `changed` listener to it from `old`. A brain that has not started does this
    /// when it starts.
    pub(super) fn follow_profile(&self, old: Option<Gd<WitsProfile>>) {
        if self.own_seed.is_none() {
            return;
        }
        if old.is_some() || self.profile.is_some() {
            let mut node = self.base().clone();
            follow_edits(old.as_ref(), self.profile.as_ref(), &node.callable("_apply_profile"));
            let speak = node.callable("_speak");
            if !node.is_connected("barked", &speak) {
                node.connect("barked", &speak);
            }
        }
        self._apply_profile();
    }

    fn token_pool(this: &Gd<Self>, name: &StringName) -> Option<(AgentId, Pool)> {
        let pool = Pool::named(&name.to_string());
        if pool.is_none() {
            let problem = format_args!("there is no pool of tokens `{name}`. Use &\"melee\" or &\"ranged\".");
            report::error(report::node_name(&this.clone().upcast::<Node>()), problem);
        }
        Self::agent(this).zip(pool)
    }
}
