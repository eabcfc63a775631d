//! `AIBrain`. This file has its properties and signals, and each part of Wits adds its methods in a file of its own.
//!
//! `tree` and `tasks` are submodules because the three import each other: a brain has a tree, a tree has tasks, and a
//! custom task has its `brain`.

mod arrivals;
mod authority;
mod blackboard;
mod combat;
mod deciding;
mod detail;
pub mod groups;
mod host;
mod imported_blackboard;
mod keys;
mod lifecycle;
mod movement;
mod saving;
mod spec;
pub mod squads;
mod survey;
mod tactics;
pub mod tasks;
pub mod tree;
mod waits;
mod warnings;

use std::collections::VecDeque;
use std::sync::Mutex;

pub use arrivals::start_new;
pub use authority::poll_authority;
pub use detail::follow_detail;
use godot::classes::Area3D;
use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
pub use host::EngineHost;
use lifecycle::Presence;
pub use saving::{apply_records, give_notes};
pub use waits::end_waits;
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::locomotion::Mode;

use self::tree::BehaviorTreeResource;
use crate::combat::WitsProfile;
use crate::convert::{id_of, object_of};
use crate::grid::{WitsFlowField, WitsGrid};
use crate::motion::{GridChoice, LocomotionChoice, Turning, WitsLocomotion};
use crate::runtime::{threads, with_world};
use crate::shortcuts::{self, Shortcut};
use crate::values::Entries;
use crate::{engine, motion, report};

/// The methods that scripts call for each agent in each think.
pub const SHORTCUTS: shortcuts::Table = &[
    ("AIBrain", "get_value", Shortcut::Get(keys::get_value)),
    ("AIBrain", "set_value", Shortcut::Set(keys::set_value)),
    ("AIBrain", "is_active", Shortcut::Property(deciding::is_active)),
    ("AIBrain", "get_time", Shortcut::GetFloat(deciding::get_time)),
    ("AIBrain", "think", Shortcut::TakeFloat(deciding::think)),
    ("WitsImportedBlackboard", "set_var", Shortcut::Set(imported_blackboard::set_var)),
    ("WitsImportedBlackboard", "get_var", Shortcut::GetWithOptions(imported_blackboard::get_var)),
    ("WitsTask", "get_brain", Shortcut::Property(tasks::running::brain_of)),
    ("WitsTask", "get_body", Shortcut::Property(tasks::running::body_of)),
];

const MODES: [Mode; 4] = [Mode::Auto, Mode::Slide, Mode::Glide, Mode::Manual];
const TURNINGS: [Turning; 3] = [Turning::Auto, Turning::Body, Turning::None];
const HIGHEST_THINK_RATE: f64 = 1000.0;

