//! Turning what core has queued into the engine's signals.

use godot::prelude::*;
use wits_core::base::ids::NodeId;
use wits_core::base::value::Value;
use wits_core::decide::run::{Argument, Signal};
use wits_core::perception;

use crate::convert::{id_of, object_of};
use crate::dimension::Dimension;
use crate::runtime::{self, Busy, with_world};
use crate::spatial::SpatialNode;
use crate::{motion, signals, values};

/// The most signals that one call emits; the rest stay queued. Without a limit, handlers that cause a new signal each
/// time would hang the frame.
const MOST_SIGNALS_AT_ONCE: usize = 200_000;

/// Emits every queued signal. The caller must hold no `bind` on any node.
pub fn emit_signals() {
    let _busy = Busy::enter();
    for _ in 0..MOST_SIGNALS_AT_ONCE {
        if !(emit_next_of_sensors() || emit_next_of_brains() || motion::emit_next()) {
            break;
        }
    }
}

/// Emits the queued signals, unless a frame or a think further up the stack will. For methods that scripts call.
pub fn emit_signals_if_idle() {
    if runtime::is_idle() {
        emit_signals();
    }
}

/// Emits the oldest queued signal of a sensor, if there is one.
fn emit_next_of_sensors() -> bool {
    let Some((sensor, signal)) = with_world(|world| world.systems.senses.pop_signal()) else { return false };
    let name = match signal {
        perception::Signal::Seen(_) => "seen",
        perception::Signal::Lost(_) => "lost",
        perception::Signal::Forgot(_) => "forgot",
        perception::Signal::LevelChanged { .. } => "level_changed",
        perception::Signal::Heard { .. } => "heard",
        perception::Signal::Noticed { .. } => "noticed",
    };
    // Skip a sensor that has left the scene tree: its handlers assume that it is inside.
    if signals::is_awaited(sensor, name)
        && let Some(sensor) = object_of::<Node>(sensor).filter(|sensor| sensor.is_inside_tree())
    {
        emit_from_sensor(sensor, name, signal);
    }
    true
}

fn emit_from_sensor(sensor: Gd<Node>, name: &str, signal: perception::Signal) {
    let node = |id| object_of::<Node>(id).to_variant();
    let arguments: &[Variant] = match signal {
        perception::Signal::Seen(target) | perception::Signal::Lost(target) | perception::Signal::Forgot(target) => {
            &[node(target)]
        }
        perception::Signal::LevelChanged { target, level } => &[node(target), (level as i64).to_variant()],
        perception::Signal::Heard { position, source } => {
            let Some(sensor) = SpatialNode::of(&sensor) else { return };
            &[sensor.vector(position), node(source)]
        }
        perception::Signal::Noticed { thing, interest } => {
            &[node(thing), with_world(|world| signals::name(world.systems.senses.names.text(interest)))]
        }
    };
    signals::emit(id_of(&sensor), name, arguments);
}

/// Emits the oldest queued signal of a brain, if there is one.
fn emit_next_of_brains() -> bool {
    let Some(signal) = with_world(|world| world.pop_signal()) else { return false };
    let signal = cancel_attack_on_freed(signal);
    if !signals::is_awaited(signal.node, signal.name) {
        return true;
    }
    let count = signal.arguments.iter().flatten().count();
    let body = || object_of::<Node>(signal.node).and_then(|it| it.get_parent()).as_ref().map_or(NodeId::NONE, id_of);
    let arguments = signal.arguments.map(|argument| match argument {
        None => Variant::nil(),
        Some(Argument::Name(name)) => signals::name(name.as_deref().map_or("", String::as_str)),
        Some(Argument::Position(position)) => Dimension::of(body()).vector(position),
        Some(Argument::Value(value @ (Value::Vector(_) | Value::Array(_) | Value::Map(_)))) => {
            values::to_variant_for(body(), &value)
        }
        Some(Argument::Value(value)) => values::to_variant(&value),
    });
    signals::emit(signal.node, signal.name, &arguments[..count]);
    true
}

/// Turns `attacked` into `attack_cancelled` if an earlier handler freed the target, so `attacked` never gives null.
fn cancel_attack_on_freed(signal: Signal) -> Signal {
    match (signal.name, &signal.arguments) {
        ("attacked", [Some(target @ Argument::Value(Value::Node(node))), Some(attack), _])
            if object_of::<Object>(*node).is_none() =>
        {
            Signal::new(signal.node, "attack_cancelled", [target.clone(), attack.clone()])
        }
        _ => signal,
    }
}
