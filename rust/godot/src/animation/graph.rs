//! The parts of an `AnimationTree` that have named states.

use godot::classes::animation::LoopMode;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendSpace1D, AnimationNodeBlendSpace2D,
    AnimationNodeBlendTree, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationNodeTransition,
    AnimationTree,
};
use godot::prelude::*;

/// Recursion limit for nested animation nodes, since a file can hold a cycle.
const MOST_DEPTH: u32 = 16;

/// A state machine or a transition node, with what it takes to switch its state.
pub enum States {
    Machine(Gd<AnimationNodeStateMachine>, Gd<AnimationNodeStateMachinePlayback>),
    Transition(Gd<AnimationNodeTransition>, Gd<AnimationTree>, StringName),
}

impl States {
    /// The node that `parameter` controls. That is the path of a `playback` or a `transition_request`.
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

    /// Whether the state has clips, and none of them loops.
    pub fn plays_once(&self, tree: &Gd<AnimationTree>, state: &str) -> bool {
        let mut clips = Vec::new();
        match self {
            Self::Machine(machine, _) => collect_clips(machine.get_node(state), 0, &mut clips),
            Self::Transition(transition, _, parameter) => {
                if let Some((blend, name)) = holder_of(tree, &parameter.to_string()) {
                    collect_input(&blend, &name, Some(transition.find_input(state)), 0, &mut clips);
                }
            }
        }
        let loops = |clip: &Gd<AnimationNodeAnimation>| {
            let name = clip.get_animation();
            let own = || tree.has_animation(&name).then(|| Some(tree.get_animation(&name)?.get_loop_mode())).flatten();
            (if clip.is_using_custom_timeline() { Some(clip.get_loop_mode()) } else { own() }) != Some(LoopMode::NONE)
        };
        !clips.is_empty() && !clips.iter().any(loops)
    }

    /// Plays the state from its start, whether or not it is the current state.
    pub fn replay(&mut self, state: &str) {
        match self {
            Self::Machine(_, playback) if playback.get_current_node() == state => return playback.start(state),
            Self::Machine(..) => {}
            // By default a transition ignores a request for its current state.
            Self::Transition(transition, ..) => transition.set_allow_transition_to_self(true),
        }
        self.travel(state);
    }

    pub fn travel(&mut self, state: &str) {
        match self {
            Self::Machine(_, playback) => playback.travel(state),
            Self::Transition(_, tree, parameter) => tree.set(&*parameter, &state.to_variant()),
        }
    }
}

/// The position and the clip of each point of the 1D blend space whose `blend_position` is `parameter`.
pub fn blend_points(tree: &Gd<AnimationTree>, parameter: &str) -> Vec<(f32, String)> {
    let space = parameter.strip_prefix("parameters/").and_then(|path| {
        let mut steps = path.split('/');
        steps.next_back()?;
        steps.try_fold(tree.get_tree_root()?.upcast(), child_of)?.try_cast::<AnimationNodeBlendSpace1D>().ok()
    });
    let Some(space) = space else { return Vec::new() };
    let point = |index| {
        let clip = space.get_blend_point_node(index)?.try_cast::<AnimationNodeAnimation>().ok()?;
        Some((space.get_blend_point_position(index), clip.get_animation().to_string()))
    };
    (0..space.get_blend_point_count()).filter_map(point).collect()
}

fn child_of(node: Gd<AnimationNode>, name: &str) -> Option<Gd<AnimationNode>> {
    match node.try_cast::<AnimationNodeBlendTree>() {
        // Read as a property, because `get_node` prints an error for a missing node.
        Ok(blend) => blend.get(&format!("nodes/{name}/node")).try_to().ok(),
        Err(node) => node.try_cast::<AnimationNodeStateMachine>().ok().filter(|it| it.has_node(name))?.get_node(name),
    }
}

/// The blend tree that holds the transition whose request is `parameter`, and the transition's name in it.
fn holder_of(tree: &Gd<AnimationTree>, parameter: &str) -> Option<(Gd<AnimationNodeBlendTree>, StringName)> {
    let mut steps = parameter.strip_prefix("parameters/")?.split('/');
    let name = steps.nth_back(1)?;
    Some((steps.try_fold(tree.get_tree_root()?.upcast(), child_of)?.try_cast().ok()?, name.into()))
}

fn collect_clips(node: Option<Gd<AnimationNode>>, depth: u32, clips: &mut Vec<Gd<AnimationNodeAnimation>>) {
    let Some(node) = node.filter(|_| depth < MOST_DEPTH) else { return };
    let mut descend = |child| collect_clips(child, depth + 1, clips);
    match_class! { node,
        clip @ AnimationNodeAnimation => clips.push(clip),
        blend @ AnimationNodeBlendTree => collect_input(&blend, &"output".into(), None, depth + 1, clips),
        machine @ AnimationNodeStateMachine => {
            machine.get_node_list().iter_shared().for_each(|name| descend(machine.get_node(&name)));
        },
        line @ AnimationNodeBlendSpace1D => {
            (0..line.get_blend_point_count()).for_each(|it| descend(line.get_blend_point_node(it).map(Gd::upcast)));
        },
        plane @ AnimationNodeBlendSpace2D => {
            (0..plane.get_blend_point_count()).for_each(|it| descend(plane.get_blend_point_node(it).map(Gd::upcast)));
        },
        _ => {}
    }
}

/// Collects the clips that feed one input of a blend tree's node, or all its inputs if `input` is `None`.
fn collect_input(
    blend: &Gd<AnimationNodeBlendTree>,
    name: &StringName,
    input: Option<i32>,
    depth: u32,
    clips: &mut Vec<Gd<AnimationNodeAnimation>>,
) {
    // No method returns the connections. This stored property is a flat list of (node, input, source) triples.
    let Ok(list) = blend.get("node_connections").try_to::<VarArray>() else { return };
    for connection in list.iter_shared().collect::<Vec<_>>().chunks_exact(3) {
        let [node, source] = [0, 2].map(|part| StringName::from(&connection[part].stringify()));
        if node == *name && input.is_none_or(|input| connection[1] == input.to_variant()) && depth < MOST_DEPTH {
            collect_clips(blend.get_node(&source), depth + 1, clips);
            collect_input(blend, &source, None, depth + 1, clips);
        }
    }
}