/// Decides for its parent by a `BehaviorTreeResource`, and moves it.
///
/// It finds its `PerceptionSensor`s and its `NavigationAgent3D` under that parent. Both are optional: a brain under a
/// plain `Node` just decides. Wits decides and signals; the game deals the damage.
///
/// Under a `Node2D` it finds the 2D twins of those nodes, and takes and gives `Vector2`s in pixels.
///
/// ```gdscript
/// func _ready() -> void:
///     $AIBrain.set_value(&"walk_speed", 1.5)
///     $AIBrain.attacked.connect(func(target: Node, _attack: StringName, _aim: Vector3) -> void: target.hurt(10))
/// ```
#[derive(GodotClass)]
#[class(base = Node, init, tool)]
pub struct AIBrain {
    /// The tree that it runs. Setting it aborts the running tasks. Values that were set stay, if the new tree has
    /// their keys.
    #[export]
    #[var(set = store_behavior)]
    behavior: Option<Gd<BehaviorTreeResource>>,
    /// Its personality. The values that this sets override `Wits.difficulty` and its sensors' own.
    #[export]
    #[var(set)]
    profile: Option<Gd<WitsProfile>>,
    /// Where `patrol` walks: a `Path3D` or `Path2D`, or a node whose children are the waypoints.
    #[export]
    #[var(get, set)]
    patrol_route: PhantomVar<Option<Gd<Node>>>,
    /// A grid to walk on, in place of the navigation mesh. Edits to it take effect at once.
    #[export]
    #[var(set)]
    grid: Option<Gd<WitsGrid>>,
    /// A field to walk by. The body moves on the field's grid, whatever `grid` is, and a journey to the goal that the
    /// field leads to takes no search.
    #[var(set)]
    flow_field: Option<Gd<WitsFlowField>>,
    /// How many times a second it senses and thinks. 0 is every physics frame. Events and timers wake it in between.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "Hz"))]
    #[var(set)]
    #[init(val = 8.0)]
    think_rate: f64,
    /// Turns level of detail on. Farther than this from the camera and from every hostile target, it thinks, senses and
    /// avoids half as often, and at twice this a quarter as often. Off screen it drops a level sooner, and at four
    /// times this it sleeps until a noise, damage or an event wakes it. 0 is always full detail.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    detail_distance: f64,
    /// While this is off, or the node cannot process, its clock and its movement stand still. Nothing is aborted.
    #[export]
    #[var(get = is_active, set)]
    #[init(val = true)]
    active: bool,
    /// Whether it runs on each physics frame, or only in `advance`.
    #[export(enum = (Physics, Manual))]
    #[var(set)]
    callback_mode: i64,
    /// Who moves the body, and how.
    #[export(enum = (Auto, Slide, Glide, Manual))]
    #[var(set)]
    movement: i64,
    /// Whether the body rotates to the way that the agent faces, or stays upright. `get_facing` gives that way.
    #[export(enum = (Auto, Body, None))]
    #[var(set)]
    turning: i64,
    /// How its body gets about. With none it is a walker that cannot jump, or a flyer if it is a Floating
    /// `CharacterBody3D`, or a car if it is a `VehicleBody3D`.
    #[export]
    #[var(set)]
    locomotion: Option<Gd<WitsLocomotion>>,
    /// An area that a flyer stays inside, such as a fish's pond.
    #[export]
    #[var(get, set)]
    flight_area: PhantomVar<Option<Gd<Area3D>>>,
    /// Names the agent for seeds and saves. When it is empty, the node's path does.
    #[export]
    #[var(set)]
    id: StringName,
    /// The seed of its random numbers. 0 derives one from `Wits.seed` and `id`, when the brain starts.
    #[export]
    #[var(set)]
    seed: i64,
    /// Brains of one group hold their trees' `shared_keys` in common.
    #[export]
    #[var(set)]
    group: StringName,
    /// Ties keys to properties of the body, such as `{"health": "hit_points"}`. Each think reads the property, and a
    /// change of the key writes it.
    #[export]
    #[var(get, set)]
    bindings: PhantomVar<Entries>,
    /// Keeps the reasons for its latest choices, for `get_reasons`. It costs nothing while it is off.
    #[var(get = is_recording_reasons, set)]
    record_reasons: bool,

    route: NodeId,
    area: NodeId,
    /// The value of `bindings`. `None` until it is set, since most brains have none.
    bound: Option<Entries>,
    /// This agent's own defaults: those from the inspector, and those set before it had an agent.
    overrides: Vec<(String, Variant)>,
    /// Blackboard writes from other threads that the main thread has yet to apply, oldest first.
    deferred_values: Mutex<VecDeque<(StringName, Variant)>>,
    agent: Option<AgentId>,
    presence: Presence,
    /// When and where its body last left the scene tree, until it has started again.
    left: Option<lifecycle::Departure>,
    /// The seed in use, once it has started.
    own_seed: Option<u64>,
    /// The event queue was full at the last `send_event`, and the warning was given.
    warned_queue_full: bool,
    /// The replicated target. It is `Some` exactly while another peer has authority.
    mirrored_target: Option<NodeId>,
    base: Base<Node>,
}

