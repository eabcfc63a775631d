//! `WitsAnimator`, the node that drives an `AnimationTree`'s parameters from a brain.

use godot::classes::AnimationTree;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::animation::{Cues, state_for, stride_of};
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::prelude::TaskId;

use super::link::Link;
use crate::animation::graph::States;
use crate::convert::{id_of, object_of};
use crate::runtime::{threads, with_world};

/// The speed, in metres a second, up to which the body counts as standing and its direction is zero.
const STANDING: f32 = 0.05;

/// Writes the speed, direction and state of the `AIBrain` beside it to an `AnimationTree`, on each physics frame.
///
/// Each parameter is a path as the tree's inspector gives it, such as `parameters/move/blend_position`. One that is
/// empty is not written.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct WitsAnimator {
    /// The tree to write to. When it is empty, the first one under the parent is used.
    #[export]
    #[var(get, set)]
    animation_tree: PhantomVar<Option<Gd<AnimationTree>>>,
    /// Gets the speed along the ground, in metres a second.
    #[export]
    speed_parameter: StringName,
    /// Gets a `Vector2` of length 1, or zero while standing: `x` is to the body's right, and `y` is ahead.
    #[export]
    direction_parameter: StringName,
    /// Gets the direction times the speed.
    #[export]
    velocity_parameter: StringName,
    /// A state machine's `playback` or a transition's `transition_request`. It is sent to the state that has the name
    /// of the brain's state, or else of the nearest task around that. A state whose clips do not loop
    /// plays again with each attack in that task, and whenever the task starts again.
    #[export]
    state_parameter: StringName,
    /// Where `state_parameter` is sent when no state has such a name. When this is empty, it stays where it is.
    #[export]
    default_state: StringName,
    /// The tree's root motion sets the body's speed, and the brain its direction. The parameters then get the speed
    /// that the brain asks for.
    #[export]
    root_motion: bool,

    link: Link,
    /// The inputs of the last choice of animation state.
    chosen_for: Option<Choice>,
    shown: String,
    /// The task that `shown` is named after, if its clips play once.
    one_shot: Option<TaskId>,
    cues: Cues,
    base: Base<Node>,
}

/// The inputs that decide which animation state to show. It is chosen again only when one of them changes.
#[derive(PartialEq)]
struct Choice {
    tree: NodeId,
    parameter: StringName,
    task: Option<TaskId>,
    name: Option<std::rc::Rc<String>>,
}

#[godot_api]
impl INode for WitsAnimator {
    /// A script that extends the node would replace its virtual methods, but not its notifications.
    fn on_notification(&mut self, what: NodeNotification) {
        let later = |this: &mut Self| {
            if this.base().is_inside_tree() {
                this.update();
            }
        };
        match what {
            NodeNotification::READY => self.base_mut().set_physics_process(true),
            NodeNotification::PHYSICS_PROCESS if !threads::defers(self, later) => self.update(),
            NodeNotification::EXIT_TREE => {
                self.link.reset();
                self.chosen_for = None;
            }
            _ => {}
        }
    }
}

#[godot_api]
impl WitsAnimator {
    #[func]
    fn get_animation_tree(&self) -> Option<Gd<AnimationTree>> {
        object_of(self.link.given)
    }

    #[func]
    fn set_animation_tree(&mut self, tree: Option<Gd<AnimationTree>>) {
        self.link.given = tree.as_ref().map_or(NodeId::NONE, id_of);
        self.link.reset();
    }
}

impl WitsAnimator {
    fn update(&mut self) {
        let node = self.to_gd().upcast::<Node>();
        let Some((agent, mut tree)) = self.link.resolve::<AnimationTree>(&node, "animation_tree") else { return };
        let stride = with_world(|world| stride_of(&world.systems.motion, agent, self.root_motion)).unwrap_or_default();
        let (velocity, speed) = (Vector2::new(stride.x, stride.y), stride.length());
        let direction = if speed > STANDING { velocity / speed } else { Vector2::ZERO };
        for (parameter, value, what) in [
            (&self.speed_parameter, speed.to_variant(), "number"),
            (&self.direction_parameter, direction.to_variant(), "Vector2"),
            (&self.velocity_parameter, velocity.to_variant(), "Vector2"),
        ] {
            if parameter.is_empty() {
                continue;
            }
            let held = tree.get(parameter).get_type();
            if held == value.get_type() || (held, value.get_type()) == (VariantType::INT, VariantType::FLOAT) {
                tree.set(parameter, &value);
            } else {
                let fix = "Copy the property path of one from the tree's inspector.";
                self.link.complain(&node, format!("{} has no {what} at `{parameter}`. {fix}", tree.get_name()));
            }
        }
        if !self.state_parameter.is_empty() {
            self.show_state(&node, agent, &tree);
        }
        if self.root_motion {
            self.link.drive(&node, agent, &tree, true, 0.0);
        } else {
            self.link.release();
        }
    }

    fn show_state(&mut self, node: &Node, agent: AgentId, tree: &Gd<AnimationTree>) {
        let has_travelled = self.follow_state(node, agent, tree);
        let repeats = with_world(|world| self.cues.repeat(&world.brains, &world.systems.combat, agent, self.one_shot));
        if repeats
            && !has_travelled
            && let Some(mut states) = States::at(tree, &self.state_parameter.to_string())
        {
            states.replay(&self.shown);
        }
    }

    /// Travels to the animation state for the brain's state, and returns whether it did. It travels only when that
    /// state changes, so a task or a script may travel elsewhere in between.
    fn follow_state(&mut self, node: &Node, agent: AgentId, tree: &Gd<AnimationTree>) -> bool {
        let (task, name, program) = with_world(|world| {
            let agent = &world.brains.agents[agent];
            (agent.state_task, agent.state.clone(), agent.program().cloned())
        });
        let choice = Some(Choice { tree: id_of(tree), parameter: self.state_parameter.clone(), task, name });
        if self.chosen_for == choice {
            return false;
        }
        self.one_shot = None;
        let old = std::mem::replace(&mut self.chosen_for, choice);
        if old.is_none_or(|old| old.tree != id_of(tree) || old.parameter != self.state_parameter) {
            self.shown.clear();
        }
        let (parameter, default) = (self.state_parameter.to_string(), self.default_state.to_string());
        let Some(mut states) = States::at(tree, &parameter) else {
            let fix = "Give the path of a `playback` or a `transition_request`.";
            self.link.complain(node, format!("{} has no states at `{parameter}`. {fix}", tree.get_name()));
            return false;
        };
        let named =
            program.as_deref().zip(task).and_then(|(program, task)| state_for(program, task, |it| states.has(it)));
        self.one_shot = named.filter(|(_, name)| states.plays_once(tree, name)).map(|(task, _)| task);
        let state = named.map_or(&*default, |(_, name)| name);
        if state.is_empty() || state == self.shown {
            return false;
        } else if !states.has(state) {
            self.link.complain(node, format!("`{parameter}` has no state `{state}`. Change default_state."));
            return false;
        }
        states.travel(state);
        state.clone_into(&mut self.shown);
        true
    }
}
