//! The parts of an `AnimationTree` that have named states.

use godot::classes::{
    AnimationNode, AnimationNodeBlendTree, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback,
    AnimationNodeTransition, AnimationTree,
};
use godot::prelude::*;

pub enum States {
    Machine(Gd<AnimationNodeStateMachine>, Gd<AnimationNodeStateMachinePlayback>),
    Transition(Gd<AnimationNodeTransition>, Gd<AnimationTree>, StringName),
}

impl States {
    /// `parameter` is the path of a `playback` or a `transition_request`.
    pub fn at(tree: &Gd<AnimationTree>, parameter: &str) -> Option<Self> {
        let mut steps = parameter.strip_prefix("parameters/")?.split('/');
        let last = steps.next_back()?;
        let node = steps.try_fold(tree.get_tree_root()?.upcast(), child_of)?;
        match last {
            "playback" => Some(Self::Machine(node.try_cast().ok()?, tree.get(parameter).try_to().ok()?)),
            "transition_request" => Some(Self::Transition(node.try_cast().ok()?, tree.clone(), parameter.into())),
            _ => None,
        }
    }

    pub fn has(&self, state: &str) -> bool {
        match self {
            Self::Machine(machine, _) => machine.has_node(state),
            Self::Transition(transition, ..) => transition.find_input(state) >= 0,
        }
    }

    pub fn travel(&mut self, state: &str) {
        match self {
            Self::Machine(_, playback) => playback.travel(state),
            Self::Transition(_, tree, parameter) => tree.set(&*parameter, &state.to_variant()),
        }
    }
}

fn child_of(node: Gd<AnimationNode>, name: &str) -> Option<Gd<AnimationNode>> {
    match node.try_cast::<AnimationNodeBlendTree>() {
        // A blend tree cannot be asked quietly for one node.
        Ok(blend) => blend.get(&format!("nodes/{name}/node")).try_to().ok(),
        Err(node) => node.try_cast::<AnimationNodeStateMachine>().ok().filter(|it| it.has_node(name))?.get_node(name),
    }
}