#[godot_api]
impl AIBrain {
    /// A `CharacterBody3D` glides, and slides while it is airborne, pushed, on a moving platform or near a collider. Any other `Node3D` glides.
    #[constant]
    const MOVEMENT_AUTO: i64 = 0;
    /// `move_and_slide` and gravity, on every frame.
    #[constant]
    const MOVEMENT_SLIDE: i64 = 1;
    /// The body is placed on the ground along the navigation mesh.
    #[constant]
    const MOVEMENT_GLIDE: i64 = 2;
    /// The game reads `get_desired_velocity` and moves the body.
    #[constant]
    const MOVEMENT_MANUAL: i64 = 3;
    /// It runs on each physics frame.
    #[constant]
    const CALLBACK_PHYSICS: i64 = 0;
    /// It and its sensors do nothing, and forget nothing, but in `advance` and `Wits.advance`.
    #[constant]
    const CALLBACK_MANUAL: i64 = 1;
    /// The body rotates in 3D, and stays upright in 2D.
    #[constant]
    const TURNING_AUTO: i64 = 0;
    /// The body rotates.
    #[constant]
    const TURNING_BODY: i64 = 1;
    /// The body stays as it is, and only the agent's facing turns. Its sensors follow that.
    #[constant]
    const TURNING_NONE: i64 = 2;

    /// `get_state` has changed. The first `from` is empty.
    #[signal]
    fn state_changed(from: StringName, to: StringName);
    /// The tree's root has ended. It starts again in the next think.
    #[signal]
    fn behavior_finished(succeeded: bool);
    /// A key of the blackboard has a new value.
    #[signal]
    fn value_changed(key: StringName, value: Variant);
    /// The body has reached where it was sent.
    #[signal]
    fn arrived();
    /// The body cannot get where it was sent. `reason` is `&"unreachable"`, `&"stuck"`, `&"no_mesh"` or `&"no_target"`.
    #[signal]
    fn move_failed(reason: StringName);
    /// The body stands at the start of a navigation link. If this is connected, it waits for `finish_link`.
    #[signal]
    fn link_reached(link: Option<Gd<Node>>, from: Variant, to: Variant);
    /// The body has left the ground, for a jump or a drop of its own or over a link. It always ends in `landed`.
    #[signal]
    fn jumped(from: Variant, to: Variant);
    /// The body is on the ground again after `jumped`.
    #[signal]
    fn landed();
    /// The agent says a line.
    #[signal]
    fn barked(line: GString);
    /// An attack's windup of `windup` seconds has begun. It always ends in `attacked` or `attack_cancelled`.
    #[signal]
    fn attack_started(target: Option<Gd<Node>>, attack: StringName, windup: f64);
    /// The blow or the shot. The game decides what it hits, and deals the damage.
    #[signal]
    fn attacked(target: Option<Gd<Node>>, attack: StringName, aim_point: Variant);
    /// A windup has ended with no blow.
    #[signal]
    fn attack_cancelled(target: Option<Gd<Node>>, attack: StringName);
    /// What it does with its cover has changed: `&"moving"` to it, hiding behind `&"low"` or `&"high"` cover,
    /// `&"peeking"`, or `&"none"`. Make the body crouch on `&"low"`.
    #[signal]
    fn cover_changed(stance: StringName);

    #[func(gd_self)]
    fn set_behavior(mut this: Gd<Self>, behavior: Option<Gd<BehaviorTreeResource>>) {
        this.bind_mut().store_behavior(behavior);
        Self::load_tree(&this);
    }

    #[func]
    fn get_patrol_route(&self) -> Option<Gd<Node>> {
        object_of(self.route)
    }

