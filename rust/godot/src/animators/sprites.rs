//! `WitsAnimator`'s work on a sprite or an `AnimationPlayer`: playing the animation for a state and a direction.

use std::rc::Rc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use godot::classes::{Sprite2D, SpriteBase3D};
use godot::prelude::*;
use wits_core::animation::directions::{Gait, View, Views};
use wits_core::animation::{Cues, bearing_of, state_for};
use wits_core::base::ids::{AgentId, NodeId};
use wits_core::decide::prelude::TaskId;

use crate::animation::first_under;
use crate::animation::player::Player;
use crate::convert::{id_of, object_of, to_core};
use crate::runtime::with_world;

/// It looks whether somebody else has played something on one frame in this many.
const CHECK_FRAMES: u8 = 4;

/// The animator's properties.
pub struct Naming<'a> {
    pub pattern: &'a GString,
    pub directions: &'a PackedStringArray,
    pub default_state: &'a StringName,
}

impl Naming<'_> {
    /// Gives the views that `player` has of a state.
    fn views_in(&self, player: &Player) -> impl Fn(&str) -> Option<Views> + use<> {
        let (pattern, animations) = (self.pattern.to_string(), player.animations());
        let directions: Vec<String> = self.directions.as_slice().iter().map(GString::to_string).collect();
        move |state| {
            Views::find(&pattern, state, &directions, |wanted| {
                animations.iter().find(|name| name.eq_ignore_ascii_case(wanted)).cloned()
            })
        }
    }

    /// Whether `player` has an animation for standing or for walking.
    pub fn suits(&self, player: &Player) -> bool {
        let views = self.views_in(player);
        [Gait::Standing, Gait::Walking].into_iter().flat_map(Gait::states).any(|state| views(state).is_some())
    }
}

/// The inputs of a choice of a state: the player, the brain's state and its name, and the gait.
type Choice = (NodeId, Option<TaskId>, Option<Rc<String>>, Gait);

/// What it shows, and why.
#[derive(Default)]
pub struct Sprites {
    chosen_for: Option<Choice>,
    gait: Gait,
    state: String,
    views: Option<Views>,
    /// The task that the state is named after, if it plays once.
    one_shot: Option<TaskId>,
    cues: Cues,
    /// The way that it last went or turned to, and its facing then.
    heading: [Vec3; 2],
    direction: Option<usize>,
    shown: Option<View>,
    /// The node that is mirrored, and whether it was so in the scene.
    mirror: Option<(NodeId, bool)>,
    frame: u8,
}

/// A change to make once the animator is no longer bound, since a player's signals run scripts.
pub struct Cut {
    player: Player,
    animation: String,
    progress: f64,
}

impl Cut {
    pub fn play(mut self) {
        self.player.play(&self.animation, self.progress, 1.0, -1.0);
    }
}

impl Sprites {
    /// Has the state chosen again.
    pub fn forget(&mut self) {
        self.chosen_for = None;
    }

    /// An error gives the cause and the fix.
    pub fn update(
        &mut self,
        animator: &Node,
        agent: AgentId,
        player: Player,
        naming: &Naming,
    ) -> Result<Option<Cut>, String> {
        let read = with_world(|world| {
            let (brain, combat) = (world.brains.agents.get(agent)?, &world.systems.combat);
            let repeats = self.cues.repeat(&world.brains, combat, agent, self.one_shot);
            let motion = &world.systems.motion;
            Some((bearing_of(motion, agent).zip(motion.facing(agent))?, brain.state_task, brain.state.clone(), repeats))
        });
        let Some(((bearing, facing), task, name, repeats)) = read else { return Ok(None) };
        self.gait = self.gait.next(bearing.velocity.length(), bearing.rise);
        // One that stops before its facing has come round keeps looking the way that it went.
        if self.gait != Gait::Standing || facing != self.heading[1] {
            self.heading = [bearing.direction, facing];
        }
        let choice = Some((player.id(), task, name, self.gait));
        let is_chosen = self.chosen_for == choice;
        self.chosen_for = choice;
        let restarts = !is_chosen && self.choose(agent, &player, naming)? || repeats;
        let Some(views) = &self.views else { return Ok(None) };
        // A body that turns takes its sprite with it.
        let heading = if bearing.is_flat && !bearing.is_upright {
            Vec2::X
        } else {
            on_screen(animator, bearing.is_flat, self.heading[0])
        };
        let view = views.view(*self.direction.insert(views.direction(heading, self.direction)));
        self.frame = (self.frame + 1) % CHECK_FRAMES;
        let Some(view) = view.filter(|&view| restarts || self.frame == 0 || self.shown.as_ref() != Some(view)).cloned()
        else {
            return Ok(None);
        };
        let (actual, is_playing) = (player.shown(), player.is_playing());
        let is_others = self.shown.as_ref().is_some_and(|shown| shown.animation != actual);
        if is_others && is_playing {
            return Ok(None);
        }
        if self.shown.as_ref().is_none_or(|shown| shown.is_mirrored != view.is_mirrored) {
            self.mirror(animator, &player, view.is_mirrored);
        }
        let goes_on = !restarts && !is_others && self.shown.is_some();
        let animation = self.shown.insert(view).animation.clone();
        if goes_on && actual == animation && (is_playing || player.loops(&animation) == Some(false)) {
            return Ok(None);
        }
        Ok(Some(Cut { progress: if goes_on { player.progress() } else { 0.0 }, player, animation }))
    }

