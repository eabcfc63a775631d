//! What `WitsAnimator` and `WitsMotionMatcher` share: finding the brain and the mixer, and applying root motion.

use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{AnimationMixer, Skeleton3D};
use godot::prelude::*;
use wits_core::base::ids::{AgentId, NodeId};

use crate::animation::first_under;
use crate::brain::AIBrain;
use crate::convert::{id_of, object_of};
use crate::report;
use crate::runtime::{threads, with_world};

/// The speed, in meters a second, at which the body may move without root motion. An idle clip is the best match for
/// the last step to a goal, so the body would otherwise stop short.
pub const CREEP: f32 = 0.6;

/// An animator node's brain and mixer. They are kept by id, since a game may free them at any time.
#[derive(Default)]
pub struct Link {
    /// The mixer that the user chose.
    pub given: NodeId,
    found: NodeId,
    brain: NodeId,
    root_space: NodeId,
    /// The agent whose speed is currently set by root motion.
    driven: Option<AgentId>,
    /// The errors already reported, so that each is reported once and not on every frame.
    faults: Vec<String>,
}

impl Link {
    pub fn complain(&mut self, node: &Node, fault: String) {
        if !self.faults.contains(&fault) {
            report::error(report::node_name(node), &fault);
            self.faults.push(fault);
        }
    }

    /// Stops applying root motion, and forgets the cached nodes.
    pub fn reset(&mut self) {
        self.release();
        *self = Self { given: self.given, faults: std::mem::take(&mut self.faults), ..Self::default() };
    }

    pub fn has_mixer(&self) -> bool {
        self.found.is_some()
    }

    /// The agent of the brain beside `node`.
    pub fn agent(&mut self, node: &Node) -> Option<AgentId> {
        let siblings = || node.get_parent()?.get_children().iter_shared().find_map(|child| child.try_cast().ok());
        let Some(brain) = object_of::<AIBrain>(self.brain).or_else(siblings) else {
            self.complain(node, "it has no AIBrain beside it. Put both under the same body.".into());
            return None;
        };
        self.brain = id_of(&brain);
        AIBrain::agent(&brain)
    }

    /// Finds the sibling brain's agent and the mixer. `property` names the node's mixer property in error messages.
    pub fn resolve<T: Inherits<Node>>(&mut self, node: &Node, property: &str) -> Option<(AgentId, Gd<T>)> {
        let agent = self.agent(node)?;
        let known = object_of::<T>(self.given).or_else(|| object_of(self.found));
        let Some(mixer) = known.or_else(|| first_under(&node.get_parent()?)) else {
            self.release();
            self.complain(node, format!("there is no {} under its parent. Add one, or set {property}.", T::class_id()));
            return None;
        };
        self.found = id_of(&mixer);
        Some((agent, mixer))
    }

    /// Sets the agent's speed to that of the root motion in the mixer's last update. If the root is slower, the agent
    /// still moves at its desired speed, up to `creep` meters a second.
    pub fn drive(&mut self, node: &Node, agent: AgentId, mixer: &AnimationMixer, is_playing: bool, creep: f32) {
        let Some(space) = object_of::<Node3D>(self.root_space).or_else(|| root_space(mixer)) else {
            self.release();
            let fix = "Set that to the root bone, or turn root_motion off.";
            return self.complain(node, format!("{} has no valid root_motion_track. {fix}", mixer.get_name()));
        };
        let delta = match mixer.get_callback_mode_process() {
            AnimationCallbackModeProcess::IDLE => mixer.get_process_delta_time(),
            _ => mixer.get_physics_process_delta_time(),
        };
        let step = space.get_global_basis() * root_step(mixer, &space);
        // With no animation playing there is no root speed, and the brain moves the body as usual.
        let speed = (is_playing && mixer.is_active()).then(|| Vector2::new(step.x, step.z).length() / delta as f32);
        with_world(|world| {
            let least = world.systems.motion.desired_velocity(agent).length().min(creep);
            world.systems.motion.set_root_speed(agent, speed.map(|speed| speed.max(least)));
        });
        (self.root_space, self.driven) = (id_of(&space), Some(agent));
    }

    pub fn release(&mut self) {
        if let Some(agent) = self.driven.take() {
            threads::run_or_defer(move || with_world(|world| world.systems.motion.set_root_speed(agent, None)));
        }
    }
}

/// The node that the root motion track moves, or whose bone it moves.
pub fn root_node(mixer: &AnimationMixer) -> Option<Gd<Node3D>> {
    let track = Some(mixer.get_root_motion_track()).filter(|track| !track.is_empty())?;
    mixer.get_node_or_null(&mixer.get_root_node())?.get_node_or_null(&track)?.try_cast().ok()
}

/// The bone of `skeleton` that the root motion track moves.
pub fn root_bone(mixer: &AnimationMixer, skeleton: &Skeleton3D) -> Option<i32> {
    let track = Some(mixer.get_root_motion_track()).filter(|track| track.get_subname_count() > 0)?;
    Some(skeleton.find_bone(&GString::from(&track.get_concatenated_subnames()))).filter(|&bone| bone >= 0)
}

/// The node in whose space the root moves.
pub fn root_space(mixer: &AnimationMixer) -> Option<Gd<Node3D>> {
    let node = root_node(mixer)?;
    let is_bone = mixer.get_root_motion_track().get_subname_count() > 0;
    if is_bone { Some(node) } else { node.get_parent_node_3d().or(Some(node)) }
}

/// How far the root has moved in the mixer's last update, in the space of [`root_space`].
fn root_step(mixer: &AnimationMixer, space: &Gd<Node3D>) -> Vector3 {
    let turn =
        if mixer.is_root_motion_local() { mixer.get_root_motion_rotation_accumulator() } else { Quaternion::IDENTITY };
    // An exporter may put a bone that is turned or scaled above the root.
    let above = space.clone().try_cast::<Skeleton3D>().ok().and_then(|skeleton| {
        let parent = Some(skeleton.get_bone_parent(root_bone(mixer, &skeleton)?)).filter(|&parent| parent >= 0)?;
        Some(skeleton.get_bone_global_pose(parent).basis)
    });
    above.unwrap_or(Basis::IDENTITY) * (turn.normalized() * mixer.get_root_motion_position())
}