    #[func]
    fn set_patrol_route(&mut self, route: Option<Gd<Node>>) {
        self.route = route.as_ref().map_or(NodeId::NONE, id_of);
        self.follow_route();
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_grid(&mut self, grid: Option<Gd<WitsGrid>>) {
        self.grid = grid;
        self.follow_grid();
    }

    #[func]
    fn set_flow_field(&mut self, field: Option<Gd<WitsFlowField>>) {
        self.flow_field = field;
        self.follow_grid();
    }

    #[func]
    fn set_think_rate(&mut self, rate: f64) {
        if report::accepts(&self.base(), "think_rate", rate, 0.0..=HIGHEST_THINK_RATE) {
            self.think_rate = rate;
            self.sync_rates();
        }
    }

    #[func]
    fn set_detail_distance(&mut self, distance: f64) {
        if report::accepts(&self.base(), "detail_distance", distance, 0.0..=f32::MAX.into()) {
            self.detail_distance = distance;
            self.join_detail();
            self.sync_rates();
        }
    }

    #[func]
    fn is_active(&self) -> bool {
        self.active
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        self.active = active;
        self.sync_rates();
    }

    #[func]
    fn set_callback_mode(&mut self, mode: i64) {
        if report::accepts(&self.base(), "callback_mode", mode as f64, 0.0..=Self::CALLBACK_MANUAL as f64) {
            self.callback_mode = mode;
            self.sync_rates();
        }
    }

    #[func]
    fn set_movement(&mut self, movement: i64) {
        if report::accepts(&self.base(), "movement", movement as f64, 0.0..=Self::MOVEMENT_MANUAL as f64) {
            self.movement = movement;
            self.follow_mode();
            self.base_mut().update_configuration_warnings();
        }
    }

    #[func]
    fn set_turning(&mut self, turning: i64) {
        if report::accepts(&self.base(), "turning", turning as f64, 0.0..=Self::TURNING_NONE as f64) {
            self.turning = turning;
            self.follow_mode();
        }
    }

    #[func]
    fn set_locomotion(&mut self, locomotion: Option<Gd<WitsLocomotion>>) {
        let follow = self.base().callable("_follow_locomotion");
        if let Some(mut old) = std::mem::replace(&mut self.locomotion, locomotion) {
            old.disconnect("changed", &follow);
        }
        // The resource is still bound when it says that it has changed.
        self.locomotion.iter_mut().for_each(|new| _ = new.connect_flags("changed", &follow, ConnectFlags::DEFERRED));
        self._follow_locomotion();
    }

    #[func]
    fn get_flight_area(&self) -> Option<Gd<Area3D>> {
        object_of(self.area)
    }

    #[func]
    fn set_flight_area(&mut self, area: Option<Gd<Area3D>>) {
        self.area = area.as_ref().map_or(NodeId::NONE, id_of);
        self._follow_locomotion();
    }

    #[func]
    fn _follow_locomotion(&mut self) {
        if let Some(agent) = self.started()
            && !threads::defers(self, Self::_follow_locomotion)
        {
            motion::set_locomotion(agent, self.locomotion_choice());
        }
        self.base_mut().update_configuration_warnings();
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WitsProfile>>) {
        if self.agent.is_some() && !threads::is_main_thread() {
            return threads::defer_call(&self.to_gd(), "set_profile", vslice![profile]);
        }
        let old = std::mem::replace(&mut self.profile, profile);
        self.follow_profile(old);
    }

    #[func]
    fn set_id(&mut self, id: StringName) {
        self.id = id;
        self.reseed();
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        self.seed = seed;
        self.reseed();
    }

    #[func]
    fn set_group(&mut self, group: StringName) {
        self.group = group;
        self.follow_group();
    }

    #[func]
    fn get_bindings(&self) -> Entries {
        self.bound.clone().unwrap_or_default()
    }

    #[func]
    fn set_bindings(&mut self, bindings: Entries) {
        self.bound = Some(bindings);
        self.bind_running_keys();
    }

    #[func]
    fn is_recording_reasons(&self) -> bool {
        self.record_reasons
    }

    #[func]
    fn set_record_reasons(&mut self, record: bool) {
        self.record_reasons = record;
        self.follow_recording();
    }
}

/// Points the `behavior` property at the setter `set_behavior`, which does not bind the brain. A change of tree runs
/// tasks' `_exit`, which may free the brain, and freeing a bound object aborts the game. gdext's `#[var]` accepts only
/// a setter that binds, so it is given `store_behavior`, and this constant overrides the name that it registers.
#[allow(non_upper_case_globals, reason = "gdext looks for the method's name")]
impl __godot_AIBrain_Funcs {
    const store_behavior: &str = "set_behavior";
}

impl AIBrain {
    fn store_behavior(&mut self, behavior: Option<Gd<BehaviorTreeResource>>) {
        self.behavior = behavior;
        if engine::is_editor() {
            self.base_mut().notify_property_list_changed();
            self.base_mut().update_configuration_warnings();
        }
    }

