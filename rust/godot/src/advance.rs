//! Time that the game lets pass itself: `AIBrain.advance` and `Wits.advance`.

use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::time::Time;

use crate::brain::{self, AIBrain};
use crate::convert::object_of;
use crate::frame::Godot;
use crate::runtime::{self, Slot, threads, with_world};
use crate::singleton::{SUBJECT, Wits};
use crate::{events, exits, motion, physics, report, spaces};

/// A call of `Wits.advance`, or the brain whose `advance` is under way.
static ADVANCING: Slot<Vec<NodeId>> = Slot::new();

/// Runs `work` unless it would run inside itself or inside a think, which gets one error.
fn once(subject: &str, node: NodeId, delta: f64, is_busy: bool, work: impl FnOnce(Time)) {
    if !(0.0..=Time::NEVER.seconds()).contains(&delta) {
        return report::error(
            subject,
            format_args!("advance's delta cannot be {delta}. Give it a number of seconds from 0 up."),
        );
    } else if is_busy || ADVANCING.with_borrow(|nodes| nodes.contains(&node)) {
        return report::error(subject, "advance() was called from within a frame of its own. Use call_deferred().");
    }
    ADVANCING.with_borrow_mut(|nodes| nodes.push(node));
    work(Time::from_seconds(delta));
    ADVANCING.with_borrow_mut(Vec::pop);
}

#[godot_api(secondary)]
impl AIBrain {
    /// Lets `delta` seconds pass for this brain alone, now and outside the budget. It senses, thinks once, moves for that
    /// long and emits its signals before it returns. With `CALLBACK_MANUAL`, this is one turn of a turn-based game.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, delta: f64) {
        if threads::refuses(this.upcast_ref(), "advance") {
            return;
        }
        let (name, id) = (report::node_name(this.upcast_ref()), crate::convert::id_of(&this));
        exits::finish_all();
        brain::start_new();
        let Some(agent) = Self::agent(&this).filter(|_| this.bind().is_on()) else { return };
        once(&name, id, delta, with_world(|world| world.brains.agents[agent].is_busy()), |delta| {
            motion::prepare_to_advance(agent);
            runtime::drive(|world| world.step_alone(&mut Godot::default(), agent, delta));
            events::emit_signals();
            brain::end_waits();
            physics::forget_checks();
        });
    }
}

#[godot_api(secondary)]
impl Wits {
    /// Plays one whole frame of `delta` seconds for every agent now, whatever its `callback_mode`. It is for rollback:
    /// restore a snapshot, and call this once for each frame that is to be played again.
    #[func(gd_self)]
    fn advance(_this: Gd<Self>, delta: f64) {
        if threads::refuses_for(SUBJECT, "advance") {
            return;
        }
        once(SUBJECT, NodeId::NONE, delta, !runtime::is_idle(), |delta| {
            threads::run_deferred();
            brain::start_new();
            let held = with_world(|world| world.held_brains());
            let hold = |is_held| {
                held.iter().filter_map(|&brain| object_of::<AIBrain>(brain)).for_each(|it| it.bind().hold(is_held))
            };
            hold(false);
            for space in with_world(|world| world.systems.spaces.keys().collect::<Vec<_>>())
                .into_iter()
                .filter(|&it| spaces::exists(it))
            {
                runtime::drive(|world| world.step(&mut Godot::default(), space, delta));
            }
            hold(true);
        });
    }
}
