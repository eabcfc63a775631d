//! `WitsAnimator`, the node that drives an `AnimationTree`, an `AnimationPlayer` or a sprite from a brain.

use glam::Vec2;
use godot::classes::AnimationTree;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::animation::{Cues, bearing_of, state_for, stride_of};
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::prelude::TaskId;

use super::link::Link;
use super::sprites::{Naming, Sprites, on_screen};
use crate::animation::first_under;
use crate::animation::graph::States;
use crate::animation::player::{CLASSES, Player};
use crate::convert::{id_of, object_of};
use crate::report;
use crate::runtime::{threads, with_world};

/// The speed, in metres a second, up to which the body counts as standing and its direction is zero.
const STANDING: f32 = 0.05;

/// Writes the speed, direction and state of the `AIBrain` beside it to an `AnimationTree`, on each physics frame.
///
/// Each parameter is a path as the tree's inspector gives it, such as `parameters/move/blend_position`. One that is
/// empty is not written.
///
/// With no parameter it plays an `AnimatedSprite2D`, an `AnimatedSprite3D` or an `AnimationPlayer` instead, by
/// `animation_pattern`: `walk_left` while the body walks left, and `attack_up` in the brain's state `attack`.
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
    /// Gets a `Vector2` of length 1, or zero while standing: `x` is to the body's right, and `y` is ahead. For a body
    /// that stays upright it is the direction on the screen, with `y` down, and is kept while it stands.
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
    /// The animated sprite or the `AnimationPlayer` to play. When it is empty and no parameter is set, the first one under
    /// the parent is used.
    #[export]
    #[var(get, set)]
    sprite: PhantomVar<Option<Gd<Node>>>,
    /// How its animations are named. `{state}` is the brain's state, or else `idle`, `walk`, `run`, `jump` or `fall`.
    /// A missing direction is its opposite in a mirror, and an animation that has none in its name faces right.
    #[export]
    #[var(set)]
    #[init(val = "{state}_{direction}".into())]
    animation_pattern: GString,
    /// What `{direction}` stands for: 2, 4 or 8 names, clockwise from the right. When this is empty, the usual ones are
    /// found, such as `right`, `side`, `down_left`, `front` and `nw`.
    #[export]
    #[var(set)]
    direction_names: PackedStringArray,

    /// The `sprite` that the user chose, and the one that was found.
    players: [NodeId; 2],
    sprites: Sprites,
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
                (self.chosen_for, self.players[1]) = (None, NodeId::NONE);
                self.sprites.forget();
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

    #[func]
    fn get_sprite(&self) -> Option<Gd<Node>> {
        object_of(self.players[0])
    }

    #[func]
    fn set_sprite(&mut self, sprite: Option<Gd<Node>>) {
        let id = sprite.as_ref().map_or(NodeId::NONE, id_of);
        if let Some(sprite) = sprite.filter(|_| Player::with_id(id).is_none()) {
            let message = format_args!("sprite cannot be {}. Give it an {CLASSES}.", sprite.get_name());
            return report::error(report::node_name(&self.base()), message);
        }
        (self.players, self.sprites) = ([id, NodeId::NONE], Sprites::default());
    }

    #[func]
    fn set_animation_pattern(&mut self, pattern: GString) {
        self.animation_pattern = pattern;
        self.sprites.forget();
    }

    #[func]
    fn set_direction_names(&mut self, names: PackedStringArray) {
        self.direction_names = names;
        self.sprites.forget();
    }
}

impl WitsAnimator {
    fn update(&mut self) {
        let node = self.to_gd().upcast::<Node>();
        let parameters =
            [&self.speed_parameter, &self.direction_parameter, &self.velocity_parameter, &self.state_parameter];
        let has_parameters = self.root_motion || parameters.iter().any(|parameter| !parameter.is_empty());
        if has_parameters {
            self.update_tree(&node);
        } else {
            self.link.release();
        }
        if self.players[0].is_some() || !has_parameters && !self.link.given.is_some() {
            self.update_sprite(&node);
        }
    }

    fn update_sprite(&mut self, node: &Gd<Node>) {
        let Some(agent) = self.link.agent(node) else { return };
        let naming = Naming {
            pattern: &self.animation_pattern,
            directions: &self.direction_names,
            default_state: &self.default_state,
        };
        let mut player = self.players.into_iter().find_map(Player::with_id);
        if let Some(body) = node.get_parent().filter(|_| player.is_none()) {
            // A tree has taken its player over.
            if first_under::<AnimationTree>(&body).is_some_and(|tree| tree.is_active()) {
                return;
            }
            player = Player::under(&body).min_by_key(|player| !naming.suits(player));
        }
        let Some(player) = player else {
            return self
                .link
                .complain(node, format!("there is no AnimationTree, {CLASSES} under its parent. Add one."));
        };
        self.players[1] = player.id();
        match self.sprites.update(node, agent, player, &naming) {
            Ok(Some(cut)) => {
                let _unbound = self.base_mut();
                cut.play();
            }
            Ok(None) => {}
            Err(problem) => self.link.complain(node, problem),
        }
    }

    fn update_tree(&mut self, node: &Gd<Node>) {
        let Some((agent, mut tree)) = self.link.resolve::<AnimationTree>(node, "animation_tree") else { return };
        let (stride, bearing) = with_world(|world| {
            (
                stride_of(&world.systems.motion, agent, self.root_motion).unwrap_or_default(),
                bearing_of(&world.systems.motion, agent),
            )
        });
        let speed =
            bearing.filter(|it| it.is_flat && !self.root_motion).map_or(stride.length(), |it| it.velocity.length());
        let [direction, velocity] = match bearing.filter(|bearing| bearing.is_upright) {
            Some(it) => [it.direction, it.velocity.normalize_or(it.direction) * speed]
                .map(|way| on_screen(node, it.is_flat, way)),
            None => [if speed > STANDING { stride / speed } else { Vec2::ZERO }, stride],
        }
        .map(|it| Vector2::new(it.x, it.y));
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
                self.link.complain(node, format!("{} has no {what} at `{parameter}`. {fix}", tree.get_name()));
            }
        }
        if !self.state_parameter.is_empty() {
            self.show_state(node, agent, &tree);
        }
        if self.root_motion {
            self.link.drive(node, agent, &tree, true, 0.0);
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