    fn mode(&self) -> Mode {
        MODES[self.movement as usize]
    }

    fn turning(&self) -> Turning {
        TURNINGS[self.turning as usize]
    }

    fn body(&self) -> NodeId {
        self.base().get_parent().as_ref().map_or(NodeId::NONE, id_of)
    }

    pub fn locomotion_choice(&self) -> LocomotionChoice {
        LocomotionChoice { resource: self.locomotion.clone(), flight_area: self.area }
    }

    fn grid_choice(&self) -> Option<GridChoice> {
        let grid = self.flow_field.as_ref().map(|field| field.bind().grid.clone()).or_else(|| self.grid.clone())?;
        Some(GridChoice { grid, field: self.flow_field.clone() })
    }

    fn follow_grid(&mut self) {
        if let Some(agent) = self.started()
            && !threads::defers(self, Self::follow_grid)
        {
            motion::set_grid(agent, self.grid_choice());
        }
        self.base_mut().update_configuration_warnings();
    }

    fn follow_route(&mut self) {
        if let Some(agent) = self.started()
            && !threads::defers(self, Self::follow_route)
        {
            motion::set_route(agent, object_of(self.route));
        }
    }

    fn follow_mode(&mut self) {
        if let Some(agent) = self.started()
            && !threads::defers(self, Self::follow_mode)
        {
            motion::set_mode(agent, self.mode());
            motion::set_turning(agent, self.turning());
        }
    }

    fn follow_group(&mut self) {
        if let Some(agent) = self.agent
            && !threads::defers(self, Self::follow_group)
        {
            with_world(|world| groups::join(world, agent, &self.group.to_string()));
        }
    }

    /// Runs `work` with this brain's `bind_mut` released, so that scripts may call the brain.
    fn unbound<R>(&mut self, work: impl FnOnce(&Gd<Self>) -> R) -> R {
        let this = self.to_gd();
        let _unbound = self.base_mut();
        work(&this)
    }
}

fn body_of(agent: AgentId) -> NodeId {
    with_world(|world| world.brains.agents.get(agent).map_or(NodeId::NONE, |agent| agent.body))
}

#[godot_api]
impl INode for AIBrain {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.arrive(),
            NodeNotification::EXIT_TREE => self.unbound(Self::leave),
            NodeNotification::PAUSED | NodeNotification::UNPAUSED => self.sync_rates(),
            NodeNotification::EDITOR_POST_SAVE => self.base_mut().update_configuration_warnings(),
            NodeNotification::PREDELETE => self.retire(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_warnings()
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.key_fields()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        Some(self.read(&blackboard::key_of(&property)?).unwrap_or_default())
    }

    #[func(gd_self)]
    fn on_set(this: Gd<Self>, property: StringName, value: Variant) -> bool {
        blackboard::key_of(&property).map(|key| Self::set_value(this, StringName::from(&key), value)).is_some()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        Some(self.default_of(&blackboard::key_of(&property)?).unwrap_or_default())
    }
}