    /// Finds the views for the brain's state, or else for the gait. Returns whether that is another state.
    fn choose(&mut self, agent: AgentId, player: &Player, naming: &Naming) -> Result<bool, String> {
        let (pattern, views) = (naming.pattern, naming.views_in(player));
        if ![0, 2, 4, 8].contains(&naming.directions.len()) {
            return Err(
                "direction_names needs 2, 4 or 8 names, clockwise from the right. Leave it empty for the usual ones."
                    .into(),
            );
        }
        let (task, state, program) = with_world(|world| {
            let agent = &world.brains.agents[agent];
            (agent.state_task, agent.state.clone(), agent.program().cloned())
        });
        let named =
            program.as_deref().zip(task).and_then(|(program, task)| state_for(program, task, |it| views(it).is_some()));
        let (default, own) =
            (naming.default_state.to_string(), named.map(|it| it.1).or(state.as_deref().map(String::as_str)));
        // A state that is named like a gait is left to the gait, or one who is blocked would walk on the spot.
        let is_gait = |state: &&str| [Gait::Standing, Gait::Walking].iter().any(|gait| gait.states().contains(state));
        let by_gait = [self.gait, Gait::Standing].into_iter().flat_map(|gait| gait.states().iter().copied());
        let mut states =
            own.filter(|it| !is_gait(it)).into_iter().chain(by_gait).chain([default.as_str(), "default"]).chain(own);
        let found = states
            .find_map(|state| Some((state, views(state)?)))
            .or_else(|| Gait::Walking.states().iter().find_map(|&state| Some((state, views(state)?))));
        let Some((state, views)) = found else {
            let name = player.node().get_name();
            return Err(format!(
                "{name} has no animation like `{pattern}` for `idle`, `walk` or the brain's state. Change animation_pattern, direction_names or default_state."
            ));
        };
        let plays_once =
            (0..8).filter_map(|it| views.view(it)).all(|view| player.loops(&view.animation) == Some(false));
        (self.one_shot, self.views) = (named.filter(|it| it.1 == state && plays_once).map(|it| it.0), Some(views));
        Ok(std::mem::replace(&mut self.state, state.into()) != state)
    }

    fn mirror(&mut self, animator: &Node, player: &Player, is_mirrored: bool) {
        let find = || match (player, animator.get_parent()?) {
            (Player::Sprite(sprite), _) => Some(sprite.node()),
            (Player::Mixer(_), body) => {
                let still = first_under::<Sprite2D>(&body)
                    .map(Gd::upcast)
                    .or_else(|| first_under::<SpriteBase3D>(&body).map(Gd::upcast));
                Player::under(&body).nth(1).map(|sprite| sprite.node()).or(still)
            }
        };
        let known = self.mirror.and_then(|(node, was)| Some((object_of::<Node>(node)?, was)));
        if let Some((mut sprite, was)) =
            known.or_else(|| find().map(|sprite| (sprite.clone(), sprite.get("flip_h").booleanize())))
        {
            self.mirror = Some((id_of(&sprite), was));
            sprite.set("flip_h", &(was != is_mirrored).to_variant());
        }
    }
}

/// A level direction as a 2D screen has it, with +Y down. In 3D, that is towards the camera.
pub fn on_screen(node: &Node, is_flat: bool, direction: Vec3) -> Vec2 {
    let camera = (!is_flat).then(|| node.get_viewport()?.get_camera_3d()).flatten();
    let right = camera.map_or(Vec2::X, |camera| to_core(camera.get_global_basis().col_a()).xz().normalize_or(Vec2::X));
    Vec2::new(direction.xz().dot(right), direction.xz().dot(right.perp()))
}
