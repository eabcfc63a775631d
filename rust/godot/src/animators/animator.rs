//! `WitsAnimator`, the node that shows an agent's movement and state on its model or its sprite.

use godot::classes::AnimationTree;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wits_core::animation::Pace;
use wits_core::base::ids::{AgentId, NodeId};

use super::head::Head;
use super::link::{CREEP, Link};
use super::mirroring::Mirroring;
use super::model;
use super::parameters::{Parameters, Paths};
use super::playback::{Cut, Naming, Performance, Playback};
use crate::animation::first_under;
use crate::animation::player::{CLASSES, Player};
use crate::convert::{id_of, object_of};
use crate::report;
use crate::runtime::{threads, view, with_world};
use crate::values::Entries;

/// In seconds.
const MOST_SMOOTHING: f64 = 10.0;

/// Writes the speed, direction and state of the `AIBrain` beside it to an `AnimationTree`, on each physics frame.
///
/// Each parameter is a path as the tree's inspector gives it, such as `parameters/move/blend_position`. One that is
/// empty is not written.
///
/// With no parameter it plays an `AnimatedSprite2D`, an `AnimatedSprite3D` or an `AnimationPlayer` instead, by
/// `animation_pattern`: `walk_left` while the body walks left, and `attack_up` in the brain's state `attack`. A model's
/// clips need only be named something like that, as `Walking_A` is.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct WitsAnimator {
    /// The tree to write to. When it is empty, the first one under the parent is used.
    #[export]
    #[var(get, set)]
    animation_tree: PhantomVar<Option<Gd<AnimationTree>>>,
    /// Gets the speed along the ground, in meters a second.
    #[export]
    speed_parameter: StringName,
    /// Gets a `Vector2` of length 1, or zero while standing: `x` is to the body's right, and `y` is ahead. For a body
    /// that stays upright it is the direction on the screen, with `y` down, and is kept while it stands.
    #[export]
    direction_parameter: StringName,
    /// Gets the direction times the speed.
    #[export]
    velocity_parameter: StringName,
    /// Gets how fast it turns to its left, in radians a second.
    #[export]
    turn_parameter: StringName,
    /// A condition that is true, or a number that is 1, while it stands on something.
    #[export]
    grounded_parameter: StringName,
    /// The same while it jumps or falls.
    #[export]
    airborne_parameter: StringName,
    /// A time scale's `scale`. It gets the rate at which the feet of the 1D blend space at `speed_parameter` keep to the ground.
    #[export]
    playback_speed_parameter: StringName,
    /// A state machine's `playback` or a transition's `transition_request`. It is sent to the state that has the name
    /// of the brain's state, or else of the nearest task around that. A state whose clips do not loop
    /// plays again with each attack in that task, with each hit if it is the stagger, and whenever the task starts again.
    #[export]
    state_parameter: StringName,
    /// Where `state_parameter` is sent when no state has such a name. When this is empty, it goes to `idle`, `walk`, `run`, `jump` or `fall` if it has those.
    #[export]
    default_state: StringName,
    /// The mixer's root motion sets the body's speed, and the brain its direction. The parameters then get the speed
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
    /// For a state or a gait, the animation to play in place of the one that is found by its name.
    #[export]
    #[var(set)]
    clips: Entries,
    /// Seconds in which speeds and turns make up most of a change. A model's clips fade for twice as long.
    #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.08)]
    smoothing: f64,
    /// The model faces +Z, as a glTF character does. It is then turned round when the game runs.
    #[export]
    model_faces_z: bool,
    /// The head turns to the brain's look point, unless the skeleton has a `LookAtModifier3D` of its own.
    #[export]
    #[init(val = true)]
    turn_head: bool,
    /// When this is empty, it is the first bone that is named like a head.
    #[export]
    #[var(set)]
    head_bone: StringName,

    /// The `sprite` that the user chose, and the one that was found.
    players: [NodeId; 2],
    playback: Playback,
    parameters: Parameters,
    mirroring: Mirroring,
    /// It has found only a sprite that has no animations.
    is_still: bool,
    #[init(val = "parameters/playback".into())]
    usual_playback: StringName,
    head: Head,
    pace: Pace,
    is_turned: bool,
    link: Link,
    base: Base<Node>,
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
            NodeNotification::READY => {
                self.base_mut().set_physics_process(true);
                self.turn_model();
            }
            NodeNotification::PHYSICS_PROCESS if !threads::defers(self, later) => self.update(),
            NodeNotification::EXIT_TREE => {
                self.link.reset();
                (self.pace, self.players[1], self.is_still) = (Pace::default(), NodeId::NONE, false);
                self.parameters.forget();
                self.head.remove();
                self.playback.forget();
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
        (self.players, self.playback) = ([id, NodeId::NONE], Playback::default());
    }

    #[func]
    fn set_animation_pattern(&mut self, pattern: GString) {
        self.animation_pattern = pattern;
        self.playback.forget();
    }

    #[func]
    fn set_direction_names(&mut self, names: PackedStringArray) {
        self.direction_names = names;
        self.playback.forget();
    }

    #[func]
    fn set_clips(&mut self, clips: Entries) {
        self.clips = clips;
        self.playback.forget();
    }

    #[func]
    fn set_smoothing(&mut self, seconds: f64) {
        if report::accepts(&self.base(), "smoothing", seconds, 0.0..=MOST_SMOOTHING) {
            self.smoothing = seconds;
        }
    }

    #[func]
    fn set_head_bone(&mut self, bone: StringName) {
        self.head_bone = bone;
        self.head.remove();
    }
}

