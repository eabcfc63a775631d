//! A layer of the influence map, as a node.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::base::ids::SpaceId;
use wits_core::tactics::influence::{DEFAULT_HALF_LIFE, MOST_RADIUS, STRONGEST, Stamp};

use crate::dimension::point_of;
use crate::runtime::{threads, with_world};
use crate::values::Entries;
use crate::{report, spaces};

/// The upper limit of `half_life`, in seconds.
const LONGEST_HALF_LIFE: f64 = 1e6;

/// One layer of the influence map: a number for each point of the ground, such as danger or noise.
///
/// A stamp spreads along the navigation mesh, so walls block it, and fades with time. Trees read a layer with
/// `influence("name", place)`, and queries with the test `influence`. Wits keeps the layers `threat`, `allies` and
/// `searched` by itself, for each faction. Under a `Node2D` this node belongs to the 2D world.
///
/// ```gdscript
/// $Fire.stamp(grenade.global_position, 6.0)
/// ```
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct WitsInfluenceLayer {
    /// The layer's name. If it is empty, the node's name as it enters the scene tree. Changing it clears the layer.
    #[var(set)]
    #[export]
    layer: StringName,
    /// Seconds in which a stamp fades to half. At 0 it never fades.
    #[var(set)]
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = DEFAULT_HALF_LIFE.into())]
    half_life: f64,
    /// Other layers that are added to this one, each with its weight: `{"threat": 1.0, "allies": -0.5}`. Assign the
    /// whole dictionary to change it.
    #[var(set)]
    #[export]
    sum: Entries,
    /// The space and the name under which the layer is registered in core, while it is in the scene tree.
    defined: Option<(SpaceId, String)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WitsInfluenceLayer {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.start(),
            NodeNotification::EXIT_TREE => {
                let defined = self.defined.take();
                crate::exits::once_out(&self.base(), move || remove(defined));
            }
            _ => {}
        }
    }
}

#[godot_api]
impl WitsInfluenceLayer {
    /// Adds `strength` at `position`, falling to 0 over a walk of `radius` meters, up to 100. It is spread within the
    /// budget, so trees see it a frame or more later.
    #[func]
    fn stamp(&self, position: Variant, #[opt(default = 5.0)] radius: f64, #[opt(default = 1.0)] strength: f64) {
        if !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "stamp", vslice![position, radius, strength]);
        }
        if let Some((space, name, position)) = self.address("stamp", &position)
            && report::accepts(&self.base(), "stamp's radius", radius, 0.0..=MOST_RADIUS.into())
            && report::accepts(&self.base(), "stamp's strength", strength, -STRONGEST..=STRONGEST)
        {
            let stamp = Stamp { position, radius: radius as f32, strength: strength as f32 };
            with_world(|world| world.systems.tactics.stamp(space, name, stamp));
        }
    }

    /// The layer's value at `position`, with every stamp so far. `faction` says whose `threat`, `allies` and `searched`
    /// a `sum` means.
    #[func]
    fn get_value(&self, position: Variant, #[opt(default = "enemy")] faction: StringName) -> f32 {
        if threads::refuses(&self.base(), "get_value") {
            return 0.0;
        }
        let Some((space, name, point)) = self.address("get_value", &position) else { return 0.0 };
        let faction = with_world(|world| world.systems.senses.names.intern(&faction.to_string()));
        super::read_influence(&self.base(), space, name, faction, point)
    }

    /// Removes all its stamps.
    #[func]
    fn clear(&mut self) {
        if self.defined.is_some() && !threads::defers(self, Self::clear) {
            self.stop();
            self.start();
        }
    }

    #[func]
    fn set_layer(&mut self, layer: StringName) {
        if std::mem::replace(&mut self.layer, layer) != self.layer {
            self.clear();
        }
    }

    #[func]
    fn set_half_life(&mut self, seconds: f64) {
        if report::accepts(&self.base(), "half_life", seconds, 0.0..=LONGEST_HALF_LIFE) {
            self.half_life = seconds;
            self.define();
        }
    }

    #[func]
    fn set_sum(&mut self, sum: Entries) {
        self.sum = sum;
        self.define();
    }
}

impl WitsInfluenceLayer {
    fn start(&mut self) {
        let name = if self.layer.is_empty() { self.base().get_name() } else { self.layer.clone() };
        let space = self.base().get_parent().and_then(|parent| spaces::space_of(&parent));
        self.defined = space.map(|space| (space, name.to_string()));
        self.define();
    }

    fn stop(&mut self) {
        remove(self.defined.take());
    }

    fn define(&self) {
        let Some((space, name)) = &self.defined else { return };
        if threads::defers(self, |layer| layer.define()) {
            return;
        }
        let part = |(layer, given): (Variant, Variant)| {
            let weight = given.try_to_relaxed::<f64>().ok().filter(|weight| weight.abs() <= STRONGEST);
            if weight.is_none() {
                let message =
                    format_args!("sum cannot weigh `{layer}` by {given}, so it is left out. Give it a number.");
                report::error(report::node_name(&self.base()), message);
            }
            Some((layer.to_string(), weight? as f32))
        };
        let sum = self.sum.iter_shared().filter_map(part).collect();
        with_world(|world| world.systems.tactics.define_layer(*space, name, self.half_life as f32, sum));
    }

    /// The space, layer name and point for a call of `method`. Reports an error and returns `None` if one is invalid.
    fn address(&self, method: &str, position: &Variant) -> Option<(SpaceId, &str, glam::Vec3)> {
        let problem = match (&self.defined, point_of(position)) {
            (Some((space, name)), Some(point)) => return Some((*space, name, point)),
            (None, _) => format!("{method} needs the layer in the scene tree of a running game. Add it first."),
            (_, None) => format!("{method} cannot take {position}. Give it a finite Vector3 or Vector2."),
        };
        report::error(report::node_name(&self.base()), problem);
        None
    }
}

fn remove(defined: Option<(SpaceId, String)>) {
    defined.inspect(|(space, name)| with_world(|world| world.systems.tactics.remove_layer(*space, name)));
}