impl WitsAnimator {
    fn turn_model(&mut self) {
        if std::mem::replace(&mut self.is_turned, self.model_faces_z) != self.model_faces_z {
            self.base().get_parent().inspect(|body| model::turn_round(body, self.model_faces_z));
            self.head.remove();
        }
    }

    fn update(&mut self) {
        self.turn_model();
        let node = self.to_gd().upcast::<Node>();
        let Some(agent) = self.link.agent(&node) else { return };
        let Some(bearing) = view(|world| world.bearing(agent)) else { return };
        let (program, state) = with_world(|world| {
            (world.brains.agents[agent].program().cloned(), world.brains.agents[agent].state.clone())
        });
        let (velocity, delta) =
            (if self.root_motion { bearing.wanted } else { bearing.velocity }, node.get_physics_process_delta_time());
        self.pace.follow(&bearing, velocity, delta as f32, self.smoothing as f32);
        let pace = self.pace;
        let now = Performance { bearing: &bearing, pace: &pace, program: program.as_deref(), state };
        let has_tree = self.update_tree(&node, agent, &now);
        let cut = (self.players[0].is_some() || !has_tree).then(|| self.update_player(&node, agent, now)).flatten();
        if !self.root_motion {
            self.link.release();
        }
        let is_free = self.parameters.one_shot.is_none() && self.playback.one_shot.is_none();
        if !self.turn_head {
            self.head.remove();
        } else if let Err(problem) = self.head.update(&node, &self.head_bone, (agent, &bearing), is_free) {
            self.link.complain(&node, problem);
        }
        if let Some(cut) = cut {
            cut.play();
        }
    }

    /// Returns whether it is meant to drive a tree.
    fn update_tree(&mut self, node: &Gd<Node>, agent: AgentId, now: &Performance) -> bool {
        let mut paths = Paths {
            speed: &self.speed_parameter,
            direction: &self.direction_parameter,
            velocity: &self.velocity_parameter,
            turn: &self.turn_parameter,
            grounded: &self.grounded_parameter,
            airborne: &self.airborne_parameter,
            playback_speed: &self.playback_speed_parameter,
            state: &self.state_parameter,
            default_state: &self.default_state,
        };
        let is_set_up = paths.any() || self.link.given.is_some();
        let find = || first_under::<AnimationTree>(&node.get_parent()?).filter(|tree| tree.is_active());
        if !(is_set_up
            || self.link.has_mixer()
            || self.players == [NodeId::NONE; 2] && !self.is_still && find().is_some())
        {
            return false;
        }
        let Some((_, mut tree)) = self.link.resolve::<AnimationTree>(node, "animation_tree") else { return true };
        // With nothing set, it works a tree that is just a state machine.
        if !paths.any() && !self.root_motion && tree.get(&self.usual_playback).get_type() == VariantType::OBJECT {
            paths.state = &self.usual_playback;
            self.mirroring.follow(node, now.bearing);
        }
        self.parameters
            .write(node, &mut tree, &paths, (now.bearing, now.pace), |problem| self.link.complain(node, problem));
        if !paths.state.is_empty()
            && let Err(problem) = self.parameters.show_state(&tree, &paths, now)
        {
            self.link.complain(node, problem);
        }
        if self.root_motion {
            self.link.drive(node, agent, &tree, true, 0.0);
        }
        true
    }

    fn update_player(&mut self, node: &Gd<Node>, agent: AgentId, now: Performance) -> Option<Cut> {
        let naming = Naming {
            pattern: &self.animation_pattern,
            directions: &self.direction_names,
            clips: &self.clips,
            default_state: &self.default_state,
            smoothing: self.smoothing,
        };
        let mut player = self.players.into_iter().find_map(Player::with_id);
        if let Some(body) = node.get_parent().filter(|_| player.is_none() && !self.is_still) {
            player = Player::under(&body).min_by_key(|player| !naming.suits(player, &body));
        }
        let Some(player) = player else {
            self.is_still = self.mirroring.follow(node, now.bearing);
            if !self.is_still {
                self.link.complain(node, format!("there is no AnimationTree, {CLASSES} under its parent. Add one."));
            }
            return None;
        };
        self.players[1] = player.id();
        if let (Player::Mixer(mixer), true) = (&player, self.root_motion) {
            self.link.drive(node, agent, mixer, mixer.is_playing(), CREEP);
        }
        self.playback.update(node, player, &naming, now).map_err(|problem| self.link.complain(node, problem)).ok()?
    }
}
